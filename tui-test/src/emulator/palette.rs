//! The colours that programs can ask about and change: xterm's palette, and the theme's.

use std::collections::BTreeMap;

use crate::screen::{Color, Style, Theme};

/// The entries after the 256 indexed colours are the foreground, the background and the cursor.
pub(super) const FOREGROUND: u16 = 256;
const BACKGROUND: u16 = 257;

const BASIC: [u32; 16] = [
    0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f,
    0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

#[derive(Default)]
pub(super) struct Palette {
    changed: BTreeMap<u16, [u8; 3]>,
}

impl Palette {
    /// An entry as `rgb:rrrr/gggg/bbbb`.
    pub(super) fn describe(&self, entry: u16, theme: Theme) -> String {
        let changed = self.changed.get(&entry).copied();
        let [r, g, b] = changed.unwrap_or_else(|| match entry {
            ..=255 => default_color(entry as u8),
            BACKGROUND => theme.background(),
            _ => theme.foreground(),
        });
        format!("rgb:{r:02x}{r:02x}/{g:02x}{g:02x}/{b:02x}{b:02x}")
    }

    pub(super) fn set(&mut self, entry: u16, spec: &str) -> Option<()> {
        self.changed.insert(entry, super::color::parse(spec)?);
        Some(())
    }

    pub(super) fn reset(&mut self, entries: std::ops::RangeInclusive<u16>) {
        self.changed.retain(|entry, _| !entries.contains(entry));
    }
}

/// A palette entry as it is until a program changes it.
pub(crate) fn default_color(index: u8) -> [u8; 3] {
    match index {
        0..16 => {
            let [_, r, g, b] = BASIC[usize::from(index)].to_be_bytes();
            [r, g, b]
        }
        16..232 => [36, 6, 1].map(|unit| match (index - 16) / unit % 6 {
            0 => 0,
            step => 55 + 40 * step,
        }),
        232.. => [8 + 10 * (index - 232); 3],
    }
}

/// Replaces each colour by the nearest of the first 16.
pub(super) fn keep_to_16_colors(style: &mut Style) {
    for color in [&mut style.fg, &mut style.bg, &mut style.underline_color] {
        let wanted = match *color {
            Color::Default | Color::Indexed(..16) => continue,
            Color::Indexed(index) => default_color(index),
            Color::Rgb(r, g, b) => [r, g, b],
        };
        let distance = |index: &u8| -> u32 {
            let pairs = default_color(*index).into_iter().zip(wanted);
            pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        *color = Color::Indexed((0..16).min_by_key(distance).unwrap_or(0));
    }
}
