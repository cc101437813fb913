//! A key with its modifiers.

use super::{kitty, xterm};
use crate::error::{Error, Result};
use crate::screen::Modes;

// Both xterm and kitty send one more than the sum of these.
pub(super) const SHIFT: u8 = 1;
pub(super) const ALT: u8 = 2;
pub(super) const CTRL: u8 = 4;
pub(super) const SUPER: u8 = 8;

pub(super) const LAST_FUNCTION_KEY: u8 = 35;

/// The symbol keys of a US keyboard, without and with Shift.
const UNSHIFTED: &[u8; 21] = b"`1234567890-=[]\\;',./";
const SHIFTED: &[u8; 21] = b"~!@#$%^&*()_+{}|:\"<>?";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Code {
    /// For ASCII, always the character that the key gives without Shift.
    Char(char),
    F(u8),
    Enter,
    Tab,
    Esc,
    Backspace,
    Delete,
    Insert,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
}

/// The numbers are those of kitty's event types.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Press = 1,
    Repeat = 2,
    Release = 3,
}

/// One key of a US keyboard, with the modifiers held while it is pressed.
///
/// ```
/// use tui_test::Key;
///
/// assert_eq!("C-w".parse::<Key>()?, Key::char('w').ctrl());
/// assert_eq!(Key::char('A'), Key::char('a').shift());
/// assert_eq!(Key::BACKTAB.to_string(), "shift+tab");
/// # Ok::<(), tui_test::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub(super) code: Code,
    pub(super) mods: u8,
}

impl Key {
    /// Enter, or Return.
    pub const ENTER: Key = Key::plain(Code::Enter);
    /// Tab.
    pub const TAB: Key = Key::plain(Code::Tab);
    /// Shift and Tab.
    pub const BACKTAB: Key = Key::TAB.shift();
    /// Escape.
    pub const ESC: Key = Key::plain(Code::Esc);
    /// The space bar.
    pub const SPACE: Key = Key::plain(Code::Char(' '));
    /// Backspace, which deletes to the left.
    pub const BACKSPACE: Key = Key::plain(Code::Backspace);
    /// Delete, which deletes to the right.
    pub const DELETE: Key = Key::plain(Code::Delete);
    /// Insert.
    pub const INSERT: Key = Key::plain(Code::Insert);
    /// The up arrow.
    pub const UP: Key = Key::plain(Code::Up);
    /// The down arrow.
    pub const DOWN: Key = Key::plain(Code::Down);
    /// The left arrow.
    pub const LEFT: Key = Key::plain(Code::Left);
    /// The right arrow.
    pub const RIGHT: Key = Key::plain(Code::Right);
    /// Home.
    pub const HOME: Key = Key::plain(Code::Home);
    /// End.
    pub const END: Key = Key::plain(Code::End);
    /// Page Up.
    pub const PAGE_UP: Key = Key::plain(Code::PageUp);
    /// Page Down.
    pub const PAGE_DOWN: Key = Key::plain(Code::PageDown);

    const fn plain(code: Code) -> Key {
        Key { code, mods: 0 }
    }

    /// The key that types `c`: `'A'` is Shift and `a`, `'\n'` is Enter, `'\x03'` is Ctrl and `c`.
    pub const fn char(c: char) -> Key {
        match c {
            '\r' | '\n' => Key::ENTER,
            '\t' => Key::TAB,
            '\x1b' => Key::ESC,
            '\x7f' => Key::BACKSPACE,
            '\0' => Key::SPACE.ctrl(),
            '\x01'..='\x1f' => Key::char(((c as u8 + 0x40) as char).to_ascii_lowercase()).ctrl(),
            'A'..='Z' => Key::plain(Code::Char(c.to_ascii_lowercase())).shift(),
            _ => match translate(c, SHIFTED, UNSHIFTED) {
                Some(base) => Key::plain(Code::Char(base)).shift(),
                None => Key::plain(Code::Char(c)),
            },
        }
    }

    /// Function key `n`. Pressing one outside 1 to 35 is an error.
    pub const fn f(n: u8) -> Key {
        Key::plain(Code::F(n))
    }

    /// This key with Ctrl held.
    #[must_use]
    pub const fn ctrl(self) -> Key {
        self.with(CTRL)
    }

    /// This key with Alt (Meta, Option) held.
    #[must_use]
    pub const fn alt(self) -> Key {
        self.with(ALT)
    }

    /// This key with Shift held.
    #[must_use]
    pub const fn shift(self) -> Key {
        self.with(SHIFT)
    }

    /// This key with Super (Command, Windows) held. Only the kitty keyboard protocol can send it.
    #[must_use]
    pub const fn super_key(self) -> Key {
        self.with(SUPER)
    }

    pub(super) const fn with(mut self, mods: u8) -> Key {
        self.mods |= mods;
        self
    }

    /// Whether any of `mods` is held.
    pub(super) const fn has(self, mods: u8) -> bool {
        self.mods & mods != 0
    }

    /// The character on the key, once Shift is applied.
    pub(super) fn symbol(self) -> Option<char> {
        let Code::Char(c) = self.code else {
            return None;
        };
        if !self.has(SHIFT) {
            return Some(c);
        }
        Some(translate(c, UNSHIFTED, SHIFTED).unwrap_or_else(|| only(c.to_uppercase(), c)))
    }

    /// The printable character that this key types.
    pub(crate) fn as_text(self) -> Option<char> {
        self.symbol().filter(|_| !self.has(CTRL | ALT | SUPER))
    }

    /// The bytes for a press, and for the release too if the program asked for releases.
    pub(crate) fn encode(self, modes: Modes) -> Result<Vec<u8>> {
        let mut bytes = self.encode_motion(modes, Motion::Press)?;
        bytes.extend(self.encode_motion(modes, Motion::Release)?);
        Ok(bytes)
    }

    /// A release may have none.
    pub(crate) fn encode_motion(self, modes: Modes, motion: Motion) -> Result<Vec<u8>> {
        if let Code::F(n) = self.code
            && !(1..=LAST_FUNCTION_KEY).contains(&n)
        {
            return Err(Error::new(format!(
                "there is no key f{n}: function keys go from f1 to f{LAST_FUNCTION_KEY}"
            )));
        }
        if kitty::applies(modes) || (modes.kitty_keyboard != 0 && self.has(SUPER)) {
            return Ok(kitty::encode(self, modes, motion).into_bytes());
        }
        if motion == Motion::Release {
            return Ok(Vec::new());
        }
        if self.has(SUPER) {
            return Err(Error::new(format!(
                "cannot press {self}: only the kitty keyboard protocol can send super, \
                 and the program has not turned it on"
            )));
        }
        Ok(xterm::encode(self, modes).into_bytes())
    }
}

const fn translate(c: char, from: &[u8; 21], to: &[u8; 21]) -> Option<char> {
    let mut i = 0;
    while i < from.len() {
        if from[i] as char == c {
            return Some(to[i] as char);
        }
        i += 1;
    }
    None
}

/// The result of a change of case if it is one character (`ß` gives two), or else `fallback`.
pub(super) fn only(mut chars: impl Iterator<Item = char>, fallback: char) -> char {
    match (chars.next(), chars.next()) {
        (Some(c), None) => c,
        _ => fallback,
    }
}

impl From<char> for Key {
    fn from(c: char) -> Key {
        Key::char(c)
    }
}

mod sealed {
    pub trait Sealed {}
}

/// What can be pressed: a [`Key`], a `char`, or a key's name such as `"enter"` or `"ctrl+w"`.
pub trait IntoKey: sealed::Sealed {
    #[doc(hidden)]
    fn into_key(self) -> Result<Key, Error>;
}

macro_rules! into_key {
    ($($type:ty => $convert:expr,)*) => {$(
        impl sealed::Sealed for $type {}
        impl IntoKey for $type {
            fn into_key(self) -> Result<Key, Error> {
                $convert(self)
            }
        }
    )*};
}

into_key! {
    Key => Ok,
    &Key => |key: &Key| Ok(*key),
    char => |c| Ok(Key::char(c)),
    &str => str::parse,
    &String => str::parse,
    String => |name: String| name.parse(),
}
