//! `veilkeep check`: every fault in some scenes and packs, at once.

use serde_json::{Value, json};
use veilkeep_engine::{Document, Error, Field, Game, Sources, Text, count, list};

use crate::content::{self, Shelf};
use crate::games::{Rules, with_game};
use crate::output::Output;
use crate::scene::{Source, Within};

/// What a pack can hold: each key, and one of its entries.
const CONTENTS: [(&str, &str); 6] = [
    ("characters", "ready character"),
    ("offerings", "offering"),
    ("techniques", "technique"),
    ("omens", "omen"),
    ("complications", "complication"),
    ("effects", "effect"),
];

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

/// Whether a file has a pack's content and could not be meant as a scene.
fn is_pack(text: &Text) -> Result<bool, Error> {
    let document = Document::parse(text)?;
    let has = |key| document.whole().peek(key).is_some();
    let defines_complications = document.whole().peek("complications").is_some_and(|field| field.is_table());
    Ok(!has("objectives") && (defines_complications || !has("characters") && CONTENTS.iter().any(|kind| has(kind.0))))
}

fn check_pack(file: &str, text: &Text, shelf: Shelf) -> Result<Verdict, Error> {
    let document = Document::parse(text)?;
    let whole = document.whole();
    let named = document.finish(whole.peek("rules").and_then(|rules| rules.keyword::<Rules>()))?;
    let mut packs = Sources::with_packs(text.clone(), shelf.finder())?.packs;
    packs.push(text.clone());
    // A pack need not name its game, and then what it holds does.
    let characters = whole.peek("characters").filter(Field::is_table).map(|all| all.entries(usize::MAX));
    let is_war = whole.peek("effects").is_some() || characters.iter().flatten().any(|one| one.peek("side").is_some());
    let rules = named.unwrap_or(if is_war { Rules::War } else { Rules::Intrigue });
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
