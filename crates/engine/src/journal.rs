//! Where a table keeps its moves.

use serde::{Deserialize, Serialize};

use crate::table::play;
use crate::{Error, Event, Game};

/// One accepted command and all that came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The command as typed. Empty for move 0, the scene's opening.
    pub line: String,
    /// Whether the program made this move to finish the one before, so that undo takes back both.
    pub joined: bool,
    /// The dice that the program rolled, each as its side's number.
    pub dice: Vec<u8>,
    /// What happened.
    pub events: Vec<Event>,
}

/// Proof that a request was carried out, so that a retry does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Who asked.
    pub seat: String,
    /// What they called the request.
    pub id: String,
    /// A hash of what they asked for.
    pub digest: String,
}

/// A numbered list of moves, and the game after each.
pub trait Journal<G>: Send {
    /// The number of the move that play stands after, and of the last one, which is later after an undo.
    fn extent(&self) -> (usize, usize);

    /// Adds moves, each with the game after it, in place of any undone ones. All are kept, or none.
    fn record(&mut self, steps: &[(Move, G)]) -> Result<(), Error>;

    /// Sets the receipt that is kept in one step with each change from now on.
    fn sign(&mut self, _receipt: Option<Receipt>) {}

    /// Makes move `number` the present one, and gives the game after it.
    fn seek(&mut self, number: usize) -> Result<G, Error>;

    /// Move `number`.
    fn get(&self, number: usize) -> Result<Move, Error>;
}

/// Undo replays at most this many moves.
const SNAPSHOT_EVERY: usize = 32;

/// A journal that is not saved.
pub struct Memory<G> {
    seed: u64,
    present: usize,
    moves: Vec<Move>,
    snapshots: Vec<G>,
}

impl<G> Memory<G> {
    pub(crate) fn new(start: G, opening: Move, seed: u64) -> Self {
        Self { seed, present: 0, moves: vec![opening], snapshots: vec![start] }
    }
}

impl<G: Game> Journal<G> for Memory<G> {
    fn extent(&self) -> (usize, usize) {
        (self.present, self.moves.len() - 1)
    }

    fn record(&mut self, steps: &[(Move, G)]) -> Result<(), Error> {
        self.moves.truncate(self.present + 1);
        self.snapshots.truncate(self.present / SNAPSHOT_EVERY + 1);
        for (made, after) in steps {
            self.moves.push(made.clone());
            self.present += 1;
            if self.present.is_multiple_of(SNAPSHOT_EVERY) {
                self.snapshots.push(after.clone());
            }
        }
        Ok(())
    }

    fn seek(&mut self, number: usize) -> Result<G, Error> {
        let mut game = self.snapshots[number / SNAPSHOT_EVERY].clone();
        for step in number - number % SNAPSHOT_EVERY + 1..=number {
            play(&mut game, &self.moves[step].line, self.seed, step)?;
        }
        self.present = number;
        Ok(game)
    }

    fn get(&self, number: usize) -> Result<Move, Error> {
        Ok(self.moves[number].clone())
    }
}
