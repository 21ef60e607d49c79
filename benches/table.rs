//! Odds, playouts, moves and the campaign file. `docs/performance.md` has the figures.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use veilkeep_campaign::{Access, Campaign, NewScene};
use veilkeep_engine::{Playable, Quiet, Sources, Table, dice};
use veilkeep_intrigue::odds::{Goal, chance};
use veilkeep_intrigue::{Intrigue, Pool};
use veilkeep_war::War;
use veilkeep_war::odds::{Check, Nets};

const WEIR: &str = include_str!("../content/scenes/heron-weir.toml");
const BRIDGE: &str = include_str!("../content/scenes/lamp-bridge.toml");

fn odds(c: &mut Criterion) {
    let cells = || {
        (1..=5).flat_map(|ring| {
            (0..=5).flat_map(move |skill| (1..=8).map(move |tn| (Pool::new(ring, skill), Goal::tn(tn))))
        })
    };
    c.bench_function("odds/table", |b| {
        b.iter(|| cells().map(|(pool, goal)| chance(black_box(pool), goal).unwrap()).sum::<f64>())
    });
    let (pool, goal) =
        (Pool { may_reroll: 2, ..Pool::new(5, 5) }, Goal { tn: 4, opportunities: 2, max_strife: Some(2) });
    c.bench_function("odds/hard check", |b| b.iter(|| chance(black_box(pool), goal)));
    c.bench_function("odds/resist", |b| {
        b.iter(|| Nets::of(black_box(Check { adjustments: 2, boon: 2, ..Check::default() })))
    });
}

fn playouts<G: Playable>(c: &mut Criterion, name: &str, scene: &str) {
    let mut group = c.benchmark_group(name);
    group.throughput(Throughput::Elements(1));
    for play in ["plain", "skilled"] {
        let scene = scene
            .lines()
            .flat_map(|line| {
                [
                    line.into(),
                    if line.starts_with("[characters.") { format!("\nplay = \"{play}\"\n") } else { "\n".into() },
                ]
            })
            .collect::<String>();
        let start = Table::<G>::open(&Sources::of(name, &scene), &[], 1).unwrap().game().clone();
        let (mut playout, mut memory, mut cx) = (start.clone(), G::Memory::default(), Quiet(dice(1, 0)));
        group.bench_function(play, |b| {
            b.iter(|| {
                playout.rewind(&start);
                playout.play_out(&start, 30, None, &mut memory, &mut cx)
            });
        });
    }
}

fn play_rounds(table: &mut Table<Intrigue>, until: usize) {
    let round = [
        "daigo persuade heron best",
        "heron persuade daigo = 1s",
        "set daigo strife 0",
        "set peace momentum 0",
        "end round",
    ];
    while table.moves_made() < until {
        table.play(round[table.moves_made() % round.len()]).unwrap();
    }
}

fn campaign(c: &mut Criterion) {
    let (folder, sources) = (tempfile::tempdir().unwrap(), Sources::of("weir", WEIR));
    for moves in [100, 100_000] {
        let path = folder.path().join(format!("{moves}.veilkeep"));
        let open = || {
            let campaign = Campaign::open(&path, Access::Change).unwrap();
            let scene = campaign.find("weir", false).unwrap();
            campaign.resume::<Intrigue>(&scene).unwrap()
        };
        // Made on first use, so that a filtered run does not wait for it.
        let made = std::cell::LazyCell::new(|| {
            let new = NewScene { name: "weir", origin: "", sources: &sources, seed: 1, replaces: None };
            Campaign::open(&path, Access::Create).unwrap().start::<Intrigue>(&new).unwrap();
            play_rounds(&mut open(), moves);
            println!("{moves} moves take {} kB", path.metadata().unwrap().len() / 1000);
        });
        c.bench_function(&format!("campaign/open/{moves}"), |b| {
            std::cell::LazyCell::force(&made);
            b.iter(open);
        });
        for (name, timed) in [("move", 0), ("undo", 1)] {
            c.bench_function(&format!("campaign/{name}/{moves}"), |b| {
                std::cell::LazyCell::force(&made);
                let mut table = open();
                let mut once = || {
                    let start = std::time::Instant::now();
                    table.play("daigo persuade heron best").unwrap();
                    let moved = start.elapsed();
                    table.undo().unwrap();
                    [moved, start.elapsed() - moved][timed]
                };
                b.iter_custom(|times| (0..times).map(|_| once()).sum());
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    odds(&mut criterion);
    playouts::<Intrigue>(&mut criterion, "heron-weir", WEIR);
    playouts::<War>(&mut criterion, "lamp-bridge", BRIDGE);
    campaign(&mut criterion);
    criterion.final_summary();
}
