//! The modes a program has set, which decide how input is encoded.

/// Which mouse events the program asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MouseMode {
    #[default]
    Off,
    /// Mode 9: presses only.
    X10,
    /// Mode 1000: presses and releases.
    Press,
    /// Mode 1002: also motion while a button is held.
    Drag,
    /// Mode 1003: all motion.
    Motion,
}

/// How the program wants mouse events written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MouseEncoding {
    #[default]
    Legacy,
    /// Mode 1005.
    Utf8,
    /// Mode 1015.
    Urxvt,
    /// Mode 1006.
    Sgr,
    /// Mode 1016.
    SgrPixels,
}

/// How the cursor is drawn, whether it blinks or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CursorShape {
    /// The whole cell, which is how a terminal starts.
    Block,
    /// A line under the cell.
    Underline,
    /// A line at the left of the cell.
    Bar,
}

/// The terminal modes that a program has set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub(crate) alternate_screen: bool,
    pub(crate) application_cursor: bool,
    pub(crate) application_keypad: bool,
    pub(crate) bracketed_paste: bool,
    /// The parameter of DECSCUSR.
    pub(crate) cursor_shape: u8,
    pub(crate) focus_events: bool,
    pub(crate) kitty_keyboard: u8,
    pub(crate) modify_other_keys: u8,
    pub(crate) mouse: MouseMode,
    pub(crate) mouse_encoding: MouseEncoding,
    /// The terminal is one like kitty, which encodes some keys and the mouse's pixels otherwise.
    pub(crate) is_kitty: bool,
}

impl Modes {
    /// Whether the alternate screen is showing.
    pub fn alternate_screen(&self) -> bool {
        self.alternate_screen
    }

    /// Whether cursor keys are sent in their application form.
    pub fn application_cursor(&self) -> bool {
        self.application_cursor
    }

    /// Whether the keypad is in application mode.
    pub fn application_keypad(&self) -> bool {
        self.application_keypad
    }

    /// Whether pasted text is bracketed.
    pub fn bracketed_paste(&self) -> bool {
        self.bracketed_paste
    }

    /// The shape that the program has given the cursor.
    pub fn cursor_shape(&self) -> CursorShape {
        match self.cursor_shape {
            3 | 4 => CursorShape::Underline,
            5 | 6 => CursorShape::Bar,
            _ => CursorShape::Block,
        }
    }

    /// Whether the program is told when focus comes and goes.
    pub fn focus_events(&self) -> bool {
        self.focus_events
    }

    /// Whether the program receives mouse events of any kind.
    pub fn mouse_tracking(&self) -> bool {
        self.mouse != MouseMode::Off
    }

    /// The flags of the kitty keyboard protocol, or 0 when it is off.
    pub fn kitty_keyboard(&self) -> u8 {
        self.kitty_keyboard
    }

    /// The level of xterm's `modifyOtherKeys`: 0, 1 or 2.
    pub fn modify_other_keys(&self) -> u8 {
        self.modify_other_keys
    }
}
