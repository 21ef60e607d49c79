//! Plays both games with random commands, legal and not, and holds every step to the table's promises.
//!
//! `COMMANDS=10000000` makes a longer run, and `SEED` another one.

mod common;
#[allow(dead_code, reason = "the mutation test uses the rest")]
#[path = "harness/content.rs"]
mod content;
#[allow(dead_code, reason = "the mutation test uses the rest")]
#[path = "harness/play.rs"]
mod play;

use std::panic::{AssertUnwindSafe, catch_unwind};

use common::setting;
use play::{random_line, step};
use rand::RngExt;
use rand::seq::IndexedRandom;
use veilkeep_engine::{Dice, Playable, Table, dice};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

const USUAL: u64 = 12_000;
const IN_A_GAME: u64 = 300;

/// Makes up a line, or makes a slow check, with a chance that `pace` divides. Otherwise a line is one of the `known`.
fn play_a_game<G: Playable>(
    start: &G,
    pace: f64,
    known: &mut Vec<String>,
    script: &mut Vec<String>,
    dice: &mut Dice,
) -> u64 {
    let (mut table, mut accepted) = (Table::rehearsal(start.clone(), dice.random()), 0);
    script.push(format!("# seed {}", table.seed()));
    for _ in 0..IN_A_GAME {
        let old = known.choose(dice).filter(|_| known.len() > 200 && !dice.random_bool(1.0 / pace)).cloned();
        let line = old.unwrap_or_else(|| {
            known.push(random_line(&table, dice));
            known[known.len() - 1].clone()
        });
        script.push(line);
        accepted += u64::from(step(&mut table, &script[script.len() - 1], 0.2 / pace / pace, dice));
        if dice.random_bool(0.005) && table.undo().is_ok() {
            script.push("undo".into());
        }
    }
    if dice.random_bool(1.0 / pace) {
        let mut again = Table::rehearsal(start.clone(), table.seed());
        for made in &table.log(usize::MAX).unwrap()[1..] {
            assert_eq!(again.play(&made.line).unwrap(), *made);
        }
        assert_eq!(again.game(), table.game(), "replaying the log gave another game");
    }
    accepted
}

fn play_at_random<G: Playable>() {
    let (wanted, scenes) = (setting("COMMANDS", USUAL), content::scenes::<G>());
    // Making up a line costs far more than playing it, so a long run plays each scene's lines in many orders.
    let pace = (wanted / USUAL).clamp(1, 15);
    let (mut played, mut accepted) = (0, 0);
    for number in 0.. {
        let dice = &mut dice(setting("SEED", 7), number);
        let is_random = number % 2 == 1;
        let scene = match is_random {
            true => content::random_scene::<G>(dice),
            false => scenes[number as usize / 2 % scenes.len()].clone(),
        };
        let opened = content::open::<G>(&scene, number).inspect_err(|why| assert!(why.rule().is_some(), "{why}"));
        let (Ok(table), mut known) = (opened, Vec::new()) else { continue };
        for _ in 0..pace * 2 - 1 {
            let mut script = Vec::new();
            let game = AssertUnwindSafe(|| play_a_game(table.game(), pace as f64, &mut known, &mut script, dice));
            accepted += catch_unwind(game).unwrap_or_else(|_| panic!("in\n{scene}\nafter\n{}", script.join("\n")));
            played += IN_A_GAME;
        }
        println!("{}: {played} commands, {accepted} accepted", G::NAME);
        if played >= wanted {
            break;
        }
    }
    assert!(accepted >= played / 10, "too few commands were legal to test anything");
}

#[test]
fn intrigues_keep_the_tables_promises() {
    play_at_random::<Intrigue>();
}

#[test]
fn wars_keep_the_tables_promises() {
    play_at_random::<War>();
}
