//! Two served tables that differ in one secret, played move for move.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use veilkeep_engine::{Dice, Seat, Table, Who, dice};

use crate::common::forms::{fill, forms_in, items, lines_of, with_ids};
use crate::common::server::{Client, Reply, SEED, Server, Socket, request};
use crate::common::{open, setting};
use crate::open::Open;
use crate::pry;

const STEPS: usize = 50;

#[derive(Clone, Copy)]
pub struct Secret {
    /// The first table's scene.
    pub scene: &'static str,
    /// What to replace in that scene, and in the GM's moves, for the second.
    pub edits: &'static [(&'static str, &'static str)],
    /// Moves that the GM makes now and then, one way at each table.
    pub asides: &'static [[&'static str; 2]],
    /// Whether the GM's state says that the players have been told.
    pub told: fn(&Value) -> bool,
    /// Moves that bring it out from the opening. Empty if nothing does.
    pub reveal: &'static str,
}

impl Secret {
    fn edit(&self, text: &str) -> String {
        self.edits.iter().fold(text.into(), |text, (from, to)| text.replace(from, to))
    }
}

struct Screen {
    client: Client,
    socket: Socket,
    state: String,
}

/// A server, and a table that mirrors it, on which moves are tried first.
struct Side<G> {
    server: Server,
    mirror: Table<G>,
    screens: Vec<Screen>,
}

impl<G: Open> Side<G> {
    fn new(scene: &str, seats: &[String]) -> Self {
        let server = Server::of(scene);
        let screen = |key: &String| {
            let client = server.seat(key);
            Screen { socket: client.watch().unwrap(), client, state: String::new() }
        };
        Self { screens: seats.iter().map(screen).collect(), mirror: open(scene, SEED), server }
    }

    /// Each seat's state. A socket must have been sent it if it is new, and nothing besides.
    fn look(&mut self) -> Vec<String> {
        let look = |screen: &mut Screen| {
            let state = screen.client.get("/api/state").text;
            if state != screen.state {
                assert_eq!(screen.socket.next().unwrap().as_str(), state, "a push that changed nothing");
            }
            screen.state.clone_from(&state);
            state
        };
        self.screens.iter_mut().map(look).collect()
    }

    /// The facts after `lines`, and all that the GM would read of them.
    fn suppose(&mut self, lines: &[String]) -> Option<(Value, String)> {
        self.mirror.play_all(lines).ok()?;
        let events = self.mirror.log(lines.len()).unwrap().into_iter().flat_map(|made| made.events);
        let after = (self.mirror.game().facts(), events.map(|event| event.text + "\n").collect());
        self.mirror.undo().unwrap();
        Some(after)
    }

    fn play(&mut self, lines: &[String]) {
        self.server.gm.play(&lines.join("\n")).ok();
        match lines {
            [line] if line == "undo" => drop(self.mirror.undo().unwrap()),
            _ => self.mirror.play_all(lines).unwrap(),
        }
    }

    /// The character of a player's seat, and the game as they know it.
    fn masked(&self, seat: &str) -> Option<(Who, G)> {
        let game = self.mirror.game();
        let (_, who) = game.cast().find(|(id, _)| seat.strip_prefix("player:") == Some(id))?;
        Some((who, game.masked(who)))
    }
}

#[track_caller]
fn assert_same(what: &str, a: &str, b: &str) {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    let place = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let near = |text: &[char]| text.iter().skip(place.saturating_sub(200)).take(400).collect::<String>();
    assert!(a == b, "a leak in {what}:\n  {}\n  {}", near(&a), near(&b));
}

/// All of a reply but the headers that name the time and the port.
fn bytes(reply: &Reply) -> String {
    let headers =
        reply.headers.iter().filter(|(name, _)| !["date", "content-security-policy"].contains(&name.as_str()));
    format!("{}\n{} {:?}", reply.text, reply.status, headers.collect::<Vec<_>>())
}

fn differ([a, b]: [String; 2]) -> bool {
    a != b
}

/// A masked game's setup and state. Serials only order a War's effects, so gaps in them are left out.
pub fn stored<G: Open>(masked: &G) -> [String; 2] {
    fn drop_serials(value: &mut Value) {
        match value {
            Value::Object(members) => {
                members.retain(|key, _| !key.ends_with("serial"));
                members.values_mut().for_each(drop_serials);
            }
            Value::Array(members) => members.iter_mut().for_each(drop_serials),
            _ => {}
        }
    }
    let mut game = serde_json::to_value(masked).unwrap();
    drop_serials(&mut game);
    ["setup", "state"].map(|part| game[part].to_string())
}

#[derive(PartialEq)]
enum Verdict {
    Refused,
    Kept,
    Out,
}

struct Twins<G> {
    secret: Secret,
    sides: [Side<G>; 2],
    seats: Vec<String>,
    /// Words that a prying player might try: each id at either table, and near misses.
    guesses: Vec<String>,
    dice: Dice,
}

impl<G: Open> Twins<G> {
    fn new(secret: Secret, seed: u64) -> Self {
        let scenes = [secret.scene.into(), secret.edit(secret.scene)];
        assert!(scenes[0] != scenes[1] || !secret.asides.is_empty(), "the tables do not differ");
        let games = scenes.each_ref().map(|scene| open::<G>(scene, SEED).game().clone());
        let players = games[0].cast().filter(|entry| games[0].is_player(entry.1));
        let seats: Vec<String> = players.map(|(id, _)| format!("player:{id}")).chain(["tv".into()]).collect();
        let guesses = games.iter().flat_map(|game| pry::guesses(&game.json())).collect();
        Self { secret, sides: scenes.map(|scene| Side::new(&scene, &seats)), seats, guesses, dice: dice(seed, 0) }
    }

    fn compare_states(&mut self) {
        let [a, b] = self.sides.each_mut().map(Side::look);
        for ((seat, a), b) in self.seats.iter().zip(a).zip(b) {
            // The revision comes first, and would hide where they differ.
            assert_same(&format!("the state of {seat}"), &a[30..], &b[30..]);
            assert_same(&format!("the revision of {seat}"), &a, &b);
        }
    }

    /// Sends one request from a seat at both tables, and gives the reply that they must share.
    fn ask(&self, seat: usize, path: &str, body: Option<&Value>) -> Reply {
        let [a, b] = self.sides.each_ref().map(|side| {
            let client = &side.screens[seat].client;
            body.map_or_else(|| client.get(path), |body| client.post(path, body))
        });
        assert_same(&format!("{path} {} for {}", json!(body), self.seats[seat]), &bytes(&a), &bytes(&b));
        a
    }

    fn judge(&mut self, lines: &[Vec<String>; 2]) -> Verdict {
        let [a, b] = [0, 1].map(|side| self.sides[side].suppose(&lines[side]));
        let ((a, read_a), (b, read_b)) = match (a, b) {
            (None, None) => return Verdict::Refused,
            (Some(a), Some(b)) => (a, b),
            _ => return Verdict::Out,
        };
        let told = (self.secret.told)(&a) || (self.secret.told)(&b);
        let felt = self.secret.edit(&G::in_the_open(&a, &read_a).to_string())
            != self.secret.edit(&G::in_the_open(&b, &read_b).to_string());
        // Here the program chooses for the GM, knowing what the GM does, or rolls for everyone from one run of dice.
        let verb = lines[0][0].trim_start_matches("waive ").split(' ').next().unwrap();
        let acted_on =
            ["auto", "omen", "initiative"].contains(&verb) && self.secret.edit(&read_a) != self.secret.edit(&read_b);
        if told || felt || acted_on { Verdict::Out } else { Verdict::Kept }
    }

    fn gms_idea(&mut self) -> [Vec<String>; 2] {
        let (game, dice) = (self.sides[0].mirror.game(), &mut self.dice);
        if let Some(aside) = self.secret.asides.choose(dice).filter(|_| dice.random_bool(0.15)) {
            return aside.map(|lines| lines.split('\n').map(String::from).collect());
        }
        let cast: Vec<_> = game.cast().map(|(_, who)| who).collect();
        let who = game.next_to_act().filter(|_| dice.random_bool(0.6)).unwrap_or(*cast.choose(dice).unwrap());
        let any_of = |offered: Value, dice: &mut Dice| {
            forms_in(&offered).choose(dice).map(|form| lines_of(&fill(form, 0.3, dice)))
        };
        let lines = match dice.random_range(0..20) {
            0..4 => G::USUAL.choose(dice).map(|&line| vec![line.into()]),
            4..10 => game.suggestions(who).choose(dice).map(|suggestion| suggestion.lines.clone()),
            10..15 => any_of(json!(game.prompts(Seat::Gm)), dice),
            15..19 => any_of(json!(game.forms(who, true)), dice),
            _ => any_of(json!([game.scene_forms(), game.view(true)]), dice),
        };
        let mut lines = lines.filter(|lines| lines != &["end scene"]).unwrap_or_default();
        if let Some(line) = lines.first_mut().filter(|line| !line.starts_with("auto") && dice.random_bool(0.1)) {
            line.insert_str(0, "waive ");
        }
        [lines.clone(), lines.iter().map(|line| self.secret.edit(line)).collect()]
    }

    /// Makes a move for the GM, and tells whether one was found that keeps the secret.
    fn gm_moves(&mut self) -> bool {
        for _ in 0..200 {
            let mut lines = self.gms_idea();
            if self.sides[0].mirror.moves_made() > 0 && self.dice.random_bool(0.01) {
                lines = [0, 1].map(|_| vec!["undo".into()]);
            } else if self.judge(&lines) != Verdict::Kept {
                continue;
            }
            println!("GM: {:?}", lines[0]);
            self.sides.iter_mut().zip(&lines).for_each(|(side, lines)| side.play(lines));
            return true;
        }
        false
    }

    /// A player previews and sends a move.
    fn player_moves(&mut self, seat: usize, masked: &[(Who, G); 2]) {
        let state: Value = serde_json::from_str(&self.sides[0].screens[seat].state).unwrap();
        let forms = forms_in(&state);
        let ideas: Vec<Value> =
            (0..20).map(|_| pry::idea(&masked[0].1, &forms, &self.guesses, &mut self.dice)).collect();
        let is_telling = |idea: &&Value| differ(masked.each_ref().map(|(who, game)| pry::sounding(game, *who, idea)));
        let order = ideas.iter().find(is_telling).unwrap_or(&ideas[0]);
        let preview = self.ask(seat, "/api/preview", Some(order));
        let lines = [0, 1].map(|side| {
            lines_of(order).iter().map(|line| with_ids(line, &masked[side].1, self.sides[side].mirror.game())).collect()
        });
        let looks_legal = preview.status == 200 && preview.json()["refusal"].is_null();
        let verdict = self.judge(&lines);
        // A move that looks illegal to the player must be refused, whatever the real table would make of it.
        if looks_legal && (verdict == Verdict::Out || verdict == Verdict::Refused && !order["if_able"].is_null()) {
            return;
        }
        let moved = self.ask(seat, "/api/moves", Some(&request(state["revision"].as_str().unwrap(), order)));
        if moved.status == 200 {
            println!("{}: {order}", self.seats[seat]);
            assert!(looks_legal, "a leak: {order} was played, though the player was told {}", preview.text);
            self.sides.iter_mut().zip(&lines).for_each(|(side, lines)| side.mirror.play_all(lines).unwrap());
        }
    }

    /// A player previews each form on each of its first few choices, and with a word that is none of them.
    fn survey(&mut self, seat: usize) {
        let state: Value = serde_json::from_str(&self.sides[0].screens[seat].state).unwrap();
        for form in forms_in(&state).into_iter().filter(|form| form["asks"][0]["choices"].is_array()) {
            let choices = items(&form["asks"][0]["choices"]).iter().map(|choice| choice["value"].clone());
            for value in choices.take(4).chain([json!("nobody")]) {
                let mut form = form.clone();
                form["asks"][0]["value"] = value;
                let order = fill(&form, 0.0, &mut self.dice);
                self.ask(seat, "/api/preview", Some(&order));
            }
        }
    }

    /// The comparison is worth something only if it sees the secret once that is out.
    fn reveal_and_undo(&mut self) {
        let aside = self.secret.asides.first().copied().unwrap_or_default();
        let [a, b] = [0, 1].map(|side| format!("{}\n{}", aside[side], self.secret.reveal));
        let lines = [a, self.secret.edit(&b)].map(|lines| lines.trim().split('\n').map(String::from).collect());
        assert!(self.judge(&lines) == Verdict::Out, "this reveals nothing: {lines:?}");
        self.sides.iter_mut().zip(&lines).for_each(|(side, lines)| side.play(lines));
        let [a, b] = self.sides.each_mut().map(Side::look);
        assert!(a != b, "the players did not see what was revealed");
        self.sides.iter_mut().for_each(|side| side.play(&["undo".into()]));
        self.compare_states();
    }

    /// Gives the number of moves that the GM found.
    fn play(&mut self) -> usize {
        let (mut moves, advice_at) = (0, self.dice.random_range(0..STEPS / 2));
        let mut advised = false;
        let opening = self.sides.each_ref().map(|side| stored(&side.masked(&self.seats[0]).unwrap().1));
        self.survey(0);
        for step in 0..STEPS {
            moves += usize::from(self.gm_moves());
            self.compare_states();
            let game = self.sides[0].mirror.game();
            let up =
                game.cast().find(|entry| Some(entry.1) == game.next_to_act()).map(|(id, _)| format!("player:{id}"));
            let up =
                self.seats.iter().position(|seat| Some(seat) == up.as_ref()).filter(|_| self.dice.random_bool(0.6));
            let seat = up.unwrap_or(self.dice.random_range(0..self.seats.len()));
            let guess = self.guesses.choose(&mut self.dice).unwrap();
            let path = if step % 2 == 0 { format!("/api/desk?who={guess}") } else { "/api/log?last=100000".into() };
            self.ask(seat, &path, None);
            let [Some(a), Some(b)] = self.sides.each_ref().map(|side| side.masked(&self.seats[seat])) else { continue };
            let masked = [a, b];
            // This finds a leftover long before some answer shows it. A secret that shifts the lists escapes it.
            let now = masked.each_ref().map(|(_, game)| stored(game));
            for part in (0..2).filter(|&part| opening[0][part] == opening[1][part]) {
                assert_same(&format!("the game masked for {}", self.seats[seat]), &now[0][part], &now[1][part]);
            }
            if step >= advice_at && !advised || differ(masked.each_ref().map(|(who, game)| pry::prospects(game, *who)))
            {
                advised |= self.ask(seat, "/api/advice?gm=true", None).status == 200;
            }
            self.player_moves(seat, &masked);
            self.compare_states();
        }
        self.survey(1);
        for side in &self.sides {
            assert_eq!(side.server.gm.get("/api/game").ok(), side.mirror.game().json(), "the mirror has strayed");
        }
        moves
    }
}

pub fn is_kept<G: Open>(secret: Secret, salt: u64) {
    let (first, runs, mut moves) = (setting("SEED", 0), setting("SECRECY_RUNS", 1), 0);
    for run in first..first + runs {
        // Printed only if the test fails, as the script that leads there.
        println!("run {run}");
        let mut twins = Twins::<G>::new(secret, salt << 32 | run);
        twins.compare_states();
        if run == 0 && !secret.reveal.is_empty() {
            twins.reveal_and_undo();
        }
        moves += twins.play();
    }
    assert!(moves > runs as usize * STEPS / 2, "too few moves kept the secret to test anything");
}
