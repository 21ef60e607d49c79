//! Importing into a scene file, and importing again during a campaign.

mod common;

use common::Home;
use serde_json::{Value, json};

const WREN: &str = include_str!("fixtures/import/foundry-character.json");
const PACK: &str = include_str!("fixtures/import/foundry-pack.db");
const RULES: &str = "rules = \"otherworldly-encounters\"\n";

fn home_with(scene: &str) -> Home {
    let home = Home::new();
    home.write("wren.json", WREN);
    home.write("pack.db", PACK);
    home.write("scene.toml", scene);
    home
}

fn text(home: &Home) -> String {
    String::from_utf8(home.read("scene.toml")).unwrap()
}

fn cast(home: &Home) -> Value {
    home.run("play scene.toml --script - --json", "").ok().json()["characters"].take()
}

#[test]
fn a_sheet_is_updated_and_the_rest_of_the_file_is_kept() {
    let home = home_with(
        r#"# The kiln at night.
rules = "otherworldly-encounters"

[Characters.wren] # Ana's
name = "Ide Wren Toko"
knows_names = ["kiln-spirit"]
cursed_by = ["kiln-spirit"]
focus = 9
Strife = 1 # after the climb
notes = "Afraid of the kiln."
traits = { outgrown = "anxiety" }
items = { bell = { rarity = 2 }, grandmothers-bow = { rarity = 6, quantity = 4 } }

[Characters.wren.Rings]
# Her best.
AIR = 1

[Characters.kiln-spirit]
kind = "spirit"
true_name = "Ash-Under-Ash"

[objectives.peace] # the point of it all
kind = "pact"
target = "kiln-spirit"
pursuers = ["wren"]
"#,
    );
    let ran = home.run("import wren.json pack.db --into scene.toml", "").ok();
    assert_eq!(ran.out, "Added ferryman and ferryman-2 in scene.toml.\nUpdated wren and kiln-spirit in scene.toml.\n");
    let (merged, cast) = (text(&home), cast(&home));
    for kept in [
        "# The kiln at night.\n",
        "] # Ana's\n",
        "Strife = 9 # after the climb\n",
        "# Her best.\nAIR = 3\n",
        "# the point",
    ] {
        assert!(merged.contains(kept), "no `{kept}` in {merged}");
    }
    let (wren, kiln) = (&cast["wren"], &cast["kiln-spirit"]);
    assert_eq!([&wren["knows_names"], &wren["cursed_by"]], [&json!(["kiln-spirit"]); 2]);
    assert_eq!((&wren["focus"], &wren["traits"]), (&json!(4), &json!({ "head-for-figures": "distinction" })));
    assert_eq!(wren["notes"], "Afraid of the kiln.");
    let bow = &wren["items"]["grandmothers-bow"];
    assert_eq!([&wren["items"]["bell"]["rarity"], &bow["rarity"], &bow["quantity"]], [2, 6, 1]);
    assert_eq!([&kiln["kind"], &kiln["true_name"]], ["spirit", "Ash-Under-Ash"]);
    assert_eq!(kiln["rings"]["fire"], 5);

    home.run("import wren.json pack.db --into scene.toml", "").ok();
    assert_eq!(text(&home), merged);
}

#[test]
fn every_way_of_writing_a_cast_can_be_imported_into() {
    for layout in [
        "",
        "characters = { ide-wren-toko = { rings = { air = 1 } } }\n",
        "characters.ide-wren-toko.rings.air = 1\ntitle = \"Dotted\"\n",
        "[characters]\n'ide_wren_tōko' = { status = 1, learned.gone = {} }\n",
    ] {
        let home = home_with(&format!("{RULES}{layout}").replace('\n', "\r\n"));
        home.run("import wren.json pack.db --into scene.toml", "").ok();
        let (merged, cast) = (text(&home), cast(&home));
        let wren = cast.as_object().unwrap().values().next().unwrap();
        assert_eq!((cast.as_object().unwrap().len(), &wren["rings"]["air"]), (4, &json!(3)), "{merged}");
        assert_eq!(wren["techniques"], json!(["open-ledger", "salt-line"]));
        assert_eq!(merged.matches('\n').count(), merged.matches("\r\n").count());
    }
}

#[test]
fn a_scene_that_cannot_take_them_is_left_alone() {
    let crowd: String = (0..127).map(|number| format!("characters.a{number}.status = 1\n")).collect();
    for (scene, why) in [
        (common::BRIDGE.to_owned(), "otherworldly-encounters"),
        (format!("{RULES}title = \n"), "scene.toml:2"),
        (format!("{RULES}characters = 3\n"), "not a table"),
        (format!("{RULES}{crowd}"), "at most 128"),
    ] {
        let home = home_with(&scene);
        home.run("import pack.db --into scene.toml", "").fails(2, why);
        assert_eq!(text(&home), scene);
    }
    home_with("").run("import pack.db --into missing.toml", "").fails(2, "Cannot read missing.toml");
}

#[test]
fn importing_again_updates_the_sheet_and_keeps_pacts_curses_and_names() {
    let home = home_with("");
    let import = |args: &str| home.run(&format!("import {args}"), "").ok().out;
    let pact =
        "[objectives.peace]\nkind = 'pact'\ntarget = 'kiln-spirit'\npursuers = ['ide-wren-toko']\nmomentum = 99\n";
    home.write("one.toml", format!("{RULES}{}{pact}", import("wren.json pack.db --spirit")));
    let script = "teach ide-wren-toko kiln-spirit\ncurse ide-wren-toko by kiln-spirit fire\nend round\nend scene\n";
    home.run("play one.toml --script - --campaign story", script).ok();

    home.write("wren.json", WREN.replace("\"fire\": 1", "\"fire\": 4").replace("\"design\": 2", "\"smithing\": 1"));
    home.write("ledger.toml", "techniques.open-ledger = { skill = 'commerce', tn = 1, effects = [{ strife = 2 }] }");
    let cast = import("pack.db wren.json --only kiln-spirit --only ide-wren-toko");
    home.write("two.toml", format!("{RULES}packs = ['ledger']\n{cast}"));
    let play = |script: &str| home.run("play two.toml --script - --campaign story --json", script);
    play("ide-wren-toko use salt-line").fails(2, "Define `techniques.salt-line`");
    let state = play("ide-wren-toko use open-ledger on kiln-spirit = 3s").ok().json();

    let (wren, kiln) = (&state["characters"]["ide-wren-toko"], &state["characters"]["kiln-spirit"]);
    assert_eq!([&wren["rings"]["fire"], &wren["focus"], &wren["skills"]["design"], &kiln["strife"]], [4, 7, 0, 2]);
    assert_eq!([&wren["knows_names"], &wren["cursed_by"]], [&json!(["kiln-spirit"]); 2]);
    assert_eq!((&state["pacts"][0]["mortals"], &kiln["kind"]), (&json!(["ide-wren-toko"]), &json!("spirit")));
}
