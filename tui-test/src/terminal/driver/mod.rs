//! The engine under every front end: one program on one terminal. It returns `Result`, and holds
//! the only loop that waits on a terminal.

mod chaos;
mod crash;
mod echo;
mod never;
#[cfg(feature = "workflow")]
mod onlooker;
mod pacing;
#[cfg(feature = "workflow")]
mod redraw;
mod rest;
mod send;
mod spectator;
mod start;
mod submit;
mod transcript;
mod wait;

use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

#[cfg(feature = "workflow")]
pub(crate) use crash::died_of_fault;
pub(crate) use send::LastAction;
pub(crate) use spectator::Spectator;
#[cfg(feature = "workflow")]
pub(crate) use {
    onlooker::{Onlooker, Sight, Stream},
    redraw::Habits,
};

use crate::condition::Scene;
use crate::emulator::Emulator;
use crate::error::{Error, Result};
use crate::input::HeldButton;
use crate::process::{Child, Line, Pty, describe_exit, wait_readable};
use crate::sandbox::{Launch, Pane, Sandbox};
use crate::screen::Screen;
use crate::trace::TraceWriter;

/// The most output taken in between two looks at the screen.
const CHUNK: usize = 64 << 10;

/// The most that the kernel holds for us. Reading this much empties what was written before.
const KERNEL_BUFFER: u64 = 128 << 10;

/// A drain ends after emptying the terminal this often. On a loaded machine a trickle of output
/// can refill it every time, and would take minutes to reach [`KERNEL_BUFFER`].
const MAX_CATCH_UPS: u8 = 8;

/// What ends a sleep in [`Driver::drive`], besides its time limit.
#[derive(Clone, Copy)]
pub(crate) enum Wake {
    /// Output or exit: all that can change a screen.
    Output,
    /// Those, or a short and growing interval up to this. The kernel gives no event when a
    /// program reads a key, goes to sleep or writes a file.
    Tick(Duration),
}

pub(crate) struct Driver {
    /// The settings in force: a resize, a mask or a `never` changes them.
    pub launch: Launch,
    sandbox: Sandbox,
    pty: Pty,
    child: Child,
    /// With `in_tmux`, the pane that `child` runs in, and the client that shows it on `pty`.
    tmux: Option<(Pane, Child)>,
    emulator: Emulator,
    /// The last complete frame.
    screen: Screen,
    /// Output that has been read. From `fed` on, the emulator has not seen it.
    inbox: Vec<u8>,
    fed: usize,
    bytes_read: u64,
    /// The program has exited, and output up to this count may still be its own.
    ending: Option<(ExitStatus, u64)>,
    /// Set once all of the program's output is on the screen.
    exit: Option<ExitStatus>,
    /// The test has waited for the exit, so a crash is no surprise to it.
    exit_awaited: bool,
    /// Fails every later call.
    broken: Option<Error>,
    echo: echo::Expected,
    transcript: transcript::Transcript,
    never: never::Watch,
    #[cfg(feature = "workflow")]
    watch: Option<onlooker::Watch>,
    rest: rest::State,
    outbox: send::State,
    lone_esc: Option<pacing::LoneEsc>,
    held_button: HeldButton,
    spectator: Option<std::sync::Arc<dyn Spectator>>,
    chaos: Option<chaos::Chaos>,
    pub variant: super::RunVariant,
    pub last_action: Option<LastAction>,
    pub trace: TraceWriter,
}

impl Driver {
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// The last complete frame, without reading on.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// [`screen`](Self::screen), with the commands typed at a shell marked as echo.
    pub fn marked_screen(&self) -> Screen {
        self.transcript.mark(&self.screen)
    }

    pub fn scrollback(&mut self) -> Vec<String> {
        self.emulator.scrollback()
    }

    pub fn unknown_sequences(&self) -> Vec<String> {
        self.emulator.unknown_sequences()
    }

    pub fn pty(&self) -> &Pty {
        &self.pty
    }

    pub fn program_name(&self) -> String {
        let program = self.launch.command.first().map(|it| it.to_string_lossy());
        let program = program.unwrap_or_default();
        program.rsplit('/').next().unwrap_or_default().to_owned()
    }

    /// "vim still running" or "vim exited with status 1".
    pub fn program_state(&self) -> String {
        let state = self.exit.map_or("still running".into(), describe_exit);
        format!("{} {state}", self.program_name())
    }

    /// The terminal that the program itself reads.
    fn line(&self) -> &Line {
        self.tmux
            .as_ref()
            .map_or(self.pty.line(), |(pane, _)| &pane.line)
    }

    fn scene<'a>(&self, screen: &'a Screen, before: &'a Screen) -> Scene<'a> {
        Scene {
            screen,
            before,
            exited: self.exit.is_some(),
            echo_counts: false,
        }
    }

    /// When a wait that starts now runs out.
    pub fn time_limit(&self) -> Instant {
        self.sandbox.clock().after(self.launch.timeout)
    }

    /// How long a wait that has run out lasted, to follow "waited".
    pub fn spent(&self) -> String {
        self.sandbox.clock().spent(self.launch.timeout)
    }

    /// The error that a `never` hit or a fault has left, if any.
    pub fn check(&self) -> Result<()> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    /// Takes in output, one frame at a time, until `done` gives a value. `None` if `end` comes first.
    pub fn drive<T>(
        &mut self,
        end: Instant,
        wake: Wake,
        mut done: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut tick = Duration::from_micros(20);
        loop {
            self.check()?;
            if let Some(value) = done(self)? {
                return Ok(Some(value));
            }
            let left = end.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Ok(None);
            }
            let left = self.ask_spectator(left)?;
            match wake {
                Wake::Output => self.advance(left),
                Wake::Tick(longest) => {
                    tick = (tick * 3 / 2).min(longest);
                    let sleep = self.rest.take_nap().unwrap_or(tick);
                    self.advance(left.min(sleep))
                }
            };
        }
    }

    /// Takes in the output that is already there, without waiting. False if more kept coming.
    pub fn drain(&mut self) -> bool {
        let enough = self.bytes_read + KERNEL_BUFFER;
        let mut emptied = 0;
        while self.advance(Duration::ZERO) {
            // An exit's own drain is bounded, and must not be left half done.
            if self.fed == self.inbox.len() && self.ending.is_none() {
                emptied += u8::from(self.inbox.len() < CHUNK);
                if self.bytes_read > enough || emptied > MAX_CATCH_UPS {
                    return false;
                }
            }
        }
        true
    }

    /// Takes in one frame or the exit, waiting up to `patience` for it. False if nothing came.
    pub fn advance(&mut self, patience: Duration) -> bool {
        self.try_advance(patience).unwrap_or_else(|error| {
            self.broken.get_or_insert(error);
            false
        })
    }

    fn try_advance(&mut self, patience: Duration) -> Result<bool> {
        self.send_replies()?;
        if self.fed == self.inbox.len() {
            if let Some((status, last_byte)) = self.ending {
                // A descendant may go on writing for ever, so the drain has a bound.
                if self.bytes_read > last_byte || !self.read()? {
                    return Ok(self.finish(status, patience));
                }
            } else {
                let fds = [self.pty.as_fd(), self.child.as_fd()];
                let running = self.exit.is_none();
                let ready = wait_readable(&fds[..1 + usize::from(running)], Some(patience));
                if running && ready[1] {
                    self.ending = Some((self.child.wait()?, self.bytes_read + KERNEL_BUFFER));
                    return Ok(true);
                }
                if !ready[0] || !self.read()? {
                    #[cfg(feature = "workflow")]
                    self.tell_onlooker_of_lull(false);
                    return Ok(false);
                }
            }
        }
        self.feed();
        self.send_replies()?;
        Ok(true)
    }

    fn read(&mut self) -> Result<bool> {
        self.inbox.clear();
        self.fed = 0;
        let mut buffer = [0; 4096];
        while self.inbox.len() < CHUNK {
            let count = self.pty.read(&mut buffer)?;
            self.inbox.extend_from_slice(&buffer[..count]);
            // A large write arrives in pieces. Taking them together shows fewer torn screens.
            if count < buffer.len() / 4 {
                break;
            }
        }
        self.trace.output(&self.inbox);
        self.bytes_read += self.inbox.len() as u64;
        Ok(!self.inbox.is_empty())
    }

    fn feed(&mut self) {
        let end = self.piece_end();
        let unfed = &self.inbox[self.fed..end];
        let count = match self.echo.split(unfed) {
            echo::Next::Echo(count) => {
                self.emulator.feed_echo(&unfed[..count]);
                count
            }
            #[cfg(feature = "workflow")]
            echo::Next::Output(count) if self.watch.is_some() => self.feed_watched(count),
            echo::Next::Output(count) => self.emulator.feed_frame(&unfed[..count]),
        };
        self.note_fed(count);
        self.take_frame();
    }

    fn take_frame(&mut self) {
        self.screen = self.emulator.screen();
        self.trace.screen(&self.screen);
        for notice in self.emulator.take_notices() {
            self.trace.notice(notice);
        }
        if let Some(fault) = self.emulator.fault() {
            let error = Error::new(format!("the terminal emulator failed: {fault}"));
            self.broken
                .get_or_insert(error.note("this is a bug in tui-test"));
        }
        self.watch_never();
        self.show_spectator();
        #[cfg(feature = "workflow")]
        self.tell_onlooker();
    }

    /// Makes the exit known, now that the terminal is empty. False if that must wait.
    fn finish(&mut self, status: ExitStatus, patience: Duration) -> bool {
        if self.tmux.is_some() && !self.tmux_has_caught_up() {
            wait_readable(
                &[self.pty.as_fd()],
                Some(patience.min(Duration::from_millis(1))),
            );
            return false;
        }
        self.ending = None;
        self.exit = Some(status);
        self.trace.exit(status);
        self.emulator.end_frame();
        self.take_frame();
        true
    }
}
