use crate::input::{Key, encode_focus, encode_paste};
use crate::screen::Modes;

fn modes(set: impl FnOnce(&mut Modes)) -> Modes {
    let mut modes = Modes::default();
    set(&mut modes);
    modes
}

/// `table` is pairs of a name and its bytes, in which `⎋` is Escape.
#[track_caller]
fn check(modes: Modes, table: &str) {
    for pair in table.split("  ") {
        let (name, bytes) = pair.split_once(' ').unwrap();
        let sent = name.parse::<Key>().unwrap().encode(modes).unwrap();
        let sent = String::from_utf8(sent).unwrap().replace('\x1b', "⎋");
        assert_eq!(sent, bytes, "{name}");
    }
}

#[test]
fn legacy() {
    let plain = Modes::default();
    check(plain, "a a  A A  é é  shift+é É  alt+x ⎋x  M-X ⎋X");
    check(
        plain,
        "ctrl+w \x17  ctrl+] \x1d  ctrl+space \0  ctrl+_ \x1f",
    );
    check(plain, "ctrl+alt+a ⎋\x01  ctrl+shift+a \x01  ctrl+1 1");
    check(plain, "enter \r  shift+enter \r  tab \t  shift+tab ⎋[Z");
    check(plain, "esc ⎋  backspace \x7f  ctrl+backspace \x08");
    check(plain, "up ⎋[A  end ⎋[F  ctrl+left ⎋[1;5D  shift+del ⎋[3;2~");
    check(plain, "f1 ⎋OP  shift+f3 ⎋[1;2R  f5 ⎋[15~  f12 ⎋[24~");
    check(plain, "f13 ⎋[25~  f21 ⎋[42~  pgup ⎋[5~  ins ⎋[2~");
}

#[test]
fn application_cursor_keys() {
    let modes = modes(|m| m.application_cursor = true);
    check(modes, "up ⎋OA  home ⎋OH  alt+up ⎋[1;3A  pgdn ⎋[6~");
}

#[test]
fn modify_other_keys() {
    let one = modes(|m| m.modify_other_keys = 1);
    check(one, "ctrl+w \x17  A A  alt+x ⎋x  ctrl+2 \0  shift+tab ⎋[Z");
    check(one, "ctrl+1 ⎋[27;5;49~  ctrl++ ⎋[27;6;43~  alt+enter ⎋\r");
    check(one, "shift+enter ⎋[27;2;13~  ctrl+tab ⎋[27;5;9~");
    let two = modes(|m| m.modify_other_keys = 2);
    check(two, "ctrl+w ⎋[27;5;119~  alt+x ⎋[27;3;120~  A ⎋[27;2;65~");
    check(two, "a a  ! !  enter \r  esc ⎋  shift+tab ⎋[Z  C-up ⎋[1;5A");
    check(two, "shift+space ⎋[27;2;32~  ctrl+shift+w ⎋[27;6;87~");
    check(two, "ctrl+backspace \x08  alt+backspace ⎋[27;3;127~");
}

#[test]
fn kitty_flags() {
    let flags = |flags| {
        modes(|m| (m.kitty_keyboard, m.application_cursor, m.modify_other_keys) = (flags, true, 0))
    };
    check(flags(1), "a a  A A  enter \r  tab \t  backspace \x7f");
    check(flags(1), "esc ⎋[27u  ctrl+w ⎋[119;5u  ctrl++ ⎋[61;6u");
    check(flags(1), "shift+tab ⎋[9;2u  super+shift+z ⎋[122;10u");
    check(flags(1), "up ⎋[A  f1 ⎋[P  f3 ⎋[13~  f13 ⎋[57376u");
    check(flags(2), "ctrl+w \x17⎋[119;5:3u  esc ⎋⎋  f1 ⎋[P⎋[1;1:3P");
    check(flags(3), "a a⎋[97;1:3u  enter \r  up ⎋[A⎋[1;1:3A");
    check(flags(4), "ctrl+w \x17  up ⎋OA  super+a ⎋[97;9u");
    check(flags(4), "alt+X ⎋[120:88;4u  ctrl+shift+a ⎋[97:65;6u");
    check(flags(16), "a a  ctrl+shift+a ⎋[97;6u  shift+f3 ⎋[13;2~");
    check(flags(5), "ctrl+shift+a ⎋[97:65;6u  ctrl+a ⎋[97;5u  A A");
    check(flags(8), "a ⎋[97u  A ⎋[97;2u  É ⎋[233;2u  enter ⎋[13u");
    check(flags(24), "a ⎋[97;;97u  A ⎋[97;2;65u  ctrl+a ⎋[97;5u");
    check(flags(31), "A ⎋[97:65;2;65u⎋[97:65;2:3u  tab ⎋[9u⎋[9;1:3u");
}

#[test]
fn kitty_without_flags() {
    let kitty = modes(|m| m.is_kitty = true);
    check(
        kitty,
        "ctrl+w \x17  alt+X ⎋X  f1 ⎋OP  shift+enter \r  ctrl+_ \x1f",
    );
    check(
        kitty,
        "ctrl+shift+a ⎋[97;6u  super+a ⎋[97;9u  super+up ⎋[1;9A",
    );
}

#[test]
fn a_key_that_cannot_be_sent_is_an_error() {
    let error = |key: Key| key.encode(Modes::default()).unwrap_err().to_string();
    assert_eq!(
        error(Key::char('x').super_key()),
        "cannot press super+x: only the kitty keyboard protocol can send super, \
         and the program has not turned it on"
    );
    assert_eq!(
        error(Key::f(0)),
        "there is no key f0: function keys go from f1 to f35"
    );
}

#[test]
fn paste_and_focus_follow_the_modes() {
    let off = Modes::default();
    let on = modes(|m| (m.bracketed_paste, m.focus_events) = (true, true));
    assert_eq!(encode_paste("a\r\nb\n", off).unwrap(), b"a\rb\r");
    assert_eq!(encode_paste("hi", on).unwrap(), b"\x1b[200~hi\x1b[201~");
    let error = encode_paste("a\x1b[201~b", on).unwrap_err().to_string();
    assert!(error.contains("ESC[201~ (at byte 1)"), "{error}");
    assert_eq!(encode_focus(true, on).unwrap(), b"\x1b[I");
    assert_eq!(encode_focus(false, on).unwrap(), b"\x1b[O");
    assert!(encode_focus(true, off).is_err());
}
