//! Box-drawing, block, braille and Powerline characters, drawn to the edges of their cell so that
//! they join up.

use std::ops::Range;

use super::shape::{HEIGHT, Shape, WIDTH};

/// For each character from U+2500, its arms up, right, down and left: none, light, heavy or double.
const ARMS: &str = "\
    0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220 \
    0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120 \
    2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212 \
    0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212 \
    2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020 \
    0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130 \
    3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001 \
    1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010";
const DOUBLE: u8 = 3;

/// The column and row that a light line runs in.
const MID_X: i32 = WIDTH / 2 - 1;
const MID_Y: i32 = HEIGHT / 2 - 1;

/// The size of a cell in the units of [`Shape::fill_where`].
const W: i32 = WIDTH * 8;
const H: i32 = HEIGHT * 8;

pub(super) fn draw(c: char) -> Option<Shape> {
    let mut shape = Shape::new(WIDTH);
    let code = c as i32;
    match c {
        '┄'..='┋' => dashes(&mut shape, code, 3 + (code - 0x2504) / 4),
        '╌'..='╏' => dashes(&mut shape, code, 2),
        '╭' => arc(&mut shape, 1, 1),
        '╮' => arc(&mut shape, -1, 1),
        '╯' => arc(&mut shape, -1, -1),
        '╰' => arc(&mut shape, 1, -1),
        '╱'..='╳' => shape.fill_where(|x, y| {
            let on_line = |x: i32| (x * H - y * W).abs() < 5 * H;
            (c != '╱' && on_line(x)) || (c != '╲' && on_line(W - x))
        }),
        '─'..='╿' => lines(&mut shape, code),
        '▀'..='▟' => block(&mut shape, c),
        '\u{2800}'..='\u{28ff}' => {
            let places = [0, 2, 4, 1, 3, 5, 6, 7].into_iter().enumerate();
            for (_, place) in places.filter(|(bit, _)| code >> bit & 1 == 1) {
                let (x, y) = (1 + place % 2 * WIDTH / 2, 1 + place / 2 * HEIGHT / 4);
                shape.fill(x..x + 3, y..y + 3, 255);
            }
        }
        '\u{e0b0}'..='\u{e0b3}' => shape.fill_where(|x, y| {
            let x = if code & 2 == 0 { x } else { W - x };
            let past_edge = x + (2 * y - H).abs() * W / H - W;
            past_edge <= 0 && (code & 1 == 0 || past_edge > -12)
        }),
        // Sextants count in binary, without the two that the half blocks already are.
        '\u{1fb00}'..='\u{1fb3b}' => {
            let n = code - 0x1fb00;
            mosaic(&mut shape, 3, n + 1 + n / 20);
        }
        _ => return None,
    }
    Some(shape)
}

fn arms(code: i32) -> [u8; 4] {
    [0, 1, 2, 3].map(|arm| ARMS.as_bytes()[(code - 0x2500) as usize * 5 + arm] - b'0')
}

/// How far a line reaches on either side of its middle.
fn reach(weight: u8) -> i32 {
    i32::from(weight.saturating_sub(1))
}

fn lines(shape: &mut Shape, code: i32) {
    let arms = arms(code);
    for arm in (0..4).filter(|arm| arms[*arm] > 0) {
        let (vertical, weight, opposite) = (arm % 2 == 0, arms[arm], arms[(arm + 2) % 4]);
        // The arms across this one, on its lower and its higher side.
        let sides = if vertical {
            [arms[3], arms[1]]
        } else {
            [arms[0], arms[2]]
        };
        // A stroke runs from the edge to `past` pixels beyond the middle.
        let mut stroke = |across: Range<i32>, past: i32| {
            let (mid, end, other) = match vertical {
                true => (MID_Y, HEIGHT, MID_X),
                false => (MID_X, WIDTH, MID_Y),
            };
            let along = if arm % 3 == 0 {
                0..mid + past + 1
            } else {
                mid - past..end
            };
            let across = other + across.start..other + across.end;
            match vertical {
                true => shape.fill(across, along, 255),
                false => shape.fill(along, across, 255),
            }
        };
        let widest = reach(sides[0].max(sides[1]));
        if weight == DOUBLE {
            for (offset, side) in [-2, 2].into_iter().zip(sides) {
                stroke(offset..offset + 1, if side == DOUBLE { -2 } else { widest });
            }
        } else {
            let stops_short = sides == [DOUBLE; 2] && opposite == 0;
            stroke(
                -reach(weight)..reach(weight) + 1,
                if stops_short { -2 } else { widest },
            );
        }
    }
}

fn dashes(shape: &mut Shape, code: i32, count: i32) {
    let [up, right, ..] = arms(code);
    let reach = reach(up.max(right));
    for n in 0..count {
        let dash = |length: i32| n * length / count..(n + 1) * length / count - length / WIDTH;
        match up {
            0 => shape.fill(dash(WIDTH), MID_Y - reach..MID_Y + reach + 1, 255),
            _ => shape.fill(MID_X - reach..MID_X + reach + 1, dash(HEIGHT), 255),
        }
    }
}

/// A rounded corner whose arms point along `dx` and `dy`.
fn arc(shape: &mut Shape, dx: i32, dy: i32) {
    const RADIUS: i32 = 28;
    shape.fill_where(|x, y| {
        // From the centre of the curve. Past it, an arm is straight.
        let x = ((x - MID_X * 8 - 4) * dx - RADIUS).min(0);
        let y = ((y - MID_Y * 8 - 4) * dy - RADIUS).min(0);
        ((RADIUS - 4).pow(2)..(RADIUS + 4).pow(2)).contains(&(x * x + y * y))
    });
}

fn block(shape: &mut Shape, c: char) {
    let eighths = |length: i32, count: i32| (length * count + 4) / 8;
    let n = c as i32 - 0x2580;
    let (xs, ys) = match c {
        '▀' => (0..WIDTH, 0..HEIGHT / 2),
        '▁'..='█' => (0..WIDTH, HEIGHT - eighths(HEIGHT, n)..HEIGHT),
        '▉'..='▏' => (0..eighths(WIDTH, 16 - n), 0..HEIGHT),
        '▐' => (WIDTH / 2..WIDTH, 0..HEIGHT),
        '░'..='▓' => return shape.fill(0..WIDTH, 0..HEIGHT, 64 * (n - 16) as u8),
        '▔' => (0..WIDTH, 0..eighths(HEIGHT, 1)),
        '▕' => (WIDTH - eighths(WIDTH, 1)..WIDTH, 0..HEIGHT),
        _ => return mosaic(shape, 2, [4, 8, 1, 13, 9, 7, 11, 2, 6, 14][n as usize - 22]),
    };
    shape.fill(xs, ys, 255);
}

/// Two columns of tiles, a bit for each in reading order.
fn mosaic(shape: &mut Shape, rows: i32, bits: i32) {
    for tile in (0..2 * rows).filter(|tile| bits >> tile & 1 == 1) {
        let (x, row) = (tile % 2 * WIDTH / 2, tile / 2);
        shape.fill(
            x..x + WIDTH / 2,
            row * HEIGHT / rows..(row + 1) * HEIGHT / rows,
            255,
        );
    }
}
