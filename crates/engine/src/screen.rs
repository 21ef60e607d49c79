//! What a game offers so that it can be played on screens, the players' own among them.

use serde::Serialize;

use crate::{Explanation, Form, Panel, Playable, Seat, Terms, Who, Words, fold, numbered};

/// The commands with which the GM corrects a [`Figure`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    /// The new value follows.
    Set(String),
    /// How much it falls follows the first, and how much it rises the second.
    Steps(String, String),
}

/// A number on a screen, with its reasons.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    title: String,
    value: i32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terms: Vec<(i32, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Edit>,
}

impl Figure {
    /// A number that is made of no others.
    pub fn bare(title: impl Into<String>, value: impl Into<i32>) -> Self {
        Self { title: title.into(), value: value.into(), terms: Vec::new(), edit: None }
    }

    /// The sum of `terms`.
    pub fn of(title: impl Into<String>, terms: Explanation) -> Self {
        Self { title: title.into(), value: terms.total(), terms: terms.terms, edit: None }
    }

    /// Says how to correct it, if the `gm` is looking.
    pub fn edited(self, gm: bool, edit: impl FnOnce() -> Edit) -> Self {
        Self { edit: gm.then(edit), ..self }
    }

    /// The same for a figure that `set WHAT N` corrects.
    pub fn set_by(self, gm: bool, what: std::fmt::Arguments<'_>) -> Self {
        self.edited(gm, || Edit::Set(format!("set {what}")))
    }
}

/// A character's sheet.
#[derive(Clone, Debug, Serialize)]
pub struct Dossier {
    /// Its numbers, under headings.
    pub figures: Vec<(&'static str, Vec<Figure>)>,
    /// All else that is written on it.
    pub facts: Panel,
}

/// Something that the scene asks of whoever is looking.
#[derive(Clone, Debug, Serialize)]
pub struct Prompt {
    /// The question.
    pub text: String,
    /// Whether play is held up for the answer.
    pub pressing: bool,
    /// The answers.
    pub forms: Vec<Form>,
}

impl Prompt {
    /// A question that holds up play.
    pub fn pressing(text: impl Into<String>, forms: impl IntoIterator<Item = Form>) -> Self {
        Self { text: text.into(), pressing: true, forms: Form::grouped("", forms).collect() }
    }

    /// One that can be left unanswered.
    pub fn optional(text: impl Into<String>, forms: impl IntoIterator<Item = Form>) -> Self {
        Self { pressing: false, ..Self::pressing(text, forms) }
    }
}

/// The exact chance of one roll.
#[derive(Clone, Debug, Serialize)]
pub struct Chance {
    /// What it is the chance of.
    pub label: String,
    /// The chance, unless a secret goes into it.
    pub chance: Option<f64>,
    /// The TN or the Adjustments, with the same exception.
    pub figure: Option<Figure>,
    /// The pool, or the mean result.
    pub note: String,
}

/// Some dice of one kind.
#[derive(Clone, Debug, Serialize)]
pub struct Handful {
    /// What they are called.
    pub kind: &'static str,
    /// How many.
    pub count: usize,
    /// The different faces of one, as a command gives them.
    pub faces: Vec<String>,
}

/// What a command would roll.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Outlook {
    /// One for each roll.
    pub chances: Vec<Chance>,
    /// What a table with real dice should pick up.
    pub dice: Vec<Handful>,
    /// The chance if another command, such as a change of stance, came first.
    pub after: Vec<(String, f64)>,
    /// If a secret goes into the chance, what it would be for each of a few guesses.
    pub guesses: Vec<(String, f64)>,
}

/// A game that screens can show and drive.
///
/// Whatever is worked out for a player, apart from [`view`](Self::view) and [`dossier`](Self::dossier), is asked of the
/// [`masked`](Self::masked) game, which holds no secret to give away.
pub trait Screen: Playable {
    /// The scene as the `gm`, or else as every player, sees it.
    fn view(&self, gm: bool) -> serde_json::Value;

    /// The sheet of `who`: for their own player if given their `masked` game, and else for the GM.
    fn dossier(&self, who: Who, masked: Option<&Self>) -> Dossier;

    /// The pacts, talismans and curses that `who` takes into later scenes, each under its heading.
    fn bonds(&self, _who: Who) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The game [as `who` knows it](Playable::known_to), with [`handles`] for ids. Its indexes are the real game's.
    fn masked(&self, who: Who) -> Self;

    /// Whether the player of `who` may give this command.
    fn permits(&self, who: Who, command: &Self::Command) -> bool;

    /// What the scene asks of `seat`, the most pressing first.
    fn prompts(&self, seat: Seat) -> Vec<Prompt>;

    /// What `who` can try, and if the `gm` is looking, what can be done to them.
    fn forms(&self, who: Who, gm: bool) -> Vec<Form>;

    /// The GM's moves that are about no one character.
    fn scene_forms(&self) -> Vec<Form>;

    /// What the command in `words` would roll, if anything.
    fn outlook(&self, words: &mut Words<'_>, gm: bool) -> Option<Outlook>;
}

/// What the players call each character in commands. An NPC's id can give a secret away, so theirs is made from the name
/// that they go by, and is empty while they are not `seen`.
pub fn handles<G: Playable>(game: &G, seen: impl Fn(Who) -> bool) -> Vec<String> {
    let mut handles: Vec<String> = Vec::new();
    for (id, who) in game.cast() {
        handles.push(match (game.is_player(who), seen(who)) {
            (true, _) => id.into(),
            (_, true) => {
                let word = fold(game.name(who)).replace(|c: char| !c.is_alphanumeric() && c != '-', "");
                numbered(&format!("@{word}"), |handle| handles.iter().any(|taken| taken == handle))
            }
            _ => String::new(),
        });
    }
    handles
}
