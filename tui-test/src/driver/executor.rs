//! Plays steps on a program in a sandbox.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};
use std::panic::Location;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::test_kill_process_group;

use super::chaos::Chaos;
use super::crashes::Crashes;
use super::input::Input;
use super::never::Never;
use super::observer::Observers;
use super::transport::{Transport, Tty};
use super::wait::FACT_TICK;
use super::{Driver, Next, Patience, Program, Reference, RunVariant, Shot, View, check_mask};
use crate::condition::{Condition, Mask, apply_masks};
use crate::emulator::Emulator;
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Gesture, Key, Mouse, Signal, misspelt_key, parse_keys};
use crate::process::describe_exit;
use crate::sandbox::{Clock, Deadline, Fixture, Launch, Sandbox, check_size};
use crate::screen::{Region, Screen};
use crate::step::{Outcome, Step};
use crate::trace::{Trace, TraceWriter};

/// How long a program has to act on SIGHUP before it is killed.
const HANGUP_GRACE: Duration = Duration::from_secs(2);

/// How long processes that are already on their way out get, before they count as orphans.
const ORPHAN_GRACE: Duration = Duration::from_secs(1);

/// Every method that can fail gives an error whose kind says why, and none panics.
pub struct Executor {
    /// How the program was started. Its timeout is the one in force.
    pub(crate) launch: Launch,
    pub(crate) sandbox: Sandbox,
    pub(crate) variant: RunVariant,
    pub(crate) driver: Driver,
}

impl Launch {
    pub(crate) fn validate(&self) -> Result<()> {
        check_size(self.size)?;
        if self.timeout.is_zero() {
            return Err(Error::new("the timeout must be more than zero"));
        }
        self.masks.iter().try_for_each(check_mask)?;
        self.never.iter().try_for_each(Condition::validate)
    }
}

impl Executor {
    /// Starts a fixture's program in a new sandbox, which ends when this is dropped.
    pub fn launch(fixture: &Fixture) -> Result<Self> {
        fixture.launch.validate()?;
        let sandbox = Sandbox::create(fixture, Clock::from_env()?)?;
        sandbox.populate(fixture)?;
        let variant = super::RunVariants::from_env()?.only();
        Self::start(sandbox, fixture.launch.clone(), variant)
    }

    /// Starts a program on a terminal. `launch` has been validated.
    pub(crate) fn start(sandbox: Sandbox, launch: Launch, variant: RunVariant) -> Result<Self> {
        let tty = Tty::start(&sandbox, &launch)?;
        let chaos = variant
            .chaos
            .map(|seed| Chaos::start(seed, tty.pty().open_line()?));
        let mut executor = Self::on(Box::new(tty), sandbox, launch, variant);
        executor.driver.program.chaos = chaos.transpose()?;
        Ok(executor)
    }

    /// Starts a program on pipes, with all of its input.
    #[cfg(feature = "workflow")]
    pub(crate) fn start_piped(sandbox: Sandbox, launch: Launch, input: Vec<u8>) -> Result<Self> {
        let pipes = super::transport::Pipes::start(&sandbox, &launch, input.clone())?;
        let mut executor = Self::on(Box::new(pipes), sandbox, launch, RunVariant::default());
        executor.trace().input(&input);
        Ok(executor)
    }

    fn on(
        transport: Box<dyn Transport>,
        sandbox: Sandbox,
        launch: Launch,
        variant: RunVariant,
    ) -> Self {
        let mut emulator = Emulator::new(launch.size.0, launch.size.1);
        emulator.set_keyboard(variant.keyboard);
        #[cfg(feature = "graphics")]
        if launch.kitty {
            emulator.enable_graphics(sandbox.image_fetcher());
        }
        let trace = launch.trace.clone().unwrap_or_else(Trace::new);
        let observers = Observers {
            trace: TraceWriter::new(trace, &launch.command, &emulator.screen()),
            crashes: Crashes::new(launch.allow_panics),
            never: Never::of(launch.never.clone()),
            front_end: None,
        };
        let path = launch
            .command
            .first()
            .map(|it| it.to_string_lossy())
            .unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        let input = Input::for_command(&name, launch.command.get(1..).unwrap_or_default());
        let mut program = Program::new(
            name,
            transport,
            emulator,
            observers,
            sandbox.clock().clone(),
        );
        program.masks.push(Mask::Id(sandbox.id()));
        program.masks.extend_from_slice(&launch.masks);
        Self {
            driver: Driver::new(program, input),
            launch,
            sandbox,
            variant,
        }
    }

    /// Plays a step, and logs it at the caller's line. Each of its waits gets `timeout`, or else
    /// the usual one.
    #[track_caller]
    pub fn run(&mut self, step: &Step, timeout: Option<Duration>) -> Result<Outcome> {
        let (label, doing) = step.describe();
        let is_wait = doing.is_none()
            && !matches!(
                step,
                Step::Relaunch | Step::RelaunchWith(_) | Step::Still(_) | Step::Snapshot(_)
            );
        let deadline = self.deadline(timeout);
        self.logged(label, is_wait, |it| {
            it.play(step, doing.unwrap_or_default(), deadline)
        })
    }

    /// Logs `work` as one step.
    #[track_caller]
    pub(crate) fn logged<T>(
        &mut self,
        label: String,
        is_wait: bool,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.trace().begin_step(label, Location::caller(), is_wait);
        work(self).inspect(|_| self.trace().end_step())
    }

    pub(crate) fn deadline(&self, timeout: Option<Duration>) -> Deadline {
        (self.sandbox.clock()).deadline_in(timeout.unwrap_or(self.launch.timeout))
    }

    /// `doing` is what messages call an input.
    pub(crate) fn play(
        &mut self,
        step: &Step,
        doing: String,
        deadline: Deadline,
    ) -> Result<Outcome> {
        step.validate()?;
        let (settle, driver) = (self.settle_patience(), &mut self.driver);
        let letters = |text: &str| text.chars().map(Key::char).collect::<Vec<_>>();
        match step {
            Step::Press(key) => driver.sender(doing, deadline).keys(&[*key], false)?,
            Step::Keys(keys) => {
                driver.input.misspelt_key = misspelt_key(keys).or(driver.input.misspelt_key.take());
                driver
                    .sender(doing, deadline)
                    .keys(&parse_keys(keys), false)?;
            }
            Step::Type(text) => driver.sender(doing, deadline).keys(&letters(text), true)?,
            Step::Secret(text) => {
                driver.program.observers.trace.expect_secret(text);
                driver.sender(doing, deadline).keys(&letters(text), true)?;
            }
            Step::Submit(line) => driver.sender(doing, deadline).submit_line(line)?,
            Step::Paste(text) => driver.sender(doing, deadline).paste(text)?,
            Step::Bytes(bytes) => driver.sender(doing, deadline).bytes(bytes)?,
            Step::Click(target) => {
                let click = Mouse::click(driver.waiter(deadline).locate(target)?);
                driver.sender(doing, deadline).mouse(&Gesture::of(click))?;
            }
            Step::Mouse(gesture) => driver.sender(doing, deadline).mouse(gesture)?,
            Step::Focus(focused) => driver.sender(doing, deadline).focus(*focused)?,
            Step::Signal(signal) => driver.sender(doing, deadline).signal(*signal)?,
            Step::Resize(cols, rows) => {
                driver.sender(doing, deadline).resize((*cols, *rows))?;
                self.launch.size = (*cols, *rows);
            }
            Step::Relaunch => self.relaunch(self.launch.command.clone(), deadline)?,
            Step::RelaunchWith(command) => self.relaunch(command.clone(), deadline)?,
            Step::Until(condition) => driver.waiter(deadline).until(condition)?,
            Step::Wait(condition) => driver.waiter(deadline).wait_for(condition)?,
            Step::Locate(target) => {
                return driver.waiter(deadline).locate(target).map(Outcome::Place);
            }
            Step::WaitFile(path) => {
                let (file, label) = (
                    self.sandbox.resolve(path)?,
                    format!("the file `{}`", path.display()),
                );
                driver.waiter(deadline).fact(&label, || Ok(file.exists()))?;
                self.await_idle()?;
            }
            Step::Settle | Step::Snapshot(_) => _ = driver.settle(settle, deadline)?,
            Step::SettleWithin(region) => driver.settle_within(region, settle, deadline)?,
            Step::Still(name) => {
                let screen = driver.look(deadline)?;
                self.trace().still(name, &screen);
            }
            Step::NoOrphans => self.refuse_orphans()?,
            Step::WaitExit => return driver.waiter(deadline).exit().map(Outcome::Exit),
            Step::Exit(code) => {
                let status = driver.waiter(deadline).exit()?;
                if status.code() != *code {
                    let message = format!("the program {}", describe_exit(status));
                    return Err(ErrorKind::Crashed.error(message));
                }
            }
        }
        Ok(Outcome::Done)
    }

    pub(crate) fn settle_patience(&self) -> Patience {
        let quiet = self.launch.settle_time;
        let at_most = |usual: Duration| quiet.map_or(usual, |quiet| quiet.min(usual));
        Patience {
            least_quiet: quiet.unwrap_or_default(),
            quiet_with_timer: at_most(Patience::SETTLE.quiet_with_timer),
            quiet_with_events: at_most(Patience::SETTLE.quiet_with_events),
            ..Patience::SETTLE
        }
    }

    /// Plays [`Step::Snapshot`] for a front end that stores them, and gives the screen to compare.
    #[track_caller]
    pub(crate) fn snapshot(&mut self, name: &str, stored: Option<Reference<'_>>) -> Result<Shot> {
        let (patience, deadline) = (self.settle_patience(), self.deadline(None));
        let (masks, secrets) = (self.driver.program.masks.clone(), self.trace().secrets());
        let matches = |screen: &Screen| {
            (stored.as_ref())
                .is_some_and(|it| (it.matches)(&secrets.screen(&apply_masks(screen, &masks))))
        };
        let stored = stored.as_ref().map(|it| Reference {
            timing: it.timing,
            matches: &matches,
        });
        let (label, _) = Step::Snapshot(name.into()).describe();
        self.logged(label, false, |it| {
            it.driver.snapshot(stored.as_ref(), patience, deadline)
        })
    }

    /// The screen, once the program has finished with the input so far.
    pub fn look(&mut self) -> Result<Screen> {
        self.driver.look(self.deadline(None))
    }

    /// Waits only until the program is idle, whatever its timers.
    pub fn await_idle(&mut self) -> Result<()> {
        let Driver {
            program, readiness, ..
        } = &mut self.driver;
        readiness.await_idle(program).map(drop)
    }

    /// Waits for something that no [`Step`] can say. `label` follows "waited 5s for".
    #[track_caller]
    pub(crate) fn wait_sandbox(
        &mut self,
        label: &str,
        mut holds: impl FnMut(&Sandbox) -> bool,
    ) -> Result<()> {
        let (deadline, sandbox) = (self.deadline(None), self.sandbox.clone());
        self.logged(format!("wait for {label}"), true, |it| {
            it.driver
                .waiter(deadline)
                .fact(label, || Ok(holds(&sandbox)))
        })
    }

    /// Takes in output until a screen is `enough`, or the program exits. False after `timeout`.
    pub fn watch(&mut self, timeout: Duration, enough: impl Fn(&Screen) -> bool) -> Result<bool> {
        let end = self.deadline(Some(timeout)).end;
        let seen = self.driver.program.wait_until(end, |it| {
            Next::done_or(
                (enough(it.screen()) || it.exit().is_some()).then_some(()),
                Next::Output,
            )
        })?;
        Ok(seen.is_some())
    }

    /// Takes in the output that is already there. Says how soon to call it again if no more comes.
    pub fn drain(&mut self) -> Result<Option<Duration>> {
        let program = &mut self.driver.program;
        program.drain();
        program.check().map(|()| program.next_look())
    }

    /// Becomes readable when there is output to [`drain`](Self::drain).
    pub fn output(&self) -> Option<BorrowedFd<'_>> {
        self.driver.program.tty().map(|tty| tty.pty().as_fd())
    }

    /// The last complete frame, without reading on.
    pub fn screen(&self) -> &Screen {
        self.driver.program.screen()
    }

    /// The screen just before the last input.
    pub fn screen_before(&self) -> Option<&Screen> {
        self.driver.input.screen_before()
    }

    /// `screen` with the masks applied, the sandbox's own name among them.
    pub fn masked(&self, screen: &Screen) -> Screen {
        self.driver.program.masked(screen)
    }

    /// The screen in a frame, as a report shows it.
    pub fn framed(&self) -> String {
        View::of(self).framed()
    }

    /// Set once all of the program's output is on the screen.
    pub fn exit(&self) -> Option<ExitStatus> {
        self.driver.program.exit()
    }

    pub(crate) fn trace(&mut self) -> &mut TraceWriter {
        &mut self.driver.program.observers.trace
    }

    pub(crate) fn add_mask(&mut self, mask: Mask) -> Result<()> {
        check_mask(&mask)?;
        self.launch.masks.push(mask.clone());
        self.driver.program.masks.push(mask);
        self.driver.readiness.unsettle();
        Ok(())
    }

    pub(crate) fn add_never(&mut self, condition: Condition) -> Result<()> {
        condition.validate()?;
        self.launch.never.push(condition.clone());
        self.driver.add_never(condition)
    }

    /// Fails if a program in raw mode never reads the last input.
    pub(crate) fn refuse_hang(&mut self) -> Result<()> {
        let deadline = self.deadline(None);
        (self.driver.input).refuse_hang(&mut self.driver.program, deadline)
    }

    /// Lets the program finish before its terminal closes, and fails if it has crashed or hung.
    pub fn end(&mut self) -> Result<()> {
        self.driver.end(self.deadline(None))?;
        self.refuse_unknown_boxes()
    }

    /// Text in a box that is not there is gone, and never appears, whatever the program does.
    fn refuse_unknown_boxes(&mut self) -> Result<()> {
        let screen = self.screen().clone();
        let of_never = self.launch.never.iter().flat_map(|never| {
            let titles = never.boxes_left_out(&screen, &screen).into_iter();
            titles.map(move |title| (title, format!("forbidding {never}")))
        });
        let of_waits = self.driver.waits.unseen_boxes.iter();
        let of_waits = of_waits.map(|(title, it)| (title.clone(), format!("the wait for {it}")));
        let trace = &self.driver.program.observers.trace;
        let was_shown =
            |title: &str| trace.may_have_shown(|it| Region::boxed(title).bounds(it).is_some());
        let Some((title, check)) = of_waits
            .chain(of_never)
            .find(|(title, _)| !was_shown(title))
        else {
            return Ok(());
        };
        let titles = Some(screen.box_titles()).filter(|it| !it.is_empty());
        let message = format!("{check} proves nothing: no box was ever titled {title:?}");
        Err(ErrorKind::Refused
            .error(message)
            .with_notes(titles.map(|it| format!("the titles now are {it:?}"))))
    }

    fn relaunch(&mut self, command: Vec<OsString>, deadline: Deadline) -> Result<()> {
        // A program that has hung is one good reason to start it again.
        self.driver.finish_and_refuse_crash(deadline)?;
        self.stop()?;
        let launch = Launch {
            command,
            ..self.launch.clone()
        };
        let next = Self::start(self.sandbox.clone(), launch, self.variant)?;
        self.trace().end_step();
        let Driver {
            program: mut old,
            waits,
            ..
        } = std::mem::replace(self, next).driver;
        self.driver.waits.unseen_boxes = waits.unseen_boxes;
        self.driver
            .program
            .set_observer(old.observers.front_end.take())
    }

    /// Ends the program as closing its window would, and waits until it has gone.
    pub(crate) fn stop(&mut self) -> Result<()> {
        let program = &mut self.driver.program;
        let job = program.tty().and_then(Tty::foreground_job);
        for (signal, limit) in [
            (Signal::Hangup, HANGUP_GRACE),
            (Signal::Kill, self.launch.timeout),
        ] {
            if program.exit().is_none() {
                program.observers.crashes.note_exit_awaited();
                program.transport.signal(signal);
                // A stopped program would not act on the hangup.
                program.transport.signal(Signal::Continue);
                program.wait_until(program.clock.after(limit), |it| {
                    Next::done_or(it.exit(), Next::Output)
                })?;
            }
        }
        // Behind a wrapper script the real program is hung up on only now, and may hold a lock.
        if let Some(job) = job {
            program.wait_until(program.clock.after(HANGUP_GRACE), |_| {
                Next::done_or(
                    test_kill_process_group(job).err(),
                    Next::Tick(FACT_TICK / 2),
                )
            })?;
        }
        program.tty().into_iter().for_each(Tty::close_pane);
        let (deadline, what) = (
            program.clock.deadline_in(self.launch.timeout),
            format!("{} to end", program.name()),
        );
        program
            .exit()
            .map(drop)
            .ok_or_else(|| program.timed_out(deadline, what))
    }

    fn refuse_orphans(&mut self) -> Result<()> {
        self.await_idle()?;
        let mut orphans = Vec::new();
        self.driver
            .program
            .wait_until(self.sandbox.clock().after(ORPHAN_GRACE), |_| {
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
            .note("if one is meant to, declare it with `Fixture::daemon`"))
    }
}
