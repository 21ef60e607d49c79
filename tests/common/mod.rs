//! What several test files use.
#![allow(dead_code, reason = "each test file uses its own part")]

pub mod forms;
pub mod server;

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use veilkeep_engine::{Game, Sources, Table};

pub const WEIR: &str = include_str!("../../content/scenes/heron-weir.toml");
pub const BRIDGE: &str = include_str!("../../content/scenes/lamp-bridge.toml");

pub fn open<G: Game>(scene: &str, seed: u64) -> Table<G> {
    Table::open(&Sources::of("scene.toml", scene), &[], seed).unwrap_or_else(|why| panic!("{why}"))
}

/// The binary, at work in `folder`, which is its home too so that no test touches a real campaign.
pub fn binary(folder: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_veilkeep"));
    command.current_dir(folder).env("VEILKEEP_HOME", folder.join("data")).env_remove("CLICOLOR_FORCE");
    command
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|why| panic!("{why}: {}{}", self.out, self.err))
    }

    #[track_caller]
    pub fn fails(&self, code: i32, message: &str) {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        assert!(
            self.err.contains(message) || self.out.contains(message),
            "no `{message}` in: {}{}",
            self.out,
            self.err
        );
    }
}

/// An empty folder to run the binary in.
pub struct Home(pub tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn run(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        let output = Command::from_std(binary(self.0.path()))
            .args(args.split_whitespace())
            .write_stdin(input.as_ref())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// Compares a transcript with the one of that name in `tests/golden`.
pub fn assert_golden(name: &str, transcript: &str) {
    insta::with_settings!({ snapshot_path => "../golden", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, transcript);
    });
}

/// A number from the environment, for a longer or a different run.
pub fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |number| number.parse().unwrap())
}
