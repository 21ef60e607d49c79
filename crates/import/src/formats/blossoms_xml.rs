//! The XML export of the older Paper Blossoms app, whose names are in the language that it was run in.

use roxmltree::Node;
use veilkeep_engine::Keyword;
use veilkeep_intrigue::{Attribute, range};

use super::Entry;
use super::blossoms_json::{Rack, named};
use crate::character::whole;
use crate::vocabulary;

fn sections<'a, 'x>(root: Node<'a, 'x>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    root.children().filter(move |child| child.tag_name().name().eq_ignore_ascii_case(tag))
}

fn rows<'a, 'x>(root: Node<'a, 'x>, section: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    sections(root, section).flat_map(|section| section.children()).filter(Node::is_element)
}

/// An attribute, empty if it is missing.
fn cell<'a>(row: Node<'a, '_>, name: &str) -> &'a str {
    row.attributes().find(|cell| cell.name().eq_ignore_ascii_case(name)).map_or("", |cell| cell.value().trim())
}

pub fn read(root: Node<'_, '_>) -> Option<Entry> {
    if !root.tag_name().name().eq_ignore_ascii_case("Character") || rows(root, "Rings").next().is_none() {
        return None;
    }
    let value = |section, name: &str| sections(root, section).next().map_or("", |section| cell(section, name));
    let mut sheet = named(value("Family", "value"), value("Name", "value"));
    rows(root, "Rings").for_each(|ring| sheet.add_to_ring(ring.tag_name().name(), cell(ring, "value")));
    rows(root, "Skills").for_each(|skill| sheet.add_to_skill(cell(skill, "name"), cell(skill, "value")));
    for &attribute in Attribute::ALL {
        let stored = value("Derived", attribute.word());
        if whole(stored) != Some(attribute.formula(&sheet.ring_values())) {
            sheet.set_attribute(attribute, stored);
        }
    }
    sheet.set_social(|key| value("Social", key));
    // The rank is the first number of a caption such as "Rank: 2, XP in Rank: 6".
    let rank = value("RankStatus", "curricstatus").split(|c: char| !c.is_ascii_digit()).find(|part| !part.is_empty());
    sheet.set("school_rank", rank.unwrap_or_default(), range::RANK);

    for row in rows(root, "Techniques").chain(rows(root, "PersonalTraits")) {
        let [name, kind, ring, rank] = ["name", "type", "ring", "rank"].map(|key| cell(row, key));
        if rank.is_empty() && (!ring.is_empty() || vocabulary::trait_kind(kind).is_some()) {
            sheet.add_trait(name, kind);
        } else {
            // A subtype such as "Air Shūji" or "Shuji de l'Air" holds the ring.
            let ring = cell(row, "subtype").split([' ', '\'']).chain([ring]).find_map(vocabulary::ring);
            sheet.add_technique(name, kind, ring, rank);
        }
    }
    rows(root, "Abilities").for_each(|ability| sheet.add_technique(cell(ability, "name"), "ability", None, ""));
    // A title's ability is listed only once the title is finished.
    sheet.way_of_names |= vocabulary::is_school_of_names(value("School", "value"))
        || rows(root, "Abilities").any(|ability| vocabulary::is_student_of_names(cell(ability, "source")));
    if !sheet.way_of_names && rows(root, "Titles").any(|title| vocabulary::is_student_of_names(cell(title, "value"))) {
        sheet.remark("Student of Names is not finished, so it does not give the Way of Names yet.");
    }

    let mut rack = Rack::default();
    for item in rows(root, "Equipment") {
        let qualities: Vec<_> = cell(item, "qualities").split([',', ' ']).collect();
        rack.add(&mut sheet, ["type", "name", "w_grip", "rarity"].map(|key| cell(item, key)), &qualities);
    }
    sheet.add_notes(value("Notes", "value"));
    Some(Ok(sheet))
}
