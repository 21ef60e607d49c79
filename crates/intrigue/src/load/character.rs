//! Reading characters.

use veilkeep_engine::{Field, Fields, Keyword, Live, MAX_CHARACTERS, Packs, Who, did_you_mean, same};

use super::carry::Roster;
use crate::setup::{Label, Ready, Setup};
use crate::sheet::{Attribute, Learned, MAX_LISTED, MAX_TRAITS, Ring, Sheet, Skill, SkillGroup, UNLIMITED, range};
use crate::state::{Character, Curse, Fact, Item, Possession};
use crate::{Intrigue, rule};

/// A character about to be added to a scene.
#[derive(Clone, Debug)]
pub struct Newcomer {
    pub sheet: Sheet,
    pub character: Character,
    pub items: Vec<(Label, Item)>,
}

fn replace<T>(slot: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *slot = value;
    }
}

fn keywords<K: Keyword>(list: Field<'_>) -> Vec<K> {
    list.list().iter().filter_map(Field::keyword).collect()
}

/// Those of the `known` ids that a list names.
fn ids<'i>(list: Field<'_>, what: &str, known: impl Iterator<Item = &'i str> + Clone) -> Vec<String> {
    let id = |field: &Field<'_>| known.clone().nth(field.one_of(what, known.clone())?).map(Into::into);
    list.list().iter().filter_map(id).collect()
}

/// Lays the keys that are given over `sheet`.
pub fn read_sheet(table: &mut Fields<'_>, mut sheet: Sheet) -> Sheet {
    replace(&mut sheet.name, table.line("name").filter(|name| !name.is_empty()));
    replace(&mut sheet.nature, table.keyword("kind"));
    replace(&mut sheet.play, table.keyword("play"));
    for (ring, field) in table.by_keyword::<Ring>("rings") {
        sheet.rings[ring as usize] = field.number(range::RING).unwrap_or(1) as u8;
    }
    if let Some(mut skills) = table.get("skills").map(|field| field.table()) {
        let mut rank = |word| skills.number(word, range::SKILL).map(|rank| Some(rank as u8));
        Skill::ALL.iter().for_each(|&skill| replace(&mut sheet.skills[skill as usize], rank(skill.word())));
        SkillGroup::ALL.iter().for_each(|&group| replace(&mut sheet.groups[group as usize], rank(group.word())));
    }
    if let Some(mut ranks) = table.get("ranks").map(|field| field.table()) {
        replace(&mut sheet.combat, ranks.number("combat", range::RANK));
        replace(&mut sheet.intrigue, ranks.number("intrigue", range::RANK));
    }
    for &attribute in Attribute::ALL {
        let read = |field: Field<'_>| match field.as_text() {
            Some(word) if attribute == Attribute::Composure && (same(word, "unlimited") || word == "∞") => {
                Some(UNLIMITED)
            }
            _ => field.number(range::AMOUNT),
        };
        replace(&mut sheet.given[attribute as usize], table.get(attribute.word()).map(read));
    }
    for (ring, field) in table.by_keyword::<Ring>("demeanor") {
        sheet.demeanor[ring as usize] = field.number(range::MODIFIER).unwrap_or(0) as i8;
    }
    for (key, slot) in [("status", &mut sheet.status), ("honor", &mut sheet.honor), ("glory", &mut sheet.glory)] {
        *slot = table.number(key, range::SOCIAL).or(*slot);
    }
    replace(&mut sheet.school_rank, table.number("school_rank", range::RANK));
    let flags = [
        ("player", &mut sheet.player),
        ("minion", &mut sheet.minion),
        ("prepared", &mut sheet.prepared),
        ("way_of_names", &mut sheet.way_of_names),
        ("tainted", &mut sheet.tainted),
        ("ghost", &mut sheet.ghost),
        ("place_of_power", &mut sheet.place_of_power),
    ];
    flags.into_iter().for_each(|(key, slot)| replace(slot, table.flag(key)));
    let lore = &mut sheet.lore;
    let texts = [
        ("guise", &mut lore.guise),
        ("true_name", &mut lore.true_name),
        ("domain", &mut lore.domain),
        ("terms", &mut lore.terms),
        ("notes", &mut lore.notes),
        ("wish", &mut lore.wish),
    ];
    texts.into_iter().for_each(|(key, slot)| replace(slot, table.line(key)));
    replace(&mut lore.haunts, table.get("haunts").map(keywords));
    replace(&mut sheet.elements, table.get("elements").map(keywords));
    let read_trait = |field: &Field<'_>| Some((field.id(), field.keyword()?));
    replace(
        &mut sheet.traits,
        table.get("traits").map(|traits| traits.entries(MAX_TRAITS).iter().filter_map(read_trait).collect()),
    );
    replace(
        &mut sheet.learned,
        table.get("learned").map(|all| all.entries(MAX_LISTED).iter().map(read_learned).collect()),
    );
    sheet
}

fn read_learned(field: &Field<'_>) -> Learned {
    let (id, mut table) = (field.id(), field.table());
    Learned {
        name: table.line("name").unwrap_or_else(|| id.clone()),
        category: table.line("type"),
        ring: table.keyword("ring"),
        rank: table.number("rank", range::RANK),
        id,
    }
}

fn read_item(field: &Field<'_>, setup: &Setup) -> (Label, Item) {
    let mut table = field.table();
    let (mut label, mut item) = setup.new_item(&field.id(), Who(0));
    replace(&mut label.name, table.line("name"));
    item.rarity = table.number("rarity", range::RARITY).map(|rarity| rarity as u8).or(item.rarity);
    replace(&mut item.quantity, table.number("quantity", range::AMOUNT).map(|quantity| quantity as u16));
    replace(&mut item.sacred, table.flag("sacred"));
    replace(&mut item.unholy, table.flag("unholy"));
    (label, item)
}

impl Intrigue {
    /// Reads everything about a character that names no other character.
    pub(crate) fn read_newcomer(&self, table: &mut Fields<'_>, base: Sheet) -> Newcomer {
        let mut sheet = read_sheet(table, base);
        let techniques = self.setup.techniques.iter().map(|technique| technique.id.as_str());
        replace(&mut sheet.techniques, table.get("techniques").map(|list| ids(list, "technique", techniques)));
        let offerings = self.setup.offerings.iter().map(|offering| offering.id.as_str());
        replace(&mut sheet.lore.favours, table.get("favours").map(|list| ids(list, "offering", offerings)));
        let mut character = Character::new(&sheet);
        replace(&mut character.stance, table.keyword("stance"));
        replace(&mut character.strife, table.number("strife", range::AMOUNT));
        replace(&mut character.fatigue, table.number("fatigue", range::AMOUNT));
        replace(&mut character.present, table.flag("present"));
        replace(&mut character.hidden, table.flag("hidden"));
        character.known.set(Fact::Profile, table.flag("revealed").unwrap_or(false));
        character.conditions = table.list("conditions").iter().filter_map(Field::keyword).collect();
        character.taint = table.list("taint").iter().filter_map(Field::keyword).collect();
        if let Some((field, points)) =
            table.get("void_points").and_then(|field| Some((field, field.number(range::RING)? as u8)))
        {
            character.void_points = points;
            if points > sheet.ring(Ring::Void) {
                field.refuse(
                    rule::STATS_VOID,
                    format!("Void points never pass the Void ring, which is {}.", sheet.ring(Ring::Void)),
                );
            }
        }
        let items = table.entries("items", MAX_LISTED);
        if let (Some(last), Err(refusal)) = (items.last(), self.ensure_room_for_items(items.len())) {
            last.fault(refusal.message);
        }
        let items = items.iter().map(|item| read_item(item, &self.setup)).collect();
        Newcomer { sheet, character, items }
    }

    /// Reads a pack's character. Whom its ties name is judged in the scene that uses it.
    pub(super) fn read_ready(&self, id: &str, table: &mut Fields<'_>) -> Ready {
        let Newcomer { sheet, character, items } = self.read_newcomer(table, Sheet::new(id));
        for tie in ["knows_names", "possessed_by", "cursed_by"] {
            table.list(tie).iter().for_each(|id| _ = id.text());
        }
        Ready { sheet, stance: character.stance, items }
    }

    /// Reads keys over a pack's character, who joins as `id`.
    pub(crate) fn read_over(&self, ready: &Ready, id: &str, table: &mut Fields<'_>) -> Newcomer {
        let base = Sheet { id: id.into(), identity: Sheet::new(id).identity, ..ready.sheet.clone() };
        let mut newcomer = self.read_newcomer(table, base);
        if table.whole.peek("stance").is_none() {
            newcomer.character.stance = ready.stance;
        }
        let given = std::mem::take(&mut newcomer.items);
        let kept = ready.items.iter().filter(|(own, _)| !given.iter().any(|(label, _)| same(&label.id, &own.id)));
        newcomer.items = kept.chain(&given).cloned().collect();
        newcomer
    }

    pub(super) fn read_cast(
        &mut self,
        characters: Option<Field<'_>>,
        packs: &Packs<'_>,
        earlier: &[Self],
        cx: &mut Live,
    ) {
        let mut roster = Roster::new(earlier);
        let mut tables = Vec::new();
        for field in characters.iter().flat_map(|all| all.entries(MAX_CHARACTERS)) {
            let (id, mut table) = (field.id(), packs.character(field));
            let name = table.whole.peek("name").and_then(|name| name.line());
            let known = if table.flag("fresh") == Some(true) { None } else { roster.claim(&id, name.as_deref()) };
            let has_sheet = ["like", "rings", "skills", "ranks", "status", "focus", "vigilance"]
                .iter()
                .any(|key| field.peek(key).is_some());
            if known.is_none() && !has_sheet && field.is_table() {
                let hint = did_you_mean(&id, roster.ids());
                let remedy = "give it `rings`, or name its campaign with --campaign";
                field.fault(format!("`{id}` is in no earlier scene, so needs a sheet: {remedy}.{hint}"));
            }
            let is_new = known.is_none();
            let mut newcomer = self.read_newcomer(
                &mut table,
                known.map_or_else(|| Sheet::new(&id), |sheet| Sheet { id: id.clone(), ..sheet }),
            );
            if is_new {
                newcomer.sheet.identity = roster.new_identity(&newcomer.sheet);
            }
            tables.extend(self.add_character(newcomer).ok().map(|who| (who, table)));
        }
        for (who, table) in &mut tables {
            self.read_ties(*who, table, &roster);
        }
        if let (Err(refusal), Some(characters)) = (self.carry_in(&mut roster, cx), characters) {
            characters.refuse(refusal.rule, refusal.message);
        }
    }

    /// Reads the keys that name other characters.
    fn read_ties(&mut self, who: Who, table: &mut Fields<'_>, roster: &Roster<'_>) {
        for field in table.list("knows_names") {
            let elsewhere = field.as_text().filter(|id| !self.has_id(id)).and_then(|id| roster.identity_of(id));
            match elsewhere {
                Some(identity) => self.setup_mut().sheets[who].other_names.push(identity),
                None => {
                    self.named(&field).into_iter().for_each(|spirit| self.state.characters[who].knows_names.add(spirit))
                }
            }
        }
        let spirit = |game: &Self, field: &Field<'_>| {
            let spirit = game.named(field)?;
            if spirit == who || !game.sheet(spirit).is_spirit() {
                field.refuse(rule::OBJECTIVE_WHO, format!("`{}` names someone else, who is a spirit.", field.key));
            }
            Some(spirit)
        };
        if let Some(by) = table.get("possessed_by").and_then(|field| spirit(self, &field)) {
            self.state.characters[who].possession = Possession::by(by);
        }
        for field in table.list("cursed_by") {
            self.state.curses.extend(spirit(self, &field).map(|by| Curse { by, on: who, ring: None, scenes: None }));
        }
    }
}
