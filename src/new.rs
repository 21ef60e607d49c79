//! `veilkeep new`: a scene file to start from, or a whole scene generated for a party.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use veilkeep_engine::{Error, Sources, Text, Tone};

use crate::content::{self, Shelf};
use crate::files;
use crate::foresee::parse_chance;
use crate::games::Rules;
use crate::generate::{Party, Proposal, READY_PARTY, generate};
use crate::output::{Output, paragraph};
use crate::scene::{Source, Within};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, which must not exist [default: print the scene].
    file: Option<PathBuf>,
    /// The game: otherworldly-encounters (the default) or spiritual-effects.
    #[arg(long, value_name = "GAME", conflicts_with = "place")]
    rules: Option<String>,
    /// Start from a copy of this bundled example.
    #[arg(long, value_name = "EXAMPLE", conflicts_with_all = ["rules", "place"])]
    from: Option<String>,
    /// Generate an intrigue here: forest, river, mountain, coast, shrine, village, road or ruin.
    #[arg(long)]
    place: Option<String>,
    /// A scene file or example that holds the party [default: three ready mortals].
    #[arg(long, value_name = "FILE", requires = "place")]
    party: Option<String>,
    /// Build it around this spirit of the party's file [default: one from the packs].
    #[arg(long, value_name = "ID", requires = "party")]
    spirit: Option<String>,
    /// The chance that the party should have, as 0.65 or 65%.
    #[arg(long, value_name = "P", default_value = "0.65", value_parser = parse_chance, requires = "place")]
    chance: f64,
    /// The same seed gives the same scene [default: random].
    #[arg(long, value_name = "N", requires = "place")]
    seed: Option<u64>,
    #[command(flatten)]
    within: Within,
}

/// The commented scene that a new file of this game starts as.
fn template(rules: Rules) -> &'static str {
    match rules {
        Rules::Intrigue => include_str!("../content/templates/otherworldly-encounters.toml"),
        Rules::War => include_str!("../content/templates/spiritual-effects.toml"),
    }
}

fn starter(args: &Args) -> Result<&'static str, Error> {
    match (&args.from, &args.rules) {
        (Some(name), _) => content::example(name),
        (_, Some(name)) => Rules::typed(name).map(template),
        _ => Ok(template(Rules::Intrigue)),
    }
}

fn propose(args: &Args, place: &str, seed: u64) -> Result<Proposal, Error> {
    let (file, shelf, earlier) = match args.party.as_deref().map(Source::new) {
        Some(party) => {
            let earlier = args.within.campaign_for(&party)?.map(|campaign| campaign.story(None)).transpose()?;
            (party.text(&[])?, party.shelf(), earlier.unwrap_or_default())
        }
        None => (Text { name: "the party".into(), text: READY_PARTY.into() }, Shelf::Bundled, Vec::new()),
    };
    generate(
        &Party { file, shelf, earlier: &earlier, spirit: args.spirit.as_deref(), in_place: false },
        place,
        args.chance,
        seed,
    )
}

fn write_new(path: &Path, text: &str) -> Result<(), Error> {
    let name = path.display().to_string();
    // A party's own packs are named by path, and may be out of reach from another folder.
    Sources::with_packs(Text { name: name.clone(), text: text.into() }, Shelf::Beside.finder())
        .map_err(|why| Error::Input(format!("The scene would not find its packs from there. {why}")))?;
    files::write_new(path, text)
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let proposal = args.place.as_deref().map(|place| propose(args, place, seed)).transpose()?;
    let text = proposal.as_ref().map_or_else(|| starter(args), |proposal| Ok(&proposal.text))?;
    let file =
        args.file.as_deref().map(|path| write_new(path, text).map(|()| path.display().to_string())).transpose()?;
    let mut json = json!({ "file": file, "text": text });
    let mut told = String::new();
    if let Some(Proposal { chance, summary, .. }) = &proposal {
        (json["chance"], json["summary"], json["seed"]) = (json!(chance), json!(summary), json!(seed));
        told = paragraph(&format!("{summary} The seed was {seed}."), 0, Tone::Plain);
    }
    match file {
        Some(file) => out.show(|| json, || format!("{told}Wrote {file}. `veilkeep play {file}` plays it.\n")),
        None => out.show(
            || json,
            || {
                // Standard output is the scene alone, so that it can be redirected.
                _ = anstream::stderr().write_all(told.as_bytes());
                text.into()
            },
        ),
    }
    Ok(())
}
