//! Queries, modes, frames, and what the driver is told.

use super::super::outbox::{MAX_REPLY_BYTES, MAX_UNKNOWN};
use super::super::scanner::MAX_STRING;
use super::{fed, screen};
use crate::screen::{Modes, MouseEncoding, MouseMode};

/// The replies to these bytes, separated by `|`, with `^` for ESC on both sides.
fn replies(bytes: &str) -> String {
    let replies = fed(bytes.replace('^', "\x1b")).take_replies().join(&b'|');
    String::from_utf8(replies).unwrap().replace('\x1b', "^")
}

#[test]
fn queries_are_answered_in_order_and_as_of_their_place_in_the_stream() {
    let version = format!("^P>|tui-test({})^\\", env!("CARGO_PKG_VERSION"));
    for (query, expected) in [
        ("^[c^[>c^[5n", "^[?62;22;52c|^[>1;10;0c|^[0n"),
        ("^[>q", &version),
        ("ab^[6n\r\n^[6n^[?6n", "^[1;3R|^[2;1R|^[?2;1R"),
        ("0123456789^[6n", "^[1;10R"),
        ("^[2;4r^[?6h\n^[6n", "^[2;1R"),
        ("^[?2026$p^[?2026h^[?2026$p", "^[?2026;2$y|^[?2026;1$y"),
        ("^[?2027$p^[4h^[4$p^[?7$p", "^[?2027;2$y|^[4;1$y|^[?7;1$y"),
        (
            "^[1;4:3;91;48;2;1;2;3m^P$qm^\\",
            "^P1$r0;1;4:3;91;48:2::1:2:3m^\\",
        ),
        ("^[2;3r^P$qr^\\^P$qx^\\", "^P1$r2;3r^\\|^P0$r^\\"),
        ("^[?69h^[2;5s^[?6h^[C^[6n^P$qs^\\", "^[1;2R|^P1$r2;5s^\\"),
        ("^[5 q^P$q q^\\", "^P1$r5 q^\\"),
        (
            "^P+q436f;5463;78^\\",
            "^P1+r436f=323536^\\|^P1+r5463^\\|^P0+r78^\\",
        ),
        ("^P+q78ls^\\", "^P0+r78^\\"),
        ("^]10;?\x07", "^]10;rgb:e5e5/e5e5/e5e5\x07"),
        ("^]11;?^\\", "^]11;rgb:0000/0000/0000^\\"),
        ("^]11;#102030\x07^]11;?\x07", "^]11;rgb:1010/2020/3030\x07"),
        (
            "^]4;208;rgb:f/0/0\x07^]104\x07^]4;208;?\x07",
            "^]4;208;rgb:ffff/8787/0000\x07",
        ),
        ("^[?u^[>5u^[?u", "^[?0u|^[?5u"),
        ("^[?4m^[>4;2m^[?4m", "^[>4;0m|^[>4;2m"),
        ("^[18t^[14t^[16t", "^[8;4;10t|^[4;80;100t|^[6;20;10t"),
        ("^]52;c;aGk=\x07^]52;c;?\x07", "^]52;c;aGk=\x07"),
        ("^[?62;22;52c^[>1;10;0c^[0n^[?5u^[8;4;10t", ""),
    ] {
        assert_eq!(replies(query), expected, "{query}");
    }
}

#[test]
fn a_colour_can_be_set_in_each_of_its_forms() {
    for (spec, expected) in [
        ("#f80", "f0f0/8080/0000"),
        ("#f00080000fff", "f0f0/8080/0f0f"),
        ("rgb:f/80/f000", "ffff/8080/f0f0"),
        ("RGBi:1/0.5/0", "ffff/8080/0000"),
        ("Dark Orange", "ffff/8c8c/0000"),
        ("grey20", "3333/3333/3333"),
        ("rgb:1/2", "e5e5/e5e5/e5e5"),
        ("rgbi:2/0/0", "e5e5/e5e5/e5e5"),
        ("#", "e5e5/e5e5/e5e5"),
    ] {
        let answer = replies(&format!("^]12;{spec}\x07^]12;?\x07"));
        assert_eq!(answer, format!("^]12;rgb:{expected}\x07"), "{spec}");
    }
}

#[test]
fn text_that_leaves_between_side_margins_is_noted_without_its_neighbours() {
    let mut text = String::new();
    fed("abcd\x1b[?69h\x1b[2;3s\x1b[S").take_scrolled_off(&mut text);
    assert_eq!(text, "bc\n");
}

#[test]
fn replies_that_are_not_taken_are_bounded() {
    let mut emulator = fed("\x1b[5n".repeat(MAX_REPLY_BYTES / 4 + 10));
    assert_eq!(emulator.take_replies().len(), MAX_REPLY_BYTES / 4);
    emulator.feed(b"\x1b[5n");
    assert_eq!(emulator.take_replies().len(), 1);
}

#[test]
fn modes_are_tracked() {
    let mut emulator = fed("\x1b[?1;1002;1004;1006;2004;1049h\x1b=\x1b[>4;2m\x1b[>1u\x1b[?1015l");
    let all = Modes {
        cursor_shape: 0,
        is_kitty: false,
        alternate_screen: true,
        application_cursor: true,
        application_keypad: true,
        bracketed_paste: true,
        focus_events: true,
        kitty_keyboard: 1,
        modify_other_keys: 2,
        mouse: MouseMode::Drag,
        mouse_encoding: MouseEncoding::Sgr,
    };
    assert_eq!((emulator.modes(), emulator.screen().modes()), (all, all));
    emulator.feed(b"\x1b[?1;1000;1004;1006;2004;1049l\x1b>\x1b[>4m");
    assert_eq!(emulator.modes(), Modes::default());
    assert!(
        fed("\x1b[?1h\x1b[?1s\x1b[?1l\x1b[?1r")
            .modes()
            .application_cursor
    );
}

#[test]
fn each_screen_has_its_own_keyboard_stack() {
    let mut emulator = fed("");
    for (sequence, flags) in [
        (">1u", 1),
        (">3u", 3),
        ("?1049h", 0),
        ("=8u", 8),
        ("=3;2u", 11),
        ("=1;3u", 10),
        ("?1049l", 3),
        ("<u", 1),
        ("<9u", 0),
    ] {
        emulator.feed(format!("\x1b[{sequence}").as_bytes());
        assert_eq!(emulator.modes().kitty_keyboard, flags, "{sequence}");
    }
}

#[test]
fn title_bell_clipboard_and_cursor() {
    let shown = screen("\x1b]2;a;é\x07\x1b[22t\x1b]0;b\x07\x1b[23t\x07\x1b]52;c;aMOp\x07\x1b[?25l");
    assert_eq!((shown.title(), shown.bells()), ("a;é", 1));
    assert_eq!(
        (shown.clipboard(), shown.cursor_visible()),
        (Some("hé"), false)
    );
    assert_eq!(
        screen("\x1b]52;c;aGk=\x07\x1b]52;c;!\x07").clipboard(),
        None
    );
}

#[test]
fn an_open_frame_shows_the_last_complete_one() {
    let mut emulator = fed("a\x1b[?2026hb");
    assert!(emulator.in_frame());
    assert_eq!(emulator.screen().text(), "a");
    emulator.feed(b"\x1b[?2026hc\x1b[?2026l\x1b[?2026hd\x1b[?20");
    assert_eq!(emulator.screen().text(), "abc");
    emulator.end_frame();
    assert!(!emulator.in_frame());
    assert_eq!(emulator.screen().text(), "abcd");
}

#[test]
fn frames_can_be_fed_one_at_a_time() {
    let mut emulator = fed("");
    let mut bytes = &b"\x1b[?2026l\x1b[?2026ha\x1b[?2026l\x1bP=1s\x1b\\b\x1bP=2s\x1b\\c"[..];
    let mut seen = Vec::new();
    while !bytes.is_empty() {
        bytes = &bytes[emulator.feed_frame(bytes)..];
        seen.push(emulator.screen().text());
    }
    assert_eq!(seen, ["a", "ab", "abc"]);
}

#[test]
fn echo_is_marked_until_the_program_draws_over_it() {
    let mut emulator = fed("$");
    emulator.feed_echo(b"ls");
    emulator.feed(b"x");
    let screen = emulator.screen();
    let echo = [0, 1, 2, 3].map(|col| screen.cell(0, col).unwrap().is_echo());
    assert_eq!(echo, [false, true, true, false]);
    emulator.feed(b"\r$ls");
    assert!(!emulator.screen().has_echo());
}

#[test]
fn the_tap_hears_text_that_does_not_stay() {
    let mut emulator = fed("before\r\n");
    emulator.collect_printed(true);
    emulator.feed(b"pan\x1b[31m");
    emulator.feed_echo(b"typed");
    emulator.feed(b"icked\r\x1b[Ka\x1b[8msecret\x1b[mb\r\nc\x1b[Hd\x1b[1;2He");
    assert_eq!(emulator.take_printed(), "panicked\ra b\nc\nde");
    assert_eq!(emulator.take_printed(), "");
}

#[test]
fn unknown_sequences_are_named_once_and_bounded() {
    let mut emulator = fed("\x1b[?67;25h\x1b[?67h\x1b[?5l\x1b#6\x1b[1;2$r\x1b]1337;a\x07\x1b[53m");
    let expected = [r"\e[?67h", r"\e#6", r"\e[1;2$r", r"\e]1337;...", r"\e[53m"];
    assert_eq!(emulator.unknown_sequences(), expected);
    (0..99).for_each(|n| emulator.feed(format!("\x1b[{n}y").as_bytes()));
    assert_eq!(emulator.unknown_sequences().len(), MAX_UNKNOWN);
}

#[test]
fn an_overlong_string_is_swallowed_and_named() {
    let mut emulator = fed(format!("\x1b]2;{}\x07ok", "x".repeat(MAX_STRING)));
    let screen = emulator.screen();
    assert_eq!((screen.text().as_str(), screen.title()), ("ok", ""));
    assert_eq!(emulator.unknown_sequences(), [r"\e]2;... (too long)"]);
}

#[test]
fn a_panic_becomes_a_fault() {
    let mut emulator = fed("a");
    emulator.guarded(|_, _| panic!("broken"));
    assert_eq!(emulator.fault(), Some("broken"));
    assert_eq!(emulator.feed_frame(b"bc"), 2);
    assert_eq!(emulator.screen().text(), "");
}
