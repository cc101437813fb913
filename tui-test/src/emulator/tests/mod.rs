mod alacritty;
mod drawing;
mod emulations;
pub(super) mod live;
mod properties;
mod protocol;
pub(super) mod streams;

use super::Emulator;
use crate::screen::Screen;

/// A 10x4 emulator that has taken these bytes.
fn fed(bytes: impl AsRef<[u8]>) -> Emulator {
    let mut emulator = Emulator::new(10, 4);
    emulator.feed(bytes.as_ref());
    assert_eq!(emulator.fault(), None);
    emulator
}

fn screen(bytes: impl AsRef<[u8]>) -> Screen {
    let mut emulator = fed(bytes);
    let screen = emulator.screen();
    assert_eq!(emulator.fault(), None);
    screen
}
