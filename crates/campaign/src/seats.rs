//! The tokens that let screens sit at the table. They are left out of exports.

use veilkeep_engine::Error;

use crate::Campaign;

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
