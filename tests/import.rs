//! Reading each format, and what is said of files that are damaged or for something else.

mod common;

use common::Home;
use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value, json};
use veilkeep_engine::{Text, dice};

const FOUNDRY: &str = include_str!("fixtures/import/foundry-character.json");
const PACK: &str = include_str!("fixtures/import/foundry-pack.db");
const BLOSSOMS: &str = include_str!("fixtures/import/blossoms-character.json");
const NPCS: &str = include_str!("fixtures/import/blossoms-npcs.json");
const XML: &str = include_str!("fixtures/import/blossoms.xml");
const ALL: [&str; 5] = [FOUNDRY, PACK, BLOSSOMS, NPCS, XML];
const RULES: &str = "rules = \"otherworldly-encounters\"\n";

fn states(text: &str) -> Vec<Value> {
    veilkeep_import::read("file", text).and_then(|import| import.json()).unwrap_or_else(|why| panic!("{why}"))
}

/// Compares the keys that `wanted` has, at any depth.
#[track_caller]
fn assert_has(state: &Value, wanted: &Value) {
    for (key, wanted) in wanted.as_object().unwrap() {
        match wanted.is_object() {
            true => assert_has(&state[key], wanted),
            false => assert_eq!(&state[key], wanted, "`{key}` in {state}"),
        }
    }
}

/// There is one remark for each of the `topics`, and no other.
#[track_caller]
fn assert_remarks(state: &Value, topics: &[&str]) {
    let remarks = state["import"]["remarks"].as_array().unwrap();
    assert_eq!(remarks.len(), topics.len(), "{remarks:#?}");
    for topic in topics {
        assert!(remarks.iter().any(|remark| remark.as_str().unwrap().contains(topic)), "no `{topic}` in {remarks:#?}");
    }
}

#[test]
fn a_foundry_character_follows_the_formulas_and_not_its_stale_copies() {
    let wren = &states(FOUNDRY)[0];
    let wanted = json!({
        "id": "ide-wren-toko", "name": "Ide “Wren” Tōko", "player": true, "way_of_names": true, "school_rank": 2,
        "rings": { "air": 3, "fire": 1 }, "skills": { "theology": 2, "courtesy": 3, "tactics": 0 },
        "composure": 10, "endurance": 6, "focus": 4, "vigilance": 3, "strife": 9, "compromised": false,
        "void_points": 3, "fatigue": 2, "stance": "water", "status": 33, "notes": "Keeps the caravan’s books.",
        "traits": { "head-for-figures": "distinction" }, "techniques": ["open-ledger", "salt-line"],
        "learned": { "salt-line": { "name": "Salt Line", "type": "ritual", "ring": "void", "rank": 2 } },
        "items": {
            "plum-wine": { "rarity": 3, "quantity": 3 }, "old-mirror": { "rarity": 5, "sacred": true },
            "grandmothers-bow": { "rarity": null, "quantity": 1 },
        },
    });
    assert_has(wren, &wanted);
    assert_remarks(wren, &["Road Sister", "rarity for `Grandmother’s Bow`"]);
    assert_has(
        &states(&FOUNDRY.replace("\"value\": 9", "\"value\": 11"))[0],
        &json!({ "compromised": true, "vigilance": 1 }),
    );
    assert_eq!(states(&FOUNDRY.replace("\"system\"", "\"data\""))[0], *wren);
}

#[test]
fn an_unfinished_title_does_not_give_the_way_of_names() {
    let titled = |titles: &str, cost: &str| {
        let text = BLOSSOMS.replace("Meishōdō Master", "Horse Lord").replace("\"cost\": 2", cost);
        text.replace("\"titles\": []", &format!("\"titles\": [{titles}]"))
    };
    for (text, has) in [
        (FOUNDRY.replace("\"xp_used\": 12", "\"xp_used\": 7"), false),
        (FOUNDRY.replace("\"xp_used\": 12", "\"xp_used\": 0").replace("\"xp_used\": 4", "\"xp_used\": 9"), true),
        (titled("\"Student of Names\"", "\"cost\": 2"), false),
        (titled("\"Student of Names\"", "\"cost\": 12"), true),
        (titled("\"Student of Names\", \"Spy\"", "\"cost\": 2"), true),
        (XML.replace("source=\"Student of Names\"", ""), false),
    ] {
        let state = &states(&text)[0];
        assert_eq!(state["way_of_names"], has, "{text}");
        assert!(has || state["import"]["remarks"].to_string().contains("Student of Names"));
    }
}

#[test]
fn a_pack_gives_the_latest_line_of_each_actor_that_is_not_deleted() {
    let all = states(PACK);
    assert_eq!(Vec::from_iter(all.iter().map(|state| &state["id"])), ["kiln-spirit", "ferryman", "ferryman-2"]);
    let kiln = json!({
        "player": false, "kind": "mortal", "rings": { "fire": 5, "water": 0 }, "skills": { "artisan": 4, "social": 2 },
        "ranks": { "combat": 5, "intrigue": 3 }, "endurance": 11, "composure": 6, "focus": 4, "status": null,
        "demeanor": { "fire": 2, "water": -1, "air": 0 }, "items": { "ember": { "rarity": 4 } },
    });
    assert_has(&all[0], &kiln);
    assert_remarks(&all[0], &[]);
    assert_has(
        &all[1],
        &json!({ "minion": true, "void_points": 0, "status": 0, "demeanor": { "water": 2, "earth": -2 } }),
    );
    assert_has(&all[2], &json!({ "demeanor": { "air": 1, "fire": 0 } }));
    assert_remarks(&all[2], &["old layout", "same name"]);
    let skipped = veilkeep_import::read("npcs.db", PACK).unwrap().skipped;
    assert_eq!(skipped, ["npcs.db:5: `Third Legion` is of type `army`, and not a character or an NPC."]);
}

#[test]
fn a_list_or_an_adventure_can_mix_formats() {
    for text in [format!("[{FOUNDRY}, {BLOSSOMS}]"), format!("{{ \"actors\": [{FOUNDRY}, {BLOSSOMS}] }}")] {
        assert_eq!(states(&text), [states(FOUNDRY), states(BLOSSOMS)].concat());
    }
}

#[test]
fn a_paper_blossoms_character_has_its_advances_added() {
    let state = &states(BLOSSOMS)[0];
    let wanted = json!({
        "id": "iuchi-sosuke", "player": true, "way_of_names": true, "rings": { "water": 3 }, "composure": 10,
        "skills": { "theology": 3, "courtesy": 1, "melee": 1 }, "strife": 4, "conditions": ["dazed"],
        "techniques": ["open-ledger", "salt-line"], "items": { "staff": { "quantity": 1 }, "incense": { "quantity": 2 } },
    });
    assert_has(state, &wanted);
    assert_remarks(state, &["Falconry", "Slow to Wake", "school rank"]);
}

#[test]
fn paper_blossoms_npcs_keep_their_printed_numbers() {
    let all = states(NPCS);
    let keeper = json!({
        "composure": 11, "vigilance": 4, "status": 18, "ranks": { "combat": 2, "intrigue": 4 }, "skills": { "social": 3 },
        "demeanor": { "earth": 1, "fire": 1, "void": -2 }, "techniques": ["name-the-price"],
        "traits": { "knows-every-face": "distinction", "bad-knee": "adversity" },
    });
    assert_has(&all[0], &keeper);
    assert_has(&all[1], &json!({ "composure": "unlimited", "rings": { "air": 0 }, "status": null, "minion": true }));
    assert_remarks(&all[1], &["Waterlogged"]);
}

#[test]
fn xml_reads_the_same_in_four_languages() {
    let english = &states(XML)[0];
    let wanted = json!({
        "name": "Kuni Kenshō", "way_of_names": true, "school_rank": 4, "endurance": 13, "composure": 12, "honor": 35,
        "skills": { "theology": 3, "meditation": 2, "command": 1, "courtesy": 4, "melee": 2 },
        "traits": { "unblinking": "distinction" },
        "learned": { "stone-answer": { "type": "shuji", "ring": "earth", "rank": 2 } },
        "items": { "mallet": { "quantity": 1, "rarity": 4 }, "jade-splinter": { "rarity": null, "sacred": true } },
    });
    assert_has(english, &wanted);
    assert_remarks(english, &["`Kite Flying` is not known, so its rank `5`", "`Jade Splinter` and `Ink & Brush`"]);
    let words = ["Theology", "Meditation", "Command", "Courtesy", "Martial Arts [Melee]", "Earth Shūji"];
    for language in [
        ["Theologie", "Méditation", "Commandement", "Courtoisie", "Corps-à-Corps", "Shuji de la Terre"],
        ["Teología", "Meditación", "Mando", "Cortesía", "Artes marciales [armas cuerpo a cuerpo]", "Shūji de Tierra"],
        ["Theologie", "Meditation", "Befehlen", "Höflichkeit", "Martial Arts [Nahkampf]", "Erd Shūji"],
    ] {
        let text = words.iter().zip(language).fold(XML.to_owned(), |text, (from, to)| text.replace(from, to));
        assert_eq!(states(&text)[0], *english, "{language:?}");
    }
}

#[test]
fn a_value_that_cannot_be_taken_as_it_is_gets_a_remark() {
    let actor = json!({ "name": "47\u{1b}", "type": "character", "system": {
        "rings": { "air": 99, "earth": "many", "fire": 2.0, "water": " 2 ", "void": 1 }, "stance": "crane",
        "skills": { "social": { "command": null, "games": -1, "courtesy": 1.5 } }, "void_points": { "value": 4 },
    }});
    let state = &states(&actor.to_string())[0];
    assert_has(
        state,
        &json!({ "id": "unnamed-47", "rings": { "air": 15, "earth": 1, "fire": 2, "water": 2 }, "void_points": 1 }),
    );
    let topics = [
        "`air` is 99",
        "`many`",
        "no Earth ring",
        "`crane`",
        "`command`",
        "`games` is -1",
        "`1.5`",
        "`void_points` is 4",
    ];
    assert_remarks(state, &topics);
}

#[test]
fn files_of_the_wrong_kind_are_refused_by_name() {
    let home = Home::new();
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (name, bytes, why) in [
        ("other.json", FOUNDRY.replace("l5r5e", "mouseguard").into_bytes(), "another game, `mouseguard`"),
        ("old.json", br#"{"name": "Bo", "type": "character", "data": {"hp": 3}}"#.into(), "another game"),
        ("hero.PBC", vec![0, 0, 0, 2, 0xff, 0xfe], "export it as XML"),
        ("none.json", b"[]".into(), "holds no actors"),
        ("gone.db", br#"{"$$deleted": true, "_id": "a"}"#.into(), "holds no actors"),
        ("blank.json", b" \n".into(), "is empty"),
        ("package.json", br#"{"name": "left"}"#.into(), "`left` is not a Foundry"),
        ("page.xml", b"<html/>".into(), "is not a Foundry"),
        ("scene.toml", RULES.into(), "neither JSON nor XML"),
        ("cut.json", FOUNDRY[..200].into(), "cut short at line 6"),
        ("torn.db", PACK.replace("\"c3\",\"name\"", "\"c3\" \"name\"").into(), "line 3"),
        ("deep.json", deep.into(), "nested more than"),
        ("deep.xml", "<a>".repeat(200_000).into(), "limit of"),
        ("many.db", "{}\n".repeat(60_000).into(), "limit of"),
    ] {
        home.write(name, bytes);
        let ran = home.run(&format!("import {name}"), "");
        ran.fails(2, why);
        ran.fails(2, name);
        assert_eq!(ran.out, "");
    }
    assert!(home.run("import other.json --json", "").json()["error"]["message"].to_string().contains("other.json"));
    let huge = " ".repeat(veilkeep_import::MAX_BYTES as usize + 1);
    assert!(veilkeep_import::read("huge.db", &huge).unwrap_err().to_string().contains("limit of 128 MB"));
}

#[test]
fn the_output_loads_as_it_is_however_the_files_were_saved() {
    let home = Home::new();
    let import = |encode: fn(&str) -> Vec<u8>| {
        ALL.iter().enumerate().for_each(|(name, text)| home.write(&name.to_string(), encode(text)));
        home.run("import 0 1 2 3 4", "").ok()
    };
    let clean = import(|text| text.into());
    assert!(clean.err.contains("iuchi-sosuke (Paper Blossoms character, 2): took a name, 5 rings, 3 trained skills"));
    assert!(clean.err.contains("  ! The skill `Falconry`") && clean.err.contains("Skipped 1:5:"));
    home.write("scene.toml", format!("{RULES}{}hidden = true\n", clean.out));
    assert_eq!(home.run("check scene.toml --json", "").ok().json()[0]["characters"], 8);
    assert_eq!(import(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()).out, clean.out);
    assert_eq!(
        import(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()).out,
        clean.out
    );
}

#[test]
fn the_gm_chooses_among_the_characters_and_says_which_are_spirits() {
    let home = Home::new();
    home.write("pack.db", PACK);
    home.write("wren.json", FOUNDRY);
    let all =
        home.run("import pack.db wren.json --spirit --only FERRYMAN-2 --only ide-wren-toko --json", "").ok().json();
    assert_eq!(Vec::from_iter(all.as_array().unwrap().iter().map(|state| &state["kind"])), ["spirit", "mortal"]);
    assert_eq!(home.run("import pack.db --spirit --json", "").ok().json()[1]["status"], Value::Null);
    home.run("import pack.db --only feryman", "").fails(2, "Did you mean `ferryman`?");
    home.run("import wren.json --spirit", "").fails(2, "marks NPCs");
}

#[test]
fn whatever_a_damaged_file_gives_is_a_scene_that_loads() {
    let long = format!("\"{}\"", "ǅß㍿ ".repeat(60));
    let values = [
        "null",
        "\"\"",
        "-1",
        "2147483647",
        "-1e99",
        "\"NaN\"",
        "[]",
        "{}",
        "[[1]]",
        "true",
        "\"∞\"",
        "\"\\u0000'\\\"\"",
        "\"<a href='é\"",
        "\"<p>&#xD800;&é<\"",
        "\"İ-2\"",
        "\"Plum Wine 2\"",
        "\"0\"",
        "\"２\"",
        "\"air\"",
        &long,
    ];
    let (mut dice, mut loaded) = (dice(7, 0), 0);
    for round in 0..4000 {
        let mut text = ALL[round % ALL.len()].to_owned();
        for _ in 0..dice.random_range(1..4) {
            let cuts: Vec<usize> = text.match_indices([':', '=', ',', '}', '/']).map(|(place, _)| place).collect();
            let cut = dice.random_range(0..cuts.len() - 1);
            let new = if dice.random_bool(0.05) { "" } else { values.choose(&mut dice).unwrap() };
            if dice.random_bool(0.1) || text[cuts[cut]..].starts_with([':', '=']) {
                text.replace_range(cuts[cut] + 1..cuts[cut + 1], new);
            }
        }
        if let Ok(import) = veilkeep_import::read("file", &text) {
            let states = import.json().unwrap_or_else(|why| panic!("{why}\n{text}"));
            assert!(states.iter().all(|state| state["rings"].is_object()), "{text}");
            let merge =
                |text| veilkeep_import::merge(&Text { name: "scene".into(), text }, &import.characters).unwrap().text;
            let once = merge(RULES.into());
            assert_eq!(merge(once.clone()), once);
            loaded += 1;
        }
    }
    assert!((2000..4000).contains(&loaded), "{loaded}");
}
