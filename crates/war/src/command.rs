//! Everything that can be done in a War.

use veilkeep_engine::{Change, Group, Who, keywords};

use crate::sheet::{Attribute, Sheet};
use crate::state::{Combatant, Point};

/// A parsed line of a War.
#[derive(Clone, Debug)]
pub struct Command(pub(crate) Order);

#[derive(Clone, Debug)]
pub enum Order {
    Act(Who, Deed),
    /// The effect is needed only when several Checks are owed.
    Resists(Who, Option<u16>, Roll),
    Next,
    Begin,
    Land,
    Auto(Option<Who>),
    EndScene,
    Host(Box<Fiat>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cast {
    pub effect: u16,
    pub targets: Group,
    pub tier: Option<u8>,
    pub allot: Option<i32>,
    pub moving: Option<Point>,
    /// Where a thrown effect goes.
    pub spot: Option<Point>,
}

#[derive(Clone, Debug, Default)]
pub enum Source {
    #[default]
    Program,
    Faces(Vec<u8>),
    Net(i32),
}

/// Where a Check's dice come from, and what the Host adds to it.
#[derive(Clone, Debug, Default)]
pub struct Roll {
    pub source: Source,
    pub boon: i32,
    pub adjustments: i32,
}

keywords! {
    /// What an Inspiration token buys.
    pub enum Purchase {
        Points = "points", Adjustment = "adjustment", Range = "range", Exertion = "exertion", Falter = "falter",
    }
}

#[derive(Clone, Debug)]
pub enum Deed {
    Initiate(Cast),
    Extend(Cast),
    Flex(u16, i32),
    Shift(u16, u8, Option<i32>),
    /// With no Targets named, it ends on all.
    End(u16, Group),
    Throw(u16, Point),
    Move(Point),
    Strike(Who, Option<Point>, Roll),
    Ready,
    Carry(Option<i32>),
    Rest(Option<i32>),
    Inspire(Purchase),
}

keywords! {
    pub enum Stat { Tier = "tier", Ap = "ap", Inspiration = "inspiration", Exertion = "exertion", Falter = "falter" }
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Natural(Attribute),
    Modifier(Attribute),
    Stat(Stat),
}

/// The Host's own moves, which are free at any time.
#[derive(Clone, Debug)]
pub enum Fiat {
    Wear(Who, Attribute, i32),
    Restore(Who, Attribute, i32),
    Recover(Option<Who>, Option<i32>),
    Falter(Who, i32),
    Place(Who, Point),
    Hide(Who),
    Reveal(Who),
    RevealStats(Who),
    Indistinct(Who, bool),
    Interact(Who, Who),
    Eye(Who, Option<Who>),
    Weaken(Who, bool),
    Condition(Who, String, bool),
    Teach(Who, u16),
    Set(Who, Number, Change),
    SetCycle(Change),
    Join(Who),
    Add(Box<(Sheet, Combatant)>),
    Leave(Who),
    Note(String, bool),
}
