//! A case as an entry of `terminal_scenarios`, under `tui-test run`.

use serde_json::{Value, json};
use tui_test_suite::project::Ran;

use crate::case::{Script, Step, Want};
use crate::desk::Desk;

fn condition(want: Want) -> Value {
    match want {
        Want::Text(it) => json!(it),
        Want::Regex(it) => json!({ "regex": it }),
        Want::AnyCase(it) => json!({ "text": it, "ignore_case": true }),
        Want::AnyOf(all) => json!({ "any": all }),
        Want::AllOf(all) => json!({ "all": all }),
        Want::Count(it, count) => json!({ "text": it, "count": count }),
        Want::Boxed(it, title) => json!({ "text": it, "within": { "box": title } }),
        Want::Change(rows) => json!({ "changes": { "first_rows": rows } }),
        Want::Gone(it) => json!({ "gone": condition(*it) }),
    }
}

/// All of the scenario but its command, if the format can say it.
pub fn scenario(script: &Script) -> Option<Value> {
    let (cols, rows) = script.size();
    let mut scenario = json!({ "name": "s", "size": format!("{cols}x{rows}") });
    let [mut steps, mut never, mut masks] = [const { Vec::<Value>::new() }; 3];
    for (index, &step) in script.steps.iter().enumerate() {
        let timeout = format!("{}s", script.timeout(index));
        let mut add = |key: &str, value| steps.push(json!({ key: value, "timeout": timeout }));
        match step {
            Step::Size(..) | Step::HostEnv(..) | Step::Warns(_) => {}
            Step::Mask(it) => masks.push(json!({ "regex": it })),
            Step::Never(it) => never.push(condition(it)),
            Step::NeverStays(it) => never.push(json!(it)),
            Step::AllowPanics => scenario["allow_panics"] = true.into(),
            Step::SettleMillis(it) => scenario["settle_time"] = format!("{it}ms").into(),
            Step::Keys(it) => add("keys", json!(it)),
            Step::Submit(it) => add("submit", json!(it)),
            Step::Paste(it) => add("paste", json!(it)),
            Step::Bytes(it) => add("bytes", json!(it)),
            Step::Terminate => add("signal", json!("terminate")),
            Step::Relaunch => add("relaunch", json!(true)),
            Step::Wait(it) => add("wait", condition(it)),
            Step::Until(it) => add("until", condition(it)),
            Step::Settle => add("settle", json!(true)),
            Step::Shows(it) | Step::Assert(it) => add("assert", json!(it)),
            Step::Lacks(it) => add("assert", json!({ "gone": it })),
            Step::Refute(it) => add("wait", json!({ "gone": it })),
            Step::Snapshot(_) | Step::NewSnapshot(_) => add("snapshot", json!("last")),
            Step::Exit(code) => add("exit", code.map_or(json!("signal"), Value::from)),
            // The end is what is judged, and a scenario with no check is refused.
            Step::End(_) => never.push(json!("text that no case shows")),
            Step::Seek(_) => return None,
        }
    }
    for (key, list) in [("steps", steps), ("never", never), ("mask", masks)] {
        scenario[key] = list.into();
    }
    Some(scenario)
}

pub fn run(desk: &Desk) -> Ran {
    let mut scenario = scenario(desk.script).unwrap();
    scenario["command"] = json!(desk.program);
    // JSON is YAML too.
    let manifest = json!({ "terminal_scenarios": [scenario] });
    desk.write("tui-test.yaml", &format!("{manifest:#}"));
    let stem = "snapshots/tui-test__s";
    let mut ran = desk.run_with_snapshot(desk.tui_test().arg("run"), stem, "__last");
    // A case names a failed look at the screen in the words of the other front ends.
    for step in &desk.script.steps {
        let (it, ending, verb) = match step {
            Step::Lacks(it) => (it, " to be gone", "has"),
            Step::Shows(it) | Step::Assert(it) => (it, ", after", "lacks"),
            _ => continue,
        };
        if ran.text.contains(&format!("expected {it:?}{ending}")) {
            ran.text += &format!("the screen {verb} {it:?}\n");
        }
    }
    ran
}
