//! Importing a pack of 2,000 Foundry actors. `docs/import.md` has the figures.

use criterion::{Criterion, SamplingMode, Throughput};
use serde_json::{Value, json};

const ACTORS: usize = 2000;

/// Seasoned characters of about 20 kB each, with 45 described items.
fn pack() -> String {
    let mut actor: Value =
        serde_json::from_str(include_str!("../tests/fixtures/import/foundry-character.json")).unwrap();
    let copies = actor["items"].as_array().unwrap().iter().cycle().take(45).enumerate().map(|(number, item)| {
        let mut item = item.clone();
        item["name"] = json!(format!("{} {number}", item["name"].as_str().unwrap()));
        item["system"]["description"] = json!(format!("<p>{}</p>", "A line about it. ".repeat(12)));
        item["_stats"] = json!({ "systemId": "l5r5e", "systemVersion": "1.13.0", "coreVersion": "13", "author": null });
        item
    });
    actor["items"] = copies.collect();
    let line = |number| {
        (actor["_id"], actor["name"]) = (json!(format!("id{number}")), json!(format!("Ide Tōko {number}")));
        format!("{actor}\n")
    };
    (0..ACTORS).map(line).collect()
}

fn main() {
    let (mut criterion, pack) = (Criterion::default().configure_from_args(), pack());
    let read = || veilkeep_import::read("pack.db", &pack).unwrap();
    assert_eq!(read().characters.len(), ACTORS);
    let mut group = criterion.benchmark_group("import 2,000 actors");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Bytes(pack.len() as u64));
    group.bench_function("to TOML", |b| b.iter(|| read().toml()));
    group.bench_function("to JSON", |b| b.iter(|| read().json().unwrap()));
    group.finish();
    criterion.final_summary();
}
