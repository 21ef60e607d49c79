//! Finding and reading scenes: files, bundled examples, and those that a campaign holds.

use std::cell::OnceCell;

use std::path::{Path, PathBuf};

use veilkeep_campaign::{Access, Campaign, Scene};
use veilkeep_engine::{Error, Game, MAX_FILE_BYTES, Sources, Table, Text, did_you_mean, same};

use crate::campaign;
pub use crate::content::EXAMPLES;
use crate::content::Shelf;
use crate::files::read_text;
use crate::games::{Rules, with_game};

/// What SCENE on the command line stands for, outside any campaign.
pub struct Source {
    /// What a campaign would call it.
    pub name: String,
    /// What a campaign knows it by.
    pub origin: String,
    path: Option<PathBuf>,
    example: Option<&'static str>,
    /// The file's text, read once: a pipe cannot be read again.
    read: OnceCell<Text>,
}

impl Source {
    pub fn new(scene: &str) -> Self {
        let path = Path::new(scene);
        if path.exists() && !path.is_dir() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            return Self {
                name,
                origin: path.canonicalize().unwrap_or(path.into()).display().to_string(),
                path: Some(path.into()),
                example: None,
                read: OnceCell::new(),
            };
        }
        match EXAMPLES.iter().find(|example| same(example.0, scene)) {
            Some(&(name, _, text)) => {
                Self { name: name.into(), origin: name.into(), path: None, example: Some(text), read: OnceCell::new() }
            }
            None => Self {
                name: scene.into(),
                origin: std::path::absolute(path).unwrap_or_default().display().to_string(),
                path: None,
                example: None,
                read: OnceCell::new(),
            },
        }
    }

    pub fn exists(&self) -> bool {
        self.path.is_some() || self.example.is_some()
    }

    fn file(&self, path: &Path) -> Result<&Text, Error> {
        match self.read.get() {
            Some(text) => Ok(text),
            None => read_text(path, MAX_FILE_BYTES).map(|text| self.read.get_or_init(|| text)),
        }
    }

    /// `others` are further names to suggest if there is no such scene.
    pub fn text(&self, others: &[Scene]) -> Result<Text, Error> {
        Ok(match (&self.path, self.example) {
            (Some(path), _) => self.file(path)?.clone(),
            (_, Some(text)) => Text { name: self.name.clone(), text: text.into() },
            _ => {
                let names =
                    EXAMPLES.iter().map(|example| example.0).chain(others.iter().map(|scene| scene.name.as_str()));
                return Err(Error::Input(format!(
                    "There is no file or scene `{}`.{}",
                    self.name,
                    did_you_mean(&self.name, names)
                )));
            }
        })
    }

    /// Where its packs are looked for. An example is the same whatever folder it is played in.
    pub fn shelf(&self) -> Shelf {
        if self.path.is_some() { Shelf::Beside } else { Shelf::Bundled }
    }

    /// The scene with its packs. `others` are as for [`Self::text`].
    pub fn read(&self, others: &[Scene]) -> Result<(Rules, Sources), Error> {
        Sources::gather(self.text(others)?, self.shelf().finder())
    }

    /// The campaign's scene for this: one started from it, or else one of its name. A file counts by name only if it
    /// may have been moved, since two folders can each have a `scene.toml`.
    pub fn held_in(&self, campaign: &Campaign) -> Result<Option<Scene>, Error> {
        let scenes: Vec<Scene> = campaign.scenes()?.into_iter().filter(|scene| !scene.deleted).collect();
        let named = scenes.iter().find(|scene| same(&scene.name, &self.name));
        let started = scenes.iter().rfind(|scene| scene.origin == self.origin);
        let Some(path) = &self.path else { return Ok(named.or(started).cloned()) };
        let text = self.file(path).map_or("", |file| &file.text);
        let has_moved = |scene: &&Scene| {
            let was_file = Path::new(&scene.origin).is_absolute();
            let same_text = campaign.sources(scene).is_ok_and(|sources| sources.scene.text == text);
            same_text || (was_file && !Path::new(&scene.origin).exists() && text.contains(&scene.title))
        };
        Ok(started.or(named.filter(has_moved)).cloned())
    }
}

/// Which campaign to look at a scene in, for the commands that save nothing.
#[derive(clap::Args)]
pub struct Within {
    /// Take the scene as this campaign has it, or with what its characters bring from there.
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// The same for your own campaign. A scene that cannot be read without it uses it anyway.
    #[arg(long, conflicts_with = "campaign")]
    saved: bool,
}

/// A scene of one of the games, at a table that is not saved.
pub struct Opened<'a> {
    pub rules: Rules,
    from: Origin<'a>,
}

enum Origin<'a> {
    Saved(&'a Campaign, Scene),
    /// Its files, the campaign whose story leads up to it, and its place in that story if it has one.
    Files(Sources, Option<&'a Campaign>, Option<Scene>),
}

impl Opened<'_> {
    pub fn table<G: Game>(&self, seed: u64) -> Result<Table<G>, Error> {
        match &self.from {
            Origin::Saved(campaign, held) => Ok(Table::rehearsal(campaign.game(held)?, seed)),
            Origin::Files(sources, campaign, held) => {
                Table::open(sources, &campaign.map_or(Ok(Vec::new()), |campaign| campaign.story(held.as_ref()))?, seed)
            }
        }
    }
}

impl Source {
    /// With `from_file`, a scene that the campaign holds is still read from its file.
    pub fn open<'a>(&self, campaign: Option<&'a Campaign>, from_file: bool) -> Result<Opened<'a>, Error> {
        match (campaign, campaign.map(|campaign| self.held_in(campaign)).transpose()?.flatten()) {
            (Some(campaign), Some(held)) if !(from_file && self.exists()) => {
                Ok(Opened { rules: Rules::of(&held)?, from: Origin::Saved(campaign, held) })
            }
            (_, held) => {
                let (rules, sources) = self.read(&campaign.map_or(Ok(Vec::new()), Campaign::scenes)?)?;
                Ok(Opened { rules, from: Origin::Files(sources, campaign, held) })
            }
        }
    }

    /// The scenes of `campaign` that lead up to this one.
    pub fn story<G: Game>(&self, campaign: &Campaign) -> Result<Vec<G>, Error> {
        campaign.story(self.held_in(campaign)?.as_ref())
    }
}

impl Within {
    pub fn campaign_for(&self, source: &Source) -> Result<Option<Campaign>, Error> {
        if self.saved || self.campaign.is_some() {
            return Campaign::open(&campaign::path(self.campaign.as_deref())?, Access::Read).map(Some);
        }
        let stands_alone =
            source.open(None, true).is_ok_and(|opened| with_game!(opened.rules, G => opened.table::<G>(0).is_ok()));
        Ok((!stands_alone).then(campaign::own).flatten())
    }
}
