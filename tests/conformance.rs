//! Plays both games with random commands, legal and not, and holds every step to the table's promises.

mod common;

use common::{BRIDGE, WEIR, open};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use rand::seq::IndexedRandom;
use veilkeep_engine::{Dice, Playable, Quiet, Seat, Table, Words, dice};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

const CROWDED_INTRIGUE: &str = include_str!("fixtures/crowded-intrigue.toml");
const CROWDED_WAR: &str = include_str!("fixtures/crowded-war.toml");

/// What completion cannot offer: numbers, dice and text.
const VALUES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "4",
    "7",
    "12",
    "20",
    "40",
    "99",
    "-1",
    "+2",
    "3 1",
    "2.5 -4",
    "3s",
    "2s 3o",
    "5s 1o 2t",
    "s",
    "et",
    "words",
    "ōmen",
    "\"two words\"",
];

/// Builds a line as someone leaning on Tab would, so that every command is reached with no list of them here.
fn random_line<G: Playable>(table: &Table<G>, dice: &mut Dice) -> String {
    let game = table.game();
    let cast: Vec<_> = game.cast().collect();
    let (id, who) = *cast
        .iter()
        .find(|entry| Some(entry.1) == game.next_to_act() && dice.random_bool(0.6))
        .or(cast.choose(dice))
        .unwrap();
    let mut line = match dice.random_range(0..10) {
        0 | 1 => return format!("auto {id}"),
        2 => return ["end round", "next", "begin", "keep best"].choose(dice).unwrap().to_string(),
        3 => return game.suggestions(who).choose(dice).map_or(String::new(), |suggestion| suggestion.lines[0].clone()),
        4 => format!("waive {id} "),
        5 | 6 => format!("{id} "),
        _ => String::new(),
    };
    for _ in 0..12 {
        let mut words = Words::new(&line);
        let whole = table.parse(&mut words).is_ok();
        if !words.is_done() || (whole && dice.random_bool(0.5)) {
            break;
        }
        let offered = words.offered();
        line = format!(
            "{line}{} ",
            offered.choose(dice).filter(|_| dice.random_bool(0.9)).or(VALUES.choose(dice)).unwrap()
        );
    }
    // Ending the scene early would leave the rest of the game untried.
    if line.contains("end scene") && dice.random_bool(0.9) { String::new() } else { line }
}

/// Whether something moves the scene on, without the GM's help.
fn can_go_on<G: Playable>(game: &G) -> bool {
    let auto = game.cast().find(|entry| Some(entry.1) == game.next_to_act()).map(|(id, _)| format!("auto {id}"));
    let lines = auto.into_iter().chain(["end round", "end scene"].map(String::from));
    game.is_over() || lines.into_iter().any(|line| Table::rehearsal(game.clone(), 0).play(&line).is_ok())
}

fn look_at_everything<G: Playable>(game: &G, line: &str, dice: &mut Dice) {
    assert!(game.json().is_object() && !game.waiting().prompt.is_empty());
    for (_, who) in game.cast() {
        assert!(!game.profile(who).rows.is_empty() && !game.board(Seat::Player(who)).heading.is_empty());
    }
    for question in ["", line] {
        _ = (game.why(&mut Words::new(question)), game.odds(&mut Words::new(question)));
    }
    let known = game.cast().collect::<Vec<_>>().choose(dice).map(|&(_, who)| game.known_to(who)).unwrap();
    for start in [game, &known] {
        let (mut playout, memory) = (start.clone(), &mut G::Memory::default());
        for _ in 0..3 {
            playout.rewind(start);
            playout.play_out(start, start.round() + 5, None, memory, &mut Quiet(dice.clone()));
            assert!(playout.is_sound());
        }
    }
}

fn play_at_random<G: Playable>(scene: &str, seed: u64) {
    let (mut table, dice) = (open::<G>(scene, seed), &mut dice(seed, u64::MAX));
    let mut accepted = 0;
    for _ in 0..300 {
        let (line, before) = (random_line(&table, dice), table.game().clone());
        // Printed only if the test fails, as the script that leads there.
        println!("{line}");
        if let Err(error) = table.play(&line) {
            assert_eq!(*table.game(), before, "a refusal changed the game");
            assert!(error.rule().is_none_or(|id| G::REFERENCE.iter().any(|rule| rule.id == id)));
            continue;
        }
        accepted += 1;
        let after = table.game().clone();
        assert!(after.is_sound());
        assert!(can_go_on(&after), "a dead end: {:?}", after.waiting());
        if dice.random_bool(0.2) {
            look_at_everything(&after, &line, dice);
            assert_eq!(serde_json::from_str::<G>(&serde_json::to_string(&after).unwrap()).unwrap(), after);
            table.undo().unwrap();
            assert_eq!(*table.game(), before, "undo did not restore the game");
            table.redo().unwrap();
            assert_eq!(*table.game(), after, "redo did not restore the game");
        }
    }
    assert!(accepted >= 10, "too few commands were legal to test anything");
    let mut again = open::<G>(scene, seed);
    for made in &table.log(usize::MAX).unwrap()[1..] {
        assert_eq!(again.play(&made.line).unwrap(), *made);
    }
    assert_eq!(again.game(), table.game(), "replaying the log gave another game");
}

proptest! {
    // PROPTEST_CASES=2000 makes a longer run.
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn intrigues_keep_the_tables_promises(seed: u64) {
        let start = |how: &str| format!("start = \"{how}\"\n{CROWDED_INTRIGUE}");
        let plain = CROWDED_INTRIGUE.replace("\nrings", "\nplay = \"plain\"\nrings");
        let scenes = [WEIR.into(), start("open"), start("veiled"), start("commune"), plain];
        play_at_random::<Intrigue>(&scenes[seed as usize % scenes.len()], seed);
    }

    #[test]
    fn wars_keep_the_tables_promises(seed: u64) {
        play_at_random::<War>([BRIDGE, CROWDED_WAR, CROWDED_WAR][seed as usize % 3], seed);
    }
}
