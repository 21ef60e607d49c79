//! Screens on a bad network, which drops, repeats and reorders their requests, while the server is now and then killed.

use std::collections::BTreeSet;

use rand::RngExt;
use serde_json::Value;
use veilkeep_engine::dice;

use crate::common::server::{Client, Server, Socket, order, request};

const SEATS: [&str; 5] = ["gm", "gm", "player:sayo", "player:daigo", "tv"];

struct Screen {
    client: Client,
    socket: Socket,
    /// The last state that it has read, which may be old.
    state: String,
}

impl Screen {
    fn at(server: &Server, seat: &str) -> Self {
        let client = server.seat(seat);
        let mut socket = client.watch().unwrap();
        Self { state: socket.next().unwrap().to_string(), socket, client }
    }

    fn catch_up(&mut self) {
        let state = self.client.get("/api/state").text;
        if state != self.state {
            self.socket.reach(&state);
            self.state = state;
        }
    }
}

#[derive(Clone)]
struct Packet {
    screen: usize,
    /// What the move writes in the log, and no other does.
    mark: String,
    /// The log as the screen had it.
    seen: Value,
    request: Value,
}

fn log_of(state: &str) -> Value {
    serde_json::from_str::<Value>(state).unwrap()["scene"]["log"].take()
}

fn simulate(seed: u64) {
    let (mut server, dice) = (Server::start("heron-weir"), &mut dice(seed, 0));
    let mut screens = SEATS.map(|seat| Screen::at(&server, seat));
    let (mut in_flight, mut acknowledged, mut stale) = (Vec::<Packet>::new(), Vec::new(), BTreeSet::new());
    let mut repeats = 0;
    for step in 0..600 {
        let screen = dice.random_range(0..SEATS.len());
        match dice.random_range(0..100) {
            0 => {
                server = server.restart();
                screens = SEATS.map(|seat| Screen::at(&server, seat));
            }
            1..4 => screens[screen] = Screen::at(&server, SEATS[screen]),
            4..30 if SEATS[screen] != "tv" => {
                if dice.random_bool(0.8) {
                    screens[screen].catch_up();
                }
                let mark = format!("Mark {step}.");
                let line = match SEATS[screen].strip_prefix("player:") {
                    Some(who) => format!("{who} check culture tn 1 = 1o spend note 1 {mark}"),
                    None => format!("{} {mark}", if dice.random_bool(0.5) { "say" } else { "note" }),
                };
                let state = &screens[screen].state;
                let request =
                    request(serde_json::from_str::<Value>(state).unwrap()["revision"].as_str().unwrap(), &order(&line));
                in_flight.push(Packet { screen, mark, seen: log_of(state), request });
            }
            _ if in_flight.is_empty() => {}
            30..35 => drop(in_flight.swap_remove(dice.random_range(0..in_flight.len()))),
            _ => {
                let packet = in_flight.swap_remove(dice.random_range(0..in_flight.len()));
                // The network repeats it, or its answer is lost and the screen tries again.
                in_flight.extend(dice.random_bool(0.5).then(|| packet.clone()));
                let client = &screens[packet.screen].client;
                let is_fresh = log_of(&client.get("/api/state").text) == packet.seen;
                let reply = client.post("/api/moves", &packet.request);
                if acknowledged.contains(&packet.mark) {
                    reply.ok();
                    repeats += 1;
                } else if is_fresh {
                    reply.ok();
                    acknowledged.push(packet.mark);
                } else {
                    reply.fails(409, "changed");
                    stale.insert(packet.mark);
                }
            }
        }
    }
    assert!(acknowledged.len() >= 20 && stale.len() >= 10 && repeats >= 10, "too little happened to test anything");
    screens.iter_mut().for_each(Screen::catch_up);
    let server = server.restart();
    let logged: Vec<String> = server.gm.log().into_iter().filter(|text| text.starts_with("Mark ")).collect();
    assert_eq!(logged, acknowledged, "seed {seed}");
    assert!(logged.iter().all(|mark| !stale.contains(mark)), "seed {seed}");
    for (seat, screen) in SEATS.iter().zip(&screens) {
        assert_eq!(screen.state, server.seat(seat).get("/api/state").text, "seed {seed}");
    }
}

/// `NETWORK_RUNS=200` makes a longer run.
#[test]
fn each_acknowledged_move_is_logged_once_and_every_screen_ends_on_the_servers_state() {
    (0..crate::common::setting("NETWORK_RUNS", 3)).for_each(simulate);
}
