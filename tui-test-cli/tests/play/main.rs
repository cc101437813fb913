//! `tui-test drive`, `tui-test record` and pauses, tested with tui-test itself.

mod attach;
mod commands;
mod lifecycle;
mod paused;
mod recording;
#[rustfmt::skip]
mod signatures;
mod support;
mod written;

tui_test::main!();
