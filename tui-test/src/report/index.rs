//! The page that lists a suite's runs, failures first.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{self, Lock, SUMMARY};
use super::link::{relative, url};
use super::page::{self, GENERATOR, escape};
use super::run::{RunFile, Verdict, read_file, write};
use crate::error::{Context, Result};

pub(super) const INDEX: &str = "index.html";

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
        true => write(&path, html(&path, runs, &[])),
        false => Ok(()),
    }
}

fn is_ours(path: &Path) -> bool {
    read_file(path, 64 << 20).is_ok_and(|it| String::from_utf8_lossy(&it).contains(GENERATOR))
}

pub(super) fn may_replace(path: &Path) -> bool {
    fs::symlink_metadata(path).is_err() || is_ours(path)
}

/// The link from a run's page to the index of its suite, if that is where a test leaves it.
#[cfg(feature = "render")]
pub(super) fn above(folder: &Path) -> Option<String> {
    let mut links = ["../", "../../"]
        .into_iter()
        .map(|up| format!("{up}{INDEX}"));
    links.find(|it| is_ours(&folder.join(it)))
}

/// The page that is to be written at `index`. Each link tells the run's page the way back.
pub(super) fn html(index: &Path, mut runs: Vec<(PathBuf, RunFile)>, left_out: &[String]) -> String {
    let base = index.parent().unwrap_or(index);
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
        let (page, back) = (
            relative(base, folder).join(SUMMARY),
            relative(folder, index),
        );
        let (name, note) = match folder.join(SUMMARY).exists() {
            true => (
                format!("<a href=\"{}?index={}\">{name}</a>", url(&page), url(&back)),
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
