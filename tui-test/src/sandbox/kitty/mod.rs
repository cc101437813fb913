//! The kitty profile: what a sandbox needs for its programs to draw pixels.

mod media;

use super::{Fixture, terminfo};

impl Fixture {
    /// Makes the terminal one like kitty, which shows images. Needs the cargo feature `graphics`.
    ///
    /// It supports the kitty graphics protocol, sets `TERM=xterm-kitty` with a terminfo entry of its
    /// own, and counts the mouse's pixels from 0.
    pub fn kitty(&mut self) -> &mut Self {
        self.launch.kitty = true;
        self.terminfo(terminfo::KITTY).env("KITTY_WINDOW_ID", "1")
    }
}
