//! Fuzzes the kind of input that `KIND` names, from its samples. `docs/limits.md` has the command.
#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/harness/mod.rs"]
mod harness;

use std::sync::LazyLock;

use harness::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let found = TARGETS.iter().find(|target| std::env::var("KIND").is_ok_and(|kind| kind == target.name));
    found.unwrap_or_else(|| panic!("Set KIND to one of {:?}.", TARGETS.map(|target| target.name)))
});

/// Puts the samples in the corpus, which is the first folder on the command line.
fn sow() {
    let Some(corpus) = std::env::args().map(std::path::PathBuf::from).find(|path| path.is_dir()) else { return };
    for (number, sample) in (TARGET.samples)().iter().enumerate() {
        std::fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    (TARGET.run)(&String::from_utf8_lossy(bytes));
});
