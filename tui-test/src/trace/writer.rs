//! One terminal's part of a trace.

use std::ffi::OsString;
use std::panic::Location;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::log::Event;
use super::secret::Typing;
use super::steps::Step;
use super::{Mismatch, Secrets, Trace, open_helpers};
use crate::screen::Screen;

/// Gives the time since 1970 on a virtual clock.
type ReadClock = Box<dyn Fn() -> Duration + Send>;

/// What a driver logs through.
pub(crate) struct TraceWriter {
    trace: Trace,
    terminal: usize,
    clock: Option<ReadClock>,
    /// The latest step.
    step: Option<u64>,
    /// When the latest input began, and when its last bytes were written. Moving the clock sends nothing.
    sent: Option<Instant>,
    written: Instant,
    drawn: Instant,
    key_to_screen: Option<Duration>,
    /// The secret that the next input types.
    next_secret: Option<String>,
    typed_secrets: Vec<Typing>,
}

impl TraceWriter {
    /// Logs the start of `command` on a new terminal, which shows `screen`.
    pub fn new(
        trace: Trace,
        command: &[OsString],
        screen: &Screen,
        clock: Option<ReadClock>,
    ) -> Self {
        let command = command.iter().map(|it| it.to_string_lossy().into_owned());
        let terminal = trace
            .log()
            .open(command.collect(), screen, clock.as_ref().map(|it| it()));
        let now = Instant::now();
        Self {
            terminal,
            trace,
            clock,
            step: None,
            sent: None,
            written: now,
            drawn: now,
            key_to_screen: None,
            next_secret: None,
            typed_secrets: Vec::new(),
        }
    }

    fn read_clock(&self) -> Option<Duration> {
        self.clock.as_ref().map(|it| it())
    }

    fn add(&self, event: Event) -> Instant {
        self.trace.log().add(self.terminal, event)
    }

    fn change_step(&self, change: impl FnOnce(&mut Step)) {
        let mut log = self.trace.log();
        log.pin(self.terminal);
        if let Some(step) = self.step.and_then(|id| log.step(id)) {
            change(step);
        }
    }

    pub fn output(&self, bytes: &[u8]) {
        self.add(Event::Output(bytes.to_vec()));
    }

    /// Logs bytes that are about to be written to the program.
    pub fn input(&mut self, bytes: &[u8]) {
        self.written = self.add(Event::Input(bytes.to_vec()));
    }

    pub fn screen(&mut self, screen: &Screen) {
        let mut shown = screen.clone();
        if !self.typed_secrets.is_empty() {
            self.typed_secrets.iter_mut().for_each(|it| it.see(screen));
            shown = self.hide(screen);
        }
        self.drawn = Instant::now();
        self.trace
            .log()
            .draw(self.terminal, shown, self.drawn, self.read_clock());
    }

    pub fn add_secret(&self, text: &str) {
        self.trace.add_secret(text);
    }

    pub fn secrets(&self) -> Arc<Secrets> {
        self.trace.secrets()
    }

    /// Whether any terminal of the run has shown such a screen, as far as the trace can tell.
    pub fn may_have_shown(&self, is_wanted: impl Fn(&Screen) -> bool) -> bool {
        let mut log = self.trace.log();
        log.catch_up();
        let has_lost_some = log.losses().any(|(what, _)| what == "screens");
        let entries = log.entries_after(0);
        drop(log);
        has_lost_some
            || entries
                .iter()
                .any(|it| matches!(&it.event, Event::Screen(screen) if is_wanted(screen)))
    }

    /// `screen` without any secret.
    pub fn hide(&self, screen: &Screen) -> Screen {
        let hidden = self.trace.secrets().screen(screen);
        let typed = self.typed_secrets.iter();
        typed.fold(hidden, |screen, typed| typed.hide(&screen))
    }

    pub fn resize(&self, (cols, rows): (u16, u16)) {
        self.add(Event::Resize(cols, rows));
    }

    pub fn exit(&self, status: ExitStatus) {
        self.add(Event::Exit(status));
    }

    /// Something that the program did wrong, and that the screen does not show.
    pub fn notice(&self, text: &str) {
        self.add(Event::Notice(text.to_owned()));
    }

    /// All of what the program printed as it crashed, which a failure's message may cut short.
    pub fn crash(&self, report: &str) {
        self.add(Event::Crash(report.to_owned()));
    }

    /// The latest step's snapshot is new, or has changed.
    pub fn mismatch(&self, mismatch: Mismatch) {
        (self.trace.log()).add_mismatch(self.terminal, self.step, mismatch);
    }

    pub fn still(&self, name: &str, screen: &Screen) {
        self.add(Event::Still(name.to_owned(), self.hide(screen)));
    }

    pub fn check(&self, name: &str, ok: bool, detail: &str) {
        self.add(Event::Check {
            name: name.to_owned(),
            ok,
            detail: detail.to_owned(),
            step: self.step,
        });
    }

    /// A step that is not followed by [`end_step`](Self::end_step) has failed.
    pub fn begin_step(&mut self, label: String, at: &'static Location<'static>, is_wait: bool) {
        self.key_to_screen = None;
        let mut log = self.trace.log();
        log.pin(self.terminal);
        let origin = log.origin.clone();
        self.step = Some(log.add_step(Step {
            id: 0,
            serial: 0,
            terminal: self.terminal,
            label,
            description: None,
            location: at,
            origin,
            helpers: open_helpers(),
            is_wait,
            moves_clock: false,
            at: Instant::now(),
            sent: None,
            end: None,
            clock: self.read_clock().map(|it| [it; 2]),
            key_to_screen: None,
            clicks: Vec::new(),
        }));
    }

    /// Notes where a step has left a virtual clock, whether or not it has failed.
    pub fn leave_step(&self) {
        if let Some(now) = self.read_clock() {
            self.change_step(|step| step.clock = step.clock.map(|[from, _]| [from, now]));
        }
    }

    pub fn end_step(&self) {
        self.change_step(|step| {
            step.end = Some(Instant::now());
            step.key_to_screen = self.key_to_screen;
        });
    }

    pub fn describe(&self, description: &str) {
        self.change_step(|step| step.description = Some(description.to_owned()));
    }

    pub fn clicks(&self, pixels: Vec<(u32, u32)>) {
        self.change_step(|step| step.clicks = pixels);
    }

    /// The next input types `text`, which must appear nowhere.
    pub fn expect_secret(&mut self, text: &str) {
        self.trace.add_secret(text);
        self.next_secret = Some(text.to_owned());
    }

    /// An input is about to be sent to a program that shows `screen`.
    pub fn sending(&mut self, screen: &Screen) {
        let now = Instant::now();
        (self.sent, self.written) = (Some(now), now);
        self.change_step(|step| step.sent = step.sent.or(Some(now)));
        self.typed_secrets.retain_mut(Typing::finish);
        if let Some(secret) = self.next_secret.take() {
            self.typed_secrets.push(Typing::new(secret, screen));
        }
    }

    /// What is being sent is only the passing of time.
    pub fn moving_clock(&mut self) {
        self.sent = None;
        self.change_step(|step| step.moves_clock = true);
    }

    /// The newest screen shows what the last input was meant to bring about.
    pub fn effect_seen(&mut self) {
        // The first half of a click may have done it, before the second was written.
        let since_key = self.drawn.checked_duration_since(self.written);
        self.key_to_screen =
            (self.sent).and_then(|sent| since_key.or(self.drawn.checked_duration_since(sent)));
    }
}

impl Drop for TraceWriter {
    fn drop(&mut self) {
        self.trace.log().close(self.terminal);
    }
}
