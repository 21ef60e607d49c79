//! `veilkeep play`: seating the GM at a new or resumed scene.

use std::io::IsTerminal;
use std::path::PathBuf;

use serde_json::json;
use veilkeep_campaign::{Access, NewScene};
use veilkeep_engine::{Cell, Error, Panel, Playable, Table, Tone, count};

use crate::games::{Rules, with_game};
use crate::output::{Failure, Output, panels, paragraph};
use crate::scene::{EXAMPLES, Source};
use crate::{campaign, table};

#[derive(clap::Args, Default)]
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
    let (source, seed) = (Source::new(&args.scene), args.seed.unwrap_or_else(|| rand::random::<u32>().into()));
    if args.no_save || (script.is_some() && args.campaign.is_none()) {
        let (rules, sources) = source.read(&[])?;
        return with_game!(rules, G => sit(Table::<G>::open(&sources, &[], seed)?, script, "", out));
    }
    let path = campaign::path(args.campaign.as_deref())?;
    if !path.exists() {
        // A mistyped scene should not leave an empty campaign behind.
        source.read(&[])?;
    }
    let mut campaign = veilkeep_campaign::Campaign::open(&path, Access::Create)?;
    let held = source.held_in(&campaign)?;
    let mut greeting = format!("Every move is saved in {}.", path.display());
    let scene = match held {
        Some(scene) if !args.restart => {
            let edited = source.exists()
                && source.read(&[]).ok().map(|(_, now)| now.texts()) != Some(campaign.sources(&scene)?.texts());
            let note = if edited { " Its file has changed since; the saved game goes on as it was." } else { "" };
            greeting = format!(
                "Resuming `{}` after {}.{note} --restart begins it anew. {greeting}",
                scene.name,
                count(scene.present, "move")
            );
            scene
        }
        _ => {
            let origin = held.as_ref().filter(|_| !source.exists()).map(|held| Source::new(&held.origin));
            let source = origin.as_ref().unwrap_or(&source);
            let (rules, sources) = match &held {
                Some(held) if !source.exists() => (Rules::of(held)?, campaign.sources(held)?),
                _ => source.read(&campaign.scenes()?)?,
            };
            let new = NewScene {
                name: &source.name,
                origin: &source.origin,
                sources: &sources,
                seed,
                replaces: held.as_ref(),
            };
            with_game!(rules, G => campaign.start::<G>(&new))?
        }
    };
    with_game!(Rules::of(&scene)?, G => sit(campaign.resume::<G>(&scene)?, script, &greeting, out))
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

/// What `veilkeep` does with no command.
pub fn offer_scenes(out: Output) -> Result<(), Failure> {
    let mut choices: Vec<(String, String)> = Vec::new();
    if let Some(campaign) = campaign::own() {
        let in_play = campaign
            .scenes()?
            .into_iter()
            .rev()
            .filter(|scene| campaign::state(&campaign, scene).is_ok_and(|state| state == "in play"));
        choices.extend(in_play.take(5).map(|scene| {
            (scene.name, format!("carry on with {}, after {}", scene.title, count(scene.present, "move")))
        }));
    }
    let fresh: Vec<_> = EXAMPLES.iter().filter(|example| choices.iter().all(|choice| choice.0 != example.0)).collect();
    choices.extend(fresh.into_iter().map(|&(name, about, _)| (name.into(), about.into())));

    let row = |(number, (name, about)): (usize, &(String, String))| {
        vec![Cell::faint(number.to_string()), Cell::new(name, Tone::Strong), Cell::plain(about)]
    };
    let note = paragraph(
        "`veilkeep play SCENE` plays one of these or a file of your own. `veilkeep --help` lists the rest.",
        0,
        Tone::Faint,
    );
    let menu = || panels(&[Panel::new("Veilkeep", (1..).zip(&choices).map(row))]) + &note;
    out.show(|| choices.iter().map(|(name, about)| json!({ "name": name, "about": about })).collect(), menu);
    if out.json || !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
        return Ok(());
    }
    let mut editor = rustyline::DefaultEditor::new().map_err(|why| Error::Input(why.to_string()))?;
    let Some(choice) = editor.readline("Play which? ").ok().filter(|choice| !choice.trim().is_empty()) else {
        return Ok(());
    };
    let numbered = choice.trim().parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
    run(&Args { scene: numbered.map_or(choice.trim(), |choice| &choice.0).into(), ..Args::default() }, out)
}
