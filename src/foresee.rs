//! `veilkeep forecast`, `advise` and `balance`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use veilkeep_engine::{Error, Play, Playable, Table, Words};
use veilkeep_forecast::{Balance, Forecast, MAX_ROUNDS, MAX_RUNS, Options};

use crate::games::with_game;
use crate::output::{Failure, Output, panels};
use crate::scene::{Source, Within};
use crate::table::{Script, Shell};

/// The moment to look ahead from, and how.
#[derive(clap::Args)]
struct Moment {
    /// A scene file, a bundled example, or the name of a scene in the campaign.
    scene: String,
    #[command(flatten)]
    within: Within,
    /// Play these commands first, without saving them. `-` is standard input.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Count a playout as unfinished after this many rounds or Cycles.
    #[arg(long, value_name = "N", default_value_t = Options::default().rounds)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_ROUNDS)))]
    rounds: u32,
    /// Have the players' characters play plainly, as newcomers might.
    #[arg(long)]
    plain_party: bool,
    /// The seed of the dice.
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// How many threads to use. The result is the same [default: one a core].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(clap::Args)]
pub struct ForecastArgs {
    #[command(flatten)]
    moment: Moment,
    /// How many times to play the scene out [default: 10000 for an intrigue, 7000 for a War, fewer for a large cast].
    #[arg(long, value_name = "N",  value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
}

#[derive(clap::Args)]
pub struct AdviseArgs {
    #[command(flatten)]
    moment: Moment,
    /// The character's id [default: whoever is next].
    who: Option<String>,
    /// Use the GM's secrets too, for a player's character.
    #[arg(long)]
    gm: bool,
}

#[derive(clap::Args)]
pub struct BalanceArgs {
    #[command(flatten)]
    forecast: ForecastArgs,
    /// The chance that the party should have, as 0.65 or 65%.
    #[arg(long, value_name = "P", default_value = "0.65", value_parser = parse_chance)]
    chance: f64,
}

pub fn parse_chance(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.trim().parse().map(|percent: f64| percent / 100.0))
}

/// Evaluates `$body` with `$game` as the game at the moment asked for.
macro_rules! at_moment {
    ($moment:expr, $game:ident => $body:expr) => {{
        let (moment, source) = ($moment, Source::new(&$moment.scene));
        veilkeep_forecast::use_threads(moment.threads.map(usize::from))?;
        let campaign = moment.within.campaign_for(&source)?;
        let opened = source.open(campaign.as_ref(), false)?;
        with_game!(opened.rules, G => {
            let $game = &moment.after_script(opened.table::<G>(moment.seed)?)?;
            $body
        })
    }};
}

impl Moment {
    fn after_script<G: Playable>(&self, table: Table<G>) -> Result<G, Failure> {
        let mut shell = Shell::new(table);
        if let Some(script) = &self.script {
            shell.play_script(Script::open(script)?, false)?;
        }
        let mut game = shell.table.game().clone();
        if self.plain_party {
            let players: Vec<_> = game.cast().map(|(_, who)| who).filter(|&who| game.is_player(who)).collect();
            players.into_iter().for_each(|who| game.set_play(who, Play::Plain));
        }
        Ok(game)
    }

    fn options(&self, runs: Option<u64>) -> Options {
        Options { runs, rounds: self.rounds, seed: self.seed }
    }
}

/// Forecasts, with a bar on the terminal once it has run long enough to need one.
pub fn with_progress<G: Playable>(game: &G, options: Options) -> Result<Forecast, Error> {
    let style = ProgressStyle::with_template("{bar:32} {percent}%, about {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, shown) = (
        ProgressBar::with_draw_target(Some(options.runs_for(game)), ProgressDrawTarget::hidden()).with_style(style),
        std::sync::Once::new(),
    );
    let start = std::time::Instant::now();
    let result = veilkeep_forecast::forecast(game, options, |runs| {
        if start.elapsed() > Duration::from_millis(400) {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(runs);
    });
    bar.finish_and_clear();
    result
}

pub fn with_spinner<G: Playable>(game: &G, wanted: f64, options: Options) -> Result<Balance, Error> {
    let spinner = ProgressBar::new_spinner().with_message("Trying changes");
    let result = veilkeep_forecast::balance(game, wanted, options, || spinner.tick());
    spinner.finish_and_clear();
    result
}

pub fn forecast(args: &ForecastArgs, out: Output) -> Result<(), Failure> {
    let forecast = at_moment!(&args.moment, game => with_progress(game, args.moment.options(args.runs)))?;
    out.show(|| forecast.json(), || panels(&forecast.panels()));
    Ok(())
}

fn advise_in<G: Playable>(game: &G, args: &AdviseArgs) -> Result<veilkeep_forecast::Advice, Error> {
    let who = match (&args.who, game.next_to_act()) {
        (None, Some(next)) => next,
        (id, _) => game.who(&mut Words::new(id.as_deref().unwrap_or_default()))?,
    };
    veilkeep_forecast::advise(game, who, args.gm, args.moment.options(None))
}

pub fn advise(args: &AdviseArgs, out: Output) -> Result<(), Failure> {
    let advice = at_moment!(&args.moment, game => advise_in(game, args))?;
    out.show(|| advice.json(), || panels(&advice.panels()));
    Ok(())
}

pub fn balance(args: &BalanceArgs, out: Output) -> Result<(), Failure> {
    let ForecastArgs { moment, runs } = &args.forecast;
    let balance = at_moment!(moment, game => with_spinner(game, args.chance, moment.options(*runs)))?;
    out.show(|| balance.json(), || panels(&balance.panels()));
    Ok(())
}
