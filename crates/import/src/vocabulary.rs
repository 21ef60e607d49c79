//! The game's words in English, French, Spanish and German. Each is written as its [`slug`].

use veilkeep_engine::Keyword;
use veilkeep_intrigue::{Ring, Skill, TraitKind};

use crate::ids::slug;

/// The member that `name` is the English word for, or one of the `others` of.
fn translate<K: Keyword>(name: &str, others: fn(K) -> &'static str) -> Option<K> {
    K::named(name).or_else(|| {
        let word = slug(name);
        K::ALL.iter().copied().find(|&member| member.word() == word || has(others(member), &word))
    })
}

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

pub fn ring(name: &str) -> Option<Ring> {
    translate(name, |ring| match ring {
        Ring::Air => "aire luft",
        Ring::Earth => "terre tierra erde erd",
        Ring::Fire => "feu fuego feuer",
        Ring::Water => "eau agua wasser",
        Ring::Void => "vide vacio leere leeren",
    })
}

pub fn skill(name: &str) -> Option<Skill> {
    // In "Martial Arts [Melee]" the bracket tells the three apart.
    let name = name.rsplit_once(['[', '(']).map_or(name, |(_, kind)| kind);
    translate(name, |skill| match skill {
        Skill::Aesthetics => "esthetique estetica asthetik",
        Skill::Composition => "composicion komposition",
        Skill::Design => "stylisme diseno",
        Skill::Smithing => "forge herreria schmiedekunst",
        Skill::Fitness => "forme aptitud-fisica",
        Skill::Melee => "corps-a-corps armas-cuerpo-a-cuerpo nahkampf",
        Skill::Ranged => "a-distance armas-a-distancia fernkampf",
        Skill::Unarmed => "mains-nues combate-sin-armas unbewaffnet",
        Skill::Meditation => "meditacion",
        Skill::Tactics => "tactique estrategia taktiken",
        Skill::Culture => "cultura kultur",
        Skill::Government => "gouvernement gobierno regierung",
        Skill::Medicine => "medecine medicina medizin",
        Skill::Sentiment => "sentimiento stimmung",
        Skill::Theology => "theologie teologia",
        Skill::Command => "commandement mando befehlen",
        Skill::Courtesy => "courtoisie cortesia hoflichkeit",
        Skill::Games => "jeux pasatiempos spiele",
        Skill::Performance => "representation interpretacion darbietung",
        Skill::Commerce => "comercio handel",
        Skill::Labor => "travaux-fermiers trabajo-manual arbeit",
        Skill::Seafaring => "connaissances-maritimes navegacion seefahrt",
        Skill::Skulduggery => "magouille actividad-criminal hinterlist",
        Skill::Survival => "survie supervivencia uberleben",
    })
}

pub fn trait_kind(name: &str) -> Option<TraitKind> {
    translate(name, |kind| match kind {
        TraitKind::Distinction => "distinctions distincion distinciones auszeichnung auszeichnungen",
        TraitKind::Adversity => "adversities adversite adversites adversidad adversidades widrigkeit widrigkeiten",
        TraitKind::Passion => "passions pasion pasiones leidenschaft leidenschaften",
        TraitKind::Anxiety => "anxieties anxiete anxietes ansiedad ansiedades angst angste",
    })
}

pub fn is_weapon(kind: &str) -> bool {
    has("weapon arme arma waffe", &slug(kind))
}

pub fn is_sacred(quality: &str) -> bool {
    has("sacred sacre sagrada sagrado heilig", &slug(quality))
}

pub fn is_unholy(quality: &str) -> bool {
    has("unholy impie impia impio unheilig", &slug(quality))
}

/// Whether it is the Iuchi Meishōdō Master school. Every language keeps that word, but some files mangle its macrons.
pub fn is_school_of_names(school: &str) -> bool {
    slug(school).contains("meish")
}

pub fn is_student_of_names(title: &str) -> bool {
    slug(title).contains("student-of-names")
}

/// Whether it is that school's ability, or the one that finishing Student of Names gives.
pub fn is_ability_of_names(ability: &str) -> bool {
    let name = slug(ability);
    let ways = ["way-of-names", "oie-des-noms", "senda-de-los-nombres", "weg-der-namen"];
    ways.iter().any(|way| name.ends_with(way)) || (name.contains("meish") && name.contains("secret"))
}

/// The TN changes of the five common demeanors.
pub fn demeanor(name: &str) -> Option<&'static [(Ring, i32)]> {
    Some(match slug(name).as_str() {
        "ambitious" => &[(Ring::Fire, 2), (Ring::Water, -2)],
        "assertive" => &[(Ring::Earth, 2), (Ring::Air, -2)],
        "detached" => &[(Ring::Earth, 1), (Ring::Fire, 1), (Ring::Void, -2)],
        "gruff" => &[(Ring::Water, 2), (Ring::Earth, -2)],
        "shrewd" => &[(Ring::Air, 2), (Ring::Fire, -2)],
        _ => return None,
    })
}
