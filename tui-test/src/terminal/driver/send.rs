//! Input: one key at a time, each only after the program has read the one before.

use std::collections::VecDeque;
use std::time::Duration;

use super::pacing::LoneEsc;
use super::{Driver, Wake};
use crate::emulator::CELL_PIXELS;
use crate::error::{Error, Result};
use crate::input::{Key, Mouse, encode_focus, encode_paste};
use crate::process::{LINE_LIMIT, LineMode, Signal};
use crate::sandbox::check_size;
use crate::screen::Screen;

const TICK: Wake = Wake::Tick(Duration::from_millis(1));

/// Replies to a program that asks and never reads are dropped past this.
const MAX_REPLIES: usize = 1024;

/// The echo of a longer write could overflow the kernel's echo buffer.
const ECHOED_WRITE: usize = 1024;

#[derive(Default)]
pub(super) struct State {
    replies: VecDeque<Vec<u8>>,
    /// A reply must not land inside our own input.
    mid_write: bool,
    /// We have written input, and not yet seen the queue empty.
    maybe_unread: bool,
    /// The length of the unfinished line, in cooked mode.
    pub line_length: usize,
}

/// The most recent input, against which `until` judges.
pub(crate) struct LastAction {
    /// Such as "pressing o".
    pub doing: String,
    /// The screen just before it.
    pub before: Screen,
    /// The lines that it typed and entered, each with the screen just before its Enter, if known.
    pub(super) entered: Vec<(String, Option<Screen>)>,
    /// A submitted line that the program echoed by itself.
    pub(super) own_echo: Option<super::submit::OwnEcho>,
}

impl Driver {
    /// ", after pressing o", or nothing before the first input.
    pub fn after_last_action(&self) -> String {
        let action = self.last_action.as_ref();
        action.map_or(String::new(), |action| format!(", after {}", action.doing))
    }

    /// Lets the program finish with earlier input, and takes the screen that `until` compares with.
    pub(super) fn begin(&mut self, doing: String) -> Result<()> {
        self.await_esc_effect()?;
        self.rest_before_key()?;
        if self.exit.is_some() {
            let (state, after) = (self.program_state(), self.after_last_action());
            return Err(Error::new(format!("{state} before {doing}{after}")));
        }
        self.rest.unsettle();
        self.trace.sending(&self.screen);
        self.last_action = Some(LastAction {
            doing,
            before: self.screen.clone(),
            entered: Vec::new(),
            own_echo: None,
        });
        Ok(())
    }

    pub fn send_keys(&mut self, keys: &[Key], doing: String) -> Result<()> {
        self.begin(doing)?;
        self.type_keys(keys)
    }

    pub(super) fn type_keys(&mut self, keys: &[Key]) -> Result<()> {
        let text_of = |key: &Key| key.as_text().filter(|c| !c.is_control());
        let mut typed = String::new();
        let mut next = 0;
        while let Some(key) = keys.get(next) {
            // Keys before may have made the program switch modes, which a named key depends on.
            if next > 0 && (text_of(key).is_none() || text_of(&keys[next - 1]).is_none()) {
                self.await_esc_effect()?;
                self.rest_before_key()?;
            }
            let enters = [Key::ENTER, Key::char('j').ctrl(), Key::char('m').ctrl()].contains(key);
            // On the alternate screen it is an editor's text, unless that screen is our tmux's.
            if enters && (self.tmux.is_some() || !self.screen.modes().alternate_screen()) {
                self.transcript.enter(&self.screen);
            }
            self.transcript.editing = !enters;
            if enters && !typed.is_empty() {
                self.note_entered(std::mem::take(&mut typed), Some(self.screen.clone()));
            }
            // In cooked mode the program cannot see a line before it ends, so text goes at once.
            let count = match self.line().mode()?.is_cooked() {
                true => keys[next..].iter().map_while(text_of).count().max(1),
                false => 1,
            };
            let mut bytes = Vec::new();
            for key in &keys[next..next + count] {
                bytes.extend(key.encode(self.emulator.modes())?);
                typed.extend(text_of(key));
                match text_of(key) {
                    Some(letter) => self.transcript.typing.push(letter),
                    None => self.transcript.typing.clear(),
                }
            }
            self.write(&bytes)?;
            next += count;
        }
        Ok(())
    }

    pub fn paste(&mut self, text: &str, doing: String) -> Result<()> {
        self.begin(doing)?;
        self.note_lines(text);
        let bytes = encode_paste(text, self.emulator.modes())?;
        self.write(&bytes)
    }

    pub fn send_bytes(&mut self, bytes: &[u8], doing: String) -> Result<()> {
        self.begin(doing)?;
        self.note_lines(&String::from_utf8_lossy(bytes));
        self.write(bytes)
    }

    pub fn mouse(&mut self, mouse: &Mouse, doing: String) -> Result<()> {
        self.begin(doing)?;
        let (modes, size) = (self.emulator.modes(), self.launch.size);
        let reports = mouse.encode(modes, size, CELL_PIXELS, &mut self.held_button)?;
        self.trace.clicks(mouse.button_pixels(CELL_PIXELS));
        for (index, report) in reports.iter().enumerate() {
            // A program may well quit on the press of a click.
            match self.write(report) {
                Err(_) if index > 0 && self.exit.is_some() => break,
                other => other?,
            }
        }
        Ok(())
    }

    pub fn focus(&mut self, focused: bool, doing: String) -> Result<()> {
        self.begin(doing)?;
        let bytes = encode_focus(focused, self.emulator.modes())?;
        self.write(&bytes)
    }

    pub fn signal(&mut self, signal: Signal, doing: String) -> Result<()> {
        self.begin(doing)?;
        self.child.signal(signal);
        Ok(())
    }

    pub fn resize(&mut self, size: (u16, u16), doing: String) -> Result<()> {
        check_size(size)?;
        self.begin(doing)?;
        self.launch.size = size;
        self.trace.resize(size);
        self.emulator.resize(size.0, size.1);
        self.take_frame();
        self.pty.resize(size, CELL_PIXELS)?;
        match &self.tmux {
            Some((pane, _)) => pane.resize(&self.sandbox, size),
            None => Ok(()),
        }
    }

    pub(super) fn note_entered(&mut self, line: String, screen: Option<Screen>) {
        if let Some(action) = &mut self.last_action {
            action.entered.push((line, screen));
        }
    }

    fn note_lines(&mut self, text: &str) {
        if let Some((lines, _)) = text.rsplit_once(['\n', '\r']) {
            self.note_entered(lines.replace('\r', "\n"), None);
        }
    }

    /// Whether the program has yet to read some of our input.
    pub(super) fn has_unread_input(&mut self) -> bool {
        if self.outbox.maybe_unread {
            let in_pane = self.tmux.as_ref().map_or(0, |(pane, _)| pane.line.unread());
            self.outbox.maybe_unread = self.pty.line().unread() + in_pane > 0;
        }
        self.outbox.maybe_unread
    }

    fn wait_until_read(&mut self) -> Result<()> {
        let read = self.drive(self.time_limit(), TICK, |driver| {
            driver.still_running()?;
            Ok((!driver.has_unread_input() && driver.ending.is_none()).then_some(()))
        })?;
        read.ok_or_else(|| {
            self.not_reading()
                .note("a key is not sent until the one before has been read")
        })
    }

    fn not_reading(&self) -> Error {
        let (spent, name) = (self.spent(), self.program_name());
        Error::new(format!(
            "waited {spent} for {name} to read its input{}",
            self.while_sending()
        ))
    }

    fn still_running(&self) -> Result<()> {
        match self.exit {
            None => Ok(()),
            Some(_) => Err(Error::new(format!(
                "{}{}",
                self.program_state(),
                self.while_sending()
            ))),
        }
    }

    fn while_sending(&self) -> String {
        self.after_last_action().replacen("after", "while", 1)
    }

    /// Writes one unit of input, which the program gets in a read of its own.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let acts_at_once = |mode: &LineMode| matches!(bytes, [byte] if mode.acts_at_once(*byte));
        self.outlast_esc(bytes)?;
        // A program that is asleep and not reading must still get its Ctrl-C.
        if !acts_at_once(&self.line().mode()?) {
            self.wait_until_read()?;
        }
        self.chaos_before(bytes)?;
        let (mode, bytes_read) = (self.line().mode()?, self.bytes_read);
        self.check_line_length(bytes, &mode)?;
        self.outbox.mid_write = true;
        let written = match mode.echoes() {
            true => self.write_echoed(bytes, &mode),
            false => self.write_all(bytes),
        };
        self.outbox.mid_write = false;
        written?;
        self.chaos_after();
        self.lone_esc = (bytes == b"\x1b" && !mode.is_cooked()).then(|| LoneEsc::new(bytes_read));
        // The key has reached the pane only once tmux has passed it on.
        if self.tmux.is_some() {
            self.rest()?;
            self.outbox.maybe_unread = true;
        }
        Ok(())
    }

    fn write_echoed(&mut self, bytes: &[u8], mode: &LineMode) -> Result<()> {
        let lines = bytes.split_inclusive(|&byte| mode.ends_line(byte));
        for (index, piece) in lines.flat_map(|line| line.chunks(ECHOED_WRITE)).enumerate() {
            if index > 0 {
                self.wait_until_read()?;
            }
            self.drain();
            self.echo.expect(piece, mode);
            self.write_all(piece)?;
            self.has_unread_input();
            if self.tmux.is_some() {
                self.rest()?;
            }
            self.drain_fully();
            self.echo.clear();
        }
        Ok(())
    }

    /// As `drain`, and with what the kernel has yet to make readable.
    fn drain_fully(&mut self) {
        if self.drain() && self.read().unwrap_or(false) {
            self.drain();
        }
    }

    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.trace.input(bytes);
        let mut sent = 0;
        let done = self.drive(self.time_limit(), TICK, |driver| {
            driver.still_running()?;
            sent += driver.pty.write(&bytes[sent..])?;
            Ok((sent == bytes.len()).then_some(()))
        })?;
        self.outbox.maybe_unread = true;
        done.ok_or_else(|| {
            self.not_reading()
                .note(format!("its terminal took {sent} of {} bytes", bytes.len()))
        })
    }

    fn check_line_length(&mut self, bytes: &[u8], mode: &LineMode) -> Result<()> {
        let mut length = self.outbox.line_length;
        for &byte in bytes {
            length = match byte {
                _ if !mode.is_cooked() || mode.ends_line(byte) => 0,
                0x7f => length.saturating_sub(1),
                _ => length + 1,
            };
            if length > LINE_LIMIT {
                return Err(Error::new(format!(
                    "the line is longer than the line limit of {LINE_LIMIT} bytes{}",
                    self.while_sending()
                ))
                .note("the terminal is in cooked mode, where the kernel silently drops the rest"));
            }
        }
        self.outbox.line_length = length;
        Ok(())
    }

    /// Answers the program's queries in order, each in one write, and never waits to.
    pub(super) fn send_replies(&mut self) -> Result<()> {
        let replies = &mut self.outbox.replies;
        replies.extend(self.emulator.take_replies());
        replies.truncate(MAX_REPLIES);
        while let Some(reply) = replies.front_mut().filter(|_| !self.outbox.mid_write) {
            let count = self.pty.write(reply)?;
            if count < reply.len() {
                reply.drain(..count);
                break;
            }
            replies.pop_front();
        }
        Ok(())
    }
}
