//! `veilkeep schema`: the JSON Schema of a game's files, for editors.

use serde_json::Value;
use veilkeep_engine::Error;

use crate::games::Rules;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// `otherworldly-encounters` or `spiritual-effects`.
    game: String,
    /// The schema of a pack, in place of a scene's.
    #[arg(long)]
    pack: bool,
}

/// The schema of a scene, which holds that of a pack under `$defs/pack`.
pub fn of(rules: Rules) -> Value {
    match rules {
        Rules::Intrigue => veilkeep_intrigue::schema(),
        Rules::War => veilkeep_war::schema(),
    }
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let rules = Rules::typed(&args.game)?;
    let schema = if args.pack { veilkeep_engine::schema::for_packs(&of(rules)) } else { of(rules) };
    out.show(|| schema.clone(), || format!("{schema:#}\n"));
    Ok(())
}
