//! `veilkeep new`: starter files, and scenes generated for a party.

mod common;

use common::Home;
use serde_json::Value;

const LONER: &str = "# Our table.\n[characters.aki] # played by Jo\nrings = { air = 2, void = 2 } # after the duel\n\
                     skills = { courtesy = 1 }\n";

/// Generates a scene into `out.toml`, and makes sure that a forecast with other dice finds it near `wanted`.
fn generate(home: &Home, args: &str, wanted: f64) -> (String, Value) {
    let made = home.run(&format!("new out.toml {args} --chance {wanted} --seed 3 --json"), "").ok().json();
    let forecast = home.run("forecast out.toml --runs 2000 --seed 99 --json", "").ok().json();
    for chance in [&made["chance"], &forecast["party"]["chance"]] {
        assert!((chance.as_f64().unwrap() - wanted).abs() < 0.07, "{args}: {chance} for {wanted}\n{made}");
    }
    let text = String::from_utf8(home.read("out.toml")).unwrap();
    assert_eq!(made["text"], text);
    (text, home.run("play out.toml --script - --json", "").ok().json())
}

#[test]
fn a_new_file_is_sound_and_overwrites_nothing() {
    for args in ["", "--rules Spiritual-Effects", "--from salt-tithe"] {
        let home = Home::new();
        home.run(&format!("new scene.toml {args}"), "").ok();
        home.run("check scene.toml", "").ok();
        home.run("new scene.toml --from heron-weir", "").fails(2, "scene.toml exists already");
        assert_eq!(home.run(&format!("new {args}"), "").ok().out.as_bytes(), home.read("scene.toml"));
    }
}

#[test]
fn ready_mortals_get_a_spirit_of_the_place_with_omens_and_a_complication() {
    for (place, wanted) in [("river", 0.65), ("mountain", 0.4), ("village", 0.85)] {
        let (text, state) = generate(&Home::new(), &format!("--place {place}"), wanted);
        let mut cast = state["characters"].as_object().unwrap().values();
        assert_eq!((cast.len(), state["objectives"].as_object().unwrap().len()), (5, 3));
        assert!(cast.any(|one| one["haunts"].as_array().unwrap().contains(&place.into())));
        assert_eq!(text.matches("An omen: ").count(), 3);
    }
}

#[test]
fn a_lone_novice_keeps_their_text_and_comments() {
    let home = Home::new();
    home.write("party.toml", format!("\u{feff}{}", LONER.replace('\n', "\r\n")));
    let (text, state) = generate(&home, "--party party.toml --place Shrine", 0.65);
    assert_eq!(state["characters"]["aki"]["player"], true);
    assert!(text.contains(LONER), "{text}");
}

#[test]
fn veterans_written_inline_and_in_capitals_are_matched() {
    let home = Home::new();
    let veteran =
        "{ Player = true, rings = { air = 4, fire = 4, water = 3 }, skills = { courtesy = 4, theology = 3 } }";
    let cast = ["aim", "threat", "Jūrō", "wick"].map(|id| format!("\"{id}\" = {veteran}")).join(", ");
    home.write("party.toml", format!("TITLE = 'Us'\nPacks = 'Spirits'\nCharacters = {{ {cast} }}\n"));
    let (_, state) = generate(&home, "--party party.toml --place forest", 0.6);
    assert_eq!(state["objectives"]["aim-2"]["pursuers"].as_array().unwrap().len(), 4);
}

#[test]
fn an_old_scene_gives_its_party_and_their_ties_and_loses_the_rest() {
    let (text, state) = generate(&Home::new(), "--party heron-weir --place ruin", 0.7);
    assert!(state["characters"]["mirei"].is_object() && !text.contains("heron") && !text.contains("lessons"), "{text}");
    let (_, state) = generate(&Home::new(), "--party salt-tithe --place road", 0.7);
    assert_eq!(state["characters"]["tithe-keeper"]["present"], false);
    assert_eq!(state["characters"]["nagi"]["knows_names"][0], "tithe-keeper");
}

#[test]
fn a_seed_gives_one_scene() {
    let scene = |seed| Home::new().run(&format!("new --place coast --seed {seed}"), "").ok().out;
    let first = scene(1);
    assert!(first == scene(1) && first != scene(2));
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let home = Home::new();
    home.write("typo.toml", LONER.replace("skills", "skils"));
    home.write("haunted.toml", "characters.a = { kind = 'spirit', focus = 2 }");
    home.write("horde.toml", (0..25).map(|n| format!("characters.c{n}.rings.air = 2\n")).collect::<String>());
    home.write("own/book.toml", "offerings.tea.rarity = 1");
    home.write("own/party.toml", format!("packs = ['book']\n{LONER}"));
    for (args, message) in [
        ("--place rivr", "Did you mean `river`?"),
        ("--place river --chance 65", "from 0.01 to 0.99"),
        ("--place river --party typo.toml", "typo.toml:4: Unknown key `skils`"),
        ("--place river --party haunted.toml", "no mortal in haunted.toml"),
        ("--place river --party horde.toml", "at most 24, and horde.toml has 25"),
        ("--place river --party lamp-bridge", "lamp-bridge is a War"),
        ("--place river --party own/party.toml", "would not find its packs from there"),
        ("--party heron-weir", "--place"),
        ("--from heron-wier", "Did you mean `heron-weir`?"),
        ("--rules spiritual", "Did you mean `spiritual-effects`?"),
    ] {
        home.run(&format!("new out.toml {args}"), "").fails(2, message);
        assert!(!home.path("out.toml").exists());
    }
}

#[test]
fn a_scene_can_be_built_around_the_gms_own_spirit() {
    let (home, args) = (Home::new(), "--party heron-weir --place river --spirit");
    let (_, state) = generate(&home, &format!("{args} Heron"), 0.6);
    assert_eq!(state["objectives"]["aim"]["target"], "heron");
    home.run(&format!("new {args} sayo"), "").fails(2, "There is no spirit `sayo`");
}
