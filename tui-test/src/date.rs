//! Dates, as people write them. A date is the time since the start of 1970, in UTC.

use std::time::Duration;

use toml_edit::{Datetime, Offset};

use crate::error::{Error, Result};

const DAY: u64 = 24 * 3600;
const FIRST_YEAR: u64 = 1970;
const LAST_YEAR: u64 = 2199;

/// The end of the last year. Many programs count nanoseconds in 63 bits, which last a little longer.
pub(crate) const END: Duration = Duration::from_secs(84_006 * DAY);

fn month_lengths(year: u64) -> [u64; 12] {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let february = 28 + u64::from(is_leap);
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

fn year_length(year: u64) -> u64 {
    month_lengths(year).iter().sum()
}

/// Reads RFC 3339. Without an offset it is in UTC, and without a time it is midnight.
///
/// # Errors
///
/// If it is no date, or is not from 1970 to 2199.
pub fn parse(text: &str) -> Result<Duration> {
    let parsed = text.trim().parse::<Datetime>().ok();
    let Some((date, time, offset)) = parsed.and_then(|it| Some((it.date?, it.time, it.offset)))
    else {
        return Err(Error::new(format!(
            "a clock cannot start at {text:?}: write a date such as `2031-03-04T09:00:00Z`"
        )));
    };
    let year = u64::from(date.year);
    let days = (FIRST_YEAR..year).map(year_length).sum::<u64>()
        + (month_lengths(year).iter().take(usize::from(date.month) - 1)).sum::<u64>()
        + u64::from(date.day - 1);
    let in_day = time.map_or(Duration::ZERO, |it| {
        let minutes = u64::from(it.hour) * 60 + u64::from(it.minute);
        let seconds = minutes * 60 + u64::from(it.second.unwrap_or(0));
        Duration::new(seconds, it.nanosecond.unwrap_or(0))
    });
    let local = Duration::from_secs(days * DAY) + in_day;
    let ahead = match offset {
        Some(Offset::Custom { minutes }) => minutes,
        _ => 0,
    };
    let shift = Duration::from_secs(u64::from(ahead.unsigned_abs()) * 60);
    let utc = match ahead {
        ..0 => Some(local + shift),
        _ => local.checked_sub(shift),
    };
    utc.filter(|it| year >= FIRST_YEAR && *it < END)
        .ok_or_else(|| {
            Error::new(format!(
                "a clock cannot start at {text:?}: the year must be from {FIRST_YEAR} to {LAST_YEAR}"
            ))
        })
}

/// `2031-03-04T09:00:00Z`, with milliseconds if there are any.
pub fn format(date: Duration) -> String {
    let date = date.min(END);
    let (mut days, seconds) = (date.as_secs() / DAY, date.as_secs() % DAY);
    let (mut year, mut month) = (FIRST_YEAR, 0);
    while let Some(rest) = days.checked_sub(year_length(year)) {
        (days, year) = (rest, year + 1);
    }
    while let Some(rest) = days.checked_sub(month_lengths(year)[month]) {
        (days, month) = (rest, month + 1);
    }
    let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    let fraction = match date.subsec_millis() {
        0 => String::new(),
        millis => format!(".{millis:03}"),
    };
    let (month, day) = (month + 1, days + 1);
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_form_is_read() {
        assert_eq!(parse("2031-03-04T09:00:00Z").unwrap().as_secs(), 1930381200);
        for (text, utc) in [
            (" 2031-03-04 09:00:00 ", "2031-03-04T09:00:00Z"),
            ("2031-03-04", "2031-03-04T00:00:00Z"),
            ("2032-03-01T00:30:00.25+01:00", "2032-02-29T23:30:00.250Z"),
            ("2100-02-28T23:00:00-01:30", "2100-03-01T00:30:00Z"),
            ("1970-01-01t00:00:00z", "1970-01-01T00:00:00Z"),
            ("2199-12-31T23:59:59Z", "2199-12-31T23:59:59Z"),
        ] {
            assert_eq!(format(parse(text).unwrap()), utc);
        }
    }

    #[test]
    fn the_rest_is_refused() {
        for text in "|noon|09:00:00|2031-02-29|2031-13-01|4/3/2031|2031-03-04T25:00:00Z".split('|')
        {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains("write a date such as"), "{error}");
        }
        for text in ["1969-12-31", "1970-01-01T00:00:00+01:00", "2200-01-01"] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains("from 1970 to 2199"), "{error}");
        }
    }
}
