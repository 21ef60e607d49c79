//! `veilkeep export`: a recap to read, or the whole campaign to load again.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use maud::{DOCTYPE, PreEscaped, html};
use veilkeep_campaign::{Access, Campaign, Scene};
use veilkeep_engine::{Error, Event, Game, Weight};

use crate::campaign;
use crate::games::{Rules, with_game};
use crate::output::Output;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[value(alias = "md")]
    Markdown,
    Html,
    /// The whole campaign, for `veilkeep campaign load`.
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    /// The scenes to recap [default: all that are not deleted].
    scenes: Vec<String>,
    /// The campaign file [default: your own].
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// What to write [default: by the output's extension, or markdown].
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Leave out everything that the players have not been shown.
    #[arg(long, visible_alias = "spoiler-free")]
    players: bool,
    /// Write to this new file instead of standard output.
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// One scene's story, with only what its readers may know.
struct Recap {
    title: String,
    /// Stretches under a heading, each a list of moves, each a list of sentences.
    parts: Vec<(String, Vec<Vec<Event>>)>,
    /// Each character's name, and what they take with them.
    lasting: Vec<(String, String)>,
}

impl Recap {
    fn of<G: Game>(campaign: &Campaign, scene: &Scene, players: bool) -> Result<Self, Error> {
        let mut parts: Vec<(String, Vec<Vec<Event>>)> = vec![Default::default()];
        let mut in_move = false;
        for made in campaign.moves(scene)? {
            // A move that opens with dice finishes a check that an earlier one began.
            in_move &= made.joined || made.events.first().is_some_and(|event| event.weight == Weight::Detail);
            for event in made.events.into_iter().filter(|event| {
                (event.public || !players) && !matches!(event.weight, Weight::Detail | Weight::Turn | Weight::Lesson)
            }) {
                let Some((_, moves)) = parts.last_mut().filter(|_| event.weight != Weight::Heading) else {
                    parts.push((event.text, Vec::new()));
                    in_move = false;
                    continue;
                };
                match moves.last_mut().filter(|_| in_move) {
                    Some(sentences) => sentences.push(event),
                    None => moves.push(vec![event]),
                }
                in_move = true;
            }
        }
        let game: G = campaign.game(scene)?;
        let lasting =
            game.cast().filter(|_| !players).map(|(_, who)| (game.name(who).to_owned(), game.lasting(who).join("; ")));
        Ok(Self {
            title: scene.title.clone(),
            parts,
            lasting: lasting.filter(|(_, lasting)| !lasting.is_empty()).collect(),
        })
    }
}

/// Keeps text from being read as Markdown or as HTML inside it.
fn escape(text: &str) -> String {
    let starts_list = text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', '+', '.', ')', '=']);
    let special = |c: char| "\\`*_[]<>#|~&!".contains(c) || (starts_list && "-+.)=".contains(c));
    text.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
}

fn markdown(recaps: &[Recap]) -> String {
    let mut page = String::new();
    let sentence = |event: &Event| match event.weight {
        Weight::Outcome => format!("**{}**", escape(&event.text)),
        Weight::Override => format!("*{}*", escape(&event.text)),
        _ => escape(&event.text),
    };
    for Recap { title, parts, lasting } in recaps {
        _ = write!(page, "# {}\n\n", escape(title));
        let story = parts.iter().map(|(heading, moves)| {
            (
                heading.as_str(),
                moves.iter().map(|events| events.iter().map(sentence).collect::<Vec<_>>().join(" ")).collect(),
            )
        });
        let lasts = (!lasting.is_empty()).then(|| {
            (
                "What lasts",
                lasting
                    .iter()
                    .map(|(name, what)| format!("**{}**: {}.", escape(name), escape(what)))
                    .collect::<Vec<_>>(),
            )
        });
        for (heading, items) in story.chain(lasts) {
            if !heading.is_empty() {
                _ = write!(page, "## {}\n\n", escape(heading));
            }
            items.iter().for_each(|item| _ = writeln!(page, "- {item}"));
            page += if items.is_empty() { "" } else { "\n" };
        }
    }
    page
}

fn page(recaps: &[Recap]) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { @if let [only] = recaps { (only.title) } @else { "The story so far" } }
                style { (PreEscaped(include_str!("recap.css"))) }
            }
            body {
                @for recap in recaps {
                    article {
                        h1 { (recap.title) }
                        @for (heading, moves) in &recap.parts {
                            @if !heading.is_empty() { h2 { (heading) } }
                            @for events in moves {
                                p {
                                    @for event in events {
                                        @match event.weight {
                                            Weight::Outcome => strong { (event.text) },
                                            Weight::Override => em { (event.text) },
                                            _ => span .secret[!event.public] { (event.text) },
                                        }
                                        " "
                                    }
                                }
                            }
                        }
                        @if !recap.lasting.is_empty() {
                            h2 { "What lasts" }
                            dl { @for (name, what) in &recap.lasting { dt { (name) } dd { (what) } } }
                        }
                    }
                }
            }
        }
    };
    markup.into_string() + "\n"
}

/// The named `scenes`, or else all that are not deleted.
pub fn render(campaign: &Campaign, format: Format, scenes: &[String], players: bool) -> Result<String, Error> {
    if format == Format::Json && (players || !scenes.is_empty()) {
        return Err(Error::Input(
            "JSON is the whole campaign, secrets included. For some scenes or for players, use Markdown or HTML."
                .into(),
        ));
    }
    Ok(if format == Format::Json {
        serde_json::to_string(&campaign.archive()?).map_err(|why| Error::Storage(why.to_string()))? + "\n"
    } else {
        let named = scenes.iter().map(|name| campaign.find(name, false)).collect::<Result<Vec<_>, _>>()?;
        let scenes = if named.is_empty() {
            campaign.scenes()?.into_iter().filter(|scene| !scene.deleted).collect()
        } else {
            named
        };
        let recaps = scenes
            .iter()
            .map(|scene| with_game!(Rules::of(scene)?, G => Recap::of::<G>(campaign, scene, players)))
            .collect::<Result<Vec<_>, _>>()?;
        if format == Format::Html { page(&recaps) } else { markdown(&recaps) }
    })
}

pub fn run(args: &Args, out: Output) -> Result<(), Error> {
    let by_extension = args
        .output
        .as_deref()
        .and_then(Path::extension)
        .and_then(|extension| clap::ValueEnum::from_str(extension.to_str()?, true).ok());
    let format = args.format.or(by_extension).unwrap_or(if out.json { Format::Json } else { Format::Markdown });
    let campaign = Campaign::open(&campaign::path(args.campaign.as_deref())?, Access::Read)?;
    let text = render(&campaign, format, &args.scenes, args.players)?;
    if format == Format::Json && text.len() as u64 > campaign::MAX_EXPORT_BYTES {
        let size = crate::files::too_large("This export", campaign::MAX_EXPORT_BYTES);
        anstream::eprintln!("{size} `campaign load` will refuse it, so keep a copy of the campaign file too.");
    }
    let Some(path) = &args.output else {
        let text = if out.json && format != Format::Json {
            serde_json::json!({ "recap": text }).to_string() + "\n"
        } else {
            text
        };
        return match std::io::stdout().write_all(text.as_bytes()) {
            Err(why) if why.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::Storage(format!("Cannot write the export: {why}.")))
            }
            _ => Ok(()),
        };
    };
    // Never over a file: it might be the campaign itself, or the only good backup.
    let mut file = std::fs::File::create_new(path).map_err(|why| {
        Error::Storage(format!(
            "Cannot make {}: {why}. An export never overwrites, so give it a new name.",
            path.display()
        ))
    })?;
    if let Err(why) = file.write_all(text.as_bytes()).and_then(|()| file.sync_all()) {
        _ = std::fs::remove_file(path);
        return Err(Error::Storage(format!("Cannot write {}: {why}.", path.display())));
    }
    out.show(|| serde_json::json!({ "wrote": path.display().to_string() }), || format!("Wrote {}.\n", path.display()));
    Ok(())
}
