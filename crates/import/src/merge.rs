//! Laying imported characters over a scene file, and leaving the rest of it as the GM wrote it.

use toml_edit::{Item, TableLike};
use veilkeep_engine::edit::{self, get, part, spelt};
use veilkeep_engine::{Error, Game, Keyword, MAX_CHARACTERS, Text, fold, same};
use veilkeep_intrigue::{Attribute, Intrigue};

use crate::character::Character;
use crate::ids::id_of;
use crate::table::{empty_cast, table};

/// Keys that an import only fills in: once they are in the scene, they are the GM's.
const GMS_OWN: [&str; 3] = ["name", "player", "notes"];
/// Keys, beside the attributes, that go when the import has none, since it then means the default.
const LAPSING: [&str; 4] = ["void_points", "minion", "prepared", "conditions"];

/// A scene file with characters imported into it.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The whole file.
    pub text: String,
    /// The ids of the new characters.
    pub added: Vec<String>,
    /// The ids, as the scene has them, of those whose sheets were updated.
    pub updated: Vec<String>,
}

fn remove_where(table: &mut dyn TableLike, is_stale: impl Fn(&str) -> bool) {
    let stale: Vec<String> = table.iter().map(|(key, _)| key).filter(|key| is_stale(key)).map(Into::into).collect();
    stale.iter().for_each(|key| _ = table.remove(key));
}

/// Sets a key in place, so that its comments stay. A table is laid over the old one key by key.
fn lay(table: &mut dyn TableLike, key: &str, new: &Item) {
    let Some(old) = table.get_mut(&spelt(table, key)) else {
        table.insert(key, new.clone());
        return;
    };
    if let (Some(inner), Some(new)) = (old.as_table_like_mut(), new.as_table_like()) {
        let before = inner.len();
        new.iter().for_each(|(key, new)| lay(inner, key, new));
        if inner.len() > before {
            edit::respace(old);
        }
    } else if let Ok(value) = new.clone().into_value() {
        edit::set(table, key, value);
    }
}

fn update(old: &mut dyn TableLike, character: &Character) {
    let mut character = character.clone();
    if get(old, "kind").and_then(Item::as_str).is_some_and(|kind| same(kind, "spirit")) {
        character.make_spirit();
    }
    let new = table(&character);
    let lapsing = || LAPSING.into_iter().chain(Attribute::ALL.iter().map(|attribute| attribute.word()));
    remove_where(old, |key| lapsing().any(|lapses| same(lapses, key) && !new.contains_key(lapses)));
    if let Some(traits) = part(old, "traits") {
        remove_where(traits, |id| !character.traits.contains_key(&fold(id)));
    }
    if let Some(learned) = part(old, "learned") {
        remove_where(learned, |id| !character.techniques.contains_key(&fold(id)));
    }
    // Items that only the scene has stay, since an objective may name one.
    for item in character.items.iter().filter(|item| item.quantity == 1) {
        if let Some(held) = part(old, "items").and_then(|items| part(items, &item.id)) {
            remove_where(held, |key| same(key, "quantity"));
        }
    }
    for (key, value) in &new {
        // Dotted keys with nothing left under them would vanish, and so clear nothing in a campaign.
        if part(old, key).is_some_and(|part| part.is_empty() && part.is_dotted()) {
            remove_where(old, |own| same(own, key));
        }
        if !(GMS_OWN.contains(&key) && get(old, key).is_some()) {
            lay(old, key, value);
        }
    }
}

/// The scene's id for a character: their own, or else the one that the GM gave to someone of their name.
fn place_of(cast: &dyn TableLike, character: &Character, all: &[Character]) -> Option<String> {
    let is_renamed = |(id, sheet): &(&str, &Item)| {
        let name = sheet.as_table_like().and_then(|sheet| get(sheet, "name")?.as_str());
        name.is_some_and(|name| id_of(name) == character.id) && !all.iter().any(|other| same(&other.id, id))
    };
    Some(spelt(cast, &character.id))
        .filter(|id| cast.contains_key(id))
        .or_else(|| cast.iter().find(is_renamed).map(|(id, _)| id.into()))
}

/// Adds characters to an Otherworldly Encounter. One who is there already, by id or by name, has their sheet updated
/// and keeps every key that is not part of it. Comments and layout stay. The scene need not be complete.
pub fn merge(scene: &Text, characters: &[Character]) -> Result<Merged, Error> {
    let refuse = |why: String| Error::Input(format!("Cannot import into {}: {why}.", scene.name));
    let mut document = edit::open(scene)?;
    let rules = get(document.as_table(), "rules").and_then(Item::as_str);
    if !rules.is_some_and(|rules| same(rules, Intrigue::RULES)) {
        return Err(refuse(format!("these characters need a scene with `rules = \"{}\"`", Intrigue::RULES)));
    }
    if get(document.as_table(), "characters").is_none() {
        document["characters"] = empty_cast().into();
    }
    let cast =
        part(document.as_table_mut(), "characters").ok_or_else(|| refuse("`characters` is not a table".into()))?;
    let (mut added, mut updated) = (Vec::new(), Vec::new());
    for character in characters {
        if let Some(id) = place_of(cast, character, characters) {
            update(part(cast, &id).ok_or_else(|| refuse(format!("`characters.{id}` is not a table")))?, character);
            updated.push(id);
        } else if cast.len() < MAX_CHARACTERS {
            cast.insert(&character.id, table(character).into());
            added.push(character.id.clone());
        } else {
            return Err(refuse(format!("a scene holds at most {MAX_CHARACTERS} characters, so choose fewer")));
        }
    }
    Ok(Merged { text: edit::close(&document, scene)?, added, updated })
}
