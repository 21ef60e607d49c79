//! The party's file, cleared of any encounter, and the writing of a plot into it.

use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};
use veilkeep_engine::edit::{self, section, set, spelt};
use veilkeep_engine::{Document, Error, Game, Keyword, Sources, Text, did_you_mean, fold, numbered, same};
use veilkeep_intrigue::{Intrigue, Place};

use super::Party;
use super::plot::{Plot, Spirit};
use crate::content::Shelf;
use crate::games::Rules;

/// The keys of an old encounter that a plot does not write over.
const CLEARED: [&str; 7] = ["start", "conflict", "ground", "barrier", "objectives", "lessons", "omens"];

/// No spirit is a match for more, and the search for one is slow.
const MAX_PARTY: usize = 24;

const WISH: &str = "Its wish: ";
const OMEN: &str = "An omen: ";

/// One of the party.
#[derive(Clone)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub possessed: bool,
}

/// A scene that lacks only its plot.
pub struct Draft {
    document: DocumentMut,
    /// The ids of the characters kept.
    cast: Vec<String>,
    /// Whether the GM gave it a title, and the lines of its notes that are theirs.
    titled: bool,
    notes: Vec<String>,
    pub party: Vec<Member>,
    /// The GM's own choice.
    pub spirit: Option<Spirit>,
    pub place: String,
    /// The id of the party's objective.
    pub aim: String,
    /// The party's own packs, and those that a plot draws on.
    pub packs: Vec<Text>,
}

/// The characters of the party's file, as the game has them.
fn read_cast(file: &Text, shelf: Shelf, earlier: &[Intrigue]) -> Result<Vec<(String, Json)>, Error> {
    let rules = Document::parse(file)?.whole().peek("rules").and_then(|rules| Rules::named(rules.as_text()?));
    if rules == Some(Rules::War) {
        return Err(Error::Input(format!("The generator makes Otherworldly Encounters, and {} is a War.", file.name)));
    }
    let sources = Sources::with_packs(file.clone(), shelf.finder())?;
    let state = veilkeep_engine::Table::<Intrigue>::open(&sources, earlier, 0)?.game().json();
    Ok(state["characters"].as_object().cloned().into_iter().flatten().collect())
}

fn own_spirit(cast: &[(String, Json)], wanted: &str, file: &Text) -> Result<Spirit, Error> {
    let spirits = || cast.iter().filter(|(_, one)| one["kind"] == "spirit");
    let Some((id, one)) = spirits().find(|(id, _)| same(id, wanted)) else {
        let hint = did_you_mean(wanted, spirits().map(|(id, _)| id));
        return Err(Error::Input(format!("There is no spirit `{wanted}` in {}.{hint}", file.name)));
    };
    let [name, wish, domain] = ["name", "wish", "domain"].map(|key| one[key].as_str().unwrap_or_default().into());
    Ok(Spirit { id: id.clone(), name, wish, domain, tainted: one["tainted"] == true })
}

impl Draft {
    pub fn new(&Party { ref file, shelf, earlier, spirit, in_place }: &Party<'_>, place: &str) -> Result<Self, Error> {
        let Some(place) = Place::named(place) else {
            let hint = did_you_mean(place, Place::ALL.iter().map(|place| place.word()));
            return Err(Error::Input(format!("There is no place `{place}`.{hint}")));
        };
        let mut document = edit::open(&Text { name: file.name.clone(), text: file.text.replace("\r\n", "\n") })?;
        let mut party = read_cast(file, shelf, earlier)?;
        let spirit = spirit.map(|id| own_spirit(&party, id, file)).transpose()?;
        let top = document.as_table_mut();
        let written = |key| edit::get(top, key).and_then(Item::as_str).filter(|_| in_place).unwrap_or_default();
        // An earlier proposal's title and notes were not the GM's.
        let titled = !written("title").is_empty() && party.iter().all(|(_, one)| one["name"] != written("title"));
        let is_ours = |line: &&str| ["The party ", WISH, OMEN].iter().any(|opening| line.starts_with(opening));
        let notes = written("notes").lines().filter(|line| !is_ours(line)).map(Into::into).collect();
        for key in CLEARED.iter().filter(|key| !(in_place && ["omens", "lessons"].contains(key))) {
            top.remove(&spelt(top, key));
        }
        set(top, "rules", Intrigue::RULES);
        add_packs(top);

        let characters = section(top, "characters");
        party.retain(|(id, one)| one["kind"] == "mortal" && one["present"] == true && characters.contains_key(id));
        if party.iter().any(|(_, one)| one["player"] == true) {
            party.retain(|(_, one)| one["player"] == true);
        } else {
            party.iter().for_each(|(id, _)| set(section(characters, id), "player", true));
        }
        if party.is_empty() {
            return Err(Error::Input(format!("There is no mortal in {} to make a party of.", file.name)));
        }
        if party.len() > MAX_PARTY {
            let size = party.len();
            return Err(Error::Input(format!(
                "The generator takes a party of at most {MAX_PARTY}, and {} has {size}.",
                file.name
            )));
        }
        let cast = keep_party(characters, &party, spirit.as_ref(), in_place);
        let member = |(id, one): (String, Json)| Member {
            name: one["name"].as_str().unwrap_or(&id).into(),
            possessed: one["possessed_by"].is_string(),
            id,
        };
        let scene = Text { name: file.name.clone(), text: document.to_string() };
        Ok(Self {
            packs: Sources::with_packs(scene, shelf.finder())?.packs,
            party: party.into_iter().map(member).collect(),
            place: place.word().into(),
            aim: free(&cast, "aim"),
            document,
            cast,
            spirit,
            titled,
            notes,
        })
    }

    /// The scene file for `plot`.
    pub fn write(&self, plot: &Plot, omens: &[String]) -> String {
        let (mut document, spirit) = (self.document.clone(), &plot.spirit);
        let top = document.as_table_mut();
        let mut notes = [self.notes.clone(), vec![plot.premise()]].concat();
        notes.extend((!spirit.wish.is_empty()).then(|| format!("{WISH}{}", spirit.wish)));
        notes.extend(omens.iter().map(|omen| format!("{OMEN}{omen}")));
        if !self.titled {
            set(top, "title", &spirit.name);
        }
        set(top, "notes", notes.join("\n") + "\n");
        set(top, "place", &self.place);
        set(top, "domain", &spirit.domain);
        set(top, "complications", Array::from_iter([plot.complication.0]));

        let id = if self.spirit.is_some() { spirit.id.clone() } else { free(&self.cast, &spirit.id) };
        let character = section(section(top, "characters"), &id);
        if self.spirit.is_some() {
            set(character, "present", true);
        } else {
            set(character, "like", &spirit.id);
            // What the forecast saw is this spirit, and not one of its name that a campaign has sealed or bargained with.
            set(character, "fresh", true);
        }

        let aim = section(section(top, "objectives"), &self.aim);
        set(aim, "kind", plot.aim);
        set(aim, "target", &id);
        set(aim, "pursuers", self.party.iter().map(|member| &member.id).collect::<Array>());
        set(aim, "revealed", true);
        match plot.need {
            // A head start leaves the formula at work, but a bar that opens half full looks absurd.
            Some((need, formula)) if need > formula || 2 * need <= formula => set(aim, "difficulty", i64::from(need)),
            Some((need, formula)) if need < formula => set(aim, "momentum", i64::from(formula - need)),
            _ => {}
        }
        let threat = section(section(top, "objectives"), &free(&self.cast, "threat"));
        set(threat, "kind", plot.threat.0);
        set(threat, "target", &plot.threat.1.id);
        set(threat, "pursuers", Array::from_iter([&id]));
        document.to_string()
    }
}

fn free(cast: &[String], wanted: &str) -> String {
    numbered(wanted, |id| cast.iter().any(|taken| same(taken, id)))
}

/// Names the packs that a plot draws on, ahead of the party's own so that those still override them.
fn add_packs(top: &mut Table) {
    let named: Vec<String> = match top.get(&spelt(top, "packs")).and_then(Item::as_value) {
        Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).map(Into::into).collect(),
        lone => lone.and_then(Value::as_str).map(Into::into).into_iter().collect(),
    };
    let missing = ["spirits", "omens"].into_iter().filter(|pack| !named.iter().any(|name| same(name, pack)));
    set(top, "packs", missing.chain(named.iter().map(String::as_str)).collect::<Array>());
}

/// Leaves the party and the chosen `spirit` on stage, and gives the ids kept. Spirits that the party is tied to wait
/// offstage, as `in_place` does anyone whom a pack could not give again.
fn keep_party(
    characters: &mut dyn TableLike,
    party: &[(String, Json)],
    spirit: Option<&Spirit>,
    in_place: bool,
) -> Vec<String> {
    let ties = party.iter().flat_map(|(_, one)| ["knows_names", "cursed_by", "possessed_by"].map(|key| &one[key]));
    let ties = ties.flat_map(|tie| tie.as_array().map_or(std::slice::from_ref(tie), Vec::as_slice));
    let tied: Vec<String> = ties.filter_map(Json::as_str).map(fold).collect();
    let mut cast: Vec<String> = characters.iter().map(|(id, _)| id.into()).collect();
    for other in cast.iter().filter(|id| {
        party.iter().map(|member| &member.0).chain(spirit.map(|spirit| &spirit.id)).all(|kept| kept != *id)
    }) {
        let is_written = section(characters, other).iter().any(|(key, _)| !["like", "fresh"].contains(&key));
        if tied.contains(&fold(other)) || (in_place && is_written) {
            set(section(characters, other), "present", false);
        } else {
            characters.remove(other);
        }
    }
    cast.retain(|id| characters.contains_key(id));
    cast
}
