//! From transmitted bytes to pixels, in bounded memory.

use std::io::{Cursor, Read};

use base64::Engine;

use super::command::{Command, Outcome, Refusal};
use crate::emulator::strings::BASE64;
use crate::screen::Image;

/// The most that an image may take, as sent and as RGBA: 4096x4096, or a 5K display.
pub(crate) const MAX_BYTES: usize = 64 << 20;
const MAX_SIDE: u32 = 10_000;

/// kitty ignores this many bytes after the last pixel.
const MAX_SURPLUS: usize = 10;

const PNG: u32 = 100;

pub(super) fn base64(text: &[u8], onto: &mut Vec<u8>) -> Outcome<()> {
    let bytes = (BASE64.decode(text))
        .map_err(|error| Refusal::invalid(format!("the payload is not base64: {error}")))?;
    if onto.len() + bytes.len() > MAX_BYTES {
        return Err(too_much_data());
    }
    onto.extend_from_slice(&bytes);
    Ok(())
}

pub(crate) fn too_much_data() -> Refusal {
    Refusal::new("EFBIG", format!("the data is over {} MiB", MAX_BYTES >> 20))
}

pub(super) fn check_size(width: u32, height: u32) -> Outcome<usize> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Refusal::invalid(
            "the image needs a width (s) and a height (v)",
        ));
    }
    if width.max(height) > MAX_SIDE || pixels * 4 > MAX_BYTES as u64 {
        let most = MAX_BYTES / 4;
        let reason = format!("{width}x{height} is over {MAX_SIDE} pixels a side or {most} in all");
        return Err(Refusal::new("EFBIG", reason));
    }
    Ok(pixels as usize)
}

/// How many bytes the pixels take, unless they come as PNG. It refuses what the keys alone show
/// to be wrong.
pub(super) fn raw_length(command: &Command) -> Outcome<Option<usize>> {
    if !matches!(command.compression, 0 | b'z') {
        return Err(Refusal::invalid("the only compression is o=z"));
    }
    match command.format {
        PNG => Ok(None),
        bits @ (24 | 32) => Ok(Some(
            check_size(command.width, command.height)? * bits as usize / 8,
        )),
        other => Err(Refusal::invalid(format!("unknown format f={other}"))),
    }
}

pub(super) fn image(command: &Command, mut data: Vec<u8>) -> Outcome<Image> {
    let length = raw_length(command)?;
    if command.compression != 0 {
        data = inflate(&data, length.unwrap_or(MAX_BYTES))?;
    }
    let Some(length) = length else {
        return png(&data, true);
    };
    let (width, height, got) = (command.width, command.height, data.len());
    // Shared memory is rounded up to pages, so only the stream has a bound.
    if got < length || (got > length + MAX_SURPLUS && command.medium == b'd') {
        let code = if got < length { "ENODATA" } else { "EFBIG" };
        let reason = format!("{width}x{height} takes {length} bytes, and {got} came");
        return Err(Refusal::new(code, reason));
    }
    data.truncate(length);
    Ok(Image::new(
        width,
        height,
        to_rgba(data, command.format as usize / 8),
    ))
}

fn inflate(data: &[u8], most: usize) -> Outcome<Vec<u8>> {
    let mut inflated = Vec::with_capacity(most + 1);
    let mut reader = flate2::bufread::ZlibDecoder::new(data).take(most as u64 + 1);
    match reader.read_to_end(&mut inflated) {
        Ok(length) if length <= most => Ok(inflated),
        Ok(_) => Err(Refusal::new(
            "EFBIG",
            format!("the data inflates to over {most} bytes"),
        )),
        Err(error) => Err(Refusal::invalid(format!("bad zlib data: {error}"))),
    }
}

/// A program's PNG is `limited`. A PNG snapshot is as large as the screen that it shows.
pub(crate) fn png(data: &[u8], limited: bool) -> Outcome<Image> {
    let bad = |error| Refusal::new("EBADPNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(data));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(bad)?.size();
    if limited || width.max(height) > 2 * MAX_SIDE {
        check_size(width, height)?;
    }
    let mut reader = decoder.read_info().map_err(bad)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(bad)?;
    pixels.truncate(frame.buffer_size());
    let rgba = to_rgba(pixels, frame.color_type.samples());
    Ok(Image::new(frame.width, frame.height, rgba))
}

/// From grey, grey and opacity, RGB or RGBA.
pub(super) fn to_rgba(mut data: Vec<u8>, channels: usize) -> Vec<u8> {
    if channels == 4 {
        data.shrink_to_fit();
        return data;
    }
    let mut rgba = vec![255; data.len() / channels * 4];
    let (data, out, step) = (&data[..], &mut rgba[..], channels / 3);
    // Iterators are slow in the unoptimised builds of `cargo test`.
    let (mut from, mut to) = (0, 0);
    while to < out.len() {
        (out[to], out[to + 1], out[to + 2]) =
            (data[from], data[from + step], data[from + 2 * step]);
        if channels == 2 {
            out[to + 3] = data[from + 1];
        }
        (from, to) = (from + channels, to + 4);
    }
    rgba
}
