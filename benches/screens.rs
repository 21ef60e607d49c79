//! The real server under a crowd of screens. `docs/performance.md` has the figures.
//!
//! `cargo bench --bench screens -- WORD` runs only the cases with that word in their name.

#[path = "../tests/common/mod.rs"]
mod common;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use common::Home;
use common::server::{Client, SEED, Server, order, request};
use veilkeep_campaign::{Access, Campaign, NewScene};
use veilkeep_engine::{Game, Playable, Sources, Table};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

/// Moves timed in each case.
const MOVES: usize = 500;

/// Half the cast are players, and every one of them has a screen.
#[derive(Clone, Copy)]
struct Size {
    characters: usize,
    moves: usize,
    screens: usize,
}

const SIZES: [(&str, Size); 2] = [
    ("usual", Size { characters: 6, moves: 100, screens: 5 }),
    ("large", Size { characters: 60, moves: 5000, screens: 50 }),
];

trait Staged: Playable {
    /// A move to preview, after a character's id.
    const TRIED: &'static str;
    /// The move for when nobody has one.
    const WRAP_UP: &'static str;

    fn scene(pairs: usize) -> String;
    /// What keeps the scene from being decided, if this is a moment for it.
    fn prolong(&self, number: usize) -> Option<String>;
}

impl Staged for Intrigue {
    const TRIED: &'static str = "persuade @spirit-0";
    const WRAP_UP: &'static str = "end round";

    fn scene(pairs: usize) -> String {
        let pair = |n| {
            format!(
                r#"
                [characters.p{n}]
                name = "Player {n}"
                player = true
                rings = {{ air = 3, earth = 2, fire = 2, water = 2, void = 3 }}
                skills = {{ theology = 3, courtesy = 2, sentiment = 1 }}
                items = {{ incense = {{ rarity = 2, quantity = 50 }}, bell = {{ rarity = 4 }} }}
                [characters.n{n}]
                name = "Spirit {n}"
                kind = "spirit"
                rings = {{ air = 3, earth = 2, fire = 1, water = 4, void = 3 }}
                skills = {{ social = 3 }}
                ranks = {{ combat = 5, intrigue = 4 }}
                true_name = "Name {n}"
                [objectives.pact{n}]
                kind = "pact"
                target = "n{n}"
                pursuers = ["p{n}"]
                [objectives.curse{n}]
                kind = "curse"
                target = "p{n}"
                pursuers = ["n{n}"]
                "#
            )
        };
        format!("rules = \"otherworldly-encounters\"{}", (0..pairs).map(pair).collect::<String>())
    }

    fn prolong(&self, _: usize) -> Option<String> {
        let state = self.json();
        let mut objectives = state["objectives"].as_object()?.iter();
        let near = objectives.find(|(_, objective)| objective["momentum"].as_i64() >= objective["difficulty"].as_i64());
        near.map(|(id, _)| format!("set {id} momentum 0"))
    }
}

impl Staged for War {
    const TRIED: &'static str = "strike @demon-0";
    const WRAP_UP: &'static str = "next";

    fn scene(pairs: usize) -> String {
        let one = |id: &str, name: &str, side: &str, n: usize, x: usize| {
            let caster = "ministering = true\ntier = 2\nknows = [\"bulwark\", \"searing-word\", \"purge\"]";
            format!(
                "[characters.{id}{n}]\nname = \"{name} {n}\"\nside = \"{side}\"\nplayer = {}\nat = [{x}, {}]\n{}\n\
                 might = 30\ncontrol = 34\nswiftness = {}\nendurance = 90\nresolve = 56\npassion = 38\n",
                id == "p",
                2 * n,
                if n.is_multiple_of(3) { caster } else { "" },
                6 + n % 10,
            )
        };
        let pair = |n| one("p", "Angel", "holy", n, 0) + &one("n", "Demon", "unholy", n, 10);
        let effects = &common::BRIDGE[common::BRIDGE.find("[effects.").unwrap()..];
        format!("rules = \"spiritual-effects\"\n{}{effects}", (0..pairs).map(pair).collect::<String>())
    }

    fn prolong(&self, number: usize) -> Option<String> {
        number.is_multiple_of(2 * self.cast().count()).then(|| "recover all".into())
    }
}

/// Plays the program's own next move, and gives its line.
fn play_on<G: Staged>(table: &mut Table<G>) -> String {
    let game = table.game();
    let auto = game.cast().find(|entry| Some(entry.1) == game.next_to_act()).map(|(id, _)| format!("auto {id}"));
    let lines = [game.prolong(table.moves_made() + 1), auto, Some(G::WRAP_UP.into())];
    lines.into_iter().flatten().find(|line| table.play(line).is_ok()).expect("the scene is stuck")
}

/// A campaign with a history, and the moves that come next.
fn stage<G: Staged>(size: Size) -> (Home, Vec<String>) {
    let (home, sources) = (Home::new(), Sources::of("crowd.toml", &G::scene(size.characters / 2)));
    let mut campaign = Campaign::open(&home.path("story.veilkeep"), Access::Create).unwrap();
    let scene =
        campaign.start::<G>(&NewScene { name: "crowd", origin: "", sources: &sources, seed: SEED, replaces: None });
    let mut saved = campaign.resume::<G>(&scene.unwrap()).unwrap();
    let mut ahead = Table::<G>::open(&sources, &[], SEED).unwrap();
    // It stops at a player's turn, so that there is a move to preview and advise on.
    while ahead.moves_made() < size.moves || ahead.game().next_to_act().is_none_or(|who| !ahead.game().is_player(who)) {
        saved.play(&play_on(&mut ahead)).unwrap();
    }
    (home, (0..2 * MOVES).map(|_| play_on(&mut ahead)).collect())
}

fn report(name: &str, mut times: Vec<Duration>, more: &str) {
    times.sort();
    let at = |part: usize| times[(times.len() * part).div_ceil(100) - 1].as_secs_f64() * 1e3;
    println!("  {name:<26} p50 {:>8.2} ms   p99 {:>8.2} ms   n = {:<4} {more}", at(50), at(99), times.len());
}

/// The first time is told apart, since some routes remember their work.
fn time_route(name: &str, ask: impl Fn() -> common::server::Reply) {
    let (began, mut times, mut bytes) = (Instant::now(), Vec::new(), 0);
    while times.len() < 3 || times.len() < 50 && began.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        let reply = ask();
        times.push(start.elapsed());
        assert_eq!(reply.status, 200, "{name}: {}", reply.text);
        bytes = reply.text.len();
    }
    let more = format!("first {:.1?}, {:.1} kB", times[0], bytes as f64 / 1e3);
    report(name, times, &more);
}

fn time_routes<G: Staged>(server: &Server) {
    let gm = &server.gm;
    let id = gm.state()["scene"]["desk"]["who"].as_str().unwrap().to_owned();
    let player = server.seat(&format!("player:{id}"));
    // Each route starts with the whole of the seat's allowance of requests.
    let by_player = |name: &str, ask: &dyn Fn(&Client) -> common::server::Reply| {
        std::thread::sleep(Duration::from_secs(1));
        time_route(name, || ask(&player));
    };
    time_route("state, GM", || gm.get("/api/state"));
    by_player("state, player", &|player| player.get("/api/state"));
    time_route("desk, GM", || gm.get("/api/desk?who=n0"));
    by_player("desk, player", &|player| player.get("/api/desk"));
    by_player("preview, player", &|player| player.post("/api/preview", &order(&format!("{id} {}", G::TRIED))));
    by_player("advice, player", &|player| player.get("/api/advice"));
    for path in
        ["forecast", "home", "seats", "log?last=500", "log?last=1000000", "export?format=html", "export?format=json"]
    {
        time_route(path, || gm.get(&format!("/api/{path}")));
    }
}

/// From sending each move until the last screen that it changes has its new state.
fn time_moves(gm: &Client, screens: &[&Client], lines: &[String]) -> Vec<Duration> {
    let (arrived, arrivals) = mpsc::channel();
    let mut revisions = Vec::new();
    for (place, screen) in screens.iter().enumerate() {
        let (mut socket, arrived) = (screen.watch().unwrap(), arrived.clone());
        let revision = |state: &str| state.split('"').nth(3).unwrap().to_owned();
        revisions.push(revision(&socket.next().unwrap()));
        std::thread::spawn(move || {
            while socket.next().is_some_and(|state| arrived.send((place, revision(&state), Instant::now())).is_ok()) {}
        });
    }
    let mut revision = gm.revision();
    let time = |line: &String| {
        let sent = Instant::now();
        revision = gm.post("/api/moves", &request(&revision, &order(line))).ok()["revision"].as_str().unwrap().into();
        // Asking what each screen should have would hold the pushes up, so they get a head start.
        std::thread::sleep(Duration::from_millis(25));
        let wanted: Vec<String> =
            screens.iter().map(|screen| screen.get("/api/state").text.split('"').nth(3).unwrap().into()).collect();
        let mut last = sent;
        while revisions != wanted {
            let (place, revision, at) = arrivals.recv().unwrap();
            (revisions[place], last) = (revision, last.max(at));
        }
        last - sent
    };
    lines.iter().map(time).collect()
}

fn peak_memory(server: &Server) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    peak.map_or("peak memory is measured on Linux only".into(), |kb: f64| format!("peak {:.0} MB", kb * 1024.0 / 1e6))
}

fn case<G: Staged>(size: Size) {
    let (home, lines) = stage::<G>(size);
    let (staged, starting) = (home.read("story.veilkeep"), Instant::now());
    let server = Server::start_in(home, "");
    println!("  started in {:.0?}", starting.elapsed());
    let seats = server.seats();
    // Screens beyond one a seat are second tabs.
    let screens: Vec<&Client> = seats.iter().rev().map(|(_, screen)| screen).cycle().take(size.screens).collect();
    report("move", time_moves(&server.gm, &screens, &lines[..MOVES]), &peak_memory(&server));
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                server.gm.get("/api/forecast").ok();
            }
        });
        let times = time_moves(&server.gm, &screens, &lines[MOVES..]);
        done.store(true, Ordering::Relaxed);
        report("move, during forecasts", times, &peak_memory(&server));
    });
    // A fresh start puts the scene back to its stated length, with nothing remembered.
    let home = server.stop();
    home.write("story.veilkeep", staged);
    let server = Server::start_in(home, "");
    time_routes::<G>(&server);
    println!("  after these routes, {}", peak_memory(&server));
}

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    for (game, case) in [("intrigue", case::<Intrigue> as fn(Size)), ("war", case::<War>)] {
        for (name, size) in SIZES.map(|(name, size)| (format!("{game}/{name}"), size)) {
            if name.contains(&wanted) {
                println!("{name}: {} characters, {} moves, {} screens", size.characters, size.moves, size.screens);
                case(size);
            }
        }
    }
}
