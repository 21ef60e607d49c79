//! Spiritual Effects: how Ministering Spirits use their Resolve in War, in the Allies of Majesty RPG.
//!
//! ```
//! use veilkeep_engine::{Game, Sources, Table};
//! use veilkeep_war::War;
//!
//! let scene = r#"
//!     [characters.asa]
//!     side = "holy"
//!     ministering = true
//!     knows = ["release-bondage"]
//!     might = 20
//!     control = 20
//!     swiftness = 5
//!     endurance = 40
//!     resolve = 30
//!     passion = 30
//! "#;
//! let mut table = Table::<War>::open(&Sources::of("vigil.toml", scene), &[], 1)?;
//! table.play("asa initiate release-bondage on asa")?;
//! assert_eq!(table.game().json()["characters"]["asa"]["allotted"], 12);
//! # Ok::<(), veilkeep_engine::Error>(())
//! ```

mod allotment;
mod apply;
mod command;
mod cycle;
mod effect;
mod fiat;
mod help;
mod hold;
mod initiate;
mod load;
pub mod odds;
mod parse;
mod play;
mod points;
mod range;
mod resist;
mod roll;
mod rule;
mod schema;
mod screen;
mod secret;
mod sheet;
mod sound;
mod stack;
mod state;
mod stats;
mod view;

use std::sync::Arc;

pub use command::Command;
pub use load::CORE_PACK;
pub use schema::schema;
use serde::{Deserialize, Serialize};
use veilkeep_engine::{
    Board, Error, Explanation, Game, Help, Lessons, Live, Panel, RuleText, Ruling, Seat, Sources, Text, Waiting, Who,
    Words,
};

/// A War at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct War {
    setup: Arc<sheet::Setup>,
    state: state::State,
    #[serde(default, skip_serializing_if = "Lessons::is_empty")]
    lessons: Lessons,
}

impl War {
    #[inline]
    fn sheet(&self, who: Who) -> &sheet::Sheet {
        &self.setup.sheets[who]
    }

    #[inline]
    fn combatant(&self, who: Who) -> &state::Combatant {
        &self.state.combatants[who]
    }

    #[inline]
    fn name(&self, who: Who) -> &str {
        &self.sheet(who).name
    }

    fn setup_mut(&mut self) -> &mut sheet::Setup {
        Arc::make_mut(&mut self.setup)
    }

    #[inline]
    fn everyone(&self) -> impl Iterator<Item = Who> + Clone + use<> {
        Who::all(self.state.combatants.len())
    }

    #[inline]
    fn present(&self) -> impl Iterator<Item = Who> + Clone {
        self.everyone().filter(|&who| !self.combatant(who).absent)
    }
}

impl Game for War {
    const RULES: &'static str = "spiritual-effects";
    const NAME: &'static str = "Spiritual Effects";
    const REFERENCE: &'static [RuleText] = rule::REFERENCE;
    const HELP: &'static [Help] = help::HELP;

    type Command = Command;

    fn open(sources: &Sources, earlier: &[Self], cx: &mut Live) -> Result<Self, Error> {
        load::open(sources, earlier, cx)
    }

    fn check_packs(packs: &[Text]) -> Result<(), Error> {
        load::check_packs(packs)
    }

    fn lessons(&mut self) -> &mut Lessons {
        &mut self.lessons
    }

    fn parse(&self, words: &mut Words<'_>) -> Result<Command, Error> {
        self.read_order(words).map(Command)
    }

    fn apply(&mut self, command: &Command, cx: &mut Live) -> Ruling {
        self.run(&command.0, cx)
    }

    fn waiting(&self) -> Waiting {
        self.waiting()
    }

    fn why(&self, words: &mut Words<'_>) -> Result<Vec<Explanation>, Error> {
        self.explain(words)
    }

    fn board(&self, seat: Seat) -> Board {
        self.lay_out(seat)
    }

    fn profile(&self, who: Who) -> Panel {
        self.lay_out_sheet(who)
    }

    fn lasting(&self, who: Who) -> Vec<String> {
        self.what_lasts(who)
    }

    fn json(&self) -> serde_json::Value {
        self.to_json()
    }

    fn title(&self) -> &str {
        &self.setup.title
    }

    fn cast(&self) -> impl Iterator<Item = (&str, Who)> + Clone {
        self.everyone().map(|who| (self.sheet(who).id.as_str(), who))
    }

    fn name(&self, who: Who) -> &str {
        self.name(who)
    }

    fn is_player(&self, who: Who) -> bool {
        self.sheet(who).player
    }

    fn is_sound(&self) -> bool {
        self.indexes_hold() && self.numbers_hold()
    }

    fn is_over(&self) -> bool {
        self.state.phase == state::Phase::Over
    }
}
