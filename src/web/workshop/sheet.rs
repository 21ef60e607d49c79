//! A prepared file as its editor shows it: its values, its faults, and what it can draw on.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};
use veilkeep_campaign::Campaign;
use veilkeep_engine::edit::{self, Step};
use veilkeep_engine::{Error, Fault, Keyword, Screen, Sources, Table, Text, fold, same};

use super::folder::{Folder, Prepared};
use crate::content::{self, PACKS, Shelf};
use crate::games::{Rules, with_game};
use crate::scene::Source;
use crate::{campaign, schema};

pub fn revision(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn entry<'a>(table: &'a Value, key: &str) -> Option<(&'a String, &'a Value)> {
    table.as_object()?.iter().find(|(own, _)| same(own, key))
}

/// A file's game and title, as far as they can be made out.
pub fn heading(file: &Text) -> (Option<Rules>, Option<String>) {
    let values = edit::to_json(file).unwrap_or_default();
    let text = |key| entry(&values, key)?.1.as_str();
    (text("rules").and_then(Rules::named).or_else(|| content::game_of_pack(file)), text("title").map(Into::into))
}

/// What the readers take for `value`: keys and words in their plain spelling, and a list for a lone item.
fn plain(value: Value, shape: &Value, schema: &Value) -> Value {
    let shape = shape["$ref"].as_str().and_then(|path| schema.pointer(&path[1..])).unwrap_or(shape);
    let is_word = |word: &&Value| word.as_str().zip(value.as_str()).is_some_and(|(word, text)| same(word, text));
    if let Some(word) = shape["enum"].as_array().and_then(|words| words.iter().find(is_word)) {
        return word.clone();
    }
    match (value, shape["anyOf"].as_array(), shape.get("items")) {
        (value, Some(options), _) => options.iter().fold(value, |value, shape| plain(value, shape, schema)),
        (Value::Array(items), _, Some(each)) => items.into_iter().map(|item| plain(item, each, schema)).collect(),
        (lone, _, Some(each)) => json!([plain(lone, each, schema)]),
        (Value::Object(keys), ..) => {
            let each = |(key, value): (String, Value)| match entry(&shape["properties"], &key) {
                Some((key, shape)) => (key.clone(), plain(value, shape, schema)),
                None => (key, plain(value, &shape["additionalProperties"], schema)),
            };
            keys.into_iter().map(each).collect()
        }
        (other, ..) => other,
    }
}

/// A fault's path as `values` spell it.
fn plain_path(path: &[Step], mut values: &Value) -> Vec<Step> {
    let step = |step: &Step| {
        let (step, inner) = match step {
            Step::Key(key) => {
                entry(values, key).map_or((step.clone(), &Value::Null), |(key, inner)| (Step::Key(key.clone()), inner))
            }
            Step::Place(place) => (step.clone(), &values[place]),
        };
        values = inner;
        step
    };
    path.iter().map(step).collect()
}

/// Every table of entries in `packs`, a later pack's replacing an earlier one's.
fn library(rules: Rules, packs: &[Text], schema: &Value) -> Value {
    let mut tables: Map<String, Value> = Map::new();
    let mut spellings = std::collections::HashMap::new();
    for pack in std::iter::once(content::core_pack(rules)).chain(packs) {
        let values = plain(edit::to_json(pack).unwrap_or_default(), &schema["$defs"]["pack"], schema);
        for (key, entries) in values.as_object().into_iter().flatten() {
            for (id, value) in entries.as_object().into_iter().flatten() {
                let id = spellings.entry((key.clone(), fold(id))).or_insert(id.clone());
                tables.entry(key).or_insert(json!({}))[&*id] = value.clone();
            }
        }
    }
    tables.into()
}

/// The name and title of each pack that `file` could name.
fn packs_on_offer(folder: &Folder, file: &Prepared, rules: Rules) -> Vec<(String, Option<String>)> {
    let bundled = PACKS.iter().filter_map(|pack| Some((pack.0.to_owned(), content::pack(pack.0)?)));
    let own = folder.list().into_iter().filter(|other| other.is_pack() && other.name != file.name);
    let own = own.filter_map(|pack| Some((pack.named_from(file).to_owned(), pack.read().ok()?)));
    let headed = bundled.chain(own).map(|(name, text)| (name, heading(&text)));
    headed.filter(|(_, (game, _))| *game == Some(rules)).map(|(name, (_, title))| (name, title)).collect()
}

/// The text of a new file. It names the bundled packs, and a scene the user's too, so that its editor has them to offer.
pub fn blank(folder: &Folder, file: &Prepared, rules: Rules) -> String {
    let (title, offered) =
        (if file.is_pack() { "title = \"My book\"\n" } else { "" }, packs_on_offer(folder, file, rules));
    let names = offered.iter().map(|pack| &pack.0).filter(|name| !file.is_pack() || content::pack(name).is_some());
    format!("rules = \"{}\"\n{title}packs = {}\n", rules.word(), names.collect::<toml_edit::Array>())
}

pub fn source(file: &Prepared) -> Source {
    Source::new(&file.path.to_string_lossy())
}

/// The scene as it would open now.
pub fn rehearse<G: Screen>(campaign: &Campaign, file: &Prepared) -> Result<G, Error> {
    Ok(source(file).open(Some(campaign), true)?.table::<G>(0)?.game().clone())
}

fn examine<G: Screen>(campaign: &Campaign, file: &Prepared, sources: Sources, sheet: &mut Value) -> Result<(), Error> {
    if file.is_pack() {
        return G::check_packs(&[sources.packs, vec![sources.scene]].concat());
    }
    let story = source(file).story::<G>(campaign)?;
    let members = campaign::members_of(&story, G::is_player).into_iter();
    sheet["roster"] = members.map(|(id, name, player)| json!({ "id": id, "name": name, "player": player })).collect();
    let table = Table::open(&sources, &story, 0)?;
    (sheet["state"], sheet["view"]) = (table.game().json(), table.game().view(true));
    Ok(())
}

fn fill_in(campaign: &Campaign, folder: &Folder, file: &Prepared, text: &Text, sheet: &mut Value) -> Result<(), Error> {
    let Some(rules) = heading(text).0 else {
        return Sources::gather::<Rules>(text.clone(), Shelf::Beside.finder()).map(drop);
    };
    let schema = schema::of(rules);
    let shape = if file.is_pack() { &schema["$defs"]["pack"] } else { &schema };
    sheet["values"] = plain(edit::to_json(text)?, shape, &schema);
    let sources = Sources::with_packs(text.clone(), Shelf::Beside.finder());
    sheet["library"] = library(rules, sources.as_ref().map_or(&[], |sources| &sources.packs), &schema);
    (sheet["rules"], sheet["packs"]) = (json!(rules), json!(packs_on_offer(folder, file, rules)));
    sheet["schema"] = if file.is_pack() { veilkeep_engine::schema::for_packs(&schema) } else { schema };
    with_game!(rules, G => examine::<G>(campaign, file, sources?, sheet))
}

/// A file with faults is shown all the same, since the editor is where they are mended.
pub fn of(campaign: &Campaign, folder: &Folder, file: &Prepared) -> Result<Value, Error> {
    let text = file.read()?;
    let played = if file.is_pack() { None } else { source(file).held_in(campaign)? };
    let mut sheet = json!({
        "file": file.name, "path": text.name, "pack": file.is_pack(), "text": text.text,
        "revision": revision(&text.text), "played": played.map(|scene| scene.present),
        "rules": null, "schema": null, "values": null, "state": null, "view": null,
        "library": {}, "packs": [], "roster": [],
    });
    let faults = match fill_in(campaign, folder, file, &text, &mut sheet) {
        Ok(()) => Vec::new(),
        Err(Error::Scene(faults)) => faults,
        Err(other) => return Err(other),
    };
    let placed = |fault: &Fault| match fault.file == text.name {
        true => {
            json!({ "message": fault.message, "line": fault.line, "path": plain_path(&fault.path, &sheet["values"]) })
        }
        false => json!({ "message": fault.to_string(), "line": null, "path": ["packs"] }),
    };
    sheet["faults"] = faults.iter().map(placed).collect();
    Ok(sheet)
}
