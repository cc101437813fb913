//! Frames out and events in, by kitty's protocols.

use std::io::{self, BufRead, Write, stdin, stdout};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetwinsize, tcsetattr};

use crate::picture::{Picture, Point};

/// Asks for graphics and for the pixel mouse, then something that every terminal answers.
const PROBE: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[?1016$p\x1b[c";
/// The alternate screen, no cursor, all mouse motion in pixels, and unambiguous keys.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?1003;1016h\x1b[>1u";
const LEAVE: &str = "\x1b[<u\x1b[?1003;1016l\x1b[?25h\x1b[?1049l";

pub enum Event {
    Press(Point),
    Drag(Point),
    Release,
    Move(Point),
    Wheel(i32),
    Undo,
    Redo,
    Quit,
}

pub struct Terminal {
    cooked: Termios,
    entered: bool,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let cooked = tcgetattr(stdin())?;
        let mut raw = cooked.clone();
        raw.make_raw();
        tcsetattr(stdin(), OptionalActions::Now, &raw)?;
        let mut terminal = Terminal {
            cooked,
            entered: false,
        };
        send(PROBE)?;
        let mut answers = Vec::new();
        stdin().lock().read_until(b'c', &mut answers)?;
        let answers = String::from_utf8_lossy(&answers);
        if !answers.contains("i=31;OK") || !answers.contains("?1016;2$y") {
            return Err(io::Error::other(
                "this terminal lacks kitty graphics or a pixel mouse",
            ));
        }
        send(ENTER)?;
        terminal.entered = true;
        Ok(terminal)
    }

    /// The window's size in pixels, less the status row.
    pub fn room(&self) -> io::Result<Point> {
        let size = tcgetwinsize(stdout())?;
        let height = size.ws_ypixel - size.ws_ypixel / size.ws_row.max(1);
        Ok((size.ws_xpixel.into(), height.into()))
    }

    pub fn show(&mut self, picture: &Picture, status: &str) -> io::Result<()> {
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
        zlib.write_all(&picture.rgba)?;
        let data = zlib.finish()?;
        let mut keys = format!(
            "a=T,i=1,q=2,C=1,f=32,o=z,s={},v={},",
            picture.width, picture.height
        );
        let mut frame = String::from("\x1b[?2026h\x1b[H");
        let mut chunks = data.chunks(3072).peekable();
        while let Some(chunk) = chunks.next() {
            let more = u8::from(chunks.peek().is_some());
            frame += &format!(
                "\x1b_G{keys}m={more};{}\x1b\\",
                BASE64_STANDARD.encode(chunk)
            );
            keys.clear();
        }
        send(&format!("{frame}\x1b[999H{status}\x1b[K\x1b[?2026l"))
    }

    pub fn next_event(&mut self) -> io::Result<Event> {
        let mut sequence = String::new();
        for byte in io::Read::bytes(stdin().lock()) {
            match (byte?, sequence.as_str()) {
                (b'q', "") => break,
                (0x1b, _) => sequence = "\x1b".into(),
                (_, "") => {}
                (byte, _) if byte.is_ascii_alphabetic() || byte == b'~' => {
                    if let Some(event) = parse(&std::mem::take(&mut sequence), byte) {
                        return Ok(event);
                    }
                }
                (byte, _) => sequence.push(byte.into()),
            }
        }
        Ok(Event::Quit)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.entered {
            let _ = send(LEAVE);
        }
        let _ = tcsetattr(stdin(), OptionalActions::Now, &self.cooked);
    }
}

fn send(text: &str) -> io::Result<()> {
    stdout().write_all(text.as_bytes())?;
    stdout().flush()
}

fn parse(sequence: &str, last: u8) -> Option<Event> {
    let fields = sequence.trim_start_matches(['\x1b', '[', '<']).split(';');
    let numbers: Vec<i32> = fields.map(|it| it.parse().ok()).collect::<Option<_>>()?;
    Some(match (&numbers[..], last) {
        (&[0, x, y], b'M') => Event::Press((x, y)),
        (&[32, x, y], b'M') => Event::Drag((x, y)),
        (&[35, x, y], b'M') => Event::Move((x, y)),
        ([0, _, _], b'm') => Event::Release,
        ([64, _, _], b'M') => Event::Wheel(1),
        ([65, _, _], b'M') => Event::Wheel(-1),
        ([122, 9], b'u') => Event::Undo,
        ([122, 10], b'u') => Event::Redo,
        ([99, 5], b'u') => Event::Quit,
        _ => return None,
    })
}
