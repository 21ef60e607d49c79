//! Finding and reading scenes: files, bundled examples, and those that a campaign holds.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::json;
use veilkeep_campaign::{Campaign, Scene};
use veilkeep_engine::{Error, Fault, Game, MAX_FILE_BYTES, Sources, Table, Text, count, did_you_mean, same};

use crate::games::{Rules, with_game};
use crate::output::Output;

/// Each bundled scene's name, what it is, and its text.
pub const EXAMPLES: [(&str, &str, &str); 2] = [
    (
        "heron-weir",
        "an Otherworldly Encounter: three samurai race a river spirit's curse to a pact",
        include_str!("../content/scenes/heron-weir.toml"),
    ),
    (
        "lamp-bridge",
        "a War with Spiritual Effects: three angels hold a bridge at night",
        include_str!("../content/scenes/lamp-bridge.toml"),
    ),
];

/// Gives UTF-8 for UTF-8 or UTF-16, with no byte-order mark.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub fn unreadable(path: &Path, why: &std::io::Error) -> Error {
    Error::Input(format!("Cannot read {}: {why}.", path.display()))
}

/// Reads a text file of up to `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<Text, Error> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| decoded(file).take(limit + 1).read_to_end(&mut bytes))
        .map_err(|why| unreadable(path, &why))?;
    if bytes.len() as u64 > limit {
        return Err(Error::Input(format!("{name} is larger than the limit of {} MB.", limit >> 20)));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(Text { name, text }),
        Err(bad) => {
            let line =
                1 + bad.as_bytes()[..bad.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Err(Error::Scene(vec![Fault {
                file: name,
                line,
                message: "This is not UTF-8 text. Save the file as UTF-8.".into(),
                rule: None,
            }]))
        }
    }
}

/// What SCENE on the command line stands for, outside any campaign.
pub struct Source {
    /// What a campaign would call it.
    pub name: String,
    /// What a campaign knows it by.
    pub origin: String,
    path: Option<PathBuf>,
    example: Option<&'static str>,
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
            };
        }
        match EXAMPLES.iter().find(|example| same(example.0, scene)) {
            Some(&(name, _, text)) => Self { name: name.into(), origin: name.into(), path: None, example: Some(text) },
            None => Self {
                name: scene.into(),
                origin: std::path::absolute(path).unwrap_or_default().display().to_string(),
                path: None,
                example: None,
            },
        }
    }

    pub fn exists(&self) -> bool {
        self.path.is_some() || self.example.is_some()
    }

    /// `others` are further names to suggest if there is no such scene.
    pub fn read(&self, others: &[Scene]) -> Result<(Rules, Sources), Error> {
        let text = match (&self.path, self.example) {
            (Some(path), _) => read_text(path, MAX_FILE_BYTES)?,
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
        };
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Sources::gather(text, |pack| {
            let path = folder.join(pack);
            read_text(&if path.extension().is_some() { path } else { path.with_extension("toml") }, MAX_FILE_BYTES)
        })
    }

    /// The campaign's scene for this: one started from it, or else one of its name. A file counts by name only if it
    /// may have been moved, since two folders can each have a `scene.toml`.
    pub fn held_in(&self, campaign: &Campaign) -> Result<Option<Scene>, Error> {
        let scenes: Vec<Scene> = campaign.scenes()?.into_iter().filter(|scene| !scene.deleted).collect();
        let named = scenes.iter().find(|scene| same(&scene.name, &self.name));
        let started = scenes.iter().rfind(|scene| scene.origin == self.origin);
        let Some(path) = &self.path else { return Ok(named.or(started).cloned()) };
        let text = read_text(path, MAX_FILE_BYTES).map(|file| file.text).unwrap_or_default();
        let has_moved = |scene: &&Scene| {
            let was_file = Path::new(&scene.origin).is_absolute();
            let same_text = campaign.sources(scene).is_ok_and(|sources| sources.scene.text == text);
            same_text || (was_file && !Path::new(&scene.origin).exists() && text.contains(&scene.title))
        };
        Ok(started.or(named.filter(has_moved)).cloned())
    }
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Scene files, or the names of examples.
    #[arg(required = true)]
    files: Vec<String>,
}

pub fn check(args: &CheckArgs, out: Output) -> Result<(), Error> {
    let (mut sound, mut faults) = (Vec::new(), Vec::new());
    for file in &args.files {
        let opened = Source::new(file).read(&[]).and_then(|(rules, sources)| {
            with_game!(rules, G => Table::<G>::open(&sources, &[], 0).map(|table| (file, G::RULES, table.game().title().to_owned(), table.game().cast().count())))
        });
        match opened {
            Ok(summary) => sound.push(summary),
            Err(Error::Scene(more)) => faults.extend(more),
            Err(other) => return Err(other),
        }
    }
    if !faults.is_empty() {
        return Err(Error::Scene(faults));
    }
    out.show(
        || sound.iter().map(|(file, rules, title, cast)| json!({ "file": file, "rules": rules, "title": title, "characters": cast })).collect(),
        || sound.iter().map(|(file, _, title, cast)| format!("{file} is sound: {title}, with {}.\n", count(cast, "character"))).collect(),
    );
    Ok(())
}
