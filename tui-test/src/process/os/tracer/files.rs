//! A traced program's memory, state and descriptors, through `/proc`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::c_long;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::call::Unit;

/// Opening a file costs more than reading it, so this many stay open.
const MAX_OPEN: usize = 256;

#[derive(Default)]
pub(super) struct Files(HashMap<(i32, &'static str), File>);

impl Unit {
    fn nanos(self) -> u64 {
        match self {
            Self::Nanos => 1,
            Self::Micros => 1000,
        }
    }
}

impl Files {
    fn open(&mut self, id: i32, name: &'static str) -> io::Result<&File> {
        if self.0.len() > MAX_OPEN {
            self.0.clear();
        }
        Ok(match self.0.entry((id, name)) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(place) => {
                let path = format!("/proc/{id}/task/{id}/{name}");
                let mut options = OpenOptions::new();
                place.insert(options.read(true).write(name == "mem").open(path)?)
            }
        })
    }

    /// The thread has ended, or runs another program.
    pub fn forget(&mut self, id: i32) {
        self.0.retain(|(it, _), _| *it != id);
    }

    /// Any thread of a process gives its memory.
    pub fn read<const N: usize>(&mut self, thread: i32, address: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        (self.open(thread, "mem")?).read_exact_at(&mut bytes, address)?;
        Ok(bytes)
    }

    /// Writes nothing to the address 0.
    pub fn write(&mut self, thread: i32, address: u64, bytes: &[u8]) -> io::Result<()> {
        match address {
            0 => Ok(()),
            _ => self.open(thread, "mem")?.write_all_at(bytes, address),
        }
    }

    /// `None` if the kernel would refuse it.
    pub fn read_time(&mut self, thread: i32, address: u64, unit: Unit) -> Option<Duration> {
        let bytes: [u8; 16] = self.read(thread, address).ok()?;
        let word = |at: usize| {
            i64::from_ne_bytes(bytes[at..at + 8].try_into().ok()?)
                .try_into()
                .ok()
        };
        let (seconds, fraction): (u64, u64) = (word(0)?, word(8)?);
        let nanos = fraction.checked_mul(unit.nanos());
        (nanos.filter(|it| *it < 1_000_000_000)).map(|it| Duration::new(seconds, it as u32))
    }

    pub fn write_times(
        &mut self,
        thread: i32,
        address: u64,
        unit: Unit,
        times: &[Duration],
    ) -> io::Result<()> {
        let words = (times.iter())
            .flat_map(|it| [it.as_secs(), u64::from(it.subsec_nanos()) / unit.nanos()]);
        let bytes: Vec<u8> = words.flat_map(u64::to_ne_bytes).collect();
        self.write(thread, address, &bytes)
    }

    /// The thread's state as `ps` shows it, such as `S`. `None` if it has gone.
    pub fn state(&mut self, thread: i32) -> Option<u8> {
        let mut line = [0; 64];
        let count = self.open(thread, "stat").ok()?.read_at(&mut line, 0).ok()?;
        // The name may itself hold brackets, and only numbers follow the state.
        let name_end = line[..count].iter().rposition(|it| *it == b')')?;
        line.get(name_end + 2).copied()
    }

    /// The call that a thread sleeps in, and its first argument. `None` if it is running.
    pub fn call(&mut self, thread: i32) -> Option<(c_long, i32)> {
        let mut line = [0; 64];
        let count = self
            .open(thread, "syscall")
            .ok()?
            .read_at(&mut line, 0)
            .ok()?;
        let mut fields = str::from_utf8(&line[..count]).ok()?.split(' ');
        let number = fields.next()?.parse().ok()?;
        let first = u64::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok()?;
        Some((number, first as i32))
    }
}

/// The value after `name:` in one of a thread's files, such as `status`.
pub(super) fn field(thread: i32, file: &str, name: &str) -> Option<String> {
    let text = fs::read(format!("/proc/{thread}/{file}")).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = (text.lines()).find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.map(|it| it.trim().to_owned())
}

/// Where the kernel has put a process's vDSO, if it has one.
pub(super) fn vdso_address(thread: i32) -> io::Result<Option<u64>> {
    let vector = fs::read(format!("/proc/{thread}/auxv"))?;
    let mut words = (vector.as_chunks().0.iter()).map(|it| u64::from_ne_bytes(*it));
    let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
    Ok(pairs.find_map(|(key, value)| (key == libc::AT_SYSINFO_EHDR).then_some(value)))
}

/// Our own copy of a process's descriptor. It must not be kept: the file would stay open.
pub(super) fn copy_descriptor(process: i32, descriptor: i32) -> io::Result<OwnedFd> {
    let process = Pid::from_raw(process).ok_or(io::ErrorKind::InvalidInput)?;
    let process = pidfd_open(process, PidfdFlags::empty())?;
    Ok(pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?)
}

/// Each of a process's descriptors, with what it is: a path, or the like of `socket:[7]`.
pub(super) fn descriptors(process: i32) -> impl Iterator<Item = (i32, String)> {
    let entries = fs::read_dir(format!("/proc/{process}/fd"));
    entries.into_iter().flatten().flatten().filter_map(|entry| {
        let target = fs::read_link(entry.path()).ok()?;
        let descriptor = entry.file_name().to_str()?.parse().ok()?;
        Some((descriptor, target.to_string_lossy().into_owned()))
    })
}
