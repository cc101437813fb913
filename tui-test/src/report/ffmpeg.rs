//! Runs ffmpeg under a supervisor, so that it ends with us however we end, or when it hangs.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path};
use std::time::{Duration, Instant};

use super::folder::{ENCODING, VIDEO};
use crate::process::{Spawn, Supervisor, describe_exit, wait_readable};
use crate::sandbox::Clock;
use crate::system::{AsFd, UnixStream};

/// How long ffmpeg may go without taking input, and how long it may take to end.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Writes `folder`'s video, from what `play` sends to ffmpeg's input.
pub(super) fn encode(
    ffmpeg: &Path,
    options: &str,
    folder: &Path,
    play: impl FnOnce(&mut UnixStream) -> io::Result<()>,
) -> io::Result<()> {
    let timeout = Clock::from_env().map_err(io::Error::other)?.scaled(TIMEOUT);
    let scratch = path::absolute(folder.join(ENCODING))?;
    let _ = fs::remove_dir_all(&scratch);
    let supervisor = Supervisor::start(&scratch, || Ok(())).map_err(io::Error::other)?;
    let words = options.split(' ').chain([VIDEO]).map(OsString::from);
    let spawn = Spawn {
        program: path::absolute(ffmpeg)?,
        args: [ffmpeg.into()].into_iter().chain(words).collect(),
        env: env::vars_os().chain([supervisor.marker()]).collect(),
        cwd: scratch.clone(),
    };
    // Unlike pipes, sockets have time limits.
    let (mut input, stdin) = UnixStream::pair()?;
    let (errors, stderr) = UnixStream::pair()?;
    input.set_write_timeout(Some(timeout))?;
    errors.set_nonblocking(true)?;
    let stdout = File::options().write(true).open("/dev/null")?;
    let child = supervisor.spawn(&spawn, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]);
    let child = child.map_err(io::Error::other)?;
    drop((stdin, stderr));

    let played = play(&mut input);
    drop(input);
    let stalled = matches!(&played, Err(error) if error.kind() == io::ErrorKind::WouldBlock);
    let end = Instant::now() + timeout;
    loop {
        let left = end.saturating_duration_since(Instant::now());
        if stalled || left.is_zero() {
            let problem = format!("it hung for {timeout:?}, and was stopped");
            return Err(io::Error::other(problem));
        }
        if wait_readable(&[child.as_fd()], Some(left))[0] {
            break;
        }
    }
    let status = child.wait().map_err(io::Error::other)?;
    if !status.success() {
        let mut message = Vec::new();
        let _ = errors.take(2000).read_to_end(&mut message);
        let (message, ending) = (String::from_utf8_lossy(&message), describe_exit(status));
        return Err(io::Error::other(format!(
            "{} (it {ending})",
            message.trim()
        )));
    }
    played.and_then(|()| fs::rename(scratch.join(VIDEO), folder.join(VIDEO)))
}
