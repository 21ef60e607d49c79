//! Damages sound inputs of every kind, with fixed dice, and holds the results to what the fuzzers check.

#[allow(dead_code, reason = "the conformance test uses the rest")]
mod harness;

use harness::TARGETS;
use rand::RngExt;
use rand::seq::IndexedRandom;
use veilkeep_engine::{Dice, dice};

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "7", "15", "99", "127", "255", "999", "9999", "65535", "2147483647", "-2147483648", "4294967295",
    "1e308", "0.5",
];
const MARKS: &[&str] = &["", "\"", "'", "[", "]", "{", "}", "=", ",", ".", "\n", "<", "ō", "\u{301}", "\0", "null"];

/// Swaps a number for an awkward one, a word for another of the sample's, or anything for a mark.
fn mutate(sample: &str, dice: &mut Dice) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let split = |piece| str::split_at(piece, str::trim_end_matches(piece, |c| !is_word(c)).len());
    let pieces = sample.split_inclusive(|c| !is_word(c)).map(split).flat_map(|(word, mark)| [word, mark]);
    let mut pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
    let places = |test: fn(char) -> bool| (0..pieces.len()).filter(|&place| pieces[place].starts_with(test)).collect();
    let (numbers, words): (Vec<_>, Vec<_>) = (places(char::is_numeric), places(char::is_alphabetic));
    for _ in 0..dice.random_range(1..3) {
        match (dice.random_range(0..5), numbers.choose(dice), words.choose(dice)) {
            (0..3, Some(&place), _) => pieces[place] = NUMBERS.choose(dice).unwrap(),
            (0..4, _, Some(&place)) => pieces[place] = pieces[*words.choose(dice).unwrap()],
            _ => {
                let place = dice.random_range(0..pieces.len());
                pieces[place] = MARKS.choose(dice).unwrap();
            }
        }
    }
    pieces.concat()
}

#[test]
fn damaged_input_breaks_no_promise() {
    let mutants = std::env::var("MUTANTS").map_or(100, |count| count.parse().unwrap());
    let mut broken = Vec::new();
    for target in TARGETS.iter().filter(|target| std::env::var("KIND").ok().is_none_or(|kind| kind == target.name)) {
        let (samples, mut understood) = ((target.samples)(), 0);
        let damaged = (0..mutants).map(|number| mutate(&samples[number % samples.len()], &mut dice(7, number as u64)));
        for input in samples.iter().cloned().chain(damaged) {
            match std::panic::catch_unwind(|| (target.run)(&input)) {
                Ok(was_understood) => understood += usize::from(was_understood),
                Err(_) => broken.push((target.name, input)),
            }
        }
        assert!(understood > mutants / 10, "too few inputs for `{}` were understood to test anything", target.name);
    }
    assert!(broken.is_empty(), "{} inputs broke a promise. The first: {:?}", broken.len(), broken[0]);
}
