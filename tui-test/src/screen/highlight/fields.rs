//! A row as the cells of a table, and the rows that line up with it.

use std::ops::Range;

use crate::screen::label::{is_border, plain};
use crate::screen::{Screen, shown};

/// Text between two gaps or borders.
pub(super) struct Field {
    pub cols: Range<u16>,
    pub text: String,
    /// The column of its first letter or digit.
    pub first_word: Option<u16>,
}

impl Field {
    pub fn words(&self) -> String {
        self.text.replace(|c: char| !c.is_alphanumeric(), "")
    }
}

pub(super) fn fields(screen: &Screen, row: u16) -> Vec<Field> {
    let (mut fields, mut blanks) = (Vec::<Field>::new(), 2);
    for col in 0..screen.used_cols(row) {
        let text = screen.cell(row, col).map_or(" ", shown);
        match text.chars().next() {
            None => continue,
            Some(c) if is_border(c) => blanks = 2,
            Some(c) if c.is_whitespace() => blanks += 1,
            Some(c) => {
                if blanks > 1 {
                    let (cols, text) = (col..col, String::new());
                    fields.push(Field {
                        cols,
                        text,
                        first_word: None,
                    });
                }
                if let Some(field) = fields.last_mut() {
                    field.text += if blanks == 1 { " " } else { "" };
                    field.text += &if c.is_ascii() && text.len() == 1 {
                        text.into()
                    } else {
                        plain(text)
                    };
                    field.cols.end = col + 1;
                    field.first_word = field.first_word.or(c.is_alphanumeric().then_some(col));
                }
                blanks = 0;
            }
        }
    }
    fields
}

fn within<'a>(fields: &'a [Field], cols: &'a Range<u16>) -> impl Iterator<Item = &'a Field> {
    fields.iter().filter(|it| cols.contains(&it.cols.start))
}

pub(super) fn text(fields: &[Field], cols: &Range<u16>) -> String {
    Vec::from_iter(within(fields, cols).map(|it| &*it.text)).join("  ")
}

pub(super) fn first_word(fields: &[Field], cols: &Range<u16>) -> Option<u16> {
    within(fields, cols).find_map(|it| it.first_word)
}

/// The columns between the nearest borders on either side of `cols`.
pub(super) fn pane(screen: &Screen, row: u16, cols: Range<u16>) -> Range<u16> {
    let is_border = |col: &u16| {
        screen
            .cell(row, *col)
            .is_some_and(|it| shown(it).starts_with(is_border))
    };
    let left = (0..cols.start).rfind(is_border).map_or(0, |it| it + 1);
    left..(cols.end..screen.cols())
        .find(is_border)
        .unwrap_or(screen.cols())
}

/// Whether a person is typing in this row, as in a search box. The last row of a list may have the
/// cursor too, but lines up with the one above.
pub(super) fn is_being_typed(screen: &Screen, row: u16) -> bool {
    let at = screen.cursor();
    if !screen.cursor_visible() || at.row != row {
        return false;
    }
    let above = row
        .checked_sub(1)
        .filter(|it| !has_line(screen.row_str(*it)));
    let above = above.map(|it| fields(screen, it)).unwrap_or_default();
    let is_alone = |it: &Field| above.iter().all(|other| other.first_word != it.first_word);
    fields(screen, row)
        .iter()
        .any(|it| it.cols.end == at.col && it.first_word.is_some() && is_alone(it))
}

fn has_line(text: &str) -> bool {
    ["───", "━━━", "═══"].iter().any(|it| text.contains(it))
}

/// The rows around `row` with text in `cols`, up to a horizontal line or three blank rows.
pub(super) fn neighbours(screen: &Screen, row: u16, cols: &Range<u16>) -> Vec<u16> {
    let mut found = Vec::new();
    let sides: [&mut dyn Iterator<Item = u16>; 2] =
        [&mut (0..row).rev(), &mut (row + 1..screen.rows())];
    for side in sides {
        let mut last = row;
        for row in side {
            let text = screen.text_of(row, cols.clone());
            if row.abs_diff(last) > 3 || has_line(&text) {
                break;
            }
            if text.contains(char::is_alphanumeric) && !is_being_typed(screen, row) {
                found.push(row);
                last = row;
            }
        }
    }
    found.sort_unstable();
    found
}
