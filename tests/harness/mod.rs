//! What any input must leave true. `tests/mutations.rs` and the fuzzers in `fuzz/` both run these.

mod changes;
pub mod content;
pub mod play;

use std::sync::LazyLock;

use content::{file, folder, open, scenes, text};
use play::{play_on, random_line, step};
use veilkeep_campaign::{Access, Archive, Campaign, NewScene, Scene};
use veilkeep_engine::{Error, Game, Playable, Sources, Table, Words, dice};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;
use veilkeep_war::odds::Amount;

/// One kind of input.
pub struct Target {
    pub name: &'static str,
    /// Panics if a promise is broken, and tells whether the input was understood.
    pub run: fn(&str) -> bool,
    /// Sound inputs to start from.
    pub samples: fn() -> Vec<String>,
}

pub const TARGETS: [Target; 8] = [
    Target { name: "commands", run: commands, samples: scripts },
    Target { name: "grammar", run: grammar, samples: || vec!["Any two bytes choose a command.".into()] },
    Target { name: "notation", run: notation, samples: notations },
    Target { name: "scene", run: scene, samples: || [scenes::<Intrigue>(), scenes::<War>()].concat() },
    Target { name: "pack", run: pack, samples: || folder("content/packs") },
    Target { name: "edit", run: edit, samples: edits },
    Target { name: "import", run: import, samples: imports },
    Target { name: "export", run: export, samples: exports },
];

fn start<G: Game>(name: &str) -> G {
    open::<G>(&file(name), 1).unwrap().game().clone()
}

static INTRIGUES: LazyLock<[Intrigue; 2]> =
    LazyLock::new(|| ["content/scenes/heron-weir.toml", "tests/fixtures/crowded-intrigue.toml"].map(start));
static WARS: LazyLock<[War; 2]> =
    LazyLock::new(|| ["content/scenes/lamp-bridge.toml", "tests/fixtures/crowded-war.toml"].map(start));

fn type_in<G: Playable>(game: &G, script: &str) -> bool {
    let (mut table, dice) = (Table::rehearsal(game.clone(), 1), &mut dice(0, 0));
    let played = script.split('\n').take(40).filter(|line| {
        _ = table.game().why(&mut Words::new(line));
        step(&mut table, line, 0.03, dice)
    });
    played.count() > 0
}

/// Lines at the table of each game.
fn commands(script: &str) -> bool {
    type_in(&INTRIGUES[0], script) | type_in(&WARS[0], script)
}

fn scripts() -> Vec<String> {
    let examples = Intrigue::HELP.iter().chain(War::HELP).map(|help| help.example.into());
    examples.chain(["heron-weir", "lamp-bridge"].map(|name| file(&format!("tests/golden/{name}.txt")))).collect()
}

/// Each two bytes seed one line, so that a fuzzer can keep the lines that led somewhere and vary the rest.
fn grammar(seeds: &str) -> bool {
    fn play<G: Playable>(game: &G, seeds: &str) -> bool {
        let mut table = Table::rehearsal(game.clone(), 1);
        let played = seeds.as_bytes().chunks_exact(2).take(60).filter(|pair| {
            let dice = &mut dice(pair[0].into(), pair[1].into());
            let line = random_line(&table, dice);
            step(&mut table, &line, 0.02, dice)
        });
        played.count() > 0
    }
    play(&INTRIGUES[1], seeds) | play(&WARS[1], seeds)
}

/// Dice results, Allotments and amounts, wherever one can be written.
fn notation(written: &str) -> bool {
    let amount = Amount::parse(written).inspect(|amount| assert_eq!(Amount::parse(&amount.to_string()), Some(*amount)));
    let caster = "might = 9, control = 9, swiftness = 9, endurance = 99, resolve = 999, passion = 9, knows = ['e']";
    let cast = |version: String| {
        let scene = format!(
            "effects.e = {{ duration = 'ongoing', kind = 'wearing', resist = 'might', versions = {{ {version} }} }}
             characters.a = {{ side = 'holy', {caster} }}
             characters.b = {{ side = 'unholy', {caster} }}"
        );
        open::<War>(&scene, 1).map(|mut table| play_on(&mut table, 4)).is_ok()
    };
    cast(format!("allotment = '{written}', wear.resolve = 3"))
        | (amount.is_some() && cast(format!("allotment = 9, wear.resolve = '{written}', slow = '{written}'")))
        | type_in(&INTRIGUES[0], &format!("sayo persuade heron = {written}"))
        | type_in(&INTRIGUES[0], &format!("sayo persuade heron\nkeep {written}\nreroll {written}\n= {written}"))
        | type_in(&WARS[1], &format!("ari initiate bolt on dross\ndross resists = {written}"))
}

fn notations() -> Vec<String> {
    ["12", "12/7", "10-40", "6(2)", "resolve/10", "3s 1o 2t", "s st et o ot", "+1", "3 11 7"].map(Into::into).into()
}

fn opens<G: Playable>(opened: Result<Table<G>, Error>) -> bool {
    opened.map(|mut table| play_on(&mut table, 12)).is_ok()
}

fn scene(scene: &str) -> bool {
    if scene.contains(War::RULES) { opens(open::<War>(scene, 1)) } else { opens(open::<Intrigue>(scene, 1)) }
}

/// A pack that is sound gives a scene for its ready characters.
fn pack(pack: &str) -> bool {
    fn stage<G: Playable>(pack: &str) -> bool {
        let Ok(Sources { mut packs, scene: own }) = content::sources(pack) else { return false };
        let values = veilkeep_engine::edit::to_json(&own).unwrap_or_default();
        packs.push(own);
        let ready = values["characters"].as_object().into_iter().flatten().take(4);
        let cast: String = ready.map(|(id, _)| format!("'{id}'.like = '{id}'\n")).collect();
        let sources = Sources { scene: text(&format!("[characters]\n{cast}")), packs };
        G::check_packs(&sources.packs).inspect(|()| _ = opens(Table::<G>::open(&sources, &[], 1))).is_ok()
    }
    stage::<Intrigue>(pack) || stage::<War>(pack)
}

/// A line of changes as JSON, and then the file.
fn edit(input: &str) -> bool {
    let (list, file) = input.split_once('\n').unwrap_or((input, ""));
    let Ok(list) = serde_json::from_str::<Vec<_>>(list) else { return false };
    list.iter().try_fold(file.to_owned(), |file, change| changes::change(&file, change)).is_some()
}

fn edits() -> Vec<String> {
    let file = "t = 'x' # a\nd.e.f = 1\nl = [1, { a = 2 }]\ns = '''\nb\n'''\n[c.a]\nr = { k = 1 }\nm.n = 2\n\
                [[c.a.v]]\nk = 1\n[c.b.r]\nk = 1\n[[o]]\nk = 1\n[o.p]\nq = 1\n[[o]]\nk = 2\n";
    let paths = ["t", "t/0", "d/e/f", "d/e", "l/1/a", "l/2", "s", "c/A/r/k", "c/a/m/n", "c/a/v/0", "c/b/r", "c/n/r/k"];
    let step = |step: &str| step.parse::<usize>().map_or_else(|_| format!("{step:?}"), |place| place.to_string());
    let mut samples = Vec::new();
    for path in paths.into_iter().chain(["c/a/m", "c/b", "c/a/0", "o/0", "o/1/k", "o/2", "o/0/p"]) {
        let path = path.split('/').map(step).collect::<Vec<_>>().join(",");
        for value in ["null", "2.5", r#""a\nb""#, r#"{"k":[{"a":true}]}"#, "{}"] {
            let changes = format!("[{{\"path\":[{path}],\"value\":{value}}}]\n");
            samples.extend([changes.clone() + file, changes + &file.replace('\n', "\r\n")]);
        }
    }
    samples
}

/// An export, and after a form feed, a scene to merge it into. What is imported must open.
fn import(input: &str) -> bool {
    let (export, scene) = input.split_once('\u{c}').unwrap_or((input, "rules = 'otherworldly-encounters'"));
    let Ok(mut import) = veilkeep_import::read("export", export) else { return false };
    import.characters.truncate(8);
    import.json().unwrap();
    let Ok(merged) = veilkeep_import::merge(&text(scene), &import.characters) else { return true };
    // A scene's own faults stay, and so may a clash with what the GM wrote.
    let is_bare = !scene.contains('\n');
    if is_bare && veilkeep_engine::edit::to_json(&text(scene)).is_ok_and(|top| top.as_object().unwrap().len() == 1) {
        play_on(&mut open::<Intrigue>(&merged.text, 1).unwrap(), 2);
    }
    let again = veilkeep_import::merge(&text(&merged.text), &import.characters).unwrap();
    assert!(again.added.is_empty(), "importing twice added {:?}", again.added);
    veilkeep_engine::edit::open(&text(&again.text)).unwrap();
    true
}

fn imports() -> Vec<String> {
    let scene = "rules = 'otherworldly-encounters'\n[characters]\nx = { name = 'Ide Toko', traits.a = 'passion' }\n";
    folder("tests/fixtures/import").into_iter().flat_map(|export| [format!("{export}\u{c}{scene}"), export]).collect()
}

/// A campaign that loads can be resumed, undone and played.
fn export(json: &str) -> bool {
    fn resume<G: Playable>(campaign: &Campaign, scene: &Scene) {
        if scene.rules == G::RULES {
            let mut table = campaign.resume::<G>(scene).unwrap();
            play::look_at_everything(table.game(), "", &mut dice(0, 0));
            _ = table.undo();
            play::look_at_everything(table.game(), "", &mut dice(0, 0));
        }
    }
    let Ok(archive) = Archive::parse(json) else { return false };
    if archive.check::<Intrigue>().and(archive.check::<War>()).is_err() {
        return false;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut campaign = Campaign::open(&folder.path().join("c.veilkeep"), Access::Create).unwrap();
    if campaign.load(&archive).is_err() {
        return false;
    }
    for scene in campaign.scenes().unwrap() {
        resume::<Intrigue>(&campaign, &scene);
        resume::<War>(&campaign, &scene);
    }
    true
}

/// A short scene of each game, stopped in the middle.
fn exports() -> Vec<String> {
    fn of<G: Playable>(scene: &str, last: &str) -> String {
        let (folder, sources) = (tempfile::tempdir().unwrap(), content::sources(&file(scene)).unwrap());
        let mut campaign = Campaign::open(&folder.path().join("c.veilkeep"), Access::Create).unwrap();
        let new = NewScene { name: "scene", origin: "", sources: &sources, seed: 1, replaces: None };
        let scene = campaign.start::<G>(&new).unwrap();
        let mut table = campaign.resume::<G>(&scene).unwrap();
        for _ in 0..3 {
            table.play(&play::auto(table.game()).unwrap()).unwrap();
        }
        table.play(last).unwrap();
        serde_json::to_string(&campaign.archive().unwrap()).unwrap()
    }
    vec![
        of::<Intrigue>("tests/fixtures/crowded-intrigue.toml", "waive goro persuade reed"),
        of::<War>("tests/fixtures/crowded-war.toml", "falter bo 2"),
    ]
}
