mod explaining;
mod judging;
mod masking;

use super::{Condition, Scene};
use crate::screen::{Position, Screen, Style};

fn screen(text: &str) -> Screen {
    Screen::from_text(20, 5, text)
}

fn scene(screen: &Screen) -> Scene<'_> {
    Scene::of(screen)
}

fn span(row: u16, cols: std::ops::Range<u16>) -> Vec<Position> {
    cols.map(|col| Position::new(row, col)).collect()
}

fn flagged(flags: u8) -> Style {
    Style {
        flags,
        ..Style::PLAIN
    }
}

/// Asserts that these hold, and so are not gone, and that those do not.
#[track_caller]
fn check<const A: usize, const B: usize>(screen: &Screen, yes: [Condition; A], no: [Condition; B]) {
    for condition in yes {
        assert!(condition.holds(screen), "{condition} should hold");
        assert!(
            !super::gone(&condition).holds(screen),
            "{condition} is gone"
        );
    }
    for condition in no {
        assert!(!condition.holds(screen), "{condition} should not hold");
    }
}
