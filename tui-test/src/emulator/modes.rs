//! Setting, resetting and reporting modes, and the keyboard protocols.

use std::collections::BTreeMap;

use super::Emulation;
use super::machine::{Machine, Page};
use super::scanner::Sequence;
use crate::screen::{MouseEncoding, MouseMode, Style};

const MAX_KEYBOARD_STACK: usize = 64;
const KEYBOARD_FLAGS: u16 = 0b11111;

/// The modes that do not affect input.
#[derive(Default)]
pub(super) struct Switches {
    pub(super) insert: bool,
    pub(super) new_line: bool,
    pub(super) origin: bool,
    pub(super) no_wrap: bool,
    /// Modes 45 and 1045.
    pub(super) reverse_wrap: bool,
    pub(super) reverse_wrap_anywhere: bool,
    /// Mode 69: `CSI s` sets the left and right margins.
    pub(super) side_margins: bool,
    pub(super) hide_cursor: bool,
    blinking_cursor: bool,
    /// Mode 2027: a grapheme cluster takes one place.
    pub(super) clusters: bool,
    /// Mode 2031.
    pub(super) theme_reports: bool,
    saved: BTreeMap<u16, bool>,
}

impl Switches {
    /// As a terminal of this kind starts.
    pub(super) fn of(emulation: Emulation) -> Switches {
        Switches {
            clusters: emulation == Emulation::Modern,
            ..Switches::default()
        }
    }
}

fn mouse_mode(mode: u16) -> Option<MouseMode> {
    match mode {
        9 => Some(MouseMode::X10),
        1000 => Some(MouseMode::Press),
        1002 => Some(MouseMode::Drag),
        1003 => Some(MouseMode::Motion),
        _ => None,
    }
}

fn mouse_encoding(mode: u16) -> Option<MouseEncoding> {
    match mode {
        1005 => Some(MouseEncoding::Utf8),
        1006 => Some(MouseEncoding::Sgr),
        1015 => Some(MouseEncoding::Urxvt),
        1016 => Some(MouseEncoding::SgrPixels),
        _ => None,
    }
}

impl Machine {
    pub(super) fn mode_sequence(&mut self, sequence: &Sequence) -> Option<()> {
        let first = sequence.get(0);
        match (sequence.private, sequence.intermediate, sequence.last) {
            (0 | b'?', 0, b'h' | b'l') => self.set_modes(sequence),
            (b'?', 0, b's') => {
                for &mode in sequence.all() {
                    let state = self.private_mode(mode);
                    self.switches.saved.extend(state.map(|on| (mode, on)));
                }
            }
            (b'?', 0, b'r') => {
                for mode in sequence.all() {
                    let saved = self.switches.saved.get(mode).copied();
                    if let Some(on) = saved.filter(|_| saved != self.private_mode(*mode)) {
                        self.set_private_mode(*mode, on);
                    }
                }
            }
            (0, b'!', b'p') => self.soft_reset(),
            (0, b' ', b'q') if first <= 6 => self.modes.cursor_shape = first as u8,
            (b'>', 0, b'm') if first == 4 || sequence.len == 0 => {
                self.modes.modify_other_keys = sequence.get(1).min(2) as u8;
            }
            (b'>', 0, b'n') if first == 4 => self.modes.modify_other_keys = 0,
            (b'>' | b'<' | b'=', 0, b'u') => self.set_keyboard(sequence),
            _ => return None,
        }
        Some(())
    }

    fn set_modes(&mut self, sequence: &Sequence) {
        let (private, on) = (sequence.private != 0, sequence.last == b'h');
        for &mode in sequence.all() {
            let known = match private {
                true => self.set_private_mode(mode, on),
                false => self.ansi_mode(mode).map(|switch| *switch = on),
            };
            // A mode that we lack is off already.
            if known.is_none() && on {
                let mark = if private { "?" } else { "" };
                self.outbox.note_unknown(format_args!("[{mark}{mode}h"));
            }
        }
    }

    pub(super) fn ansi_mode(&mut self, mode: u16) -> Option<&mut bool> {
        match mode {
            4 => Some(&mut self.switches.insert),
            20 => Some(&mut self.switches.new_line),
            _ => None,
        }
    }

    /// The private modes that are nothing but a flag.
    fn plain_mode(&mut self, mode: u16) -> Option<&mut bool> {
        match mode {
            1 => Some(&mut self.modes.application_cursor),
            12 => Some(&mut self.switches.blinking_cursor),
            45 => Some(&mut self.switches.reverse_wrap),
            66 => Some(&mut self.modes.application_keypad),
            1004 => Some(&mut self.modes.focus_events),
            1045 => Some(&mut self.switches.reverse_wrap_anywhere),
            2004 => Some(&mut self.modes.bracketed_paste),
            2027 => Some(&mut self.switches.clusters),
            2031 => Some(&mut self.switches.theme_reports),
            _ => self.sixel_mode(mode),
        }
    }

    /// Whether a private mode is set, if we have it.
    pub(super) fn private_mode(&mut self, mode: u16) -> Option<bool> {
        match mode {
            6 => Some(self.switches.origin),
            7 => Some(!self.switches.no_wrap),
            25 => Some(!self.switches.hide_cursor),
            47 | 1047 | 1049 => Some(self.modes.alternate_screen),
            69 => Some(self.switches.side_margins),
            1048 => Some(false),
            2026 => Some(self.held.is_some()),
            _ => (self.plain_mode(mode).map(|on| *on))
                .or(mouse_mode(mode).map(|mouse| mouse == self.modes.mouse))
                .or(mouse_encoding(mode).map(|e| e == self.modes.mouse_encoding)),
        }
    }

    pub(super) fn set_private_mode(&mut self, mode: u16, on: bool) -> Option<()> {
        match mode {
            6 => {
                self.switches.origin = on;
                self.move_to(0, 0);
            }
            7 => self.switches.no_wrap = !on,
            25 => self.switches.hide_cursor = !on,
            47 => self.show_page(on),
            69 => {
                self.switches.side_margins = on;
                if !on {
                    (self.left, self.right) = (0, self.cols - 1);
                }
            }
            1047 => {
                if !on && self.modes.alternate_screen {
                    self.clear();
                }
                self.show_page(on);
            }
            1048 if on => self.save_cursor(),
            1048 => self.restore_cursor(),
            1049 if on => {
                self.save_cursor();
                self.show_page(true);
                if self.is_kitty() {
                    self.move_to(0, 0);
                    self.pen.style = Style::PLAIN;
                }
                self.clear();
            }
            1049 => {
                self.show_page(false);
                self.restore_cursor();
            }
            2026 if !on => self.held = None,
            2026 if self.held.is_none() => self.held = Some(self.snapshot()),
            2026 => {}
            // tmux asks every terminal for mintty's escape key, and xterm ignores that too.
            7727 => {}
            _ => match (mouse_mode(mode), mouse_encoding(mode)) {
                // As in xterm, resetting any tracking mode ends tracking, while an encoding
                // ends only by its own number.
                (Some(mouse), _) => self.modes.mouse = if on { mouse } else { MouseMode::Off },
                (_, Some(encoding)) if on => self.modes.mouse_encoding = encoding,
                (_, Some(encoding)) if encoding == self.modes.mouse_encoding => {
                    self.modes.mouse_encoding = MouseEncoding::Legacy;
                }
                (_, Some(_)) => {}
                (None, None) => *self.plain_mode(mode)? = on,
            },
        }
        Some(())
    }

    pub(super) fn show_page(&mut self, alternate: bool) {
        if alternate != self.modes.alternate_screen {
            let (cols, rows) = (self.cols, self.rows);
            let other = (self.other_page).get_or_insert_with(|| Page::new(cols, rows, false));
            std::mem::swap(&mut self.page, other);
            self.modes.alternate_screen = alternate;
            if !alternate {
                self.page.grid.uncover();
            }
            self.modes.kitty_keyboard = self.page.keyboard.last().copied().unwrap_or(0);
        }
    }

    fn set_keyboard(&mut self, sequence: &Sequence) {
        let stack = &mut self.page.keyboard;
        let flags = (sequence.get(0) & KEYBOARD_FLAGS) as u8;
        match sequence.private {
            b'>' => {
                if stack.len() == MAX_KEYBOARD_STACK {
                    stack.remove(0);
                }
                stack.push(flags);
            }
            b'<' => stack.truncate(stack.len().saturating_sub(sequence.count(0).into())),
            _ => {
                let old = stack.pop().unwrap_or(0);
                stack.push(match sequence.count(1) {
                    1 => flags,
                    2 => old | flags,
                    3 => old & !flags,
                    _ => old,
                });
            }
        }
        self.modes.kitty_keyboard = stack.last().copied().unwrap_or(0);
    }
}
