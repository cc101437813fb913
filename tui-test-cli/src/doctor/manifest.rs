//! The manifest, and the programs that its tests start.

use std::path::Path;

use tui_test::__private::workflow::{Manifest, printable};

use super::finding::{Finding, Level};
use crate::workflows::{counted, find_in};

pub(super) fn check(file: Option<&Path>) -> Vec<Finding> {
    let path = match file {
        Some(file) if !file.is_dir() => Some(file.to_owned()),
        folder => find_in(folder.unwrap_or(Path::new(""))),
    };
    let Some(path) = path else {
        return vec![Finding::new(
            Level::Ok,
            "manifest",
            "none here; `tui-test init` adds one",
        )];
    };
    let manifest = match Manifest::load(&path) {
        Ok(manifest) => manifest,
        Err(refusal) => {
            let text = refusal.to_string().replace("\n\n", "\n");
            let (problems, summary) = text.rsplit_once('\n').unwrap_or(("", &text));
            return vec![Finding::new(
                Level::Fail,
                "manifest",
                format!("{summary}\n{problems}"),
            )];
        }
    };
    let valid = format!("{} is valid: {}", path.display(), counted(&manifest.tests));
    let obstacles = manifest.tests.iter().filter_map(|test| {
        let detail = format!("{}, so it would be blocked", test.obstacle()?);
        Some(Finding::new(
            Level::Warn,
            printable(&format!("{} {}", test.noun(), test.name)),
            printable(&detail),
        ))
    });
    [Finding::new(Level::Ok, "manifest", printable(&valid))]
        .into_iter()
        .chain(obstacles)
        .collect()
}
