//! Playing a list of commands.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;

use serde_json::json;
use veilkeep_engine::{Error, MAX_LINE_BYTES, Playable, Seat, Words, strip_comment};

use super::{Reply, Request, Shell, request};
use crate::files::{decoded, too_large, unreadable};
use crate::output::{Failure, Output, board, events, print};

/// Blank lines and comments count, so that no input is read for ever.
const MAX_LINES: usize = 100_000;
/// JSON holds a script's answers until its end.
const MAX_ANSWER_BYTES: usize = 4 << 20;

/// Lines from a file or a pipe, read one at a time, so that each is answered before the next is needed.
pub struct Script {
    text: Box<dyn BufRead>,
    lines_read: usize,
}

fn too_long() -> Error {
    Error::Input(format!("A script can have at most {MAX_LINES} lines."))
}

impl Script {
    fn of(bytes: impl Read + 'static) -> Self {
        Self { text: Box::new(BufReader::new(decoded(bytes))), lines_read: 0 }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Ok(Self::of(std::io::stdin()));
        }
        let open = || -> std::io::Result<Option<File>> {
            let mut file = File::open(path)?;
            // A file can be read twice, so one that is too long is refused before any of it is played.
            if file.metadata()?.is_file() {
                let mut ahead = Self::of(file.try_clone()?);
                while let Ok(Some(_)) = ahead.line() {}
                file.rewind()?;
                return Ok((ahead.lines_read <= MAX_LINES).then_some(file));
            }
            Ok(Some(file))
        };
        open().map_err(|why| unreadable(path, &why))?.map(Self::of).ok_or_else(too_long)
    }

    /// The next line. The outer error ends the reading, and the inner one spoils only that line.
    pub(super) fn line(&mut self) -> Result<Option<Result<String, Error>>, Error> {
        let mut bytes = Vec::new();
        let limit = 16 * MAX_LINE_BYTES;
        let read = self.text.by_ref().take(limit as u64).read_until(b'\n', &mut bytes);
        self.lines_read += usize::from(!bytes.is_empty());
        match read {
            _ if self.lines_read > MAX_LINES => Err(too_long()),
            Ok(0) => Ok(None),
            Ok(read) if read == limit => {
                Err(Error::Input(format!("A command can be at most {MAX_LINE_BYTES} bytes long.")))
            }
            // After a `#`, the rest of such a script would pass for one comment.
            Ok(_) if bytes.trim_ascii().contains(&b'\r') => Ok(Some(Err(Error::Input(
                "This line holds a lone carriage return. Save the script with Unix or Windows line ends.".into(),
            )))),
            Ok(_) => Ok(Some(
                String::from_utf8(bytes)
                    .map_err(|_| Error::Input("This line is not UTF-8 text. Save the script as UTF-8.".into())),
            )),
            Err(why) => Err(Error::Input(format!("Cannot read the commands: {why}."))),
        }
    }
}

impl<G: Playable> Shell<G> {
    /// Plays a script to its end or its first failure, and gives the answers to its questions with their lines.
    pub fn play_script(&mut self, mut script: Script, echo: bool) -> Result<Vec<(usize, String)>, Failure> {
        let show = |text: &str| {
            if echo {
                print(text)
            }
        };
        let (mut answers, mut answered, mut has_played) = (Vec::new(), 0, false);
        for number in 1.. {
            let at_line = |error| Failure { error, line: Some(number) };
            let Some(line) = script.line().map_err(at_line)?.transpose().map_err(at_line)? else { break };
            let line = strip_comment(&line);
            if line.is_empty() {
                continue;
            }
            let request = request::read(&self.table, &mut Words::new(line)).map_err(at_line)?;
            if let Request::Command(command) = &request {
                has_played = true;
                self.table.settle(Some(command)).map_err(at_line)?.inspect(|made| show(&events(&made.events)));
            }
            let reply = self.carry_out(request, line).map_err(at_line)?;
            // The line is echoed only now, since the screen never shows a move that was not saved.
            let echoed = super::echo(line);
            match reply {
                Reply::Moved(text, _) => show(&(echoed + &text)),
                Reply::Answer(text) if echo => show(&(echoed + &text)),
                Reply::Answer(text) => {
                    answered += text.len();
                    if answered > MAX_ANSWER_BYTES {
                        return Err(at_line(too_large("What the script has asked for", MAX_ANSWER_BYTES as u64)));
                    }
                    answers.push((number, anstream::adapter::strip_str(&text).to_string()));
                }
                Reply::Quit => return Ok(answers),
            }
        }
        // A script with no moves only looks, and must not keep anyone's dice for them.
        if has_played {
            self.table.settle(None)?.inspect(|made| show(&events(&made.events)));
        }
        Ok(answers)
    }

    pub fn run_script(&mut self, script: Script, out: Output) -> Result<(), Failure> {
        if !out.json && self.table.moves_made() == 0 {
            print(&events(self.table.log(1)?.iter().flat_map(|opening| &opening.events)));
        }
        let answers = self.play_script(script, !out.json)?;
        let state = || {
            let mut state = self.table.game().json();
            (state["seed"], state["moves"]) = (self.table.seed().into(), self.table.moves_made().into());
            if !answers.is_empty() {
                state["answers"] = answers.iter().map(|(line, text)| json!({ "line": line, "text": text })).collect();
            }
            state
        };
        out.show(state, || board(&self.table.game().board(Seat::Gm)));
        Ok(())
    }
}
