//! A drive of its own, which no scenario owns.

use std::time::Duration;

use super::directory::Directory;
use super::helpers::Held;
use super::server;
use super::wire::{self, Answer, Refusal};
use super::worker::{Owner, Worker};
use crate::sandbox::Fixture;
use crate::terminal::{Run, Terminal};

/// Makes a typed app of a program that has just started.
pub type Boot = fn(Terminal) -> Held;

/// Launches `fixture` and serves it until the drive ends. `setup` is handed back with the script,
/// and `started` is called once commands are taken.
///
/// # Errors
///
/// If the name is in use, or the program cannot start.
pub fn host(
    name: &str,
    (fixture, boot): (&Fixture, Option<Boot>),
    setup: String,
    lifetime: Duration,
    started: impl FnOnce() -> Answer<()>,
) -> Answer<()> {
    let claim = Directory::open()?.claim(name)?.ok_or_else(|| {
        Refusal::failed(format!(
            "a drive named `{name}` is already running\nchoose another with --name, or end it: tui-test drive stop --name {name}"
        ))
    })?;
    let run = Run::new(None)?;
    // A helper's failure is then only its message, as in a scenario.
    Run::set_current(Some(run.clone()));
    let served = fixture.launch().map_err(Refusal::from).and_then(|term| {
        let mut term = term.without_verdict();
        let mut worker = Worker::new(&mut term, None, Owner::Shell(boot))?;
        worker.boot().map_err(|it| worker.with_screen(it))?;
        started()?;
        Ok(server::serve(&claim, &mut worker, Some(setup), lifetime))
    });
    let sandbox = run.state().sandbox.take();
    let cleaned = sandbox.map_or(Ok(()), |sandbox| sandbox.supervisor().tear_down());
    drop(claim);
    let cleaned = cleaned.map_err(Refusal::from);
    for client in served?.1 {
        let _ = wire::send_answer(&client, &cleaned);
    }
    Ok(())
}
