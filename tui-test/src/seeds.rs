//! Seeds for property tests. `TUI_TEST_FUZZ_RUNS` and `TUI_TEST_FUZZ_SEED` make those a fuzzer.

use fastrand::Rng;

/// Runs `case` once for each seed, and names the seed of a failure.
pub(crate) fn for_each_seed(default_runs: u64, case: impl Fn(&mut Rng)) {
    struct Report(u64);
    impl Drop for Report {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("rerun: TUI_TEST_FUZZ_SEED={} TUI_TEST_FUZZ_RUNS=1", self.0);
            }
        }
    }
    let setting = |name, default| match std::env::var(name) {
        Ok(value) => value
            .parse()
            .unwrap_or_else(|_| panic!("{name} is not a number")),
        Err(_) => default,
    };
    let first = setting("TUI_TEST_FUZZ_SEED", 0);
    for run in 0..setting("TUI_TEST_FUZZ_RUNS", default_runs) {
        let seed = Report(first.wrapping_add(run));
        case(&mut Rng::with_seed(seed.0));
    }
}
