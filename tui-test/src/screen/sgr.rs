//! A style as an escape sequence, for drawing a screen on another terminal.

use std::fmt::Write;

use super::{Color, Style};

/// The sequence that selects `style`, in the forms that every terminal knows.
pub(crate) fn sgr(style: Style) -> String {
    let attributes = [
        (style.is_bold(), ";1"),
        (style.is_dim(), ";2"),
        (style.is_italic(), ";3"),
        (style.is_underlined(), ";4"),
        (style.is_blinking(), ";5"),
        (style.is_inverse(), ";7"),
        (style.is_strikethrough(), ";9"),
    ];
    let mut out = String::from("\x1b[0");
    out.extend(
        attributes
            .iter()
            .filter(|(set, _)| *set)
            .map(|(_, code)| *code),
    );
    for (base, color) in [(30, style.fg()), (40, style.bg())] {
        let _ = match color {
            Color::Default => Ok(()),
            Color::Indexed(n @ 0..8) => write!(out, ";{}", base + n),
            Color::Indexed(n @ 8..16) => write!(out, ";{}", base + 52 + n),
            Color::Indexed(n) => write!(out, ";{};5;{n}", base + 8),
            Color::Rgb(r, g, b) => write!(out, ";{};2;{r};{g};{b}", base + 8),
        };
    }
    out + "m"
}
