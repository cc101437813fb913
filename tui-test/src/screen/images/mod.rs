//! The images on a screen.

mod image;
mod placed;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use image::distance;
pub use image::{Image, Tolerance};
pub(crate) use placed::{Placed, Rect};

use super::{Area, CELL_PIXELS, Color, Screen};

/// A cell with this character shows a piece of an image.
pub(crate) const PLACEHOLDER: char = '\u{10eeee}';

/// What a terminal with graphics adds to a screen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Images {
    /// From the bottom up. The window's edges do not clip them.
    pub placed: Arc<[Placed]>,
    /// The same, or if there are none the last that there were.
    pub last_placed: Arc<[Placed]>,
    /// Counts the commands that changed them. Scrolling, which our own Enter can cause, is not one.
    pub edits: u64,
    /// Text can change them too.
    pub has_placeholders: bool,
    /// Chunks of an image are arriving.
    pub is_loading: bool,
    /// The most recent command that was refused.
    pub refusal: Option<Arc<str>>,
}

/// These need the cargo feature `graphics`, and find images only on a terminal with
/// [`Fixture::kitty`](crate::Fixture::kitty), [`sixel`](crate::Fixture::sixel) or
/// [`iterm2`](crate::Fixture::iterm2).
impl Screen {
    /// The image that takes up most of the screen, as the program sent it. Its size is that of the
    /// program's real framebuffer, whatever it is stretched to.
    pub fn frame(&self) -> Option<Image> {
        // Placeholders and masks cut an image into pieces.
        let mut areas: Vec<(&Image, i64)> = Vec::new();
        for placed in self.placed() {
            let area = placed.clip.intersect(self.window()).area();
            match areas.last_mut() {
                Some((image, sum)) if std::ptr::eq(image.rgba(), placed.image.rgba()) => {
                    *sum += area
                }
                _ => areas.push((&placed.image, area)),
            }
        }
        let largest = areas
            .into_iter()
            .filter(|it| it.1 > 0)
            .max_by_key(|it| it.1);
        largest.map(|(image, _)| image.clone())
    }

    /// The red, green and blue that the images give this pixel of the window, blended over black.
    /// It is `None` where no image shows. Text does not count.
    ///
    /// These are the coordinates of [`Point::pixel`](crate::Point::pixel).
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        let row = u16::try_from(y / u32::from(CELL_PIXELS.1)).ok()?;
        let col = u16::try_from(x / u32::from(CELL_PIXELS.0)).ok()?;
        let style = self.cell(row, col)?.style;
        let covered = style.bg != Color::Default || style.is_inverse();
        let (mut pixel, x) = ([0; 4], i64::from(x));
        for placed in self.placed() {
            if !(covered && placed.is_under_backgrounds()) {
                placed.paint(&mut pixel, x..x + 1, y.into());
            }
        }
        let [r, g, b, opacity] = pixel;
        (opacity > 0).then_some([r, g, b])
    }

    /// `None` on a terminal without graphics.
    pub(crate) fn images(&self) -> Option<&Images> {
        self.status.images.as_ref()
    }

    pub(crate) fn placed(&self) -> &[Placed] {
        self.images().map_or(&[], |images| &images.placed)
    }

    pub(crate) fn window(&self) -> Rect {
        Rect::of_cells(0, 0, self.rows().into(), self.cols.into())
    }

    pub(crate) fn with_images(mut self, images: Images) -> Screen {
        self.status.images = Some(images);
        self
    }

    /// Whether the program has taken its images away, and is part way through sending the next.
    pub(crate) fn is_between_frames(&self) -> bool {
        (self.images()).is_some_and(|images| images.is_loading && images.placed.is_empty())
    }

    /// A copy that, between two frames, still shows the earlier one.
    pub(crate) fn with_last_frame(&self) -> Screen {
        let mut screen = self.clone();
        if let Some(images) = (screen.status.images.as_mut()).filter(|_| self.is_between_frames()) {
            images.placed = images.last_placed.clone();
        }
        screen
    }

    /// A copy whose images have a hole over these cells.
    pub(crate) fn without_images_in(mut self, area: &Area) -> Screen {
        let length = |range: &Range<u16>| range.len() as i64;
        let (row, col) = (area.rows.start.into(), area.cols.start.into());
        let hole = Rect::of_cells(row, col, length(&area.rows), length(&area.cols));
        if let Some(images) = &mut self.status.images {
            let parts = images.placed.iter().flat_map(|placed| {
                let clips = placed.clip.without(hole).into_iter();
                clips.map(|clip| Placed {
                    clip,
                    ..placed.clone()
                })
            });
            images.placed = parts.collect();
        }
        self
    }

    /// Whether our images give the window the same pixels as `others` would.
    pub(crate) fn shows_images(&self, others: &[Placed]) -> bool {
        let (ours, window) = (self.placed(), self.window());
        if ours == others {
            return true;
        }
        let clips = || ours.iter().chain(others).map(|placed| placed.clip);
        let top = clips().map(|clip| clip.top).min().unwrap_or(0).max(0);
        let bottom = clips().map(|clip| clip.bottom).max().unwrap_or(0);
        (top..bottom.min(window.bottom)).all(|y| {
            let line = |images: &[Placed]| {
                let mut line = vec![0; window.right as usize * 4];
                (images.iter()).for_each(|placed| placed.paint(&mut line, 0..window.right, y));
                line
            };
            line(ours) == line(others)
        })
    }
}

/// Drops what a larger opaque image hides, since some programs never delete old frames.
pub(crate) fn uncovered(bottom_up: Vec<Placed>) -> Arc<[Placed]> {
    let mut cover = Rect::new(0, 0, 0, 0);
    let mut shown = Vec::new();
    for placed in bottom_up.into_iter().rev() {
        if !cover.contains(placed.clip) {
            if placed.image.is_opaque() && placed.clip.area() > cover.area() {
                cover = placed.clip;
            }
            shown.push(placed);
        }
    }
    shown.into_iter().rev().collect()
}
