//! The scenes and packs inside the binary, and where a pack's name leads.

use std::path::Path;

use veilkeep_engine::{Document, Error, Field, Finder, MAX_FILE_BYTES, Text, did_you_mean, same};

use crate::files::read_text;
use crate::games::Rules;

macro_rules! bundle {
    ($folder:literal: $($name:literal => $about:literal)+) => {
        [$(($name, $about, include_str!(concat!("../content/", $folder, "/", $name, ".toml")))),+]
    };
}

/// Each bundled scene's name, a sentence about it that players may read, and its text.
pub const EXAMPLES: [(&str, &str, &str); 8] = bundle! { "scenes":
    "heron-weir" => "Three samurai seek a pact with a wronged river spirit, in an intrigue that teaches its rules."
    "lamp-bridge" => "Three angels see a night nurse safely across a bridge, in a War that teaches its rules."
    "snowed-inn" => "Snow has closed the pass, and the only inn has one other guest."
    "ninety-days" => "After ninety days without rain, a party climbs to the summit shrine to ask for it."
    "kiln-daughter" => "The potter's daughter has not slept in nine nights, and her work has never been finer."
    "salt-tithe" => "Something under the harbour has been taking a boat each month, and tonight it comes ashore."
    "night-ward" => "Three angels keep watch over a hospital ward through the hour before dawn."
    "year-of-release" => "Four angels take the field against the power that has held a valley for forty years."
};

/// Each bundled pack's name, what it holds, and its text.
pub const PACKS: [(&str, &str, &str); 8] = bundle! { "packs":
    "spirits" => "Sixteen spirits, from a ladle with a grievance to a mountain's storm."
    "mortals" => "Six samurai and wanderers, ready to play."
    "offerings" => "Thirty gifts for spirits, from rarity 1 to 10."
    "techniques" => "Twelve ways to turn a conversation."
    "omens" => "More signs that a spirit is near, by element and place."
    "holy-effects" => "Twelve effects for the holy side, with stand-in numbers."
    "unholy-effects" => "Twelve effects for the unholy side, with stand-in numbers."
    "combatants" => "Four angels and four demons, ready for a War."
};

/// What errors put before a bundled pack's name. It also tells such a pack from a file.
const BUNDLED: &str = "the bundled pack ";

/// The bundled pack called `name`.
pub fn pack(name: &str) -> Option<Text> {
    let &(name, _, text) = PACKS.iter().find(|pack| same(pack.0, name))?;
    Some(Text { name: format!("{BUNDLED}{name}"), text: text.into() })
}

/// What a pack can hold: each key, and one of its entries.
pub const CONTENTS: [(&str, &str); 6] = [
    ("characters", "ready character"),
    ("offerings", "offering"),
    ("techniques", "technique"),
    ("omens", "omen"),
    ("complications", "complication"),
    ("effects", "effect"),
];

/// Whether a file has a pack's content and could not be meant as a scene.
pub fn is_pack(text: &Text) -> Result<bool, Error> {
    let document = Document::parse(text)?;
    let has = |key| document.whole().peek(key).is_some();
    let defines_complications = document.whole().peek("complications").is_some_and(|field| field.is_table());
    Ok(!has("objectives") && (defines_complications || !has("characters") && CONTENTS.iter().any(|kind| has(kind.0))))
}

/// The game of a pack that does not name one, by what it holds.
pub fn game_of_pack(text: &Text) -> Option<Rules> {
    let document = Document::parse(text).ok()?;
    let whole = document.whole();
    let characters = whole.peek("characters").filter(Field::is_table).map(|all| all.entries(usize::MAX));
    let is_war = whole.peek("effects").is_some() || characters.iter().flatten().any(|one| one.peek("side").is_some());
    whole.peek("rules").is_none().then_some(if is_war { Rules::War } else { Rules::Intrigue })
}

/// The pack that every scene of a game has without naming it.
pub fn core_pack(rules: Rules) -> &'static Text {
    match rules {
        Rules::Intrigue => &veilkeep_intrigue::CORE_PACK,
        Rules::War => &veilkeep_war::CORE_PACK,
    }
}

/// The text of the bundled scene called `name`.
pub fn example(name: &str) -> Result<&'static str, Error> {
    let hint = || did_you_mean(name, EXAMPLES.iter().map(|example| example.0));
    let found = EXAMPLES.iter().find(|example| same(example.0, name));
    found.map(|example| example.2).ok_or_else(|| Error::Input(format!("There is no example `{name}`.{}", hint())))
}

/// Where the packs that a scene names are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// Among the bundled ones only, for text that is in no folder.
    Bundled,
    /// Beside the file, whose name is its path, and then among the bundled ones.
    Beside,
}

impl Shelf {
    /// What [`Sources`](veilkeep_engine::Sources) finds packs with.
    pub fn finder(self) -> impl Finder {
        move |name: &str, named_in: &Text| self.find(name, named_in)
    }

    fn find(self, name: &str, named_in: &Text) -> Result<Text, Error> {
        let hint = || did_you_mean(name, PACKS.iter().map(|pack| pack.0));
        if self == Self::Bundled || named_in.name.starts_with(BUNDLED) {
            return pack(name).ok_or_else(|| Error::Input(format!("There is no bundled pack `{name}`.{}", hint())));
        }
        let path = Path::new(&named_in.name).with_file_name("").join(name);
        let path = if path.extension().is_some() { path } else { path.with_extension("toml") };
        // A file that names itself means the bundled pack, as a `spirits.toml` that adds to ours does.
        let is_other_file = path.exists() && path != Path::new(&named_in.name);
        match pack(name).filter(|_| !is_other_file) {
            Some(bundled) => Ok(bundled),
            None => read_text(&path, MAX_FILE_BYTES).map_err(|why| {
                if path.exists() { why } else { Error::Input(format!("{why} Nor is it a bundled pack.{}", hint())) }
            }),
        }
    }
}
