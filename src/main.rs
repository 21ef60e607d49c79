//! The `veilkeep` command line. Each subcommand has a module.

mod campaign;
mod check;
mod content;
mod export;
mod files;
mod foresee;
mod games;
mod generate;
mod import;
mod new;
mod odds;
mod output;
mod play;
mod reference;
mod scene;
mod schema;
mod table;
mod web;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use veilkeep_engine::Error;

use crate::output::{Failure, Output};

/// A game master's table for encounters with spirits.
///
/// With no command, it opens the table in your browser.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the result, or the error, as JSON.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open the table in your browser. This is the default.
    Serve(web::Args),
    /// Play a scene in the terminal.
    Play(play::Args),
    /// Exact odds of a check.
    #[command(subcommand)]
    Odds(odds::Args),
    /// How a scene is likely to go.
    Forecast(foresee::ForecastArgs),
    /// One character's best moves.
    Advise(foresee::AdviseArgs),
    /// Small changes that bring the party to a wanted chance.
    Balance(foresee::BalanceArgs),
    /// Start a scene file, or generate one for a party.
    New(new::Args),
    /// Check scenes and packs.
    Check(check::Args),
    /// Bring characters in from Foundry VTT or Paper Blossoms.
    Import(import::Args),
    /// List, rename, copy, delete and restore a campaign's scenes.
    Campaign(campaign::Args),
    /// Write a recap, or the whole campaign as JSON.
    Export(export::Args),
    /// Explain the rules.
    Rules(reference::RulesArgs),
    /// List the commands of the table.
    Commands(reference::CommandsArgs),
    /// Print the JSON Schema of a game's scene files.
    Schema(schema::Args),
    /// Print the script that completes these commands in a shell.
    Completions { shell: clap_complete::Shell },
}

fn run(command: Option<Command>, out: Output) -> Result<(), Failure> {
    match command {
        None => web::run(&web::Args::default(), out),
        Some(Command::Serve(args)) => web::run(&args, out),
        Some(Command::Play(args)) => return play::run(&args, out),
        Some(Command::Forecast(args)) => return foresee::forecast(&args, out),
        Some(Command::Advise(args)) => return foresee::advise(&args, out),
        Some(Command::Balance(args)) => return foresee::balance(&args, out),
        Some(Command::Odds(args)) => odds::run(&args, out),
        Some(Command::New(args)) => new::run(&args, out),
        Some(Command::Check(args)) => check::run(&args, out),
        Some(Command::Import(args)) => import::run(&args, out),
        Some(Command::Campaign(args)) => campaign::run(&args, out),
        Some(Command::Export(args)) => export::run(&args, out),
        Some(Command::Rules(args)) => reference::rules(&args, out),
        Some(Command::Commands(args)) => reference::commands(&args, out),
        Some(Command::Schema(args)) => schema::run(&args, out),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "veilkeep", &mut script);
            let script = String::from_utf8_lossy(&script);
            out.show(|| serde_json::json!({ "script": script }), || script.to_string());
            Ok(())
        }
    }
    .map_err(Failure::from)
}

fn main() -> ExitCode {
    let (out, result) = match Cli::try_parse() {
        Ok(Cli { command, json }) => (Output { json }, run(command, Output { json })),
        Err(usage) if usage.use_stderr() && std::env::args_os().any(|arg| arg == "--json") => (
            Output { json: true },
            Err(Error::Input(usage.to_string().trim().trim_start_matches("error: ").into()).into()),
        ),
        Err(usage) => usage.exit(),
    };
    result.map_or_else(|failure| out.fail(&failure), |()| ExitCode::SUCCESS)
}
