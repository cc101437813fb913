//! What the test and its supervisor say to each other.
//!
//! The *control* socket carries one-byte requests. A sandbox begins with [`OWN`], which the
//! supervisor answers with a 0. It ends with [`END`] or when the socket closes, and the supervisor
//! answers with [`IDLE`], [`LEAVING`] or [`FAILED`]. Each program gets a *channel*: a [`Spawn`] goes
//! out, then the pid (or a negated errno) comes back, then signal numbers go out until the wait
//! status comes back.

use std::ffi::{OsStr, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::process::{Spawn, wait_readable};

/// Take on a directory. The length of its path follows, and then the path.
const OWN: u8 = b'O';
/// Start a program. Carries its channel and its three standard streams.
pub(super) const START: u8 = b'S';
/// Put every later program on a virtual clock. Carries the tracer's two sockets.
pub(super) const CLOCK: u8 = b'C';
/// Leave the directory in place at teardown.
pub(super) const KEEP: u8 = b'K';
/// Tear the sandbox down.
pub(super) const END: u8 = b'E';
/// Not for a supervisor: carries the socket on which tmux copies a pane's output.
pub(super) const TAP: u8 = b'T';

/// All is cleaned up, and the supervisor waits for another directory.
pub(super) const IDLE: i32 = 0;
/// All is cleaned up, and the supervisor exits.
pub(super) const LEAVING: i32 = 1;
/// Something is left. The reason follows, up to the supervisor's exit.
pub(super) const FAILED: i32 = 2;

pub(super) fn send_own(mut control: &UnixStream, root: &Path) -> io::Result<()> {
    let path = root.as_os_str().as_bytes();
    let length = i32::try_from(path.len()).map_err(io::Error::other)?;
    control.write_all(&[&[OWN][..], &length.to_ne_bytes(), path].concat())
}

/// `None` once the other end has closed.
pub(super) fn receive_own(mut control: &UnixStream) -> Option<PathBuf> {
    receive(control).filter(|(request, _)| *request == OWN)?;
    let mut path = vec![0; read_number(control).ok()?.unsigned_abs() as usize];
    control.read_exact(&mut path).ok()?;
    Some(OsString::from_vec(path).into())
}

pub(super) fn send(control: &UnixStream, request: u8, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut extra = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        extra.push(SendAncillaryMessage::ScmRights(fds));
    }
    let request = [request];
    let data = [IoSlice::new(&request)];
    retry_on_intr(|| sendmsg(control, &data, &mut extra, SendFlags::empty()))?;
    Ok(())
}

/// macOS may collect a socket in transit if its sender has closed it. So `theirs`, the other end of
/// `channel`, stays open until the function that this gives has seen an answer, or `control` close.
pub(super) fn hold_until_answered<'a>(
    channel: &UnixStream,
    theirs: UnixStream,
    control: &'a UnixStream,
) -> io::Result<impl FnOnce(&UnixStream) + use<'a>> {
    // Meanwhile a write cannot tell that the supervisor has died.
    channel.set_write_timeout(Some(Duration::from_secs(60)))?;
    Ok(move |channel: &UnixStream| {
        while !wait_readable(&[channel.as_fd(), control.as_fd()], None).contains(&true) {}
        drop(theirs);
    })
}

/// `None` once the other end has closed.
pub(super) fn receive(control: &UnixStream) -> Option<(u8, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut extra = RecvAncillaryBuffer::new(&mut space);
    let mut request = [0];
    let mut data = [IoSliceMut::new(&mut request)];
    let received = retry_on_intr(|| recvmsg(control, &mut data, &mut extra, RecvFlags::empty()));
    received.ok().filter(|received| received.bytes == 1)?;
    let mut fds = Vec::new();
    for message in extra.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC).ok()?;
    }
    Some((request[0], fds))
}

pub(in crate::process) fn write_number(mut to: &UnixStream, number: i32) -> io::Result<()> {
    to.write_all(&number.to_ne_bytes())
}

pub(in crate::process) fn read_number(mut from: &UnixStream) -> io::Result<i32> {
    let mut bytes = [0; 4];
    from.read_exact(&mut bytes)?;
    Ok(i32::from_ne_bytes(bytes))
}

/// A length, a count of arguments, then strings that each end in NUL.
pub(in crate::process) fn write_spawn(mut to: &UnixStream, spawn: &Spawn) -> io::Result<()> {
    let paths = [spawn.program.as_os_str(), spawn.cwd.as_os_str()];
    let args = spawn.args.iter().map(OsString::as_os_str);
    let env = spawn.env.iter().flat_map(|(name, value)| [name, value]);
    let strings: Vec<&OsStr> = (paths.into_iter().chain(args))
        .chain(env.map(OsString::as_os_str))
        .collect();
    let mut body = Vec::new();
    for string in strings {
        body.extend_from_slice(string.as_bytes());
        body.push(0);
    }
    let number = |count: usize| i32::try_from(count).map_err(io::Error::other);
    let head = [number(body.len())?, number(spawn.args.len())?].map(i32::to_ne_bytes);
    to.write_all(&[head.as_flattened(), &body].concat())
}

pub(super) fn read_spawn(mut from: &UnixStream) -> io::Result<Spawn> {
    let mut body = vec![0; read_number(from)?.unsigned_abs() as usize];
    let arg_count = read_number(from)?.unsigned_abs() as usize;
    from.read_exact(&mut body)?;
    let strings = body.split(|&byte| byte == 0);
    let mut strings = strings.map(|bytes| OsString::from_vec(bytes.to_vec()));
    Ok(Spawn {
        program: strings.next().unwrap_or_default().into(),
        cwd: strings.next().unwrap_or_default().into(),
        args: strings.by_ref().take(arg_count).collect(),
        env: std::iter::from_fn(|| strings.next().zip(strings.next())).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sent_socket_is_held_until_its_answer_or_the_end_of_the_supervisor() {
        let ((ours, theirs), (control, supervisor)) =
            (UnixStream::pair().unwrap(), UnixStream::pair().unwrap());
        send(&control, START, &[theirs.as_fd()]).unwrap();
        let let_go = hold_until_answered(&ours, theirs, &control).unwrap();
        drop(receive(&supervisor));
        assert_eq!(
            wait_readable(&[ours.as_fd()], Some(Duration::ZERO)),
            [false]
        );
        drop(supervisor);
        let_go(&ours);
        assert!(read_number(&ours).is_err());
    }

    #[test]
    fn a_spawn_survives_the_wire_with_empty_and_non_utf8_strings() {
        let spawn = Spawn {
            program: "/bin/sh".into(),
            args: vec!["sh".into(), "".into(), OsString::from_vec(vec![0xff])],
            env: [("A".into(), "".into()), ("B".into(), "x=y".into())].into(),
            cwd: "/".into(),
        };
        let (ours, theirs) = UnixStream::pair().unwrap();
        write_spawn(&ours, &spawn).unwrap();
        assert_eq!(read_spawn(&theirs).unwrap(), spawn);
    }
}
