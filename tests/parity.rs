//! The browser can do whatever the terminal can.
//!
//! Each scene is played through a script. At every step, all that the GM's screen offers is filled in and must parse.
//! The parser then says which other words it would have taken there, and something on a screen must reach each.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::open;
use serde_json::{Value, json};
use veilkeep_engine::{Screen, Seat, Words};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

const INTRIGUE: &str = include_str!("cases/intrigue/base.toml");
const WAR: &str = include_str!("cases/war/base.toml");

/// What stands for the verb of anything that rolls or spends, since those share their optional words.
const DICE: &str = "dice";

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

/// Every way to fill a blank, spelled as the page spells it.
fn answers(ask: &Value) -> Vec<String> {
    let is_key = ask["key"] == true;
    let values = match text(ask, "kind") {
        "one" | "many" => ask["choices"].as_array().unwrap().iter().map(|choice| choice["value"].clone()).collect(),
        "number" | "slider" => vec![ask["least"].clone(), ask["most"].clone()],
        "place" if is_key => vec![json!([1, 2])],
        "place" => vec![json!("1 2")],
        _ => vec![json!("something")],
    };
    let spell = |value: Value| match value.as_str() {
        _ if is_key => format!("{} = {value},", text(ask, "before")),
        Some(word) => format!("{}{word}", text(ask, "before")),
        None => format!("{}{value}", text(ask, "before")),
    };
    values.into_iter().map(spell).collect()
}

/// The commands that a form makes: with only what it must have, and with each answer to each blank in turn.
fn lines_of(form: &Value) -> Vec<String> {
    let (apart, asks): (Vec<_>, Vec<_>) = form["asks"].as_array().unwrap().iter().partition(|ask| ask["apart"] == true);
    // A new objective's target and a mahō's ring are needed, but only by some answers to another blank.
    let is_needed =
        |ask: &Value| ask["optional"] == false || ["target", "invocation.ring"].contains(&text(ask, "before"));
    let filled = |varied: Option<(usize, &str)>| {
        let word = |(place, ask): (usize, &&Value)| match varied {
            Some((at, answer)) if at == place => Some(answer.to_owned()),
            Some((_, answer)) if answer.contains("miracle") && text(ask, "before") == "invocation.ring" => None,
            Some((_, answer)) if answer.contains("custom") && text(ask, "before") == "difficulty" => answers(ask).pop(),
            _ => answers(ask).into_iter().next().filter(|_| is_needed(ask)),
        };
        asks.iter().enumerate().filter_map(word).fold(text(form, "line").to_owned(), |line, word| line + " " + &word)
    };
    let mut lines = vec![filled(None)];
    for (place, ask) in asks.iter().enumerate() {
        lines.extend(answers(ask).iter().map(|answer| filled(Some((place, answer)))));
    }
    lines.extend(apart.into_iter().flat_map(answers));
    lines.iter().flat_map(|lines| lines.lines()).map(String::from).collect()
}

/// Finds every form and figure edit, and gives its commands, each with whether it rolls.
fn gather(value: &Value, found: &mut BTreeSet<(String, bool)>) {
    if value.get("asks").is_some() {
        return found.extend(lines_of(value).into_iter().map(|line| (line, value["rolls"] == true)));
    }
    let edit = &value["edit"];
    found.extend(edit["set"].as_str().map(|set| (format!("{set} = 1"), false)));
    let steps = edit["steps"].as_array().into_iter().flatten();
    found.extend(steps.map(|step| (format!("{} 1", step.as_str().unwrap()), false)));
    let members = value.as_object().into_iter().flat_map(|object| object.values());
    members.chain(value.as_array().into_iter().flatten()).for_each(|inner| gather(inner, found));
}

/// By verb, with the verbs themselves under "".
#[derive(Default)]
struct Reach {
    understood: BTreeMap<String, BTreeSet<String>>,
    reached: BTreeMap<String, BTreeSet<String>>,
    /// The scenes' own ids, which are no part of the grammar.
    ids: BTreeSet<String>,
    seen: BTreeSet<String>,
}

impl Reach {
    fn look<G: Screen>(&mut self, game: &G) {
        let desks: Vec<_> =
            game.cast().map(|(_, who)| json!([game.forms(who, true), game.dossier(who, None)])).collect();
        let mut found = BTreeSet::new();
        gather(&json!([desks, game.scene_forms(), game.prompts(Seat::Gm), game.view(true)]), &mut found);
        let state = game.json();
        let own = state["characters"].as_object().unwrap().values().map(|character| &character["items"]);
        let tables = ["characters", "objectives", "effects"].iter().map(|key| &state[key]).chain(own);
        self.ids.extend(tables.filter_map(Value::as_object).flat_map(|table| table.keys().cloned()));
        for (line, rolls) in found {
            let words = &mut Words::new(&line);
            if let Err(why) = game.parse(words).and_then(|_| words.finish()) {
                panic!("a screen can make `{line}`: {why}");
            }
            if self.seen.insert(line.clone()) {
                self.note(game, &line, rolls);
            }
        }
    }

    fn note<G: Screen>(&mut self, game: &G, line: &str, rolls: bool) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let verb_at = usize::from(game.cast().any(|(id, _)| id == words[0]));
        let verb = if rolls || words[verb_at] == "spend" { DICE } else { words[verb_at] };
        for end in 0..=words.len() {
            let (start, under) = (words[..end].join(" "), if end <= verb_at { "" } else { verb });
            let probe = &mut Words::new(&start);
            _ = game.parse(probe);
            self.understood.entry(under.into()).or_default().extend(probe.offered().into_iter().map(String::from));
            self.reached.entry(under.into()).or_default().extend(words.get(end).map(|&word| word.into()));
        }
    }

    fn play<G: Screen>(&mut self, scene: &str, script: &str) {
        let mut table = open::<G>(scene, 1);
        self.look(table.game());
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
            table.play(line).unwrap_or_else(|why| panic!("{line}: {why}"));
            self.look(table.game());
        }
    }

    /// `elsewhere` lists, as `VERB WORD` or a bare verb, what no form needs to reach.
    fn assert_whole(&self, elsewhere: &[&str]) {
        let mut missing = BTreeSet::new();
        for (verb, words) in &self.understood {
            let unreached = words.difference(&self.reached[verb]).filter(|word| !self.ids.contains(*word));
            missing.extend(unreached.map(|word| format!("{verb} {word}").trim().to_owned()));
        }
        assert_eq!(missing, elsewhere.iter().map(|&entry| entry.into()).collect(), "typed only, and expected to be");
    }
}

/// The server adds forms for these to either game's.
const THE_LOG: [&str; 2] = ["note", "say"];

#[test]
fn every_word_of_an_intrigue_is_on_a_screen() {
    let mut reach = Reach::default();
    let technique =
        r#"techniques.jest = { skill = "games", tn = 1, effects = [{ option = "wink", cost = 1, strife = 1 }] }"#;
    let gifts = "offerings.rice.rarity = 1";
    let scene =
        format!("{technique}\n{gifts}\n{INTRIGUE}").replace("way_of_names", "techniques = [\"jest\"]\nway_of_names");
    for ring in ["air", "earth", "fire", "water", "void"] {
        reach.play::<Intrigue>(&scene, &format!("noe stance {ring}\nnoe use jest on owl = 1s 9o 1t"));
    }
    reach.play::<Intrigue>(&format!("start = \"veiled\"\n{scene}"), "");
    reach.play::<Intrigue>(&format!("start = \"commune\"\n{scene}"), "");
    reach.play::<Intrigue>(
        &scene,
        r#"
        teach noe owl
        taro assist noe
        condition noe centered
        condition noe emboldened
        taint noe air
        noe compel owl = 1s
        owl resists = 3s
        umi persuade owl
        keep best
        hide reeve
        reeve leave
        set plea difficulty 0
        set spite momentum 9
        set owl focus 2
        set owl composure 9
        set owl endurance 9
        set owl vigilance 2
        reveal spite
        end round
        pact owl outside
        owl possess taro
        objective out kind = "dispel", target = "owl", pursuers = ["umi"], momentum = 50
        objective gift kind = "offering", pursuers = ["owl"], momentum = 1
        end round
        owl manifest
        owl request
        set umi strife 8
        objective fear kind = "awe", target = "umi", pursuers = ["owl"], momentum = 50
        objective jar kind = "seal", target = "owl", pursuers = ["noe"], momentum = 40
        end round
        umi accede
        noe seal talisman in jar
        barrier
        "#,
    );
    let tray = ["keep", "reroll", "drop", "bonus", "dice ="];
    let the_default = ["barrier on", "condition on", "taint on", "give rarity"];
    reach.assert_whole(&[&THE_LOG[..], &tray, &the_default].concat());
}

#[test]
fn every_word_of_a_war_is_on_a_screen() {
    let mut reach = Reach::default();
    reach.play::<War>(
        WAR,
        "
        set sela resolve 200
        set sela ap 30
        sela initiate mantle on bram corin
        sela initiate scorch on grub
        grub resists = 0
        sela initiate swinging-censer
        condition grub bound
        weaken grub
        indistinct grub
        hide grub
        bram leave
        next
        vex ready
        next
        corin initiate mantle on corin
        next
        next
        ",
    );
    let real_dice = ["dice ="];
    let the_default = ["condition on", "indistinct on", "weaken on"];
    reach.assert_whole(&[&THE_LOG[..], &real_dice, &the_default].concat());
}
