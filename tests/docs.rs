//! The docs' examples, run as they are printed.

mod common;

use std::path::{Path, PathBuf};

use common::Home;

/// The README and every page under `docs`, each with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.is_file()).chain([root.join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let opening = format!("{language}\n");
    let of_page = |text: &str| -> Vec<String> {
        text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&opening)).map(Into::into).collect()
    };
    pages().iter().flat_map(|(_, text)| of_page(text)).collect()
}

/// A folder with the files that the examples take the reader to have.
fn readers_folder(block: &str) -> Home {
    let home = Home::new();
    home.write("aki.json", include_str!("fixtures/import/foundry-character.json"));
    home.write("npcs.db", include_str!("fixtures/import/foundry-pack.db"));
    home.write("party.toml", include_str!("../content/templates/party.toml"));
    if !block.contains("new ford.toml") {
        home.write("ford.toml", common::WEIR);
    }
    home
}

#[test]
fn every_command_line_works() {
    let mut ran = 0;
    for block in blocks("sh") {
        let home = readers_folder(&block);
        // The server runs until it is stopped, and has tests of its own.
        for line in
            block.lines().filter_map(|line| line.strip_prefix("veilkeep ")).filter(|line| !line.starts_with("serve"))
        {
            let output = common::binary(home.0.path()).args(shlex::split(line).unwrap()).output().unwrap();
            assert!(output.status.success(), "veilkeep {line}: {}", String::from_utf8_lossy(&output.stderr));
            ran += 1;
        }
    }
    assert!(ran >= 15, "only {ran} were found");
}

#[test]
fn every_transcript_is_what_the_terminal_prints() {
    let transcripts = blocks("console");
    assert!(transcripts.len() >= 2);
    for transcript in transcripts {
        let (command, rest) = transcript.split_once('\n').unwrap();
        let (typed, shown): (Vec<&str>, Vec<&str>) = rest.lines().partition(|line| line.starts_with("> "));
        let script: Vec<&str> = typed.iter().map(|line| &line[2..]).collect();
        let args = format!("{} --script -", command.strip_prefix("$ veilkeep ").unwrap());
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let printed = unwrapped(&Home::new().run(&args, script.join("\n")).ok().out);
        shown.into_iter().map(unwrapped).fold(&*printed, |rest, line| {
            rest.split_once(&line).unwrap_or_else(|| panic!("`{command}` does not go on to print: {line}")).1
        });
    }
}

#[test]
fn every_scene_opens() {
    let scenes: Vec<String> = blocks("toml").into_iter().filter(|block| block.starts_with("rules = ")).collect();
    assert!(scenes.len() >= 2);
    for scene in scenes {
        let home = Home::new();
        home.write("scene.toml", scene);
        home.run("check scene.toml", "").ok();
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let letters = heading.trim_start_matches('#').trim().to_lowercase();
        letters.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    for (page, text) in pages() {
        let targets =
            |opening, closing| text.split(opening).skip(1).map(move |rest| rest.split(closing).next().unwrap());
        for link in targets("](", ')').chain(targets("src=\"", '"')).filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            let is_there = path.exists() && (wanted.is_empty() || std::fs::read_to_string(path).is_ok_and(has_heading));
            assert!(is_there, "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_generated_pages_are_current() {
    for (command, page) in
        [("rules", include_str!("../docs/rules.md")), ("commands", include_str!("../docs/commands.md"))]
    {
        assert!(
            Home::new().run(&format!("{command} --markdown"), "").out == page,
            "run: cargo run -- {command} --markdown > docs/{command}.md"
        );
    }
}
