//! The JSON Schema of what `load` reads.

use serde_json::Value;
use veilkeep_engine::Keyword;
use veilkeep_engine::schema::{
    Files, Key, Shape, defined, each, entrance_keys, flag, group, id_in, identity_keys, key, keyword, keyword_or, need,
    number, prose, table, text, words,
};

use crate::Intrigue;
use crate::command::Ground;
use crate::dice::Face;
use crate::objective::Kind;
use crate::setup::{Conflict, HouseRule, Mark, Place, Start};
use crate::sheet::{Attribute, Nature, Ring, Skill, SkillGroup, TraitKind, range};
use crate::state::{ActionType, Condition};
use crate::technique::{MAX_EFFECTS, On};

/// The JSON Schema of a scene file, as [`veilkeep_engine::schema`] describes it.
pub fn schema() -> Value {
    let files = Files {
        scene: scene_keys(),
        pack: vec![key(
            "complications",
            "Complications",
            defined("complication").by_id(),
            "Third parties who can join a scene.",
        )],
        shared: vec![
            key("techniques", "Techniques", defined("technique").by_id(), "What each technique does."),
            key("offerings", "Offerings", defined("offering").by_id(), "Items that anyone can hold by id alone."),
            key("omens", "Omens", defined("omen").list(), "Lines of foreshadowing.").under("Words"),
        ],
        character: [sheet_keys(), state_keys(), entrance_keys()].concat(),
        needed_if_new: vec!["rings"],
        definitions: vec![
            ("item", item()),
            ("learned", learned()),
            ("objective", objective()),
            ("technique", technique()),
            ("effect", effect()),
            ("offering", offering()),
            ("omen", omen()),
            ("complication", complication()),
        ],
    };
    files.schema::<Intrigue>()
}

fn scene_keys() -> Vec<Key> {
    let house_rule = |rule: &HouseRule| {
        let description = match rule {
            HouseRule::PactCombatPlusTwo => "A pact's 2 is added to the combat rank before the ranks are compared.",
            HouseRule::DispelHostVigilance => "A host who helps to dispel adds their own vigilance, not the spirit's.",
            HouseRule::CompelResets => "A failed resist clears the rising TN of resisting Compel.",
            HouseRule::OpportunitiesOnEnticeOnly => "The five opportunities against spirits are open on Entice alone.",
        };
        key(rule.word(), &rule.title(), flag(false), description)
    };
    let ground = table(each::<Ring>(&keyword_or(Ground::Ordinary), "How the ground lies for {}."));
    vec![
        key("objectives", "Objectives", defined("objective").by_id(), "What everyone is trying to bring about."),
        key("start", "Start", keyword_or(Start::Open), "How the spirit is met."),
        key(
            "conflict",
            "Conflict",
            keyword_or(Conflict::Intrigue),
            "In a duel or a skirmish, spirits start Attacking.",
        )
        .under("Setting"),
        key("place", "Place", keyword::<Place>(), "The kind of place, which picks the omens."),
        key("domain", "Domain", text(), "Where the scene is. A pact's boon works when this is its domain."),
        key("ground", "Ground", ground, "The elements that are hallowed or imbalanced here.").under("Setting"),
        key("barrier", "Barrier", flag(false), "A Threshold Barrier is up.").under("Setting"),
        key(
            "complications",
            "Complications",
            id_in("complications").list(),
            "Third parties who are there from the start.",
        ),
        key("house_rules", "House rules", table(HouseRule::ALL.iter().map(house_rule)), "Other readings of the rules.")
            .under("Setting"),
    ]
}

/// The keys that a complication has too.
fn sheet_keys() -> Vec<Key> {
    let (rank, amount, social) = (|| number(range::RANK), || number(range::AMOUNT), || number(range::SOCIAL));
    let skills = [
        group("Skills", each::<Skill>(&number(range::SKILL), "Ranks in {}. Without any, those of its group.")),
        group("An NPC's groups", each::<SkillGroup>(&number(range::SKILL), "An NPC's ranks in every {} skill.")),
    ];
    let ranks = table([
        key("combat", "Combat", rank().default(0), "Their conflict rank in a fight."),
        key("intrigue", "Intrigue", rank().default(0), "Their conflict rank in an intrigue."),
    ]);
    let demeanor = table(each::<Ring>(&number(range::MODIFIER).default(0), "The TN change for someone who uses {}."));
    let keys = vec![
        key("kind", "Kind", keyword_or(Nature::Mortal), "A mortal or a spirit."),
        key(
            "rings",
            "Rings",
            table(each::<Ring>(&number(range::RING).default(1), "The {} ring.")),
            "Their five rings.",
        ),
        key("skills", "Skills", table(skills.concat()), "Skills, or an NPC's groups."),
        key("ranks", "Conflict ranks", ranks, "What objectives against them are measured by.").under("Numbers"),
        key("composure", "Composure", amount().or(words(["unlimited"])), "Replaces the formula.").under("Numbers"),
        key("endurance", "Endurance", amount(), "Replaces the formula.").under("Numbers"),
        key("focus", "Focus", amount(), "Replaces the formula.").under("Numbers"),
        key("vigilance", "Vigilance", amount(), "Replaces the formula.").under("Numbers"),
        key("demeanor", "Demeanor", demeanor, "TN changes for Social checks against them, by the roller's ring.")
            .under("Numbers"),
        key("status", "Status", social(), "With none, Persuade has no discount.").under("Numbers"),
        key("honor", "Honor", social(), "Their honor attribute.").under("Numbers"),
        key("glory", "Glory", social(), "Their glory attribute.").under("Numbers"),
        key("school_rank", "School rank", rank().default(1), "Their rank in their school.").under("Numbers"),
        key("minion", "Minion", flag(false), "A minion has no Void points.").under("Abilities"),
        key("prepared", "Prepared", flag(true), "They expected the conflict, which counts for initiative.")
            .under("In this scene"),
        key("way_of_names", "Way of Names", flag(false), "They can Compel, learn true names and make talismans.")
            .under("Abilities"),
        key(
            "traits",
            "Traits",
            keyword::<TraitKind>().by_id(),
            "Advantages and disadvantages. Name one on a check to apply it.",
        )
        .under("Abilities"),
        key(
            "learned",
            "Learned techniques",
            defined("learned").by_id(),
            "Techniques on their sheet, usable once one with the id is defined.",
        )
        .under("Abilities"),
        key("elements", "Elements", keyword::<Ring>().list(), "The elements that a spirit belongs to.").under("Spirit"),
        key("tainted", "Tainted", flag(false), "A spirit of the Shadowlands.").under("Spirit"),
        key("ghost", "Ghost", flag(false), "A spirit of the dead, whom Void reaches.").under("Spirit"),
        key("place_of_power", "Place of power", flag(true), "The spirit is in its place of power.").under("Spirit"),
        key("guise", "Guise", text(), "What a veiled spirit is called.").under("Spirit"),
        key("true_name", "True name", text(), "The name that lets it be Compelled.").under("Spirit"),
        key("domain", "Domain", text(), "The land that a pact with it starts with.").under("Spirit"),
        key("terms", "Terms", prose(), "What a pact with it asks.").under("Spirit"),
        key("wish", "Wish", prose(), "What the spirit wants.").under("Spirit"),
        key("haunts", "Haunts", keyword::<Place>().list(), "The kinds of place where the spirit is found.")
            .under("Spirit"),
        key("notes", "Notes", prose(), "For the GM's eyes.").under("Words"),
    ];
    [identity_keys(), keys].concat()
}

fn state_keys() -> Vec<Key> {
    let someone = || id_in("characters");
    vec![
        key("techniques", "Techniques", id_in("techniques").list(), "The defined techniques that they know.")
            .under("Abilities"),
        key("favours", "Favours", id_in("offerings").list(), "The offerings that the spirit likes.").under("Spirit"),
        key("items", "Items", defined("item").by_id().with("x-ref", "offerings"), "What they carry."),
        key("stance", "Stance", keyword::<Ring>(), "Without one, their highest ring.").under("In this scene"),
        key("strife", "Strife", number(range::AMOUNT).default(0), "Above their composure, they are Compromised.")
            .under("In this scene"),
        key("fatigue", "Fatigue", number(range::AMOUNT).default(0), "The fatigue that they start with.")
            .under("In this scene"),
        key(
            "void_points",
            "Void points",
            number(range::RING),
            "At most their Void ring. Without any, half of it, rounded up.",
        )
        .under("In this scene"),
        key("conditions", "Conditions", keyword::<Condition>().list(), "The conditions that they start with.")
            .under("In this scene"),
        key("taint", "Taint", keyword::<Ring>().list(), "Their Tainted rings.").under("In this scene"),
        key("knows_names", "True names known", someone().list(), "Spirits whose true names they know.")
            .under("In this scene"),
        key("cursed_by", "Cursed by", someone().list(), "Spirits who have cursed them.").under("In this scene"),
        key("possessed_by", "Possessed by", someone(), "The spirit whose host they are.").under("In this scene"),
    ]
}

fn name() -> Key {
    key("name", "Name", text(), "What it is called. Without one, its id.")
}

fn sacred() -> Key {
    key("sacred", "Sacred", flag(false), "It has the Sacred quality.").under("More")
}

fn item() -> Shape {
    table([
        name(),
        key("rarity", "Rarity", number(range::RARITY), "It needs one to be offered."),
        key("quantity", "Quantity", number(range::AMOUNT).default(1), "How many they have.").under("More"),
        sacred(),
        key("unholy", "Unholy", flag(false), "It has the Unholy quality.").under("More"),
    ])
}

fn offering() -> Shape {
    table([name(), need("rarity", "Rarity", number(range::RARITY), "What it is worth to a spirit."), sacred()])
}

fn learned() -> Shape {
    table([
        name(),
        key("type", "Type", text(), "Such as shuji, kata or ritual."),
        key("ring", "Ring", keyword::<Ring>(), "The ring that the sheet gives it."),
        key("rank", "Rank", number(range::RANK), "The rank that the sheet gives it."),
    ])
}

fn objective() -> Shape {
    let invocation = table([
        key("name", "Name", text(), "What the invocation is called."),
        need("rank", "Rank", number(1..=*range::RANK.end()), "The invocation's rank."),
        key("ring", "Ring", keyword::<Ring>(), "Its element, which mahō needs."),
        key("maho", "Mahō", flag(false), "It is blood magic."),
    ]);
    table([
        need("kind", "Kind", keyword::<Kind>(), "What completing it does."),
        key("target", "Target", id_in("characters"), "Needed by all kinds but offering, rumor and custom."),
        need("pursuers", "Pursuers", id_in("characters").list(), "With none, it waits for someone to `pursue` it."),
        key("text", "Text", text(), "What to call it."),
        key("momentum", "Momentum", number(range::AMOUNT).default(0), "A head start."),
        key("difficulty", "Difficulty", number(range::AMOUNT), "Replaces the formula. A custom objective needs one."),
        key("object", "Object", id_in("items"), "The item that a seal uses.").under("More"),
        key("invocation", "Invocation", invocation.or(words(["miracle"])), "What an invoke objective asks for.")
            .under("More"),
        key(
            "facts",
            "Facts",
            text().list().with("maxItems", 3),
            "What discern reveals, in place of demeanor and objective.",
        )
        .under("More"),
        key("revealed", "Revealed", flag(false), "The players know of it and its difficulty."),
        key("waive", "Waive", flag(false), "Allows it although a rule on who can take it says no.").under("More"),
    ])
}

fn technique() -> Shape {
    table([
        name(),
        need("skill", "Skill", keyword::<Skill>(), "The skill that it rolls."),
        need("tn", "TN", number(range::TN).or(keyword::<Attribute>()), "A number, or an attribute of the target."),
        key("ring", "Ring", keyword::<Ring>(), "The stance that it needs, if any."),
        key("types", "Action types", keyword::<ActionType>().list().default(["scheme"]), "What sort of action it is.")
            .under("More"),
        key("targets", "Targets", number(0..=7).default(1), "The most targets that it takes.").under("More"),
        key(
            "effects",
            "Effects",
            defined("effect").list().with("maxItems", MAX_EFFECTS),
            "What a success, or its opportunities, bring.",
        ),
    ])
}

fn effect() -> Shape {
    let change = || number(range::MODIFIER);
    let faces = Face::ALL.iter().filter(|face| !face.explodes()).map(|face| face.word());
    let does = vec![
        key("momentum", "Momentum", change(), "Momentum gained."),
        key("strife", "Strife", change(), "Strife given, or taken away."),
        key("tn", "TN", change(), "A change to the TN of checks."),
        key("condition", "Condition", keyword::<Condition>(), "A condition given."),
        key("die", "Kept die", words(faces), "A kept die, set to this face."),
        key("rerolls", "Rerolls", number(1..=10), "Dice that may be rerolled."),
        key("void_point", "Void point", flag(false), "A Void point gained."),
        key("note", "Note", text(), "A line for the log, for the GM to apply."),
    ];
    let how = vec![
        key(
            "on",
            "On",
            keyword::<On>(),
            "Who gets it. Strife and conditions go to the target unless this says otherwise.",
        ),
        key("per_bonus", "Per bonus", number(1..=10), "Adds 1 for each this many bonus successes."),
        key("rounds", "Rounds", number(1..=99), "How long it lasts, counting this round."),
        key("option", "Option", text(), "The word that `spend` buys it with. Without one, a success brings it."),
        key("cost", "Cost", number(1..=20).default(1), "The opportunities that the option costs."),
    ];
    let effect = table(
        [
            group("What it does", does),
            group("A change to", each::<Attribute>(&change(), "A change to {}.")),
            group("How", how),
        ]
        .concat(),
    );
    effect.with("description", "Each effect does exactly one thing.")
}

fn omen() -> Shape {
    table([
        need("text", "Text", prose(), "What the characters notice."),
        key("element", "Element", keyword::<Ring>(), "The element that it suits. Without one, any."),
        key("place", "Place", keyword::<Place>(), "The place that it suits. Without one, any."),
    ])
}

fn complication() -> Shape {
    let own = vec![
        need("wants", "Wants", text(), "Their objective, in words."),
        need("difficulty", "Difficulty", number(range::AMOUNT), "The momentum that it takes."),
        key("works_on", "Works on", keyword_or(Mark::Spirit), "Whom they try to sway."),
    ];
    table([own, sheet_keys()].concat())
}
