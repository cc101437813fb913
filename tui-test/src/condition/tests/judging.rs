use super::{check, flagged, scene, screen, span};
use crate::condition::*;
use crate::screen::{Color, Position, Region, Screen, Style, Underline};

#[test]
fn text_crosses_soft_wraps_only() {
    let soft = screen("0123456789012345NEEDLE and a 0123456789 space");
    let yes = [text("NEEDLE"), text("9 space"), regex("NE+DLE")];
    check(
        &soft,
        yes,
        [text("NEED\nLE"), regex("NEED$"), text("9space")],
    );
    assert_eq!(text("NEEDLE").find(&soft), [Position::new(0, 16)]);
    let hard = screen("0123456789012345NEED\nLE\n$");
    let yes = [text("NEED\nLE\n$ "), text("LE \n"), regex(r"^LE\n\$$")];
    check(&hard, yes, [text("NEEDLE"), text("NEED LE"), text("NEED ")]);
}

#[test]
fn a_space_matches_a_blank_cell_but_a_regex_sees_trimmed_rows() {
    check(&screen("$"), [text("$ ")], [regex(r"\$ "), text(" $")]);
    check(&screen("$x"), [text("$")], [text("$ ")]);
}

#[test]
fn normal_forms_are_the_same_text() {
    for shown in ["café 한", "cafe\u{301} \u{1112}\u{1161}\u{11ab}"] {
        let yes = [
            text("café 한"),
            text("cafe\u{301}"),
            regex("caf[é] .$"),
            text("CAFÉ").ignore_case(),
        ];
        check(
            &screen(shown),
            yes,
            [text("cafe"), text("하"), text("CAFÉ")],
        );
    }
    check(
        &screen("❤\u{fe0f} ΟΔΟΣ"),
        [text("❤"), text("οδος").ignore_case()],
        [],
    );
}

#[test]
fn wide_characters_map_to_their_cells() {
    let screen = screen("日本語 ok 012345678本x");
    assert_eq!(text("語 o").matches(&scene(&screen)), [span(0, 4..8)]);
    assert_eq!(regex("ok").find(&screen), [Position::new(0, 7)]);
    check(&screen, [text("8本x"), regex("8本x")], [text("7本")]);
}

#[test]
fn counts_and_whole_words() {
    let word = |s| text(s).whole_word();
    let screen = screen("alpha2 alpha-2 aaa\nalpha. beta… xa a a");
    let yes = [
        text("alpha").count(3),
        text("alpha").at_least(3),
        word("alpha").count(1),
        text("aa").count(1),
        text("zzz").count(0),
        regex(r"alpha\d?").whole_word().count(2),
    ];
    let no = [
        text("alpha").count(2),
        text("alpha").at_least(4),
        word("beta"),
        word("alpha").within(Region::rect(..1, ..5)),
    ];
    check(&screen, yes, no);
    assert_eq!(word("a a").find(&screen), [Position::new(1, 16)]);
}

#[test]
fn wrapped_text_may_break_at_row_ends_only() {
    let screen = screen("┌ p ─────┐ x\n│ one two│ y\n│ thr    │\n│ ee four│\n└────────┘");
    let pane = |s| text(s).within(Region::boxed("p"));
    let yes = [pane("one two three four").wrapped(), pane("two\n thr")];
    let no = [
        pane("two three"),
        pane("onetwo").wrapped(),
        pane("t wo").wrapped(),
        pane("y"),
    ];
    check(&screen, yes, no);
}

#[test]
fn a_missing_box_is_gone_but_an_off_screen_region_is_unknown() {
    let (off, no_box) = (Region::row(5), Region::boxed("Help"));
    let yes = [
        gone(text("a").within(no_box.clone())),
        gone("a").within(Region::row(1)),
    ];
    let no = [
        text("a").within(no_box),
        text("a").within(off.clone()),
        gone(text("a").within(off.clone())),
        text("a").count(0).within(off.clone()),
        gone(any(["x", "y"]).within(off)),
        gone(cursor_at(9, 0)),
    ];
    check(&screen("a"), yes, no);
}

#[test]
fn styles_filter_and_concealed_text_never_matches() {
    let style = Style {
        fg: Color::RED,
        underline: Underline::Curly,
        ..flagged(Style::BOLD | Style::INVERSE)
    };
    let screen = screen("a b a secret")
        .with_style(&[span(0, 0..1), span(0, 2..3)].concat(), style)
        .with_style(&span(0, 6..12), flagged(Style::CONCEALED));
    let a = || text("a");
    let yes = [
        text("a b").bold().inverse().underlined().fg(Color::RED),
        a().bold().count(1),
        a().bg(Color::Default).count(2),
        gone("secret"),
    ];
    let no = [
        a().dim(),
        a().italic(),
        a().strikethrough(),
        a().bg(Color::RED),
        text("b a").bold(),
        regex("s.c"),
    ];
    check(&screen, yes, no);
}

#[test]
fn echo_never_helps() {
    let screen = screen("$ echo hi\nhi").with_echo(&span(0, 2..9));
    let shows_echo = || predicate("echo", |s| s.text().contains("echo"));
    let no = [
        text("echo"),
        gone("echo"),
        gone(gone("echo")),
        text("echo").count(0),
        text("hi").count(1),
        text("hi").count(2),
        text("hi").at_least(2),
        shows_echo(),
        gone(shows_echo()),
    ];
    check(&screen, [text("hi"), text("$ ")], no);
    assert_eq!(text("hi").find(&screen), [Position::new(1, 0)]);
    let counting = Scene {
        echo_counts: true,
        ..scene(&screen)
    };
    assert!(
        text("echo")
            .and(text("hi").count(2))
            .and(shows_echo())
            .judge(&counting)
    );
}

#[test]
fn changes_compares_one_region_with_the_screen_before() {
    let before = screen("a\nb");
    let changed = |region, screen: &Screen| {
        changes(region).judge(&Scene {
            before: &before,
            ..scene(screen)
        })
    };
    let after = screen("a\nc");
    assert!(changed(Region::row(1), &after) && !changed(Region::row(0), &after));
    assert!(!changed(Region::all(), &after.with_echo(&span(1, 0..1))));
    let bold = |cols| before.with_style(&span(0, cols), flagged(Style::BOLD));
    assert!(changed(Region::all(), &bold(0..1)) && !changed(Region::all(), &bold(1..2)));
    assert!(!changed(Region::all(), &Screen::from_text(30, 9, "a\nb")));
    assert!(changed(Region::boxed("p"), &screen("┌p┐\n│ │\n└─┘")));
    assert!(!changed(Region::boxed("p"), &after));
}

#[test]
fn combinations_and_other_facts() {
    let screen = screen("a b").with_title("notes - vim");
    let yes = [
        all(["a", "b"]),
        text("x").or("b"),
        gone(all(["a", "x"])),
        title("vim"),
        cursor_at(0, 0),
    ];
    let no = [
        text("a").and("x"),
        any(["x", "y"]),
        gone(any(["a", "x"])),
        title("vi "),
        cursor_at(0, 1),
    ];
    check(&screen, yes, no);
    let over = Scene {
        exited: true,
        ..scene(&screen)
    };
    assert!(exited().judge(&over) && !exited().judge(&scene(&screen)));
    assert_eq!(
        any(["b", "a", "a"]).find(&screen),
        [0, 2].map(|col| Position::new(0, col))
    );
    assert!(any(["a"]).is_locatable() && !text("a").or(exited()).is_locatable());
    assert_eq!(
        [text("b"), text("b").bold()].map(|it| it.end_in_text("a\nb\nc")),
        [Some(4), None]
    );
}

#[test]
fn meaningless_conditions_are_refused() {
    let none = || Vec::<Condition>::new();
    for (condition, problem) in [
        (gone(""), r#"the text "" is blank, so it proves nothing"#),
        (
            text(" \n"),
            r#"the text " \n" is blank, so it proves nothing"#,
        ),
        (
            text("a\tb"),
            r#"the text "a\tb" has the control character '\t', which no cell can hold"#,
        ),
        (regex("(a"), "/(a/ is not a regex: unclosed group"),
        (regex("a*"), "/a*/ matches empty text, so it proves nothing"),
        (all(none()).and("a"), "all() of nothing always holds"),
        (any(none()), "any() of nothing never holds"),
        (text("a").at_least(0), "at_least(0) always holds"),
        (title(""), "the title is blank"),
        (
            changes(Region::last_rows(0)),
            "the region is empty on every screen: the last 0 rows",
        ),
        (
            text("a").within(Region::row(1)).within(Region::row(2)),
            "the region is empty on every screen: row 1, row 2",
        ),
        (
            text("a").or(exited()).bold(),
            "bold() does not apply to the program to exit",
        ),
        (
            any(["a", "b"]).count(1),
            r#"count() does not apply to "a" or "b""#,
        ),
        (
            regex("a").wrapped(),
            r"wrapped() does not apply to a regex; put \s* where rows may end",
        ),
    ] {
        let error = condition.validate().unwrap_err().to_string();
        assert_eq!(error, format!("invalid condition: {problem}"));
    }
}

#[test]
#[should_panic(expected = "one screen cannot tell whether this holds")]
fn one_screen_cannot_show_a_change() {
    gone(changes(Region::all())).holds(&screen(""));
}

#[test]
fn any_piece_of_a_line_is_found_wherever_it_wraps() {
    crate::seeds::for_each_seed(300, |rng| {
        let seed = rng.u64(..);
        let alphabet = ["a", "b", " ", "日", "é", "e\u{301}", "│", "-"];
        let mut pick = |n| -> String { (0..n).map(|_| alphabet[rng.usize(..8)]).collect() };
        let piece = format!("{}b{}", pick(seed % 4), pick(seed % 5));
        let line = format!("{}{piece}{}x", pick(seed % 11), pick(3));
        let screen = Screen::from_text(2 + (seed % 9) as u16, 30, &line);
        assert!(text(&piece).holds(&screen), "{piece:?} in {screen:?}");
        let longer = text(format!("{piece}q"));
        assert!(!longer.holds(&screen));
        assert!(longer.explain(&scene(&screen)).len() <= 1);
    });
}

#[test]
fn an_emulated_screen_is_judged_like_a_canned_one() {
    let mut emulator = crate::emulator::Emulator::new(10, 4);
    emulator.feed("\x1b[1;31mone\x1b[Ctwo\x1b[m a日本 \x1b[8mpw\x1b[m\r\n$ ".as_bytes());
    emulator.feed_echo(b"ls");
    let yes = [
        text("one two").bold().fg(Color::RED),
        text("a日本"),
        text("$ "),
        gone("pw"),
    ];
    let no = [
        text("two a").bold(),
        text("ls"),
        gone("ls"),
        cursor_at(2, 4),
    ];
    check(&emulator.screen(), yes, no);
}

#[test]
fn every_blank_matches_a_space() {
    let blanks = ('\0'..=char::MAX).filter(|c| c.is_whitespace() && !c.is_control());
    for blank in blanks.filter(|c| !matches!(c, '\u{2028}' | '\u{2029}')) {
        let line = format!("Not{blank}found{blank}");
        let yes = [
            text("Not found"),
            text("not FOUND").ignore_case(),
            text("Not\u{a0}found\u{a0}"),
            regex("^Not +found$"),
            regex("Not\u{a0}found"),
            regex(r"(?x) Not [_\ ] found"),
        ];
        let no = [
            text("Notfound"),
            text("Not  found"),
            regex("Not[^ ]found"),
            gone("Not found"),
        ];
        for (conditions, is_met) in [(&yes[..], true), (&no[..3], false)] {
            for condition in conditions {
                let end = condition.end_in_text(&format!("{line}\n"));
                assert_eq!(end.is_some(), is_met, "{condition} in {line:?}");
            }
        }
        check(&screen(&line), yes, no);
    }
    let wrapped = text("Not found").wrapped();
    check(&screen("Not\u{a0}\n\u{a0}found"), [wrapped], []);
}

#[test]
fn a_regex_can_name_one_blank() {
    let named = || {
        [
            regex(r"a b\xA0c"),
            regex(r"c\u{a0}$"),
            regex(r"[^\x00-\x7f]"),
        ]
    };
    check(&screen("a\u{2009}b\u{a0}c\u{a0}"), named(), []);
    check(&screen("a b c"), [regex("(?-u)a[ ]b")], named());
}
