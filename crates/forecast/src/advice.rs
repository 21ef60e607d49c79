//! Ranking one character's moves.

use std::cmp::Reverse;

use serde_json::{Value, json};
use veilkeep_engine::{Cell, Error, Panel, Playable, Suggestion, Tone, Who};

use crate::trial::{Score, Trial, effort, rehearse};
use crate::{Estimate, Options};

/// So many moves are played out to the end, and shown.
const FINALISTS: usize = 5;

/// A move and how it fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    /// The move.
    pub suggestion: Suggestion,
    /// How often it led to what the character wants.
    pub wins: Estimate,
}

/// One character's best moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    id: String,
    name: String,
    wish: String,
    stand_ins: bool,
    /// The best first. There are none if it is not their moment.
    pub moves: Vec<Ranked>,
}

/// Plays each legal move of `who` out with skilled play after it. The worse half is dropped after each stage, so that
/// most of the effort goes into telling the best apart. A player's advice uses only what they know, unless
/// `all_seeing`.
pub fn advise<G: Playable>(game: &G, who: Who, all_seeing: bool, options: Options) -> Result<Advice, Error> {
    let (limit, stand_ins) = (options.limit(game)?, game.is_player(who) && !all_seeing);
    let game = &if stand_ins { game.known_to(who) } else { game.clone() };
    let mut field: Vec<(Suggestion, Vec<G::Command>, Score)> = Vec::new();
    for suggestion in game.suggestions(who) {
        if let Some((commands, _)) =
            rehearse(game, &suggestion.lines).filter(|_| field.iter().all(|entry| entry.0.lines != suggestion.lines))
        {
            field.push((suggestion, commands, Score::default()));
        }
    }
    let trial = Trial { who, limit, seed: options.seed };
    let stages = 1 + field.len().div_ceil(FINALISTS).next_power_of_two().ilog2();
    let mut played = 0;
    for _ in 0..stages {
        let runs = (effort(game) / u64::from(stages) / field.len().max(1) as u64).max(16);
        field
            .iter_mut()
            .for_each(|(_, commands, score)| *score = *score + trial.score(game, commands, played..played + runs));
        played += runs;
        field.sort_by_key(|(.., score)| Reverse((score.wins.hits, score.grace)));
        field.truncate(field.len().div_ceil(2).max(FINALISTS));
    }
    let id = game.cast().find(|(_, other)| *other == who).map_or("", |(id, _)| id).into();
    let moves = field.into_iter().map(|(suggestion, _, score)| Ranked { suggestion, wins: score.wins }).collect();
    Ok(Advice { id, name: game.name(who).into(), wish: game.wish(who), stand_ins, moves })
}

impl Advice {
    /// The moves, each with its commands, chance and reason.
    pub fn json(&self) -> Value {
        let entry = |Ranked { suggestion, wins }: &Ranked| {
            json!({
                "commands": suggestion.lines, "chance": wins.chance(), "interval": wins.interval(),
                "reason": suggestion.reason,
            })
        };
        json!({
            "for": self.id, "wish": self.wish, "stand_ins": self.stand_ins,
            "moves": self.moves.iter().map(entry).collect::<Value>(),
        })
    }

    /// The same as a chart.
    pub fn panels(&self) -> Vec<Panel> {
        if self.moves.is_empty() {
            return vec![Panel::new("", [vec![Cell::plain(format!("{} has no move to weigh right now.", self.name))]])];
        }
        let rows = self.moves.iter().enumerate().flat_map(|(place, Ranked { suggestion, wins })| {
            let [_, chance, interval] = wins.cells(Tone::Good);
            let lines =
                Cell::new(suggestion.lines.join(", then "), if place == 0 { Tone::Strong } else { Tone::Plain });
            [vec![chance, interval, lines], vec![Cell::plain(""), Cell::plain(""), Cell::faint(&suggestion.reason)]]
        });
        let note =
            format!("This uses only what {} knows, with stand-ins for secrets. Add `gm` to use everything.", self.name);
        vec![
            Panel::new(format!("For {}: the chance that {}", self.name, self.wish), rows),
            Panel::new("", self.stand_ins.then(|| vec![Cell::faint(note)])),
        ]
    }
}
