//! `veilkeep check`: every fault in some scenes and packs, at once.

use serde_json::{Value, json};
use veilkeep_engine::{Document, Error, Game, Sources, Text, count, list};

use crate::content::{self, CONTENTS, Shelf, is_pack};
use crate::games::{Rules, with_game};
use crate::output::Output;
use crate::scene::{Source, Within};

#[derive(clap::Args)]
pub struct Args {
    /// Scene or pack files, or the names of bundled ones.
    #[arg(required = true)]
    files: Vec<String>,
    /// Take each file as a pack. Without this, one that has characters is taken as a scene.
    #[arg(long)]
    pack: bool,
    #[command(flatten)]
    within: Within,
}

/// What is said of a sound file, as JSON and as a line.
type Verdict = (Value, String);

fn check_scene(file: &str, source: &Source, within: &Within) -> Result<Verdict, Error> {
    let campaign = within.campaign_for(source)?;
    let opened = source.open(campaign.as_ref(), true)?;
    let (title, cast) = with_game!(opened.rules, G => {
        let table = opened.table::<G>(0)?;
        (table.game().title().to_owned(), table.game().cast().count())
    });
    Ok((
        json!({ "file": file, "kind": "scene", "rules": opened.rules, "title": title, "characters": cast }),
        format!("{file} is sound: {title}, with {}.\n", count(cast, "character")),
    ))
}

fn check_pack(file: &str, text: &Text, shelf: Shelf) -> Result<Verdict, Error> {
    let document = Document::parse(text)?;
    let whole = document.whole();
    let named = document.finish(whole.peek("rules").and_then(|rules| rules.keyword::<Rules>()))?;
    let mut packs = Sources::with_packs(text.clone(), shelf.finder())?.packs;
    packs.push(text.clone());
    let rules = named.or_else(|| content::game_of_pack(text)).unwrap_or(Rules::Intrigue);
    with_game!(rules, G => G::check_packs(&packs))?;

    let title = whole.peek("title").and_then(|title| title.line());
    let (mut json, mut held) = (json!({ "file": file, "kind": "pack", "rules": rules, "title": title }), Vec::new());
    for (key, noun) in CONTENTS {
        let Some(field) = whole.peek(key) else { continue };
        let entries = if key == "omens" { field.list() } else { field.entries(usize::MAX) }.len();
        json[key] = entries.into();
        held.push(count(entries, noun));
    }
    Ok((
        json,
        format!("{file} is a sound pack, with {}.\n", if held.is_empty() { "nothing".into() } else { list(held) }),
    ))
}

fn check(file: &str, args: &Args) -> Result<Verdict, Error> {
    let source = Source::new(file);
    if let Some(bundled) = content::pack(file).filter(|_| !source.exists()) {
        check_pack(file, &bundled, Shelf::Bundled)
    } else if args.pack || (source.exists() && is_pack(&source.text(&[])?)?) {
        check_pack(file, &source.text(&[])?, source.shelf())
    } else {
        check_scene(file, &source, &args.within)
    }
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let (mut sound, mut faults) = (Vec::new(), Vec::new());
    for file in &args.files {
        match check(file, args) {
            Ok(verdict) => sound.push(verdict),
            Err(Error::Scene(more)) => faults.extend(more),
            Err(other) => return Err(other),
        }
    }
    if !faults.is_empty() {
        return Err(Error::Scene(faults));
    }
    let (json, text): (Vec<Value>, String) = sound.into_iter().unzip();
    out.show(|| json.into(), || text);
    Ok(())
}
