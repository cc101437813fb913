//! Typed helpers: an app's own vocabulary, on top of the terminal's public API.

pub(crate) mod argument;
pub mod patterns;

use crate::{Error, Fixture, Terminal};

/// A program that a scenario can ask for by its parameter's type.
///
/// ```
/// use tui_test::{App, Fixture, Terminal, tui_scenario, tui_steps};
///
/// struct Shell(Terminal);
///
/// impl App for Shell {
///     fn fixture(fx: &mut Fixture) {
///         fx.command(["sh"]).env("PS1", "ready> ");
///     }
///
///     fn ready(mut term: Terminal) -> Self {
///         term.wait_for("ready> ");
///         Shell(term)
///     }
/// }
///
/// #[tui_steps]
/// impl Shell {
///     fn expect_sum(&mut self, a: u32, b: u32) {
///         self.0.submit_line(&format!("echo sum=$(({a} + {b}))")).until(format!("sum={}", a + b));
///     }
/// }
///
/// #[tui_scenario]
/// fn adds(mut shell: Shell) {
///     shell.expect_sum(40, 2);
/// }
/// # tui_test::main!();
/// ```
#[diagnostic::on_unimplemented(
    message = "a scenario cannot boot `{Self}`",
    label = "this must be `&mut Terminal`, or a type that implements `tui_test::App`"
)]
pub trait App: Sized {
    /// What every scenario of this app starts from. The scenario's own arguments layer over it.
    fn fixture(fx: &mut Fixture);

    /// Why the app cannot run here, if it cannot: a binary that must be supplied, say. Its
    /// scenarios are then skipped with that reason, in CI too, unlike those with `requires`.
    fn unavailable() -> Option<String> {
        None
    }

    /// Starts the program from the finished fixture. Override it for what must come last, such as
    /// an argument or a check that no scenario may undo. Such a check fails by panicking.
    ///
    /// # Errors
    ///
    /// As [`Fixture::launch`].
    fn launch(fx: &mut Fixture) -> Result<Terminal, Error> {
        fx.launch()
    }

    /// Waits until the program takes input. Call it again after a [`Terminal::relaunch`].
    fn ready(term: Terminal) -> Self;
}

impl App for Terminal {
    fn fixture(_: &mut Fixture) {}

    fn ready(term: Terminal) -> Self {
        term
    }
}
