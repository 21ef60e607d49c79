//! Filling in forms at random, and spelling the answers as `docs/api.md` says to.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use veilkeep_engine::{Dice, Game};

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Every form in a state or a desk, however deep.
pub fn forms_in(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) if fields.contains_key("asks") => vec![value],
        Value::Object(fields) => fields.values().flat_map(forms_in).collect(),
        other => items(other).iter().flat_map(forms_in).collect(),
    }
}

fn answer(ask: &Value, dice: &mut Dice) -> Value {
    let choices: Vec<&Value> = items(&ask["choices"]).iter().map(|choice| &choice["value"]).collect();
    let bound = |end: &str| ask[end].as_i64().unwrap();
    match ask["kind"].as_str().unwrap() {
        "one" | "many" if choices.is_empty() => panic!("nothing to choose in {ask}"),
        "one" => json!(choices.choose(dice)),
        "many" => {
            let wanted = 1 + usize::from(dice.random_bool(0.2));
            json!(choices.sample(dice, wanted).collect::<Vec<_>>())
        }
        "number" | "slider" if dice.random_bool(0.3) => json!(dice.random_range(bound("least")..=bound("most"))),
        "number" | "slider" => json!(dice.random_range(1..=4).clamp(bound("least"), bound("most"))),
        "word" => json!(format!("word{}", dice.random::<u32>())),
        "text" => json!("Words, (some) of <them> = #odd"),
        "place" => json!([dice.random_range(-2..=12), dice.random_range(-4..=4)]),
        other => panic!("an unknown kind of blank, {other}"),
    }
}

fn spell(ask: &Value, answer: &Value) -> String {
    match answer {
        _ if ask["key"] == true => format!(" = {answer},"),
        Value::Array(many) => many.iter().map(|one| spell(ask, one)).collect::<Vec<_>>().join(" "),
        Value::String(word) if ask["kind"] != "text" => word.clone(),
        other => other.to_string(),
    }
}

/// The order that a form makes. With chance `daring`, a blank is not left as it starts.
pub fn fill(form: &Value, daring: f64, dice: &mut Dice) -> Value {
    let (mut line, mut apart) = (form["line"].as_str().unwrap().to_owned(), Vec::new());
    for ask in items(&form["asks"]) {
        let (usual, before) = (ask["value"].as_str().unwrap(), ask["before"].as_str().unwrap());
        let spelled = match dice.random_bool(daring) {
            false if usual.is_empty() && ask["optional"] == true => continue,
            false if !usual.is_empty() && ask["key"] == false && ask["kind"] != "text" => usual.into(),
            _ => spell(ask, &answer(ask, dice)),
        };
        if ask["apart"] == false {
            line += &format!(" {before}{spelled}");
        } else if !spelled.is_empty() {
            apart.extend(format!("{before}{spelled}").split('\n').map(String::from));
        }
    }
    let line = Some(line).filter(|line| !line.is_empty());
    if apart.is_empty() { json!({ "lines": Vec::from_iter(line) }) } else { json!({ "lines": apart, "if_able": line }) }
}

/// An order's commands, `if_able` among them.
pub fn lines_of(order: &Value) -> Vec<String> {
    items(&order["lines"]).iter().chain([&order["if_able"]]).filter_map(Value::as_str).map(String::from).collect()
}

/// A line that was written for the `masked` game, with the `real` one's ids for its handles.
pub fn with_ids<G: Game>(line: &str, masked: &G, real: &G) -> String {
    let ids = || masked.cast().zip(real.cast()).filter(|(handle, _)| !handle.0.is_empty());
    let id = |word| ids().find(|(handle, _)| handle.0 == word).map_or(word, |(_, id)| id.0);
    line.split(' ').map(id).collect::<Vec<_>>().join(" ")
}
