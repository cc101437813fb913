//! From the bytes that an editor saved to text.

use crate::{Error, Fault, Place};

pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    // Without a byte order mark, UTF-16 shows by the zero half of its first character.
    let (text, is_whole) = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (valid.to_owned(), valid.len() == bytes.len())
        }
    };
    let text = text.trim_start_matches('\u{feff}');
    // Ctrl-Z ends a file that some Windows tools have written.
    let text = text
        .trim_end_matches('\x1a')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // The parser would take a NUL for the end of the file, and silently drop the rest.
    let Some(bad) = text.find('\0').or((!is_whole).then_some(text.len())) else {
        return Ok(text);
    };
    let lines = text[..bad].split('\n');
    let column = lines
        .clone()
        .next_back()
        .map_or(0, |line| line.chars().count());
    let place = Place(lines.count(), column + 1);
    Err(Error::new(
        Fault::Encoding,
        place,
        "the file is not UTF-8 or UTF-16 text from here on",
    ))
}

/// The text up to the first error, and whether that is all of it.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, is_whole)
}
