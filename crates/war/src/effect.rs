//! Spiritual Effects as a book gives them: classes, versions, Allotments and amounts.

use std::fmt;

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Keyword, keywords};

use crate::sheet::Attribute;

/// The largest Allotment or amount.
pub const MAX_AMOUNT: i32 = 9999;

keywords! {
    pub enum Form { Affecting = "affecting", Manifesting = "manifesting" }
}

keywords! {
    pub enum Duration { Immediate = "immediate", Ongoing = "ongoing" }
}

keywords! {
    pub enum Kind { Boosting = "boosting", Resistible = "resistible", Wearing = "wearing", Own = "self" }
}

keywords! {
    pub enum Targets { Chosen = "chosen", Allies = "allies", Enemies = "enemies", Own = "self", Nobody = "none" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Allotment {
    Fixed(i32),
    Compounding { first: i32, further: i32 },
    Variable { least: i32, most: i32 },
}

fn number(text: &str) -> Option<i32> {
    text.trim().parse().ok().filter(|number| (0..=MAX_AMOUNT).contains(number))
}

impl Allotment {
    /// Reads `12`, `12/7` or `10-40`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((first, further)) = text.split_once('/') {
            Some(Self::Compounding { first: number(first)?, further: number(further)? })
        } else if let Some((least, most)) = text.split_once(['-', '–', '—', '−']) {
            Some(Self::Variable {
                least: number(least)?,
                most: number(most).filter(|&most| Some(most) >= number(least))?,
            })
        } else {
            number(text).map(Self::Fixed)
        }
    }

    /// What can be allotted to the first Target.
    pub fn span(self) -> (i32, i32) {
        match self {
            Self::Fixed(only) | Self::Compounding { first: only, .. } => (only, only),
            Self::Variable { least, most } => (least, most),
        }
    }

    /// What each Target after the first adds, if there can be any.
    pub fn further(self) -> Option<i32> {
        if let Self::Compounding { further, .. } = self { Some(further) } else { None }
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Self::Variable { .. })
    }
}

impl fmt::Display for Allotment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(only) => write!(f, "{only}"),
            Self::Compounding { first, further } => write!(f, "{first}/{further}"),
            Self::Variable { least, most } => write!(f, "{least}-{most}"),
        }
    }
}

/// How much an effect does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Amount {
    /// Always the same.
    Fixed(i32),
    /// `X(Y)`: it moves with the net of the Resist Check.
    Scaled {
        /// X.
        base: i32,
        /// Y.
        step: i32,
    },
    /// A part of one of the caster's Current attributes.
    Share {
        /// The attribute.
        of: Attribute,
        /// What it is divided by.
        divisor: i32,
    },
}

impl Amount {
    /// Reads `6`, `6(2)` or `resolve/10`.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some((base, step)) = text.trim().strip_suffix(')').and_then(|text| text.split_once('(')) {
            Some(Self::Scaled { base: number(base)?, step: number(step)? })
        } else if let Some((of, divisor)) = text.split_once('/') {
            Some(Self::Share { of: Attribute::named(of)?, divisor: number(divisor).filter(|&divisor| divisor > 0)? })
        } else {
            number(text).map(Self::Fixed)
        }
    }

    /// The amount after a Check of `net`, from a caster whose attributes are `current`.
    #[inline]
    pub fn of(self, net: i32, current: impl Fn(Attribute) -> i32) -> i32 {
        match self {
            Self::Fixed(amount) => amount,
            Self::Scaled { base, step } => (base - step * net).max(0),
            // Shares that feed each other would otherwise grow without end.
            Self::Share { of, divisor } => (current(of) / divisor).clamp(0, MAX_AMOUNT),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(amount) => write!(f, "{amount}"),
            Self::Scaled { base, step } => write!(f, "{base}({step})"),
            Self::Share { of, divisor } => write!(f, "{}/{divisor}", of.word()),
        }
    }
}

/// The names that `lifts` uses for what is not a condition.
pub const FALTER: &str = "falter";
pub const SLOW: &str = "slow";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub tier: u8,
    pub name: String,
    pub allotment: Allotment,
    pub increase: Vec<(Attribute, Amount)>,
    pub decrease: Vec<(Attribute, Amount)>,
    pub wear: Vec<(Attribute, Amount)>,
    pub restore: Vec<(Attribute, Amount)>,
    pub falter: Option<Amount>,
    /// Speed lost.
    pub slow: Option<Amount>,
    pub condition: Option<String>,
    /// The highest Tier of the other side's effects that it removes.
    pub cancels: Option<u8>,
    /// Conditions, Falter or Speed loss that it removes, from sources up to its own Tier.
    pub lifts: Vec<String>,
    /// For how many Cycles it then keeps them off.
    pub blocks: u32,
}

impl Version {
    pub fn doing_nothing(name: &str, allotment: Allotment) -> Self {
        let (increase, decrease, wear, restore, falter, slow, condition, cancels, lifts, blocks) = Default::default();
        let (tier, name) = (1, name.into());
        Self {
            tier,
            name,
            allotment,
            increase,
            decrease,
            wear,
            restore,
            falter,
            slow,
            condition,
            cancels,
            lifts,
            blocks,
        }
    }

    /// The amounts that hold for as long as the effect does.
    pub fn lasting(&self) -> impl Iterator<Item = Amount> {
        self.increase.iter().chain(&self.decrease).map(|entry| entry.1).chain(self.slow)
    }

    pub fn counters(&self) -> bool {
        self.cancels.is_some() || !self.lifts.is_empty()
    }

    /// Whether this counter removes `other`, an effect of the other side.
    pub fn removes(&self, other: &Self) -> bool {
        let inflicts = |what: &String| {
            other.condition.as_ref() == Some(what)
                || (what == FALTER && other.falter.is_some())
                || (what == SLOW && other.slow.is_some())
        };
        self.cancels.is_some_and(|tier| other.tier <= tier)
            || (other.tier <= self.tier && self.lifts.iter().any(inflicts))
    }

    /// What it does, in a few words.
    pub fn summary(&self) -> String {
        let each = |verb: &'static str, amounts: &[(Attribute, Amount)]| {
            amounts.iter().map(|(attribute, amount)| format!("{verb} {attribute} {amount}")).collect::<Vec<_>>()
        };
        let others = [
            self.falter.map(|amount| format!("Falter {amount}")),
            self.slow.map(|amount| format!("Speed -{amount}")),
            self.condition.clone(),
            self.cancels.map(|tier| format!("cancels up to Tier {tier}")),
            (!self.lifts.is_empty()).then(|| format!("lifts {}", self.lifts.join("/"))),
        ];
        let amounts = [
            each("raises", &self.increase),
            each("lowers", &self.decrease),
            each("wears", &self.wear),
            each("restores", &self.restore),
        ];
        amounts.into_iter().flatten().chain(others.into_iter().flatten()).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub id: String,
    pub family: String,
    pub form: Form,
    pub duration: Duration,
    pub kind: Kind,
    pub targets: Targets,
    /// The attribute that resists it. Without one there is no Check.
    pub resist: Option<Attribute>,
    pub range: f64,
    /// How far it can be thrown. Its Range is then measured from where it lies.
    pub thrown: Option<f64>,
    /// Its numbers are ours, to be overwritten from the book.
    pub stand_in: bool,
    /// By Tier, lowest first. There is at least one.
    pub versions: Vec<Version>,
}

impl Effect {
    #[inline]
    pub fn is_ongoing(&self) -> bool {
        self.duration == Duration::Ongoing
    }

    #[inline]
    pub fn is_area(&self) -> bool {
        matches!(self.targets, Targets::Allies | Targets::Enemies)
    }

    /// Whether `version` can be on so many Targets. Only a Compounding Allotment takes several chosen ones.
    #[inline]
    pub fn can_hold(&self, version: &Version, targets: usize) -> bool {
        targets <= 1 || self.targets != Targets::Chosen || version.allotment.further().is_some()
    }

    #[inline]
    pub fn is_hostile(&self) -> bool {
        matches!(self.kind, Kind::Resistible | Kind::Wearing)
    }
}
