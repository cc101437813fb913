//! Stands in for this module on Windows, where no program is started: there is no supervisor, and
//! so nothing that one makes. A port to ConPTY would fill these in, and leave the driver as it is.

mod tree;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use clock::values::{Request, State, Status};
pub(crate) use os::Activity;
pub(crate) use os::sleep::{Sleep, Timer};
pub use tree::Process;

use crate::error::{Context, Result};
use crate::input::Signal;
use crate::system::{BorrowedFd, OwnedFd, UnixStream, absent, unsupported};

mod clock {
    pub(super) mod values;
}

mod os {
    pub(super) mod sleep;
    mod values;

    pub(crate) use values::Activity;
    pub(super) use values::Entry;
}

pub(crate) const LINE_LIMIT: usize = 0;

/// Nothing runs these here.
#[linkme::distributed_slice]
pub static AT_EXIT: [fn()];

pub(crate) struct Spawn {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub env: BTreeMap<OsString, OsString>,
    pub cwd: PathBuf,
}

absent!(Supervisor {
    fn confine(Vec<OsString>) -> Result<()>;
    fn confined_pid() -> Option<u32>;
    fn keep_files();
    fn marker() -> (OsString, OsString);
    fn open_pty((u16, u16), (u16, u16)) -> Result<Pty>;
    fn probe() -> ActivityProbe;
    fn processes() -> Vec<Process>;
    fn reach(&Path) -> PathBuf;
    fn spawn(&Spawn, [BorrowedFd<'_>; 3]) -> Result<Child>;
    fn start_clock(Duration) -> Result<Arc<VirtualClock>>;
    fn tear_down() -> Result<()>;
});

absent!(VirtualClock {
    fn after(Duration) -> Instant;
    fn ask(Request) -> Result<Status>;
    fn check() -> Result<()>;
    fn date() -> Duration;
    fn elapsed() -> Duration;
    fn now() -> Instant;
    fn since_start(Instant) -> Duration;
});

absent!(ActivityProbe {
    fn sample() -> Activity;
});

absent!(Child {
    fn pid() -> u32;
    fn signal(Signal);
    fn wait() -> Result<ExitStatus>;
});

absent!(Pty {
    fn close() -> Result<()>;
    fn is_closed() -> bool;
    fn line() -> &Line;
    fn open_line() -> Result<Line>;
    fn open_slave() -> Result<OwnedFd>;
    fn read(&mut [u8]) -> Result<usize>;
    fn resize((u16, u16), (u16, u16)) -> Result<()>;
    fn write(&[u8]) -> Result<usize>;
});

absent!(Line {
    fn hold_output(bool);
    fn mode() -> Result<LineMode>;
    fn try_clone() -> io::Result<Line>;
    fn unread() -> u64;
});

absent!(LineMode {
    fn acts_at_once(u8) -> bool;
    fn caret_echo(u8) -> Option<u8>;
    fn changes_from(&LineMode) -> Vec<String>;
    fn echoes() -> bool;
    fn ends_line(u8) -> bool;
    fn is_cooked() -> bool;
    fn read_timeout() -> Option<Duration>;
});

fn refuse<T>() -> Result<T> {
    unsupported().failed_to(|| "start a program")
}

impl Supervisor {
    pub fn start(_: &Path, _: impl FnOnce() -> Result<()>) -> Result<Self> {
        refuse()
    }
}

impl Child {
    pub fn start(channel: UnixStream, _: &Spawn) -> Result<Self> {
        match channel {}
    }
}

impl Line {
    pub fn open(_: &Path) -> Result<Self> {
        refuse()
    }
}

impl Signal {
    pub(crate) fn number(self) -> i32 {
        0
    }
}

pub(crate) fn pane_host_command(_: &Path) -> Result<Vec<OsString>> {
    refuse()
}

pub(crate) fn is_pane_host(_: &Process) -> bool {
    false
}

pub(crate) fn pane_tap_command(_: &Path) -> Result<OsString> {
    refuse()
}

pub(crate) fn receive_pane_tap(channel: UnixStream) -> Result<UnixStream> {
    match channel {}
}

pub(crate) fn wait_readable(fds: &[BorrowedFd<'_>], _: Option<Duration>) -> Vec<bool> {
    vec![false; fds.len()]
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    format!("ended with {status}")
}

pub(crate) fn executable_of(_: u32) -> Option<PathBuf> {
    None
}

pub(crate) fn ids_since(_: u32, _: u32, _: u32) -> bool {
    true
}

pub(crate) fn find_bytes(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    (0..=bytes.len()).find(|at| bytes[*at..].starts_with(needle))
}

pub(crate) fn exit_now(code: i32) -> ! {
    std::process::exit(code)
}
