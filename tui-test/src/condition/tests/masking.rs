use super::{flagged, screen, span};
use crate::condition::{Mask, apply_masks, regex, text};
use crate::screen::{Region, Style};

fn masked(text: &str, mask: Mask) -> String {
    apply_masks(&screen(text), &[mask]).text()
}

#[test]
fn a_value_of_any_width_gives_one_result() {
    for value in ["9  ", "10 ", "100", "  9", "日 "] {
        let row = format!("n: {value} |\n| a");
        assert_eq!(
            masked(&row, Mask::Matches(regex(r"\d+|日"))),
            "n:▒▒▒▒▒|\n| a"
        );
    }
    assert_eq!(masked("a b", Mask::Matches(text("x"))), "a b");
}

#[test]
fn a_region_loses_its_text_and_style() {
    let bold = screen("a日b").with_style(&span(0, 0..1), flagged(Style::BOLD));
    let masked = apply_masks(&bold, &[Mask::Region(Region::rect(..1, ..2))]);
    assert!(masked.same_cells(&screen("▒▒ b")));
}

#[test]
fn a_sandbox_id_is_masked_however_it_is_cut() {
    for (shown, expected) in [
        ("/tmp/tt-abcde12345/x", "/tmp/tt-XXXXXXXXXX/x"),
        ("in the /tmp/tt-abcde12345", "in the /tmp/tt-XXXXX\nXXXXX"),
        ("/tmp/tt-abc…\nde12345", "/tmp/tt-XXX…\nde12345"),
        ("<2345/home/a", "<XXXX/home/a"),
        (
            "│/tmp/tt-abcd│\n│e12345/tmp  │",
            "│/tmp/tt-XXXX│\n│XXXXXX/tmp  │",
        ),
        ("matt-a tt-abx\nx45/home abc", "matt-a tt-abx\nx45/home abc"),
    ] {
        assert_eq!(masked(shown, Mask::Id("abcde12345".into())), expected);
    }
}

#[test]
fn masks_reach_the_title() {
    let screen = screen("").with_title("120 files in /tmp/tt-abcdefghij");
    let masks = [
        Mask::Matches(regex(r"\d+")),
        Mask::Matches(text("files").within(Region::row(0))),
        Mask::Id("abcdefghij".into()),
    ];
    assert_eq!(
        apply_masks(&screen, &masks).title(),
        "▒ files in /tmp/tt-XXXXXXXXXX"
    );
}
