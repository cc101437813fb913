//! The terminal and the sandbox, each check in both directions, under the stock harness.

mod apps;
mod auto_traits;
mod bad_input;
mod clock;
mod emulations;
mod endings;
mod evidence;
mod fixtures;
mod graphics;
mod input;
mod isolation;
mod job_control;
mod limits;
mod messages;
mod other_systems;
mod places;
mod reported;
mod restored;
mod reuse;
mod submit;
mod support;
mod teardown;
mod tmux_pane;
mod transcript;
mod waits;
mod wrong_reasons;
