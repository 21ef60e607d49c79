//! `veilkeep play`: seating the GM at a new or resumed scene.

use std::path::{Path, PathBuf};

use veilkeep_campaign::{Access, Campaign, NewScene, Scene};
use veilkeep_engine::{Error, Playable, Table, count};

use crate::games::{Rules, with_game};
use crate::output::{Failure, Output};
use crate::scene::Source;
use crate::{campaign, table};

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a bundled example, or the name of a scene in the campaign.
    scene: String,
    /// Play these commands instead of asking, and stop at the first that fails. `-` is standard input.
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The seed of a new scene's dice [default: random].
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The campaign to save in [default: your own at a prompt, and none for a script].
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// Start the scene again from its file. The old go is deleted, and can be restored.
    #[arg(long)]
    restart: bool,
    /// Play at the prompt without saving.
    #[arg(long, conflicts_with_all = ["campaign", "restart"])]
    no_save: bool,
}

pub fn run(args: &Args, out: Output) -> Result<(), Failure> {
    // JSON is one answer at the end, so it has no prompt.
    let script = args.script.as_deref().or(out.json.then_some("-".as_ref())).map(table::Script::open).transpose()?;
    let (source, seed) = (Source::new(&args.scene), args.seed.unwrap_or_else(random_seed));
    if args.no_save || (script.is_some() && args.campaign.is_none()) {
        let (rules, sources) = source.read(&[])?;
        return with_game!(rules, G => sit(Table::<G>::open(&sources, &[], seed)?, script, "", out));
    }
    let mut campaign = open_for(Some(&source), args.campaign.as_deref())?;
    let (scene, resumed) = resume_or_start(&mut campaign, &source, args.restart, seed)?;
    let mut greeting = format!("Every move is saved in {}.", campaign.path().display());
    if resumed {
        let now = source.read(&[]).ok().map(|(_, now)| now.texts());
        let edited = source.exists() && now != Some(campaign.sources(&scene)?.texts());
        let note = if edited { " Its file has changed since; the saved game goes on as it was." } else { "" };
        let moves = count(scene.present, "move");
        greeting = format!("Resuming `{}` after {moves}.{note} --restart begins it anew. {greeting}", scene.name);
    }
    with_game!(Rules::of(&scene)?, G => sit(campaign.resume::<G>(&scene)?, script, &greeting, out))
}

pub fn random_seed() -> u64 {
    rand::random::<u32>().into()
}

/// Opens the campaign that `source` is to be played in, making it if need be.
pub fn open_for(source: Option<&Source>, named: Option<&Path>) -> Result<Campaign, Error> {
    let path = campaign::path(named)?;
    if let Some(source) = source.filter(|_| !path.exists()) {
        // A mistyped scene should not leave an empty campaign behind.
        source.read(&[])?;
    }
    Campaign::open(&path, Access::Create)
}

/// The campaign's scene for `source`, and whether it was there already.
pub fn resume_or_start(
    campaign: &mut Campaign,
    source: &Source,
    restart: bool,
    seed: u64,
) -> Result<(Scene, bool), Error> {
    let held = match source.held_in(campaign)? {
        Some(scene) if !restart => return Ok((scene, true)),
        held => held,
    };
    let origin = held.as_ref().filter(|_| !source.exists()).map(|held| Source::new(&held.origin));
    let source = origin.as_ref().unwrap_or(source);
    let (rules, sources) = match &held {
        Some(held) if !source.exists() => (Rules::of(held)?, campaign.sources(held)?),
        _ => source.read(&campaign.scenes()?)?,
    };
    let new = NewScene { name: &source.name, origin: &source.origin, sources: &sources, seed, replaces: held.as_ref() };
    Ok((with_game!(rules, G => campaign.start::<G>(&new))?, false))
}

fn sit<G: Playable>(
    table: Table<G>,
    script: Option<table::Script>,
    greeting: &str,
    out: Output,
) -> Result<(), Failure> {
    let mut shell = table::Shell::new(table);
    match script {
        Some(script) => shell.run_script(script, out),
        None => Ok(shell.prompt(if greeting.is_empty() { "This game is not being saved." } else { greeting })?),
    }
}
