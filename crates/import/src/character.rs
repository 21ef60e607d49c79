//! A character on the way in. Every format fills one through these methods, which take text as the file has it, keep
//! it within what a scene accepts, and remark on whatever they change or drop.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use veilkeep_engine::{Keyword, count, list, same};
use veilkeep_intrigue::{Attribute, Condition, MAX_LISTED, MAX_TRAITS, Ring, Skill, SkillGroup, TraitKind, range};

use crate::ids::{Ids, id_of, slug};
use crate::vocabulary;

const MAX_NAME: usize = 120;
const MAX_NOTES: usize = 2000;
const MAX_REMARKS: usize = 40;

/// Text on one line, with nothing that a terminal would run, cut short after `most` letters.
pub fn tidy(text: &str, most: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut letters = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = letters.by_ref().take(most).collect();
    line.extend(letters.next().map(|_| '…'));
    line
}

/// A piece of the file, fit to stand in a sentence.
pub fn quote(text: &str) -> String {
    format!("`{}`", tidy(text, MAX_NAME))
}

/// A whole number, however it is written: `3`, `+3`, `3.0` or `−3`.
pub fn whole(text: &str) -> Option<i32> {
    let number: f64 = text.trim().replace(['−', '–'], "-").parse().ok()?;
    (number.fract() == 0.0).then_some(number as i32)
}

#[derive(Clone, Copy, Debug)]
pub enum Given {
    Number(i32),
    Unlimited,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub id: String,
    pub name: String,
    pub rarity: Option<i32>,
    pub quantity: i32,
    pub sacred: bool,
    pub unholy: bool,
}

#[derive(Clone, Debug)]
pub struct Technique {
    pub name: String,
    pub category: String,
    pub ring: Option<Ring>,
    pub rank: Option<i32>,
}

/// A sheet from another program.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// The key of their table in a scene.
    pub id: String,
    /// Their name.
    pub name: String,
    /// The name of the file that held them.
    pub file: String,
    /// That file's format, in words.
    pub format: &'static str,
    /// Whether a player runs them.
    pub player: bool,
    pub(crate) spirit: bool,
    pub(crate) minion: bool,
    pub(crate) prepared: Option<bool>,
    pub(crate) way_of_names: bool,
    pub(crate) rings: BTreeMap<Ring, i32>,
    pub(crate) skills: BTreeMap<Skill, i32>,
    pub(crate) groups: BTreeMap<SkillGroup, i32>,
    pub(crate) ranks: BTreeMap<&'static str, i32>,
    pub(crate) given: BTreeMap<Attribute, Given>,
    pub(crate) demeanor: Option<[i32; 5]>,
    /// Lone numbers, under their keys in a scene.
    pub(crate) numbers: Vec<(&'static str, i32)>,
    pub(crate) stance: Option<Ring>,
    pub(crate) conditions: Vec<Condition>,
    /// By id. A trait of no known kind is only reported.
    pub(crate) traits: BTreeMap<String, (String, Option<TraitKind>)>,
    pub(crate) techniques: BTreeMap<String, Technique>,
    pub(crate) items: Vec<Item>,
    pub(crate) item_ids: Ids,
    pub(crate) notes: String,
    pub(crate) remarks: Vec<String>,
}

impl Character {
    /// Makes them a spirit, which no file can say.
    pub fn make_spirit(&mut self) {
        self.spirit = true;
        self.numbers.retain(|&number| number != ("status", 0));
    }

    /// What was taken, as a phrase.
    pub fn taken(&self) -> String {
        let counts = [
            (self.rings.len(), "ring"),
            (self.skills.values().filter(|&&rank| rank > 0).count(), "trained skill"),
            (self.groups.len(), "skill group"),
            (self.ranks.len(), "conflict rank"),
            (self.given.len(), "given attribute"),
            (self.traits.values().filter(|(_, kind)| kind.is_some()).count(), "trait"),
            (self.techniques.len(), "technique"),
            (self.items.len(), "item"),
        ];
        let others = [
            (self.demeanor.is_some_and(|changes| changes != [0; 5]), "a demeanor"),
            (self.way_of_names, "the Way of Names"),
            (!self.notes.is_empty(), "notes"),
        ];
        let counts = counts.into_iter().filter(|&(many, _)| many > 0).map(|(many, noun)| count(many, noun));
        let others = others.into_iter().filter(|&(has, _)| has).map(|(_, what)| what.to_owned());
        list(std::iter::once("a name".into()).chain(counts).chain(others))
    }

    /// A sentence for each thing that was not understood, was changed, or needs the GM.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.remarks.clone();
        if self.id.strip_prefix(&id_of(&self.name)).is_some_and(|number| !number.is_empty()) {
            remarks.push(
                "An earlier character has the same name, so this id has a number that depends on their order.".into(),
            );
        }
        remarks
    }

    pub(crate) fn new(name: &str, player: bool) -> Self {
        let mut character = Self { name: tidy(name, MAX_NAME), player, ..Self::default() };
        if character.name.is_empty() {
            character.name = "Unnamed".into();
            character.remark("The file gives no name.");
        }
        character
    }

    pub(crate) fn remark(&mut self, remark: impl Into<String>) {
        let remark = remark.into();
        match self.remarks.len() {
            ..MAX_REMARKS if !self.remarks.contains(&remark) => self.remarks.push(remark),
            MAX_REMARKS => self.remarks.push("There is more, which is not listed.".into()),
            _ => {}
        }
    }

    pub(crate) fn clamp(&mut self, what: &str, number: i32, range: RangeInclusive<i32>) -> i32 {
        let (least, most) = range.into_inner();
        let kept = number.clamp(least, most);
        if kept != number {
            self.remark(format!("`{what}` is {number}, outside {least} to {most}, and was taken as {kept}."));
        }
        kept
    }

    /// Reads a number. Empty text is one that the file does not give.
    pub(crate) fn number(&mut self, what: &str, text: &str, range: RangeInclusive<i32>) -> Option<i32> {
        let number = whole(text);
        if number.is_none() && !text.is_empty() {
            self.remark(format!("`{what}` is {}, not a whole number, and was left out.", quote(text)));
        }
        Some(self.clamp(what, number?, range))
    }

    pub(crate) fn set(&mut self, key: &'static str, text: &str, range: RangeInclusive<i32>) {
        let number = self.number(key, text, range);
        self.numbers.extend(number.map(|number| (key, number)));
    }

    /// A creature outside society has all three at 0, which means none.
    pub(crate) fn set_social<S: AsRef<str>>(&mut self, value: impl Fn(&str) -> S) {
        let keys = ["honor", "glory", "status"];
        if self.player || !keys.iter().all(|key| whole(value(key).as_ref()) == Some(0)) {
            keys.into_iter().for_each(|key| self.set(key, value(key).as_ref(), range::SOCIAL));
        }
    }

    pub(crate) fn set_rank(&mut self, key: &'static str, text: &str) {
        match self.number(key, text, range::RANK) {
            Some(rank) => _ = self.ranks.insert(key, rank),
            None => self.remark(format!("There is no {key} rank, so it counts as 0.")),
        }
    }

    pub(crate) fn add_to_ring(&mut self, name: &str, text: &str) {
        let Some(ring) = vocabulary::ring(name) else {
            return self.remark(format!("The ring {} is not known.", quote(name)));
        };
        if let Some(more) = self.number(ring.word(), text, range::RING) {
            let value = self.clamp(ring.word(), self.rings.get(&ring).unwrap_or(&0) + more, range::RING);
            self.rings.insert(ring, value);
        }
    }

    /// The rings as a scene will have them.
    pub(crate) fn ring_values(&self) -> [u8; 5] {
        std::array::from_fn(|place| self.rings.get(&Ring::ALL[place]).map_or(1, |&value| value as u8))
    }

    pub(crate) fn add_to_skill(&mut self, name: &str, text: &str) {
        let Some(skill) = vocabulary::skill(name) else {
            return self.remark(format!(
                "The skill {} is not known, so its rank {} was left out.",
                quote(name),
                quote(text)
            ));
        };
        if let Some(more) = self.rank_of(skill.word(), text) {
            let rank = self.clamp(skill.word(), self.skills.get(&skill).unwrap_or(&0) + more, range::SKILL);
            self.skills.insert(skill, rank);
        }
    }

    pub(crate) fn set_group(&mut self, name: &str, text: &str) {
        let Some(group) = SkillGroup::named(name) else { return self.add_to_skill(name, text) };
        let rank = self.rank_of(group.word(), text);
        self.groups.extend(rank.map(|rank| (group, rank)));
    }

    fn rank_of(&mut self, skill: &str, text: &str) -> Option<i32> {
        if text.is_empty() {
            self.remark(format!("`{skill}` has no rank in the file, and was left out."));
        }
        self.number(skill, text, range::SKILL)
    }

    pub(crate) fn set_attribute(&mut self, attribute: Attribute, text: &str) {
        let endless = ["∞", "unlimited", "infinite", "infinity"].iter().any(|word| same(word, text));
        let given = match attribute {
            Attribute::Composure if endless => Some(Given::Unlimited),
            _ => self.number(attribute.word(), text, range::AMOUNT).map(Given::Number),
        };
        self.given.extend(given.map(|given| (attribute, given)));
    }

    pub(crate) fn add_condition(&mut self, name: &str) {
        match Condition::named(name) {
            Some(condition) if !self.conditions.contains(&condition) => self.conditions.push(condition),
            // A stored Compromised is often stale, and strife decides it.
            None if !same(name, "compromised") => self.remark(format!("The condition {} is not tracked.", quote(name))),
            _ => {}
        }
    }

    /// Whether a list of `length` can take another entry called `name`.
    fn admits(&mut self, noun: &str, name: &str, length: usize, most: usize) -> bool {
        if name.is_empty() {
            self.remark(format!("One {noun} or more has no name, and was left out."));
        } else if length >= most {
            self.remark(format!("A sheet holds at most {}, so the rest were left out.", count(most, noun)));
        }
        !name.is_empty() && length < most
    }

    pub(crate) fn add_trait(&mut self, name: &str, kind: &str) {
        let (name, kind) = (tidy(name, MAX_NAME), vocabulary::trait_kind(kind));
        if self.admits("trait", &name, self.traits.len(), MAX_TRAITS) {
            let (_, first) = *self.traits.entry(id_of(&name)).or_insert_with(|| (name.clone(), kind));
            if first != kind {
                self.remark(format!("Two traits are called {}, and the first was kept.", quote(&name)));
            }
        }
    }

    pub(crate) fn add_technique(&mut self, name: &str, category: &str, ring: Option<Ring>, rank: &str) {
        let name = tidy(name, MAX_NAME);
        if self.admits("technique", &name, self.techniques.len(), MAX_LISTED) {
            let rank = self.number(&format!("{name}: rank"), rank, range::RANK);
            let category = slug(&tidy(category, MAX_NAME));
            self.way_of_names |= vocabulary::is_ability_of_names(&name);
            self.techniques.entry(id_of(&name)).or_insert(Technique { name, category, ring, rank });
        }
    }

    /// Adds to the pile of like items. A rarity such as "5-7" counts as its low end.
    pub(crate) fn add_item<S: AsRef<str>>(&mut self, name: &str, rarity: &str, quantity: i32, qualities: &[S]) {
        let name = tidy(name, MAX_NAME);
        if !self.admits("item", &name, self.items.len(), MAX_LISTED) {
            return;
        }
        let low_end = rarity.split(['-', '–', '—', '+', '/', '(', ' ']).next().and_then(whole);
        let rarity = low_end.filter(|rarity| range::RARITY.contains(rarity));
        let has = |test: fn(&str) -> bool| qualities.iter().any(|quality| test(quality.as_ref()));
        let (sacred, unholy) = (has(vocabulary::is_sacred), has(vocabulary::is_unholy));
        let is_like =
            |item: &&mut Item| (&item.name, item.rarity, item.sacred, item.unholy) == (&name, rarity, sacred, unholy);
        match self.items.iter_mut().find(is_like) {
            Some(item) => item.quantity = (item.quantity + quantity).min(*range::AMOUNT.end()),
            None => self.items.push(Item { id: self.item_ids.fresh(&name), name, rarity, quantity, sacred, unholy }),
        }
    }

    pub(crate) fn add_notes(&mut self, text: &str) {
        self.notes = tidy(&format!("{} {text}", self.notes), MAX_NOTES);
    }

    /// Remarks on what only the whole sheet shows.
    pub(crate) fn finish(mut self, format: &'static str) -> Self {
        self.format = format;
        for ring in Ring::ALL {
            match self.rings.get(ring) {
                None => self.remark(format!("There is no {ring} ring, so it counts as 1.")),
                Some(0) if self.player => {
                    self.remark(format!("The {ring} ring is 0, which is likely a fault in the file."))
                }
                _ => {}
            }
        }
        if self.skills.is_empty() && self.groups.is_empty() {
            self.remark("There are no skills, so each counts as 0.");
        }
        if self.player {
            // Written out, so that importing again can lower a rank to nothing.
            let untrained = Skill::ALL.iter().filter(|skill| !self.groups.contains_key(&skill.group()));
            untrained.for_each(|&skill| _ = self.skills.entry(skill).or_insert(0));
        }
        let kindless: Vec<_> =
            self.traits.values().filter(|(_, kind)| kind.is_none()).map(|(name, _)| quote(name)).collect();
        if !kindless.is_empty() {
            self.remark(format!("The file gives no known kind of trait for {}. Add each to `traits`.", list(kindless)));
        }
        let unrated: Vec<_> =
            self.items.iter().filter(|item| item.rarity.is_none()).map(|item| quote(&item.name)).collect();
        if !unrated.is_empty() {
            self.remark(format!("The file gives no usable rarity for {}. Give one before offering it.", list(unrated)));
        }
        self
    }
}
