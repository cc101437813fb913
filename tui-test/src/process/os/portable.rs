//! The process tree from `ps`, for systems without a subreaper.
//!
//! A process is ours if it descends from the supervisor, or from a process whose environment
//! names the sandbox. A daemon that also clears its environment is not found.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{Activity, Entry, MARKER};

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
fn ours(mut others: Vec<Row>, supervisor: u32, root: &Path) -> Vec<Row> {
    let marker = format!("{MARKER}={}", root.display());
    others.retain(|row| row.state != 'Z');
    let mut found: Vec<Row> = Vec::new();
    let mut parents = HashSet::from([supervisor]);
    loop {
        let belongs = |row: &mut Row| parents.contains(&row.parent) || row.words.contains(&marker);
        let next: Vec<Row> = others.extract_if(.., belongs).collect();
        if next.is_empty() {
            return found;
        }
        parents.extend(next.iter().map(|row| row.pid));
        found.extend(next);
    }
}

pub(super) fn descendants(supervisor: u32, root: &Path) -> Vec<Entry> {
    let pids: HashSet<u32> = ours(ps("axeww"), supervisor, root)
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
    let rows = ours(all, supervisor, root);
    Activity {
        busy: is_exiting || rows.iter().any(is_busy),
        may_read: true,
        stopped: rows.iter().any(|row| row.state == 'T'),
        threads: rows.len(),
        ..Activity::default()
    }
}
