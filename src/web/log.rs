//! The scene's log in memory, so that its last sentences cost the same however long it is.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use veilkeep_engine::{Event, Move, Weight};

use super::failure::without_commands;

#[derive(Default)]
pub struct Log {
    /// Those that have not been undone, from the opening on.
    moves: Vec<Arc<Move>>,
    /// The move and place of each sentence that the players read, and of each that the GM does.
    shown: [Vec<(usize, usize)>; 2],
}

/// The last sentences. It borrows nothing, so a long one can be written out while play goes on.
#[derive(Serialize)]
pub struct Tail {
    /// How many sentences come before these.
    first: usize,
    events: Vec<Sentence>,
}

struct Sentence(Arc<Move>, usize);

impl Serialize for Sentence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let event = &self.0.events[self.1];
        // The rules' asides to the GM may end in what to type. People's own words have no rule.
        if event.public || event.rule.is_empty() || event.weight == Weight::Lesson {
            return event.serialize(serializer);
        }
        Event { text: without_commands(&event.text), ..event.clone() }.serialize(serializer)
    }
}

impl Log {
    pub fn moves(&self) -> &[Arc<Move>] {
        &self.moves
    }

    pub fn truncate(&mut self, moves: usize) {
        self.moves.truncate(moves);
        for shown in &mut self.shown {
            shown.truncate(shown.partition_point(|&(number, _)| number < moves));
        }
    }

    pub fn tail(&self, gm: bool, most: usize) -> Tail {
        let shown = &self.shown[usize::from(gm)];
        let first = shown.len().saturating_sub(most);
        Tail {
            first,
            events: shown[first..].iter().map(|&(number, place)| Sentence(self.moves[number].clone(), place)).collect(),
        }
    }
}

impl Extend<Move> for Log {
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        let [for_players, for_gm] = &mut self.shown;
        for made in moves {
            for (place, event) in made.events.iter().enumerate() {
                // The terminal's reminders of what to type are prompts here.
                let is_reminder = !event.public && event.weight == Weight::Detail && event.text.contains('`');
                for_players.extend(event.public.then_some((self.moves.len(), place)));
                for_gm.extend((!is_reminder).then_some((self.moves.len(), place)));
            }
            self.moves.push(made.into());
        }
    }
}

impl FromIterator<Move> for Log {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        let mut log = Self::default();
        log.extend(moves);
        log
    }
}
