//! The opacity of each pixel of one character.

use std::ops::Range;

use crate::emulator::CELL_PIXELS;

pub(super) const WIDTH: i32 = CELL_PIXELS.0 as i32;
pub(super) const HEIGHT: i32 = CELL_PIXELS.1 as i32;

#[derive(Clone)]
pub(super) struct Shape {
    width: i32,
    alpha: Vec<u8>,
}

impl Shape {
    pub fn new(width: i32) -> Shape {
        let alpha = vec![0; (width * HEIGHT) as usize];
        Shape { width, alpha }
    }

    /// Paints a pixel, unless it is outside or darker already.
    pub fn set(&mut self, x: i32, y: i32, alpha: u8) {
        if (0..self.width).contains(&x) && (0..HEIGHT).contains(&y) {
            let pixel = &mut self.alpha[(y * self.width + x) as usize];
            *pixel = alpha.max(*pixel);
        }
    }

    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, alpha: u8) {
        for y in ys {
            xs.clone().for_each(|x| self.set(x, y, alpha));
        }
    }

    /// Paints the area where `inside` holds, with smooth edges. It is asked in eighths of a pixel:
    /// whole numbers give the same answer on every machine.
    pub fn fill_where(&mut self, inside: impl Fn(i32, i32) -> bool) {
        for at in 0..self.width * HEIGHT {
            let (x, y) = (at % self.width, at / self.width);
            let hits = (0..16).filter(|n| inside(x * 8 + n % 4 * 2 + 1, y * 8 + n / 4 * 2 + 1));
            self.set(x, y, (hits.count() * 255 / 16) as u8);
        }
    }

    /// The painted pixels, as x, y and alpha.
    pub fn dots(&self) -> impl Iterator<Item = (i32, i32, u8)> + '_ {
        let painted = (0..).zip(&self.alpha).filter(|(_, alpha)| **alpha > 0);
        painted.map(|(at, alpha)| (at % self.width, at / self.width, *alpha))
    }

    pub fn overlay(&mut self, other: &Shape) {
        other.dots().for_each(|(x, y, alpha)| self.set(x, y, alpha));
    }

    pub fn thickened(&self) -> Shape {
        let mut thick = self.clone();
        self.dots()
            .for_each(|(x, y, alpha)| thick.set(x + 1, y, alpha));
        thick
    }

    /// Slants by one pixel in five. The result may reach a little into the neighbouring cells.
    pub fn slanted_dots(&self) -> Vec<(i32, i32, u8)> {
        const MARGIN: i32 = 2;
        let mut slanted = Shape::new(self.width + 2 * MARGIN + 1);
        for (x, y, alpha) in self.dots() {
            let fifths = HEIGHT - 1 - y;
            let spill = (i32::from(alpha) * (fifths % 5) / 5) as u8;
            let at = (y * slanted.width + x + fifths / 5) as usize;
            slanted.alpha[at] = slanted.alpha[at].saturating_add(alpha - spill);
            slanted.alpha[at + 1] = spill;
        }
        let dots = slanted.dots();
        dots.map(|(x, y, alpha)| (x - MARGIN, y, alpha)).collect()
    }
}
