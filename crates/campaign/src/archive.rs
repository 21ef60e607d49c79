//! A whole campaign as JSON, which reads back without loss.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use veilkeep_engine::{Error, Game, Move, Sources};

use crate::file::Trouble;
use crate::{Campaign, FORMAT, Scene, moves, scenes};

/// Every scene of a campaign, with its undone moves, and deleted scenes too.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Archive {
    veilkeep_campaign: usize,
    scenes: Vec<ArchivedScene>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchivedScene {
    scene: Scene,
    sources: Sources,
    moves: Vec<ArchivedMove>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchivedMove {
    made: Move,
    snapshot: bool,
    /// Left as text, which takes a small part of the memory.
    game: Box<RawValue>,
}

impl ArchivedMove {
    fn game(&self) -> Result<Value, Trouble> {
        Ok(serde_json::from_str(self.game.get())?)
    }
}

impl Archive {
    /// Reads an export.
    pub fn parse(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            veilkeep_campaign: usize,
        }
        let unreadable =
            |why: serde_json::Error| Error::Input(format!("That is not a whole Veilkeep campaign export: {why}."));
        match serde_json::from_str::<Header>(text).map_err(unreadable)?.veilkeep_campaign {
            format if format > FORMAT => Err(Error::Input(format!(
                "That export has format {format}, and this Veilkeep reads up to {FORMAT}. Update Veilkeep."
            ))),
            _ => serde_json::from_str(text).map_err(unreadable),
        }
    }

    /// Its scenes.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.scenes.iter().map(|archived| &archived.scene)
    }

    /// Makes sure that each scene of one game has all its moves, and opens where it stands.
    pub fn check<G: Game>(&self) -> Result<(), Error> {
        for ArchivedScene { scene, moves, .. } in self.scenes.iter().filter(|archived| archived.scene.rules == G::RULES)
        {
            let mut stored = Value::Null;
            let sound = moves.iter().enumerate().all(|(number, step)| {
                step.game().and_then(|game| moves::advance(&mut stored, step.snapshot, game)).is_ok()
                    && (number != scene.present || moves::revive::<G>(&stored).is_ok())
            });
            if !sound || scene.present >= moves.len() {
                return Err(Error::Input(format!(
                    "The scene `{}` in that export is damaged, so nothing was loaded.",
                    scene.name.escape_debug()
                )));
            }
        }
        Ok(())
    }
}

impl Campaign {
    /// Everything in the campaign.
    pub fn archive(&self) -> Result<Archive, Error> {
        let archived = |scene: Scene| {
            let rows = |file: &Connection| {
                let mut select =
                    file.prepare("SELECT made, snapshot, game FROM moves WHERE scene = ?1 ORDER BY number")?;
                let rows = select.query_map([scene.id], |row| row.try_into())?;
                Ok(rows.collect::<Result<Vec<(String, bool, String)>, _>>()?)
            };
            let step = |(made, snapshot, game): (String, bool, String)| {
                Ok(ArchivedMove { made: serde_json::from_str(&made)?, snapshot, game: RawValue::from_string(game)? })
            };
            let moves = self.read_then(rows, |rows| rows.into_iter().map(step).collect())?;
            Ok(ArchivedScene { sources: self.sources(&scene)?, scene, moves })
        };
        Ok(Archive {
            veilkeep_campaign: FORMAT,
            scenes: self.scenes()?.into_iter().map(archived).collect::<Result<_, Error>>()?,
        })
    }

    /// Fills a campaign that has no scenes. Two stories have no one order, so they are never merged.
    pub fn load(&mut self, archive: &Archive) -> Result<(), Error> {
        if !self.scenes()?.is_empty() {
            return Err(Error::Input(format!(
                "{} has scenes already. Load into a new file, named with --campaign.",
                self.path().display()
            )));
        }
        self.write(|file| {
            archive.scenes.iter().try_for_each(|ArchivedScene { scene, sources, moves }| {
                let id = scenes::insert(file, scene, sources)?;
                moves.iter().enumerate().try_for_each(|(number, step)| {
                    moves::insert(file, id, number, &step.made, step.snapshot, &step.game()?)
                })
            })
        })
    }
}
