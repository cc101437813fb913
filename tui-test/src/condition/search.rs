//! A text or regex condition, and the cells that match it.

use std::iter;

use super::haystack::{Haystack, Layout, flows_on, is_blank};
use super::pattern::Pattern;
use crate::screen::{Area, Cell, Color, Position, Region, Screen, Style, label_continues, shown};

#[derive(Clone)]
pub(super) struct Search {
    pub(super) pattern: Pattern,
    pub(super) region: Region,
    pub(super) count: Count,
    pub(super) nth: Option<usize>,
    pub(super) whole_word: bool,
    pub(super) wrapped: bool,
    pub(super) look: Look,
    /// The variable that the text came from, if it is a secret.
    pub(super) secret: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Count {
    AtLeast(usize),
    Exactly(usize),
}

/// What the style of a match must include.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Look {
    pub(super) fg: Option<Color>,
    pub(super) bg: Option<Color>,
    /// Its colours are not used.
    pub(super) attributes: Style,
}

impl Look {
    fn admits(&self, style: Style) -> bool {
        style.flags & self.attributes.flags == self.attributes.flags
            && (style.is_underlined() || !self.attributes.is_underlined())
            && self.fg.is_none_or(|fg| fg == style.fg())
            && self.bg.is_none_or(|bg| bg == style.bg())
    }

    /// The first cell of a match in the wrong style. Programs often skip the blanks between words
    /// instead of drawing them, so those count only in a match that has nothing else.
    pub(super) fn misfit<'a>(&self, screen: &'a Screen, found: &'a [Position]) -> Option<Cell<'a>> {
        let is_blank = |cell: &Cell<'_>| is_blank(shown(*cell));
        let all_blank = cells(screen, found).all(|cell| is_blank(&cell));
        cells(screen, found).find(|c| (all_blank || !is_blank(c)) && !self.admits(c.style()))
    }
}

/// A search for one byte is compiled into the standard library, and so is quick in a debug build too.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    let (all, wanted) = (text.as_bytes(), word.as_bytes());
    all.len() >= wanted.len()
        && wanted.first().is_none_or(|it| all.contains(it))
        && wanted.last().is_none_or(|it| all.contains(it))
        && text.contains(word)
}

impl Search {
    pub(super) fn new(pattern: Pattern) -> Search {
        Search {
            pattern,
            region: Region::all(),
            count: Count::AtLeast(1),
            nth: None,
            whole_word: false,
            wrapped: false,
            look: Look::default(),
            secret: None,
        }
    }

    pub(super) fn problem(&self) -> Option<String> {
        if self.count == Count::AtLeast(0) {
            return Some("at_least(0) always holds".into());
        }
        if self.nth.is_some() && self.count != Count::AtLeast(1) {
            return Some("nth() picks one match, so it cannot be counted".into());
        }
        if self.wrapped && self.pattern.is_regex {
            return Some(r"wrapped() does not apply to a regex; put \s* where rows may end".into());
        }
        let region = || super::empty_region(&self.region);
        self.pattern.problem().or_else(region)
    }

    /// Whether the search cares where its match is or how it looks.
    pub(super) fn is_placed(&self) -> bool {
        !self.region.is_all() || self.look != Look::default() || self.nth.is_some()
    }

    pub(super) fn layout(&self) -> Layout {
        Layout {
            rejoined: self.wrapped,
            ..self.pattern.layout()
        }
    }

    /// The cells of the first `limit` matches in `area`. Echo is part of one only `with_echo`.
    pub(super) fn find(
        &self,
        screen: &Screen,
        area: &Area,
        with_echo: bool,
        limit: usize,
    ) -> Vec<Vec<Position>> {
        let Some(index) = self.nth else {
            return self.find_all(screen, area, with_echo, limit);
        };
        let found = self.find_all(screen, area, with_echo, index.saturating_add(1));
        found.into_iter().skip(index).collect()
    }

    /// The same, whatever `nth` says.
    pub(super) fn find_all(
        &self,
        screen: &Screen,
        area: &Area,
        with_echo: bool,
        limit: usize,
    ) -> Vec<Vec<Position>> {
        let mut found = Vec::new();
        let mut search = |area: &Area| {
            let hay = Haystack::new(screen, area, self.layout());
            let matches = self.candidates(&hay, |at| self.accepts(screen, at, with_echo));
            let wanted = matches.take(limit - found.len());
            found.extend(wanted.map(|at| with_second_halves(screen, at)));
            found.len() == limit
        };
        let Some(words) = self.pattern.words().filter(|_| !self.wrapped) else {
            search(area);
            return found;
        };
        // This runs after every read, so cells are read only in lines whose text is promising.
        let has_words = |text: &str| words.iter().all(|word| has_word(text, word));
        let (mut first, least) = (area.rows.start, words.first().map_or(0, String::len));
        for last in area.rows.clone() {
            if flows_on(screen, area, last) {
                continue;
            }
            let rows = first..last + 1;
            let promising = if first == last {
                let row = screen.row_str(last);
                row.len() >= least && has_words(row)
            } else {
                let line: String = rows.clone().map(|row| screen.row_str(row)).collect();
                has_words(&line)
            };
            let cols = area.cols.clone();
            if promising && search(&Area { rows, cols }) {
                break;
            }
            first = last + 1;
        }
        found
    }

    /// The matches in `hay` that `accept` lets through, none overlapping.
    pub(super) fn candidates(
        &self,
        hay: &Haystack,
        accept: impl Fn(&[Position]) -> bool,
    ) -> impl Iterator<Item = Vec<Position>> {
        let mut from = 0;
        iter::from_fn(move || {
            loop {
                let bytes = self.pattern.find_at(&hay.text, from)?;
                let one_on = bytes.start + hay.text[bytes.start..].chars().next()?.len_utf8();
                let at = hay.positions(&bytes);
                let whole = self.pattern.is_regex || !hay.splits_a_cell(&bytes);
                if !bytes.is_empty() && !at.is_empty() && whole && accept(&at) {
                    from = bytes.end;
                    return Some(at);
                }
                // Retrying a regex inside its own match could take quadratic time.
                from = one_on.max(if self.pattern.is_regex { bytes.end } else { 0 });
            }
        })
    }

    fn accepts(&self, screen: &Screen, at: &[Position], with_echo: bool) -> bool {
        (with_echo || !has_echo(screen, at))
            && (self.look == Look::default() || self.look.misfit(screen, at).is_none())
            && (!self.whole_word || is_whole_word(screen, at))
    }
}

fn cells<'a>(screen: &'a Screen, at: &'a [Position]) -> impl Iterator<Item = Cell<'a>> {
    at.iter().filter_map(|at| screen.cell(at.row, at.col))
}

pub(super) fn has_echo(screen: &Screen, at: &[Position]) -> bool {
    cells(screen, at).any(|cell| cell.is_echo())
}

fn with_second_halves(screen: &Screen, firsts: Vec<Position>) -> Vec<Position> {
    let mut all = Vec::with_capacity(firsts.len());
    for (at, cell) in firsts.iter().zip(cells(screen, &firsts)) {
        all.push(*at);
        if cell.width() == 2 {
            all.push(Position::new(at.row, at.col + 1));
        }
    }
    all
}

/// Looks at the screen and not the region, which may cut a longer word short.
fn is_whole_word(screen: &Screen, at: &[Position]) -> bool {
    let last_col = screen.cols() - 1;
    let back = |at: &Position| match (at.row, at.col) {
        (row, col @ 1..) => Some(Position::new(row, col - 1)),
        (row @ 1.., _) if screen.is_wrapped(row - 1) => Some(Position::new(row - 1, last_col)),
        _ => None,
    };
    let on = |at: &Position| match (at.row, at.col) {
        (row, col) if col < last_col => Some(Position::new(row, col + 1)),
        (row, _) => screen.is_wrapped(row).then(|| Position::new(row + 1, 0)),
    };
    let continues = |edge: Option<&Position>, step: &dyn Fn(&Position) -> Option<Position>| {
        let mut chars = iter::successors(edge.copied(), step)
            .filter_map(|at| shown(screen.cell(at.row, at.col)?).chars().next());
        label_continues(chars.next(), chars)
    };
    !continues(at.first(), &back) && !continues(at.last(), &on)
}
