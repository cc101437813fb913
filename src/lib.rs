//! Support code shared by the tests in `tests/`.

pub mod project;

/// Why the tests on Textual, Inquirer and pytest cannot run, if they cannot. In CI they must.
pub fn without_libraries() -> Option<String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|it| !it.is_empty());
    let reason = "needs Textual, Inquirer and pytest, which `source scripts/tools` provides";
    (!is_set("TUI_TEST_LIBRARIES") && !is_set("CI")).then(|| reason.into())
}

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/conditions.md")]
struct Conditions;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/input.md")]
struct Input;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/panes.md")]
struct Panes;

#[cfg(all(doctest, target_os = "linux"))]
#[doc = include_str!("../docs/reference/confinement.md")]
struct Confinement;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

// Its `rust,ignore` blocks, and the README's, are checked by examples/inbox/tests/docs.rs.
#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/scenarios.md")]
struct Scenarios;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/sandbox.md")]
struct Sandbox;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/helpers.md")]
struct Helpers;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/graphics.md")]
struct Graphics;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/yaml.md")]
struct Yaml;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/waits.md")]
struct Waits;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/snapshots.md")]
struct Snapshots;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/recipes.md")]
struct Recipes;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/recording.md")]
struct Recording;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/play-testing.md")]
struct PlayTesting;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/terminal.md")]
struct Terminal;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/explore.md")]
struct Explore;

#[cfg(doctest)]
#[doc = include_str!("../docs/how-to/audit.md")]
struct Audit;
