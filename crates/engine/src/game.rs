//! The one trait that both games implement.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Board, Error, Explanation, Lessons, Live, Panel, RuleText, Ruling, Seat, Sources, Text, Who, Words};

/// One command, as `help` and the docs show it.
#[derive(Clone, Copy, Debug)]
pub struct Help {
    /// The heading that it is listed under.
    pub topic: &'static str,
    /// Its form. Capitals stand for values, and brackets mark what can be left out.
    pub usage: &'static str,
    /// What it does.
    pub does: &'static str,
    /// A line that works in the game's bundled example.
    pub example: &'static str,
}

/// What a scene needs next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiting {
    /// A few words for the prompt.
    pub prompt: String,
    /// The choices, as commands.
    pub hint: String,
    /// Whether play is held up for an answer, as opposed to waiting for anyone's next move.
    pub question: bool,
}

/// A scene of one game, at one moment. What serde writes of it is what a campaign file stores.
pub trait Game: Clone + PartialEq + std::fmt::Debug + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// The value of `rules` in this game's files.
    const RULES: &'static str;
    /// The game's name.
    const NAME: &'static str;
    /// Every rule, explained.
    const REFERENCE: &'static [RuleText];
    /// Every command, explained.
    const HELP: &'static [Help];

    /// A parsed command.
    type Command: Clone + Send + Sync;

    /// Validates a scene and starts it. What its characters bring along comes from `earlier` scenes, oldest first.
    fn open(sources: &Sources, earlier: &[Self], cx: &mut Live) -> Result<Self, Error>;

    /// Validates packs with no scene, their ready characters included.
    fn check_packs(packs: &[Text]) -> Result<(), Error>;

    /// The scene's lessons, for the table to tell.
    fn lessons(&mut self) -> &mut Lessons;

    /// Reads one command. The caller checks that no words are left.
    fn parse(&self, words: &mut Words<'_>) -> Result<Self::Command, Error>;

    /// Plays one command. After a refusal the game may be half changed, so apply commands to a copy.
    fn apply(&mut self, command: &Self::Command, cx: &mut Live) -> Ruling;

    /// The line that settles a choice which a script walks past on its way to `next`, or to its end.
    fn unchosen(&self, _next: Option<&Self::Command>) -> Option<&'static str> {
        None
    }

    /// What the scene needs next.
    fn waiting(&self) -> Waiting;

    /// Reads the name of a figure, and lists its terms.
    fn why(&self, words: &mut Words<'_>) -> Result<Vec<Explanation>, Error>;

    /// The scene as `seat` may see it.
    fn board(&self, seat: Seat) -> Board;

    /// Everything that the GM knows of one character.
    fn profile(&self, who: Who) -> Panel;

    /// What `who` takes into later scenes, a phrase each.
    fn lasting(&self, who: Who) -> Vec<String>;

    /// The GM's state, under the scene file's own keys.
    fn json(&self) -> serde_json::Value;

    /// The scene's title.
    fn title(&self) -> &str;

    /// Each character with their id.
    fn cast(&self) -> impl Iterator<Item = (&str, Who)> + Clone;

    /// What the table calls a character.
    fn name(&self, who: Who) -> &str;

    /// Whether a player runs this character.
    fn is_player(&self, who: Who) -> bool;

    /// Whether the GM has ended the scene.
    fn is_over(&self) -> bool;

    /// Whether every index points at something, and the rules can work with every number. Play keeps this true; a damaged or edited file may not.
    fn is_sound(&self) -> bool;

    /// Reads a character's id.
    fn who(&self, words: &mut Words<'_>) -> Result<Who, Error> {
        words.need("a character", |words| words.choose(self.cast()))
    }
}

/// Whether a stored number that has no range of its own is one that play could reach, and can be added up safely.
pub fn is_reachable(number: i32) -> bool {
    number.unsigned_abs() < 1 << 26
}

/// Declares a `HELP` list, topic by topic.
#[macro_export]
macro_rules! help {
    ($($topic:literal { $($usage:literal => $does:literal e.g. $example:literal)+ })+) => {
        pub const HELP: &[$crate::Help] =
            &[$($($crate::Help { topic: $topic, usage: $usage, does: $does, example: $example }),+),+];
    };
}
