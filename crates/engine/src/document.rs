//! A scene or pack file, parsed within its limits.
//!
//! Reading never stops at a fault: each is noted with its line, a default stands in, and [`Document::finish`] reports
//! them all at once.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::edit::Step;
use crate::{Error, Fault, Field, Fields, Rule};

/// The largest scene or pack file.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// Parsing takes up to 300 bytes a token, so the size alone does not bound the memory.
pub(crate) const MAX_TOKENS: usize = 400_000;
/// A message may quote the file.
const MAX_MESSAGE: usize = 1000;
/// More than this is a file of the wrong kind, and a longer list helps nobody.
const MAX_FAULTS: usize = 30;

/// A file's name and contents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    /// The name that errors use.
    pub name: String,
    /// The TOML.
    pub text: String,
}

impl Text {
    /// How many keys, values, marks and line ends it has, counted up to one past the limit.
    pub(crate) fn tokens(&self) -> usize {
        let tokens = toml_parser::Source::new(&self.text).lex();
        tokens.filter(|token| token.kind() != TokenKind::Whitespace).take(MAX_TOKENS + 1).count()
    }
}

/// A parsed file and the faults found in it so far.
pub struct Document<'a> {
    source: &'a Text,
    root: Spanned<DeValue<'a>>,
    faults: RefCell<Vec<Fault>>,
}

fn fault_at(source: &Text, offset: usize, message: String, rule: Option<Rule>) -> Fault {
    let line = 1 + source.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let mut letters = message
        .chars()
        .map(|c| if c.is_control() && !matches!(c, '\n' | '\t') { char::REPLACEMENT_CHARACTER } else { c });
    let mut message: String = letters.by_ref().take(MAX_MESSAGE).collect();
    message.extend(letters.next().map(|_| '…'));
    Fault { file: source.name.clone(), line, path: Vec::new(), message, rule }
}

/// The way from `value` to the key, or the item of a list, that starts at `offset`.
fn path_to(value: &DeValue<'_>, offset: usize) -> Option<Vec<Step>> {
    let keys = value.as_table().into_iter().flatten();
    let keys = keys.map(|(key, value)| (Step::Key(key.get_ref().to_string()), key.span().start, value));
    let items = value.as_array().into_iter().flatten().enumerate();
    let items = items.map(|(place, item)| (Step::Place(place), item.span().start, item));
    keys.chain(items).find_map(|(step, start, inner)| {
        let rest = if start == offset { Vec::new() } else { path_to(inner.get_ref(), offset)? };
        Some([vec![step], rest].concat())
    })
}

impl<'a> Document<'a> {
    /// Parses TOML.
    pub fn parse(source: &'a Text) -> Result<Self, Error> {
        if source.text.len() >= MAX_TOKENS && source.tokens() > MAX_TOKENS {
            let message = format!("A file can hold at most {MAX_TOKENS} keys, values and marks.");
            return Err(Error::Scene(vec![fault_at(source, 0, message, None)]));
        }
        let table = DeTable::parse(&source.text).map_err(|why| {
            let mut fault = fault_at(
                source,
                why.span().map_or(0, |span| span.start),
                format!("This is not valid TOML: {}.", why.message().trim_end()),
                None,
            );
            let line = source.text.lines().nth(fault.line - 1).unwrap_or_default();
            if line.contains(['\u{a0}', '“', '”']) {
                fault.message += " The line has a no-break space or curly quotes, as a word processor puts in.";
            } else if why.message().contains("unquoted key") && !line.is_ascii() {
                fault.message += " A key with an accent needs quotes, as in `[characters.\"Sōta\"]`.";
            }
            Error::Scene(vec![fault])
        })?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Ok(Self { source, root, faults: RefCell::default() })
    }

    /// The file as one value, to [`peek`](Field::peek) into.
    pub fn whole(&self) -> Field<'_> {
        Field::root(self, self.root.get_ref())
    }

    /// Notes a fault in the `value` at `offset`. `missing` is a key that it should have.
    pub(crate) fn note(
        &self,
        value: &DeValue<'_>,
        offset: usize,
        missing: Option<&str>,
        message: impl FnOnce() -> String,
        rule: Option<Rule>,
    ) {
        let root = self.root.get_ref();
        if self.faults.borrow().len() < MAX_FAULTS {
            let mut path = path_to(root, offset).filter(|_| !std::ptr::eq(root, value)).unwrap_or_default();
            path.extend(missing.map(|key| Step::Key(key.into())));
            let fault = Fault { path, ..fault_at(self.source, offset, message(), rule) };
            self.faults.borrow_mut().push(fault);
        }
    }

    /// The top-level keys.
    pub fn top(&self) -> Fields<'_> {
        self.whole().table()
    }

    /// Whether nothing is wrong so far.
    pub fn is_clean(&self) -> bool {
        self.faults.borrow().is_empty()
    }

    /// Gives `value` back if nothing was wrong.
    pub fn finish<T>(&self, value: T) -> Result<T, Error> {
        let mut faults = self.faults.take();
        faults.sort_by_key(|fault| fault.line);
        faults.dedup_by(|a, b| (a.line, &a.path, &a.message) == (b.line, &b.path, &b.message));
        if faults.is_empty() { Ok(value) } else { Err(Error::Scene(faults)) }
    }
}
