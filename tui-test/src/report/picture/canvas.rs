//! Opaque pixels to draw on.

use unicode_width::UnicodeWidthChar;

use super::glyph;
use super::shape::WIDTH;
use crate::screen::blend;

/// Drawing takes colours as red, green, blue and opacity, and is clipped to the canvas.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel, row by row. The fourth is always 255.
    pub rgba: Vec<u8>,
}

impl Canvas {
    pub fn new(width: u32, height: u32, [r, g, b]: [u8; 3]) -> Canvas {
        let rgba = [r, g, b, 255].repeat(width as usize * height as usize);
        Canvas {
            width,
            height,
            rgba,
        }
    }

    pub fn png(&self) -> Vec<u8> {
        encode_png(self.width, self.height, &self.rgba)
    }

    pub fn blend(&mut self, x: i32, y: i32, color: [u8; 4]) {
        if x < 0 || y < 0 || x as u32 >= self.width || y as u32 >= self.height {
            return;
        }
        let at = (y as usize * self.width as usize + x as usize) * 4;
        blend(&mut self.rgba[at..], &color);
    }

    pub fn blend_rect(&mut self, x: i32, y: i32, width: u32, height: u32, color: [u8; 4]) {
        let (xs, ys) = (clip(x, width, self.width), clip(y, height, self.height));
        let solid = color.repeat(xs.len());
        for y in ys {
            if color[3] == 255 {
                let at = (y * self.width as usize + xs.start) * 4;
                self.rgba[at..at + solid.len()].copy_from_slice(&solid);
            } else {
                (xs.clone()).for_each(|x| self.blend(x as i32, y as i32, color));
            }
        }
    }

    /// Copies `other` with its top left corner at this place.
    pub fn paste(&mut self, x: i32, y: i32, other: &Canvas) {
        let xs = clip(x, other.width, self.width);
        for row in clip(y, other.height, self.height).filter(|_| !xs.is_empty()) {
            let from = (row as i32 - y) * other.width as i32 + xs.start as i32 - x;
            let (to, len) = (row * self.width as usize + xs.start, xs.len() * 4);
            self.rgba[to * 4..][..len].copy_from_slice(&other.rgba[from as usize * 4..][..len]);
        }
    }

    /// Draws one line, a cell high, from its top left corner. Returns the x at which it ends.
    /// Characters of no width, control characters among them, are left out.
    pub fn text(&mut self, mut x: i32, y: i32, text: &str, color: [u8; 3]) -> i32 {
        for c in text.chars() {
            let cells = c.width().unwrap_or(0).min(2) as u8;
            if cells > 0 && x < self.width as i32 {
                self.draw_dots(
                    x,
                    y,
                    &glyph::dots(c.encode_utf8(&mut [0; 4]), cells, 0),
                    color,
                );
            }
            x = x.saturating_add(WIDTH * i32::from(cells));
        }
        x
    }

    pub(super) fn draw_dots(
        &mut self,
        x: i32,
        y: i32,
        dots: &[(i32, i32, u8)],
        [r, g, b]: [u8; 3],
    ) {
        for &(dx, dy, alpha) in dots {
            self.blend(x + dx, y + dy, [r, g, b, alpha]);
        }
    }
}

pub(super) fn encode_png(width: u32, height: u32, rgba: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Text repeats exactly, so filters gain little, and they are slow in a debug build.
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_filter(png::Filter::NoFilter);
    (encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(rgba))
        .expect("a picture has pixels, and memory takes any write");
    bytes
}

fn clip(start: i32, length: u32, limit: u32) -> std::ops::Range<usize> {
    let bound = |at: i64| at.clamp(0, limit.into()) as usize;
    bound(start.into())..bound(i64::from(start) + i64::from(length))
}
