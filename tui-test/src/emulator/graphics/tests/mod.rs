mod inline;
mod placing;
mod properties;
mod transmitting;

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Refusal;
use crate::emulator::{Emulator, Protocols};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// 10 columns by 5 rows: 100x100 pixels.
fn kitty() -> Emulator {
    speaking(true, false, false)
}

fn speaking(kitty: bool, sixel: bool, iterm2: bool) -> Emulator {
    let mut emulator = Emulator::new(10, 5);
    emulator.enable_graphics(
        Protocols {
            kitty,
            sixel,
            iterm2,
        },
        Box::new(|_| Err(Refusal::new("EBADF", "no files"))),
    );
    emulator
}

fn command(keys: &str, data: &[u8]) -> String {
    format!("\x1b_G{keys};{}\x1b\\", STANDARD.encode(data))
}

/// One pixel of this colour.
fn dot(keys: &str, rgb: [u8; 3]) -> String {
    command(&format!("a=T,f=24,s=1,v=1,{keys}"), &rgb)
}

fn zlib(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

/// Feeds `output`, and gives the replies without their framing.
fn send(emulator: &mut Emulator, output: &str) -> Vec<String> {
    emulator.feed(output.as_bytes());
    let text = |reply| {
        String::from_utf8(reply)
            .unwrap()
            .replace("\x1b_G", "")
            .replace("\x1b\\", "")
    };
    emulator.take_replies().into_iter().map(text).collect()
}

/// The colour in the middle of each cell, as a letter; rows end in `|`, and trailing blanks are cut.
fn map(emulator: &mut Emulator) -> String {
    let screen = emulator.screen();
    let letter = |x: u32, y: u32| match screen.pixel(x * 10 + 5, y * 20 + 10) {
        None => ' ',
        Some(RED) => 'R',
        Some(GREEN) => 'G',
        Some(BLUE) => 'B',
        Some(_) => '?',
    };
    let row = |y| {
        (0..10)
            .map(|x| letter(x, y))
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    (0..5)
        .map(row)
        .collect::<Vec<_>>()
        .join("|")
        .trim_end_matches('|')
        .to_owned()
}

fn map_after(output: &str) -> String {
    let mut emulator = kitty();
    send(&mut emulator, output);
    map(&mut emulator)
}
