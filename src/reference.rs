//! `veilkeep rules` and `veilkeep commands`, which also write those pages of the docs.

use std::fmt::Write;

use serde_json::json;
use veilkeep_engine::{Cell, Error, Game, Help, Keyword, Panel, RuleText, Tone, did_you_mean, fold, same};

use crate::games::{Rules, with_game};
use crate::output::{Output, paint, panels};

/// One game's rules and commands.
pub struct Book {
    id: &'static str,
    name: &'static str,
    rules: &'static [RuleText],
    help: &'static [Help],
}

impl Book {
    pub fn of<G: Game>() -> Self {
        Self { id: G::RULES, name: G::NAME, rules: G::REFERENCE, help: G::HELP }
    }

    fn all() -> Vec<Self> {
        Rules::ALL.iter().map(|&rules| with_game!(rules, G => Self::of::<G>())).collect()
    }
}

fn plain_text(rule: &RuleText) -> String {
    rule.passages.iter().map(|passage| passage.1).collect::<Vec<_>>().join(" ")
}

/// The rule with this id; failing that, those with the words in their id or game; failing that, in their text,
/// together or else in any order.
fn search<'a>(books: &'a [Book], query: Option<&str>) -> Result<Vec<(&'a Book, &'static RuleText)>, Error> {
    let all = books.iter().flat_map(|book| book.rules.iter().map(move |rule| (book, rule)));
    let Some(query) = query else { return Ok(all.collect()) };
    let wanted = fold(query);
    let closeness = |(book, rule): &(&Book, &RuleText)| {
        let tests = [
            same(rule.id, query),
            rule.id.contains(&wanted) || book.id == wanted,
            fold(&plain_text(rule)).contains(&wanted),
            wanted.split('-').all(|word| fold(&plain_text(rule)).contains(word)),
        ];
        tests.iter().position(|&passed| passed)
    };
    let closest = all.clone().filter_map(|entry| closeness(&entry)).min();
    let found = closest.map(|_| all.clone().filter(|entry| closeness(entry) == closest).collect());
    found.ok_or_else(|| {
        Error::Input(format!(
            "No rule has `{query}` in its id or text.{}",
            did_you_mean(query, all.map(|(_, rule)| rule.id))
        ))
    })
}

pub fn explain(books: &[Book], query: Option<&str>) -> Result<Vec<Panel>, Error> {
    let panel = |(book, rule): (&Book, &RuleText)| {
        let title = if books.len() > 1 { format!("{} ({})", rule.id, book.name) } else { rule.id.into() };
        Panel::facts(title, rule.passages.iter().map(|&(source, text)| (source.label(), text.to_owned())))
    };
    Ok(search(books, query)?.into_iter().map(panel).collect())
}

/// A game's rule ids by topic, since all their texts would push the board out of sight.
pub fn index(rules: &[RuleText]) -> Vec<Panel> {
    let mut topics: Vec<(&str, Vec<&str>)> = Vec::new();
    for (topic, name) in rules.iter().filter_map(|rule| rule.id.split_once('.')) {
        match topics.iter_mut().find(|known| known.0 == topic) {
            Some((_, names)) => names.push(name),
            None => topics.push((topic, vec![name])),
        }
    }
    let row = |(topic, names): &(&str, Vec<&str>)| vec![Cell::new(*topic, Tone::Strong), Cell::plain(names.join(", "))];
    let note = format!("`rules {}` explains one rule, and `rules WORD` all that mention a word.", rules[0].id);
    vec![Panel::new("", topics.iter().map(row)), Panel::new("", [vec![Cell::faint(note)]])]
}

#[derive(clap::Args)]
pub struct RulesArgs {
    /// A rule's id, a game, or a word to look for [default: every rule].
    id: Option<String>,
    /// Write the rules page of the docs.
    #[arg(long, conflicts_with_all = ["id", "json"])]
    markdown: bool,
}

pub fn rules(args: &RulesArgs, out: Output) -> Result<(), Error> {
    let (books, query) = (Book::all(), args.id.as_deref());
    let entry = |&(book, rule): &(&Book, &RuleText)| {
        let passages = rule.passages.iter().map(|(source, text)| json!({ "source": source.label(), "text": text }));
        json!({ "id": rule.id, "rules": book.id, "text": plain_text(rule), "passages": passages.collect::<Vec<_>>() })
    };
    let (found, text) =
        (search(&books, query)?, if args.markdown { rules_page(&books) } else { panels(&explain(&books, query)?) });
    out.show(|| found.iter().map(entry).collect(), || text);
    Ok(())
}

fn rules_page(books: &[Book]) -> String {
    let mut page = "# Rules reference\n\n<!-- Written by `veilkeep rules --markdown`. -->\n\n\
        Each rule in our own words, under the id that refusals and the log use. A passage comes from *this subsystem*, from \
        the *base game*, or is *our ruling* where the text is silent or unclear. Base-game rules were read in fan \
        transcriptions and on the game's wiki, so your book wins where it differs. A scene switches house rules on under \
        [`house_rules`](scenes.md).\n"
        .to_owned();
    for book in books {
        _ = write!(page, "\n## {}\n\n| id | rule |\n|---|---|\n", book.name);
        for rule in book.rules {
            let passages: Vec<String> =
                rule.passages.iter().map(|(source, text)| format!("*({})* {text}", source.label())).collect();
            _ = writeln!(page, "| `{}` | {} |", rule.id, passages.join(" "));
        }
    }
    page
}

fn topics(help: &[Help]) -> impl Iterator<Item = &[Help]> {
    help.chunk_by(|a, b| a.topic == b.topic)
}

/// The words of a usage that are typed as they stand.
fn fixed_words(usage: &str) -> impl Iterator<Item = &str> {
    usage.split(|c: char| !(c.is_alphabetic() || c == '-')).filter(|word| word.starts_with(char::is_lowercase))
}

/// A list of every command's first word, or the whole entry for a word or topic.
pub fn help(entries: &[Help], query: Option<&str>) -> Result<Vec<Panel>, Error> {
    let Some(query) = query else {
        let row = |topic: &[Help]| {
            let mut verbs: Vec<&str> = topic
                .iter()
                .flat_map(|entry| entry.usage.split(" | "))
                .filter_map(|form| fixed_words(form).next())
                .collect();
            let mut seen = std::collections::HashSet::new();
            verbs.retain(|verb| seen.insert(*verb));
            vec![Cell::new(topic[0].topic, Tone::Strong), Cell::plain(verbs.join(", "))]
        };
        let examples: Vec<&str> = topics(entries).map(|topic| topic[0].example).collect();
        let note =
            format!("For example: `{}`. `help WORD` or `help TOPIC` gives forms and examples.", examples.join("`, `"));
        return Ok(vec![Panel::new("", topics(entries).map(row)), Panel::new("", [vec![Cell::faint(note)]])]);
    };
    let named = |entry: &&Help| {
        fixed_words(entry.usage).any(|word| same(word, query)) || fold(entry.topic).contains(&fold(query))
    };
    let mut found: Vec<&Help> = entries.iter().filter(named).collect();
    if found.is_empty() {
        found.extend(entries.iter().filter(|entry| fold(entry.does).contains(&fold(query))));
    }
    if found.is_empty() {
        return Err(Error::Input(format!(
            "No command has `{query}` in it.{}",
            did_you_mean(query, entries.iter().flat_map(|entry| fixed_words(entry.usage)))
        )));
    }
    Ok(found.into_iter().map(describe).collect())
}

fn describe(entry: &Help) -> Panel {
    Panel::new(entry.usage, [vec![Cell::plain(entry.does)], vec![Cell::faint(format!("e.g. {}", entry.example))]])
}

#[derive(clap::Args)]
pub struct CommandsArgs {
    /// Write the commands page of the docs.
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub fn commands(args: &CommandsArgs, out: Output) -> Result<(), Error> {
    let books = Book::all();
    let lists: Vec<(&str, &[Help])> = [("Both games", crate::table::request::HELP)]
        .into_iter()
        .chain(books.iter().map(|book| (book.name, book.help)))
        .collect();
    let entry = |game: &str, Help { topic, usage, does, example }: &Help| {
        json!({
            "game": game, "topic": topic, "usage": usage, "does": does, "example": example,
        })
    };
    let list = |(game, help): &(&str, &[Help])| {
        paint(game, Tone::Good) + "\n" + &panels(&help.iter().map(describe).collect::<Vec<_>>())
    };
    out.show(
        || lists.iter().flat_map(|(game, help)| help.iter().map(|one| entry(game, one))).collect(),
        || if args.markdown { commands_page(&lists) } else { lists.iter().map(list).collect::<Vec<_>>().join("\n") },
    );
    Ok(())
}

fn commands_page(lists: &[(&str, &[Help])]) -> String {
    let mut page = "# Table commands\n\n<!-- Written by `veilkeep commands --markdown`. -->\n\n\
        Capitals stand for values, brackets mark what can be left out, and `|` separates choices. Letter case, accents and \
        spacing do not matter. The examples use the casts of `heron-weir` and `lamp-bridge`.\n"
        .to_owned();
    for (game, help) in lists {
        _ = write!(page, "\n## {game}\n");
        for topic in topics(help) {
            _ = write!(page, "\n### {}\n\n| command | does | example |\n|---|---|---|\n", topic[0].topic);
            for Help { usage, does, example, .. } in topic {
                _ = writeln!(page, "| `{}` | {} | `{example}` |", usage.replace('|', "\\|"), does.replace('|', "\\|"));
            }
        }
    }
    page
}
