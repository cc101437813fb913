//! A screen as text for people: in failure reports, and in snapshots (docs/reference/snapshots.md).

use std::borrow::Cow;
use std::ops::Range;

use super::{Cell, Color, Screen, Style};

/// The bottom edge of a snapshot, with the version of the format.
const SNAPSHOT_END: &str = "└─ v1 ───";

/// How many characters of its text a style run quotes.
const EXCERPT: usize = 32;

/// The screen under a heading, with the blank rows at the bottom folded into a count.
pub(crate) fn framed(screen: &Screen, heading: &str) -> String {
    let is_blank = |row: &u16| screen.row_str(*row).is_empty();
    let blank = (0..screen.rows()).rev().take_while(is_blank).count() as u16;
    let mut out = top_and_rows(screen, heading, screen.rows() - blank);
    match blank {
        0 => out += "└───",
        1 => out += "└─ 1 blank row ───",
        n => out += &format!("└─ {n} blank rows ───"),
    }
    out
}

pub(crate) fn snapshot_as(styled: bool) -> fn(&Screen) -> String {
    if styled {
        snapshot_styled
    } else {
        snapshot_text
    }
}

pub(crate) fn snapshot_text(screen: &Screen) -> String {
    let size = format!("{}x{}", screen.cols(), screen.rows());
    top_and_rows(screen, &size, screen.rows()) + SNAPSHOT_END
}

pub(crate) fn snapshot_styled(screen: &Screen) -> String {
    let cursor = match screen.cursor() {
        at if screen.cursor_visible() => format!("{}:{}", at.row, at.col),
        _ => "hidden".to_owned(),
    };
    let heading = format!("{}x{}, cursor {cursor}", screen.cols(), screen.rows());
    let mut out = top_and_rows(screen, &heading, screen.rows()) + "├─ styles ───\n";
    for row in 0..screen.rows() {
        for (cols, style) in runs(screen, row) {
            out += &format!("│ {row}:{}", cols.start);
            if cols.len() > 1 {
                out += &format!("-{}", cols.end - 1);
            }
            out += &format!(" {style}{}\n", excerpt(&screen.text_of(row, cols)));
        }
    }
    out + SNAPSHOT_END
}

fn top_and_rows(screen: &Screen, heading: &str, rows: u16) -> String {
    let mut out = format!("┌─ {} ───\n", printable(heading));
    for row in 0..rows {
        match screen.row_str(row) {
            "" => out += "│\n",
            text => out += &format!("│ {}\n", printable(text)),
        }
    }
    out
}

fn excerpt(text: &str) -> String {
    let text = &text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(EXCERPT) {
        _ if text.is_empty() => String::new(),
        Some((cut, _)) => format!(" \"{}…\"", printable(&text[..cut])),
        None => format!(" \"{}\"", printable(text)),
    }
}

/// The stretches of one style in a row, other than plain. Blanks between words do not split one.
pub(crate) fn runs(screen: &Screen, row: u16) -> Vec<(Range<u16>, Style)> {
    let mut runs: Vec<(Range<u16>, Style)> = Vec::new();
    let mut open = 0;
    for (col, cell) in (0..screen.cols()).filter_map(|col| Some((col, screen.cell(row, col)?))) {
        let style = match runs.last() {
            Some((_, style)) if cell.width() == 0 => *style,
            _ => visible_style(cell),
        };
        // The run at `open` can still grow: only blanks that would look the same in it follow it.
        match runs.get(open) {
            Some((_, ours)) if *ours == style => runs.truncate(open + 1),
            Some((_, ours)) if shown(cell).trim().is_empty() && on_blank(*ours) == style => {}
            _ => open = runs.len(),
        }
        match runs.last_mut() {
            Some((cols, last)) if *last == style => cols.end = col + 1,
            _ => runs.push((col..col + 1, style)),
        }
        open = open.min(runs.len() - 1);
    }
    runs.retain(|(_, style)| *style != Style::PLAIN);
    runs
}

/// What can be read in a cell.
pub(crate) fn shown(cell: Cell<'_>) -> &str {
    if cell.style.flags & Style::CONCEALED == 0 {
        cell.text
    } else {
        " "
    }
}

/// A cell's style without the parts that make no difference to how it looks.
pub(crate) fn visible_style(cell: Cell<'_>) -> Style {
    let mut style = cell.style();
    if !style.is_underlined() {
        style.underline_color = Color::Default;
    }
    if shown(cell) == " " {
        on_blank(style)
    } else {
        style
    }
}

fn on_blank(mut style: Style) -> Style {
    let has_line = style.is_strikethrough()
        || style.is_underlined() && style.underline_color == Color::Default;
    style.flags &= Style::INVERSE | Style::STRIKETHROUGH;
    if !has_line && style.is_inverse() {
        style.bg = Color::Default;
    } else if !has_line {
        style.fg = Color::Default;
    }
    style
}

/// The text with escapes in place of what would act on a terminal, or break or reorder a line.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut out = String::new();
    for c in text.chars() {
        if acts(c) {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::{Position, Status, Underline};

    fn paint(screen: &Screen, cols: &[u16], set: impl FnOnce(&mut Style)) -> Screen {
        let mut style = Style::PLAIN;
        set(&mut style);
        let places: Vec<_> = cols.iter().map(|col| Position::new(0, *col)).collect();
        screen.with_style(&places, style)
    }

    #[test]
    fn a_snapshot_shows_every_row_and_the_size() {
        let snapshot = |cols, text| snapshot_text(&Screen::from_text(cols, 3, text));
        assert_eq!(snapshot(9, "\n hi"), "┌─ 9x3 ───\n│\n│  hi\n│\n└─ v1 ───");
        for (cols, other) in [(9, "\nhi"), (9, " hi"), (8, "\n hi")] {
            assert_ne!(snapshot(cols, other).trim(), snapshot(9, "\n hi").trim());
        }
    }

    #[test]
    fn a_report_folds_the_blank_rows_at_the_bottom() {
        let report = |text| framed(&Screen::from_text(9, 4, text), "9x4");
        assert_eq!(report("\na"), "┌─ 9x4 ───\n│\n│ a\n└─ 2 blank rows ───");
        assert_eq!(report("\n\n\na"), "┌─ 9x4 ───\n│\n│\n│\n│ a\n└───");
    }

    #[test]
    fn control_characters_are_escaped() {
        let screen = Screen::from_text(9, 1, "a\u{202e}\u{9b}b");
        assert_eq!(
            framed(&screen, "\x1b[2J\n"),
            "┌─ \\u{1b}[2J\\n ───\n│ a\\u{202e}\\u{9b}b\n└───"
        );
    }

    #[test]
    fn a_styled_snapshot_lists_runs() {
        let screen = Screen::from_text(14, 1, "ab 日 e f");
        let screen = paint(&screen, &[0, 1, 3, 4], |s| {
            (s.flags, s.fg) = (Style::BOLD, Color::RED)
        });
        let screen = paint(&screen, &[8], |s| s.flags = Style::INVERSE);
        let screen = paint(&screen, &[11, 12], |s| s.bg = Color::BLUE);
        let expected = "┌─ 14x1, cursor 0:0 ───\n│ ab 日 e f\n├─ styles ───\n\
                        │ 0:0-4 bold red \"ab 日\"\n│ 0:8 inverse \"f\"\n│ 0:11-12 on blue\n└─ v1 ───";
        assert_eq!(snapshot_styled(&screen), expected);
    }

    #[test]
    fn only_a_style_that_can_be_seen_is_a_difference() {
        let plain = Screen::from_text(5, 1, "a b");
        let differs = |set: fn(&mut Style)| {
            snapshot_styled(&paint(&plain, &[1, 4], set)) != snapshot_styled(&plain)
        };
        assert!(!differs(
            |s| (s.flags, s.fg) = (Style::BOLD | Style::ITALIC, Color::RED)
        ));
        assert!(differs(|s| s.bg = Color::RED));
        assert!(differs(|s| s.flags = Style::INVERSE));
        assert!(differs(|s| s.underline = Underline::Single));

        let on_blue = paint(&plain, &[0, 1, 2, 3], |s| s.bg = Color::BLUE);
        let words = paint(&on_blue, &[0, 2], |s| {
            (s.fg, s.bg) = (Color::RED, Color::BLUE)
        });
        let runs = "│ 0:0-2 red on blue \"a b\"\n│ 0:3 on blue\n";
        assert!(snapshot_styled(&words).contains(runs));
    }

    #[test]
    fn a_hidden_cursor_has_no_place() {
        let mut screen = Screen::from_text(5, 1, "");
        screen.status = Status {
            cursor_visible: false,
            ..Status::default()
        };
        assert!(snapshot_styled(&screen).starts_with("┌─ 5x1, cursor hidden ───\n"));
    }
}
