//! Each kind of input, and what must be remembered of it.

mod write;

use std::ffi::OsString;
use std::iter;
use std::time::{Duration, Instant};

use super::commands::{Commands, Entry};
use super::readiness::{Cause, Patience, Readiness};
use super::submit::OwnEcho;
use super::{Next, Program};
use crate::emulator::CELL_PIXELS;
use crate::error::Result;
use crate::input::{Gesture, HeldButton, Key, Motion, Signal, encode_focus, encode_paste};
use crate::sandbox::{Deadline, Launch, check_size};
use crate::screen::{Screen, Theme};

const TICK: Duration = Duration::from_millis(1);

/// A program that has read a lone Esc may wait this long for the rest of a sequence. vim waits
/// 100 ms, and draws in the meantime.
const ESC_WINDOW: Duration = Duration::from_millis(150);

/// The longest sleep that input waits out while nothing reads the terminal: before the first
/// input, and later.
const READER_HORIZON: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(1)];

/// Between the repeats of a held key: 30 a second, as on most keyboards.
const REPEAT_GAP: Duration = Duration::from_millis(33);

/// The keys that a terminal, or a program in raw mode, turns into signals.
const SIGNAL_KEYS: [(Key, Signal); 3] = [
    (Key::char('c').ctrl(), Signal::Interrupt),
    (Key::char('\\').ctrl(), Signal::Quit),
    (Key::char('z').ctrl(), Signal::Suspend),
];

const SHELLS: [&str; 7] = ["bash", "dash", "fish", "ksh", "nu", "sh", "zsh"];

/// What has been sent to a program.
#[derive(Default)]
pub(crate) struct Input {
    pub(super) last: Option<Action>,
    pub(super) commands: Commands,
    /// The latest text in angle brackets that was nearly a key's name, and that key.
    pub(super) misspelt_key: Option<(String, Key)>,
    /// The program is a shell or tmux, which shows the crashes of others.
    pub is_shell: bool,
    /// The length of the unfinished line, in cooked mode.
    line_length: usize,
    /// The last thing written was the byte `ESC` alone: when, and the output count before it.
    lone_esc: Option<(Instant, u64)>,
    held_button: HeldButton,
    /// The test has stopped the program, which therefore reads nothing.
    pub(super) is_stopped: bool,
    /// The least time between two writes, and when the last was.
    pub(super) gap: Duration,
    written_at: Option<Instant>,
}

/// The most recent input, against which `until` judges.
pub(super) struct Action {
    /// The screen just before it.
    pub before: Screen,
    /// The lines that it typed and entered, each with the screen just before its Enter, if known.
    pub entered: Vec<(String, Option<Screen>)>,
    /// A submitted line that the program echoed by itself.
    pub own_echo: Option<OwnEcho>,
    /// Nothing was reading the terminal, and none of it is known to have been read since.
    pub is_unheard: bool,
    /// The printable key that it ended with.
    pub letter: Option<char>,
    writes: usize,
}

/// Whether `command` is a shell with no script, perhaps behind `env`.
fn is_interactive_shell(command: &[OsString]) -> bool {
    let name = |word: &str| word.rsplit('/').next().unwrap_or_default().to_owned();
    let words = command.iter().map(|it| it.to_string_lossy());
    let mut words = words.skip_while(|it| name(it) == "env" || it.contains('=') || it == "-i");
    let mut is_shell = words.next().is_some_and(|it| SHELLS.contains(&&*name(&it)));
    while let Some(word) = words.next() {
        is_shell &= word.starts_with('-');
        if word == "--rcfile" || word == "--init-file" {
            words.next();
        }
    }
    is_shell
}

impl Input {
    pub(super) fn new(name: &str, launch: &Launch) -> Self {
        Self {
            is_shell: name == "tmux" || is_interactive_shell(&launch.command),
            gap: launch.key_gap,
            ..Self::default()
        }
    }

    /// How long the screen must stand still before a lone Esc is known to have had all its effect.
    pub(super) fn esc_window(&self, patience: &Patience) -> Duration {
        match self.lone_esc.is_some() && patience.must_stand {
            true => ESC_WINDOW,
            false => Duration::ZERO,
        }
    }

    /// The screen just before the last input.
    pub fn screen_before(&self) -> Option<&Screen> {
        self.last.as_ref().map(|action| &action.before)
    }

    /// Fails if a program in raw mode never reads the last input. One in cooked mode may be
    /// leaving it to whatever runs next.
    pub(super) fn refuse_hang(&self, program: &mut Program, deadline: Deadline) -> Result<()> {
        let read = program.wait(deadline, |it| {
            let is_hung = !self.is_stopped
                && it.has_unread_input()
                && it.exit().is_none()
                && it.transport.mode().is_ok_and(|mode| !mode.is_cooked());
            Next::done_or((!is_hung).then_some(()), Next::Tick(TICK * 10))
        })?;
        read.ok_or_else(|| {
            let what = format!("{} to read its input", program.name());
            (program.timed_out(deadline, what)).note("it has hung, with the last key still unread")
        })
    }
}

/// Sends one step's input.
pub(super) struct Sender<'a> {
    pub program: &'a mut Program,
    pub readiness: &'a mut Readiness,
    pub input: &'a mut Input,
    /// Such as "pressing o".
    pub doing: String,
    /// For each wait.
    pub timeout: Duration,
    /// The test has waited for nothing yet, so the first screen may be still to come.
    pub is_blind: bool,
    pub gap: Duration,
}

impl Sender<'_> {
    pub fn deadline(&self) -> Deadline {
        self.program.clock.deadline_in(self.timeout)
    }

    /// Lets the program finish with earlier input, and takes the screen that `until` compares with.
    /// With `needs_reader`, the input has no effect until the program reads it.
    pub fn begin(&mut self, needs_reader: bool) -> Result<()> {
        let is_first = self.input.last.is_none();
        let is_blank = needs_reader && self.await_first_screen()?;
        self.await_turn()?;
        let horizon = READER_HORIZON[usize::from(!is_first)].min(self.timeout / 2);
        let is_unheard = needs_reader && !self.readiness.await_reader(self.program, horizon)?;
        // It may have begun to read only for the replies to its queries.
        if is_blank && !is_unheard {
            self.await_first_screen()?;
        }
        let program = &mut *self.program;
        if program.exit().is_some() {
            return Err(program.ended(format!(" before {}{}", self.doing, program.after())));
        }
        let before = program.whole_screen()?;
        program.observers.trace.sending(&before);
        program.restart_scrolled(&before);
        (program.observers.crashes).note_input(&*program.transport, &before);
        program.doing = Some(self.doing.clone());
        self.input.last = Some(Action {
            before,
            entered: Vec::new(),
            own_echo: None,
            is_unheard,
            letter: None,
            writes: 0,
        });
        Ok(())
    }

    /// Lets a program that the test has not looked at draw, so that this does not pass for the effect
    /// of the first input. True if it has finished with a screen that is still blank.
    fn await_first_screen(&mut self) -> Result<bool> {
        if self.input.last.is_some() || !self.is_blind {
            return Ok(false);
        }
        let (deadline, is_blank) = (self.deadline(), |it: &Screen| it.text().is_empty());
        (self.readiness).finish(self.program, &Patience::LOOK, deadline, is_blank)?;
        Ok(is_blank(self.program.screen()))
    }

    /// With `is_text`, even one letter is typing and not a command.
    pub fn keys(&mut self, keys: &[Key], is_text: bool) -> Result<()> {
        let signals = |key: &Key| SIGNAL_KEYS.iter().any(|(it, _)| it == key);
        self.begin(!keys.first().is_some_and(signals))?;
        let letters = keys.iter().rev().take_while(|key| key.as_text().is_some());
        let is_typing = letters.count() > usize::from(!is_text);
        let letter = keys.last().and_then(|key| key.as_text());
        self.input.last.iter_mut().for_each(|it| it.letter = letter);
        self.type_keys(
            keys,
            if is_typing {
                Cause::Typing
            } else {
                Cause::Other
            },
        )
    }

    pub fn type_keys(&mut self, keys: &[Key], cause: Cause) -> Result<()> {
        let text_of = |key: &Key| key.as_text().filter(|c| !c.is_control());
        let mut typed = String::new();
        let mut next = 0;
        while let Some(key) = keys.get(next) {
            // Keys before may have made the program switch modes, which a named key depends on.
            if next > 0 && (text_of(key).is_none() || text_of(&keys[next - 1]).is_none()) {
                self.await_turn()?;
            }
            let enters = [Key::ENTER, Key::char('j').ctrl(), Key::char('m').ctrl()].contains(key);
            if enters && !typed.is_empty() {
                self.note_entered(
                    std::mem::take(&mut typed),
                    Some(self.program.screen().clone()),
                );
            }
            // In cooked mode the program cannot see a line before it ends, so text goes at once.
            let has_more = next + 1 < keys.len() && self.gap.is_zero();
            let count = match has_more && self.program.transport.mode()?.is_cooked() {
                true => keys[next..].iter().map_while(text_of).count().max(1),
                false => 1,
            };
            let (mut bytes, from) = (Vec::new(), typed.len());
            for key in &keys[next..next + count] {
                bytes.extend(key.encode(self.program.emulator().modes())?);
                typed.extend(text_of(key));
            }
            match &typed[from..] {
                _ if enters => self.note_typing("\n", Entry::Keys),
                text => self.note_typing(text, Entry::Keys),
            }
            if let Some((_, signal)) = SIGNAL_KEYS.iter().find(|(it, _)| it == key) {
                self.note_signal(*signal);
            }
            self.write(&bytes, cause)?;
            next += count;
        }
        Ok(())
    }

    /// Presses `key`, repeats it until it has come this many `times`, and releases it.
    pub fn hold(&mut self, key: Key, times: u32) -> Result<()> {
        let signal = SIGNAL_KEYS.iter().find(|it| it.0 == key).map(|it| it.1);
        self.begin(signal.is_none())?;
        signal.into_iter().for_each(|it| self.note_signal(it));
        let repeats = iter::repeat_n(Motion::Repeat, times as usize - 1);
        for motion in iter::once(Motion::Press)
            .chain(repeats)
            .chain([Motion::Release])
        {
            let bytes = key.encode_motion(self.program.emulator().modes(), motion)?;
            if motion != Motion::Release {
                self.note_typing(&String::from_iter(key.as_text()), Entry::Keys);
            }
            if !bytes.is_empty() {
                self.write(&bytes, Cause::Other)?;
            }
            self.gap = self.gap.max(REPEAT_GAP);
        }
        Ok(())
    }

    pub fn close(&mut self) -> Result<()> {
        self.begin(false)?;
        self.note_signal(Signal::Hangup);
        self.readiness.note_input(self.program, Cause::Other, false);
        self.program.close()
    }

    pub fn paste(&mut self, text: &str) -> Result<()> {
        self.begin(true)?;
        let modes = self.program.emulator().modes();
        let bytes = encode_paste(text, modes)?;
        self.note_lines(text, modes.bracketed_paste());
        self.write(&bytes, Cause::Typing)
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let is_sent = |key: &Key| bytes.iter().any(|&it| Key::char(it.into()) == *key);
        let signals: Vec<_> = SIGNAL_KEYS.iter().filter(|(key, _)| is_sent(key)).collect();
        self.begin(signals.is_empty())?;
        signals.iter().for_each(|(_, it)| self.note_signal(*it));
        self.note_lines(&String::from_utf8_lossy(bytes), false);
        self.write(bytes, Cause::Other)
    }

    pub fn mouse(&mut self, gesture: &Gesture) -> Result<()> {
        self.begin(true)?;
        let (modes, screen) = (self.program.emulator().modes(), self.program.screen());
        let size = (screen.cols(), screen.rows());
        let reports = gesture.encode(modes, size, CELL_PIXELS, &mut self.input.held_button)?;
        (self.program.observers.trace).clicks(gesture.button_pixels(CELL_PIXELS));
        for (index, report) in reports.iter().enumerate() {
            // A program may well quit on the press of a click.
            match self.write(report, Cause::Other) {
                Err(_) if index > 0 && self.program.exit().is_some() => break,
                other => other?,
            }
        }
        Ok(())
    }

    pub fn focus(&mut self, focused: bool) -> Result<()> {
        self.begin(true)?;
        let bytes = encode_focus(focused, self.program.emulator().modes())?;
        self.write(&bytes, Cause::Other)
    }

    pub fn theme(&mut self, theme: Theme) -> Result<()> {
        self.begin(self.program.emulator().reports_theme())?;
        match self.program.set_theme(theme) {
            Some(report) => self.write(&report, Cause::Other),
            None => Ok(()),
        }
    }

    pub fn signal(&mut self, signal: Signal) -> Result<()> {
        self.begin(false)?;
        self.note_signal(signal);
        self.readiness.note_input(self.program, Cause::Other, false);
        self.program.transport.signal(signal);
        Ok(())
    }

    pub fn resize(&mut self, size: (u16, u16)) -> Result<()> {
        check_size(size)?;
        self.program.transport.mode()?;
        self.await_first_screen()?;
        self.begin(false)?;
        self.program.resize(size)?;
        // What the terminal brings back from the scrollback is not the program's answer.
        if let Some(last) = (self.input.last.as_mut()).filter(|_| self.program.emulator().reflows())
        {
            last.before = self.program.screen().clone();
        }
        self.readiness.note_input(self.program, Cause::Other, false);
        Ok(())
    }

    fn note_signal(&mut self, signal: Signal) {
        self.program.observers.crashes.note_signal(signal);
        match signal {
            Signal::Stop | Signal::Suspend => self.input.is_stopped = true,
            Signal::Interrupt => self.input.commands.note_interrupt(self.program.screen()),
            Signal::Continue => self.input.is_stopped = false,
            _ => {}
        }
    }

    pub fn note_entered(&mut self, line: String, screen: Option<Screen>) {
        (self.input.last.iter_mut()).for_each(|it| it.entered.push((line.clone(), screen.clone())));
    }

    /// Text is about to be sent in one piece. A line editor does not run one that `is_bracketed`.
    fn note_lines(&mut self, text: &str, is_bracketed: bool) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some((lines, _)) = text.rsplit_once('\n') {
            self.note_entered(lines.into(), None);
        }
        self.note_typing(&text, Entry::Piece { is_bracketed });
    }

    /// `text` is empty for a key that types nothing.
    fn note_typing(&mut self, text: &str, entry: Entry) {
        let (program, commands) = (&mut *self.program, &mut self.input.commands);
        // On the alternate screen our typing is an editor's text, unless that screen is our tmux's.
        let may_be_shell = program.is_in_tmux() || !program.screen().modes().alternate_screen();
        let typed = commands.note_text(text, program.screen(), may_be_shell, entry);
        (program.observers.never).note_typing(typed, commands.open_prompt());
        // A shell only shows the panics of the commands that are typed at it.
        program.observers.crashes.allows_panics |= commands.has_any() && self.input.is_shell;
    }
}
