//! `veilkeep campaign`: looking after a campaign's scenes.

use std::path::{Path, PathBuf};

use serde_json::json;
use veilkeep_campaign::{Access, Archive, Campaign, Scene};
use veilkeep_engine::{Cell, Error, Game, Keyword, Panel, Tone, Who, count, is_same_character};

use crate::files::read_text;
use crate::games::{Rules, with_game};
use crate::output::{Output, panels};

/// The largest export that can be loaded.
pub const MAX_EXPORT_BYTES: u64 = 1 << 30;

const OWN_FILE: &str = "campaign.veilkeep";

fn own_folder() -> Option<PathBuf> {
    let usual = || directories::ProjectDirs::from("", "", "veilkeep").map(|folders| folders.data_dir().into());
    std::env::var_os("VEILKEEP_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from).or_else(usual)
}

/// The user's data folder, which is made if it is missing.
pub fn data_folder() -> Result<PathBuf, Error> {
    let unusable = |why: String| {
        Error::Storage(format!("Cannot use your data folder: {why}. Name a campaign file with --campaign."))
    };
    let folder = own_folder().ok_or_else(|| unusable("you have no home folder".into()))?;
    std::fs::create_dir_all(&folder).map_err(|why| unusable(format!("{}: {why}", folder.display())))?;
    Ok(folder)
}

/// The campaign that was named, or else the user's own.
pub fn path(named: Option<&Path>) -> Result<PathBuf, Error> {
    named.map_or_else(|| Ok(data_folder()?.join(OWN_FILE)), |path| Ok(path.into()))
}

/// The user's own campaign, for reading, if they have one and it is free.
pub fn own() -> Option<Campaign> {
    Campaign::open(&own_folder()?.join(OWN_FILE), Access::Read).ok()
}

/// Whether a scene is "in play", "ended" or "deleted".
pub fn state(campaign: &Campaign, scene: &Scene) -> Result<&'static str, Error> {
    if scene.deleted {
        return Ok("deleted");
    }
    Ok(if with_game!(Rules::of(scene)?, G => campaign.game::<G>(scene)?.is_over()) { "ended" } else { "in play" })
}

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The campaign file [default: your own].
    #[arg(long, value_name = "FILE", global = true)]
    campaign: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the scenes. This is the default.
    List,
    /// List the characters, with what each takes into their next scene.
    Roster,
    #[command(flatten)]
    Chore(Chore),
    /// Fill a new campaign from a JSON export.
    Load { export: PathBuf },
}

#[derive(clap::Subcommand, serde::Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Chore {
    /// Give a scene another name.
    Rename { scene: String, name: String },
    /// Copy a scene, to try it another way.
    Copy { scene: String, name: String },
    /// Set a scene aside. What happened in it no longer carries on.
    Delete { scene: String },
    /// Bring a deleted scene back.
    Restore { scene: String },
}

impl Chore {
    /// Does it, and says what was done.
    pub fn carry_out(&self, campaign: &mut Campaign) -> Result<String, Error> {
        Ok(match self {
            Self::Rename { scene, name } => {
                campaign.rename(&campaign.find(scene, false)?, name)?;
                format!("`{scene}` is now `{name}`.")
            }
            Self::Copy { scene, name } => {
                campaign.copy(&campaign.find(scene, false)?, name)?;
                format!("Copied `{scene}` to `{name}`.")
            }
            Self::Delete { scene } => {
                campaign.delete(&campaign.find(scene, false)?)?;
                format!("Deleted `{scene}`. `veilkeep campaign restore` brings it back.")
            }
            Self::Restore { scene } => format!("Restored `{}`.", campaign.restore(&campaign.find(scene, true)?)?),
        })
    }
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let path = path(args.campaign.as_deref())?;
    let done = match args.action.as_ref().unwrap_or(&Action::List) {
        Action::List => return list(&Campaign::open(&path, Access::Read)?, out),
        Action::Roster => return roster(&Campaign::open(&path, Access::Read)?, out),
        Action::Chore(chore) => chore.carry_out(&mut Campaign::open(&path, Access::Change)?),
        Action::Load { export } => load(export, &path),
    }?;
    out.show(|| json!({ "done": done }), || format!("{done}\n"));
    Ok(())
}

fn load(export: &Path, path: &Path) -> Result<String, Error> {
    let archive = Archive::parse(&read_text(export, MAX_EXPORT_BYTES)?.text)?;
    archive.scenes().try_for_each(|scene| Rules::of(scene).map(drop))?;
    Rules::ALL.iter().try_for_each(|&rules| with_game!(rules, G => archive.check::<G>()))?;
    Campaign::open(path, Access::Create)?.load(&archive)?;
    Ok(format!("Loaded {} into {}.", count(archive.scenes().count(), "scene"), path.display()))
}

pub fn scene_json(scene: &Scene, state: &str) -> serde_json::Value {
    json!({ "name": scene.name, "title": scene.title, "rules": scene.rules, "moves": scene.present, "state": state })
}

fn list(campaign: &Campaign, out: Output) -> Result<(), Error> {
    let scenes = campaign.scenes()?;
    let states = scenes.iter().map(|scene| state(campaign, scene)).collect::<Result<Vec<_>, Error>>()?;

    let row = |(scene, &state): (&Scene, &&str)| {
        let name = Cell::new(&scene.name, if scene.deleted { Tone::Faint } else { Tone::Strong });
        vec![name, Cell::plain(state), Cell::faint(count(scene.present, "move")), Cell::plain(&scene.title)]
    };
    let rows =
        scenes.iter().zip(&states).map(row).chain(scenes.is_empty().then(|| vec![Cell::faint("No scenes yet.")]));
    out.show(
        || scenes.iter().zip(&states).map(|(scene, state)| scene_json(scene, state)).collect(),
        || panels(&[Panel::new(campaign.path().display().to_string(), rows)]),
    );
    Ok(())
}

/// Each character of one game, with their id, their name and what is told `about` them, as their latest scene left them.
pub fn members<G: Game, T>(
    campaign: &Campaign,
    about: impl Fn(&G, Who) -> T,
) -> Result<Vec<(String, String, T)>, Error> {
    Ok(members_of(&campaign.story::<G>(None)?, about))
}

/// The same for the scenes of a `story`.
pub fn members_of<G: Game, T>(story: &[G], about: impl Fn(&G, Who) -> T) -> Vec<(String, String, T)> {
    let mut members: Vec<(String, String, T)> = Vec::new();
    for game in story {
        for (id, who) in game.cast() {
            let name = game.name(who);
            members.retain(|(earlier, called, _)| {
                !is_same_character((earlier, called, game.is_player(who)), id, Some(name))
            });
            members.push((id.into(), name.into(), about(game, who)));
        }
    }
    members
}

fn roster(campaign: &Campaign, out: Output) -> Result<(), Error> {
    let games = Rules::ALL
        .iter()
        .map(|&rules| with_game!(rules, G => Ok((G::RULES, G::NAME, members(campaign, G::lasting)?))))
        .collect::<Result<Vec<_>, Error>>()?;
    let json = || {
        games
            .iter()
            .flat_map(|(rules, _, members)| {
                members.iter().map(
                    move |(id, name, lasting)| json!({ "rules": rules, "id": id, "name": name, "lasting": lasting }),
                )
            })
            .collect()
    };
    let row = |(id, name, lasting): &(String, String, Vec<String>)| {
        vec![Cell::new(id, Tone::Strong), Cell::plain(name), Cell::plain(lasting.join("; "))]
    };
    out.show(json, || {
        panels(&games.iter().map(|(_, name, members)| Panel::new(*name, members.iter().map(row))).collect::<Vec<_>>())
    });
    Ok(())
}
