//! Reading a typed line a word at a time.
//!
//! Every attempt to match a word is remembered until one succeeds. That one list gives both completion and
//! "did you mean", so neither needs a second grammar.

use std::ops::RangeInclusive;

use crate::names::{ID_FORM, is_id};
use crate::{Error, Keyword, Who, did_you_mean, same};

/// The longest command.
pub const MAX_LINE_BYTES: usize = 4096;

const QUOTES: [char; 3] = ['"', '“', '”'];

/// A line up to its first `#` outside quotes, trimmed.
pub fn strip_comment(line: &str) -> &str {
    let mut quoted = false;
    let end = line.find(|c| {
        quoted ^= QUOTES.contains(&c);
        c == '#' && !quoted
    });
    line[..end.unwrap_or(line.len())].trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// A correction to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Written bare: the new value.
    To(i32),
    /// Written with a sign: added to the old value.
    By(i32),
}

impl Change {
    /// The value after the change.
    pub fn of(self, old: i32) -> i32 {
        match self {
            Self::To(new) => new,
            Self::By(step) => old + step,
        }
    }
}

/// A cursor over a command's words.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    rest: &'a str,
    offered: Vec<String>,
    free_text: usize,
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '(' | ')')
}

impl<'a> Words<'a> {
    /// Starts at the first word.
    pub fn new(line: &'a str) -> Self {
        Self { rest: line.trim_start_matches(is_gap), offered: Vec::new(), free_text: 0 }
    }

    /// The next word, or quoted phrase, and what follows it.
    fn split(&self) -> Option<(&'a str, &'a str)> {
        if let Some(quoted) = self.rest.strip_prefix(QUOTES) {
            return Some(quoted.split_once(QUOTES).unwrap_or((quoted, "")));
        }
        let end = self.rest.find(|c| is_gap(c) || c == '=').map_or(self.rest.len(), |end| end.max(1));
        (!self.rest.is_empty()).then(|| self.rest.split_at(end))
    }

    /// The next word, left in place.
    pub fn peek(&self) -> Option<&'a str> {
        self.split().map(|(word, _)| word)
    }

    /// Takes the next word, whatever it is.
    pub fn word(&mut self) -> Option<&'a str> {
        let (word, rest) = self.split()?;
        *self = Self::new(rest);
        Some(word)
    }

    /// Takes the next word if `read` makes sense of it.
    pub fn read<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.word();
        Some(value)
    }

    /// Takes the next word if it names one of `options`.
    pub fn choose<S: AsRef<str>, T>(
        &mut self,
        options: impl IntoIterator<Item = (S, T), IntoIter: Clone>,
    ) -> Option<T> {
        // What has no name is something that the reader may not know of.
        let options = options.into_iter().filter(|(name, _)| !name.as_ref().is_empty());
        let found = self.read(|word| options.clone().find(|(name, _)| same(name.as_ref(), word)));
        if found.is_none() {
            self.offer(options.map(|(name, _)| name));
        }
        found.map(|(_, value)| value)
    }

    /// Adds to the words that completion and "did you mean" know of here.
    pub fn offer<S: AsRef<str>>(&mut self, options: impl IntoIterator<Item = S>) {
        self.offered.extend(options.into_iter().map(|name| name.as_ref().to_owned()));
    }

    /// Reads a line that starts with one of the `cast`, or else with a command. An id may be a command's word too, so
    /// the second reading is tried when the first fails.
    pub fn by_someone_or<'c, T>(
        &mut self,
        cast: impl Iterator<Item = (&'c str, Who)> + Clone,
        by_someone: impl FnOnce(Who, &mut Self) -> Result<T, Error>,
        otherwise: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut again = Self::new(self.rest);
        let Some(who) = self.choose(cast) else { return otherwise(self) };
        by_someone(who, self).or_else(|first| {
            let second = otherwise(&mut again).and_then(|read| again.finish().map(|()| read));
            second.inspect(|_| *self = again).map_err(|_| first)
        })
    }

    /// Takes a word that can be an id.
    pub fn id(&mut self, what: &str) -> Result<String, Error> {
        self.need(&format!("{what} ({ID_FORM})"), |words| words.read(|word| is_id(word).then(|| word.to_owned())))
    }

    /// Takes the next word if it is `word`.
    pub fn take(&mut self, word: &str) -> bool {
        self.choose([(word, ())]).is_some()
    }

    /// Takes an id that is not `taken`.
    pub fn new_id(&mut self, taken: impl Fn(&str) -> bool) -> Result<String, Error> {
        let id = self.id("a new id")?;
        if taken(&id) { Err(Error::Input(format!("The id `{id}` is taken. Choose another."))) } else { Ok(id) }
    }

    /// Takes an optional `on` or `off`.
    pub fn switch(&mut self) -> bool {
        self.choose([("on", true), ("off", false)]).unwrap_or(true)
    }

    /// Whether at most one word is left.
    pub fn is_at_last_word(&self) -> bool {
        self.split().is_none_or(|(_, rest)| Self::new(rest).is_done())
    }

    /// Takes the next word if it is a `K`.
    pub fn keyword<K: Keyword>(&mut self) -> Option<K> {
        self.choose(K::ALL.iter().map(|&member| (member.word(), member)))
    }

    /// Takes what `read` finds, or says that `what` was expected.
    pub fn need<T>(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, Error> {
        read(self).ok_or_else(|| self.expected(what))
    }

    /// Takes a number such as `3`, `+ 3` or `−1.5`, and tells whether it had a sign.
    fn signed(&mut self) -> Option<(f64, bool)> {
        let minus = self.rest.strip_prefix(['-', '−', '–']);
        let after_sign = minus.or(self.rest.strip_prefix('+'));
        let mut ahead = Self::new(after_sign.unwrap_or(self.rest));
        let digits = |word: &&str| word.chars().all(|c| c.is_ascii_digit() || c == '.');
        let size: f64 = ahead.read(|word| Some(word.trim_end_matches('"')).filter(digits)?.parse().ok())?;
        *self = ahead;
        Some((if minus.is_some() { 0.0 - size } else { size }, after_sign.is_some()))
    }

    /// Takes a number if one is next. It must be within `range`.
    pub fn decimal(&mut self, range: RangeInclusive<f64>) -> Result<Option<f64>, Error> {
        match self.signed() {
            Some((number, _)) if !range.contains(&number) => {
                Err(Error::Input(format!("{number} is out of range: use {} to {}.", range.start(), range.end())))
            }
            found => Ok(found.map(|(number, _)| number)),
        }
    }

    /// Takes a number if one is next. It must be whole and within `range`.
    pub fn maybe_number(&mut self, range: RangeInclusive<i32>) -> Result<Option<i32>, Error> {
        match self.decimal(f64::from(*range.start())..=f64::from(*range.end()))? {
            Some(number) if number.fract() != 0.0 => Err(Error::Input(format!("{number} is not a whole number."))),
            found => Ok(found.map(|number| number as i32)),
        }
    }

    /// Takes a whole number within `range`, or says that `what` was expected.
    pub fn number(&mut self, what: &str, range: RangeInclusive<i32>) -> Result<i32, Error> {
        self.maybe_number(range)?.ok_or_else(|| self.expected(what))
    }

    /// Takes `3`, `+3`, `-3`, or `= -3` for a negative value.
    pub fn change(&mut self) -> Result<Change, Error> {
        let exact = self.take("=");
        let signed = self.clone().signed().is_some_and(|(_, signed)| signed);
        let number = self.number("a number, or a change such as +2", -9999..=9999)?;
        Ok(if signed && !exact { Change::By(number) } else { Change::To(number) })
    }

    /// Takes the rest of the line as free text, less the quotes if it is one quoted phrase.
    pub fn text(&mut self, what: &str) -> Result<String, Error> {
        let text = match self.split() {
            Some((only, after)) if after.trim().is_empty() => only.to_owned(),
            Some(_) => self.rest.trim_end().to_owned(),
            None => return Err(self.expected(what)),
        };
        *self = Self { free_text: self.rest.len(), ..Self::new("") };
        Ok(text)
    }

    /// How many bytes at the end of the line were taken as free text.
    pub fn free_text(&self) -> usize {
        self.free_text
    }

    /// Whether every word has been taken.
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// What has not been taken.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Fails if any word is left.
    pub fn finish(&self) -> Result<(), Error> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the command")) }
    }

    /// The words that would have been understood here.
    pub fn offered(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.offered.iter().map(String::as_str).filter(|word| !word.is_empty() && seen.insert(*word)).collect()
    }

    /// The error for a word that is missing or not understood.
    pub fn expected(&self, what: &str) -> Error {
        let hint = did_you_mean(self.peek().unwrap_or_default(), self.offered());
        Error::Input(match self.peek() {
            Some(word) => format!("Expected {what}, but found `{word}`.{hint}"),
            None => format!("Expected {what} next.{hint}"),
        })
    }
}
