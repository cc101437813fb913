//! What kind of screen the program shows. Digits, masks and the text that we have typed are left
//! out, or every step would seem to lead somewhere new.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use super::hints;
use super::moves::Move;
use crate::input::Key;
use crate::screen::{Position, Screen};

/// Shorter words are too easily made by chance.
const SHORTEST_WORD: usize = 3;

/// The most symbols before a word that count as its mark, as in `> [x] Milk`.
const LONGEST_MARK: usize = 4;

/// Of more words that have gone from the screen, none is taken for an edited one.
const MAX_EDITED: usize = 400;

pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub(super) struct Word {
    pub text: String,
    pub at: Position,
    id: u64,
    /// With its style and mark, which show a selection.
    look: u64,
}

#[derive(Default)]
struct Line {
    words: Vec<Word>,
    hints: Vec<Key>,
    corners: usize,
}

impl Line {
    fn read(screen: &Screen, row: u16) -> Self {
        let text = screen.row_str(row);
        let mut line = Self {
            hints: hints::in_row(text),
            corners: text.matches(['┌', '╭', '╔', '┏']).count(),
            ..Self::default()
        };
        let (mut word, mut mark, mut styles) = (String::new(), String::new(), Vec::new());
        let (mut left, mut start) = (text.len(), 0);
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
                line.words.push(Word {
                    at: Position::new(row, start),
                    id: hash(&word),
                    look: hash((&word, styles.last(), std::mem::take(&mut mark))),
                    text: word.clone(),
                });
            }
            word.clear();
            styles.clear();
            let is_drawing =
                |c: char| matches!(c, '\u{2500}'..='\u{259f}' | '\u{2800}'..='\u{28ff}');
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

/// One screen, as the guide sees it.
pub(super) struct Reading {
    pub screen: Screen,
    lines: Vec<Rc<Line>>,
    /// The same for screens with the same words and the same selection.
    pub kind: u64,
    /// The same for screens on which keys are likely to mean the same.
    pub context: u64,
    /// The program's own words.
    pub words: Vec<u64>,
    /// The last move has changed the screen, or moved the cursor.
    pub has_changed: bool,
    /// The last move's text was drawn, as a field would draw it.
    pub is_echo: bool,
}

impl Reading {
    pub fn hints(&self) -> impl Iterator<Item = Key> {
        self.lines.iter().flat_map(|it| it.hints.iter().copied())
    }

    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.lines.iter().flat_map(|it| &it.words)
    }
}

/// Reads the screens of one launch, in order.
#[derive(Default)]
pub(super) struct Reader {
    /// The words that our typing or our resizing has made.
    ours: HashSet<u64>,
    theirs: HashSet<u64>,
    first_size: Option<(u16, u16)>,
}

fn is_within(part: &str, whole: impl Iterator<Item = char>) -> bool {
    let mut whole = whole;
    part.chars().all(|c| whole.any(|it| it == c))
}

/// Whether typing, deleting or cutting off can have made `word` of `old`.
fn is_edit_of(word: &str, old: &str, typed: &str) -> bool {
    is_within(word, old.chars().chain(typed.chars()))
        || (word.len() <= old.len() + typed.len() && is_within(old, word.chars()))
}

impl Reader {
    pub fn read(&mut self, screen: Screen, last: Option<(&Reading, &Move)>) -> Reading {
        let line = |row: u16| match last {
            Some((before, _)) if screen.same_row(row, &before.screen) => {
                Rc::clone(&before.lines[usize::from(row)])
            }
            _ => Rc::new(Line::read(&screen, row)),
        };
        let lines = Vec::from_iter((0..screen.rows()).map(line));
        let typed = last.map(|it| it.1.text()).unwrap_or_default();
        self.sort_words(&lines, last.map_or(&[], |it| &it.0.lines), &typed);

        let size = (screen.cols(), screen.rows());
        let first = *self.first_size.get_or_insert(size);
        let is_theirs = |word: &&Word| self.theirs.contains(&word.id);
        let words = || lines.iter().flat_map(|it| &it.words);
        let mut looks = Vec::from_iter(words().filter(is_theirs).map(|it| it.look));
        looks.sort_unstable();
        looks.dedup();
        let ours = words().filter(|it| self.ours.contains(&it.id));
        let typing = ours
            .map(|it| (it.text.len() > 30, !it.text.is_ascii()))
            .max();

        // The last words are most often a footer, which names the mode.
        let footer = (lines.iter().rev()).find_map(|it| it.words.iter().find(is_theirs));
        let context = hash((
            footer.map(|it| it.id),
            lines.iter().map(|it| it.corners).sum::<usize>(),
            screen.cursor_visible(),
            screen.modes().alternate_screen(),
        ));
        let count = |screen: &Screen, c: char| -> usize {
            let rows = (0..screen.rows()).map(|row| screen.row_str(row).matches(c).count());
            rows.sum()
        };
        let is_echo = |(before, _): (&Reading, _)| {
            let letter = typed.trim_end().chars().last();
            before.context == context
                && letter.is_some_and(|c| {
                    let gained = count(&screen, c).saturating_sub(count(&before.screen, c));
                    gained == typed.matches(c).count()
                })
        };
        Reading {
            // Each size shows other words, and most of them fewer.
            kind: match size == first {
                true => hash((looks, typing, context)),
                false => hash((size.0 < first.0, size.1 < first.1, context)),
            },
            context,
            words: words().filter(is_theirs).map(|it| it.id).collect(),
            has_changed: last.is_none_or(|(before, _)| {
                !before.screen.same_cells(&screen)
                    || (screen.cursor_visible() && before.screen.cursor() != screen.cursor())
            }),
            is_echo: last.is_some_and(is_echo),
            screen,
            lines,
        }
    }

    /// Decides whose each new word is.
    fn sort_words(&mut self, lines: &[Rc<Line>], before: &[Rc<Line>], typed: &str) {
        let changed = |these: &[Rc<Line>], those: &[Rc<Line>]| {
            let is_kept = |row, it| those.get(row).is_some_and(|old| Rc::ptr_eq(old, it));
            let changed = these.iter().enumerate().filter(|it| !is_kept(it.0, it.1));
            Vec::from_iter(changed.map(|it| Rc::clone(it.1)))
        };
        let (new, old) = (changed(lines, before), changed(before, lines));
        let new = Vec::from_iter(new.iter().flat_map(|it| &it.words));
        let shown: HashSet<u64> = new.iter().map(|it| it.id).collect();
        let old = old.iter().flat_map(|it| &it.words);
        let gone = Vec::from_iter(old.filter(|it| !shown.contains(&it.id)).take(MAX_EDITED));
        for word in new {
            if self.theirs.contains(&word.id) || self.ours.contains(&word.id) {
                continue;
            }
            let mut sources = gone.iter().map(|it| &*it.text).chain([""]);
            if sources.any(|old| is_edit_of(&word.text, old, typed)) {
                self.ours.insert(word.id);
            } else if word.text.chars().count() >= SHORTEST_WORD {
                self.theirs.insert(word.id);
            }
        }
    }
}
