//! Reading the values of a scene or pack file. A key that no reader asked for is a fault.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::DeValue;

use crate::names::{ID_FORM, is_id};
use crate::{Document, Error, Keyword, Rule, Text, Words, did_you_mean, fold, same};

/// The most effects, techniques, offerings or complications in a scene with its packs, or ready characters in a pack.
pub(crate) const MAX_ENTRIES: usize = 2000;
const MAX_LIST: usize = 10_000;
/// Room for any id.
const MAX_KEY_BYTES: usize = 256;
const MAX_TEXT_BYTES: usize = 20_000;

/// Reads the rest of a command as the table that a scene file would hold under `id`.
pub fn inline<T>(id: &str, words: &mut Words<'_>, read: impl FnOnce(&Field<'_>) -> Option<T>) -> Result<T, Error> {
    let keys = words.rest().trim();
    let text = if keys.starts_with('{') { format!("\"{id}\" = {keys}") } else { format!("\"{id}\" = {{ {keys} }}") };
    *words = Words::new("");
    let source = Text { name: "the command".into(), text };
    let read = Document::parse(&source).and_then(|document| {
        let value = read(&document.whole().entries(1)[0]);
        document.finish(value)
    });
    match read {
        Err(Error::Scene(faults)) => {
            Err(Error::Input(faults.iter().map(|fault| &*fault.message).collect::<Vec<_>>().join(" ")))
        }
        read => read.map(|value| value.expect("a reader that gives nothing has noted a fault")),
    }
}

/// One value in a file.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    document: &'a Document<'a>,
    /// The key that it stands under.
    pub key: &'a str,
    offset: usize,
    value: &'a DeValue<'a>,
    /// A ready character's value for the same key.
    under: Option<&'a DeValue<'a>>,
    /// Whether the value is another file's, so that its faults stay on the line that borrowed it.
    lent: bool,
}

impl<'a> Field<'a> {
    pub(crate) fn root(document: &'a Document<'a>, value: &'a DeValue<'a>) -> Self {
        Self { document, key: "", offset: 0, value, under: None, lent: false }
    }

    fn child(&self, key: &'a str, offset: usize, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, offset: if self.lent { self.offset } else { offset }, value: value.get_ref(), under: None, ..*self }
    }

    /// This table, with `base` to fill in what it leaves out.
    pub(crate) fn over(self, base: Self) -> Self {
        Self { under: Some(base.value), ..self }
    }

    fn base(&self) -> Option<Self> {
        self.under.filter(|value| value.is_table()).map(|value| Self { value, under: None, lent: true, ..*self })
    }

    /// Notes a fault whose wording takes work, which is saved once there are too many to list.
    pub(crate) fn note(&self, message: impl FnOnce() -> String, rule: Option<Rule>) {
        self.document.note(self.value, self.offset, None, message, rule);
    }

    /// Notes a fault on this value's line.
    pub fn fault(&self, message: impl Into<String>) {
        self.note(|| message.into(), None);
    }

    /// Notes that a rule forbids this value.
    pub fn refuse(&self, rule: Rule, message: impl Into<String>) {
        self.note(|| message.into(), Some(rule));
    }

    /// Notes that the value should have been `wanted`.
    pub fn expected<T>(&self, wanted: &str) -> Option<T> {
        let found = match self.value {
            DeValue::String(text) => format!("the text \"{text}\""),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(_) => "a list".into(),
            other => format!("a {}", other.type_str()),
        };
        self.fault(format!("`{}` should be {wanted}, not {found}.", self.key));
        None
    }

    /// The value if it is text. Anything else is no fault, for keys that take several types.
    pub fn as_text(&self) -> Option<&'a str> {
        self.value.as_str()
    }

    /// Whether the value is a table.
    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    /// Text.
    pub fn text(&self) -> Option<&'a str> {
        match self.as_text() {
            Some(text) if text.len() > MAX_TEXT_BYTES => {
                self.fault(format!("`{}` can be at most {MAX_TEXT_BYTES} bytes long.", self.key));
                None
            }
            // An escape code in a name would be run by the terminal that prints it.
            Some(text) if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
                self.fault(format!("`{}` holds a control character. Remove it.", self.key));
                None
            }
            text => text.or_else(|| self.expected("text in quotes")),
        }
    }

    /// Text on one line, with single spaces.
    pub fn line(&self) -> Option<String> {
        Some(self.text()?.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.expected("true or false"))
    }

    fn as_number(&self) -> Option<f64> {
        match self.value {
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n as f64),
            DeValue::Float(number) => number.as_str().parse().ok(),
            _ => None,
        }
    }

    /// A whole number within `range`.
    pub fn number(&self, range: RangeInclusive<i32>) -> Option<i32> {
        let whole = self.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i32);
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        whole.filter(|number| range.contains(number)).or_else(|| self.expected(&wanted()))
    }

    /// Any number within `range`.
    pub fn decimal(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        self.as_number().filter(|number| range.contains(number)).or_else(|| self.expected(&wanted()))
    }

    /// The place among `ids` of the one that this value names.
    pub fn one_of<'i>(&self, what: &str, ids: impl Iterator<Item = &'i str> + Clone) -> Option<usize> {
        let word = self.text()?;
        let found = ids.clone().position(|id| same(id, word));
        if found.is_none() {
            self.note(|| format!("There is no {what} `{word}`.{}", did_you_mean(word, ids)), None);
        }
        found
    }

    /// One of a closed set of words.
    pub fn keyword<K: Keyword>(&self) -> Option<K> {
        let what = format!("choice for `{}` called", self.key);
        self.one_of(&what, K::ALL.iter().map(|member| member.word())).map(|place| K::ALL[place])
    }

    /// The key as an id: one word, so that a command can hold it.
    pub fn id(&self) -> String {
        if !is_id(self.key) {
            self.fault(format!(
                "`{}` cannot be an id, which is {ID_FORM}. Put the full name in `name`.",
                self.key.escape_debug()
            ));
        }
        self.key.into()
    }

    /// A list. A lone value counts as a list of one.
    pub fn list(&self) -> Vec<Self> {
        let item = |item: &'a Spanned<DeValue<'a>>| self.child(self.key, item.span().start, item);
        let Some(items) = self.value.as_array() else { return vec![*self] };
        if items.len() > MAX_LIST {
            self.fault(format!("`{}` can list at most {MAX_LIST} entries.", self.key));
            return Vec::new();
        }
        items.iter().map(item).collect()
    }

    /// The entries of a table whose keys the user chooses, at most `most` of them.
    pub fn entries(&self, most: usize) -> Vec<Self> {
        let Some(table) = self.value.as_table().or_else(|| self.expected("a table")) else { return Vec::new() };
        let mut seen = HashSet::new();
        let mut entries: Vec<Self> = Vec::new();
        let own = table.iter().map(|(key, value)| (self.child(key.get_ref(), key.span().start, value), false));
        let inherited = self.base().into_iter().flat_map(|base| base.entries(most)).map(|entry| (entry, true));
        for (entry, inherited) in own.chain(inherited) {
            if entry.key.len() > MAX_KEY_BYTES {
                entry.fault(format!("A key can be at most {MAX_KEY_BYTES} bytes long."));
            } else if inherited && let Some(own) = entries.iter_mut().find(|own| same(own.key, entry.key)) {
                *own = own.over(entry);
            } else if entries.len() == most {
                entry.fault(format!("`{}` can hold at most {most} entries.", self.key));
                break;
            } else if seen.insert(fold(entry.key)) {
                entries.push(entry);
            } else {
                entry.fault(format!("`{}` is given twice. Letter case and accents do not tell keys apart.", entry.key));
            }
        }
        entries
    }

    /// Looks at one key of a table, leaving it to be read as usual.
    pub fn peek(&self, wanted: &str) -> Option<Self> {
        let own = self.value.as_table()?.iter().find(|(key, _)| same(key.get_ref(), wanted));
        own.map(|(key, value)| self.child(key.get_ref(), key.span().start, value)).or_else(|| self.base()?.peek(wanted))
    }

    /// A table with fixed keys.
    pub fn table(&self) -> Fields<'a> {
        Fields { whole: *self, unread: self.entries(200), asked: Vec::new() }
    }
}

/// A table with fixed keys. When it is dropped, each key that nobody asked for becomes a fault.
pub struct Fields<'a> {
    /// The table itself, for faults that belong to no one key.
    pub whole: Field<'a>,
    unread: Vec<Field<'a>>,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// The value under `key`.
    pub fn get(&mut self, key: &'static str) -> Option<Field<'a>> {
        self.asked.push(key);
        let place = self.unread.iter().position(|field| same(field.key, key))?;
        Some(self.unread.remove(place))
    }

    /// The value under `key`, which must be there.
    pub fn need(&mut self, key: &'static str) -> Option<Field<'a>> {
        let found = self.get(key);
        if found.is_none() && self.whole.is_table() {
            let owner = if self.whole.key.is_empty() { "The file".into() } else { format!("`{}`", self.whole.key) };
            let Field { document, value, offset, .. } = self.whole;
            document.note(value, offset, Some(key), || format!("{owner} needs a value for `{key}`."), None);
        }
        found
    }

    /// One line of text.
    pub fn line(&mut self, key: &'static str) -> Option<String> {
        self.get(key)?.line()
    }

    /// `true` or `false`.
    pub fn flag(&mut self, key: &'static str) -> Option<bool> {
        self.get(key)?.flag()
    }

    /// A whole number within `range`.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<i32>) -> Option<i32> {
        self.get(key)?.number(range)
    }

    /// One of a closed set of words.
    pub fn keyword<K: Keyword>(&mut self, key: &'static str) -> Option<K> {
        self.get(key)?.keyword()
    }

    /// A list, empty if the key is missing.
    pub fn list(&mut self, key: &'static str) -> Vec<Field<'a>> {
        self.get(key).map(|field| field.list()).unwrap_or_default()
    }

    /// A table with the user's own keys, empty if the key is missing.
    pub fn entries(&mut self, key: &'static str, most: usize) -> Vec<Field<'a>> {
        self.get(key).map(|field| field.entries(most)).unwrap_or_default()
    }

    /// Adds what `read` makes of each entry under `key` to `stock`, in place of any earlier one with its `id`.
    pub fn restock<T>(
        &mut self,
        key: &'static str,
        stock: &mut Vec<T>,
        id: impl Fn(&T) -> &str,
        read: impl Fn(&Field<'_>) -> Option<T>,
    ) {
        let fields = self.entries(key, MAX_ENTRIES);
        let replaced: HashSet<String> = fields.iter().map(|field| fold(field.key)).collect();
        stock.retain(|earlier| !replaced.contains(&fold(id(earlier))));
        if let Some(extra) = fields.get(MAX_ENTRIES.saturating_sub(stock.len())) {
            return extra.fault(format!("A scene and its packs can hold at most {MAX_ENTRIES} {key}."));
        }
        stock.extend(fields.iter().filter_map(read));
    }

    /// The entries of the table under `key`, whose keys are `K`s.
    pub fn by_keyword<K: Keyword>(&mut self, key: &'static str) -> Vec<(K, Field<'a>)> {
        let Some(mut table) = self.get(key).map(|field| field.table()) else { return Vec::new() };
        K::ALL.iter().filter_map(|&member| Some((member, table.get(member.word())?))).collect()
    }

    /// The `K`s that the table under `key` sets to true.
    pub fn switches<K: Keyword>(&mut self, key: &'static str) -> Vec<K> {
        self.by_keyword(key)
            .into_iter()
            .filter(|(_, switch)| switch.flag() == Some(true))
            .map(|(member, _)| member)
            .collect()
    }

    /// Reads the `rules` key that scenes and packs open with, and checks that it names `game`.
    pub fn for_game(&mut self, game: &str) {
        if let Some(rules) = self.get("rules").filter(|rules| rules.text().is_some_and(|text| !same(text, game))) {
            rules.expected::<()>(&format!("\"{game}\", like the scene that uses it"));
        }
    }

    /// Leaves the other keys to another reader.
    pub fn ignore_rest(mut self) {
        self.unread.clear();
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        for field in &self.unread {
            let key = field.key.escape_debug();
            let hint = || match did_you_mean(field.key, &self.asked) {
                none if none.is_empty() => format!(" Choose from: {}.", self.asked.join(", ")),
                hint => hint,
            };
            field.note(|| format!("Unknown key `{key}`.{}", hint()), None);
        }
    }
}
