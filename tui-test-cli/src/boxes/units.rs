//! Sizes, as people write them.

pub(super) const GB: u64 = 1 << 30;

/// Bytes. Units are powers of 1024, as they are for the engines.
pub(super) fn size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let unit = match unit.trim() {
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => GB,
        "t" | "tb" | "tib" => 1 << 40,
        _ => return None,
    };
    let value = number.parse::<f64>().ok()? * unit as f64;
    (value < 2f64.powi(60)).then_some(value as u64)
}

pub(super) fn show_size(bytes: u64) -> String {
    match bytes {
        GB.. => format!("{:.1} GB", bytes as f64 / GB as f64),
        _ => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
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
    }
}
