//! Finding small changes that bring a scene to a wanted chance.

use serde_json::{Value, json};
use veilkeep_engine::{Cell, Error, Lever, Panel, Playable, Tone, percent};

use crate::trial::{Score, Trial, effort, rehearse};
use crate::{Forecast, Options, forecast};

/// A chance this near the wanted one will do.
const NEAR: f64 = 0.03;
const PROPOSALS: usize = 5;
/// The most changes that one proposal combines.
const MAX_STEPS: usize = 3;
/// The playouts after which a try is first judged.
const FIRST_RUNS: u64 = 16;

/// One way to change a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// Each change, in words.
    pub changes: Vec<String>,
    /// The commands that make them.
    pub lines: Vec<String>,
    /// The scene after them.
    pub forecast: Forecast,
}

/// A scene's chance now, and ways to bring it to the wanted one.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    wanted: f64,
    now: Forecast,
    /// The nearest first. There are none if the scene is near enough already.
    pub proposals: Vec<Proposal>,
}

#[derive(Clone, Default)]
struct Found {
    changes: Vec<String>,
    lines: Vec<String>,
    labels: Vec<String>,
    miss: f64,
}

struct Search<'a> {
    trial: Trial,
    wanted: f64,
    /// The most playouts of one try.
    runs: u64,
    progress: &'a dyn Fn(),
}

impl Search<'_> {
    /// The standard error of a chance near the wanted one, after this many playouts.
    fn noise(&self, runs: u64) -> f64 {
        (self.wanted * (1.0 - self.wanted) / runs as f64).sqrt()
    }

    /// How far above the wanted chance `lines` leave the game. Most tries are plainly far off, and are dropped early.
    fn miss<G: Playable>(&self, game: &G, lines: &[String]) -> Option<f64> {
        let (_, after) = rehearse(game, lines)?;
        (self.progress)();
        let mut score = Score::default();
        loop {
            let played = score.wins.runs;
            let runs = (2 * played).clamp(FIRST_RUNS, self.runs);
            score = score + self.trial.score(&after, &[], played..runs);
            let miss = score.wins.chance() - self.wanted;
            if runs == self.runs || miss.abs() > NEAR + 2.5 * self.noise(runs) {
                return Some(miss);
            }
        }
    }

    /// The value in one direction that comes nearest, by bisection: a number is taken to push the chance one way only.
    fn best_value<G: Playable>(&self, game: &G, values: &[(String, Vec<String>)], start: f64) -> Option<(usize, f64)> {
        let mut far = (values.len().checked_sub(1)?, self.miss(game, &values.last()?.1)?);
        let (mut near, mut first_untried) = (None, 0);
        while far.1 * start < 0.0 && first_untried < far.0 {
            let middle = (first_untried + far.0) / 2;
            let tried = (middle, self.miss(game, &values[middle].1)?);
            if tried.1 * start <= 0.0 {
                far = tried;
            } else {
                (near, first_untried) = (Some(tried), middle + 1);
            }
        }
        near.into_iter()
            .chain([far])
            .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            .filter(|best| best.1.abs() < start.abs() - NEAR / 2.0)
    }

    /// The best setting of each lever not used yet, on top of `base`.
    fn one_more<G: Playable>(&self, game: &G, base: &Found) -> Vec<Found> {
        let Some((_, game)) = rehearse(game, &base.lines) else { return Vec::new() };
        let best = |Lever { label, now, directions }: Lever| {
            let tried = directions.iter().filter_map(|values| {
                self.best_value(&game, values, base.miss).map(|(place, miss)| (&values[place], miss))
            });
            let ((value, lines), miss) = tried.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
            let mut found = Found { miss, ..base.clone() };
            found.changes.push(format!("{label}: {now} → {value}"));
            found.lines.extend_from_slice(lines);
            found.labels.push(label);
            Some(found)
        };
        game.levers().into_iter().filter(|lever| !base.labels.contains(&lever.label)).filter_map(best).collect()
    }
}

/// Refuses a wanted chance that nothing could be balanced to.
pub fn ensure_wanted(wanted: f64) -> Result<(), Error> {
    if !(0.01..=0.99).contains(&wanted) {
        return Err(Error::Input("Give the wanted chance as a number from 0.01 to 0.99, such as 0.65.".into()));
    }
    Ok(())
}

/// Tries each of the game's levers, and combines them only if none alone comes near. `progress` is told of each try.
pub fn balance<G: Playable>(game: &G, wanted: f64, options: Options, progress: impl Fn()) -> Result<Balance, Error> {
    ensure_wanted(wanted)?;
    let Some(who) = game.party() else { return Err(Error::Input("The party has nothing left to play for.".into())) };
    let now = forecast(game, options, |_| ())?;
    let search = Search {
        trial: Trial { who, limit: options.limit(game)?, seed: options.seed },
        wanted,
        runs: (effort(game) / 8).max(100),
        progress: &progress,
    };
    let (mut base, mut found) = (Found { miss: now.party().chance() - wanted, ..Found::default() }, Vec::new());
    for step in 0..MAX_STEPS {
        // A further change cannot be told from luck once the miss is within the noise.
        if base.miss.abs() <= if step == 0 { NEAR } else { NEAR.max(search.noise(search.runs)) } {
            break;
        }
        found.extend(search.one_more(game, &base));
        found.sort_by(|a, b| a.miss.abs().total_cmp(&b.miss.abs()));
        match found.first() {
            Some(best) if best.changes.len() > base.changes.len() => base = best.clone(),
            _ => break,
        }
    }
    let (mut proposals, confirming) = (Vec::new(), options.runs.unwrap_or(options.runs_for(game).min(2 * search.runs)));
    let worth_showing = |other: &Found| other.miss.abs() <= base.miss.abs() + 2.0 * NEAR;
    for Found { changes, lines, .. } in found.into_iter().filter(worth_showing).take(PROPOSALS) {
        if let Some((_, after)) = rehearse(game, &lines) {
            // Fresh dice, since the search has picked whatever did well on its own.
            proposals.push(Proposal {
                changes,
                lines,
                forecast: forecast(&after, Options { seed: !options.seed, runs: Some(confirming), ..options }, |_| ())?,
            });
        }
    }
    let miss = |proposal: &Proposal| (proposal.forecast.party().chance() - wanted).abs();
    proposals.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    Ok(Balance { wanted, now, proposals })
}

impl Balance {
    /// The chance now, and each proposal with its commands and forecast.
    pub fn json(&self) -> Value {
        let entry = |Proposal { changes, lines, forecast }: &Proposal| {
            json!({
                "changes": changes, "commands": lines, "chance": forecast.party().chance(), "forecast": forecast.json(),
            })
        };
        json!({
            "wanted": self.wanted, "chance": self.now.party().chance(),
            "proposals": self.proposals.iter().map(entry).collect::<Value>(),
        })
    }

    /// The same as a chart.
    pub fn panels(&self) -> Vec<Panel> {
        let row = |forecast: &Forecast, what: String| {
            let [_, chance, interval] = forecast.party().cells(Tone::Good);
            vec![chance, interval, Cell::faint(forecast.usual_length()), Cell::new(what, Tone::Strong)]
        };
        let mut rows = vec![row(&self.now, "as it stands".into())];
        for Proposal { changes, lines, forecast } in &self.proposals {
            rows.push(row(forecast, changes.join(", and ")));
            rows.push(vec![Cell::plain(""), Cell::plain(""), Cell::plain(""), Cell::faint(lines.join(", then "))]);
        }
        let miss = |forecast: &Forecast| (forecast.party().chance() - self.wanted).abs();
        let note = match self.proposals.first() {
            None if miss(&self.now) <= NEAR => "That is within 3 points already.",
            Some(best) if miss(&best.forecast) <= 2.0 * NEAR => {
                "To make a change, type its commands at the table, or edit the scene file to match."
            }
            _ => "No small change comes near that chance.",
        };
        vec![
            Panel::new(format!("The party's chance, toward {}", percent(self.wanted)), rows),
            Panel::new("", [vec![Cell::faint(note)]]),
        ]
    }
}
