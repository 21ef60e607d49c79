//! The bundled scenes and packs: that they are sound, fair and complete, and that their lessons are told.

mod common;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use common::{BRIDGE, Home, WEIR, open};
use toml::Value;
use veilkeep_engine::{Error, Event, Game, Playable, Sources, Table, Text, Weight};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

fn root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The name and text of each file in a folder of `content`.
fn files(folder: &str) -> Vec<(String, String)> {
    let read =
        |path: PathBuf| (path.file_stem().unwrap().to_str().unwrap().into(), std::fs::read_to_string(path).unwrap());
    root("content").join(folder).read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn parse(text: &str) -> Value {
    Value::Table(text.parse().unwrap())
}

/// The entries under `key` in some files.
fn entries(paths: &[&str], key: &str) -> Vec<Value> {
    let of = |path: &&str| match parse(&std::fs::read_to_string(root(&format!("{path}.toml"))).unwrap()).get(key) {
        Some(Value::Table(table)) => table.values().cloned().collect(),
        list => list.unwrap().as_array().unwrap().clone(),
    };
    paths.iter().flat_map(of).collect()
}

/// The values that `key` takes, with `usual` where it is left out.
fn words<'a>(tables: impl IntoIterator<Item = &'a Value>, key: &str, usual: &'a str) -> BTreeSet<&'a str> {
    tables.into_iter().map(|table| table.get(key).map_or(usual, |word| word.as_str().unwrap())).collect()
}

#[test]
fn every_file_is_bundled_and_sound() {
    let home = Home::new();
    for (folder, kind) in [("scenes", "scene"), ("packs", "pack")] {
        assert_eq!(files(folder).len(), 8);
        for (name, _) in files(folder) {
            assert_eq!(home.run(&format!("check {name} --json"), "").ok().json()[0]["kind"], kind);
        }
    }
}

#[test]
fn every_scene_gives_the_party_a_fair_chance_over_several_rounds() {
    for (name, _) in files("scenes") {
        let forecast = Home::new().run(&format!("forecast {name} --runs 2000 --json"), "").ok().json();
        let chance = forecast["party"]["chance"].as_f64().unwrap();
        assert!((0.55..=0.80).contains(&chance), "{name}: {chance}");
        let early: f64 = ["1", "2"].iter().filter_map(|round| forecast["decided_in"][round].as_f64()).sum();
        assert!(early < 0.35 && forecast["unfinished"].as_f64().unwrap() < 0.01, "{name}: {forecast}");
    }
}

/// Has the program play everyone until the scene is decided, and ends it. Gives the log.
fn play_through<G: Playable>(text: &str, seed: u64) -> Vec<Event> {
    let find = |name: &str, _: &Text| -> Result<Text, Error> {
        let text = std::fs::read_to_string(root(&format!("content/packs/{name}.toml"))).unwrap();
        Ok(Text { name: name.into(), text })
    };
    let sources = Sources::with_packs(Sources::of("scene", text).scene, find).unwrap();
    let mut table = Table::<G>::open(&sources, &[], seed).unwrap();
    for _ in 0..3000 {
        let game = table.game();
        if game.is_over() {
            return table.log(usize::MAX).unwrap().into_iter().flat_map(|made| made.events).collect();
        }
        let next = game.cast().find(|&(_, who)| Some(who) == game.next_to_act());
        let decided = game.party().is_none() || game.cast().any(|(_, who)| is_victor(game, who));
        let line = match next {
            _ if decided && !game.waiting().question => "end scene".into(),
            Some((id, _)) => format!("auto {id}"),
            None => "end round".into(),
        };
        table.play(&line).unwrap_or_else(|why| panic!("{}, seed {seed}: `{line}`: {why}", sources.scene.text));
    }
    panic!("{} does not end with seed {seed}", table.game().title());
}

/// An intrigue goes on until the party has nothing left to pursue, but a War is over once a side has won.
fn is_victor<G: Playable>(game: &G, who: veilkeep_engine::Who) -> bool {
    G::RULES == War::RULES && game.has_won(game, who)
}

#[test]
fn every_scene_plays_to_its_end_under_auto() {
    for (name, text) in files("scenes") {
        let is_war = parse(&text)["rules"].as_str() == Some(War::RULES);
        for seed in 1..=4 {
            let log = if is_war { play_through::<War>(&text, seed) } else { play_through::<Intrigue>(&text, seed) };
            let ends = ["Completed: ", "side holds the field", "Nothing answers"];
            assert!(log.iter().any(|event| ends.iter().any(|end| event.text.contains(end))), "{name}, seed {seed}");
        }
    }
}

#[test]
fn the_intrigues_use_every_objective_and_every_start() {
    let scenes: Vec<Value> = files("scenes").iter().map(|(_, text)| parse(text)).collect();
    let intrigues: Vec<&Value> =
        scenes.iter().filter(|scene| scene["rules"].as_str() == Some(Intrigue::RULES)).collect();
    assert_eq!(intrigues.len(), 5);
    let kinds = words(intrigues.iter().flat_map(|scene| scene["objectives"].as_table().unwrap().values()), "kind", "");
    for kind in ["pact", "dispel", "invoke", "placate", "seal", "curse", "awe", "possession", "offering"] {
        assert!(kinds.contains(kind), "{kind}");
    }
    assert_eq!(words(intrigues, "start", "open"), ["open", "veiled", "commune"].into());
}

#[test]
fn the_packs_hold_what_the_docs_say() {
    let (omens, core) = ("content/packs/omens", "crates/intrigue/packs/core");
    assert_eq!(entries(&["content/packs/mortals"], "characters").len(), 6);
    assert_eq!(entries(&["content/packs/techniques"], "techniques").len(), 12);
    assert_eq!(entries(&["content/packs/combatants"], "characters").len(), 8);
    assert_eq!(entries(&[core], "complications").len(), 6);
    let omens = entries(&[core, omens], "omens");
    assert_eq!(["text", "element", "place"].map(|key| words(&omens, key, "any").len()), [60, 6, 9]);
    let offerings = entries(&["content/packs/offerings"], "offerings");
    let rarities: Vec<i64> = offerings.iter().map(|offering| offering["rarity"].as_integer().unwrap()).collect();
    assert_eq!(rarities, (1..=10).flat_map(|rarity| [rarity; 3]).collect::<Vec<_>>());
}

#[test]
fn the_spirits_are_whole_and_to_scale() {
    let spirits = entries(&["content/packs/spirits"], "characters");
    let mut sizes = [0; 3];
    for spirit in &spirits {
        let numbers = |key| spirit[key].as_table().unwrap().values().map(|number| number.as_integer().unwrap());
        let fits = |ranks: [i64; 2], focus: [i64; 2]| {
            numbers("ranks").all(|rank| (ranks[0]..=ranks[1]).contains(&rank))
                && (focus[0]..=focus[1]).contains(&spirit["focus"].as_integer().unwrap())
        };
        let great = fits([7, 9], [6, 10]) && numbers("rings").max() == Some(6);
        let size = [fits([1, 3], [2, 4]), fits([4, 7], [4, 8]), great].iter().rposition(|&fits| fits);
        sizes[size.unwrap_or_else(|| panic!("{} is out of scale", spirit["name"]))] += 1;
        assert!(["wish", "true_name", "favours", "terms", "haunts"].iter().all(|key| spirit.get(key).is_some()));
    }
    assert_eq!(sizes, [6, 6, 4]);
    assert_eq!(
        ["tainted", "ghost"].map(|key| spirits.iter().filter(|spirit| spirit.get(key).is_some()).count()),
        [3, 3]
    );
    let listed = |key| spirits.iter().flat_map(move |spirit| spirit[key].as_array().unwrap()).map(Value::as_str);
    assert_eq!(["elements", "haunts"].map(|key| listed(key).collect::<BTreeSet<_>>().len()), [5, 8]);
}

#[test]
fn each_sides_effects_cover_every_class_allotment_and_tier() {
    for pack in ["content/packs/holy-effects", "content/packs/unholy-effects"] {
        let effects = entries(&[pack], "effects");
        assert_eq!(effects.len(), 12);
        assert!(effects.iter().all(|effect| effect["stand_in"].as_bool() == Some(true)));
        assert_eq!(words(&effects, "form", "affecting"), ["affecting", "manifesting"].into());
        assert_eq!(words(&effects, "duration", ""), ["immediate", "ongoing"].into());
        assert_eq!(words(&effects, "kind", ""), ["boosting", "resistible", "wearing", "self"].into());
        let versions = || effects.iter().flat_map(|effect| effect["versions"].as_array().unwrap());
        let tiers: BTreeSet<i64> = versions().map(|version| version["tier"].as_integer().unwrap()).collect();
        assert_eq!(tiers, [1, 2, 3, 4].into());
        let mark = |version: &Value| version["allotment"].as_str()?.chars().find(|c| !c.is_ascii_digit());
        assert_eq!(versions().map(mark).collect::<BTreeSet<_>>(), [None, Some('/'), Some('-')].into());
    }
}

fn lessons(events: &[Event]) -> Vec<&Event> {
    events.iter().filter(|event| event.weight == Weight::Lesson).collect()
}

#[test]
fn a_lesson_follows_the_first_line_of_its_rule_once_and_for_the_gm_only() {
    for log in [play_through::<Intrigue>(WEIR, 1), play_through::<War>(BRIDGE, 1)] {
        let told = lessons(&log);
        assert!(told.len() >= 6 && told.iter().all(|lesson| !lesson.public));
        assert_eq!(told.iter().map(|lesson| &lesson.text).collect::<BTreeSet<_>>().len(), told.len());
        assert_eq!(&log[1], told[0], "the opening lesson follows the notes");
        for lesson in &told[1..] {
            assert_eq!(&&log[log.iter().position(|event| event.rule == lesson.rule).unwrap() + 1], lesson);
        }
    }
}

#[test]
fn every_lesson_of_the_teaching_scenes_can_come_up() {
    let mut weir = (1..=30).flat_map(|seed| play_through::<Intrigue>(WEIR, seed)).collect::<Vec<_>>();
    // The program does not find Compel worth its while here, but a player will try it.
    let mut table = open::<Intrigue>(WEIR, 1);
    for line in ["teach sayo heron", "sayo stance void", "sayo compel heron = 1s"] {
        weir.extend(table.play(line).unwrap().events);
    }
    let bridge = (1..=8).flat_map(|seed| play_through::<War>(BRIDGE, seed)).collect::<Vec<_>>();
    for (scene, log) in [(WEIR, weir), (BRIDGE, bridge)] {
        let scene = parse(scene);
        let written = scene["lessons"].as_array().unwrap();
        assert!((8..=12).contains(&written.len()) && !scene["lessons"].to_string().contains('`'));
        assert_eq!(
            lessons(&log).iter().map(|lesson| &*lesson.rule).collect::<BTreeSet<_>>(),
            words(written, "rule", "")
        );
    }
}

#[test]
fn undo_takes_a_lesson_back() {
    let (mut table, line) = (open::<Intrigue>(WEIR, 1), "daigo stance water");
    assert_eq!(lessons(&table.play(line).unwrap().events).len(), 1);
    table.undo().unwrap();
    assert_eq!(lessons(&table.play(line).unwrap().events).len(), 1);
    assert!(lessons(&table.play("sayo stance fire").unwrap().events).is_empty());
}

#[test]
fn a_campaign_remembers_lessons_told_and_its_recap_has_none() {
    let (home, lesson) = (Home::new(), "A stance is the ring");
    let play = |script| home.run("play heron-weir --campaign c.veilkeep --script -", script).ok().out;
    assert!(play("daigo stance water").contains(lesson));
    assert!(!play("sayo stance fire").contains(lesson));
    assert!(play("undo\nundo\nmirei stance air").contains(lesson));
    let recap = home.run("export --campaign c.veilkeep", "").ok().out;
    assert!(recap.contains("Mirei takes Air stance") && !recap.contains(lesson), "{recap}");
}
