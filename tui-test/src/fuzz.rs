//! What must hold for any input to each of our parsers. `scripts/fuzz` searches for a breach.

use std::fs;
use std::path::Path;

use crate::emulator::graphics::Refusal;
use crate::emulator::{Emulation, Emulator, Protocols};
use crate::input::{misspelt_key, parse_keys, spell_keys};
use crate::report::{StoredRun, picture};
use crate::workflow::Manifest;

/// Gives `input` to the parser of this name, and panics if that misbehaves.
pub fn check(parser: &str, input: &[u8]) {
    match parser {
        "escapes" => escapes(input),
        "images" => images(input),
        "keys" => keys(&String::from_utf8_lossy(input)),
        "manifests" => manifests(&String::from_utf8_lossy(input)),
        "traces" => traces(input),
        other => panic!("there is no parser named {other:?}"),
    }
}

/// The first byte chooses the terminal, and each 0xff, which no text has, resizes it.
fn escapes(input: &[u8]) {
    let [kind, output @ ..] = input else { return };
    let size = |byte: u8| (2 + u16::from(byte % 16), 2 + u16::from(byte / 16 % 8));
    let [mut whole, mut split] = [(); 2].map(|()| {
        let mut emulator = Emulator::new(size(*kind).0, size(*kind).1);
        emulator.set_emulation([Emulation::Xterm, Emulation::Modern][usize::from(kind / 128)]);
        emulator.collect_printed(true);
        emulator
    });
    for part in output.split(|&byte| byte == 0xff) {
        whole.feed(part);
        part.chunks(1).for_each(|byte| split.feed(byte));
        let (screen, other) = (whole.screen(), split.screen());
        assert_eq!((whole.fault(), split.fault()), (None, None));
        assert!(screen.identical(&other), "{screen:#?}\n{other:#?}");
        assert_eq!(whole.take_replies(), split.take_replies());
        assert_eq!(whole.take_printed(), split.take_printed());
        let cursor = screen.cursor();
        assert!(screen.cell(cursor.row, cursor.col).is_some());
        for row in 0..screen.rows() {
            let cells = (0..screen.cols()).filter_map(|col| screen.cell(row, col));
            let width: u16 = cells.map(|cell| cell.width()).sum();
            assert_eq!(width, screen.cols(), "{screen:#?}");
        }
        let (cols, rows) = size(part.len() as u8);
        whole.resize(cols, rows);
        split.resize(cols, rows);
    }
    assert_eq!(whole.scrollback(), split.scrollback());
}

/// Bytes between two 0xff are sent as base64, which a fuzzer could not steer by itself.
fn images(input: &[u8]) {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let mut emulator = Emulator::new(6, 3);
    let protocols = Protocols {
        kitty: true,
        sixel: true,
        iterm2: true,
    };
    let refusal = || Refusal::new("EBADF", "no files");
    emulator.enable_graphics(protocols, Box::new(move |_| Err(refusal())));
    for (index, part) in input.split(|&byte| byte == 0xff).enumerate() {
        match index % 2 {
            0 => emulator.feed(part),
            _ => emulator.feed(BASE64_STANDARD.encode(part).as_bytes()),
        }
    }
    for reply in emulator.take_replies() {
        if let [0x1b, b'_', text @ .., 0x1b, b'\\'] = &reply[..] {
            assert!(text.iter().all(|byte| matches!(byte, b' '..=b'~')));
        }
    }
    picture::render(&emulator.screen());
    assert_eq!(emulator.fault(), None);
}

fn keys(text: &str) {
    let keys = parse_keys(text);
    assert_eq!(parse_keys(&spell_keys(&keys)), keys);
    misspelt_key(text);
    for key in keys {
        let _ = key.encode(Default::default());
    }
}

fn manifests(text: &str) {
    if let Err(refusal) = Manifest::parse(Path::new("/nowhere/tui-test.yaml"), text.into()) {
        assert!(!refusal.to_string().is_empty());
    }
}

/// The input is `run.json`, a zero byte, and `events.jsonl`.
fn traces(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let files = ["run.json", "events.jsonl"].into_iter();
    for (name, contents) in files.zip(input.splitn(2, |&byte| byte == 0)) {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    if let Err(error) = StoredRun::open(folder.path(), true) {
        assert!(!error.to_string().is_empty());
    }
}

#[test]
fn each_parser_can_be_fuzzed() {
    for parser in ["escapes", "images", "keys", "manifests", "traces"] {
        check(parser, b"\x85\x1b_Ga=T,f=24,s=1,v=1;\xffrgb\xff\x1b\\<up>");
    }
    assert!(std::panic::catch_unwind(|| check("other", b"")).is_err());
}
