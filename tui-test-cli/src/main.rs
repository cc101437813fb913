//! The `tui-test` command. Each subcommand is a module with an `Args` and a `run`.

mod boxes;
mod doctor;
mod error;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// End-to-end tests for terminal programs.
#[derive(Parser)]
#[command(name = "tui-test", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a suite, or play-test, inside a docker or podman container
    Box(Box<boxes::Args>),
    /// Check that this machine can run scenarios; changes nothing
    Doctor(doctor::Args),
    /// Rebuild and open the summary page of a recorded run, or the index of many
    Show(show::Args),
}

fn main() -> ExitCode {
    // clap exits with status 2 on bad usage.
    let result = match Cli::parse().command {
        Command::Box(args) => boxes::run(*args),
        Command::Doctor(args) => doctor::run(args),
        Command::Show(args) => show::run(args),
    };
    result.unwrap_or_else(|error| error.report())
}
