//! Characters and NPCs of the current Paper Blossoms app, and what its older XML shares with them.

use std::collections::HashMap;

use veilkeep_engine::Keyword;
use veilkeep_intrigue::{Attribute, range};

use super::Entry;
use crate::character::{Character, quote, whole};
use crate::ids::slug;
use crate::json::Node;
use crate::vocabulary;

/// What finishing Student of Names costs.
const STUDENT_OF_NAMES_XP: i64 = 12;

/// A player's character, named family first.
pub fn named(family: &str, name: &str) -> Character {
    let has_family = format!("{}-", slug(name)).starts_with(&format!("{}-", slug(family)));
    Character::new(&if has_family { name.into() } else { format!("{family} {name}") }, true)
}

/// Equipment, where a weapon has a row for each of its grips.
#[derive(Default)]
pub struct Rack {
    /// By a weapon's name, the grip whose rows count.
    first_grips: HashMap<String, String>,
}

impl Rack {
    pub fn add<S: AsRef<str>>(
        &mut self,
        sheet: &mut Character,
        [kind, name, grip, rarity]: [&str; 4],
        qualities: &[S],
    ) {
        let is_another_grip = match self.first_grips.get(name) {
            Some(first) => grip.is_empty() || first != grip,
            None if grip.is_empty() && !vocabulary::is_weapon(kind) => false,
            None => self.first_grips.insert(name.into(), grip.into()).is_some(),
        };
        if !is_another_grip {
            sheet.add_item(name, rarity, 1, qualities);
        }
    }
}

pub fn read_character(save: Node<'_>) -> Option<Entry> {
    if !save.at("base_rings").is_object() {
        return None;
    }
    let mut sheet = named(&save.at("family").text(), &save.at("name").text());
    if whole(&save.at("save_version").text()).is_some_and(|version| version > 1) {
        sheet.remark("A newer Paper Blossoms saved this, so check the numbers.");
    }
    save.at("base_rings").entries().for_each(|(ring, value)| sheet.add_to_ring(ring, &value.text()));
    save.at("base_skills").entries().for_each(|(skill, rank)| sheet.add_to_skill(skill, &rank.text()));
    save.at("techniques").list().for_each(|technique| sheet.add_technique(&technique.name(), "", None, ""));
    for advance in save.at("advance_stack").list() {
        let name = advance.name();
        match slug(&advance.at("type").text()).as_str() {
            "ring" => sheet.add_to_ring(&name, "1"),
            "skill" => sheet.add_to_skill(&name, "1"),
            "technique" => sheet.add_technique(&name, "", None, ""),
            _ => sheet.remark(format!("The advance {} is not a ring, a skill or a technique.", quote(&name))),
        }
    }
    if save.at("advance_stack").list().next().is_some() {
        sheet.remark("The file does not hold the school rank. Give `school_rank` if it is above 1.");
    }
    sheet.set_social(|key| save.at(key).text());
    ["strife", "fatigue"].into_iter().for_each(|key| sheet.set(key, &save.at(key).text(), range::AMOUNT));
    save.at("conditions").list().for_each(|condition| sheet.add_condition(&condition.name()));
    save.at("adv_disadv").list().for_each(|entry| sheet.add_trait(&entry.name(), &entry.at("type").text()));
    let mut rack = Rack::default();
    for item in save.at("equipment").list() {
        let qualities: Vec<_> = item.at("qualities").list().map(Node::text).collect();
        let [kind, grip, rarity] = ["type", "grip", "rarity"].map(|key| item.at(key).text());
        rack.add(&mut sheet, [&kind, &item.name(), &grip, &rarity], &qualities);
    }
    sheet.way_of_names |= vocabulary::is_school_of_names(&save.at("school").text());
    read_titles(save, &mut sheet);
    sheet.add_notes(&save.at("notes").text());
    Some(Ok(sheet))
}

/// The app finishes titles in order, and keeps no total for the one in hand.
fn read_titles(save: Node<'_>, sheet: &mut Character) {
    let titles: Vec<_> = save.at("titles").list().map(Node::name).collect();
    let Some(place) = titles.iter().position(|title| vocabulary::is_student_of_names(title)) else { return };
    let on_titles = save.at("advance_stack").list().filter(|advance| advance.at("track").is("title"));
    let spent: i64 = on_titles.filter_map(|advance| whole(&advance.at("cost").text())).map(i64::from).sum();
    if sheet.way_of_names || place + 1 < titles.len() {
        sheet.way_of_names = true;
    } else if place == 0 && spent >= STUDENT_OF_NAMES_XP {
        sheet.way_of_names = true;
        sheet.remark(format!("With {spent} XP spent on it, Student of Names was taken as finished."));
    } else {
        sheet.remark("The file does not show that Student of Names is finished. If it is, add `way_of_names = true`.");
    }
}

pub fn read_npc(npc: Node<'_>) -> Option<Entry> {
    let is_profile = ["conflict_rank", "derived", "skill_groups"].iter().any(|key| npc.at(key).exists());
    if !is_profile || !npc.at("rings").is_object() {
        return None;
    }
    let mut sheet = Character::new(&npc.at("name").text(), false);
    sheet.minion = npc.at("type").is("minion");
    npc.at("rings").entries().for_each(|(ring, value)| sheet.add_to_ring(ring, &value.text()));
    npc.at("skill_groups").entries().for_each(|(group, rank)| sheet.set_group(group, &rank.text()));
    ["combat", "intrigue"].into_iter().for_each(|key| sheet.set_rank(key, &npc.at("conflict_rank").at(key).text()));
    for &attribute in Attribute::ALL {
        sheet.set_attribute(attribute, &npc.at("derived").at(attribute.word()).text());
    }
    sheet.set_social(|key| npc.at("social").at(key).text());
    let demeanor = npc.at("demeanor").name();
    if let Some(changes) = vocabulary::demeanor(&demeanor) {
        changes.iter().for_each(|&(ring, change)| sheet.demeanor.get_or_insert_default()[ring as usize] = change);
    } else if !demeanor.is_empty() {
        sheet
            .remark(format!("The demeanor {} is not understood. Give its TN changes in `demeanor`.", quote(&demeanor)));
    }
    for (key, kind) in [("advantages", "distinction"), ("disadvantages", "adversity")] {
        npc.at(key).list().for_each(|entry| sheet.add_trait(&entry.name(), kind));
    }
    for (key, category) in [("techniques", ""), ("abilities", "ability")] {
        npc.at(key).list().for_each(|entry| sheet.add_technique(&entry.name(), category, None, ""));
    }
    for item in ["weapons", "gear.equipped", "gear.other"].iter().flat_map(|key| npc.at(key).list()) {
        sheet.add_item(&item.name(), "", 1, &Vec::from_iter(item.at("qualities").list().map(Node::text)));
    }
    sheet.add_notes(&npc.at("blurb").text());
    Some(Ok(sheet))
}
