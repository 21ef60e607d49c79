//! Matching the words that people type, and wording what is said back.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A word without the differences that nobody means: case, accents, and `_` or a space for `-`.
pub fn fold(word: &str) -> String {
    if word.is_ascii() { word.trim().chars().map(plain).collect() } else { folded(word.trim()).collect() }
}

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).map(plain)
}

fn plain(c: char) -> char {
    if c == '_' || c == ' ' { '-' } else { c.to_ascii_lowercase() }
}

/// Whether two words [`fold`] to the same.
pub fn same(a: &str, b: &str) -> bool {
    // Lookups compare one word with thousands, so the slow folding starts only where two differ by more than ASCII.
    let (mut a, mut b) = (a.trim().chars(), b.trim().chars());
    loop {
        let rest = (a.as_str(), b.as_str());
        match [a.next(), b.next()].map(|letter| letter.map(plain)) {
            [None, None] => return true,
            [one, other] if one == other => {}
            letters if letters.iter().flatten().all(char::is_ascii) => return false,
            _ => return folded(rest.0).eq(folded(rest.1)),
        }
    }
}

/// What [`is_id`] accepts, in words.
pub(crate) const ID_FORM: &str = "one word of up to 64 letters, digits, `-` or `_`";

/// Whether a command could hold `word` without mistaking it for a number or for two words.
pub(crate) fn is_id(word: &str) -> bool {
    let letters =
        !word.contains(char::is_whitespace) && fold(word).chars().all(|c| c.is_alphanumeric() || "-'’".contains(c));
    letters && word.contains(char::is_alphabetic) && word.chars().count() <= 64
}

/// A sentence, with a leading space, that offers the nearest of `options`, or all of them if they are few.
pub fn did_you_mean<S: AsRef<str>>(word: &str, options: impl IntoIterator<Item = S>) -> String {
    let options: Vec<S> = options.into_iter().collect();
    let word: String = fold(word).chars().take(64).collect();
    let letters = word.chars().count();
    let most = letters.div_ceil(3);
    let distance = |option: &str| {
        let option = fold(option);
        if word.len() >= 3 && option.starts_with(&word) {
            return Some(1);
        }
        // Lengths alone rule out most options, and any that is far too long to compare.
        let could_be = option.chars().count().abs_diff(letters) <= most;
        could_be.then(|| strsim::osa_distance(&word, &option)).filter(|&edits| edits <= most)
    };
    let near = options.iter().filter(|_| letters > 0).filter_map(|option| Some((distance(option.as_ref())?, option)));
    match near.min_by_key(|pair| pair.0) {
        Some((_, option)) => format!(" Did you mean `{}`?", option.as_ref()),
        None if (1..=16).contains(&options.len()) => {
            format!(" Choose from: {}.", options.iter().map(S::as_ref).collect::<Vec<_>>().join(", "))
        }
        _ => String::new(),
    }
}

/// `wanted`, with a number after it if it is taken.
pub fn numbered(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| !taken(name)).unwrap_or_default()
}

/// "a", "a and b", "a, b and c".
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<S> = items.into_iter().collect();
    match items.iter().map(S::as_ref).collect::<Vec<_>>().as_slice() {
        [] => "nobody".into(),
        [only] => (*only).into(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// The text with its first letter a capital.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "1 point", "2 points", "2 successes", "2 dice".
pub fn count<N: std::fmt::Display>(number: N, noun: &str) -> String {
    match (number.to_string(), noun) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (many, _) if noun.ends_with("die") => format!("{many} {}ce", &noun[..noun.len() - 1]),
        (many, _) if noun.ends_with('s') => format!("{many} {noun}es"),
        (many, _) if noun.ends_with("ty") => format!("{many} {}ies", &noun[..noun.len() - 1]),
        (many, _) => format!("{many} {noun}s"),
    }
}

/// A chance to one decimal, which never rounds the unlikely to impossible or the likely to certain.
pub fn percent(chance: f64) -> String {
    match chance {
        p if p > 1e-15 && p < 0.0005 => "<0.1%".into(),
        p if (0.9995..1.0 - 1e-12).contains(&p) => ">99.9%".into(),
        p => format!("{:.1}%", p * 100.0),
    }
}

/// A closed set of words, the same in files, commands and JSON. Declare one with [`keywords!`](crate::keywords).
pub trait Keyword: Copy + 'static {
    /// Every member.
    const ALL: &'static [Self];

    /// How it is typed.
    fn word(self) -> &'static str;

    /// The member that `word` names.
    fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|member| same(member.word(), word))
    }

    /// The word as it stands in a sentence: "skillful-hands" is "Skillful Hands".
    fn title(self) -> String {
        let words = self.word().split(['-', '_']).map(capital);
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Declares an enum that is a [`Keyword`], displays as its title and is stored as its word.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($member:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $visibility enum $name { $(#[doc = concat!("`", $word, "`")] #[serde(rename = $word)] $member),+ }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$member),+];

            fn word(self) -> &'static str {
                match self { $(Self::$member => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&$crate::Keyword::title(*self))
            }
        }
    };
}

keywords! {
    /// How well forecasts and `auto` play a character.
    pub enum Play { Plain = "plain", Skilled = "skilled" }
}
