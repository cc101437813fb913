//! Lets a program that leads a session be stopped by Ctrl-Z, as it can under a shell.
//!
//! The kernel discards `SIGTSTP` for an orphaned process group: one in which no member has a parent
//! that is in the same session but in another group. A shell is normally that parent. Putting one
//! above the program would change its parent, its exit and its hangups. So two sleeping processes
//! go beside it instead: a *member* of its group, and that member's *parent*, in a group of its own.
//! They have no terminal, and end when the supervisor closes a pipe. Bytes on it end the member alone.

use std::ffi::{c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::{io, mem, ptr};

#[cfg(target_os = "linux")]
use super::stack::Stack;
use super::unix::{Takeover, close_inherited};

/// The name of both processes, by which a sandbox's process list leaves them out.
#[cfg(target_os = "linux")]
pub(super) const NAME: &std::ffi::CStr = c"tui-test-anchor";

type Main = extern "C" fn(*mut c_void) -> c_int;

/// What it takes to start the two processes.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// They end when this pipe closes.
    lifeline: c_int,
    /// The parent writes an error number here, or 0 once both are in place.
    ready: c_int,
    /// With these they share the supervisor's memory, which is much quicker than two forks.
    #[cfg(target_os = "linux")]
    stacks: Option<[&'static Stack; 2]>,
}

impl Anchor {
    pub fn new(_: &Takeover, lifeline: BorrowedFd<'_>) -> Self {
        Self {
            lifeline: lifeline.as_raw_fd(),
            ready: -1,
            #[cfg(target_os = "linux")]
            stacks: super::native().then(Stack::free_pair),
        }
    }

    /// Returns once both processes are in place.
    ///
    /// # Safety
    ///
    /// The caller is a child of the supervisor, between `setsid` and `exec`, and the lifeline is
    /// still open. If it shares the supervisor's memory, the supervisor is suspended.
    pub unsafe fn start(mut self) -> io::Result<()> {
        let (mut pipe, mut errno) = ([0; 2], libc::EAGAIN);
        // SAFETY: the pointers are to locals of the right size, and the descriptors are our own.
        // The parent has copied `self` by the time that the read returns.
        unsafe {
            if libc::pipe(pipe.as_mut_ptr()) == -1 {
                return Err(io::Error::last_os_error());
            }
            self.ready = pipe[1];
            let started = self.spawn(parent, true);
            libc::close(pipe[1]);
            libc::read(pipe[0], (&raw mut errno).cast(), size_of::<c_int>());
            libc::close(pipe[0]);
            started?;
        }
        match errno {
            0 => Ok(()),
            _ => Err(io::Error::from_raw_os_error(errno)),
        }
    }

    /// Runs `main` in a new process, with a pointer to `self`. The anchor's parent must not be a
    /// child of the program, which might wait for all its children.
    ///
    /// # Safety
    ///
    /// As for [`start`](Self::start), and `self` lasts for as long as `main` reads it.
    unsafe fn spawn(&self, main: Main, is_parent: bool) -> io::Result<libc::pid_t> {
        let argument = ptr::from_ref(self).cast_mut().cast();
        #[cfg(target_os = "linux")]
        if let Some([first, second]) = self.stacks {
            let (stack, flags) = match is_parent {
                true => (first, libc::CLONE_PARENT),
                false => (second, libc::CLONE_FILES | libc::CLONE_FS),
            };
            // SAFETY: each stack is used once. Once they are in place, the two only make system
            // calls that succeed, so they leave the supervisor's `errno` and heap alone.
            return unsafe { stack.run(main, argument, flags) };
        }
        // SAFETY: the process has one thread, and no child returns from here.
        unsafe {
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 if is_parent && libc::fork() != 0 => libc::_exit(0),
                0 => libc::_exit(main(argument)),
                pid if is_parent => Ok(libc::waitpid(pid, ptr::null_mut(), 0)),
                pid => Ok(pid),
            }
        }
    }
}

extern "C" fn parent(anchor: *mut c_void) -> c_int {
    // SAFETY: `start` keeps the anchor, and does nothing else, until our write. This process has
    // its own copy of the descriptors, and never returns to the code that owns them. All-zero is a
    // valid `sigset_t`. The member is our child, so its pid is its own until we reap it.
    unsafe {
        let anchor = *anchor.cast::<Anchor>();
        let mut all: libc::sigset_t = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_NAME, NAME.as_ptr());
        libc::dup2(anchor.lifeline, 0);
        libc::dup2(anchor.ready, 1);
        close_inherited();
        libc::close(2);

        let pid = anchor.spawn(member, false);
        libc::setpgid(0, 0);
        let errno = pid.as_ref().err().and_then(io::Error::raw_os_error);
        let errno = errno.unwrap_or(0);
        libc::write(1, (&raw const errno).cast(), size_of::<c_int>());
        if let Ok(pid) = pid {
            wait_for_lifeline();
            // It may have been stopped with its group.
            libc::kill(pid, libc::SIGKILL);
            libc::waitpid(pid, ptr::null_mut(), 0);
            while wait_for_lifeline() {}
        }
    }
    0
}

extern "C" fn member(_: *mut c_void) -> c_int {
    wait_for_lifeline();
    0
}

/// False once it has closed.
fn wait_for_lifeline() -> bool {
    let mut byte = 0u8;
    // SAFETY: the buffer has one byte.
    unsafe { libc::read(0, (&raw mut byte).cast(), 1) > 0 }
}
