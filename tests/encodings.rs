//! Every kind of file means the same however an editor has saved it.

mod common;

use common::{Home, WEIR};

const SCRIPT: &str = "# An evening\nsayo persuade heron = 2s 1o 1t\nset daigo strife +2\nend round\n";
const PLAY: &str = "play heron-weir --seed 1 --script file --json";

fn saved_otherwise(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [wide(u16::to_le_bytes), wide(u16::to_be_bytes), text.replace('\n', "\r\n").into(), marked.clone().into()]
}

/// What the last of the `commands` prints.
fn result(commands: &[&str], file: impl AsRef<[u8]>) -> String {
    let home = Home::new();
    home.write("file", &file);
    home.write("pack.toml", &file);
    home.write("scene.toml", "rules = 'otherworldly-encounters'\npacks = 'pack'\ncharacters.a.like = 'enkai'");
    commands.iter().map(|command| home.run(command, "").ok().out).collect::<Vec<_>>().pop().unwrap()
}

#[test]
fn marks_utf_16_and_line_ends_change_nothing() {
    let home = Home::new();
    home.run("play heron-weir --campaign c.veilkeep --script -", SCRIPT).ok();
    let export = home.run("export --campaign c.veilkeep --json", "").ok().out;
    let kinds: [(&[&str], &str); 9] = [
        (&["play file --seed 1 --json"], WEIR),
        (&["play scene.toml --seed 1 --json"], include_str!("../content/packs/mortals.toml")),
        (&[PLAY], SCRIPT),
        (&["import file"], include_str!("fixtures/import/foundry-character.json")),
        (&["import file"], include_str!("fixtures/import/foundry-pack.db")),
        (&["import file"], include_str!("fixtures/import/blossoms-character.json")),
        (&["import file"], include_str!("fixtures/import/blossoms-npcs.json")),
        (&["import file"], include_str!("fixtures/import/blossoms.xml")),
        (&["campaign load file", "export --json"], &export),
    ];
    for (commands, text) in kinds {
        let clean = result(commands, text);
        saved_otherwise(text).iter().for_each(|bytes| assert_eq!(result(commands, bytes), clean, "{commands:?}"));
    }
}

#[test]
fn capitals_and_macrons_change_nothing_in_a_script() {
    assert_eq!(result(&[PLAY], SCRIPT.replace("sayo", "sayō").to_uppercase()), result(&[PLAY], SCRIPT));
}

#[test]
fn a_script_with_lone_carriage_returns_is_not_taken_for_a_comment() {
    let home = Home::new();
    home.write("file", SCRIPT.replace('\n', "\r"));
    home.run(PLAY, "").fails(2, "lone carriage return");
}

#[test]
fn an_empty_title_is_no_title() {
    let scene = "rules = 'otherworldly-encounters'\ntitle = ' '\ncharacters.a.focus = 1";
    assert!(result(&["check file"], scene).contains("An otherworldly encounter"));
}

#[test]
fn an_accent_in_a_bare_key_is_explained() {
    let home = Home::new();
    home.write("scene.toml", WEIR.replace("[characters.sayo]", "[characters.sayō]"));
    home.run("check scene.toml", "").fails(2, "A key with an accent needs quotes");
}

#[test]
fn an_export_with_a_misspelt_key_or_a_patch_that_copies_is_refused() {
    let home = Home::new();
    home.run("play heron-weir --campaign c.veilkeep --script -", SCRIPT).ok();
    let export = home.run("export --campaign c.veilkeep --json", "").ok().json();
    let mut copying = export.clone();
    copying["scenes"][0]["moves"][1]["game"] = serde_json::json!([{ "op": "copy", "from": "/state", "path": "/more" }]);
    for (text, why) in [
        (export.to_string().replacen("\"made\":{", "\"made\":{\"joind\":true,", 1), "joind"),
        (copying.to_string(), "is damaged"),
    ] {
        home.write("export.json", text);
        home.run("campaign load export.json --campaign new.veilkeep", "").fails(2, why);
    }
}
