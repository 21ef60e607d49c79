//! Plays two served tables that differ in one secret, and finds that no byte sent to a player or the TV differs until
//! the rules reveal it.
//!
//! A move reveals a secret in one of four ways. Such moves are left out, so the two tables must look alike throughout.
//!
//! - It is **told**: the GM's state marks it as known. Each secret below says what that mark is.
//! - It is **felt**: the move changes what is in the open, which `secrecy/open.rs` lists, differently at each table.
//! - It **stands in the way** of a move, at one table only, that the GM makes or that looks legal to its player.
//! - It is **acted on**: `auto`, `omen` or the whole cast's `initiative` goes differently because of it.
//!
//! None of these looks at what players are sent. `SECRECY_RUNS=50` makes a longer run, and `SEED` numbers the first.

mod common;
#[path = "secrecy/open.rs"]
mod open;
#[allow(dead_code, reason = "the conformance test uses the rest")]
#[path = "harness/play.rs"]
mod play;
#[path = "secrecy/pry.rs"]
mod pry;
#[path = "secrecy/twins.rs"]
mod twins;
#[path = "secrecy/unseen.rs"]
mod unseen;

use std::sync::LazyLock;

use common::forms::items;
use serde_json::Value;
use twins::{Secret, is_kept, stored};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

const INTRIGUE: &str = include_str!("fixtures/secret-intrigue.toml");
const WAR: &str = include_str!("fixtures/secret-war.toml");
static VEILED: LazyLock<String> = LazyLock::new(|| INTRIGUE.replace("start = \"open\"", "start = \"veiled\""));
/// The spirit's numbers are revealed, which tells nothing else about it.
static REVEALED: LazyLock<String> =
    LazyLock::new(|| INTRIGUE.replace("vigilance = 2", "vigilance = 2\nrevealed = true"));

fn in_scene(scene: &'static str) -> Secret {
    Secret { scene, edits: &[], asides: &[], told: |_| false, reveal: "" }
}

fn is(facts: &Value, path: &str) -> bool {
    facts.pointer(path).is_some_and(|flag| flag == true)
}

fn knows(facts: &Value, who: &str, fact: &str) -> bool {
    items(&facts["characters"][who]["known"]).contains(&fact.into())
}

fn is_seen(facts: &Value, who: &str) -> bool {
    facts["characters"][who]["hidden"] == false
}

/// Whether the GM has told anything of `who`, a true name included.
fn is_spoken_of(facts: &Value, who: &str) -> bool {
    let mut everyone = facts["characters"].as_object().unwrap().values();
    !items(&facts["characters"][who]["known"]).is_empty()
        || everyone.any(|other| items(&other["knows_names"]).contains(&who.into()))
}

/// A player who takes an objective up is told of it too.
fn is_told_of(facts: &Value, objective: &str) -> bool {
    let objective = &facts["objectives"][objective];
    objective["revealed"] == true || items(&objective["pursuers"]).iter().any(|id| id == "emi" || id == "fumio")
}

/// Declares a test for each secret. Each plays with dice of its own.
macro_rules! secrets {
    ($game:ty: $($name:ident in $scene:expr => { $($field:ident: $value:expr),+ $(,)? })+) => {$(
        #[test]
        fn $name() {
            let salt = stringify!($name).bytes().map(u64::from).sum();
            is_kept::<$game>(Secret { $($field: $value),+, ..in_scene($scene) }, salt);
        }
    )+};
}

secrets! { Intrigue:
    a_true_name in &REVEALED => {
        edits: &[("Red-Under-Snow", "Ash")],
        told: |facts| {
            let names = ["emi", "fumio"].map(|who| items(&facts["characters"][who]["knows_names"]));
            names.concat().contains(&"kitsune".into())
        },
        reveal: "teach emi kitsune",
    }
    a_hidden_objective in INTRIGUE => {
        edits: &[
            ("kind = \"curse\", target = \"emi\"", "kind = \"possession\", target = \"fumio\""),
            ("grudge", "hunger"),
        ],
        told: |facts| is_told_of(facts, "grudge"),
        reveal: "reveal grudge",
    }
    whether_there_is_an_objective in INTRIGUE => {
        edits: &[("tithe = { kind", "# tithe = { kind")],
        told: |facts| is_told_of(facts, "tithe"),
    }
    a_hidden_objectives_momentum in INTRIGUE => {
        edits: &[("momentum = 0, difficulty = 7", "momentum = 3, difficulty = 9")],
        asides: &[["set grudge momentum 1", "set grudge momentum 4"]],
        told: |facts| is_told_of(facts, "grudge"),
        reveal: "reveal grudge",
    }
    the_difficulty_of_the_partys_objective in INTRIGUE => {
        edits: &[("momentum = 1, difficulty = 5", "momentum = 1, difficulty = 11")],
        told: |facts| is(facts, "/objectives/plea/difficulty_revealed"),
        reveal: "reveal plea difficulty",
    }
    a_spirits_vigilance in INTRIGUE => {
        edits: &[("vigilance = 2", "vigilance = 4")],
        told: |facts| knows(facts, "kitsune", "profile"),
        reveal: "reveal kitsune",
    }
    a_spirits_rings_skills_and_ranks in INTRIGUE => {
        edits: &[
            ("fire = 4, water = 1", "fire = 1, water = 5"),
            ("social = 3", "social = 1"),
            ("combat = 4", "combat = 6"),
        ],
        // Reading a demeanor also tells of strife, which follows from the dice.
        told: |facts| knows(facts, "kitsune", "profile") || knows(facts, "kitsune", "demeanor"),
        reveal: "reveal kitsune",
    }
    a_mortals_strife_status_and_items in INTRIGUE => {
        edits: &[
            ("status = 50\nstrife = 1", "status = 10\nstrife = 5"),
            ("coin = { rarity = 3 }", "knife = { rarity = 5 }, fan = {}"),
        ],
        asides: &[["set goro strife 0", "set goro strife 20"]],
        told: |facts| knows(facts, "goro", "profile") || knows(facts, "goro", "demeanor"),
        reveal: "reveal goro",
    }
    a_demeanor in &REVEALED => {
        edits: &[("fire = 2, water = -1", "earth = 1, air = -1")],
        asides: &[["set kitsune demeanor void 1", "set kitsune demeanor void 2"]],
        told: |facts| knows(facts, "kitsune", "demeanor"),
        reveal: "reveal kitsune demeanor",
    }
    a_spirits_terms_and_domain in &REVEALED => {
        edits: &[("Leave the hens.", "Ring the bell."), ("Cedar Hill", "Salt Marsh")],
        told: |facts| {
            knows(facts, "kitsune", "terms") || knows(facts, "kitsune", "domain") || facts["pacts"][0].is_object()
        },
        reveal: "reveal kitsune terms",
    }
    a_spirits_wish_favours_notes_and_learning in &REVEALED => {
        edits: &[
            ("A warm den.", "Revenge."), ("[\"plum-wine\"]", "[\"rice-cake\"]"), ("Fears dogs.", "Lies."),
            ("foxfire = { name = \"Foxfire\"", "mist = { name = \"Mist\""),
        ],
    }
    a_veiled_spirits_name_id_and_sheet in &VEILED => {
        edits: &[
            ("Ninetails", "Old Badger"),
            ("kitsune", "tanuki"),
            ("fire = 4, water = 1", "fire = 1, water = 5"),
            ("combat = 4", "combat = 6"),
        ],
        told: |facts| !is(facts, "/veiled"),
        reveal: "unveil",
    }
    whether_a_stranger_is_a_spirit in &VEILED => {
        edits: &[
            ("name = \"Moth\"\nkind = \"spirit\"", "name = \"the child\""),
            ("tithe = { kind", "# tithe = { kind"),
        ],
        told: |facts| !is(facts, "/veiled") || is_spoken_of(facts, "moth"),
        reveal: "unveil",
    }
    whom_a_veiled_spirit_has_cursed_and_possessed in &VEILED => {
        edits: &[("way_of_names = true", "way_of_names = true\npossessed_by = \"moth\"\ncursed_by = [\"kitsune\"]")],
        told: |facts| !is(facts, "/veiled"),
        reveal: "unveil",
    }
    who_a_hidden_character_is in INTRIGUE => {
        edits: &[("Haru", "The Governor"), ("haru", "governor")],
        told: |facts| is_seen(facts, "haru"),
        reveal: "reveal haru",
    }
    who_is_yet_to_join_an_intrigue in INTRIGUE => {
        edits: &[("Straggler", "The Abbot"), ("latecomer", "abbot")],
        told: |facts| {
            is_seen(facts, "latecomer") && is(facts, "/characters/latecomer/present")
                || is_spoken_of(facts, "latecomer")
        },
        reveal: "join latecomer",
    }
    whether_anyone_is_hidden in INTRIGUE => {
        edits: &[("haru = {", "# haru = {"), ("gossip = {", "# gossip = {"), ("reveal haru", "note Nobody.")],
        asides: &[["haru check skulduggery tn 2 best", "note Nobody."], ["haru persuade goro = 3s", "note Nobody."]],
        told: |facts| is_seen(facts, "haru"),
        reveal: "reveal haru",
    }
    an_npcs_dice in INTRIGUE => {
        asides: &[
            ["goro check culture tn 2 = 2s 2t", "goro check culture tn 2 = 1o"],
            ["kitsune persuade emi = 5s 1o", "kitsune persuade emi = 0s"],
            ["goro check culture tn 2 earth = s", "goro check culture tn 2 earth = ot"],
        ],
        told: |facts| {
            ["goro", "kitsune"].iter().any(|who| knows(facts, who, "profile") || knows(facts, who, "demeanor"))
        },
        reveal: "reveal goro",
    }
    a_secret_tn in INTRIGUE => {
        asides: &[
            ["emi check culture tn 1 secret", "emi check culture tn 5 secret"],
            ["fumio check culture tn 1 secret = 2s 2o", "fumio check culture tn 4 secret = 2s 2o"],
        ],
    }
    the_gms_notes in INTRIGUE => {
        edits: &[("The miller did it.", "Nobody did it.")],
        asides: &[["note Emi is next.", "note Fumio is lying, and knows it."]],
    }
}

secrets! { War:
    an_unseen_tokens_place in WAR => {
        edits: &[("at = [3, -1]", "at = [40, 30]")],
        asides: &[["place traitor 1 1", "place traitor 25 -9 3"], ["hide traitor"; 2]],
        told: |facts| is_seen(facts, "traitor"),
        reveal: "reveal traitor",
    }
    where_a_token_went_after_hiding in WAR => {
        asides: &[["hide gnaw\nplace gnaw 2 2", "hide gnaw\nplace gnaw 30 -5"]],
        reveal: "reveal gnaw",
    }
    whether_a_hidden_enemy_has_left in WAR => {
        asides: &[["hide gnaw\ngnaw leave", "hide gnaw\nnote It stays."]],
        reveal: "reveal gnaw",
    }
    who_is_yet_to_join_a_war in WAR => {
        edits: &[("Straggler", "The Worm"), ("latecomer", "worm"), ("at = [9, 9]", "at = [1, 7]")],
        asides: &[["place latecomer 2 2", "place worm 3 3"], ["hide latecomer", "hide worm"]],
        told: |facts| is_seen(facts, "latecomer") && is(facts, "/characters/latecomer/present"),
        reveal: "join latecomer",
    }
    who_is_unseen in WAR => {
        edits: &[
            ("Hush", "The Accuser"),
            ("traitor", "accuser"),
            ("might = 50, control = 50", "might = 9, control = 70"),
        ],
        told: |facts| is_seen(facts, "traitor"),
        reveal: "reveal traitor",
    }
    whether_anyone_is_unseen in WAR => {
        edits: &[("traitor = {", "# traitor = {"), ("reveal traitor", "note Nobody.")],
        asides: &[
            ["place traitor 1 1", "note Nobody."],
            ["next\nnext", "next\nnote Nobody."],
            ["next", "note Nobody."],
        ],
        told: |facts| is_seen(facts, "traitor"),
        reveal: "reveal traitor",
    }
    an_enemys_id in WAR => {
        edits: &[("gnaw", "turncoat")],
    }
    an_enemys_attributes in WAR => {
        edits: &[
            ("might = 31, control = 33", "might = 36, control = 29"),
            ("endurance = 55, resolve = 80, passion = 35", "endurance = 70, resolve = 95, passion = 31"),
        ],
        told: |facts| is(facts, "/characters/dross/revealed"),
        reveal: "reveal dross stats",
    }
    an_enemys_speed in WAR => {
        edits: &[("swiftness = 8,", "swiftness = 13,")],
        told: |facts| is(facts, "/characters/gnaw/revealed"),
        reveal: "reveal gnaw stats",
    }
    an_enemys_wear_and_tokens in WAR => {
        edits: &[("inspiration = 3", "inspiration = 0")],
        asides: &[["wear dross endurance 1", "wear dross passion 4"], ["set dross exertion 0", "set dross exertion 3"]],
        told: |facts| is(facts, "/characters/dross/revealed"),
        reveal: "reveal dross stats",
    }
    the_effects_that_an_enemy_knows in WAR => {
        edits: &[("venom", "blight")],
        told: |facts| {
            is(facts, "/characters/dross/revealed")
                || items(&facts["in_use"]).iter().any(|usage| usage["effect"] == "venom")
                || facts["characters"].as_object().unwrap().values().any(|who| {
                    // A player on the enemy's side opens that side's sheets.
                    if who["side"] == "holy" || who["revealed"] == true { items(&who["knows"]).contains(&"venom".into()) } else { who["player"] == true }
                })
        },
    }
    the_hosts_notes in WAR => {
        edits: &[("The bridge is a trap.", "All is well.")],
        asides: &[["note Ari is next.", "note Bo will break first."]],
    }
}

/// A player's masked game must be the same after either script.
#[track_caller]
fn leave_no_trace<G: open::Open>(scene: &str, scripts: [&str; 2]) {
    let [a, b] = scripts.map(|script| {
        let mut table = common::open::<G>(scene, 1);
        script.lines().for_each(|line| _ = table.play(line).unwrap());
        stored(&table.game().masked(table.game().party().unwrap()))
    });
    assert_eq!(a, b);
}

#[test]
fn what_follows_from_a_secret_is_masked_with_it() {
    let compel = |dice| format!("waive goro compel kitsune = {dice}");
    leave_no_trace::<Intrigue>(INTRIGUE, [&compel("9s"), &compel("0s")]);
    let check = |tn| format!("emi check culture tn {tn} secret = 2s 1o");
    leave_no_trace::<Intrigue>(INTRIGUE, [&check(1), &check(4)]);
    let goal = |host| format!("moth possess {host}\nmoth goal Dig.");
    leave_no_trace::<Intrigue>(&VEILED, [&goal("emi"), &goal("fumio")]);
    let boost = |resolve| format!("set dross resolve {resolve}\nwaive dross initiate shell on dross tier 2");
    leave_no_trace::<War>(WAR, [&boost(80), &boost(95)]);
}

#[test]
fn nobody_unseen_is_named_in_an_intrigue() {
    let hiding =
        |name: &str| INTRIGUE.replace(&format!("name = \"{name}\""), &format!("name = \"{name}\"\nhidden = true"));
    let haunted = |scene: &str| {
        scene.replace("way_of_names = true", "way_of_names = true\npossessed_by = \"moth\"\ncursed_by = [\"moth\"]")
    };
    let scenes = [hiding("Goro"), hiding("Ninetails"), hiding("Moth"), haunted(&hiding("Moth")), haunted(&VEILED)];
    unseen::stay_unnamed::<Intrigue>(&[&scenes[..], std::slice::from_ref(&VEILED)].concat());
}

#[test]
fn nobody_unseen_is_named_in_a_war() {
    let hiding = WAR.replace("name = \"Gnaw\",", "name = \"Gnaw\", hidden = true,");
    let ally = WAR.replace("name = \"Hush\", side = \"unholy\"", "name = \"Hush\", side = \"holy\"");
    unseen::stay_unnamed::<War>(&[WAR.into(), hiding, ally]);
}

#[test]
#[should_panic(expected = "a leak in the state of player:emi")]
fn a_planted_leak_is_found() {
    is_kept::<Intrigue>(Secret { asides: &[["say Emi is next.", "say Fumio is next."]], ..in_scene(INTRIGUE) }, 0);
}
