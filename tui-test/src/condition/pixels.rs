//! Conditions on the images that a program shows.

use super::{Condition, Node, Scene};
use crate::screen::{Rect, Screen, distance};

#[derive(Clone, Copy)]
pub(super) enum Pixels {
    Frame,
    NewFrame,
    Color {
        x: u32,
        y: u32,
        rgb: [u8; 3],
        tolerance: u8,
    },
}

/// An image is showing. Like its siblings, this needs the cargo feature `graphics` and
/// [`Fixture::kitty`](crate::Fixture::kitty), [`sixel`](crate::Fixture::sixel) or
/// [`iterm2`](crate::Fixture::iterm2).
pub fn frame() -> Condition {
    Condition(Node::Pixels(Pixels::Frame))
}

/// An image is showing, and some pixel differs from the last frame before the action or wait began.
/// Sending the same picture again does not count.
pub fn new_frame() -> Condition {
    Condition(Node::Pixels(Pixels::NewFrame))
}

/// The images give this pixel of the window this red, green and blue. See [`Screen::pixel`].
pub fn pixel(x: u32, y: u32, rgb: [u8; 3]) -> Condition {
    pixel_near(x, y, rgb, 0)
}

/// As [`pixel`], with each channel allowed to differ by `off_by`, out of 255.
pub fn pixel_near(x: u32, y: u32, rgb: [u8; 3], off_by: u8) -> Condition {
    Condition(Node::Pixels(Pixels::Color {
        x,
        y,
        rgb,
        tolerance: off_by,
    }))
}

impl Pixels {
    /// `None` where it is neither so nor not so: without graphics, between frames, or outside
    /// the window.
    pub(super) fn judge(self, scene: &Scene<'_>) -> Option<bool> {
        let (screen, images) = (scene.screen, scene.screen.images()?);
        match self {
            _ if screen.is_between_frames() => None,
            Pixels::Frame => Some(screen.frame().is_some()),
            // The screen before may have been caught between a deletion and the next upload.
            Pixels::NewFrame => Some(
                screen.frame().is_some()
                    && scene.before.images().is_none_or(|before| {
                        (before.edits != images.edits || images.has_placeholders)
                            && !screen.shows_images(&before.last_placed)
                    }),
            ),
            Pixels::Color {
                x,
                y,
                rgb,
                tolerance,
            } => is_in_window(screen, x, y).then(|| {
                screen
                    .pixel(x, y)
                    .is_some_and(|it| distance(&it, &rgb) <= tolerance)
            }),
        }
    }

    pub(super) fn phrase(self, truth: bool) -> String {
        let either = |yes, no| if truth { yes } else { no };
        match self {
            Pixels::Frame => either("a frame", "the frame to be gone").to_owned(),
            Pixels::NewFrame => either("a new frame", "no new frame").to_owned(),
            Pixels::Color {
                x,
                y,
                rgb,
                tolerance,
            } => {
                let near = if tolerance == 0 {
                    String::new()
                } else {
                    format!(" ±{tolerance}")
                };
                format!(
                    "pixel x {x}, y {y} {} {}{near}",
                    either("to be", "not to be"),
                    hex(rgb)
                )
            }
        }
    }

    pub(super) fn reasons(self, truth: bool, screen: &Screen) -> Vec<String> {
        let Some(images) = screen.images() else {
            return vec![
                "this terminal shows no images: add `Fixture::kitty`, `sixel` or `iterm2`"
                    .to_owned(),
            ];
        };
        let window = screen.window();
        let mut lines = vec![match (self, screen.frame()) {
            (Pixels::Color { x, y, .. }, _) if !is_in_window(screen, x, y) => {
                format!(
                    "that is outside the screen's {}x{} pixels",
                    window.right, window.bottom
                )
            }
            (_, None) => "no image is showing".to_owned(),
            (Pixels::Color { x, y, .. }, Some(frame)) => match screen.pixel(x, y) {
                Some(rgb) => format!("it is {}", hex(rgb)),
                None => format!(
                    "no image shows there; the frame is {}x{}",
                    frame.width(),
                    frame.height()
                ),
            },
            (Pixels::NewFrame, Some(_)) if truth => {
                "the program has drawn no pixel that differs from the last frame".to_owned()
            }
            (_, Some(frame)) => format!("a {}x{} frame is showing", frame.width(), frame.height()),
        }];
        if let (
            Pixels::Color {
                x,
                y,
                rgb,
                tolerance,
            },
            true,
        ) = (self, truth)
        {
            let nearest = nearest(screen, (x, y), |it| distance(&it, &rgb) <= tolerance);
            lines.extend(nearest.map(|(x, y)| format!("nearest: that colour is at x {x}, y {y}")));
        }
        lines.extend(
            images.is_loading.then(|| {
                "an image has come only in part: its last chunk (m=0) is missing".to_owned()
            }),
        );
        lines.extend(images.refusal.as_deref().map(str::to_owned));
        lines
    }

    pub(super) fn problem(self) -> Option<String> {
        let accepts_all =
            |rgb: [u8; 3], tolerance| rgb.iter().all(|it| *it.max(&(255 - it)) <= tolerance);
        matches!(self, Pixels::Color { rgb, tolerance, .. } if accepts_all(rgb, tolerance))
            .then(|| "the tolerance accepts every colour".to_owned())
    }
}

fn is_in_window(screen: &Screen, x: u32, y: u32) -> bool {
    screen
        .window()
        .contains(Rect::new(x.into(), y.into(), 1, 1))
}

/// The closest pixel within a few cells that is `wanted`.
fn nearest(
    screen: &Screen,
    (x, y): (u32, u32),
    wanted: impl Fn([u8; 3]) -> bool,
) -> Option<(u32, u32)> {
    let around = |at: u32| at.saturating_sub(40)..=at.saturating_add(40);
    let places = around(y).flat_map(|y| around(x).map(move |x| (x, y)));
    let found = places.filter(|&(x, y)| screen.pixel(x, y).is_some_and(&wanted));
    found.min_by_key(|at| at.0.abs_diff(x).pow(2) + at.1.abs_diff(y).pow(2))
}

fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
