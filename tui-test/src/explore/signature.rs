//! Tells one crash from another.

use once_cell::sync::Lazy;
use regex::Regex;

/// The place of the failure in each runtime's report, and whether the last match is the innermost.
const PLACES: [(&str, bool); 7] = [
    // Rust, and color-eyre.
    (r"panicked at (?:'.*', )?(\S+:\d+:\d+)", false),
    (r"Location: +(\S+:\d+)", false),
    // Python.
    (r#"File "([^"]+", line \d+)"#, true),
    // C's `assert`.
    (r"(\S+:\d+): .*Assertion", false),
    // Go, and Java.
    (r"(\S+\.go:\d+)", false),
    (r"at \S+\((\S+:\d+)\)", false),
    // Node, and a sanitizer.
    (r"(/\S+\.\w+:\d+)", false),
];

static PATTERNS: Lazy<Vec<Regex>> =
    Lazy::new(|| Vec::from_iter(PLACES.map(|it| Regex::new(it.0).expect("a valid regex"))));

/// Textual's frames, which are wrapped inside a box at the terminal's width.
static BOXED: Lazy<Regex> = Lazy::new(|| Regex::new(r"(\w+\.py:\d+)in").expect("a valid regex"));

/// Where the program says that it failed. Without that, crashes are known by their status alone.
pub(super) fn place(report: &str) -> Option<String> {
    if report.contains('│') {
        let unwrapped = report.replace(|c: char| c.is_whitespace() || "│|".contains(c), "");
        if let Some(found) = BOXED.captures_iter(&unwrapped).last() {
            return Some(found[1].into());
        }
    }
    // In Go, what has recovered from a panic is listed above it.
    let report = report.rfind("panic(").map_or(report, |at| &report[at..]);
    PATTERNS
        .iter()
        .zip(PLACES)
        .find_map(|(pattern, (_, last))| {
            let places = pattern.captures_iter(report).map(|it| it[1].to_owned());
            let mut places = places.filter(|it| !it.contains("runtime/"));
            if last { places.last() } else { places.next() }
        })
}
