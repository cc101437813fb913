//! What the terminals of one test share: a clock, a trace, and what was last on screen.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs;
use std::panic::Location;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::failure::Failure;
use super::session::Shared;
use crate::driver::{RunVariant, RunVariants, View};
use crate::error::Result;
use crate::sandbox::{Clock, Sandbox};
use crate::trace::Trace;

thread_local! {
    /// The scenario that this thread is running, which any terminal launched here joins.
    static CURRENT: RefCell<Option<Arc<Run>>> = const { RefCell::new(None) };
}

/// Where a scenario's snapshots go.
pub(crate) struct SnapshotSite {
    pub directory: PathBuf,
    /// The start of each file's name.
    pub prefix: String,
    /// `assert_snapshot!(name, text)`, expanded in the user's crate.
    pub assert: fn(&str, &str),
    /// The same for `assert_binary_snapshot!`.
    #[cfg_attr(not(feature = "graphics"), expect(dead_code))]
    pub assert_binary: fn(&str, Vec<u8>),
}

impl SnapshotSite {
    /// The scenario's accepted snapshots.
    pub fn stored(&self) -> impl Iterator<Item = PathBuf> {
        let start = format!("{}@", self.prefix);
        let is_ours = move |name: &str| name.starts_with(&start) && name.ends_with(".snap");
        let files = fs::read_dir(&self.directory)
            .into_iter()
            .flatten()
            .flatten();
        files
            .filter(move |it| it.file_name().to_str().is_some_and(&is_ours))
            .map(|it| it.path())
    }
}

pub(crate) struct Run {
    pub clock: Clock,
    /// `None` for a terminal launched outside a scenario.
    pub site: Option<SnapshotSite>,
    state: Mutex<RunState>,
}

pub(crate) struct RunState {
    pub trace: Trace,
    pub variant: RunVariant,
    /// The size of the first terminal, which names the snapshots.
    pub size: Option<(u16, u16)>,
    /// The most recently launched, or that of the terminal that failed.
    pub sandbox: Option<Sandbox>,
    /// The terminal that was used last, while it is open.
    pub active: Weak<Shared>,
    /// That terminal once it has been dropped, if a failure is to pause on it.
    pub kept: Option<Arc<Shared>>,
    /// That terminal's screen, as of its last failure or its closing.
    pub view: Option<View>,
    /// The line to point at for a failure that no call of the test's has raised.
    pub blamed: Option<&'static Location<'static>>,
    /// The program was given `RUST_BACKTRACE`; and a snapshot may show that, so it must run again without.
    pub passes_backtrace: bool,
    pub needs_plain_run: bool,
    /// The scenario takes a fixture, and has yet to launch it.
    pub launches_itself: bool,
    pub snapshot_names: HashSet<String>,
    /// Snapshots that did not match, and checks that failed. The scenario goes on, and fails at its end.
    pub mismatches: Vec<Failure>,
}

impl Run {
    pub fn new(site: Option<SnapshotSite>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            clock: Clock::from_env()?,
            site,
            state: Mutex::new(RunState {
                trace: Trace::new(),
                variant: RunVariants::from_env()?.only(),
                size: None,
                sandbox: None,
                active: Weak::new(),
                kept: None,
                view: None,
                blamed: None,
                passes_backtrace: false,
                needs_plain_run: false,
                launches_itself: false,
                snapshot_names: HashSet::new(),
                mismatches: Vec::new(),
            }),
        }))
    }

    pub fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(|run| run.borrow().clone()).ok().flatten()
    }

    pub fn set_current(run: Option<Arc<Self>>) {
        CURRENT.set(run);
    }

    /// Whether a panic on this thread goes to this run's harness, which then writes the report.
    pub fn is_current(self: &Arc<Self>) -> bool {
        Self::current().is_some_and(|run| Arc::ptr_eq(&run, self))
    }

    pub fn state(&self) -> MutexGuard<'_, RunState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
