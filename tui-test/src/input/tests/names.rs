use crate::input::{IntoKey, Key, parse_keys, spell_keys};
use crate::screen::Modes;
use crate::seeds::for_each_seed;

#[test]
fn every_spelling_gives_the_canonical_name() {
    for (canonical, spellings) in [
        ("enter", &["Enter", "RETURN", "cr", "\n"][..]),
        ("ctrl+w", &["ctrl-w", "C-w", "Ctrl+W", "^W", "\x17"]),
        ("alt+x", &["M-x", "meta+x", "Option-x"]),
        ("alt+shift+x", &["M-X", "shift+alt+x"]),
        ("super+shift+z", &["Shift+Cmd+Z"]),
        ("ctrl+]", &["C-]", "^]"]),
        ("ctrl++", &["ctrl-+", "ctrl+plus", "ctrl+shift+="]),
        ("ctrl+-", &["C--", "ctrl+minus"]),
        ("shift+tab", &["backtab", "S-Tab"]),
        ("pagedown", &["PgDn", "page_down", "page-down", "Page Down"]),
        ("f5", &["F5"]),
        ("A", &["shift+a"]),
        ("space", &[" "]),
        ("+", &["plus"]),
        ("^", &["shift+6"]),
        ("é", &[]),
    ] {
        for name in spellings.iter().chain([&canonical]) {
            assert_eq!(name.into_key().unwrap().to_string(), canonical, "{name:?}");
        }
    }
    assert_ne!("a".into_key().unwrap(), "A".into_key().unwrap());
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let error = |name: &str| name.into_key().unwrap_err().to_string();
    for (name, meant) in [
        ("entr", "enter"),
        ("crtl+w", "ctrl+w"),
        ("ctrl+backspce", "ctrl+backspace"),
        ("<esc>", "esc"),
        ("ctrl c", "ctrl+c"),
    ] {
        let expected = format!("unknown key {name:?}: did you mean {meant:?}?");
        assert_eq!(error(name), expected);
    }
    for name in ["", "hello world", "ctrl+", "f0", "f36", "f+1", "hyper+x"] {
        let advice = "a key is one character or a name such as enter, ctrl+w or f1 to f35; \
                      use type_text for text";
        assert_eq!(error(name), format!("unknown key {name:?}: {advice}"));
    }
}

#[test]
fn only_names_in_brackets_are_keys() {
    let names = |text| {
        let names: Vec<_> = parse_keys(text).iter().map(Key::to_string).collect();
        names.join(" ")
    };
    assert_eq!(names(":wq<enter>"), ": w q enter");
    assert_eq!(names("<C-w><ctrl+>><<Esc>é"), "ctrl+w ctrl+> < esc é");
    assert_eq!(names("<lt>tab>\n"), "< t a b > enter");
    for text in ["<b>", "<div>", "<>", "<>>", "a < b > c", "<enter", "<é>é"] {
        let typed: Option<String> = parse_keys(text).into_iter().map(Key::as_text).collect();
        assert_eq!(typed.as_deref(), Some(text));
    }
}

#[test]
fn names_round_trip() {
    let named = "enter tab esc backspace del ins up down left right home end pgup pgdn";
    let named: Vec<Key> = named.split(' ').map(|n| n.parse().unwrap()).collect();
    for_each_seed(2000, |rng| {
        let key = match rng.u8(..5) {
            0 => named[rng.usize(..named.len())],
            1 => Key::f(rng.u8(1..=35)),
            2 => Key::char(rng.char(..)),
            _ => Key::char(rng.char(..'\u{100}')),
        }
        .with(rng.u8(..16));
        let name = key.to_string();
        assert_eq!(name.parse::<Key>().unwrap(), key);
        if name.chars().count() > 1 {
            assert_eq!(parse_keys(&format!("<{name}>")), [key]);
        }
    });
}

#[test]
fn random_text_parses_and_encodes_without_a_panic() {
    let pieces: Vec<_> =
        "<,<,>,>,+,-,^,_, ,ctrl,C,M,shift,super,f,1,35,page,up,lt,tab,é,日,İ,ß,\0,\x7f,\n"
            .split(',')
            .collect();
    for_each_seed(2000, |rng| {
        let text: String = (0..rng.usize(..12))
            .map(|_| match rng.u8(..8) {
                0 => rng.char(..).to_string(),
                _ => pieces[rng.usize(..pieces.len())].to_owned(),
            })
            .collect();
        let modes = Modes {
            kitty_keyboard: rng.u8(..32),
            modify_other_keys: rng.u8(..3),
            ..Modes::default()
        };
        let keys = parse_keys(&text);
        assert!(keys.len() <= text.chars().count());
        assert_eq!(parse_keys(&spell_keys(&keys)), keys, "{text:?}");
        for key in keys.into_iter().chain(text.parse()) {
            match key.encode(modes) {
                Ok(bytes) => assert!(!bytes.is_empty(), "{key}"),
                Err(error) => assert!(error.to_string().contains("kitty"), "{key}: {error}"),
            }
            assert_eq!(key.to_string().parse::<Key>().unwrap(), key, "{text:?}");
        }
    });
}

#[test]
fn spelling_keeps_the_shift_of_a_space() {
    let text = "A <shift+space>";
    assert_eq!(spell_keys(&parse_keys(text)), text);
}
