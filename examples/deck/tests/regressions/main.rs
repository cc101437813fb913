//! One file for each fixed bug. A file of scenarios that is not listed here fails the whole run.

#[path = "../profile/mod.rs"]
mod profile;

mod odd_width_leaves_no_gap;

tui_test::main!();
