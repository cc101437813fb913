//! Gives libFuzzer's inputs to the parser that `PARSER` names.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("set PARSER"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| tui_test::fuzz::check(&PARSER, input));
