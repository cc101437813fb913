//! The TIFF in which chafa wraps raw pixels: 8-bit RGB or RGBA, in one uncompressed strip.

use super::decode::{check_size, to_rgba};
use super::{Outcome, Refusal};
use crate::screen::Image;

const WIDTH: u32 = 256;
const HEIGHT: u32 = 257;
const COMPRESSION: u32 = 259;
const COLOR_SPACE: u32 = 262;
const STRIP_OFFSET: u32 = 273;
const SAMPLES: u32 = 277;
const STRIP_LENGTH: u32 = 279;

pub(super) fn read(file: &[u8]) -> Outcome<Image> {
    let unknown = || {
        Refusal::new(
            "ENOTSUP",
            "a TIFF must be 8-bit RGB or RGBA, in one uncompressed strip",
        )
    };
    let field = |tag| field(file, tag).ok_or_else(unknown);
    let (width, height, samples) = (field(WIDTH)?, field(HEIGHT)?, field(SAMPLES)? as usize);
    let pixels = check_size(width, height)?;
    let is_plain = matches!(
        (
            field(COMPRESSION).unwrap_or(1),
            field(COLOR_SPACE)?,
            samples
        ),
        (1, 2, 3 | 4)
    );
    if !is_plain || field(STRIP_LENGTH)? as usize != pixels * samples {
        return Err(unknown());
    }
    let strip = file.get(field(STRIP_OFFSET)? as usize..);
    let strip = strip.and_then(|it| it.get(..pixels * samples));
    let strip =
        strip.ok_or_else(|| Refusal::new("ENODATA", "the TIFF ends before its last pixel"))?;
    Ok(Image::new(width, height, to_rgba(strip.to_vec(), samples)))
}

/// The value of a tag that has one number.
fn field(file: &[u8], tag: u32) -> Option<u32> {
    let number = |at: usize, length: usize| {
        let bytes = file
            .get(at..)?
            .get(..length)?
            .iter()
            .map(|it| u32::from(*it));
        let add = |number, byte| number << 8 | byte;
        Some(match file[0] {
            b'M' => bytes.fold(0, add),
            _ => bytes.rfold(0, add),
        })
    };
    let table = number(4, 4)? as usize;
    let mut entries = (0..number(table, 2)? as usize).map(|index| table + 2 + 12 * index);
    let entry = entries.find(|at| number(*at, 2) == Some(tag) && number(at + 4, 4) == Some(1))?;
    let is_short = number(entry + 2, 2)? == 3;
    number(entry + 8, if is_short { 2 } else { 4 })
}
