//! Everything that play changes.

use std::fmt;

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Who, keywords};

/// The furthest that anything can be from the origin along an axis, in inches.
pub const MAX_INCHES: f64 = 10_000.0;

/// A place in inches. The third number is height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point(pub [f64; 3]);

/// Decimal inches are not exact in binary, and exactly at Range must stay within it.
const SLACK: f64 = 1e-9;

impl Point {
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.0[axis] - other.0[axis]);
        (x * x + y * y + z * z).sqrt()
    }

    #[inline]
    pub fn within(self, inches: f64, other: Self) -> bool {
        self.distance(other) <= inches + SLACK
    }

    /// The distance in whole inches, a part counting as one.
    #[inline]
    pub fn steps_to(self, other: Self) -> i32 {
        whole_inches(self.distance(other))
    }

    /// The point up to `inches` toward `goal`, or away if negative. It moves by tenths, so that it can be typed.
    pub fn toward(self, goal: Self, inches: f64) -> Self {
        let part = inches / self.distance(goal).max(SLACK);
        let along = |axis: usize| {
            self.0[axis] + f64::from(((goal.0[axis] - self.0[axis]) * part * 10.0 * (1.0 + 1e-12)) as i32) / 10.0
        };
        Self([0, 1, 2].map(|axis| along(axis).clamp(-MAX_INCHES, MAX_INCHES)))
    }

    /// As a command gives it.
    pub fn typed(self) -> String {
        self.numbers().iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Its numbers, without a height of 0.
    pub fn numbers(self) -> Vec<f64> {
        self.0[..if self.0[2] == 0.0 { 2 } else { 3 }]
            .iter()
            .map(|&number| (number * 1e6).round() / 1e6 + 0.0)
            .collect()
    }
}

/// Rounds up.
#[inline]
pub fn whole_inches(inches: f64) -> i32 {
    let whole = (inches - SLACK) as i32;
    whole + i32::from(f64::from(whole) < inches - SLACK)
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.typed().replace(' ', ", "))
    }
}

/// A distance for a sentence, rounded up so that just out of Range never reads as at it.
pub fn inches(distance: f64) -> String {
    format!("{}\"", ((distance - SLACK) * 10.0).ceil() / 10.0 + 0.0)
}

keywords! {
    pub enum Status { Normal = "normal", Weakened = "weakened", Defeated = "defeated" }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sight {
    #[default]
    Seen,
    /// Hidden now, and last seen here.
    Earlier(Point),
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Combatant {
    pub absent: bool,
    pub at: Point,
    pub sight: Sight,
    /// The Host has ruled that they cannot be told from others.
    pub indistinct: bool,
    /// The players may see their numbers.
    pub revealed: bool,
    /// These three are by [`Attribute`](crate::sheet::Attribute). Increases are the sum of the figured effects.
    pub wear: [i32; 6],
    pub increases: [i32; 6],
    pub modifiers: [i32; 6],
    pub slowed: i32,
    pub weakened: bool,
    pub weakened_by_host: bool,
    pub defeated: bool,
    /// Action Points: this Activation's, those Standing Ready, those bought with Inspiration, those Carried Over.
    pub points: i32,
    pub readied: i32,
    pub bought: i32,
    pub carried: i32,
    pub falter: i32,
    /// The highest Tier among the sources of that Falter.
    pub falter_tier: u8,
    pub exertion: i32,
    /// Exertion since their Activation began, of which the first 3 are free.
    pub exerted: i32,
    pub inspiration: i32,
    pub has_bought_points: bool,
    /// Adjustments bought for their next roll.
    pub adjustments: i32,
    /// These three last for the Cycle.
    pub extra_range: i32,
    pub inspired_by_boost: bool,
    pub has_activated: bool,
    pub trained_eye: Option<Who>,
    pub was_overdrawn: bool,
}

impl Combatant {
    pub fn status(&self) -> Status {
        match (self.defeated, self.weakened) {
            (true, _) => Status::Defeated,
            (_, true) => Status::Weakened,
            _ => Status::Normal,
        }
    }

    /// The points that can answer an effect before it lands.
    #[inline]
    pub fn held_points(&self) -> i32 {
        self.readied + self.bought
    }

    #[inline]
    pub fn is_standing(&self) -> bool {
        !self.absent && !self.defeated
    }
}

/// One initiation of an effect. It is kept until it no longer counts toward its caster's total.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub serial: u32,
    pub caster: Who,
    pub effect: u16,
    /// Its place among the effect's versions.
    pub version: u8,
    /// The Allotment for the first Target.
    pub allot: i32,
    /// The highest whole Allotment in the present window.
    pub peak: i32,
    /// Ongoing, and not ended.
    pub live: bool,
    /// Its Increases and Speed loss, as last worked out.
    pub increases: [i32; 6],
    pub slow: i32,
    pub spot: Option<Point>,
}

impl Use {
    #[inline]
    pub fn new(serial: u32, caster: Who, effect: u16, version: u8, allot: i32) -> Self {
        let (live, increases, slow, spot) = Default::default();
        Self { serial, caster, effect, version, allot, peak: allot, live, increases, slow, spot }
    }
}

/// Why a Resist Check is owed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Landing,
    Recheck,
    Lowered,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// It needs no Check, but an opponent is Standing Ready.
    Waiting,
    Owed(Occasion),
    Held,
}

/// One use's hold on one Target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub serial: u32,
    pub target: Who,
    pub stage: Stage,
    /// The Activation in progress is the caster's or the Target's, and began out of Range.
    pub began_far: bool,
}

impl Hold {
    #[inline]
    pub fn has_landed(&self) -> bool {
        !matches!(self.stage, Stage::Waiting | Stage::Owed(Occasion::Landing))
    }

    #[inline]
    pub fn is_owed(&self) -> bool {
        matches!(self.stage, Stage::Owed(_))
    }
}

/// What a caster has done with an Ongoing effect in this Cycle, which limits using it again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {
    Version(u8),
    Left(Who),
    Ended,
}

/// A condition that no Ongoing effect holds up, or a block against one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub who: Who,
    pub what: String,
    pub tier: u8,
    /// For a block, the last Cycle that it covers.
    pub blocked_through: Option<u32>,
}

/// The Segments in the order that they are played.
pub const SEGMENTS: [&str; 7] = ["1", "2", "3", "4", "A", "B", "C"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activation {
    /// Its place in [`SEGMENTS`].
    pub segment: u8,
    pub who: Who,
    pub points: i32,
}

keywords! {
    pub enum Phase { Upkeep = "upkeep", Acting = "acting", Over = "over" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub cycle: u32,
    pub phase: Phase,
    /// This Cycle's Activations, and the place of the one in progress.
    pub schedule: Vec<Activation>,
    pub turn: usize,
    pub combatants: Vec<Combatant>,
    /// Oldest first.
    pub uses: Vec<Use>,
    pub next_serial: u32,
    pub holds: Vec<Hold>,
    pub traces: Vec<(Who, u16, Trace)>,
    pub marks: Vec<Mark>,
    /// The net of the latest Check against a use, by its serial and Target, where that scales something lasting.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nets: Vec<(u32, Who, i32)>,
}
