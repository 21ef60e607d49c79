//! A campaign's scenes: starting, finding, renaming, copying and deleting them.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use veilkeep_engine::{Error, Game, Sources, Table, did_you_mean, same};

use crate::file::Trouble;
use crate::{Campaign, moves};

/// One scene of a campaign.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    #[serde(skip)]
    pub(crate) id: i64,
    /// What commands call it. No other scene has it, unless deleted.
    pub name: String,
    /// Its game.
    pub rules: String,
    /// Its title.
    pub title: String,
    /// The file or example that it was started from.
    pub origin: String,
    /// The seed of its dice.
    #[serde(with = "as_text")]
    pub seed: u64,
    /// Its place in the story.
    pub chapter: i64,
    pub(crate) played: i64,
    /// How many moves have been made and not undone.
    pub present: usize,
    /// Whether it is deleted, which can be taken back.
    pub deleted: bool,
}

impl Scene {
    /// Whether both are one scene, whatever has been done to it since.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Many JSON tools round numbers above 2⁵³.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A scene about to be started.
pub struct NewScene<'a> {
    /// Its name. A number is added if another scene has it.
    pub name: &'a str,
    /// The file or example that it comes from.
    pub origin: &'a str,
    /// Its text and its packs'.
    pub sources: &'a Sources,
    /// The seed of its dice.
    pub seed: u64,
    /// An earlier go at it, which is deleted, and whose place in the story it takes.
    pub replaces: Option<&'a Scene>,
}

pub(crate) fn insert(file: &Connection, scene: &Scene, sources: &Sources) -> Result<i64, Trouble> {
    let Scene { name, rules, title, origin, seed, chapter, played, present, deleted, .. } = scene;
    let row = params![name, rules, title, origin, seed.to_string(), chapter, played, *present as i64, deleted];
    file.execute("INSERT INTO scenes VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)", row)?;
    let id = file.last_insert_rowid();
    file.execute("INSERT INTO sources VALUES (?1, ?2)", params![id, serde_json::to_string(sources)?])?;
    Ok(id)
}

impl Campaign {
    /// Every scene, deleted ones too, in the story's order. Of a scene and its copies, the one last played is last.
    pub fn scenes(&self) -> Result<Vec<Scene>, Error> {
        self.read(|file| {
            let mut select = file.prepare("SELECT * FROM scenes ORDER BY chapter, played, id")?;
            let scenes = select.query_and_then([], |row| {
                Ok(Scene {
                    id: row.get("id")?,
                    name: row.get("name")?,
                    rules: row.get("rules")?,
                    title: row.get("title")?,
                    origin: row.get("origin")?,
                    seed: row
                        .get::<_, String>("seed")?
                        .parse()
                        .map_err(|_| Trouble::Damaged("a seed is not a number".into()))?,
                    chapter: row.get("chapter")?,
                    played: row.get("played")?,
                    present: row.get::<_, u32>("present")? as usize,
                    deleted: row.get("deleted")?,
                })
            })?;
            scenes.collect()
        })
    }

    /// The scene with this name: among the deleted ones, the latest.
    pub fn find(&self, name: &str, deleted: bool) -> Result<Scene, Error> {
        let scenes: Vec<Scene> = self.scenes()?.into_iter().filter(|scene| scene.deleted == deleted).collect();
        scenes.iter().filter(|scene| same(&scene.name, name)).max_by_key(|scene| scene.played).cloned().ok_or_else(
            || {
                let hint = did_you_mean(name, scenes.iter().map(|scene| &scene.name));
                Error::Input(format!(
                    "The campaign has no {}scene `{name}`.{hint}",
                    if deleted { "deleted " } else { "" }
                ))
            },
        )
    }

    /// The scene that was started or moved in last.
    pub fn latest(&self) -> Result<Option<Scene>, Error> {
        Ok(self.scenes()?.into_iter().filter(|scene| !scene.deleted).max_by_key(|scene| scene.played))
    }

    /// The files that a scene was started from, as they were then.
    pub fn sources(&self, scene: &Scene) -> Result<Sources, Error> {
        self.read(|file| {
            Ok(serde_json::from_str(&file.query_row(
                "SELECT files FROM sources WHERE scene = ?1",
                [scene.id],
                |row| row.get::<_, String>(0),
            )?)?)
        })
    }

    /// This game's scenes as they stand, oldest first: all of them, or those ahead of `before` in the story.
    pub fn story<G: Game>(&self, before: Option<&Scene>) -> Result<Vec<G>, Error> {
        let scenes = self.scenes()?;
        let counts = |scene: &&Scene| !scene.deleted && scene.rules == G::RULES;
        // Copies are other ways that one scene might have gone, and only the one last played happened.
        let superseded = |scene: &Scene| {
            scenes
                .iter()
                .filter(counts)
                .any(|other| other.chapter == scene.chapter && (other.played, other.id) > (scene.played, scene.id))
        };
        let earlier = scenes
            .iter()
            .filter(counts)
            .filter(|scene| before.is_none_or(|before| scene.chapter < before.chapter) && !superseded(scene));
        earlier.map(|scene| self.game(scene)).collect()
    }

    /// Starts a scene, with whatever its characters bring from earlier ones.
    pub fn start<G: Game>(&mut self, new: &NewScene<'_>) -> Result<Scene, Error> {
        let table = Table::<G>::open(new.sources, &self.story(new.replaces)?, new.seed)?;
        let (opening, scenes) = (table.log(1)?.remove(0), self.scenes()?);
        let after = |of: fn(&Scene) -> i64| scenes.iter().map(of).max().unwrap_or(0) + 1;
        let mut scene = Scene {
            id: 0,
            name: new.replaces.map_or_else(|| free_name(&scenes, new.name), |old| old.name.clone()),
            rules: G::RULES.into(),
            title: table.game().title().into(),
            origin: new.origin.into(),
            seed: new.seed,
            chapter: new.replaces.map_or(after(|scene| scene.chapter), |old| old.chapter),
            played: after(|scene| scene.played),
            present: 0,
            deleted: false,
        };
        scene.id = self.write(|file| {
            file.execute("UPDATE scenes SET deleted = 1 WHERE id = ?1", [new.replaces.map(|old| old.id)])?;
            let id = insert(file, &scene, new.sources)?;
            moves::insert(file, id, 0, &opening, true, &serde_json::to_value(table.game())?).map(|()| id)
        })?;
        Ok(scene)
    }

    fn ensure_free(&self, name: &str, except: Option<i64>) -> Result<(), Error> {
        if name.trim().is_empty() || name.chars().count() > 100 || name.contains(char::is_control) {
            return Err(Error::Input("A scene's name is 1 to 100 characters on one line.".into()));
        }
        match self.scenes()?.iter().find(|scene| !scene.deleted && same(&scene.name, name) && Some(scene.id) != except)
        {
            Some(taken) => Err(Error::Input(format!("The campaign has a scene `{}` already.", taken.name))),
            None => Ok(()),
        }
    }

    /// Gives a scene another name.
    pub fn rename(&mut self, scene: &Scene, name: &str) -> Result<(), Error> {
        self.ensure_free(name, Some(scene.id))?;
        self.write(|file| {
            Ok(file.execute("UPDATE scenes SET name = ?2 WHERE id = ?1", params![scene.id, name.trim()]).map(drop)?)
        })
    }

    /// Copies a scene with all its moves. The original stays the one that counts until the copy is played.
    pub fn copy(&mut self, scene: &Scene, name: &str) -> Result<(), Error> {
        self.ensure_free(name, None)?;
        let (sources, copy) = (
            self.sources(scene)?,
            Scene { name: name.trim().into(), origin: String::new(), played: 0, ..scene.clone() },
        );
        self.write(|file| {
            let id = insert(file, &copy, &sources)?;
            Ok(file
                .execute(
                    "INSERT INTO moves SELECT ?2, number, made, snapshot, game FROM moves WHERE scene = ?1",
                    [scene.id, id],
                )
                .map(drop)?)
        })
    }

    /// Sets a scene aside. Nothing is erased.
    pub fn delete(&mut self, scene: &Scene) -> Result<(), Error> {
        self.write(|file| Ok(file.execute("UPDATE scenes SET deleted = 1 WHERE id = ?1", [scene.id]).map(drop)?))
    }

    /// Brings a deleted scene back, and gives its name, which has a number added if another scene has taken it.
    pub fn restore(&mut self, scene: &Scene) -> Result<String, Error> {
        let name = free_name(&self.scenes()?, &scene.name);
        self.write(|file| {
            Ok(file.execute("UPDATE scenes SET deleted = 0, name = ?2 WHERE id = ?1", params![scene.id, name])?)
        })?;
        Ok(name)
    }
}

fn free_name(scenes: &[Scene], wanted: &str) -> String {
    veilkeep_engine::numbered(wanted, |name| scenes.iter().any(|scene| !scene.deleted && same(&scene.name, name)))
}
