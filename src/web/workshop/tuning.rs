//! The forecast of a prepared scene, and the balancer's proposals as changes to its file.

use serde_json::{Value, json};
use veilkeep_engine::edit::{Change, Step};
use veilkeep_engine::{Error, Screen, same};
use veilkeep_forecast::Options;

pub fn forecast<G: Screen>(game: &G) -> Result<Value, Error> {
    let forecast = veilkeep_forecast::forecast(game, Options::default(), |_| ())?;
    Ok(json!({ "party": forecast.json()["party"], "length": forecast.usual_length(), "panels": forecast.panels() }))
}

fn change(path: &[&str], value: Value) -> Change {
    Change { path: path.iter().map(|&key| Step::Key(key.into())).collect(), value }
}

/// The changes to the file of `sheet` that do what a lever's command does, if any can.
fn as_changes(line: &str, sheet: &Value) -> Option<Vec<Change>> {
    let (values, state) = (&sheet["values"], &sheet["state"]);
    let has = |table: &str, id: &str| values[table].as_object().is_some_and(|all| all.keys().any(|own| same(own, id)));
    match *line.split(' ').collect::<Vec<_>>() {
        ["complication", id] => {
            let end = values["complications"].as_array().map_or(0, Vec::len);
            Some(vec![Change { path: vec![Step::Key("complications".into()), Step::Place(end)], value: id.into() }])
        }
        ["set", id, key, number] => {
            let number = json!(number.parse::<i32>().ok()?);
            if has("characters", id) {
                let is_rank = state["characters"][id]["ranks"].get(key).is_some();
                let path: &[&str] = if is_rank { &["characters", id, "ranks", key] } else { &["characters", id, key] };
                return Some(vec![change(path, number)]);
            }
            let (set, objective) = (change(&["objectives", id, key], number), &state["objectives"][id]);
            if has("objectives", id) {
                return Some(vec![set]);
            }
            // A veiled start brings this objective unwritten, and gives a written one its pursuers.
            let written = json!({ "kind": "unveil", "target": objective["target"], "pursuers": [] });
            (objective["kind"] == "unveil").then(|| vec![change(&["objectives", id], written), set])
        }
        _ => None,
    }
}

pub fn balance<G: Screen>(game: &G, wanted: f64, sheet: &Value) -> Result<Value, Error> {
    let mut balance = veilkeep_forecast::balance(game, wanted, Options::default(), || ())?;
    let changes = |lines: &[String]| lines.iter().map(|line| as_changes(line, sheet)).collect::<Option<Vec<_>>>();
    balance.proposals.retain(|proposal| changes(&proposal.lines).is_some());
    let mut json = balance.json();
    for (entry, proposal) in json["proposals"].as_array_mut().into_iter().flatten().zip(&balance.proposals) {
        entry["edits"] = json!(changes(&proposal.lines).unwrap_or_default().concat());
    }
    Ok(json)
}
