//! Tells a Rust thread's panic from a pager's or a shell's showing of one.

use std::fs;
use std::path::PathBuf;

use once_cell::sync::Lazy;
use regex::Regex;

use crate::process::{Process, executable_of, find_bytes, ids_since};

/// The first line of a panic's report.
pub(in crate::driver) struct Panic<'a> {
    thread: &'a str,
    /// Rust prints the thread's id from 1.91 on.
    id: Option<u32>,
    file: &'a str,
}

impl<'a> Panic<'a> {
    /// Each, with the place where it begins.
    pub(super) fn all_in(text: &'a str) -> impl Iterator<Item = (usize, Self)> {
        static LINE: Lazy<Regex> = Lazy::new(|| {
            let pattern = r"^thread '(.*?)' (?:\((\d+)\) )?panicked at (?:'.*', )?(.+?):\d+:\d+";
            Regex::new(pattern).expect("a valid regex")
        });
        text.match_indices("thread '").filter_map(|(at, _)| {
            let found = LINE.captures(text[at..].lines().next()?)?;
            let panic = Self {
                thread: found.get(1)?.as_str(),
                id: found.get(2).and_then(|id| id.as_str().parse().ok()),
                file: found.get(3)?.as_str(),
            };
            Some((at, panic))
        })
    }

    /// Whether it can be that of the program with this `pid`, or of one of its `processes`. It has run
    /// these `executables`.
    pub fn is_from(&self, pid: u32, executables: &[PathBuf], processes: &[Process]) -> bool {
        let is_recent = match self.id {
            // If it has taken another process with it, that one's parent is told.
            Some(id) if self.thread == "main" => {
                id == pid || processes.iter().any(|it| it.pid() == id)
            }
            // Under confinement `pid` and `id` are counted apart, and so grow more slowly.
            Some(id) => ids_since(pid, id, processes.first().map_or(pid, Process::pid)),
            None => true,
        };
        let running = processes.iter().filter_map(|it| executable_of(it.pid()));
        let mut executables = running.chain(executables.iter().cloned());
        is_recent
            && executables.any(|path| {
                let code = fs::read(path).unwrap_or_default();
                let has = |text: &str| find_bytes(&code, text.as_bytes()).is_some();
                has(self.file) && has(" panicked at ") && has(") panicked at ") == self.id.is_some()
            })
    }
}
