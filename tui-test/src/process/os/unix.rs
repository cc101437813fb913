//! The calls that have no safe wrapper.

use std::io::{self, Read};
use std::marker::PhantomData;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::{fs, mem, ptr};

use rustix::process::Pid;

use super::anchor::Anchor;
use crate::process::supervisor::Role;

/// Proof that this process was taken over before `main`: it has one thread, which is the caller's,
/// and descriptors 0 to 2 are open.
pub(in crate::process) struct Takeover(PhantomData<*const ()>);

/// Runs before `main` in any executable that links this crate, which is how that executable can
/// serve as its own supervisor. The priority puts it ahead of the program's own constructors.
#[used]
// SAFETY: the section holds pointers to functions that take no arguments they must read.
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(
    not(target_vendor = "apple"),
    unsafe(link_section = ".init_array.00101")
)]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn before_main() {
        if let Some(role) = Role::requested() {
            // SAFETY: no Rust code has opened a file yet, and `serve` never returns to other code
            // that has.
            unsafe { close_inherited() };
            role.serve(&Takeover(PhantomData));
        }
        // SAFETY: a function pointer is valid for the life of the process.
        unsafe { libc::atexit(after_main) };
    }
    before_main
};

extern "C" fn after_main() {
    crate::process::supervisor::end_idle();
    AT_EXIT.iter().for_each(|hook| hook());
}

/// Functions to run when the process exits normally.
#[linkme::distributed_slice]
pub static AT_EXIT: [fn()];

/// Ends the process without running the test binary's exit handlers.
pub(crate) fn exit_now(code: i32) -> ! {
    // SAFETY: `_exit` takes no pointer and does not return.
    unsafe { libc::_exit(code) }
}

/// Where `needle` first is in `bytes`. memchr's search is the faster one only when it is optimised.
pub(crate) fn find_bytes(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    if !cfg!(debug_assertions) {
        return memchr::memmem::find(bytes, needle);
    }
    let (start, wanted) = (bytes.as_ptr().cast(), needle.as_ptr().cast());
    // SAFETY: each pointer is valid for its length, and is only read.
    let found = unsafe { libc::memmem(start, bytes.len(), wanted, needle.len()) };
    (!found.is_null()).then(|| found.addr() - start.addr())
}

/// Closes every descriptor above standard error. Another thread of the test binary may have held
/// one without close-on-exec at the moment we were started.
///
/// # Safety
///
/// The owners of those descriptors must never use or close them again.
pub(super) unsafe fn close_inherited() {
    #[cfg(target_os = "linux")]
    // SAFETY: the caller has given up these descriptors.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } == 0 {
        return;
    }
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: as above; the listing's own descriptor is closed already, and gives EBADF.
        unsafe { libc::close(fd) };
    }
}

/// Leaves the session of the test, and so its terminal. We were started as the leader of a group,
/// which cannot do that, so we first step back into our parent's.
///
/// In a process namespace that group may lie outside, and read as 0, on which rustix panics. It
/// cannot be joined then, and our own group has to do.
pub(in crate::process) fn leave_session() {
    // SAFETY: none of these takes a pointer.
    unsafe {
        let group = libc::getpgid(libc::getppid());
        if group > 0 && libc::setpgid(0, group) == 0 {
            libc::setsid();
        }
    }
}

/// rustix panics on the session 0 of a kernel thread.
pub(super) fn session_of(pid: u32) -> Option<u32> {
    // SAFETY: it takes no pointer.
    unsafe { libc::getsid(pid.try_into().ok()?) }
        .try_into()
        .ok()
}

/// An ignored signal would be inherited by the program.
pub(super) fn reset_signals() {
    for signal in 1..32 {
        // SAFETY: the default disposition is valid for any signal, or the call fails harmlessly.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// The program leads a new session. With a `lifeline` its standard error is a terminal, which it
/// controls, and its group gets an [`Anchor`].
pub(super) fn start_in_session(
    takeover: &Takeover,
    mut command: Command,
    lifeline: Option<BorrowedFd<'_>>,
) -> io::Result<Pid> {
    lead_session(takeover, &mut command, lifeline);
    Ok(Pid::from_child(&command.spawn()?))
}

/// Prepares `command` for [`start_in_session`]. The lifeline must stay open until it starts.
pub(super) fn lead_session(
    takeover: &Takeover,
    command: &mut Command,
    lifeline: Option<BorrowedFd<'_>>,
) {
    let anchor = lifeline.map(|it| Anchor::new(takeover, it));
    let prepare = move || {
        reset_signals();
        rustix::process::setsid()?;
        let Some(anchor) = anchor else {
            return Ok(());
        };
        // SAFETY: this runs in the forked child, which has its copy of the lifeline. `Command` has
        // set up descriptor 2 by now, and it stays open until exec.
        let terminal = unsafe {
            anchor.start()?;
            BorrowedFd::borrow_raw(2)
        };
        Ok(rustix::process::ioctl_tiocsctty(terminal)?)
    };
    before_exec(takeover, command, prepare);
}

pub(super) fn before_exec(
    _: &Takeover,
    command: &mut Command,
    work: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) {
    // SAFETY: a `Takeover` has one thread, so the child finds no lock held.
    unsafe { command.pre_exec(work) };
}

pub(super) fn start_in_foreground(mut command: Command) -> io::Result<Pid> {
    let prepare = || {
        // SAFETY: none of these takes a pointer. From the background, `tcsetpgrp` would stop us
        // unless SIGTTOU is ignored.
        let has_failed = unsafe {
            libc::signal(libc::SIGTTOU, libc::SIG_IGN);
            libc::tcsetpgrp(0, libc::getpid()) == -1
        };
        if has_failed {
            return Err(io::Error::last_os_error());
        }
        reset_signals();
        Ok(())
    };
    // SAFETY: the closure makes async-signal-safe calls only, and does not allocate.
    let child = unsafe { command.process_group(0).pre_exec(prepare) }.spawn()?;
    Ok(Pid::from_child(&child))
}

static WAKE: AtomicI32 = AtomicI32::new(-1);
static TOLD_TO_END: AtomicBool = AtomicBool::new(false);

extern "C" fn on_signal(signal: libc::c_int) {
    if matches!(signal, libc::SIGTERM | libc::SIGHUP) {
        TOLD_TO_END.store(true, Ordering::Relaxed);
    }
    // The interrupted code may be about to read `errno`, and a full pipe would change it.
    let saved = errno::errno();
    // SAFETY: the buffer has one byte. `WAKE` is set before this handler is installed, and is
    // never closed.
    unsafe { libc::write(WAKE.load(Ordering::Relaxed), c"!".as_ptr().cast(), 1) };
    errno::set_errno(saved);
}

/// Becomes readable when a child exits or the process is told to end. One per process.
pub(in crate::process) struct SignalPipe(UnixStream);

impl SignalPipe {
    pub fn install() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        WAKE.store(writer.into_raw_fd(), Ordering::Relaxed);
        use libc::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
        // SAFETY: all-zero is a valid `sigaction` and `sigset_t`, both outlive the calls, and the
        // handler only stores an atomic and writes to a descriptor.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
            // Without `SA_NOCLDSTOP`, which would hide a traced program's stops too.
            action.sa_flags = libc::SA_RESTART;
            for signal in [SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM] {
                libc::sigaction(signal, &action, ptr::null_mut());
            }
            let mut none: libc::sigset_t = mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
        }
        Ok(Self(reader))
    }

    pub fn clear(&self) {
        let _ = (&self.0).read(&mut [0; 256]);
    }

    pub fn told_to_end(&self) -> bool {
        TOLD_TO_END.load(Ordering::Relaxed)
    }
}

impl AsFd for SignalPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// A second descriptor for the master, which portable-pty only offers as a number.
pub(in crate::process) fn duplicate_master(
    master: &dyn portable_pty::MasterPty,
) -> io::Result<std::os::fd::OwnedFd> {
    let fd = master.as_raw_fd().ok_or(io::ErrorKind::Unsupported)?;
    // SAFETY: `master` owns the descriptor, and is borrowed for the whole call.
    unsafe { BorrowedFd::borrow_raw(fd) }.try_clone_to_owned()
}

#[cfg(test)]
mod tests {
    use errno::{Errno, errno, set_errno};

    #[test]
    fn the_signal_handler_keeps_errno() {
        // No pipe is installed in a test, so the handler's write fails.
        set_errno(Errno(libc::EDOM));
        super::on_signal(libc::SIGCHLD);
        assert_eq!(errno(), Errno(libc::EDOM));
    }
}
