//! The stored form of a row: runs of text in one style.

use serde::{Deserialize, Serialize};

use crate::screen::{Color, Screen, Style, Underline, shown};

/// An empty field is left out.
pub(super) fn is_empty<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// With a `width` it is a single character. Otherwise each character takes one cell.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Span {
    pub text: String,
    #[serde(skip_serializing_if = "is_empty")]
    pub width: Option<u16>,
    #[serde(skip_serializing_if = "is_empty")]
    fg: Option<StoredColor>,
    #[serde(skip_serializing_if = "is_empty")]
    bg: Option<StoredColor>,
    #[serde(skip_serializing_if = "is_empty")]
    underline_color: Option<StoredColor>,
    #[serde(skip_serializing_if = "is_empty")]
    underline: Underline,
    #[serde(skip_serializing_if = "is_empty")]
    bold: bool,
    #[serde(skip_serializing_if = "is_empty")]
    dim: bool,
    #[serde(skip_serializing_if = "is_empty")]
    italic: bool,
    #[serde(skip_serializing_if = "is_empty")]
    inverse: bool,
    #[serde(skip_serializing_if = "is_empty")]
    strikethrough: bool,
    #[serde(skip_serializing_if = "is_empty")]
    blinking: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredColor {
    Indexed(u8),
    Rgb(String),
}

impl Span {
    pub fn of_row(screen: &Screen, row: u16) -> Vec<Self> {
        let mut spans: Vec<(String, Style, Option<u16>)> = Vec::new();
        for cell in (0..screen.used_cols(row)).filter_map(|col| screen.cell(row, col)) {
            let text = shown(cell);
            let is_simple = text.len() == 1 || text.chars().count() == 1;
            let width = Some(cell.width()).filter(|width| *width != 1 || !is_simple);
            match spans.last_mut() {
                _ if cell.width() == 0 => {}
                Some((run, style, None)) if width.is_none() && *style == cell.style() => {
                    *run += text
                }
                _ => spans.push((text.to_owned(), cell.style(), width)),
            }
        }
        let color = |color| match color {
            Color::Default => None,
            Color::Indexed(index) => Some(StoredColor::Indexed(index)),
            Color::Rgb(..) => Some(StoredColor::Rgb(color.to_string())),
        };
        let spans = spans.into_iter().map(|(text, style, width)| Self {
            text,
            width,
            fg: color(style.fg),
            bg: color(style.bg),
            underline_color: color(style.underline_color),
            underline: style.underline,
            bold: style.is_bold(),
            dim: style.is_dim(),
            italic: style.is_italic(),
            inverse: style.is_inverse(),
            strikethrough: style.is_strikethrough(),
            blinking: style.is_blinking(),
        });
        spans.collect()
    }

    pub fn style(&self) -> Style {
        let color = |color: &Option<StoredColor>| match color {
            Some(StoredColor::Indexed(index)) => Some(Color::Indexed(*index)),
            Some(StoredColor::Rgb(text)) => {
                let rgb = u32::from_str_radix(text.strip_prefix('#')?, 16).ok()?;
                let [_, r, g, b] = rgb.to_be_bytes();
                Some(Color::Rgb(r, g, b))
            }
            None => None,
        };
        Style {
            fg: color(&self.fg).unwrap_or_default(),
            bg: color(&self.bg).unwrap_or_default(),
            underline_color: color(&self.underline_color).unwrap_or_default(),
            underline: self.underline,
            flags: (Style::BOLD * u8::from(self.bold))
                | (Style::DIM * u8::from(self.dim))
                | (Style::ITALIC * u8::from(self.italic))
                | (Style::INVERSE * u8::from(self.inverse))
                | (Style::STRIKETHROUGH * u8::from(self.strikethrough))
                | (Style::BLINKING * u8::from(self.blinking)),
        }
    }
}
