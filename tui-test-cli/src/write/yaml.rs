//! A script as a workflow. A manifest says less than a scenario: keys, and text that must show.

use std::fmt::Write;
use std::fs;
use std::path::{self, Path};

use tui_test::__private::engine::wire::{Answer, Played, Refusal};
use tui_test::__private::engine::{ConditionForm, KeyExt, Step, parse_keys};
use tui_test::__private::workflow::{Manifest, Options, Verdict};
use tui_test::Key;

use super::{Draft, Script};
use crate::error::Failed;
use crate::setup::Setup;

/// Larger files belong in a scenario's fixture.
const LARGEST_FILE: u64 = 64 << 10;
const MAX_FILES: usize = 100;

fn cannot(what: impl std::fmt::Display) -> Refusal {
    Refusal::usage(format!(
        "a workflow cannot hold {what}\nwrite a .rs scenario instead"
    ))
}

/// Refuses a setup that no workflow can have, before anybody has worked for it.
pub(crate) fn check_setup(setup: &Setup) -> Answer<()> {
    head(setup, "check", Path::new("")).map(drop)
}

pub(super) fn draft(script: &Script, name: &str, path: &Path) -> Answer<Draft> {
    let setup = script
        .setup
        .as_ref()
        .ok_or_else(|| cannot("a paused scenario"))?;
    let (mut entries, mut checks, mut tail) = (Vec::new(), Vec::new(), String::new());
    let mut remarks = Vec::new();
    for (index, step) in script.steps.iter().enumerate() {
        let typed = |text: &str| text.chars().map(Key::char).collect::<Vec<_>>();
        let Played::Step(step) = step else {
            return Err(cannot("a typed helper"));
        };
        match step {
            Step::Keys(keys) => entries.extend(spell(&parse_keys(keys))?),
            Step::Type(text) => entries.extend(spell(&typed(text))?),
            Step::Submit(line) => entries.extend(spell(&typed(&format!("{line}\n")))?),
            Step::Until(check) | Step::Wait(check) | Step::Assert(check) => checks.push(check),
            Step::Settle => {}
            Step::Exit(code) => tail.extend(code.map(|code| format!("    exit: {code}\n"))),
            Step::Snapshot(_) if index + 1 == script.steps.len() => tail += "    snapshot: true\n",
            Step::Snapshot(name) => remarks.push(format!(
                "left out the snapshot {}: a workflow has one only at its end",
                name.name
            )),
            Step::NoOrphans => {
                remarks.push("left out the check for orphans: a workflow has none".into())
            }
            Step::Secret(_) => return Err(cannot("a password, and this one is not written out")),
            Step::Click(_) | Step::Mouse(_) => return Err(cannot("the mouse")),
            Step::Paste(_) => return Err(cannot("a paste")),
            Step::Bytes(_) => return Err(cannot("a key that has no name")),
            Step::Resize(..) => return Err(cannot("a resize")),
            Step::Relaunch => return Err(cannot("a relaunch")),
            other => return Err(cannot(format_args!("the step {other:?}"))),
        }
    }
    let start = head(setup, name, path)? + &list("input", &entries);
    let whole = |expected: &[String]| format!("{start}{}{tail}", list("expect", expected));
    let mut expected = Vec::new();
    for check in checks {
        let problem = match ConditionForm::of(check) {
            Some(ConditionForm {
                text: Some(text), ..
            }) => {
                let phrase = format!("\"{text}\"");
                if Manifest::parse(path, whole(std::slice::from_ref(&phrase))).is_ok() {
                    expected.extend((!expected.contains(&phrase)).then_some(phrase));
                    continue;
                }
                "the workflow's own typing would show it"
            }
            Some(ConditionForm { gone: Some(_), .. }) => "a workflow cannot wait for text to go",
            _ => "a workflow has no regular expressions",
        };
        remarks.push(format!("left out the check of {check}: {problem}"));
    }
    if expected.is_empty() {
        remarks
            .push("wait for text that the program shows, or write a .rs scenario instead".into());
        return Err(Refusal::usage(format!(
            "a workflow needs an expectation, and there is none\n{}",
            remarks.join("\n")
        )));
    }
    let text = whole(&expected);
    Manifest::parse(path, text.clone()).map_err(Refusal::usage)?;
    Ok(Draft { text, remarks })
}

/// Runs a draft as `tui-test run` would, but for its snapshot, which does not exist yet.
pub(crate) fn replay(text: &str, path: &Path) -> Answer<()> {
    let manifest = Manifest::parse(path, text.replace("\n    snapshot: true\n", "\n"))
        .map_err(Refusal::usage)?;
    let outcome = manifest.workflows[0].run(&Options::default());
    match outcome.verdict {
        Verdict::Passed => Ok(()),
        _ => Err(Refusal::failed(format!(
            "the workflow did not pass its replay: {}",
            outcome.reason
        ))),
    }
}

fn head(setup: &Setup, name: &str, manifest: &Path) -> Answer<String> {
    let Some((program, args)) = setup
        .command
        .split_first()
        .filter(|_| setup.profile.is_none())
    else {
        return Err(cannot("a profile"));
    };
    if !setup.git_repos.is_empty() {
        return Err(cannot("a git repository"));
    }
    let program = match setup.program_is_local {
        true => from_manifest(program, manifest)?,
        false => program.clone(),
    };
    let (cols, rows) = setup.size;
    let mut text = format!(
        "terminal_workflows:\n  - name: {}\n    command: {}\n",
        quoted(name),
        quoted(&program)
    );
    text += &list("args", args);
    let cwd = setup
        .cwd
        .as_ref()
        .map_or("~".into(), |cwd| format!("~/{cwd}"));
    let _ = write!(
        text,
        "    cwd: {}\n    screen: {{ rows: {rows}, cols: {cols} }}\n",
        quoted(&cwd)
    );
    if let Some(timeout) = setup.timeout.filter(|it| it.as_secs() > 30) {
        let _ = writeln!(text, "    budget: {{ duration: {}s }}", timeout.as_secs());
    }
    if setup.allow_panics {
        text += "    allow_panics: true\n";
    }
    let set = setup.env.iter().filter_map(|it| it.split_once('='));
    text += &map(
        "env",
        set.map(|(name, value)| (name.into(), value.into()))
            .collect(),
    );
    text += &list(
        "inherit",
        &Vec::from_iter(setup.env.iter().filter(|it| !it.contains('=')).cloned()),
    );
    let mut files = Vec::new();
    for (from, to) in &setup.copies {
        gather(Path::new(from), to.clone(), &mut files)?;
    }
    Ok(text + &map("files", files))
}

/// A path from here, as one from the manifest's folder.
fn from_manifest(program: &str, manifest: &Path) -> Answer<String> {
    let what = format!("find `{program}`");
    let folder = fs::canonicalize(manifest.with_file_name(".")).or_refuse(&what)?;
    let path = match folder.strip_prefix(fs::canonicalize(".").or_refuse(&what)?) {
        Ok(below) => below.iter().fold(program.to_owned(), |path, _| {
            format!("../{}", path.trim_start_matches("./"))
        }),
        Err(_) => path::absolute(program)
            .or_refuse(&what)?
            .to_string_lossy()
            .into(),
    };
    Ok(path)
}

/// A manifest holds the text of its files.
fn gather(from: &Path, to: String, files: &mut Vec<(String, String)>) -> Answer<()> {
    let what = format!("read `{}`", from.display());
    let found = fs::metadata(from).or_refuse(&what)?;
    if found.is_dir() && !from.is_symlink() {
        let mut entries: Vec<_> = fs::read_dir(from).or_refuse(&what)?.flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        let place = |entry: &fs::DirEntry| format!("{to}/{}", entry.file_name().to_string_lossy());
        return entries
            .iter()
            .try_for_each(|entry| gather(&entry.path(), place(entry), files));
    }
    let fits = found.is_file() && found.len() <= LARGEST_FILE && files.len() < MAX_FILES;
    let text = fits.then(|| fs::read_to_string(from).ok()).flatten();
    let limits = format!(
        "`{}`: it takes {MAX_FILES} text files of up to {} KiB",
        from.display(),
        LARGEST_FILE >> 10
    );
    files.push((to, text.ok_or_else(|| cannot(limits))?));
    Ok(())
}

/// Entries of `input`. One ends after each typed `<`, which could otherwise begin a name.
fn spell(keys: &[Key]) -> Answer<Vec<String>> {
    let name_of = |key: &Key| {
        let name = key.to_string();
        let is_control = |c: &char| Key::char(*c) == *key;
        match name.strip_prefix("ctrl+").map(str::as_bytes) {
            _ if *key == Key::BACKTAB => Ok("<backtab>".into()),
            _ if !name.contains('+') => Ok(format!("<{name}>")),
            Some([letter @ b'a'..=b'z']) => Ok(format!("<ctrl-{}>", char::from(*letter))),
            _ => ('\0'..' ')
                .find(is_control)
                .map(String::from)
                .ok_or_else(|| cannot(format!("the key {name}"))),
        }
    };
    let entries = keys
        .split_inclusive(|key| key.as_text() == Some('<'))
        .map(|keys| {
            let each = keys
                .iter()
                .map(|key| key.as_text().map_or_else(|| name_of(key), |c| Ok(c.into())));
            each.collect()
        });
    entries.collect()
}

fn list(key: &str, items: &[String]) -> String {
    block(
        key,
        items
            .iter()
            .map(|it| format!("      - {}\n", quoted(it)))
            .collect(),
    )
}

fn map(key: &str, pairs: Vec<(String, String)>) -> String {
    block(
        key,
        pairs
            .iter()
            .map(|(name, value)| format!("      {}: {}\n", quoted(name), quoted(value)))
            .collect(),
    )
}

fn block(key: &str, lines: String) -> String {
    if lines.is_empty() {
        lines
    } else {
        format!("    {key}:\n{lines}")
    }
}

/// Always in quotes, so that no text is taken for a number, a comment or an alias.
fn quoted(text: &str) -> String {
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    if !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if needs_escape(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
