//! The chance that a kept hand reaches the goal, with its bonus dice taken one at a time.

use rustc_hash::FxHashMap;

use super::Goal;
use crate::dice::{Die, DieKind, Hand, Pool, Symbols};

pub struct Prospects {
    pool: Pool,
    goal: Goal,
    known: FxHashMap<Hand, f64>,
}

impl Prospects {
    pub fn new(pool: Pool, goal: Goal) -> Self {
        Self { pool, goal, known: FxHashMap::default() }
    }

    /// The hand without the symbols that make no difference to the goal.
    fn trimmed(&self, hand: Hand) -> Hand {
        let Symbols { successes, opportunities, strife } = hand.symbols;
        let symbols = Symbols {
            successes: successes.min(self.goal.tn),
            opportunities: opportunities.min(self.goal.opportunities),
            strife: if self.goal.max_strife.is_some() { strife } else { 0 },
        };
        Hand { symbols, ..hand }
    }

    #[inline]
    pub fn of(&mut self, hand: Hand) -> f64 {
        let (symbols, goal) = (hand.symbols, self.goal);
        if goal.max_strife.is_some_and(|most| symbols.strife > most) {
            0.0
        } else if symbols.successes >= goal.tn && symbols.opportunities >= goal.opportunities {
            1.0
        } else if hand.owed == [0, 0] {
            0.0
        } else {
            self.with_bonus_dice(self.trimmed(hand))
        }
    }

    fn with_bonus_dice(&mut self, hand: Hand) -> f64 {
        if let Some(&chance) = self.known.get(&hand) {
            return chance;
        }
        let best = hand.owed_kinds().map(|kind| self.rolling(hand, kind)).fold(0.0, f64::max);
        self.known.insert(hand, best);
        best
    }

    /// The chance if a bonus die of `kind` is rolled next.
    pub fn rolling(&mut self, hand: Hand, kind: DieKind) -> f64 {
        let (hand, mut sum, mut sides) = (self.trimmed(hand), 0.0, 0.0);
        let rest = hand.paid(kind);
        let dropped = self.of(rest);
        for &face in kind.sides() {
            let kept = self.trimmed(rest.with(Die { kind, face }));
            let allowed = self.pool.allows(face);
            // An explosion that changes nothing is just a fresh roll, so leaving its side out sums the endless series.
            if !(allowed && kept == hand) {
                sum += if allowed { dropped.max(self.of(kept)) } else { dropped };
                sides += 1.0;
            }
        }
        sum / sides
    }
}
