//! How much ink each pixel of one character has.

use std::ops::Range;

use crate::emulator::CELL_PIXELS;

pub(super) const WIDTH: i32 = CELL_PIXELS.0 as i32;
pub(super) const HEIGHT: i32 = CELL_PIXELS.1 as i32;

#[derive(Clone)]
pub(super) struct Shape {
    width: i32,
    ink: Vec<u8>,
}

impl Shape {
    pub fn new(width: i32) -> Shape {
        let ink = vec![0; (width * HEIGHT) as usize];
        Shape { width, ink }
    }

    /// Inks a pixel, unless it is outside or darker already.
    pub fn set(&mut self, x: i32, y: i32, ink: u8) {
        if (0..self.width).contains(&x) && (0..HEIGHT).contains(&y) {
            let pixel = &mut self.ink[(y * self.width + x) as usize];
            *pixel = ink.max(*pixel);
        }
    }

    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, ink: u8) {
        for y in ys {
            xs.clone().for_each(|x| self.set(x, y, ink));
        }
    }

    /// Inks the area where `inside` holds, with smooth edges. It is asked in eighths of a pixel:
    /// whole numbers give the same answer on every machine.
    pub fn fill_where(&mut self, inside: impl Fn(i32, i32) -> bool) {
        for at in 0..self.width * HEIGHT {
            let (x, y) = (at % self.width, at / self.width);
            let hits = (0..16).filter(|n| inside(x * 8 + n % 4 * 2 + 1, y * 8 + n / 4 * 2 + 1));
            self.set(x, y, (hits.count() * 255 / 16) as u8);
        }
    }

    /// The inked pixels, as x, y and ink.
    pub fn dots(&self) -> impl Iterator<Item = (i32, i32, u8)> + '_ {
        let inked = (0..).zip(&self.ink).filter(|(_, ink)| **ink > 0);
        inked.map(|(at, ink)| (at % self.width, at / self.width, *ink))
    }

    pub fn overlay(&mut self, other: &Shape) {
        other.dots().for_each(|(x, y, ink)| self.set(x, y, ink));
    }

    pub fn thickened(&self) -> Shape {
        let mut thick = self.clone();
        self.dots().for_each(|(x, y, ink)| thick.set(x + 1, y, ink));
        thick
    }

    /// Leans by one pixel in five. The result may reach a little into the neighbouring cells.
    pub fn slanted_dots(&self) -> Vec<(i32, i32, u8)> {
        const MARGIN: i32 = 2;
        let mut slanted = Shape::new(self.width + 2 * MARGIN + 1);
        for (x, y, ink) in self.dots() {
            let fifths = HEIGHT - 1 - y;
            let spill = (i32::from(ink) * (fifths % 5) / 5) as u8;
            let at = (y * slanted.width + x + fifths / 5) as usize;
            slanted.ink[at] = slanted.ink[at].saturating_add(ink - spill);
            slanted.ink[at + 1] = spill;
        }
        let dots = slanted.dots();
        dots.map(|(x, y, ink)| (x - MARGIN, y, ink)).collect()
    }
}
