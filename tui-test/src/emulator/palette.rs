//! The colours that programs can ask about and change: xterm's palette, light on black.

use std::collections::BTreeMap;

/// The entries after the 256 indexed colours are the foreground, the background and the cursor.
pub(super) const FOREGROUND: u16 = 256;
const BACKGROUND: u16 = 257;
const CURSOR: u16 = 258;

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
    pub(super) fn describe(&self, entry: u16) -> String {
        let changed = self.changed.get(&entry).copied();
        let [r, g, b] = changed.unwrap_or_else(|| initial(entry));
        format!("rgb:{r:02x}{r:02x}/{g:02x}{g:02x}/{b:02x}{b:02x}")
    }

    /// Sets an entry from `#rrggbb` or `rgb:r/g/b`.
    pub(super) fn set(&mut self, entry: u16, spec: &str) -> Option<()> {
        let parts: Vec<&str> = match spec.strip_prefix('#') {
            Some(digits) if digits.len() % 3 == 0 => {
                let len = digits.len() / 3;
                (0..3)
                    .filter_map(|n| digits.get(n * len..(n + 1) * len))
                    .collect()
            }
            _ => spec.strip_prefix("rgb:")?.splitn(4, '/').collect(),
        };
        let [r, g, b] = parts[..] else { return None };
        let color = [channel(r)?, channel(g)?, channel(b)?];
        self.changed.insert(entry, color);
        Some(())
    }

    pub(super) fn reset(&mut self, entries: std::ops::RangeInclusive<u16>) {
        self.changed.retain(|entry, _| !entries.contains(entry));
    }
}

fn channel(digits: &str) -> Option<u8> {
    let value = u32::from_str_radix(digits, 16).ok()?;
    (digits.len() <= 4).then(|| (value * 255 / ((1 << (4 * digits.len())) - 1)) as u8)
}

/// A palette entry as it is until a program changes it.
#[cfg(feature = "render")]
pub(crate) fn default_color(index: u8) -> [u8; 3] {
    initial(index.into())
}

fn initial(entry: u16) -> [u8; 3] {
    match entry {
        0..16 => {
            let [_, r, g, b] = BASIC[usize::from(entry)].to_be_bytes();
            [r, g, b]
        }
        16..232 => [36, 6, 1].map(|unit| match (entry - 16) / unit % 6 {
            0 => 0,
            step => 55 + 40 * step as u8,
        }),
        232..256 => [8 + 10 * (entry - 232) as u8; 3],
        BACKGROUND => initial(0),
        FOREGROUND | CURSOR.. => initial(7),
    }
}
