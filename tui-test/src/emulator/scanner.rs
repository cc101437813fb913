//! Cuts a byte stream into text and whole escape sequences, wherever the reads end.
//!
//! The hot loops index by hand, because iterators are slow in the unoptimised builds of `cargo test`.

use std::fmt;

const ESC: u8 = 0x1b;
const MAX_PARAMS: usize = 32;
/// The longest OSC, DCS or APC payload. A longer one is swallowed whole and not acted on.
pub(super) const MAX_STRING: usize = 4 << 20;

pub(super) enum Token<'a> {
    /// The bytes used did not complete anything.
    Nothing,
    /// A run of printable ASCII.
    Ascii(&'a str),
    Char(char),
    Control(u8),
    Escape(&'a Sequence),
    Csi(&'a Sequence),
    String(ControlString<'a>),
}

/// An ESC or CSI sequence.
#[derive(Default)]
pub(super) struct Sequence {
    /// One of `<=>?`, or 0.
    pub(super) private: u8,
    pub(super) params: [u16; MAX_PARAMS],
    pub(super) len: usize,
    /// Bit `n` is set when a colon comes before parameter `n`.
    pub(super) colons: u32,
    /// The byte before the last, such as `$`, or 0.
    pub(super) intermediate: u8,
    pub(super) last: u8,
    /// It has too many parameters or intermediates, or bytes out of order.
    pub(super) malformed: bool,
}

impl Sequence {
    pub(super) fn all(&self) -> &[u16] {
        &self.params[..self.len]
    }

    /// Parameter `n`, or 0 when it is missing.
    pub(super) fn get(&self, n: usize) -> u16 {
        if n < self.len { self.params[n] } else { 0 }
    }

    /// Parameter `n` as a count, for which missing and 0 mean 1.
    pub(super) fn count(&self, n: usize) -> u16 {
        self.get(n).max(1)
    }
}

/// Writes what follows `ESC` or `ESC [`.
impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let byte = |f: &mut fmt::Formatter<'_>, byte: u8| match byte {
            0 => Ok(()),
            _ => write!(f, "{}", char::from(byte)),
        };
        byte(f, self.private)?;
        for (n, param) in self.all().iter().enumerate() {
            let colon = self.colons >> n & 1 == 1;
            byte(f, if colon { b':' } else { b';' * u8::from(n > 0) })?;
            write!(f, "{param}")?;
        }
        byte(f, self.intermediate)?;
        byte(f, self.last)
    }
}

pub(super) struct ControlString<'a> {
    /// The byte after ESC: `]` for OSC, `P` for DCS, `_` for APC, `^` for PM and `X` for SOS.
    pub(super) kind: u8,
    pub(super) payload: &'a [u8],
    /// What ended it, which a reply should end with too.
    pub(super) terminator: &'static str,
    pub(super) too_long: bool,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Ground,
    Utf8,
    Escape,
    Csi,
    String,
    StringEscape,
}

#[derive(Default)]
pub(super) struct Scanner {
    state: State,
    sequence: Sequence,
    /// The bits so far of a character, how many bytes it lacks, and the range of the next.
    code: u32,
    missing: u8,
    next_range: (u8, u8),
    string_kind: u8,
    payload: Vec<u8>,
}

impl Scanner {
    /// Whether a control string has begun and not ended.
    pub(super) fn in_string(&self) -> bool {
        matches!(self.state, State::String | State::StringEscape)
    }

    /// Reads on from `bytes[*at]`, which must exist, to the end of one token at most.
    pub(super) fn next<'a>(&'a mut self, bytes: &'a [u8], at: &mut usize) -> Token<'a> {
        match self.state {
            State::Ground => self.ground(bytes, at),
            State::Utf8 => self.utf8(bytes, at),
            State::Escape => self.escape(bytes, at),
            State::Csi => self.csi(bytes, at),
            State::String => self.string(bytes, at),
            State::StringEscape if bytes[*at] == b'\\' => {
                *at += 1;
                self.end_string("\x1b\\")
            }
            // Any other escape abandons the string, as when its writer was cut off.
            State::StringEscape => self.interrupt(ESC),
        }
    }

    fn ground<'a>(&'a mut self, bytes: &'a [u8], at: &mut usize) -> Token<'a> {
        let (start, len) = (*at, bytes.len());
        let mut end = start;
        while end < len && matches!(bytes[end], b' '..=b'~') {
            end += 1;
        }
        if end > start {
            *at = end;
            return match std::str::from_utf8(&bytes[start..end]) {
                Ok(text) => Token::Ascii(text),
                Err(_) => Token::Nothing,
            };
        }
        let byte = bytes[start];
        *at += 1;
        // The ranges rule out overlong forms, surrogates and anything past U+10FFFF.
        (self.missing, self.next_range) = match byte {
            ESC if *at < len && bytes[*at] == b'[' => {
                *at += 1;
                self.begin(State::Csi);
                return self.csi(bytes, at);
            }
            0..=0x7f => return self.interrupt(byte),
            0xc2..=0xdf => (1, (0x80, 0xbf)),
            0xe0 => (2, (0xa0, 0xbf)),
            0xed => (2, (0x80, 0x9f)),
            0xe1..=0xef => (2, (0x80, 0xbf)),
            0xf0 => (3, (0x90, 0xbf)),
            0xf1..=0xf3 => (3, (0x80, 0xbf)),
            0xf4 => (3, (0x80, 0x8f)),
            _ => return Token::Char(char::REPLACEMENT_CHARACTER),
        };
        self.code = (byte & (0x3f >> self.missing)) as u32;
        self.state = State::Utf8;
        self.utf8(bytes, at)
    }

    fn utf8(&mut self, bytes: &[u8], at: &mut usize) -> Token<'static> {
        while self.missing > 0 {
            if *at == bytes.len() {
                return Token::Nothing;
            }
            let byte = bytes[*at];
            if byte < self.next_range.0 || byte > self.next_range.1 {
                self.state = State::Ground;
                return Token::Char(char::REPLACEMENT_CHARACTER);
            }
            *at += 1;
            self.code = self.code << 6 | (byte & 0x3f) as u32;
            self.missing -= 1;
            self.next_range = (0x80, 0xbf);
        }
        self.state = State::Ground;
        Token::Char(char::from_u32(self.code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn begin(&mut self, state: State) {
        self.state = state;
        let sequence = &mut self.sequence;
        (sequence.private, sequence.intermediate) = (0, 0);
        (sequence.len, sequence.colons, sequence.malformed) = (0, 0, false);
    }

    /// A control byte acts in the middle of a sequence too.
    fn interrupt(&mut self, byte: u8) -> Token<'static> {
        match byte {
            ESC => self.begin(State::Escape),
            0x18 | 0x1a => self.state = State::Ground,
            0x7f.. => {}
            _ => return Token::Control(byte),
        }
        Token::Nothing
    }

    fn escape(&mut self, bytes: &[u8], at: &mut usize) -> Token<'_> {
        let byte = bytes[*at];
        *at += 1;
        let bare = self.sequence.intermediate == 0;
        match byte {
            b' '..=b'/' => {
                self.sequence.malformed |= !bare;
                self.sequence.intermediate = byte;
            }
            b'[' if bare => self.state = State::Csi,
            b']' | b'P' | b'_' | b'^' | b'X' if bare => {
                self.state = State::String;
                self.string_kind = byte;
                self.payload.clear();
                self.payload.shrink_to(8192);
            }
            b'0'..=b'~' => {
                self.state = State::Ground;
                self.sequence.last = byte;
                return Token::Escape(&self.sequence);
            }
            _ => return self.interrupt(byte),
        }
        Token::Nothing
    }

    fn csi(&mut self, bytes: &[u8], at: &mut usize) -> Token<'_> {
        let len = bytes.len();
        while *at < len {
            let byte = bytes[*at];
            *at += 1;
            let sequence = &mut self.sequence;
            match byte {
                b'0'..=b';' if sequence.intermediate == 0 => {
                    if sequence.len == 0 {
                        (sequence.params[0], sequence.len) = (0, 1);
                    }
                    if byte <= b'9' {
                        let param = &mut sequence.params[sequence.len - 1];
                        let value = *param as u32 * 10 + (byte - b'0') as u32;
                        *param = if value > 0xffff { 0xffff } else { value as u16 };
                    } else if sequence.len == MAX_PARAMS {
                        sequence.malformed = true;
                    } else {
                        sequence.colons |= ((byte == b':') as u32) << sequence.len;
                        sequence.params[sequence.len] = 0;
                        sequence.len += 1;
                    }
                }
                b'@'..=b'~' => {
                    sequence.last = byte;
                    self.state = State::Ground;
                    return Token::Csi(&self.sequence);
                }
                b'<'..=b'?' if sequence.len == 0 && sequence.private == 0 => {
                    sequence.malformed |= sequence.intermediate != 0;
                    sequence.private = byte;
                }
                b' '..=b'/' if sequence.intermediate == 0 => sequence.intermediate = byte,
                b' '..=b'?' => sequence.malformed = true,
                _ => return self.interrupt(byte),
            }
        }
        Token::Nothing
    }

    fn string(&mut self, bytes: &[u8], at: &mut usize) -> Token<'_> {
        let (start, len) = (*at, bytes.len());
        let mut end = start;
        while end < len && bytes[end] >= b' ' {
            end += 1;
        }
        let room = MAX_STRING + 1 - self.payload.len();
        let kept = &bytes[start..end.min(start + room)];
        self.payload.extend_from_slice(kept);
        *at = len.min(end + 1);
        match bytes.get(end) {
            Some(0x07) if self.string_kind == b']' => return self.end_string("\x07"),
            Some(&ESC) => self.state = State::StringEscape,
            Some(0x18 | 0x1a) => self.state = State::Ground,
            _ => {}
        }
        Token::Nothing
    }

    fn end_string(&mut self, terminator: &'static str) -> Token<'_> {
        self.state = State::Ground;
        Token::String(ControlString {
            kind: self.string_kind,
            payload: &self.payload,
            terminator,
            too_long: self.payload.len() > MAX_STRING,
        })
    }
}
