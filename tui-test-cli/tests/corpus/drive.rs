//! A case as `tui-test drive` commands. The first that fails is the verdict.

use tui_test_suite::project::Ran;

use crate::case::{Script, Step, Want};
use crate::desk::{Desk, failure};

/// A command, and the step that it is for.
type Line = (Step, Vec<String>);

/// The text of a condition, whether it must be gone, and the flags that say how to read it.
fn sought(want: Want) -> Option<(&'static str, bool, &'static [&'static str])> {
    match want {
        Want::Text(it) => Some((it, false, &[])),
        Want::Regex(it) => Some((it, false, &["--regex"])),
        Want::Gone(it) => sought(*it).map(|(it, _, flags)| (it, true, flags)),
        _ => None,
    }
}

/// The commands between `start` and `stop`, if there is one for each step.
pub fn commands(script: &Script) -> Option<Vec<Line>> {
    let line = |step, words: &[&str]| (step, words.iter().map(|it| it.to_string()).collect());
    let (mut lines, mut at_the_end): (Vec<Line>, Vec<Line>) = Default::default();
    for (index, &step) in script.steps.iter().enumerate() {
        let timeout = format!("--timeout={}s", script.timeout(index));
        let words = match step {
            Step::Size(..) | Step::AllowPanics | Step::HostEnv(..) | Step::Settle => continue,
            Step::NeverStays(it) => {
                at_the_end.push(line(step, &["refute", it]));
                continue;
            }
            Step::Until(want) => {
                let (text, is_gone, flags) = sought(want)?;
                let until = [if is_gone { "--until-gone" } else { "--until" }, text];
                let words = until.iter().chain(flags).map(|it| it.to_string());
                lines.last_mut()?.1.extend(words);
                continue;
            }
            Step::Keys(it) => vec!["keys", it, &timeout],
            Step::Submit(it) => vec!["submit", it, &timeout],
            Step::Relaunch => vec!["relaunch"],
            Step::Wait(want) => {
                let (text, is_gone, flags) = sought(want)?;
                let gone: &[&str] = if is_gone { &["--gone"] } else { &[] };
                [&["wait", text, &timeout], gone, flags].concat()
            }
            Step::Shows(_) | Step::Lacks(_) | Step::Snapshot(_) | Step::NewSnapshot(_) => {
                vec!["screen"]
            }
            Step::Assert(it) | Step::End(it) => vec!["assert", it],
            Step::Refute(it) => vec!["refute", it],
            _ => return None,
        };
        lines.push(line(step, &words));
    }
    lines.extend(at_the_end);
    Some(lines)
}

pub fn run(desk: &Desk) -> Ran {
    let drive = |words: &[String]| Ran::of(desk.tui_test().arg("drive").args(words));
    let (cols, rows) = desk.script.size();
    let mut start = vec!["start".to_owned(), format!("--size={cols}x{rows}")];
    if (desk.script.steps.iter()).any(|it| matches!(it, Step::AllowPanics)) {
        start.push("--allow-panics".into());
    }
    start.extend(["--lifetime=3m", "--timeout=10s", "--"].map(Into::into));
    start.extend(desk.program.clone());

    let mut ran = drive(&start);
    for (step, words) in commands(desk.script).unwrap() {
        if ran.code != Some(0) {
            break;
        }
        ran = drive(&words);
        let problem = match step {
            _ if ran.code != Some(0) => continue,
            Step::Shows(it) if !ran.text.contains(it) => format!("the screen lacks {it:?}"),
            Step::Lacks(it) if ran.text.contains(it) => format!("the screen has {it:?}"),
            Step::Snapshot(it) | Step::NewSnapshot(it) if ran.text.trim_end() != it => {
                "the screen differs from the snapshot".into()
            }
            _ => continue,
        };
        ran = failure(format!("{problem}:\n{}", ran.text));
    }
    let stopped = drive(&["stop".into()]);
    if ran.code == Some(0) { stopped } else { ran }
}
