//! The keys of a graphics command, and the ways in which one is refused.

use std::fmt;

/// An error reply: a code such as `EINVAL`, and why.
#[derive(Clone, Debug)]
pub(crate) struct Refusal(&'static str, String);

pub(crate) type Outcome<T> = Result<T, Refusal>;

impl Refusal {
    /// The reason is kept short and printable: it goes back to the program as input.
    pub fn new(code: &'static str, reason: impl fmt::Display) -> Refusal {
        let printable = |c| if matches!(c, ' '..='~') { c } else { '?' };
        Refusal(
            code,
            reason
                .to_string()
                .chars()
                .take(300)
                .map(printable)
                .collect(),
        )
    }

    pub fn invalid(reason: impl fmt::Display) -> Refusal {
        Refusal::new("EINVAL", reason)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

/// A key that is not given is 0, unless [`parse`](Command::parse) says otherwise.
#[derive(Clone, Default)]
pub(super) struct Command {
    pub action: u8,
    pub quiet: u32,
    pub id: u32,
    pub number: u32,
    pub placement: u32,

    pub format: u32,
    pub medium: u8,
    pub compression: u8,
    pub more: u32,
    pub width: u32,
    pub height: u32,
    pub size: u32,
    pub offset: u32,

    /// `x`, `y`, `w` and `h`: the part of the image to show. Deletion has other uses for the first two.
    pub source: [u32; 4],
    pub inset: [u32; 2],
    pub cols: u32,
    pub rows: u32,
    pub z: i32,
    pub keep_cursor: u32,
    pub is_virtual: u32,
    pub parent: u32,
    pub delete: u8,

    /// The first thing wrong with the keys. The rest are still read, so that a reply has its id.
    pub fault: Option<Refusal>,
}

impl Command {
    pub fn parse(keys: &[u8]) -> Command {
        let mut command = Command {
            action: b't',
            format: 32,
            medium: b'd',
            delete: b'a',
            ..Command::default()
        };
        for pair in keys.split(|byte| *byte == b',').filter(|it| !it.is_empty()) {
            if command.set(pair).is_none() && command.fault.is_none() {
                let pair = pair[..pair.len().min(24)].escape_ascii();
                command.fault = Some(Refusal::invalid(format!("bad key or value: {pair}")));
            }
        }
        if command.id != 0 && command.number != 0 {
            (command.fault).get_or_insert(Refusal::invalid("give i or I, not both"));
        }
        command
    }

    fn set(&mut self, pair: &[u8]) -> Option<()> {
        let [key, b'=', value @ ..] = pair else {
            return None;
        };
        let text = std::str::from_utf8(value).ok()?;
        let letter = || (value.len() == 1).then(|| value[0]);
        match key {
            b'a' => self.action = letter()?,
            b't' => self.medium = letter()?,
            b'o' => self.compression = letter()?,
            b'd' => self.delete = letter()?,
            b'z' => self.z = text.parse().ok()?,
            // A usage hint, and the details of a relative placement.
            b'N' | b'Q' | b'H' | b'V' => drop(text.parse::<i64>().ok()?),
            _ => *self.number_for(*key)? = text.parse().ok()?,
        }
        Some(())
    }

    fn number_for(&mut self, key: u8) -> Option<&mut u32> {
        Some(match key {
            b'q' => &mut self.quiet,
            b'i' => &mut self.id,
            b'I' => &mut self.number,
            b'p' => &mut self.placement,
            b'f' => &mut self.format,
            b'm' => &mut self.more,
            b's' => &mut self.width,
            b'v' => &mut self.height,
            b'S' => &mut self.size,
            b'O' => &mut self.offset,
            b'x' => &mut self.source[0],
            b'y' => &mut self.source[1],
            b'w' => &mut self.source[2],
            b'h' => &mut self.source[3],
            b'X' => &mut self.inset[0],
            b'Y' => &mut self.inset[1],
            b'c' => &mut self.cols,
            b'r' => &mut self.rows,
            b'C' => &mut self.keep_cursor,
            b'U' => &mut self.is_virtual,
            b'P' => &mut self.parent,
            _ => return None,
        })
    }

    /// The keys by which a reply names this command, such as `i=7,p=2`. Without any, there is no reply.
    pub fn name(&self) -> Option<String> {
        let keys = [('i', self.id), ('I', self.number), ('p', self.placement)];
        let given = keys.iter().filter(|(_, value)| *value != 0);
        let given: Vec<_> = given.map(|(key, value)| format!("{key}={value}")).collect();
        (self.id != 0 || self.number != 0).then(|| given.join(","))
    }
}
