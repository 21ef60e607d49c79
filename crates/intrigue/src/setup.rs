//! The names, text and fixed numbers of a scene. Only the GM's own commands change them; playouts never do.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Who, keywords, same};

use crate::objective::{Invocation, Kind};
use crate::sheet::{Ring, Sheet};
use crate::state::Item;
use crate::technique::Technique;

pub const MAX_OBJECTIVES: usize = 200;
pub const MAX_ITEMS: usize = 10_000;

keywords! {
    pub enum Start { Open = "open", Veiled = "veiled", Commune = "commune" }
}

keywords! {
    pub enum Conflict { Intrigue = "intrigue", Duel = "duel", Skirmish = "skirmish" }
}

keywords! {
    /// The kinds of place that omens and spirits belong to.
    pub enum Place {
        Forest = "forest", River = "river", Mountain = "mountain", Coast = "coast", Shrine = "shrine",
        Village = "village", Road = "road", Ruin = "ruin",
    }
}

keywords! {
    pub enum HouseRule {
        PactCombatPlusTwo = "pact_combat_plus_two",
        DispelHostVigilance = "dispel_host_vigilance",
        CompelResets = "compel_resets",
        OpportunitiesOnEnticeOnly = "opportunities_on_entice_only",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub title: String,
    pub notes: String,
    pub start: Start,
    pub conflict: Conflict,
    pub place: Option<Place>,
    /// Where the scene is, for telling whether a pact's boons reach it.
    pub domain: String,
    pub house_rules: Vec<HouseRule>,
    pub sheets: Vec<Sheet>,
    /// One for each of the state's objectives.
    pub briefs: Vec<Brief>,
    /// One for each of the state's items.
    pub labels: Vec<Label>,
    pub techniques: Vec<Technique>,
    pub omens: Vec<Omen>,
    pub complications: Vec<Complication>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offerings: Vec<Offering>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ready: Vec<Ready>,
}

impl Setup {
    pub fn offering(&self, id: &str) -> Option<&Offering> {
        self.offerings.iter().find(|offering| same(&offering.id, id))
    }

    /// One item of this id for `holder`: the offering of that id, or else something of which nothing is known.
    pub fn new_item(&self, id: &str, holder: Who) -> (Label, Item) {
        let (label, item) = (Label::new(id), Item::new(holder));
        match self.offering(id) {
            Some(Offering { name, rarity, sacred, .. }) => {
                (Label { name: name.clone(), ..label }, Item { rarity: Some(*rarity), sacred: *sacred, ..item })
            }
            None => (label, item),
        }
    }

    #[inline]
    pub fn plays(&self, house_rule: HouseRule) -> bool {
        self.house_rules.contains(&house_rule)
    }
}

/// What an objective is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub id: String,
    pub kind: Kind,
    pub target: Option<Who>,
    /// The GM's number, which wins over the formula.
    pub difficulty: Option<i32>,
    /// The item that a spirit would be sealed in.
    pub object: Option<usize>,
    pub invocation: Option<Invocation>,
    pub text: String,
    /// What Discern reveals.
    pub facts: Vec<String>,
}

impl Brief {
    pub fn new(id: &str, kind: Kind, target: Option<Who>) -> Self {
        let (text, facts) = Default::default();
        Self { id: id.into(), kind, target, difficulty: None, object: None, invocation: None, text, facts }
    }
}

/// What an item is called.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub id: String,
    pub name: String,
    /// The name of the invocation that a talisman holds.
    pub invocation: String,
}

impl Label {
    pub fn new(id: &str) -> Self {
        Self { id: id.into(), name: id.into(), invocation: String::new() }
    }
}

/// A kind of item that is known by its id alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offering {
    pub id: String,
    pub name: String,
    pub rarity: u8,
    pub sacred: bool,
}

/// A line of foreshadowing. With no element or place, it fits any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Omen {
    pub text: String,
    pub element: Option<Ring>,
    pub place: Option<Place>,
}

keywords! {
    /// Whom a complication works on.
    pub enum Mark { Spirit = "spirit", Party = "party" }
}

/// A third party, ready to join with an objective of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complication {
    pub sheet: Sheet,
    pub mark: Mark,
    pub difficulty: i32,
    pub text: String,
}

/// A pack's character, who can join during play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ready {
    pub sheet: Sheet,
    pub stance: Ring,
    pub items: Vec<(Label, Item)>,
}
