//! Parts of a screen, described so that they follow its size and its boxes.

mod anchor;
mod form;

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

pub use form::RegionForm;

use super::{Position, Screen, boxes};
use anchor::Side;

/// One for each row of the tallest screen.
const MAX_AREAS: usize = 1000;

/// A rectangle of the screen. It is worked out anew for each screen, so `Region::last_rows(1)`
/// is still the last row after a resize, and `Region::boxed("Files")` follows its box.
///
/// Rows and columns count from 0. The part of a region beyond the screen is left out.
///
/// ```
/// use tui_test::Region;
///
/// let corner = Region::last_rows(2).intersect(Region::cols(..20));
/// assert_eq!(corner.to_string(), "the last 2 rows, columns 0 to 19");
/// ```
#[derive(Clone, Debug)]
pub struct Region {
    /// The region is what they have in common, so none is the whole screen.
    limits: Vec<Limit>,
}

#[derive(Clone, Debug)]
enum Limit {
    Rows(Span),
    Cols(Span),
    Boxed(String),
    Beside(Side, String),
}

#[derive(Clone, Copy, Debug)]
enum Span {
    /// The end is exclusive.
    Between(u32, Option<u32>),
    First(u16),
    Last(u16),
}

/// A region's cells on one screen. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) rows: Range<u16>,
    pub(crate) cols: Range<u16>,
}

/// Why a region has no cells on some screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Missing<'a> {
    NoBox(&'a str),
    NoText(&'a str),
    /// The text that it goes by is in several places.
    Ambiguous(&'a str),
    OffScreen,
}

impl Area {
    pub(crate) fn of(screen: &Screen) -> Area {
        Area {
            rows: 0..screen.rows(),
            cols: 0..screen.cols(),
        }
    }

    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        let cells = |row| self.cols.clone().map(move |col| Position::new(row, col));
        self.rows.clone().flat_map(cells)
    }

    pub(crate) fn contains(&self, at: Position) -> bool {
        self.rows.contains(&at.row) && self.cols.contains(&at.col)
    }
}

impl Region {
    fn of(limit: Limit) -> Region {
        Region {
            limits: vec![limit],
        }
    }

    /// The whole screen.
    pub fn all() -> Region {
        Region { limits: Vec::new() }
    }

    /// One row.
    pub fn row(row: u16) -> Region {
        Region::rows(row..=row)
    }

    /// These rows, such as `2..5` or `3..`.
    pub fn rows(rows: impl RangeBounds<u16>) -> Region {
        Region::of(Limit::Rows(Span::new(rows)))
    }

    /// These columns of every row.
    pub fn cols(cols: impl RangeBounds<u16>) -> Region {
        Region::of(Limit::Cols(Span::new(cols)))
    }

    /// These columns of these rows.
    pub fn rect(rows: impl RangeBounds<u16>, cols: impl RangeBounds<u16>) -> Region {
        Region::rows(rows).intersect(Region::cols(cols))
    }

    /// The top `n` rows.
    pub fn first_rows(n: u16) -> Region {
        Region::of(Limit::Rows(Span::First(n)))
    }

    /// The bottom `n` rows of the screen, blank or not.
    pub fn last_rows(n: u16) -> Region {
        Region::of(Limit::Rows(Span::Last(n)))
    }

    /// The `n` columns at the left.
    pub fn first_cols(n: u16) -> Region {
        Region::of(Limit::Cols(Span::First(n)))
    }

    /// The `n` columns at the right.
    pub fn last_cols(n: u16) -> Region {
        Region::of(Limit::Cols(Span::Last(n)))
    }

    /// The inside of the drawn box that has `title` in its top edge, as a whole label: `alpha`
    /// finds `alpha (3)` but not `alpha2`. Among several, an exact title wins, then the first.
    ///
    /// If no box has it, a pane with only a top border will do: that reaches down to the next line.
    ///
    /// ```
    /// # use tui_test::{Region, text};
    /// # let mut term = tui_test::Fixture::new().command(["printf", "Log──────\\nsaved"]).launch().unwrap();
    /// term.wait_for(text("saved").within(Region::boxed("Log")));
    /// ```
    pub fn boxed(title: impl Into<String>) -> Region {
        Region::of(Limit::Boxed(title.into()))
    }

    /// The row that has this text.
    ///
    /// It must be there as whole words, and a whole cell of a table wins over those. If several
    /// places remain, a check must be true of each. To look in one pane only, [`intersect`](Self::intersect) with it.
    ///
    /// ```
    /// # use tui_test::{Region, text};
    /// # let mut term = tui_test::Fixture::new().command(["printf", "Lunch    now\\nInvoice  3 min ago"]).launch().unwrap();
    /// term.wait_for(text("3 min ago").within(Region::row_of("Invoice")));
    /// ```
    pub fn row_of(text: impl Into<String>) -> Region {
        Region::of(Limit::Beside(Side::Row, text.into()))
    }

    /// All rows above this text, which is found as for [`row_of`](Self::row_of).
    pub fn above(text: impl Into<String>) -> Region {
        Region::of(Limit::Beside(Side::Above, text.into()))
    }

    /// All rows below this text, which is found as for [`row_of`](Self::row_of).
    ///
    /// ```
    /// # use tui_test::{Region, text};
    /// # let mut term = tui_test::Fixture::new().command(["printf", "Staged\\na.txt\\nUntracked\\nb.txt"]).launch().unwrap();
    /// term.wait_for(text("a.txt").within(Region::below("Staged").intersect(Region::above("Untracked"))));
    /// ```
    pub fn below(text: impl Into<String>) -> Region {
        Region::of(Limit::Beside(Side::Below, text.into()))
    }

    /// The rest of the row after this text, which is found as for [`row_of`](Self::row_of).
    ///
    /// ```
    /// # use tui_test::Region;
    /// # let mut term = tui_test::Fixture::new().command(["printf", "Total: 42"]).launch().unwrap();
    /// assert_eq!(term.screen().text_in(&Region::right_of("Total:")).trim(), "42");
    /// ```
    pub fn right_of(text: impl Into<String>) -> Region {
        Region::of(Limit::Beside(Side::Right, text.into()))
    }

    /// The cells that are in both regions.
    ///
    /// ```
    /// # use tui_test::Region;
    /// let first_mail = Region::boxed("Inbox").intersect(Region::row_of("Invoice"));
    /// ```
    #[must_use]
    pub fn intersect(mut self, other: Region) -> Region {
        self.limits.extend(other.limits);
        self
    }

    /// The rows and the columns that the region has on this screen, unless it has none.
    pub fn bounds(&self, screen: &Screen) -> Option<(Range<u16>, Range<u16>)> {
        self.resolve(screen).ok().map(|area| (area.rows, area.cols))
    }

    /// How many columns it has at most, whatever is drawn. `None` if it may have whole rows, in
    /// which text wraps.
    pub(crate) fn fixed_width(&self, screen: &Screen) -> Option<usize> {
        let mut cols = 0..screen.cols();
        for limit in &self.limits {
            if let Limit::Cols(span) = limit {
                narrow(&mut cols, span.on(screen.cols()));
            }
        }
        (cols != (0..screen.cols())).then(|| cols.len())
    }

    pub(crate) fn is_all(&self) -> bool {
        self.limits.is_empty()
    }

    /// Whether it has no cell on a screen of any size.
    pub(crate) fn is_empty(&self) -> bool {
        let (mut rows, mut cols) = (0..u16::MAX, 0..u16::MAX);
        for limit in &self.limits {
            match limit {
                Limit::Boxed(it) | Limit::Beside(_, it) if it.trim().is_empty() => return true,
                Limit::Boxed(_)
                | Limit::Beside(..)
                | Limit::Rows(Span::Last(1..))
                | Limit::Cols(Span::Last(1..)) => {}
                Limit::Rows(span) => narrow(&mut rows, span.on(u16::MAX)),
                Limit::Cols(span) => narrow(&mut cols, span.on(u16::MAX)),
            }
        }
        rows.is_empty() || cols.is_empty()
    }

    pub(crate) fn resolve(&self, screen: &Screen) -> Result<Area, Missing<'_>> {
        let mut areas = self.areas(screen)?;
        match areas.len() {
            1 => Ok(areas.remove(0)),
            _ => Err(Missing::Ambiguous(
                self.anchors().next().map_or("", |it| it.1),
            )),
        }
    }

    fn anchors(&self) -> impl Iterator<Item = (Side, &str)> {
        self.limits.iter().filter_map(|limit| match limit {
            Limit::Beside(side, text) => Some((*side, text.as_str())),
            _ => None,
        })
    }

    /// Each area that it may mean: one, unless it goes by a text that is in several places.
    pub(crate) fn areas(&self, screen: &Screen) -> Result<Vec<Area>, Missing<'_>> {
        let mut areas = vec![self.frame(screen)?];
        for (side, text) in self.anchors() {
            let each = areas.iter().flat_map(|area| side.of(text, screen, area));
            areas = each.take(MAX_AREAS).collect();
            if areas.is_empty() {
                return Err(Missing::NoText(text));
            }
        }
        areas.retain(|it| !it.rows.is_empty() && !it.cols.is_empty());
        Some(areas)
            .filter(|it| !it.is_empty())
            .ok_or(Missing::OffScreen)
    }

    /// The area in which its texts are sought.
    fn frame(&self, screen: &Screen) -> Result<Area, Missing<'_>> {
        let mut area = Area::of(screen);
        let mut missing = None;
        for limit in &self.limits {
            match limit {
                Limit::Rows(span) => narrow(&mut area.rows, span.on(screen.rows())),
                Limit::Cols(span) => narrow(&mut area.cols, span.on(screen.cols())),
                Limit::Boxed(title) => match boxes::titled(screen, title) {
                    Some(inside) => {
                        narrow(&mut area.rows, inside.rows);
                        narrow(&mut area.cols, inside.cols);
                    }
                    None => missing = Some(Missing::NoBox(title)),
                },
                Limit::Beside(..) => {}
            }
        }
        if area.rows.is_empty() || area.cols.is_empty() {
            return Err(Missing::OffScreen);
        }
        missing.map_or(Ok(area), Err)
    }
}

fn narrow(range: &mut Range<u16>, to: Range<u16>) {
    *range = range.start.max(to.start)..range.end.min(to.end);
}

impl Span {
    fn new(range: impl RangeBounds<u16>) -> Span {
        let start = match range.start_bound() {
            Bound::Included(n) => u32::from(*n),
            Bound::Excluded(n) => u32::from(*n) + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(n) => Some(u32::from(*n) + 1),
            Bound::Excluded(n) => Some(u32::from(*n)),
            Bound::Unbounded => None,
        };
        Span::Between(start, end)
    }

    fn on(self, size: u16) -> Range<u16> {
        let clamp = |n: u32| n.min(size.into()) as u16;
        match self {
            Span::Between(start, end) => clamp(start)..end.map_or(size, clamp),
            Span::First(n) => 0..n.min(size),
            Span::Last(n) => size.saturating_sub(n)..size,
        }
    }

    fn describe(self, noun: &str) -> String {
        match self {
            Span::First(1) => format!("the first {noun}"),
            Span::Last(1) => format!("the last {noun}"),
            Span::First(n) => format!("the first {n} {noun}s"),
            Span::Last(n) => format!("the last {n} {noun}s"),
            Span::Between(0, None) => format!("all {noun}s"),
            Span::Between(start, None) => format!("the {noun}s from {start} on"),
            Span::Between(start, Some(end)) if end <= start => format!("{noun}s {start}..{end}"),
            Span::Between(start, Some(end)) if end == start + 1 => format!("{noun} {start}"),
            Span::Between(start, Some(end)) => format!("{noun}s {start} to {}", end - 1),
        }
    }
}

/// Reads after "in": `the last row`, `rows 2 to 4, columns 0 to 19`.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_all() {
            return f.write_str("the screen");
        }
        let parts = self.limits.iter().map(|limit| match limit {
            Limit::Rows(span) => span.describe("row"),
            Limit::Cols(span) => span.describe("column"),
            Limit::Boxed(title) => format!("the box titled {title:?}"),
            Limit::Beside(side, text) => format!("{} {text:?}", side.words()),
        });
        f.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}

impl Screen {
    /// Like [`text`](Screen::text), for one region. It is empty if the region is not on the screen.
    /// A wide character belongs to the region that has its first half.
    pub fn text_in(&self, region: &Region) -> String {
        let Ok(area) = region.resolve(self) else {
            return String::new();
        };
        let mut text = String::new();
        for row in area.rows {
            text += self.text_of(row, area.cols.clone()).trim_end_matches(' ');
            text.push('\n');
        }
        text.truncate(text.trim_end_matches('\n').len());
        text
    }

    /// What can be read in these cells of one row, blanks included.
    pub(crate) fn text_of(&self, row: u16, cols: Range<u16>) -> String {
        let end = cols.end.min(self.cols);
        let cols = usize::from(cols.start.min(end))..usize::from(end);
        let line = self.lines.get(usize::from(row));
        line.map_or(String::new(), |line| line.text_of(cols))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_resolve_against_each_screen() {
        let screen = Screen::from_text(10, 4, "");
        for (region, name, bounds) in [
            (Region::all(), "the screen", Some((0..4, 0..10))),
            (Region::row(1), "row 1", Some((1..2, 0..10))),
            (Region::rows(2..), "the rows from 2 on", Some((2..4, 0..10))),
            (Region::cols(8..=20), "columns 8 to 20", Some((0..4, 8..10))),
            (Region::last_rows(1), "the last row", Some((3..4, 0..10))),
            (
                Region::last_cols(99),
                "the last 99 columns",
                Some((0..4, 0..10)),
            ),
            (
                Region::first_rows(2),
                "the first 2 rows",
                Some((0..2, 0..10)),
            ),
            (
                Region::first_cols(1),
                "the first column",
                Some((0..4, 0..1)),
            ),
            (Region::rect(4..6, 0..1), "rows 4 to 5, column 0", None),
            (Region::row(u16::MAX), "row 65535", None),
            (Region::boxed("a"), "the box titled \"a\"", None),
        ] {
            assert_eq!(region.to_string(), name);
            assert_eq!(region.bounds(&screen), bounds, "{name}");
        }
    }

    #[test]
    fn a_region_can_go_by_a_text() {
        let screen = Screen::from_text(20, 4, "plum jam  1\n日本 plum  2\nplum  3 │ fig\nfig   4");
        let left = || Region::first_cols(8);
        for (region, bounds) in [
            (Region::row_of("plum"), Some((2..3, 0..20))),
            (Region::row_of("ja"), None),
            (Region::above("plum"), Some((0..2, 0..20))),
            (Region::below("plum"), Some((3..4, 0..20))),
            (Region::right_of("日本"), Some((1..2, 4..20))),
            (Region::row_of("fig"), None),
            (Region::row_of("fig").intersect(left()), Some((3..4, 0..8))),
            (Region::above("jam"), None),
            (Region::row_of("pear"), None),
        ] {
            assert_eq!(region.bounds(&screen), bounds, "{region}");
        }
    }

    #[test]
    fn a_pane_may_have_only_a_top_border() {
        let inside = |art, title| Region::boxed(title).bounds(&Screen::from_text(24, 6, art));
        let stacked = "Files──────────────── 3─\na\nb\n─ Log ──────────────────\nc";
        assert_eq!(inside(stacked, "Files"), Some((1..3, 0..24)));
        assert_eq!(inside(stacked, "Log"), Some((4..6, 0..24)));
        for beside in ["Left────────Right───────", "────Left───────Right────"]
        {
            assert_eq!(inside(beside, "Left"), Some((1..6, 0..12)));
            assert_eq!(inside(beside, "Right"), Some((1..6, 12..24)));
        }
        for no_pane in [
            "Files ─ 3",
            "Files\n──────",
            "└Files──────┘",
            "Files  ──────",
        ] {
            assert_eq!(inside(no_pane, "Files"), None, "{no_pane}");
        }
    }

    #[test]
    fn a_wide_character_goes_with_its_first_half() {
        let screen = Screen::from_text(10, 4, "a日本\n\nxy z");
        assert_eq!(screen.text_in(&Region::cols(..2)), "a日\n\nxy");
        assert_eq!(screen.text_in(&Region::cols(2..)), "本\n\n z");
        assert_eq!(screen.text_in(&Region::row(9)), "");
    }
}
