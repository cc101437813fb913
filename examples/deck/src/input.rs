//! Splits terminal input into keys and mouse reports. Each keeps its bytes, because a shell must
//! get them unchanged.

#[derive(Clone)]
pub struct Token {
    pub bytes: Vec<u8>,
    pub meaning: Meaning,
    /// Set once the `late-keys` fault has held it back.
    pub delayed: bool,
}

#[derive(Clone)]
pub enum Meaning {
    /// A character, or a name such as `enter` or `ctrl+w`.
    Key(String),
    Click {
        col: u16,
        row: u16,
    },
    Wheel {
        col: u16,
        row: u16,
        up: bool,
    },
    Other,
}

#[derive(Default)]
pub struct Parser {
    pending: Vec<u8>,
}

impl Parser {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Token> {
        self.pending.extend(bytes);
        let mut tokens = Vec::new();
        while let Some(length) = token_length(&self.pending) {
            let bytes: Vec<u8> = self.pending.drain(..length).collect();
            tokens.push(Token {
                meaning: meaning(&bytes).unwrap_or(Meaning::Other),
                bytes,
                delayed: false,
            });
        }
        tokens
    }
}

pub fn as_char(key: &str) -> Option<char> {
    key.parse().ok()
}

/// Whether the configuration may give this key to a command.
pub fn is_bindable(key: &str) -> bool {
    match key.strip_prefix("ctrl+") {
        // Ctrl with H, I, J or M is Backspace, Tab or Enter.
        Some(letter) => {
            as_char(letter).is_some_and(|c| c.is_ascii_lowercase() && !"hijm".contains(c))
        }
        None if matches!(key, "up" | "down" | "left" | "right") => true,
        None => as_char(key).is_some_and(|c| !c.is_ascii_digit() && !c.is_control()),
    }
}

/// The length of the first token, once all of it has arrived.
fn token_length(bytes: &[u8]) -> Option<usize> {
    let length = match bytes {
        [] => return None,
        [0x1b, b'[', rest @ ..] => 3 + rest.iter().position(|byte| !(0x20..0x40).contains(byte))?,
        [0x1b, b'O', _, ..] => 3,
        [first @ 0xc2..=0xf4, ..] => first.leading_ones() as usize,
        _ => 1,
    };
    (length <= bytes.len()).then_some(length)
}

fn meaning(bytes: &[u8]) -> Option<Meaning> {
    let text = std::str::from_utf8(bytes).ok()?;
    let sequence = text.strip_prefix("\x1b[").or(text.strip_prefix("\x1bO"));
    let Some(sequence) = sequence else {
        return key(as_char(text)?.into(), 1);
    };
    let (fields, last) = sequence.split_at_checked(sequence.len().checked_sub(1)?)?;
    let numbers = fields.trim_start_matches('<').split(';');
    let numbers: Vec<u32> = numbers.map_while(|number| number.parse().ok()).collect();
    let named = |name: &str| Some(Meaning::Key(name.into()));
    match (last, numbers.as_slice()) {
        ("A", []) => named("up"),
        ("B", []) => named("down"),
        ("C", []) => named("right"),
        ("D", []) => named("left"),
        ("Z", []) => named("shift+tab"),
        // The kitty protocol, then xterm's modifyOtherKeys. A program in an attached shell may
        // have switched either on.
        ("u", &[code]) => key(code, 1),
        ("u", &[code, modifiers]) | ("~", &[27, modifiers, code]) => key(code, modifiers),
        ("M", &[button, col, row]) => {
            let place = |n: u32| u16::try_from(n).ok()?.checked_sub(1);
            let (col, row, up) = (place(col)?, place(row)?, button == 64);
            match button {
                0 => Some(Meaning::Click { col, row }),
                64 | 65 => Some(Meaning::Wheel { col, row, up }),
                _ => None,
            }
        }
        _ => None,
    }
}

fn key(code: u32, modifiers: u32) -> Option<Meaning> {
    let name = match (code, modifiers) {
        (9, 1) => "tab".into(),
        (13, 1) => "enter".into(),
        (27, 1) => "esc".into(),
        (8 | 127, 1) => "backspace".into(),
        (1..32, 1) => format!("ctrl+{}", char::from_u32(code + 64)?.to_ascii_lowercase()),
        (32.., 1) => char::from_u32(code)?.into(),
        (32.., 5) => format!("ctrl+{}", char::from_u32(code)?),
        _ => return None,
    };
    Some(Meaning::Key(name))
}
