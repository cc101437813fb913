//! The framebuffer, and what is drawn in it.

/// x and y in pixels.
pub type Point = (i32, i32);

pub const COLORS: [(&str, [u8; 3]); 5] = [
    ("ink", [40, 44, 52]),
    ("red", [224, 72, 64]),
    ("yellow", [244, 188, 52]),
    ("green", [64, 168, 96]),
    ("blue", [56, 120, 224]),
];
const PAPER: [u8; 3] = [250, 247, 240];
const TOOLBAR: [u8; 3] = [214, 210, 200];
/// The side of a swatch's square in the toolbar.
const SWATCH: i32 = 48;

pub fn swatch_at((x, y): Point) -> Option<usize> {
    Some((x / SWATCH) as usize).filter(|n| y < SWATCH && *n < COLORS.len())
}

pub struct Stroke {
    rgb: [u8; 3],
    radius: i32,
    points: Vec<Point>,
    finished: bool,
}

impl Stroke {
    pub fn new(rgb: [u8; 3], radius: i32, start: Point) -> Stroke {
        Stroke {
            rgb,
            radius,
            points: vec![start; 2],
            finished: false,
        }
    }

    pub fn extend(&mut self, to: Point) {
        if !self.finished {
            self.points.push(to);
        }
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }
}

pub struct Picture {
    pub width: i32,
    pub height: i32,
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn new(width: i32, height: i32) -> Picture {
        let [r, g, b] = PAPER;
        let rgba = [r, g, b, 255].repeat((width * height) as usize);
        Picture {
            width,
            height,
            rgba,
        }
    }

    pub fn toolbar(&mut self, picked: usize) {
        (0..SWATCH).for_each(|y| self.span(0, self.width, y, TOOLBAR));
        for (n, (_, rgb)) in COLORS.iter().enumerate() {
            let centre = (n as i32 * SWATCH + SWATCH / 2, SWATCH / 2);
            if n == picked {
                self.disc(centre, 21, [255; 3]);
            }
            self.disc(centre, 16, *rgb);
        }
    }

    pub fn stroke(&mut self, stroke: &Stroke) {
        for pair in stroke.points.windows(2) {
            let ((x, y), (dx, dy)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
            let steps = dx.abs().max(dy.abs()) / 2 + 1;
            for n in 0..=steps {
                self.disc(
                    (x + dx * n / steps, y + dy * n / steps),
                    stroke.radius,
                    stroke.rgb,
                );
            }
        }
    }

    pub fn disc(&mut self, (x, y): Point, radius: i32, rgb: [u8; 3]) {
        for dy in -radius..=radius {
            let reach = (radius * radius + radius - dy * dy).isqrt();
            self.span(x - reach, x + reach + 1, y + dy, rgb);
        }
    }

    fn span(&mut self, from: i32, to: i32, y: i32, [r, g, b]: [u8; 3]) {
        let (from, to) = (from.max(0), to.min(self.width));
        if from < to && (0..self.height).contains(&y) {
            let pixels = [r, g, b, 255].repeat((to - from) as usize);
            let start = (y * self.width + from) as usize * 4;
            self.rgba[start..][..pixels.len()].copy_from_slice(&pixels);
        }
    }
}
