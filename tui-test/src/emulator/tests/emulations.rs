//! What each kind of terminal does, beside what xterm does with the same bytes.

use super::Emulator;
use crate::emulator::Emulation::{self, Color16, Modern, Silent, Xterm};
use crate::screen::{Color, Position, Theme};
use crate::seeds::for_each_seed;

/// A 10x4 terminal that has taken this output, with `^` for ESC.
fn fed(emulation: Emulation, output: &str) -> Emulator {
    let mut emulator = Emulator::new(10, 4);
    emulator.set_emulation(emulation);
    emulator.feed(output.replace('^', "\x1b").as_bytes());
    emulator
}

fn replies(emulator: &mut Emulator) -> String {
    let replies = String::from_utf8(emulator.take_replies().concat());
    replies.unwrap().replace('\x1b', "^")
}

#[test]
fn a_cluster_takes_one_place_in_mode_2027() {
    for (cluster, apart, joined) in [
        ("👩\u{200d}👩\u{200d}👦", 6, 2),
        ("👩🏽\u{200d}❤\u{fe0f}\u{200d}💋\u{200d}👨🏿", 12, 2),
        ("🏳\u{fe0f}\u{200d}🌈", 4, 2),
        ("👍🏽", 4, 2),
        ("☝🏽", 3, 2),
        ("🇩🇪", 2, 2),
        ("⌚\u{fe0e}", 2, 1),
        ("कि", 2, 2),
        ("e\u{301}", 1, 1),
    ] {
        for (emulation, mode, is_joined) in [
            (Modern, "", true),
            (Modern, "^[?2027l^c", true),
            (Xterm, "^[?2027h", true),
            (Modern, "^[?2027l", false),
            (Xterm, "", false),
        ] {
            let mut emulator = fed(emulation, "");
            emulator.resize(30, 4);
            emulator.feed(format!("{}{cluster}{cluster}", mode.replace('^', "\x1b")).as_bytes());
            let (screen, width) = (emulator.screen(), if is_joined { joined } else { apart });
            assert_eq!(
                screen.cursor().col,
                2 * width,
                "{cluster} {emulation} {mode}"
            );
            assert_eq!(screen.text(), cluster.repeat(2));
            assert!(!is_joined || screen.cell(0, width).unwrap().text() == cluster);
        }
    }
}

#[test]
fn a_cluster_that_grows_at_the_edge_wraps_whole() {
    assert_eq!(
        fed(Modern, "012345678🇩🇪x").screen().text(),
        "012345678\n🇩🇪x"
    );
    assert_eq!(fed(Modern, "01234567👍🏽x").screen().text(), "01234567👍🏽\nx");
    assert_eq!(fed(Modern, "a🏽").screen().cursor().col, 3);
}

/// The scrollback, the screen and the cursor after each of these resizes.
fn resized(emulation: Emulation, output: &str, sizes: &[(u16, u16)]) -> String {
    let mut emulator = fed(emulation, output);
    sizes.iter().for_each(|it| emulator.resize(it.0, it.1));
    emulator.feed(b"_");
    let screen = emulator.screen().text().replace('\n', "|");
    format!("{}/{screen}", emulator.scrollback().join("|"))
}

#[test]
fn a_resize_wraps_the_primary_screen_and_the_scrollback_anew() {
    let five = "one 1\r\ntwo 2\r\nthree\r\nfour\r\nfive";
    for (output, sizes, expected) in [
        ("abcdefgh\r\n$", &[(5, 4)][..], "/abcde|fgh|$_"),
        ("abcdefghijkl", &[(20, 4)], "/abcdefghijkl_"),
        ("abcdefghij", &[(5, 4)], "/abcde|fghij|_"),
        ("abcdefgh^[3G", &[(2, 4)], "/ab|_d|ef|gh"),
        ("abcdefghi日本", &[(20, 4)], "/abcdefghi日本_"),
        ("abcdefghi 日本", &[(20, 4)], "/abcdefghi 日本_"),
        ("ab日本", &[(3, 4)], "/ab|日|本_"),
        ("a^[44m^[K^[m\r\nb", &[(4, 4)], "/a|b_"),
        (five, &[(4, 4)], "one|1|two|2|thre/e|four|five|_"),
        (five, &[(3, 2), (10, 4)], "one 1/two 2|three|four|five_"),
        (five, &[(10, 6)], "/one 1|two 2|three|four|five_"),
        (&format!("{five}^[H^[2J$"), &[(20, 6)], "one 1/$_"),
        ("abcdefgh^[?1049h^[H12345678^[H", &[(5, 4)], "/_2345"),
    ] {
        assert_eq!(resized(Modern, output, sizes), expected, "{output:?}");
    }
    assert_eq!(resized(Xterm, "abcdefgh\r\n$", &[(5, 4)]), "/abcde|$_");

    let mut covered = fed(Modern, "abcdefgh^[?1049h");
    covered.resize(5, 4);
    covered.feed(b"\x1b[?1049l_");
    assert_eq!(covered.screen().text(), "abcde\nfgh_");
}

#[test]
fn resizing_and_back_loses_no_text_style_or_link() {
    const PIECES: &str =
        "a|word |0123456789abc|.\r\n|.\r\n\r\n|^[3%m|^[m|é|日|👍🏽|^]8;;x%\x07|^]8;;\x07";
    for_each_seed(100, |rng| {
        let output = (0..60).map(|_| super::streams::pick(rng, PIECES, |it| it.u32(..8)));
        let output = "\n".repeat(4) + &String::from_iter(output) + "$";
        let mut emulator = fed(Modern, &output);
        let (before, scrollback) = (emulator.screen(), emulator.scrollback());
        (0..3).for_each(|_| emulator.resize(rng.u16(2..30), rng.u16(2..9)));
        emulator.resize(10, 4);
        let after = emulator.screen();
        assert!(after.identical(&before), "{before:#?}\n{after:#?}");
        assert_eq!(emulator.scrollback(), scrollback);
    });
}

#[test]
fn the_theme_is_answered_and_a_change_is_reported_on_request() {
    let mut emulator = fed(Xterm, "");
    assert_eq!(emulator.set_theme(Theme::Light), None);
    emulator.feed(b"\x1b]10;?;?\x07\x1b[?996n\x1b[?2031h");
    assert_eq!(
        replies(&mut emulator),
        "^]10;rgb:0000/0000/0000\x07^]11;rgb:ffff/ffff/ffff\x07^[?997;2n"
    );
    assert_eq!(emulator.set_theme(Theme::Light), None);
    assert_eq!(emulator.set_theme(Theme::Dark).unwrap(), b"\x1b[?997;1n");
    assert_eq!(fed(Silent, "^[?2031h").set_theme(Theme::Light), None);
}

#[test]
fn sixteen_colours_stand_in_for_all_others() {
    let output = "^[38;5;196;48;2;0;0;200mx^P+q436f;5463^\\";
    let look = |emulation| {
        let mut emulator = fed(emulation, output);
        let style = emulator.screen().cell(0, 0).unwrap().style();
        (style.fg(), style.bg(), replies(&mut emulator))
    };
    let few = "^P1+r436f=3136^\\^P0+r5463^\\";
    assert_eq!(look(Color16), (Color::Indexed(9), Color::BLUE, few.into()));
    assert_eq!(look(Xterm).1, Color::Rgb(0, 0, 200));
}

#[test]
fn a_silent_terminal_draws_and_answers_nothing() {
    let output = "^c^[c^[6n^[?u^]11;?\x07^P$qm^\\^[?2026$p^[18t^[2;2H";
    let mut silent = fed(Silent, output);
    assert_eq!(replies(&mut silent), "");
    assert_eq!(silent.screen().cursor(), Position::new(1, 1));
    assert_eq!(fed(Xterm, output).take_replies().len(), 7);
}
