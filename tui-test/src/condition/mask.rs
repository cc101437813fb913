//! Hiding what differs from run to run, without moving any column.

use std::collections::BTreeSet;
use std::ops::Range;

use super::haystack::{Haystack, Layout};
use super::{Condition, Scene};
use crate::screen::{Area, Position, Region, Screen, label_continues, shown};

pub(super) const SHADE: char = '▒';

#[derive(Clone, Debug)]
pub(crate) enum Mask {
    /// Each match, with the blanks on both sides, which absorb a change in its width.
    Matches(Condition),
    Region(Region),
    /// All but a region, while that is on the screen.
    Outside(Region),
    /// The random part of a sandbox's path, `/tmp/tt-<id>`.
    Id(String),
}

/// Every mask looks at the screen as it was, so their order does not matter.
pub(crate) fn apply_masks(screen: &Screen, masks: &[Mask]) -> Screen {
    let scene = Scene::with_echo(screen);
    let (mut shaded, mut areas, mut ids) = (BTreeSet::new(), Vec::new(), Vec::new());
    for mask in masks {
        match mask {
            Mask::Matches(condition) => {
                let cells = condition.matches(&scene).concat().into_iter().collect();
                shaded.append(&mut with_touching_blanks(screen, cells));
            }
            Mask::Region(region) => areas.extend(region.areas(screen).unwrap_or_default()),
            Mask::Outside(region) => areas.extend(
                region
                    .resolve(screen)
                    .iter()
                    .flat_map(|it| around(it, screen)),
            ),
            Mask::Id(id) => ids.extend(id_cells(screen, id).into_iter().map(|at| (at, 'X'))),
        }
    }
    let mut masked = screen.clone();
    #[cfg(feature = "graphics")]
    for area in &areas {
        masked = masked.without_images_in(area);
    }
    let (whole_rows, parts): (Vec<_>, Vec<_>) =
        (areas.into_iter()).partition(|it| it.cols == (0..screen.cols()));
    shaded.extend(parts.iter().flat_map(Area::positions));
    if !ids.is_empty() {
        masked = masked.with_text(&ids, true);
    }
    if !shaded.is_empty() {
        let shaded: Vec<_> = shaded.into_iter().map(|at| (at, SHADE)).collect();
        masked = masked.with_text(&shaded, false);
    }
    for area in whole_rows {
        masked = masked.with_rows_of(SHADE, area.rows);
    }
    if !screen.title().is_empty() {
        masked = masked.with_title(&masked_title(screen.title(), masks));
    }
    masked
}

fn around(Area { rows, cols }: &Area, screen: &Screen) -> Vec<Area> {
    let sides = [
        (0..rows.start, 0..screen.cols()),
        (rows.end..screen.rows(), 0..screen.cols()),
        (rows.clone(), 0..cols.start),
        (rows.clone(), cols.end..screen.cols()),
    ];
    let sides = sides
        .into_iter()
        .filter(|(rows, cols)| !rows.is_empty() && !cols.is_empty());
    sides.map(|(rows, cols)| Area { rows, cols }).collect()
}

fn with_touching_blanks(screen: &Screen, matched: BTreeSet<Position>) -> BTreeSet<Position> {
    let mut all = matched.clone();
    for Position { row, col } in matched {
        let mut claim = |col: &u16| {
            screen
                .cell(row, *col)
                .is_some_and(|cell| shown(cell) == " ")
                && all.insert(Position::new(row, *col))
        };
        (0..col).rev().find(|col| !claim(col));
        (col + 1..screen.cols()).find(|col| !claim(col));
    }
    all
}

fn id_cells(screen: &Screen, id: &str) -> Vec<Position> {
    let joined: String = (0..screen.rows()).map(|row| screen.row_str(row)).collect();
    if !["tt-", "/home", id]
        .iter()
        .any(|sign| joined.contains(sign))
    {
        return Vec::new();
    }
    id_cells_in(
        &Haystack::new(screen, &Area::of(screen), Layout::default()),
        id,
    )
}

fn id_cells_in(hay: &Haystack, id: &str) -> Vec<Position> {
    let text = &hay.text;
    let in_id = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let word_at = |start: usize| start..text.len() - text[start..].trim_start_matches(in_id).len();
    let mut parts: Vec<Range<usize>> = Vec::new();
    parts.extend(text.match_indices(id).map(|(at, _)| at..at + id.len()));
    for (at, sign) in text.match_indices("tt-") {
        let head = word_at(at + sign.len());
        if let Some(tail) = id.strip_prefix(&text[head.clone()])
            && !head.is_empty()
            && !tail.is_empty()
            && !text[..at].ends_with(in_id)
        {
            // A pane that wraps the path itself puts the rest somewhere in the next row.
            let next = text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
            let row = text[next..].lines().next().unwrap_or_default();
            let starts = row.match_indices(tail).map(|(at, _)| next + at);
            let mut words = starts
                .filter(|at| !text[..*at].ends_with(in_id))
                .map(word_at);
            let is_cut = text[head.end..].starts_with(['…', '.']);
            parts.extend(words.find(|word| word.len() == tail.len() && !is_cut));
            parts.push(head);
        }
    }
    for (end, _) in text.match_indices("/home") {
        let tail = text[..end].trim_end_matches(in_id).len()..end;
        if id.ends_with(&text[tail.clone()]) {
            parts.push(tail);
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.iter().flat_map(|part| hay.positions(part)).collect()
}

/// A title has no columns to keep, so a match of any length becomes one character.
fn masked_title(title: &str, masks: &[Mask]) -> String {
    let chars: Vec<char> = title.chars().collect();
    let (mut masked, mut shaded) = (chars.clone(), vec![false; chars.len()]);
    let is_whole = |at: &[Position]| {
        let (first, last) = (usize::from(at[0].col), usize::from(at[at.len() - 1].col));
        !label_continues(Some(chars[first]), chars[..first].iter().rev().copied())
            && !label_continues(Some(chars[last]), chars[last + 1..].iter().copied())
    };
    for mask in masks {
        match mask {
            Mask::Matches(condition) => {
                for search in condition.searches().iter().filter(|s| !s.is_placed()) {
                    let hay = Haystack::of_chars(&chars, search.layout());
                    let found = search.candidates(&hay, |at| !search.whole_word || is_whole(at));
                    found
                        .flatten()
                        .for_each(|at| shaded[usize::from(at.col)] = true);
                }
            }
            Mask::Id(id) => {
                for at in id_cells_in(&Haystack::of_chars(&chars, Layout::default()), id) {
                    masked[usize::from(at.col)] = 'X';
                }
            }
            Mask::Region(_) | Mask::Outside(_) => {}
        }
    }
    let kept = (0..chars.len()).filter(|i| !(shaded[*i] && *i > 0 && shaded[i - 1]));
    kept.map(|i| if shaded[i] { SHADE } else { masked[i] })
        .collect()
}
