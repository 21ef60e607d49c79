//! Packs: finding those that a file names, reading them, and lending their ready characters to a scene.

use serde::{Deserialize, Serialize};

use crate::document::MAX_TOKENS;
use crate::scene::MAX_ENTRIES;
use crate::{Document, Error, Field, Fields, Keyword, MAX_FILE_BYTES, Text, did_you_mean};

const MAX_PACKS: usize = 64;

/// A scene file and the packs that it names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sources {
    /// The scene.
    pub scene: Text,
    /// Its packs, in the order named, each after those that it names itself. A later one overrides an earlier one.
    pub packs: Vec<Text>,
}

/// Finds a pack, given its name and the file that names it.
pub trait Finder: Fn(&str, &Text) -> Result<Text, Error> {}

impl<F: Fn(&str, &Text) -> Result<Text, Error>> Finder for F {}

impl Sources {
    /// A scene that names no packs.
    pub fn of(name: &str, text: &str) -> Self {
        Self { scene: Text { name: name.into(), text: text.into() }, packs: Vec::new() }
    }

    /// The files' contents, whatever they are called.
    pub fn texts(self) -> Vec<String> {
        std::iter::once(self.scene).chain(self.packs).map(|file| file.text).collect()
    }

    /// Reads the packs that `scene` names, and tells which of the games `K` it is for.
    pub fn gather<K: Keyword>(scene: Text, find: impl Finder) -> Result<(K, Self), Error> {
        let document = Document::parse(&scene)?;
        let mut top = document.top();
        let game = top.need("rules").and_then(|rules| rules.keyword());
        top.ignore_rest();
        let game = document.finish(game)?.expect("a missing game is a fault");
        drop(document);
        Ok((game, Self::with_packs(scene, find)?))
    }

    /// Reads the packs that `file` names, and those that they name, each once.
    pub fn with_packs(file: Text, find: impl Finder) -> Result<Self, Error> {
        let mut found = Found { met: vec![file.text.clone()], ..Found::default() };
        found.follow(&file, &find)?;
        Ok(Self { scene: file, packs: found.packs })
    }
}

#[derive(Default)]
struct Found {
    /// Every text begun, which also ends a circle of packs, whatever paths they know each other by.
    met: Vec<String>,
    packs: Vec<Text>,
    bytes: u64,
    tokens: usize,
}

impl Found {
    fn follow(&mut self, file: &Text, find: &impl Finder) -> Result<(), Error> {
        let document = Document::parse(file)?;
        for (place, name) in document.whole().peek("packs").iter().flat_map(Field::list).enumerate() {
            let pack = name.text().and_then(|text| find(text, file).map_err(|why| name.fault(why.to_string())).ok());
            let pack = pack.filter(|pack| !self.met.contains(&pack.text));
            if let Some(pack) = &pack {
                self.met.push(pack.text.clone());
                self.bytes += pack.text.len() as u64;
                self.tokens += pack.tokens();
            }
            if place == MAX_PACKS || self.met.len() > MAX_PACKS + 1 {
                name.fault(format!("A scene can name at most {MAX_PACKS} packs."));
                break;
            }
            if self.bytes > MAX_FILE_BYTES || self.tokens > MAX_TOKENS {
                name.fault(format!(
                    "A scene's packs can hold at most {} MB and {MAX_TOKENS} keys, values and marks in all.",
                    MAX_FILE_BYTES >> 20
                ));
                break;
            }
            if let Some(pack) = pack {
                self.follow(&pack, find)?;
                self.packs.push(pack);
            }
        }
        document.finish(())
    }
}

/// A scene's packs, parsed.
pub struct Packs<'a>(Vec<Document<'a>>);

impl<'a> Packs<'a> {
    /// Parses each file.
    pub fn parse(files: impl IntoIterator<Item = &'a Text>) -> Result<Self, Error> {
        files.into_iter().map(Document::parse).collect::<Result<_, _>>().map(Self)
    }

    /// Has `read` take each pack's own keys for `game`. Faults wait for [`Self::finish`].
    pub fn read(&self, game: &str, mut read: impl FnMut(&mut Fields<'_>)) {
        for document in &self.0 {
            let mut top = document.top();
            top.for_game(game);
            top.line("title");
            top.get("packs");
            top.get("characters");
            read(&mut top);
        }
    }

    /// Has `check` read each ready character, used or not, and reports what is wrong in the first pack with a fault.
    pub fn finish(&self, mut check: impl FnMut(&str, &mut Fields<'_>)) -> Result<(), Error> {
        for document in &self.0 {
            for character in ready_in(document) {
                let mut table = character.table();
                if let Some(like) = table.get("like") {
                    like.fault("A ready character cannot be `like` another. Give it its own keys.");
                }
                table.flag("fresh");
                check(&character.id(), &mut table);
            }
            document.finish(())?;
        }
        Ok(())
    }

    /// Every ready character that a later pack has not replaced.
    pub fn ready(&self) -> Vec<Field<'_>> {
        let mut seen = std::collections::HashSet::new();
        let latest_first = self.0.iter().flat_map(ready_in).rev();
        let mut ready: Vec<_> = latest_first.filter(|character| seen.insert(crate::fold(character.key))).collect();
        ready.reverse();
        ready
    }

    /// A scene's character, laid over the ready one that its `like` names. Tables merge, and other values replace.
    pub fn character<'s>(&'s self, character: Field<'s>) -> Fields<'s> {
        let base = character.peek("like").and_then(|like| {
            let id = like.text()?;
            let found = self.0.iter().rev().find_map(|pack| pack.whole().peek("characters")?.peek(id));
            let missing = || {
                let hint = did_you_mean(id, self.ready().iter().map(|base| base.key));
                let hint = if hint.is_empty() { " Name its pack in `packs`." } else { &hint };
                format!("There is no ready character `{id}`.{hint}")
            };
            if found.is_none() {
                like.note(missing, None);
            }
            found
        });
        let mut table = base.map_or(character, |base| character.over(base)).table();
        table.get("like");
        table
    }
}

fn ready_in<'a>(pack: &'a Document<'a>) -> Vec<Field<'a>> {
    pack.whole().peek("characters").map(|all| all.entries(MAX_ENTRIES)).unwrap_or_default()
}
