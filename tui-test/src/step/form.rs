//! For `#[serde(with)]`: values as people write them.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text, a number or a list of bytes. A manifest gives every scalar as text.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Loose {
    Text(String),
    Number(i32),
    List(Vec<Loose>),
}

impl Loose {
    fn number<T: std::str::FromStr>(&self) -> Option<T> {
        match self {
            Self::Text(text) => text.trim().parse().ok(),
            Self::Number(number) => number.to_string().parse().ok(),
            Self::List(_) => None,
        }
    }
}

/// A value that has a name, such as a key.
pub(crate) mod named {
    use std::fmt::Display;
    use std::str::FromStr;

    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

pub(super) mod size {
    use super::*;

    /// Reads `80x24`.
    pub fn parse(text: &str) -> Result<(u16, u16), String> {
        let number = |text: &str| text.trim().parse().ok();
        match text
            .split_once('x')
            .and_then(|(cols, rows)| number(cols).zip(number(rows)))
        {
            Some(size @ (2..=1000, 2..=1000)) => Ok(size),
            _ => Err("write columns by rows, from 2x2 to 1000x1000, such as 80x24".into()),
        }
    }

    pub fn serialize<S: Serializer>(cols: &u16, rows: &u16, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{cols}x{rows}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<(u16, u16), D::Error> {
        let text = String::deserialize(from)?;
        parse(&text).map_err(|fix| D::Error::custom(format!("{text:?} is not a size; {fix}")))
    }
}

pub(super) mod bytes {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(bytes) {
            Ok(text) => to.serialize_str(text),
            Err(_) => to.collect_seq(bytes),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        let bytes = match Loose::deserialize(from) {
            Ok(Loose::Text(text)) => Some(text.into_bytes()),
            Ok(Loose::List(numbers)) => numbers.iter().map(Loose::number::<u8>).collect(),
            _ => None,
        };
        bytes.ok_or_else(|| D::Error::custom("expected text, or a list of numbers from 0 to 255"))
    }
}

pub(super) mod exit {
    use super::*;

    pub fn serialize<S: Serializer>(code: &Option<i32>, to: S) -> Result<S::Ok, S::Error> {
        code.map_or(Loose::Text("signal".into()), Loose::Number)
            .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i32>, D::Error> {
        match Loose::deserialize(from) {
            Ok(Loose::Text(text)) if text == "signal" => Ok(None),
            other => match other.ok().and_then(|it| it.number::<u8>()) {
                Some(code) => Ok(Some(code.into())),
                None => Err(D::Error::custom(
                    "expected a status from 0 to 255, or `signal`",
                )),
            },
        }
    }
}

pub(super) mod region {
    use super::*;
    use crate::screen::{Region, RegionForm};

    pub fn serialize<S: Serializer>(region: &Region, to: S) -> Result<S::Ok, S::Error> {
        RegionForm::of(region).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Region, D::Error> {
        RegionForm::deserialize(from).map(|it| it.region())
    }
}
