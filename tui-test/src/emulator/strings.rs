//! OSC, DCS and APC strings: titles, links, the clipboard and colours.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::machine::Machine;
use super::palette::FOREGROUND;
use super::scanner::ControlString;

/// A longer title is cut, in characters. A longer link is ignored, in bytes.
const MAX_TITLE: usize = 4096;
const MAX_LINK: usize = 4096;

/// Padding is optional, as in other terminals.
pub(super) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

impl Machine {
    pub(super) fn string(&mut self, string: &ControlString<'_>) {
        let known = match string.kind {
            b'_' => self.graphics_command(string.payload, string.too_long),
            _ if self.inline_image(string).is_some() => Some(()),
            _ if string.too_long => None,
            b']' => self.osc(&String::from_utf8_lossy(string.payload), string.terminator),
            b'P' => self.dcs(string.payload),
            _ => Some(()),
        };
        if known.is_none() {
            // Only the start names the kind of request. The rest is data, different each time.
            let payload = string.payload;
            let digits = payload.iter().take_while(|b| b.is_ascii_digit()).count();
            let name = payload[..payload.len().min(digits.min(8) + 1)].escape_ascii();
            let note = if string.too_long { " (too long)" } else { "" };
            let kind = char::from(string.kind);
            (self.outbox).note_unknown(format_args!("{kind}{name}...{note}"));
        }
    }

    fn dcs(&mut self, payload: &[u8]) -> Option<()> {
        match payload {
            [b'$', b'q', name @ ..] => self.report_setting(name),
            [b'+', b'q', names @ ..] => self.report_capabilities(names),
            // Vim sends this to see that it is ignored.
            b"zz" => {}
            // The older spelling of a synchronized frame.
            [b'=', n @ (b'1' | b'2'), b's'] => self.set_private_mode(2026, *n == b'1')?,
            _ => return None,
        }
        Some(())
    }

    fn osc(&mut self, payload: &str, end: &str) -> Option<()> {
        let (code, rest) = payload.split_once(';').unwrap_or((payload, ""));
        let mut fields = rest.split(';');
        match code.parse::<u16>().ok()? {
            0 | 2 => {
                let printable = rest.chars().filter(|c| !c.is_control());
                self.title = printable.take(MAX_TITLE).collect::<String>().into();
            }
            4 => {
                while let Some(index) = fields.next() {
                    let index = index.parse::<u8>().ok()?;
                    self.color(index.into(), &format!("4;{index}"), fields.next()?, end)?;
                }
            }
            8 => {
                let (_, target) = rest.split_once(';')?;
                self.pen.link = None;
                match target.len() {
                    0 => {}
                    1..=MAX_LINK => self.pen.link = Some(target.into()),
                    _ => return None,
                }
            }
            first @ 10..=12 => {
                for (code, spec) in (first..=12).zip(fields) {
                    self.color(FOREGROUND + code - 10, &code.to_string(), spec, end)?;
                }
            }
            52 => self.copy_or_paste(fields.next()?, fields.next()?, end),
            104 if rest.is_empty() => self.palette.reset(0..=255),
            104 => {
                for index in fields {
                    let index = index.parse::<u8>().ok()?.into();
                    self.palette.reset(index..=index);
                }
            }
            code @ 110..=112 => {
                let entry = FOREGROUND + code - 110;
                self.palette.reset(entry..=entry);
            }
            // The icon's name, the directory, the pointer's shape and prompt marks show nowhere.
            1 | 7 | 22 | 133 => {}
            _ => return None,
        }
        Some(())
    }

    fn color(&mut self, entry: u16, name: &str, spec: &str, end: &str) -> Option<()> {
        if spec != "?" {
            return self.palette.set(entry, spec);
        }
        let color = self.palette.describe(entry, self.theme);
        self.outbox.reply(format_args!("\x1b]{name};{color}{end}"));
        Some(())
    }

    /// OSC 52. All selections are one clipboard, and data that is not base64 clears it.
    fn copy_or_paste(&mut self, selection: &str, data: &str, end: &str) {
        if data == "?" {
            let name = selection.chars().find(|c| "cpqs01234567".contains(*c));
            let name = name.unwrap_or('c');
            let data = self.clipboard.as_ref().map_or("", |(_, data)| data);
            self.outbox
                .reply(format_args!("\x1b]52;{name};{data}{end}"));
        } else {
            let bytes = BASE64.decode(data.trim_end_matches('=')).ok();
            let text = bytes.map(|bytes| String::from_utf8_lossy(&bytes).into());
            self.clipboard = text.map(|text| (text, data.to_owned()));
        }
    }
}
