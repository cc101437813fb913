//! Stands in for the graphics module without the cargo feature `graphics`.

use super::machine::Machine;
use crate::screen::Screen;

pub(super) enum Graphics {}

impl Machine {
    pub(super) fn graphics_command(&mut self, _payload: &[u8], _cut: bool) -> Option<()> {
        None
    }

    pub(super) fn scroll_images(&mut self, _down: i64) {}

    pub(super) fn resize_images(&mut self, _down: i64, _other_down: i64) {}

    pub(super) fn clear_images(&mut self) {}

    pub(super) fn reset_images(&mut self) {}

    pub(super) fn add_images(&mut self, screen: Screen) -> Screen {
        screen
    }

    pub(super) fn took_image(&mut self) -> bool {
        false
    }

    pub(super) fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}
