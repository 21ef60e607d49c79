//! Writing to the terminal: colour, columns, bars and errors. Colour is dropped when the output is piped.

use std::fmt::Write as _;
use std::io::{IsTerminal, Write as _};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};
use textwrap::core::display_width;
use veilkeep_engine::{Board, Cell, Error, Event, Panel, Tone, Weight};

const BAR_WIDTH: usize = 16;
/// With less room than this, a row's last cell goes on a line of its own.
const LEAST_ROOM: usize = 14;

/// An error, with the line of the script that caused it.
pub struct Failure {
    pub error: Error,
    pub line: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, line: None }
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

/// Writes at once, since a printed move is a promise that it is saved. A reader that has gone away is no error.
pub fn print(text: &str) {
    _ = anstream::stdout().lock().write_all(text.as_bytes());
}

impl Output {
    /// Prints a result in whichever form was asked for.
    pub fn show(self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) {
        if self.json {
            _ = std::io::stdout().write_all((json().to_string() + "\n").as_bytes());
        } else {
            print(&text());
        }
    }

    pub fn fail(self, Failure { error, line }: &Failure) -> ExitCode {
        if self.json {
            self.show(|| error_json(error, *line), String::new);
        } else {
            let place = line.map_or(String::new(), |line| format!("line {line}: "));
            _ = writeln!(
                anstream::stderr(),
                "{} {}",
                paint("error:", Tone::Bad),
                wrap(&format!("{place}{error}"), 7).join("\n       ")
            );
        }
        ExitCode::from(if error.rule().is_some() { 1 } else { 2 })
    }
}

pub fn error_json(error: &Error, line: Option<usize>) -> Value {
    let faults = if let Error::Scene(faults) = error { faults.as_slice() } else { &[] };
    let message = if let Error::Refused(refusal) = error { refusal.message.clone() } else { error.to_string() };
    let mut json = json!({
        "rule": error.rule(), "message": message, "line": line.or(faults.first().map(|fault| fault.line)),
    });
    if !faults.is_empty() {
        json["faults"] = faults
            .iter()
            .map(|fault| {
                json!({
                    "file": fault.file, "line": fault.line, "path": fault.path, "rule": fault.rule,
                    "message": fault.message,
                })
            })
            .collect();
    }
    json!({ "error": json })
}

pub fn paint(text: &str, tone: Tone) -> String {
    let style = match tone {
        _ if text.is_empty() => Style::new(),
        Tone::Plain => Style::new(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Strong => Style::new().bold(),
        Tone::Good => AnsiColor::Cyan.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
        Tone::Notice => AnsiColor::Yellow.on_default(),
    };
    format!("{style}{text}{style:#}")
}

/// Piped text is never wrapped, so that it can be searched and compared.
fn screen_width() -> Option<usize> {
    std::io::stdout().is_terminal().then(|| textwrap::termwidth().clamp(40, 120) - 1)
}

fn wrap(text: &str, indent: usize) -> Vec<String> {
    let Some(screen) = screen_width() else { return text.lines().map(Into::into).collect() };
    let options = textwrap::Options::new(screen.saturating_sub(indent).max(1))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

/// A paragraph, indented and wrapped.
pub fn paragraph(text: &str, indent: usize, tone: Tone) -> String {
    wrap(text, indent).iter().map(|line| format!("{:indent$}{}\n", "", paint(line, tone))).collect()
}

/// Anything above nothing gets a block, and only the whole fills the bar.
fn bar(parts: [f64; 3], whole: f64, tone: Tone) -> String {
    let (mut drawn, mut sum, mut text) = (0, 0.0, String::new());
    for (part, block) in parts.into_iter().zip(["█", "▓", "▒"]) {
        sum += part;
        let end = if sum >= whole - 1e-12 {
            BAR_WIDTH
        } else {
            ((sum / whole * BAR_WIDTH as f64).round() as usize).clamp((sum > whole / 200.0).into(), BAR_WIDTH - 1)
        };
        text += &block.repeat(end.saturating_sub(drawn));
        drawn = drawn.max(end);
    }
    paint(&text, tone) + &paint(&"·".repeat(BAR_WIDTH - drawn), Tone::Faint)
}

fn width(cell: &Cell) -> usize {
    if let Cell::Text(text, _) = cell { display_width(text) } else { BAR_WIDTH }
}

/// The text, cut short with an ellipsis if it is wider than `most`.
fn clip(text: &str, most: usize) -> String {
    let fits = |&end: &usize| display_width(&text[..end]) < most;
    if display_width(text) <= most {
        text.into()
    } else {
        text[..text.char_indices().map(|(end, _)| end).take_while(fits).last().unwrap_or(0)].to_owned() + "…"
    }
}

/// Each column's width. If those before the last would overflow the screen, the widest give way.
fn column_widths(rows: &[Vec<Cell>], screen: usize) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..columns)
        .map(|column| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0))
        .collect();
    if let Some((last, others)) = widths.split_last_mut() {
        let room = screen.saturating_sub((*last).min(LEAST_ROOM) + 2 * columns);
        for _ in room..others.iter().sum() {
            others.iter_mut().filter(|width| **width > BAR_WIDTH).max().into_iter().for_each(|widest| *widest -= 1);
        }
    }
    widths
}

fn panel(Panel { title, rows }: &Panel) -> String {
    let screen = screen_width().unwrap_or(usize::MAX);
    let widths = column_widths(rows, screen);
    let mut text = if title.is_empty() { String::new() } else { paragraph(title, 0, Tone::Strong) };
    for row in rows {
        let used = row.iter().rposition(|cell| width(cell) > 0).map_or(0, |last| last + 1);
        let mut indent = 2;
        for (column, cell) in row[..used].iter().enumerate().filter(|(column, _)| widths[*column] > 0) {
            let (drawn, taken) = match cell {
                Cell::Bar(parts, whole, tone) => (bar(*parts, *whole, *tone), BAR_WIDTH),
                Cell::Text(words, tone) if column + 1 < used => {
                    let words = clip(words, widths[column]);
                    (paint(&words, *tone), display_width(&words))
                }
                Cell::Text(words, tone) if indent + width(cell).min(LEAST_ROOM) > screen => {
                    (format!("\n{}", paragraph(words, 6, *tone).trim_end()), 0)
                }
                Cell::Text(words, tone) => {
                    let lines: Vec<String> = wrap(words, indent).iter().map(|line| paint(line, *tone)).collect();
                    (lines.join(&format!("\n{}", " ".repeat(indent))), 0)
                }
            };
            _ = write!(text, "  {drawn}{}", " ".repeat(if column + 1 < used { widths[column] - taken } else { 0 }));
            indent += 2 + widths[column];
        }
        text.push('\n');
    }
    text
}

pub fn panels(panels: &[Panel]) -> String {
    panels.iter().filter(|panel| !panel.rows.is_empty()).map(panel).collect::<Vec<_>>().join("\n")
}

pub fn board(board: &Board) -> String {
    let rule = "─".repeat(72usize.saturating_sub(display_width(&board.heading)).max(2));
    format!(
        "\n{} {} {}\n{}\n",
        paint("──", Tone::Faint),
        paint(&board.heading, Tone::Strong),
        paint(&rule, Tone::Faint),
        panels(&board.panels)
    )
}

pub fn events<'a>(events: impl IntoIterator<Item = &'a Event>) -> String {
    let line = |event: &Event| match event.weight {
        Weight::Plain => paragraph(&event.text, 2, Tone::Plain),
        Weight::Detail => paragraph(&event.text, 2, Tone::Faint),
        Weight::Heading | Weight::Turn => paragraph(&event.text, 0, Tone::Strong),
        Weight::Outcome => paragraph(&format!("◆ {}", event.text), 2, Tone::Good),
        Weight::Lesson => paragraph(&format!("Lesson: {}", event.text), 4, Tone::Notice),
        Weight::Override if event.rule.is_empty() => paragraph(&format!("! {}", event.text), 2, Tone::Notice),
        Weight::Override => paragraph(&format!("! {} [{}]", event.text, event.rule), 2, Tone::Notice),
    };
    events.into_iter().map(line).collect()
}
