//! Reads a snapshot's text back as a screen, for showing it. The inverse of [`render`](super::render).

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::edit::characters;
use super::{Color, Position, Screen, Status, Style, Underline, printable};

/// Of columns, and of rows.
const MAX_SIDE: u16 = 1000;

/// Where text that is not a screen's wraps.
const MAX_PLAIN_COLS: usize = 200;

fn width<'a>(line: impl IntoIterator<Item = (&'a str, u8)>) -> usize {
    line.into_iter().map(|it| usize::from(it.1)).sum()
}

/// A row's characters and their widths, as the terminal gave them.
fn as_drawn(row: &str, has_clusters: bool) -> Vec<(&str, u8)> {
    let columns = |text: &str| text.width().clamp(1, 2) as u8;
    let apart = |text| {
        characters(text).map(|(text, width)| match text.contains('\u{fe0f}') {
            true => (text, columns(text).max(width)),
            false => (text, width),
        })
    };
    if !has_clusters {
        return apart(row).collect();
    }
    let mut drawn = Vec::new();
    for cluster in row.graphemes(true) {
        match cluster.width() <= 2 || cluster.contains('\u{200d}') {
            true => drawn.push((cluster, columns(cluster))),
            false => drawn.extend(apart(cluster)),
        }
    }
    drawn
}

/// Whether a cell holds what only mode 2027 joins.
fn has_clusters(screen: &Screen) -> bool {
    let rows = (0..screen.rows()).filter(|row| !screen.row_str(*row).is_ascii());
    rows.flat_map(|row| (0..screen.used_cols(row)).filter_map(move |col| screen.cell(row, col)))
        .any(|cell| characters(cell.text()).nth(1).is_some())
}

fn side(count: usize) -> u16 {
    count.clamp(1, MAX_SIDE.into()) as u16
}

/// `None` unless it has a snapshot's frame. A snapshot names neither its theme nor how emoji are
/// joined, so those are taken from `live`, the terminal's screen at the time.
pub(crate) fn from_snapshot(text: &str, live: Option<&Screen>) -> Option<Screen> {
    let mut lines = text.lines();
    let heading = lines.next()?.strip_prefix("┌─ ")?.strip_suffix(" ───")?;
    let (size, cursor) = heading.split_once(", cursor ").unwrap_or((heading, ""));
    let (cols, _) = pair(size, 'x')?;
    let mut section = || -> Vec<&str> {
        let inside = lines.by_ref().map_while(|it| it.strip_prefix('│'));
        (inside.map(|it| it.strip_prefix(' ').unwrap_or(it))).collect()
    };
    let rows: Vec<_> = section().into_iter().map(printable).collect();
    let has_clusters = live.is_some_and(has_clusters);
    let rows = Vec::from_iter(rows.iter().map(|it| as_drawn(it, has_clusters)));
    // An escape is wider than the character that it stands for.
    let cols =
        side((rows.iter().map(|it| width(it.iter().copied()))).fold(cols.into(), usize::max));
    let runs = section().into_iter().filter_map(run);
    let styles = runs.flat_map(|(row, (first, last), style)| {
        (first..=last.min(cols)).map(move |col| (Position::new(row, col), style))
    });
    let mut screen =
        Screen::from_characters(cols, side(rows.len()), rows.into_iter()).with_styles(styles);
    let cursor = pair(cursor, ':').filter(|(row, col)| *row < screen.rows() && *col < cols);
    screen.status = Status {
        cursor: cursor.map_or(screen.cursor(), |(row, col)| Position::new(row, col)),
        cursor_visible: cursor.is_some(),
        theme: live.unwrap_or(&screen).theme(),
        ..Status::default()
    };
    Some(screen)
}

/// Any text, such as a pipe's, on a screen that fits it.
pub(crate) fn from_plain_text(text: &str) -> Screen {
    let lines: Vec<_> = text.lines().take(MAX_SIDE.into()).map(printable).collect();
    let widths = lines.iter().map(|it| width(characters(it)));
    let cols = widths.clone().fold(20, usize::max).min(MAX_PLAIN_COLS);
    let rows = widths.map(|it| it.div_ceil(cols).max(1)).sum();
    let mut screen = Screen::from_text(side(cols), side(rows), &lines.join("\n"));
    screen.status.cursor_visible = false;
    screen
}

fn pair(text: &str, between: char) -> Option<(u16, u16)> {
    let (first, second) = text.split_once(between)?;
    first.parse().ok().zip(second.parse().ok())
}

/// Reads a line such as `1:0-4 bold red "hello"`: the row, its first and last columns, and the style.
fn run(line: &str) -> Option<(u16, (u16, u16), Style)> {
    let mut words = line.split(' ').take_while(|it| !it.starts_with('"'));
    let (row, cols) = words.next()?.split_once(':')?;
    let cols = pair(cols, '-').or(cols.parse().ok().map(|col| (col, col)))?;
    let mut style = Style::PLAIN;
    while let Some(word) = words.next() {
        match word {
            "bold" => style.flags |= Style::BOLD,
            "dim" => style.flags |= Style::DIM,
            "italic" => style.flags |= Style::ITALIC,
            "inverse" => style.flags |= Style::INVERSE,
            "strikethrough" => style.flags |= Style::STRIKETHROUGH,
            "blinking" => style.flags |= Style::BLINKING,
            "concealed" => style.flags |= Style::CONCEALED,
            "underlined" => style.underline = Underline::Single,
            "double-underlined" => style.underline = Underline::Double,
            "curly-underlined" => style.underline = Underline::Curly,
            "dotted-underlined" => style.underline = Underline::Dotted,
            "dashed-underlined" => style.underline = Underline::Dashed,
            "on" => style.bg = Color::named(words.next()?)?,
            "underline" => style.underline_color = Color::named(words.next()?)?,
            color => style.fg = Color::named(color)?,
        }
    }
    Some((row.parse().ok()?, cols, style))
}
