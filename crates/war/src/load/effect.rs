//! Reading effects.

use veilkeep_engine::{Field, Fields, Keyword, capital, fold};

use crate::effect::{Allotment, Amount, Duration, Effect, Form, Kind, MAX_AMOUNT, Targets, Version};
use crate::range::DEFAULT_RANGE;
use crate::sheet::{Attribute, TIER};
use crate::state::MAX_INCHES;

/// Adds the effects under `top`, each in place of any earlier one with its id.
pub fn read_all(top: &mut Fields<'_>, effects: &mut Vec<Effect>) {
    top.restock("effects", effects, |effect| &effect.id, |field| Some(read_effect(field)));
}

fn read_effect(field: &Field<'_>) -> Effect {
    let (id, mut table) = (field.id(), field.table());
    let kind = table.need("kind").and_then(|kind| kind.keyword()).unwrap_or(Kind::Boosting);
    let duration = table.need("duration").and_then(|duration| duration.keyword()).unwrap_or(Duration::Ongoing);
    let mut versions: Vec<Version> = Vec::new();
    let listed = table.need("versions");
    for field in listed.iter().flat_map(Field::list) {
        let version = read_version(
            &field,
            versions.first().map_or_else(|| capital(&id.replace(['-', '_'], " ")), |first| first.name.clone()),
        );
        if duration == Duration::Immediate && version.lasting().next().is_some() {
            field.fault(format!(
                "`increase`, `decrease` and `slow` last only as long as their effect, and `{id}` is Immediate. Make it \
                 Ongoing, or use `restore`, `wear` or `falter`."
            ));
        }
        if versions.iter().any(|earlier| earlier.tier == version.tier) {
            field.fault(format!("`{id}` has two Tier {} versions. Give each its own `tier`.", version.tier));
        } else {
            versions.push(version);
        }
    }
    if let (Some(listed), true) = (listed, versions.is_empty()) {
        listed.fault(format!("`{id}` needs at least one version, such as {{ tier = 1, allotment = 12 }}."));
    }
    versions.sort_by_key(|version| version.tier);
    let mut inches = |key| table.get(key).and_then(|number| number.decimal(0.0..=MAX_INCHES));
    Effect {
        range: inches("range").unwrap_or(DEFAULT_RANGE),
        thrown: inches("thrown"),
        family: table.line("family").unwrap_or_default(),
        form: table.keyword("form").unwrap_or(Form::Affecting),
        duration,
        targets: table.keyword("targets").unwrap_or(if kind == Kind::Own { Targets::Own } else { Targets::Chosen }),
        resist: if kind == Kind::Resistible { table.need("resist") } else { table.get("resist") }
            .and_then(|attribute| attribute.keyword()),
        stand_in: table.flag("stand_in").unwrap_or(false),
        kind,
        versions,
        id,
    }
}

/// Reads a number, or text in one of the notations that `parse` knows.
fn read_notation<T>(field: &Field<'_>, fixed: fn(i32) -> T, parse: fn(&str) -> Option<T>, wanted: &str) -> Option<T> {
    match field.as_text() {
        Some(text) => parse(text).or_else(|| field.expected(wanted)),
        None => field.number(0..=MAX_AMOUNT).map(fixed),
    }
}

fn read_amount(field: &Field<'_>) -> Option<Amount> {
    read_notation(
        field,
        Amount::Fixed,
        Amount::parse,
        "a number, a scaled amount such as \"6(2)\", or a share such as \"resolve/10\"",
    )
}

/// The entries of a table whose keys are the attributes that Wear lowers.
pub fn worn<'a>(table: &mut Fields<'a>, key: &'static str) -> Vec<(Attribute, Field<'a>)> {
    let entries = table.by_keyword::<Attribute>(key);
    for (attribute, field) in entries.iter().filter(|(attribute, _)| !attribute.wears()) {
        field.fault(format!("`{key}` takes endurance, resolve or passion, not {}.", attribute.word()));
    }
    entries
}

fn read_version(field: &Field<'_>, name: String) -> Version {
    let mut table = field.table();
    let amounts = |entries: Vec<(Attribute, Field<'_>)>| {
        entries.iter().filter_map(|(attribute, field)| Some((*attribute, read_amount(field)?))).collect()
    };
    let wanted = "a number, Compounding such as \"12/7\", or Variable from low to high such as \"10-40\"";
    Version {
        tier: table.number("tier", TIER).unwrap_or(1) as u8,
        name: table.line("name").unwrap_or(name),
        allotment: table
            .need("allotment")
            .and_then(|field| read_notation(&field, Allotment::Fixed, Allotment::parse, wanted))
            .unwrap_or(Allotment::Fixed(0)),
        increase: amounts(table.by_keyword("increase")),
        decrease: amounts(table.by_keyword("decrease")),
        wear: amounts(worn(&mut table, "wear")),
        restore: amounts(worn(&mut table, "restore")),
        falter: table.get("falter").and_then(|field| read_amount(&field)),
        slow: table.get("slow").and_then(|field| read_amount(&field)),
        condition: table.line("condition").map(|condition| fold(&condition)),
        cancels: table.get("cancels").and_then(|field| field.table().need("tier")?.number(TIER)).map(|tier| tier as u8),
        lifts: table.list("lifts").iter().filter_map(|field| field.text().map(fold)).collect(),
        blocks: table.number("blocks", 0..=99).unwrap_or(0) as u32,
    }
}
