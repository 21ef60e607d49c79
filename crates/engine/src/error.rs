//! The ways in which a command or a file is turned down.

use std::fmt;

use crate::Rule;
use crate::edit::Step;

/// A rule's "no", with the numbers behind it.
#[derive(Debug)]
pub struct Refusal {
    /// The rule that said no.
    pub rule: Rule,
    /// What was tried and why it cannot be.
    pub message: String,
    /// Whether the command would still make sense if the GM waived the rule.
    pub waivable: bool,
}

impl Refusal {
    /// Out of line, so that the wording of refusals does not crowd the path of a playout.
    #[cold]
    #[inline(never)]
    pub fn boxed(rule: Rule, waivable: bool, message: impl FnOnce() -> String) -> Box<Self> {
        Box::new(Self { rule, message: message(), waivable })
    }
}

/// What the rules answer. Boxed, so that saying yes is cheap.
pub type Ruling<T = ()> = Result<T, Box<Refusal>>;

/// One thing wrong in a scene or pack file.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The keys that lead to the value at fault. None lead to the file as a whole.
    pub path: Vec<Step>,
    /// What is wrong, and what to write instead.
    pub message: String,
    /// The rule that forbids it, if the file is well formed but asks for something illegal.
    pub rule: Option<Rule>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)?;
        self.rule.map_or(Ok(()), |rule| write!(f, " [{rule}]"))
    }
}

/// Anything that stops a command.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A rule said no.
    #[error("{} [{}]", .0.message, .0.rule)]
    Refused(Box<Refusal>),
    /// The input could not be understood, or is past a limit.
    #[error("{0}")]
    Input(String),
    /// Everything wrong with a scene, in file order.
    #[error("{}", .0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
    Scene(Vec<Fault>),
    /// The campaign file could not be read or written.
    #[error("{0}")]
    Storage(String),
}

impl From<Box<Refusal>> for Error {
    fn from(refusal: Box<Refusal>) -> Self {
        Self::Refused(refusal)
    }
}

impl Error {
    /// The rule that said no, unless something was also unreadable.
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Self::Refused(refusal) => Some(refusal.rule),
            Self::Scene(faults) if faults.iter().all(|fault| fault.rule.is_some()) => faults.first()?.rule,
            _ => None,
        }
    }
}

/// Refuses something that no waiver could make sense of, such as giving away an item that nobody has.
#[macro_export]
macro_rules! refuse {
    ($rule:expr, $($message:tt)+) => {
        return Err($crate::Refusal::boxed($rule, false, || format!($($message)+)))
    };
}

/// Refuses unless `$holds`, or unless the GM has waived this command's refusals.
#[macro_export]
macro_rules! require {
    ($cx:expr, $holds:expr, $rule:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            $crate::Context::object($cx, $rule, || format!($($message)+))?;
        }
    }};
}
