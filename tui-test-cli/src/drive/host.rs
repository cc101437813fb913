//! The background process behind `tui-test drive start`.

use std::io::{self, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tui_test::__private::engine;
use tui_test::__private::engine::wire::{self, Answer, Refusal};

use crate::error::Failed;
use crate::profiles::Profile;
use crate::setup::Setup;

#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    pub name: String,
    pub setup: Setup,
    pub lifetime: Duration,
}

/// Starts `host`, a command that calls [`host`], and returns once its drive takes commands.
pub(super) fn start(mut host: Command, start: &Start) -> Answer<()> {
    let what = "start the drive's process";
    // It keeps none of our streams, or `$(tui-test drive start …)` would never end.
    let host = host
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = host.spawn().or_refuse(what)?;
    (child.stdin.take())
        .map_or(Ok(()), |to| wire::send(to, start))
        .or_refuse(what)?;
    let answer =
        (child.stdout.take()).and_then(|from| wire::receive_answer(&mut BufReader::new(from)));
    let answer =
        answer.unwrap_or_else(|| Err(Refusal::failed("the drive's process ended as it started")));
    answer.inspect_err(|_| _ = child.wait())
}

/// Takes its order from [`start`], and serves until the drive ends.
pub(super) fn host() {
    // Out of the shell's session, so that neither its Ctrl-C nor its exit ends the drive.
    let _ = rustix::process::setsid();
    let served = serve();
    if served.is_err() {
        let _ = wire::send_answer(io::stdout(), &served);
    }
}

fn serve() -> Answer<()> {
    let start = wire::receive(&mut io::stdin().lock());
    let Start {
        name,
        setup,
        lifetime,
    } = start.ok_or_else(|| Refusal::usage("use `tui-test drive start`"))?;
    let program = (&setup.fixture()?, setup.profile.map(Profile::boot));
    let saved = serde_json::to_string(&setup).map_err(Refusal::failed)?;
    // If `start` was interrupted, nobody knows of this drive.
    let started = || wire::send_answer(io::stdout(), &Ok(())).or_refuse("answer");
    engine::host(&name, program, saved, lifetime, started)
}
