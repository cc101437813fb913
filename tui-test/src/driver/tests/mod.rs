//! The driver's parts, on a scripted transport and clock. Times in these tests are exact.

mod crashes;
mod frames;
mod input;
mod lasting;
mod missed;
mod observers;
mod readiness;
mod select;
mod waits;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::crashes::Crashes;
use super::observer::Observers;
use super::transport::scripted::{Fake, Scripted};
use super::{Driver, Patience, Program};
use crate::condition::Condition;
use crate::emulator::Emulator;
use crate::error::{ErrorKind, Result};
use crate::input::parse_keys;
use crate::sandbox::{Clock, Deadline};
use crate::trace::{Trace, TraceWriter};

const CLEAR: &str = "\x1b[H\x1b[2J";

struct Rig {
    driver: Driver,
    script: Scripted,
}

/// A 40x6 terminal whose program does `start`, and then `on_input` for each read.
fn rig(start: impl FnOnce(&mut Fake), on_input: impl Fn(&mut Fake) + Send + Sync + 'static) -> Rig {
    let now = Arc::new(Mutex::new(Instant::now()));
    let script = Scripted::new(Arc::clone(&now));
    script.fake().on_input = Arc::new(on_input);
    start(&mut script.fake());
    let mut emulator = Emulator::new(40, 6);
    let observers = Observers {
        trace: TraceWriter::new(Trace::new(), &[], &emulator.screen(), None),
        crashes: Crashes::new(false),
        never: Default::default(),
        meanwhile: None,
        front_end: None,
    };
    let transport = Box::new(script.clone());
    let program = Program::new(
        "app".into(),
        transport,
        emulator,
        observers,
        Clock::scripted(now),
    );
    Rig {
        driver: Driver::new(program, Default::default()),
        script,
    }
}

fn ready(fake: &mut Fake) {
    fake.print("ready\n");
}

impl Rig {
    fn deadline(&self) -> Deadline {
        self.driver
            .program
            .clock
            .deadline_in(Duration::from_secs(25))
    }

    fn try_keys(&mut self, keys: &str) -> Result<()> {
        let deadline = self.deadline();
        (self.driver.sender(format!("the keys {keys}"), deadline)).keys(&parse_keys(keys), false)
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.try_keys(keys).unwrap();
        self
    }

    fn wait(&mut self, condition: impl Into<Condition>) -> Result<()> {
        let deadline = self.deadline();
        self.driver
            .waiter(deadline)
            .wait_for(&condition.into())
            .map(drop)
    }

    fn until(&mut self, condition: impl Into<Condition>) -> Result<()> {
        let deadline = self.deadline();
        self.driver
            .waiter(deadline)
            .until(&condition.into())
            .map(drop)
    }

    fn look(&mut self) -> String {
        self.driver.look(self.deadline()).unwrap().text()
    }

    fn settle(&mut self) -> Result<String> {
        let screen = self.driver.settle(Patience::SETTLE, self.deadline());
        screen.map(|it| it.text())
    }

    fn assert(&mut self, condition: impl Into<Condition>) -> Result<()> {
        let deadline = self.deadline();
        (self.driver).assert(&condition.into(), Patience::SETTLE, deadline, deadline)
    }

    fn end(&mut self) -> Result<()> {
        self.driver.end(self.deadline())
    }

    /// How many of the clock's milliseconds `work` takes.
    fn time<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> u128 {
        let before = self.script.fake().elapsed();
        work(self);
        (self.script.fake().elapsed() - before).as_millis()
    }
}

#[track_caller]
fn fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(ErrorKind::of(&error), kind, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}
