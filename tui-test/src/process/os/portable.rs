//! The process tree from `ps`, for systems without a subreaper.
//!
//! A process is ours if it descends from the supervisor, from a process whose environment names
//! the sandbox, or from one in the session of a program on a terminal. macOS hides the environment
//! of the system's own programs. A daemon that leaves the session and shows none is not found.

use std::collections::HashSet;
use std::io::PipeWriter;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::unix::session_of;
use super::{Activity, Entry, MARKER};
use crate::process::supervisor::SUPERVISOR_FLAG;

/// In the supervisor: the sessions that it has started, each with its anchor's lifeline. The anchor
/// stays in the session until teardown, so that the session's id cannot pass to a stranger.
static SESSIONS: Mutex<Vec<(u32, PipeWriter)>> = Mutex::new(Vec::new());

pub(super) fn keep_session(id: u32, lifeline: PipeWriter) {
    SESSIONS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push((id, lifeline));
}

/// The anchors go last, by themselves.
pub(super) fn next_to_kill(root: &Path) -> Vec<Entry> {
    let mut sessions = SESSIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let left = descendants(
        std::process::id(),
        root,
        &Vec::from_iter(sessions.iter().map(|it| it.0)),
    );
    if left.is_empty() {
        sessions.clear();
    }
    left
}

/// The members of those `sessions` that still have their anchor, other than the anchors.
fn members(rows: &[Row], sessions: &[u32]) -> HashSet<u32> {
    let with_session = rows.iter().filter(|_| !sessions.is_empty());
    let with_session = with_session.filter_map(|row| Some((session_of(row.pid)?, row)));
    let (anchors, others): (Vec<_>, Vec<_>) = with_session
        .filter(|(session, _)| sessions.contains(session))
        .partition(|(_, row)| row.words.iter().any(|word| word == SUPERVISOR_FLAG));
    let proven = others
        .iter()
        .filter(|it| anchors.iter().any(|anchor| anchor.0 == it.0));
    proven.map(|(_, row)| row.pid).collect()
}

struct Row {
    pid: u32,
    parent: u32,
    state: char,
    words: Vec<String>,
}

/// Every process. `style` is a BSD option group, where `e` appends the environment.
fn ps(style: &str) -> Vec<Row> {
    let mut command = Command::new("/bin/ps");
    command.args([style, "-o", "pid=,ppid=,state=,command="]);
    let Ok(child) = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn() else {
        return Vec::new();
    };
    let own = child.id();
    let output = child.wait_with_output().map(|output| output.stdout);
    let rows = String::from_utf8_lossy(&output.unwrap_or_default()).into_owned();
    let rows = rows.lines().filter_map(|line| {
        let mut fields = line.split_whitespace();
        Some(Row {
            pid: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            state: fields.next()?.chars().next()?,
            words: fields.map(str::to_owned).collect(),
        })
    });
    rows.filter(|row| row.pid != own).collect()
}

/// The live processes of a sandbox, among `others`, which have their environments.
fn ours(mut others: Vec<Row>, supervisor: u32, root: &Path, sessions: &[u32]) -> Vec<Row> {
    let marker = format!("{MARKER}={}", root.display());
    others.retain(|row| row.state != 'Z');
    let members = members(&others, sessions);
    let mut found: Vec<Row> = Vec::new();
    let mut parents = HashSet::from([supervisor]);
    loop {
        let belongs = |row: &mut Row| {
            parents.contains(&row.parent)
                || members.contains(&row.pid)
                || row.words.contains(&marker)
        };
        let next: Vec<Row> = others.extract_if(.., belongs).collect();
        if next.is_empty() {
            return found;
        }
        parents.extend(next.iter().map(|row| row.pid));
        found.extend(next);
    }
}

pub(super) fn descendants(supervisor: u32, root: &Path, sessions: &[u32]) -> Vec<Entry> {
    let pids: HashSet<u32> = ours(ps("axeww"), supervisor, root, sessions)
        .iter()
        .map(|row| row.pid)
        .collect();
    if pids.is_empty() {
        return Vec::new();
    }
    // Asked again without `e`, so that no environment ends up in a report.
    let rows = ps("axww").into_iter().filter(|row| pids.contains(&row.pid));
    rows.map(|row| Entry {
        pid: row.pid,
        parent: match pids.contains(&row.parent) {
            true => row.parent,
            false => supervisor,
        },
        name: (row.words.first())
            .and_then(|program| program.rsplit('/').next())
            .unwrap_or_default()
            .to_owned(),
        args: row.words,
    })
    .collect()
}

pub(super) fn activity(supervisor: u32, root: &Path) -> Activity {
    let (all, is_busy) = (ps("axeww"), |row: &Row| {
        matches!(row.state, 'R' | 'D' | 'U')
    });
    // A program's exit counts as work from its death until the supervisor has reported it.
    let is_exiting = all.iter().any(|row| {
        (row.parent == supervisor && row.state == 'Z') || (row.pid == supervisor && is_busy(row))
    });
    let rows = ours(all, supervisor, root, &[]);
    Activity {
        busy: is_exiting || rows.iter().any(is_busy),
        may_read: true,
        stopped: rows.iter().any(|row| row.state == 'T'),
        threads: rows.len(),
        ..Activity::default()
    }
}
