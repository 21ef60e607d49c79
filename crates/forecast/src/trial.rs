//! One character's chance after some commands: the measure that advice and balancing both compare.

use std::ops::Range;

use rayon::prelude::*;
use veilkeep_engine::{Live, Playable, Quiet, Who, Words, dice};

use crate::Estimate;

/// The playouts that a moment allows for this cast. Their cost grows faster than its size.
pub fn effort<G: Playable>(game: &G) -> u64 {
    let cast = game.cast().filter(|(id, _)| !id.is_empty()).count().max(6) as u64;
    (G::EFFORT * 36 / (cast * cast)).max(300)
}

/// The commands that `lines` make and the game after them, if all are legal.
pub fn rehearse<G: Playable>(game: &G, lines: &[String]) -> Option<(Vec<G::Command>, G)> {
    let (mut after, mut commands) = (game.clone(), Vec::new());
    for line in lines {
        let words = &mut Words::new(line);
        let command = after.parse(words).ok().filter(|_| words.is_done())?;
        after.apply(&command, &mut Live::new(dice(0, 0))).ok()?;
        commands.push(command);
    }
    Some((commands, after))
}

/// Wins, and something to tell equal numbers of them apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub wins: Estimate,
    /// Rounds to spare in a win, and rounds held out in a loss.
    pub grace: u64,
}

impl std::ops::Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: Estimate { hits: self.wins.hits + other.wins.hits, runs: self.wins.runs + other.wins.runs },
            grace: self.grace + other.grace,
        }
    }
}

pub struct Trial {
    pub who: Who,
    pub limit: u32,
    pub seed: u64,
}

impl Trial {
    /// Each run has dice of its own number, so that whatever is compared meets the same luck.
    pub fn score<G: Playable>(&self, game: &G, commands: &[G::Command], runs: Range<u64>) -> Score {
        // Each stretch of runs starts with nothing remembered, so they are not cut too short.
        let least = ((runs.end - runs.start) as usize).div_ceil(2 * rayon::current_num_threads());
        let play = |(playout, memory): &mut (G, G::Memory), run: usize| {
            let cx = &mut Quiet(dice(self.seed, run as u64));
            playout.rewind(game);
            let legal = commands.iter().all(|command| playout.try_move(command, cx));
            let length = playout.play_out(game, self.limit, Some(self.who), memory, cx);
            let (won, round) =
                (legal && playout.has_won(game, self.who), length.decided.unwrap_or(self.limit).min(self.limit));
            Score {
                wins: Estimate { hits: won.into(), runs: 1 },
                grace: if won { self.limit - round } else { round }.into(),
            }
        };
        (runs.start as usize..runs.end as usize)
            .into_par_iter()
            .with_min_len(least)
            .map_init(|| (game.clone(), G::Memory::default()), play)
            .reduce(Score::default, |a, b| a + b)
    }
}
