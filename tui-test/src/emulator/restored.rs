//! What a program has left switched on, for the shell that comes after it.

use super::Emulator;
use super::charset::Charset;
use crate::screen::{CursorShape, Style};

impl Emulator {
    /// Each thing that differs from a new terminal, in words.
    pub(crate) fn left_changed(&self) -> Vec<String> {
        let machine = &self.machine;
        let (modes, switches, charsets) = (machine.modes, &machine.switches, machine.charsets);
        let mut pages = machine.other_page.iter().chain([&machine.page]);
        let pen = format!("text is still drawn {}", machine.pen.style);
        let margins = format!(
            "scrolling is still limited to rows {} to {}",
            machine.top, machine.bottom
        );
        let all = [
            (
                modes.alternate_screen,
                "the alternate screen is still showing",
            ),
            (switches.hide_cursor, "the cursor is still hidden"),
            (
                modes.cursor_shape() != CursorShape::Block,
                "the cursor's shape is still changed",
            ),
            (modes.mouse_tracking(), "the mouse is still tracked"),
            (modes.bracketed_paste, "bracketed paste is still on"),
            (modes.focus_events, "focus events are still on"),
            (
                pages.any(|it| it.keyboard.last() > Some(&0)),
                "the kitty keyboard flags are still set",
            ),
            (modes.modify_other_keys > 0, "modifyOtherKeys is still on"),
            (
                modes.application_cursor,
                "the cursor keys are still in application mode",
            ),
            (
                modes.application_keypad,
                "the keypad is still in application mode",
            ),
            (
                (machine.top, machine.bottom) != (0, machine.rows - 1),
                &margins,
            ),
            (switches.side_margins, "left and right margins are still on"),
            (
                switches.reverse_wrap_anywhere,
                "reverse wrap over any row is still on",
            ),
            (machine.pen.style != Style::PLAIN, &pen),
            (machine.pen.link.is_some(), "a hyperlink is still open"),
            (
                !matches!(charsets.slots[charsets.active], Charset::Ascii),
                "another character set is still in use",
            ),
            (switches.no_wrap, "line wrapping is still off"),
            (switches.insert, "insert mode is still on"),
            (switches.origin, "origin mode is still on"),
            (switches.theme_reports, "reports of the theme are still on"),
        ];
        all.iter()
            .filter(|it| it.0)
            .map(|it| it.1.to_owned())
            .collect()
    }
}
