use std::fs;
use std::path::Path;
use std::time::Duration;

use super::workflow::KEYS;
use super::{Form, Manifest, Refusal, SCHEMA, Workflow};

fn parse(text: &str) -> Result<Manifest, Refusal> {
    Manifest::parse(Path::new("m.yaml"), text.into())
}

/// Each problem, as `CODE@line`.
fn problems(result: Result<Manifest, Refusal>) -> String {
    let all = result.err().into_iter().flat_map(|it| it.problems);
    all.map(|it| format!("{}@{}", it.code, it.line))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A manifest of one workflow, whose other keys start at line 4.
fn with(keys: &str) -> String {
    format!(
        "terminal_workflows:\n- name: a\n  command: app\n  {}\n",
        keys.replace('\n', "\n  ")
    )
}

fn load(bytes: &[u8]) -> Result<Manifest, Refusal> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Manifest::load(file.path())
}

fn first(manifest: Result<Manifest, Refusal>) -> Workflow {
    match manifest.unwrap().tests.remove(0).form {
        Form::Workflow(it) => *it,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_rule_refuses_its_case_and_accepts_the_one_next_to_it() {
    for (wanted, refused, accepted) in [
        ("WF020@2", "input: [y]", "expect: [done]"),
        ("WF020@4", "expect: []", "expect: done"),
        ("WF021@4", "expect: [it is the OK!]", "expect: ['\"OK\"']"),
        ("WF021@4", "expect: ['\" \"']", "expect: ['“OK”']"),
        (
            "WF022@4",
            "expect: ['\"hello\"']\ninput: [hello]\nscreen: {}",
            "expect: ['\"hello\"']\ninput: [hello]",
        ),
        (
            "WF022@4",
            "expect: ['\"a b\"']\ninput: [a, <space>b]\nscreen: {}",
            "expect: ['\"a b\"']\ninput: [a, <enter>b]\nscreen: {}",
        ),
        (
            "WF022@4",
            "expect: [Buy fresh milk]\ninput: [buy MILK]\nscreen: {}",
            "expect: [Buy fresh milk]\ninput: [milk]\nscreen: {}",
        ),
        (
            "WF022@4",
            "expect: [html]\ninput: [<html>]\nscreen: {}",
            "expect: [enter]\ninput: [<enter>]\nscreen: {}",
        ),
        (
            "WF023@4",
            "never: [Top  Secret]\nexpect: done\ninput: [top secret]\nscreen: {}",
            "never: [top secret]\nexpect: done\ninput: [top secret]",
        ),
        (
            "WF024@4",
            "never: [ERRORS]\nexpect: ['\"0 errors\"']",
            "never: [errors]\nexpect: [saved without errors]",
        ),
        (
            "WF013@4",
            "never: ['']\nexpect: done",
            "never: []\nexpect: done",
        ),
        (
            "WF010@4",
            "descripton: x\nexpect: done",
            "description: x\nexpect: done",
        ),
        (
            "WF010@4",
            "budget: {steps: 3}\nexpect: done",
            "budget: {}\nexpect: done",
        ),
        (
            "WF011@5",
            "expect: done\nexpect: more",
            "expect: [done, more]",
        ),
        (
            "WF015@4",
            "surface: android\nexpect: done",
            "surface: terminal\nexpect: done",
        ),
        (
            "WF013@4",
            "args: -n 3\nexpect: done",
            "args: [-n, 3]\nexpect: done",
        ),
        (
            "WF013@4",
            "input: [a: b]\nexpect: done",
            "input: ['a: b']\nexpect: done",
        ),
        (
            "WF013@4",
            "screen: {rows: 1001}\nexpect: done",
            "screen: {rows: 1000}\nexpect: done",
        ),
        (
            "WF013@4",
            "budget: {duration: 45}\nexpect: done",
            "budget: {duration: 45 s}\nexpect: done",
        ),
        (
            "WF013@4",
            "budget: {duration: 0s}\nexpect: done",
            "budget: {duration: 1d}\nexpect: done",
        ),
        (
            "WF013@4",
            "exit: 256\nexpect: done",
            "exit: 255\nexpect: done",
        ),
        (
            "WF013@4",
            "files: {../x: a}\nexpect: done",
            "files: {~/x/y: a}\nexpect: done",
        ),
        (
            "WF013@4",
            "cwd: ~/..\nexpect: done",
            "cwd: ..\nexpect: done",
        ),
        (
            "WF013@4",
            "inherit: TMUX\nexpect: done",
            "inherit: TERM\nexpect: done",
        ),
        (
            "WF013@4",
            "mask: '('\nexpect: done",
            "mask: '[(]'\nexpect: done",
        ),
        (
            "WF003@5",
            "input:\n- !ls\nexpect: done",
            "input:\n- '!ls'\nexpect: done",
        ),
    ] {
        assert_eq!(problems(parse(&with(refused))), wanted, "{refused}");
        assert_eq!(problems(parse(&with(accepted))), "", "{accepted}");
    }
}

#[test]
fn the_rest_of_the_file_is_left_alone_but_for_names_and_surfaces() {
    let beside = |rest: &str| parse(&(with("expect: done") + rest));
    for (wanted, rest) in [
        (
            "",
            "version: 7\nservices: {web: [1, {a: b}]}\nx: 1\nx: 2\n---\n",
        ),
        (
            "",
            "workflows:\n- {name: b, persona: owner}\n- {name: c, surface: ios}",
        ),
        ("", "terminal_workflows_version: 1"),
        ("WF007@5", "terminal_workflows_version: 2"),
        ("WF014@5", "- {name: a, command: app, expect: done}"),
        ("WF014@6", "workflows:\n- name: a"),
        ("WF015@6", "workflows:\n- {name: b, surface: android}"),
        ("WF015@6", "workflows:\n- {name: b, surface: terminal}"),
        ("WF012@5 WF012@5", "- {expect: done}"),
        ("WF011@5", "terminal_workflows: []"),
        ("WF003@6", "---\nmore: 1"),
    ] {
        assert_eq!(problems(beside(rest)), wanted, "{rest}");
    }
    let manifest = beside("workflows: [{name: b}]").unwrap();
    assert_eq!(
        manifest.select(&["b".into()]).unwrap_err().problems[0].code,
        "WF015"
    );
    for text in [
        "",
        "# nothing",
        "- a",
        "terminal_workflows: []",
        "terminal_workflow: [a]",
    ] {
        assert_eq!(problems(parse(text)), "WF008@1", "{text}");
    }
}

#[test]
fn scalars_stay_as_written_and_defaults_apply() {
    let workflow = first(parse(&with(
        "input: [y, no, 1, 010, 1.50, ~, null]\nexpect: done\nscreen: {}",
    )));
    let input: Vec<_> = workflow.input.iter().map(|it| it.as_str()).collect();
    assert_eq!(input, ["y", "no", "1", "010", "1.50", "~", "null"]);
    assert_eq!(
        (workflow.screen, workflow.budget),
        (Some((80, 24)), Duration::from_secs(30))
    );
    let workflow = first(parse(&with("expect: done\nbudget: {duration: 1m1.5s}")));
    assert_eq!(
        (workflow.screen, workflow.budget),
        (None, Duration::from_millis(61_500))
    );
}

#[test]
fn a_manifest_is_the_same_however_it_was_saved() {
    let clean =
        with("input: [\"é\", \"y\"]\nfiles:\n  a: |\n    one\n    two\nexpect: ['\"done\"']");
    let wanted = first(parse(&clean));
    let marked = format!("\u{feff}{clean}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let anchored = "base: &base\n  command: app # the program\n  name: b\nkeys: &keys [é, y]\n\
        terminal_workflows:\n- <<: *base\n  name: a\n  input: *keys\n  files: {a: \"one\\ntwo\\n\"}\n  expect: >\n    \"done\"";
    let saved: [Vec<u8>; 7] = [
        marked.clone().into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        anchored.into(),
    ];
    for bytes in saved {
        assert_eq!(first(load(&bytes)), wanted, "{}", bytes.escape_ascii());
    }
    assert_eq!(problems(load(b"a: 1\nb: caf\xe9\n")), "WF002@2");
    assert_eq!(problems(load((clean + "\0rest").as_bytes())), "WF002@10");
}

#[test]
fn the_limits_hold_at_their_edges() {
    let good = with("expect: done");
    let sized = |size: usize| format!("{good}#{}", "x".repeat(size - good.len() - 1));
    assert_eq!(problems(load(sized(4 << 20).as_bytes())), "");
    assert_eq!(problems(load(sized((4 << 20) + 1).as_bytes())), "WF004@1");

    let nested = |depth: usize| {
        parse(&format!(
            "{good}x: {}{}",
            "[".repeat(depth),
            "]".repeat(depth)
        ))
    };
    assert_eq!(
        [63, 64, 100_000].map(|depth| problems(nested(depth))),
        ["", "WF005@5", "WF005@5"]
    );

    let bomb = |levels: usize| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10));
        parse(&format!(
            "{good}a0: &a0 x\n{}",
            (1..=levels).map(level).collect::<String>()
        ))
    };
    assert_eq!(
        [5, 30].map(|levels| problems(bomb(levels))),
        ["", "WF006@11"]
    );
    assert_eq!(problems(parse(&format!("{good}x: &x [*x]"))), "WF006@5");
}

#[test]
fn no_mangling_of_a_manifest_panics() {
    let example = include_str!("../../../../examples/tui-test.yaml");
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut text: Vec<char> = example.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text[at] = random
                .choice("\n\t :-[]{}&*!|>'\"#<é~".chars().collect::<Vec<_>>())
                .unwrap();
        }
        if let Err(refusal) = parse(&String::from_iter(text)) {
            assert!(refusal.to_string().contains("help: "));
        }
    }
}

#[test]
fn the_schema_and_the_manual_have_every_key() {
    let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
    let properties = schema["definitions"]["workflow"]["properties"]
        .as_object()
        .unwrap();
    assert_eq!(properties.len(), KEYS.len());
    for key in KEYS {
        assert!(properties.contains_key(key), "{key}");
        assert!(
            include_str!("../../../../docs/reference/workflows.md")
                .contains(&format!("| `{key}` |")),
            "{key}"
        );
    }
}

#[test]
fn a_tag_is_not_dropped_from_a_workflow_and_is_left_alone_elsewhere() {
    let typing = |entry: &str| with(&format!("expect: done\ninput:\n- {entry}"));
    assert_eq!(problems(parse(&typing("!echo hello"))), "WF013@6");
    assert_eq!(problems(parse(&typing("'!echo hello'"))), "");
    assert_eq!(problems(parse(&typing("!!str 1"))), "");
    assert_eq!(
        problems(parse(&(typing("y") + "token: !secret name\n"))),
        ""
    );
}
