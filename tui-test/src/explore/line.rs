//! The words of one row, with their styles and marks.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::hints;
use crate::input::Key;
use crate::screen::{Position, Screen};

/// The most symbols before a word that count as its mark, as in `> [x] Milk`.
const LONGEST_MARK: usize = 4;

pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub(super) struct Word {
    pub text: String,
    pub at: Position,
    pub id: u64,
    /// With its style and mark, which show a selection.
    pub look: u64,
    /// The word that it follows directly.
    pub follows: Option<u64>,
}

#[derive(Default)]
pub(super) struct Line {
    pub words: Vec<Word>,
    pub hints: Vec<Key>,
    /// The column of each box's top left corner.
    pub corners: Vec<u16>,
    /// What is neither ASCII nor part of a drawing.
    pub foreign: Vec<char>,
}

fn is_drawing(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{259f}' | '\u{2800}'..='\u{28ff}')
}

impl Line {
    pub fn read(screen: &Screen, row: u16) -> Self {
        let text = screen.row_str(row);
        let mut line = Self {
            hints: hints::in_row(text),
            foreign: (text.chars().filter(|c| !c.is_ascii() && !is_drawing(*c))).collect(),
            ..Self::default()
        };
        let (mut word, mut mark, mut styles) = (String::new(), String::new(), Vec::new());
        let (mut left, mut start, mut last_end) = (text.len(), 0, 0);
        for col in 0..=screen.cols() {
            let cell = screen.cell(row, col).filter(|_| left > 0);
            let shown = cell.map_or(" ", |it| it.text());
            left = left.saturating_sub(shown.len());
            let first = shown.chars().next();
            if let Some(cell) = cell.filter(|_| first.is_none_or(char::is_alphabetic)) {
                if word.is_empty() {
                    start = col;
                }
                word += shown;
                styles.push(cell.style());
                continue;
            }
            if matches!(first, Some('┌' | '╭' | '╔' | '┏')) {
                line.corners.push(col);
            }
            // A menu marks its shortcut by the style of one letter.
            if let [first, second, third, ..] = styles[..]
                && first != second
                && second == third
            {
                let letter = word.chars().next().filter(char::is_ascii);
                (line.hints).extend(letter.map(|it| Key::char(it.to_ascii_lowercase())));
            }
            if matches!(&*word, "x" | "X") {
                mark += &word;
            } else if !word.is_empty() {
                let last = line.words.last().filter(|_| start <= last_end + 2);
                last_end = col;
                line.words.push(Word {
                    follows: last.map(|it| it.id),
                    at: Position::new(row, start),
                    id: hash(&word),
                    look: hash((&word, styles.last(), std::mem::take(&mut mark))),
                    text: word.clone(),
                });
            }
            word.clear();
            styles.clear();
            let is_mark = |c: &char| *c != ' ' && !c.is_numeric() && !is_drawing(*c);
            if mark.chars().count() < LONGEST_MARK {
                mark.extend(first.filter(is_mark));
            }
            if cell.is_none() {
                break;
            }
        }
        line
    }
}
