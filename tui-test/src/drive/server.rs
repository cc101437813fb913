//! Answers commands. Those that act on the program queue for the thread that owns it, and the
//! others are answered at once, each on its connection's thread.

use std::io::BufReader;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::directory::Claim;
use super::paint::Painter;
use super::script::Step;
use super::stage::Stage;
use super::window::{Ending, MAX_STEPS, Window};
use super::wire::{self, Answer, Refusal};
use crate::error::Result;
use crate::process::wait_readable;
use crate::sandbox::Sandbox;
use crate::screen::Screen;

/// How long a drive lasts unless it is told otherwise.
pub const LIFETIME: Duration = Duration::from_secs(6 * 3600);

/// How long a client may leave a message half sent, or an answer unread.
const PATIENCE: Duration = Duration::from_secs(10);

/// How often a drive checks that its files are still there.
const LOOK_EVERY: Duration = Duration::from_secs(5);

/// The least time between two frames for an attached person.
const FRAME: Duration = Duration::from_millis(8);

type Job = (Value, Arc<UnixStream>);

struct Server<'a> {
    claim: &'a Claim,
    window: Arc<Window>,
    sandbox: Sandbox,
    /// How the program was started, for `save`. Null in a paused scenario.
    setup: Value,
    ends_at: Instant,
    stoppers: Mutex<Vec<UnixStream>>,
}

/// Serves until the drive ends. `stop` returns to its user when its connection, given here, closes.
pub(super) fn serve(
    claim: &Claim,
    stage: &mut Stage<'_>,
    setup: Value,
    lifetime: Duration,
) -> Result<(Ending, Vec<UnixStream>)> {
    let server = Server {
        claim,
        window: stage.window(),
        sandbox: stage.sandbox(),
        setup,
        ends_at: Instant::now() + lifetime,
        stoppers: Mutex::default(),
    };
    let (jobs, queue) = mpsc::channel::<Job>();
    thread::scope(|scope| {
        scope.spawn(|| server.accept(scope, jobs));
        // The queue closes when the drive has ended and the last connection has let go of it.
        for (request, client) in queue {
            server.window.state().client = Some(Arc::clone(&client));
            let answer = stage.serve(&request);
            server.window.state().client = None;
            let _ = wire::send(&*client, &wire::encode(&answer));
        }
    });
    let ending = server.window.state().ending.unwrap_or(Ending::Stopped);
    Ok((
        ending,
        server
            .stoppers
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner),
    ))
}

impl Server<'_> {
    fn accept<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, jobs: Sender<Job>) {
        let listener = &self.claim.listener;
        loop {
            let left = self.ends_at.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return self.window.end(Ending::Expired);
            } else if !self.claim.is_reachable() {
                return self.window.end(Ending::Unreachable);
            } else if wait_readable(
                &[self.window.ended(), listener.as_fd()],
                Some(left.min(LOOK_EVERY)),
            )[0]
            {
                return;
            }
            if let Ok((client, _)) = listener.accept() {
                let jobs = jobs.clone();
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.converse(client, &jobs));
            }
        }
    }

    fn converse(&self, client: UnixStream, jobs: &Sender<Job>) -> Option<()> {
        client.set_nonblocking(false).ok()?;
        client.set_read_timeout(Some(PATIENCE)).ok()?;
        client.set_write_timeout(Some(PATIENCE)).ok()?;
        if wait_readable(&[self.window.ended(), client.as_fd()], Some(PATIENCE))[0] {
            return None;
        }
        let mut reader = BufReader::new(&client);
        let request = wire::receive(&mut reader)?;
        let answer = match request["do"].as_str()? {
            _ if request["version"] != wire::VERSION => Err(Refusal::failed(format!(
                "this drive runs tui-test {}, which this command cannot talk to",
                env!("CARGO_PKG_VERSION")
            ))),
            "attach" => return self.attach(&request, reader),
            "stop" => {
                self.window.end(Ending::Stopped);
                wire::send(&client, &wire::encode(&Ok(Value::Null))).ok()?;
                self.stoppers.lock().ok()?.push(client);
                return None;
            }
            "about" => Ok(self.about()),
            "screen" => self.screen(&request),
            "script" => self.script(),
            "ps" => Ok(self.processes()),
            _ => return jobs.send((request, Arc::new(client))).ok(),
        };
        wire::send(&client, &wire::encode(&answer)).ok()
    }

    fn about(&self) -> Value {
        let state = self.window.state();
        json!({
            "name": self.claim.name,
            "pid": std::process::id(),
            "cols": state.screen.cols(),
            "rows": state.screen.rows(),
            "program": state.program,
            "running": !state.has_exited,
            "mode": state.mode,
            "paused": self.setup.is_null(),
            "busy": state.client.is_some(),
            "home": self.sandbox.home().to_string_lossy(),
            "seconds_left": self.ends_at.saturating_duration_since(Instant::now()).as_secs(),
        })
    }

    fn screen(&self, request: &Value) -> Answer {
        let state = self.window.state();
        let (screen, running) = (state.screen.clone(), !state.has_exited);
        drop(state);
        if request["picture"] == true {
            return picture(&screen);
        }
        let at = screen.cursor();
        Ok(json!({
            "version": 1,
            "cols": screen.cols(),
            "rows": screen.rows(),
            "lines": (0..screen.rows()).map(|row| screen.row(row)).collect::<Vec<_>>(),
            "cursor": { "row": at.row, "col": at.col, "visible": screen.cursor_visible() },
            "title": screen.title(),
            "running": running,
        }))
    }

    fn script(&self) -> Answer {
        let state = self.window.state();
        let (length, remark) = state.cut.clone().unzip();
        let script = &state.script;
        if script.len() > MAX_STEPS {
            return Err(Refusal::failed(format!(
                "cannot save more than {MAX_STEPS} steps"
            )));
        }
        let steps: Vec<Value> = script
            .iter()
            .take(length.unwrap_or(MAX_STEPS))
            .map(Step::to_json)
            .collect();
        Ok(json!({ "setup": self.setup, "steps": steps, "remark": remark }))
    }

    fn processes(&self) -> Value {
        let orphans: Vec<u32> = self.sandbox.orphans().iter().map(|it| it.pid()).collect();
        let lines = self.sandbox.processes().into_iter().map(|process| {
            let mark = if orphans.contains(&process.pid()) {
                "  (orphan)"
            } else {
                ""
            };
            format!("{process}{mark}")
        });
        lines.collect()
    }

    /// Sends frames, and takes input and the size of the person's terminal, until either side ends.
    fn attach(&self, request: &Value, mut reader: BufReader<&UnixStream>) -> Option<()> {
        let (client, may_type) = (*reader.get_ref(), request["read_only"] == false);
        let view = Mutex::new(wire::pair(&request["view"])?);
        let has_left = AtomicBool::new(false);
        client.set_read_timeout(None).ok()?;
        thread::scope(|scope| {
            scope.spawn(|| {
                while let Some(message) = wire::receive(&mut reader) {
                    if let Some((size, mut view)) =
                        wire::pair(&message["view"]).zip(view.lock().ok())
                    {
                        *view = size;
                        self.window.change(|_| ());
                    } else if let Some(step) =
                        Step::from_json(&message["input"]).filter(|_| may_type)
                    {
                        self.window.press(step);
                    }
                }
                has_left.store(true, Ordering::Relaxed);
                self.window.change(|_| ());
            });
            let (mut painter, mut seen) = (Painter::new((0, 0)), None);
            loop {
                let state = self.window.after(seen);
                let (screen, ending) = (state.screen.clone(), state.ending);
                seen = Some(state.version);
                drop(state);
                painter.set_view(*view.lock().unwrap_or_else(PoisonError::into_inner));
                let message = json!({
                    "paint": painter.paint(&screen, may_type),
                    "ended": ending.map(Ending::describe),
                });
                if wire::send(client, &message).is_err()
                    || ending.is_some()
                    || has_left.load(Ordering::Relaxed)
                {
                    break;
                }
                wait_readable(&[self.window.ended()], Some(FRAME));
            }
            client.shutdown(Shutdown::Both).ok()
        })
    }
}

/// A PNG if this executable can draw one, and otherwise what the command needs to draw it.
fn picture(screen: &Screen) -> Answer {
    #[cfg(feature = "render")]
    return Ok(json!({ "png": screen.to_png() }));
    #[cfg(not(feature = "render"))]
    {
        let size = (screen.cols(), screen.rows());
        Ok(json!({ "size": size, "paint": Painter::new(size).paint(screen, false) }))
    }
}
