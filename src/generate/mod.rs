//! The generator: an intrigue for a given party and place, forecast to be near a wanted chance.
//!
//! It draws plots by lot and forecasts each as the rules would have it. The nearest are then tuned by one number, the
//! momentum that the party needs. Every forecast is of the very text that would be handed back.

mod draft;
mod plot;

use veilkeep_engine::{Error, Game, Sources, Table, Text, dice, percent};
use veilkeep_forecast::{Forecast, Options, forecast};
use veilkeep_intrigue::Intrigue;

use self::draft::Draft;
use self::plot::Plot;
use crate::content::Shelf;

/// Three of the bundled mortals, for when no party is given.
pub const READY_PARTY: &str = include_str!("../../content/templates/party.toml");

/// A chance this near the wanted one will do.
const NEAR: f64 = 0.03;
/// How many plots are drawn, and how many of them may be tuned.
const PLOTS: (usize, usize) = (24, 4);
/// Playouts to sort plots, to tune one, and for the figure that is reported.
const RUNS: (u64, u64, u64) = (96, 384, 2048);
/// A larger party gets fewer of them.
const FULL_PARTY: usize = 6;
/// A scene that is usually decided in these rounds has room to turn, and does not drag.
const GOOD_LENGTH: std::ops::RangeInclusive<u32> = 3..=7;

/// A generated scene.
pub struct Proposal {
    /// The whole scene file.
    pub text: String,
    /// The party's chance in it. It is the nearest found, and can be far off for an extreme party or wish.
    pub chance: f64,
    /// A few sentences for the GM.
    pub summary: String,
}

/// The characters that a scene is generated for.
pub struct Party<'a> {
    /// A scene file. Its players' characters are the party, or all its mortals if it has none. Their text and comments
    /// are kept, and any encounter that it holds is replaced.
    pub file: Text,
    /// Where its packs are.
    pub shelf: Shelf,
    /// The scenes that its characters come from.
    pub earlier: &'a [Intrigue],
    /// The id of the file's spirit to build the scene around, in place of one from the packs.
    pub spirit: Option<&'a str>,
    /// Whether the scene will replace the file, and so must keep what the GM wrote there.
    pub in_place: bool,
}

/// Proposes a scene at `place` in which the party has about `chance`. The same arguments give the same scene.
pub fn generate(party: &Party<'_>, place: &str, chance: f64, seed: u64) -> Result<Proposal, Error> {
    veilkeep_forecast::ensure_wanted(chance)?;
    let search = Search { draft: Draft::new(party, place)?, earlier: party.earlier, wanted: chance, seed };
    let plots = plot::draw(&search.draft, PLOTS.0, &mut dice(seed, 0))?;
    let mut tried = plots.into_iter().map(|plot| search.attempt(plot, RUNS.0)).collect::<Result<Vec<_>, _>>()?;
    tried.sort_by(|a, b| a.flaw().total_cmp(&b.flaw()));

    let mut best: Option<Attempt> = None;
    for rough in tried.into_iter().take(PLOTS.1) {
        let tuned = search.attempt(search.tune(rough)?, RUNS.2)?;
        if best.as_ref().is_none_or(|best| tuned.flaw() < best.flaw()) {
            best = Some(tuned);
        }
        if best.as_ref().is_some_and(|best| best.flaw() <= NEAR) {
            break;
        }
    }
    search.present(&best.expect("at least one plot is drawn"))
}

/// A plot and how it went.
struct Attempt {
    plot: Plot,
    /// The difficulty of the party's objective, before any tuning.
    formula: i32,
    forecast: Forecast,
    /// How far above the wanted chance it is.
    miss: f64,
}

impl Attempt {
    /// Its miss, and something more for a poor length and for bending the rules' own number.
    fn flaw(&self) -> f64 {
        let rounds = self.forecast.median_round().unwrap_or(0);
        let poor_length = rounds.abs_diff(rounds.clamp(*GOOD_LENGTH.start(), *GOOD_LENGTH.end())).min(3);
        let bent = self.plot.need.map_or(0, |(need, formula)| need.abs_diff(formula));
        // The chance is what was asked for, so past a near miss it outweighs the rest.
        let miss = self.miss.abs() + 3.0 * (self.miss.abs() - NEAR).max(0.0);
        miss + 0.02 * f64::from(poor_length) + 0.008 * f64::from(bent).sqrt()
    }
}

struct Search<'a> {
    draft: Draft,
    earlier: &'a [Intrigue],
    wanted: f64,
    seed: u64,
}

impl Search<'_> {
    fn open(&self, plot: &Plot) -> Result<Table<Intrigue>, Error> {
        let scene = Text { name: "the generated scene".into(), text: self.draft.write(plot, &[]) };
        Table::open(&Sources { scene, packs: self.draft.packs.clone() }, self.earlier, self.seed)
    }

    fn attempt(&self, plot: Plot, runs: u64) -> Result<Attempt, Error> {
        let table = self.open(&plot)?;
        // Each stage has dice of its own, since the one before has picked whatever did well on its dice.
        let seed = self.seed.wrapping_add(runs);
        // A playout's cost grows with the square of the party.
        let size = self.draft.party.len().max(FULL_PARTY) as u64;
        let runs = (runs * FULL_PARTY.pow(2) as u64 / (size * size)).max(runs / 16);
        let options = Options { runs: Some(runs), rounds: 15, seed };
        let forecast = forecast(table.game(), options, |_| ())?;
        let shown = || table.game().json()["objectives"][&self.draft.aim]["difficulty"].as_i64().unwrap_or(1) as i32;
        let formula = plot.need.map_or_else(shown, |(_, formula)| formula);
        Ok(Attempt { miss: forecast.party().chance() - self.wanted, plot, formula, forecast })
    }

    /// Finds the momentum to ask of the party: in doubling steps until the wanted chance is passed, then by halves.
    fn tune(&self, Attempt { plot, formula, .. }: Attempt) -> Result<Plot, Error> {
        let with = |need| self.attempt(Plot { need: Some((need, formula)), ..plot.clone() }, RUNS.1);
        let (mut least, mut most, mut need, mut step) = (1, 200, formula, 1);
        let (mut best, mut sides) = (None::<Attempt>, [false; 2]);
        while least <= most && best.as_ref().is_none_or(|best| best.miss.abs() > NEAR / 2.0) {
            need = need.clamp(least, most);
            let tried = with(need)?;
            let too_easy = tried.miss > 0.0;
            (least, most) = if too_easy { (need + 1, most) } else { (least, need - 1) };
            sides[usize::from(too_easy)] = true;
            need = if sides == [true; 2] { (least + most) / 2 } else { need + if too_easy { step } else { -step } };
            step *= 2;
            if best.as_ref().is_none_or(|best| tried.flaw() < best.flaw()) {
                best = Some(tried);
            }
        }
        Ok(best.map_or(plot, |best| best.plot))
    }

    fn present(&self, Attempt { plot, forecast, miss, .. }: &Attempt) -> Result<Proposal, Error> {
        let mut table = self.open(plot)?;
        let mut omens = Vec::new();
        for _ in 0..3 {
            omens.extend(table.play("omen")?.events.into_iter().map(|event| event.text));
        }
        let chance = forecast.party().chance();
        let shortfall = if miss.abs() > 2.0 * NEAR {
            format!(" Nothing tried came nearer to {}.", percent(self.wanted))
        } else {
            String::new()
        };
        let summary = format!("{} The party's chance is about {:.0}%.{shortfall}", plot.premise(), 100.0 * chance);
        Ok(Proposal { text: self.draft.write(plot, &omens), chance, summary })
    }
}
