//! Seeded random output.

use fastrand::Rng;

/// One of the `|`-separated choices, with ESC for `^` and a number for each `%`.
pub(in crate::emulator) fn pick(
    rng: &mut Rng,
    choices: &str,
    mut number: impl FnMut(&mut Rng) -> u32,
) -> String {
    let choices: Vec<&str> = choices.split('|').collect();
    let mut text = String::new();
    for c in choices[rng.usize(..choices.len())].chars() {
        match c {
            '^' => text.push('\x1b'),
            '%' => text.push_str(&number(rng).to_string()),
            c => text.push(c),
        }
    }
    text
}

const LINES: &str = "a|word |0123456789abc|\r|^[%H|\r\n|\r\n|\r\n|\n|\t|^[3%m|^[m|^[m|^[K|é|日|^[8m|\u{301}|❤\u{fe0f}";
const CHARACTERS: &str = "日本|é|e\u{301}|\u{301}|❤|\u{fe0f}|\u{fe0e}|\u{200d}|👩|🏽|🇫|1\u{fe0f}|⌚|\u{fffd}|\
    \u{fdd0}|\u{17d8}|\u{85}|\u{ad}|🇩🇪|\u{644}\u{627}|\u{2d7f}|\x08|\r|\x07|\x0e|\x0f|\x18|\x7f";
const SEQUENCES: &str = "^[%;%H|^[%;%H|^[%A|^[%B|^[%C|^[%D|^[%E|^[%F|^[%G|^[%d|^[%I|^[%Z|^[%g|^H|\
    ^[%J|^[%K|^[%X|^[%@|^[%P|^[%L|^[%M|^[%S|^[%T|^[%b|^[%;%r|^[r|^7|^8|^D|^E|^M|^c|^#8|^[!p|^(0|^(B|\
    ^)0|^[4h|^[4l|^[?6h|^[?6l|^[?7h|^[?7l|^[?47h|^[?47l|^[?1047l|^[?1049h|^[?1049l|^[?2026h|^[?2026l|\
    ^[?%h|^[?69h^[%;%s|^[?69h^[%;%s|^[?69l|^[?45h|^[?1045h|^[?2027h|^[%'}|^[%'~|^[%a|^[%e|^6|^9|^[% @|^[% A|^[%;%;%;%$z|^[12%;%;%;%;%$x|^[%;%;%;%;1;%;%$v|^[?%s|^[?%r|^[4%m|^[%;%m|^[38;2;%;%;%m|^[58:5:%m|^[4:%m|^[>%u|^[<%u|^[=%;%u|^[6n|^[?%$p|^[%t|\
    ^]8;;x%\x07|^]8;;^\\|^]2;t%\x07|^]%;?\x07|^]4;%;#%%%\x07|^]11;rgb:%/%/%\x07|^]52;c;%=\x07|\
    ^P$qm^\\|^P+q%^\\|^_G%^\\";

/// A short piece of output: mostly well formed, sometimes cut off or corrupt.
pub(super) fn piece(rng: &mut Rng, flood: bool) -> Vec<u8> {
    let choices = match rng.u8(..if flood { 40 } else { 4 }) {
        0 => CHARACTERS,
        1 | 2 => SEQUENCES,
        _ => LINES,
    };
    let number = |rng: &mut Rng| match rng.u16(..400) {
        0 => rng.u32(65_530..65_540),
        1..30 => rng.u32(..300),
        _ => rng.u32(..8),
    };
    let mut bytes = pick(rng, choices, number).into_bytes();
    let at = rng.usize(..bytes.len());
    match rng.u8(..100) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        2 => bytes.insert(at, rng.u8(..)),
        _ => {}
    }
    bytes
}

pub(super) fn size(rng: &mut Rng) -> (u16, u16) {
    match rng.u8(..100) {
        0 => (1000, rng.u16(2..4)),
        1 => (rng.u16(2..4), 1000),
        _ => (rng.u16(2..20), rng.u16(2..8)),
    }
}
