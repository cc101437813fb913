//! The commands of `tui-test drive`, as they are written.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Subcommand, ValueEnum};
use tui_test::__private::steps::duration;
use tui_test::{Key, Position};

use super::options::{self, Reading, Until};
use crate::profiles::Profile;
use crate::setup::{self, Program};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a program in a new sandbox, in the background
    Start {
        #[command(flatten)]
        program: Program,
        /// Keep standard output off the screen, for the `stdout` step
        #[arg(long)]
        capture_stdout: bool,
        /// Boot a built-in profile, whose helpers `call` can then reach
        #[arg(long)]
        profile: Option<Profile>,
        /// End the drive after this long [default: 6h]
        #[arg(long, value_name = "TIME", value_parser = duration)]
        lifetime: Option<Duration>,
        /// The program and its arguments
        #[arg(trailing_var_arg = true, required_unless_present = "profile")]
        command: Vec<String>,
    },
    /// Type text with named keys, such as ':wq<enter>'
    Keys {
        keys: String,
        #[command(flatten)]
        until: Until,
    },
    /// Type text as it stands
    Type {
        text: String,
        #[command(flatten)]
        until: Until,
    },
    /// Type a line, and press Enter once all of it has echoed
    Submit {
        line: String,
        #[command(flatten)]
        until: Until,
    },
    /// Paste text
    Paste {
        text: String,
        #[command(flatten)]
        until: Until,
    },
    /// Type the value of a variable, which is never printed or saved
    Secret {
        variable: String,
        #[command(flatten)]
        until: Until,
    },
    /// Move a list's selection to the row with this text
    Select {
        row: String,
        /// How long to wait
        #[arg(long, value_name = "TIME", value_parser = duration)]
        timeout: Option<Duration>,
    },
    /// Click text that is in one place, or a cell
    Click {
        #[arg(required_unless_present = "at")]
        text: Option<String>,
        /// The cell, counted from 0
        #[arg(long, value_name = "ROW,COL", value_parser = options::position, conflicts_with = "text")]
        at: Option<Position>,
        #[command(flatten)]
        until: Until,
    },
    /// Turn the mouse wheel
    Scroll {
        direction: Direction,
        /// How many notches; --until is about the last
        #[arg(default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
        notches: u16,
        /// The cell under the mouse [default: the middle of the screen]
        #[arg(long, value_name = "ROW,COL", value_parser = options::position)]
        at: Option<Position>,
        #[command(flatten)]
        until: Until,
    },
    /// Change the terminal's size
    Resize {
        #[arg(value_name = "COLSxROWS", value_parser = setup::size)]
        size: (u16, u16),
        #[command(flatten)]
        until: Until,
    },
    /// Let time pass on a virtual clock; each timer fires at its own moment
    Advance {
        #[arg(value_parser = duration)]
        time: Duration,
        #[command(flatten)]
        until: Until,
    },
    /// Move a virtual clock at once; each timer that is then due fires once
    Jump {
        #[arg(value_parser = duration)]
        time: Duration,
        #[command(flatten)]
        until: Until,
    },
    /// Play steps that are written as in a manifest, such as 'signal: interrupt'
    Step {
        /// Each is one step, or a list of them, in YAML or JSON
        #[arg(required = true)]
        steps: Vec<String>,
    },
    /// Call a typed helper, or with no name list those of the current mode
    Call {
        helper: Option<String>,
        #[arg(allow_negative_numbers = true)]
        arguments: Vec<String>,
        #[command(flatten)]
        until: Until,
    },
    /// Start the program again in the same sandbox
    Relaunch,
    /// Wait for text, which may be there already
    Wait {
        text: String,
        /// Wait for it not to be there
        #[arg(long)]
        gone: bool,
        #[command(flatten)]
        reading: Reading,
        /// How long to wait
        #[arg(long, value_name = "TIME", value_parser = duration)]
        timeout: Option<Duration>,
    },
    /// Wait for the program's end
    Exit {
        /// Fail unless it has this status
        status: Option<u8>,
        /// How long to wait
        #[arg(long, value_name = "TIME", value_parser = duration)]
        timeout: Option<Duration>,
    },
    /// Fail unless the settled screen has this text
    Assert {
        text: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// Fail if the settled screen has this text
    Refute {
        text: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// Print the screen
    Screen {
        /// Write a picture of it instead
        #[arg(long, value_name = "FILE")]
        png: Option<PathBuf>,
    },
    /// Show the live screen in this terminal, and type into it
    Attach {
        /// Only watch; q leaves
        #[arg(long)]
        read_only: bool,
        /// The key that leaves
        #[arg(long, value_name = "KEY", default_value = "ctrl+\\")]
        detach_key: Key,
    },
    /// List the sandbox's processes
    Ps,
    /// Fail if a process has outlived its parent
    Orphans,
    /// Write what has been done as a scenario, in Rust (.rs) or YAML (.yaml)
    Save {
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// List the running drives
    List,
    /// Print a page that teaches the way from exploring a program to a saved test
    Guide,
    /// Let a paused scenario go on
    Resume,
    /// End the drive, with its processes and files
    Stop,
    /// The background process of `start`
    #[command(hide = true)]
    Host,
}

impl Command {
    /// Whether it acts on the program, or judges it.
    pub fn is_step(&self) -> bool {
        !matches!(
            self,
            Self::Screen { .. }
                | Self::Call { helper: None, .. }
                | Self::Attach { .. }
                | Self::Ps
                | Self::Save { .. }
                | Self::List
                | Self::Guide
                | Self::Resume
                | Self::Stop
                | Self::Host
        )
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}
