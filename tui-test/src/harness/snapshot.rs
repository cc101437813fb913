//! Screens as insta snapshots.

use std::panic::Location;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::source;
use crate::driver::{Reference, Shot, Timing, View};
use crate::error::{Error, Result};
use crate::screen::render::snapshot_as;
use crate::screen::{Region, Screen};
use crate::snapshot::{Stored, description, is_updating};
use crate::step::Snapshot;
use crate::terminal::{Failure, SnapshotSite, Terminal, catch, warn};
use crate::trace::{Mismatch, Sides};

/// The name of the pending snapshot that a failure leaves.
pub(super) const FAILURE: &str = "failure";

pub(super) fn file_stem(prefix: &str, (cols, rows): (u16, u16), name: &str) -> String {
    format!("{prefix}@{cols}x{rows}__{name}")
}

impl Terminal {
    /// [Settles](Self::settle), applies the [masks](Self::mask), and compares the screen's text
    /// with an insta snapshot in `snapshots/` beside the test's file.
    ///
    /// The file is named by scenario, starting size and `name`. If it is new or differs, the
    /// scenario goes on and fails at its end, so one `cargo insta review` covers all its screens.
    /// Outside a scenario it fails at once, and `name` must be unique in the source file.
    #[track_caller]
    pub fn snapshot(&mut self, name: &str) {
        self.compare(name, false, None);
    }

    /// As [`snapshot`](Self::snapshot), with colours, styles and the cursor.
    #[track_caller]
    pub fn snapshot_styled(&mut self, name: &str) {
        self.compare(name, true, None);
    }

    /// As [`snapshot`](Self::snapshot), of one region. The rest of the screen may go on changing.
    ///
    /// ```no_run
    /// # fn f(term: &mut tui_test::Terminal) {
    /// term.snapshot_within("list", tui_test::Region::boxed("Inbox"));
    /// # }
    /// ```
    #[track_caller]
    pub fn snapshot_within(&mut self, name: &str, region: Region) {
        self.compare(name, false, Some(region));
    }

    /// As [`snapshot_styled`](Self::snapshot_styled), of one region. Places count from its corner.
    #[track_caller]
    pub fn snapshot_styled_within(&mut self, name: &str, region: Region) {
        self.compare(name, true, Some(region));
    }

    #[track_caller]
    fn compare(&mut self, name: &str, styled: bool, within: Option<Region>) {
        let render = snapshot_as(styled);
        let matches =
            |_: &Path, stored: &Stored, screen: &Screen| render(screen).trim() == stored.text;
        let snapshot = Snapshot {
            name: name.into(),
            styled,
            within,
        };
        let sides = |_: &Path, stored: Option<&Stored>, screen: &Screen| {
            Sides::text(stored.map(|it| &*it.text), render(screen).trim())
        };
        self.compare_with(&snapshot, matches, sides, |site, stem, screen, _| {
            (site.assert)(stem, &render(screen))
        });
    }

    /// `matches` and `sides` get the stored snapshot with its path, and `assert` the file's stem. All
    /// get a masked screen. Before `assert` panics, it may leave notes.
    #[track_caller]
    pub(super) fn compare_with(
        &mut self,
        snapshot: &Snapshot,
        matches: impl Fn(&Path, &Stored, &Screen) -> bool,
        sides: impl FnOnce(&Path, Option<&Stored>, &Screen) -> Sides,
        assert: impl FnOnce(&SnapshotSite, &str, &Screen, &Arc<OnceLock<Vec<String>>>),
    ) {
        let (caller, name) = (Location::caller(), &*snapshot.name);
        let key = self.engine(|_| self.claim_name(name));
        let plain_test = (self.run().site.is_none()).then(|| site_of_plain_test(caller));
        let Some(site) = self.run().site.as_ref().or(plain_test.as_ref()) else {
            return;
        };
        let size = self.run().state().size.unwrap_or_default();
        let stem = file_stem(&site.prefix, size, &key);
        let path = site.directory.join(format!("{stem}.snap"));
        // insta says what is wrong with a file that cannot be read.
        let stored = Stored::read(&path).ok().flatten();
        let matches =
            |screen: &Screen| stored.as_ref().is_some_and(|it| matches(&path, it, screen));
        let reference = stored.as_ref().map(|it| Reference {
            timing: if is_updating() {
                Timing::Finished
            } else {
                it.timing
            },
            matches: &matches,
        });
        let shot = self.executor().snapshot(snapshot, reference);
        let (
            Shot {
                screen,
                timing,
                warning,
            },
            picture,
        ) = self.engine(|_| shot);
        let executor = self.executor();
        let (view, has_panicked) = (
            View::showing(&screen, &executor),
            executor
                .driver
                .program
                .observers
                .crashes
                .may_show_backtrace(),
        );
        drop(executor);
        if self.run().state().passes_backtrace
            && (has_panicked || screen.text().contains("_BACKTRACE"))
        {
            self.run().state().needs_plain_run = true;
            return;
        }

        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(&site.directory);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        if let Some(description) = description(timing).filter(|_| settings.description().is_none())
        {
            settings.set_description(description);
        }
        let notes = Arc::default();
        if let Err(panic) = catch(|| settings.bind(|| assert(site, &stem, &picture, &notes))) {
            let error = mismatch(name, &site.directory, &stem, &panic.failure.message)
                .with_notes(notes.get().cloned().unwrap_or_default())
                .with_notes(warning);
            if plain_test.is_some() {
                self.fail(&error);
            }
            self.executor().trace().mismatch(Mismatch {
                name: name.into(),
                file: format!("{stem}.snap"),
                sides: sides(&path, stored.as_ref(), &picture),
            });
            let mut state = self.run().state();
            let failure = Failure::of(&error, caller, view, &state.trace);
            state.mismatches.push(failure);
        } else if let Some(warning) = warning {
            let advice = match timing {
                Timing::Unknown => {
                    "\n  to store the finished screen, run the test with INSTA_UPDATE=always"
                }
                _ => "",
            };
            warn(&format!(
                "the snapshot {name:?}: {warning}\n  --> {caller}{advice}"
            ));
        }
    }

    /// `name` as part of a file's name. A repeat would overwrite the first one's snapshot.
    fn claim_name(&self, name: &str) -> Result<String> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        let key: String = name
            .chars()
            .map(|c| if is_plain(c) { c } else { '_' })
            .collect();
        // Some file systems ignore case.
        let problem = match key.to_lowercase() {
            folded if folded.is_empty() || folded.len() > 80 => "a name is 1 to 80 bytes long",
            folded if folded == FAILURE => "that name is kept for the screen at a failure",
            folded if !self.run().state().snapshot_names.insert(folded.clone()) => {
                "this test has already used it"
            }
            _ => return Ok(key),
        };
        Err(Error::new(format!(
            "cannot name a snapshot {name:?}: {problem}"
        )))
    }
}

fn site_of_plain_test(caller: &Location<'_>) -> SnapshotSite {
    let file = source::find_file(caller.file(), None);
    SnapshotSite {
        directory: file.with_file_name("snapshots"),
        prefix: file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        assert: |name, text| insta::assert_snapshot!(name, text),
        assert_binary: |name, bytes| insta::assert_binary_snapshot!(name, bytes),
    }
}

fn mismatch(name: &str, directory: &Path, stem: &str, insta_said: &str) -> Error {
    if !insta_said.starts_with("snapshot assertion") {
        return Error::new(format!(
            "failed to compare the snapshot {name:?}: {insta_said}"
        ));
    }
    let exists = |suffix: &str| directory.join(format!("{stem}{suffix}")).exists();
    let problem = if exists(".snap") {
        "has changed"
    } else {
        "is new"
    };
    Error::new(format!("the snapshot {name:?} {problem}")).note(match exists(".snap.new") {
        true => "review it: cargo insta review",
        false => "to review it, rerun with INSTA_UPDATE=new, then: cargo insta review",
    })
}
