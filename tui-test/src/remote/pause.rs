//! Stops a scenario, and makes it a drive.

use std::any::Any;
use std::io::{self, Write};
use std::sync::Arc;
use std::{env, thread};

use super::directory::{Claim, Directory, LONGEST_NAME, is_name_char};
use super::helpers::Held;
use super::monitor::Ending;
use super::server::{self, LIFETIME};
use super::worker::{Owner, Worker};
use crate::error::{Error, OrPanic, Result};
use crate::terminal::{Run, Terminal};

impl Terminal {
    /// Stops the test here, for `tui-test drive` to look at the program, type into it or attach.
    ///
    /// It prints the drive's name. The test goes on at `tui-test drive resume`, and its deadline
    /// stands still until then. To call an app's typed helpers, use [`pause`](crate::pause).
    ///
    /// # Panics
    ///
    /// If `CI` is set, at `tui-test drive stop`, and after 6 hours.
    #[track_caller]
    pub fn pause(&mut self) {
        hold(self, None).or_panic();
    }
}

/// As [`Terminal::pause`], for a scenario's typed app: `tui-test drive call` reaches its
/// [helpers](crate::tui_steps). They may change the mode, but `resume` needs this one back.
///
/// ```no_run
/// # fn scenario<Shell: tui_test::App + 'static>(mut shell: Shell) {
/// shell = tui_test::pause(shell);
/// # }
/// ```
///
/// # Panics
///
/// As [`Terminal::pause`], and outside a [scenario](crate::tui_scenario).
#[track_caller]
pub fn pause<A: Any>(mut app: A) -> A {
    if let Some(term) = (&mut app as &mut dyn Any).downcast_mut::<Terminal>() {
        term.pause();
        return app;
    }
    let term = Run::current().and_then(|run| {
        let active = run.state().active.upgrade();
        Some(Terminal::onto(&run, active?))
    });
    let term = term.unwrap_or_else(|| {
        Err(
            Error::new("cannot pause: this thread has no scenario with an open terminal")
                .note("outside a scenario, use `Terminal::pause`"),
        )
    });
    let app = hold(&mut term.or_panic(), Some(Held::new(app))).or_panic();
    let app = app.and_then(|app| app.value.downcast().ok());
    *app.expect("`resume` has checked the mode")
}

/// Pauses on the terminal that a failed scenario used last, if `TUI_TEST_PAUSE` asks for that.
pub(crate) fn pause_at_failure(run: &Arc<Run>, name: &str, report: Option<&str>) {
    let kept = run.state().kept.take();
    let Some((shared, report)) = kept.zip(report) else {
        return;
    };
    say(&format!("\n{name} failed: {report}"));
    shared.lock().driver.program.forgive();
    Run::set_current(Some(Arc::clone(run)));
    let held = Terminal::onto(run, shared).and_then(|mut term| serve(&mut term, None, name));
    Run::set_current(None);
    if let Err(error) = held {
        say(&error.to_string());
    }
}

#[track_caller]
fn hold(term: &mut Terminal, app: Option<Held>) -> Result<Option<Held>> {
    let thread = thread::current();
    let name = thread.name().unwrap_or("paused");
    match serve(term, app, name)? {
        (Ending::Resumed, app) => Ok(app),
        (ending, _) => Err(Error::new(format!(
            "{} during the pause",
            ending.describe()
        ))),
    }
}

fn serve(term: &mut Terminal, app: Option<Held>, test: &str) -> Result<(Ending, Option<Held>)> {
    if crate::sandbox::in_ci() {
        return Err(
            Error::new("cannot pause: CI is set, so nobody would resume")
                .note("remove the pause, or unset CI"),
        );
    }
    let claim = claim(test)?;
    let owner = Owner::Scenario(app.as_ref().map(|app| (app.id(), app.name.clone())));
    let clock = term.run().clock.clone();
    clock.standing_still(|| {
        let mut worker = Worker::new(term, app, owner)?;
        worker.catch_up();
        let name = &claim.name;
        say(&format!(
            "\npaused as the drive `{name}`\n  \
             look:   tui-test drive screen --name {name}\n  \
             type:   tui-test drive attach --name {name}\n  \
             go on:  tui-test drive resume --name {name}"
        ));
        let (ending, stoppers) = server::serve(&claim, &mut worker, None, LIFETIME);
        drop((claim, stoppers));
        Ok((ending, worker.app.take()))
    })
}

/// The name in `TUI_TEST_DRIVE_NAME` or the test's own, with a number if that is taken.
fn claim(test: &str) -> Result<Claim> {
    let plain = test.replace("::", ".").replace(|c| !is_name_char(c), "_");
    let tail = &plain[plain.len().saturating_sub(LONGEST_NAME - 4)..];
    let chosen = env::var("TUI_TEST_DRIVE_NAME")
        .ok()
        .filter(|it| !it.is_empty());
    let stem = chosen.unwrap_or_else(|| tail.trim_start_matches(['.', '-']).into());
    let directory = Directory::open()?;
    let names = [stem.clone()]
        .into_iter()
        .chain((2..1000).map(|n| format!("{stem}-{n}")));
    let mut claims = names.filter_map(|name| directory.claim(&name).transpose());
    claims
        .next()
        .unwrap_or_else(|| Err(Error::new(format!("too many drives are named `{stem}`"))))
}

/// Not `eprintln!`, which the stock harness holds back until the test has ended.
fn say(text: &str) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
