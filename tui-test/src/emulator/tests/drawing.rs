//! What sequences draw, above all those that vt100 alone gets wrong.

use super::{Emulator, fed, screen};
use crate::emulator::charset::width;
use crate::screen::Position;

macro_rules! texts {
    ($($name:ident: $bytes:expr => $text:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(screen($bytes).text(), $text);
        }
    )*};
}

macro_rules! styles {
    ($($name:ident: $bytes:expr, $row:expr, $col:expr => $style:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(screen($bytes).cell($row, $col).unwrap().style().to_string(), $style);
        }
    )*};
}

texts! {
    line_drawing: "\x1b(0lqk\x1b(Bq" => "┌─┐q";
    line_drawing_by_shift: "\x1b)0q\x0elqk\x0fq" => "q┌─┐q";
    insert_mode: "abc\r\x1b[4hX\x1b[4lY" => "XYbc";
    autowrap_off: "\x1b[?7l0123456789AB" => "012345678B";
    autowrap_on: "0123456789AB" => "0123456789\nAB";
    tab_set: "\x1b[3g\x1b[4G\x1bH\r\tX" => "   X";
    tab_cleared: "\x1b[9G\x1b[g\r\tX" => "         X";
    tabs_forward_and_back: "\x1b[3G\x1bH\x1b[5G\x1bH\r\x1b[2IX\x1b[2ZY" => "  Y X";
    index: "a\x1bDb" => "a\n b";
    next_line: "a\x1bEb" => "a\nb";
    reverse_index: "a\x1bMb" => " b\na";
    new_line_mode: "\x1b[20ha\nb" => "a\nb";
    save_and_restore: "ab\x1b[scd\x1b[uX" => "abXd";
    mode_1048: "ab\x1b[?1048hcd\x1b[?1048lX" => "abXd";
    mode_1047: "a\x1b[?1047hb\x1b[?1047lc" => "a c";
    mode_1047_clears_on_leaving: "\x1b[?1047hb\x1b[?1047l\x1b[?1047h" => "";
    mode_47_does_not_clear: "\x1b[?47hb\x1b[?47l\x1b[?47h" => "b";
    mode_1049_keeps_the_cursor: "a\r\nb\x1b[?1049hX" => "\n X";
    mode_1049_restores: "a\x1b[?1049h\x1b[3;3H\x1b7X\x1b[?1049lb" => "ab";
    margins_home_the_cursor: "\x1b[4;4H\x1b[2;3rX" => "X";
    margins_confine_scrolling: "a\x1b[4Hz\x1b[2;3r\x1b[2H1\r\n2\r\n3" => "a\n2\n3\nz";
    row_address_in_origin_mode: "\x1b[2;3r\x1b[?6h\x1b[2dX\x1b[9dY" => "\n\nXY";
    alignment_pattern: "\x1b[3;3H\x1b#8x" => format!("x{}", &"EEEEEEEEEE\n".repeat(4)[1..43]);
    replacement_character: "a\u{fffd}b" => "a\u{fffd}b";
    invalid_utf8: b"a\xffb\xe2\x82c\xed\xa0" => "a\u{fffd}b\u{fffd}c\u{fffd}\u{fffd}";
    repeat: "a\x1b[3b日\x1b[b" => "aaaa日日";
    repeat_line_drawing: "\x1b(0q\x1b[2b" => "───";
    repeat_without_wrapping: "\x1b[?7lx\x1b[99b" => "xxxxxxxxxx";
    repeat_follows_only_a_character: "a\x1b[C\x1b[3bb\r\n\x1b[3bc\x1b[b\x1b[b" => "a b\ncc";
    row_relative_crosses_the_margin: "\x1b[1;2r\x1b[9eX\x1b[H\x1b[9BY" => "\nY\n\nX";
    back_tab_keeps_a_pending_wrap: "0123456789\x1b[ZX" => "0123456789\nX";
    side_margins_wrap: "\x1b[?69h\x1b[3;5s\x1b[3Gabcde\rX" => "  abc\n  Xe";
    side_margins_need_their_mode: "\x1b[?69h\x1b[3;5s\x1b[?69l\x1b[3Gabcde" => "  abcde";
    side_margins_scroll: "abcd\r\nefgh\x1b[?69h\x1b[2;3s\x1b[S" => "afgd\ne  h";
    side_margins_insert_lines: "abcd\x1b[?69h\x1b[2;3s\x1b[L\x1b[3G\x1b[LX" => "aX d\n bc";
    side_margins_insert_and_delete: "abcdef\x1b[?69h\x1b[2;5s\x1b[2G\x1b[2P\x1b[@" => "a de f";
    side_margins_insert_mode: "abcdef\x1b[?69h\x1b[1;4s\x1b[4hX" => "Xabcef";
    side_margins_cut_a_wide_character: "日本語\x1b[?69h\x1b[2;5s\x1b[T" => "\n  本";
    side_margins_bound_moves: "\x1b[?69h\x1b[3;6s\x1b[4G\x1b[9DA\x1b[9CB\n\r\tC" => "  A  B\n     C";
    side_margins_are_the_origin: "\x1b[?69h\x1b[3;6s\x1b[?6hA\x1b[2;9HB" => "  A\n     B";
    columns_inserted_and_deleted: "abc\r\ndef\x1b[2G\x1b[2'}\x1b['~" => "a bc\nd ef";
    scrolled_sideways: "abc\x1b[3 A\x1b[2 @" => " abc";
    index_back_and_forward: "ab\r\x1b6\x1b9X" => " Xb";
    rectangle_filled_and_erased: "\x1b[120;1;2;2;4$x\x1b[2;3;9;3$z" => " xxx\n x x";
    rectangle_copied_over_itself: "abc\r\ndef\x1b[1;1;2;3;1;2;2$v" => "abc\ndabc\n def";
    no_reverse_wrap: "0123456789a\x08\x08X" => "0123456789\nX";
    reverse_wrap: "\x1b[?45h0123456789a\x08\x08X" => "012345678X\na";
    reverse_wrap_stops_at_a_new_line: "\x1b[?45ha\r\nb\x1b[5DX" => "a\nX";
    reverse_wrap_anywhere: "\x1b[?1045ha\r\nb\x1b[3DX" => "a       X\nb";
    erase_spares_a_full_row: "0123456789\x1b[K\x1b[Jx" => "0123456789\nx";
    wide_character_wraps_whole: "012345678日" => "012345678\n日";
    half_a_wide_character_overwritten: "日本\x1b[2Gx" => " x本";
    insert_inside_a_wide_character: "日b\x1b[2G\x1b[@" => "   b";
    mark_in_the_last_column: "012345678e\u{301}x" => "012345678e\u{301}\nx";
    emoji_selector_widens: "❤\u{fe0f}x\x1b[3Gy" => "❤\u{fe0f}y";
    many_marks: "e\u{300}\u{301}\u{302}\u{303}\u{304}\u{305}\u{306}x" => "e\u{300}\u{301}\u{302}\u{303}\u{304}\u{305}\u{306}x";
    a_widened_character_over_half_of_another: "a日b\r❤\u{fe0f}" => "❤\u{fe0f} b";
    a_marked_character_over_a_wide_one: "日b\re\u{301}" => "e\u{301} b";
    placeholders_are_text_too: "e\u{301}?❤\u{fe0f}？" => "e\u{301}?❤\u{fe0f}？";
    strings_are_swallowed: "a\x1bPq#0\x1b\\b\x1b_Gi=1\x1b\\c\x1b]9;x\x07d\x1b^x\x1b\\e" => "abcde";
    a_cut_off_string_ends_at_an_escape: "\x1b]0;cut\x1b[2Gx" => " x";
    a_cut_off_sequence_ends_at_an_escape: "\x1b[3;\x1b[2Gx" => " x";
    cancel_ends_a_sequence: "\x1b[3\x18x" => "x";
    full_reset: "a\x1b[?1049h\x1b(0\x1b[2;3r\x1b[4h\x1bcq" => "q";
    soft_reset: "a\x1b(0\x1b[4h\x1b[!p\rq" => "q";
}

styles! {
    colon_rgb: "\x1b[38:2::1:2:3mX", 0, 0 => "#010203";
    colon_rgb_without_a_colour_space: "\x1b[48:2:1:2:3;1mX", 0, 0 => "bold on #010203";
    indexed: "\x1b[38;5;208;104mX", 0, 0 => "color-208 on bright-blue";
    curly_underline: "\x1b[4:3mX", 0, 0 => "curly-underlined";
    underline_off_by_colon: "\x1b[4m\x1b[4:0mX", 0, 0 => "plain";
    underline_colour: "\x1b[31m\x1b[58;2;0;7;1mX", 0, 0 => "red underline #000701";
    conceal_strike_blink: "\x1b[5;8;9mX", 0, 0 => "strikethrough blinking concealed";
    attributes_off: "\x1b[1;2;3;4;5;7;8;9m\x1b[22;23;24;25;27;28;29mX", 0, 0 => "plain";
    bold_and_dim_together: "\x1b[1;2mX", 0, 0 => "bold dim";
    modify_other_keys_is_no_style: "\x1b[>4;2mX", 0, 0 => "plain";
    erase_drops_attributes: "\x1b[7;4m\x1b[K", 0, 5 => "plain";
    erase_keeps_the_background: "\x1b[7;31;44m\x1b[2J", 3, 9 => "on blue";
    background_of_inserted_lines: "\x1b[1;44m\x1b[L", 0, 9 => "on blue";
    background_of_deleted_lines: "\x1b[44m\x1b[M", 3, 9 => "on blue";
    background_of_inserted_cells: "ab\r\x1b[44m\x1b[@", 0, 0 => "on blue";
    background_of_deleted_cells: "ab\r\x1b[44m\x1b[P", 0, 9 => "on blue";
    style_moves_between_side_margins: "\x1b[1mab\x1b[;44m\x1b[?69h\x1b[2;3s\x1b[T", 1, 1 => "bold";
    background_between_side_margins: "\x1b[44m\x1b[?69h\x1b[2;3s\x1b[T", 0, 2 => "on blue";
    background_of_a_scroll: "\x1b[44m\n\n\n\n", 3, 0 => "on blue";
    background_of_a_reverse_scroll: "\x1b[44m\x1bM", 0, 0 => "on blue";
    second_half_of_a_wide_character: "\x1b[31m日", 0, 1 => "red";
    what_is_left_of_a_wide_character: "\x1b[41m日\x1b[2G\x1b[44mx", 0, 0 => "on red";
    style_is_saved_with_the_cursor: "\x1b[9m\x1b7\x1b[m\x1b8X", 0, 0 => "strikethrough";
}

#[test]
fn concealed_text_reads_as_spaces_also_in_the_scrollback() {
    let line = "a\x1b[8m日b\x1b[mc\r\n";
    assert_eq!(screen(line).text(), "a   c");
    assert_eq!(fed(line.repeat(12)).scrollback(), ["a   c"; 9]);
}

#[test]
fn links_cover_their_cells_and_outlast_a_style_reset() {
    let screen = screen("a\x1b]8;id=1;file:///x;y\x1b\\b\x1b[mc\x1b]8;;\x07d");
    let links = [0, 1, 2, 3].map(|col| screen.cell(0, col).unwrap().link());
    let link = Some("file:///x;y");
    assert_eq!(links, [None, link, link, None]);
}

#[test]
fn a_read_may_end_inside_a_character() {
    let mut emulator = fed(b"\xc3");
    assert_eq!(emulator.screen().text(), "");
    emulator.feed(b"\xa9 \xc3\xa9");
    assert_eq!(emulator.screen().text(), "é é");
}

#[test]
fn our_table_gives_the_width_where_that_of_vt100_differs() {
    let theirs = |c| vt100_unicode_width::UnicodeWidthChar::width(c).map(|it| it as u16);
    let disputed = ('\u{a0}'..'\u{20000}').filter(|&c| theirs(c) != Some(width(c)));
    let disputed: Vec<char> = disputed.filter(|&c| width(c) > 0).collect();
    assert!(!disputed.is_empty());
    for c in disputed {
        let screen = screen(format!("{c}x"));
        let cell = screen.cell(0, 0).unwrap();
        assert_eq!((cell.text(), cell.width()), (&*c.to_string(), width(c)));
        assert_eq!(screen.cell(0, width(c)).unwrap().text(), "x");
    }
}

#[test]
fn an_emoji_selector_in_the_last_column_wraps() {
    let mut emulator = Emulator::new(100, 30);
    emulator.feed("\x1b[30;100H❤\u{fe0f}\x1b[29;100Hx".as_bytes());
    let screen = emulator.screen();
    assert_eq!(emulator.fault(), None);
    assert_eq!(screen.row(28).trim(), "x");
    assert_eq!(screen.row(29), "❤\u{fe0f}");
}

#[test]
fn only_a_soft_wrap_joins_rows() {
    assert!(screen("0123456789x").is_wrapped(0));
    assert!(screen("\n\n\n0123456789x").is_wrapped(2));
    for broken in ["\r\nx", "x\x1b[H\x1b[K", "x\x1b[L", "x\x1b[M"] {
        assert!(!screen(format!("0123456789{broken}")).is_wrapped(0));
    }
    assert_eq!(screen("0123456789").cursor(), Position::new(0, 9));
}

#[test]
fn shrinking_keeps_the_cursor_in_view_and_growing_pads() {
    let mut emulator = fed("a\r\nb\r\nccc日\r\nd");
    emulator.resize(4, 2);
    assert_eq!(emulator.screen().text(), "ccc\nd");
    assert_eq!(emulator.scrollback(), ["a", "b"]);
    emulator.resize(20, 5);
    emulator.feed(b"\t\tx");
    assert_eq!(emulator.screen().text(), "ccc\nd               x");
}

#[test]
fn the_scrollback_is_bounded_and_belongs_to_the_primary_screen() {
    let lines: String = (0..3003).map(|n| format!("{n}\r\n")).collect();
    let mut emulator = fed(lines + "\x1b[?1049h\nalt\n\n\n\n\n");
    let expected: Vec<String> = (1000..3000).map(|n| n.to_string()).collect();
    assert_eq!(emulator.scrollback(), expected);
    emulator.feed(b"\x1b[?1049l\x1b[3J");
    assert!(emulator.scrollback().is_empty());
}

#[test]
fn uncovered_text_is_left_over_until_it_is_drawn_on() {
    let all = screen("").cols();
    let left_over = |more: &str| {
        let screen = screen(format!("a\r\nbcd\x1b[?1049he\x1b[?1049l{more}"));
        [0, 1].map(|row| screen.left_over(row))
    };
    assert_eq!(left_over(""), [all, all]);
    assert_eq!(left_over("more"), [all, 3]);
    assert_eq!(left_over("\rbcd"), [all, 0]);
    assert_eq!(left_over("e\n\n\n"), [3, all]);
    assert_eq!(left_over("\x1b[2J"), [0, 0]);
    assert_eq!(left_over("\x1b[?1049h"), [0, 0]);
    assert_eq!(screen("a").left_over(0), 0);
}

#[test]
fn a_flood_of_colours_keeps_the_table_small_and_the_old_cells_right() {
    let mut emulator = fed("\x1b[9;35mkept\x1b[m");
    for n in 0..20_000 {
        emulator.feed(format!("\x1b[2H\x1b[38;2;0;{};{}mx", n / 256, n % 256).as_bytes());
    }
    let screen = emulator.screen();
    let styles = [0, 1].map(|row| screen.cell(row, 0).unwrap().style().to_string());
    assert_eq!(styles, ["strikethrough magenta", "#004e1f"]);
    assert!(emulator.machine.page.grid.pen_count() < 5000);
}
