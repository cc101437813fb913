//! Sends a workflow's input, and watches the program until there is a verdict.

use std::time::{Duration, Instant};

use super::Job;
use super::verdict::Ending;
use crate::condition::apply_masks;
use crate::driver::{Driver, Executor, Next, Patience, Reference, View};
use crate::error::Result;
use crate::input::{Key, spell_keys};
use crate::sandbox::{Launch, Sandbox};
use crate::screen::Screen;
use crate::screen::render::snapshot_text;
use crate::step::{Step, quoted};
use crate::workflow::judge::{Judge, SharedJudge};
use crate::workflow::{Entry, Event, Outcome, Verdict};

/// These reach a program that is not reading, which is what they are for.
const SIGNALLING: [Key; 2] = [Key::char('c').ctrl(), Key::char('z').ctrl()];

/// The pacing of version 1, as docs/reference/workflows.md gives it.
const QUIET: Duration = Duration::from_millis(120);
const FIRST_ANSWER: Duration = Duration::from_millis(500);
const FIRST_SCREEN: Duration = Duration::from_secs(3);
const MOVING: Duration = Duration::from_millis(1500);
const FIRST_READER: Duration = Duration::from_secs(5);

/// A program that writes this much more after the end, without once being idle, is still writing.
const STILL_WRITING: u64 = 4 << 10;

const TICK: Duration = Duration::from_millis(4);

struct Player<'a> {
    job: &'a Job<'a>,
    judge: SharedJudge,
    /// How many entries of `input` have been sent.
    sent: usize,
    warnings: Vec<String>,
}

/// An error means that the program did not start.
pub(super) fn run(job: &Job<'_>, sandbox: &Sandbox, launch: Launch) -> Result<Outcome> {
    let (started, workflow) = (Instant::now(), job.workflow);
    let lines = workflow.input.iter().map(|it| format!("{}\n", it.as_str()));
    let mut executor = match workflow.screen {
        Some(size) => {
            job.run.state().size.get_or_insert(size);
            let variant = job.run.state().variant;
            Executor::start(sandbox.clone(), launch, variant)?
        }
        None => Executor::start_piped(sandbox.clone(), launch, lines.collect::<String>().into())?,
    };
    let judge = Judge::shared(workflow, job.options, executor.driver.input.is_shell);
    (executor.driver.program).set_observer(Some(Box::new(judge.clone())))?;
    let mut player = Player {
        job,
        judge,
        sent: 0,
        warnings: Vec::new(),
    };
    let played = player
        .send_input(&mut executor)
        .and_then(|()| player.watch(&mut executor));
    let ending = player.ending(&mut executor, played, started.elapsed());

    let wants_shot = workflow.snapshot && workflow.screen.is_some() && ending.error.is_none();
    let shot = wants_shot.then(|| take_snapshot(job, &mut executor));
    let warning = shot
        .iter()
        .flatten()
        .find_map(|(_, warning)| warning.clone());
    executor.driver.program.set_observer(None)?;
    let (mut judge, secrets) = (player.judge.lock(), executor.trace().secrets());
    let mut outcome = job.conclude(&judge, ending, || match &judge.output {
        Some(output) => {
            (output.snapshot(&workflow.masks, &sandbox.id())).map(|it| secrets.text(&it))
        }
        None => shot.map_or(Ok(String::new()), |it| it.map(|(text, _)| text)),
    });
    outcome.warnings = player.warnings;
    if let Some(warning) = warning {
        match outcome.verdict {
            Verdict::Passed => outcome.reason += &format!("; warning: the snapshot: {warning}"),
            _ => outcome.notes.push(warning),
        }
    }
    match judge.output.take() {
        Some(output) => output.finish(&mut outcome, job.options),
        None => {
            outcome.screens = judge.screens.take();
            show_last_screen(job, &executor, &judge, &mut outcome);
            // Whatever outlasts a hangup ends with the sandbox.
            let _ = executor.stop();
        }
    }
    Ok(outcome)
}

/// The text to compare, and any warning.
fn take_snapshot(job: &Job<'_>, executor: &mut Executor) -> Result<(String, Option<String>)> {
    let (stored, masks) = (
        job.snapshot_file().stored(job.options)?,
        executor.driver.program.masks.clone(),
    );
    let secrets = executor.trace().secrets();
    let text_of = |screen: &Screen| snapshot_text(&secrets.screen(&apply_masks(screen, &masks)));
    let matches = |screen: &Screen| stored.as_ref().is_some_and(|it| it.text == text_of(screen));
    let stored = stored.as_ref().map(|it| Reference {
        timing: it.timing,
        matches: &matches,
    });
    let (screen, deadline) = (
        executor.driver.program.whole_screen()?,
        executor.deadline(None),
    );
    let shot = executor
        .driver
        .reconsider(screen, stored.as_ref(), deadline)?;
    Ok((text_of(&shot.screen), shot.warning))
}

fn show_last_screen(job: &Job<'_>, executor: &Executor, judge: &Judge, outcome: &mut Outcome) {
    let mut view = View::of(executor);
    outcome.last_view = Some(judge.screens.last_view(&view));
    if let Some(screen) = judge.screens.in_place_of(&view) {
        view.screen = screen.clone();
    }
    if outcome.verdict != Verdict::Passed {
        job.run.state().view = Some(view);
    }
}

impl Player<'_> {
    /// Stops early, with no error, if the program exits or the budget ends.
    fn send_input(&mut self, executor: &mut Executor) -> Result<()> {
        let (job, input) = (self.job, &self.job.workflow.input);
        if job.workflow.screen.is_none() {
            self.sent = input.len();
            return input.iter().try_for_each(|entry| {
                job.options.tell(Event::Input(entry.as_str()));
                executor.logged(
                    format!("line {}", quoted(entry.as_str())),
                    false,
                    |_| Ok(()),
                )
            });
        }
        // With no input, the expectations say when the program has drawn.
        executor.logged("start".into(), true, |it| {
            match input.is_empty() && !job.workflow.snapshot {
                true => Ok(()),
                false => self.await_turn(it, FIRST_SCREEN),
            }
        })?;
        let is_early = |it: &&_| !input.is_empty() && self.judge.lock().is_met(it);
        self.warnings = Vec::from_iter(job.workflow.expect.iter().filter(is_early).map(|it| {
            format!("the expectation {it} held before any input, so it says nothing of the keys; in `terminal_scenarios`, `until` does")
        }));
        for (index, entry) in input.iter().enumerate() {
            if self.sent < index || job.is_over_budget() || executor.exit().is_some() {
                break;
            }
            job.options.tell(Event::Input(entry.as_str()));
            // A step lasts from its keys to the end of their redraw.
            let label = quoted(entry.as_str());
            executor.logged(format!("keys {label}"), false, |it| {
                self.send(it, entry, &label)
            })?;
        }
        Ok(())
    }

    fn send(&mut self, executor: &mut Executor, entry: &Entry, label: &str) -> Result<()> {
        let (keys, deadline) = (entry.keys(), executor.deadline(None));
        let step = Step::Keys(spell_keys(&keys));
        if let Err(error) = executor.play(&step, format!("sending {label}"), deadline) {
            executor.driver.program.check()?;
            // `q<enter>` is one act, and may be more than a program needs in order to quit.
            let may_quit_midway = self.sent + 1 == self.job.workflow.input.len() && keys.len() > 1;
            match executor.exit() {
                Some(status) if status.success() && may_quit_midway => {}
                None if !self.job.is_over_budget() => return Err(error),
                _ => return Ok(()),
            }
        }
        self.sent += 1;
        self.await_turn(executor, FIRST_ANSWER)
    }

    /// Waits for the redraw, and until something reads the terminal if another entry needs that.
    fn await_turn(&self, executor: &mut Executor, first_answer: Duration) -> Result<()> {
        let (budget, deadline) = (self.job.workflow.budget, executor.deadline(None));
        let patience = Patience {
            quiet_with_timer: QUIET,
            quiet_when_busy: QUIET,
            first_answer: first_answer.min(budget / 4),
            horizon: Duration::from_secs(1),
            moving: MOVING.min(budget / 4),
            hidden_timers: Some(Duration::ZERO),
            ..Patience::LOOK
        };
        let driver = &mut executor.driver;
        driver.finish(patience, deadline)?;
        let next = self.job.workflow.input.get(self.sent).map(Entry::keys);
        if next.is_some_and(|keys| !keys.first().is_some_and(|key| SIGNALLING.contains(key))) {
            let (read, limit) = (driver.program.bytes_read(), FIRST_READER.min(budget / 2));
            (driver.readiness).await_first_reader(&mut driver.program, limit, deadline.end)?;
            if driver.program.bytes_read() > read {
                driver.finish(patience, deadline)?;
            }
        }
        Ok(())
    }

    fn watch(&self, executor: &mut Executor) -> Result<()> {
        let job = self.job;
        if self.sent < job.workflow.input.len() {
            return Ok(());
        }
        let deadline = executor.deadline(None);
        let patience = Patience {
            moving: Patience::END.moving.min(job.workflow.budget / 4),
            quiet_with_events: Patience::SETTLE.quiet_with_events,
            ..Patience::END
        };
        executor.logged("watch".into(), true, |executor| {
            let driver = &mut executor.driver;
            loop {
                driver.program.wait_until(deadline.end, |it| {
                    // Only a new screen needs the kernel's word on whether it is finished.
                    let may_wait = !it.is_mid_frame() || it.is_idle();
                    let is_met = !job.watches_to_the_end() && self.judge.lock().all_met();
                    let (is_unread, tick) = (it.has_unread_input(), Next::Tick(TICK));
                    let is_over = it.exit().is_some() || (is_met && !is_unread);
                    Next::done_or(
                        is_over.then_some(()),
                        if may_wait && !is_unread {
                            Next::Output
                        } else {
                            tick
                        },
                    )
                })?;
                if driver.program.exit().is_some() || job.is_over_budget() {
                    return Ok(());
                }
                driver.finish(patience, deadline)?;
                if undrawn(driver)?.is_none() {
                    return Ok(());
                }
            }
        })
    }

    fn ending(&self, executor: &mut Executor, played: Result<()>, watched: Duration) -> Ending {
        let (job, driver) = (self.job, &mut executor.driver);
        let (input, ran_out) = (&job.workflow.input, job.is_over_budget());
        job.clock.set_deadline(None);
        let mut unsent = Some(self.sent).filter(|sent| *sent < input.len());
        let is_cut_short = unsent.is_none() && ran_out && driver.program.exit().is_none();
        if job.workflow.screen.is_none() {
            let mut left = driver.program.bytes_unread() as usize;
            unsent = (0..input.len())
                .rev()
                .take_while(|index| {
                    let is_unsent = left > 0;
                    left = left.saturating_sub(input[*index].as_str().len() + 1);
                    is_unsent
                })
                .last();
        } else if is_cut_short && driver.program.has_unread_input() {
            unsent = self.sent.checked_sub(1);
        }
        let undrawn = played.and_then(|()| {
            if is_cut_short {
                undrawn(driver)
            } else {
                Ok(None)
            }
        });
        // It may have printed a traceback, and be about to die of that.
        let _ = driver.program.refuse_crash();
        let code = driver.program.exit().and_then(|status| status.code());
        let crashes = &mut driver.program.observers.crashes;
        if job
            .workflow
            .exit
            .is_some_and(|wanted| code == Some(wanted.into()))
        {
            crashes.note_exit_awaited();
        }
        for condition in job
            .workflow
            .expect
            .iter()
            .filter_map(|it| it.as_one_condition())
        {
            crashes.note_awaited(&condition);
        }
        Ending {
            exit: driver.program.exit(),
            crash: driver.program.crash(),
            undrawn: undrawn.clone().ok().flatten(),
            error: undrawn.err(),
            unsent,
            watched,
        }
    }
}

/// Lets the program finish writing. If it does not: how many bytes were not on the screen when
/// this was called, and how many it has written.
fn undrawn(
    Driver {
        program, readiness, ..
    }: &mut Driver,
) -> Result<Option<(u64, u64)>> {
    let (drawn, read) = (program.bytes_drawn(), program.bytes_read());
    let floods =
        !readiness.await_idle_afresh(program)? && program.bytes_read() > read + STILL_WRITING;
    let is_behind = (floods && program.exit().is_none()) || program.emulator().in_frame();
    Ok(is_behind.then(|| (program.bytes_read() - drawn, program.bytes_read())))
}
