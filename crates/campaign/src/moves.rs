//! A scene's moves: the journal that a table writes to.

use json_patch::PatchOperation::{Add, Remove, Replace};
use rusqlite::{Connection, params};
use serde_json::Value;
use veilkeep_engine::{Error, Game, Journal, Move, Receipt, Table};

use crate::file::Trouble;
use crate::{Campaign, Scene, seats};

/// Opening and undoing apply at most this many patches.
const SNAPSHOT_EVERY: usize = 64;

pub(crate) fn insert(
    file: &Connection,
    scene: i64,
    number: usize,
    made: &Move,
    snapshot: bool,
    game: &Value,
) -> Result<(), Trouble> {
    let row = params![scene, number as i64, serde_json::to_string(made)?, snapshot, game.to_string()];
    file.prepare_cached("INSERT INTO moves VALUES (?1, ?2, ?3, ?4, ?5)")?.execute(row)?;
    Ok(())
}

/// Takes the stored game one move on.
pub(crate) fn advance(game: &mut Value, snapshot: bool, stored: Value) -> Result<(), Trouble> {
    if snapshot {
        *game = stored;
        return Ok(());
    }
    let patch: json_patch::Patch = serde_json::from_value(stored)?;
    // We write no others, and a few `copy`s of the whole game into itself would fill any memory.
    if !patch.iter().all(|step| matches!(step, Add(_) | Remove(_) | Replace(_))) {
        return Err(Trouble::Damaged("a move holds a change that Veilkeep does not make".into()));
    }
    json_patch::patch(game, &patch).map_err(|why| Trouble::Damaged(why.to_string()))
}

pub(crate) fn revive<G: Game>(stored: &Value) -> Result<G, Trouble> {
    let game = G::deserialize(stored)?;
    if game.is_sound() { Ok(game) } else { Err(Trouble::Damaged("a scene names something that is not in it".into())) }
}

/// What the file has of the game after move `number`: each patch, latest first, and then the snapshot that they build on.
fn steps_to(file: &Connection, scene: i64, number: usize) -> Result<Vec<(bool, String)>, Trouble> {
    let mut select = file.prepare_cached(
        "SELECT number, snapshot, game FROM moves WHERE scene = ?1 AND number <= ?2 ORDER BY number DESC",
    )?;
    let mut rows = select.query(params![scene, number as i64])?;
    let mut steps: Vec<(bool, String)> = Vec::new();
    while steps.last().is_none_or(|(snapshot, _)| !snapshot) {
        let wanted = number as i64 - steps.len() as i64;
        match rows.next()? {
            Some(row) if row.get::<_, i64>(0)? == wanted => steps.push((row.get(1)?, row.get(2)?)),
            _ => return Err(Trouble::Damaged(format!("move {wanted} is missing"))),
        }
    }
    Ok(steps)
}

fn replay<G: Game>(steps: Vec<(bool, String)>) -> Result<(G, Value), Trouble> {
    let mut stored = Value::Null;
    for (snapshot, step) in steps.into_iter().rev() {
        advance(&mut stored, snapshot, serde_json::from_str(&step)?)?;
    }
    Ok((revive(&stored)?, stored))
}

fn stand_after(file: &Connection, scene: i64, number: usize, receipt: Option<&Receipt>) -> Result<(), Trouble> {
    let update = "UPDATE scenes SET present = ?2, played = (SELECT max(played) + 1 FROM scenes) WHERE id = ?1";
    file.prepare_cached(update)?.execute(params![scene, number as i64])?;
    receipt.map_or(Ok(()), |receipt| seats::keep(file, receipt))
}

impl Campaign {
    /// A scene as it stands.
    pub fn game<G: Game>(&self, scene: &Scene) -> Result<G, Error> {
        self.game_after(scene, scene.present)
    }

    /// A scene as it stood after move `number`.
    pub fn game_after<G: Game>(&self, scene: &Scene, number: usize) -> Result<G, Error> {
        self.read_then(|file| steps_to(file, scene.id, number), |steps| Ok(replay(steps)?.0))
    }

    /// A scene's moves that have not been undone, from its opening on.
    pub fn moves(&self, scene: &Scene) -> Result<Vec<Move>, Error> {
        let texts = |file: &Connection| {
            let mut select =
                file.prepare("SELECT made FROM moves WHERE scene = ?1 AND number <= ?2 ORDER BY number")?;
            let rows = select.query_map(params![scene.id, scene.present as i64], |row| row.get(0))?;
            Ok(rows.collect::<Result<Vec<String>, _>>()?)
        };
        self.read_then(texts, |texts| texts.into_iter().map(|made| Ok(serde_json::from_str(&made)?)).collect())
    }

    /// Sits down at a scene where play stopped.
    pub fn resume<G: Game>(&self, scene: &Scene) -> Result<Table<G>, Error> {
        let (game, stored) = self.read_then(|file| steps_to(file, scene.id, scene.present), replay)?;
        let last = self.read(|file| {
            Ok(file
                .query_row("SELECT max(number) FROM moves WHERE scene = ?1", [scene.id], |row| row.get::<_, u32>(0))?)
        })?;
        let (campaign, present, last) = (self.clone(), scene.present, last as usize);
        Ok(Table::resume(game, Saved { campaign, scene: scene.id, present, last, stored, receipt: None }, scene.seed))
    }
}

struct Saved {
    campaign: Campaign,
    scene: i64,
    present: usize,
    last: usize,
    /// The present game as the file has it, which the next patch must fit even if an older release wrote it.
    stored: Value,
    receipt: Option<Receipt>,
}

impl<G: Game> Journal<G> for Saved {
    fn extent(&self) -> (usize, usize) {
        (self.present, self.last)
    }

    fn record(&mut self, steps: &[(Move, G)]) -> Result<(), Error> {
        let (scene, last) = (self.scene, self.present + steps.len());
        let stored = self.campaign.write(|file| {
            file.prepare_cached("DELETE FROM moves WHERE scene = ?1 AND number > ?2")?
                .execute(params![scene, self.present as i64])?;
            let mut latest = None;
            for ((made, after), number) in steps.iter().zip(self.present + 1..) {
                let after = serde_json::to_value(after)?;
                if number.is_multiple_of(SNAPSHOT_EVERY) {
                    insert(file, scene, number, made, true, &after)?;
                } else {
                    let patch = json_patch::diff(latest.as_ref().unwrap_or(&self.stored), &after);
                    insert(file, scene, number, made, false, &serde_json::to_value(patch)?)?;
                }
                latest = Some(after);
            }
            stand_after(file, scene, last, self.receipt.as_ref()).map(|()| latest)
        })?;
        if let Some(stored) = stored {
            self.stored = stored;
        }
        (self.present, self.last) = (last, last);
        Ok(())
    }

    fn sign(&mut self, receipt: Option<Receipt>) {
        self.receipt = receipt;
    }

    fn seek(&mut self, number: usize) -> Result<G, Error> {
        let (game, stored) = self.campaign.write(|file| {
            stand_after(file, self.scene, number, self.receipt.as_ref())?;
            replay(steps_to(file, self.scene, number)?)
        })?;
        (self.present, self.stored) = (number, stored);
        Ok(game)
    }

    fn get(&self, number: usize) -> Result<Move, Error> {
        self.campaign.read(|file| {
            let mut select = file.prepare_cached("SELECT made FROM moves WHERE scene = ?1 AND number = ?2")?;
            Ok(serde_json::from_str(
                &select.query_row(params![self.scene, number as i64], |row| row.get::<_, String>(0))?,
            )?)
        })
    }
}
