//! What a sandbox needs for its programs to draw pixels.

#[cfg(unix)]
mod media;

use super::{Fixture, terminfo};

impl Fixture {
    /// Makes the terminal one like kitty, which shows images. Needs the cargo feature `graphics`.
    ///
    /// It supports the kitty graphics protocol, sets `TERM=xterm-kitty` with a terminfo entry of its
    /// own, and counts the mouse's pixels from 0.
    pub fn kitty(&mut self) -> &mut Self {
        self.launch.graphics.kitty = true;
        self.terminfo(terminfo::KITTY).env("KITTY_WINDOW_ID", "1")
    }

    /// Makes the terminal show sixel images, and say so when it is asked for its attributes. Needs
    /// the cargo feature `graphics`.
    pub fn sixel(&mut self) -> &mut Self {
        self.launch.graphics.sixel = true;
        self
    }

    /// Makes the terminal show iTerm2's inline images. Needs the cargo feature `graphics`.
    ///
    /// It sets `TERM_PROGRAM=iTerm.app` and `LC_TERMINAL=iTerm2`, which programs go by.
    pub fn iterm2(&mut self) -> &mut Self {
        self.launch.graphics.iterm2 = true;
        self.env("TERM_PROGRAM", "iTerm.app")
            .env("LC_TERMINAL", "iTerm2")
    }
}
