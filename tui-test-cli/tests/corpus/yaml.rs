//! A case as a workflow, under `tui-test run`.

use serde_json::{Value, json};
use tui_test_suite::project::Ran;

use crate::case::{Script, Step, Want};
use crate::desk::Desk;

/// All of the workflow but its command, if the format can say it.
pub fn workflow(script: &Script) -> Option<Value> {
    let (cols, rows) = script.size();
    let mut workflow = json!({ "name": "w", "cwd": "~", "screen": { "cols": cols, "rows": rows } });
    let [mut input, mut expect, mut never, mut masks] = [const { Vec::<String>::new() }; 4];
    for &step in &script.steps {
        match step {
            Step::Size(..) | Step::HostEnv(..) | Step::Warns(_) | Step::Settle | Step::End(_) => {}
            Step::Mask(it) => masks.push(it.into()),
            Step::Never(Want::Text(it) | Want::AnyCase(it)) | Step::NeverStays(it) => {
                never.push(it.into());
            }
            Step::Never(Want::AnyOf(all)) => never.extend(all.iter().map(|it| it.to_string())),
            Step::AllowPanics => workflow["allow_panics"] = true.into(),
            Step::Keys(it) => input.push(it.into()),
            Step::Submit(it) => input.push(format!("{it}<enter>")),
            Step::Wait(Want::Text(it)) | Step::Until(Want::Text(it)) | Step::Assert(it) => {
                expect.push(format!("\"{it}\""));
            }
            Step::Snapshot(_) | Step::NewSnapshot(_) => workflow["snapshot"] = true.into(),
            Step::Exit(Some(code)) => workflow["exit"] = code.into(),
            _ => return None,
        }
    }
    // A workflow with a `never`, or with an expectation that is not met, takes all of its budget.
    let runs_out = !never.is_empty() || script.runs_out;
    workflow["budget"] = json!({ "duration": if runs_out { "5s" } else { "20s" } });
    let lists = [
        ("input", input),
        ("expect", expect),
        ("never", never),
        ("mask", masks),
    ];
    for (key, list) in lists.into_iter().filter(|it| !it.1.is_empty()) {
        workflow[key] = list.into();
    }
    workflow.get("expect").is_some().then_some(workflow)
}

pub fn run(desk: &Desk) -> Ran {
    let mut workflow = workflow(desk.script).unwrap();
    workflow["command"] = json!(desk.program[0]);
    workflow["args"] = json!(desk.program[1..]);
    // JSON is YAML too.
    let manifest = json!({ "terminal_workflows": [workflow] });
    desk.write("tui-test.yaml", &format!("{manifest:#}"));
    desk.run_with_snapshot(desk.tui_test().arg("run"), "snapshots/tui-test__w", "")
}
