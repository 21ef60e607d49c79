//! Building the JSON Schemas of scene and pack files, from the keywords and ranges that the readers use.
//!
//! A schema gives each key its plain spelling, though the readers also take capitals, and a lone value for a list.
//! It adds four annotations for editors:
//!
//! - `x-ref`: the string is the id of an entry in the table of this name. On a table, its keys can be.
//! - `x-group`: the key is seldom wanted, and is offered under this heading.
//! - `x-required-if-new`: keys that a character needs, unless `like` or an earlier scene gives them.
//! - `x-multiline`: the text can be long.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use crate::{Game, Keyword, Play};

/// What a value may be.
#[derive(Clone, Debug)]
pub struct Shape(Value);

/// A key of a table, with its title and description.
#[derive(Clone, Debug)]
pub struct Key {
    name: &'static str,
    shape: Shape,
    required: bool,
}

impl Shape {
    /// With one more schema keyword.
    #[must_use]
    pub fn with(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        self.0[keyword] = value.into();
        self
    }

    /// With the value that it has when left out.
    #[must_use]
    pub fn default(self, value: impl Into<Value>) -> Self {
        self.with("default", value)
    }

    /// This or `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self(json!({ "anyOf": [self.0, other.0] }))
    }

    /// A list of these.
    #[must_use]
    pub fn list(self) -> Self {
        Self(json!({ "type": "array", "items": self.0 }))
    }

    /// A table of these, by id.
    #[must_use]
    pub fn by_id(self) -> Self {
        Self(json!({ "type": "object", "additionalProperties": self.0 }))
    }
}

/// A key that may be left out.
pub fn key(name: &'static str, title: &str, shape: Shape, description: &str) -> Key {
    Key { name, shape: shape.with("title", title).with("description", description), required: false }
}

/// A key that must be there.
pub fn need(name: &'static str, title: &str, shape: Shape, description: &str) -> Key {
    Key { required: true, ..key(name, title, shape, description) }
}

/// A key for each `K`. A `{}` in the description stands for its title.
pub fn each<K: Keyword>(shape: &Shape, description: &str) -> Vec<Key> {
    let one =
        |member: &K| key(member.word(), &member.title(), shape.clone(), &description.replace("{}", &member.title()));
    K::ALL.iter().map(one).collect()
}

/// Marks `keys` as seldom wanted, unless they are already.
pub fn group(heading: &str, keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let mark = |key: Key| if key.shape.0.get("x-group").is_some() { key } else { key.under(heading) };
    keys.into_iter().map(mark).collect()
}

impl Key {
    /// Marks it as seldom wanted.
    #[must_use]
    pub fn under(self, heading: &str) -> Self {
        Self { shape: self.shape.with("x-group", heading), ..self }
    }

    /// How it is typed.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// A table with these keys and no others.
pub fn table(keys: impl IntoIterator<Item = Key>) -> Shape {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for key in keys {
        required.extend(key.required.then_some(key.name));
        properties.insert(key.name.into(), key.shape.0);
    }
    let shape = Shape(json!({ "type": "object", "properties": properties, "additionalProperties": false }));
    if required.is_empty() { shape } else { shape.with("required", required) }
}

/// One line of text.
pub fn text() -> Shape {
    Shape(json!({ "type": "string" }))
}

/// Text that can run to a paragraph.
pub fn prose() -> Shape {
    text().with("x-multiline", true)
}

/// The id of an entry in the table of this name.
pub fn id_in(table: &str) -> Shape {
    text().with("x-ref", table)
}

/// `true` or `false`, with its default.
pub fn flag(default: bool) -> Shape {
    Shape(json!({ "type": "boolean", "default": default }))
}

/// A whole number.
pub fn number(range: RangeInclusive<i32>) -> Shape {
    Shape(json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }))
}

/// Any number.
pub fn decimal(range: RangeInclusive<f64>) -> Shape {
    Shape(json!({ "type": "number", "minimum": range.start(), "maximum": range.end() }))
}

/// One of these words.
pub fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Shape {
    text().with("enum", Vec::from_iter(words))
}

/// One of the `K`s.
pub fn keyword<K: Keyword>() -> Shape {
    words(K::ALL.iter().map(|member| member.word()))
}

/// One of the `K`s, with its default.
pub fn keyword_or<K: Keyword>(default: K) -> Shape {
    keyword::<K>().default(default.word())
}

/// The shape that `$defs` has under this name.
pub fn defined(name: &str) -> Shape {
    Shape(json!({ "$ref": format!("#/$defs/{name}") }))
}

/// The keys that say who a character is, in either game.
pub fn identity_keys() -> Vec<Key> {
    vec![
        key("name", "Name", text(), "What they are called. Without one, their id."),
        key("player", "Player's character", flag(false), "A player runs them."),
        key("play", "Play", keyword_or(Play::Skilled), "How forecasts and `auto` play them.").under("In this scene"),
    ]
}

/// The keys that say how a character enters a scene, in either game.
pub fn entrance_keys() -> Vec<Key> {
    group(
        "In this scene",
        [
            key("like", "Like", id_in("ready"), "A pack's ready character, who fills in every key left out here."),
            key("fresh", "Fresh", flag(false), "They bring nothing from earlier scenes."),
            key("present", "Present", flag(true), "Without this, they stay out until they `join`."),
            key("hidden", "Hidden", flag(false), "The players have not seen them."),
            key("revealed", "Revealed", flag(false), "The players may see their numbers."),
        ],
    )
}

/// What one game's files hold, beyond the keys that every scene and pack has.
pub struct Files {
    /// Keys of a scene alone.
    pub scene: Vec<Key>,
    /// Keys of a pack alone.
    pub pack: Vec<Key>,
    /// Keys of both.
    pub shared: Vec<Key>,
    /// A character's keys.
    pub character: Vec<Key>,
    /// Those of them that a new character needs.
    pub needed_if_new: Vec<&'static str>,
    /// Further shapes for [`defined`].
    pub definitions: Vec<(&'static str, Shape)>,
}

impl Files {
    /// The schema of a scene. That of a pack is under `$defs/pack`.
    pub fn schema<G: Game>(self) -> Value {
        let (game, about) = (|| words([G::RULES]), "The game that the file is for.");
        let packs = || {
            key("packs", "Packs", id_in("packs").list(), "Shared content. A later one overrides an earlier one by id.")
        };
        let lesson = table([
            key(
                "rule",
                "Rule",
                words(G::REFERENCE.iter().map(|rule| rule.id)),
                "The rule that brings it up. Without one, the opening does.",
            ),
            need("text", "Text", prose(), "What to say about it."),
        ]);
        let scene = [
            need("rules", "Rules", game(), about),
            key("title", "Title", text(), "What the scene is called."),
            key("notes", "Notes", prose(), "What the GM sees at the start."),
            packs(),
            need("characters", "Characters", defined("character").by_id(), "Everyone in the scene."),
        ];
        let lessons =
            key("lessons", "Lessons", lesson.list(), "Notes shown when a rule first comes into play.").under("Words");
        let pack = [
            key("rules", "Rules", game(), about),
            key("title", "Title", text(), "What the pack is called."),
            packs(),
            key(
                "characters",
                "Ready characters",
                defined("ready").by_id(),
                "Characters that a scene can take with `like`.",
            ),
        ];
        let ready = self.character.iter().filter(|key| !["like", "fresh"].contains(&key.name)).cloned();
        let definitions = [
            ("ready", table(ready).with("x-required-if-new", self.needed_if_new.clone())),
            ("character", table(self.character).with("x-required-if-new", self.needed_if_new)),
            (
                "pack",
                table(pack.into_iter().chain(self.pack).chain(self.shared.clone()))
                    .with("title", format!("{} pack", G::NAME)),
            ),
        ];
        let definitions =
            definitions.into_iter().chain(self.definitions).map(|(name, shape)| (name.to_owned(), shape.0));
        let scene = table(scene.into_iter().chain(self.scene).chain(self.shared).chain([lessons]));
        let scene = scene.with("title", format!("{} scene", G::NAME)).with("$defs", Map::from_iter(definitions));
        scene.with("$schema", "https://json-schema.org/draft/2020-12/schema").0
    }
}

/// The schema of a pack, from that of a scene.
pub fn for_packs(scene: &Value) -> Value {
    let pack = Shape(scene["$defs"]["pack"].clone());
    pack.with("$defs", scene["$defs"].clone()).with("$schema", scene["$schema"].clone()).0
}
