//! The terminal's own foreground and background.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// The terminal's own colours, which a program can ask for. The 256 others are the same in both.
///
/// `Display` and `FromStr` use the names that a manifest does: `dark` and `light`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// `#e5e5e5` on black.
    #[default]
    Dark,
    /// Black on white.
    Light,
}

impl Theme {
    pub(crate) fn foreground(self) -> [u8; 3] {
        match self {
            Self::Dark => [0xe5; 3],
            Self::Light => [0; 3],
        }
    }

    pub(crate) fn background(self) -> [u8; 3] {
        match self {
            Self::Dark => [0; 3],
            Self::Light => [0xff; 3],
        }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dark => "dark",
            Self::Light => "light",
        })
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "dark" => Ok(Self::Dark),
            "light" => Ok(Self::Light),
            _ => Err(Error::new(format!(
                "{name:?} is not a theme; write `dark` or `light`"
            ))),
        }
    }
}
