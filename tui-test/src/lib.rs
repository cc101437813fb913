//! End-to-end tests for terminal programs.
//!
//! A scenario is a `cargo test` entry that starts your real program on a pseudo-terminal, in a
//! private home, and drives it as a person would:
//!
//! ```
//! use tui_test::{Fixture, Terminal, tui_scenario};
//!
//! fn notes(fx: &mut Fixture) {
//!     fx.file("notes.txt", "milk\neggs\n");
//! }
//!
//! #[tui_scenario(command = ["sh"], size = "80x24", fixture = notes)]
//! fn counts_the_notes(term: &mut Terminal) {
//!     term.submit_line("echo $(wc -l < notes.txt) lines").until("2 lines");
//!     term.submit_line("exit 3");
//!     assert_eq!(term.wait_exit().code(), Some(3));
//! }
//!
//! tui_test::main!();
//! ```
//!
//! - [`tui_scenario`] declares the test, and [`main!`] runs a file of them.
//! - A [`Fixture`] says what to start and with which files. [`Fixture::launch`] works without the
//!   macro, too.
//! - The [`Terminal`] sends input and waits for a [`Condition`]: a `&str`, or one built from
//!   [`text`], [`regex()`] and their kin. Waits wake on output, so a test never sleeps.
//! - [`Terminal::snapshot`] keeps a screen under [insta](https://insta.rs), for `cargo insta review`.
//! - The [`Sandbox`] holds the program's files and processes. All of it goes when the test ends.
//! - An [`App`] gives your program a typed vocabulary, from [`tui_steps`] and the [`patterns`].
//!
//! Rows and columns count from 0. A size is columns by rows, and a place is a row and a column.

// Most of it is never reached there.
#![cfg_attr(not(unix), allow(unused))]

// The macros name this crate by its path, inside it too.
extern crate self as tui_test;

mod app;
#[cfg(feature = "explore")]
mod audit;
mod condition;
mod date;
mod driver;
mod duration;
mod emulator;
mod error;
#[cfg(feature = "explore")]
mod explore;
#[cfg(all(any(fuzzing, test), feature = "graphics", feature = "workflow"))]
#[doc(hidden)]
pub mod fuzz;
mod harness;
mod input;
pub mod panes;
#[cfg(unix)]
mod private;
#[cfg_attr(not(unix), path = "process/windows.rs")]
mod process;
#[cfg_attr(not(unix), path = "remote/windows.rs")]
mod remote;
mod report;
mod sandbox;
mod screen;
#[cfg(test)]
mod seeds;
mod snapshot;
mod step;
mod system;
mod terminal;
mod trace;
#[cfg(feature = "workflow")]
mod workflow;

pub use app::{App, patterns};
pub use condition::{
    Condition, all, any, changes, cursor_at, exited, gone, predicate, regex, selected, text, title,
};
#[cfg(feature = "graphics")]
pub use condition::{frame, new_frame, pixel, pixel_near};
pub use emulator::Emulation;
pub use error::Error;
#[cfg(feature = "explore")]
pub use explore::Explore;
pub use input::{IntoKey, Key, Mouse, Point, Signal};
pub use process::Process;
pub use remote::pause;
pub use sandbox::{Fixture, GitRepo, Sandbox};
pub use screen::{Cell, Color, CursorShape, Modes, Position, Region, Screen, Style, Theme};
#[cfg(feature = "graphics")]
pub use screen::{Image, Tolerance};
pub use terminal::{Action, Terminal};
#[cfg(feature = "workflow")]
pub use tui_test_macros::workflows;
pub use tui_test_macros::{tui_scenario, tui_steps};

/// Support for the macros and the `tui-test` command. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use {insta, linkme};

    /// The engine, for the command's `drive` and `record`.
    #[cfg(unix)]
    pub mod engine {
        pub use crate::private::*;
    }

    /// Dates, as people write them.
    pub mod date {
        pub use crate::date::{format, parse};
    }

    /// Lengths of time, as people write them.
    pub mod duration {
        pub use crate::duration::{format, parse};
    }

    /// Generated steps, and the fixed checks.
    #[cfg(feature = "explore")]
    pub mod explore {
        pub use crate::audit::{CHECKS, Check, Report, Verdict, run_entry};
        pub use crate::explore::{Event, Finding, Kind, Limits, Progress, search};
        pub use tui_test_macros::audit_entries;
    }

    /// Manifests and their runs.
    #[cfg(feature = "workflow")]
    pub mod workflow {
        pub use crate::harness::run_workflow as run_entry;
        pub use crate::workflow::*;
    }

    pub use crate::app::argument::{Argument, ShowByDebug, ShowByName};
    pub use crate::harness::{
        Outcome, SCENARIOS, STOCK_TESTS, Scenario, ShouldPanic, Source, Subject, apply, bin_path,
        fail_if_no_harness, main, run_as_test,
    };
    pub use crate::process::AT_EXIT;
    pub use crate::remote::helpers::{self as steps, STEPS};
    #[cfg(feature = "render")]
    pub use crate::report::StoredRun;
    pub use crate::sandbox::FileLock;
    pub use crate::trace::{HelperGuard, create_file, write_file};
}
