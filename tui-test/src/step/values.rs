//! What the larger steps hold.
#![allow(missing_docs)]

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{form, quoted};
use crate::condition::Short;
use crate::error::{Error, Result};
use crate::input::Key;
use crate::screen::{CursorShape, Region, RegionForm};

/// A key, written as its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyName(#[serde(with = "form::named")] pub Key);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub row: String,
    /// Back and forward, in place of the arrows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<[KeyName; 2]>,
}

impl From<String> for Select {
    fn from(row: String) -> Self {
        Self { row, keys: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Short<SnapshotForm>", into = "Short<SnapshotForm>")]
pub struct Snapshot {
    pub name: String,
    pub styled: bool,
    pub within: Option<Region>,
}

impl From<String> for Snapshot {
    fn from(name: String) -> Self {
        Short(SnapshotForm::from(name)).into()
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SnapshotForm {
    name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    styled: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    within: Option<RegionForm>,
}

impl From<String> for SnapshotForm {
    fn from(name: String) -> Self {
        Self {
            name,
            styled: false,
            within: None,
        }
    }
}

impl From<Short<SnapshotForm>> for Snapshot {
    fn from(
        Short(SnapshotForm {
            name,
            styled,
            within,
        }): Short<SnapshotForm>,
    ) -> Self {
        let within = within.map(|it| it.region());
        Self {
            name,
            styled,
            within,
        }
    }
}

impl From<Snapshot> for Short<SnapshotForm> {
    fn from(
        Snapshot {
            name,
            styled,
            within,
        }: Snapshot,
    ) -> Self {
        let within = within.as_ref().and_then(RegionForm::of);
        Short(SnapshotForm {
            name,
            styled,
            within,
        })
    }
}

/// What a file or a stream must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contents {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<String>,
}

impl From<String> for Contents {
    fn from(text: String) -> Self {
        Self {
            contains: Some(text),
            ..Self::default()
        }
    }
}

impl Contents {
    pub(super) fn validate(&self) -> Result<()> {
        let is_empty = |it: &Option<String>| it.as_deref() == Some("");
        match *self == Self::default() || is_empty(&self.contains) || is_empty(&self.lacks) {
            true => Err(Error::new(
                "this checks nothing: give `contains`, `lacks` or `equals` some text",
            )),
            false => Ok(()),
        }
    }

    pub(crate) fn hold_of(&self, text: &str) -> bool {
        self.contains.as_ref().is_none_or(|it| text.contains(it))
            && self.lacks.as_ref().is_none_or(|it| !text.contains(it))
            && self.equals.as_ref().is_none_or(|it| text == it)
    }
}

/// Reads after "the file `a`".
impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = [
            ("to contain", &self.contains),
            ("to lack", &self.lacks),
            ("to be", &self.equals),
        ];
        let given = all
            .iter()
            .filter_map(|(verb, it)| Some(format!("{verb} {}", quoted(it.as_ref()?))));
        f.write_str(&Vec::from_iter(given).join(" and "))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileCheck {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equals: Option<String>,
    /// It must not exist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
}

impl From<String> for FileCheck {
    fn from(path: String) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }
}

impl FileCheck {
    /// `None` if it is only about whether the file exists.
    pub fn contents(&self) -> Option<Contents> {
        let Self {
            contains,
            lacks,
            equals,
            ..
        } = self.clone();
        Some(Contents {
            contains,
            lacks,
            equals,
        })
        .filter(|it| *it != Contents::default())
    }

    /// Whether it could hold only because the program has yet to write.
    pub fn may_be_early(&self) -> bool {
        self.absent || self.lacks.is_some() || self.equals.is_some()
    }

    pub(super) fn validate(&self) -> Result<()> {
        match self.contents() {
            _ if self.path.trim().is_empty() => Err(Error::new("the file's path is blank")),
            Some(_) if self.absent => {
                Err(Error::new("a file that is absent has no contents to check"))
            }
            contents => contents.map_or(Ok(()), |it| it.validate()),
        }
    }
}

impl fmt::Display for FileCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the file `{}`", self.path)?;
        match self.contents() {
            Some(contents) => write!(f, " {contents}"),
            None => f.write_str(if self.absent { " to be absent" } else { "" }),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModeCheck {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub echo: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<ShapeName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShapeName {
    Block,
    Underline,
    Bar,
}

impl From<CursorShape> for ShapeName {
    fn from(shape: CursorShape) -> Self {
        match shape {
            CursorShape::Block => Self::Block,
            CursorShape::Underline => Self::Underline,
            CursorShape::Bar => Self::Bar,
        }
    }
}
