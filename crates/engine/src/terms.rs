//! Sums that can explain themselves.

use std::fmt;

/// Collects the terms of a figure. Each formula is written once against this trait: an `i32` just adds them up, and
/// an [`Explanation`] keeps their labels too.
pub trait Terms: Default {
    /// Adds a term.
    fn term(&mut self, amount: i32, label: impl FnOnce() -> String);

    /// The sum so far.
    fn total(&self) -> i32;

    /// Adds a term unless it is 0.
    #[inline]
    fn modify(&mut self, amount: i32, label: impl FnOnce() -> String) {
        if amount != 0 {
            self.term(amount, label);
        }
    }

    /// Adds whatever brings the sum to `value`.
    #[inline]
    fn make(&mut self, value: i32, label: impl FnOnce() -> String) {
        self.modify(value - self.total(), label);
    }
}

impl Terms for i32 {
    #[inline]
    fn term(&mut self, amount: i32, _: impl FnOnce() -> String) {
        *self += amount;
    }

    #[inline]
    fn modify(&mut self, amount: i32, _: impl FnOnce() -> String) {
        *self += amount;
    }

    #[inline]
    fn total(&self) -> i32 {
        *self
    }
}

/// A figure with the terms that made it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// What the figure is.
    pub title: String,
    /// Each term and its reason.
    pub terms: Vec<(i32, String)>,
}

impl Explanation {
    /// Names the figure.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }
}

impl Terms for Explanation {
    fn term(&mut self, amount: i32, label: impl FnOnce() -> String) {
        self.terms.push((amount, label()));
    }

    fn total(&self) -> i32 {
        self.terms.iter().map(|term| term.0).sum()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.terms.iter().enumerate().try_for_each(|(place, (amount, label))| match place {
            0 => write!(f, "{amount} {label}"),
            _ => write!(f, ", {amount:+} {label}"),
        })
    }
}
