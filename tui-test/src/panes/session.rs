//! What the three modes share: a terminal, and the means to read and to wait on it.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::reader::Reader;
use super::reading::{Dialog, Mode, Reading};
use super::{Area, Blueprint, Help, Marker, Verb};
use crate::{Action, Condition, Key, Region, Sandbox, Terminal, patterns, predicate};

pub(super) struct Session {
    pub term: Terminal,
    pub reader: Arc<Reader>,
    /// No earlier than when the app saw the last click.
    pub last_click: Option<Instant>,
}

#[track_caller]
pub(super) fn or_fail<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}

#[track_caller]
fn read_or_empty(sandbox: &Sandbox, path: &Path) -> String {
    match sandbox.path(path).exists() {
        true => sandbox.read(path),
        false => String::new(),
    }
}

#[track_caller]
fn reader(sandbox: &Sandbox, blueprint: Blueprint) -> Arc<Reader> {
    let config = match &blueprint.config {
        Some(path) => read_or_empty(sandbox, path),
        None => String::new(),
    };
    Arc::new(or_fail(Reader::new(blueprint, &config)))
}

impl Session {
    #[track_caller]
    pub fn boot(term: Terminal, blueprint: Blueprint) -> Self {
        let reader = reader(term.sandbox(), blueprint);
        let mut session = Self {
            term,
            reader,
            last_click: None,
        };
        session.wait_booted();
        session
    }

    /// For a program that has been started again, perhaps with other keys.
    #[track_caller]
    pub fn reboot(&mut self) {
        self.reader = reader(self.term.sandbox(), self.reader.blueprint.clone());
        self.wait_booted();
    }

    #[track_caller]
    fn wait_booted(&mut self) {
        self.wait("the app to start in nav mode", |now| {
            now.mode == Mode::Nav && now.booted
        });
    }

    #[track_caller]
    pub fn key(&self, verb: Verb) -> Key {
        or_fail(self.reader.keymap.key(verb))
    }

    #[track_caller]
    pub fn require(&self, markers: &[Marker]) {
        or_fail(self.reader.require(markers));
    }

    #[track_caller]
    pub fn press(&mut self, verb: Verb) -> Action<'_> {
        let key = self.key(verb);
        self.term.press(key)
    }

    #[track_caller]
    pub fn look(&self) -> Reading {
        self.reader.read(&self.term.screen())
    }

    pub fn when(
        &self,
        label: &str,
        holds: impl Fn(&Reading) -> bool + Send + Sync + 'static,
    ) -> Condition {
        let reader = Arc::clone(&self.reader);
        predicate(label, move |screen| holds(&reader.read(screen)))
    }

    pub fn in_mode(&self, mode: Mode) -> Condition {
        self.when(&mode.to_string(), move |now| now.mode == mode)
    }

    #[track_caller]
    pub fn wait(&mut self, label: &str, holds: impl Fn(&Reading) -> bool + Send + Sync + 'static) {
        let condition = self.when(label, holds);
        self.term.wait_for(condition);
    }

    /// Presses a key, and waits for what it alone can bring about.
    #[track_caller]
    pub fn press_until(
        &mut self,
        verb: Verb,
        label: &str,
        holds: impl Fn(&Reading) -> bool + Send + Sync + 'static,
    ) {
        let condition = self.when(label, holds);
        self.press(verb).until(condition);
    }

    /// Presses a key, and waits for this mode to begin.
    #[track_caller]
    pub fn enter(&mut self, verb: Verb, mode: Mode) {
        let condition = self.in_mode(mode);
        self.press(verb).until(condition);
    }

    /// A reading of a whole frame, on which to decide the next key. A pane may go on printing.
    #[track_caller]
    pub fn steady(&mut self) -> Reading {
        let footer = self
            .reader
            .area(Area::Footer, self.term.executor().screen());
        let footer = footer.unwrap_or_else(Region::all);
        let screen = self.term.executor().steady(footer);
        self.reader.read(&self.term.engine(|_| screen))
    }

    /// A steady reading in this mode. The type says which mode was last entered, but a program
    /// can exit, and a test can send keys of its own.
    #[track_caller]
    pub fn expect(&mut self, mode: Mode) -> Reading {
        let now = self.steady();
        if now.mode == mode {
            return now;
        }
        self.wait(&format!("{mode}, in place of {}", now.mode), move |now| {
            now.mode == mode
        });
        self.steady()
    }

    /// Whether the app's state file says that it has shown this overlay.
    #[track_caller]
    pub fn has_seen(&self, help: Help) -> bool {
        let blueprint = &self.reader.blueprint;
        let Some((path, field)) = &blueprint.help_state else {
            return true;
        };
        let text = read_or_empty(self.term.sandbox(), path);
        let text = text.trim_start_matches('\u{feff}').trim();
        let state =
            serde_json::from_str::<serde_json::Value>(if text.is_empty() { "{}" } else { text });
        let state =
            or_fail(state.map_err(|cause| format!("failed to read `{}`: {cause}", path.display())));
        let seen = state[field].as_u64().unwrap_or(0);
        let mut overlays = blueprint.overlays.iter();
        overlays.all(|(overlay, (bit, _))| !help.contains(*overlay) || seen & bit != 0)
    }

    /// Presses a key that shows first-run help the first time, and waits for `done` beyond it.
    #[track_caller]
    pub fn press_past_help(&mut self, verb: Verb, help: Help, done: Condition) {
        if self.has_seen(help) {
            return self.press(verb).until(done);
        }
        let (overlay, accept) = (
            self.in_mode(Mode::Dialog(Dialog::Help(help))),
            self.key(Verb::Accept),
        );
        self.press(verb).until(&overlay);
        patterns::confirm(&mut self.term, overlay, accept);
        self.term.wait_for(done);
    }
}

/// The methods that every mode has. None of them sends input.
macro_rules! observers {
    ($mode:ident) => {
        impl<P> $mode<P> {
            /// The terminal, for what no helper covers. Keys sent through it are not checked, and
            /// the next helper waits for the mode that this type stands for.
            pub fn terminal(&mut self) -> &mut crate::Terminal {
                &mut self.session.term
            }

            /// [`Terminal::sandbox`](crate::Terminal::sandbox).
            pub fn sandbox(&self) -> &crate::Sandbox {
                self.session.term.sandbox()
            }

            /// [`Terminal::screen`](crate::Terminal::screen).
            #[track_caller]
            pub fn screen(&self) -> crate::Screen {
                self.session.term.screen()
            }

            /// [`Terminal::wait_for`](crate::Terminal::wait_for).
            #[track_caller]
            pub fn wait_for(&mut self, condition: impl Into<crate::Condition>) {
                self.session.term.wait_for(condition);
            }

            /// [`Terminal::snapshot`](crate::Terminal::snapshot).
            #[track_caller]
            pub fn snapshot(&mut self, name: &str) {
                self.session.term.snapshot(name);
            }

            /// [`Terminal::assert_no_orphans`](crate::Terminal::assert_no_orphans).
            #[track_caller]
            pub fn assert_no_orphans(&mut self) {
                self.session.term.assert_no_orphans();
            }
        }

        impl<P> std::fmt::Debug for $mode<P> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($mode))
                    .field(&self.session.term)
                    .finish()
            }
        }
    };
}
pub(super) use observers;
