//! How a scene is likely to go.

use rayon::prelude::*;
use serde_json::{Value, json};
use veilkeep_engine::{Cell, Error, Measure, Panel, Playable, Quiet, Tone, dice, percent};

/// The most playouts in one forecast.
pub const MAX_RUNS: u64 = 1_000_000_000;
/// The most rounds that a playout may be given.
pub const MAX_ROUNDS: u32 = 1000;
const BATCH: u64 = 128;

/// How much to play.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Playouts. By default up to 10,000: as many as the game and its cast allow without keeping the table waiting.
    pub runs: Option<u64>,
    /// A playout stops, unfinished, after this many rounds. The present one is the first.
    pub rounds: u32,
    /// The seed of the dice.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { runs: None, rounds: 30, seed: 1 }
    }
}

impl Options {
    /// How many playouts of `game` that is.
    pub fn runs_for<G: Playable>(self, game: &G) -> u64 {
        let cast = game.cast().count().max(10) as u64;
        self.runs.unwrap_or((G::EFFORT.min(10_000) / (cast * cast)).max(3) * 100)
    }

    /// The last round that a playout of `game` plays.
    pub(crate) fn limit(self, game: &impl Playable) -> Result<u32, Error> {
        if self.runs.is_some_and(|runs| !(1..=MAX_RUNS).contains(&runs)) || !(1..=MAX_ROUNDS).contains(&self.rounds) {
            return Err(Error::Input(format!("A forecast takes 1 to {MAX_RUNS} runs, of 1 to {MAX_ROUNDS} rounds.")));
        }
        if game.is_over() {
            return Err(Error::Input("The scene has ended, so there is nothing to forecast.".into()));
        }
        Ok(game.round() + self.rounds - 1)
    }
}

/// How often something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    /// The playouts in which it did.
    pub hits: u64,
    /// All playouts.
    pub runs: u64,
}

impl Estimate {
    /// The share of playouts.
    pub fn chance(self) -> f64 {
        self.hits as f64 / self.runs.max(1) as f64
    }

    /// The 95% Wilson interval, which stays honest near 0 and 1.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let (p, n) = (self.chance(), self.runs.max(1) as f64);
        let half = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        let [low, high] = [-half, half].map(|side| (p + Z * Z / (2.0 * n) + side) / (1.0 + Z * Z / n));
        [low.clamp(0.0, p), high.clamp(p, 1.0)]
    }

    /// A bar, the chance and its interval.
    pub fn cells(self, tone: Tone) -> [Cell; 3] {
        let [low, high] = self.interval().map(|end| end * 100.0);
        [
            Cell::bar(self.chance(), 1, tone),
            Cell::plain(format!("{:>6}", percent(self.chance()))),
            Cell::faint(format!("({low:.1}-{high:.1})")),
        ]
    }
}

/// Counts that add up across batches.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Tally {
    measures: Vec<u64>,
    /// By round, from the present one.
    decided: Vec<u64>,
    unfinished: u64,
    party: u64,
}

/// The result of many playouts.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    runs: u64,
    unit: &'static str,
    first_round: u32,
    measures: Vec<Measure>,
    /// What the players want, if anyone is on their side.
    wish: Option<String>,
    tally: Tally,
}

/// Plays `game` out many times. `progress` is told of each batch's size.
pub fn forecast<G: Playable>(game: &G, options: Options, progress: impl Fn(u64) + Sync) -> Result<Forecast, Error> {
    let (limit, measures, party, first_round) = (options.limit(game)?, game.measures(), game.party(), game.round());
    let all_runs = options.runs_for(game);
    // A few long playouts would otherwise leave threads idle.
    let size = if all_runs < 4 * BATCH { BATCH / 16 } else { BATCH };
    let empty = || Tally {
        measures: vec![0; measures.len()],
        decided: vec![0; options.rounds as usize + 1],
        unfinished: 0,
        party: 0,
    };
    let play_batch = |(mut playout, mut memory, mut tally): (G, G::Memory, Tally), batch: u64| {
        let (cx, runs) = (&mut Quiet(dice(options.seed, batch)), size.min(all_runs - batch * size));
        for _ in 0..runs {
            playout.rewind(game);
            let length = playout.play_out(game, limit, None, &mut memory, cx);
            let mut counts = tally.measures.iter_mut();
            playout.measure(game, |holds| counts.next().into_iter().for_each(|count| *count += u64::from(holds)));
            if let Some(round) = length.decided {
                tally.decided[(round - first_round) as usize] += 1;
            }
            tally.unfinished += u64::from(!length.finished);
            tally.party += u64::from(party.is_some_and(|who| playout.has_won(game, who)));
        }
        progress(runs);
        (playout, memory, tally)
    };
    let add = |mut sum: Tally, more: Tally| {
        let counts = sum.measures.iter_mut().chain(&mut sum.decided).chain([&mut sum.unfinished, &mut sum.party]);
        counts
            .zip(more.measures.iter().chain(&more.decided).chain([&more.unfinished, &more.party]))
            .for_each(|(count, more)| *count += more);
        sum
    };
    let batches = (0..all_runs.div_ceil(size)).into_par_iter();
    let tally = batches
        .fold(|| (game.clone(), G::Memory::default(), empty()), play_batch)
        .map(|(.., tally)| tally)
        .reduce(empty, add);
    Ok(Forecast { runs: all_runs, unit: G::ROUND, first_round, measures, wish: party.map(|who| game.wish(who)), tally })
}

impl Forecast {
    fn estimate(&self, hits: u64) -> Estimate {
        Estimate { hits, runs: self.runs }
    }

    /// How often the players got what they wanted.
    pub fn party(&self) -> Estimate {
        self.estimate(self.tally.party)
    }

    fn rounds(&self) -> impl Iterator<Item = (u32, u64)> + Clone {
        (self.first_round..).zip(self.tally.decided.iter().copied()).filter(|(_, hits)| *hits > 0)
    }

    /// The round by which `part` of the decided playouts were.
    fn quantile(&self, part: f64) -> Option<u32> {
        let mut wanted = part * self.tally.decided.iter().sum::<u64>() as f64;
        self.rounds().find_map(|(round, hits)| {
            wanted -= hits as f64;
            (wanted <= 0.0).then_some(round)
        })
    }

    /// The round by which half of the decided playouts were.
    pub fn median_round(&self) -> Option<u32> {
        self.quantile(0.5)
    }

    /// Such as "round 4 (3-6)": the median, and the span of the middle 80%.
    pub fn usual_length(&self) -> String {
        match [0.5, 0.1, 0.9].map(|part| self.quantile(part)) {
            [Some(median), Some(early), Some(late)] => format!("{} {median} ({early}-{late})", self.unit),
            _ => "never".into(),
        }
    }

    /// Each chance under its path, with its interval beside it.
    pub fn json(&self) -> Value {
        let mut json = json!({ "runs": self.runs });
        for (Measure { path: [section, id, field], .. }, &hits) in self.measures.iter().zip(&self.tally.measures) {
            json[section][id][field] = self.estimate(hits).chance().into();
            json[section][id][format!("{field}_interval")] = json!(self.estimate(hits).interval());
        }
        json["party"] = self
            .wish
            .as_ref()
            .map(|wish| json!({ "wish": wish, "chance": self.party().chance(), "interval": self.party().interval() }))
            .into();
        json["decided_in"] =
            self.rounds().map(|(round, hits)| (round.to_string(), self.estimate(hits).chance())).collect();
        json["unfinished"] = self.estimate(self.tally.unfinished).chance().into();
        json
    }

    /// Charts of everything counted. Fates that never came about are left out.
    pub fn panels(&self) -> Vec<Panel> {
        let row = |label: &str, what: &str, hits, tone| {
            [Cell::plain(label), Cell::faint(what)]
                .into_iter()
                .chain(self.estimate(hits).cells(tone))
                .collect::<Vec<_>>()
        };
        let section = |fates: bool| {
            let mut last = "";
            let counted =
                self.measures.iter().zip(&self.tally.measures).filter(move |(measure, hits)| {
                    (measure.path[0] == "characters") == fates && (**hits > 0 || !fates)
                });
            counted.map(move |(Measure { path: [_, id, field], label }, &hits)| {
                let label = if std::mem::replace(&mut last, id) == id { "" } else { label };
                row(label, field, hits, if fates { Tone::Notice } else { Tone::Plain })
            })
        };
        let tallest = self.rounds().map(|(_, hits)| hits).max().unwrap_or(1) as f64;
        let rounds = self.rounds().filter(|(_, hits)| self.estimate(*hits).chance() >= 0.005);
        let rounds = rounds.map(|(round, hits)| {
            vec![
                Cell::plain(format!("{round:>2}")),
                Cell::bar(hits as f64, tallest, Tone::Plain),
                Cell::plain(format!("{:>6}", percent(self.estimate(hits).chance()))),
            ]
        });
        let limit = self.first_round + self.tally.decided.len() as u32 - 2;
        let unfinished = format!(
            "{} playouts, with 95% intervals. {} were unfinished, with something still to play for after {} {limit}.",
            self.runs,
            percent(self.estimate(self.tally.unfinished).chance()),
            self.unit
        );
        vec![
            Panel::new(
                format!("The chance that {}", self.wish.as_deref().unwrap_or_default()),
                self.wish.as_ref().map(|_| self.party().cells(Tone::Good).to_vec()),
            ),
            Panel::new("Outcomes", section(false)),
            Panel::new("At the end", section(true)),
            Panel::new(format!("Decided in {}", self.usual_length()), rounds),
            Panel::new("", [vec![Cell::faint(unfinished)]]),
        ]
    }
}
