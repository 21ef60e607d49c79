//! Otherworldly Encounters: intrigues between mortals and spirits in the Legend of the Five Rings RPG, 5th edition.
//!
//! ```
//! use veilkeep_engine::{Game, Sources, Table};
//! use veilkeep_intrigue::Intrigue;
//!
//! let scene = r#"
//!     characters.aki = { rings = { void = 3 }, skills = { courtesy = 2 } }
//!     characters.kami = { kind = "spirit", rings = { water = 4 }, vigilance = 2, focus = 4 }
//!     objectives.peace = { kind = "pact", target = "kami", pursuers = ["aki"] }
//! "#;
//! let mut table = Table::<Intrigue>::open(&Sources::of("ford.toml", scene), &[], 1)?;
//! table.play("aki persuade kami courtesy = 4s")?;
//! assert_eq!(table.game().json()["objectives"]["peace"]["momentum"], 2);
//! # Ok::<(), veilkeep_engine::Error>(())
//! ```

mod action;
mod affliction;
mod apply;
mod check;
mod command;
mod dice;
mod fiat;
mod help;
mod item;
mod keep;
mod load;
mod modifier;
mod objective;
pub mod odds;
mod opportunity;
mod outcome;
mod pact;
mod parse;
mod play;
mod round;
mod rule;
mod scene;
mod schema;
mod screen;
mod secret;
mod setup;
mod sheet;
mod sound;
mod stand_in;
mod state;
mod stats;
mod technique;
mod tn;
mod view;

use std::sync::Arc;

pub use command::Command;
pub use dice::{DieKind, Face, MAX_DICE, Pool, Symbols};
pub use load::CORE_PACK;
pub use schema::schema;
use serde::{Deserialize, Serialize};
pub use setup::Place;
pub use sheet::{Attribute, MAX_LISTED, MAX_TRAITS, Ring, Skill, SkillGroup, TraitKind, range};
pub use state::Condition;
use veilkeep_engine::{
    Board, Error, Explanation, Game, Help, Lessons, Live, Panel, RuleText, Ruling, Seat, Sources, Text, Waiting, Who,
    Words,
};

use crate::command::{Fiat, Number, Order};

/// An Otherworldly Encounter at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intrigue {
    setup: Arc<setup::Setup>,
    state: state::State,
    #[serde(default, skip_serializing_if = "Lessons::is_empty")]
    lessons: Lessons,
}

impl Intrigue {
    #[inline]
    fn sheet(&self, who: Who) -> &sheet::Sheet {
        &self.setup.sheets[who]
    }

    fn setup_mut(&mut self) -> &mut setup::Setup {
        Arc::make_mut(&mut self.setup)
    }

    #[inline]
    fn everyone(&self) -> impl Iterator<Item = Who> + Clone + use<> {
        Who::all(self.state.characters.len())
    }

    #[inline]
    fn present(&self) -> impl Iterator<Item = Who> + Clone {
        self.everyone().filter(|&who| self.state.characters[who].present)
    }
}

impl Game for Intrigue {
    const RULES: &'static str = "otherworldly-encounters";
    const NAME: &'static str = "Otherworldly Encounters";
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

    fn unchosen(&self, next: Option<&Command>) -> Option<&'static str> {
        let about_the_dice = next.is_some_and(|next| match &next.0 {
            Order::Gm(fiat) => matches!(**fiat, Fiat::Set(Number::Tn, _) | Fiat::Note(..)),
            order => matches!(order, Order::Dice(..) | Order::Spend(..)),
        });
        (self.state.rolling.is_some() && !about_the_dice).then_some("keep best")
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
        self.lay_out_sheet(who, true)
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
