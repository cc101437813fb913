//! The checks that look at more than the screen.

use std::fs;
use std::time::Duration;

use super::Executor;
use crate::condition::{Condition, Place};
use crate::driver::wait::FACT_TICK;
use crate::driver::{Next, Patience, Tty};
use crate::error::{Error, ErrorKind, Result};
use crate::process::LineMode;
use crate::sandbox::Deadline;
use crate::step::{Contents, FileCheck, ModeCheck};

/// How long processes that are already on their way out get, before they count as orphans.
const ORPHAN_GRACE: Duration = Duration::from_secs(1);

/// How long `assert` lets a screen that keeps changing go on before it judges.
const MAX_SETTLING: Duration = Duration::from_secs(2);

/// How many characters of a file a failure quotes.
const MAX_QUOTED: usize = 1000;

fn holding(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((cut, _)) => format!("it holds {:?}…", &text[..cut]),
        None => format!("it holds {text:?}"),
    }
}

impl Executor {
    fn tty(&self) -> Result<&Tty> {
        let on_pipes = || Error::new("a program on pipes has no terminal");
        self.driver.program.tty().ok_or_else(on_pipes)
    }

    /// The terminal's mode, once the program has finished with the input so far.
    pub(crate) fn mode(&mut self) -> Result<LineMode> {
        self.look()?;
        let transport = &self.driver.program.transport;
        (transport.tty()).map_or_else(|| transport.mode(), Tty::known_mode)
    }

    /// All that the program has written to its standard output, once it has finished with the input so far.
    pub fn stdout(&mut self) -> Result<String> {
        self.look()?;
        self.tty()?.stdout()
    }

    pub(super) fn assert(&mut self, condition: &Condition, deadline: Deadline) -> Result<()> {
        let (patience, settling) = (
            self.patience(Patience::SETTLE),
            self.deadline(Some(MAX_SETTLING)),
        );
        self.driver.assert(condition, patience, settling, deadline)
    }

    pub(super) fn assert_mode(&mut self, wanted: ModeCheck) -> Result<()> {
        let (mode, shape) = (self.mode()?, self.screen().modes().cursor_shape());
        let on = |is_on: bool| if is_on { "on" } else { "off" };
        let misses = [
            (wanted.raw.filter(|it| *it == mode.is_cooked()))
                .map(|it| format!("raw mode is {}", on(!it))),
            (wanted.echo.filter(|it| *it != mode.echoes()))
                .map(|it| format!("echo is {}", on(!it))),
            (wanted.cursor.filter(|it| *it != shape.into()))
                .map(|_| format!("the cursor's shape is {shape:?}").to_lowercase()),
        ];
        match Vec::from_iter(misses.into_iter().flatten()).join(", and ") {
            none if none.is_empty() => Ok(()),
            misses => Err(ErrorKind::Forbidden.error(format!("expected another mode: {misses}"))),
        }
    }

    /// A program that the test has suspended owes the same as one that has ended.
    pub(super) fn assert_restored(&mut self, deadline: Deadline) -> Result<()> {
        if self.tty()?.is_in_tmux() {
            return Err(Error::new(
                "cannot tell whether the terminal is restored: in a pane, tmux restores it",
            ));
        }
        if self.driver.input.is_stopped {
            self.look()?;
        } else {
            self.driver.waiter(deadline).end_of_program()?;
        }
        let program = &self.driver.program;
        let left = [
            self.tty()?.mode_changes()?,
            program.emulator().left_changed(),
        ]
        .concat();
        let message = format!(
            "{} did not restore the terminal{}",
            program.name(),
            program.after()
        );
        match left.is_empty() {
            true => Ok(()),
            false => Err(ErrorKind::Forbidden.error(message).with_notes(left)),
        }
    }

    pub(super) fn wait_file(&mut self, check: &FileCheck, deadline: Deadline) -> Result<()> {
        let (file, contents) = (
            self.sandbox
                .resolve(check.path.trim_start_matches("~/").as_ref())?,
            check.contents(),
        );
        if check.may_be_early() {
            self.look()?;
        }
        // A pipe or a device would block the read.
        let read = || {
            fs::read(Some(&file).filter(|it| it.is_file())?)
                .ok()
                .map(|it| String::from_utf8_lossy(&it).into_owned())
        };
        let waited = self.driver.waiter(deadline).fact(&check.to_string(), |_| {
            Ok(match &contents {
                Some(contents) => read().is_some_and(|it| contents.hold_of(&it)),
                None => file.exists() != check.absent,
            })
        });
        let found = || read().map_or("there is no such file".into(), |it| holding(&it));
        waited.map_err(|error| error.with_notes(contents.is_some().then(found)))?;
        self.await_idle()
    }

    pub(super) fn wait_stdout(&mut self, contents: &Contents, deadline: Deadline) -> Result<()> {
        self.stdout()?;
        let label = format!("standard output {contents}");
        let waited = self.driver.waiter(deadline).fact(&label, |program| {
            let text = program.tty().map(Tty::stdout).transpose()?;
            Ok(text.is_some_and(|it| contents.hold_of(&it)))
        });
        let text = self.tty()?.stdout()?;
        waited.map_err(|error| error.note(holding(&text)))
    }

    /// Text in a region that is not there is gone, and never appears, whatever the program does.
    pub(super) fn refuse_unknown_regions(&mut self) -> Result<()> {
        self.refuse_waits_in_unknown_regions()?;
        let screen = self.screen().clone();
        let of_never = self.launch.never.iter().flat_map(|never| {
            let places = never.places().into_iter().filter(|it| !it.is_on(&screen));
            places.map(move |place| (place, format!("forbidding {never}")))
        });
        self.refuse_unless_shown(of_never)
    }

    /// The same for the waits alone, each of them once.
    pub(crate) fn refuse_waits_in_unknown_regions(&mut self) -> Result<()> {
        let waits = std::mem::take(&mut self.driver.waits.unseen_places).into_iter();
        self.refuse_unless_shown(waits.map(|(place, it)| (place, format!("the wait for {it}"))))
    }

    fn refuse_unless_shown(&self, mut checks: impl Iterator<Item = (Place, String)>) -> Result<()> {
        let screen = self.screen();
        let trace = &self.driver.program.observers.trace;
        let was_shown = |place: &Place| trace.may_have_shown(|it| place.is_on(it));
        let Some((place, check)) = checks.find(|(it, _)| !was_shown(it)) else {
            return Ok(());
        };
        let (why, now) = place.explain(screen);
        let message = format!("{check} proves nothing: {why}");
        Err(ErrorKind::Refused.error(message).with_notes(now))
    }

    pub(super) fn refuse_orphans(&mut self) -> Result<()> {
        self.await_idle()?;
        let mut orphans = Vec::new();
        self.driver
            .program
            .wait(self.sandbox.clock().deadline_in(ORPHAN_GRACE), |_| {
                orphans = self.sandbox.orphans();
                Next::done_or(orphans.is_empty().then_some(()), Next::Tick(FACT_TICK))
            })?;
        let message = match orphans.len() {
            0 => return Ok(()),
            1 => "1 process has outlived its parent".to_owned(),
            count => format!("{count} processes have outlived their parents"),
        };
        Err(ErrorKind::Forbidden
            .error(message)
            .with_notes(orphans.iter().take(20).map(|it| format!("orphan: {it}")))
            .note("if one is meant to, declare it with `Fixture::daemon`, or `daemons` in YAML"))
    }
}
