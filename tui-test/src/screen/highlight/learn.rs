//! Finds the marks from what one key has changed: they leave one item for another, while the
//! items' text stays, or scrolls as a whole.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::fields::{Field, fields, first_word, pane};
use super::{Highlight, Look};
use crate::screen::{Color, Screen};

/// The most rows that one item takes, with the gap after it.
const MAX_HEIGHT: u16 = 4;

/// The rows on which each look has come, or gone.
type Changes = HashMap<(u16, Look), Vec<u16>>;

/// Two screens, with the fields of each row.
struct Pair<'a> {
    screens: [&'a Screen; 2],
    fields: [Vec<Vec<Field>>; 2],
}

/// One way to see two screens as a selection that has moved.
#[derive(Clone)]
pub(crate) struct Move {
    /// Its row on the earlier screen, and on the later.
    pub from: u16,
    pub to: u16,
    /// `None` if its marks do not single out those rows.
    pub highlight: Option<Arc<Highlight>>,
}

impl Move {
    /// None, one, or two: the look of the unselected items moves too, the other way.
    pub fn all_between(before: &Screen, after: &Screen) -> Vec<Self> {
        if (before.cols(), before.rows()) != (after.cols(), after.rows())
            || before.same_cells(after) && before.cursor() == after.cursor()
        {
            return Vec::new();
        }
        let screens = [before, after];
        let fields = screens.map(|it| (0..it.rows()).map(|row| fields(it, row)).collect());
        let (pair, most) = (Pair { screens, fields }, MAX_HEIGHT as i16);
        let shifts = [0].into_iter().chain((1..=most).flat_map(|it| [-it, it]));
        let mut each = shifts.map(|shift| pair.moves(shift));
        each.find(|moves| moves.iter().any(|it| it.highlight.is_some()))
            .unwrap_or_default()
    }
}

impl Pair<'_> {
    /// `shift` is how far the text has moved down.
    fn moves(&self, shift: i16) -> Vec<Move> {
        let (lost, gained) = self.changes(shift);
        // By how far the marks have moved, and then by where to: each with the row it has left.
        let mut moves: BTreeMap<i32, BTreeMap<u16, (u16, Highlight)>> = BTreeMap::new();
        for (mark, to) in &gained {
            let is_item = |rows: &[u16]| rows[rows.len() - 1] - rows[0] < MAX_HEIGHT;
            let Some(from) = lost
                .get(mark)
                .filter(|it| it.len() == to.len() && is_item(it) && is_item(to))
            else {
                continue;
            };
            let by_row = moves
                .entry(i32::from(to[0]) - i32::from(from[0]))
                .or_default();
            let empty = Highlight {
                marks: Vec::new(),
                height: MAX_HEIGHT,
                fixed: Vec::new(),
                cols: 0..0,
            };
            let (_, highlight) = by_row.entry(to[0]).or_insert((from[0], empty));
            highlight.marks.push(*mark);
            highlight.height = highlight.height.min(to[to.len() - 1] - to[0] + 1);
        }
        // An item of several lines is named by its first.
        let firsts = moves.into_values().filter_map(|it| {
            it.into_iter()
                .find(|(to, (_, marks))| self.leads_a_text(marks, *to))
        });
        let firsts = Some(Vec::from_iter(firsts)).filter(|it| it.len() <= 2);
        let each = firsts
            .into_iter()
            .flatten()
            .filter_map(|(to, (from, highlight))| {
                let from = from.checked_add_signed(-shift)?;
                let highlight = self.complete(highlight, to, shift);
                let rows = self.screens.map(|it| highlight.row(it));
                Some(Move {
                    from,
                    to,
                    highlight: (rows == [Some(from), Some(to)]).then(|| highlight.into()),
                })
            });
        each.collect()
    }

    /// Whether a mark is on or before the first letter of a text. A meter's bar is after its label.
    fn leads_a_text(&self, highlight: &Highlight, row: u16) -> bool {
        let fields = &self.fields[1][usize::from(row)];
        let is_inside = |col: u16| {
            fields.iter().any(|it| {
                it.first_word
                    .is_some_and(|first| first < col && col < it.cols.end)
            })
        };
        highlight
            .marks
            .iter()
            .any(|(col, look)| *look == Look::Cursor || !is_inside(*col))
    }

    /// Adds what the marks alone do not say. They have come to the row `to`.
    fn complete(&self, mut highlight: Highlight, to: u16, shift: i16) -> Highlight {
        highlight.marks.sort_by_key(|it| it.0);
        let [before, after] = self.screens;
        let own = highlight.score(after, to);
        let is_fixed = |row: &u16| {
            !(to..to + highlight.height).contains(row)
                && [before, after]
                    .iter()
                    .all(|it| highlight.score(it, *row) >= own)
        };
        highlight.fixed = (0..after.rows()).filter(is_fixed).collect();
        let marked = highlight.marks[0].0..highlight.marks[highlight.marks.len() - 1].0 + 1;
        highlight.cols = pane(after, to, marked.clone());
        if shift == 0 {
            let preview = self.start_of_preview(&highlight, to, marked.end);
            highlight.cols.end = preview.unwrap_or(highlight.cols.end);
        }
        highlight
    }

    /// What has gone from and come to the items that both screens have, by their later rows.
    fn changes(&self, shift: i16) -> (Changes, Changes) {
        let ([before, after], mut lost, mut gained) =
            (self.screens, Changes::new(), Changes::new());
        for row in 0..after.rows() {
            let Some(old_row) = row
                .checked_add_signed(-shift)
                .filter(|it| *it < before.rows())
            else {
                continue;
            };
            let has_cursor = before.cursor().row == old_row || after.cursor().row == row;
            if shift == 0 && before.same_row(row, after) && !has_cursor {
                continue;
            }
            let names = [(0, old_row), (1, row)].map(|(side, row)| {
                let named = self.fields[side][usize::from(row)]
                    .iter()
                    .filter(|it| it.first_word.is_some());
                Vec::from_iter(named.map(|it| (it.cols.end, it.words())))
            });
            for col in 0..before.used_cols(old_row).max(after.used_cols(row)) {
                // A cell belongs to the next text. The selected item may say more than the others.
                let [Some((_, old)), Some((_, new))] =
                    names.each_ref().map(|it| it.iter().find(|it| it.0 > col))
                else {
                    break;
                };
                if old.starts_with(new) || new.starts_with(old) {
                    let (old, new) = (
                        Look::all_at(before, old_row, col),
                        Look::all_at(after, row, col),
                    );
                    for (looks, others, changes) in
                        [(&old, &new, &mut lost), (&new, &old, &mut gained)]
                    {
                        let only = looks.iter().filter(|it| !others.contains(it));
                        only.for_each(|look| changes.entry((col, *look)).or_default().push(row));
                    }
                }
            }
        }
        (lost, gained)
    }

    /// Where the words begin that the key has changed to the right of the list.
    fn start_of_preview(&self, highlight: &Highlight, selected: u16, from: u16) -> Option<u16> {
        let [old, new] = &self.fields;
        let start = |fields: &[Field]| first_word(fields, &highlight.cols);
        let letters = |it: &Field| it.text.replace(|c: char| !c.is_alphabetic(), "");
        let own = start(&new[usize::from(selected)]);
        let items = old.iter().zip(new).filter(|(_, new)| start(new) == own);
        let changed = items.flat_map(|(old, new)| {
            let is_in =
                |field: &Field, row: &[Field]| row.iter().any(|it| letters(it) == letters(field));
            let gone = old.iter().filter(move |it| !is_in(it, new));
            gone.chain(new.iter().filter(move |it| !is_in(it, old)))
                .filter_map(|it| it.first_word)
        });
        changed
            .filter(|col| Some(*col) > own && (from..highlight.cols.end).contains(col))
            .min()
    }
}

impl Highlight {
    /// How much it looks like a selection. A difference of 1 says little: any text may have a colour.
    pub fn prominence(&self) -> i32 {
        let has_hue = |color: Color| match color {
            Color::Default => false,
            Color::Indexed(n) => !matches!(n, 0 | 7 | 8 | 15 | 16 | 231..),
            Color::Rgb(r, g, b) => r.max(g).max(b) - r.min(g).min(b) > 40,
        };
        let tests: [&dyn Fn(Look) -> i32; 6] = [
            &|it| matches!(it, Look::Symbol(c) if !"○◯◇□☐·-".contains(c)) as i32 * 2,
            &|it| matches!(it, Look::Cursor | Look::Inverse(true)) as i32 * 2,
            &|it| matches!(it, Look::Bg(color) if color != Color::Default) as i32 * 2,
            &|it| matches!(it, Look::Bg(color) | Look::Fg(color) if has_hue(color)) as i32,
            &|it| matches!(it, Look::Bold(true) | Look::Underlined(true)) as i32 * 2,
            &|it| matches!(it, Look::Dim(true)) as i32 * -2,
        ];
        let best = |test: &&dyn Fn(Look) -> i32| {
            self.marks
                .iter()
                .map(|it| test(it.1))
                .max_by_key(|it| it.abs())
        };
        tests.iter().filter_map(best).sum()
    }
}
