//! Random play in which nothing that players can read names someone whom they have never seen. It needs no server,
//! so it makes far more moves than the twin tables can.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use veilkeep_engine::{Dice, Screen, Seat, Table, dice};

use crate::common::forms::{fill, forms_in, lines_of};
use crate::common::{open, setting};
use crate::play::random_line;

const GAMES: u64 = 60;
const IN_A_GAME: usize = 300;

/// Everyone's name, with whether the players may now know it.
fn names(facts: &Value) -> impl Iterator<Item = (String, bool)> {
    facts["characters"].as_object().unwrap().values().map(|who| {
        let is_veiled = facts["veiled"] == true && who["kind"] == "spirit";
        (who["name"].as_str().unwrap().into(), who["player"] == true || who["hidden"] == false && !is_veiled)
    })
}

fn idea<G: Screen>(table: &Table<G>, dice: &mut Dice) -> Vec<String> {
    let game = table.game();
    let (_, who) = *game.cast().collect::<Vec<_>>().choose(dice).unwrap();
    let offered = match dice.random_range(0..4) {
        0 => json!(game.forms(who, true)),
        1 => json!(game.prompts(Seat::Gm)),
        _ => Value::Null,
    };
    match forms_in(&offered).choose(dice) {
        Some(form) => lines_of(&fill(form, 0.3, dice)),
        None => vec![random_line(table, dice)],
    }
}

/// A player's page and board.
fn screens<G: Screen>(game: &G) -> String {
    let Some(who) = game.party().filter(|&who| game.is_player(who)) else { return String::new() };
    let (masked, seat) = (game.masked(who), Seat::Player(who));
    let desk = json!([game.dossier(who, Some(&masked)), masked.forms(who, false), masked.prompts(seat)]);
    format!("{} {desk} {:?}", game.view(false), game.board(seat))
}

/// Each game starts from one of `scenes`.
pub fn stay_unnamed<G: Screen>(scenes: &[String]) {
    let (mut leaks, mut withheld) = (BTreeMap::new(), 0);
    for number in 0..GAMES * setting("SECRECY_RUNS", 1) {
        let dice = &mut dice(setting("SEED", 0), number);
        let mut table = open::<G>(&scenes[number as usize % scenes.len()], number);
        let mut unseen: BTreeSet<String> = names(&table.game().json()).filter(|who| !who.1).map(|who| who.0).collect();
        for _ in 0..IN_A_GAME {
            for line in idea(&table, dice) {
                let Ok(made) = table.play(&line) else { break };
                names(&table.game().json()).filter(|who| who.1).for_each(|who| _ = unseen.remove(&who.0));
                for event in made.events.iter().filter(|event| unseen.iter().any(|name| event.text.contains(name))) {
                    if event.public {
                        leaks.insert(event.rule.clone(), format!("`{line}` in game {number}: {}", event.text));
                    }
                    withheld += 1;
                }
                if dice.random_bool(0.1) {
                    let shown = screens(table.game());
                    if let Some(place) = unseen.iter().find_map(|name| shown.find(name)) {
                        leaks.insert("a screen".into(), format!("in game {number}: {:.200}", &shown[place..]));
                    }
                }
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
    assert!(withheld > 100, "the unseen did too little to test anything");
}
