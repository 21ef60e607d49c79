//! Actors of Foundry VTT's `l5r5e` system.

use veilkeep_engine::{Keyword, fold};
use veilkeep_intrigue::{Attribute, Ring, range};

use super::Entry;
use crate::character::{Character, Given, quote, whole};
use crate::ids::slug;
use crate::json::Node;
use crate::vocabulary;

/// Far more than makes a sheet's notes. Broken HTML takes time by the square of its length.
const MAX_HTML: usize = 20_000;

/// A document's own data, which was under `data` before Foundry 10.
fn system(document: Node<'_>) -> Node<'_> {
    let newer = document.at("system");
    if newer.is_object() { newer } else { document.at("data") }
}

pub fn read(actor: Node<'_>) -> Option<Entry> {
    let (data, name, kind) = (system(actor), actor.at("name").text(), actor.at("type"));
    if !data.is_object() {
        return None;
    }
    let stamps = ["_stats.systemId", "_stats.exportSource.systemId", "flags.exportSource.system"];
    let game = stamps.iter().map(|path| actor.at(path)).find(|game| !game.text().is_empty());
    let has_rings = data.at("rings").entries().any(|(ring, _)| Ring::named(ring).is_some());
    let fault = match game {
        // Forks of the system keep its name and add to it.
        Some(game) if !fold(&game.text()).contains("l5r5e") => {
            format!("was made for another game, {}, and not for l5r5e", quote(&game.text()))
        }
        _ if !kind.is("character") && !kind.is("npc") => {
            format!("is of type {}, and not a character or an NPC", quote(&kind.text()))
        }
        Some(_) if !has_rings => "has no rings".into(),
        None if !has_rings => "has no rings, so it seems made for another game".into(),
        _ => return Some(Ok(read_actor(actor, Character::new(&name, kind.is("character"))))),
    };
    Some(Err(format!("{} {fault}", quote(&name))))
}

fn read_actor(actor: Node<'_>, mut sheet: Character) -> Character {
    let data = system(actor);
    data.at("rings").entries().for_each(|(ring, value)| sheet.add_to_ring(ring, &value.text()));
    for (group, skills) in data.at("skills").entries() {
        if skills.is_object() {
            skills.entries().for_each(|(skill, rank)| sheet.add_to_skill(skill, &rank.text()));
        } else {
            sheet.set_group(group, &skills.text());
        }
    }
    Attribute::ALL.iter().for_each(|&attribute| read_attribute(data, attribute, &mut sheet));
    if !sheet.player {
        sheet.minion = data.at("type").is("minion");
        sheet.set_rank("combat", &data.at("conflict_rank.martial").text());
        sheet.set_rank("intrigue", &data.at("conflict_rank.social").text());
        read_demeanor(data, &mut sheet);
    }
    sheet.set_social(|key| data.at("social").at(key).text());
    sheet.set("school_rank", &data.at("identity.school_rank").text(), range::RANK);
    sheet.way_of_names = vocabulary::is_school_of_names(&data.at("identity.school").text());
    read_state(actor, &mut sheet);
    actor.at("items").list().for_each(|item| read_item(item, &mut sheet));
    for key in ["description", "notes"] {
        let html = data.at(key).text();
        let end = html.char_indices().nth(MAX_HTML).map_or(html.len(), |(end, _)| end);
        sheet.add_notes(&nanohtml2text::html2text(&html[..end]));
        if end < html.len() {
            sheet.remark(format!("`{key}` is very long, and only its start was read."));
        }
    }
    sheet
}

/// An NPC's stored value rules. A character's is a stale copy of the formula, which only a modifier changes.
fn read_attribute(data: Node<'_>, attribute: Attribute, sheet: &mut Character) {
    let key = attribute.word();
    if !sheet.player {
        let stored = data.at(key).text();
        if whole(&stored) != Some(0) {
            sheet.set_attribute(attribute, &stored);
        }
        return;
    }
    let modifier = sheet.number(&format!("{key} modifier"), &data.at("modifiers.character").at(key).text(), -999..=999);
    if let Some(modifier) = modifier.filter(|&modifier| modifier != 0) {
        let value = sheet.clamp(key, attribute.formula::<i32>(&sheet.ring_values()) + modifier, range::AMOUNT);
        sheet.given.insert(attribute, Given::Number(value));
    }
}

/// Version 1.3 replaced a strength and a weakness by a number for each ring. An upgraded actor can hold both: stale
/// old values beside the new ones, or true old values beside new ones that are all 0.
fn read_demeanor(data: Node<'_>, sheet: &mut Character) {
    let affinities = data.at("rings_affinities");
    let mut change = |value: Node<'_>| sheet.number("demeanor", &value.text(), range::MODIFIER).unwrap_or(0);
    let newer: [i32; 5] = std::array::from_fn(|ring| change(affinities.at(Ring::ALL[ring].word())));
    let pair = ["strength", "weakness"]
        .map(|key| (affinities.at(key).at("ring").text(), change(affinities.at(key).at("value"))));
    let mut older = [0; 5];
    for (ring, change) in pair.into_iter().filter(|&(_, change)| change != 0) {
        match vocabulary::ring(&ring) {
            Some(ring) => {
                older[ring as usize] = sheet.clamp("demeanor", older[ring as usize] + change, range::MODIFIER)
            }
            None => sheet.remark(format!("The demeanor's ring {} is not known.", quote(&ring))),
        }
    }
    if newer != [0; 5] && older != [0; 5] && newer != older {
        sheet.remark("The demeanor is there in an old layout and a new one, which differ. The new one was taken.");
    }
    sheet.demeanor = Some(if newer == [0; 5] { older } else { newer });
}

/// Reads what changes in play.
fn read_state(actor: Node<'_>, sheet: &mut Character) {
    let data = system(actor);
    let gauge = |key| if data.at(key).is_object() { data.at(key).at("value").text() } else { data.at(key).text() };
    sheet.set("strife", &gauge("strife"), range::AMOUNT);
    sheet.set("fatigue", &gauge("fatigue"), range::AMOUNT);
    if !sheet.minion {
        sheet.set("void_points", &gauge("void_points"), 0..=sheet.ring_values()[Ring::Void as usize].into());
    }
    let stance = data.at("stance").text();
    sheet.stance = vocabulary::ring(&stance);
    if sheet.stance.is_none() && !stance.is_empty() {
        sheet.remark(format!("The stance {} is not known.", quote(&stance)));
    }
    sheet.prepared = data.at("prepared").text().parse().ok();
    for effect in actor.at("effects").list().filter(|effect| !effect.at("disabled").is("true")) {
        let older = Some(effect.at("flags.core.statusId")).filter(|status| status.exists());
        effect.at("statuses").list().chain(older).for_each(|status| sheet.add_condition(&status.text()));
        if effect.at("changes").or(effect.at("system.changes")).list().next().is_some() {
            let name = effect.at("name").or(effect.at("label")).text();
            sheet.remark(format!("The effect {} changes the sheet in Foundry, and was not applied.", quote(&name)));
        }
    }
}

fn read_item(item: Node<'_>, sheet: &mut Character) {
    let (data, name) = (system(item), item.at("name").text());
    match slug(&item.at("type").text()).as_str() {
        "item" | "weapon" | "armor" => {
            let quantity = sheet.number("quantity", &data.at("quantity").text(), range::AMOUNT).unwrap_or(1);
            let qualities: Vec<_> = data.at("properties").list().map(Node::name).collect();
            sheet.add_item(&name, &data.at("rarity").text(), quantity, &qualities);
        }
        "peculiarity" => sheet.add_trait(&name, &data.at("peculiarity_type").text()),
        "technique" => {
            let ring = vocabulary::ring(&data.at("ring").text());
            sheet.add_technique(&name, &data.at("technique_type").text(), ring, &data.at("rank").text());
        }
        "title" => {
            data.at("items").list().for_each(|item| read_item(item, sheet));
            if vocabulary::is_student_of_names(&name) {
                read_student_of_names(data, sheet);
            }
        }
        // The rings and skills already include these.
        "advancement" => {}
        kind => sheet.remark(format!("{} is of type {}, which has no part here.", quote(&name), quote(kind))),
    }
}

fn read_student_of_names(title: Node<'_>, sheet: &mut Character) {
    let xp = |data: Node<'_>, key| i64::from(whole(&data.at(key).text()).unwrap_or(0));
    // The title's own total is only brought up to date when its sheet is shown.
    let inside: i64 = title.at("items").list().map(|item| xp(system(item), "xp_used")).sum();
    let (spent, cost) = (inside.max(xp(title, "xp_used")), xp(title, "xp_cost"));
    if spent >= cost && cost > 0 {
        sheet.way_of_names = true;
    } else if !sheet.way_of_names {
        sheet.remark(format!("Student of Names is at {spent} of {cost} XP, so it does not give the Way of Names yet."));
    }
}
