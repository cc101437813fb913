//! Plays steps on a program in a sandbox.

mod checks;
mod ending;
#[cfg(feature = "explore")]
mod probes;
mod time;

use std::env;
use std::panic::Location;
use std::process::ExitStatus;
use std::time::Duration;

use super::chaos::Chaos;
use super::crashes::Crashes;
use super::input::Input;
use super::never::Never;
use super::observer::Observers;
use super::transport::{Transport, Tty};
use super::{Driver, Next, Patience, Program, Reference, RunVariant, Shot, View, check_mask};
use crate::condition::{Condition, Mask, Short, apply_masks};
use crate::emulator::Emulator;
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Gesture, GestureKind, Key, Mouse, misspelt_key, parse_keys};
use crate::process::describe_exit;
use crate::sandbox::{Clock, Deadline, Fixture, Launch, Sandbox, check_size};
use crate::screen::{Region, Screen};
use crate::step::{Outcome, Snapshot, Step};
use crate::system::{AsFd, BorrowedFd};
use crate::trace::{Trace, TraceWriter};

/// Every method that can fail gives an error whose kind says why, and none panics.
pub struct Executor {
    /// How the program was started. Its timeout is the one in force.
    pub(crate) launch: Launch,
    pub(crate) sandbox: Sandbox,
    pub(crate) variant: RunVariant,
    pub(crate) driver: Driver,
    /// The test has done more than forbid: it has checked the program, or looked at it.
    pub(crate) is_checked: bool,
}

/// The value of one of our own variables, which holds a secret.
pub fn secret_from(variable: &str) -> Result<String> {
    let unset = || {
        Error::new(format!(
            "the variable {variable} holds no secret: set it before the run"
        ))
    };
    env::var(variable)
        .ok()
        .filter(|it| !it.trim().is_empty())
        .ok_or_else(unset)
}

impl Launch {
    pub(crate) fn validate(&self) -> Result<()> {
        check_size(self.size)?;
        if self.timeout.is_zero() {
            return Err(Error::new("the timeout must be more than zero"));
        }
        if self.in_tmux && (self.stdin.is_some() || self.captures_stdout) {
            return Err(Error::new(
                "a program in a tmux pane cannot have `stdin` or `capture_stdout`",
            ));
        }
        self.masks.iter().try_for_each(check_mask)?;
        self.never
            .iter()
            .try_for_each(Condition::validate_for_never)
    }
}

impl Executor {
    /// Starts a fixture's program in a new sandbox, which ends when this is dropped.
    pub fn launch(fixture: &Fixture) -> Result<Self> {
        fixture.launch.validate()?;
        let variant = super::RunVariants::from_env()?.only();
        let fixture = &*fixture.under(variant.emulation);
        let sandbox = Sandbox::create(fixture, Clock::from_env()?)?;
        sandbox.populate(fixture)?;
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
        emulator.set_emulation(launch.emulation.unwrap_or_default());
        emulator.set_theme(launch.theme);
        #[cfg(all(feature = "graphics", unix))]
        if launch.graphics.any() {
            emulator.enable_graphics(launch.graphics, sandbox.image_fetcher());
        }
        let trace = launch.trace.clone().unwrap_or_else(Trace::new);
        let clock = sandbox.clock().virtual_clock.clone();
        let read_clock = clock.map(|it| Box::new(move || it.date()) as _);
        let observers = Observers {
            trace: TraceWriter::new(trace, &launch.command, &emulator.screen(), read_clock),
            crashes: Crashes::new(launch.allow_panics),
            never: Never::of(launch.never.clone()),
            meanwhile: None,
            front_end: None,
        };
        let path = launch
            .command
            .first()
            .map(|it| it.to_string_lossy())
            .unwrap_or_default();
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        let input = Input::new(&name, &launch);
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
            is_checked: false,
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
                Step::Relaunch
                    | Step::RelaunchWith(_)
                    | Step::Still(_)
                    | Step::Snapshot(_)
                    | Step::Select(_)
                    | Step::Never(_)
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
        let done = work(self);
        self.trace().leave_step();
        self.sandbox.clock().check()?;
        done.inspect(|_| self.trace().end_step())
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
        for variable in step.secret_variables() {
            self.trace().add_secret(&secret_from(variable)?);
        }
        self.is_checked |= step.is_check() && !matches!(step, Step::Never(_));
        let (settle, driver) = (self.patience(Patience::SETTLE), &mut self.driver);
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
                driver.program.observers.never.note_secret(text);
                driver.sender(doing, deadline).keys(&letters(text), true)?;
                // Enter could otherwise come before the frame that would have drawn it.
                if driver.program.observers.never.forbids(text) {
                    driver.look(deadline)?;
                }
            }
            Step::SecretFrom { env } => self
                .play(&Step::Secret(secret_from(env)?), doing, deadline)
                .map(drop)?,
            Step::TypeSlowly { text, gap } => {
                let mut sender = driver.sender(doing, deadline);
                sender.gap = sender.gap.max(*gap);
                sender.keys(&letters(text), true)?;
            }
            Step::Hold { key, times } => driver.sender(doing, deadline).hold(*key, *times)?,
            Step::Submit(line) => driver.sender(doing, deadline).submit_line(line)?,
            Step::Paste(text) => driver.sender(doing, deadline).paste(text)?,
            Step::Bytes(bytes) => driver.sender(doing, deadline).bytes(bytes)?,
            Step::Click(target) | Step::MouseOn { target, .. } => {
                let click = Gesture::of(Mouse::click(driver.waiter(deadline).locate(target)?));
                let (kind, button) = match *step {
                    Step::MouseOn { action, button, .. } => (action, button),
                    _ => (GestureKind::Click, None),
                };
                driver.sender(doing, deadline).mouse(&Gesture {
                    kind,
                    button,
                    ..click
                })?;
            }
            Step::Mouse(gesture) => driver.sender(doing, deadline).mouse(gesture)?,
            Step::Focus(focused) => driver.sender(doing, deadline).focus(*focused)?,
            Step::Theme(theme) => {
                driver.sender(doing, deadline).theme(*theme)?;
                self.launch.theme = *theme;
            }
            Step::Signal(signal) => driver.sender(doing, deadline).signal(*signal)?,
            Step::Resize(cols, rows) => {
                driver.sender(doing, deadline).resize((*cols, *rows))?;
                self.launch.size = (*cols, *rows);
            }
            Step::Advance(time) => self.advance(*time, false, doing, deadline)?,
            Step::Jump(time) => self.advance(*time, true, doing, deadline)?,
            Step::Close => driver.sender(doing, deadline).close()?,
            Step::Select(Short(it)) => {
                let keys = it
                    .keys
                    .map_or([Key::UP, Key::DOWN], |keys| keys.map(|it| it.0));
                driver.select(&it.row, keys, deadline.timeout)?;
            }
            Step::Relaunch => self.relaunch(self.launch.command.clone(), deadline)?,
            Step::RelaunchWith(command) => self.relaunch(command.clone(), deadline)?,
            Step::Until(it) => return driver.waiter(deadline).until(it).map(Outcome::Met),
            Step::Wait(it) => return driver.waiter(deadline).wait_for(it).map(Outcome::Met),
            Step::Assert(condition) => self.assert(condition, deadline)?,
            Step::HoldsFor { condition, time } => {
                driver.waiter(deadline).holds_for(condition, *time)?
            }
            Step::Never(condition) => self.add_never(condition.clone())?,
            Step::File(Short(check)) => self.wait_file(check, deadline)?,
            Step::Stdout(Short(contents)) => self.wait_stdout(contents, deadline)?,
            Step::Mode(wanted) => self.assert_mode(*wanted)?,
            Step::Restored => self.assert_restored(deadline)?,
            Step::Locate(target) => {
                return driver.waiter(deadline).locate(target).map(Outcome::Place);
            }
            Step::WaitFile(path) => {
                let (file, label) = (
                    self.sandbox.resolve(path)?,
                    format!("the file `{}`", path.display()),
                );
                driver
                    .waiter(deadline)
                    .fact(&label, |_| Ok(file.exists()))?;
                self.await_idle()?;
            }
            Step::SettleWithin(region)
            | Step::Snapshot(Snapshot {
                within: Some(region),
                ..
            }) => {
                driver.within(Some(region), |it| it.settle(settle, deadline), |it| it)?;
            }
            Step::Settle | Step::Snapshot(_) => _ = driver.settle(settle, deadline)?,
            Step::Still(name) => {
                let screen = driver.look(deadline)?;
                self.trace().still(name, &screen);
            }
            Step::NoOrphans => self.refuse_orphans()?,
            Step::WaitExit => return driver.waiter(deadline).exit().map(Outcome::Exit),
            Step::Exit(code) => {
                let status = driver.waiter(deadline).exit()?;
                if status.code() != *code {
                    let wanted =
                        code.map_or("by a signal".into(), |it| format!("with status {it}"));
                    let (name, ended) = (driver.program.name(), describe_exit(status));
                    let message = format!("{name} {ended}, and should have ended {wanted}");
                    return Err(ErrorKind::Crashed
                        .error(message)
                        .with_notes(driver.program.report()));
                }
            }
        }
        Ok(Outcome::Done)
    }

    /// `usual`, under the fixture's settle time.
    pub(crate) fn patience(&self, usual: Patience) -> Patience {
        let quiet = self.launch.settle_time;
        let at_most = |usual: Duration| quiet.map_or(usual, |quiet| quiet.min(usual));
        Patience {
            least_quiet: quiet.unwrap_or_default(),
            quiet_with_timer: at_most(usual.quiet_with_timer),
            quiet_with_events: at_most(usual.quiet_with_events),
            ..usual
        }
    }

    /// As [`look`](Self::look), once `region` has stood still.
    #[track_caller]
    pub(crate) fn steady(&mut self, region: Region) -> Result<Screen> {
        let (patience, deadline) = (self.patience(Patience::STEADY), self.deadline(None));
        let (label, _) = Step::SettleWithin(region.clone()).describe();
        self.logged(label, true, |it| {
            it.driver.steady(&region, patience, deadline)
        })
    }

    /// Plays [`Step::Snapshot`] for a front end that stores them. Also gives what to compare: the
    /// screen or its region, masked and without secrets. `stored` is asked about the same.
    #[track_caller]
    pub(crate) fn snapshot(
        &mut self,
        snapshot: &Snapshot,
        stored: Option<Reference<'_>>,
    ) -> Result<(Shot, Screen)> {
        let (patience, deadline) = (self.patience(Patience::SETTLE), self.deadline(None));
        self.is_checked = true;
        let (masks, secrets) = (self.driver.program.masks.clone(), self.trace().secrets());
        let within = snapshot.within.as_ref();
        let cut = |screen: &Screen, masked: Screen| match within.map(|it| it.resolve(screen)) {
            Some(Ok(area)) => masked.cropped(&area),
            _ => masked,
        };
        let matches = |screen: &Screen| {
            let picture = || cut(screen, secrets.screen(&apply_masks(screen, &masks)));
            stored.as_ref().is_some_and(|it| (it.matches)(&picture()))
        };
        let stored = stored.as_ref().map(|it| Reference {
            timing: it.timing,
            matches: &matches,
        });
        let step = Step::Snapshot(snapshot.clone());
        self.logged(step.describe().0, false, |it| {
            step.validate()?;
            let shoot = |it: &mut Driver| it.snapshot(stored.as_ref(), patience, deadline);
            let shot = it.driver.within(within, shoot, |it| &it.screen)?;
            let picture = cut(&shot.screen, View::showing(&shot.screen, it).masked);
            Ok((shot, picture))
        })
    }

    /// The screen, once the program has finished with the input so far.
    pub fn look(&mut self) -> Result<Screen> {
        self.is_checked = true;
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
        self.is_checked = true;
        self.logged(format!("wait for {label}"), true, |it| {
            it.driver
                .waiter(deadline)
                .fact(label, |_| Ok(holds(&sandbox)))
        })
    }

    /// Takes in output until a screen is `enough`, or the program exits. False after `timeout`.
    pub fn watch(&mut self, timeout: Duration, enough: impl Fn(&Screen) -> bool) -> Result<bool> {
        let deadline = self.deadline(Some(timeout));
        let seen = self.driver.program.wait(deadline, |it| {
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
        condition.validate_for_never()?;
        self.launch.never.push(condition.clone());
        self.driver.add_never(condition)
    }
}
