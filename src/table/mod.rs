//! The table in the terminal. A line is one of the game's commands, or one of the table's own, which are here.

mod prompt;
mod script;

pub use script::Script;
use veilkeep_engine::{
    Cell, Error, Explanation, Move, Panel, Playable, Seat, Table, Terms, Tone, Weight, Words, keywords,
};
use veilkeep_forecast::{MAX_RUNS, Options};

use crate::output::{board, events, paint, panels, paragraph};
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
        "rules [ID]" => "Explains a rule, or all that mention a word." e.g. "rules strife"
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
enum Request<G: Playable> {
    Command(G::Command),
    Undo,
    Redo,
    Quit,
    /// Something that changes nothing, and may take a moment.
    Look(Look<G>),
}

type Look<G> = Box<dyn FnOnce(&Table<G>) -> Result<String, Error>>;

/// What came of a line.
enum Reply {
    /// The game changed. With it is whether the board deserves a new look.
    Moved(String, bool),
    Answer(String),
    Quit,
}

pub struct Shell<G> {
    pub table: Table<G>,
}

fn explanations(figures: &[Explanation]) -> String {
    let panel = |figure: &Explanation| {
        let term = |(amount, label): &(i32, String)| vec![Cell::plain(format!("{amount:+4}")), Cell::plain(label)];
        let rows = figure
            .terms
            .iter()
            .map(term)
            .chain(figure.terms.is_empty().then(|| vec![Cell::faint("nothing counts toward it")]));
        Panel::new(format!("{}: {}", figure.title, figure.total()), rows)
    };
    panels(&figures.iter().map(panel).collect::<Vec<_>>())
}

fn transcript(moves: &[Move]) -> String {
    let typed = |line: &str| if line.is_empty() { String::new() } else { echo(line) };
    moves.iter().map(|made| typed(&made.line) + &events(&made.events)).collect()
}

fn echo(line: &str) -> String {
    paint(&format!("> {line}"), Tone::Faint) + "\n"
}

impl<G: Playable> Shell<G> {
    pub fn new(table: Table<G>) -> Self {
        Self { table }
    }

    fn read(&self, words: &mut Words<'_>) -> Result<Request<G>, Error> {
        // A character may be called `log`, so a line that is a whole command of the game's is one.
        let is_command =
            words.clone().choose(self.table.game().cast()).is_some() && self.table.parse(&mut words.clone()).is_ok();
        let alias = |word: &str| {
            [("exit", Own::Quit), ("?", Own::Help)]
                .into_iter()
                .find(|alias| alias.0.eq_ignore_ascii_case(word))
                .map(|alias| alias.1)
        };
        let request = match (!is_command).then(|| words.keyword().or_else(|| words.read(alias))).flatten() {
            Some(own) => self.read_own(own, words)?,
            None => Request::Command(self.table.parse(words)?),
        };
        words.finish().map(|()| request)
    }

    fn read_own(&self, own: Own, words: &mut Words<'_>) -> Result<Request<G>, Error> {
        let game = self.table.game();
        let ready = |text: String| Request::Look(Box::new(|_: &Table<G>| Ok(text)));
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
            Own::Why => ready(explanations(&game.why(words)?)),
            Own::Odds => ready(panels(&game.odds(words)?)),
            Own::Board => ready(board(&game.board(Seat::Gm))),
            Own::Sheet => ready(panels(&[game.profile(someone(words, game.next_to_act())?)])),
            Own::Rules => {
                let id = words.choose(G::REFERENCE.iter().map(|rule| (rule.id, rule.id.to_owned())));
                ready(reference::explain(&[reference::Book::of::<G>()], id.or_else(|| words.text("").ok()).as_deref())?)
            }
            Own::Help => ready(reference::help(&[G::HELP, HELP].concat(), words.text("").ok().as_deref())?),
            Own::Log => {
                let moves = words.maybe_number(1..=1_000_000)?.unwrap_or(10) as usize;
                Request::Look(Box::new(move |table| Ok(transcript(&table.log(moves)?))))
            }
            Own::View => {
                let who = someone(words, game.party())?;
                Request::Look(Box::new(move |table| {
                    // Counting events and not moves, so that the length gives away no secret move.
                    let log = table.log(500)?;
                    let seen: Vec<_> = log.iter().flat_map(|made| &made.events).filter(|event| event.public).collect();
                    Ok(events(seen[seen.len().saturating_sub(12)..].iter().copied())
                        + &board(&table.game().board(Seat::Player(who))))
                }))
            }
            Own::Forecast => {
                let runs = words.maybe_number(1..=MAX_RUNS as i32)?.map(|runs| runs as u64);
                Request::Look(Box::new(move |table| {
                    Ok(panels(&foresee::with_progress(table.game(), Options { runs, ..Options::default() })?.panels()))
                }))
            }
            Own::Advise => {
                let (who, all_seeing) = (words.choose(game.cast()).or(game.next_to_act()), words.take("gm"));
                let who = who.ok_or_else(|| words.expected("a character"))?;
                Request::Look(Box::new(move |table| {
                    Ok(panels(&veilkeep_forecast::advise(table.game(), who, all_seeing, Options::default())?.panels()))
                }))
            }
            Own::Balance => {
                let wanted = words
                    .need("a chance, such as 0.65", |words| words.read(|word| foresee::parse_chance(word).ok()))?;
                Request::Look(Box::new(move |table| {
                    Ok(panels(&foresee::with_spinner(table.game(), wanted, Options::default())?.panels()))
                }))
            }
        })
    }

    fn carry_out(&mut self, request: Request<G>, line: &str) -> Result<Reply, Error> {
        Ok(match request {
            Request::Command(_) => {
                let made = self.table.play(line)?;
                Reply::Moved(
                    events(&made.events),
                    made.events.iter().any(|event| matches!(event.weight, Weight::Heading | Weight::Turn)),
                )
            }
            Request::Undo => {
                let undone = self.table.undo()?;
                let first =
                    undone.events.first().filter(|event| !matches!(event.weight, Weight::Heading | Weight::Turn));
                let what = first.map_or(".".into(), |event| format!(": {}", event.text));
                Reply::Moved(paragraph(&format!("Took back `{}`{what}", undone.line), 2, Tone::Notice), true)
            }
            Request::Redo => {
                let redone = self.table.redo()?;
                Reply::Moved(
                    paragraph(&format!("Made again: `{}`", redone.line), 2, Tone::Notice) + &events(&redone.events),
                    true,
                )
            }
            Request::Look(look) => Reply::Answer(look(&self.table)?),
            Request::Quit => Reply::Quit,
        })
    }
}
