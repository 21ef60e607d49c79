//! Each subcommand as a whole process, at a usual size and at ten times it. `docs/performance.md` has the figures.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::Home;

/// Parties of five, each with a spirit of its own.
fn intrigue(characters: usize) -> String {
    let party = |n: usize| {
        let ids = ["nagi", "tetsuo", "suzume", "enkai", "hibana"].map(|like| (format!("{like}-{n}"), like));
        let cast: String = ids.iter().map(|(id, like)| format!("characters.{id}.like = '{like}'\n")).collect();
        let (pursuers, spirit) = (ids.map(|(id, _)| id), ["snow-widow", "ladle", "hat-thief"][n % 3]);
        format!(
            "{cast}characters.spirit-{n}.like = '{spirit}'\n\
             objectives.pact-{n} = {{ kind = 'pact', target = 'spirit-{n}', pursuers = {pursuers:?} }}\n\
             objectives.curse-{n} = {{ kind = 'curse', target = 'nagi-{n}', pursuers = ['spirit-{n}'] }}\n"
        )
    };
    let parties: String = (0..characters / 6).map(party).collect();
    format!("rules = 'otherworldly-encounters'\npacks = ['spirits', 'mortals']\n{parties}")
}

/// Two lines that face each other.
fn war(characters: usize) -> String {
    let one = |n: usize| {
        let like = ["ansel", "mutter", "bram", "gristle", "lirit", "nettle"][n % 6];
        format!("characters.c{n} = {{ like = '{like}', at = [{}, {n}] }}\n", n % 2 * 14)
    };
    format!("rules = 'spiritual-effects'\npacks = ['combatants']\n{}", (0..characters).map(one).collect::<String>())
}

const COMMANDS: [&str; 11] = [
    "check scene.toml",
    "play scene.toml --script moves.txt --seed 1",
    "play scene.toml --script - --campaign story.veilkeep",
    "forecast scene.toml",
    "advise scene.toml",
    "balance scene.toml --chance 0.4",
    "campaign roster --campaign story.veilkeep",
    "export --format html --campaign story.veilkeep",
    "export --format json --campaign story.veilkeep",
    "new --party scene.toml --place river --seed 1",
    "rules",
];

/// The middle of three runs, in milliseconds.
fn time(home: &Home, args: &str) -> f64 {
    let mut times = [(); 3].map(|()| {
        let began = Instant::now();
        home.run(args, "").ok();
        began.elapsed()
    });
    times.sort();
    times[1].as_secs_f64() * 1e3
}

fn main() {
    for (game, scene, step) in [("intrigue", intrigue as fn(usize) -> String, "end round"), ("war", war, "next")] {
        for characters in [6, 60] {
            let home = Home::new();
            home.write("scene.toml", scene(characters));
            // Notes fill the log and leave the scene undecided.
            home.write("moves.txt", format!("{}{step}\n", "say The lamp gutters.\n".repeat(50 * characters)));
            home.run("play scene.toml --script moves.txt --seed 1 --campaign story.veilkeep", "").ok();
            // The generator takes no War, and no party so large.
            for args in COMMANDS.iter().filter(|args| (game, characters) == ("intrigue", 6) || !args.starts_with("new"))
            {
                let [text, json] = ["", " --json"].map(|flag| time(&home, &format!("{args}{flag}")));
                println!("{game:8} {characters:2}  {text:7.1} ms, as JSON {json:7.1} ms  {args}");
            }
        }
    }
}
