//! `veilkeep check`: every fault in some scenes, at once.

use serde_json::json;
use veilkeep_engine::{Error, Game, count};

use crate::games::with_game;
use crate::output::Output;
use crate::scene::{Source, Within};

#[derive(clap::Args)]
pub struct Args {
    /// Scene files, or the names of examples.
    #[arg(required = true)]
    files: Vec<String>,
    #[command(flatten)]
    within: Within,
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let (mut sound, mut faults) = (Vec::new(), Vec::new());
    for file in &args.files {
        let source = Source::new(file);
        let campaign = args.within.campaign_for(&source)?;
        let opened = source.open(campaign.as_ref(), true).and_then(|opened| {
            with_game!(opened.rules, G => opened.table::<G>(0).map(|table| {
                (file, G::RULES, table.game().title().to_owned(), table.game().cast().count())
            }))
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
        || {
            sound
                .iter()
                .map(|(file, rules, title, cast)| {
                    json!({
                        "file": file, "rules": rules, "title": title, "characters": cast,
                    })
                })
                .collect()
        },
        || {
            sound
                .iter()
                .map(|(file, _, title, cast)| format!("{file} is sound: {title}, with {}.\n", count(cast, "character")))
                .collect()
        },
    );
    Ok(())
}
