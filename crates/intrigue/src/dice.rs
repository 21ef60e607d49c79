//! Ring dice, skill dice and the symbols on them.

use std::fmt;

use serde::{Deserialize, Serialize};
use veilkeep_engine::{Context, Keyword, keywords};

/// The most dice in one pool.
pub const MAX_DICE: u8 = 30;

keywords! {
    /// A die's face: `s` success, `e` explosive success, `o` opportunity, `t` strife.
    pub enum Face { Blank = "blank", O = "o", Ot = "ot", S = "s", St = "st", So = "so", E = "e", Et = "et" }
}

impl Face {
    /// What keeping it gives. An explosive success is a success too.
    pub fn symbols(self) -> Symbols {
        use Face::*;
        Symbols {
            successes: matches!(self, S | St | So | E | Et).into(),
            opportunities: matches!(self, O | Ot | So).into(),
            strife: matches!(self, Ot | St | Et).into(),
        }
    }

    /// Whether keeping it earns a bonus die.
    pub fn explodes(self) -> bool {
        matches!(self, Self::E | Self::Et)
    }

    pub(crate) fn succeeds(self) -> bool {
        self.symbols().successes > 0
    }

    pub(crate) fn has_strife(self) -> bool {
        self.symbols().strife > 0
    }
}

keywords! {
    /// The two kinds of die.
    pub enum DieKind { Ring = "ring", Skill = "skill" }
}

impl DieKind {
    /// Its sides, in the order that the log numbers them.
    pub fn sides(self) -> &'static [Face] {
        use Face::*;
        match self {
            Self::Ring => &[Blank, Ot, O, St, S, Et],
            Self::Skill => &[Blank, Blank, O, O, O, St, St, S, S, So, Et, E],
        }
    }

    /// The chance of rolling `face`.
    pub(crate) fn chance_of(self, face: Face) -> f64 {
        self.sides().iter().filter(|&&side| side == face).count() as f64 / self.sides().len() as f64
    }

    pub(crate) fn roll(self, cx: &mut impl Context) -> Die {
        let sides = self.sides();
        Die { kind: self, face: sides[usize::from(cx.roll(sides.len() as u8) - 1)] }
    }
}

/// A die as it lies on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Die {
    /// Its kind.
    pub kind: DieKind,
    /// The face up.
    pub face: Face,
}

/// Numbered faces, such as "ring 1:s 2:ot, skill 3:e".
pub(crate) fn show(dice: &[Die]) -> String {
    let mut text = String::new();
    for (place, die) in dice.iter().enumerate() {
        if place == 0 || dice[place - 1].kind != die.kind {
            text += if place == 0 { "" } else { ", " };
            text += die.kind.word();
        }
        text += &format!(" {}:{}", place + 1, die.face.word());
    }
    text
}

/// Kept symbols in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbols {
    /// Successes, explosive ones included.
    pub successes: u8,
    /// Opportunities.
    pub opportunities: u8,
    /// Strife.
    pub strife: u8,
}

impl std::ops::AddAssign for Symbols {
    fn add_assign(&mut self, more: Self) {
        self.successes = self.successes.saturating_add(more.successes);
        self.opportunities = self.opportunities.saturating_add(more.opportunities);
        self.strife = self.strife.saturating_add(more.strife);
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.successes)?;
        let others = [(self.opportunities, 'o'), (self.strife, 't')];
        others.iter().filter(|(number, _)| *number > 0).try_for_each(|(number, symbol)| write!(f, " {number}{symbol}"))
    }
}

/// What has been kept, and the bonus dice that it has earned but not yet rolled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Hand {
    pub symbols: Symbols,
    /// By [`DieKind`].
    pub owed: [u8; 2],
}

impl Hand {
    pub fn with(mut self, die: Die) -> Self {
        self.symbols += die.face.symbols();
        self.owed[die.kind as usize] += u8::from(die.face.explodes());
        self
    }

    pub fn paid(mut self, kind: DieKind) -> Self {
        self.owed[kind as usize] -= 1;
        self
    }

    /// The kinds of bonus die still to roll, the better one first.
    pub fn owed_kinds(self) -> impl Iterator<Item = DieKind> {
        [DieKind::Skill, DieKind::Ring].into_iter().filter(move |&kind| self.owed[kind as usize] > 0)
    }
}

/// The dice of a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pool {
    /// Ring dice.
    pub ring: u8,
    /// Skill dice.
    pub skill: u8,
    /// The most that may be kept.
    pub keep: u8,
    /// Successes that must be rerolled, for an adversity.
    pub must_reroll: u8,
    /// Dice that may be rerolled after that.
    pub may_reroll: u8,
    /// Whether dice showing strife are barred.
    pub compromised: bool,
}

impl Pool {
    /// A bare ring and skill.
    pub fn new(ring: u8, skill: u8) -> Self {
        Self { ring, skill, keep: ring, ..Self::default() }
    }

    /// Adds a die and a keep, as a Void point or a helper does.
    pub fn boost(&mut self, kind: DieKind) {
        let dice = if kind == DieKind::Ring { &mut self.ring } else { &mut self.skill };
        *dice = dice.saturating_add(1);
        self.keep = self.keep.saturating_add(1);
    }

    /// Adds the rerolls of a distinction or an adversity. Together they cancel.
    pub fn apply_traits(&mut self, distinction: bool, adversity: bool) {
        match (distinction, adversity) {
            (true, false) => self.may_reroll = self.may_reroll.saturating_add(2),
            (false, true) => self.must_reroll = 2,
            _ => {}
        }
    }

    /// How many dice are rolled.
    pub fn size(self) -> u8 {
        self.ring.saturating_add(self.skill)
    }

    #[inline]
    pub(crate) fn has_rerolls(self) -> bool {
        self.must_reroll > 0 || self.may_reroll > 0
    }

    pub(crate) fn kinds(self) -> impl Iterator<Item = DieKind> {
        std::iter::repeat_n(DieKind::Ring, self.ring.into())
            .chain(std::iter::repeat_n(DieKind::Skill, self.skill.into()))
    }

    pub(crate) fn allows(self, face: Face) -> bool {
        !(self.compromised && face.has_strife())
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ring and {} skill dice, keep {}", self.ring, self.skill, self.keep)?;
        let rerolls = [(self.must_reroll, "must reroll"), (self.may_reroll, "may reroll")];
        rerolls.iter().filter(|(dice, _)| *dice > 0).try_for_each(|(dice, how)| write!(f, ", {how} {dice}"))?;
        f.write_str(if self.compromised { ", none with strife" } else { "" })
    }
}
