//! Answers to what programs ask about the terminal.

use super::machine::Machine;
use super::scanner::Sequence;
use super::{CELL_PIXELS, Emulation, sgr};
use crate::screen::Theme;

const MAX_TITLES: usize = 64;

/// The terminfo capabilities that XTGETTCAP knows. An empty value is a flag.
const CAPABILITIES: [(&str, &str); 11] = [
    ("TN", "xterm-256color"),
    ("name", "xterm-256color"),
    ("Co", "256"),
    ("colors", "256"),
    ("RGB", "8/8/8"),
    ("Tc", ""),
    ("Su", ""),
    ("Smulx", "\x1b[4:%p1%dm"),
    ("Ms", "\x1b]52;%p1%s;%p2%s\x07"),
    ("Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"),
    ("indn", "\x1b[%p1%dS"),
];

impl Machine {
    /// DA1: a VT220 with colour and a clipboard.
    pub(super) fn identify(&mut self) {
        let sixel = if self.protocols().sixel { "4;" } else { "" };
        self.outbox.reply(format_args!("\x1b[?62;{sixel}22;52c"));
    }

    pub(super) fn query(&mut self, sequence: &Sequence) -> Option<()> {
        let first = sequence.get(0);
        let mark = if sequence.private == 0 { "" } else { "?" };
        let (cols, rows) = (u32::from(self.cols), u32::from(self.rows));
        let (width, height) = (u32::from(CELL_PIXELS.0), u32::from(CELL_PIXELS.1));
        let reply = match (
            sequence.private,
            sequence.intermediate,
            sequence.last,
            first,
        ) {
            (0, 0, b'c', 0) => {
                self.identify();
                return Some(());
            }
            (b'>', 0, b'c', 0) => "[>1;10;0c".to_owned(),
            (b'=', 0, b'c', 0) => "P!|00000000\x1b\\".to_owned(),
            (b'>', 0, b'q', 0) => format!("P>|tui-test({})\x1b\\", env!("CARGO_PKG_VERSION")),
            (0, 0, b'n', 5) => "[0n".to_owned(),
            (0 | b'?', 0, b'n', 6) => {
                let (row, col) = self.address();
                format!("[{mark}{};{}R", row + 1, col + 1)
            }
            (b'?', 0, b'n', 996) => self.theme_report(),
            // The reply has a parameter, and must not be answered if it is echoed.
            (b'?', 0, b'u', _) if sequence.len == 0 => format!("[?{}u", self.modes.kitty_keyboard),
            (b'?', 0, b'm', 4) => format!("[>4;{}m", self.modes.modify_other_keys),
            (0 | b'?', b'$', b'p', mode) => {
                let state = match sequence.private {
                    0 => self.ansi_mode(mode).copied(),
                    _ => self.private_mode(mode),
                };
                let code = state.map_or(0, |on| if on { 1 } else { 2 });
                format!("[{mark}{mode};{code}$y")
            }
            (0, 0, b't', 11) => "[1t".to_owned(),
            (0, 0, b't', 14) => format!("[4;{};{}t", rows * height, cols * width),
            (0, 0, b't', 16) => format!("[6;{height};{width}t"),
            (0, 0, b't', 18 | 19) => format!("[{};{rows};{cols}t", first - 10),
            (0, 0, b't', 22 | 23) => {
                // A second parameter of 1 means the icon's name, which we do not keep.
                if sequence.get(1) != 1 {
                    self.stack_title(first == 22);
                }
                return Some(());
            }
            _ => return None,
        };
        self.outbox.reply(format_args!("\x1b{reply}"));
        Some(())
    }

    /// What follows the ESC.
    pub(super) fn theme_report(&self) -> String {
        format!("[?997;{}n", 1 + u8::from(self.theme == Theme::Light))
    }

    fn stack_title(&mut self, push: bool) {
        if push {
            if self.titles.len() == MAX_TITLES {
                self.titles.remove(0);
            }
            self.titles.push(self.title.clone());
        } else if let Some(title) = self.titles.pop() {
            self.title = title;
        }
    }

    /// DECRQSS: answers with the sequence that would restore a setting.
    pub(super) fn report_setting(&mut self, name: &[u8]) {
        let answer = match name {
            b"m" => format!("1$r{}m", sgr::describe(self.pen.style)),
            b"r" => format!("1$r{};{}r", self.top + 1, self.bottom + 1),
            b"s" => format!("1$r{};{}s", self.left + 1, self.right + 1),
            b" q" => format!("1$r{} q", self.modes.cursor_shape),
            _ => "0$r".to_owned(),
        };
        self.outbox.reply(format_args!("\x1bP{answer}\x1b\\"));
    }

    /// XTGETTCAP: answers for each name, which is in hexadecimal.
    pub(super) fn report_capabilities(&mut self, names: &[u8]) {
        for name in names.split(|byte| *byte == b';') {
            // Only digits are sent back, so that a program's output cannot type for it.
            let digits = name.iter().take_while(|byte| byte.is_ascii_hexdigit());
            let name: String = digits.map(|byte| char::from(*byte)).collect();
            let mut known = CAPABILITIES.iter();
            let has_16 = self.emulation == Emulation::Color16;
            let value = match known.find(|(known, _)| hex(known).eq_ignore_ascii_case(&name)) {
                Some(("TN" | "name", _)) if self.is_kitty() => Some("xterm-kitty"),
                Some(("TN" | "name", _)) if has_16 => Some("xterm-16color"),
                Some(("Co" | "colors", _)) if has_16 => Some("16"),
                Some(("RGB" | "Tc", _)) if has_16 => None,
                other => other.map(|it| it.1),
            };
            let answer = match value {
                Some("") => format!("1+r{name}"),
                Some(value) => format!("1+r{name}={}", hex(value)),
                None => format!("0+r{name}"),
            };
            self.outbox.reply(format_args!("\x1bP{answer}\x1b\\"));
        }
    }
}

fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02X}")).collect()
}
