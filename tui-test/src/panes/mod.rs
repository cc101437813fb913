//! Typed helpers for apps with a list of instances, panes that show them, and full-screen attach.
//!
//! Who has the keyboard is a type: [`Nav`], [`Interactive`] or [`Attached`]. A change of mode
//! consumes the old value, so a navigation key cannot be sent into a live shell. A [`Profile`]
//! fits the helpers to one app, and [`AgentFactory`] is one that comes ready.
//!
//! ```no_run
//! use tui_test::panes::{AgentFactory, Nav};
//!
//! #[tui_test::tui_scenario]
//! fn selection_survives_attach(mut app: Nav<AgentFactory>) {
//!     app.new_instance("alpha");
//!     app.new_instance("beta");
//!     app.select("beta");
//!     let mut shell = app.attach();
//!     shell.submit_line("echo OK_$((6*7))").until("OK_42");
//!     let mut app = shell.detach();
//!     app.expect_selected("beta");
//! }
//! # tui_test::main!();
//! ```
//!
//! Each helper first checks its mode on the screen, and waits for the effect of each key before
//! it sends the next. It panics at the caller's line when it fails.

mod agent_factory;
mod blueprint;
mod dialogs;
mod keymap;
mod live;
mod nav;
mod rail;
mod reader;
mod reading;
mod session;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use agent_factory::AgentFactory;
pub use blueprint::Blueprint;
pub use live::{Attached, Interactive};
pub use nav::Nav;
pub use vocabulary::{Area, Help, Marker, Verb};

use crate::Fixture;

/// One app, as the helpers need to know it.
pub trait Profile {
    /// The command, and what it needs to start.
    fn fixture(fx: &mut Fixture);

    /// Its keys and its screen.
    fn blueprint() -> Blueprint;

    /// As [`App::unavailable`](crate::App::unavailable).
    fn unavailable() -> Option<String> {
        None
    }
}

/// Starts the app as one that has not yet shown this help. Otherwise all of it counts as seen.
///
/// The helper that meets such an overlay requires it to appear, and then goes on past it.
///
/// ```
/// use tui_test::panes::{AgentFactory, Help, first_run};
///
/// fn never_attached(fx: &mut tui_test::Fixture) {
///     first_run::<AgentFactory>(fx, Help::ATTACH);
/// }
/// ```
///
/// # Panics
///
/// If the blueprint lacks that [`help`](Blueprint::help) or its
/// [`help_state`](Blueprint::help_state). [`Help::ALL`] asks for all that it has.
#[track_caller]
pub fn first_run<P: Profile>(fx: &mut Fixture, unseen: Help) {
    let blueprint = P::blueprint();
    session::or_fail(blueprint.require_help(unseen));
    if let Some((path, field)) = &blueprint.help_state {
        let state = serde_json::json!({ field: blueprint.seen_except(unseen) });
        fx.merge_json(path, &state.to_string());
    }
}
