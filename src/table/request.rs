//! Reading a line typed at the table, in the terminal or in the browser's command bar.

use veilkeep_engine::{Cell, Error, Explanation, Panel, Playable, Seat, Table, Terms, Words, fold, keywords};
use veilkeep_forecast::{MAX_RUNS, Options};

use crate::{foresee, reference};

veilkeep_engine::help! {
    "The table" {
        "undo | redo" => "Takes back the last move, or makes it again with the same dice." e.g. "undo"
        "waive [COMMAND]" => "Plays a command, or the one just refused, in spite of the rules. The log shows it."
            e.g. "waive"
        "why [FIGURE]" => "Lists the terms of a TN, a difficulty, an attribute, an Allotment total or a Check's \
            Adjustments. Name a character and a figure, an objective, `tn`, or a command that rolls." e.g. "why"
        "odds [CHECK]" => "Exact odds for the roll at hand, or for a command that rolls. In an intrigue, `in RING` \
            before it tries a stance, and `opportunities N` or `max-strife N` after it add to the goal." e.g. "odds"
        "forecast [RUNS]" => "How the scene is likely to go from here." e.g. "forecast"
        "advise [WHO] [gm]" => "Ranks a character's moves. A player's advice uses only what they know, unless `gm`."
            e.g. "advise"
        "balance CHANCE" => "Small changes that bring the party to that chance." e.g. "balance 0.65"
        "board" => "Shows the board. So does an empty line." e.g. "board"
        "sheet [WHO]" => "Shows a character's numbers, items and effects." e.g. "sheet"
        "view [WHO]" => "Shows the board and the latest events as a player may see them." e.g. "view"
        "log [N]" => "Shows the last moves." e.g. "log 5"
        "rules [ID]" => "Lists the rules, or explains one, or all that mention a word." e.g. "rules strife"
        "help [COMMAND]" => "Lists the commands, or explains those with that word." e.g. "help undo"
        "quit" => "Leaves the table." e.g. "quit"
    }
}

keywords! {
    enum Own {
        Undo = "undo", Redo = "redo", Why = "why", Odds = "odds", Forecast = "forecast", Advise = "advise",
        Balance = "balance", Board = "board", Sheet = "sheet", View = "view", Log = "log", Rules = "rules",
        Help = "help", Quit = "quit",
    }
}

/// What a line asks of the table, once it has been read whole.
pub enum Request<G: Playable> {
    Command(G::Command),
    Undo,
    Redo,
    Quit,
    Board(Seat),
    Log(usize),
    Forecast(Option<u64>),
    /// Something else that changes nothing, and may take a moment.
    Look(Look<G>),
}

pub type Look<G> = Box<dyn FnOnce(&G) -> Result<Vec<Panel>, Error> + Send>;

fn explanation(figure: &Explanation) -> Panel {
    let term = |(amount, label): &(i32, String)| vec![Cell::plain(format!("{amount:+4}")), Cell::plain(label)];
    let nothing = figure.terms.is_empty().then(|| vec![Cell::faint("nothing counts toward it")]);
    Panel::new(format!("{}: {}", figure.title, figure.total()), figure.terms.iter().map(term).chain(nothing))
}

pub fn read<G: Playable>(table: &Table<G>, words: &mut Words<'_>) -> Result<Request<G>, Error> {
    // A character may be called `log`, so a line that is a whole command of the game's is one.
    let is_command = words.clone().choose(table.game().cast()).is_some() && table.parse(&mut words.clone()).is_ok();
    let alias = |word: &str| {
        let aliases = [("exit", Own::Quit), ("?", Own::Help), ("status", Own::Board)];
        aliases.into_iter().find(|alias| alias.0.eq_ignore_ascii_case(word)).map(|alias| alias.1)
    };
    let request = match (!is_command).then(|| words.keyword().or_else(|| words.read(alias))).flatten() {
        Some(own) => read_own(table.game(), own, words)?,
        None => Request::Command(table.parse(words)?),
    };
    words.finish().map(|()| request)
}

fn read_own<G: Playable>(game: &G, own: Own, words: &mut Words<'_>) -> Result<Request<G>, Error> {
    let ready = |panels: Vec<Panel>| Request::Look(Box::new(|_: &G| Ok(panels)));
    let someone = |words: &mut Words<'_>, usual: Option<_>| {
        if words.is_done() {
            words.choose(game.cast()).or(usual).ok_or_else(|| words.expected("a character"))
        } else {
            game.who(words)
        }
    };
    Ok(match own {
        Own::Undo => Request::Undo,
        Own::Redo => Request::Redo,
        Own::Quit => Request::Quit,
        Own::Why => ready(game.why(words)?.iter().map(explanation).collect()),
        Own::Odds => ready(game.odds(words)?),
        Own::Board => Request::Board(Seat::Gm),
        Own::View => Request::Board(Seat::Player(someone(words, game.party())?)),
        Own::Sheet => ready(vec![game.profile(someone(words, game.next_to_act())?)]),
        Own::Rules => {
            let id = words.choose(G::REFERENCE.iter().map(|rule| (rule.id, rule.id.to_owned())));
            ready(match id.or_else(|| words.text("").ok()) {
                Some(query) => reference::explain(&[reference::Book::of::<G>()], Some(&query))?,
                None => reference::index(G::REFERENCE),
            })
        }
        Own::Help => ready(reference::help(&[G::HELP, HELP].concat(), words.text("").ok().as_deref())?),
        Own::Log => Request::Log(words.maybe_number(1..=1_000_000)?.unwrap_or(10) as usize),
        Own::Forecast => Request::Forecast(words.maybe_number(1..=MAX_RUNS as i32)?.map(|runs| runs as u64)),
        Own::Advise => {
            let (who, all_seeing) = (words.choose(game.cast()).or(game.next_to_act()), words.take("gm"));
            let who = who.ok_or_else(|| words.expected("a character"))?;
            Request::Look(Box::new(move |game| {
                Ok(veilkeep_forecast::advise(game, who, all_seeing, Options::default())?.panels())
            }))
        }
        Own::Balance => {
            let read = |words: &mut Words<'_>| words.read(|word| foresee::parse_chance(word).ok());
            let wanted = words.need("a chance, such as 0.65", read)?;
            Request::Look(Box::new(move |game| Ok(foresee::with_spinner(game, wanted, Options::default())?.panels())))
        }
    })
}

/// Where the last word of `line` starts, and the words that it could become.
pub fn complete<G: Playable>(table: &Table<G>, line: &str) -> (usize, Vec<String>) {
    let (before, begun) = line.split_at(line.trim_end_matches(|c: char| !c.is_whitespace()).len());
    let mut words = Words::new(before);
    _ = read(table, &mut words);
    let fits = |word: &&str| words.is_done() && fold(word).starts_with(&fold(begun));
    (before.len(), words.offered().into_iter().filter(fits).map(|word| format!("{word} ")).collect())
}

#[cfg(test)]
mod tests {
    use veilkeep_engine::Sources;

    use super::*;

    #[test]
    fn completion_offers_what_can_come_next() {
        let weir = Sources::of("weir", include_str!("../../content/scenes/heron-weir.toml"));
        let table = Table::<veilkeep_intrigue::Intrigue>::open(&weir, &[], 1).unwrap();
        let offered = |line| complete(&table, line).1;
        assert_eq!(offered("SA"), ["sayo ", "say "]);
        assert_eq!(offered("und"), ["undo "]);
        assert_eq!(complete(&table, "sayo pers"), (5, vec!["persuade ".into()]));
        assert_eq!(offered("sayo entice heron "), ["incense ", "bell "]);
        assert_eq!(offered("sayo persuade heron = 2s 1o spend ce"), ["center "]);
        assert_eq!(offered("why pe"), ["peace "]);
        assert!(offered("nobody ").is_empty());
    }
}
