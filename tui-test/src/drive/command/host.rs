//! The background process behind `tui-test drive start`.

use std::io::{self, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Setup;
use crate::drive::directory::Directory;
use crate::drive::helpers::{Held, note_app};
use crate::drive::stage::{Owner, Stage};
use crate::drive::wire::{self, Answer, Refusal};
use crate::drive::{attempt, server};
use crate::error::Context;
use crate::panes::{AgentFactory, Nav};
use crate::terminal::Run;
use crate::{App, Terminal};

/// Starts `host`, a command that calls [`host`], and returns once its drive takes commands.
///
/// # Errors
///
/// If the name is in use, or the program cannot start.
pub fn start(mut host: Command, name: &str, setup: &Setup, lifetime: Duration) -> Answer<()> {
    let what = || "start the drive's process";
    // It keeps none of our streams, or `$(tui-test drive start …)` would never end.
    let host = host
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = host.spawn().failed_to(what)?;
    let order = json!({ "name": name, "setup": setup.to_json(), "lifetime_ms": lifetime.as_millis() as u64 });
    child
        .stdin
        .take()
        .map(|to| wire::send(to, &order))
        .transpose()
        .failed_to(what)?;
    let answer = child
        .stdout
        .take()
        .and_then(|from| wire::receive(&mut BufReader::new(from)));
    let answer = answer.map_or_else(
        || Err(Refusal::failed("the drive's process ended as it started")),
        wire::decode,
    );
    if answer.is_err() {
        let _ = child.wait();
    }
    answer.map(drop)
}

/// Takes its order from [`start`], and serves until the drive ends.
pub fn host() {
    // Out of the shell's session, so that neither its Ctrl-C nor its exit ends the drive.
    let _ = rustix::process::setsid();
    let order = wire::receive(&mut io::stdin().lock()).unwrap_or_default();
    if let Err(refusal) = serve(&order) {
        let _ = wire::send(io::stdout(), &wire::encode(&Err(refusal)));
    }
}

fn serve(order: &Value) -> Answer<()> {
    let lifetime = order["lifetime_ms"].as_u64().map(Duration::from_millis);
    let parts = order["name"]
        .as_str()
        .zip(Setup::from_json(&order["setup"]))
        .zip(lifetime);
    let ((name, setup), lifetime) =
        parts.ok_or_else(|| Refusal::usage("use `tui-test drive start`"))?;
    let claim = Directory::open()?.claim(name)?.ok_or_else(|| {
        Refusal::failed(format!(
            "a drive named `{name}` is already running\nchoose another with --name, or end it: tui-test drive stop --name {name}"
        ))
    })?;
    let run = Run::new(None)?;
    // A failure is then only its message, as in a scenario.
    Run::set_current(Some(run.clone()));
    let served = setup
        .fixture()
        .and_then(|fx| fx.launch().map(Terminal::without_verdict))
        .map_err(Refusal::from)
        .and_then(|mut term| {
            let boot = setup.agent_factory.then_some(boot as fn(Terminal) -> Held);
            let app = boot.map(|boot| booted(&term, boot)).transpose()?;
            let mut stage = Stage::new(&mut term, app, Owner::Shell(boot))?;
            // If `start` was interrupted, nobody knows of this drive.
            wire::send(io::stdout(), &wire::encode(&Ok(Value::Null))).failed_to(|| "answer")?;
            Ok(server::serve(
                &claim,
                &mut stage,
                order["setup"].clone(),
                lifetime,
            )?)
        });
    let sandbox = run.state().sandbox.take();
    let cleaned = sandbox.map_or(Ok(()), |sandbox| sandbox.supervisor().tear_down());
    drop(claim);
    let (_, stoppers) = served?;
    let answer = wire::encode(&cleaned.map(|()| Value::Null).map_err(Refusal::from));
    stoppers
        .iter()
        .for_each(|client| _ = wire::send(client, &answer));
    Ok(())
}

fn boot(term: Terminal) -> Held {
    note_app(|helpers| crate::__find_steps!(helpers, Nav<AgentFactory>));
    Held::new(Nav::<AgentFactory>::ready(term))
}

fn booted(term: &Terminal, boot: fn(Terminal) -> Held) -> Answer<Held> {
    let twin = term.twin()?;
    attempt(|| boot(twin)).map_err(|message| {
        let screen = crate::terminal::View::of(&term.driver()).framed();
        Refusal::failed(format!("{message}\n{screen}"))
    })
}
