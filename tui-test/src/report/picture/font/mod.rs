//! The embedded glyphs. They are bitmaps, so no rasteriser's version can change a picture.
//! `scripts/build-font` makes them and describes the file; `LICENSE` credits the fonts.

use std::io::Read;
use std::sync::OnceLock;

use super::shape::{HEIGHT, Shape};

static GLYPHS: &[u8] = include_bytes!("glyphs.bin");

#[derive(Clone, Copy)]
enum Face {
    Regular,
    Bold,
    /// One bit a pixel and 16 rows, for what the others lack.
    Fallback,
}

/// The look of `c` in a box `width` pixels wide, if any face has it.
pub(super) fn glyph(c: char, bold: bool, width: i32) -> Option<Shape> {
    if let Some(shape) = bold.then(|| draw(Face::Bold, c, width)).flatten() {
        return Some(shape);
    }
    let shape = draw(Face::Regular, c, width).or_else(|| draw(Face::Fallback, c, width))?;
    Some(if bold { shape.thickened() } else { shape })
}

fn draw(face: Face, c: char, width: i32) -> Option<Shape> {
    let (bits, rows) = match face {
        Face::Fallback => (1, 16),
        _ => (4, HEIGHT),
    };
    let page = page((face as u32) << 16 | c as u32 >> 8)?;
    let slot = c as usize & 0xff;
    let columns = i32::from(page[slot]);
    let before: i32 = page[..slot].iter().copied().map(i32::from).sum();
    let data = &page[256 + (before * rows * bits / 8) as usize..];
    let (mut shape, max) = (Shape::new(width), (1 << bits) - 1);
    // A glyph that is wider than its cell is squeezed.
    let shown = columns.min(width);
    for at in 0..columns * rows {
        let level = data[(at * bits / 8) as usize] >> (8 - bits - at * bits % 8) & max;
        let x = (width - shown) / 2 + at % columns * shown / columns;
        shape.set(x, (HEIGHT - rows) / 2 + at / columns, level * (255 / max));
    }
    (columns > 0).then_some(shape)
}

/// 256 glyphs, unpacked on first use.
fn page(key: u32) -> Option<&'static [u8]> {
    static PAGES: OnceLock<Vec<OnceLock<Vec<u8>>>> = OnceLock::new();
    let word = |n: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| GLYPHS[4 * n + byte]));
    let pages = PAGES.get_or_init(|| vec![OnceLock::new(); word(0) as usize]);
    let n = (0..pages.len()).find(|n| word(1 + 3 * n) == key)?;
    Some(pages[n].get_or_init(|| {
        let packed = &GLYPHS[word(2 + 3 * n) as usize..][..word(3 + 3 * n) as usize];
        let mut page = Vec::new();
        (flate2::read::ZlibDecoder::new(packed).read_to_end(&mut page))
            .expect("the embedded font is intact");
        page
    }))
}
