//! Reading a scene file into a War, with what its characters bring from earlier ones.

mod effect;

use std::sync::{Arc, LazyLock};

use veilkeep_engine::{
    Document, Error, Field, Fields, Game, Keyword, Lessons, Live, MAX_CHARACTERS, Packs, Quiet, Sources, Text, Who,
    dice, fold, same, tell,
};

use crate::effect::MAX_AMOUNT;
use crate::sheet::{Attribute, HouseRule, NATURAL, Setup, Sheet, TIER, TOKENS};
use crate::state::{Combatant, MAX_INCHES, Mark, Phase, Point, Sight, State};
use crate::{War, rule};

/// The pack that every scene has without naming it.
pub static CORE_PACK: LazyLock<Text> =
    LazyLock::new(|| Text { name: "the core pack".into(), text: include_str!("../../packs/core.toml").into() });
/// A player character's Inspiration at the start of a War, by Tier.
const STARTING_TOKENS: [i32; 4] = [3, 4, 5, 7];

/// A War with nobody in it yet, and the packs that it has been stocked from.
fn set_stage<'a>(top: &mut Fields<'_>, packs: &'a [Text]) -> Result<(War, Packs<'a>), Error> {
    let mut setup = Setup {
        title: top.line("title").filter(|title| !title.is_empty()).unwrap_or_else(|| "A War".into()),
        notes: top.line("notes").unwrap_or_default(),
        house_rules: top.switches::<HouseRule>("house_rules"),
        sheets: Vec::new(),
        effects: Vec::new(),
        ready: Vec::new(),
    };
    let packs = Packs::parse(std::iter::once(&*CORE_PACK).chain(packs))?;
    packs.read(War::RULES, |top| effect::read_all(top, &mut setup.effects));
    effect::read_all(top, &mut setup.effects);

    let (schedule, combatants, uses, holds, traces, marks, nets) = Default::default();
    let state = State {
        cycle: 0,
        phase: Phase::Acting,
        schedule,
        turn: 0,
        combatants,
        uses,
        next_serial: 0,
        holds,
        traces,
        marks,
        nets,
    };
    let mut war = War { setup: Arc::new(setup), state, lessons: Lessons::read(top, rule::REFERENCE) };
    packs.finish(|id, table| {
        war.read_character(table, id, None, None);
        // Whom it watches is judged in the scene that uses it.
        table.line("trained_eye");
        table.list("conditions").iter().for_each(|condition| _ = condition.text());
    })?;
    let ready = packs.ready().into_iter().take(MAX_CHARACTERS);
    war.setup_mut().ready = ready.map(|one| war.read_character(&mut one.table(), one.key, None, None).0).collect();
    Ok((war, packs))
}

pub(crate) fn check_packs(packs: &[Text]) -> Result<(), Error> {
    set_stage(&mut Document::parse(&Text::default())?.top(), packs).map(drop)
}

pub(crate) fn open(sources: &Sources, earlier: &[War], cx: &mut Live) -> Result<War, Error> {
    let document = Document::parse(&sources.scene)?;
    let mut top = document.top();
    top.for_game(War::RULES);
    top.get("packs");
    let (mut war, packs) = set_stage(&mut top, &sources.packs)?;
    let recovery = top.get("recovery").map_or(Some(0), |field| match field.as_text() {
        Some(word) if same(word, "full") => None,
        _ => field.number(0..=MAX_AMOUNT),
    });
    let cast = top.need("characters");
    let mut tables: Vec<_> = cast
        .iter()
        .flat_map(|cast| cast.entries(MAX_CHARACTERS))
        .filter_map(|field| war.enlist(packs.character(field), earlier, recovery, cx))
        .collect();
    for (who, table) in &mut tables {
        let watched =
            table.get("trained_eye").and_then(|field| field.one_of("character", war.cast().map(|(id, _)| id)));
        war.state.combatants[*who].trained_eye = watched.map(|place| Who(place as u8));
        let conditions = table.list("conditions").into_iter().filter_map(|field| field.text().map(fold));
        war.state.marks.extend(conditions.map(|what| Mark { who: *who, what, tier: 1, blocked_through: None }));
    }
    if let (Some(cast), true) = (cast, tables.is_empty()) {
        cast.fault("A War needs at least one character.");
    }
    drop((tables, top));
    document.finish(())?;
    if !war.setup.notes.is_empty() {
        tell!(cx, "", false, "{}", war.setup.notes);
    }
    war.start_cycle(cx);
    war.open_activation(cx);
    Ok(war)
}

fn read_point(field: &Field<'_>) -> Option<Point> {
    match field.list().as_slice() {
        axes @ ([_, _] | [_, _, _]) => Some(Point(std::array::from_fn(|axis| {
            axes.get(axis).and_then(|number| number.decimal(-MAX_INCHES..=MAX_INCHES)).unwrap_or(0.0)
        }))),
        _ => field.expected("two numbers such as [3, 4], or three with a height"),
    }
}

impl War {
    /// Adds one of the scene's characters, as their latest War left them if they were in one.
    fn enlist<'a>(
        &mut self,
        mut table: Fields<'a>,
        earlier: &[Self],
        recovery: Option<i32>,
        cx: &mut Live,
    ) -> Option<(Who, Fields<'a>)> {
        let (id, field) = (table.whole.id(), table.whole);
        let name = field.peek("name").and_then(|name| name.line());
        let is_them = |sheet: &Sheet| {
            veilkeep_engine::is_same_character((&sheet.id, &sheet.name, sheet.player), &id, name.as_deref())
        };
        let fresh = table.flag("fresh") == Some(true);
        let before = earlier
            .iter()
            .rev()
            .filter(|_| !fresh)
            .find_map(|war| Some((war, war.everyone().find(|&who| is_them(war.sheet(who)))?)));
        let base = before.map(|(war, was)| {
            let knows = war.sheet(was).knows.iter().map(|&effect| self.adopt(war.effect(effect))).collect();
            Sheet { id: id.clone(), knows, ..war.sheet(was).clone() }
        });
        // A ready character is whole, and a mistyped one should be one fault and not eight.
        let base = base.or_else(|| field.peek("like").map(|_| Sheet::new(&id)));
        let (sheet, mut combatant) = self.read_character(&mut table, &id, base, None);
        if let Some((war, was)) = before {
            combatant.wear = war.combatant(was).wear.map(|wear| (wear - recovery.unwrap_or(wear)).max(0));
        }
        let who = self.add(sheet, combatant, &mut Quiet(dice(0, 0))).ok()?;
        if before.is_some() && combatant.wear != [0; 6] {
            tell!(
                cx,
                rule::STATS_CURRENT,
                false,
                "From earlier scenes, {}: {}. `recover {id}` undoes it.",
                self.name(who),
                self.lasting(who).join("; ")
            );
        }
        Some((who, table))
    }

    /// This scene's effect with the id of one from an earlier scene, which is copied if there is none.
    fn adopt(&mut self, effect: &crate::effect::Effect) -> u16 {
        self.effect_named(&effect.id).unwrap_or_else(|| {
            self.setup_mut().effects.push(effect.clone());
            self.setup.effects.len() as u16 - 1
        })
    }

    /// Reads a character. With a `base` to lay the keys over, none of them is needed.
    pub(crate) fn read_character(
        &self,
        table: &mut Fields<'_>,
        id: &str,
        base: Option<Sheet>,
        near: Option<Point>,
    ) -> (Sheet, Combatant) {
        let is_new = base.is_none();
        let mut sheet = base.unwrap_or_else(|| Sheet::new(id));
        let mut get = |key| if is_new { table.need(key) } else { table.get(key) };
        sheet.side = get("side").and_then(|side| side.keyword()).unwrap_or(sheet.side);
        for (attribute, natural) in Attribute::ALL.iter().zip(&mut sheet.natural) {
            *natural = get(attribute.word()).and_then(|number| number.number(NATURAL)).unwrap_or(*natural);
        }
        sheet.name = table.line("name").filter(|name| !name.is_empty()).unwrap_or(sheet.name);
        sheet.player = table.flag("player").unwrap_or(sheet.player);
        sheet.play = table.keyword("play").unwrap_or(sheet.play);
        sheet.ministering = table.flag("ministering").unwrap_or(sheet.ministering);
        sheet.tier = table.number("tier", TIER).map_or(sheet.tier, |tier| tier as u8);
        if let Some(known) = table.get("knows") {
            let ids = self.setup.effects.iter().map(|effect| effect.id.as_str());
            sheet.knows = known
                .list()
                .iter()
                .filter_map(|field| field.one_of("effect", ids.clone()))
                .map(|place| place as u16)
                .collect();
            let mut seen = std::collections::HashSet::new();
            sheet.knows.retain(|&effect| seen.insert(effect));
        }
        let tokens = if sheet.player { STARTING_TOKENS[usize::from(sheet.tier) - 1] } else { 0 };
        let mut combatant = Combatant {
            at: table.get("at").and_then(|at| read_point(&at)).or(near).unwrap_or_default(),
            inspiration: table.number("inspiration", TOKENS).unwrap_or(tokens),
            exertion: table.number("exertion", NATURAL).unwrap_or(0),
            sight: if table.flag("hidden") == Some(true) { Sight::Never } else { Sight::Seen },
            indistinct: table.flag("indistinct").unwrap_or(false),
            revealed: table.flag("revealed").unwrap_or(false),
            absent: table.flag("present") == Some(false),
            ..Combatant::default()
        };
        for (attribute, field) in effect::worn(table, "wear") {
            combatant.wear[attribute as usize] = field.number(0..=MAX_AMOUNT).unwrap_or(0);
        }
        (sheet, combatant)
    }
}
