//! Reads the serde form of a step or a condition from YAML, and knows the place of a mistake.

use std::fmt::{self, Display};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use tui_test_yaml::{Node, Place, Value};

use super::problem::Code;
use super::reader::{NEEDS_QUOTES, Reader, found, nearest};

/// Variants that only `drive` makes.
const INTERNAL: [&str; 1] = ["concealed"];

/// The message, and the fix.
pub(super) const WRITTEN_SECRET: (&str, &str) = (
    "a secret comes from a variable, and is not written in the manifest",
    "write `secret: { env: NAME }`",
);

impl Reader {
    /// A value in its serde form.
    pub(super) fn read<T: DeserializeOwned>(&mut self, node: &Node) -> Option<T> {
        self.accept(node.place, T::deserialize(Form(node)))
    }

    /// An enum, from the name of its variant and that variant's value.
    pub(super) fn read_variant<T: DeserializeOwned>(
        &mut self,
        (name, place, value): (&str, Place, Option<&Node>),
    ) -> Option<T> {
        let variant = de::value::EnumAccessDeserializer::new(Variant { name, place, value });
        self.accept(value.map_or(place, |it| it.place), T::deserialize(variant))
    }

    fn accept<T>(&mut self, place: Place, read: Result<T, Mistake>) -> Option<T> {
        let refuse =
            |it: Mistake| self.refuse(it.code, it.place.unwrap_or(place), it.message, it.fix);
        read.map_err(refuse).ok()
    }
}

#[derive(Debug)]
struct Mistake {
    code: Code,
    /// Set by the innermost value that it passes through.
    place: Option<Place>,
    message: String,
    fix: String,
}

impl Mistake {
    fn new(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            code,
            place: None,
            message: message.into(),
            fix: fix.into(),
        }
    }

    fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    fn unknown(message: String, word: &str, known: &[&str]) -> Self {
        let known = Vec::from_iter(known.iter().copied().filter(|it| !INTERNAL.contains(it)));
        let fix = match nearest(usual_name(word), known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("choose from: {}", known.join(", ")),
        };
        Self::new(Code::UnknownKey, message, fix)
    }
}

/// Our word for what other tools, and the Rust methods, call otherwise.
pub(super) fn usual_name(word: &str) -> &str {
    match word {
        "expect" | "wait_for" | "wait_gone" | "see" | "sleep" => "wait",
        "input" | "send" => "keys",
        "type_text" | "write" => "type",
        "submit_line" | "send_line" => "submit",
        "assert_restored" => "restored",
        "type_secret" | "password" => "secret",
        "not" | "absent" => "gone",
        "boxed" | "pane" => "box",
        "region" | "in" => "within",
        "SIGINT" | "INT" => "interrupt",
        "SIGTERM" | "TERM" => "terminate",
        "SIGHUP" | "HUP" => "hangup",
        other => other,
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    /// Ours read "what is wrong; what to do", or "what is wrong: did you mean…".
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        let suggests = message
            .rsplit_once(": ")
            .filter(|it| it.1.starts_with("did you mean"));
        let (message, fix) =
            (suggests.or(message.rsplit_once("; "))).unwrap_or((&message, "correct this value"));
        Self::new(Code::BadValue, message, fix)
    }

    fn invalid_type(found: de::Unexpected<'_>, wanted: &dyn de::Expected) -> Self {
        let (found, fix) = match found {
            de::Unexpected::Seq => (
                "a list".into(),
                "put text that starts with `[` in quotes; join conditions with `all: [..]` or `any: [..]`",
            ),
            other => (other.to_string(), NEEDS_QUOTES),
        };
        Self::new(
            Code::BadValue,
            format!("expected {wanted}, not {found}"),
            fix,
        )
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let what = if known.contains(&"until") {
            "a step"
        } else {
            "one of the choices here"
        };
        Self::unknown(format!("`{name}` is not {what}"), name, known)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(format!("there is no key `{name}` here"), name, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Code::MissingKey, format!("this has no `{name}`"), "add it")
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(
            Code::RepeatedKey,
            format!("`{name}` is given twice"),
            "keep one",
        )
    }
}

/// A scalar is text, unless a number or a flag is asked for.
#[derive(Clone, Copy)]
struct Form<'a>(&'a Node);

impl Form<'_> {
    fn wrong(self, wanted: &str, fix: impl Into<String>) -> Mistake {
        let message = format!("expected {wanted}, not {}", found(self.0));
        Mistake::new(Code::BadValue, message, fix).at(self.0.place)
    }

    fn number<T: std::str::FromStr>(self, most: impl Display) -> Result<T, Mistake> {
        let number = self.0.text().and_then(|it| it.trim().parse().ok());
        number.ok_or_else(|| self.wrong("a whole number", format!("write one from 0 to {most}")))
    }
}

/// What YAML 1.1 and 1.2 have for true and false.
pub(super) fn flag_of(node: &Node) -> Option<bool> {
    match &*node.text()?.to_lowercase() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn seed<'de, S: DeserializeSeed<'de>>(seed: S, node: &Node) -> Result<S::Value, Mistake> {
    seed.deserialize(Form(node)).map_err(|it| it.at(node.place))
}

impl<'de> de::Deserializer<'de> for Form<'_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.0.value {
            Value::Scalar(text, _) if !self.0.is_bare(&[""]) => visitor.visit_str(text),
            Value::List(items) => visitor.visit_seq(Items(items.iter())),
            // The second would replace the first.
            Value::Map(_) if self.0.get("count").and(self.0.get("at_least")).is_some() => {
                let message = "this has both `count` and `at_least`";
                Err(Mistake::new(Code::RepeatedKey, message, "keep one"))
            }
            Value::Map(_) => visitor.visit_map(Entries(
                self.0.entries().unwrap_or_default().into_iter(),
                self.0,
            )),
            _ => Err(self.wrong("a value", NEEDS_QUOTES)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0.text() {
            Some(_) => self.deserialize_any(visitor),
            None => Err(self.wrong("text", NEEDS_QUOTES)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_bool(
            flag_of(self.0).ok_or_else(|| self.wrong("true or false", "write one of the two"))?,
        )
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_u16(self.number(u16::MAX)?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_u32(self.number(u32::MAX)?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_u32(visitor)
    }

    /// A key with no value is a mistake: taking it for absent would drop a check.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.0.items() {
            Some(_) => self.deserialize_any(visitor),
            None => Err(self.wrong("a list", "write it as `[one, two]`")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.0.items().filter(|it| it.len() == length) {
            Some(_) => self.deserialize_any(visitor),
            None => Err(self.wrong(&format!("a list of {length}"), "write it as `[one, two]`")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.0.value {
            Value::Map(_) => self.deserialize_any(visitor),
            _ => Err(self.wrong("a mapping", format!("its keys are {}", fields.join(", ")))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let (key, value) = match self.0.entries().as_deref() {
            Some(&[(key, value)]) => (key, Some(value)),
            _ => (self.0, None),
        };
        let wrong = || self.wrong("one choice", format!("choose from: {}", names.join(", ")));
        visitor.visit_enum(Variant {
            name: key.text().ok_or_else(wrong)?,
            place: key.place,
            value,
        })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 f32 f64 char str bytes byte_buf unit unit_struct tuple_struct map identifier ignored_any
    }
}

struct Items<'a>(std::slice::Iter<'a, std::rc::Rc<Node>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        item: S,
    ) -> Result<Option<S::Value>, Mistake> {
        self.0.next().map(|node| seed(item, node)).transpose()
    }
}

/// The entries that are left, and the value of the last key.
struct Entries<'a>(std::vec::IntoIter<(&'a Node, &'a Node)>, &'a Node);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        key: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some((name, value)) = self.0.next() else {
            return Ok(None);
        };
        self.1 = value;
        match name.text() {
            Some("secret") if value.get("env").is_none() => {
                let (message, fix) = WRITTEN_SECRET;
                return Err(Mistake::new(Code::WrittenSecret, message, fix).at(value.place));
            }
            // It would read as "still running", and ask for nothing.
            Some("exited") if flag_of(value) == Some(false) => {
                let fix = "for a program that still runs, write `gone: { exited: true }`";
                return Err(Form(value).wrong("true", fix));
            }
            _ => {}
        }
        // YAML reads `{ text: Hello, Ada }` with a key `Ada`.
        seed(key, name)
            .map(Some)
            .map_err(|it| match value.is_bare(&[""]) {
                true => Mistake {
                    fix: AFTER_A_COMMA.into(),
                    ..it
                },
                false => it,
            })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, value: S) -> Result<S::Value, Mistake> {
        seed(value, self.1)
    }
}

/// For a key with no value.
pub(super) const AFTER_A_COMMA: &str = "inside `{ }`, put quotes around text that has a comma";

#[derive(Clone, Copy)]
struct Variant<'a> {
    name: &'a str,
    place: Place,
    value: Option<&'a Node>,
}

impl<'a> Variant<'a> {
    fn value(self) -> Result<&'a Node, Mistake> {
        let (message, fix) = (
            format!("`{}` needs a value", self.name),
            format!("write `{}: VALUE`", self.name),
        );
        self.value
            .ok_or_else(|| Mistake::new(Code::BadValue, message, fix).at(self.place))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, name: S) -> Result<(S::Value, Self), Mistake> {
        let name = match INTERNAL.contains(&self.name) {
            true => Err(Mistake::unknown(
                format!("`{}` is not a step", self.name),
                "secret",
                &["secret"],
            )),
            false => name.deserialize(StrDeserializer::<Mistake>::new(self.name)),
        };
        Ok((name.map_err(|it| it.at(self.place))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Mistake;

    /// As a key, which it must be to have `until` or `timeout` beside it, it takes `true`.
    fn unit_variant(self) -> Result<(), Mistake> {
        match self
            .value
            .filter(|it| !it.is_null() && flag_of(it) != Some(true))
        {
            Some(value) => Err(Form(value).wrong("no value", format!("write `- {}`", self.name))),
            None => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, value: S) -> Result<S::Value, Mistake> {
        seed(value, self.value()?)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        de::Deserializer::deserialize_tuple(Form(self.value()?), length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        de::Deserializer::deserialize_struct(Form(self.value()?), "", fields, visitor)
    }
}
