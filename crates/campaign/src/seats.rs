//! The tokens that let screens sit at the table, and the receipts of their requests. Both are left out of exports.

use rusqlite::{Connection, OptionalExtension, params};
use veilkeep_engine::{Error, Receipt};

use crate::Campaign;
use crate::file::Trouble;

/// How many of each seat's requests are remembered.
pub const RECEIPTS_KEPT: usize = 256;

pub(crate) fn keep(file: &Connection, Receipt { seat, id, digest }: &Receipt) -> Result<(), Trouble> {
    file.prepare_cached("REPLACE INTO receipts VALUES (NULL, ?1, ?2, ?3)")?.execute([seat, id, digest])?;
    let forget = "DELETE FROM receipts WHERE number IN \
        (SELECT number FROM receipts WHERE seat = ?1 ORDER BY number DESC LIMIT -1 OFFSET ?2)";
    file.prepare_cached(forget)?.execute(params![seat, RECEIPTS_KEPT as i64])?;
    Ok(())
}

/// One seat's token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// The seat's number, which stays when the token changes.
    pub number: i64,
    /// Whose seat it is.
    pub seat: String,
    /// The secret.
    pub token: String,
}

impl Campaign {
    /// The digest of the request that `seat` had carried out under `id`, if any.
    pub fn receipt(&self, seat: &str, id: &str) -> Result<Option<String>, Error> {
        self.read(|file| {
            let mut select = file.prepare_cached("SELECT digest FROM receipts WHERE seat = ?1 AND id = ?2")?;
            Ok(select.query_row([seat, id], |row| row.get(0)).optional()?)
        })
    }

    /// Every seat that has a token.
    pub fn passes(&self) -> Result<Vec<Pass>, Error> {
        self.read(|file| {
            let mut select = file.prepare("SELECT number, seat, token FROM seats ORDER BY number")?;
            let passes =
                select.query_map([], |row| Ok(Pass { number: row.get(0)?, seat: row.get(1)?, token: row.get(2)? }))?;
            Ok(passes.collect::<Result<_, _>>()?)
        })
    }

    /// Gives a seat a token, in place of any that it had.
    pub fn issue(&mut self, seat: &str, token: &str) -> Result<Pass, Error> {
        let upsert =
            "INSERT INTO seats VALUES (NULL, ?1, ?2) ON CONFLICT (seat) DO UPDATE SET token = ?2 RETURNING number";
        let number = self.write(|file| Ok(file.query_row(upsert, [seat, token], |row| row.get(0))?))?;
        Ok(Pass { number, seat: seat.into(), token: token.into() })
    }
}
