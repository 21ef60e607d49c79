//! Random commands, and the promises that a table keeps whatever is typed at it.

use rand::RngExt;
use rand::seq::IndexedRandom;
use veilkeep_engine::{Dice, Playable, Quiet, Seat, Table, Words};

/// What completion cannot offer: numbers, the ends of their ranges, dice, text and the keys of a file.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "0", "1", "2", "3", "4", "7", "12", "20", "40", "99", "-1", "+2", "3 1", "2.5 -4", "0", "1", "2", "3",
    "10", "15", "50", "100", "999", "9999", "-20", "-99", "= -999", "+9999", "10000 -10000",
    "3s", "2s 3o", "5s 1o 2t", "s", "et", "99s 99o 99t", "words", "ōmen", "\"two words\"", "{}",
    "kind = \"custom\", difficulty = 0, pursuers = []",
];

fn pick<'a>(dice: &mut Dice, words: &[&'a str]) -> &'a str {
    words.choose(dice).unwrap()
}

/// Builds a line as someone leaning on Tab would, so that every command is reached with no list of them here.
pub fn random_line<G: Playable>(table: &Table<G>, dice: &mut Dice) -> String {
    let game = table.game();
    let cast: Vec<_> = game.cast().collect();
    let next = cast.iter().find(|entry| Some(entry.1) == game.next_to_act() && dice.random_bool(0.6));
    let Some(&(id, who)) = next.or(cast.choose(dice)) else { return "end scene".into() };
    let mut line = match dice.random_range(0..24) {
        0..4 => return format!("auto {id}"),
        4 | 5 => return pick(dice, &["end round", "next", "begin", "keep best"]).into(),
        6 | 7 => return game.suggestions(who).choose(dice).map_or(String::new(), |idea| idea.lines[0].clone()),
        8 | 9 => format!("waive {id} "),
        10..14 => format!("{id} "),
        14 | 15 => format!("set {id} "),
        16 => format!("join guest{} like ", dice.random_range(0..4)),
        17 => "waive ".into(),
        _ => String::new(),
    };
    for _ in 0..12 {
        let mut words = Words::new(&line);
        let whole = table.parse(&mut words).is_ok();
        if !words.is_done() || (whole && (line.starts_with("join") || dice.random_bool(0.5))) {
            break;
        }
        let offered = words.offered();
        // `set` offers only a word or two where its number goes.
        let trust = if offered.len() <= 2 { 0.6 } else { 0.9 };
        let word = offered.choose(dice).filter(|_| dice.random_bool(trust)).or(VALUES.choose(dice)).unwrap();
        line = format!("{line}{word} ");
    }
    // Ending the scene early would leave the rest of the game untried.
    if line.contains("end scene") && dice.random_bool(0.9) { "next".into() } else { line }
}

/// The command that has the program make the next move.
pub fn auto<G: Playable>(game: &G) -> Option<String> {
    let next = game.next_to_act();
    game.cast().find(|entry| Some(entry.1) == next).map(|(id, _)| format!("auto {id}"))
}

/// Whether something moves the scene on, without the GM's help.
fn can_go_on<G: Playable>(game: &G) -> bool {
    let works = |line: &str| veilkeep_engine::rehearse(&mut game.clone(), line).is_ok();
    game.is_over() || works("end scene") || works("end round") || auto(game).is_some_and(|line| works(&line))
}

/// Asks for every view of the game, stores it, and plays it out.
pub fn look_at_everything<G: Playable>(game: &G, line: &str, dice: &mut Dice) {
    assert!(game.json().is_object() && !game.waiting().prompt.is_empty() && !game.board(Seat::Gm).heading.is_empty());
    for (_, who) in game.cast() {
        assert!(!game.profile(who).rows.is_empty() && !game.board(Seat::Player(who)).heading.is_empty());
    }
    for question in ["", line] {
        _ = (game.why(&mut Words::new(question)), game.odds(&mut Words::new(question)));
    }
    assert_eq!(serde_json::from_str::<G>(&serde_json::to_string(game).unwrap()).unwrap(), *game);
    let known = game.cast().collect::<Vec<_>>().choose(dice).map(|&(_, who)| game.known_to(who));
    for start in [game].into_iter().chain(&known) {
        let (mut playout, memory) = (start.clone(), &mut G::Memory::default());
        for _ in 0..2 {
            playout.rewind(start);
            playout.play_out(start, start.round() + 3, None, memory, &mut Quiet(dice.clone()));
            assert!(playout.is_sound());
        }
    }
}

/// Plays a line and tells whether it was accepted. The slow checks are made with a chance of `thorough`.
pub fn step<G: Playable>(table: &mut Table<G>, line: &str, thorough: f64, dice: &mut Dice) -> bool {
    let before = dice.random_bool(thorough).then(|| table.game().clone());
    if let Err(error) = table.play(line) {
        assert!(before.is_none_or(|before| *table.game() == before), "a refusal changed the game");
        assert!(error.rule().is_none_or(|id| G::REFERENCE.iter().any(|rule| rule.id == id)));
        return false;
    }
    assert!(table.game().is_sound());
    assert!(can_go_on(table.game()), "a dead end: {:?}", table.game().waiting());
    if let Some(before) = before {
        let after = table.game().clone();
        look_at_everything(&after, line, dice);
        table.undo().unwrap();
        assert_eq!(*table.game(), before, "undo did not restore the game");
        table.redo().unwrap();
        assert_eq!(*table.game(), after, "redo did not restore the game");
    }
    true
}

/// Has the program play some moves, and looks at where they lead.
pub fn play_on<G: Playable>(table: &mut Table<G>, moves: usize) {
    let dice = &mut veilkeep_engine::dice(0, 0);
    for _ in 0..moves {
        if !auto(table.game()).is_some_and(|line| step(table, &line, 0.0, dice)) {
            step(table, "end round", 0.0, dice);
        }
    }
    look_at_everything(table.game(), "", dice);
}
