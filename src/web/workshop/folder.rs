//! The folder beside a campaign that holds its prepared scenes, and under `packs` its packs.

use std::path::{Path, PathBuf};

use veilkeep_engine::{Error, MAX_FILE_BYTES, Text, numbered, same};
use veilkeep_import::id_of;

use crate::files::{self, unwritable};

const PACKS: &str = "packs/";
/// What a scene's file is called until it is first played.
pub const UNTITLED: &str = "untitled";

pub struct Folder(pub PathBuf);

/// A file that is in the folder.
pub struct Prepared {
    /// Its path from the folder, with no ending. A scene names a pack by this.
    pub name: String,
    pub path: PathBuf,
}

impl Prepared {
    pub fn is_pack(&self) -> bool {
        self.name.starts_with(PACKS)
    }

    /// How another file in the folder names this pack.
    pub fn named_from(&self, other: &Self) -> &str {
        self.name.strip_prefix(PACKS).filter(|_| other.is_pack()).unwrap_or(&self.name)
    }

    pub fn read(&self) -> Result<Text, Error> {
        files::read_text(&self.path, MAX_FILE_BYTES)
    }
}

impl Folder {
    pub fn beside(campaign: &Path) -> Self {
        let stem = campaign.file_stem().unwrap_or_default().to_string_lossy();
        Self(campaign.with_file_name(format!("{stem}-scenes")))
    }

    /// Scenes and then packs, each by name.
    pub fn list(&self) -> Vec<Prepared> {
        let under = |prefix: &str| {
            let paths = self.0.join(prefix).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let is_toml = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
            let prepared =
                |path: PathBuf| Some(Prepared { name: format!("{prefix}{}", path.file_stem()?.to_str()?), path });
            let mut found: Vec<_> = paths.filter(|path| is_toml(path) && path.is_file()).filter_map(prepared).collect();
            found.sort_by(|a, b| a.name.cmp(&b.name));
            found
        };
        under("").into_iter().chain(under(PACKS)).collect()
    }

    /// A name from a request is only ever compared with the listing, so it cannot lead out of the folder.
    pub fn find(&self, name: &str) -> Result<Prepared, Error> {
        let missing = || Error::Input(format!("There is no file `{name}` in {}.", self.0.display()));
        self.list().into_iter().find(|file| file.name == name).ok_or_else(missing)
    }

    /// A place that nothing has, under `prefix`, for a file with this title. `also_taken` rules out more names.
    fn vacancy(&self, prefix: &str, title: &str, also_taken: impl Fn(&str) -> bool) -> Result<Prepared, Error> {
        let folder = self.0.join(prefix);
        std::fs::create_dir_all(&folder).map_err(|why| unwritable(&folder, &why))?;
        let (path, listed) = (|stem: &str| folder.join(format!("{stem}.toml")), self.list());
        let is_listed = |stem: &str| listed.iter().any(|file| same(&file.name, &format!("{prefix}{stem}")));
        let stem = numbered(&id_of(title), |stem| is_listed(stem) || path(stem).exists() || also_taken(stem));
        Ok(Prepared { name: format!("{prefix}{stem}"), path: path(&stem) })
    }

    pub fn add(
        &self,
        title: &str,
        is_pack: bool,
        text: &str,
        also_taken: impl Fn(&str) -> bool,
    ) -> Result<Prepared, Error> {
        let file = self.vacancy(if is_pack { PACKS } else { "" }, title, also_taken)?;
        files::write_new(&file.path, text).map(|()| file)
    }

    fn move_to(file: &Prepared, new: Prepared) -> Result<Prepared, Error> {
        std::fs::rename(&file.path, &new.path).map_err(|why| unwritable(&new.path, &why)).map(|()| new)
    }

    pub fn rename(&self, scene: &Prepared, title: &str, also_taken: impl Fn(&str) -> bool) -> Result<Prepared, Error> {
        Self::move_to(scene, self.vacancy("", title, also_taken)?)
    }

    /// Nothing is erased, only put under `deleted`.
    pub fn set_aside(&self, file: &Prepared) -> Result<Prepared, Error> {
        Self::move_to(file, self.vacancy("deleted/", &file.name, |_| false)?)
    }
}
