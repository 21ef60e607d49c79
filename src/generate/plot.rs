//! Drawing plots by lot: which spirit, what each side wants, and who else turns up.

use rand::seq::{IndexedRandom, SliceRandom};
use veilkeep_engine::{Dice, Error, Field, Packs, capital, same};

use super::draft::{Draft, Member};

/// The core pack's complications: each id, and how it comes into the story.
const COMPLICATIONS: [(&str, &str); 6] = [
    ("rival", "A rival spirit wants the party's pact for itself."),
    ("locals", "Frightened locals have come to drive the monster off."),
    ("headman", "A headman means to wring a private favour from it."),
    ("petitioner", "A petitioner will not stop asking for its attention."),
    ("kansen", "A kansen is working to turn the talks into a quarrel."),
    ("exorcist", "A sham exorcist wants to be hired, and paid in advance."),
];

/// A ready spirit, as far as a plot needs it.
#[derive(Clone)]
pub struct Spirit {
    pub id: String,
    pub name: String,
    pub wish: String,
    pub domain: String,
    pub tainted: bool,
}

/// One possible scene.
#[derive(Clone)]
pub struct Plot {
    pub spirit: Spirit,
    /// The kind of the party's objective.
    pub aim: &'static str,
    /// The kind of the spirit's objective, and its target.
    pub threat: (&'static str, Member),
    pub complication: (&'static str, &'static str),
    /// Once tuned: the momentum that the party must earn, and what the rules would ask.
    pub need: Option<(i32, i32)>,
}

impl Plot {
    /// The scene in three sentences.
    pub fn premise(&self) -> String {
        let aim = match self.aim {
            "pact" => "seeks a pact with",
            "seal" => "has come to seal away",
            _ => "must placate",
        };
        let (threat, victim) = &self.threat;
        let threat = if *threat == "possession" { "possess" } else { threat };
        let (spirit, other) = (&self.spirit.name, self.complication.1);
        let spirit = spirit.strip_prefix("The ").map_or(spirit.clone(), |rest| format!("the {rest}"));
        format!("The party {aim} {spirit}, who means to {threat} {}. {other}", victim.name)
    }
}

/// The packs' spirits that haunt the draft's place, or all of them if none does.
fn spirits(draft: &Draft) -> Result<Vec<Spirit>, Error> {
    let packs = Packs::parse(&draft.packs)?;
    let lists = |character: &Field<'_>, key, word| {
        character.peek(key).iter().flat_map(Field::list).any(|item| item.as_text().is_some_and(|text| same(text, word)))
    };
    let mut spirits = packs.ready();
    spirits.retain(|character| lists(character, "kind", "spirit"));
    if spirits.iter().any(|spirit| lists(spirit, "haunts", &draft.place)) {
        spirits.retain(|spirit| lists(spirit, "haunts", &draft.place));
    }
    let read = |spirit: &Field<'_>| {
        let line = |key| spirit.peek(key).and_then(|field| field.line());
        Spirit {
            id: spirit.key.into(),
            name: line("name").unwrap_or_else(|| capital(spirit.key)),
            wish: line("wish").unwrap_or_default(),
            domain: line("domain").unwrap_or_default(),
            tainted: spirit.peek("tainted").and_then(|flag| flag.flag()).unwrap_or(false),
        }
    };
    Ok(spirits.iter().map(read).collect())
}

/// Draws `how_many` plots. The spirits take turns, so that weak and strong ones are both tried.
pub fn draw(draft: &Draft, how_many: usize, dice: &mut Dice) -> Result<Vec<Plot>, Error> {
    let mut spirits = draft.spirit.clone().map_or_else(|| spirits(draft), |own| Ok(vec![own]))?;
    if spirits.is_empty() {
        return Err(Error::Input("The `spirits` pack beside the party holds no spirit to choose from.".into()));
    }
    spirits.shuffle(dice);
    let plot = |spirit: &Spirit| {
        let aims: &[&str] = if spirit.tainted { &["seal", "seal", "placate"] } else { &["pact", "pact", "placate"] };
        let victim = draft.party.choose(dice)?.clone();
        let threats = ["curse", "awe", "possession"];
        // A host has no room for a second spirit.
        let threat = *threats[..if victim.possessed { 2 } else { 3 }].choose(dice)?;
        Some(Plot {
            spirit: spirit.clone(),
            aim: aims.choose(dice)?,
            threat: (threat, victim),
            complication: *COMPLICATIONS.choose(dice)?,
            need: None,
        })
    };
    Ok(spirits.iter().cycle().take(how_many).filter_map(plot).collect())
}
