//! A character as a table of a scene file.

use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};
use veilkeep_engine::Keyword;
use veilkeep_intrigue::Ring;

use crate::character::{Character, Given};

fn number(number: i32) -> Value {
    i64::from(number).into()
}

/// A flag that is worth writing only when it is set.
fn flag(set: bool) -> Option<Value> {
    set.then(|| true.into())
}

fn text(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| text.into())
}

fn inline<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Value {
    entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect::<InlineTable>().into()
}

fn numbers<'a>(entries: impl IntoIterator<Item = (&'a str, i32)>) -> Option<Value> {
    let table: InlineTable = entries.into_iter().map(|(key, value)| (key, number(value))).collect();
    (!table.is_empty()).then(|| table.into())
}

/// An entry a line, with dotted keys: under a header of their own they would swallow any key typed after them.
/// An empty table is written too, since it clears what an earlier scene gave.
fn dotted<'a>(entries: impl Iterator<Item = (&'a String, Value)>) -> Item {
    let mut table: Table = entries.map(|(key, value)| (key.as_str(), value)).collect();
    table.set_dotted(true);
    if table.is_empty() { InlineTable::new().into() } else { table.into() }
}

pub fn table(sheet: &Character) -> Table {
    let skills = sheet.skills.iter().map(|(skill, &rank)| (skill.word(), rank));
    let groups = sheet.groups.iter().map(|(group, &rank)| (group.word(), rank));
    let demeanor = |changes: [i32; 5]| numbers(Ring::ALL.iter().map(|ring| ring.word()).zip(changes));
    let mut keys = vec![
        ("name", text(&sheet.name)),
        ("player", flag(sheet.player)),
        ("kind", sheet.spirit.then(|| "spirit".into())),
        ("minion", flag(sheet.minion)),
        ("rings", numbers(Ring::ALL.iter().map(|ring| ring.word()).zip(sheet.ring_values().map(i32::from)))),
        ("skills", numbers(skills.chain(groups))),
        ("ranks", numbers(sheet.ranks.iter().map(|(&key, &rank)| (key, rank)))),
    ];
    keys.extend(sheet.given.iter().map(|(attribute, &given)| match given {
        Given::Number(value) => (attribute.word(), Some(number(value))),
        Given::Unlimited => (attribute.word(), text("unlimited")),
    }));
    keys.push(("demeanor", sheet.demeanor.and_then(demeanor)));
    keys.extend(sheet.numbers.iter().map(|&(key, value)| (key, Some(number(value)))));
    keys.extend([
        ("stance", sheet.stance.map(|ring| ring.word().into())),
        ("prepared", (sheet.prepared == Some(false)).then(|| false.into())),
        ("conditions", (!sheet.conditions.is_empty()).then(|| sheet.conditions.iter().map(|on| on.word()).collect())),
        ("way_of_names", flag(sheet.way_of_names)),
        ("notes", text(&sheet.notes)),
    ]);
    let mut table: Table = keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();

    table["traits"] = dotted(sheet.traits.iter().filter_map(|(id, (_, kind))| Some((id, (*kind)?.word().into()))));
    table["learned"] = dotted(sheet.techniques.iter().map(|(id, technique)| {
        let keys = [
            ("name", text(&technique.name)),
            ("type", text(&technique.category)),
            ("ring", technique.ring.map(|ring| ring.word().into())),
            ("rank", technique.rank.map(number)),
        ];
        (id, inline(keys))
    }));
    if !sheet.items.is_empty() {
        table["items"] = dotted(sheet.items.iter().map(|item| {
            let keys = [
                ("name", text(&item.name)),
                ("rarity", item.rarity.map(number)),
                ("quantity", (item.quantity != 1).then(|| number(item.quantity))),
                ("sacred", flag(item.sacred)),
                ("unholy", flag(item.unholy)),
            ];
            (&item.id, inline(keys))
        }));
    }
    table
}

/// A `characters` table with no header of its own.
pub fn empty_cast() -> Table {
    let mut cast = Table::new();
    cast.set_implicit(true);
    cast
}

pub fn write(characters: &[Character]) -> String {
    let one = |character: &Character| {
        let mut document = DocumentMut::new();
        document["characters"] = empty_cast().into();
        document["characters"][&character.id] = table(character).into();
        document.to_string()
    };
    characters.iter().map(one).collect::<Vec<_>>().join("\n")
}
