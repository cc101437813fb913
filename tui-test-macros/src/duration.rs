//! The one parser of durations. A proc-macro crate can export no function, so the library
//! compiles this file too, through a symbolic link.

use std::time::Duration;

/// Reads `500ms`, `1.5 s`, `1m30s` or `2d`, in either case. Each caller has its own range.
pub fn parse(text: &str) -> Option<Duration> {
    let in_number = |c: char| c.is_ascii_digit() || ".+-e".contains(c);
    let text = text.to_ascii_lowercase();
    let (mut rest, mut seconds) = (text.trim(), None);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !in_number(c))?);
        let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
        let number = number.parse::<f64>().ok().filter(|it| *it >= 0.0)?;
        let unit = match unit.trim() {
            "ms" => 0.001,
            "s" => 1.0,
            "m" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            _ => return None,
        };
        (rest, seconds) = (tail, Some(seconds.unwrap_or(0.0) + number * unit));
    }
    seconds.map(|it| Duration::try_from_secs_f64(it).unwrap_or(Duration::MAX))
}
