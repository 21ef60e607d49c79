//! The scenes and packs inside the binary, and where a pack's name leads.

use std::path::Path;

use veilkeep_engine::{Error, Finder, MAX_FILE_BYTES, Text, did_you_mean, same};

use crate::scene::read_text;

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
