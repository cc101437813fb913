//! Images on a canvas, and the picture of how two differ.

use super::canvas::{Canvas, encode_png};
use crate::screen::{Image, Placed, Rect, Screen, Tolerance};

/// The gap between the panels of a diff, and the height of their headings.
const MARGIN: u32 = 24;

impl Image {
    /// The image as the bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        encode_png(self.width(), self.height(), self.rgba())
    }
}

impl Canvas {
    /// Paints those of the screen's images that are in a layer.
    pub(super) fn images(&mut self, screen: &Screen, is_in_layer: impl Fn(&Placed) -> bool) {
        for placed in screen.placed().iter().filter(|placed| is_in_layer(placed)) {
            self.place(placed);
        }
    }

    fn place(&mut self, placed: &Placed) {
        let (width, clip) = (self.width as usize, placed.clip);
        for y in clip.top.max(0)..clip.bottom.min(self.height.into()) {
            let line = &mut self.rgba[y as usize * width * 4..][..width * 4];
            placed.paint(line, 0..width as i64, y);
        }
    }
}

/// Three panels: what was expected, what there is, and that again, faded, with the differences in red.
pub(crate) fn diff(expected: &Image, actual: &Image, tolerance: Tolerance) -> Canvas {
    let width = expected.width().max(actual.width()).max(120);
    let height = expected.height().max(actual.height());
    let mut canvas = Canvas::new(3 * width + 2 * MARGIN, height + MARGIN, [64; 3]);
    let panels = [
        ("expected", expected),
        ("actual", actual),
        ("difference", actual),
    ];
    for (n, (heading, image)) in (0..).zip(panels) {
        let left = n * (width + MARGIN);
        canvas.text(left as i32, 2, heading, [255; 3]);
        let source = Rect::new(0, 0, image.width().into(), image.height().into());
        let target = source.moved(left.into(), MARGIN.into());
        canvas.place(&Placed {
            image: image.clone(),
            source,
            target,
            clip: target,
            z: 0,
        });
    }
    let (left, top) = (2 * (width + MARGIN) as i32, MARGIN as i32);
    canvas.blend_rect(left, top, width, height, [255, 255, 255, 215]);
    for (x, y) in actual.differences(expected, tolerance) {
        canvas.blend(left + x as i32, top + y as i32, [255, 0, 0, 255]);
    }
    canvas
}
