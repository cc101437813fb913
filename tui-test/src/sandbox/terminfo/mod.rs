//! Entries for the values of `TERM` that a system may lack. They are compiled from `entries.ti`.

use std::fs;
use std::sync::Arc;

use super::Fixture;
use super::fixture::EnvValue;
use crate::error::Context;

/// A name, and its compiled entry.
type Entry = (&'static str, &'static [u8]);

#[cfg(feature = "graphics")]
pub(super) const KITTY: Entry = ("xterm-kitty", include_bytes!("xterm-kitty"));
pub(super) const COLOR_16: Entry = ("xterm-16color", include_bytes!("xterm-16color"));

const DIRECTORY: &str = "terminfo";

impl Fixture {
    /// Sets `TERM`, and installs its entry before any of the fixture's own steps can need it.
    pub(super) fn terminfo(&mut self, (name, entry): Entry) -> &mut Self {
        let install = move |sandbox: &super::Sandbox| {
            // Where file names ignore case, curses looks under the letter's code.
            ["x", "78"].into_iter().try_for_each(|initial| {
                let directory = sandbox.root().join(DIRECTORY).join(initial);
                fs::create_dir_all(&directory)
                    .and_then(|()| fs::write(directory.join(name), entry))
                    .failed_to(|| format!("install the terminfo entry for {name}"))
            })
        };
        self.setup.insert(0, Arc::new(install));
        let directory = EnvValue::UnderRoot(DIRECTORY);
        self.env.push(("TERMINFO".into(), directory));
        self.env("TERM", name)
    }
}
