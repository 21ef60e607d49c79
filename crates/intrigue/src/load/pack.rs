//! Reading techniques, offerings, omens and complications.

use veilkeep_engine::{Field, Fields, Keyword};

use super::character::read_sheet;
use crate::dice::Face;
use crate::modifier::Change;
use crate::setup::{Complication, Mark, Offering, Omen, Setup};
use crate::sheet::{Attribute, Sheet, range};
use crate::state::ActionType;
use crate::technique::{Difficulty, Effect, MAX_EFFECTS, On, Operation, Technique};

pub fn read(top: &mut Fields<'_>, setup: &mut Setup) {
    read_shared(top, setup);
    top.restock("complications", &mut setup.complications, |one| &one.sheet.id, |field| Some(read_complication(field)));
}

/// Reads what a scene can hold as well as a pack.
pub fn read_shared(top: &mut Fields<'_>, setup: &mut Setup) {
    top.restock("techniques", &mut setup.techniques, |one| &one.id, read_technique);
    top.restock("offerings", &mut setup.offerings, |one| &one.id, |field| Some(read_offering(field)));
    for field in top.list("omens") {
        let mut table = field.table();
        let (element, place) = (table.keyword("element"), table.keyword("place"));
        setup.omens.extend(table.need("text").and_then(|text| text.line()).map(|text| Omen { text, element, place }));
    }
}

fn read_offering(field: &Field<'_>) -> Offering {
    let (id, mut table) = (field.id(), field.table());
    Offering {
        name: table.line("name").unwrap_or_else(|| id.clone()),
        rarity: table.need("rarity").and_then(|rarity| rarity.number(range::RARITY)).unwrap_or(0) as u8,
        sacred: table.flag("sacred").unwrap_or(false),
        id,
    }
}

fn read_complication(field: &Field<'_>) -> Complication {
    let mut table = field.table();
    Complication {
        mark: table.keyword("works_on").unwrap_or(Mark::Spirit),
        difficulty: table.need("difficulty").and_then(|number| number.number(range::AMOUNT)).unwrap_or(1),
        text: table.need("wants").and_then(|text| text.line()).unwrap_or_default(),
        sheet: read_sheet(&mut table, Sheet::new(&field.id())),
    }
}

fn read_technique(field: &Field<'_>) -> Option<Technique> {
    let mut table = field.table();
    let id = field.id();
    let name = table.line("name").unwrap_or_else(|| id.clone());
    let (ring, targets) = (table.keyword("ring"), table.number("targets", 0..=7).unwrap_or(1) as usize);
    let types = table
        .get("types")
        .map_or(vec![ActionType::Scheme], |types| types.list().iter().filter_map(Field::keyword).collect());
    let effects = table.list("effects");
    if let Some(extra) = effects.get(MAX_EFFECTS) {
        extra.fault(format!("A technique can have at most {MAX_EFFECTS} effects."));
    }
    let effects = effects.iter().filter_map(read_effect).collect();
    let skill = table.need("skill").and_then(|skill| skill.keyword());
    let tn = table.need("tn")?;
    let tn =
        if tn.as_text().is_some() { Difficulty::Of(tn.keyword()?) } else { Difficulty::Fixed(tn.number(range::TN)?) };
    Some(Technique { id, name, skill: skill?, ring, tn, types: types.into(), targets, effects })
}

fn read_effect(field: &Field<'_>) -> Option<Effect> {
    let mut table = field.table();
    let mut small = |key| table.number(key, range::MODIFIER);
    let mut operations = vec![
        small("momentum").map(Operation::Momentum),
        small("strife").map(Operation::Strife),
        small("tn").map(|amount| Operation::Modify(Change::Tn(amount as i8))),
    ];
    operations.extend(Attribute::ALL.iter().map(|&attribute| {
        small(attribute.word()).map(|amount| Operation::Modify(Change::Attribute(attribute, amount as i8)))
    }));
    let die = table.get("die").and_then(|die| {
        die.keyword()
            .filter(|face: &Face| !face.explodes() || die.expected::<()>("a face that does not explode").is_some())
    });
    operations.extend([
        table.keyword("condition").map(|condition| Operation::Modify(Change::Condition(condition))),
        die.map(|face| Operation::Modify(Change::Die(face))),
        table.number("rerolls", 1..=10).map(|dice| Operation::Modify(Change::Rerolls(dice as u8))),
        table.flag("void_point").filter(|&gained| gained).map(|_| Operation::VoidPoint),
        table.line("note").map(Operation::Note),
    ]);
    let (on, per_bonus, rounds) =
        (table.keyword("on"), table.number("per_bonus", 1..=10), table.number("rounds", 1..=99));
    let (option, cost) = (table.line("option"), table.number("cost", 1..=20));
    if cost.is_some() && option.is_none() {
        field.fault("An effect with a `cost` needs an `option`: the word that `spend` takes.");
    }
    let mut operations = operations.into_iter().flatten();
    let (Some(operation), None) = (operations.next(), operations.next()) else {
        let things = "momentum, strife, tn, an attribute, condition, die, rerolls, void_point or note";
        field.fault(format!("Each effect does one thing: {things}."));
        return None;
    };
    let harmful = matches!(operation, Operation::Strife(_) | Operation::Modify(Change::Condition(_)));
    let on = on.unwrap_or(if harmful { On::Target } else { On::User });
    let option = option.map(|word| (word, cost.unwrap_or(1) as u8));
    Some(Effect { operation, on, per_bonus, rounds: rounds.map(|rounds| rounds as u32), option })
}
