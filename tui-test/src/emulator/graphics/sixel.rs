//! Sixel images: `DCS parameters q data ST`.

use super::decode::{MAX_BYTES, check_size};
use super::inline::After;
use super::{Outcome, Refusal};
use crate::emulator::machine::Machine;
use crate::emulator::scanner::Sequence;
use crate::screen::{CELL_PIXELS, Image};

const REGISTERS: usize = 1024;
/// The most pixels that one image may paint, counting those that it paints again.
const MAX_PAINTED: u64 = MAX_BYTES as u64;

/// The VT340's first colours, in percent.
const INITIAL: [[u32; 3]; 16] = [
    [0, 0, 0],
    [20, 20, 80],
    [80, 13, 13],
    [20, 80, 20],
    [80, 20, 80],
    [20, 80, 80],
    [80, 80, 20],
    [53, 53, 53],
    [26, 26, 26],
    [33, 33, 60],
    [60, 26, 26],
    [33, 60, 33],
    [60, 33, 60],
    [33, 60, 60],
    [60, 60, 33],
    [80, 80, 80],
];

#[derive(Default)]
pub(super) struct Modes {
    /// Mode 80: an image goes to the top left, and the cursor stays.
    at_origin: bool,
    /// Mode 8452.
    cursor_to_right: bool,
}

impl Machine {
    /// `None` for another kind of DCS. `whole` is the refusal of one that was cut.
    pub(super) fn sixel(&mut self, payload: &[u8], whole: Outcome<()>) -> Option<Outcome<()>> {
        let mut at = 0;
        let [_, background, ..] = numbers(payload, &mut at);
        let data = payload[at..].strip_prefix(b"q")?;
        let [r, g, b] = self.theme.background();
        let background = if background == 1 {
            [0; 4]
        } else {
            [r, g, b, 255]
        };
        let image = match whole.and_then(|()| decode(data, background)) {
            Ok(Some(image)) => image,
            other => return Some(other.map(drop)),
        };
        let size = (image.width().into(), image.height().into());
        let modes = &self.graphics.as_ref()?.sixel_modes;
        if modes.at_origin {
            let cursor = std::mem::take(&mut self.cursor);
            self.show_inline(image, size, After::Stay);
            self.cursor = cursor;
        } else {
            let after = if modes.cursor_to_right {
                After::Past
            } else {
                After::Down
            };
            self.show_inline(image, size, after);
        }
        Some(Ok(()))
    }

    pub(in crate::emulator) fn sixel_mode(&mut self, mode: u16) -> Option<&mut bool> {
        let graphics = self.graphics.as_mut().filter(|it| it.protocols.sixel)?;
        match mode {
            80 => Some(&mut graphics.sixel_modes.at_origin),
            8452 => Some(&mut graphics.sixel_modes.cursor_to_right),
            _ => None,
        }
    }

    /// XTSMGRAPHICS: the number of colours and the largest image. Neither can be changed.
    pub(in crate::emulator) fn graphics_query(&mut self, sequence: &Sequence) -> Option<()> {
        let is_query = (sequence.private, sequence.intermediate, sequence.last) == (b'?', 0, b'S');
        // The reply has the same form, with a status of 0, and must not be answered if it is echoed.
        if !is_query || !self.protocols().sixel || sequence.get(1) == 0 {
            return None;
        }
        let (width, height) = (self.cols * CELL_PIXELS.0, self.rows * CELL_PIXELS.1);
        let answer = match sequence.get(0) {
            1 => format!("1;0;{REGISTERS}"),
            2 => format!("2;0;{width};{height}"),
            _ => return None,
        };
        self.outbox.reply(format_args!("\x1b[?{answer}S"));
        Some(())
    }
}

/// Up to five numbers with `;` between. A missing one is 0.
fn numbers(data: &[u8], at: &mut usize) -> [u32; 5] {
    let (mut numbers, mut index) = ([0u32; 5], 0);
    while let Some(byte @ (b'0'..=b'9' | b';')) = data.get(*at) {
        if *byte == b';' {
            index += 1;
        } else if let Some(number) = numbers.get_mut(index) {
            *number = number
                .saturating_mul(10)
                .saturating_add((byte - b'0').into());
        }
        *at += 1;
    }
    numbers
}

fn from_percent(color: [u32; 3]) -> [u8; 4] {
    let [r, g, b] = color.map(|it| ((it.min(100) * 255 + 50) / 100) as u8);
    [r, g, b, 255]
}

/// Here a hue of 0 is blue, 120 is red and 240 is green.
fn from_hls(hue: u32, lightness: u32, saturation: u32) -> [u8; 4] {
    let lightness = lightness.min(100) as i32;
    let reach = saturation.min(100) as i32 * lightness.min(100 - lightness);
    from_percent([120, 240, 0].map(|own| {
        let away = 180 - ((hue % 360).abs_diff(own) as i32 - 180).abs();
        ((lightness * 3000 + reach * (90 - away).clamp(-30, 30) + 1500) / 3000) as u32
    }))
}

/// `count` columns from `x`, of the six rows from `y` whose `bits` are set.
struct Run {
    x: u32,
    y: u32,
    count: u32,
    bits: u8,
    color: [u8; 4],
}

/// Gives each run that paints something, and returns the image's size.
fn walk(data: &[u8], mut paint: impl FnMut(Run)) -> (u32, u32) {
    let mut registers = vec![[0, 0, 0, 255]; REGISTERS];
    registers[..16].copy_from_slice(&INITIAL.map(from_percent));
    let (mut x, mut y, mut count, mut register) = (0u32, 0u32, 1, 0);
    let (mut width, mut height, mut at) = (0, 0, 0);
    while at < data.len() {
        at += 1;
        match data[at - 1] {
            byte @ b'?'..=b'~' => {
                let (bits, end) = (byte - b'?', x.saturating_add(count));
                if bits != 0 {
                    width = width.max(end);
                    height = height.max(y + 8 - bits.leading_zeros());
                    paint(Run {
                        x,
                        y,
                        count,
                        bits,
                        color: registers[register],
                    });
                }
                (x, count) = (end, 1);
            }
            b'!' => count = numbers(data, &mut at)[0].max(1),
            b'$' => x = 0,
            b'-' => (x, y) = (0, y + 6),
            b'"' => {
                let [_, _, wide, high, _] = numbers(data, &mut at);
                (width, height) = (width.max(wide), height.max(high));
            }
            b'#' => {
                let [number, space, a, b, c] = numbers(data, &mut at);
                register = number as usize % REGISTERS;
                match space {
                    1 => registers[register] = from_hls(a, b, c),
                    2 => registers[register] = from_percent([a, b, c]),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    (width, height)
}

/// `None` if it has no pixel.
fn decode(data: &[u8], background: [u8; 4]) -> Outcome<Option<Image>> {
    let mut painted = 0;
    let (width, height) = walk(data, |run| {
        painted += u64::from(run.count) * u64::from(run.bits.count_ones())
    });
    if width == 0 || height == 0 {
        return Ok(None);
    }
    let mut rgba = background.repeat(check_size(width, height)?);
    if painted > MAX_PAINTED {
        return Err(Refusal::new(
            "EFBIG",
            format!("it paints over {MAX_PAINTED} pixels"),
        ));
    }
    walk(data, |run| {
        let line = run.color.repeat(run.count as usize);
        for dy in (0..6).filter(|dy| run.bits >> dy & 1 == 1) {
            let start = ((run.y + dy) * width + run.x) as usize * 4;
            rgba[start..start + line.len()].copy_from_slice(&line);
        }
    });
    Ok(Some(Image::new(width, height, rgba)))
}
