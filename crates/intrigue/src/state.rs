//! Everything that play changes. It is numbers and indexes, so a playout resets it with a few copies.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Group, Keyword, Who, keywords};

use crate::check::{Resolved, Rolling};
use crate::modifier::Modifier;
use crate::pact::Pact;
use crate::sheet::{Ring, Sheet};

keywords! {
    /// A condition that an intrigue tracks.
    pub enum Condition {
        Afflicted = "afflicted", Attacking = "attacking", Centered = "centered", Dazed = "dazed",
        Emboldened = "emboldened", Silenced = "silenced",
    }
}

keywords! {
    /// Something about an NPC that the players can come to know.
    pub enum Fact { Profile = "profile", Demeanor = "demeanor", Domain = "domain", Terms = "terms" }
}

keywords! {
    pub enum ActionType { Scheme = "scheme", Support = "support" }
}

/// A set of up to eight keywords, stored as their words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<K>", into = "Vec<K>", bound(serialize = "K: Serialize", deserialize = "K: Deserialize<'de>"))]
pub struct Flags<K: Keyword + PartialEq>(u8, std::marker::PhantomData<K>);

impl<K: Keyword + PartialEq> Flags<K> {
    #[inline]
    fn bit(member: K) -> u8 {
        K::ALL.iter().position(|&other| other == member).map_or(0, |place| 1 << place)
    }

    #[inline]
    pub fn has(self, member: K) -> bool {
        self.0 & Self::bit(member) != 0
    }

    #[inline]
    pub fn set(&mut self, member: K, on: bool) {
        self.0 = if on { self.0 | Self::bit(member) } else { self.0 & !Self::bit(member) };
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn bits(self) -> u8 {
        self.0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = K> {
        K::ALL.iter().copied().filter(move |&member| self.has(member))
    }
}

impl<K: Keyword + PartialEq> Default for Flags<K> {
    fn default() -> Self {
        Self(0, std::marker::PhantomData)
    }
}

impl<K: Keyword + PartialEq> FromIterator<K> for Flags<K> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = K>>(members: I) -> Self {
        Self(members.into_iter().fold(0, |bits, member| bits | Self::bit(member)), std::marker::PhantomData)
    }
}

impl<K: Keyword + PartialEq> From<Vec<K>> for Flags<K> {
    fn from(members: Vec<K>) -> Self {
        members.into_iter().collect()
    }
}

impl<K: Keyword + PartialEq> From<Flags<K>> for Vec<K> {
    fn from(flags: Flags<K>) -> Self {
        flags.iter().collect()
    }
}

/// What a character has done this round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub actions: u8,
    pub checked: bool,
    pub types: Flags<ActionType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub present: bool,
    /// In the cast only because a pact, curse or sealed object names them.
    pub offstage: bool,
    /// The players have not noticed them.
    pub hidden: bool,
    pub sealed: bool,
    pub stance: Ring,
    pub turn: Turn,
    pub strife: i32,
    pub fatigue: i32,
    pub void_points: u8,
    pub conditions: Flags<Condition>,
    pub taint: Flags<Ring>,
    pub unmasked: bool,
    pub placated: bool,
    /// How many times Compel has got harder to resist.
    pub resisted: u8,
    pub initiative: Option<i16>,
    /// The open objective that their momentum goes to.
    pub objective: Option<u8>,
    /// What they have added to it.
    pub share: i32,
    pub possession: Option<Possession>,
    pub known: Flags<Fact>,
    pub knows_names: Group,
}

impl Character {
    pub fn new(sheet: &Sheet) -> Self {
        Self {
            present: true,
            offstage: false,
            hidden: false,
            sealed: false,
            stance: sheet.highest_ring(),
            turn: Turn::default(),
            strife: 0,
            fatigue: 0,
            void_points: if sheet.minion { 0 } else { sheet.ring(Ring::Void).div_ceil(2) },
            conditions: Flags::default(),
            taint: Flags::default(),
            unmasked: false,
            placated: false,
            resisted: 0,
            initiative: None,
            objective: None,
            share: 0,
            possession: None,
            known: Flags::default(),
            knows_names: Group::default(),
        }
    }
}

/// A spirit's hold on its host.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Possession {
    pub by: Who,
    /// The host has chased the goal in this scene.
    pub obeyed: bool,
    /// A whole scene has been spent on the goal, so the host may try to drive the spirit out.
    pub served: bool,
}

impl Possession {
    pub fn by(spirit: Who) -> Option<Self> {
        Some(Self { by: spirit, obeyed: false, served: false })
    }
}

keywords! {
    pub enum Status { Open = "open", Completed = "completed", Failed = "failed" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub status: Status,
    pub momentum: i32,
    pub pursuers: Group,
    /// The first pursuer named: who asks for mahō, or lays the curse.
    pub lead: Option<Who>,
    /// The round in which it ended, and its difficulty then.
    pub ended: Option<(u32, i32)>,
    /// Who has heard a rumor.
    pub listeners: Group,
    pub failures: u8,
    /// The players know of it even though none of them pursues it.
    pub revealed: bool,
    pub difficulty_revealed: bool,
}

impl Objective {
    pub fn new(pursuers: &[Who]) -> Self {
        Self {
            status: Status::Open,
            momentum: 0,
            pursuers: pursuers.iter().copied().collect(),
            lead: pursuers.first().copied(),
            ended: None,
            listeners: Group::default(),
            failures: 0,
            revealed: false,
            difficulty_revealed: false,
        }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.status == Status::Open
    }
}

/// What someone added to an objective that they no longer pursue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub objective: u8,
    pub who: Who,
    pub momentum: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub holder: Who,
    /// 0 once spent. The entry stays, so that a later scene's file cannot bring it back.
    pub quantity: u16,
    pub rarity: Option<u8>,
    pub sacred: bool,
    pub unholy: bool,
    pub holds: Option<Who>,
    /// Only a talisman has Stability.
    pub stability: Option<i32>,
}

impl Item {
    pub fn new(holder: Who) -> Self {
        Self { holder, quantity: 1, rarity: None, sacred: false, unholy: false, holds: None, stability: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curse {
    pub by: Who,
    pub on: Who,
    pub ring: Option<Ring>,
    /// How many more scenes it lasts after this one; lasting if none.
    pub scenes: Option<u8>,
}

/// A spirit's open request for an offering.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub objective: u8,
    pub by: Who,
    pub rarity: i32,
}

/// What play is held up for, apart from dice on the table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The ritual has not succeeded yet.
    Commune,
    Acting,
    /// A spirit owes a resist against Compel.
    Resist {
        spirit: Who,
        compeller: Who,
    },
    /// This objective's outcome needs an answer.
    Question(u8),
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub round: u32,
    pub phase: Phase,
    pub veiled: bool,
    pub barrier: bool,
    /// By [`Ring`]: -1 where Hallowed, +1 where Imbalanced.
    pub ground: [i8; 5],
    pub characters: Vec<Character>,
    pub objectives: Vec<Objective>,
    pub items: Vec<Item>,
    /// Objectives that passed the round's test, with the difficulty then. The next to resolve is last.
    pub due: Vec<(u8, i32)>,
    pub rolling: Option<Rolling>,
    pub last_check: Option<Resolved>,
    /// The terms of that check's TN as they were, since the check itself changes some of them.
    pub last_tn: Vec<(i32, String)>,
    pub modifiers: Vec<Modifier>,
    pub shares: Vec<Share>,
    pub requests: Vec<Request>,
    pub pacts: Vec<Pact>,
    pub curses: Vec<Curse>,
    /// Each host whose spirit has named a goal.
    pub goals: Vec<(Who, String)>,
    pub omens_drawn: Vec<usize>,
}

impl State {
    pub fn new() -> Self {
        Self {
            round: 1,
            phase: Phase::Acting,
            veiled: false,
            barrier: false,
            ground: [0; 5],
            characters: Vec::new(),
            objectives: Vec::new(),
            items: Vec::new(),
            due: Vec::new(),
            rolling: None,
            last_check: None,
            last_tn: Vec::new(),
            modifiers: Vec::new(),
            shares: Vec::new(),
            requests: Vec::new(),
            pacts: Vec::new(),
            curses: Vec::new(),
            goals: Vec::new(),
            omens_drawn: Vec::new(),
        }
    }
}
