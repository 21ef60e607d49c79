//! What the tests start from: the project's own files, and scenes drawn at random from its packs.

use std::path::{Path, PathBuf};

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use veilkeep_engine::{Dice, Error, Game, Sources, Table, Text, edit};
use veilkeep_intrigue::Intrigue;

/// A file of the project, which the fuzzing crate is a folder of.
fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|root| root.join(name)).find(|path| path.exists()).unwrap()
}

pub fn file(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// The files in a folder, by name.
pub fn folder(name: &str) -> Vec<String> {
    let mut paths: Vec<_> = path(name).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

pub fn text(text: &str) -> Text {
    Text { name: "file.toml".into(), text: text.into() }
}

/// A file with its packs. It can name the bundled ones and no other file.
pub fn sources(file: &str) -> Result<Sources, Error> {
    let find = |name: &str, _: &Text| {
        let mut packs = path("content/packs").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let found = packs.find(|pack| pack.file_stem().is_some_and(|stem| stem == name));
        Ok(text(&std::fs::read_to_string(found.ok_or(Error::Input("No such pack.".into()))?).unwrap()))
    };
    Sources::with_packs(text(file), find)
}

pub fn open<G: Game>(scene: &str, seed: u64) -> Result<Table<G>, Error> {
    Table::open(&sources(scene)?, &[], seed)
}

fn is_for<G: Game>(file: &str) -> bool {
    file.contains(&format!("rules = \"{}\"", G::RULES))
}

/// A game's bundled scenes, and crowded ones whose outcomes are close.
pub fn scenes<G: Game>() -> Vec<String> {
    let crowded = file("tests/fixtures/crowded-intrigue.toml");
    let mut all = ["open", "veiled", "commune"].map(|how| format!("start = \"{how}\"\n{crowded}")).to_vec();
    all.push(crowded.replace("\nrings", "\nplay = \"plain\"\nrings"));
    all.extend(vec![file("tests/fixtures/crowded-war.toml"); 3]);
    all.into_iter().chain(folder("content/scenes")).filter(|scene| is_for::<G>(scene)).collect()
}

/// The ids under `key` in some bundled packs.
fn ids(packs: &[&str], key: &str) -> Vec<String> {
    let read = |pack| edit::to_json(&text(&file(&format!("content/packs/{pack}.toml")))).unwrap();
    let keys = |pack| read(pack)[key].as_object().into_iter().flatten().map(|(id, _)| id.clone()).collect::<Vec<_>>();
    packs.iter().flat_map(keys).collect()
}

/// Some of the `keys`, each as often at an end of its range as within it.
fn numbers(keys: &[&str], least: i32, most: i32, dice: &mut Dice) -> String {
    let one = |key: &&str| {
        let value = *[least, most, dice.random_range(least..=most), 2].choose(dice).unwrap();
        dice.random_bool(0.15).then(|| format!("{key} = {value}\n"))
    };
    keys.iter().filter_map(one).collect()
}

/// Ready characters with odd numbers and any of the packs' techniques or effects. The rules may refuse the result.
pub fn random_scene<G: Game>(dice: &mut Dice) -> String {
    let is_intrigue = G::RULES == Intrigue::RULES;
    let (packs, key, list): (&[&str], _, _) = match is_intrigue {
        true => (&["spirits", "mortals", "techniques", "offerings", "omens"], "techniques", "techniques"),
        false => (&["combatants", "holy-effects", "unholy-effects"], "effects", "knows"),
    };
    let (mut cast, known) = (ids(packs, "characters"), ids(packs, key));
    cast.shuffle(dice);
    cast.truncate(dice.random_range(2..8));
    let mut scene = format!("rules = \"{}\"\npacks = {packs:?}\n", G::RULES);
    for id in &cast {
        let known: Vec<_> = known.iter().filter(|_| dice.random_bool(0.25)).collect();
        scene += &format!("[characters.{id}]\nlike = \"{id}\"\n{list} = {known:?}\n");
        if !is_intrigue {
            scene += &numbers(&["might", "control", "swiftness", "endurance", "resolve", "passion"], 0, 999, dice);
            scene += &format!("at = [{}, {}]\n", dice.random_range(-9..9), dice.random_range(-9..9));
            continue;
        }
        scene += &numbers(&["composure", "focus", "vigilance", "endurance", "strife", "fatigue"], 0, 999, dice);
        scene += &numbers(&["rings.air", "rings.fire", "rings.void", "skills.social"], 0, 6, dice);
        scene += &numbers(&["ranks.combat", "ranks.intrigue", "status"], 0, 50, dice);
        let kinds = ["pact", "placate", "appeal", "discredit", "dispel", "awe", "curse", "possession", "discern"];
        let (kind, target) = (kinds.choose(dice).unwrap(), cast.choose(dice).unwrap());
        let objective = format!("[objectives.of-{id}]\nkind = {kind:?}\ntarget = {target:?}\npursuers = [{id:?}]\n");
        if target != id && dice.random_bool(0.5) {
            scene += &(objective + "waive = true\n" + &numbers(&["momentum", "difficulty"], 0, 999, dice));
        }
    }
    scene
}
