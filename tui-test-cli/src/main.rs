//! The `tui-test` command.

fn main() {}
