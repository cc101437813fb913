//! Finds programs, and runs commands to their end.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::{Duration, Instant};

use super::{Deadline, Sandbox};
use crate::error::{Context, Error, Result};
use crate::input::Signal;
use crate::process::{Request, Spawn, State, describe_exit, wait_readable};
use crate::system::{AsFd, BorrowedFd, mode_of};

const MAX_OUTPUT: usize = 64 << 20;

const COMMAND_TICK: Duration = Duration::from_millis(1);

fn is_executable(path: &Path) -> bool {
    (path.metadata()).is_ok_and(|it| it.is_file() && mode_of(&it) & 0o111 != 0)
}

fn search(name: &OsStr, path: &OsStr, cwd: &Path) -> Option<PathBuf> {
    let mut candidates = env::split_paths(path).map(|directory| cwd.join(directory).join(name));
    candidates.find(|candidate| is_executable(candidate))
}

/// Looks for a program on the test's own `PATH`.
pub(crate) fn find_on_host(name: &str) -> Option<PathBuf> {
    match name.contains('/') {
        true => Some(name.into()).filter(|path: &PathBuf| is_executable(path)),
        false => search(name.as_ref(), &env::var_os("PATH")?, Path::new("")),
    }
}

impl Sandbox {
    /// How to start `command` in the program's working directory.
    pub(crate) fn prepare(&self, command: &[OsString]) -> Result<Spawn> {
        self.prepare_in(command, &self.0.cwd)
    }

    fn prepare_in(&self, command: &[OsString], cwd: &Path) -> Result<Spawn> {
        let Some(name) = command.first() else {
            return Err(
                Error::new("there is no program to start: the command is empty")
                    .note("give the scenario `command` or `bin`, or call `Fixture::command`"),
            );
        };
        let cannot =
            |cause: String| Error::new(format!("failed to start `{}`: {cause}", name.display()));
        let mut strings = command.iter().chain(self.0.env.values());
        if let Some(string) = strings.find(|string| string.as_encoded_bytes().contains(&0)) {
            return Err(cannot(format!("{string:?} holds a NUL byte")));
        }
        if !cwd.is_dir() {
            return Err(cannot(format!(
                "the working directory `{}` does not exist",
                cwd.display()
            )));
        }
        let program = if name.as_encoded_bytes().contains(&b'/') {
            let program = cwd.join(name);
            if !program.exists() {
                let error = cannot(format!("`{}` does not exist", program.display()));
                let hint = "a relative path starts in the sandbox; for your own binary use `bin`";
                return Err(error.with_notes(Path::new(name).is_relative().then(|| hint.into())));
            }
            if !is_executable(&program) {
                return Err(cannot("it is not an executable file".into()));
            }
            program
        } else {
            let path = self.0.env.get(OsStr::new("PATH"));
            search(name, path.map_or(OsStr::new(""), |path| path), cwd).ok_or_else(|| {
                let hint = "no shell reads the command: give each argument as a string of its own";
                let hint = name.as_encoded_bytes().contains(&b' ').then(|| hint.into());
                cannot("it is not on PATH".into()).with_notes(hint)
            })?
        };
        let mut env = self.0.env.clone();
        env.insert("PWD".into(), cwd.into());
        Ok(Spawn {
            program,
            args: command.to_vec(),
            env,
            cwd: cwd.to_owned(),
        })
    }

    pub(super) fn try_run(
        &self,
        command: &[OsString],
        cwd: &Path,
        extra_env: &[(OsString, OsString)],
    ) -> Result<Output> {
        let mut spawn = self.prepare_in(command, cwd)?;
        spawn.env.extend(extra_env.iter().cloned());
        let what = || format!("run `{}`", shown(command));
        let stdin = File::open("/dev/null").failed_to(what)?;
        let (stdout, stdout_end) = io::pipe().failed_to(what)?;
        let (stderr, stderr_end) = io::pipe().failed_to(what)?;
        let stdio = [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()];
        let child = self.supervisor().spawn(&spawn, stdio)?;

        // The write ends stay open here: a daemon may hold them for ever, so the exit ends the run.
        let Deadline { end, due, .. } = self.clock().deadline_in(self.0.timeout);
        let mut printed = [Vec::new(), Vec::new()];
        let mut buffer = vec![0; 64 << 10];
        let (mut status, mut moved_at) = (None, Instant::now());
        let cause = loop {
            let left = end.saturating_duration_since(Instant::now());
            if left.is_zero() || (status.is_none() && self.clock().program_time() > due) {
                break format!(
                    "waited {} for it to exit",
                    self.clock().spent(self.0.timeout)
                );
            }
            let fds = [stdout.as_fd(), stderr.as_fd(), child.as_fd()];
            let ready = match status {
                None => self.await_command(&fds, left, due, &mut moved_at)?,
                Some(_) => wait_readable(&fds[..2], Some(Duration::ZERO)),
            };
            for (index, mut pipe) in [&stdout, &stderr].into_iter().enumerate() {
                if ready[index] {
                    let count = pipe.read(&mut buffer).failed_to(what)?;
                    printed[index].extend_from_slice(&buffer[..count]);
                }
            }
            if printed[0].len() + printed[1].len() > MAX_OUTPUT {
                break format!("it printed more than {} MiB", MAX_OUTPUT >> 20);
            }
            match status {
                None if ready[2] => status = Some(child.wait()?),
                Some(status) if !ready.contains(&true) => {
                    let [stdout, stderr] = printed;
                    return Ok(Output {
                        status,
                        stdout,
                        stderr,
                    });
                }
                _ => {}
            }
        };
        child.signal(Signal::Kill);
        Err(cause).failed_to(what)
    }

    /// Waits up to `limit` for one of a command's descriptors. On a virtual clock, a command that is
    /// idle needs time to move on: to the next timer, but not far beyond `due`, and no faster
    /// since `moved_at` than a server outside could answer.
    fn await_command(
        &self,
        fds: &[BorrowedFd<'_>],
        limit: Duration,
        due: Instant,
        moved_at: &mut Instant,
    ) -> Result<Vec<bool>> {
        let Some(clock) = &self.clock().virtual_clock else {
            return Ok(wait_readable(fds, Some(limit)));
        };
        let status = clock.ask(Request::Look)?;
        let is_idle = status.state == State::Idle && !self.clock().awaits_outside(&status);
        let is_due = |next: &Duration| {
            !self.clock().follows_outside(&status) || *next <= status.now + moved_at.elapsed()
        };
        let to = match status.state {
            State::Spinning => Some(status.now + COMMAND_TICK),
            _ => status.next.filter(|next| is_idle && is_due(next)),
        };
        let ready = wait_readable(fds, Some(to.map_or(COMMAND_TICK, |_| Duration::ZERO)));
        if let Some(to) = to.filter(|_| !ready.contains(&true)) {
            clock.ask(Request::Step(to.min(clock.since_start(due) + COMMAND_TICK)))?;
            *moved_at = Instant::now();
        }
        Ok(ready)
    }

    /// The standard output of a command that must succeed.
    pub(super) fn run_checked(
        &self,
        command: &[OsString],
        cwd: &Path,
        extra_env: &[(OsString, OsString)],
    ) -> Result<String> {
        let output = self.try_run(command, cwd, extra_env)?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let message = format!("`{}` {}", shown(command), describe_exit(output.status));
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(Error::new(message).with_notes(stderr.lines().take(10).map(str::to_owned)))
    }
}

fn shown(command: &[OsString]) -> String {
    command.join(OsStr::new(" ")).to_string_lossy().into_owned()
}
