//! Tells the selected row from one screen, by the marks that only a selection has: a pointer, or a
//! bar. Colour or weight alone may as well mean "unread".

use super::fields::{fields, first_word, is_being_typed, neighbours, pane, text};
use crate::screen::label::{Fit, fit};
use crate::screen::{Area, Color, Screen};

const POINTERS: &str = ">❯›»→➜➤⮕👉";

/// A tree marks its closed branches with these too.
const TRIANGLES: &str = "▶►▸▷";

/// Unless they have it too, as a gutter.
const BARS: &str = "▌▍▎▏";

/// Whether the row that `label` names best is selected. `None` if its list has no such mark.
pub(super) fn is_selected(screen: &Screen, label: &str) -> Option<bool> {
    let mut places = Vec::new();
    for row in (0..screen.rows()).filter(|row| !is_being_typed(screen, *row)) {
        let all = fields(screen, row);
        for field in all.iter().filter(|it| fit(&it.text, label).is_some()) {
            let cols = pane(screen, row, field.cols.clone());
            let col = field.first_word.unwrap_or(field.cols.start);
            places.push((
                fit(&text(&all, &cols), label),
                col,
                Area {
                    rows: row..row + 1,
                    cols,
                },
            ));
        }
    }
    let mut verdict = places.is_empty().then_some(false);
    for (own, col, Area { rows, cols }) in &places {
        let others = neighbours(screen, rows.start, cols);
        let is_better = |(fit, at, area): &(Option<Fit>, u16, Area)| {
            fit > own && at == col && others.contains(&area.rows.start)
        };
        if !places.iter().any(is_better) {
            let marked = marked_row(screen, rows.start, &others, *col, cols);
            verdict = verdict.max(marked.map(|it| it == rows.start));
        }
    }
    verdict
}

/// The one among `row` and `others` that has a pointer, or else a bar at `col`.
fn marked_row(
    screen: &Screen,
    row: u16,
    others: &[u16],
    col: u16,
    cols: &std::ops::Range<u16>,
) -> Option<u16> {
    let mut rows = [others, &[row]].concat();
    rows.sort_unstable();
    let with = |symbols: &str| {
        let has_it = |row: &&u16| {
            let text = screen.text_of(**row, cols.clone());
            let lead = text.split(char::is_alphanumeric).next().unwrap_or_default();
            lead.contains(|c| symbols.contains(c))
        };
        Vec::from_iter(rows.iter().filter(has_it).copied())
    };
    let ground = |row: u16| {
        screen
            .cell(row, col)
            .map(|it| (it.style.is_inverse(), it.style.bg))
    };
    let is_bar = |row: &u16| {
        let is_alone = rows
            .iter()
            .all(|it| it == row || ground(*it) != ground(*row));
        let mut beside = [row.checked_sub(1), Some(row + 1)].into_iter().flatten();
        is_alone
            && ground(*row) != Some((false, Color::Default))
            && beside.all(|it| ground(it) != ground(*row))
    };
    let mut bars: Vec<u16> = rows.iter().copied().filter(is_bar).collect();
    // A table's header is a bar too.
    if bars.len() == 2 && bars[0] == rows[0] && rows.len() > 2 {
        bars.remove(0);
    }
    let start = |row: u16| first_word(&fields(screen, row), cols);
    let is_in_a_gutter = |row: &u16| {
        rows.iter()
            .filter(|it| it.abs_diff(*row) == 1)
            .all(|it| start(*it) == start(*row))
    };
    let mut triangles = with(TRIANGLES);
    let may_point =
        triangles.iter().all(is_in_a_gutter) && bars.iter().all(|it| triangles.contains(it));
    if triangles.len() == 1 && !may_point {
        // Then a bar may be a header, or the selection.
        return None;
    }
    triangles.retain(|_| may_point);
    let pointers = [with(POINTERS), triangles, with(BARS)]
        .into_iter()
        .find(|it| it.len() == 1);
    match (pointers, &bars[..]) {
        (Some(pointers), [bar]) => Some(*bar)
            .filter(|it| *it == pointers[0] || *it == rows[0])
            .and(Some(pointers[0])),
        (Some(pointers), _) => Some(pointers[0]),
        (None, [bar]) => Some(*bar),
        (None, _) => None,
    }
}
