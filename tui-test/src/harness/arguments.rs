//! The stock harness's flags, as libtest-mimic can take them.

use std::env;

use libtest_mimic::Arguments;

use crate::error::{Error, Result};

const TAKE_A_VALUE: [&str; 6] = [
    "--color",
    "--format",
    "--logfile",
    "--skip",
    "--test-threads",
    "-Z",
];

/// libtest-mimic takes one filter, knows only the old spelling of `--no-capture`, ignores
/// `RUST_TEST_THREADS`, and hangs on 0 threads.
pub(super) fn parse(test_names: &[String]) -> Result<Arguments> {
    let mut given = env::args_os().map(|arg| arg.to_string_lossy().into_owned());
    let mut flags: Vec<String> = given.next().into_iter().collect();
    let mut filters = Vec::new();
    while let Some(arg) = given.next() {
        match arg.as_str() {
            "--" => filters.extend(given.by_ref()),
            // Output is never captured.
            "--no-capture" | "--nocapture" | "--report-time" => {}
            flag if TAKE_A_VALUE.contains(&flag) => {
                flags.extend([arg].into_iter().chain(given.next()))
            }
            flag if flag.starts_with('-') => flags.push(arg),
            _ => filters.push(arg),
        }
    }
    // `cargo test -q` adds its own, which would conflict with a format or with the user's.
    let quiet = flags
        .extract_if(.., |flag| flag == "-q" || flag == "--quiet")
        .count()
        > 0;
    let mut arguments = Arguments::from_iter(flags);
    arguments.quiet = quiet && arguments.format.is_none();

    let matches = |name: &str, filter: &String| match arguments.exact {
        true => name == filter,
        false => name.contains(filter.as_str()),
    };
    let left_out = test_names.iter().filter(|name| {
        let wanted = filters.is_empty() || filters.iter().any(|filter| matches(name, filter));
        !wanted || arguments.skip.iter().any(|filter| matches(name, filter))
    });
    arguments.skip = left_out.cloned().collect();
    arguments.exact = true;

    if arguments.test_threads.is_none()
        && let Some(value) = env::var_os("RUST_TEST_THREADS")
    {
        let threads = value
            .to_str()
            .and_then(|it| it.parse().ok())
            .filter(|&it| it > 0);
        let invalid = || {
            Error::new(format!(
                "RUST_TEST_THREADS is {value:?}, not a positive number"
            ))
        };
        arguments.test_threads = Some(threads.ok_or_else(invalid)?);
    }
    match arguments.test_threads {
        Some(0) => Err(Error::new("the argument for --test-threads must not be 0")),
        _ => Ok(arguments),
    }
}
