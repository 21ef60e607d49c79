//! What a change to a file must do, worked out on its values alone.

use serde_json::{Value, json};
use veilkeep_engine::edit::{self, Change, Step};
use veilkeep_engine::same;

use super::content::text;

/// A value as a file would hold it: with no nulls, and with numbers of one kind.
fn plain(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().filter(|item| !item.is_null()).map(plain).collect(),
        Value::Object(keys) => keys.iter().filter(|key| !key.1.is_null()).map(|(k, v)| (k.clone(), plain(v))).collect(),
        other => other.clone(),
    }
}

/// A null stands for what is not there.
fn put(old: &mut Value, path: &[Step], new: &Value) {
    match path {
        [] => *old = new.clone(),
        [Step::Key(key), rest @ ..] => {
            let keys = || old.as_object().into_iter().flat_map(|table| table.keys());
            let found = keys().find(|own| *own == key).or_else(|| keys().find(|own| same(own, key))).cloned();
            if found.is_some() || !new.is_null() {
                if !old.is_object() {
                    *old = json!({});
                }
                put(&mut old[found.as_ref().unwrap_or(key)], rest, new);
            }
        }
        [Step::Place(place), rest @ ..] => {
            let mut items = old.as_array().cloned().unwrap_or_else(|| vec![old.take()]);
            items.retain(|item| !item.is_null());
            items.push(Value::Null);
            put(&mut items[*place], rest, new);
            *old = items.into();
        }
    }
}

/// Makes a change, and gives the new text unless it was refused.
pub fn change(file: &str, change: &Change) -> Option<String> {
    let after = edit::apply(&text(file), std::slice::from_ref(change)).ok()?;
    let mut wanted = edit::to_json(&text(file)).ok()?;
    let found = edit::to_json(&text(&after)).unwrap();
    // JSON has no dates, and no numbers without end.
    if plain(&wanted).to_string().matches("null").count() != wanted.to_string().matches("null").count()
        || [&wanted, &found].iter().any(|values| values.to_string().contains("$__"))
    {
        return Some(after);
    }
    put(&mut wanted, &change.path, &change.value);
    // At the top of a file, an empty table or list is the same as none.
    let [wanted, found] = [wanted, found].map(|values| {
        let mut values = plain(&values);
        values.as_object_mut().unwrap().retain(|_, value| *value != json!({}) && *value != json!([]));
        values
    });
    assert!(found == wanted, "{change:?} made\n{file}\ninto\n{after}");
    Some(after)
}
