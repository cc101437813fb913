//! The attribute macros of `tui-test`. Use them through that crate.
