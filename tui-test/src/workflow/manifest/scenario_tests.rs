use std::collections::BTreeSet;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Form, Manifest, Refusal, SCHEMA, data, fixture, scenario};
use crate::condition::ConditionForm;
use crate::input::{Button, Gesture, GestureKind};
use crate::screen::RegionForm;
use crate::step::{Contents, FileCheck, ModeCheck, Select, Step};

fn parse(text: &str) -> Result<Manifest, Refusal> {
    Manifest::parse(Path::new("m.yaml"), text.into())
}

/// Each problem or warning as `CODE@line`, and then what they say.
fn findings(text: &str) -> (String, String) {
    let all = parse(text).map_or_else(|it| it.problems, |it| it.warnings);
    let codes = all.iter().map(|it| format!("{}@{}", it.code, it.line));
    let words = all.iter().map(|it| it.render("", Path::new("")));
    (Vec::from_iter(codes).join(" "), words.collect())
}

/// A manifest of one scenario, whose other keys start at line 4.
fn with(keys: &str) -> String {
    let keys = keys.replace('\n', "\n  ");
    format!("terminal_scenarios:\n- name: a\n  command: app\n  {keys}\n")
}

/// Each line is `CODE | a piece of the words | what is found | its clean neighbour`, in which `¶`
/// ends a line of the manifest.
#[track_caller]
fn tells_apart(table: &str, manifest: impl Fn(&str) -> String) {
    let mut wrong = Vec::new();
    for line in table.trim().lines() {
        let line = line.trim().replace('¶', "\n");
        let [code, says, found, clean] = Vec::from_iter(line.split(" | "))[..] else {
            panic!("{line}");
        };
        let ((codes, words), (_, none)) = (findings(&manifest(found)), findings(&manifest(clean)));
        if codes != code || !words.contains(says) || !none.is_empty() {
            wrong.push(format!("{line}\n{codes}\n{words}{none}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_wrong_step_is_refused_and_the_one_next_to_it_is_not() {
    let table = r#"
        WF010@5 | did you mean `wait`? | wiat: a | wait: a
        WF010@5 | did you mean `wait`? | sleep: 1s | settle
        WF010@5 | `secret` | concealed: a | secret: { env: A }
        WF010@5 | did you mean `until` | { keys: a, untill: b } | { keys: a, until: b }
        WF010@5 | has both `keys` and `wait` | { keys: a, wait: b } | { keys: a, timeout: 1s }
        WF010@5 | has a comma | { keys: a, until: Hi, Ada } | { keys: a, until: "Hi, Ada" }
        WF010@5 | has a comma | wait: { text: Hi, Ada } | wait: Hi, Ada
        WF010@5 | did you mean `gone`? | wait: { not: a } | wait: { gone: a }
        WF010@5 | did you mean `box`? | wait: { text: a, within: { pane: b } } | wait: { text: a, within: { box: b } }
        WF010@5 | did you mean `interrupt`? | signal: SIGINT | signal: interrupt
        WF011@5 | both `count` | wait: { text: a, count: 1, at_least: 2 } | wait: { text: a, count: 1 }
        WF012@5 | does nothing | timeout: 1s | { exit: 0, timeout: 1s }
        WF012@5 | no `time` | holds_for: { condition: a } | holds_for: { condition: a, time: 1s }
        WF012@5 | capture_stdout | stdout: a | file: a
        WF013@5 | needs a value | wait | restored
        WF013@5 | no value | restored: false | restored: true
        WF013@5 | in quotes | wait: #1 | wait: '#1'
        WF013@5 | `all: [..]` | wait: [a, b] | wait: { all: [a, b] }
        WF013@5 | exactly one | wait: { text: a, regex: b } | wait: { text: a, bold: true }
        WF013@5 | checks nothing | wait: { text: a, bold: false } | wait: { text: a, ignore_case: false }
        WF013@5 | still runs | wait: { text: a, exited: false } | wait: { gone: { exited: true } }
        WF013@5 | not nothing | wait: { text: a, within: } | wait: { text: a, within: { row: 0 } }
        WF013@5 | not a colour | wait: { text: a, fg: rde } | wait: { text: a, fg: red }
        WF013@5 | empty | wait: { regex: 'a*' } | wait: { regex: 'a+' }
        WF013@5 | empty | wait: { text: a, within: { rows: 2..2 } } | wait: { text: a, within: { rows: 2..=2 } }
        WF013@5 | has no place | click: { gone: a } | click: { text: a, nth: 1 }
        WF013@5 | did you mean | press: entr | press: enter
        WF013@5 | 80x24 | resize: 1x24 | resize: 2x24
        WF013@5 | 0 to 255 | exit: 256 | exit: signal
        WF013@5 | a unit | { wait: a, timeout: 5 } | { wait: a, timeout: 5s }
        WF013@5 | leaves the private home | file: ../a | file: ~/a
        WF013@5 | checks nothing | file: { path: a, contains: '' } | file: { path: a, equals: '' }
        WF013@5 | no contents | file: { path: a, absent: true, lacks: b } | file: { path: a, absent: true }
        WF013@5 | 1 to 80 bytes | snapshot: '' | snapshot: a
        WF014@6 | already has a snapshot | snapshot: a¶- snapshot: A | snapshot: a¶- snapshot: b
        WF025@5 | did you mean `<enter>`? | keys: a<entr> | keys: a<lt>entr><div>
        WF026@5 | follows none | until: a | keys: b¶- until: a
        WF026@5 | follows none | { wait: a, until: b } | { resize: 9x9, until: b }
        WF026@6 | follows none | { keys: a, until: b }¶- until: c | { keys: a, until: b }¶- wait: c
        WF041@5 | `press: ctrl+c` | keys: ctrl+c | keys: <ctrl+c>
        WF041@5 | `type: enter` | keys: enter | type: enter
        WF042@5 | only "Order" | wait: Order #42 placed | wait: Order # a comment
        WF042@5 | only "Order" | wait: Order #42 | wait: "Order #42"
    "#;
    tells_apart(table, |step| with(&format!("steps:\n- {step}\n- exit: 0")));
}

#[test]
fn each_wrong_key_is_refused_and_the_one_next_to_it_is_not() {
    let table = r#"
        WF010@4 | after the program | args: [a] | description: a
        WF010@4 | did you mean `steps`? | input: [a] | stdin: a
        WF010@4 | did you mean `timeout`? | budget: 1s | timeout: 1s
        WF010@4 | did you mean `commit`? | git_repo: { a: [comit: b] } | git_repo: { a: [commit: b] }
        WF011@5 | both `size` and `sizes` | size: 9x9¶sizes: [8x8] | sizes: [9x9, 8x8]
        WF011@4 | given twice | sizes: [9x9, 9x9] | sizes: 9x9
        WF011@5 | both `quit_keys` | quit_keys: q¶quit_signal: quit | quit_signal: quit
        WF013@4 | one size or more | sizes: [] | sizes:
        WF013@4 | 80x24 | size: { rows: 24, cols: 80 } | size: 80x24
        WF013@4 | in quotes | never: null | never: 'null'
        WF013@4 | in quotes | never: #404 | never: []
        WF013@4 | a unit | timeout: 0s | timeout: 1ms
        WF013@4 | true or false | confine: maybe | confine: no
        WF013@4 | leaves the private home | cwd: /tmp | cwd: ~/tmp
        WF013@4 | leaves the private home | copy: { a: ../b } | copy: ../b
        WF013@4 | where the copy goes | copy: .. | copy: { ..: up }
        WF013@4 | tmux server | env_remove: TMUX_TMPDIR | env_remove: TERM
        WF013@4 | not TOML | merge_toml: { a: 'b =' } | merge_toml: { a: 'b = 1' }
        WF013@4 | no null | merge_toml: { a: { b: null } } | merge_json: { a: { b: null } }
        WF013@4 | not JSON | merge_json: { a: '{' } | merge_json: { a: '{}' }
        WF013@2 | tmux pane | in_tmux: true¶stdin: a | in_tmux: true
        WF025@4 | `<esc>` | quit_keys: <esx> | quit_keys: <esc>
        WF042@4 | only "Error" | never: Error #5 | never: 'Error #5'
    "#;
    tells_apart(table, |keys| with(&format!("{keys}\nsteps: [exit: 0]")));
}

#[test]
fn a_scenario_must_check_something_where_it_means_to() {
    let table = "
        WF020@2 | checks nothing | size: 9x9 | never: a
        WF020@4 | checks nothing | steps: [] | steps: [exit: 0]
        WF020@4 | checks nothing | steps: [keys: a, settle, relaunch, still: b] | steps: [{ keys: a, until: b }]
        WF013@4 | a list | steps: { wait: a } | steps: [wait: a]
        WF043@5 | write `p/a` | cwd: p¶steps: [file: { path: a, absent: true }] | cwd: p¶steps: [file: { path: p/a, absent: true }]
        WF043@5 | or `~/a` | cwd: p¶steps: [file: { path: a, absent: true }] | cwd: p¶steps: [file: { path: ~/a, absent: true }]
    ";
    tells_apart(table, with);
}

#[test]
fn a_workflow_is_warned_of_what_may_mislead() {
    let table = r#"
        WF040@4 | another number | expect: ['Total: 42'] | expect: ['"Total: 42"']
        WF041@4 | typed as text | input: [<alt+x>]¶screen: {}¶exit: 0 | input: [<ctrl-x>, <div>]¶screen: {}¶exit: 0
        WF041@4 | typed as text | input: [<entr>]¶screen: {}¶exit: 0 | input: [<entr>]¶exit: 0
        WF013@4 | `terminal_scenarios` | input: [wait: a]¶exit: 0 | input: ['wait: a']¶exit: 0
        WF010@4 | `terminal_scenarios` | steps: [wait: a]¶exit: 0 | exit: 0
        WF020@2 | no expectation | snapshot: false | snapshot: true
    "#;
    tells_apart(table, |keys| with(keys).replace("scenarios", "workflows"));
}

#[test]
fn the_two_lists_share_their_names_and_keep_the_order_of_the_file() {
    let both = |name: &str| {
        with("sizes: [9x9, 20x5]\nnever: b")
            + &format!("terminal_workflows:\n- {{ name: {name}, command: app, exit: 0 }}\n")
    };
    assert_eq!(findings(&both("a")).0, "WF014@7");
    let manifest = parse(&both("b")).unwrap();
    let names = |only: &[String]| {
        let tests = manifest.select(only).unwrap();
        Vec::from_iter(tests.iter().map(|it| &*it.name)).join(" ")
    };
    assert_eq!(names(&[]), "a@9x9 a@20x5 b");
    assert_eq!(names(&["a".into()]), "a@9x9 a@20x5");
    assert_eq!(names(&["a@20x5".into()]), "a@20x5");
    let misspelt = both("b").replace("terminal_scenarios", "terminal_scenario");
    assert_eq!(findings(&misspelt).0, "WF010@1");
}

#[test]
fn a_written_secret_is_refused_without_being_quoted() {
    for keys in [
        "steps: [secret: hunter2, exit: 0]",
        "steps: [password: hunter2, exit: 0]",
        "steps: [{ secret: hunter2, press: enter }, wiat: a]",
        "steps: [wait: { gone: { secret: hunter2 } }]",
        "never: { secret: hunter2 }",
    ] {
        let (codes, words) = findings(&with(keys));
        assert!(codes.contains("WF027@4"), "{keys}: {words}");
        assert!(!words.contains("hunter2"), "{keys}: {words}");
    }
}

#[test]
fn a_value_is_the_text_that_was_written_however_the_file_is_saved() {
    let plain = with("steps:\n- type: no\n- keys: 010\n- wait: 1.50\n- submit: null\n- wait: é");
    let steps = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        match Manifest::load(file.path()).unwrap().tests.remove(0).form {
            Form::Scenario(it) => Vec::from_iter(it.describe()).join(", "),
            other => panic!("{other:?}"),
        }
    };
    let windows = format!("\u{feff}---\n# mine\n{plain}").replace('\n', "  \r\n");
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [plain.as_bytes(), windows.as_bytes(), &wide] {
        let wanted = r#"type "no", keys "010", wait "1.50", submit "null", wait "é""#;
        assert_eq!(steps(bytes), wanted);
    }
}

#[test]
fn panics_are_allowed_only_when_asked() {
    for flag in [true, false] {
        let manifest = parse(&with(&format!("allow_panics: {flag}\nnever: a")));
        let form = manifest.unwrap().tests.remove(0).form;
        assert!(matches!(form, Form::Scenario(it) if it.fixture.launch.allow_panics == flag));
    }
}

#[test]
fn settings_keep_their_types() {
    let text = "{ a: 1, b: '1', c: true, d: no, e: [1.5, x], f: { g: 010 } }";
    let node = tui_test_yaml::parse(text).unwrap().unwrap();
    let wanted =
        json!({ "a": 1, "b": "1", "c": true, "d": "no", "e": [1.5, "x"], "f": { "g": "010" } });
    assert_eq!(data::json(&node).unwrap(), wanted.to_string());
    let wanted = "a = 1\nb = \"1\"\nc = true\nd = \"no\"\ne = [1.5, \"x\"]\n\n[f]\ng = \"010\"\n";
    assert_eq!(data::toml(&node).unwrap(), wanted);
}

#[test]
fn no_mangling_of_a_scenario_panics() {
    let example = include_str!("../../../../examples/journeys/tui-test.yaml");
    let marks = Vec::from_iter("\n\t :-[]{},&*!|>'\"#<é~".chars());
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..100 {
        let mut text = Vec::from_iter(example.chars());
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text[at] = marks[random.usize(..marks.len())];
        }
        if let Err(refusal) = parse(&String::from_iter(text)) {
            assert!(refusal.to_string().contains("help: "));
        }
    }
}

/// The fields or variants that serde lists when it is given another.
fn names_of<T: DeserializeOwned>(around: impl Fn(Value) -> Value) -> BTreeSet<String> {
    let error = serde_json::from_value::<T>(around(json!({ "?": null })));
    let error = error.err().unwrap().to_string();
    let names = error.split('`').skip(3).step_by(2);
    names
        .filter(|it| *it != "concealed")
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_schema_and_the_manual_have_all_that_the_reader_has() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let manual = include_str!("../../../../docs/reference/yaml.md");
    let in_step = |step: &str| names_of::<Step>(|it| json!({ step: it }));
    let keys = scenario::KEYS.iter().chain(&fixture::KEYS);
    let mut steps = names_of::<Step>(|it| it);
    steps.insert("timeout".into());
    for (definition, names) in [
        ("scenario", keys.map(|it| it.to_string()).collect()),
        ("step", steps),
        ("condition", names_of::<ConditionForm>(|it| it)),
        ("region", names_of::<RegionForm>(|it| it)),
        ("git_step", names_of::<fixture::GitStep>(|it| it)),
        ("file", names_of::<FileCheck>(|it| it)),
        ("stdout", names_of::<Contents>(|it| it)),
        ("mode", names_of::<ModeCheck>(|it| it)),
        ("select", names_of::<Select>(|it| it)),
        ("mouse", names_of::<Gesture>(|it| it)),
        ("action", names_of::<GestureKind>(|it| it)),
        ("button", names_of::<Button>(|it| it)),
        ("place", names_of::<Gesture>(|it| json!({ "at": it }))),
        ("signal", in_step("signal")),
        ("snapshot", in_step("snapshot")),
        ("mouse_on", in_step("mouse_on")),
        ("hold", in_step("hold")),
        ("holds_for", in_step("holds_for")),
        ("type_slowly", in_step("type_slowly")),
    ] {
        let it = &schema["definitions"][definition];
        let properties = it["properties"].as_object().cloned().unwrap_or_default();
        let words = [&it["enum"], &it["anyOf"][0]["enum"]].map(Value::as_array);
        let words = words
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(Value::as_str);
        let listed = words.map(str::to_owned).chain(properties.keys().cloned());
        assert!(!names.is_empty(), "{definition}");
        assert_eq!(BTreeSet::from_iter(listed), names, "{definition}");
        for (name, property) in properties {
            assert!(property["description"].is_string(), "{definition}.{name}");
        }
        for name in names {
            let forms = [
                format!("`{name}`"),
                format!("`{name}: "),
                format!(" {name}: "),
            ];
            let is_listed = forms.iter().any(|it| manual.contains(it));
            assert!(
                is_listed,
                "docs/reference/yaml.md lacks {definition}.{name}"
            );
        }
    }
}
