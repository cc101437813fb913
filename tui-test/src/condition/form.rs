//! Conditions as they are sent and written down.

use std::marker::PhantomData;
use std::{env, fmt};

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::pattern::Pattern;
use super::search::{Count, Search};
use super::{
    Condition, Node, all, any, changes, cursor_at, exited, gone, regex, selected, text, title,
};
use crate::screen::{Color, RegionForm, Style};

/// A mapping that may be written as the text of its main field alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Short<T>(pub T);

impl<T: Serialize + PartialEq + From<String>> Serialize for Short<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let fields = serde_json::to_value(&self.0).map_err(ser::Error::custom)?;
        let mut texts = (fields.as_object().into_iter())
            .flat_map(|it| it.values().filter_map(|it| it.as_str()));
        match texts.find(|it| T::from((*it).to_owned()) == self.0) {
            Some(text) => to.serialize_str(text),
            None => self.0.serialize(to),
        }
    }
}

impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + From<String>> Visitor<'de> for Either<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text or a mapping")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                Ok(text.to_owned().into())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }
        from.deserialize_any(Either(PhantomData)).map(Self)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A style that is `false` would read as "not bold", and ask for nothing.
fn only_true<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    match bool::deserialize(from)? {
        true => Ok(true),
        false => Err(de::Error::custom(
            "`false` checks nothing here; to forbid a style, put the styled text under `gone`",
        )),
    }
}

/// The variable of ours that holds a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    /// Its name.
    pub env: String,
}

impl Variable {
    /// Its text. That it is unset is for the executor to refuse: a manifest is valid without it.
    fn condition(&self) -> Condition {
        let value = env::var(&self.env).ok().filter(|it| !it.trim().is_empty());
        let search = Search::new(Pattern::text(
            value.unwrap_or_else(|| format!("${}", self.env)),
        ));
        Condition(Node::Search(Box::new(Search {
            secret: Some(self.env.clone()),
            ..search
        })))
    }
}

/// Makes a struct whose fields may all be left out, and are when they have their default.
macro_rules! sparse {
    ($(#[$meta:meta])* $name:ident { $($(#[$more:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[allow(missing_docs)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "is_default")] $(#[$more])* pub $field: $type,)*
        }
    };
}

sparse! {
    /// The written form of a [`Condition`]: one of the fields up to `title`, which are functions,
    /// and any of the later ones, which are methods.
    ConditionForm {
        text: Option<String>,
        regex: Option<String>,
        secret: Option<Variable>,
        gone: Option<Box<Short<ConditionForm>>>,
        all: Option<Vec<Short<ConditionForm>>>,
        any: Option<Vec<Short<ConditionForm>>>,
        selected: Option<String>,
        changes: Option<RegionForm>,
        exited: bool,
        cursor_at: Option<(u16, u16)>,
        title: Option<String>,
        within: Option<RegionForm>,
        count: Option<usize>,
        at_least: Option<usize>,
        nth: Option<usize>,
        fg: Option<String>,
        bg: Option<String>,
        whole_word: bool,
        ignore_case: bool,
        wrapped: bool,
        #[serde(deserialize_with = "only_true")]
        bold: bool,
        #[serde(deserialize_with = "only_true")]
        dim: bool,
        #[serde(deserialize_with = "only_true")]
        italic: bool,
        #[serde(deserialize_with = "only_true")]
        underlined: bool,
        #[serde(deserialize_with = "only_true")]
        inverse: bool,
        #[serde(deserialize_with = "only_true")]
        strikethrough: bool,
    }
}

impl From<String> for ConditionForm {
    fn from(text: String) -> Self {
        Self {
            text: Some(text),
            ..Self::default()
        }
    }
}

type Method = fn(Condition) -> Condition;

impl ConditionForm {
    /// `None` for a condition that only Rust can express.
    pub fn of(condition: &Condition) -> Option<Self> {
        let each = |parts: &[Condition]| {
            parts
                .iter()
                .map(|it| Self::of(it).map(Short))
                .collect::<Option<_>>()
        };
        let mut form = Self::default();
        match &condition.0 {
            Node::Search(search) => return Self::of_search(search),
            Node::Gone(part) => form.gone = Some(Short(Self::of(part)?).into()),
            Node::All(parts) => form.all = Some(each(parts)?),
            Node::Any(parts) => form.any = Some(each(parts)?),
            Node::Selected(row) => form.selected = Some(row.clone()),
            Node::Changes(region) => form.changes = Some(RegionForm::of(region)?),
            Node::Exited => form.exited = true,
            Node::CursorAt(at) => form.cursor_at = Some((at.row, at.col)),
            Node::Title(title) => form.title = Some(title.clone()),
            _ => return None,
        }
        Some(form)
    }

    fn of_search(search: &Search) -> Option<Self> {
        let (pattern, look) = (&search.pattern, search.look);
        let has = |flag: u8| look.attributes.flags & flag != 0;
        let (count, at_least) = match search.count {
            Count::Exactly(n) => (Some(n), None),
            Count::AtLeast(n) => (None, Some(n).filter(|it| *it != 1)),
        };
        Some(Self {
            secret: search.secret.clone().map(|env| Variable { env }),
            text: (!pattern.is_regex && search.secret.is_none()).then(|| pattern.source.clone()),
            regex: pattern.is_regex.then(|| pattern.source.clone()),
            within: Some(RegionForm::of(&search.region)?).filter(|it| !is_default(it)),
            count,
            at_least,
            nth: search.nth,
            fg: look.fg.map(|it| it.to_string()),
            bg: look.bg.map(|it| it.to_string()),
            whole_word: search.whole_word,
            ignore_case: pattern.ignores_case,
            wrapped: search.wrapped,
            bold: has(Style::BOLD),
            dim: has(Style::DIM),
            italic: has(Style::ITALIC),
            underlined: look.attributes.is_underlined(),
            inverse: has(Style::INVERSE),
            strikethrough: has(Style::STRIKETHROUGH),
            ..Self::default()
        })
    }

    /// The methods without an argument that it calls, each with its name.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, Method)> {
        let all: [(bool, &str, Method); 9] = [
            (self.whole_word, "whole_word", Condition::whole_word),
            (self.ignore_case, "ignore_case", Condition::ignore_case),
            (self.wrapped, "wrapped", Condition::wrapped),
            (self.bold, "bold", Condition::bold),
            (self.dim, "dim", Condition::dim),
            (self.italic, "italic", Condition::italic),
            (self.underlined, "underlined", Condition::underlined),
            (self.inverse, "inverse", Condition::inverse),
            (
                self.strikethrough,
                "strikethrough",
                Condition::strikethrough,
            ),
        ];
        all.into_iter().filter(|it| it.0).map(|it| (it.1, it.2))
    }

    /// The colour that `fg` or `bg` names.
    pub fn color(name: &str) -> Result<Color, String> {
        let examples = "`red`, `bright-red`, `color-208` or `\"#ff8700\"`";
        Color::named(name).ok_or_else(|| format!("{name:?} is not a colour, such as {examples}"))
    }

    /// The condition, which may still be invalid.
    pub fn condition(&self) -> Result<Condition, String> {
        let each = |parts: &Vec<Short<Self>>| {
            parts
                .iter()
                .map(|it| it.0.condition())
                .collect::<Result<Vec<_>, _>>()
        };
        let named = [
            self.text.as_ref().map(text),
            self.regex.as_ref().map(regex),
            self.secret.as_ref().map(Variable::condition),
            self.gone
                .as_ref()
                .map(|it| it.0.condition())
                .transpose()?
                .map(gone),
            self.all.as_ref().map(each).transpose()?.map(all),
            self.any.as_ref().map(each).transpose()?.map(any),
            self.selected.as_ref().map(selected),
            self.changes.as_ref().map(|it| changes(it.region())),
            self.exited.then(exited),
            self.cursor_at.map(|(row, col)| cursor_at(row, col)),
            self.title.as_ref().map(title),
        ];
        let Ok([mut it]) = <[Condition; 1]>::try_from(Vec::from_iter(named.into_iter().flatten()))
        else {
            let names = "text, regex, secret, gone, all, any, selected, changes, exited, cursor_at or title";
            return Err(format!(
                "a condition has exactly one of {names}; `all` joins several"
            ));
        };
        it = self
            .within
            .iter()
            .map(RegionForm::region)
            .fold(it, Condition::within);
        it = self.count.into_iter().fold(it, Condition::count);
        it = self.at_least.into_iter().fold(it, Condition::at_least);
        it = self.nth.into_iter().fold(it, Condition::nth);
        it = (self.fg.as_deref().map(Self::color).transpose()?.into_iter()).fold(it, Condition::fg);
        it = (self.bg.as_deref().map(Self::color).transpose()?.into_iter()).fold(it, Condition::bg);
        Ok(self.flags().fold(it, |it, (_, method)| method(it)))
    }
}

/// For `#[serde(with)]`, which keeps serde out of the public type.
pub(crate) mod written {
    use super::*;

    pub fn serialize<S: Serializer>(it: &Condition, to: S) -> Result<S::Ok, S::Error> {
        let unwritable = || ser::Error::custom(format!("{it} cannot be written down"));
        Short(ConditionForm::of(it).ok_or_else(unwritable)?).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Condition, D::Error> {
        let Short(form) = Short::<ConditionForm>::deserialize(from)?;
        form.condition().map_err(de::Error::custom)
    }
}
