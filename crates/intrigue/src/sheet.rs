//! A character's sheet: the part of them that play does not change.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Keyword, Play, keywords, same};

use crate::setup::Place;

/// The composure of someone whom nothing can Compromise.
pub const UNLIMITED: i32 = 9999;

/// The most traits on one sheet.
pub const MAX_TRAITS: usize = 100;
/// The most items, and the most learned techniques, that a file can give one character.
pub const MAX_LISTED: usize = 500;

/// What scene files and `set` accept.
pub mod range {
    use super::RangeInclusive;

    /// A ring, and Void points.
    pub const RING: RangeInclusive<i32> = 0..=15;
    /// A skill or a skill group.
    pub const SKILL: RangeInclusive<i32> = 0..=10;
    /// A conflict rank or a school rank.
    pub const RANK: RangeInclusive<i32> = 0..=50;
    /// Honor, glory and status.
    pub const SOCIAL: RangeInclusive<i32> = 0..=100;
    /// A change to a TN or an attribute.
    pub const MODIFIER: RangeInclusive<i32> = -20..=20;
    /// An item's rarity.
    pub const RARITY: RangeInclusive<i32> = 0..=50;
    /// A target number.
    pub const TN: RangeInclusive<i32> = 1..=99;
    /// Attributes, strife, momentum and other counts.
    pub const AMOUNT: RangeInclusive<i32> = 0..=999;
}

keywords! {
    /// One of the five rings.
    pub enum Ring { Air = "air", Earth = "earth", Fire = "fire", Water = "water", Void = "void" }
}

keywords! {
    /// What an NPC has in place of skills.
    pub enum SkillGroup { Artisan = "artisan", Martial = "martial", Scholar = "scholar", Social = "social", Trade = "trade" }
}

keywords! {
    /// A skill.
    pub enum Skill {
        Aesthetics = "aesthetics", Composition = "composition", Design = "design", Smithing = "smithing",
        Fitness = "fitness", Melee = "melee", Ranged = "ranged", Unarmed = "unarmed", Meditation = "meditation",
        Tactics = "tactics",
        Culture = "culture", Government = "government", Medicine = "medicine", Sentiment = "sentiment",
        Theology = "theology",
        Command = "command", Courtesy = "courtesy", Games = "games", Performance = "performance",
        Commerce = "commerce", Labor = "labor", Seafaring = "seafaring", Skulduggery = "skulduggery",
        Survival = "survival",
    }
}

impl Skill {
    /// The skills that can Persuade.
    pub const SOCIAL: [Self; 4] = [Self::Command, Self::Courtesy, Self::Games, Self::Performance];

    /// The status rank, beside one's own, of those whom this skill Persuades more easily.
    #[inline]
    pub fn suits(self) -> Ordering {
        match self {
            Self::Command => Ordering::Less,
            Self::Courtesy => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    /// The group that it belongs to.
    #[inline]
    pub fn group(self) -> SkillGroup {
        use Skill::*;
        match self {
            Aesthetics | Composition | Design | Smithing => SkillGroup::Artisan,
            Fitness | Melee | Ranged | Unarmed | Meditation | Tactics => SkillGroup::Martial,
            Culture | Government | Medicine | Sentiment | Theology => SkillGroup::Scholar,
            Command | Courtesy | Games | Performance => SkillGroup::Social,
            Commerce | Labor | Seafaring | Skulduggery | Survival => SkillGroup::Trade,
        }
    }
}

keywords! {
    /// A number that the rings give, unless the sheet does.
    pub enum Attribute { Composure = "composure", Endurance = "endurance", Focus = "focus", Vigilance = "vigilance" }
}

keywords! {
    pub enum Nature { Mortal = "mortal", Spirit = "spirit" }
}

keywords! {
    /// The kinds of advantage and disadvantage.
    pub enum TraitKind { Distinction = "distinction", Adversity = "adversity", Passion = "passion", Anxiety = "anxiety" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub id: String,
    /// Tells this character from others with the same id in a campaign's other scenes.
    pub identity: String,
    pub name: String,
    pub nature: Nature,
    pub player: bool,
    pub play: Play,
    /// By [`Ring`].
    pub rings: [u8; 5],
    /// By [`Skill`]. A skill with no rank of its own uses its group's.
    pub skills: [Option<u8>; 24],
    /// By [`SkillGroup`].
    pub groups: [Option<u8>; 5],
    /// By [`Attribute`]: values that win over the formula.
    pub given: [Option<i32>; 4],
    pub combat: i32,
    pub intrigue: i32,
    /// By the roller's [`Ring`].
    pub demeanor: [i8; 5],
    pub status: Option<i32>,
    pub honor: Option<i32>,
    pub glory: Option<i32>,
    pub school_rank: i32,
    pub minion: bool,
    pub prepared: bool,
    pub way_of_names: bool,
    /// Identities of spirits outside this scene whose true names they know.
    pub other_names: Vec<String>,
    pub traits: Vec<(String, TraitKind)>,
    pub techniques: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learned: Vec<Learned>,
    pub elements: Vec<Ring>,
    pub tainted: bool,
    pub ghost: bool,
    pub place_of_power: bool,
    pub lore: Lore,
}

/// A technique as a character sheet lists it. It can be used once a scene or pack defines one with its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    pub id: String,
    pub name: String,
    /// Such as "shuji" or "kata".
    pub category: Option<String>,
    pub ring: Option<Ring>,
    pub rank: Option<i32>,
}

/// What there is to find out about a spirit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lore {
    /// What it is called while veiled.
    pub guise: String,
    pub true_name: String,
    pub domain: String,
    pub terms: String,
    pub notes: String,
    /// What it longs for, as a guide to playing it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub wish: String,
    /// Ids of the offerings that it likes best.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub favours: Vec<String>,
    /// Where it may be met.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub haunts: Vec<Place>,
}

impl Sheet {
    pub fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            identity: id.into(),
            name: id.into(),
            nature: Nature::Mortal,
            player: false,
            play: Play::Skilled,
            rings: [1; 5],
            skills: [None; 24],
            groups: [None; 5],
            given: [None; 4],
            combat: 0,
            intrigue: 0,
            demeanor: [0; 5],
            status: None,
            honor: None,
            glory: None,
            school_rank: 1,
            minion: false,
            prepared: true,
            way_of_names: false,
            other_names: Vec::new(),
            traits: Vec::new(),
            techniques: Vec::new(),
            learned: Vec::new(),
            elements: Vec::new(),
            tainted: false,
            ghost: false,
            place_of_power: true,
            lore: Lore::default(),
        }
    }

    #[inline]
    pub fn is_spirit(&self) -> bool {
        self.nature == Nature::Spirit
    }

    #[inline]
    pub fn ring(&self, ring: Ring) -> u8 {
        self.rings[ring as usize]
    }

    #[inline(always)]
    pub fn skill(&self, skill: Skill) -> u8 {
        self.skills[skill as usize].or(self.groups[skill.group() as usize]).unwrap_or(0)
    }

    /// A group's rank. Someone who has skills instead uses their best one in it.
    #[inline(always)]
    pub fn group(&self, group: SkillGroup) -> u8 {
        let members = Skill::ALL.iter().filter(|skill| skill.group() == group);
        self.groups[group as usize].or_else(|| members.map(|&skill| self.skill(skill)).max()).unwrap_or(0)
    }

    /// The ids of all their techniques, whether or not anything defines them.
    pub fn technique_ids(&self) -> impl Iterator<Item = &String> + Clone {
        let learned = self.learned.iter().map(|learned| &learned.id);
        self.techniques.iter().chain(learned.filter(|id| !self.techniques.iter().any(|listed| same(listed, id))))
    }

    pub fn knows_technique(&self, id: &str) -> bool {
        self.technique_ids().any(|known| same(known, id))
    }

    pub fn higher_rank(&self) -> i32 {
        self.combat.max(self.intrigue)
    }

    /// Ties go to one of their own elements, then to the later ring.
    pub fn highest_ring(&self) -> Ring {
        let key = |ring: &Ring| (self.ring(*ring), self.elements.contains(ring));
        Ring::ALL.iter().copied().max_by_key(key).unwrap_or(Ring::Void)
    }

    /// The ring that reaches this spirit.
    pub fn element(&self) -> Ring {
        if self.ghost { Ring::Void } else { self.elements.first().copied().unwrap_or_else(|| self.highest_ring()) }
    }
}
