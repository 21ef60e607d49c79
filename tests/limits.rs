//! Every limit in `docs/limits.md`, through the binary: what is at it is taken, and what is past it is refused.

mod common;

use common::Home;

const INTRIGUE: &str = "rules = 'otherworldly-encounters'\ncharacters.a.rings.air = 2\n";
const WAR: &str = "rules = 'spiritual-effects'\n";
const ACTOR: &str = r#"{"name":"A","type":"npc","system":{"rings":{"air":1}}}"#;

fn each(count: usize, line: &str) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[track_caller]
fn holds(command: &str, most: usize, refusal: &str, file: impl Fn(usize) -> String) {
    let home = Home::new();
    home.write("file", file(most));
    home.run(command, "").ok();
    home.write("file", file(most + 1));
    home.run(command, "").fails(2, refusal);
}

#[track_caller]
fn refuses(command: &str, file: &str, refusal: &str) -> String {
    let home = Home::new();
    home.write("file", file);
    let ran = home.run(command, "");
    ran.fails(2, refusal);
    ran.err
}

#[test]
fn a_scene_holds_so_much_and_no_more() {
    let scene =
        |most, refusal, line| holds("check file", most, refusal, |count| INTRIGUE.to_owned() + &each(count, line));
    scene(127, "at most 128", "characters.c#.rings.air = 2");
    scene(136, "at most 136", "objectives.o# = { kind = 'custom', difficulty = 1, pursuers = [] }");
    scene(500, "at most 500", "characters.a.items.i# = {}");
    scene(100, "at most 100", "characters.a.traits.t# = 'passion'");
    scene(200, "at most 200", "[[lessons]]\ntext = 'a'");
    scene(10_000, "at most 10000", "[[omens]]\ntext = 'a'");
    holds("check file", 10_000, "at most 10000 items", |count| {
        let item = |number| format!("characters.c{}.items.i{number} = {{}}\n", number / 500);
        INTRIGUE.to_owned() + &each(21, "characters.c#.rings.air = 2") + &(0..count).map(item).collect::<String>()
    });
    holds("play file --script -", 20_000, "at most 20000 bytes", |count| {
        format!("{INTRIGUE}characters.a.name = '{}'", "x".repeat(count))
    });
    holds("check file", 64, "cannot be an id", |count| {
        format!("{INTRIGUE}characters.'{}'.focus = 1", "ō".repeat(count))
    });
    holds("check file", 4 << 20, "limit of 4 MB", |size| INTRIGUE.to_owned() + &"#".repeat(size - INTRIGUE.len()));
}

#[test]
fn a_ready_character_cannot_join_with_more_items_than_there_is_room_for() {
    let home = Home::new();
    home.write("pack.toml", each(500, "characters.pedlar.items.i# = {}"));
    home.write("file", format!("packs = 'pack'\n{INTRIGUE}"));
    home.run("play file --script -", each(21, "join p# like pedlar")).fails(1, "at most 10000 items");
}

#[test]
fn shares_that_feed_each_other_stay_within_bounds() {
    let effect = "effects.e# = { kind = 'self', duration = 'ongoing', versions = { allotment = 0, increase.might = 'might/1' } }";
    let caster = "side = 'holy', might = 999, control = 9, swiftness = 9, endurance = 9, resolve = 9, passion = 9";
    let home = Home::new();
    home.write("file", format!("{WAR}characters.a = {{ {caster} }}\n{}", each(40, effect)));
    let script = each(40, "waive a initiate e#") + "why a might";
    let state = home.run("play file --script - --json", script).ok().json();
    assert!(state["answers"][0]["text"].as_str().unwrap().contains("+9999"), "{}", state["answers"]);
}

#[test]
fn packs_are_limited_together() {
    holds("check --pack file", 2000, "at most 2000", |count| each(count, "characters.c#.rings.air = 2"));
    let with_packs = |count: usize, pack: &dyn Fn(usize) -> String, scene: &str| {
        let home = Home::new();
        (0..count).for_each(|number| home.write(&format!("p{number}.toml"), format!("#{number}\n{}", pack(number))));
        home.write("file", format!("packs = [{}]\n{scene}", each(count, "'p#',")));
        home.run("check file", "")
    };
    with_packs(64, &|_| String::new(), INTRIGUE).ok();
    with_packs(65, &|_| String::new(), INTRIGUE).fails(2, "at most 64 packs");
    with_packs(1, &|_| format!("packs = [{}]", "'omens',".repeat(65)), INTRIGUE).fails(2, "at most 64 packs");
    with_packs(2, &|_| "#".repeat(3 << 20), INTRIGUE).fails(2, "packs can hold at most 4 MB");
    with_packs(2, &|_| "\n".repeat(300_000), INTRIGUE).fails(2, "400000 keys, values and marks in all");
    for (scene, key, entry) in [
        (INTRIGUE, "offerings", "{ rarity = 1 }"),
        (INTRIGUE, "techniques", "{ skill = 'games', tn = 1 }"),
        (INTRIGUE, "complications", "{ difficulty = 1, wants = 'a' }"),
        (WAR, "effects", "{ kind = 'boosting', duration = 'ongoing', versions = { allotment = 1 } }"),
    ] {
        let pack = |number| each(1001, &format!("{key}.e{number}-# = {entry}"));
        with_packs(2, &pack, scene).fails(2, &format!("at most 2000 {key}"));
    }
}

#[test]
fn a_hostile_scene_gets_a_short_and_harmless_answer() {
    let long = "ō".repeat(100_000);
    for (line, refusal) in [
        (format!("a = {}{}", "[".repeat(200), "]".repeat(200)), "recurs"),
        (format!("{}a = 1", "a.".repeat(200)), "recurs"),
        (format!("a = {}", "[".repeat(4_000_000)), "at most 400000 keys"),
        (format!("characters.'{long}'.focus = 1"), "at most 256 bytes"),
        (format!("barrier = '{long}'"), "true or false"),
        ("barrier = \"\\u001b]0;x\\u0007\"".into(), "true or false"),
        (format!("characters.a.taint = [{}]", "'x',".repeat(9000)), "no choice"),
    ] {
        let said = refuses("check file", &format!("{INTRIGUE}{line}"), refusal);
        assert!(said.len() < 5000 && !said.contains(['\u{1b}', '\u{7}']), "{said}");
    }
}

#[test]
fn scripts_are_limited() {
    let play = "play heron-weir --script file --json";
    holds(play, 4096, "at most 4096 bytes", |size| format!("note {}", "x".repeat(size - 5)));
    holds(play, 100_000, "at most 100000 lines", |count| "\n".repeat(count));
    refuses(play, &"help\n".repeat(5000), "limit of 4 MB");
    // Its first line would be refused too, if it were played.
    refuses(play, &"nonsense\n".repeat(100_001), "at most 100000 lines");
}

#[test]
fn imports_are_limited() {
    let (import, many) = ("import file", "limit of 50000 entries");
    holds(import, 50_000, many, |count| format!("[{}{ACTOR}]", "0,".repeat(count - 1)));
    holds(import, 50_000, many, |count| "{\"_id\":1}\n".repeat(count - 1) + ACTOR);
    refuses(import, &format!("{{\"actors\":[{}0]}}", "0,".repeat(1 << 20)), many);
    refuses(import, &"[".repeat(1 << 20), "nested more than 127 deep");
    refuses(import, &format!("<a>{}</a>", "<b/>".repeat(100_000)), "100000 XML nodes");
    refuses(import, "<!DOCTYPE a [<!ENTITY b 'c'><!ENTITY d '&b;&b;'>]><a>&d;</a>", "DTD");
    for (list, refusal) in
        [("[@", "cut short"), ("[@,", "cut short"), ("[@,]", "valid"), ("[@ @]", "valid"), ("[@]@", "valid")]
    {
        refuses(import, &list.replace('@', ACTOR), refusal);
    }
    let home = Home::new();
    home.write("file", ACTOR.replace("\"rings\"", &format!("\"notes\":\"{}\",\"rings\"", "<a &".repeat(200_000))));
    assert!(home.run(import, "").ok().err.contains("only its start was read"));
}

#[test]
fn arguments_are_limited() {
    for (command, refusal) in [
        ("odds check --ring 30 --skill 30 --tn 9 --skilled-help 30 --unskilled-help 30 --void-point", "at most 30"),
        ("odds check --ring 12 --skill 13 --tn 9 --opportunities 1", "at most 24"),
        ("odds check --ring 8 --skill 9 --tn 9 --opportunities 1 --max-strife 1", "at most 16"),
        ("odds check --ring 3 --tn 100", "1..=99"),
        ("odds resist --attribute 1 --allotment 1 --boon 21", "0..=20"),
        ("odds resist --attribute 1 --allotment 10000", "0..=9999"),
        ("forecast heron-weir --runs 1000000001", "1..=1000000000"),
        ("forecast heron-weir --rounds 1001", "1..=1000"),
        ("forecast heron-weir --threads 257", "1..=256"),
    ] {
        refuses(command, "", refusal);
    }
}

#[test]
fn an_export_with_a_number_that_the_rules_cannot_use_is_refused() {
    for (scene, key, number) in [
        (include_str!("fixtures/crowded-war.toml"), "divisor", 0),
        (include_str!("fixtures/crowded-war.toml"), "exertion", i32::MAX),
        // An effect's first version, whose Tier must be below the next one's.
        (include_str!("fixtures/crowded-war.toml"), "versions\":[{\"tier", 4),
        (include_str!("fixtures/crowded-intrigue.toml"), "per_bonus", 0),
        (include_str!("fixtures/crowded-intrigue.toml"), "momentum", i32::MIN),
    ] {
        let home = Home::new();
        home.write("scene.toml", scene);
        home.run("play scene.toml --campaign c.veilkeep --script -", "").ok();
        let export = home.run("export --campaign c.veilkeep --json", "").ok().out;
        let key = format!("\"{key}\":");
        let parts: Vec<_> = export.split(&key).map(|part| part.trim_start_matches(char::is_alphanumeric)).collect();
        refuses("campaign load file", &parts.join(&format!("{key}{number}")), "is damaged");
    }
}

/// The writer stops only when the binary has gone.
#[cfg(unix)]
#[test]
fn input_without_end_is_refused() {
    use std::io::Write as _;
    use std::process::Stdio;

    for (command, byte, refusal) in [
        ("check /dev/stdin", 0, "limit of 4 MB"),
        ("import /dev/stdin", b' ', "limit of 128 MB"),
        ("campaign load /dev/stdin", b' ', "limit of 128 MB"),
        ("play heron-weir --script -", 0, "at most 4096 bytes"),
        ("play heron-weir --script -", b'\n', "at most 100000 lines"),
    ] {
        let home = Home::new();
        let mut binary = common::binary(home.0.path());
        binary.args(command.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = binary.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        while input.write_all(&[byte; 1 << 16]).is_ok() {}
        let ended = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(2) && said.contains(refusal), "{command}: {said}");
    }
}
