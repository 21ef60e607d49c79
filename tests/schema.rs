//! The JSON Schemas against the readers, and against the bundled files.

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use common::Home;
use serde_json::{Map, Value, json};
use veilkeep_engine::{Error, Game, Sources, Table, Text};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

/// Makes a whole file around a value.
type Around<'a> = &'a dyn Fn(Value) -> Value;

/// Opens a scene, and gives its faults.
type Faults = fn(&Sources) -> String;

/// Writes files from a schema, and sees what the reader makes of them.
struct Probe {
    schema: Value,
    faults: Faults,
    in_pack: bool,
    tables: usize,
}

fn faults<G: Game>(sources: &Sources) -> String {
    match Table::<G>::open(sources, &[], 0) {
        Ok(_) => String::new(),
        Err(faults @ Error::Scene(_)) => faults.to_string(),
        Err(other) => panic!("{other}"),
    }
}

fn members(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Probe {
    fn resolve(&self, shape: &Value) -> Value {
        shape["$ref"].as_str().map_or(shape, |path| self.schema.pointer(&path[1..]).unwrap()).clone()
    }

    /// The least that fits a shape.
    fn sample(&self, shape: &Value) -> Value {
        let shape = self.resolve(shape);
        match shape["type"].as_str() {
            None => self.sample(&shape["anyOf"][0]),
            Some("object") => members(&shape["required"])
                .map(|key| key.as_str().unwrap())
                .map(|key| (key.to_owned(), self.sample(&shape["properties"][key])))
                .collect::<Map<_, _>>()
                .into(),
            Some("array") => {
                vec![self.sample(&shape["items"]); shape["minItems"].as_u64().unwrap_or(0) as usize].into()
            }
            Some("string") => shape["enum"].get(0).cloned().unwrap_or(json!("word")),
            Some("boolean") => json!(true),
            _ => shape["minimum"].clone(),
        }
    }

    fn read(&self, file: &Value) -> String {
        let text = |name: &str, file: &Value| Text { name: name.into(), text: toml::to_string(file).unwrap() };
        (self.faults)(&match self.in_pack {
            true => Sources { scene: text("scene", &self.sample(&self.schema)), packs: vec![text("pack", file)] },
            false => Sources { scene: text("scene", file), packs: Vec::new() },
        })
    }

    fn walk(&mut self, shape: &Value, path: &str, key: &str, around: Around<'_>) {
        let shape = self.resolve(shape);
        members(&shape["anyOf"]).for_each(|option| self.walk(option, path, key, around));
        if shape["properties"].is_object() {
            self.walk_table(&shape, path, around);
        } else if shape["additionalProperties"].is_object() {
            self.walk(&shape["additionalProperties"], path, "entry", &|value| around(json!({ "entry": value })));
        } else if shape["items"].is_object() {
            let length = shape["minItems"].as_u64().unwrap_or(1) as usize;
            self.walk(&shape["items"], path, key, &|value| around(vec![value; length].into()));
        } else if shape["type"].is_string() {
            let objects = |value: &Value| {
                let faults = self.read(&around(value.clone()));
                faults.contains(&format!("`{key}` should be")) || faults.contains(&format!("choice for `{key}`"))
            };
            let limits = || {
                [("minimum", -1.0), ("maximum", 1.0)]
                    .into_iter()
                    .filter_map(|(end, step)| Some((shape.get(end)?, step)))
            };
            for good in members(&shape["enum"]).chain(limits().map(|(limit, _)| limit)).chain([&self.sample(&shape)]) {
                assert!(shape["examples"].is_array() || !objects(good), "{path} refuses {good}");
            }
            members(&shape["examples"]).for_each(|good| assert!(!objects(good), "{path} refuses {good}"));
            for (limit, step) in limits() {
                assert!(objects(&json!(limit.as_f64().unwrap() + step)), "{path} takes more than {limit}");
            }
        }
    }

    fn walk_table(&mut self, shape: &Value, path: &str, around: Around<'_>) {
        self.tables += 1;
        let least = self.sample(shape);
        let with = |key: &str, value: Value| {
            let mut table = least.clone();
            table[key] = value;
            around(table)
        };

        let listed: BTreeSet<&str> = shape["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        // A key that is like no other draws the list of those that the reader takes.
        let faults = self.read(&with("qqqqqqqq", json!(1)));
        let choices = faults.lines().find_map(|fault| fault.split_once("`qqqqqqqq`. Choose from: "));
        let taken = choices.unwrap_or_else(|| panic!("{path}: {faults}")).1.trim_end_matches('.').split(", ");
        // The War's reader asks for every attribute under `wear` and `restore`, to say why three do not belong.
        let wearable = |key: &&str| !(path.ends_with("wear") || path.ends_with("restore")) || listed.contains(key);
        // So does the reader of a ready character for these two.
        let taken = taken.filter(|key| path != "pack.characters" || !["like", "fresh"].contains(key));
        assert_eq!(taken.filter(wearable).collect::<BTreeSet<_>>(), listed, "{path}");
        for key in listed {
            let property = &shape["properties"][key];
            assert!(property["title"].is_string() && property["description"].is_string(), "{path}.{key}");
            if least.get(key).is_some() && key != "rules" {
                let mut lacking = least.clone();
                lacking.as_object_mut().unwrap().remove(key);
                assert!(
                    self.read(&around(lacking)).contains(&format!("a value for `{key}`")),
                    "{path}.{key} is optional"
                );
            }
            self.walk(property, &format!("{path}.{key}"), key, &|value| with(key, value));
        }
    }
}

#[test]
fn the_schemas_and_the_readers_agree_on_keys_words_and_ranges() {
    let games: [(Value, Faults); 2] =
        [(veilkeep_intrigue::schema(), faults::<Intrigue>), (veilkeep_war::schema(), faults::<War>)];
    for (schema, faults) in games {
        let mut probe = Probe { schema: schema.clone(), faults, in_pack: false, tables: 0 };
        probe.walk(&schema, "scene", "", &|file| file);
        probe.in_pack = true;
        probe.walk(&schema["$defs"]["pack"], "pack", "", &|file| file);
        assert!(probe.tables >= 15, "only {} tables", probe.tables);
    }
}

#[test]
fn a_characters_defaults_are_those_of_the_state() {
    let war = "characters.a = { side = 'holy', might = 1, control = 1, swiftness = 1, \
        endurance = 1, resolve = 1, passion = 1 }";
    let games = [
        (veilkeep_intrigue::schema(), common::open::<Intrigue>("characters.a.rings = {}", 0).game().json()),
        (veilkeep_war::schema(), common::open::<War>(war, 0).game().json()),
    ];
    for (schema, state) in games {
        let keys = schema["$defs"]["character"]["properties"].as_object().unwrap();
        let pairs = keys
            .iter()
            .filter_map(|(key, shape)| Some((key, shape.get("default")?, state["characters"]["a"].get(key)?)));
        let pairs: Vec<_> = pairs.filter(|(_, default, _)| !default.is_array()).collect();
        assert!(pairs.len() >= 5);
        pairs.into_iter().for_each(|(key, default, value)| assert_eq!(default, value, "{key}"));
    }
}

/// What is wrong with a file, by the schema that the command line prints for it.
fn validate(text: &str, flag: &str) -> Result<(), String> {
    let file: Value = toml::from_str(text).unwrap();
    let schema = Home::new().run(&format!("schema {} {flag}", file["rules"].as_str().unwrap()), "").ok().json();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:veilkeep", schema).unwrap();
    let compiled = compiler.compile("urn:veilkeep", &mut schemas).unwrap();
    schemas.validate(&file, compiled).map_err(|why| format!("{why:#}"))
}

#[test]
fn the_bundled_scenes_and_packs_are_valid() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (folder, flag) in [
        ("content/scenes", ""),
        ("content/packs", "--pack"),
        ("crates/intrigue/packs", "--pack"),
        ("crates/war/packs", "--pack"),
    ] {
        for file in std::fs::read_dir(root.join(folder)).unwrap().map(|file| file.unwrap().path()) {
            assert_eq!(validate(&std::fs::read_to_string(&file).unwrap(), flag), Ok(()), "{}", file.display());
        }
    }
}

#[test]
fn a_misspelt_key_or_game_is_refused() {
    assert!(validate(&common::WEIR.replace("stance", "stanse"), "").unwrap_err().contains("stanse"));
    Home::new().run("schema spiritual", "").fails(2, "Did you mean `spiritual-effects`?");
}
