//! The page that lists a suite's runs, failures first.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{self, Lock, SUMMARY};
use super::page::{self, GENERATOR, escape};
use super::run::{RunFile, Verdict, read_file, write};
use crate::error::{Context, Result};

const INDEX: &str = "index.html";

/// Writes the index of the runs under `root`, after pruning them if asked to.
pub(super) fn refresh(root: &Path, prune: bool) -> Result<()> {
    let _root = Lock::wait(root).failed_to(|| format!("read `{}`", root.display()))?;
    let found = folder::find(root, 2).into_iter();
    let runs = found.filter_map(|folder| RunFile::read(&folder).ok().map(|run| (folder, run)));
    let mut runs: Vec<_> = runs.collect();
    if prune {
        folder::prune(&mut runs);
    }
    let path = root.join(INDEX);
    match may_replace(&path) {
        true => write(&path, html(root, runs, &[])),
        false => Ok(()),
    }
}

pub(super) fn may_replace(path: &Path) -> bool {
    let is_ours = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(GENERATOR);
    fs::symlink_metadata(path).is_err() || read_file(path, 64 << 20).is_ok_and(is_ours)
}

pub(super) fn html(base: &Path, mut runs: Vec<(PathBuf, RunFile)>, left_out: &[String]) -> String {
    runs.sort_by_cached_key(|(folder, run)| (run.verdict, folder.clone()));
    let counts = [Verdict::Failed, Verdict::Unfinished, Verdict::Passed].map(|verdict| {
        let count = runs.iter().filter(|(_, run)| run.verdict == verdict);
        (verdict.word(), count.count())
    });
    let mut body = "<header><h1>Test runs</h1><p class=\"facts\">".to_owned();
    for (word, count) in counts.iter().filter(|(_, count)| *count > 0) {
        let _ = write!(body, "<span class=\"badge {word}\">{count} {word}</span>");
    }
    body += "</p></header>\n<main class=\"index\"><section class=\"card\"><table><thead><tr>\
             <th>Verdict<th>Test<th class=\"number\">Steps<th class=\"number\">Time</thead><tbody>\n";
    for (folder, run) in &runs {
        let (word, name) = (run.verdict.word(), escape(&run.name));
        let path = relative(base, folder);
        let (name, note) = match folder.join(SUMMARY).exists() {
            true => (
                format!("<a href=\"{}\">{name}</a>", url(&path.join(SUMMARY))),
                run.headline().to_owned(),
            ),
            false => (
                name,
                format!("no page yet: tui-test show {}", folder.display()),
            ),
        };
        let seconds = run.duration.map(|it| it as f64 / 1e6);
        let _ = writeln!(
            body,
            "<tr><td><span class=\"badge {word}\">{word}</span>\
             <td>{name} <span class=\"quiet\">{}</span><div class=\"headline\">{}</div>\
             <td class=\"number\">{}<td class=\"number\">{}",
            escape(&run.suite),
            escape(&note),
            run.steps.map_or(String::new(), |it| it.to_string()),
            seconds.map_or(String::new(), |it| format!("{it:.2} s")),
        );
    }
    body += "</tbody></table></section>\n";
    for error in left_out {
        let error = escape(error);
        let _ = writeln!(body, "<p class=\"note\">Left out: {error}</p>");
    }
    body += "<p class=\"quiet\">A test that passed is listed only if it was recorded.</p></main>";
    page::document("Test runs", &body)
}

fn relative(base: &Path, path: &Path) -> PathBuf {
    let pairs = base.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| "..".as_ref());
    let down = path.components().skip(shared).map(|it| it.as_os_str());
    up.chain(down).collect()
}

fn url(path: &Path) -> String {
    let encoded = path.as_os_str().as_encoded_bytes().iter().map(|&byte| {
        match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        }
    });
    encoded.collect()
}
