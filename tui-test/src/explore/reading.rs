//! What kind of screen the program shows. Digits, masks and the text that we have typed are left
//! out, or every step would seem to lead somewhere new.

use std::collections::HashSet;
use std::rc::Rc;

use super::actions::Action;
use super::line::{Line, Word, hash};
use super::moves::Move;
use crate::input::Key;
use crate::screen::{Position, Screen};

/// Shorter words are too easily made by chance.
const SHORTEST_WORD: usize = 3;

/// In bytes.
const LONG_WORD: usize = 30;

/// Screens with more rows of words than this are not told apart by their count.
const FEW_ROWS: usize = 12;

/// Of more words that have gone from the screen, none is taken for an edited one.
const MAX_EDITED: usize = 400;

/// Programs go wrong in another way for each: an accent that combines, an emoji, a wide character,
/// and any other that takes several bytes.
fn script_of(c: char) -> u8 {
    match c {
        '\u{300}'..='\u{36f}' => 4,
        '\u{1f000}'.. => 3,
        '\u{2e80}'.. => 2,
        _ => 1,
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
    /// The same for those among them that have the same titles.
    pub page: u64,
    /// The same for screens of one page on which the same parts have come last, as a selection has.
    /// Unlike the kinds, these do not multiply with all else that the screen shows.
    pub spot: u64,
    /// Its parts. A screen with a part that is new is worth coming back to.
    pub features: Vec<u64>,
    /// Its size is not the one at the launch.
    pub is_resized: bool,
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
        words_of(&self.lines)
    }

    /// Where a click could reach the first few rows that have changed, as two do when a selection moves.
    pub fn redrawn_since(&self, before: &Self) -> Vec<Position> {
        let rows = self.lines.iter().zip(&before.lines);
        let rows =
            rows.filter(|(new, old)| !Rc::ptr_eq(new, old) && Action::Click.is_possible(before));
        Vec::from_iter(
            rows.flat_map(|it| it.0.words.first())
                .map(|it| it.at)
                .take(4),
        )
    }
}

fn words_of(lines: &[Rc<Line>]) -> impl Iterator<Item = &Word> {
    lines.iter().flat_map(|it| &it.words)
}

/// Reads the screens of one launch, in order.
#[derive(Default)]
pub(super) struct Reader {
    /// The words that our typing or our resizing has made.
    ours: HashSet<u64>,
    theirs: HashSet<u64>,
    /// What we have typed that is not ASCII.
    foreign: HashSet<char>,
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

/// Many fields take Ctrl and a letter for the letter.
fn text_of(step: &Move) -> String {
    let letter = ('a'..='z').find(|&it| step.key() == Some(Key::char(it).ctrl()));
    letter.map_or_else(|| step.text(), String::from)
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
        let typed = last.map(|it| text_of(it.1)).unwrap_or_default();
        self.sort_words(&lines, last.map_or(&[], |it| &it.0.lines), &typed);

        self.foreign.extend(typed.chars().filter(|c| !c.is_ascii()));

        let size = (screen.cols(), screen.rows());
        let is_resized = size != *self.first_size.get_or_insert(size);
        let before = last.map(|it| it.0);
        // Another size shows other words, and says little of where the program is.
        let (context, page) = match before.filter(|_| is_resized) {
            Some(before) => (before.context, before.page),
            None => self.context_and_page(&screen, &lines),
        };
        // A program may do something else with a list that has become empty.
        let filled = (lines.iter().filter(|it| !it.words.is_empty()).count()).min(FEW_ROWS);
        let mut features = self.looks(&lines);
        features.extend([page, hash(filled)]);
        features.push(hash((context, self.typing(&lines))));
        features.sort_unstable();
        features.dedup();
        let kind = hash(&features);
        let spot = before.map_or(kind, |before| {
            let is_new = |it: &&u64| before.features.binary_search(it).is_err();
            match before.kind == kind || (before.page == page && (is_resized || before.is_resized))
            {
                true => before.spot,
                false => hash((page, filled, Vec::from_iter(features.iter().filter(is_new)))),
            }
        });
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
            kind,
            spot,
            context,
            page,
            features,
            is_resized,
            has_changed: last.is_none_or(|(before, _)| {
                !before.screen.same_cells(&screen)
                    || (screen.cursor_visible() && before.screen.cursor() != screen.cursor())
            }),
            is_echo: last.is_some_and(is_echo),
            screen,
            lines,
        }
    }

    fn context_and_page(&self, screen: &Screen, lines: &[Rc<Line>]) -> (u64, u64) {
        let is_theirs = |word: &&Word| self.theirs.contains(&word.id);
        // The last words are most often a footer, which names the mode.
        let footer = (lines.iter().rev()).find_map(|it| it.words.iter().find(is_theirs));
        let context = hash((
            footer.map(|it| it.id),
            lines.iter().map(|it| it.corners.len()).sum::<usize>(),
            screen.cursor_visible(),
            screen.modes().alternate_screen(),
        ));
        let titles = lines.iter().flat_map(|line| {
            let title = |&corner: &u16| line.words.iter().find(|it| it.at.col > corner);
            line.corners.iter().filter_map(title)
        });
        let titles = words_of(lines).take(1).chain(titles).filter(is_theirs);
        (
            context,
            hash((context, Vec::from_iter(titles.map(|it| it.id)))),
        )
    }

    /// Each of the program's own words, as it is drawn and with the word before it.
    fn looks(&self, lines: &[Rc<Line>]) -> Vec<u64> {
        let theirs = words_of(lines).filter(|it| self.theirs.contains(&it.id));
        Vec::from_iter(theirs.map(|word| {
            let follows = word.follows.filter(|it| !self.ours.contains(it));
            word.look ^ follows.unwrap_or(0).rotate_left(1)
        }))
    }

    /// Whether a long word of ours is shown, and the oddest script.
    fn typing(&self, lines: &[Rc<Line>]) -> (bool, Option<u8>) {
        let foreign = lines.iter().flat_map(|it| &it.foreign);
        let ours = foreign.filter(|c| self.foreign.contains(c));
        (
            words_of(lines).any(|it| it.text.len() > LONG_WORD && self.ours.contains(&it.id)),
            ours.map(|c| script_of(*c)).max(),
        )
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
