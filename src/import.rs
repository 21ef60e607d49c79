//! `veilkeep import`: characters from other programs, printed or put into a scene file.

use std::io::Write as _;
use std::path::{Path, PathBuf};

use veilkeep_engine::{Error, MAX_CHARACTERS, MAX_FILE_BYTES, did_you_mean, list, same};
use veilkeep_import::{Character, Import, MAX_BYTES, Merged};

use crate::files::{self, read_text};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Foundry VTT actors or .db packs, or Paper Blossoms JSON or XML.
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The NPCs in these files are spirits.
    #[arg(long)]
    spirit: bool,
    /// Take only the character with this name or id. It can be given more than once.
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Add them to this scene file, or update their sheets there.
    #[arg(long, value_name = "SCENE")]
    into: Option<PathBuf>,
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let mut import: Import = args.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    choose(&mut import.characters, &args.only)?;
    if args.spirit {
        if import.characters.iter().all(|character| character.player) {
            return Err(Error::Input("--spirit marks NPCs, and these are all players' characters.".into()));
        }
        import.characters.iter_mut().filter(|character| !character.player).for_each(Character::make_spirit);
    }
    let json = if out.json { import.json()? } else { Vec::new() };
    let saved = args.into.as_deref().map(|scene| save(scene, &import.characters)).transpose()?;
    out.show(|| json.into(), || saved.unwrap_or_else(|| import.toml()));
    _ = anstream::stderr().write_all(report(&import, out).as_bytes());
    Ok(())
}

fn read(path: &Path) -> Result<Import, Error> {
    veilkeep_import::check_name(&path.display().to_string())?;
    let file = read_text(path, MAX_BYTES)?;
    veilkeep_import::read(&file.name, &file.text)
}

fn choose(characters: &mut Vec<Character>, names: &[String]) -> Result<(), Error> {
    let is = |character: &Character, name: &str| same(&character.id, name) || same(&character.name, name);
    if let Some(name) = names.iter().find(|name| !characters.iter().any(|character| is(character, name))) {
        let hint = did_you_mean(name, characters.iter().map(|character| &character.id));
        return Err(Error::Input(format!("These files hold nobody called `{name}`.{hint}")));
    }
    characters.retain(|character| names.is_empty() || names.iter().any(|name| is(character, name)));
    Ok(())
}

/// Merges the characters into a scene file, and says what changed.
fn save(path: &Path, characters: &[Character]) -> Result<String, Error> {
    let Merged { text, added, updated } = veilkeep_import::merge(&read_text(path, MAX_FILE_BYTES)?, characters)?;
    files::replace(path, &text)?;
    let changes = [("Added", added), ("Updated", updated)].into_iter().filter(|(_, ids)| !ids.is_empty());
    Ok(changes.map(|(verb, ids)| format!("{verb} {} in {}.\n", list(ids), path.display())).collect())
}

/// As JSON each character holds their own part of the report, which leaves the skipped entries.
fn report(import: &Import, out: Output) -> String {
    let mut lines = Vec::new();
    for character in import.characters.iter().filter(|_| !out.json) {
        let Character { id, format, file, .. } = character;
        lines.push(format!("{id} ({format}, {file}): took {}.\n", character.taken()));
        lines.extend(character.remarks().iter().map(|remark| format!("  ! {remark}\n")));
    }
    lines.extend(import.skipped.iter().map(|entry| format!("Skipped {entry}\n")));
    if import.characters.len() > MAX_CHARACTERS && !out.json {
        lines.push(format!("A scene holds at most {MAX_CHARACTERS} characters. Choose among these with --only.\n"));
    }
    lines.concat()
}
