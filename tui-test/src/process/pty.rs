//! A pseudo-terminal: our end, and a view of the program's.

use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use portable_pty::{MasterPty, PtySize, native_pty_system};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{
    self, Action, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios,
};

use super::os;
use crate::error::{Context, ErrorKind, Result};

/// The longest line that a terminal in cooked mode passes on whole. It cuts a longer one silently.
pub(crate) const LINE_LIMIT: usize = if cfg!(target_os = "linux") {
    4095
} else {
    1023
};

/// portable-pty opens and resizes it. We read, write and spawn by ourselves, because its writer
/// sends Enter and Ctrl-D when dropped, blocks for ever, and its spawn hides errors and signals.
pub(crate) struct Pty {
    /// `None` in a confined sandbox, whose terminals portable-pty cannot open.
    master: Option<Box<dyn MasterPty + Send>>,
    io: OwnedFd,
    /// Once it is closed, `io` is a pipe on which nothing comes, and this is its other end.
    closed: Option<PipeWriter>,
    path: PathBuf,
    line: Line,
}

impl Pty {
    pub fn open(size: (u16, u16), cell_pixels: (u16, u16)) -> Result<Self> {
        let what = || "open a pseudo-terminal";
        let pair = native_pty_system().openpty(pty_size(size, cell_pixels));
        let pair = pair.failed_to(what)?;
        let path = pair.master.tty_name();
        let path =
            path.ok_or_else(|| ErrorKind::System.error("the pseudo-terminal has no name"))?;
        let io = os::duplicate_master(&*pair.master).failed_to(what)?;
        Self::new(Some(pair.master), io, path)
    }

    /// Opens one of another instance of Linux's `/dev/pts`.
    pub fn open_in(devpts: &Path, size: (u16, u16), cell_pixels: (u16, u16)) -> Result<Self> {
        let what = || "open a pseudo-terminal in the confined sandbox";
        let io = Line::open(&devpts.join("ptmx"))?.0;
        rustix::pty::unlockpt(&io).failed_to(what)?;
        let name = rustix::pty::ptsname(&io, Vec::new()).failed_to(what)?;
        let path = devpts.join(name.to_string_lossy().trim_start_matches("/dev/pts/"));
        let pty = Self::new(None, io, path)?;
        pty.resize(size, cell_pixels).map(|()| pty)
    }

    fn new(master: Option<Box<dyn MasterPty + Send>>, io: OwnedFd, path: PathBuf) -> Result<Self> {
        let what = || "set up a pseudo-terminal";
        rustix::io::ioctl_fionbio(&io, true).failed_to(what)?;
        let line = Line::open(&path)?;
        // Backspace in cooked mode must erase a whole character.
        let mut mode = line.mode()?.0;
        mode.input_modes |= InputModes::IUTF8;
        termios::tcsetattr(&line.0, OptionalActions::Now, &mode).failed_to(what)?;
        Ok(Self {
            master,
            io,
            closed: None,
            path,
            line,
        })
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    /// A descriptor for the program's standard streams, sharing no flags with ours.
    pub fn open_slave(&self) -> Result<OwnedFd> {
        Ok(Line::open(&self.path)?.0)
    }

    pub fn open_line(&self) -> Result<Line> {
        Line::open(&self.path)
    }

    pub fn resize(&self, size: (u16, u16), cell_pixels: (u16, u16)) -> Result<()> {
        let what = || "resize the terminal";
        let size = pty_size(size, cell_pixels);
        let Some(master) = &self.master else {
            let size = termios::Winsize {
                ws_row: size.rows,
                ws_col: size.cols,
                ws_xpixel: size.pixel_width,
                ws_ypixel: size.pixel_height,
            };
            return termios::tcsetwinsize(&self.io, size).failed_to(what);
        };
        master.resize(size).failed_to(what)
    }

    /// Hangs the terminal up, as soon as no copy of our end is open.
    pub fn close(&mut self) -> Result<()> {
        let what = || "close the terminal";
        let (reader, writer) = io::pipe().failed_to(what)?;
        rustix::io::ioctl_fionbio(&reader, true).failed_to(what)?;
        (self.master, self.io, self.closed) = (None, reader.into(), Some(writer));
        Ok(())
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_some()
    }

    /// Reads without blocking; 0 when there is nothing.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        match rustix::io::read(&self.io, buffer) {
            Err(Errno::AGAIN | Errno::INTR | Errno::IO) => Ok(0),
            other => other.failed_to(|| "read the program's output"),
        }
    }

    /// Writes without blocking; 0 when the program's input queue is full.
    pub fn write(&self, bytes: &[u8]) -> Result<usize> {
        match rustix::io::write(&self.io, bytes) {
            Err(Errno::AGAIN | Errno::INTR) => Ok(0),
            // The terminal has been revoked, and no one will read them.
            Err(Errno::IO) => Ok(bytes.len()),
            other => other.failed_to(|| "write to the program"),
        }
    }
}

impl AsFd for Pty {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.io.as_fd()
    }
}

fn pty_size((cols, rows): (u16, u16), (width, height): (u16, u16)) -> PtySize {
    PtySize {
        rows,
        cols,
        pixel_width: cols.saturating_mul(width),
        pixel_height: rows.saturating_mul(height),
    }
}

/// The program's end of a terminal, held open to look at its input queue and its mode.
pub(crate) struct Line(OwnedFd);

impl Line {
    pub fn open(path: &Path) -> Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let fd = rustix::fs::open(path, flags, Mode::empty());
        fd.map(Self)
            .failed_to(|| format!("open `{}`", path.display()))
    }

    pub fn try_clone(&self) -> std::io::Result<Self> {
        self.0.try_clone().map(Self)
    }

    /// How many bytes the program could read but has not. In cooked mode only whole lines count.
    ///
    /// The kernel moves written bytes to the queue in the background, and the `poll` makes it
    /// finish. So once this returns, any echo of those bytes has been produced too.
    pub fn unread(&self) -> u64 {
        os::wait_readable(&[self.0.as_fd()], Some(Duration::ZERO));
        rustix::io::ioctl_fionread(&self.0).unwrap_or(0)
    }

    /// Blocks the program's writes, as Ctrl-S does, or lets them go on.
    pub fn hold_output(&self, hold: bool) {
        let action = if hold { Action::OOff } else { Action::OOn };
        let _ = termios::tcflow(&self.0, action);
    }

    pub fn mode(&self) -> Result<LineMode> {
        let mode = termios::tcgetattr(&self.0);
        mode.map(LineMode).failed_to(|| "read the terminal's mode")
    }
}

/// What the line discipline does with input.
#[derive(Clone)]
pub(crate) struct LineMode(Termios);

impl LineMode {
    /// The mode of a new terminal, made raw.
    #[cfg(test)]
    pub fn raw() -> Self {
        let mut mode = Pty::open((2, 2), (1, 1)).unwrap().line.mode().unwrap();
        mode.0.make_raw();
        mode
    }

    /// Input is held, and can be edited, until the line ends.
    pub fn is_cooked(&self) -> bool {
        self.0.local_modes.contains(LocalModes::ICANON)
    }

    pub fn echoes(&self) -> bool {
        self.0.local_modes.contains(LocalModes::ECHO)
    }

    /// Each way in which it differs from `first`, in words.
    pub fn changes_from(&self, first: &Self) -> Vec<String> {
        use SpecialCodeIndex as Code;
        let (old, new) = (&first.0, &self.0);
        let mut changes = Vec::new();
        changes.extend(
            (first.is_cooked() && !self.is_cooked()).then(|| "raw mode is still on".to_owned()),
        );
        changes.extend((first.echoes() && !self.echoes()).then(|| "echo is still off".to_owned()));
        // The kernel sets PENDIN by itself.
        let local = (old.local_modes ^ new.local_modes)
            - LocalModes::ICANON
            - LocalModes::ECHO
            - LocalModes::PENDIN;
        let flags = (local.iter_names().map(|it| it.0))
            .chain(
                (old.input_modes ^ new.input_modes)
                    .iter_names()
                    .map(|it| it.0),
            )
            .chain(
                (old.output_modes ^ new.output_modes)
                    .iter_names()
                    .map(|it| it.0),
            )
            .chain(
                (old.control_modes ^ new.control_modes)
                    .iter_names()
                    .map(|it| it.0),
            );
        let codes = [
            ("VINTR", Code::VINTR),
            ("VQUIT", Code::VQUIT),
            ("VSUSP", Code::VSUSP),
            ("VERASE", Code::VERASE),
            ("VKILL", Code::VKILL),
            ("VEOF", Code::VEOF),
            ("VWERASE", Code::VWERASE),
            ("VLNEXT", Code::VLNEXT),
            ("VSTART", Code::VSTART),
            ("VSTOP", Code::VSTOP),
            ("VMIN", Code::VMIN),
            ("VTIME", Code::VTIME),
        ];
        let codes = codes
            .into_iter()
            .filter(|(_, it)| old.special_codes[*it] != new.special_codes[*it]);
        let names = Vec::from_iter(flags.chain(codes.map(|it| it.0)));
        changes.extend(
            (!names.is_empty()).then(|| format!("termios still differs in {}", names.join(", "))),
        );
        changes
    }

    /// How long a read waits for a first byte, if the terminal bounds that.
    pub fn read_timeout(&self) -> Option<Duration> {
        let [least, tenths] = [SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];
        let [least, tenths] = [least, tenths].map(|it| self.0.special_codes[it]);
        let timeout = Duration::from_millis(u64::from(tenths) * 100);
        (!self.is_cooked() && least == 0 && tenths > 0).then_some(timeout)
    }

    /// The byte acts at once, as a signal or flow control, and is never queued.
    pub fn acts_at_once(&self, byte: u8) -> bool {
        use SpecialCodeIndex as Code;
        let signals = self.0.local_modes.contains(LocalModes::ISIG);
        let flow = self.0.input_modes.contains(InputModes::IXON);
        (signals && self.is(byte, &[Code::VINTR, Code::VQUIT, Code::VSUSP]))
            || (flow && self.is(byte, &[Code::VSTART, Code::VSTOP]))
    }

    /// In cooked mode, the byte hands the line over or discards it.
    pub fn ends_line(&self, byte: u8) -> bool {
        use SpecialCodeIndex as Code;
        let codes = [
            Code::VEOF,
            Code::VKILL,
            Code::VINTR,
            Code::VQUIT,
            Code::VSUSP,
        ];
        byte == b'\n'
            || (byte == b'\r' && self.0.input_modes.contains(InputModes::ICRNL))
            || self.is(byte, &codes)
    }

    /// The letter after `^` with which a control byte is echoed, if it is.
    pub fn caret_echo(&self, byte: u8) -> Option<u8> {
        use SpecialCodeIndex as Code;
        let edits = [
            Code::VERASE,
            Code::VKILL,
            Code::VWERASE,
            Code::VEOF,
            Code::VLNEXT,
        ];
        let silent = matches!(byte, b'\t' | b'\n' | b'\r')
            || (self.is_cooked() && self.is(byte, &edits))
            || !self.0.local_modes.contains(LocalModes::ECHOCTL);
        (!silent).then_some(byte ^ 0x40)
    }

    fn is(&self, byte: u8, codes: &[SpecialCodeIndex]) -> bool {
        byte != 0 && codes.iter().any(|&code| self.0.special_codes[code] == byte)
    }
}
