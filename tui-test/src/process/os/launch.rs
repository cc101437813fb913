//! Starts a program in a session of its own without copying this process first.
//!
//! `Command` must `fork` to make a terminal the controlling one. A child that borrows its parent's
//! memory until `exec`, as `posix_spawn`'s does, starts sooner.

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, mem, ptr};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::anchor::Anchor;
use super::unix::{Takeover, reset_signals};
use crate::process::Spawn;

/// The child's stack. For a script with no `#!` line, `execvpe` also puts the arguments on it.
const STACK: usize = 64 << 10;

/// All that the child needs, made ready beforehand because it must not allocate.
struct Order {
    program: *const c_char,
    args: *const *const c_char,
    env: *const *const c_char,
    cwd: *const c_char,
    stdio: [c_int; 3],
    anchor: Option<Anchor>,
    /// Set by the child if it could not start the program.
    errno: c_int,
}

/// The program gets default signal handling. With a `lifeline` its standard error is a terminal,
/// which it controls, and its group gets an [`Anchor`].
pub(super) fn start_in_session(
    takeover: &Takeover,
    spawn: &Spawn,
    stdio: [OwnedFd; 3],
    lifeline: Option<BorrowedFd<'_>>,
) -> io::Result<Pid> {
    let string = |parts: &[&OsStr]| CString::new(parts.join(OsStr::new("=")).as_bytes());
    let (program, cwd) = (spawn.program.as_os_str(), spawn.cwd.as_os_str());
    let (program, cwd) = (string(&[program])?, string(&[cwd])?);
    let args = spawn.args.iter().map(|arg| string(&[arg]));
    let env = spawn.env.iter().map(|(name, value)| string(&[name, value]));
    let args = args.collect::<Result<Vec<_>, _>>()?;
    let env = env.collect::<Result<Vec<_>, _>>()?;
    let [arg_list, env_list] = [&args, &env].map(|strings| {
        let pointers = strings.iter().map(|it| it.as_ptr());
        pointers.chain([ptr::null()]).collect::<Vec<_>>()
    });
    let mut order = Order {
        program: program.as_ptr(),
        args: arg_list.as_ptr(),
        env: env_list.as_ptr(),
        cwd: cwd.as_ptr(),
        stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
        anchor: lifeline.map(|it| Anchor::new(takeover, it)),
        errno: 0,
    };
    let mut stack = Vec::<u128>::with_capacity(STACK / size_of::<u128>() + args.len());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;

    // SAFETY: a `Takeover` has one thread. `CLONE_VFORK` stops it until the child has called `exec` or exited, so
    // it alone uses `order`, the strings and its stack, which outlive the call. With every signal
    // blocked, none of our handlers runs in it. All-zero is a valid `sigset_t`.
    let cloned = unsafe {
        let (mut all, mut before): (libc::sigset_t, libc::sigset_t) = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, &mut before);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let pid = libc::clone(child, top.cast(), flags, (&raw mut order).cast());
        let cloned = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        libc::sigprocmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        cloned
    };
    let pid = cloned?;
    if order.errno == 0 {
        return Ok(pid);
    }
    let _ = waitpid(Some(pid), WaitOptions::empty());
    Err(io::Error::from_raw_os_error(order.errno))
}

extern "C" fn child(order: *mut c_void) -> c_int {
    // SAFETY: `order` is the parent's, and its pointers are to strings and lists that end in null.
    // The parent is suspended, and keeps the lifeline open.
    unsafe {
        let order = &mut *order.cast::<Order>();
        reset_signals();
        let mut none: libc::sigset_t = mem::zeroed();
        libc::sigemptyset(&mut none);
        let has_session = libc::setsid() != -1;
        if let Some(Err(error)) = order.anchor.filter(|_| has_session).map(|it| it.start()) {
            order.errno = error.raw_os_error().unwrap_or(libc::EAGAIN);
            libc::_exit(127);
        }
        let is_ready = has_session
            && (order.stdio.into_iter().zip(0..)).all(|(fd, to)| libc::dup2(fd, to) != -1)
            && (order.anchor.is_none() || libc::ioctl(2, libc::TIOCSCTTY, 0) != -1)
            && libc::chdir(order.cwd) != -1
            && libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut()) != -1;
        if is_ready {
            libc::execvpe(order.program, order.args, order.env);
        }
        order.errno = *libc::__errno_location();
        libc::_exit(127)
    }
}
