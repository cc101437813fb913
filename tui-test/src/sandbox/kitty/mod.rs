//! The kitty profile: what a sandbox needs for its programs to draw pixels.

mod media;

use std::fs;

use super::fixture::EnvValue;
use super::{Fixture, Sandbox};
use crate::error::{Context, Result};

const TERM: &str = "xterm-kitty";
/// Compiled from `xterm-kitty.ti`.
const ENTRY: &[u8] = include_bytes!("xterm-kitty");
const TERMINFO: &str = "terminfo";

impl Fixture {
    /// Makes the terminal one like kitty, which shows images. Needs the cargo feature `graphics`.
    ///
    /// It supports the kitty graphics protocol, sets `TERM=xterm-kitty` with a terminfo entry of its
    /// own, and counts the mouse's pixels from 0.
    pub fn kitty(&mut self) -> &mut Self {
        self.launch.kitty = true;
        self.env
            .push(("TERMINFO".into(), EnvValue::UnderRoot(TERMINFO)));
        self.setup.push(std::sync::Arc::new(install_terminfo));
        self.env("TERM", TERM).env("KITTY_WINDOW_ID", "1")
    }
}

fn install_terminfo(sandbox: &Sandbox) -> Result<()> {
    // Where file names ignore case, curses looks under the letter's code.
    for initial in ["x", "78"] {
        let directory = sandbox.root().join(TERMINFO).join(initial);
        fs::create_dir_all(&directory)
            .and_then(|()| fs::write(directory.join(TERM), ENTRY))
            .failed_to(|| format!("install the terminfo entry for {TERM}"))?;
    }
    Ok(())
}
