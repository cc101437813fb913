//! Conditions as they are sent and written down.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Condition, Node, gone, regex, text};

/// The written form of a [`Condition`].
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConditionForm {
    /// [`regex()`].
    Regex(String),
    /// [`gone`].
    Gone(Box<ConditionForm>),
    /// [`text`], as a bare string.
    #[serde(untagged)]
    Text(String),
}

impl ConditionForm {
    /// `None` for a condition that only Rust can express.
    pub fn of(condition: &Condition) -> Option<Self> {
        match &condition.0 {
            Node::Search(search) if search.is_plain() => Some(match search.pattern.is_regex {
                true => Self::Regex(search.pattern.source.clone()),
                false => Self::Text(search.pattern.source.clone()),
            }),
            Node::Gone(part) => Some(Self::Gone(Self::of(part)?.into())),
            _ => None,
        }
    }

    fn condition(self) -> Condition {
        match self {
            Self::Text(literal) => text(literal),
            Self::Regex(pattern) => regex(pattern),
            Self::Gone(part) => gone(part.condition()),
        }
    }

    /// For `#[serde(with)]`, which keeps serde out of the public type.
    pub(crate) fn serialize<S: Serializer>(it: &Condition, to: S) -> Result<S::Ok, S::Error> {
        let unwritable = || serde::ser::Error::custom(format!("{it} cannot be written down"));
        Serialize::serialize(&Self::of(it).ok_or_else(unwritable)?, to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Condition, D::Error> {
        <Self as Deserialize>::deserialize(from).map(Self::condition)
    }
}
