//! Reading a scene file into a game.

mod carry;
mod character;
mod objective;
mod pack;

use std::sync::{Arc, LazyLock};

pub use character::Newcomer;
use veilkeep_engine::{
    Document, Error, Field, Fields, Game, Keyword, Lessons, Live, MAX_CHARACTERS, Packs, Sources, Text, Who, tell,
};

use crate::command::Ground;
use crate::objective::Kind;
use crate::setup::{Brief, Conflict, HouseRule, MAX_OBJECTIVES, Setup, Start};
use crate::sheet::Ring;
use crate::state::{Condition, Objective, Phase, State};
use crate::{Intrigue, rule};

/// The pack that every scene has without naming it.
pub static CORE_PACK: LazyLock<Text> =
    LazyLock::new(|| Text { name: "the core pack".into(), text: include_str!("../../packs/core.toml").into() });

/// A game with nobody in it yet, and the packs that it has been stocked from.
fn set_stage<'a>(top: &mut Fields<'_>, packs: &'a [Text]) -> Result<(Intrigue, Packs<'a>), Error> {
    let (mut setup, packs) = (read_setting(top), Packs::parse(std::iter::once(&*CORE_PACK).chain(packs))?);
    packs.read(Intrigue::RULES, |top| pack::read(top, &mut setup));
    pack::read_shared(top, &mut setup);
    let mut game =
        Intrigue { setup: Arc::new(setup), state: State::new(), lessons: Lessons::read(top, rule::REFERENCE) };
    packs.finish(|id, table| _ = game.read_ready(id, table))?;
    let ready = packs.ready().into_iter().take(MAX_CHARACTERS).map(|one| game.read_ready(one.key, &mut one.table()));
    game.setup_mut().ready = ready.collect();
    Ok((game, packs))
}

pub(crate) fn check_packs(packs: &[Text]) -> Result<(), Error> {
    set_stage(&mut Document::parse(&Text::default())?.top(), packs).map(drop)
}

pub(crate) fn open(sources: &Sources, earlier: &[Intrigue], cx: &mut Live) -> Result<Intrigue, Error> {
    let document = Document::parse(&sources.scene)?;
    let mut top = document.top();
    top.for_game(Intrigue::RULES);
    top.get("packs");
    let (mut game, packs) = set_stage(&mut top, &sources.packs)?;
    game.state.barrier = top.flag("barrier").unwrap_or(false);
    for (ring, ground) in top.by_keyword::<Ring>("ground") {
        game.state.ground[ring as usize] = ground.keyword().map_or(0, Ground::tn);
    }
    game.read_cast(top.need("characters"), &packs, earlier, cx);
    for field in top.entries("objectives", MAX_OBJECTIVES - MAX_CHARACTERS / 2) {
        game.read_scene_objective(field, document.is_clean(), cx);
    }
    let start = top.whole;
    let complications = top.list("complications");
    let ids = || game.setup.complications.iter().map(|complication| complication.sheet.id.as_str());
    let complications: Vec<_> =
        complications.iter().filter_map(|field| Some((field.one_of("complication", ids())?, field))).collect();
    drop(top);
    document.finish(())?;

    game.veil_spirits();
    for (kind, field) in complications {
        if let Err(refusal) = game.complicate(kind, cx) {
            field.refuse(refusal.rule, refusal.message);
        }
    }
    if game.setup.start != Start::Open && game.main_spirit().is_none() {
        start.refuse(rule::SCENE_START, format!("A {} start needs a spirit in the scene.", game.setup.start.word()));
    }
    game.raise_curtain(cx);
    document.finish(game)
}

fn read_setting(top: &mut Fields<'_>) -> Setup {
    Setup {
        title: top
            .line("title")
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| "An otherworldly encounter".into()),
        notes: top.line("notes").unwrap_or_default(),
        start: top.keyword("start").unwrap_or(Start::Open),
        conflict: top.keyword("conflict").unwrap_or(Conflict::Intrigue),
        place: top.keyword("place"),
        domain: top.line("domain").unwrap_or_default(),
        house_rules: top.switches::<HouseRule>("house_rules"),
        sheets: Vec::new(),
        briefs: Vec::new(),
        labels: Vec::new(),
        techniques: Vec::new(),
        omens: Vec::new(),
        complications: Vec::new(),
        offerings: Vec::new(),
        ready: Vec::new(),
    }
}

impl Intrigue {
    /// The character that a field names.
    fn named(&self, field: &Field<'_>) -> Option<Who> {
        field.one_of("character", self.cast().map(|(id, _)| id)).map(|place| Who(place as u8))
    }

    /// Puts working out the spirit's nature ahead of every objective that needs it known.
    fn veil_spirits(&mut self) {
        let written = self.objectives().find(|&id| self.brief(id).kind == Kind::Unveil);
        let Some(spirit) = self.main_spirit().filter(|_| self.setup.start == Start::Veiled) else { return };
        self.state.veiled = true;
        self.everyone().for_each(|who| self.find_objective(who));
        let held_back = |who: Who| self.ambition(who).map_or(self.sheet(who).player, |id| !self.is_live(id));
        let seekers: Vec<Who> = self
            .everyone()
            .filter(|&who| !self.sheet(who).is_spirit() && !self.state.characters[who].offstage && held_back(who))
            .collect();
        match written {
            Some(id) => seekers.into_iter().for_each(|who| self.switch(who, id)),
            None => {
                _ = self.add_objective(
                    Brief::new(&self.free_id("veil"), Kind::Unveil, Some(spirit)),
                    Objective::new(&seekers),
                )
            }
        }
    }

    fn raise_curtain(&mut self, cx: &mut Live) {
        if !self.setup.notes.is_empty() {
            tell!(cx, "", false, "{}", self.setup.notes);
        }
        if self.setup.conflict != Conflict::Intrigue {
            for who in self.everyone() {
                if self.sheet(who).is_spirit() && !self.sheet(who).player {
                    self.state.characters[who].conditions.set(Condition::Attacking, true);
                }
            }
        }
        if self.setup.start == Start::Commune {
            self.state.phase = Phase::Commune;
        } else {
            self.begin(cx);
        }
    }
}
