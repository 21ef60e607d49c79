//! A pack's ready characters, brought in during play.

mod common;

use common::Home;
use serde_json::Value;

/// The scene is opened in one run and joined in the next, so the packs are out of reach by then.
fn after_resuming(scene: &str, script: &str) -> Value {
    let (home, play) = (Home::new(), format!("play {scene} --campaign c.veilkeep --script - --json"));
    home.run(&play, "").ok();
    home.run(&play, script).ok().json()["characters"].take()
}

#[test]
fn a_ready_character_joins_an_intrigue_as_a_scene_would_have_them() {
    let joined = after_resuming("salt-tithe", "join suzume like suzume\njoin lamp like wick focus = 9");
    let cast = after_resuming("snowed-inn", "");
    for key in ["name", "rings", "skills", "stance", "items", "player"] {
        assert!(!cast["suzume"][key].is_null(), "{key}");
        assert_eq!(joined["suzume"][key], cast["suzume"][key], "{key}");
    }
    assert_eq!((&joined["lamp"]["name"], &joined["lamp"]["focus"]), (&cast["wick"]["name"], &9.into()));
}

#[test]
fn a_ready_character_joins_a_war_as_a_scene_would_have_them() {
    let joined = after_resuming("night-ward", "join creditor like creditor at = [20, 0]");
    assert_eq!(joined["creditor"], after_resuming("year-of-release", "")["creditor"]);
}

#[test]
fn a_copy_of_a_players_character_is_the_gms() {
    assert_eq!(after_resuming("lamp-bridge", "join double like iriel side = 'unholy'")["double"]["player"], false);
    assert_eq!(after_resuming("heron-weir", "join double like sayo")["double"]["player"], false);
}
