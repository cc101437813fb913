//! The sorts of move, how likely each is before anything is learned, and how one is made.

use fastrand::Rng;

use super::Explore;
use super::moves::Move;
use super::reading::Reading;
use crate::input::{Gesture, Key, Mouse, Point};

/// What the guide keeps count of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    Key(Key),
    Type(Text),
    Paste(Text),
    Click,
    OtherClick,
    Wheel,
    Resize(Size),
    Pause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Text {
    Plain,
    /// A word of the screen, for a search or a confirmation.
    Shown,
    Number,
    Symbols,
    Wide,
    Combining,
    Emoji,
    Long,
    Lines,
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Size {
    Tiny,
    Narrow,
    Low,
    Any,
    Large,
    /// The fixture's.
    Usual,
}

/// In milliseconds: enough for a debounce, a tick, and a toast.
const ADVANCES: [u64; 3] = [500, 1000, 5000];

const NAMED_KEYS: [(Key, f32); 16] = [
    (Key::ENTER, 8.0),
    (Key::DOWN, 6.0),
    (Key::UP, 4.0),
    (Key::TAB, 4.0),
    (Key::LEFT, 3.0),
    (Key::RIGHT, 3.0),
    (Key::ESC, 3.0),
    (Key::SPACE, 3.0),
    (Key::BACKSPACE, 3.0),
    (Key::DELETE, 1.5),
    (Key::HOME, 1.5),
    (Key::END, 1.5),
    (Key::PAGE_UP, 1.5),
    (Key::PAGE_DOWN, 1.5),
    (Key::BACKTAB, 1.5),
    (Key::INSERT, 0.3),
];

/// Each with its weight. The user's keys are among them, and none that is forbidden.
pub(super) fn all(plan: &Explore) -> Vec<(Action, f32)> {
    use {Size::*, Text::*};
    let printable = ('!'..='~').map(|c| match c {
        'j' | 'k' | '/' | '?' | ':' => (Key::char(c), 1.5),
        'a'..='z' => (Key::char(c), 1.0),
        _ => (Key::char(c), 0.3),
    });
    // The others are Backspace, Tab and Enter by other names.
    let control = ('a'..='z').filter(|c| !"hijm".contains(*c));
    let rare = (control.map(|c| Key::char(c).ctrl())).chain((1..=12).map(Key::f));
    let mut keys = Vec::from_iter(NAMED_KEYS.into_iter().chain(printable));
    keys.extend(rare.map(|key| (key, 0.3)));
    for key in plan.keys.iter().filter_map(|it| it.0.as_ref().ok()) {
        keys.retain(|it| it.0 != *key);
        let weight = plan.weight_of(*key).filter(|it| *it > 0);
        keys.extend(weight.map(|it| (*key, it as f32)));
    }
    // A key that is forbidden may be here by another name.
    keys.retain(|it| !plan.forbids(it.0));
    let typed = [Plain, Shown, Number, Symbols, Wide, Combining, Emoji];
    let pasted = [Plain, Wide, Emoji, Long, Lines, Empty];
    (keys.into_iter().map(|it| (Action::Key(it.0), it.1)))
        .chain(typed.map(|it| (Action::Type(it), 0.6)))
        .chain(pasted.map(|it| (Action::Paste(it), 0.25)))
        .chain([Tiny, Narrow, Low].map(|it| (Action::Resize(it), 0.8)))
        .chain([
            (Action::Type(Long), 0.15),
            (Action::Resize(Any), 0.4),
            (Action::Resize(Large), 0.1),
            (Action::Resize(Usual), 2.0),
            (Action::Click, 3.0),
            (Action::OtherClick, 1.0),
            (Action::Wheel, 1.5),
            // Only on the real clock does it cost real time.
            (
                Action::Pause,
                if plan.fixture.clock.is_some() {
                    10.0
                } else {
                    0.4
                },
            ),
        ])
        .collect()
}

impl Action {
    pub fn is_possible(self, now: &Reading) -> bool {
        !matches!(self, Self::Click | Self::OtherClick | Self::Wheel)
            || now.screen.modes().mouse_tracking()
    }

    /// It takes as long as dozens of others.
    pub fn is_slow(self) -> bool {
        use {Size::Large, Text::Long};
        matches!(
            self,
            Self::Type(Long) | Self::Paste(Long) | Self::Resize(Large)
        )
    }

    pub fn make(self, reading: &Reading, plan: &Explore, rng: &mut Rng) -> Move {
        let mut text = |sort: Text| {
            let text = sort.make(reading, rng);
            text.replace(|c| plan.forbids(Key::char(c)), "").into()
        };
        let mouse = match self {
            Self::Key(key) => return Move::Press(key),
            Self::Type(sort) => return Move::Type(text(sort)),
            Self::Paste(sort) => return Move::Paste(text(sort)),
            Self::Resize(size) => return size.make(plan.fixture.launch.size, rng),
            Self::Pause if plan.fixture.clock.is_some() => {
                return Move::Advance(ADVANCES[rng.usize(..ADVANCES.len())]);
            }
            Self::Pause => return Move::Pause,
            Self::Click => Mouse::click(place(reading, rng)),
            Self::OtherClick => match rng.u8(..3) {
                0 => Mouse::double_click(place(reading, rng)),
                1 => Mouse::click(place(reading, rng)).right(),
                _ => Mouse::drag(place(reading, rng), place(reading, rng)),
            },
            Self::Wheel if rng.bool() => Mouse::wheel_up(place(reading, rng)),
            Self::Wheel => Mouse::wheel_down(place(reading, rng)),
        };
        Move::Mouse(Gesture::of(mouse))
    }
}

/// Mostly on a word, and otherwise anywhere, the edges included.
fn place(reading: &Reading, rng: &mut Rng) -> Point {
    let words = Vec::from_iter(reading.all_words());
    if let Some(word) = rng.choice(words).filter(|_| rng.u8(..3) > 0) {
        return word.at.into();
    }
    let mut along = |length: u16| match rng.u8(..8) {
        0 => 0,
        1 => length - 1,
        _ => rng.u16(..length),
    };
    Point::cell(along(reading.screen.rows()), along(reading.screen.cols()))
}

impl Text {
    fn samples(self) -> &'static [&'static str] {
        match self {
            Self::Plain | Self::Shown => &["test", "abc", "zz", "Hello world", "  "],
            Self::Number => &["0", "-1", "42", "1.5", "65536", "99999999999999999999"],
            Self::Symbols => &["%s%n", "[(*", "a\\", "\"'", "[/b]", "{}", "a.b/c", "$("],
            Self::Wide => &["界", "日本語", "a한b", "é", "İß", "שלום"],
            Self::Combining => &["e\u{301}", "\u{301}", "a\u{300}\u{316}\u{35c}", "\u{200b}"],
            Self::Emoji => &["😀", "👍🏽", "❤\u{fe0f}", "👩\u{200d}💻", "🇯🇵"],
            Self::Long => &["a", "long text ", "界", "aé"],
            Self::Lines => &["one\ntwo", "\n", "a\tb\n\n"],
            Self::Empty => &[""],
        }
    }

    fn make(self, reading: &Reading, rng: &mut Rng) -> String {
        let sample = rng.choice(self.samples()).unwrap_or(&"");
        match self {
            Self::Shown => {
                let word = rng.choice(Vec::from_iter(reading.all_words()));
                word.map_or(*sample, |it| &it.text)
                    .chars()
                    .take(20)
                    .collect()
            }
            // More than a row, and at times more than a byte can count.
            Self::Long => {
                let row = usize::from(reading.screen.cols().min(200));
                let length = if rng.u8(..4) == 0 { 300 } else { row + 10 };
                sample.chars().cycle().take(length).collect()
            }
            _ => (*sample).into(),
        }
    }
}

impl Size {
    fn make(self, (cols, rows): (u16, u16), rng: &mut Rng) -> Move {
        // As often under 4 as over 16, since that is where arithmetic goes below zero.
        let mut small = |most: u16| {
            let most = most >> rng.u8(..4);
            rng.u16(2..=most.max(2))
        };
        match self {
            Self::Tiny => Move::Resize(small(16), small(8)),
            Self::Narrow => Move::Resize(small(48), rows),
            Self::Low => Move::Resize(cols, small(16)),
            Self::Any => Move::Resize(rng.u16(2..=120), rng.u16(2..=40)),
            Self::Large => Move::Resize(rng.u16(120..=300), rng.u16(30..=80)),
            Self::Usual => Move::Resize(cols, rows),
        }
    }
}
