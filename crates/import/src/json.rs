//! Splitting JSON into entries, and looking into one without minding what is missing.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json_borrow::Value;
use veilkeep_engine::same;

/// The most actors, or other entries, in one file.
const MAX_ENTRIES: usize = 50_000;

/// A place in an entry. One that is missing reads as null.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a Value<'a>);

impl<'a> Node<'a> {
    /// The value at a path such as `strife.value`, whatever the letter case of its keys.
    pub fn at(self, path: &str) -> Self {
        path.split('.').fold(self, |node, step| {
            let found = node.entries().find(|(key, _)| key.eq_ignore_ascii_case(step));
            found.map_or(Self(&Value::Null), |(_, value)| value)
        })
    }

    /// This, or `other` if this is null.
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn exists(self) -> bool {
        !self.0.is_null()
    }

    pub fn is_object(self) -> bool {
        self.0.is_object()
    }

    /// Whether it is this word, or this flag.
    pub fn is(self, word: &str) -> bool {
        same(&self.text(), word)
    }

    /// Any value as text, which is how numbers are read too, since files quote them at will. Null is empty.
    pub fn text(self) -> Cow<'a, str> {
        match self.0 {
            Value::Null => "".into(),
            Value::Str(text) => text.trim().into(),
            Value::Bool(flag) => flag.to_string().into(),
            Value::Number(number) => number.to_string().into(),
            Value::Array(_) => "[…]".into(),
            Value::Object(_) => "{…}".into(),
        }
    }

    /// The name of something that is written either as its name or as an object.
    pub fn name(self) -> Cow<'a, str> {
        if self.is_object() { self.at("name").text() } else { self.text() }
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0.as_object().into_iter().flat_map(|object| object.iter()).map(|(key, value)| (key, Self(value)))
    }

    /// The members of a list. Foundry sometimes saves one as an object.
    pub fn list(self) -> impl Iterator<Item = Self> {
        let members = self.0.as_array().unwrap_or_default().iter().map(Self);
        members.chain(self.entries().map(|(_, value)| value)).filter(|member| member.exists())
    }
}

/// Words an error in JSON that starts at `first_line` of its file.
fn invalid(why: &serde_json::Error, first_line: usize) -> String {
    let (line, message) = (first_line + why.line().saturating_sub(1), why.to_string());
    match message.split(" at line").next().unwrap_or_default() {
        _ if why.is_eof() => format!("it is cut short at line {line}"),
        "recursion limit exceeded" => format!("it is nested more than 127 deep at line {line}"),
        cause => format!("it is not valid JSON at line {line}: {cause}"),
    }
}

fn too_many() -> String {
    format!("it has more than the limit of {MAX_ENTRIES} entries")
}

/// The value that `text` starts with, and what follows it.
fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Option<serde_json::Result<(T, &'a str)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    Some(stream.next()?.map(|value| (value, text[stream.byte_offset()..].trim_start())))
}

/// Whether `text` starts with a large adventure or backup that holds too many actors. They are counted and not kept.
fn is_overfull(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Holder {
        #[serde(alias = "npcs")]
        actors: Vec<IgnoredAny>,
    }
    let start = (0..4).find_map(|more| text.get(..(1 << 20) + more));
    matches!(start.and_then(first::<Value<'_>>), Some(Err(why)) if why.is_eof())
        && matches!(first(text), Some(Ok((Holder { actors }, _))) if actors.len() > MAX_ENTRIES)
}

/// Gives `visit` each entry with its line. They are parsed one at a time, which keeps a large pack out of memory.
fn visit_entries(text: &str, mut visit: impl FnMut(usize, Node<'_>) -> Result<(), String>) -> Result<(), String> {
    let (mut line, mut counted) = (1, 0);
    let mut line_of = |rest: &str| {
        let start = text.len() - rest.len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        line
    };
    let is_list = is_list(text);
    let mut rest = text.trim_start()[is_list.into()..].trim_start();
    if !is_list && is_overfull(rest) {
        return Err(too_many());
    }
    for count in 0.. {
        let line = line_of(rest);
        if is_list && rest.trim_end() == "]" {
            break;
        }
        if is_list && count > 0 && !rest.is_empty() {
            let unlisted = || format!("it is not valid JSON at line {line}: expected `,`, or `]` and the file's end");
            rest = rest.strip_prefix(',').ok_or_else(unlisted)?.trim_start();
        }
        let line = line_of(rest);
        match first(rest).transpose().map_err(|why| invalid(&why, line))? {
            None if is_list => return Err(format!("it is cut short at line {line}")),
            None => break,
            Some(_) if count == MAX_ENTRIES => return Err(too_many()),
            Some((value, after)) => {
                visit(line, Node(&value))?;
                rest = after;
            }
        }
    }
    Ok(())
}

fn is_list(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

/// Gives `read` each entry of a list, of a database with one a line, or of a file that is one entry, and pairs its
/// answer with the entry's line.
pub fn read_entries<T>(text: &str, read: impl Fn(Node<'_>) -> T) -> Result<Vec<(usize, T)>, String> {
    let (mut answers, mut place_of_id, is_list) = (Vec::new(), HashMap::new(), is_list(text));
    visit_entries(text, |line, entry| {
        // A database only ever appends: a later line with the same id replaces or deletes the earlier one.
        let id = entry.at("_id").text();
        let place = match is_list || id.is_empty() {
            true => answers.len(),
            false => *place_of_id.entry(id.into_owned()).or_insert(answers.len()),
        };
        if place == answers.len() {
            answers.push(None);
        }
        // An adventure, or a backup, holds its actors in a list.
        let held = entry.at("actors").or(entry.at("npcs"));
        let is_bookkeeping = entry.entries().any(|(key, _)| key.starts_with("$$"));
        answers[place] = (!is_bookkeeping && !held.exists()).then(|| (line, read(entry)));
        answers.extend(held.list().take(MAX_ENTRIES).map(|actor| Some((line, read(actor)))));
        if answers.len() > MAX_ENTRIES {
            return Err(too_many());
        }
        Ok(())
    })?;
    Ok(answers.into_iter().flatten().collect())
}
