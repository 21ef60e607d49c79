//! What a game shows of itself, before any screen lays it out.

use serde::Serialize;

/// The meaning that a screen may give a colour. The text always says the same without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// Ordinary text.
    Plain,
    /// Background detail.
    Faint,
    /// A name, or whoever is next.
    Strong,
    /// The players' side, or good news.
    Good,
    /// The opposition, or trouble.
    Bad,
    /// Something that wants attention.
    Notice,
}

/// One cell of a panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cell {
    /// Words.
    Text(String, Tone),
    /// A bar of up to three stacked amounts, the most solid first, out of a whole.
    Bar([f64; 3], f64, Tone),
}

impl Cell {
    /// Words in a tone.
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self::Text(text.into(), tone)
    }

    /// Ordinary words.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, Tone::Plain)
    }

    /// Background detail.
    pub fn faint(text: impl Into<String>) -> Self {
        Self::new(text, Tone::Faint)
    }

    /// A bar of one amount.
    pub fn bar(amount: impl Into<f64>, whole: impl Into<f64>, tone: Tone) -> Self {
        Self::Bar([amount.into(), 0.0, 0.0], whole.into(), tone)
    }
}

/// Rows whose cells line up in columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Panel {
    /// A heading; may be empty.
    pub title: String,
    /// The rows.
    pub rows: Vec<Vec<Cell>>,
}

impl Panel {
    /// A panel of `rows`.
    pub fn new(title: impl Into<String>, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { title: title.into(), rows: rows.into_iter().collect() }
    }

    /// A panel of labelled lines, less those with nothing to say.
    pub fn facts(title: impl Into<String>, facts: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let said = facts.into_iter().filter(|(_, text)| !text.is_empty());
        Self::new(title, said.map(|(label, text)| vec![Cell::faint(label), Cell::plain(text)]))
    }
}

/// A scene as one seat sees it. It holds only finished text, so a secret left out cannot be got back.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// The title and the round or Cycle.
    pub heading: String,
    /// The panels, top to bottom.
    pub panels: Vec<Panel>,
}
