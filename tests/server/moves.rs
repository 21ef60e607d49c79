//! Who may move, and that each move acts once.

use serde_json::json;

use crate::common::server::{Client, Server, order, request};

fn moves_made(server: &Server) -> u64 {
    server.gm.state()["scene"]["gm"]["moves"].as_u64().unwrap()
}

/// The lines that a player is refused, though the GM is not.
fn assert_only_the_gms(server: &Server, player: &Client, lines: &[&str]) {
    for line in lines {
        let before = server.gm.revision();
        for order in [order(line), json!({ "lines": [], "if_able": line })] {
            for reply in
                [player.post("/api/moves", &request(&player.revision(), &order)), player.post("/api/preview", &order)]
            {
                assert!([400, 403].contains(&reply.status), "{line}: {}", reply.text);
            }
        }
        assert_eq!(server.gm.revision(), before);
        server.gm.play(&line.replace("@the-", "").replace('@', "")).ok();
        server.gm.play(if *line == "undo" { "redo" } else { "undo" }).ok();
    }
}

#[test]
fn a_player_acts_only_for_their_own_character_in_an_intrigue() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    server.gm.play("say It begins.").ok();
    let lines = [
        "daigo pass",
        "@the-heron pass",
        "sayo pass\ndaigo pass",
        "waive sayo pass",
        "undo",
        "redo",
        "set sayo strife 0",
        "sayo persuade @the-heron tn -1",
        "sayo attempt labor tn 1",
        "sayo persuade @the-heron = 2s 2o spend inflict @the-heron dazed 2",
        "reveal @the-heron",
        "give sayo gold 9",
        "say Hello.",
        "auto",
        "end round",
        "end scene",
    ];
    assert_only_the_gms(&server, &sayo, &lines);
    server.seat("player:daigo").play("daigo persuade @the-heron").ok();
    assert_only_the_gms(&server, &sayo, &["keep best"]);
    server.gm.play("keep best").ok();
    sayo.play("sayo persuade heron").fails(400, "heron");
    sayo.play("sayo persuade @the-heron = 2s").ok();
    assert!(sayo.log().contains(&"Sayo tries to persuade The Heron.".into()));
    assert_eq!(sayo.get("/api/desk?who=heron").ok()["who"], "sayo");
}

#[test]
fn a_player_acts_only_for_their_own_character_in_a_war() {
    let server = Server::start("lamp-bridge");
    let [iriel, tamar] = ["player:iriel", "player:tamar"].map(|seat| server.seat(seat));
    assert_only_the_gms(
        &server,
        &tamar,
        &["iriel move 1 1", "next", "waive tamar move 5 2", "place tamar 9 9", "recover all", "set tamar ap 9"],
    );
    iriel.play("iriel move 1 1\nnext").ok();
}

#[test]
fn a_player_cannot_reach_past_their_own_turn() {
    let server = Server::start("lamp-bridge");
    server.seat("player:iriel").play("next\nnext").fails(403, "its own character");
    assert_eq!(moves_made(&server), 0);
}

#[test]
fn a_player_cannot_make_a_roll_depend_on_its_result() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    sayo.play("sayo persuade @the-heron\nkeep best").fails(403, "ends with its roll");
    sayo.play("sayo stance void\nsayo persuade @the-heron").ok();
}

#[test]
fn trying_a_move_is_no_way_to_find_a_veiled_spirit() {
    let possessed = crate::common::WEIR.replace("way_of_names", "possessed_by = \"heron\"\nway_of_names");
    let server = Server::of(&format!("start = \"veiled\"\n{possessed}"));
    server.gm.play("heron goal Flood the mill.").ok();
    server.seat("player:sayo").play("sayo obey").fails(422, "");
    server.gm.play("sayo obey").ok();
}

#[test]
fn the_tv_and_a_player_from_another_scene_only_watch() {
    let server = Server::start("heron-weir");
    let watchers = ["tv", "player:sayo"].map(|seat| server.seat(seat));
    server.gm.post("/api/open", &json!({ "scene": "lamp-bridge" })).ok();
    for watcher in &watchers {
        for reply in [
            watcher.play("next"),
            watcher.post("/api/preview", &order("next")),
            watcher.get("/api/desk"),
            watcher.get("/api/advice"),
        ] {
            reply.fails(403, "only watches");
        }
        assert_eq!(watcher.state()["scene"], watchers[0].state()["scene"]);
    }
}

#[test]
fn a_double_tap_acts_once() {
    let server = Server::start("heron-weir");
    let tap = request(&server.gm.revision(), &order("set sayo strife +1"));
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| server.gm.post("/api/moves", &tap).ok())));
    assert_eq!(moves_made(&server), 1);
    let with = |line: &str, revision: String| json!({ "id": tap["id"], "revision": revision, "lines": [line] });
    server.gm.post("/api/moves", &with("say Another.", server.gm.revision())).fails(400, "used for another move");
    // Each seat has ids of its own.
    let sayo = server.seat("player:sayo");
    sayo.post("/api/moves", &with("sayo pass", sayo.revision())).ok();
    assert_eq!(moves_made(&server), 2);
}

#[test]
fn a_retry_does_nothing_after_a_restart_or_an_undo() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    let pass = request(&sayo.revision(), &order("sayo pass"));
    sayo.post("/api/moves", &pass).ok();
    let server = server.restart();
    server.seat("player:sayo").post("/api/moves", &pass).ok();
    server.gm.play("say Again.").ok();
    let undo = request(&server.gm.revision(), &order("undo"));
    server.gm.post("/api/moves", &undo).ok();
    let server = server.restart();
    server.gm.post("/api/moves", &undo).ok();
    assert_eq!(moves_made(&server), 1);

    server.gm.play("undo").ok();
    let server = server.restart();
    let sayo = server.seat("player:sayo");
    assert_eq!(pass["revision"], sayo.revision());
    sayo.post("/api/moves", &pass).ok();
    assert_eq!(moves_made(&server), 0);
}

#[test]
fn a_seats_last_256_moves_are_remembered_whatever_other_seats_do() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    let send = |seat: &Client, line: &str| {
        let sent = request(&seat.revision(), &order(line));
        seat.post("/api/moves", &sent).ok();
        sent
    };
    let pass = send(&sayo, "sayo pass");
    let notes: Vec<_> = (0..257).map(|_| send(&server.gm, "note Hm.")).collect();
    server.gm.post("/api/moves", &notes[0]).fails(409, "changed");
    server.gm.post("/api/moves", &notes[1]).ok();
    sayo.post("/api/moves", &pass).ok();
    assert_eq!(moves_made(&server), 258);
}

#[test]
fn a_stale_request_is_refused_even_if_its_revision_comes_back() {
    let server = Server::start("heron-weir");
    let sayo = server.seat("player:sayo");
    let late = request(&sayo.revision(), &order("sayo pass"));
    let gms = request(&server.gm.revision(), &order("say Late."));
    // What a player is not shown does not make their screen stale.
    server.gm.play("note Hm.").ok();
    assert_eq!(late["revision"], sayo.revision());
    server.gm.post("/api/moves", &gms).fails(409, "changed");
    server.gm.play("daigo pass").ok();
    sayo.post("/api/moves", &late).fails(409, "changed");
    server.gm.play("undo").ok();
    assert_eq!(late["revision"], sayo.revision());
    sayo.post("/api/moves", &late).fails(409, "changed");
    assert_eq!(moves_made(&server), 1);
}

#[test]
fn several_lines_are_one_move_or_none() {
    let server = Server::start("heron-weir");
    let start = server.gm.get("/api/game").ok();
    server.gm.play("sayo pass\ndaigo pass\nsayo pass").fails(422, "Sayo");
    assert_eq!(moves_made(&server), 0);
    let hopeful = json!({ "lines": ["sayo pass", "daigo pass"], "if_able": "sayo pass" });
    server.gm.post("/api/moves", &request(&server.gm.revision(), &hopeful)).ok();
    // These span a snapshot of the game.
    server.gm.play(&["set sayo fatigue +1"; 64].join("\n")).ok();
    let (state, server) = (server.gm.state(), server.restart());
    assert_eq!(server.gm.state(), state);
    for left in [2, 0] {
        server.gm.play("undo").ok();
        assert_eq!(moves_made(&server), left);
    }
    assert_eq!(server.gm.get("/api/game").ok(), start);
}
