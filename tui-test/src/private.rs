//! What the `tui-test` command needs of the engine, for `drive` and `record`.

pub use crate::condition::{ConditionForm, Short};
pub use crate::driver::{Executor, secret_from};
pub use crate::error::ErrorKind;
pub use crate::input::{Button, Gesture, GestureKind, Place, parse_keys, spell_keys};
pub use crate::process::wait_readable;
pub use crate::remote::helpers::Held;
pub use crate::remote::{Boot, Keyboard, LIFETIME, Painter, directory, host, secret, wire};
pub use crate::sandbox::pass_backtrace;
pub use crate::screen::RegionForm;
pub use crate::step::{
    Contents, FileCheck, KeyName, ModeCheck, Outcome, Select, Snapshot, Step, parse_size,
};

use crate::emulator::Emulator;
use crate::screen::{self, Modes};
use crate::{Key, Screen};

/// The text with escapes in place of whatever would act on a terminal.
pub fn printable(text: &str) -> String {
    screen::printable(text).into_owned()
}

/// The same keys, spelled so that a manifest does not take any for a mistake.
pub fn without_misspelt_keys(keys: &str) -> String {
    let mut keys = keys.to_owned();
    while let Some((word, _)) = crate::input::misspelt_key(&keys) {
        keys = keys.replace(&word, &word.replacen('<', "<lt>", 1));
    }
    keys
}

/// The screen that `output` draws.
pub fn screen_after((cols, rows): (u16, u16), output: &str) -> Screen {
    let mut emulator = Emulator::new(cols, rows);
    emulator.feed(output.as_bytes());
    emulator.screen()
}

/// More of a [`Key`].
pub trait KeyExt {
    /// The printable character that it types.
    fn as_text(&self) -> Option<char>;

    /// What xterm sends for it, with or without application cursor keys.
    fn xterm_bytes(&self, application_cursor: bool) -> Vec<u8>;
}

impl KeyExt for Key {
    fn as_text(&self) -> Option<char> {
        Key::as_text(*self)
    }

    fn xterm_bytes(&self, application_cursor: bool) -> Vec<u8> {
        let modes = Modes {
            application_cursor,
            ..Modes::default()
        };
        self.encode(modes).unwrap_or_default()
    }
}

/// More of a [`Screen`].
pub trait ScreenExt {
    /// Whether text and styles are the same.
    fn same_cells(&self, other: &Screen) -> bool;

    /// [`Screen::row`], without a copy.
    fn row_str(&self, row: u16) -> &str;

    /// What a person sees in a cell: a blank if it is concealed or off the screen.
    fn shown_at(&self, row: u16, col: u16) -> &str;
}

impl ScreenExt for Screen {
    fn same_cells(&self, other: &Screen) -> bool {
        Screen::same_cells(self, other)
    }

    fn row_str(&self, row: u16) -> &str {
        Screen::row_str(self, row)
    }

    fn shown_at(&self, row: u16, col: u16) -> &str {
        self.cell(row, col).map_or(" ", screen::shown)
    }
}
