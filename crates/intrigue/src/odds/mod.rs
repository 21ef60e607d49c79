//! Exact odds of a check under best play. Nothing is sampled, and explosions are followed without end.
//!
//! `prospect` values a kept hand. `table` values every roll of a pool, by counting how many dice show each face.
//! `advice` turns both into the next step for dice on the table.

mod advice;
mod prospect;
mod report;
mod table;

pub(crate) use advice::Step;
pub use report::chart;
use veilkeep_engine::Error;

use crate::dice::{MAX_DICE, Pool};

/// The highest TN, and the most opportunities or strife, that a goal can name.
pub const MAX_GOAL: u8 = 99;

/// What the roller wants from a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// Successes needed.
    pub tn: u8,
    /// Opportunities needed as well.
    pub opportunities: u8,
    /// The most strife symbols that may be kept.
    pub max_strife: Option<u8>,
}

impl Goal {
    /// Reaching a TN, and nothing else.
    pub fn tn(tn: u8) -> Self {
        Self { tn, ..Self::default() }
    }

    fn ensure_solvable(self, pool: Pool) -> Result<(), Error> {
        let (size, limit) = (pool.size(), self.max_dice());
        if size > limit {
            return Err(Error::Input(format!(
                "That is {size} dice, and exact odds for this goal take at most {limit}."
            )));
        }
        Ok(())
    }

    /// The largest pool that can be solved. Each thing asked for tells more faces apart, which multiplies the rolls.
    pub fn max_dice(self) -> u8 {
        match (self.opportunities, self.max_strife) {
            (0, _) => MAX_DICE,
            (_, None) => 24,
            _ => 16,
        }
    }
}

/// The chance of reaching `goal` with the best rerolls, keeps and bonus dice.
pub fn chance(pool: Pool, goal: Goal) -> Result<f64, Error> {
    goal.ensure_solvable(pool)?;
    let rolls = table::Rolls::new(pool, goal);
    let kept = rolls.after_keeping(&mut prospect::Prospects::new(pool, goal));
    let values = rolls.after_forced_rerolls(rolls.after_free_rerolls(kept, pool.may_reroll, true), pool.must_reroll);
    Ok(rolls.mean(values).min(1.0))
}
