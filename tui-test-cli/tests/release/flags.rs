//! Every subcommand, argument and flag in the release's `--help` is still there.

use std::collections::BTreeSet;
use std::process::Command;

/// What one page of help promises, without its wording.
fn promises(page: &str) -> BTreeSet<String> {
    let (mut found, mut section, mut position) = (BTreeSet::new(), "", 0);
    let mut subject = String::new();
    for line in page.lines().filter(|line| !line.is_empty()) {
        let head = line.trim_start().split("  ").next().unwrap();
        let is_entry = line.len() - line.trim_start().len() <= 6;
        match section {
            _ if !line.starts_with(' ') => section = line,
            "Commands:" if is_entry => drop(found.insert(format!("the subcommand {head}"))),
            "Arguments:" if is_entry => {
                position += 1;
                subject = format!("argument {position}");
                found.insert(subject.clone());
                found.extend(head.ends_with("...").then(|| format!("{subject} repeats")));
            }
            _ if is_entry && head.starts_with('-') => {
                let value = if head.contains('<') { " VALUE" } else { "" };
                for name in head.split([' ', ',']).filter(|it| it.starts_with('-')) {
                    subject = format!("{name}{value}");
                    found.insert(subject.clone());
                }
            }
            _ => {}
        }
        let notes = line
            .split('[')
            .filter_map(|it| it.split_once(']')?.0.split_once(": "));
        for (kind, values) in notes {
            // A default of several words is prose.
            let values = values.split(", ").filter(|it| !it.contains(' '));
            found.extend(values.map(|value| format!("{subject}, {kind}: {value}")));
        }
    }
    found
}

#[test]
fn every_released_subcommand_and_flag_remains() {
    let mut lost = Vec::new();
    for page in include_str!("v0_1/help.txt").split("$ tui-test").skip(1) {
        let (words, then) = page.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tui-test"));
        let output = command.args(words.split_whitespace()).env_clear().output();
        let now = promises(&String::from_utf8(output.unwrap().stdout).unwrap());
        let then = promises(then);
        assert!(then.contains("--help"), "{words}");
        lost.extend(then.difference(&now).map(|it| format!("{words}: {it}")));
    }
    assert!(
        lost.is_empty(),
        "the command has lost:\n{}",
        lost.join("\n")
    );
}

#[test]
fn a_page_is_read_into_its_promises() {
    let page = "Usage: x\n\nCommands:\n  go  Go\n\nArguments:\n  [DIR]...  Where [default: the one here]\n\n\
                Options:\n  -j, --jobs <N>  Count [default: 1]\n      --kind <K>\n          Which [possible values: a, b]\n";
    let wanted = [
        "--jobs VALUE",
        "--jobs VALUE, default: 1",
        "--kind VALUE",
        "--kind VALUE, possible values: a",
        "--kind VALUE, possible values: b",
        "-j VALUE",
        "argument 1",
        "argument 1 repeats",
        "the subcommand go",
    ];
    assert_eq!(Vec::from_iter(promises(page)), wanted);
}
