//! The stock harness's flags, as libtest-mimic can take them.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};

use libtest_mimic::Arguments;

use super::{Scenario, ShouldPanic};
use crate::error::{Error, Result};

const TAKE_A_VALUE: [&str; 7] = [
    "--color",
    "--format",
    "--logfile",
    "--shuffle-seed",
    "--skip",
    "--test-threads",
    "-Z",
];

/// Output is never captured, no scenario runs in a process of its own, and each has its deadline.
const WITHOUT_EFFECT: [&str; 6] = [
    "--ensure-time",
    "--fail-fast",
    "--force-run-in-process",
    "--no-capture",
    "--nocapture",
    "--report-time",
];

/// libtest-mimic takes one filter and each flag once, lacks some flags, ignores `RUST_TEST_THREADS`,
/// and hangs on 0 threads. `scenarios` are put in the order to run in.
pub(super) fn parse(scenarios: &mut Vec<Scenario>) -> Result<Arguments> {
    let mut given = env::args_os().map(|arg| arg.to_string_lossy().into_owned());
    let (program, mut filters) = (given.next(), Vec::new());
    let mut flags: Vec<(String, Option<String>)> = Vec::new();
    while let Some(arg) = given.next() {
        let (flag, value) = match arg.split_once('=') {
            _ if arg == "--" => {
                filters.extend(given.by_ref());
                break;
            }
            _ if !arg.starts_with('-') => {
                filters.push(arg);
                continue;
            }
            _ if arg.len() > 2 && arg.starts_with("-Z") => ("-Z".into(), Some(arg[2..].into())),
            Some((flag, value)) => (flag.to_owned(), Some(value.to_owned())),
            None if TAKE_A_VALUE.contains(&&*arg) => (arg, given.next()),
            None => (arg, None),
        };
        // An IDE adds its own flags to the user's.
        flags.retain(|it| it.0 != flag || flag == "--skip");
        flags.extend((!WITHOUT_EFFECT.contains(&&*flag)).then_some((flag, value)));
    }
    let mut take = |names: &[&str]| flags.extract_if(.., |it| names.contains(&&*it.0)).last();
    if take(&["--exclude-should-panic"]).is_some() {
        scenarios.retain(|it| matches!(it.should_panic, ShouldPanic::No));
    }
    if let Some((_, seed)) = take(&["--shuffle", "--shuffle-seed"]) {
        let seed = seed.unwrap_or_else(|| std::process::id().to_string());
        eprintln!("shuffle seed: {seed}");
        scenarios.sort_by_cached_key(|it| {
            let mut hasher = DefaultHasher::new();
            (&seed, it.test_name()).hash(&mut hasher);
            hasher.finish()
        });
    }
    // `cargo test -q` adds its own, which would conflict with a format.
    let quiet = take(&["-q", "--quiet"]).is_some();
    let words = flags.into_iter().map(|(flag, value)| match value {
        Some(value) => format!("{flag}={value}"),
        None => flag,
    });
    let mut arguments = Arguments::from_iter(program.into_iter().chain(words));
    arguments.quiet = quiet && arguments.format.is_none();

    let matches = |name: &str, filter: &String| match arguments.exact {
        true => name == filter,
        false => name.contains(filter.as_str()),
    };
    let left_out = scenarios.iter().map(Scenario::test_name).filter(|name| {
        let wanted = filters.is_empty() || filters.iter().any(|filter| matches(name, filter));
        !wanted || arguments.skip.iter().any(|filter| matches(name, filter))
    });
    arguments.skip = left_out.collect();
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
