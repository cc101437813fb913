//! One file for each bug that has been fixed.

#[path = "../common/mod.rs"]
mod common;
mod empty_inbox;
