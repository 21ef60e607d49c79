//! Characters from Foundry VTT's `l5r5e` system and from Paper Blossoms, as tables of a scene file.
//!
//! ```
//! use veilkeep_engine::Text;
//!
//! let actor = r#"{ "name": "Weir Heron", "type": "npc", "system": { "rings": { "air": 2, "water": "5" } } }"#;
//! let mut import = veilkeep_import::read("heron.json", actor)?;
//! import.characters[0].make_spirit();
//! assert_eq!(import.json()?[0]["vigilance"], 4);
//! assert!(import.characters[0].remarks().iter().any(|remark| remark.contains("no Earth ring")));
//!
//! let scene = Text { name: "weir.toml".into(), text: "rules = \"otherworldly-encounters\"\n".into() };
//! let merged = veilkeep_import::merge(&scene, &import.characters)?;
//! assert!(merged.text.contains("[characters.weir-heron]"));
//! # Ok::<(), veilkeep_engine::Error>(())
//! ```

mod character;
mod formats;
mod ids;
mod json;
mod merge;
mod table;
mod vocabulary;

use std::path::Path;

pub use character::Character;
pub use ids::id_of;
pub use merge::{Merged, merge};
use serde_json::{Value, json};
use veilkeep_engine::{Error, Game, Sources, Table};
use veilkeep_intrigue::Intrigue;

use crate::ids::Ids;

/// The largest file, as UTF-8.
pub const MAX_BYTES: u64 = 128 << 20;

/// What some files held.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// In file order, each with an id of its own.
    pub characters: Vec<Character>,
    /// A sentence for each entry that was left out, with its place and the reason.
    pub skipped: Vec<String>,
}

/// Refuses the binary files that people mistake for exports. [`read`] does too, but their bytes are not text, so call
/// this before decoding them.
pub fn check_name(file: &str) -> Result<(), Error> {
    let advice = match Path::new(file).extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("pbc") => "is Paper Blossoms' own binary save. Open it there, export it as XML, and import that",
        Some("ldb") => {
            "is part of a Foundry database. Right-click an actor in Foundry, choose Export Data, and import that"
        }
        _ => return Ok(()),
    };
    Err(Error::Input(format!("{file} {advice}.")))
}

/// Reads the characters in one file, whose format its text decides. A file that has none is an error.
pub fn read(file: &str, text: &str) -> Result<Import, Error> {
    check_name(file)?;
    let refuse = |why: String| Error::Input(format!("Cannot import {file}: {why}."));
    if text.len() as u64 > MAX_BYTES {
        return Err(refuse(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)));
    }
    let (mut import, mut first_reason) = (Import::default(), None);
    for (line, entry) in formats::read(text.trim_start_matches('\u{feff}')).map_err(refuse)? {
        match entry {
            Ok(character) => import.characters.push(Character { file: file.into(), ..character }),
            Err(why) => {
                import.skipped.push(format!("{file}:{line}: {why}."));
                first_reason.get_or_insert(why);
            }
        }
    }
    if import.characters.is_empty() {
        return Err(refuse(match first_reason {
            Some(why) if import.skipped.len() == 1 => why,
            Some(why) => format!("none of its {} entries is an actor of this game. First, {why}", import.skipped.len()),
            None => "it holds no actors".into(),
        }));
    }
    Ok(import.with_ids())
}

/// Joins several files' imports, and numbers the ids that they share.
impl FromIterator<Self> for Import {
    fn from_iter<I: IntoIterator<Item = Self>>(imports: I) -> Self {
        let mut all = Self::default();
        for import in imports {
            all.characters.extend(import.characters);
            all.skipped.extend(import.skipped);
        }
        all.with_ids()
    }
}

impl Import {
    fn with_ids(mut self) -> Self {
        let mut ids = Ids::default();
        self.characters.iter_mut().for_each(|character| character.id = ids.fresh(&character.name));
        self
    }

    /// A `[characters.ID]` table for each character.
    pub fn toml(&self) -> String {
        table::write(&self.characters)
    }

    /// Each character as the GM's state has them, with their `id`, and their report under `import`.
    pub fn json(&self) -> Result<Vec<Value>, Error> {
        /// So few that they fit in one scene however much they carry.
        const AT_ONCE: usize = 10;

        let mut all = Vec::new();
        for characters in self.characters.chunks(AT_ONCE) {
            let sources = Sources::of("the imported characters", &table::write(characters));
            let mut state = Table::<Intrigue>::open(&sources, &[], 0)?.game().json();
            all.extend(characters.iter().map(|character| {
                let mut json = state["characters"][&character.id].take();
                json["id"] = json!(character.id);
                json["import"] = json!({
                    "file": character.file, "format": character.format, "taken": character.taken(),
                    "remarks": character.remarks(),
                });
                json
            }));
        }
        Ok(all)
    }
}
