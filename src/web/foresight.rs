//! The forecast, and the party's chance as it has stood through the scene.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use veilkeep_engine::{Error, Playable};
use veilkeep_forecast::{Forecast, Options, forecast};

/// A line through more points than this looks no different.
const MOST_POINTS: usize = 32;
/// Points that do not fit in this are left for the next request.
const BUDGET: Duration = Duration::from_millis(600);

/// The round and the party's chance after each move that has been looked at.
#[derive(Clone, Default)]
pub struct History(Arc<Mutex<BTreeMap<usize, (u32, f64)>>>);

impl History {
    fn points(&self) -> MutexGuard<'_, BTreeMap<usize, (u32, f64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A history of its own, so that work still going on for undone moves cannot add to it.
    pub fn before(&self, number: usize) -> Self {
        Self(Arc::new(Mutex::new(self.points().range(..number).map(|(&at, &point)| (at, point)).collect())))
    }
}

/// The party's chance in `game`, which is 1 once they have what they wanted at the `start`.
fn chance<G: Playable>(game: &G, start: &G, forecast: impl FnOnce() -> Option<f64>) -> (u32, f64) {
    let won = start.party().is_some_and(|who| game.has_won(start, who));
    (game.round(), if won { 1.0 } else { forecast().unwrap_or(0.0) })
}

pub fn foresee<G: Playable>(
    game: &G,
    moves: usize,
    history: &History,
    game_after: impl Fn(usize) -> Result<G, Error>,
) -> Result<Value, Error> {
    let (began, start, options) = (Instant::now(), game_after(0)?, Options::default());
    let now = (!game.is_over()).then(|| forecast(game, options, |_| ())).transpose()?;
    history.points().insert(moves, chance(game, &start, || Some(now.as_ref()?.party().chance())));
    // Steps of a power of two come back to the same moves as the scene grows.
    let wanted: Vec<usize> = (0..moves).step_by(moves.div_ceil(MOST_POINTS).next_power_of_two()).collect();
    let missing: Vec<usize> = wanted.iter().copied().filter(|number| !history.points().contains_key(number)).collect();
    let quick = Options { runs: Some((options.runs_for(game) / 8).max(100)), ..options };
    let mut left = missing.len();
    for number in missing {
        let then = game_after(number)?;
        let point = chance(&then, &start, || Some(forecast(&then, quick, |_| ()).ok()?.party().chance()));
        history.points().insert(number, point);
        left -= 1;
        if began.elapsed() > BUDGET {
            break;
        }
    }
    let points = history.points();
    let point = |number: &usize| {
        points.get(number).map(|(round, chance)| json!({ "move": number, "round": round, "chance": chance }))
    };
    Ok(json!({
        "forecast": now.as_ref().map(Forecast::json),
        "panels": now.as_ref().map_or(Vec::new(), Forecast::panels),
        "unit": G::ROUND,
        "history": wanted.iter().chain([&moves]).filter_map(point).collect::<Value>(),
        "complete": left == 0,
    }))
}
