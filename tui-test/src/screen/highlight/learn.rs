//! Finds the marks from what one key has changed: they leave one item for another, while the
//! items' text stays, or scrolls as a whole.

use std::collections::{BTreeMap, HashMap};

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

impl Highlight {
    /// `None` unless the two screens show a selection that has moved, and which way is clear.
    pub fn learn(before: &Screen, after: &Screen) -> Option<Self> {
        if (before.cols(), before.rows()) != (after.cols(), after.rows()) {
            return None;
        }
        let screens = [before, after];
        let fields = screens.map(|it| (0..it.rows()).map(|row| fields(it, row)).collect());
        let (pair, most) = (Pair { screens, fields }, MAX_HEIGHT as i16);
        let mut shifts = [0].into_iter().chain((1..=most).flat_map(|it| [-it, it]));
        shifts.find_map(|shift| pair.learn(shift))
    }
}

impl Pair<'_> {
    /// `shift` is how far the text has moved down.
    fn learn(&self, shift: i16) -> Option<Highlight> {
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
        let firsts = moves.into_values().filter_map(|mut it| it.pop_first());
        let mut readings: Vec<_> = firsts
            .map(|(to, (from, mut highlight))| {
                highlight.marks.sort_by_key(|it| it.0);
                (from, to, highlight)
            })
            .collect();
        let chosen = match &readings[..] {
            [_] => 0,
            [one, other] => usize::from(!self.is_likelier((one.1, &one.2), (other.1, &other.2))?),
            _ => return None,
        };
        let (from, to, mut highlight) = readings.swap_remove(chosen);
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
        let rows = [highlight.row(before), highlight.row(after)];
        (rows == [from.checked_add_signed(-shift), Some(to)]).then_some(highlight)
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

    /// The look of the unselected items moves too, the other way. It is commoner, and plainer.
    fn is_likelier(&self, one: (u16, &Highlight), other: (u16, &Highlight)) -> Option<bool> {
        let after = self.screens[1];
        let start = |row: u16, it: &Highlight| {
            first_word(
                &self.fields[1][usize::from(row)],
                &pane(after, row, it.marks[0].0..it.marks[0].0 + 1),
            )
        };
        // A title or a status line may have some of the marks, and outnumber a short list's items.
        let count = |(own, it): (u16, &Highlight)| {
            let is_alike = |row: &u16| {
                it.score(after, *row) == it.score(after, own) && start(*row, it) == start(own, it)
            };
            (0..after.rows()).filter(is_alike).count()
        };
        let (ours, theirs) = (count(one), count(other));
        let by_count = (ours != theirs).then_some(ours < theirs);
        let (bright, dull) = (prominence(one.1), prominence(other.1));
        let by_prominence = (bright != dull).then_some(bright > dull);
        match ours.max(theirs) >= 3 * ours.min(theirs) {
            true => by_count,
            false => by_prominence.or(by_count),
        }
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

fn prominence(highlight: &Highlight) -> i32 {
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
        &|it| matches!(it, Look::Bold(true) | Look::Underlined(true)) as i32,
        &|it| matches!(it, Look::Dim(false)) as i32,
    ];
    let best = |test: &&dyn Fn(Look) -> i32| highlight.marks.iter().map(|it| test(it.1)).max();
    tests.iter().filter_map(best).sum()
}
