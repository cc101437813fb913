//! Sizes, counts and lengths of time, as people write them.

pub(super) const GB: u64 = 1 << 30;

fn scaled(text: &str, scale: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let value = number.parse::<f64>().ok()? * scale(unit.trim())? as f64;
    (value < 2f64.powi(60)).then_some(value as u64)
}

/// Bytes. Units are powers of 1024, as they are for the engines.
pub(super) fn size(text: &str) -> Option<u64> {
    scaled(text, |unit| match unit {
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(GB),
        "t" | "tb" | "tib" => Some(1 << 40),
        _ => None,
    })
}

pub(super) fn seconds(text: &str) -> Option<u64> {
    scaled(text, |unit| match unit {
        "s" => Some(1),
        "m" => Some(60),
        "h" => Some(3600),
        "d" => Some(86400),
        _ => None,
    })
}

pub(super) fn show_size(bytes: u64) -> String {
    match bytes {
        GB.. => format!("{:.1} GB", bytes as f64 / GB as f64),
        _ => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
    }
}

pub(super) fn show_seconds(seconds: u64) -> String {
    match seconds {
        _ if seconds.is_multiple_of(3600) => format!("{}h", seconds / 3600),
        _ if seconds.is_multiple_of(60) => format!("{}m", seconds / 60),
        _ => format!("{seconds}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_write() {
        assert_eq!(size("8g"), Some(8 * GB));
        assert_eq!(size("1.5 GB"), Some(3 * GB / 2));
        assert_eq!(size("512MiB"), Some(GB / 2));
        assert_eq!(seconds("6h"), Some(21600));
        assert_eq!(seconds("90s").map(show_seconds).as_deref(), Some("90s"));
    }

    #[test]
    fn refuses_the_rest() {
        for text in [
            "",
            "8",
            "g",
            "-1g",
            "1e3g",
            "1.2.3g",
            "8 gigs",
            "99999999999t",
            "８g",
        ] {
            assert_eq!(size(text), None, "{text}");
        }
        assert_eq!(seconds("6"), None);
    }
}
