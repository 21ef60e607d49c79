//! Changing a scene or pack file, and leaving its comments, order and spelling as they were written.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::{Document, Error, MAX_FILE_BYTES, Text, same};

/// No key of any file lies deeper.
const MAX_PATH: usize = 8;
const MAX_CHANGES: usize = 2000;

/// One step on the way to a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    /// A place in a list, from 0.
    Place(usize),
    /// A key of a table.
    Key(String),
}

/// A new value for one place in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// Where. The place after a list's last adds to it.
    pub path: Vec<Step>,
    /// What. `null` removes what is there.
    pub value: Json,
}

/// Parses a file so that it can be changed.
pub fn open(file: &Text) -> Result<DocumentMut, Error> {
    // The scene reader words a syntax error as everywhere else.
    Document::parse(file)?;
    file.text.parse().map_err(|why| Error::Input(format!("{}: {why}", file.name)))
}

/// The new text of `file`, with the line ends that it had.
pub fn close(document: &DocumentMut, file: &Text) -> Result<String, Error> {
    let mut text = document.to_string();
    if file.text.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::Input(format!("{} would pass the limit of {} MB.", file.name, MAX_FILE_BYTES >> 20)));
    }
    // A value can be nested more deeply than a file may be, and the file must still open.
    let changed = Text { name: file.name.clone(), text };
    Document::parse(&changed)?;
    Ok(changed.text)
}

/// `key` as `table` spells it, since capitals and accents do not tell keys apart.
pub fn spelt(table: &dyn TableLike, key: &str) -> String {
    let own = || table.iter().map(|(own, _)| own).find(|own| same(own, key));
    if table.contains_key(key) { key } else { own().unwrap_or(key) }.into()
}

/// What is under `key`, however it is spelt.
pub fn get<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.get(&spelt(table, key))
}

/// The table under `key`, if there is one.
pub fn part<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    table.get_mut(&spelt(table, key))?.as_table_like_mut()
}

/// Sets a key where it stands, so that its comments stay.
pub fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let key = spelt(table, key);
    match table.get_mut(&key) {
        Some(old) => replace(old, value.into()),
        None => _ = table.insert(&key, Item::Value(value.into())),
    }
}

/// The table under `key`, which replaces any other value there. It gets a header once it has keys of its own.
pub fn section<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    let key = spelt(table, key);
    if !table.get(&key).is_some_and(Item::is_table_like) {
        let mut new = Table::new();
        new.set_implicit(true);
        table.insert(&key, new.into());
    }
    table.get_mut(&key).and_then(Item::as_table_like_mut).expect("it has just been made a table")
}

/// Spaces a one-line table again after its keys change, or the space before its brace would end up before a comma.
pub fn respace(item: &mut Item) {
    if let Some(inline) = item.as_inline_table_mut().filter(|inline| !inline.to_string().trim().contains('\n')) {
        inline.fmt();
    }
}

fn replace(old: &mut Item, mut new: Value) {
    if let Some(old) = old.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *old = Item::Value(new);
}

fn to_toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => one_a_line(items.iter().filter_map(to_toml).collect()).into(),
        Json::Object(keys) => {
            keys.iter().filter_map(|(key, value)| Some((key, to_toml(value)?))).collect::<InlineTable>().into()
        }
    })
}

/// Gives each table in a list a line of its own, unless it has one.
fn one_a_line(mut list: Array) -> Array {
    let starts_line =
        |item: &Value| item.decor().prefix().and_then(|raw| raw.as_str()).is_some_and(|raw| raw.contains('\n'));
    if list.iter().any(Value::is_inline_table) && !list.iter().all(starts_line) {
        list.iter_mut().filter(|item| !starts_line(item)).for_each(|item| item.decor_mut().set_prefix("\n  "));
        list.set_trailing_comma(true);
        if !list.trailing().as_str().is_some_and(|raw| raw.contains('\n')) {
            list.set_trailing("\n");
        }
    }
    list
}

/// A file's values, with nothing checked.
pub fn to_json(file: &Text) -> Result<Json, Error> {
    Document::parse(file)?;
    // Text of several lines is the same whatever line ends its file has.
    toml::from_str(&file.text.replace("\r\n", "\n"))
        .map_err(|why| Error::Input(format!("{}: {}.", file.name, why.message().trim_end())))
}

/// The text of `file` after `changes`.
pub fn apply(file: &Text, changes: &[Change]) -> Result<String, Error> {
    if changes.len() > MAX_CHANGES {
        return Err(Error::Input(format!("A file takes at most {MAX_CHANGES} changes at once.")));
    }
    let mut document = open(file)?;
    for Change { path, value } in changes {
        let fits = matches!(path.first(), Some(Step::Key(_))) && path.len() <= MAX_PATH;
        if !(fits && put(document.as_item_mut(), path, to_toml(value), 0)) {
            return Err(Error::Input(format!("{} has no place {}.", file.name, serde_json::json!(path))));
        }
    }
    close(&document, file)
}

/// Tells whether there is such a place.
fn put(item: &mut Item, path: &[Step], value: Option<Value>, depth: usize) -> bool {
    match (path, value) {
        ([], Some(value)) => replace(item, value),
        ([], None) => return false,
        ([Step::Key(key), rest @ ..], value) => return put_in_table(item, key, rest, value, depth),
        ([Step::Place(place), rest @ ..], value) => return put_in_list(item, *place, rest, value, depth),
    }
    true
}

fn put_in_table(item: &mut Item, key: &str, rest: &[Step], value: Option<Value>, depth: usize) -> bool {
    // As people write them, the tables of a file and their entries have headers, and deeper ones are on one line.
    let gets_header = depth < 2 && item.as_table().is_some_and(|table| !table.is_dotted());
    if value.is_some() && !item.is_table_like() {
        replace(item, InlineTable::new().into());
    }
    let Some(table) = item.as_table_like_mut() else { return true };
    let (key, before) = (spelt(table, key), table.len());
    let fits = match (table.get_mut(&key), rest, value) {
        (None, _, None) => true,
        (Some(_), [], None) => table.remove(&key).is_some(),
        (Some(old), rest, value) if !(rest.is_empty() && old.is_table()) => {
            let fits = put(old, rest, value, depth + 1);
            if depth > 0 {
                keep_if_emptied(old);
            }
            fits
        }
        (_, [], Some(Value::InlineTable(keys))) if gets_header => {
            table.insert(&key, keys.into_table().into());
            true
        }
        (_, rest, value) => {
            let mut new = match rest.first() {
                Some(Step::Key(_)) if gets_header => Item::Table(Table::new()),
                _ => Item::None,
            };
            let fits = put(&mut new, rest, value, depth + 1);
            if let Some(new) = new.as_table_mut() {
                new.set_implicit(depth == 0);
            }
            if fits {
                table.insert(&key, new);
            }
            fits
        }
    };
    if table.len() != before {
        respace(item);
    }
    fits
}

/// A table or a list that is written only through its entries would go with the last of them.
fn keep_if_emptied(item: &mut Item) {
    match item {
        Item::Table(table) if table.is_empty() && table.is_dotted() => *item = Item::Value(InlineTable::new().into()),
        Item::Table(table) if table.is_empty() => table.set_implicit(false),
        Item::Value(Value::InlineTable(table)) if table.is_empty() => table.set_dotted(false),
        Item::ArrayOfTables(tables) if tables.is_empty() => *item = Item::Value(Array::new().into()),
        _ => {}
    }
}

fn put_in_list(item: &mut Item, place: usize, rest: &[Step], value: Option<Value>, depth: usize) -> bool {
    if !item.is_array() && !item.is_array_of_tables() {
        // A lone value counts as a list of one.
        let lone = item.clone().into_value().ok().map(|lone| lone.decorated("", ""));
        replace(item, lone.into_iter().collect::<Array>().into());
    }
    match (item, rest, value) {
        (Item::ArrayOfTables(tables), [], value) if place <= tables.len() => match (value, tables.get_mut(place)) {
            (Some(Value::InlineTable(keys)), Some(old)) => *old = keys.into_table(),
            (Some(Value::InlineTable(keys)), None) => tables.push(keys.into_table()),
            (None, Some(_)) => _ = tables.remove(place),
            _ => return false,
        },
        (Item::Value(Value::Array(list)), [], Some(value)) if place == list.len() => {
            list.push(value);
            *list = one_a_line(std::mem::take(list));
        }
        (Item::Value(Value::Array(list)), [], None) if place < list.len() => _ = list.remove(place),
        (list, rest, value) => return list.get_mut(place).is_some_and(|item| put(item, rest, value, depth + 1)),
    }
    true
}
