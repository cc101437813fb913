//! Whether a scenario can be confined here, found by confining one.

use super::finding::{Finding, Level};

pub(super) fn check() -> Vec<Finding> {
    let launched = tui_test::Fixture::new()
        .command(["/bin/sh", "-c", ":"])
        .confine()
        .launch();
    let required =
        std::env::var_os("TUI_TEST_CONFINE").is_some_and(|value| !value.is_empty() && value != "0");
    let (level, detail) = match launched {
        Ok(_) => (Level::Ok, "bubblewrap works".to_owned()),
        Err(error) if required => (Level::Fail, error.to_string()),
        Err(error) => (Level::Warn, error.to_string()),
    };
    vec![Finding::new(level, "confinement", detail)]
}
