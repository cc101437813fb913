//! Stands in for the graphics module without the cargo feature `graphics`.

use std::ops::Range;

use super::Protocols;
use super::machine::Machine;
use super::scanner::{ControlString, Sequence};
use crate::screen::Screen;

pub(super) enum Graphics {}

impl Machine {
    pub(super) fn protocols(&self) -> Protocols {
        Protocols::default()
    }

    pub(super) fn inline_image(&mut self, _string: &ControlString<'_>) -> Option<()> {
        None
    }

    pub(super) fn graphics_query(&mut self, _sequence: &Sequence) -> Option<()> {
        None
    }

    pub(super) fn sixel_mode(&mut self, _mode: u16) -> Option<&mut bool> {
        None
    }

    pub(super) fn cover_images(&mut self, _rows: Range<u16>, _cols: Range<u16>) {}

    pub(super) fn shift_images(
        &mut self,
        _rows: Range<u16>,
        _cols: Range<u16>,
        _down: i64,
        _right: i64,
    ) {
    }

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
