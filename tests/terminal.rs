//! The command line as people use it: scripts, the prompt, bad input and the docs.

mod common;

use common::{BRIDGE, Home, WEIR, open};
use serde_json::json;
use veilkeep_engine::{Game, Words};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

fn play_golden(scene: &str, script: &str) -> String {
    Home::new().run(&format!("play {scene} --seed 1 --no-save"), script).ok().out
}

#[test]
fn the_intrigue_example_plays_from_its_first_prompt_to_a_pact() {
    let transcript = play_golden("heron-weir", include_str!("golden/heron-weir.txt"));
    assert!(transcript.contains("Completed: Pact with"));
    common::assert_golden("heron-weir", &transcript);
}

#[test]
fn the_war_example_plays_from_its_first_prompt_to_a_victor() {
    let transcript = play_golden("lamp-bridge", include_str!("golden/lamp-bridge.txt"));
    assert!(transcript.contains("side holds the field"));
    common::assert_golden("lamp-bridge", &transcript);
}

#[test]
fn a_script_stops_at_the_first_refusal_and_names_its_line() {
    let ran = Home::new()
        .run("play heron-weir --script - --json", "# a comment\n\nsayo pass\nsayo calm # again\nend round\n");
    let error = &ran.json()["error"];
    assert_eq!((ran.code, &error["rule"], &error["line"]), (1, &json!("round.one-action"), &json!(4)));
}

#[test]
fn a_typo_is_status_2_in_a_script_and_only_a_hint_at_the_prompt() {
    let home = Home::new();
    home.run("play heron-weir --script -", "sayo pursuade heron")
        .fails(2, "line 1: Expected an action, such as `persuade`, but found `pursuade`. Did you mean `persuade`?");
    let out = home.run("play heron-weir --no-save", b"udno\nsayo persuade herron\n\xff\xfe\xfd\nsayo pass\n").ok().out;
    for expected in ["Did you mean `undo`?", "Did you mean `heron`?", "not UTF-8", "Sayo passes."] {
        assert!(out.contains(expected), "no `{expected}` in {out}");
    }
    assert!(!out.contains('\u{1b}'), "piped output has colour");
}

#[test]
fn a_bare_waive_plays_the_command_just_refused() {
    let out = Home::new()
        .run("play heron-weir --no-save", "sayo pass\nsayo calm\nrules round.one-action\nwaive\nundo\n")
        .ok()
        .out;
    assert!(out.contains("! Waived: Sayo has already acted") && out.contains("Took back `waive sayo calm`"), "{out}");
}

#[test]
fn a_bare_rules_lists_every_id_on_one_screen() {
    for (scene, game) in [("heron-weir", "otherworldly-encounters"), ("lamp-bridge", "spiritual-effects")] {
        let played = |lines| Home::new().run(&format!("play {scene} --no-save --seed 1 --script -"), lines).ok().out;
        let listed = played("rules\n");
        assert!(listed.lines().count() < played("").lines().count() + 30, "{listed}");
        for rule in Home::new().run(&format!("rules {game} --json"), "").ok().json().as_array().unwrap() {
            let (topic, name) = rule["id"].as_str().unwrap().split_once('.').unwrap();
            assert!(listed.split(&format!(" {topic} ")).skip(1).any(|rest| rest.contains(name)), "{topic}.{name}");
        }
    }
}

#[test]
fn a_script_keeps_dice_itself_unless_it_says_how() {
    let state = |script: &str| Home::new().run("play heron-weir --script - --json --seed 4", script).ok().json();
    assert_eq!(state("daigo persuade heron")["phase"], "acting");
    assert_eq!(state("daigo persuade heron\nquit")["phase"], "keeping");
    assert_eq!(state("daigo persuade heron = s o - s -\nkeep 2")["last_check"]["opportunities"], 1);
    let undone = state("daigo persuade heron\nsayo pass\nundo\nundo");
    assert_eq!((&undone["moves"], &undone["last_check"]), (&json!(0), &json!(null)));
    assert_eq!(
        state("daigo persuade heron\nsayo pass\nundo\nundo\nredo")["objectives"],
        state("daigo persuade heron")["objectives"]
    );
}

#[test]
fn odds_at_the_prompt_suggest_a_keep_and_make_none() {
    let out = Home::new()
        .run("play heron-weir --no-save", "daigo persuade heron = s st o s -\nodds\nodds opportunities 2\nboard\n")
        .ok()
        .out;
    assert!(
        out.contains("keep 1 3 4") && out.contains("nothing reaches TN 2 with 2o") && !out.contains("Kept"),
        "{out}"
    );
}

#[test]
fn the_same_seed_gives_the_same_game() {
    let game = |seed| {
        Home::new()
            .run(&format!("play heron-weir --script - --seed {seed}"), "initiative\nauto\nsayo persuade heron")
            .ok()
            .out
    };
    assert_eq!(game(5), game(5));
    assert_ne!(game(5), game(6));
}

#[test]
fn case_spacing_and_encoding_change_nothing() {
    let home = Home::new();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let clean = "sayo stance void\nsayo entice heron incense = 3s 1o 1t spend center\nset daigo strife +2\n";
    let untidy = "  SAYO   Stance\tVOID\r\nSāyo entice Heron INCENSE=3 S, 1o1T  Spend CENTER\r\nset daigo strife + 2";
    let shouted = WEIR
        .replace("kind = \"spirit\"", "Kind = \"Spirit\"")
        .replace("rings", "RINGS")
        .replace("target = \"heron\"", "target = \"Herōn\"");
    home.write("clean.toml", WEIR);
    let expected = home.run("play clean.toml --script - --json --seed 1", clean).ok().out;
    for scene in [
        format!("\u{feff}{WEIR}").into_bytes(),
        WEIR.replace('\n', "\r\n").into_bytes(),
        utf16(WEIR),
        shouted.into_bytes(),
    ] {
        home.write("other.toml", scene);
        for script in [untidy.as_bytes().to_vec(), utf16(untidy), format!("\u{feff}{clean}").into_bytes()] {
            assert_eq!(home.run("play other.toml --script - --json --seed 1", script).ok().out, expected);
        }
    }
}

#[test]
fn a_bad_scene_is_refused_with_its_file_line_and_a_suggestion() {
    let home = Home::new();
    let faults = [
        (WEIR, "way_of_names", "way_of_name", "Unknown key `way_of_name`. Did you mean `way_of_names`?"),
        (WEIR, "target = \"daigo\"", "target = \"diago\"", "There is no character `diago`. Did you mean `daigo`?"),
        (WEIR, "status = 35", "status = 350", "`status` should be a whole number from 0 to 100, not 350."),
        (WEIR, "kind = \"curse\"", "kind = \"crse\"", "Did you mean `curse`?"),
        (WEIR, "name = \"Sayo\"", "name = \"Sayo", "This is not valid TOML"),
        (WEIR, "name = \"Sayo\"", "name = \"\\u001b[2J\"", "control character"),
        (
            WEIR,
            "rules = \"otherworldly-encounters\"",
            "rules = \"otherworldly\"",
            "Did you mean `otherworldly-encounters`?",
        ),
        (BRIDGE, "\"10-40\"", "\"40-10\"", "Variable from low to high"),
        (BRIDGE, "\"12/7\"", "\"12/\"", "Compounding such as \"12/7\""),
        (BRIDGE, "\"loose-evil\"", "\"lose-evil\"", "Did you mean `loose-evil`?"),
        (BRIDGE, "at = [4, 2]", "at = [4]", "two numbers such as [3, 4]"),
    ];
    for (scene, right, wrong, message) in faults {
        home.write("bad.toml", scene.replacen(right, wrong, 1));
        let line = 1 + scene[..scene.find(right).unwrap()].matches('\n').count();
        let ran = home.run("check bad.toml", "");
        ran.fails(2, message);
        ran.fails(2, &format!("bad.toml:{line}: "));
        assert_eq!(home.run("play bad.toml --script - --json", "").json()["error"]["line"], line);
    }
}

#[test]
fn every_fault_in_a_scene_is_listed_at_once() {
    let home = Home::new();
    home.write(
        "bad.toml",
        WEIR.replace("honor = 45", "honour = 45")
            .replace("focus = 6", "focus = -1")
            .replace("\"daigo\"\n", "\"nobody\"\n"),
    );
    assert_eq!(home.run("check bad.toml --json", "").json()["error"]["faults"].as_array().unwrap().len(), 3);
}

#[test]
fn a_pack_is_found_beside_its_scene_and_names_its_own_faults() {
    let (home, split) = (Home::new(), BRIDGE.find("[effects.").unwrap());
    home.write("war/scene.toml", format!("packs = [\"book\"]\n{}", &BRIDGE[..split]));
    home.run("check war/scene.toml", "").fails(2, "scene.toml:1: Cannot read");
    home.write("war/book.toml", &BRIDGE[split..]);
    home.run("check war/scene.toml", "").ok();
    home.write("war/book.toml", BRIDGE[split..].replace("duration", "duratoin"));
    home.run("check war/scene.toml", "").fails(2, "book.toml:3: Unknown key `duratoin`");
}

#[cfg(unix)]
#[test]
fn a_scene_can_come_through_a_pipe() {
    let home = Home::new();
    assert_eq!(home.run("check /dev/stdin --json", WEIR).ok().json()[0]["characters"], 4);
    assert_eq!(home.run("forecast /dev/stdin --runs 50 --json", WEIR).ok().json()["runs"], 50);
}

#[test]
fn input_past_a_limit_is_refused() {
    let home = Home::new();
    home.write("huge.toml", "#".repeat(5 << 20));
    home.run("check huge.toml", "").fails(2, "larger than the limit of 4 MB");
    home.write("deep.toml", format!("a = {}", "[".repeat(100_000)));
    home.run("check deep.toml", "").fails(2, "not valid TOML");
    home.write(
        "crowd.toml",
        (0..129).fold(WEIR.to_owned(), |scene, number| scene + &format!("[characters.extra{number}]\n")),
    );
    home.run("check crowd.toml", "").fails(2, "at most 128");
    home.run("play heron-weir --script -", format!("note {}", "x".repeat(5000))).fails(2, "at most 4096 bytes");
    home.run("odds check --ring 20 --skill 20 --tn 2", "").fails(2, "at most 30");
    home.run("forecast heron-weir --runs 1000000001 --json", "").fails(2, "\"error\"");
}

#[test]
fn json_has_the_documented_shapes() {
    let json = |args: &str| Home::new().run(&format!("{args} --json"), "").ok().json();
    assert!(
        (json("odds check --ring 1 --skill 0 --tn 1 --void-point")["chance"].as_f64().unwrap() - 0.75).abs() < 1e-12
    );
    assert_eq!(json("odds table").as_array().unwrap().len(), 240);
    assert_eq!(json("odds resist --attribute 53 --allotment 40")["adjustments"], 1);
    assert_eq!(json("rules").as_array().unwrap().len(), 75 + 49);
    assert_eq!(json("rules COMPEL.STANCE")[0]["rules"], "otherworldly-encounters");
    assert!(json("advise lamp-bridge iriel")["moves"][0]["commands"][0].as_str().unwrap().starts_with("iriel "));
    assert_eq!(json("forecast lamp-bridge --runs 10 --rounds 1")["unfinished"], 1.0);
}

fn assert_examples_parse<G: Game>(scene: &str) {
    let table = open::<G>(scene, 1);
    for help in G::HELP {
        assert!(table.parse(&mut Words::new(help.example)).is_ok(), "`{}` does not parse", help.example);
    }
}

#[test]
fn every_example_in_the_help_is_a_command() {
    assert_examples_parse::<Intrigue>(WEIR);
    assert_examples_parse::<War>(BRIDGE);
}
