//! From the bytes that an editor saved to text.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Fault, Place};

pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    // A byte order mark overrides this. Without one, YAML goes by the zero half of the first character.
    let encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let mut text = String::with_capacity(2 * bytes.len() + 16);
    let (ending, _) =
        (encoding.new_decoder()).decode_to_string_without_replacement(bytes, &mut text, true);
    let is_whole = ending == DecoderResult::InputEmpty;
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
