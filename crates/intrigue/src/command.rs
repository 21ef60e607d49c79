//! Everything that can be done in an intrigue.

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Change, Who, keywords};

use crate::dice::{DieKind, Face, Symbols};
use crate::load::Newcomer;
use crate::pact::Boon;
use crate::play::Aim;
use crate::setup::{Brief, Place};
use crate::sheet::{Attribute, Ring, Skill, SkillGroup};
use crate::state::{Condition, Fact, Flags, Objective};

/// A parsed line of an intrigue.
#[derive(Clone, Debug)]
pub struct Command(pub(crate) Order);

#[derive(Clone, Debug)]
pub enum Order {
    Check(Attempt, Roll, Vec<Spend>),
    /// A choice about the dice on the table, by whoever is named.
    Dice(Option<Who>, Choice, Extras, Vec<Spend>),
    Spend(Option<Who>, Vec<Spend>),
    Act(Who, Deed),
    Answer(Who, Answer),
    RollInitiative,
    EndRound,
    EndScene,
    Auto(Option<Who>),
    Gm(Box<Fiat>),
}

/// Up to seven characters, in the order named.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Who>", into = "Vec<Who>")]
#[repr(align(8))]
pub struct Few(u8, [Who; 7]);

impl Few {
    pub const NONE: Self = Self(0, [Who(0); 7]);

    #[inline]
    pub fn one(who: Who) -> Self {
        Self(1, [who, Who(0), Who(0), Who(0), Who(0), Who(0), Who(0)])
    }

    /// Adds `who` unless they are there, and tells whether there was room.
    pub fn add(&mut self, who: Who) -> bool {
        if !self.contains(&who) {
            let Some(slot) = self.1.get_mut(usize::from(self.0)) else { return false };
            *slot = who;
            self.0 += 1;
        }
        true
    }
}

impl std::ops::Deref for Few {
    type Target = [Who];

    #[inline]
    fn deref(&self) -> &[Who] {
        &self.1[..usize::from(self.0 & 7)]
    }
}

impl Default for Few {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Vec<Who>> for Few {
    fn from(members: Vec<Who>) -> Self {
        let mut few = Self::NONE;
        members.into_iter().for_each(|who| _ = few.add(who));
        few
    }
}

impl From<Few> for Vec<Who> {
    fn from(few: Few) -> Self {
        few.to_vec()
    }
}

/// What a check is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Persuade,
    Entice {
        item: u16,
    },
    Compel,
    Technique(u16),
    /// A Scheme action of the GM's devising, worth momentum as Persuade is.
    Unique {
        tn: u8,
    },
    Talisman {
        item: u16,
        tn: u8,
    },
    ResistCompel,
    /// Any other resist. Its target is what is resisted.
    Resist {
        tn: u8,
    },
    Initiative,
    Commune,
    /// A host's try at driving the spirit out.
    Expel,
    /// A check that takes no action and whose meaning is the GM's.
    Free {
        tn: u8,
    },
}

impl Action {
    #[inline]
    pub fn takes_action(self) -> bool {
        use Action::*;
        matches!(self, Persuade | Entice { .. } | Compel | Technique(_) | Unique { .. } | Talisman { .. } | Expel)
    }

    #[inline]
    pub fn resists(self) -> bool {
        matches!(self, Self::ResistCompel | Self::Resist { .. } | Self::Expel)
    }
}

keywords! {
    /// A word that changes a check before it is rolled.
    pub enum Edge {
        VoidPoint = "void-point", Distinction = "distinction", Adversity = "adversity", Passion = "passion",
        Anxiety = "anxiety", Secret = "secret", Healing = "healing", Uncursed = "uncursed",
    }
}

/// What the table adds to a check. The last three can wait until the dice are seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    pub edges: Flags<Edge>,
    pub tn: i8,
    pub emboldened: bool,
    pub centered: bool,
    /// Helpers who each take 1 strife to cancel a `t`.
    pub absorbers: Few,
}

/// A check as it was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attempt {
    pub who: Who,
    pub action: Action,
    pub targets: Few,
    pub skill: Option<Skill>,
    pub ring: Option<Ring>,
    pub extras: Extras,
}

impl Attempt {
    #[inline]
    pub fn new(who: Who, action: Action, targets: Few) -> Self {
        Self { who, action, targets, skill: None, ring: None, extras: Extras::default() }
    }
}

/// Where a check's dice come from.
#[derive(Clone, Debug)]
pub enum Roll {
    /// The program rolls, and the player chooses.
    Program,
    /// The program rolls and makes the suggested choices.
    Best,
    /// The program rolls and chooses as a forecast's player would.
    Aimed(Aim),
    Faces(Vec<Face>),
    Result(Symbols),
}

#[derive(Clone, Debug)]
pub enum Picks {
    /// Places on the table, from 0.
    Numbers(Vec<usize>),
    Faces(Vec<Face>),
}

#[derive(Clone, Debug)]
pub enum Choice {
    Reroll(Picks, Vec<Face>),
    Keep(Picks),
    Drop,
    Bonus(Option<DieKind>, Option<Face>),
    Best,
}

keywords! {
    pub enum Detail { Name = "name", Objective = "objective", Domain = "domain", Terms = "terms" }
}

/// One way to spend opportunities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spend {
    Insight(Option<Detail>),
    Erode(u8),
    Focus,
    Ease,
    Center,
    Strife(u8),
    Assist(Who),
    Read(Who),
    Soothe(Who),
    Provoke(Who),
    Relax,
    Attune(Ring),
    Hinder(Who),
    Spur(Who),
    Flow,
    Probe(Who),
    Inflict(Who, Condition, u8),
    /// One of the technique's own options: the technique, its effect, and the cost.
    Option(u16, u8, u8),
    Note(u8, String),
}

/// Something that a character does without a check.
#[derive(Clone, Debug)]
pub enum Deed {
    Stance(Ring),
    Assist(Who),
    Calm,
    Pass,
    Unmask,
    Offer(usize),
    Pursue(u8),
    Possess(Who),
    Release,
    Goal(String),
    Obey,
}

/// An answer to one of the round's questions.
#[derive(Clone, Debug)]
pub enum Answer {
    Seal {
        talisman: bool,
        object: Option<usize>,
    },
    Wait,
    Request,
    /// Also how anyone leaves in mid-scene.
    Leave,
    Accede(String),
    Flee,
    Manifest,
}

/// A number that the GM can correct.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Round,
    Tn,
    Momentum(u8),
    Difficulty(u8),
    Of(Who, Stat),
    Ring(Who, Ring),
    Skill(Who, Skill),
    Group(Who, SkillGroup),
    Attribute(Who, Attribute),
    Demeanor(Who, Ring),
    Item(usize, ItemStat),
}

keywords! {
    pub enum Stat {
        Strife = "strife", Fatigue = "fatigue", VoidPoints = "void_points", Status = "status", Honor = "honor",
        Glory = "glory", SchoolRank = "school_rank", Combat = "combat", Intrigue = "intrigue",
        Initiative = "initiative", Resisted = "resisted",
    }
}

keywords! {
    pub enum ItemStat { Rarity = "rarity", Quantity = "quantity", Stability = "stability" }
}

keywords! {
    pub enum Ground { Hallowed = "hallowed", Ordinary = "ordinary", Imbalanced = "imbalanced" }
}

#[derive(Clone, Debug)]
pub enum PactEdit {
    Terms(String),
    Domain(String),
    Boon(Boon),
    Narrative(String),
    Inside(bool),
    Break,
}

#[derive(Clone, Copy, Debug)]
pub enum CurseEdit {
    Lay { ring: Option<Ring>, scenes: Option<u8> },
    Lift,
}

/// The GM's own moves, which are free at any time.
#[derive(Clone, Debug)]
pub enum Fiat {
    /// No change means back to the formula.
    Set(Number, Option<Change>),
    Condition(Who, Condition, bool),
    Taint(Who, Ring, bool),
    Teach(Who, Who),
    Give(Who, String, Option<u8>),
    Join(Who),
    Add(Box<Newcomer>),
    Objective(Brief, Objective),
    Abandon(u8),
    Complication(usize),
    Omen(Option<Ring>, Option<Place>),
    Unveil,
    Barrier(bool),
    Ground(Ring, Ground),
    Reveal(Who, Option<Fact>),
    RevealObjective(u8, bool),
    Hide(Who),
    Pact(Who, PactEdit),
    Curse(Who, Option<Who>, CurseEdit),
    NameInvocation(usize, String),
    Damage(usize),
    Destroy(usize),
    Note(String, bool),
}
