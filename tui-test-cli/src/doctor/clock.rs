//! Whether a program can run on a virtual clock here, found by running one.

use tui_test::__private::engine::{Executor, Step};
use tui_test::{Error, Fixture};

use super::finding::{Finding, Level};

fn try_it() -> Result<(), Error> {
    let mut fixture = Fixture::new();
    fixture.command(["/bin/sh", "-c", "sleep 20; date +%FT%T"]);
    let mut executor = Executor::launch(fixture.clock("2031-03-04T09:00:00Z"))?;
    let shows_the_time = Step::Wait("2031-03-04T09:00:20".into());
    executor.run(&shows_the_time, None).map(drop)
}

pub(super) fn check() -> Vec<Finding> {
    let (level, detail) = match try_it() {
        Ok(()) => (Level::Ok, "a program runs on a virtual clock".to_owned()),
        Err(error) => (Level::Warn, error.to_string()),
    };
    vec![Finding::new(level, "clock", detail)]
}
