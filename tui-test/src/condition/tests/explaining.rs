use super::{flagged, scene, screen, span};
use crate::condition::*;
use crate::screen::{Color, Region, Screen, Style};

#[track_caller]
fn explains(screen: &Screen, condition: Condition, expected: &str) {
    assert_eq!(condition.explain(&scene(screen)).join("\n"), expected);
}

#[test]
fn conditions_read_after_waited_for() {
    for (condition, words) in [
        (
            text("INSRT").within(Region::last_rows(1)),
            r#""INSRT" in the last row"#,
        ),
        (regex(r"\d+").at_least(3), r"/\d+/ at least 3 times"),
        (
            text("a").bold().bg(Color::RED).whole_word().count(1),
            r#""a" (bold on red, whole word) exactly once"#,
        ),
        (
            gone(any(["a", "b"])),
            r#""a" to be gone and "b" to be gone"#,
        ),
        (
            text("a").or(exited()).and(title("t")),
            r#"("a" or the program to exit) and a title with "t""#,
        ),
        (changes(Region::all()), "the screen to change"),
        (cursor_at(1, 2), "the cursor at row 1, column 2"),
        (predicate("a full list", |_| true), "a full list"),
    ] {
        assert_eq!(condition.to_string(), words);
    }
}

#[test]
fn the_nearest_text_is_named() {
    let screen = screen("item 9 of many\n\n\n\n-- INSERT --");
    explains(
        &screen,
        text("INSRT"),
        r#"nearest: "INSERT" at row 4, column 3"#,
    );
    explains(
        &screen,
        text("insert"),
        r#"nearest: "INSERT" at row 4, column 3"#,
    );
    explains(
        &screen,
        text("item 10"),
        r#"nearest: "item 9" at row 0, column 0"#,
    );
    let elsewhere = r#"nearest: "INSERT" at row 4, column 3, outside row 0"#;
    explains(&screen, text("INSRT").within(Region::row(0)), elsewhere);
    explains(&screen, text("unrelated"), "");
    explains(&screen, text("INSERT"), "");
}

#[test]
fn the_demand_in_the_way_is_named() {
    let screen = screen("alpha2 secret typed\none two\nthree $")
        .with_style(&span(0, 7..13), flagged(Style::CONCEALED))
        .with_echo(&span(0, 14..19));
    for (condition, place, but) in [
        (
            text("two").within(Region::row(0)),
            "1, column 4",
            "outside row 0",
        ),
        (
            text("two").within(Region::cols(..5)),
            "1, column 4",
            "partly outside columns 0 to 4",
        ),
        (
            text("two").bold().fg(Color::RED),
            "1, column 4",
            "it is plain, not bold red",
        ),
        (
            text("alpha").whole_word(),
            "0, column 0",
            "only as part of a longer word",
        ),
        (text("secret"), "0, column 7", "it is concealed"),
        (
            text("typed"),
            "0, column 14",
            "only as the echo of the test's own typing",
        ),
        (
            text("two three"),
            "1, column 4",
            "broken over rows by the program; wrapped() would match it",
        ),
        (regex("TWO"), "1, column 4", "in another case"),
        (
            regex(r"\$ "),
            "2, column 6",
            "only with the blanks that end the row, which a regex does not see",
        ),
    ] {
        explains(
            &screen,
            condition,
            &format!("found at row {place}, but {but}"),
        );
    }
    let echo = "still at row 0, column 14, as the echo of the test's own typing";
    explains(&screen, gone("typed"), echo);
}

#[test]
fn counts_and_leftovers_give_places() {
    let screen = screen("err err\nok").with_echo(&span(0, 4..7));
    explains(&screen, gone("ok"), "still at row 1, column 0");
    explains(
        &screen,
        text("ok").count(2),
        "found once, at row 1, column 0",
    );
    let twice = "found twice, at row 0, column 0; row 0, column 4, \
                 but once only as the echo of the test's own typing";
    explains(&screen, text("err").count(2), twice);
}

#[test]
fn a_region_that_is_not_there_is_named() {
    let screen = screen("┌ Files ┐\n│       │\n└───────┘");
    let no_box = r#"no box is titled "File"; the titles are "Files""#;
    explains(&screen, text("a").within(Region::boxed("File")), no_box);
    let off = "no cell of the 20x5 screen is in row 7";
    explains(&screen, gone("a").within(Region::row(7)), off);
    explains(&screen, changes(Region::row(7)), off);
}

#[test]
fn a_combination_lists_the_parts_that_fail() {
    let condition = all([
        text("ready"),
        text("redy!"),
        gone("ready"),
        title("x"),
        cursor_at(1, 1),
    ]);
    let expected = r#"not met: "redy!"
  nearest: "ready" at row 0, column 0
not met: "ready" to be gone
  still at row 0, column 0
not met: a title with "x"
  the program has set no title
not met: the cursor at row 1, column 1
  the cursor is at row 0, column 0"#;
    explains(&screen("ready"), condition, expected);
}

#[test]
fn a_huge_screen_is_searched_in_part() {
    let screen = Screen::from_text(1000, 1000, &"lorem ipsum ".repeat(83_000));
    let expected = "nearest: \"lorem ipsum\" at row 0, column 0\n\
                    only rows 0 to 59 of this large screen were searched for near misses";
    explains(&screen, text("lorem ipsun"), expected);
}
