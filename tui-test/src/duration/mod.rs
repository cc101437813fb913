//! Lengths of time, as people write them.

mod parse;

use std::time::Duration;

pub use parse::parse;

/// `250ms`, `1.5s`, `90s`, `5m` or `6h`, to the nearest millisecond. [`parse()`] reads it back.
pub fn format(duration: Duration) -> String {
    match (duration.as_micros() + 500) / 1000 {
        millis @ ..1000 => format!("{millis}ms"),
        millis if millis % 3_600_000 == 0 => format!("{}h", millis / 3_600_000),
        millis if millis % 60_000 == 0 => format!("{}m", millis / 60_000),
        millis => format!("{}s", millis as f64 / 1000.0),
    }
}

/// For `#[serde(with)]`: a duration as people write it.
pub(crate) mod form {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Duration;

    pub fn serialize<S: Serializer>(it: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&super::format(*it))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        let text = String::deserialize(from)?;
        let wrong =
            || format!("{text:?} is not a time; give it a unit, as in `500ms`, `5s` or `1m30s`");
        super::parse(&text).ok_or_else(|| de::Error::custom(wrong()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_the_macro_the_manifest_drive_and_box_is_read() {
        let read = |text| parse(text).map(format).unwrap_or_default();
        for text in [
            "90s", " 1.5 m ", "+90.s", "9e4ms", "9000E-2s", "1m30s", "1 m 30 s", ".025H",
        ] {
            assert_eq!(read(text), "90s", "{text}");
        }
        let rounded = ["0.5ms", "999.9ms", "1.25s", "300s", "1.5 D"].map(read);
        assert_eq!(rounded, ["1ms", "1s", "1.25s", "5m", "36h"]);
        assert_eq!(parse("99999999999999999999999m"), Some(Duration::MAX));
    }

    #[test]
    fn the_rest_is_refused() {
        for text in " |5|s|-5s|1m-5s|1m30|1.2.3s|5 sec|5 5s|1,5s|infs|nans|５s".split('|') {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
