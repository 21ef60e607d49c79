//! What the pages are built from: forms, the log, and a campaign from an earlier release.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use veilkeep_engine::{Screen, Seat, Words, dice, rehearse};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

use crate::common::forms::{fill, forms_in, items, lines_of, with_ids};
use crate::common::server::{Server, request};
use crate::common::{BRIDGE, Home, WEIR, open};

const CROWDED_INTRIGUE: &str = include_str!("../fixtures/crowded-intrigue.toml");
const CROWDED_WAR: &str = include_str!("../fixtures/crowded-war.toml");

/// Plays at random, and at each move fills in all that any seat is offered. Gives the labels that it met.
fn fill_every_form<G: Screen>(scene: &str, seed: u64) -> BTreeSet<String> {
    let (mut table, dice, mut labels) = (open::<G>(scene, seed), &mut dice(seed, 1), BTreeSet::new());
    for _ in 0..60 {
        let game = table.game().clone();
        let desks: Vec<_> = game.cast().map(|(_, who)| game.forms(who, true)).collect();
        let gms = json!([game.prompts(Seat::Gm), game.scene_forms(), game.view(true), desks]);
        let players = game.cast().filter(|entry| game.is_player(entry.1)).map(|(_, who)| {
            let masked = game.masked(who);
            (Some(who), json!([masked.prompts(Seat::Player(who)), masked.forms(who, false)]), masked)
        });
        for (player, offered, known) in players.chain([(None, gms.clone(), game.clone())]) {
            for form in forms_in(&offered) {
                labels.insert(form["label"].as_str().unwrap().to_owned());
                let read = |line: &str| {
                    let words = &mut Words::new(line);
                    known.parse(words).and_then(|command| words.finish().map(|()| command))
                };
                // Which of a scene file's keys go together is checked as they are read, so not every mix will do.
                if items(&form["asks"]).iter().any(|ask| ask["key"] == true) {
                    assert!((0..200).any(|_| read(&lines_of(&fill(form, 0.7, dice))[0]).is_ok()), "{form}");
                    continue;
                }
                for line in [0.0, 0.7].map(|daring| lines_of(&fill(form, daring, dice))).concat() {
                    let command = read(&line).unwrap_or_else(|why| panic!("`{line}` from {}: {why}", form["label"]));
                    let Some(who) = player else { continue };
                    assert!(known.permits(who, &command), "`{line}` is not a player's");
                    if let Err(why) = rehearse(&mut known.clone(), &line) {
                        let is_legal = rehearse(&mut game.clone(), &with_ids(&line, &known, &game)).is_ok();
                        assert!(!is_legal, "`{line}` is legal, but its player is told: {why}");
                    }
                }
            }
        }
        let auto = game.cast().find(|entry| Some(entry.1) == game.next_to_act()).map(|(id, _)| format!("auto {id}"));
        _ = (0..50).find(|_| {
            let lines = match (dice.random_range(0..3), &auto) {
                (0, Some(auto)) => vec![auto.clone()],
                (part, _) => forms_in(if part == 1 { &gms[0] } else { &gms })
                    .choose(dice)
                    .map_or(Vec::new(), |form| lines_of(&fill(form, 0.3, dice))),
            };
            lines != ["end scene"] && table.play_all(&lines).is_ok()
        });
    }
    labels
}

fn assert_met(labels: BTreeSet<String>, wanted: &[&str]) {
    wanted.iter().for_each(|&label| assert!(labels.contains(label), "`{label}` was never offered: {labels:?}"));
}

#[test]
fn every_form_of_an_intrigue_makes_a_line_that_parses() {
    let start = |how: &str| format!("start = \"{how}\"\n{CROWDED_INTRIGUE}");
    let scenes = [WEIR.into(), start("open"), start("open"), start("veiled"), start("commune")];
    let labels = scenes.iter().zip(0..).flat_map(|(scene, seed)| fill_every_form::<Intrigue>(scene, seed));
    assert_met(labels.collect(), &["Persuade", "Seal it", "Note", "End the round", "Commune"]);
}

#[test]
fn every_form_of_a_war_makes_a_line_that_parses() {
    let labels = [BRIDGE, CROWDED_WAR, CROWDED_WAR]
        .iter()
        .zip(0..)
        .flat_map(|(scene, seed)| fill_every_form::<War>(scene, seed));
    assert_met(labels.collect(), &["Strike", "Begin the Activation", "Inspiration"]);
}

#[test]
fn a_served_form_is_played_unless_it_says_why_not() {
    for scene in ["heron-weir", "lamp-bridge"] {
        let (server, dice) = (Server::start(scene), &mut dice(0, 0));
        for (_, seat) in server.seats() {
            for form in forms_in(&seat.state()) {
                let (order, revision) = (fill(form, 0.0, dice), seat.revision());
                let reply = seat.post("/api/moves", &request(&revision, &order));
                let is_whole = items(&form["asks"]).iter().all(|ask| ask["optional"] == true || ask["value"] != "");
                match (reply.status, form["closed"].is_string()) {
                    (200, false) => drop(server.gm.play("undo").ok()),
                    (422, true) => assert_eq!(reply.json()["error"]["plain"], form["closed"]),
                    (422, false) if !is_whole || !items(&seat.state()["scene"]["desk"]["forms"]).contains(form) => {}
                    // A scene file's keys may need one another, which the form's preview says.
                    (400, false) if items(&form["asks"]).iter().any(|ask| ask["key"] == true) => {}
                    _ => panic!("{order}: {}", reply.text),
                }
            }
        }
    }
}

#[test]
fn the_log_follows_undo_and_redo_for_each_seat() {
    let server = Server::start("heron-weir");
    let tv = server.seat("tv");
    let opening = tv.log().len();
    for line in ["say One.", "note Two.", "say Three.\nsay Four.", "undo", "undo", "redo", "say Five."] {
        server.gm.play(line).ok();
    }
    assert_eq!(tv.log()[opening..], ["One.", "Five."]);
    assert!(server.gm.log().ends_with(&["One.", "Two.", "Five."].map(String::from)));
    let tail = tv.get("/api/log?last=1").ok();
    assert_eq!(json!([tail["first"], tail["events"][0]["text"]]), json!([opening + 1, "Five."]));
}

#[test]
fn a_format_1_campaign_is_served_and_migrates_whole() {
    let (home, original) = (Home::new(), include_bytes!("../fixtures/format-1.veilkeep"));
    home.write("story.veilkeep", original);
    let export = |home: &Home, file: &str| home.run(&format!("export --format json --campaign {file}"), "").ok().json();
    let before = export(&home, "story.veilkeep");
    let server = Server::start_in(home, "");
    assert_eq!(serde_json::from_str::<Value>(&server.gm.get("/api/export?format=json").text).unwrap(), before);
    let states: Value = serde_json::from_str(include_str!("../fixtures/format-1.json")).unwrap();
    for (scene, then) in states.as_object().unwrap() {
        server.gm.post("/api/open", &json!({ "scene": scene })).ok();
        assert_eq!(server.gm.state()["scene"]["gm"]["moves"], then["moves"]);
        let game = server.gm.get("/api/game").ok();
        server.gm.play("say It goes on.").ok();
        server.seats().iter().for_each(|(_, seat)| assert_eq!(seat.log().last().unwrap(), "It goes on."));
        while server.gm.play("undo").status == 200 {}
        while server.gm.play("redo").status == 200 {}
        assert_eq!(server.gm.get("/api/game").ok(), game);
    }
    assert!(items(&server.gm.get("/api/home").ok()["scenes"]).iter().all(|scene| scene["state"] != "damaged"));
    let home = server.stop();
    let format = |file: &str| {
        let file = rusqlite::Connection::open(home.path(file)).unwrap();
        file.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap() as usize
    };
    let backup = "story.veilkeep.format-1.backup-1";
    assert_eq!([format(backup), format("story.veilkeep")], [1, veilkeep_campaign::FORMAT]);
    assert_eq!(export(&home, backup), before);
}

#[test]
fn advice_with_no_move_to_weigh_is_an_empty_list() {
    let server = Server::start("lamp-bridge");
    assert_eq!(server.gm.get("/api/advice?who=gnaw").ok()["moves"], json!([]));
}

#[test]
fn a_helper_can_take_strife_once_the_dice_are_seen() {
    let server = Server::start("heron-weir");
    server.gm.play("sayo assist mirei\nmirei persuade heron").ok();
    let mirei = server.seat("player:mirei");
    assert_eq!(mirei.state()["scene"]["view"]["dice"]["extras"], json!([["absorb sayo", "Sayo takes 1 strife"]]));
    mirei.play("mirei keep best absorb sayo").ok();
}

#[test]
fn a_player_is_told_the_ring_of_the_ritual() {
    let server = Server::start("ninety-days");
    let (key, player) = server.seats().remove(0);
    let order = json!({ "lines": [format!("{} commune", &key["player:".len()..])] });
    let [theirs, gms] = [&player, &server.gm].map(|seat| seat.post("/api/preview", &order).ok()["outlook"].take());
    assert_eq!((&theirs["dice"], &theirs["chances"][0]["label"]), (&gms["dice"], &gms["chances"][0]["label"]));
    assert_ne!(theirs["chances"][0]["label"], "Theology (Void)");
}

#[test]
fn what_is_done_to_someone_yet_to_join_is_not_told() {
    let scenes = [
        (include_str!("../fixtures/secret-intrigue.toml"), "curse latecomer by kitsune air"),
        (include_str!("../fixtures/secret-war.toml"), "hide latecomer\nreveal latecomer"),
    ];
    for (scene, lines) in scenes {
        let server = Server::of(scene);
        let before = server.seat("tv").state();
        server.gm.play(lines).ok();
        assert_eq!(server.seat("tv").state(), before);
    }
}

#[test]
fn someone_never_seen_is_not_named_as_a_target() {
    let server = Server::start("lamp-bridge");
    server.gm.play("place hush 3 0\nwaive iriel initiate searing-word on hush allot 20").ok();
    let told = server.seat("tv").state().to_string();
    assert!(told.contains("initiates Searing Word") && !told.to_lowercase().contains("hush"), "{told}");
}

#[test]
fn players_learn_who_won_a_war_when_it_ends() {
    let server = Server::start("lamp-bridge");
    let is_told = || server.seat("tv").log().contains(&"The holy side holds the field.".into());
    server.gm.play("morvath leave\ngnaw leave\nhush leave").ok();
    assert!(!is_told());
    server.gm.play("end scene").ok();
    assert!(is_told());
}
