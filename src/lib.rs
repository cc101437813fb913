//! Support code shared by the tests in `tests/`.

pub mod project;

/// Why the tests on Textual, Inquirer and pytest cannot run, if they cannot. In CI they must.
pub fn without_libraries() -> Option<String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|it| !it.is_empty());
    let reason = "needs Textual, Inquirer and pytest, which `source scripts/tools` provides";
    (!is_set("TUI_TEST_LIBRARIES") && !is_set("CI")).then(|| reason.into())
}

#[cfg(doctest)]
#[doc = include_str!("../docs/conditions.md")]
struct Conditions;

#[cfg(doctest)]
#[doc = include_str!("../docs/input.md")]
struct Input;

#[cfg(doctest)]
#[doc = include_str!("../docs/panes.md")]
struct Panes;

#[cfg(all(doctest, target_os = "linux"))]
#[doc = include_str!("../docs/confinement.md")]
struct Confinement;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

// Its `rust,ignore` blocks, and the README's, are checked by examples/inbox/tests/docs.rs.
#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/scenarios.md")]
struct Scenarios;

#[cfg(doctest)]
#[doc = include_str!("../docs/sandbox.md")]
struct Sandbox;

#[cfg(doctest)]
#[doc = include_str!("../docs/helpers.md")]
struct Helpers;

#[cfg(doctest)]
#[doc = include_str!("../docs/graphics.md")]
struct Graphics;

#[cfg(doctest)]
#[doc = include_str!("../docs/workflows.md")]
struct Workflows;

#[cfg(doctest)]
#[doc = include_str!("../docs/recording.md")]
struct Recording;

#[cfg(doctest)]
#[doc = include_str!("../docs/play-testing.md")]
struct PlayTesting;

#[cfg(doctest)]
#[doc = include_str!("../docs/terminal.md")]
struct Terminal;

#[cfg(doctest)]
#[doc = include_str!("../docs/explore.md")]
struct Explore;

#[cfg(doctest)]
#[doc = include_str!("../docs/audit.md")]
struct Audit;
