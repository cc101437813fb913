//! The tracer's calls that have no safe wrapper. A thread that we trace keeps its id until we have
//! been told of its end, so none of these can reach a stranger.

use std::ffi::{c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;
use std::{io, mem, ptr};

use super::super::Takeover;
use super::x86_64::Registers;

fn checked(result: c_long) -> io::Result<()> {
    match result {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// For a request whose argument is a number.
fn request(what: u32, thread: i32, number: c_int) -> io::Result<()> {
    // SAFETY: the callers' requests read and write none of our memory.
    checked(unsafe { libc::syscall(libc::SYS_ptrace, what, thread, 0usize, c_long::from(number)) })
}

/// Traces our own child, and all that it starts. They are killed if we die.
pub(super) fn seize(child: i32) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACESECCOMP
        | libc::PTRACE_O_TRACESYSGOOD
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_EXITKILL;
    request(libc::PTRACE_SEIZE as _, child, options)
}

/// Lets a stopped thread go on, and take `signal` unless that is 0. Like the next two, it fails
/// only if the thread has been killed, of which we hear anyway.
pub(super) fn resume(thread: i32, stops_at_calls: bool, signal: c_int) {
    let what = match stops_at_calls {
        true => libc::PTRACE_SYSCALL,
        false => libc::PTRACE_CONT,
    };
    let _ = request(what as _, thread, signal);
}

/// Leaves a thread stopped for job control, until it is continued.
pub(super) fn listen(thread: i32) {
    let _ = request(libc::PTRACE_LISTEN as _, thread, 0);
}

pub(super) fn interrupt(thread: i32) {
    let _ = request(libc::PTRACE_INTERRUPT as _, thread, 0);
}

/// The id of the thread or process that `thread` has just made.
pub(super) fn new_thread(thread: i32) -> io::Result<i32> {
    let mut id = 0u64;
    // SAFETY: the kernel writes one word.
    checked(unsafe { libc::ptrace(libc::PTRACE_GETEVENTMSG, thread, 0usize, &raw mut id) })?;
    Ok(id as i32)
}

pub(super) fn registers(thread: i32) -> io::Result<Registers> {
    // SAFETY: all-zero is a valid set of registers, and the kernel writes one such set.
    unsafe {
        let mut registers = Registers(mem::zeroed());
        let to = &raw mut registers.0;
        checked(libc::ptrace(libc::PTRACE_GETREGS, thread, 0usize, to))?;
        Ok(registers)
    }
}

pub(super) fn set_registers(thread: i32, registers: &Registers) -> io::Result<()> {
    let from = &raw const registers.0;
    // SAFETY: the kernel reads one set of registers.
    checked(unsafe { libc::ptrace(libc::PTRACE_SETREGS, thread, 0usize, from) })
}

/// `None` in the child.
pub(super) fn fork(_: &Takeover) -> io::Result<Option<i32>> {
    // SAFETY: a `Takeover` has one thread, so the child finds no lock held.
    let child = unsafe { libc::fork() };
    checked(child.into()).map(|()| (child != 0).then_some(child))
}

/// For this process and all that it starts.
pub(super) fn install_filter(code: &[libc::sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    let (mode, none) = (libc::SECCOMP_MODE_FILTER as usize, 0usize);
    // SAFETY: the kernel only reads the program, which outlives the call.
    unsafe {
        checked(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, none, none, none).into())?;
        checked(libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program).into())
    }
}

/// The kernel's clocks of a process's processor time.
#[derive(Clone, Copy)]
pub(super) enum Spent {
    /// It is sampled at each tick.
    OutsideKernel = 1,
    /// It is right to the nanosecond.
    InAll = 2,
}

/// Of all of its threads. Zero once it has gone.
pub(super) fn processor_time(process: i32, spent: Spent) -> Duration {
    let clock = !process << 3 | spent as i32;
    // SAFETY: all-zero is a valid `timespec`, and the kernel writes one.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Sends a signal as a POSIX timer would, to `process` or else to one `thread` of it.
pub(super) fn send_timer_signal(
    (process, thread): (i32, Option<i32>),
    signal: c_int,
    timer: i32,
    overruns: i32,
    value: u64,
) {
    /// `siginfo_t`, as it is laid out for a timer.
    #[repr(C)]
    struct Info([c_int; 4], [c_int; 2], u64, [u64; 12]);
    let head = [signal, 0, libc::SI_TIMER, 0];
    let info = Info(head, [timer, overruns], value, [0; 12]);
    let info: *const c_void = ptr::from_ref(&info).cast();
    // SAFETY: the kernel reads the 128 bytes of `info`.
    unsafe {
        match thread {
            Some(id) => libc::syscall(libc::SYS_rt_tgsigqueueinfo, process, id, signal, info),
            None => libc::syscall(libc::SYS_rt_sigqueueinfo, process, signal, info),
        };
    }
}

/// Makes a timer's descriptor readable, with this count.
pub(super) fn set_ticks(timer: BorrowedFd<'_>, ticks: u64) -> io::Result<()> {
    const TFD_IOC_SET_TICKS: u32 = 0x4008_5400;
    // SAFETY: this request reads one 64-bit word.
    checked(unsafe { libc::ioctl(timer.as_raw_fd(), TFD_IOC_SET_TICKS as _, &ticks) }.into())
}

/// The first bytes of a socket's option.
pub(super) fn socket_option<const N: usize>(
    socket: BorrowedFd<'_>,
    level: c_int,
    name: c_int,
) -> io::Result<[u8; N]> {
    let (mut bytes, mut length) = ([0; N], N as libc::socklen_t);
    let to = bytes.as_mut_ptr().cast();
    // SAFETY: the kernel writes `length` bytes at most.
    checked(unsafe { libc::getsockopt(socket.as_raw_fd(), level, name, to, &mut length) }.into())?;
    Ok(bytes)
}
