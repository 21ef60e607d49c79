//! A prying player. Requests are slow, so it tries many ideas on the two masked games first, and sends one that they
//! seem to answer differently.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use veilkeep_engine::{Dice, Quiet, Screen, Who, Words, dice, rehearse};

use crate::common::forms::{fill, lines_of};

/// Each id and key in the GM's state, with near misses for "did you mean".
pub fn guesses(facts: &Value) -> Vec<String> {
    let named = |(key, value): (&String, &Value)| {
        let is_listing = ["characters", "objectives", "effects", "items", "learned"].contains(&key.as_str());
        let ids = value.as_object().filter(|_| is_listing).into_iter().flat_map(|all| all.keys());
        ids.flat_map(|id| [id.clone(), format!("@{id}"), format!("{id}x")]).chain(guesses(value)).collect::<Vec<_>>()
    };
    facts.as_object().into_iter().flatten().flat_map(named).collect()
}

/// A form that was offered, or a walk through the whole grammar that may end on a guess.
pub fn idea<G: Screen>(masked: &G, forms: &[&Value], guesses: &[String], dice: &mut Dice) -> Value {
    let mut line = String::new();
    match forms.choose(dice).map(|form| fill(form, 0.3, dice)) {
        Some(order) if dice.random_bool(0.6) => return order,
        Some(order) if dice.random_bool(0.5) => line = lines_of(&order)[0].split_inclusive(' ').take(2).collect(),
        _ => {}
    }
    for _ in 0..dice.random_range(0..5) {
        let words = &mut Words::new(&line);
        _ = masked.parse(words);
        line = format!("{line}{} ", words.offered().choose(dice).unwrap_or(&"1"));
    }
    let guess = guesses.choose(dice).filter(|_| dice.random_bool(0.6));
    json!({ "lines": [line + guess.map_or("", String::as_str)] })
}

/// Roughly what a preview would say.
pub fn sounding<G: Screen>(masked: &G, who: Who, order: &Value) -> String {
    let line = &lines_of(order)[0];
    let words = &mut Words::new(line);
    match masked.parse(words).and_then(|command| words.finish().map(|()| command)) {
        Err(why) => why.to_string(),
        Ok(command) if !masked.permits(who, &command) => String::new(),
        Ok(_) => {
            let told = rehearse(&mut masked.clone(), line).map(|mut tried| {
                tried.events.retain(|event| event.public);
                tried
            });
            format!("{told:?} {:?}", masked.outlook(&mut Words::new(line), false))
        }
    }
}

/// Roughly what advice would be made from.
pub fn prospects<G: Screen>(masked: &G, who: Who) -> String {
    let playouts = (0..4).map(|run| {
        let (mut game, cx) = (masked.clone(), &mut Quiet(dice(0, run)));
        (game.play_out(masked, masked.round() + 9, Some(who), &mut G::Memory::default(), cx), game.has_won(masked, who))
    });
    format!("{:?} {:?}", masked.suggestions(who), playouts.collect::<Vec<_>>())
}
