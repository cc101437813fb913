//! The pixels that a program sent, and how closely two sets of them must agree.

use std::fmt;
use std::sync::Arc;

/// An image as the program sent it, before any cropping or scaling. It is cheap to clone.
///
/// Two are equal when their sizes and all their pixels are.
#[derive(Clone, PartialEq, Eq)]
pub struct Image(Arc<Pixels>);

#[derive(PartialEq, Eq)]
struct Pixels {
    width: u32,
    height: u32,
    opaque: bool,
    rgba: Vec<u8>,
}

impl Image {
    /// `rgba` has four bytes for each pixel, row by row, and there is at least one.
    pub(crate) fn new(width: u32, height: u32, rgba: Vec<u8>) -> Image {
        let (bytes, mut at) = (&rgba[..], 3);
        while at < bytes.len() && bytes[at] == 255 {
            at += 4;
        }
        let opaque = at >= bytes.len();
        Image(Arc::new(Pixels {
            width,
            height,
            opaque,
            rgba,
        }))
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Red, green, blue and opacity at this place in the image, unless that is outside it.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        if x >= self.width() || y >= self.height() {
            return None;
        }
        self.row(y)[x as usize * 4..].first_chunk().copied()
    }

    /// Whether both have the same size, and pixels that agree within `tolerance`.
    pub fn matches(&self, other: &Image, tolerance: Tolerance) -> bool {
        (self.width(), self.height()) == (other.width(), other.height())
            && self
                .differences(other, tolerance)
                .nth(tolerance.pixels)
                .is_none()
    }

    /// The places, as x and y, where a channel is off by too much or only one image has a pixel.
    pub(crate) fn differences<'a>(
        &'a self,
        other: &'a Image,
        tolerance: Tolerance,
    ) -> impl Iterator<Item = (u32, u32)> + 'a {
        let (width, height) = (
            self.width().max(other.width()),
            self.height().max(other.height()),
        );
        let shared = self.height().min(other.height());
        (0..height)
            .filter(move |&y| y >= shared || self.row(y) != other.row(y))
            .flat_map(move |y| (0..width).map(move |x| (x, y)))
            .filter(move |&(x, y)| match (self.pixel(x, y), other.pixel(x, y)) {
                (Some(ours), Some(theirs)) => distance(&ours, &theirs) > tolerance.channel,
                (ours, theirs) => ours != theirs,
            })
    }

    pub(crate) fn rgba(&self) -> &[u8] {
        &self.0.rgba
    }

    pub(super) fn row(&self, y: u32) -> &[u8] {
        let length = self.width() as usize * 4;
        &self.0.rgba[y as usize * length..][..length]
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.0.opaque
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width(), self.height())
    }
}

/// The largest difference between two colours in any channel.
pub(crate) fn distance(a: &[u8], b: &[u8]) -> u8 {
    a.iter()
        .zip(b)
        .fold(0, |most, (a, b)| most.max(a.abs_diff(*b)))
}

/// How far two pictures may differ and still match.
///
/// ```
/// // Any pixel may be off by 2 in each channel, and 10 pixels by more.
/// let tolerance = tui_test::Tolerance::EXACT.channel(2).pixels(10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tolerance {
    pub(crate) channel: u8,
    pub(crate) pixels: usize,
}

impl Tolerance {
    /// No difference at all.
    pub const EXACT: Tolerance = Tolerance {
        channel: 0,
        pixels: 0,
    };

    /// Lets red, green, blue and opacity each be off by this much, out of 255.
    pub const fn channel(self, channel: u8) -> Tolerance {
        Tolerance { channel, ..self }
    }

    /// Lets this many pixels be off by more.
    pub const fn pixels(self, pixels: usize) -> Tolerance {
        Tolerance { pixels, ..self }
    }
}
