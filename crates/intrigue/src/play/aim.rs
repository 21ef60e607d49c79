//! How the program keeps dice when it plays: a fixed order of preference, looked at a die at a time.

use veilkeep_engine::Context;

use super::outcomes::Outcomes;
use crate::check::Rolling;
use crate::dice::{Die, DieKind, Face, Hand, Pool, Symbols};
use crate::odds::Step;

/// What a keep is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    /// The most strife to accept. [`Self::ANY`] sets no limit.
    pub strife: u8,
    /// Opportunities to keep ahead of successes, up to [`Self::ANY`].
    pub opportunities: u8,
}

/// A keep in the making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keeper {
    hand: Hand,
    pub slots: u8,
    /// The least harmful die passed over, for when one must be kept and none is wanted.
    fallback: Option<Die>,
}

const fn ring(face: Face) -> Die {
    Die { kind: DieKind::Ring, face }
}

const fn skill(face: Face) -> Die {
    Die { kind: DieKind::Skill, face }
}

const SUCCESSES: [Die; 7] =
    [skill(Face::E), skill(Face::Et), ring(Face::Et), skill(Face::S), ring(Face::S), skill(Face::St), ring(Face::St)];
const OPPORTUNITIES: [Die; 3] = [skill(Face::O), ring(Face::O), ring(Face::Ot)];

impl Aim {
    pub const ANY: u8 = 3;
    /// The most successes, whatever comes with them.
    pub const PLAIN: Self = Self { strife: Self::ANY, opportunities: 0 };

    /// Every face of both dice, the most wanted first.
    pub(super) fn order(self) -> impl Iterator<Item = Die> {
        let both: &[Die] = const { &[skill(Face::So)] };
        let (explosive, plain) = SUCCESSES.split_at(3);
        let groups = if self.opportunities > 0 {
            [both, &OPPORTUNITIES, explosive, plain]
        } else {
            [explosive, both, plain, &OPPORTUNITIES]
        };
        groups.into_iter().flatten().copied().chain([ring(Face::Blank), skill(Face::Blank)])
    }

    #[inline]
    pub(super) fn wants(self, pool: Pool, hand: Hand, face: Face) -> bool {
        let bearable = !face.has_strife()
            || (pool.allows(face) && (self.strife == Self::ANY || hand.symbols.strife < self.strife));
        let short = hand.symbols.opportunities < self.opportunities;
        bearable && (face.succeeds() || (face == Face::O && self.opportunities == 0) || (face != Face::Blank && short))
    }

    /// Draws a whole roll's kept symbols in one step, where nobody watches and no reroll is to be chosen.
    #[inline(always)]
    pub(crate) fn draw(self, pool: Pool, cx: &mut impl Context) -> Option<Symbols> {
        if pool.has_rerolls() || cx.unwatched().is_none() {
            None
        } else {
            self.draw_from(Outcomes::of(pool, self), pool, cx)
        }
    }

    #[inline(always)]
    pub(super) fn draw_from(self, outcomes: &Outcomes, pool: Pool, cx: &mut impl Context) -> Option<Symbols> {
        let hand = outcomes.draw(cx.unwatched()?);
        Some(if hand.owed == [0, 0] { hand.symbols } else { self.roll_bonus_dice(pool, hand, cx) })
    }

    #[cold]
    fn roll_bonus_dice(self, pool: Pool, mut hand: Hand, cx: &mut impl Context) -> Symbols {
        while let Some(kind) = hand.owed_kinds().next() {
            hand = self.after_bonus(pool, hand, kind.roll(cx));
        }
        hand.symbols
    }

    pub(super) fn after_bonus(self, pool: Pool, hand: Hand, die: Die) -> Hand {
        let hand = hand.paid(die.kind);
        if self.wants(pool, hand, die.face) { hand.with(die) } else { hand }
    }

    /// The same choices, made on dice that are on the table.
    pub(crate) fn step(self, rolling: &Rolling) -> Step {
        let (pool, dice) = (rolling.check.pool, &rolling.dice);
        match (rolling.hand, rolling.bonus) {
            (Some(hand), Some(die)) => return Step::KeepBonus(self.wants(pool, hand, die.face)),
            (Some(hand), None) => return Step::Bonus(hand.owed_kinds().next().unwrap_or(DieKind::Skill)),
            _ => {}
        }
        let by_preference: Vec<usize> =
            self.order().flat_map(|die| (0..dice.len()).filter(move |&place| dice[place] == die)).collect();
        let worst_first = by_preference.iter().rev().copied();
        let forced = rolling.forced_rerolls();
        if forced > 0 {
            return Step::Reroll(worst_first.filter(|&place| dice[place].face.succeeds()).take(forced).collect());
        }
        let mut keeper = Keeper::new(pool);
        let mut kept: Vec<usize> =
            by_preference.iter().copied().filter(|&place| keeper.see(self, pool, dice[place])).collect();
        let spare = |place: &usize| !kept.contains(place) || (!dice[*place].face.succeeds() && self.opportunities == 0);
        let rerolled: Vec<usize> = worst_first.filter(spare).take(pool.may_reroll.into()).collect();
        if !rerolled.is_empty() {
            return Step::Reroll(rerolled);
        }
        kept.extend(dice.iter().position(|&die| Some(die) == keeper.fallback));
        kept.sort_unstable();
        Step::Keep(kept)
    }
}

impl Keeper {
    pub fn new(pool: Pool) -> Self {
        Self { hand: Hand::default(), slots: pool.keep, fallback: None }
    }

    /// Looks at the next die in the aim's order, and tells whether it is kept.
    pub fn see(&mut self, aim: Aim, pool: Pool, die: Die) -> bool {
        let keep = self.slots > 0 && aim.wants(pool, self.hand, die.face);
        if keep {
            *self = Self { hand: self.hand.with(die), slots: self.slots - 1, fallback: None };
        } else if self.slots == pool.keep
            && self.slots > 0
            && !pool.compromised
            && self.fallback.is_none_or(|held| held.face.has_strife() && !die.face.has_strife())
        {
            self.fallback = Some(die);
        }
        keep
    }

    pub fn hand(self) -> Hand {
        self.fallback.map_or(self.hand, |die| self.hand.with(die))
    }
}
