//! The kinds of terminal.

use std::fmt;
use std::str::FromStr;

use super::Emulator;
use super::machine::Machine;
use super::modes::Switches;
use crate::error::Error;
use crate::screen::Theme;

/// A kind of terminal, for [`Fixture::emulation`](crate::Fixture::emulation).
///
/// `Display` and `FromStr` use the names that a manifest does: `xterm`, `modern`, `16-color` and
/// `silent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emulation {
    /// Like xterm: each code point takes its own width, and a resize cuts the rows.
    #[default]
    Xterm,
    /// Like kitty, Ghostty, WezTerm and Windows Terminal: a grapheme cluster takes one place, and a
    /// resize wraps the primary screen and the scrollback anew.
    Modern,
    /// An xterm of 16 colours, with `TERM=xterm-16color` and no `COLORTERM`. Any other colour is
    /// drawn as the nearest of those.
    Color16,
    /// An xterm that answers no query.
    Silent,
}

impl Emulation {
    pub(crate) const ALL: [Self; 4] = [Self::Xterm, Self::Modern, Self::Color16, Self::Silent];
}

impl fmt::Display for Emulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Xterm => "xterm",
            Self::Modern => "modern",
            Self::Color16 => "16-color",
            Self::Silent => "silent",
        })
    }
}

impl FromStr for Emulation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|it| it.to_string() == name);
        known.ok_or_else(|| {
            Error::new(format!(
                "{name:?} is not an emulation; write `xterm`, `modern`, `16-color` or `silent`"
            ))
        })
    }
}

/// The ways in which a terminal takes images. Each needs the cargo feature `graphics`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Protocols {
    /// It is like kitty in other ways too.
    pub kitty: bool,
    pub sixel: bool,
    pub iterm2: bool,
}

impl Protocols {
    pub(crate) fn any(self) -> bool {
        self != Self::default()
    }
}

impl Machine {
    pub(super) fn is_kitty(&self) -> bool {
        self.protocols().kitty
    }
}

impl Emulator {
    /// Call it before any output.
    pub(crate) fn set_emulation(&mut self, emulation: Emulation) {
        let machine = &mut self.machine;
        machine.emulation = emulation;
        machine.switches = Switches::of(emulation);
        machine.outbox.is_silent = emulation == Emulation::Silent;
        machine.page.grid.reflows = emulation == Emulation::Modern;
    }

    /// Gives the report of the change, if the program has asked for those.
    pub(crate) fn set_theme(&mut self, theme: Theme) -> Option<Vec<u8>> {
        let has_changed = std::mem::replace(&mut self.machine.theme, theme) != theme;
        (has_changed && self.reports_theme())
            .then(|| format!("\x1b{}", self.machine.theme_report()).into_bytes())
    }

    /// Whether a resize wraps the screen that shows anew.
    pub(crate) fn reflows(&self) -> bool {
        self.machine.page.grid.reflows
    }

    pub(crate) fn reports_theme(&self) -> bool {
        self.machine.switches.theme_reports && !self.machine.outbox.is_silent
    }
}
