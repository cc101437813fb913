//! Colours and text attributes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A colour as the program named it, before any theme gives it a look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Color {
    /// The terminal's own foreground or background.
    #[default]
    Default,
    /// An entry of the 256-colour palette: 0 to 7 are the basic colours, 8 to 15 their bright forms.
    Indexed(u8),
    /// Red, green and blue.
    Rgb(u8, u8, u8),
}

impl Color {
    /// Palette entry 0.
    pub const BLACK: Color = Color::Indexed(0);
    /// Palette entry 1.
    pub const RED: Color = Color::Indexed(1);
    /// Palette entry 2.
    pub const GREEN: Color = Color::Indexed(2);
    /// Palette entry 3.
    pub const YELLOW: Color = Color::Indexed(3);
    /// Palette entry 4.
    pub const BLUE: Color = Color::Indexed(4);
    /// Palette entry 5.
    pub const MAGENTA: Color = Color::Indexed(5);
    /// Palette entry 6.
    pub const CYAN: Color = Color::Indexed(6);
    /// Palette entry 7.
    pub const WHITE: Color = Color::Indexed(7);
}

impl Color {
    /// Reads what `Display` writes.
    pub(crate) fn named(name: &str) -> Option<Color> {
        let rgb = name
            .strip_prefix('#')
            .filter(|it| it.len() == 6 && !it.starts_with('+'));
        if let Some([_, r, g, b]) = rgb
            .and_then(|it| u32::from_str_radix(it, 16).ok())
            .map(u32::to_be_bytes)
        {
            return Some(Color::Rgb(r, g, b));
        }
        let number = name
            .trim_start_matches("color-")
            .parse()
            .ok()
            .map(Color::Indexed);
        let mut basic = (0..16).map(Color::Indexed).chain([Color::Default]);
        number.or_else(|| basic.find(|it| it.to_string() == name.to_lowercase()))
    }
}

/// Writes `default`, `red`, `bright-red`, `color-208` or `#ff8700`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 8] = [
            "black", "red", "green", "yellow", "blue", "magenta", "cyan", "white",
        ];
        match *self {
            Color::Default => f.write_str("default"),
            Color::Indexed(n @ 0..8) => f.write_str(NAMES[usize::from(n)]),
            Color::Indexed(n @ 8..16) => write!(f, "bright-{}", NAMES[usize::from(n - 8)]),
            Color::Indexed(n) => write!(f, "color-{n}"),
            Color::Rgb(r, g, b) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
        }
    }
}

/// Its names are part of the trace format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Underline {
    #[default]
    None,
    Single,
    Double,
    Curly,
    Dotted,
    Dashed,
}

/// The colours and attributes of a cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub(crate) fg: Color,
    pub(crate) bg: Color,
    pub(crate) underline_color: Color,
    pub(crate) underline: Underline,
    /// A set of [`Style::BOLD`] and its siblings.
    pub(crate) flags: u8,
}

impl Style {
    pub(crate) const BOLD: u8 = 1;
    pub(crate) const DIM: u8 = 2;
    pub(crate) const ITALIC: u8 = 4;
    pub(crate) const INVERSE: u8 = 8;
    pub(crate) const STRIKETHROUGH: u8 = 16;
    pub(crate) const BLINKING: u8 = 32;
    pub(crate) const CONCEALED: u8 = 64;

    pub(crate) const PLAIN: Style = Style {
        fg: Color::Default,
        bg: Color::Default,
        underline_color: Color::Default,
        underline: Underline::None,
        flags: 0,
    };

    /// The foreground colour, not swapped by [`is_inverse`](Style::is_inverse).
    pub fn fg(&self) -> Color {
        self.fg
    }

    /// The background colour, not swapped by [`is_inverse`](Style::is_inverse).
    pub fn bg(&self) -> Color {
        self.bg
    }

    /// The colour of the underline. [`Color::Default`] follows the foreground.
    pub fn underline_color(&self) -> Color {
        self.underline_color
    }

    /// Whether the text is bold.
    pub fn is_bold(&self) -> bool {
        self.flags & Style::BOLD != 0
    }

    /// Whether the text is faint.
    pub fn is_dim(&self) -> bool {
        self.flags & Style::DIM != 0
    }

    /// Whether the text is italic.
    pub fn is_italic(&self) -> bool {
        self.flags & Style::ITALIC != 0
    }

    /// Whether the text has an underline of any kind.
    pub fn is_underlined(&self) -> bool {
        self.underline != Underline::None
    }

    /// Whether foreground and background are drawn swapped.
    pub fn is_inverse(&self) -> bool {
        self.flags & Style::INVERSE != 0
    }

    /// Whether the text is crossed out.
    pub fn is_strikethrough(&self) -> bool {
        self.flags & Style::STRIKETHROUGH != 0
    }

    /// Whether the text blinks.
    pub fn is_blinking(&self) -> bool {
        self.flags & Style::BLINKING != 0
    }

    /// Whether the text is hidden from the user.
    pub fn is_concealed(&self) -> bool {
        self.flags & Style::CONCEALED != 0
    }
}

/// Writes words such as `bold red on blue`, or `plain`.
impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let underline = match self.underline {
            Underline::None | Underline::Single => "underlined",
            Underline::Double => "double-underlined",
            Underline::Curly => "curly-underlined",
            Underline::Dotted => "dotted-underlined",
            Underline::Dashed => "dashed-underlined",
        };
        let attributes = [
            (self.is_bold(), "bold"),
            (self.is_dim(), "dim"),
            (self.is_italic(), "italic"),
            (self.is_underlined(), underline),
            (self.is_inverse(), "inverse"),
            (self.is_strikethrough(), "strikethrough"),
            (self.is_blinking(), "blinking"),
            (self.is_concealed(), "concealed"),
        ];
        let colors = [
            ("", self.fg),
            ("on ", self.bg),
            ("underline ", self.underline_color),
        ];
        let mut gap = "";
        for (_, word) in attributes.iter().filter(|(set, _)| *set) {
            write!(f, "{gap}{word}")?;
            gap = " ";
        }
        for (lead, color) in colors.iter().filter(|(_, c)| *c != Color::Default) {
            write!(f, "{gap}{lead}{color}")?;
            gap = " ";
        }
        if gap.is_empty() {
            f.write_str("plain")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Style({self})")
    }
}
