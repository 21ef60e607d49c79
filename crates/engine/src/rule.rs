//! Rule ids, and the reference that explains them.

/// A rule's id, such as `compel.stance`.
pub type Rule = &'static str;

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Stated in the subsystem that Veilkeep runs.
    Subsystem,
    /// A rule of the base game that the subsystem leans on.
    Base,
    /// Our reading where the text is silent or unclear.
    Ruling,
}

impl Source {
    /// The words that the reference prints.
    pub fn label(self) -> &'static str {
        match self {
            Self::Subsystem => "this subsystem",
            Self::Base => "base game",
            Self::Ruling => "our ruling",
        }
    }
}

/// One entry of the rules reference.
#[derive(Clone, Copy, Debug)]
pub struct RuleText {
    /// The id that refusals and the log use.
    pub id: Rule,
    /// The rule, a passage at a time, each with its source.
    pub passages: &'static [(Source, &'static str)],
}

/// Declares a constant for each rule id and a `REFERENCE` that explains them all.
#[macro_export]
macro_rules! rules {
    ($($name:ident = $id:literal { $($source:ident $text:literal)+ })+) => {
        $(pub const $name: $crate::Rule = $id;)+
        pub const REFERENCE: &[$crate::RuleText] =
            &[$($crate::RuleText { id: $name, passages: &[$(($crate::Source::$source, $text)),+] }),+];
    };
}
