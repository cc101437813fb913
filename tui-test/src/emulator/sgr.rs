//! Select Graphic Rendition: `CSI ... m` to a [`Style`], and back.

use std::fmt::Write;

use super::scanner::Sequence;
use crate::screen::{Color, Style, Underline};

const UNDERLINES: [Underline; 6] = [
    Underline::None,
    Underline::Single,
    Underline::Double,
    Underline::Curly,
    Underline::Dotted,
    Underline::Dashed,
];

/// Applies every parameter that it knows, and returns `None` if there was another.
pub(super) fn apply(style: &mut Style, sequence: &Sequence) -> Option<()> {
    if sequence.len == 0 {
        *style = Style::PLAIN;
    }
    let mut known = Some(());
    let mut next = 0;
    while next < sequence.len {
        let code = sequence.params[next];
        next += 1;
        let first_sub = next;
        while next < sequence.len && sequence.colons >> next & 1 == 1 {
            next += 1;
        }
        match code {
            0 => *style = Style::PLAIN,
            1 => style.flags |= Style::BOLD,
            2 => style.flags |= Style::DIM,
            3 => style.flags |= Style::ITALIC,
            4 if next == first_sub => style.underline = Underline::Single,
            4 => match UNDERLINES.get(usize::from(sequence.params[first_sub])) {
                Some(kind) => style.underline = *kind,
                None => known = None,
            },
            5 | 6 => style.flags |= Style::BLINKING,
            7 => style.flags |= Style::INVERSE,
            8 => style.flags |= Style::CONCEALED,
            9 => style.flags |= Style::STRIKETHROUGH,
            21 => style.underline = Underline::Double,
            22 => style.flags &= !(Style::BOLD | Style::DIM),
            23 => style.flags &= !Style::ITALIC,
            24 => style.underline = Underline::None,
            25 => style.flags &= !Style::BLINKING,
            27 => style.flags &= !Style::INVERSE,
            28 => style.flags &= !Style::CONCEALED,
            29 => style.flags &= !Style::STRIKETHROUGH,
            30..=37 => style.fg = Color::Indexed(code as u8 - 30),
            39 => style.fg = Color::Default,
            40..=47 => style.bg = Color::Indexed(code as u8 - 40),
            49 => style.bg = Color::Default,
            59 => style.underline_color = Color::Default,
            90..=97 => style.fg = Color::Indexed(code as u8 - 82),
            100..=107 => style.bg = Color::Indexed(code as u8 - 92),
            38 | 48 | 58 => {
                if next == first_sub {
                    let wanted = if sequence.get(next) == 2 { 4 } else { 2 };
                    next = sequence.len.min(next + wanted);
                }
                match (code, color(&sequence.params[first_sub..next])) {
                    (38, Some(color)) => style.fg = color,
                    (48, Some(color)) => style.bg = color,
                    (_, Some(color)) => style.underline_color = color,
                    (_, None) => known = None,
                }
            }
            // The primary font, and no overline: both are always so.
            10 | 55 => {}
            _ => known = None,
        }
    }
    known
}

fn color(params: &[u16]) -> Option<Color> {
    match *params {
        [5, n @ 0..256] => Some(Color::Indexed(n as u8)),
        // The colon form may name a colour space first.
        [2, r, g, b] | [2, _, r, g, b, ..] if r | g | b < 256 => {
            Some(Color::Rgb(r as u8, g as u8, b as u8))
        }
        _ => None,
    }
}

/// The parameters that select this style.
pub(super) fn describe(style: Style) -> String {
    let mut out = String::from("0");
    let attributes = [
        (style.is_bold(), ";1"),
        (style.is_dim(), ";2"),
        (style.is_italic(), ";3"),
        (style.is_blinking(), ";5"),
        (style.is_inverse(), ";7"),
        (style.is_concealed(), ";8"),
        (style.is_strikethrough(), ";9"),
    ];
    out.extend(
        attributes
            .iter()
            .filter(|(set, _)| *set)
            .map(|(_, code)| *code),
    );
    let _ = match style.underline {
        Underline::None => Ok(()),
        Underline::Single => write!(out, ";4"),
        kind => write!(out, ";4:{}", kind as u8),
    };
    for (base, color) in [(30, style.fg), (40, style.bg), (50, style.underline_color)] {
        let _ = match color {
            Color::Default => Ok(()),
            Color::Indexed(n @ 0..8) if base != 50 => write!(out, ";{}", base + n),
            Color::Indexed(n @ 8..16) if base != 50 => write!(out, ";{}", base + 52 + n),
            Color::Indexed(n) => write!(out, ";{}:5:{n}", base + 8),
            Color::Rgb(r, g, b) => write!(out, ";{}:2::{r}:{g}:{b}", base + 8),
        };
    }
    out
}
