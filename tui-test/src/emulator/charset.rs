//! The VT100's character sets, and the width of a character.

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Default)]
pub(super) enum Charset {
    #[default]
    Ascii,
    British,
    LineDrawing,
}

/// What `_` to `~` show in the line-drawing set.
const LINE_DRAWING: [char; 32] = [
    ' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼', '⎺', '⎻', '─',
    '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
];

impl Charset {
    /// The set that the last byte of `ESC ( B` names.
    pub(super) fn named(name: u8) -> Option<Charset> {
        match name {
            b'B' | b'1' => Some(Charset::Ascii),
            b'A' => Some(Charset::British),
            b'0' | b'2' => Some(Charset::LineDrawing),
            _ => None,
        }
    }

    pub(super) fn translate(self, byte: u8) -> char {
        match (self, byte) {
            (Charset::British, b'#') => '£',
            (Charset::LineDrawing, b'_'..=b'~') => LINE_DRAWING[usize::from(byte - b'_')],
            _ => byte.into(),
        }
    }
}

/// The sets G0 to G3, and which is in use.
#[derive(Clone, Copy, Default)]
pub(super) struct Charsets {
    pub(super) slots: [Charset; 4],
    pub(super) active: usize,
}

/// The columns taken by a character that is not a control.
pub(super) fn width(c: char) -> u16 {
    c.width().map_or(1, |width| width.min(2) as u16)
}
