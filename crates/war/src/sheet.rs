//! The fixed part of a War: its characters' sheets and the effects that they can know.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Play, keywords};

use crate::effect::Effect;

pub const NATURAL: RangeInclusive<i32> = 0..=999;
pub const TIER: RangeInclusive<i32> = 1..=4;
pub const TOKENS: RangeInclusive<i32> = 0..=99;

keywords! {
    pub enum Side { Holy = "holy", Unholy = "unholy" }
}

keywords! {
    /// A character's six attributes.
    pub enum Attribute {
        Might = "might", Control = "control", Swiftness = "swiftness", Endurance = "endurance", Resolve = "resolve",
        Passion = "passion",
    }
}

impl Attribute {
    /// The three that Wear lowers.
    pub const WORN: [Self; 3] = [Self::Endurance, Self::Resolve, Self::Passion];

    pub fn wears(self) -> bool {
        self >= Self::Endurance
    }
}

keywords! {
    pub enum HouseRule { AdjustByPips = "adjust_by_pips", AdjustOneForOne = "adjust_one_for_one" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub id: String,
    pub name: String,
    pub side: Side,
    pub player: bool,
    pub play: Play,
    pub ministering: bool,
    pub tier: u8,
    /// By [`Attribute`].
    pub natural: [i32; 6],
    pub knows: Vec<u16>,
}

impl Sheet {
    pub fn new(id: &str) -> Self {
        let (side, play) = (Side::Holy, Play::Skilled);
        Self {
            id: id.into(),
            name: id.into(),
            side,
            player: false,
            play,
            ministering: false,
            tier: 1,
            natural: [0; 6],
            knows: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub title: String,
    pub notes: String,
    pub house_rules: Vec<HouseRule>,
    pub sheets: Vec<Sheet>,
    pub effects: Vec<Effect>,
    /// The packs' characters, who can join during play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ready: Vec<Sheet>,
}

impl Setup {
    #[inline]
    pub fn plays(&self, house_rule: HouseRule) -> bool {
        self.house_rules.contains(&house_rule)
    }
}
