//! Forecasts, advice and balancing for any [`Playable`](veilkeep_engine::Playable) game.
//!
//! All three play scenes out through the game's own rules, on rayon's threads. Playouts come in fixed batches, each
//! with dice of its own, and only whole numbers are added up, so a result depends on the seed and never on the threads.

mod advice;
mod balance;
mod forecast;
mod trial;

pub use advice::{Advice, Ranked, advise};
pub use balance::{Balance, Proposal, balance, ensure_wanted};
pub use forecast::{Estimate, Forecast, MAX_ROUNDS, MAX_RUNS, Options, forecast};

/// Sets how many threads this process plays on, before the first playout. The default is one a core.
pub fn use_threads(threads: Option<usize>) -> Result<(), veilkeep_engine::Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    pool.build_global().map_err(|why| veilkeep_engine::Error::Input(format!("Cannot start the threads: {why}.")))
}
