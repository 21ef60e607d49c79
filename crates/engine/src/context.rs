//! What the rules need from outside: dice, somewhere to tell what happened, and the GM's waivers.

use std::borrow::Cow;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::{Refusal, Rule, Ruling};

/// The generator behind every roll. It is a named one, so a seed gives the same dice on every machine.
pub type Dice = Xoshiro256PlusPlus;

/// The dice of one numbered stream under a seed: a move at the table, or a batch of playouts.
pub fn dice(seed: u64, stream: u64) -> Dice {
    Dice::seed_from_u64(Dice::seed_from_u64(seed).next_u64() ^ stream)
}

/// How much a line of the log stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    /// Bookkeeping.
    Plain,
    /// Single dice and reminders, which a recap leaves out.
    Detail,
    /// A new Activation or upkeep.
    Turn,
    /// A new round or Cycle.
    Heading,
    /// Something that decides the scene.
    Outcome,
    /// The GM overruled the rules.
    Override,
    /// A scene explains a rule to the GM. A recap leaves it out.
    Lesson,
}

/// One sentence of the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// The rule at work; empty for the GM's own notes and corrections.
    pub rule: Cow<'static, str>,
    /// What happened.
    pub text: String,
    /// Whether players may read it.
    pub public: bool,
    /// How much it stands out.
    pub weight: Weight,
}

/// The outside world, as the rules see it.
pub trait Context {
    /// False in playouts, where the compiler then drops every sentence unbuilt.
    const LIVE: bool = false;

    /// Rolls one die, numbered from 1.
    fn roll(&mut self, sides: u8) -> u8;

    /// The generator itself, when nobody will look at the dice and a roll's outcome may be drawn in one step.
    fn unwatched(&mut self) -> Option<&mut Dice> {
        None
    }

    /// Adds to the log. Call it through [`tell!`](crate::tell).
    fn record(&mut self, _event: Event) {}

    /// Notes that the command is legal but wasteful, so that a screen can ask first.
    fn warn(&mut self, _message: impl FnOnce() -> String) {}

    /// Raises a refusal that the GM can waive. Call it through [`require!`](crate::require).
    #[inline(always)]
    fn object(&mut self, rule: Rule, _message: impl FnOnce() -> String) -> Ruling {
        Err(Refusal::boxed(rule, true, String::new))
    }
}

/// A context that only rolls dice.
#[derive(Clone, Debug)]
pub struct Quiet(pub Dice);

impl Context for Quiet {
    #[inline]
    fn roll(&mut self, sides: u8) -> u8 {
        self.0.random_range(1..=sides)
    }

    #[inline]
    fn unwatched(&mut self) -> Option<&mut Dice> {
        Some(&mut self.0)
    }
}

/// The context of one move at a real table.
#[derive(Debug)]
pub struct Live {
    dice: Quiet,
    waived: bool,
    pub(crate) rolled: Vec<u8>,
    pub(crate) events: Vec<Event>,
    pub(crate) warnings: Vec<String>,
    /// How many events came before the first die.
    pub(crate) certain: Option<usize>,
}

impl Live {
    /// A context with an empty log.
    pub fn new(dice: Dice) -> Self {
        Self {
            dice: Quiet(dice),
            waived: false,
            rolled: Vec::new(),
            events: Vec::new(),
            warnings: Vec::new(),
            certain: None,
        }
    }

    /// Runs `rules`, with their refusals waived if `waived`.
    pub fn waiving<T>(&mut self, waived: bool, rules: impl FnOnce(&mut Self) -> T) -> T {
        self.waived = waived;
        let result = rules(self);
        self.waived = false;
        result
    }
}

impl Context for Live {
    const LIVE: bool = true;

    fn roll(&mut self, sides: u8) -> u8 {
        let face = self.dice.roll(sides);
        self.rolled.push(face);
        self.certain.get_or_insert(self.events.len());
        face
    }

    fn record(&mut self, event: Event) {
        self.events.push(event);
    }

    fn warn(&mut self, message: impl FnOnce() -> String) {
        self.warnings.push(message());
    }

    fn object(&mut self, rule: Rule, message: impl FnOnce() -> String) -> Ruling {
        if !self.waived {
            return Err(Refusal::boxed(rule, true, message));
        }
        // The reason may give away a secret.
        crate::tell!(self, Override(rule), false, "Waived: {}", message());
        Ok(())
    }
}

/// Adds a sentence to the log: `tell!(cx, rule, players_may_read, "format", ..)`. `Outcome(rule)` and the like
/// give it a [`Weight`].
///
/// Nothing after `cx` is evaluated in a playout.
#[macro_export]
macro_rules! tell {
    ($cx:expr, $weight:ident($rule:expr), $public:expr, $($text:tt)+) => {{
        const fn live<C: $crate::Context>(_: &C) -> bool {
            C::LIVE
        }
        if live(&*$cx) {
            let (text, weight) = ($crate::capital(&format!($($text)+)), $crate::Weight::$weight);
            $crate::Context::record($cx, $crate::Event { rule: $rule.into(), text, public: $public, weight });
        }
    }};
    ($cx:expr, $rule:expr, $($rest:tt)+) => { $crate::tell!($cx, Plain($rule), $($rest)+) };
}
