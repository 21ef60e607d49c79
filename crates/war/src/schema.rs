//! The JSON Schema of what `load` reads.

use serde_json::Value;
use veilkeep_engine::Keyword;
use veilkeep_engine::schema::{
    Files, Key, Shape, decimal, defined, each, entrance_keys, flag, group, id_in, identity_keys, key, keyword,
    keyword_or, need, number, table, text, words,
};

use crate::War;
use crate::effect::{Duration, Form, Kind, MAX_AMOUNT, Targets};
use crate::range::DEFAULT_RANGE;
use crate::sheet::{Attribute, HouseRule, NATURAL, Side, TIER, TOKENS};
use crate::state::MAX_INCHES;

/// The JSON Schema of a scene file, as [`veilkeep_engine::schema`] describes it.
pub fn schema() -> Value {
    let house_rule = |rule: &HouseRule| {
        let description = match rule {
            HouseRule::AdjustByPips => "An Adjustment moves a die by one pip, not to the next band.",
            HouseRule::AdjustOneForOne => "Each point of the gap in a Resist Check gives one Adjustment.",
        };
        key(rule.word(), &rule.title(), flag(false), description)
    };
    let recovery = number(0..=MAX_AMOUNT).or(words(["full"])).default(0);
    let files = Files {
        scene: vec![
            key("recovery", "Recovery", recovery, "How much of each kind of Wear from earlier scenes has healed.")
                .under("Setting"),
            key(
                "house_rules",
                "House rules",
                table(HouseRule::ALL.iter().map(house_rule)),
                "Other readings of the rules.",
            )
            .under("Setting"),
        ],
        pack: Vec::new(),
        shared: vec![key(
            "effects",
            "Effects",
            defined("effect").by_id(),
            "Each replaces any earlier one with its id.",
        )],
        character: character_keys(),
        needed_if_new: ["side"].into_iter().chain(Attribute::ALL.iter().map(|attribute| attribute.word())).collect(),
        definitions: vec![("effect", effect()), ("version", version())],
    };
    files.schema::<War>()
}

/// A table of the attributes that Wear lowers.
fn worn(shape: &Shape, description: &str) -> Shape {
    let wears = |key: &Key| Attribute::named(key.name()).is_some_and(Attribute::wears);
    table(each::<Attribute>(shape, description).into_iter().filter(wears))
}

fn character_keys() -> Vec<Key> {
    let point = decimal(-MAX_INCHES..=MAX_INCHES).list().with("minItems", 2).with("maxItems", 3).default([0, 0]);
    let nature = vec![
        key("side", "Side", keyword::<Side>(), "Whom they fight for."),
        key("tier", "Tier", number(TIER).default(1), "They can use every version of an effect up to it."),
        key("ministering", "Ministering", flag(false), "They can use effects."),
    ];
    let state = vec![
        key("knows", "Knows", id_in("effects").list(), "The effects that they know."),
        key("at", "Position", point, "Inches across and down. A third number is height."),
        key("inspiration", "Inspiration", number(TOKENS), "Without any: by Tier for a player's character, else 0.")
            .under("In this scene"),
        key("wear", "Wear", worn(&number(0..=MAX_AMOUNT).default(0), "Wear to {}."), "The Wear that they start with.")
            .under("In this scene"),
        key("exertion", "Exertion", number(NATURAL).default(0), "The Exertion that they start with.")
            .under("In this scene"),
        key("conditions", "Conditions", text().list(), "Words such as bound.").under("In this scene"),
        key("trained_eye", "Trained Eye", id_in("characters"), "Whom they keep a Trained Eye on.")
            .under("In this scene"),
        key("indistinct", "Indistinct", flag(false), "They cannot be told from others.").under("In this scene"),
    ];
    [identity_keys(), nature, each::<Attribute>(&number(NATURAL), "Their Natural {}."), state, entrance_keys()].concat()
}

fn effect() -> Shape {
    let inches = || decimal(0.0..=MAX_INCHES);
    table([
        need("kind", "Kind", keyword::<Kind>(), "What sort of effect it is."),
        need("duration", "Duration", keyword::<Duration>(), "Whether it holds its Allotment until it is ended."),
        key("form", "Form", keyword_or(Form::Affecting), "Whether it acts on Targets or makes something appear.")
            .under("More"),
        key(
            "targets",
            "Targets",
            keyword::<Targets>(),
            "Whom it reaches. Without this: chosen, or self for a self effect.",
        ),
        key(
            "resist",
            "Resisted with",
            keyword::<Attribute>(),
            "A resistible effect needs one. Without one there is no Check.",
        ),
        key("range", "Range", inches().default(DEFAULT_RANGE), "In inches."),
        key("thrown", "Thrown", inches(), "How far it can be thrown, after which Range is from where it lies.")
            .under("More"),
        key("family", "Family", text(), "The Family that it belongs to.").under("More"),
        key("stand_in", "Stand-in", flag(false), "Its numbers are not the book's."),
        need("versions", "Versions", defined("version").list().with("minItems", 1), "One for each Tier that it has."),
    ])
}

fn version() -> Shape {
    let written = |examples: [&str; 2]| number(0..=MAX_AMOUNT).or(text().with("examples", examples));
    let amount = written(["6(2)", "resolve/10"]);
    let any =
        || table(group("Attributes", each::<Attribute>(&amount, "An amount of {}, such as 5, 6(2) or resolve/10.")));
    let wearable = || worn(&amount, "An amount of {}, such as 5, 6(2) or resolve/10.");
    let cancels = table([need("tier", "Up to Tier", number(TIER), "The highest Tier that it removes.")]);
    table([
        key("tier", "Tier", number(TIER).default(1), "The Tier that this version needs."),
        key("name", "Name", text(), "Without one, the first version's name."),
        need(
            "allotment",
            "Allotment",
            written(["12/7", "10-40"]),
            "A number, Compounding such as 12/7, or Variable such as 10-40.",
        ),
        key("increase", "Increase", any(), "Raises attributes for as long as it lasts.").under("What it does"),
        key("decrease", "Decrease", any(), "Lowers attributes for as long as it lasts.").under("What it does"),
        key("wear", "Wear", wearable(), "The Wear that it deals.").under("What it does"),
        key("restore", "Restore", wearable(), "The Wear that it heals.").under("What it does"),
        key("falter", "Falter", amount.clone(), "The Falter that it deals.").under("What it does"),
        key("slow", "Slow", amount.clone(), "Speed lost while it lasts.").under("What it does"),
        key("condition", "Condition", text(), "A word such as bound. What it forbids is the Host's to apply.")
            .under("What it does"),
        key("cancels", "Cancels", cancels, "Removes the other side's effects on the Target.").under("What it does"),
        key("lifts", "Lifts", text().list(), "Conditions, falter or slow to remove, from sources up to its Tier.")
            .under("What it does"),
        key("blocks", "Blocks", number(0..=99).default(0), "For how many Cycles what it lifts stays off.")
            .under("What it does"),
    ])
}
