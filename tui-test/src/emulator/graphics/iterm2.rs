//! iTerm2's inline images: `OSC 1337 ; File = arguments : base64 ST`, or the same in parts.

use super::inline::After;
use super::{Outcome, Refusal, decode, tiff};
use crate::emulator::machine::Machine;
use crate::screen::{CELL_PIXELS, Image};

/// The most pixels that an image may be stretched to, either way.
const MAX_LENGTH: i64 = 1 << 20;

/// A file that has more parts to come.
pub(super) struct Upload {
    arguments: String,
    /// A part need not be whole base64, so they are joined first.
    base64: Vec<u8>,
}

impl Machine {
    /// `None` for another kind of OSC. `whole` is the refusal of one that was cut.
    pub(super) fn iterm2(&mut self, payload: &[u8], whole: Outcome<()>) -> Option<Outcome<()>> {
        let (name, rest) = split(payload.strip_prefix(b"1337;")?, b'=');
        let graphics = self.graphics.as_mut()?;
        let begin = |arguments: &[u8], base64: &[u8]| Upload {
            arguments: String::from_utf8_lossy(arguments).into(),
            base64: base64.into(),
        };
        let upload = match name {
            b"File" => Some(split(rest, b':')).map(|it| begin(it.0, it.1)),
            b"MultipartFile" => Some(begin(rest, b"")),
            b"FilePart" | b"FileEnd" => graphics.file.take(),
            _ => return None,
        };
        (graphics.file, graphics.shown.is_loading) = (None, false);
        // The other parts of a file that was refused are skipped.
        let Some(mut upload) = upload.filter(|_| whole.is_ok()) else {
            return Some(whole);
        };
        match name {
            b"File" | b"FileEnd" => return Some(self.show_file(&upload)),
            b"FilePart" => upload.base64.extend_from_slice(rest),
            _ => {}
        }
        if upload.base64.len() / 4 * 3 > decode::MAX_BYTES {
            return Some(Err(decode::too_much_data()));
        }
        (graphics.file, graphics.shown.is_loading) = (Some(upload), true);
        Some(Ok(()))
    }

    fn show_file(&mut self, upload: &Upload) -> Outcome<()> {
        let argument = |name: &str| {
            let mut pairs = upload
                .arguments
                .split(';')
                .filter_map(|it| it.split_once('='));
            pairs.rfind(|it| it.0 == name).map(|it| it.1)
        };
        if argument("inline") != Some("1") {
            return Err(Refusal::new("ENOTSUP", "without inline=1 it is a download"));
        }
        let width = length(argument("width"), CELL_PIXELS.0, self.cols)?;
        let height = length(argument("height"), CELL_PIXELS.1, self.rows)?;
        let mut file = Vec::new();
        decode::base64(&upload.base64, &mut file)?;
        let image = read(&file)?;
        let own = (i64::from(image.width()), i64::from(image.height()));
        let room = i64::from((self.cols - self.cursor.col) * CELL_PIXELS.0);
        let size = match (width, height) {
            (Some(width), Some(height)) if argument("preserveAspectRatio") == Some("0") => {
                (width, height)
            }
            (None, None) => fit(own, room.min(own.0), MAX_LENGTH),
            _ => fit(
                own,
                width.unwrap_or(MAX_LENGTH),
                height.unwrap_or(MAX_LENGTH),
            ),
        };
        let after = match argument("doNotMoveCursor") {
            Some("1") => After::Stay,
            _ => After::Past,
        };
        self.show_inline(image, size, after);
        Ok(())
    }
}

fn split(bytes: &[u8], at: u8) -> (&[u8], &[u8]) {
    let mut parts = bytes.splitn(2, |byte| *byte == at);
    (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    )
}

/// Reads `N` cells, `Npx` or `N%` of the screen, as pixels.
fn length(text: Option<&str>, cell: u16, cells: u16) -> Outcome<Option<i64>> {
    let Some(text) = text.filter(|it| *it != "auto") else {
        return Ok(None);
    };
    let (number, hundredths) = match (text.strip_suffix("px"), text.strip_suffix('%')) {
        (Some(number), _) => (number, 100),
        (_, Some(number)) => (number, cell * cells),
        _ => (text, cell * 100),
    };
    let pixels = number
        .parse::<u32>()
        .map(|it| i64::from(it) * i64::from(hundredths) / 100);
    match pixels {
        Ok(0) => Ok(None),
        Ok(pixels @ ..=MAX_LENGTH) => Ok(Some(pixels)),
        _ => Err(Refusal::invalid(format!(
            "a width or height is `auto`, N, Npx or N%, and at most {MAX_LENGTH} pixels"
        ))),
    }
}

/// The largest size of this shape that is within `width` and `height`.
fn fit(own: (i64, i64), width: i64, height: i64) -> (i64, i64) {
    (
        (height * own.0 / own.1).clamp(1, width),
        (width * own.1 / own.0).clamp(1, height),
    )
}

fn read(file: &[u8]) -> Outcome<Image> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => decode::png(file, true),
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => tiff::read(file),
        _ => Err(Refusal::new(
            "ENOTSUP",
            "tui-test reads PNG and uncompressed TIFF only",
        )),
    }
}
