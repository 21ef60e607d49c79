//! What happens in the open, written from the GM's state and apart from the code that filters for players.

use serde_json::{Map, Value, json};
use veilkeep_engine::{Game, Screen, same};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

use crate::common::forms::items;

pub trait Open: Screen {
    /// Moves that keep a scene going.
    const USUAL: &'static [&'static str];

    /// The GM's state, with what the players have learned.
    fn facts(&self) -> Value;

    /// The part of those facts, and of what the GM has just `read` in the log, that anyone at the table would notice.
    fn in_the_open(facts: &Value, read: &str) -> Value;
}

fn only(value: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| (key, value[key].clone())).collect()
}

fn without(value: &Value, keys: &str) -> Value {
    let kept = entries(value).iter().filter(|(key, _)| !keys.split(' ').any(|other| other == *key));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn entries(value: &Value) -> &Map<String, Value> {
    value.as_object().unwrap()
}

fn character<'a>(facts: &'a Value, id: &Value) -> &'a Value {
    &facts["characters"][id.as_str().unwrap_or_default()]
}

impl Open for Intrigue {
    const USUAL: &'static [&'static str] = &["end round", "keep best", "auto", "initiative"];

    fn facts(&self) -> Value {
        let (mut facts, state) = (self.json(), serde_json::to_value(self).unwrap()["state"].take());
        for (part, key) in [("characters", "known"), ("objectives", "difficulty_revealed")] {
            for (entry, stored) in facts[part].as_object_mut().unwrap().values_mut().zip(items(&state[part])) {
                entry[key] = stored[key].clone();
            }
        }
        for check in ["rolling", "last_check"].into_iter().filter(|&check| !state[check].is_null()) {
            facts[check]["secret"] = items(&state[check]["check"]["extras"]["edges"]).contains(&json!("secret")).into();
        }
        facts
    }

    fn in_the_open(facts: &Value, read: &str) -> Value {
        let is_veiled = |who: &Value| facts["veiled"] == true && who["kind"] == "spirit";
        let is_open =
            |who: &Value| who["player"] == true || who["revealed"] == true && who["hidden"] == false && !is_veiled(who);
        let seen = entries(&facts["characters"]).values().filter(|who| who["hidden"] == false || who["player"] == true);
        let is_plain = |id: &&Value| character(facts, id)["hidden"] == false && !is_veiled(character(facts, id));
        let characters = seen.map(|who| {
            let haunters: Vec<_> =
                items(&who["cursed_by"]).iter().chain([&who["possessed_by"]]).filter(is_plain).collect();
            if !is_open(who) {
                let name = &who[if is_veiled(who) { "guise" } else { "name" }];
                let resisted = (!is_veiled(who)).then(|| &who["resisted"]);
                return json!([name, haunters, resisted, only(who, "present stance acted")]);
            }
            let talismans = entries(&who["items"]).values().filter(|item| item["stability"].is_number());
            json!([
                only(who, "present stance acted strife fatigue void_points modifiers knows_names items taint"),
                only(who, "vigilance focus composure initiative resisted"),
                items(&who["conditions"]).iter().filter(|&condition| condition != "possessed").collect::<Vec<_>>(),
                haunters,
                talismans.map(|item| &character(facts, &item["holds"])["rings"]).collect::<Vec<_>>(),
            ])
        });
        let is_known = |objective: &&Value| {
            objective["revealed"] == true
                || items(&objective["pursuers"]).iter().any(|id| character(facts, id)["player"] == true)
        };
        let objectives = entries(&facts["objectives"]).values().filter(is_known).map(|objective| {
            let difficulty = (objective["difficulty_revealed"] == true).then(|| &objective["difficulty"]);
            json!([only(objective, "kind target status momentum shares"), difficulty])
        });
        // Players see the dice and the TN of their own checks, unless it is rolled as `secret`.
        let roll = |check: &Value| {
            is_open(character(facts, &check["who"]))
                .then(|| without(check, if check["secret"] == true { "tn success" } else { "" }))
        };
        // An invocation that they asked for is performed before them, in its ring.
        let has_asked = entries(&facts["objectives"]).values().filter(is_known).any(|aim| aim["kind"] == "invoke");
        json!([
            read.lines().filter(|line| has_asked && line.contains(" performs ")).collect::<Value>(),
            only(facts, "round veiled requests"),
            items(&facts["pacts"]).iter().map(|pact| only(pact, "spirit mortals broken")).collect::<Value>(),
            characters.collect::<Value>(),
            objectives.collect::<Value>(),
            [roll(&facts["rolling"]), roll(&facts["last_check"])],
            is_open(character(facts, &facts["waiting_for"])).then(|| only(facts, "waiting_for phase")),
        ])
    }
}

impl Open for War {
    const USUAL: &'static [&'static str] = &["next", "begin", "auto", "land"];

    fn facts(&self) -> Value {
        self.json()
    }

    fn in_the_open(facts: &Value, read: &str) -> Value {
        let is_seen = |who: &Value| who["hidden"] == false && who["present"] == true || who["player"] == true;
        let has_players = |side: &Value| {
            entries(&facts["characters"]).values().any(|who| who["player"] == true && who["side"] == *side)
        };
        let is_open = |who: &Value| is_seen(who) && (has_players(&who["side"]) || who["revealed"] == true);
        let named_is_open = |id: &Value| is_open(character(facts, id));
        let characters = entries(&facts["characters"]).values().filter(|who| is_seen(who));
        let characters =
            characters.map(|who| if is_open(who) { who.clone() } else { only(who, "present at status conditions") });
        let uses = items(&facts["in_use"]).iter().filter(|usage| is_seen(character(facts, &usage["caster"])));
        let uses = uses.map(|usage| {
            let targets = entries(&usage["targets"]).iter().filter(|(id, _)| is_seen(&facts["characters"][id]));
            let allotment = named_is_open(&usage["caster"]).then(|| &usage["allotment"]);
            // A caster knows whether they still hold a Target of their choosing, in sight or not.
            let is_chosen = facts["effects"][usage["effect"].as_str().unwrap()]["targets"] == "chosen";
            let held = allotment.filter(|_| is_chosen).map(|_| entries(&usage["targets"]).len());
            json!([only(usage, "caster effect tier ongoing at"), allotment, held, targets.collect::<Vec<_>>()])
        });
        // Players know when the turn is one of their own side's, and otherwise only that it is the Host's.
        let turn = named_is_open(&facts["active"]).then(|| only(facts, "active segment phase"));
        // They see their own side's dice, and the Adjustments to them.
        let is_own_roll = |line: &&str| {
            let mut own = entries(&facts["characters"]).values().filter(|who| is_open(who));
            own.any(|who| {
                line.split_once(" rolls ")
                    .is_some_and(|(name, _)| who["name"].as_str().is_some_and(|own| same(own, name)))
            })
        };
        json!([
            read.lines().filter(is_own_roll).collect::<Value>(),
            facts["cycle"],
            turn,
            items(&facts["to_come"]).iter().filter(|next| named_is_open(&next["who"])).collect::<Vec<_>>(),
            items(&facts["resisting"]).iter().filter(|id| is_seen(character(facts, id))).collect::<Vec<_>>(),
            characters.collect::<Value>(),
            uses.collect::<Value>(),
        ])
    }
}
