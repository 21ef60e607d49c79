//! Preparing scenes and packs through the server.

mod common;

use common::server::{Client, Reply, Server};
use serde_json::{Value, json};

const INTRIGUE: &str = "otherworldly-encounters";
const WAR: &str = "spiritual-effects";
const ACTOR: &str = include_str!("fixtures/import/foundry-character.json");

fn create(gm: &Client, new: Value) -> Value {
    gm.post("/api/workshop", &new).ok()
}

fn send(gm: &Client, sheet: &Value, changes: Value) -> Reply {
    gm.post("/api/workshop/file", &json!({ "file": sheet["file"], "revision": sheet["revision"], "changes": changes }))
}

fn set(gm: &Client, sheet: &Value, path: Value, value: Value) -> Value {
    send(gm, sheet, json!([{ "path": path, "value": value }])).ok()
}

fn about(gm: &Client, route: &str, sheet: &Value) -> Value {
    gm.get(&format!("/api/workshop/{route}&file={}", sheet["file"].as_str().unwrap())).ok()
}

#[test]
fn a_fault_is_saved_shown_at_its_field_and_seen_by_the_command_line() {
    let server = Server::start("");
    let text = "# Ours.\r\nRULES = 'Otherworldly-Encounters'\r\n[Characters.Aki]\r\nKind = 'SPIRIT'\r\nElements = 'Air'\r\nRings.Air = 2\r\n";
    let sheet =
        server.gm.send("POST", "/api/workshop/upload?name=../../Our%20Ford.toml", &format!("\u{feff}{text}")).ok();
    assert_eq!((&sheet["file"], &sheet["faults"]), (&json!("our-ford"), &json!([])));
    assert_eq!(
        sheet["values"]["characters"]["Aki"],
        json!({ "kind": "spirit", "elements": ["air"], "rings": { "air": 2 } })
    );

    let sheet = set(&server.gm, &sheet, json!(["characters", "Aki", "rings", "air"]), json!(99));
    assert_eq!(sheet["faults"][0]["path"], json!(["characters", "Aki", "rings", "air"]));
    assert_eq!(sheet["text"], text.replace("= 2", "= 99"));
    server.gm.post("/api/workshop/play", &json!({ "file": "our-ford" })).fails(400, "our-ford.toml:6");
    server.home.run("check story-scenes/our-ford.toml", "").fails(2, "our-ford.toml:6: `Air` should be");
}

#[test]
fn a_file_that_cannot_be_read_can_still_be_mended() {
    let server = Server::start("");
    for (text, fault) in [
        ("title = ", "not valid TOML"),
        ("rules = 'chess'", "`chess`"),
        ("rules = 'spiritual-effects'\npacks = 'lost'", "lost"),
    ] {
        let sheet = server.gm.send("POST", "/api/workshop/upload?name=a.toml", text).ok();
        assert!(sheet["text"] == text && sheet["faults"][0]["message"].as_str().unwrap().contains(fault), "{sheet}");
        let mended = json!({ "file": sheet["file"], "revision": sheet["revision"], "text": common::WEIR });
        assert_eq!(server.gm.post("/api/workshop/file", &mended).ok()["faults"], json!([]));
    }
}

#[test]
fn a_change_made_elsewhere_is_not_overwritten_and_nothing_is_erased() {
    let server = Server::start("");
    let sheet = create(&server.gm, json!({ "example": "heron-weir" }));
    let theirs = format!("# From an editor.\n{}", common::WEIR);
    server.home.write("story-scenes/my-heron-weir.toml", &theirs);
    send(&server.gm, &sheet, json!([{ "path": ["title"], "value": "Mine" }])).fails(409, "somewhere else");
    assert_eq!(create(&server.gm, json!({ "example": "heron-weir" }))["file"], "my-heron-weir-2");
    server.gm.post("/api/workshop/delete", &json!({ "file": "my-heron-weir" })).ok();
    assert_eq!(std::fs::read_to_string(server.home.path("story-scenes/deleted/my-heron-weir.toml")).unwrap(), theirs);
    assert_eq!(server.gm.get("/api/workshop").ok()["files"].as_array().unwrap().len(), 1);
}

#[test]
fn only_the_gm_reaches_the_folder_and_nobody_reaches_past_it() {
    let server = Server::start("heron-weir");
    server.home.write("private.toml", common::WEIR);
    create(&server.gm, json!({ "scene": INTRIGUE }));
    for name in ["../private", "packs/../../private", &server.home.path("private").display().to_string()] {
        server.gm.post("/api/workshop/play", &json!({ "file": name })).fails(400, "There is no file");
    }
    let player = server.seat("player:sayo");
    for route in ["", "/file", "/download", "/forecast", "/balance"] {
        player.get(&format!("/api/workshop{route}?file=untitled")).fails(403, "for the GM");
    }
    for route in ["", "/file", "/delete", "/generate", "/play", "/upload", "/import"] {
        player.post(&format!("/api/workshop{route}?name=a"), &json!({ "file": "untitled" })).fails(403, "for the GM");
    }
}

#[test]
fn a_pack_overwrites_a_stand_in_in_each_new_war() {
    let server = Server::start("");
    let (gm, book) = (&server.gm, create(&server.gm, json!({ "pack": WAR })));
    let mut purge = book["library"]["effects"]["purge"].clone();
    assert_eq!(purge["stand_in"], true);
    (purge["stand_in"], purge["versions"][0]["allotment"]) = (json!(false), json!(17));
    assert_eq!(set(gm, &book, json!(["effects", "purge"]), purge.clone())["faults"], json!([]));
    server.home.run("check --pack story-scenes/packs/my-book.toml", "").ok();
    assert_eq!(create(gm, json!({ "scene": WAR }))["library"]["effects"]["purge"], purge);
    assert!(!create(gm, json!({ "scene": INTRIGUE }))["text"].as_str().unwrap().contains("my-book"));
}

#[test]
fn each_proposal_changes_the_file_as_its_commands_would_the_table() {
    let server = Server::start("");
    let mut kinds = std::collections::BTreeSet::new();
    for example in ["snowed-inn", "ninety-days", "night-ward"] {
        let new = || create(&server.gm, json!({ "example": example }));
        for proposal in about(&server.gm, "balance?chance=0.4", &new())["proposals"].as_array().unwrap() {
            let sheet = send(&server.gm, &new(), proposal["edits"].clone()).ok();
            let chance = about(&server.gm, "forecast?", &sheet)["party"]["chance"].as_f64().unwrap();
            // The dice differ, and so can the order of initiative.
            assert!((chance - proposal["chance"].as_f64().unwrap()).abs() < 0.08, "{chance}: {}", proposal["edits"]);
            kinds.insert(proposal["edits"][0]["path"][0].to_string());
        }
    }
    assert_eq!(kinds.len(), 3, "{kinds:?}");
}

#[test]
fn a_proposed_encounter_keeps_what_the_gm_wrote_and_takes_the_party_from_the_campaign() {
    let server = Server::start("heron-weir");
    let mut sheet = create(&server.gm, json!({ "scene": INTRIGUE }));
    assert_eq!(sheet["roster"][0], json!({ "id": "sayo", "name": "Sayo", "player": true }));
    let changes = json!([
        { "path": ["title"], "value": "Night two" },
        { "path": ["notes"], "value": "Bring snacks." },
        { "path": ["characters", "sayo"], "value": {} },
        { "path": ["characters", "cook"], "value": { "rings": { "fire": 3 } } },
    ]);
    sheet = send(&server.gm, &sheet, changes).ok();
    for seed in [1, 2] {
        let wish =
            json!({ "file": "untitled", "revision": sheet["revision"], "place": "road", "chance": 0.6, "seed": seed });
        sheet = server.gm.post("/api/workshop/generate", &wish).ok();
    }
    let (values, notes) = (&sheet["values"], sheet["values"]["notes"].as_str().unwrap());
    assert!(values["title"] == "Night two" && notes.starts_with("Bring snacks.\nThe party "), "{notes}");
    assert_eq!((notes.matches("An omen").count(), values["characters"].as_object().unwrap().len()), (3, 3));
    assert_eq!(values["characters"]["cook"], json!({ "rings": { "fire": 3 }, "present": false }));
    assert_eq!(server.gm.post("/api/workshop/play", &json!({ "file": "untitled" })).ok()["file"], "night-two");
    assert_eq!(server.gm.state()["scene"]["gm"]["name"], "night-two");
}

#[test]
fn importing_again_updates_the_sheet() {
    let server = Server::start("");
    let import = |query: &str, actor: &str| server.gm.send("POST", &format!("/api/workshop/import?{query}"), actor);
    create(&server.gm, json!({ "scene": INTRIGUE }));
    assert_eq!(import("name=a.json", ACTOR).ok()["characters"][0]["id"], "ide-wren-toko");
    assert_eq!(import("name=a.json&file=untitled", ACTOR).ok()["added"], json!(["ide-wren-toko"]));
    let again = import("name=a.json&file=untitled", &ACTOR.replace("Plum Wine", "Peach Wine")).ok();
    assert_eq!(again["updated"], json!(["ide-wren-toko"]));
    assert!(again["sheet"]["values"]["characters"]["ide-wren-toko"]["items"]["peach-wine"].is_object());
    import("name=empty.json", "[]").fails(400, "empty.json");
    import("name=save.pbc", "").fails(400, "export it as XML");
}
