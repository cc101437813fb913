//! A script as an entry of `terminal_scenarios`. Each step is written in its serde form.

use std::path::Path;

use serde_json::Value;
use tui_test::__private::duration;
use tui_test::__private::engine::Step;
use tui_test::__private::engine::wire::{Answer, Played, Refusal};
use tui_test::__private::workflow::Manifest;

use super::paths::Paths;
use super::{Draft, Script, secret_variable};
use crate::error::Failed;
use crate::setup::Setup;

/// What a mapping is about, which reads best before its other keys.
const LEADING_KEYS: [&str; 7] = ["name", "path", "regex", "row", "secret", "target", "text"];

fn cannot(what: &str) -> Refusal {
    Refusal::usage(format!(
        "a manifest cannot hold {what}\nwrite a .rs scenario instead"
    ))
}

pub(super) fn draft(script: &Script, name: &str, path: &Path) -> Answer<Draft> {
    let setup = (script.setup.as_ref()).ok_or_else(|| cannot("a paused scenario"))?;
    let (mut text, mut remarks) = (head(setup, name, path)? + "    steps:\n", Vec::new());
    let (mut timeout, mut follows_input, mut has_check) = (None, false, false);
    for (index, played) in script.steps.iter().enumerate() {
        let step = match played {
            Played::Helper { .. } => return Err(cannot("a typed helper")),
            Played::Timeout(time) => {
                timeout = *time;
                continue;
            }
            Played::Step(Step::Secret(_)) => {
                let env = secret_variable(remarks.len() + 1);
                remarks.push(format!(
                    "a password was left out: the scenario reads it from {env}"
                ));
                Step::SecretFrom { env }
            }
            Played::Step(Step::Until(it)) if !follows_input => Step::Wait(it.clone()),
            Played::Step(Step::Keys(keys)) => {
                Step::Keys(tui_test::__private::engine::without_misspelt_keys(keys))
            }
            Played::Step(step) => step.clone(),
        };
        text.extend(
            script
                .comments
                .get(&index)
                .map(|it| format!("      # {it}\n")),
        );
        let entry = match serde_json::to_value(&step).or_refuse("write a step")? {
            Value::Object(one) => one
                .iter()
                .map(|(key, value)| format!("{key}: {}", flow(value)))
                .collect(),
            word if timeout.is_some() || step.is_input() => {
                format!("{}: true", word.as_str().unwrap_or_default())
            }
            word => word.as_str().unwrap_or_default().to_owned(),
        };
        if matches!(step, Step::Until(_)) {
            text += &format!("        {entry}\n");
        } else {
            text += &format!("      - {entry}\n");
            text.extend(timeout.map(|it| format!("        timeout: {}\n", duration::format(it))));
        }
        (follows_input, has_check) = (step.is_input(), has_check || step.is_check());
    }
    if !has_check {
        return Err(Refusal::usage(
            "a scenario needs a check, and there is none\nwait for text that the program shows, or write a .rs scenario instead",
        ));
    }
    Manifest::parse(path, text.clone()).map_err(|it| cannot(&format!("this: {}", it.brief())))?;
    Ok(Draft { text, remarks })
}

fn head(setup: &Setup, name: &str, manifest: &Path) -> Answer<String> {
    let mut command = setup.command.clone();
    let Some(program) = command.first_mut().filter(|_| setup.profile.is_none()) else {
        return Err(cannot("a profile"));
    };
    let paths = Paths::of_manifest(&setup.started_in, manifest);
    if setup.program_is_local {
        *program = paths.rewrite(program);
        // A bare name would be sought on PATH.
        if !program.starts_with(['/', '.']) || !program.contains('/') {
            program.insert_str(0, "./");
        }
    } else if program.contains('/') && Path::new(program).is_relative() {
        *program =
            format!("~/{}/{program}", setup.cwd.as_deref().unwrap_or(".")).replace("/./", "/");
    }
    let (cols, rows) = setup.size;
    let mut lines = vec![
        format!("terminal_scenarios:\n  - name: {}", quoted(name)),
        format!("command: {}", flow(&command.into())),
        format!("size: {cols}x{rows}"),
    ];
    lines.extend(setup.emulation().map(|it| format!("emulation: {it}")));
    lines.extend(setup.theme().map(|it| format!("theme: {it}")));
    lines.extend(setup.clock.as_ref().map(|it| format!("clock: {it}")));
    lines.extend(setup.cwd.as_ref().map(|it| format!("cwd: {}", quoted(it))));
    lines.extend(
        setup
            .timeout
            .map(|it| format!("timeout: {}", duration::format(it))),
    );
    if let Some(bytes) = &setup.stdin {
        let text = str::from_utf8(bytes).map_err(|_| cannot("standard input that is not UTF-8"))?;
        lines.push(format!("stdin: {}", quoted(text)));
    }
    lines.extend(setup.switches().map(|it| format!("{it}: true")));

    // As in the fixture, the last word on a variable counts.
    let name_of = |variable: &'_ String| variable.split('=').next().unwrap_or_default().to_owned();
    let variables = std::collections::BTreeMap::from_iter(
        setup.env.iter().map(|it| (name_of(it), it.split_once('='))),
    );
    let set = variables
        .values()
        .flatten()
        .map(|(name, value)| format!("{}: {}", quoted(name), quoted(value)));
    let inherited = variables
        .iter()
        .filter(|it| it.1.is_none())
        .map(|it| format!("- {}", quoted(it.0)));
    let repos = setup
        .git_repos
        .iter()
        .map(|it| format!("{}: [commit: Start]", quoted(it)));
    let copies = (setup.copies.iter())
        .map(|(from, to)| format!("- {}: {}", quoted(&paths.rewrite(from)), quoted(to)));
    let exposed = (setup.exposed.iter()).map(|it| format!("- {}", quoted(&paths.rewrite(it))));
    let blocks: [(&str, Vec<String>); 5] = [
        ("env", set.collect()),
        ("inherit", inherited.collect()),
        ("git_repo", repos.collect()),
        ("copy", copies.collect()),
        ("expose", exposed.collect()),
    ];
    for (key, items) in blocks.iter().filter(|it| !it.1.is_empty()) {
        lines.push(format!("{key}:\n      {}", items.join("\n      ")));
    }
    Ok(lines.join("\n    ") + "\n")
}

/// On one line.
fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(entries) => {
            let mut entries = Vec::from_iter(entries);
            entries.sort_by_key(|it| !LEADING_KEYS.contains(&it.0.as_str()));
            let entries = entries
                .iter()
                .map(|(key, value)| format!("{key}: {}", flow(value)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        other => other.to_string(),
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
