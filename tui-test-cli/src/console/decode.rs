//! The bytes that a person's terminal sends, as named keys, mouse actions and pastes.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tui_test::__private::engine::{Button, Gesture, KeyExt, Step, spell_keys};
use tui_test::{Key, Mouse, Position};

const ESC: u8 = 0x1b;
const PASTE: (&[u8], &[u8]) = (b"\x1b[200~", b"\x1b[201~");

/// How long the rest of a sequence, and of a paste, may take to come.
const PATIENCE: (Duration, Duration) = (Duration::from_millis(100), Duration::from_secs(3));

/// Whatever our own encoder sends for a key is read back as that key.
static SEQUENCES: LazyLock<HashMap<Vec<u8>, Key>> = LazyLock::new(|| {
    let named = [
        Key::UP,
        Key::DOWN,
        Key::LEFT,
        Key::RIGHT,
        Key::HOME,
        Key::END,
        Key::INSERT,
        Key::DELETE,
        Key::PAGE_UP,
        Key::PAGE_DOWN,
    ];
    let mut keys: Vec<Key> = named.into_iter().chain((1..=12).map(Key::f)).collect();
    for modifier in [Key::shift, Key::alt, Key::ctrl] {
        keys.extend(keys.clone().into_iter().map(modifier));
    }
    // As tmux, screen, rxvt and the Linux console send them.
    let others = [(1, Key::HOME), (7, Key::HOME), (4, Key::END), (8, Key::END)].into_iter();
    let others = others.chain((1..=4).map(|n| (10 + n, Key::f(n))));
    let encoded = keys
        .into_iter()
        .chain([Key::BACKTAB])
        .flat_map(|key| [false, true].map(|application| (key.xterm_bytes(application), key)));
    others
        .map(|(n, key)| (format!("\x1b[{n}~").into_bytes(), key))
        .chain(encoded)
        .collect()
});

fn key_step(key: Key) -> Step {
    Step::Keys(spell_keys(&[key]))
}

#[derive(Default)]
pub(super) struct Decoder {
    unfinished: Vec<u8>,
    since: Option<Instant>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Step> {
        self.unfinished.extend_from_slice(bytes);
        let (mut steps, mut at) = (Vec::new(), 0);
        while let Some((step, used)) = next(&self.unfinished[at..]) {
            steps.push(step);
            at += used;
        }
        self.unfinished.drain(..at);
        self.since = (!self.unfinished.is_empty()).then(Instant::now);
        steps
    }

    /// Hands over the start of a sequence whose end has not come.
    pub fn give_up_if_stale(&mut self) -> Vec<Step> {
        let patience = if self.unfinished.starts_with(PASTE.0) {
            PATIENCE.1
        } else {
            PATIENCE.0
        };
        if self
            .since
            .take_if(|since| since.elapsed() > patience)
            .is_none()
        {
            return Vec::new();
        }
        let bytes = std::mem::take(&mut self.unfinished);
        vec![match (&bytes[..], bytes.strip_prefix(PASTE.0)) {
            (&[ESC, byte], _) if byte.is_ascii() => key_step(Key::char(byte.into()).alt()),
            (_, Some(text)) => Step::Paste(String::from_utf8_lossy(text).into()),
            _ => Step::Bytes(bytes),
        }]
    }
}

/// The first whole input, and its length.
fn next(bytes: &[u8]) -> Option<(Step, usize)> {
    if let Some(text) = bytes.strip_prefix(PASTE.0) {
        let length = text.windows(PASTE.1.len()).position(|it| it == PASTE.1)?;
        let text = String::from_utf8_lossy(&text[..length])
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        return Some((Step::Paste(text), PASTE.0.len() + length + PASTE.1.len()));
    }
    let length = match bytes {
        // A terminal writes a sequence in one piece, so an Esc that ends a read is the key.
        [ESC] | [ESC, ESC, ..] => return Some((key_step(Key::ESC), 1)),
        [ESC, b'[', rest @ ..] => rest.iter().position(|it| !(0x20..0x40).contains(it))? + 3,
        [ESC, b'O', rest @ ..] => rest.first().map(|_| 3)?,
        _ => {
            let alt = usize::from(bytes.first()? == &ESC);
            return character(&bytes[alt..]).map(|(key, used)| match key {
                Some(key) => (key_step(if alt == 1 { key.alt() } else { key }), alt + used),
                None => (Step::Bytes(bytes[..alt + used].into()), alt + used),
            });
        }
    };
    let sequence = &bytes[..length];
    let step = SEQUENCES.get(sequence).copied().map(key_step);
    let step = step.or_else(|| mouse(sequence).map(Step::Mouse));
    Some((step.unwrap_or_else(|| Step::Bytes(sequence.into())), length))
}

/// No key stands for bytes that are not UTF-8.
fn character(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    let head = &bytes[..bytes.len().min(4)];
    match head.utf8_chunks().next()?.valid().chars().next() {
        Some('\n') => Some((Some(Key::char('j').ctrl()), 1)),
        Some(c) => Some((Some(Key::char(c)), c.len_utf8())),
        None => Some((None, std::str::from_utf8(head).err()?.error_len()?)),
    }
}

/// An SGR report.
fn mouse(sequence: &[u8]) -> Option<Gesture> {
    let report = std::str::from_utf8(sequence.strip_prefix(b"\x1b[<")?).ok()?;
    let numbers = report
        .strip_suffix(['M', 'm'])?
        .split(';')
        .map(|it| it.parse::<u16>().ok());
    let &[code @ 0..128, col @ 1..=u16::MAX, row @ 1..=u16::MAX] =
        &numbers.collect::<Option<Vec<_>>>()?[..]
    else {
        return None;
    };
    let (button, is_wheel, is_motion) = (code & 3, code & 64 != 0, code & 32 != 0);
    let action = match report.ends_with('m') {
        _ if is_wheel => [
            Mouse::wheel_up,
            Mouse::wheel_down,
            Mouse::wheel_left,
            Mouse::wheel_right,
        ][usize::from(button)],
        _ if is_motion => Mouse::move_to,
        true => Mouse::release,
        false => Mouse::press,
    };
    let buttons = [None, Some(Button::Middle), Some(Button::Right), None];
    Some(Gesture {
        button: buttons[usize::from(button)].filter(|_| !is_wheel && !is_motion),
        shift: code & 4 != 0,
        alt: code & 8 != 0,
        ctrl: code & 16 != 0,
        ..Gesture::of(action(Position::new(row - 1, col - 1)))
    })
}

#[cfg(test)]
mod tests {
    use tui_test::__private::engine::parse_keys;

    use super::*;

    fn shown(steps: &[Step]) -> String {
        format!("{steps:?}")
    }

    fn keys(names: &[&str]) -> Vec<Step> {
        names.iter().map(|it| Step::Keys((*it).into())).collect()
    }

    #[test]
    fn keys_get_their_names() {
        let steps = Decoder::default()
            .feed("aÉ<\r\n\x7f\x1d\x1b[A\x1bOB\x1b[1;5C\x1b[4~\x1b[Z\x1b[24~\x1bx\x1b".as_bytes());
        let names = [
            "a",
            "É",
            "<",
            "<enter>",
            "<ctrl+j>",
            "<backspace>",
            "<ctrl+]>",
            "<up>",
            "<down>",
            "<ctrl+right>",
            "<end>",
            "<shift+tab>",
            "<f12>",
            "<alt+x>",
            "<esc>",
        ];
        assert_eq!(shown(&steps), shown(&keys(&names)));
    }

    #[test]
    fn a_read_may_end_anywhere_but_after_an_escape() {
        let bytes = "日\x1b[200~a\rb\x1b[201~\x1b[<18;3;2M\x1b[99z".as_bytes();
        let right = Gesture::of(Mouse::press(Position::new(1, 2)).right().ctrl());
        let whole = [
            Step::Keys("日".into()),
            Step::Paste("a\nb".into()),
            Step::Mouse(right),
            Step::Bytes(b"\x1b[99z".into()),
        ];
        for cut in (1..bytes.len()).filter(|cut| bytes[cut - 1] != ESC) {
            let mut decoder = Decoder::default();
            assert_eq!(
                shown(&[decoder.feed(&bytes[..cut]), decoder.feed(&bytes[cut..])].concat()),
                shown(&whole)
            );
        }
    }

    #[test]
    fn any_bytes_reach_the_program_as_they_came() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..6)
                .map(|_| random.u8(..))
                .filter(|it| *it != ESC)
                .chain(*b"....")
                .collect();
            let sent = Decoder::default()
                .feed(&bytes)
                .into_iter()
                .flat_map(|step| match step {
                    Step::Keys(keys) => parse_keys(&keys)[0].xterm_bytes(false),
                    Step::Bytes(bytes) => bytes,
                    other => panic!("{other:?}"),
                });
            assert_eq!(sent.collect::<Vec<_>>(), bytes);
        }
    }
}
