//! `tui-test drive`, `tui-test record` and pauses, tested with tui-test itself.

mod attach;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod clock;
mod commands;
mod journeys;
mod lifecycle;
mod paused;
mod property;
mod recording;
mod scripting;
#[rustfmt::skip]
mod signatures;
mod support;
mod written;

tui_test::main!();
