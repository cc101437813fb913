//! `tui-test completions` and `tui-test schema`: files for a shell and for an editor.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::console::print;
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    // Not straight to the output, where the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::Cli::command(),
        "tui-test",
        &mut script,
    );
    // For a name with a dash, the bash generator spells a subcommand's label in two ways.
    let script = String::from_utf8_lossy(&script).replace("tui__subcmd__test", "tui__test");
    print(&script).map(|()| ExitCode::SUCCESS)
}

pub(crate) fn schema() -> Result<ExitCode> {
    print(tui_test::__private::workflow::SCHEMA).map(|()| ExitCode::SUCCESS)
}
