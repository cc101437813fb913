//! Work that is on its way while every thread sleeps: bytes inside a terminal of the sandbox's own,
//! such as a tmux pane, and answers from servers outside.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::net::SocketAddr;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use rustix::net::sockopt::socket_type;
use rustix::net::{SocketAddrAny, SocketType, getpeername, getsockname};

use super::super::wait_readable;
use super::{files, sys};
use crate::process::clock::values::Outside;

/// The states of TCP in which the other end may still speak: established, connecting, and the two
/// after our own end has finished.
const OPEN_STATES: [u8; 4] = [1, 2, 4, 5];

/// Offsets in `struct tcp_info`.
const MILLIS_SINCE_SENT: usize = 44;
const MILLIS_SINCE_RECEIVED: usize = 52;
const BYTES_RECEIVED: usize = 128;

#[derive(Default)]
pub(super) struct Channels {
    /// Some process has made a socket or a terminal.
    pub exist: bool,
    /// Every process that the sandbox has had. A socket outlives the one that made it.
    processes: HashSet<i32>,
    /// When each connection to the outside was first seen, by its name.
    seen: HashMap<String, Instant>,
    /// When the test last gave the program something to do.
    prompted: Option<Instant>,
}

/// A socket, as far as it matters here.
#[derive(Default)]
struct Socket {
    name: String,
    /// Its own port and its peer's.
    ports: (Option<u16>, Option<u16>),
    is_connected: bool,
    /// For TCP: how long it has been quiet, and whether the other end spoke last.
    traffic: Option<(Duration, bool)>,
}

impl Channels {
    pub fn note_process(&mut self, process: i32) {
        self.processes.insert(process);
    }

    pub fn note_prompt(&mut self) {
        self.prompted = Some(Instant::now());
    }

    /// Has the kernel deliver what is inside terminals, and says which connections lead outside.
    pub fn survey(&mut self, processes: impl Iterator<Item = i32>) -> Outside {
        let (mut sockets, mut terminals, mut has_master) = (Vec::new(), Vec::new(), false);
        for process in processes.filter(|_| self.exist) {
            for (descriptor, name) in files::descriptors(process) {
                if name.starts_with("socket:") {
                    sockets.extend(self.examine(process, descriptor, name));
                } else if name == "/dev/ptmx" || name.starts_with("/dev/pts/") {
                    let is_master = name.ends_with("ptmx");
                    has_master |= is_master;
                    if is_master || terminals.iter().all(|(it, _)| *it != name) {
                        terminals.push((name, (process, descriptor)));
                    }
                }
            }
        }
        for (_, (process, descriptor)) in terminals.into_iter().filter(|_| has_master) {
            if let Ok(terminal) = files::copy_descriptor(process, descriptor) {
                wait_readable(&[terminal.as_fd()], Some(Duration::ZERO));
            }
        }
        self.outside(&sockets, Instant::now())
    }

    fn outside(&mut self, sockets: &[Socket], now: Instant) -> Outside {
        let is_inside = |socket: &Socket| {
            let (own, peer) = socket.ports;
            let is_peer = |it: &Socket| it.ports == (peer, own) || it.ports == (peer, None);
            peer.is_some() && sockets.iter().any(is_peer)
        };
        let (mut outside, before) = (Outside::default(), std::mem::take(&mut self.seen));
        for socket in sockets
            .iter()
            .filter(|it| it.is_connected && !is_inside(it))
        {
            let seen = before.get(&socket.name).copied().unwrap_or(now);
            self.seen.insert(socket.name.clone(), seen);
            // Of other sockets we know only that an input may have set off a request.
            let prompted = self.prompted.map_or(Duration::MAX, |it| now - it);
            let (quiet, is_answered) = socket.traffic.unwrap_or((prompted, false));
            let least = match is_answered {
                true => &mut outside.answered,
                false => &mut outside.asked,
            };
            *least = Some(quiet.min(now - seen).min(least.unwrap_or(Duration::MAX)));
        }
        outside
    }

    fn examine(&self, process: i32, descriptor: i32, name: String) -> Option<Socket> {
        let mut socket = Socket {
            name,
            ..Socket::default()
        };
        let Ok(file) = files::copy_descriptor(process, descriptor) else {
            // Docker denies that. A name is then all that we can have.
            let (path, mut protocol) = (format!("/proc/{process}/fd/{descriptor}"), [0; 32]);
            rustix::fs::getxattr(path, "system.sockprotoname", &mut protocol[..]).ok()?;
            socket.is_connected = protocol.starts_with(b"TCP");
            return Some(socket);
        };
        let port = |it: SocketAddrAny| SocketAddr::try_from(it).ok().map(|it| it.port());
        let (own, peer) = (getsockname(&file).ok()?, getpeername(&file).ok().flatten());
        socket.is_connected = peer.is_some();
        socket.ports = (port(own), peer.and_then(port));
        // UDP can send and be answered with no connection.
        socket.is_connected |=
            socket.ports.0.is_some_and(|it| it != 0) && socket_type(&file) == Ok(SocketType::DGRAM);
        if socket.ports.0.is_none() {
            socket.is_connected &= self.leads_outside(&file) && !is_our_executable(process);
        } else if let Ok(info) = sys::socket_option::<{ BYTES_RECEIVED + 8 }>(
            file.as_fd(),
            libc::IPPROTO_TCP,
            libc::TCP_INFO,
        ) {
            let millis = |at: usize| u32::from_ne_bytes([0, 1, 2, 3].map(|it| info[at + it]));
            let (sent, received) = (millis(MILLIS_SINCE_SENT), millis(MILLIS_SINCE_RECEIVED));
            let is_answered = received <= sent && info[BYTES_RECEIVED..] != [0; 8];
            socket.is_connected = OPEN_STATES.contains(&info[0]);
            socket.traffic = Some((
                Duration::from_millis(sent.min(received).into()),
                is_answered,
            ));
        }
        Some(socket)
    }

    /// For a Unix socket. One for datagrams, such as the system log's, gets no answers.
    fn leads_outside(&self, socket: &OwnedFd) -> bool {
        let peer = sys::socket_option(socket.as_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED);
        socket_type(socket).is_ok_and(|it| it == SocketType::STREAM || it == SocketType::SEQPACKET)
            && peer.is_ok_and(|it| !self.processes.contains(&i32::from_ne_bytes(it)))
    }
}

/// A tmux pane's host is, and its socket to the test is no request.
fn is_our_executable(process: i32) -> bool {
    let file =
        |name: &str| fs::metadata(format!("/proc/{name}/exe")).map(|it| (it.dev(), it.ino()));
    file("self").is_ok_and(|ours| file(&process.to_string()).is_ok_and(|it| it == ours))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tcp(own: u16, peer: Option<u16>, quiet: u64, is_answered: bool) -> Socket {
        Socket {
            name: format!("{own} {peer:?}"),
            ports: (Some(own), peer),
            is_connected: peer.is_some(),
            traffic: Some((Duration::from_millis(quiet), is_answered)),
        }
    }

    #[test]
    fn a_connection_with_both_ends_in_the_sandbox_is_not_outside() {
        let inside = [
            tcp(80, None, 0, false),
            tcp(80, Some(5000), 0, true),
            tcp(5000, Some(80), 0, false),
        ];
        let (mut channels, now) = (Channels::default(), Instant::now());
        assert_eq!(channels.outside(&inside, now), Outside::default());
        assert_ne!(channels.outside(&inside[2..], now), Outside::default());
    }

    #[test]
    fn the_latest_traffic_of_each_kind_counts() {
        let sockets = [
            tcp(1, Some(80), 700, false),
            tcp(2, Some(80), 300, false),
            tcp(3, Some(80), 9000, true),
        ];
        let (mut channels, start) = (Channels::default(), Instant::now());
        channels.outside(&sockets, start);
        let Outside { asked, answered } =
            channels.outside(&sockets, start + Duration::from_secs(2));
        assert_eq!(asked, Some(Duration::from_millis(300)));
        assert_eq!(answered, Some(Duration::from_secs(2)));
    }
}
