//! The container engine that `tui-test box` would use.

use super::finding::{Finding, Level};

pub(super) fn check() -> Vec<Finding> {
    let (version, warnings) = crate::boxes::diagnose();
    let version = version.map(|it| Finding::new(Level::Ok, "box", it));
    let warnings = warnings
        .iter()
        .map(|it| Finding::new(Level::Warn, "box", it));
    version.into_iter().chain(warnings).collect()
}
