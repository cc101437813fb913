//! Regions that go by where a text is.

use super::Area;
use crate::screen::label::{Fit, fits, plain};
use crate::screen::{Screen, shown};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Row,
    Above,
    Below,
    Right,
}

impl Side {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Row => "the row of",
            Self::Above => "the rows above",
            Self::Below => "the rows below",
            Self::Right => "the cells right of",
        }
    }

    /// This side of each of the best places of `text` in `area`, which may leave no cells.
    pub(super) fn of(self, text: &str, screen: &Screen, area: &Area) -> Vec<Area> {
        let (label, mut found) = (plain(text.trim()), Vec::new());
        let word = label.split(' ').find(|it| it.is_ascii());
        let may_have_it = |row: &u16| word.is_none_or(|it| screen.row_str(*row).contains(it));
        for row in area.rows.clone().filter(may_have_it) {
            let (mut line, mut cols) = (String::new(), Vec::new());
            for (col, cell) in
                (area.cols.clone()).filter_map(|it| Some((it, screen.cell(row, it)?)))
            {
                line += &plain(shown(cell));
                cols.resize(line.len(), col + cell.width());
            }
            // A heading is no likelier to be meant than a table's cell.
            let each = fits(&line, &label).filter(|it| it.1 > Fit::Part);
            found.extend(
                each.map(|(at, fit)| (fit.min(Fit::Cell), row, cols[at + label.len() - 1])),
            );
        }
        let best = found.iter().map(|it| it.0).max();
        found.retain(|it| Some(it.0) == best);
        let sides = found.into_iter().map(|(_, row, end)| {
            let (rows, cols) = match self {
                Self::Row => (row..row + 1, area.cols.clone()),
                Self::Above => (area.rows.start..row, area.cols.clone()),
                Self::Below => (row + 1..area.rows.end, area.cols.clone()),
                Self::Right => (row..row + 1, end..area.cols.end),
            };
            Area { rows, cols }
        });
        let mut sides: Vec<_> = sides.collect();
        sides.dedup();
        sides
    }
}
