//! The screens of a manifest's tests as insta snapshots.
//!
//! The files are insta's, so `cargo insta review` works on them. Its assertion is not used: it
//! prints to standard output, where the JSON result goes, and it needs cargo.

use std::env;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::{Options, Test};
use crate::driver::Timing;
use crate::error::{Context, Result};
use crate::sandbox::in_ci;
use crate::snapshot::{Stored, description, is_updating};
use crate::trace::{Mismatch, Sides, write_file};

/// Of removed lines, and of added ones.
const MAX_DIFFERENCES: usize = 10;

/// After this, the diff is no longer the shortest one.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// Every other byte is written as `%XX`, so that two names never share a file.
fn file_safe(name: &str) -> String {
    let safe = |c: char| match c.is_alphanumeric() || matches!(c, '-' | '_') {
        true => c.to_string(),
        false => c
            .to_string()
            .bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect(),
    };
    name.chars().map(safe).collect()
}

/// Where one snapshot of a test is stored.
pub(super) struct SnapshotFile<'a> {
    test: &'a Test,
    name: String,
    path: PathBuf,
}

/// Tells `cargo insta test --unreferenced` that the file is in use.
fn note_reference(path: &Path) -> io::Result<()> {
    let Some(list) = env::var_os("INSTA_SNAPSHOT_REFERENCES_FILE") else {
        return Ok(());
    };
    let mut list = OpenOptions::new().append(true).create(true).open(list)?;
    list.write_all(format!("{}\n", path.display()).as_bytes())
}

fn differences(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(&old, &new);
    let mut counts = [0; 2];
    let changes = diff
        .iter_all_changes()
        .filter(|it| it.tag() != ChangeTag::Equal);
    let shown = changes.filter(|it| {
        let count = &mut counts[usize::from(it.tag() == ChangeTag::Insert)];
        *count += 1;
        *count <= MAX_DIFFERENCES
    });
    shown
        .map(|it| format!("{} {}", it.tag(), it.value()))
        .collect()
}

impl<'a> SnapshotFile<'a> {
    /// `MANIFEST__OWNER@80x24__NAME.snap`.
    pub fn new(test: &'a Test, owner: &str, size: Option<(u16, u16)>, name: Option<&str>) -> Self {
        let manifest = test
            .manifest
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let size = size.map_or(String::new(), |(cols, rows)| format!("@{cols}x{rows}"));
        let end = name.map_or(String::new(), |it| format!("__{}", file_safe(it)));
        let file = format!(
            "{}__{}{size}{end}.snap",
            file_safe(&manifest),
            file_safe(owner)
        );
        Self {
            test,
            name: name.unwrap_or(owner).into(),
            path: test.folder().join("snapshots").join(file),
        }
    }

    /// One that is about to be replaced is not to hold the program to its timing.
    pub fn stored(&self, options: &Options) -> Result<Option<Stored>> {
        let mut stored = Stored::read(&self.path)?;
        if options.update_snapshots || is_updating() {
            stored
                .iter_mut()
                .for_each(|it| it.timing = Timing::Finished);
        }
        Ok(stored)
    }

    fn write(&self, path: &Path, text: &str, timing: Timing) -> Result<()> {
        let description = description(timing)
            .or(description(Timing::Finished))
            .unwrap_or_default();
        // A JSON string is a YAML string too.
        let source = serde_json::Value::from(
            self.test
                .manifest
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        );
        let text = format!("---\nsource: {source}\ndescription: {description}\n---\n{text}\n");
        write_file(path, text.as_bytes()).failed_to(|| format!("write `{}`", path.display()))
    }

    /// How `text` differs from the stored snapshot, if it does: in words, and for the trace.
    pub fn compare(
        &self,
        text: &str,
        timing: Timing,
        options: &Options,
    ) -> Result<Option<(String, Mismatch)>> {
        let (path, folder) = (&self.path, self.test.folder());
        let pending = path.with_extension("snap.new");
        note_reference(path).failed_to(|| "tell cargo-insta of the snapshot")?;
        let old = Stored::read(path)?.map(|it| it.text);
        let mode = env::var("INSTA_UPDATE").unwrap_or_default();
        let (shown, text) = (text, &*self.test.hide_whole(text));
        let same = old.as_deref().is_some_and(|it| it == text || it == shown);
        if same || options.update_snapshots || is_updating() || (mode == "unseen" && old.is_none())
        {
            if !same {
                self.write(path, text, timing)?;
            }
            let _ = fs::remove_file(pending);
            return Ok(None);
        }

        let reviews = mode == "new" || (mode != "no" && !in_ci());
        if reviews {
            self.write(&pending, text, timing)?;
        }
        let name = path.strip_prefix(folder).unwrap_or(path).display();
        let problem = if old.is_some() {
            "has changed"
        } else {
            "is new"
        };
        let mut lines = vec![format!("the snapshot {name} {problem}")];
        lines.extend(old.iter().flat_map(|old| differences(old, text)));
        let has_cargo = folder.ancestors().any(|it| it.join("Cargo.toml").is_file());
        let review = if reviews && has_cargo {
            ", or use `cargo insta review`"
        } else {
            ""
        };
        lines.push(format!(
            "if it is right, run this manifest with `tui-test run --update-snapshots`{review}"
        ));
        let mismatch = Mismatch {
            name: self.name.clone(),
            file: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            sides: Sides::text(old.as_deref(), text),
        };
        Ok(Some((lines.join("\n"), mismatch)))
    }
}

#[test]
fn a_diff_shows_only_the_first_lines_that_changed() {
    assert_eq!(differences("a\nb\nc", "new\na\nb"), ["+ new", "- c"]);
    let many = differences(&"a\n".repeat(30), &"b\n".repeat(30));
    assert_eq!(many, [["- a"; 10], ["+ b"; 10]].concat());
}
