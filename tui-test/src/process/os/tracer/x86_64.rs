//! All of the clock that depends on the processor: its calls, its registers, and the vDSO.

use std::arch::global_asm;

use libc::{c_long, user_regs_struct};

use super::call::{Base, Blocking, Call, Named, Timeout, Unit};
use super::filter::When::{self, Always, Given, OneOf, Positive};

/// `AUDIT_ARCH_X86_64`.
pub(super) const ARCHITECTURE: u32 = 0xc000_003e;

/// The code segment of a 64-bit program.
const CODE_SEGMENT: u64 = 0x33;

/// The length of the `syscall` instruction.
const CALL_LENGTH: u64 = 2;

/// Calls that the `libc` crate has no name for.
const IO_PGETEVENTS: c_long = 333;
const FUTEX_WAIT: c_long = 455;

const ALL_BITS: u32 = u32::MAX;
const FUTEX_OPERATION: u32 = 0x7f;
const TIMED_FUTEXES: &[u32] = &[
    libc::FUTEX_WAIT as u32,
    libc::FUTEX_WAIT_BITSET as u32,
    libc::FUTEX_WAIT_REQUEUE_PI as u32,
    libc::FUTEX_LOCK_PI as u32,
    libc::FUTEX_LOCK_PI2 as u32,
];
const IF_ALARM: When = OneOf(0, ALL_BITS, &[libc::ITIMER_REAL as u32], &Always);
const TERMINAL_REQUESTS: &[u32] = &[
    libc::TIOCSPTLCK as u32,
    libc::TCSETS as u32,
    libc::TCSETSW as u32,
    libc::TCSETSF as u32,
    libc::TCSETS2 as u32,
    libc::TCSETSW2 as u32,
    libc::TCSETSF2 as u32,
];

/// The calls that [`Registers::call`] reads.
#[rustfmt::skip]
pub(super) const STOPPED: &[(c_long, When)] = &[
    (libc::SYS_futex, OneOf(1, FUTEX_OPERATION, TIMED_FUTEXES, &Given(3))),
    (libc::SYS_poll, Positive(2)),
    (libc::SYS_epoll_wait, Positive(3)),
    (libc::SYS_epoll_pwait, Positive(3)),
    (libc::SYS_epoll_pwait2, Given(3)),
    (libc::SYS_ppoll, Given(2)),
    (libc::SYS_select, Given(4)),
    (libc::SYS_pselect6, Given(4)),
    (libc::SYS_rt_sigtimedwait, Given(2)),
    (libc::SYS_futex_waitv, Given(3)),
    (FUTEX_WAIT, Given(4)),
    (libc::SYS_mq_timedsend, Given(4)),
    (libc::SYS_mq_timedreceive, Given(4)),
    (libc::SYS_semtimedop, Given(3)),
    (libc::SYS_io_getevents, Given(4)),
    (IO_PGETEVENTS, Given(4)),
    (libc::SYS_nanosleep, Always),
    (libc::SYS_clock_nanosleep, Always),
    (libc::SYS_clock_gettime, Always),
    (libc::SYS_gettimeofday, Always),
    (libc::SYS_time, Always),
    (libc::SYS_times, Always),
    (libc::SYS_alarm, Always),
    (libc::SYS_setitimer, IF_ALARM),
    (libc::SYS_getitimer, IF_ALARM),
    (libc::SYS_timer_create, Always),
    (libc::SYS_timer_settime, Always),
    (libc::SYS_timer_gettime, Always),
    (libc::SYS_timer_delete, Always),
    (libc::SYS_timerfd_settime, Always),
    (libc::SYS_timerfd_gettime, Always),
    (libc::SYS_socket, Always),
    (libc::SYS_setsockopt, OneOf(2, ALL_BITS, &[libc::SO_RCVTIMEO as u32], &Always)),
    (libc::SYS_ioctl, OneOf(1, ALL_BITS, TERMINAL_REQUESTS, &Always)),
    (libc::SYS_io_uring_setup, Always),
    (libc::SYS_ptrace, Always),
    (libc::SYS_prctl, OneOf(0, ALL_BITS, &[libc::PR_SET_DUMPABLE as u32], &Always)),
];

/// The calls that block on the descriptor in their first argument.
pub(super) const READS: &[c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_recvfrom,
    libc::SYS_recvmsg,
    libc::SYS_accept,
    libc::SYS_accept4,
];
pub(super) const WRITES: &[c_long] = &[libc::SYS_write, libc::SYS_writev];

/// The calls that fail with `EINTR` after any stop, even for a signal that is ignored.
pub(super) const NEVER_RESTARTED: &[c_long] = &[
    libc::SYS_epoll_wait,
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    libc::SYS_rt_sigtimedwait,
];

/// Those of a thread that has stopped in a system call.
#[derive(Clone, Copy)]
pub(super) struct Registers(pub user_regs_struct);

impl Registers {
    pub fn is_64_bit(&self) -> bool {
        self.0.cs == CODE_SEGMENT
    }

    pub fn number(&self) -> c_long {
        self.0.orig_rax as c_long
    }

    pub fn set_number(&mut self, number: c_long) {
        self.0.orig_rax = number as u64;
    }

    pub fn arguments(&self) -> [u64; 6] {
        let it = &self.0;
        [it.rdi, it.rsi, it.rdx, it.r10, it.r8, it.r9]
    }

    pub fn set_arguments(&mut self, arguments: [u64; 6]) {
        let it = &mut self.0;
        [it.rdi, it.rsi, it.rdx, it.r10, it.r8, it.r9] = arguments;
    }

    pub fn result(&self) -> i64 {
        self.0.rax as i64
    }

    pub fn set_result(&mut self, result: i64) {
        self.0.rax = result as u64;
    }

    /// At a call's entry: the kernel does nothing, and the call returns `result`.
    pub fn skip(&mut self, result: i64) {
        self.set_number(-1);
        self.set_result(result);
    }

    /// At a call's entry: it sleeps until it is interrupted, in place of what it would do.
    pub fn pause(&mut self) {
        self.set_number(libc::SYS_pause);
    }

    /// At a call's exit: the thread makes it again.
    pub fn repeat(&mut self) {
        self.0.rip -= CALL_LENGTH;
        self.0.rax = self.0.orig_rax;
    }

    /// `None` for a call that is left to the kernel.
    pub fn call(&self) -> Option<Call> {
        let args = self.arguments();
        let nanos = Timeout::Length(Unit::Nanos);
        let blocking = |argument, timeout, errno: i32| Blocking {
            argument,
            timeout,
            result: (-errno).into(),
            is_sleep: false,
            left: 0,
            sets: (0, [0; 3]),
        };
        let sleep = |argument, timeout, left| Blocking {
            is_sleep: true,
            left,
            ..blocking(argument, timeout, 0)
        };
        let select = |unit| Blocking {
            left: args[4],
            sets: (args[0], [args[1], args[2], args[3]]),
            ..blocking(4, Timeout::Length(unit), 0)
        };
        let until = |argument, base| blocking(argument, Timeout::Until(base), libc::ETIMEDOUT);
        Some(Call::Blocking(match self.number() {
            libc::SYS_poll => blocking(2, Timeout::Millis, 0),
            libc::SYS_epoll_wait | libc::SYS_epoll_pwait => blocking(3, Timeout::Millis, 0),
            libc::SYS_epoll_pwait2 => blocking(3, nanos, 0),
            libc::SYS_ppoll => Blocking {
                left: args[2],
                ..blocking(2, nanos, 0)
            },
            libc::SYS_select => select(Unit::Micros),
            libc::SYS_pselect6 => select(Unit::Nanos),
            libc::SYS_rt_sigtimedwait => blocking(2, nanos, libc::EAGAIN),
            libc::SYS_semtimedop => blocking(3, nanos, libc::EAGAIN),
            libc::SYS_io_getevents | IO_PGETEVENTS => blocking(4, nanos, 0),
            libc::SYS_mq_timedsend | libc::SYS_mq_timedreceive => until(4, Base::Wall),
            libc::SYS_futex_waitv => until(3, Base::of(args[4])?),
            FUTEX_WAIT => until(4, Base::of(args[5])?),
            libc::SYS_futex => match (args[1] as u32 & FUTEX_OPERATION) as i32 {
                libc::FUTEX_WAIT => blocking(3, nanos, libc::ETIMEDOUT),
                libc::FUTEX_LOCK_PI => until(3, Base::Wall),
                _ if args[1] as i32 & libc::FUTEX_CLOCK_REALTIME != 0 => until(3, Base::Wall),
                _ => until(3, Base::Steady),
            },
            // No C library calls it with the length at the very top of the stack.
            libc::SYS_nanosleep if args[..2] == [self.0.rsp, 0] => {
                return Some(Call::GoSleep(args[0]));
            }
            libc::SYS_nanosleep => sleep(0, nanos, args[1]),
            libc::SYS_clock_nanosleep => match (Base::of(args[0])?, is_absolute(args[1])) {
                (base, true) => sleep(2, Timeout::Until(base), 0),
                (_, false) => sleep(2, nanos, args[3]),
            },
            _ => return self.other_call(),
        }))
    }

    fn other_call(&self) -> Option<Call> {
        let [first, second, third, fourth, ..] = self.arguments();
        let set = |timer| Call::SetTimer {
            timer,
            is_absolute: is_absolute(second),
            new: third,
            old: fourth,
        };
        let get = |timer| Call::GetTimer { timer, to: second };
        Some(match self.number() {
            libc::SYS_clock_gettime => Call::ReadClock {
                base: Base::of(first)?,
                to: second,
            },
            libc::SYS_gettimeofday => Call::TimeOfDay {
                to: first,
                zone: second,
            },
            libc::SYS_time => Call::Time { to: first },
            libc::SYS_times => Call::Times,
            libc::SYS_alarm => Call::Alarm {
                seconds: first as u32,
            },
            libc::SYS_setitimer => Call::SetTimer {
                timer: Named::Alarm,
                is_absolute: false,
                new: second,
                old: third,
            },
            libc::SYS_getitimer => get(Named::Alarm),
            libc::SYS_timer_create => Call::CreateTimer {
                base: Base::of(first)?,
                event: second,
                id: third,
            },
            libc::SYS_timer_settime => set(Named::Posix(first as i32)),
            libc::SYS_timer_gettime => get(Named::Posix(first as i32)),
            libc::SYS_timer_delete => Call::DeleteTimer(first as i32),
            libc::SYS_timerfd_settime => set(Named::Descriptor(first as i32)),
            libc::SYS_timerfd_gettime => get(Named::Descriptor(first as i32)),
            libc::SYS_socket => Call::OpenChannel,
            libc::SYS_setsockopt => Call::SetReadTimeout,
            libc::SYS_ioctl if second as u32 == libc::TIOCSPTLCK as u32 => Call::OpenChannel,
            libc::SYS_ioctl => Call::SetMode(third),
            libc::SYS_io_uring_setup => Call::IoUring,
            libc::SYS_ptrace => Call::Refused("uses ptrace itself, as a debugger does"),
            libc::SYS_prctl if second == 0 => Call::Refused("makes itself non-dumpable"),
            _ => return None,
        })
    }
}

fn is_absolute(flags: u64) -> bool {
    flags as i32 & libc::TIMER_ABSTIME != 0
}

/// Where the vDSO keeps three 64-bit words: the wall and the steady time in nanoseconds, and
/// whether a read must go to the tracer.
pub(super) const VDSO_DATA: usize = 1024;
const VDSO_SIZE: usize = VDSO_DATA + 3 * 8;

unsafe extern "C" {
    /// Defined below, with this size, in read-only memory.
    #[link_name = "tui_test_vdso"]
    pub(super) safe static VDSO: [u8; VDSO_SIZE];
}

// A whole shared library, which takes the place of the kernel's in each program. Its parts follow
// the ELF specification, field by field. Addresses count from `.Lelf`.
global_asm!(
    r#"
    .pushsection .rodata.tui_test_vdso, "a"
    .balign 16
    .globl tui_test_vdso
    .hidden tui_test_vdso
tui_test_vdso:
.Lelf:
    .byte 0x7f, 'E', 'L', 'F', 2, 1, 1, 0       # 64 bits, little-endian, version 1
    .quad 0
    .short 3, 62                                # a shared object, for x86-64
    .long 1
    .quad 0, .Lsegments - .Lelf, 0              # no entry point, the segments, no sections
    .long 0
    .short 64, 56, 2, 64, 0, 0                  # the sizes and counts of those tables

.Lsegments:
    .long 1, 5                                  # all of it is loaded, to be read and run
    .quad 0, 0, 0, {size}, {size}, 4096
    .long 2, 4                                  # the dynamic table
    .quad .Ldynamic - .Lelf, .Ldynamic - .Lelf, .Ldynamic - .Lelf
    .quad .Lsymbols - .Ldynamic, .Lsymbols - .Ldynamic, 8

.Ldynamic:
    .quad 4, .Lhash - .Lelf                     # DT_HASH
    .quad 5, .Lstrings - .Lelf                  # DT_STRTAB
    .quad 6, .Lsymbols - .Lelf                  # DT_SYMTAB
    .quad 10, .Lstrings_end - .Lstrings         # DT_STRSZ
    .quad 11, 24                                # DT_SYMENT
    .quad 14, .Llibrary_name - .Lstrings        # DT_SONAME
    .quad 0x6ffffff0, .Lversions - .Lelf        # DT_VERSYM
    .quad 0x6ffffffc, .Ldefinitions - .Lelf     # DT_VERDEF
    .quad 0x6ffffffd, 2                         # DT_VERDEFNUM
    .quad 0, 0

.Lsymbols:                                      # the empty one, and three global functions
    .quad 0, 0, 0
    .long .Lclock_gettime_name - .Lstrings
    .short 0x12, 1
    .quad .Lclock_gettime - .Lelf, 0
    .long .Lgettimeofday_name - .Lstrings
    .short 0x12, 1
    .quad .Lgettimeofday - .Lelf, 0
    .long .Ltime_name - .Lstrings
    .short 0x12, 1
    .quad .Ltime - .Lelf, 0

.Lhash:                                         # one bucket, whose chain has every symbol
    .long 1, 4
    .long 1
    .long 0, 2, 3, 0

.Lversions:                                     # each symbol has version 2, LINUX_2.6
    .short 0, 2, 2, 2

.Ldefinitions:
    .short 1, 1, 1, 1                           # version 1 is the library itself
    .long 0x0deebfa1, 20, 28                    # the hash of its name, and two offsets
    .long .Llibrary_name - .Lstrings, 0
    .short 1, 0, 2, 1
    .long 0x03ae75f6, 20, 0
    .long .Lversion_name - .Lstrings, 0

.Lstrings:              .byte 0
.Llibrary_name:         .asciz "linux-vdso.so.1"
.Lversion_name:         .asciz "LINUX_2.6"
.Lclock_gettime_name:   .asciz "__vdso_clock_gettime"
.Lgettimeofday_name:    .asciz "__vdso_gettimeofday"
.Ltime_name:            .asciz "__vdso_time"
.Lstrings_end:

.Lclock_gettime:                                # edi: the clock, rsi: a timespec
    mov eax, {clock_gettime}
    cmp byte ptr [rip + .Lask], 0
    jne .Lsystem_call
    cmp edi, 32
    jae .Lsystem_call
    mov rdx, [rip + .Lwall]
    mov ecx, {wall_ids}
    bt ecx, edi
    jc .Lsplit
    mov rdx, [rip + .Lsteady]
    mov ecx, {steady_ids}
    bt ecx, edi
    jnc .Lsystem_call
.Lsplit:
    mov rax, rdx
    xor edx, edx
    mov ecx, 1000000000
    div rcx
    mov [rsi], rax
    mov [rsi + 8], rdx
    xor eax, eax
    ret

.Lgettimeofday:                                 # rdi: a timeval, rsi: a time zone
    mov eax, {gettimeofday}
    cmp byte ptr [rip + .Lask], 0
    jne .Lsystem_call
    test rsi, rsi
    jnz .Lsystem_call
    test rdi, rdi
    jz .Lsystem_call
    mov rax, [rip + .Lwall]
    xor edx, edx
    mov ecx, 1000
    div rcx
    xor edx, edx
    mov ecx, 1000000
    div rcx
    mov [rdi], rax
    mov [rdi + 8], rdx
    xor eax, eax
    ret

.Ltime:                                         # rdi: where to store it too, or null
    mov eax, {time}
    cmp byte ptr [rip + .Lask], 0
    jne .Lsystem_call
    mov rax, [rip + .Lwall]
    xor edx, edx
    mov ecx, 1000000000
    div rcx
    test rdi, rdi
    jz .Lreturn
    mov [rdi], rax
    ret

.Lsystem_call:
    syscall
.Lreturn:
    ret

    .org .Lelf + {data}
.Lwall:     .quad 0
.Lsteady:   .quad 0
.Lask:      .quad 0
    .popsection
    "#,
    size = const VDSO_SIZE,
    data = const VDSO_DATA,
    wall_ids = const Base::WALL_IDS,
    steady_ids = const Base::STEADY_IDS,
    clock_gettime = const libc::SYS_clock_gettime,
    gettimeofday = const libc::SYS_gettimeofday,
    time = const libc::SYS_time,
);
