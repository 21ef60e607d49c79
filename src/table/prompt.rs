//! Playing at a prompt.

use std::io::IsTerminal;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor, Helper, Hinter, Validator};
use veilkeep_engine::{Error, Playable, Seat, Table, Tone, Words, fold, strip_comment};

use super::{Reply, Request, Script, Shell, request, transcript};
use crate::campaign::data_folder;
use crate::output::{board, events, paint, paragraph, print};

/// Completes a word by reading the line before it, and asking what would have been understood next.
#[derive(Helper, Hinter, Validator)]
struct Completion<G: Playable>(Table<G>);

impl<G: Playable> Completer for Completion<G> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(request::complete(&self.0, &line[..cursor]))
    }
}

impl<G: Playable> Highlighter for Completion<G> {
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> std::borrow::Cow<'b, str> {
        if anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never {
            prompt.into()
        } else {
            paint(prompt, Tone::Good).into()
        }
    }
}

/// Where lines come from.
enum Keyboard<G: Playable> {
    Terminal(Box<Editor<Completion<G>, DefaultHistory>>),
    Pipe(Script),
}

fn history_file() -> Option<std::path::PathBuf> {
    data_folder().ok().map(|folder| folder.join("history.txt"))
}

impl<G: Playable> Keyboard<G> {
    fn new() -> Result<Self, Error> {
        if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
            return Script::open("-".as_ref()).map(Self::Pipe);
        }
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(1000).map(|config| config.build());
        let mut editor = config
            .and_then(Editor::with_config)
            .map_err(|why| Error::Input(format!("Cannot use this terminal: {why}.")))?;
        history_file().inspect(|file| _ = editor.load_history(file));
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// The next line, or none at the end of input.
    fn line(&mut self, prompt: &str, game: &G) -> Result<Option<Result<String, Error>>, Error> {
        let editor = match self {
            Self::Terminal(editor) => editor,
            Self::Pipe(script) => {
                print(prompt);
                let line = script.line()?;
                let typed = if let Some(Ok(line)) = &line { line.trim() } else { "" };
                print(&(typed.replace(char::is_control, " ") + "\n"));
                return Ok(line);
            }
        };
        editor.set_helper(Some(Completion(Table::rehearsal(game.clone(), 0))));
        match editor.readline(prompt) {
            Ok(line) => {
                _ = editor.add_history_entry(&line);
                history_file().inspect(|file| _ = editor.append_history(file));
                Ok(Some(Ok(line)))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(Err(Error::Input("`quit` or Ctrl-D leaves the table.".into())))),
            Err(ReadlineError::Io(why)) if why.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Some(Err(Error::Input("That was not UTF-8 text.".into()))))
            }
            Err(_) => Ok(None),
        }
    }

    /// Only a person can be asked. A pipe's next line is its next command.
    fn confirm(&mut self, warnings: &[String]) -> bool {
        let (Self::Terminal(editor), false) = (self, warnings.is_empty()) else { return true };
        print(&paragraph(&warnings.join(" "), 2, Tone::Notice));
        editor.readline("  Go ahead? [y/N] ").is_ok_and(|answer| matches!(fold(&answer).as_str(), "y" | "yes"))
    }
}

impl<G: Playable> Shell<G> {
    fn show_board(&self) {
        print(&board(&self.table.game().board(Seat::Gm)));
    }

    fn show_hint(&self) {
        print(&paragraph(&self.table.game().waiting().hint, 0, Tone::Faint));
    }

    pub fn prompt(&mut self, greeting: &str) -> Result<(), Error> {
        let mut keyboard = Keyboard::<G>::new()?;
        print(&paragraph(
            &format!("{greeting} `help` lists the commands, Tab completes them, and `undo` takes one back."),
            0,
            Tone::Faint,
        ));
        let latest = self.table.log(3)?;
        print(&if self.table.moves_made() == 0 { events(&latest[0].events) } else { transcript(&latest) });
        self.show_board();
        self.show_hint();
        let mut refused: Option<String> = None;
        while let Some(line) = keyboard.line(&format!("{}> ", self.table.game().waiting().prompt), self.table.game())? {
            let typed = line.map(|line| match (strip_comment(&line), &refused) {
                (word, Some(command)) if word.eq_ignore_ascii_case("waive") => format!("waive {command}"),
                (line, _) => line.to_owned(),
            });
            let command = typed.as_ref().ok().cloned();
            match typed.and_then(|line| self.answer(&line, &mut keyboard)) {
                Ok(Reply::Quit) => break,
                Ok(Reply::Answer(text)) => print(&text),
                Ok(Reply::Moved(text, new_look)) => {
                    refused.take_if(|_| !text.is_empty());
                    print(&text);
                    if new_look {
                        self.show_board();
                    }
                    if new_look || self.table.game().waiting().question {
                        self.show_hint();
                    }
                }
                Err(error) => {
                    print(&paragraph(&format!("✗ {error}"), 2, Tone::Bad));
                    if let Error::Refused(refusal) = &error {
                        refused = command.filter(|_| refusal.waivable);
                        refused.iter().for_each(|_| {
                            print(&paragraph("Nothing has changed. `waive` allows it anyway.", 2, Tone::Faint))
                        });
                    }
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self, line: &str, keyboard: &mut Keyboard<G>) -> Result<Reply, Error> {
        if line.is_empty() {
            return Ok(Reply::Moved(String::new(), true));
        }
        let request = request::read(&self.table, &mut Words::new(line))?;
        if matches!((&request, &keyboard), (Request::Command(_), Keyboard::Terminal(_)))
            && !keyboard.confirm(&self.table.warnings(line))
        {
            return Ok(Reply::Answer(paragraph("Not played.", 2, Tone::Faint)));
        }
        self.carry_out(request, line)
    }
}
