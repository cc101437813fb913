//! Panes that have only a top border with a title in it, as ratatui's `Borders::TOP` draws.

use std::ops::Range;

use super::outline::Grid;
use crate::screen::label::{is_border, plain};
use crate::screen::{Area, Screen};

/// A title that begins within this many cells of its border's start is at the left of it.
const INSET: u16 = 3;

/// The titles of each such pane, and its inside.
pub(super) fn panes(screen: &Screen, grid: &Grid) -> Vec<(Vec<String>, Area)> {
    let borders: Vec<_> = (0..screen.rows())
        .map(|row| borders(screen, grid, row))
        .collect();
    let mut panes = Vec::new();
    for (top, row) in (0..screen.rows()).zip(&borders) {
        for (cols, titles) in row {
            let ends_it = |row: &u16| {
                let lines = cols.clone().filter(|col| is_line(grid, *row, *col));
                let overlaps = |it: &Range<u16>| it.start < cols.end && cols.start < it.end;
                lines.count() * 2 > cols.len()
                    || borders[usize::from(*row)].iter().any(|it| overlaps(&it.0))
            };
            let bottom = (top + 1..screen.rows()).find(ends_it);
            let (rows, cols) = (top + 1..bottom.unwrap_or(screen.rows()), cols.clone());
            panes.extend((!rows.is_empty()).then(|| (titles.clone(), Area { rows, cols })));
        }
    }
    panes
}

fn is_line(grid: &Grid, row: u16, col: u16) -> bool {
    !grid.at(row, col).is_ascii() && grid.is_horizontal(row, col) && !grid.is_side(row, col)
}

/// The columns of each titled border in a row.
fn borders(screen: &Screen, grid: &Grid, row: u16) -> Vec<(Range<u16>, Vec<String>)> {
    let (width, is_line) = (screen.cols(), |col: &u16| is_line(grid, row, *col));
    let is_blank = |col: u16| screen.text_of(row, col..col + 1) == " ";
    let is_corner = |col: u16| {
        ('─'..='╿').contains(&grid.at(row, col)) && !is_line(&col) && !is_border(grid.at(row, col))
    };
    let is_gap = |col: &u16| {
        is_corner(*col) || is_border(grid.at(row, *col)) || (is_blank(*col) && is_blank(col + 1))
    };
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(first) = (from..width).find(is_line) {
        let start = (from..first).rfind(is_gap).map_or(from, |it| it + 1);
        let end = (first..width).find(is_gap).unwrap_or(width);
        from = end;
        // The edge of a box, whole or not, ends in a corner.
        let is_edge = (start > 0 && is_corner(start - 1)) || (end < width && is_corner(end));
        let cols: Vec<u16> = (start..end).collect();
        let runs = cols.chunk_by(|a, b| is_line(a) == is_line(b));
        let titles = runs
            .filter(|it| !is_line(&it[0]))
            .map(|it| it[0]..it[it.len() - 1] + 1);
        let titles: Vec<_> = titles.filter(|it| !it.clone().all(is_blank)).collect();
        if !is_edge && cols.iter().filter(|it| is_line(it)).count() >= usize::from(INSET) {
            let text = |it: Range<u16>| plain(screen.text_of(row, it).trim());
            let each = split(start..end, titles).into_iter();
            found.extend(each.map(|(cols, titles)| (cols, titles.into_iter().map(text).collect())));
        }
    }
    found
}

/// Panes side by side draw one line. Their titles are all at the left, or all in the middle.
fn split(line: Range<u16>, titles: Vec<Range<u16>>) -> Vec<(Range<u16>, Vec<Range<u16>>)> {
    let inset = titles.first().map_or(0, |it| it.start - line.start);
    let mut panes: Vec<(Range<u16>, Vec<Range<u16>>)> = Vec::new();
    for title in titles {
        let Some((cols, own)) = panes.last_mut() else {
            panes.push((line.clone(), vec![title]));
            continue;
        };
        let start = match inset <= INSET {
            true => title.start.saturating_sub(inset),
            false => own[0].end + (own[0].start - cols.start),
        };
        // A title at the right end, such as a count, is a second one of the same pane.
        if title.end + INSET > line.end || !(own[0].end..=title.start).contains(&start) {
            own.push(title);
        } else {
            cols.end = start;
            panes.push((start..line.end, vec![title]));
        }
    }
    panes
}
