//! End-to-end tests for terminal programs.

mod condition;
mod emulator;
mod input;
mod screen;
