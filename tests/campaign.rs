//! The campaign file: nothing acknowledged is lost, nothing played is rewritten, and what lasts comes along.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use common::{Home, WEIR, binary};
use rand::RngExt;
use serde_json::Value;

const FILE: &str = "--campaign story.veilkeep";

fn play(home: &Home, scene: &str, script: &str) -> Value {
    home.run(&format!("play {scene} --script - --json --seed 9 {FILE}"), script).ok().json()
}

fn names(home: &Home) -> Vec<String> {
    let scenes = home.run(&format!("campaign list --json {FILE}"), "").ok().json();
    scenes
        .as_array()
        .unwrap()
        .iter()
        .map(|scene| format!("{} {}", scene["name"].as_str().unwrap(), scene["state"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_prompt_saves_by_default_and_a_script_does_not() {
    let home = Home::new();
    home.run("play heron-weir --script -", "sayo pass").ok();
    home.run("campaign list", "").fails(2, "does not exist yet");
    home.run("play heron-weir", "sayo pass\n").ok();
    assert!(home.run("play heron-weir", "").ok().out.contains("Resuming `heron-weir` after 1 move."));
}

#[test]
fn play_resumes_between_a_roll_and_its_keep_with_undo_and_redo() {
    let home = Home::new();
    let rolled = play(&home, "heron-weir", "initiative\nmirei pass\ndaigo persuade heron\nquit");
    assert_eq!(rolled["phase"], "keeping");
    assert_eq!(play(&home, "heron-weir", ""), rolled);
    assert_eq!(play(&home, "heron-weir", "undo\nundo")["moves"], 1);
    assert_eq!(play(&home, "heron-weir", "redo\nredo"), rolled);
    let unbroken = home
        .run(
            "play heron-weir --script - --json --seed 9",
            "initiative\nmirei pass\ndaigo persuade heron\nkeep best\nauto",
        )
        .json();
    assert_eq!(play(&home, "heron-weir", "keep best\nauto"), unbroken);
}

#[test]
fn undo_crosses_snapshots_and_a_new_move_drops_the_undone_ones() {
    let home = Home::new();
    play(&home, "heron-weir", &"set peace momentum +1\n".repeat(140));
    assert_eq!(play(&home, "heron-weir", &"undo\n".repeat(80))["objectives"]["peace"]["momentum"], 60);
    assert_eq!(play(&home, "heron-weir", &"set peace momentum +2\n".repeat(10))["objectives"]["peace"]["momentum"], 80);
    home.run(&format!("play heron-weir --script - {FILE}"), "redo").fails(2, "nothing to redo");
}

#[test]
fn a_played_game_outlives_its_file_and_its_commands() {
    let home = Home::new();
    home.write("weir.toml", WEIR);
    let played = play(&home, "weir.toml", "daigo persuade heron = 5s\nsayo pass");
    home.write("weir.toml", "no longer a scene");
    assert_eq!(play(&home, "weir.toml", ""), played);
    std::fs::remove_file(home.path("weir.toml")).unwrap();
    // As if a later release no longer understood the command.
    let file = rusqlite::Connection::open(home.path("story.veilkeep")).unwrap();
    assert_eq!(
        file.execute("UPDATE moves SET made = replace(made, 'daigo persuade', 'daigo cajole') WHERE number = 1", []),
        Ok(1)
    );
    drop(file);
    assert_eq!(play(&home, "weir", "undo\nundo\nredo\nredo"), played);
}

#[test]
fn two_files_of_one_name_are_two_scenes() {
    let home = Home::new();
    home.write("a/scene.toml", WEIR);
    home.write("b/scene.toml", common::BRIDGE);
    play(&home, "a/scene.toml", "sayo pass");
    assert_eq!(play(&home, "b/scene.toml", "")["rules"], "spiritual-effects");
    std::fs::rename(home.path("a"), home.path("moved")).unwrap();
    assert_eq!(play(&home, "moved/scene.toml", "")["moves"], 1);
    assert_eq!(names(&home), ["scene in play", "scene-2 in play"]);
}

#[test]
fn scenes_can_be_renamed_copied_deleted_and_restarted() {
    let home = Home::new();
    let manage = |args: &str| home.run(&format!("campaign {args} {FILE}"), "");
    play(&home, "heron-weir", "set daigo strife 3");
    manage("rename heron-weir first").ok();
    manage("copy first other").ok();
    manage("copy first OTHER").fails(2, "has a scene `other` already");
    assert_eq!(play(&home, "other", "end scene")["moves"], 2);
    assert_eq!(play(&home, "heron-weir", "")["moves"], 1);
    manage("delete frist").fails(2, "Did you mean `first`?");
    manage("delete other").ok();
    assert_eq!(names(&home), ["first in play", "other deleted"]);
    manage("restore other").ok();
    assert_eq!(play(&home, "first --restart", "")["characters"]["daigo"]["strife"], 0);
    manage("restore first").ok();
    assert_eq!(play(&home, "first-2", "")["characters"]["daigo"]["strife"], 3);
}

#[test]
fn a_scene_that_leans_on_the_campaign_is_checked_and_forecast_with_it() {
    let home = Home::new();
    let sequel = "rules = 'otherworldly-encounters'\nstart = 'veiled'\n[characters.sayo]\n[characters.fox]\nkind = 'spirit'\nrings = { air = 2 }\n\
        [objectives.jar]\nkind = 'seal'\ntarget = 'fox'\npursuers = ['sayo']\nobject = 'bell'\n";
    home.write("sequel.toml", sequel);
    home.run("forecast sequel.toml", "").fails(2, "sequel.toml:3: `sayo` is in no earlier scene");
    home.run("play heron-weir", "set peace momentum 20\nend round\n").ok();
    home.run("check sequel.toml", "").ok();
    assert_eq!(home.run("forecast sequel.toml --json", "").ok().json()["objectives"]["jar"]["first"], 1.0);
    // The others of the pact come along offstage, and take no part.
    assert!(!home.run("play sequel.toml", "").ok().out.contains("mirei"));
    home.write("typo.toml", sequel.replace("sayo", "sayu"));
    home.run("check typo.toml", "").fails(2, "Did you mean `sayo`?");
    assert_eq!(home.run("forecast heron-weir --saved --json", "").ok().json()["objectives"]["peace"]["first"], 1.0);
}

#[test]
fn a_json_export_reads_back_without_loss() {
    let home = Home::new();
    play(&home, "lamp-bridge", "iriel move 1.1 2.7\nauto iriel\nnext\nundo");
    let state = play(&home, "heron-weir", "daigo persuade heron\nquit");
    home.run(&format!("campaign copy heron-weir spare {FILE}"), "").ok();
    home.run(&format!("campaign delete spare {FILE}"), "").ok();
    home.run(&format!("export -o all.json {FILE}"), "").ok();
    home.run("campaign load all.json --campaign copy.veilkeep", "").ok();
    assert_eq!(home.run("export --json --campaign copy.veilkeep", "").ok().out.as_bytes(), home.read("all.json"));
    assert_eq!(home.run("play heron-weir --json --campaign copy.veilkeep", "").json(), state);
    home.run("play lamp-bridge --json --campaign copy.veilkeep", "redo").ok();
    home.run("campaign load all.json --campaign copy.veilkeep", "").fails(2, "has scenes already");
    home.run(&format!("export -o story.veilkeep {FILE}"), "").fails(2, "Cannot make story.veilkeep");

    home.write("edited.json", String::from_utf8(home.read("all.json")).unwrap().replace("\"lead\":0", "\"lead\":77"));
    home.run("campaign load edited.json --campaign third.veilkeep", "").fails(2, "in that export is damaged");
    assert!(!home.path("third.veilkeep").exists());
}

#[test]
fn a_recap_keeps_secrets_from_players_and_text_as_text() {
    let home = Home::new();
    home.write("weir.toml", WEIR.replace("name = \"Daigo\"", "name = \"<b>*Daigo*</b>\""));
    play(&home, "weir.toml", "note The heron is bluffing.\nheron persuade daigo = 4s\ndaigo pass");
    play(&home, "weir.toml", "sayo check labor tn 1 = s - -\nkeep 1");
    let recap = |args: &str| home.run(&format!("export {args} {FILE}"), "").ok().out;
    for format in ["markdown", "html"] {
        let (gm, players) = (recap(&format!("--format {format}")), recap(&format!("--format {format} --players")));
        for secret in ["bluffing", "Curse", "4s", "Soldiers broke"] {
            assert!(gm.contains(secret) && !players.contains(secret), "{secret} in {format}");
        }
        assert!(players.contains("tries to persuade") && !gm.contains("<b>"));
    }
    assert!(recap("").contains(r"\<b\>\*Daigo\*\</b\> passes."));
    assert!(recap("").contains("- Sayo makes a Labor check. Labor (Air) at TN 1: 1s, a success.\n"));
    home.run(&format!("export --format json --players {FILE}"), "").fails(2, "secrets included");
}

#[test]
fn three_scenes_carry_a_boon_a_talisman_and_a_curse() {
    let home = Home::new();
    let mut transcript = String::new();
    for scene in include_str!("golden/three-scenes.txt").split("\n==== ").skip(1) {
        let (name, rest) = scene.split_once('\n').unwrap();
        let (file, script) = rest.split_once("\n----\n").unwrap();
        home.write(name, file);
        transcript += &home.run(&format!("play {name} --script - --seed 1 {FILE}"), script).ok().out;
    }
    transcript += &home.run(&format!("campaign roster {FILE}"), "").ok().out;
    for change in [
        "Permanence allows 4 rerolls",
        "+1  they carry a Sacred item",
        "The talisman works",
        "is an adversity on this check",
    ] {
        assert!(transcript.contains(change), "no `{change}` in {transcript}");
    }
    common::assert_golden("three-scenes", &transcript);
}

/// Every value that a release showed must still be there. Later releases may add keys.
fn assert_holds(now: &Value, then: &Value) {
    match then.as_object() {
        Some(keys) => keys.iter().for_each(|(key, value)| assert_holds(&now[key], value)),
        None => assert_eq!(now, then),
    }
}

#[test]
fn a_campaign_of_each_format_opens_whole() {
    assert_opens_whole(include_bytes!("fixtures/format-1.veilkeep"), include_str!("fixtures/format-1.json"));
    assert_opens_whole(include_bytes!("fixtures/format-2.veilkeep"), include_str!("fixtures/format-2.json"));
}

/// `states` has each scene as the release that saved it printed it.
fn assert_opens_whole(campaign: &[u8], states: &str) {
    let home = Home::new();
    home.write("story.veilkeep", campaign);
    let states: Value = serde_json::from_str(states).unwrap();
    for (scene, then) in states.as_object().unwrap() {
        assert_holds(&play(&home, scene, ""), then);
        let moves = then["moves"].as_u64().unwrap();
        while play(&home, scene, "undo")["moves"] != 0 {}
        while play(&home, scene, "redo")["moves"] != moves {}
        assert_holds(&play(&home, scene, "note It goes on.\nundo\nquit"), then);
    }
    home.run(&format!("export {FILE}"), "").ok();
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_left_alone() {
    let home = Home::new();
    play(&home, "heron-weir", "sayo pass");
    let good = home.read("story.veilkeep");
    let with = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    rusqlite::Connection::open(home.path("other.db")).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    let files = [
        (good[..good.len() / 2].to_vec(), "damaged or cut short"),
        (good[..good.len() - 100].to_vec(), "damaged or cut short"),
        (WEIR.into(), "not a Veilkeep campaign"),
        (vec![b'x'], "not a Veilkeep campaign"),
        (home.read("other.db"), "not a Veilkeep campaign"),
        // The last byte of the header's user version.
        (with(63, 99), "has format 99"),
    ];
    for (bytes, message) in files {
        home.write("bad.veilkeep", &bytes);
        home.run("play heron-weir --campaign bad.veilkeep", "daigo pass\n").fails(2, message);
        assert!(home.read("bad.veilkeep") == bytes, "{message}: the file changed");
    }
    let mut permissions = home.path("story.veilkeep").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(home.path("story.veilkeep"), permissions).unwrap();
    home.run(&format!("play heron-weir {FILE}"), "daigo pass\n").fails(2, "is read-only");
    assert!(
        home.run(&format!("export {FILE}"), "").ok().out.contains("Sayo passes") && home.read("story.veilkeep") == good
    );
}

#[test]
fn a_second_process_is_turned_away() {
    let home = Home::new();
    let mut first = binary(home.0.path())
        .args(format!("play heron-weir {FILE}").split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut out = BufReader::new(first.stdout.take().unwrap());
    out.read_line(&mut String::new()).unwrap();
    home.run(&format!("play heron-weir {FILE}"), "sayo pass\n").fails(2, "in use by another Veilkeep");
    first.stdin.take().unwrap().write_all(b"daigo pass\n").unwrap();
    assert!(first.wait().unwrap().success());
    assert_eq!(play(&home, "heron-weir", "")["moves"], 1);
}

/// A limit on file size fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_move_that_cannot_be_written_is_not_shown() {
    let home = Home::new();
    play(&home, "heron-weir", "");
    home.write("moves.txt", "set peace momentum +1\n".repeat(300) + "board\n");
    let blocks = home.read("story.veilkeep").len() / 512 + 16;
    let command = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" play heron-weir {FILE} < moves.txt");
    let output = std::process::Command::new("sh")
        .current_dir(home.0.path())
        .args(["-c", &command, env!("CARGO_BIN_EXE_veilkeep")])
        .output()
        .unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    let shown = out.matches("The GM changes").count();
    assert!(
        (1..300).contains(&shown) && out.contains("Nothing was changed") && out.contains(&format!("{shown}/13")),
        "{out}"
    );
    assert_eq!(play(&home, "heron-weir", "")["objectives"]["peace"]["momentum"], shown);
}

/// KILLS=1000 makes the long run.
#[test]
fn no_acknowledged_move_is_lost_to_a_kill() {
    let kills = common::setting("KILLS", 36);
    let dice = &mut veilkeep_engine::dice(11, 0);
    let round = [
        "daigo persuade heron",
        "keep best",
        "set daigo strife 0",
        "auto heron",
        "note undone",
        "undo",
        "set peace momentum 0",
        "set grudge momentum 0",
        "set heron strife 0",
        "end round",
    ];
    let script: Vec<&str> = round.iter().copied().cycle().take(400).collect();
    let (mut home, mut done) = (Home::new(), 0);
    let mut acknowledged = 0;
    for _ in 0..kills {
        if done > 200 {
            (home, done) = (Home::new(), 0);
        }
        let mut child = binary(home.0.path())
            .args(format!("play heron-weir --script - --seed 9 {FILE}").split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        input.write_all((script[done..].join("\n") + "\n").as_bytes()).unwrap();
        let mut answered = output.lines().map_while(Result::ok).filter(|line| line.starts_with("> "));
        // Some kills come before the first answer, while the file is being made or opened.
        let before = answered.by_ref().take(dice.random_range(0..8)).count();
        std::thread::sleep(Duration::from_micros(dice.random_range(0..6000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let seen = before + answered.count();
        acknowledged += seen;

        // The move in hand may have been saved just before it could be shown.
        let found = play(&home, "heron-weir", "");
        let unbroken = |lines: usize| {
            home.run("play heron-weir --script - --json --seed 9", script[..lines].join("\n") + "\nquit").ok().json()
        };
        done = (done + seen..=done + seen + 1)
            .find(|&lines| unbroken(lines) == found)
            .unwrap_or_else(|| panic!("a move was lost after line {}", done + seen));
        let file = rusqlite::Connection::open(home.path("story.veilkeep")).unwrap();
        assert_eq!(file.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    }
    println!("{kills} kills, {acknowledged} acknowledged moves, none lost");
}
