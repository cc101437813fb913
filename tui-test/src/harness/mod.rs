//! Scenarios as `cargo test` entries, and their snapshots.

mod arguments;
mod evidence;
mod execute;
#[cfg(feature = "graphics")]
mod golden;
mod scenario;
mod setup;
mod snapshot;
mod source;
#[cfg(feature = "workflow")]
mod workflow;

use std::io::{self, Write};
use std::panic;
use std::process::ExitCode;

use libtest_mimic::{Completion, Failed, Trial};

pub use scenario::{Outcome, SCENARIOS, Scenario, ShouldPanic, Subject, apply, bin_path};
pub use setup::{STOCK_TESTS, fail_if_no_harness};
pub use source::Source;
#[cfg(feature = "workflow")]
pub use workflow::run_workflow;

use execute::Verdict;

/// Defines `main` to run the file's [scenarios](crate::tui_scenario), in parallel, taking the
/// flags that `cargo test` and `cargo nextest` pass.
///
/// It takes effect in a test target with `harness = false`, where a skipped scenario shows as
/// ignored, with its reason. Without that line the stock harness runs the same scenarios.
///
/// ```toml
/// [[test]]
/// name = "editor"
/// harness = false
/// ```
#[macro_export]
macro_rules! main {
    () => {
        #[allow(dead_code)]
        fn main() -> ::std::process::ExitCode {
            $crate::__private::main($crate::__source!())
        }
    };
}

/// The path of one of your own package's binaries, which cargo builds before an integration test.
///
/// Use it in a fixture, as in `fx.command([tui_test::bin!("deck")])`. It gives a `PathBuf`.
#[macro_export]
macro_rules! bin {
    ($name:literal) => {
        $crate::__private::bin_path(
            $name,
            ::std::env!(
                ::std::concat!("CARGO_BIN_EXE_", $name),
                ::std::concat!(
                    "this package has no binary named `",
                    $name,
                    "`, or this is not an integration test in its tests/ folder"
                )
            ),
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __source {
    () => {
        $crate::__private::Source {
            file: ::std::file!(),
            module: ::std::module_path!(),
            package: ::std::env!("CARGO_PKG_NAME"),
            manifest_dir: ::std::env!("CARGO_MANIFEST_DIR"),
            is_integration_test: ::std::option_env!("CARGO_TARGET_TMPDIR").is_some(),
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($list:ident: $type:ty = $value:expr) => {
        const _: () = {
            #[$crate::__private::linkme::distributed_slice($crate::__private::$list)]
            #[linkme(crate = $crate::__private::linkme)]
            static ENTRY: $type = $value;
        };
    };
}

/// The body of [`main!`].
pub fn main(source: Source) -> ExitCode {
    let mut scenarios = scenario::all();
    scenarios.sort_by_key(Scenario::test_name);
    let arguments =
        setup::check(&source, &scenarios).and_then(|()| arguments::parse(&mut scenarios));
    let arguments = match arguments {
        Ok(arguments) => arguments,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(101);
        }
    };
    let trials = scenarios.into_iter().map(|scenario| {
        // nextest takes what to skip from the list, and counts whatever it then runs as passed.
        let ignored =
            scenario.ignore.is_some() || (arguments.list && scenario.skip_reason().is_some());
        let runs_ignored = arguments.ignored || arguments.include_ignored;
        // Only a trial that runs can give its reason.
        let reason = scenario
            .ignore
            .filter(|it| !it.is_empty() && !runs_ignored && !arguments.list);
        Trial::ignorable_test(scenario.test_name(), move || {
            match reason.map_or_else(|| execute::run(scenario), |it| Verdict::Skipped(it.into())) {
                Verdict::Passed => Ok(Completion::Completed),
                Verdict::Skipped(reason) => Ok(Completion::ignored_with(reason)),
                Verdict::Failed(report) => Err(Failed::from(report)),
            }
        })
        .with_ignored_flag(ignored && reason.is_none())
    });
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}

/// The body of a scenario's `#[test]` under the stock harness.
pub fn run_as_test(scenario: Scenario) {
    let name = scenario.test_name();
    match execute::run(scenario) {
        Verdict::Passed => {}
        // Not `eprintln!`, which that harness hides for a test that it counts as passed.
        Verdict::Skipped(reason) => {
            let _ = io::stderr().write_all(format!("skipped {name}: {reason}\n").as_bytes());
        }
        Verdict::Failed(report) => {
            eprintln!("{report}");
            // Unlike `panic!`, this adds no second message and no backtrace.
            panic::resume_unwind(Box::new(report));
        }
    }
}
