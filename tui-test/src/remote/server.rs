//! Answers commands. Those that act on the program queue for the thread that owns it, and the
//! others are answered at once, each on its connection's thread.

use std::io::BufReader;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::directory::Claim;
use super::monitor::{Ending, MAX_STEPS, Monitor};
use super::paint::Painter;
use super::wire::{
    self, About, Answer, Cursor, FromPerson, Picture, Refusal, Request, SavedScript, ScreenText,
    Styled, ToPerson, Versioned,
};
use super::worker::Worker;
use crate::date;
use crate::process::wait_readable;
use crate::sandbox::Sandbox;
use crate::screen::Screen;
use crate::screen::render::runs;

/// How long a drive lasts unless it is told otherwise.
pub const LIFETIME: Duration = Duration::from_secs(6 * 3600);

/// How long a client may leave a message half sent, or an answer unread.
const PATIENCE: Duration = Duration::from_secs(10);

/// How often a drive checks that its files are still there.
const LOOK_EVERY: Duration = Duration::from_secs(5);

/// The least time between two frames for an attached person.
const FRAME: Duration = Duration::from_millis(8);

type Job = (Request, Arc<UnixStream>);

struct Server<'a> {
    claim: &'a Claim,
    monitor: Arc<Monitor>,
    sandbox: Sandbox,
    /// How the program was started, for `save`. `None` in a paused scenario.
    setup: Option<String>,
    ends_at: Instant,
    stoppers: Mutex<Vec<UnixStream>>,
}

/// Serves until the drive ends. `stop` returns to its user when its connection, given here, closes.
pub(super) fn serve(
    claim: &Claim,
    worker: &mut Worker<'_>,
    setup: Option<String>,
    lifetime: Duration,
) -> (Ending, Vec<UnixStream>) {
    let server = Server {
        claim,
        monitor: worker.monitor(),
        sandbox: worker.sandbox(),
        setup,
        ends_at: Instant::now() + lifetime,
        stoppers: Mutex::default(),
    };
    let (jobs, queue) = mpsc::channel::<Job>();
    thread::scope(|scope| {
        scope.spawn(|| server.accept(scope, jobs));
        // The queue closes when the drive has ended and the last connection has let go of it.
        while let Some((request, client)) = server.next_job(&queue, worker) {
            server.monitor.state().client = Some(Arc::clone(&client));
            let answer = match request {
                Request::Screen { picture, styles } => server.show(&worker.look(), picture, styles),
                Request::Script => server.script(worker.doubt()).and_then(wire::any),
                other => worker.serve(other),
            };
            server
                .monitor
                .change(|state| (state.client, state.queued) = (None, state.queued - 1));
            let _ = wire::send_answer(&*client, &answer);
        }
    });
    let ending = server.monitor.state().ending.unwrap_or(Ending::Stopped);
    let stoppers = server.stoppers.into_inner();
    (ending, stoppers.unwrap_or_else(PoisonError::into_inner))
}

impl Server<'_> {
    fn next_job(&self, queue: &Receiver<Job>, worker: &mut Worker<'_>) -> Option<Job> {
        if self.date().is_none() {
            return queue.recv().ok();
        }
        let mut paced = Instant::now();
        loop {
            match queue.recv_timeout(FRAME * 2) {
                Err(RecvTimeoutError::Timeout) => worker.keep_pace(&mut paced),
                job => return job.ok(),
            }
        }
    }

    /// The program's time, on a virtual clock.
    fn date(&self) -> Option<String> {
        let clock = self.sandbox.clock().virtual_clock.as_ref();
        clock.map(|it| date::format(it.date()))
    }

    fn accept<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, jobs: Sender<Job>) {
        let listener = &self.claim.listener;
        loop {
            let left = self.ends_at.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return self.monitor.end(Ending::Expired);
            } else if !self.claim.is_reachable() {
                return self.monitor.end(Ending::Unreachable);
            } else if wait_readable(
                &[self.monitor.ended(), listener.as_fd()],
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
        if wait_readable(&[self.monitor.ended(), client.as_fd()], Some(PATIENCE))[0] {
            return None;
        }
        let mut reader = BufReader::new(&client);
        let Versioned { version, body } = wire::receive::<Versioned<Value>>(&mut reader)?;
        let request = serde_json::from_value(body).ok();
        let answer = match request.filter(|it: &Request| it.version() == version) {
            None => Err(Refusal::failed(format!(
                "this drive runs tui-test {}, which this command cannot talk to",
                env!("CARGO_PKG_VERSION")
            ))),
            Some(Request::Attach { read_only, view }) => {
                return self.attach(!read_only, view, reader);
            }
            Some(Request::Stop) => {
                self.monitor.end(Ending::Stopped);
                wire::send_answer(&client, &Ok(())).ok()?;
                self.stoppers.lock().ok()?.push(client);
                return None;
            }
            Some(Request::About) => wire::any(self.about()),
            Some(Request::Ps) => wire::any(self.processes()),
            Some(request) => {
                let mut state = self.monitor.state();
                match request {
                    // The screen does not queue behind a wait, and is then as it stands.
                    Request::Screen { picture, styles } if state.queued > 0 => {
                        let screen = state.screen.clone();
                        drop(state);
                        self.show(&screen, picture, styles)
                    }
                    Request::Script if state.queued > 0 || self.setup.is_none() => {
                        drop(state);
                        self.script(None).and_then(wire::any)
                    }
                    _ => {
                        state.queued += 1;
                        return jobs.send((request, Arc::new(client))).ok();
                    }
                }
            }
        };
        wire::send_answer(&client, &answer).ok()
    }

    fn about(&self) -> About {
        let state = self.monitor.state();
        About {
            name: self.claim.name.clone(),
            pid: std::process::id(),
            cols: state.screen.cols(),
            rows: state.screen.rows(),
            program: state.program(),
            running: state.exit.is_none(),
            exit: state.exit.into(),
            mode: state.mode.clone(),
            clock: self.date(),
            paused: self.setup.is_none(),
            busy: state.client.is_some(),
            home: self.sandbox.home().to_string_lossy().into(),
            seconds_left: self
                .ends_at
                .saturating_duration_since(Instant::now())
                .as_secs(),
        }
    }

    fn script(&self, doubt: Option<String>) -> Answer<SavedScript> {
        let state = self.monitor.state();
        let (length, remark) = state.cut.clone().unzip();
        if state.script.len() > MAX_STEPS {
            return Err(Refusal::failed(format!(
                "cannot save more than {MAX_STEPS} steps"
            )));
        }
        let setup = self.setup.as_deref().map(serde_json::from_str::<Value>);
        let setup = setup.and_then(Result::ok);
        (state.variables).refuse_in(&setup, "`drive start`")?;
        (state.variables).refuse_in(&state.script, "an earlier step")?;
        let unsaved = "a step that failed may have sent keys, which are not saved: run the test to see that it passes";
        let unsaved = state.has_unsaved_input.then(|| unsaved.into());
        let time = "the clock ran while someone was attached, which is not saved: add `advance` where the test needs it";
        let time = state.has_unsaved_time.then(|| time.into());
        Ok(SavedScript {
            warnings: [unsaved, time, doubt].into_iter().flatten().collect(),
            setup: self.setup.clone(),
            steps: state
                .script
                .iter()
                .take(length.unwrap_or(MAX_STEPS))
                .cloned()
                .collect(),
            remark,
        })
    }

    fn processes(&self) -> Vec<String> {
        let orphans: Vec<u32> = self.sandbox.orphans().iter().map(|it| it.pid()).collect();
        let lines = self.sandbox.processes().into_iter().map(|process| {
            let mark = if orphans.contains(&process.pid()) {
                "  (orphan)"
            } else {
                ""
            };
            format!("{process}{mark}")
        });
        let lines: Vec<_> = lines.collect();
        let secrets = &self.monitor.state().variables.secrets;
        lines.iter().map(|it| secrets.text(it)).collect()
    }

    /// Sends frames, and takes input and the size of the person's terminal, until either side ends.
    fn attach(
        &self,
        may_type: bool,
        view: (u16, u16),
        mut reader: BufReader<&UnixStream>,
    ) -> Option<()> {
        let (client, view) = (*reader.get_ref(), Mutex::new(view));
        let has_left = AtomicBool::new(false);
        client.set_read_timeout(None).ok()?;
        thread::scope(|scope| {
            scope.spawn(|| {
                self.monitor.state().typists += usize::from(may_type);
                while let Some(message) = wire::receive(&mut reader) {
                    match message {
                        FromPerson::View(size) => {
                            *view.lock().unwrap_or_else(PoisonError::into_inner) = size;
                            self.monitor.change(|_| ());
                        }
                        FromPerson::Input(step) if may_type => self.monitor.press(step),
                        FromPerson::Input(_) => {}
                    }
                }
                has_left.store(true, Ordering::Relaxed);
                self.monitor
                    .change(|state| state.typists -= usize::from(may_type));
            });
            let (mut painter, mut seen) = (Painter::new((0, 0)), None);
            loop {
                let state = self.monitor.after(seen);
                let (screen, ending) =
                    (state.variables.secrets.screen(&state.screen), state.ending);
                seen = Some(state.version);
                drop(state);
                painter.set_view(*view.lock().unwrap_or_else(PoisonError::into_inner));
                let message = match ending {
                    Some(ending) => ToPerson::Ended(ending.describe().into()),
                    None => ToPerson::Paint(painter.paint(&screen, may_type)),
                };
                if wire::send_answer(client, &Ok(message)).is_err()
                    || ending.is_some()
                    || has_left.load(Ordering::Relaxed)
                {
                    break;
                }
                wait_readable(&[self.monitor.ended()], Some(FRAME));
            }
            client.shutdown(Shutdown::Both).ok()
        })
    }

    /// The answer to [`Request::Screen`].
    fn show(&self, screen: &Screen, as_picture: bool, with_styles: bool) -> Answer<Value> {
        let state = self.monitor.state();
        let (screen, exit) = (&state.variables.secrets.screen(screen), state.exit);
        drop(state);
        let ((cols, rows), at) = ((screen.cols(), screen.rows()), screen.cursor());
        #[cfg(feature = "render")]
        let picture = || Picture::Png {
            png: screen.to_png(),
        };
        #[cfg(not(feature = "render"))]
        let picture = || Picture::Paint {
            size: (cols, rows),
            paint: Painter::new((cols, rows)).paint(screen, false),
        };
        if as_picture {
            return wire::any(picture());
        }
        let styled = |row: u16| {
            runs(screen, row)
                .into_iter()
                .map(move |(cols, style)| Styled {
                    row,
                    col: cols.start,
                    text: screen.text_of(row, cols),
                    style: style.to_string(),
                })
        };
        wire::any(ScreenText {
            version: 1,
            cols,
            rows,
            lines: (0..rows).map(|row| screen.row(row)).collect(),
            cursor: Cursor {
                row: at.row,
                col: at.col,
                visible: screen.cursor_visible(),
            },
            title: screen.title().into(),
            clock: self.date(),
            running: exit.is_none(),
            exit: exit.into(),
            styles: with_styles.then(|| (0..rows).flat_map(styled).collect()),
        })
    }
}
