//! The system calls that involve time, whatever the processor. An address of 0 stands for none.

/// How a time is written in a program's memory: seconds, and then one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Nanos,
    Micros,
}

/// The two kinds of clock that we replace. Those of processor time stay real.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Base {
    /// It counts from 1970.
    Wall,
    /// It counts from when the machine started.
    Steady,
}

impl Base {
    /// Each as a set of clock ids, one bit an id.
    pub const WALL_IDS: u32 = 1 << libc::CLOCK_REALTIME
        | 1 << libc::CLOCK_REALTIME_COARSE
        | 1 << libc::CLOCK_REALTIME_ALARM
        | 1 << libc::CLOCK_TAI;
    pub const STEADY_IDS: u32 = 1 << libc::CLOCK_MONOTONIC
        | 1 << libc::CLOCK_MONOTONIC_RAW
        | 1 << libc::CLOCK_MONOTONIC_COARSE
        | 1 << libc::CLOCK_BOOTTIME
        | 1 << libc::CLOCK_BOOTTIME_ALARM;

    pub fn of(clock_id: u64) -> Option<Self> {
        match 1u32.checked_shl(clock_id as u32)? {
            bit if bit & Self::WALL_IDS != 0 => Some(Self::Wall),
            bit if bit & Self::STEADY_IDS != 0 => Some(Self::Steady),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timeout {
    /// The argument is a number of milliseconds.
    Millis,
    /// It points to a length of time.
    Length(Unit),
    /// It points to a moment.
    Until(Base),
}

/// A call that blocks until something happens, or until its timeout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Blocking {
    /// Which argument holds the timeout.
    pub argument: usize,
    pub timeout: Timeout,
    /// What it returns when the time is up.
    pub result: i64,
    /// It waits for nothing else, and cannot do without a timeout.
    pub is_sleep: bool,
    /// Where it reports the time that was left.
    pub left: u64,
    /// `select`'s number of descriptors, and its sets, which a timeout empties.
    pub sets: (u64, [u64; 3]),
}

/// A timer, as a call names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Named {
    /// The one of `alarm` and `setitimer`.
    Alarm,
    Posix(i32),
    Descriptor(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Call {
    Blocking(Blocking),
    /// The `usleep` of Go's runtime, with the address of its length.
    GoSleep(u64),
    ReadClock {
        base: Base,
        to: u64,
    },
    TimeOfDay {
        to: u64,
        zone: u64,
    },
    Time {
        to: u64,
    },
    /// `times`, whose result is the time in ticks.
    Times,
    Alarm {
        seconds: u32,
    },
    CreateTimer {
        base: Base,
        event: u64,
        id: u64,
    },
    SetTimer {
        timer: Named,
        is_absolute: bool,
        new: u64,
        old: u64,
    },
    GetTimer {
        timer: Named,
        to: u64,
    },
    DeleteTimer(i32),
    /// It makes a socket or a terminal, through which work can be on its way while all sleep.
    OpenChannel,
    /// It gives a socket a timeout for reads.
    SetReadTimeout,
    /// It sets a terminal's mode to the one at this address.
    SetMode(u64),
    IoUring,
    /// The clock cannot work after it. These words follow the program's name.
    Refused(&'static str),
}
