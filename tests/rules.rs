//! Plays the rule cases in `tests/cases`, whose format `tests/cases/README.md` gives.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use veilkeep_engine::{Cell, Event, Playable, Seat, Sources, Table, Terms, Words};
use veilkeep_intrigue::Intrigue;
use veilkeep_war::War;

fn merge(base: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(old)), toml::Value::Table(new)) => merge(old, new),
            (_, toml::Value::String(word)) if word == "<unset>" => _ = base.remove(&key),
            (_, value) => _ = base.insert(key, value),
        }
    }
}

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

struct Case<G> {
    base: toml::Table,
    scene: toml::Table,
    earlier: Vec<G>,
    table: Option<Table<G>>,
    /// What the last command logged.
    events: Vec<Event>,
}

impl<G: Playable> Case<G> {
    fn open(&self) -> Result<Table<G>, veilkeep_engine::Error> {
        Table::open(&Sources::of("case", &self.scene.to_string()), &self.earlier, 1)
    }

    fn table(&mut self) -> Result<&mut Table<G>, String> {
        if self.table.is_none() {
            let table = self.open().map_err(|why| why.to_string())?;
            self.events = table.log(1).unwrap().remove(0).events;
            self.table = Some(table);
        }
        Ok(self.table.as_mut().unwrap())
    }

    /// The whole log and the board, as the party's first character sees them.
    fn players_see(&mut self) -> Result<String, String> {
        let table = self.table()?;
        let (_, viewer) =
            table.game().cast().find(|&(_, who)| table.game().is_player(who)).ok_or("nobody is a player")?;
        let events =
            table.log(usize::MAX).unwrap().into_iter().flat_map(|made| made.events).filter(|event| event.public);
        let board = table.game().board(Seat::Player(viewer));
        let cells = board.panels.into_iter().flat_map(|panel| panel.rows).flatten();
        let cells = cells.filter_map(|cell| if let Cell::Text(text, _) = cell { Some(text) } else { None });
        Ok(events.map(|event| event.text).chain([board.heading]).chain(cells).collect::<Vec<_>>().join("\n"))
    }

    fn step(&mut self, line: &str) -> Result<(), String> {
        let (mark, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (first, after) = rest.split_once(' ').unwrap_or((rest, ""));
        match mark {
            "+" => {
                merge(&mut self.scene, rest.parse().map_err(|why| format!("{why}"))?);
                ensure(self.table.is_none(), || "the scene is open already".into())
            }
            "--" => {
                let game = self.table()?.game().clone();
                self.earlier.push(game);
                (self.table, self.scene) = (None, self.base.clone());
                Ok(())
            }
            "?" => {
                let state = self.table()?.game().json();
                let found = state.pointer(&format!("/{}", first.replace('.', "/"))).unwrap_or(&Value::Null);
                let wanted: Value = serde_json::from_str(after).map_err(|why| why.to_string())?;
                ensure(*found == wanted, || format!("it is {found}"))
            }
            "!" => {
                let result = if after.is_empty() { self.open().map(drop) } else { self.table()?.play(after).map(drop) };
                let error = result.err().ok_or("it was accepted")?;
                ensure(error.rule().unwrap_or("input") == first, || format!("it gave: {error}"))
            }
            "~" => {
                self.table()?;
                let log = self.events.iter().map(|event| event.text.as_str()).collect::<Vec<_>>().join(" ");
                ensure(log.contains(rest), || format!("the log has: {log}"))
            }
            "sees" | "hidden" => {
                let seen = self.players_see()?;
                ensure(seen.contains(rest) == (mark == "sees"), || format!("the players see:\n{seen}"))
            }
            "why" => {
                let (figure, total) = rest.rsplit_once(" is ").ok_or("write `why FIGURE is N`")?;
                let figures = self.table()?.game().why(&mut Words::new(figure)).map_err(|why| why.to_string())?;
                ensure(figures[0].total().to_string() == total, || {
                    format!("it is {}: {}", figures[0].total(), figures[0])
                })
            }
            "warns" | "quiet" => {
                let warnings = self.table()?.warnings(rest);
                ensure(warnings.is_empty() == (mark == "quiet"), || format!("the warnings are {warnings:?}"))
            }
            _ => {
                let table = self.table()?;
                let made = match line {
                    "undo" => table.undo(),
                    "redo" => table.redo(),
                    _ => table.play(line),
                };
                self.events = made.map_err(|why| why.to_string())?.events;
                Ok(())
            }
        }
    }
}

/// Plays every case in a folder, and checks that each of the game's rules has one.
fn play_cases<G: Playable>(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let base: toml::Table = std::fs::read_to_string(folder.join("base.toml")).unwrap().parse().unwrap();
    let mut untested: BTreeSet<&str> = G::REFERENCE.iter().map(|rule| rule.id).collect();
    let (mut failures, mut played) = (Vec::new(), 0);
    for path in
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "txt")
    {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines: Vec<(usize, &str)> = (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .collect();
        for lines in lines.chunk_by(|_, next| !next.1.starts_with("== ")) {
            let (id, _) = lines[0]
                .1
                .strip_prefix("== ")
                .and_then(|title| title.split_once(':'))
                .expect("a case starts `== ID: what it shows`");
            assert!(id == "table" || G::REFERENCE.iter().any(|rule| rule.id == id), "{id} is no rule");
            untested.remove(id);
            let mut case = Case::<G> {
                base: base.clone(),
                scene: base.clone(),
                earlier: Vec::new(),
                table: None,
                events: Vec::new(),
            };
            let failure = lines[1..].iter().find_map(|(number, line)| {
                case.step(line).err().map(|why| format!("{}:{number}: {line}\n    {why}", path.display()))
            });
            failures.extend(failure);
            played += 1;
        }
    }
    assert!(failures.is_empty(), "{} of {played} cases failed:\n{}", failures.len(), failures.join("\n"));
    assert!(untested.is_empty(), "no case for {untested:?}");
}

#[test]
fn otherworldly_encounters() {
    play_cases::<Intrigue>("intrigue");
}

#[test]
fn spiritual_effects() {
    play_cases::<War>("war");
}
