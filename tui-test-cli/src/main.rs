//! The `tui-test` command. Each subcommand is a module with an `Args` and a `run`.

mod audit;
mod boxes;
mod completions;
mod console;
mod doctor;
mod drive;
mod error;
mod explore;
mod init;
mod profiles;
mod record;
mod setup;
mod show;
mod workflows;
mod write;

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
    /// Run the scenarios and workflows of a YAML manifest
    Run(workflows::run::Args),
    /// Validate a manifest without running it
    Check(workflows::check::Args),
    /// Add a first manifest, or a first scenario in a cargo package
    Init(init::Args),
    /// Run a suite, or play-test, inside a docker or podman container
    Box(Box<boxes::Args>),
    /// Check that this machine can run scenarios and workflows; changes nothing
    Doctor(doctor::Args),
    /// Rebuild and open the summary page of a recorded run, or the index of many
    Show(show::Args),
    /// Print the completions for a shell
    Completions(completions::Args),
    /// Print the JSON Schema of a manifest, for editors
    Schema,
    /// Run a program in the background, and drive it one command at a time
    Drive(Box<drive::Args>),
    /// Work a program by hand, and get a scenario of it, in Rust or YAML
    Record(Box<record::Args>),
    /// Search a program for crashes and hangs by random steps, and shrink them to a test
    Explore(Box<explore::Args>),
    /// Check what every terminal program owes its user, such as restoring the terminal
    Audit(Box<audit::Args>),
}

fn main() -> ExitCode {
    // clap exits with status 2 on bad usage.
    let cli = Cli::try_parse().inspect_err(drive::tell_of_bad_usage);
    let result = match cli.unwrap_or_else(|error| error.exit()).command {
        Command::Run(args) => workflows::run::run(args),
        Command::Check(args) => workflows::check::run(args),
        Command::Init(args) => init::run(args),
        Command::Box(args) => boxes::run(*args),
        Command::Doctor(args) => doctor::run(args),
        Command::Show(args) => show::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Schema => completions::schema(),
        Command::Drive(args) => drive::run(*args),
        Command::Record(args) => record::run(*args),
        Command::Explore(args) => explore::run(*args),
        Command::Audit(args) => audit::run(*args),
    };
    result.unwrap_or_else(|error| error.report())
}
