//! Commands as forms, so that a screen can offer a move without knowing a rule or a word of the grammar.

use serde::Serialize;

use crate::Keyword;

/// One thing that can be picked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// What goes into the command.
    pub value: String,
    /// What the screen shows.
    pub label: String,
}

impl Choice {
    /// A value and its label.
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string() }
    }

    /// A keyword under its title.
    pub fn of<K: Keyword>(member: K) -> Self {
        Self::new(member.word(), member.title())
    }

    /// Every member of a closed set.
    pub fn all<K: Keyword>() -> impl Iterator<Item = Self> {
        K::ALL.iter().copied().map(Self::of)
    }
}

/// The kind of answer that an [`Ask`] takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Input {
    /// One of the choices.
    One { choices: Vec<Choice> },
    /// Any number of the choices.
    Many { choices: Vec<Choice> },
    /// A whole number.
    Number { least: i32, most: i32 },
    /// A whole number that is worth trying at many values.
    Slider { least: i32, most: i32 },
    /// A single word, such as a new id.
    Word,
    /// Free text.
    Text,
    /// A point on the map.
    Place,
}

/// One blank of a [`Form`]. If it is filled, `before` and the answer are added to the command.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ask {
    label: String,
    #[serde(flatten)]
    input: Input,
    before: String,
    value: String,
    optional: bool,
    /// Seldom needed, so a screen may fold it away.
    rare: bool,
    /// It is a key of a scene file, so its answer is written as TOML.
    key: bool,
    /// It makes a command of its own, ahead of the form's.
    apart: bool,
}

impl Ask {
    /// A blank that must be filled.
    pub fn new(label: impl Into<String>, input: Input) -> Self {
        let (label, before, value) = (label.into(), String::new(), String::new());
        Self { label, input, before, value, optional: false, rare: false, key: false, apart: false }
    }

    /// One of `choices`, which starts at the first.
    pub fn one(label: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        let choices: Vec<Choice> = choices.into_iter().collect();
        let first = choices.first().map(|choice| choice.value.clone()).unwrap_or_default();
        Self::new(label, Input::One { choices }).at(first)
    }

    /// Any of `choices`, which starts with none.
    pub fn many(label: &str, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::new(label, Input::Many { choices: choices.into_iter().collect() })
    }

    /// Any of some ready-written keys of a scene file, such as `hidden = true`, each with its label.
    pub fn settings<const N: usize>(label: &str, settings: [(&str, &str); N]) -> Self {
        Self::many(label, settings.map(|(setting, label)| Choice::new(format!("{setting},"), label))).optional()
    }

    /// Who runs a newcomer, if not whoever runs the one that they are like.
    pub fn run_by() -> Self {
        Self::one("Run by", [Choice::new("player = true,", "A player"), Choice::new("player = false,", "The GM")])
            .rare()
    }

    /// A number, which starts at `value`.
    pub fn number(label: &str, range: std::ops::RangeInclusive<i32>, value: i32) -> Self {
        Self::new(label, Input::Number { least: *range.start(), most: *range.end() }).at(value)
    }

    /// Free text.
    pub fn text(label: &str) -> Self {
        Self::new(label, Input::Text)
    }

    /// Starts it at `value`.
    pub fn at(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }

    /// Puts `words` ahead of the answer, with nothing between them.
    pub fn after(self, words: impl Into<String>) -> Self {
        Self { before: words.into(), ..self }
    }

    /// Lets it stay empty, as it starts.
    pub fn optional(self) -> Self {
        Self { optional: true, ..self.at("") }
    }

    /// Makes it optional, and folds it away.
    pub fn rare(self) -> Self {
        Self { rare: true, ..self.optional() }
    }

    /// Makes it the scene file's `key`.
    pub fn key(self, key: &str) -> Self {
        Self { key: true, ..self.after(key) }
    }

    /// Makes it a command of its own.
    pub fn apart(self) -> Self {
        Self { apart: true, ..self }
    }

    fn choices(&self) -> Option<&[Choice]> {
        match &self.input {
            Input::One { choices } | Input::Many { choices } => Some(choices),
            _ => None,
        }
    }
}

/// A command with blanks.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Form {
    /// The heading that it stands under.
    pub group: &'static str,
    /// What its button says.
    pub label: String,
    /// What it does, in a few words.
    pub hint: String,
    /// The words that the command starts with.
    pub line: String,
    /// Its blanks, in the command's order.
    pub asks: Vec<Ask>,
    /// Whether it rolls dice, so that a table with real ones can give the result.
    pub rolls: bool,
}

impl Form {
    /// A command with no blanks.
    pub fn new(label: impl Into<String>, line: impl Into<String>) -> Self {
        Self { label: label.into(), line: line.into(), ..Self::default() }
    }

    /// Says what it does.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Adds blanks, less any optional ones that have nothing to choose from.
    pub fn ask(mut self, asks: impl IntoIterator<Item = Ask>) -> Self {
        let pointless = |ask: &Ask| ask.optional && ask.choices().is_some_and(<[Choice]>::is_empty);
        self.asks.extend(asks.into_iter().filter(|ask| !pointless(ask)));
        self
    }

    /// Marks it as rolling dice.
    pub fn rolling(self) -> Self {
        Self { rolls: true, ..self }
    }

    /// Puts `forms` under a heading, less those with a blank that nothing could fill.
    pub fn grouped(group: &'static str, forms: impl IntoIterator<Item = Self>) -> impl Iterator<Item = Self> {
        let fillable = |form: &Self| form.asks.iter().all(|ask| ask.choices().is_none_or(|all| !all.is_empty()));
        forms.into_iter().filter(fillable).map(move |form| Self { group, ..form })
    }

    /// The command as the form starts out, if it is whole, for finding out whether the move is open.
    pub fn as_it_starts(&self) -> Option<String> {
        let mut line = self.line.clone();
        for ask in self.asks.iter().filter(|ask| !(ask.optional && ask.value.is_empty())) {
            if ask.value.is_empty() || ask.key || ask.apart {
                return None;
            }
            line = format!("{line} {}{}", ask.before, ask.value);
        }
        Some(line)
    }
}
