//! The table in the terminal.

mod prompt;
pub mod request;
mod script;

pub use script::Script;
use veilkeep_engine::{Error, Move, Playable, Seat, Table, Tone, Weight};
use veilkeep_forecast::Options;

use self::request::Request;
use crate::foresee;
use crate::output::{board, events, paint, panels, paragraph};

/// What came of a line.
enum Reply {
    /// The game changed. With it is whether the board deserves a new look.
    Moved(String, bool),
    Answer(String),
    Quit,
}

pub struct Shell<G> {
    pub table: Table<G>,
}

fn transcript(moves: &[Move]) -> String {
    let typed = |line: &str| if line.is_empty() { String::new() } else { echo(line) };
    moves.iter().map(|made| typed(&made.line) + &events(&made.events)).collect()
}

fn echo(line: &str) -> String {
    paint(&format!("> {line}"), Tone::Faint) + "\n"
}

impl<G: Playable> Shell<G> {
    pub fn new(table: Table<G>) -> Self {
        Self { table }
    }

    fn carry_out(&mut self, request: Request<G>, line: &str) -> Result<Reply, Error> {
        Ok(match request {
            Request::Command(_) => {
                let made = self.table.play(line)?;
                Reply::Moved(
                    events(&made.events),
                    made.events.iter().any(|event| matches!(event.weight, Weight::Heading | Weight::Turn)),
                )
            }
            Request::Undo => {
                let undone = self.table.undo()?;
                let first =
                    undone.events.first().filter(|event| !matches!(event.weight, Weight::Heading | Weight::Turn));
                let what = first.map_or(".".into(), |event| format!(": {}", event.text));
                Reply::Moved(paragraph(&format!("Took back `{}`{what}", undone.line), 2, Tone::Notice), true)
            }
            Request::Redo => {
                let redone = self.table.redo()?;
                Reply::Moved(
                    paragraph(&format!("Made again: `{}`", redone.line), 2, Tone::Notice) + &events(&redone.events),
                    true,
                )
            }
            Request::Board(Seat::Gm) => Reply::Answer(board(&self.table.game().board(Seat::Gm))),
            Request::Board(player) => {
                // Counting events and not moves, so that the length gives away no secret move.
                let log = self.table.log(500)?;
                let seen: Vec<_> = log.iter().flat_map(|made| &made.events).filter(|event| event.public).collect();
                let latest = events(seen[seen.len().saturating_sub(12)..].iter().copied());
                Reply::Answer(latest + &board(&self.table.game().board(player)))
            }
            Request::Log(moves) => Reply::Answer(transcript(&self.table.log(moves)?)),
            Request::Forecast(runs) => {
                let forecast = foresee::with_progress(self.table.game(), Options { runs, ..Options::default() })?;
                Reply::Answer(panels(&forecast.panels()))
            }
            Request::Look(look) => Reply::Answer(panels(&look(self.table.game())?)),
            Request::Quit => Reply::Quit,
        })
    }
}
