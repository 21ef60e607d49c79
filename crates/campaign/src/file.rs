//! Opening the file: whose it is, its format, and what its faults mean.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction};
use veilkeep_engine::Error;

/// "Veil", in the header of every campaign file.
const APPLICATION_ID: i32 = 0x5665_696c;

/// Entry n takes a file from format n to n + 1. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql"), include_str!("schema-2.sql")];

/// The format that this release writes.
pub const FORMAT: usize = MIGRATIONS.len();

/// What a campaign is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The file must exist, and may be read-only.
    Read,
    /// The file must exist. No other process can use it meanwhile.
    Change,
    /// The same, but the file is made if it is missing.
    Create,
}

/// An open campaign file. Its clones share the one connection, and so the one lock.
#[derive(Clone)]
pub struct Campaign {
    connection: Arc<Mutex<Connection>>,
    path: PathBuf,
}

/// Why the file could not be used.
pub(crate) enum Trouble {
    Sqlite(rusqlite::Error),
    Damaged(String),
    Other(Error),
}

impl From<rusqlite::Error> for Trouble {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<serde_json::Error> for Trouble {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

const FOREIGN: &str = "is not a Veilkeep campaign, and was left as it is. Name another file with --campaign.";
const READ_ONLY: &str =
    "is read-only, so moves could not be saved. Make it and its folder writable, or play from a copy.";

fn fault(path: &Path, what: impl std::fmt::Display) -> Error {
    Error::Storage(format!("The campaign file {} {what}", path.display()))
}

impl Trouble {
    fn about(self, path: &Path) -> Error {
        let damaged = |why: &dyn std::fmt::Display| {
            fault(path, format!("is damaged or cut short ({why}), and was left as it is. Use a backup or an export."))
        };
        let error = match self {
            Self::Sqlite(error) => error,
            Self::Damaged(why) => return damaged(&why),
            Self::Other(error) => return error,
        };
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                fault(path, "is in use by another Veilkeep. Quit that one, or name another file with --campaign.")
            }
            Some(ErrorCode::NotADatabase) => fault(path, FOREIGN),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => fault(path, READ_ONLY),
            Some(ErrorCode::DiskFull) => {
                fault(path, "cannot grow, as the disk is full. Nothing was changed: free some space and try again.")
            }
            Some(ErrorCode::CannotOpen) => {
                fault(path, "cannot be opened. Check that it is a file, in a folder that exists and can be written to.")
            }
            Some(ErrorCode::SystemIoFailure) => fault(
                path,
                format!(
                    "could not be written or read ({error}). Nothing was changed: check the disk and its free space, \
                     and try again."
                ),
            ),
            _ => damaged(&error),
        }
    }
}

impl Campaign {
    /// Opens a campaign, bringing an older format up to date after backing it up.
    pub fn open(path: &Path, access: Access) -> Result<Self, Error> {
        Self::open_as(path, access, MIGRATIONS).map_err(|trouble| trouble.about(path))
    }

    fn open_as(path: &Path, access: Access, migrations: &[&str]) -> Result<Self, Trouble> {
        let refuse = |what: &str| Err(Trouble::Other(fault(path, what)));
        match path.metadata() {
            Err(_) if access != Access::Create => return refuse("does not exist yet. `veilkeep play` starts one."),
            Ok(file) if access != Access::Read && file.permissions().readonly() => return refuse(READ_ONLY),
            _ => {}
        }
        // A path that is absolute cannot be taken for one of SQLite's special names, which would save nothing.
        let absolute = std::path::absolute(path)
            .map_err(|why| Trouble::Other(fault(path, format!("has no usable path: {why}."))))?;
        let mut connection = Connection::open_with_flags(
            absolute,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_timeout(Duration::from_millis(250))?;
        // The lock taken by the first read is then held to the end, so a reader sees one moment of the campaign.
        connection
            .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let (id, format, expected) =
            (pragma("application_id")?, pragma("user_version")? as usize, pragma("page_count")? * pragma("page_size")?);
        let length = path.metadata().map_or(0, |file| file.len()) as i64;
        if length > 0 && id != i64::from(APPLICATION_ID) {
            return refuse(FOREIGN);
        } else if length < expected {
            return Err(Trouble::Damaged(format!("it has {length} of {expected} bytes")));
        } else if format > migrations.len() {
            return refuse(&format!(
                "has format {format}, and this Veilkeep reads up to {}. It was left as it is: update Veilkeep.",
                migrations.len()
            ));
        }
        if access != Access::Read {
            connection.execute_batch("BEGIN EXCLUSIVE; COMMIT")?;
        }
        if format < migrations.len() {
            connection = Self::migrate(connection, path, access, format, migrations)?;
        }
        Ok(Self { connection: Arc::new(Mutex::new(connection)), path: path.into() })
    }

    fn migrate(
        mut connection: Connection,
        path: &Path,
        access: Access,
        format: usize,
        migrations: &[&str],
    ) -> Result<Connection, Trouble> {
        if access == Access::Read {
            // Reading changes nothing, so it is a temporary copy that is brought up to date.
            let mut copy = Connection::open("")?;
            Backup::new(&connection, &mut copy)?.step(-1)?;
            connection = copy;
        } else if format > 0 {
            let names = (1..).map(|number| format!("{}.format-{format}.backup-{number}", path.display()));
            let backup = names.into_iter().find(|name| !Path::new(name).exists());
            connection.execute("VACUUM INTO ?1", [backup])?;
        }
        let transaction = connection.transaction()?;
        migrations[format..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
        transaction.commit()?;
        Ok(connection)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T, Trouble>) -> Result<T, Error> {
        read(&self.connection()).map_err(|trouble| trouble.about(&self.path))
    }

    /// Reads, and does the slower `work` on what was read while the file is free for a move.
    pub(crate) fn read_then<T, U>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T, Trouble>,
        work: impl FnOnce(T) -> Result<U, Trouble>,
    ) -> Result<U, Error> {
        work(self.read(read)?).map_err(|trouble| trouble.about(&self.path))
    }

    /// Makes all of a change or none of it. Once this returns, the change is on the disk.
    pub(crate) fn write<T>(&mut self, write: impl FnOnce(&Transaction<'_>) -> Result<T, Trouble>) -> Result<T, Error> {
        let attempt = |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let written = write(&transaction)?;
            transaction.commit()?;
            Ok(written)
        };
        attempt(&mut self.connection()).map_err(|trouble: Trouble| trouble.about(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_of(path: &Path) -> i64 {
        Connection::open(path).unwrap().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
    }

    #[test]
    fn a_migration_leaves_a_backup_of_the_old_format() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.veilkeep");
        drop(Campaign::open(&path, Access::Create).unwrap());
        let later = [MIGRATIONS, &["ALTER TABLE scenes ADD COLUMN colour TEXT"]].concat();
        assert!(Campaign::open_as(&path, Access::Change, &later).is_ok());
        assert_eq!(format_of(&path), FORMAT as i64 + 1);
        let backup = folder.path().join(format!("old.veilkeep.format-{FORMAT}.backup-1"));
        assert!(Campaign::open(&backup, Access::Read).unwrap().scenes().unwrap().is_empty());
    }

    #[test]
    fn a_migration_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.veilkeep");
        drop(Campaign::open(&path, Access::Create).unwrap());
        let before = std::fs::read(&path).unwrap();
        let later = [MIGRATIONS, &["DROP TABLE moves", "not sql"]].concat();
        assert!(Campaign::open_as(&path, Access::Change, &later).is_err());
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }

    #[test]
    fn a_full_disk_is_named_and_the_next_write_works() {
        let folder = tempfile::tempdir().unwrap();
        let mut campaign = Campaign::open(&folder.path().join("full.veilkeep"), Access::Create).unwrap();
        let grow = |campaign: &mut Campaign| {
            campaign.write(|file| Ok(file.execute_batch("CREATE TABLE more AS SELECT zeroblob(99999)")?))
        };
        campaign.connection().pragma_update(None, "max_page_count", 1).unwrap();
        assert!(grow(&mut campaign).unwrap_err().to_string().contains("the disk is full"));
        campaign.connection().pragma_update(None, "max_page_count", 1000).unwrap();
        grow(&mut campaign).unwrap();
    }
}
