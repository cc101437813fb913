//! Regions as they are sent and written down.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::anchor::Side;
use super::{Limit, Region, Span};

/// The written form of a [`Region`]: the cells that are in all that it names. Each field is the
/// function of that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct RegionForm {
    #[serde(skip_serializing_if = "Option::is_none", rename = "box")]
    pub boxed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", alias = "row")]
    pub rows: Option<Stretch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cols: Option<Stretch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_rows: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_rows: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_cols: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_cols: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_of: Option<String>,
}

/// Rows or columns, written as `3`, or as a Rust range: `2..5`, `2..=4`, `3..` or `..5`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Stretch(u32, Option<u32>);

impl TryFrom<String> for Stretch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
        let read = || {
            let Some((start, end)) = text.split_once("..") else {
                return number(&text).map(|it| Self(it, Some(it + 1)));
            };
            let start = if start.is_empty() { 0 } else { number(start)? };
            Some(match end.strip_prefix('=') {
                Some(last) => Self(start, Some(number(last)? + 1)),
                None if end.is_empty() => Self(start, None),
                None => Self(start, Some(number(end)?)),
            })
        };
        read().ok_or_else(|| format!("{text:?} is not a number from 0, or a range such as `2..5`"))
    }
}

impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(end @ 0x1_0000..) => write!(f, "{}..={}", self.0, end - 1),
            Some(end) => write!(f, "{}..{end}", self.0),
            None => write!(f, "{}..", self.0),
        }
    }
}

impl From<Stretch> for String {
    fn from(stretch: Stretch) -> Self {
        stretch.to_string()
    }
}

impl RegionForm {
    /// `None` for a region that only Rust can express.
    pub fn of(region: &Region) -> Option<Self> {
        fn set<T>(field: &mut Option<T>, value: T) -> Option<()> {
            field.replace(value).is_none().then_some(())
        }
        let mut form = Self::default();
        for limit in region.limits.iter().cloned() {
            match limit {
                Limit::Boxed(title) => set(&mut form.boxed, title),
                Limit::Rows(Span::Between(start, end)) => set(&mut form.rows, Stretch(start, end)),
                Limit::Cols(Span::Between(start, end)) => set(&mut form.cols, Stretch(start, end)),
                Limit::Rows(Span::First(n)) => set(&mut form.first_rows, n),
                Limit::Rows(Span::Last(n)) => set(&mut form.last_rows, n),
                Limit::Cols(Span::First(n)) => set(&mut form.first_cols, n),
                Limit::Cols(Span::Last(n)) => set(&mut form.last_cols, n),
                Limit::Beside(Side::Above, text) => set(&mut form.above, text),
                Limit::Beside(Side::Below, text) => set(&mut form.below, text),
                Limit::Beside(Side::Row, text) => set(&mut form.row_of, text),
                Limit::Beside(Side::Right, text) => set(&mut form.right_of, text),
            }?;
        }
        Some(form)
    }

    /// The region.
    pub fn region(&self) -> Region {
        let (form, between) = (self.clone(), |it: Stretch| Span::Between(it.0, it.1));
        let limits = [
            form.boxed.map(Limit::Boxed),
            form.rows.map(between).map(Limit::Rows),
            form.cols.map(between).map(Limit::Cols),
            form.first_rows.map(Span::First).map(Limit::Rows),
            form.last_rows.map(Span::Last).map(Limit::Rows),
            form.first_cols.map(Span::First).map(Limit::Cols),
            form.last_cols.map(Span::Last).map(Limit::Cols),
            form.above.map(|it| Limit::Beside(Side::Above, it)),
            form.below.map(|it| Limit::Beside(Side::Below, it)),
            form.row_of.map(|it| Limit::Beside(Side::Row, it)),
            form.right_of.map(|it| Limit::Beside(Side::Right, it)),
        ];
        Region {
            limits: limits.into_iter().flatten().collect(),
        }
    }
}
