//! The look of one cell's text, from whichever source has it, and its decorations.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::shape::{HEIGHT, Shape, WIDTH};
use super::{boxes, font};
use crate::screen::{Style, Underline};

/// The cache starts again when it holds this many looks.
const MAX_CACHED: usize = 8192;

/// Painted pixels, as x, y and alpha.
pub(super) type Dots = Arc<[(i32, i32, u8)]>;

/// `text` is a character and its combining marks, and `flags` those of a [`Style`].
pub(super) fn dots(text: &str, cells: u8, flags: u8) -> Dots {
    type Cache = HashMap<(String, u8, u8), Dots>;
    static CACHE: Mutex<Option<Cache>> = Mutex::new(None);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let cache = cache.get_or_insert_default();
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    let key = (
        text.to_owned(),
        cells,
        flags & (Style::BOLD | Style::ITALIC),
    );
    let make = || draw(text, WIDTH * i32::from(cells), flags);
    cache.entry(key).or_insert_with(make).clone()
}

fn draw(text: &str, width: i32, flags: u8) -> Dots {
    let mut chars = text.chars();
    let base = chars.next().unwrap_or(' ');
    if let Some(shape) = boxes::draw(base) {
        return shape.dots().collect();
    }
    let bold = flags & Style::BOLD != 0;
    let mut shape = font::glyph(base, bold, width).unwrap_or_else(|| hollow_box(width));
    let visible = |c: &char| !matches!(c, '\u{34f}' | '\u{200b}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    for mark in chars
        .filter(visible)
        .filter_map(|c| font::glyph(c, bold, width))
    {
        shape.overlay(&mark);
    }
    match flags & Style::ITALIC {
        0 => shape.dots().collect(),
        _ => shape.slanted_dots().into(),
    }
}

/// Stands for a character that no face has.
fn hollow_box(width: i32) -> Shape {
    let mut shape = Shape::new(width);
    for x in [1, width - 2] {
        shape.fill(x..x + 1, 3..HEIGHT - 3, 255);
    }
    for y in [3, HEIGHT - 4] {
        shape.fill(1..width - 1, y..y + 1, 255);
    }
    shape
}

/// The rows of a cell that an underline covers in its column `x`.
pub(super) fn underline_rows(kind: Underline, x: i32) -> &'static [i32] {
    const WAVE: [i32; WIDTH as usize] = [17, 16, 16, 16, 17, 18, 19, 19, 19, 18];
    match kind {
        Underline::Single => &[17],
        Underline::Double => &[16, 18],
        Underline::Curly => std::slice::from_ref(&WAVE[x as usize]),
        Underline::Dotted if x % 2 == 0 => &[17],
        Underline::Dashed if x % 5 < 3 => &[17],
        _ => &[],
    }
}
