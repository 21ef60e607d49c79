//! Ids, which come from names alone so that they are the same at every import and in every format.

use std::collections::{HashMap, HashSet};

use veilkeep_engine::fold;

/// Leaves room for a number within the 64 letters of an id.
const MAX_LETTERS: usize = 48;

/// A name's words in plain lower case, joined by `-`: "Lord Hida’s Grip" gives "lord-hidas-grip".
pub fn slug(name: &str) -> String {
    let letters: String = fold(name).chars().filter(|c| !"'’".contains(*c)).collect();
    letters.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The id for a name, unless another has it.
pub fn id_of(name: &str) -> String {
    let id: String = slug(name).chars().take(MAX_LETTERS).collect();
    let id = if id.contains(char::is_alphabetic) { id } else { format!("unnamed-{id}") };
    id.trim_end_matches('-').into()
}

/// Hands out ids that differ. It remembers where it got to, since a pack can hold thousands with one name.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    taken: HashSet<String>,
    last_number: HashMap<String, usize>,
}

impl Ids {
    pub fn fresh(&mut self, name: &str) -> String {
        let wanted = id_of(name);
        let mut id = wanted.clone();
        while !self.taken.insert(id.clone()) {
            let number = self.last_number.entry(wanted.clone()).or_insert(1);
            *number += 1;
            id = format!("{wanted}-{number}");
        }
        id
    }
}
