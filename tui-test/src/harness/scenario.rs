//! A scenario, as `#[tui_scenario]` describes it.

use std::env;
use std::fmt::Debug;
use std::path::PathBuf;

use super::Source;
use crate::sandbox::{find_on_host, in_ci};
use crate::system::UNSUPPORTED;
use crate::terminal::{Run, note_booted};
use crate::{App, Fixture};

type Change = fn(&mut Fixture);

/// One `cargo test` entry.
#[derive(Clone, Copy)]
pub struct Scenario {
    /// Where it is written.
    pub source: Source,
    /// The line of its attribute.
    pub line: u32,
    /// Its function's name.
    pub function: &'static str,
    /// The size that its attribute gives.
    pub size: Option<(u16, u16)>,
    /// Whether it is one of several, from `sizes`.
    pub is_variant: bool,
    /// The name and the fixture of its entry in `cases`.
    pub case: Option<(&'static str, Change)>,
    /// Whether its trace is written even if it passes.
    pub record: bool,
    /// The programs it needs.
    pub requires: &'static [&'static str],
    /// [`App::unavailable`].
    pub unavailable: fn() -> Option<String>,
    /// The reason, which may be empty, for `#[ignore]`.
    pub ignore: Option<&'static str>,
    /// From `#[should_panic]`.
    pub should_panic: ShouldPanic,
    /// Applies the app's fixture, then the attribute's arguments.
    pub fixture: fn(&mut Fixture),
    /// Boots the app and runs the function.
    pub body: fn(&mut Fixture) -> Result<(), String>,
    /// insta's assertion, expanded in the user's crate so that it uses their settings.
    pub assert_snapshot: fn(&str, &str),
    /// The same for `assert_binary_snapshot!`.
    pub assert_binary_snapshot: fn(&str, Vec<u8>),
}

/// Whether the scenario's function is meant to panic.
#[derive(Clone, Copy)]
pub enum ShouldPanic {
    /// It is not.
    No,
    /// It is, with a message that holds this.
    With(&'static str),
}

impl Scenario {
    /// The same under every harness: `module::function`, or `module::function::dark::at_80x24`.
    pub(super) fn test_name(&self) -> String {
        let modules = self.source.module.split("::").skip(1).map(str::to_owned);
        let size = self.size.filter(|_| self.is_variant);
        let size = size.map(|(cols, rows)| format!("at_{cols}x{rows}"));
        let parts = modules
            .chain([self.function.to_owned()])
            .chain(self.case.map(|it| it.0.into()))
            .chain(size);
        parts.collect::<Vec<_>>().join("::")
    }

    pub(super) fn missing_programs(&self) -> Option<String> {
        let missing = self
            .requires
            .iter()
            .filter(|name| find_on_host(name).is_none());
        let missing: Vec<String> = missing.map(|name| format!("`{name}`")).collect();
        let verb = if missing.len() == 1 { "is" } else { "are" };
        (!missing.is_empty())
            .then(|| format!("requires {}, which {verb} not on PATH", missing.join(", ")))
    }

    /// In CI a missing program is a failure instead, or the suite could pass without running.
    pub(super) fn skip_reason(&self) -> Option<String> {
        (UNSUPPORTED.map(Into::into))
            .or_else(self.unavailable)
            .or_else(|| self.missing_programs().filter(|_| !in_ci()))
    }
}

/// Every scenario in the executable, for [`main!`](crate::main).
#[linkme::distributed_slice]
pub static SCENARIOS: [fn() -> Vec<Scenario>];

pub(super) fn all() -> Vec<Scenario> {
    SCENARIOS.iter().flat_map(|entries| entries()).collect()
}

/// What a scenario's function may return.
#[diagnostic::on_unimplemented(
    message = "a scenario returns `()` or `Result<(), E>`, not `{Self}`"
)]
pub trait Outcome {
    /// The failure's message, if it is one.
    fn into_result(self) -> Result<(), String>;
}

impl Outcome for () {
    fn into_result(self) -> Result<(), String> {
        Ok(())
    }
}

impl<E: Debug> Outcome for Result<(), E> {
    fn into_result(self) -> Result<(), String> {
        self.map_err(|error| format!("the scenario returned an error: {error:?}"))
    }
}

/// What a scenario's function may take.
#[diagnostic::on_unimplemented(
    message = "a scenario cannot boot `{Self}`",
    label = "this must be `&mut Terminal`, `Fixture`, or a type that implements `tui_test::App`"
)]
pub trait Subject: Sized {
    /// [`App::fixture`].
    fn fixture(_: &mut Fixture) {}

    /// [`App::unavailable`].
    fn unavailable() -> Option<String> {
        None
    }

    /// Launches an app, and waits until it is ready.
    #[track_caller]
    fn boot(fixture: &mut Fixture) -> Result<Self, String>;
}

#[diagnostic::do_not_recommend]
impl<A: App> Subject for A {
    fn fixture(fixture: &mut Fixture) {
        <A as App>::fixture(fixture);
    }

    fn unavailable() -> Option<String> {
        <A as App>::unavailable()
    }

    fn boot(fixture: &mut Fixture) -> Result<Self, String> {
        // Not by `map`, which would be the caller that a step in `ready` points at.
        let app = A::ready(A::launch(fixture).map_err(|error| error.to_string())?);
        note_booted();
        Ok(app)
    }
}

impl Subject for Fixture {
    fn boot(fixture: &mut Fixture) -> Result<Self, String> {
        Run::current().inspect(|run| run.state().launches_itself = true);
        Ok(fixture.clone())
    }
}

/// A binary's path now, which differs from the one it was `built` at if nextest has moved it.
pub fn bin_path(name: &str, built: &str) -> PathBuf {
    let variables = [
        format!("NEXTEST_BIN_EXE_{}", name.replace('-', "_")),
        format!("CARGO_BIN_EXE_{name}"),
    ];
    let moved = variables.iter().find_map(env::var_os);
    moved.unwrap_or_else(|| built.into()).into()
}

/// Calls a `fixture` argument. Going through here gives a closure its parameter's type.
pub fn apply(fixture: &mut Fixture, change: impl FnOnce(&mut Fixture)) {
    change(fixture);
}
