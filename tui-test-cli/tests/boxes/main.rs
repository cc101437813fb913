//! `tui-test box`, against a recording stand-in for each engine and against real podman.
#![cfg(target_os = "linux")]

mod arguments;
mod deck;
mod failures;
mod isolation;
mod lifecycle;
mod podman;
mod rig;
mod stand_in;
