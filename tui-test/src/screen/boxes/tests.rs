use crate::screen::{Region, Screen};

fn drawn(picture: &str) -> Screen {
    Screen::from_text(40, 12, picture.trim_start_matches('\n'))
}

/// The inside of each box, as `rows cols`.
fn insides(screen: &Screen) -> Vec<String> {
    let bounds = screen.boxes().into_iter().filter_map(|b| b.bounds(screen));
    bounds.map(|(r, c)| format!("{r:?} {c:?}")).collect()
}

fn text_in(screen: &Screen, title: &str) -> Option<String> {
    let region = Region::boxed(title);
    region.bounds(screen).map(|_| screen.text_in(&region))
}

#[test]
fn every_kind_of_line_makes_a_box() {
    for kind in ["┌─┐│└┘", "┏━┓┃┗┛", "╔═╗║╚╝", "╭─╮│╰╯", "+-+|++", "┌─╖│╘╝"]
    {
        let [a, h, b, v, c, d] = kind.chars().collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        let top = format!("{a}{h}a-b{h}{b}\n{v}日本x{v}\n");
        let screen = drawn(&format!("{top}{c}{h}{h}9{h}{h}{d}"));
        assert_eq!(text_in(&screen, "a-b").unwrap(), "日本x", "{kind}");
        assert!(drawn(&top).boxes().is_empty(), "{kind}");
    }
}

#[test]
fn boxes_nest_and_share_edges() {
    let screen = drawn(
        "
┌ out ───┬─ b ─┐┌c┐
│┌─ in ─┐│two  ││3│
││one   │├─ d ─┤└─┘
│└──────┘│four │
└────────┴─────┘",
    );
    let expected = [
        "1..4 1..9",
        "1..2 10..15",
        "1..2 17..18",
        "2..3 2..8",
        "3..4 10..15",
    ];
    assert_eq!(insides(&screen), expected);
    assert_eq!(screen.box_titles(), ["out", "b", "c", "in", "d"]);
    assert_eq!(text_in(&screen, "b").unwrap(), "two");
}

#[test]
fn a_divider_with_no_title_is_inside_the_box() {
    let screen = drawn("┌─┤ Sure? ├─┐\n│ Delete    │\n├───────────┤\n│ <Yes>     │\n└───────────┘");
    assert_eq!(insides(&screen), ["1..4 1..12"]);
    assert!(text_in(&screen, "Sure?").unwrap().ends_with("<Yes>"));
}

#[test]
fn titles_are_whole_labels() {
    let screen = drawn(
        "┌alpha2┐┌alpha-2┐┌beta (3)┐┌beta┐┌e\u{301}┐\n│1     ││2      ││3       ││4   ││5│\n└──────┘└───────┘└────────┘└────┘└─┘",
    );
    assert_eq!(text_in(&screen, "alpha"), None);
    assert_eq!(text_in(&screen, "1"), None);
    for (title, text) in [("alpha-2", "2"), ("(3)", "3"), ("beta", "4"), ("é", "5")] {
        assert_eq!(text_in(&screen, title).unwrap(), text);
    }
}

#[test]
fn a_scrollbar_is_part_of_the_side() {
    let screen = drawn("┌ a ┐┌ b ▲\n│1  █│3  █\n│2  ▐│4  ║\n└───┘└───▼");
    assert_eq!(insides(&screen), ["1..3 1..4", "1..3 6..9"]);
}

#[test]
fn tree_guides_and_stray_signs_are_no_box() {
    let screen = drawn(
        "
├─ root   ┌ pane ──┐  a+b+c
│ ├─ one  │├─ x    │  |x|y
│ │ └ two ││ └─ y  │  1+2+3
│ └─ six  │└─ z    │   | |
└─ last   └────────┘   + +",
    );
    assert_eq!(insides(&screen), ["1..4 11..19"]);
}

#[test]
fn an_overlay_hides_no_box_and_lends_no_title() {
    let screen = drawn(
        "
┌ left ────┐┌ right ───┐
│one   ╔ Help ═╗       │
│      ║ keys  ║    ┌ tip ┐
│      ╚═══════╝    │ hi  │
└──────────┘└───────│ you │
                    └─────┘",
    );
    let expected = ["1..4 1..11", "1..4 13..23", "2..3 8..15", "3..5 21..26"];
    assert_eq!(insides(&screen), expected);
    assert_eq!(screen.box_titles(), ["left", "right", "Help", "tip"]);

    let screen = drawn("    ┌─────┐\n┌ a │ foo │─┐\n│   └─────┘ │\n│1    a menu!\n└───────────┘");
    assert_eq!(insides(&screen), ["1..2 5..10", "2..4 1..12"]);
    assert_eq!(screen.box_titles(), ["a"]);
}

#[test]
fn a_screen_full_of_corners_is_searched_in_bounded_time() {
    let rows = ["┬".repeat(300), "│".repeat(300)].join("\n") + "\n";
    assert!(
        Screen::from_text(300, 300, &rows.repeat(150))
            .boxes()
            .is_empty()
    );
}
