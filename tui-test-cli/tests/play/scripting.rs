//! What a script or a coding agent relies on: JSON, the program's end, secrets and the manuals.

use serde_json::{Value, json};
use tui_test::{App, Fixture, Terminal, tui_scenario};

use crate::recording::has;
use crate::support::{about, desk, drive, drive_all, exits, sh};

const MANUAL: &str = include_str!("../../../docs/how-to/drive.md");
const REFERENCE: &str = include_str!("../../../docs/reference/drive.md");

/// What a command prints with `--json`, which must be one object, and come with this exit status.
#[track_caller]
fn reply(term: &Terminal, status: i32, rest: &str) -> Value {
    let ran = drive(term, &format!("--json {rest} 2>/dev/null"));
    assert_eq!(ran.code, Some(status), "{rest}: {}", ran.text);
    let reply: Value = serde_json::from_str(&ran.text).expect(&ran.text);
    assert_eq!(
        (&reply["version"], reply["error"].is_object()),
        (&json!(1), status != 0),
        "{reply}"
    );
    reply
}

fn life(reply: &Value) -> Value {
    json!([reply["running"], reply["exit_code"], reply["signal"]])
}

/// The first block of code in that language.
fn block<'a>(page: &'a str, language: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[tui_scenario(fixture = desk)]
fn every_command_answers_in_json(term: &mut Terminal) {
    let started = reply(term, 0, "start --size 40x6 --env 'PS1=in> ' -- sh");
    assert_eq!(
        (&started["lines"][0], life(&started)),
        (&json!("in>"), json!([true, null, null]))
    );
    let red = r#"submit 'printf "\033[31mn=%s\033[m\n" 42'"#;
    assert_eq!(
        reply(term, 0, &format!("{red} --styles"))["styles"][0]["text"],
        "n=42"
    );
    for line in [
        "type a",
        "paste b",
        "keys '<ctrl+u>'",
        "resize 41x6",
        "wait n=42",
        "assert n=42",
        "refute n=43",
        "orphans",
        "step settle",
        "screen",
    ] {
        let reply = reply(term, 0, line);
        assert_eq!(
            (&reply["lines"][1], reply.get("styles")),
            (&json!("n=42"), None),
            "{line}"
        );
    }
    for (line, field) in [
        ("list", "drives"),
        ("ps", "output"),
        ("guide", "output"),
        ("call", "output"),
        ("screen --png a.png", "version"),
        ("save a.yaml", "version"),
    ] {
        let reply = reply(term, 0, line);
        assert!(
            reply.get(field).is_some() && reply.get("lines").is_none(),
            "{line}: {reply}"
        );
    }
    assert_eq!(drive(term, "type c").text, "");
    drive(term, "type d --screen").passed(&["n=42\nin> cd\n"]);
    drive(term, "screen --styles").passed(&["style 1:0 ", "\"n=42\""]);

    for (line, status, kind, has_screen) in [
        ("wait n=43 --timeout 20ms", 1, "timeout", true),
        ("keys '<ctrl+u>' --until n=42", 1, "refused", true),
        ("step 'mode: { raw: true }'", 1, "forbidden", true),
        ("wait --regex '('", 2, "invalid", false),
        ("keys --no-such-flag", 2, "invalid", false),
        ("save a.yaml", 2, "invalid", false),
        ("attach", 2, "invalid", false),
        ("screen --name other", 1, "failed", false),
        ("start -- sh", 1, "failed", false),
        ("submit 'exit 3' --until more", 1, "crashed", true),
    ] {
        let reply = reply(term, status, line);
        assert_eq!(
            (&reply["error"]["kind"], reply["lines"].is_array()),
            (&json!(kind), has_screen),
            "{line}: {reply}"
        );
    }
    reply(term, 0, "stop");
}

#[tui_scenario(fixture = desk)]
fn a_program_that_has_ended_is_not_running(term: &mut Terminal) {
    let pipe = term.sandbox().path("pipe");
    sh(term.sandbox(), "mkfifo pipe").passed(&[]);
    let start = format!("start -- sh -c 'read x <{}; exit 3'", pipe.display());
    assert_eq!(reply(term, 0, &start).get("notes"), None);
    assert_eq!(life(&about(term.sandbox())), json!([true, null, null]));
    exits(drive(term, "exit --timeout 20ms"), 1, &["to exit"]);
    // It ends between commands.
    sh(term.sandbox(), "echo >pipe").passed(&[]);
    term.wait_sandbox("its end", |it| life(&about(it)) == json!([false, 3, null]));
    drive(term, "exit").passed(&["status 3"]);
    exits(drive(term, "exit 0"), 1, &["with status 0"]);
    drive_all(term, &["exit 3", "stop", "start -- cat"]);
    let ended = reply(term, 0, "step 'signal: terminate' 'exit: signal'");
    assert_eq!(life(&ended), json!([false, null, 15]));
    drive(term, "start --name dead -- sh -c 'exit 4'").passed(&["status 4 at once"]);
}

#[tui_scenario(fixture = desk)]
fn no_step_is_played_if_one_is_wrong(term: &mut Terminal) {
    drive(term, "start -- cat").passed(&[]);
    exits(drive(term, "step 'until: x'"), 2, &["follows none"]);
    for (wrong, message) in [
        ("'wiat: x'", "`wait`"),
        ("'keys: <entr>'", "<enter>"),
        ("'secret: { env: UNSET }'", "not set"),
    ] {
        exits(
            drive(term, &format!("step 'type: early' {wrong}")),
            2,
            &[message],
        );
    }
    assert_eq!(drive(term, "screen").text, "");
    drive(
        term,
        "step 'type: early' '[press: enter, wait: early]' --screen",
    )
    .passed(&["early\nearly"]);
}

#[tui_scenario(fixture = desk)]
fn what_a_scenario_would_fail_for_is_told(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start -- sh",
            "step 'never: n=42'",
            "submit 'echo n=$((6*6))' --until n=36",
        ],
    );
    assert_eq!(drive(term, "save good.yaml").text, "");
    exits(drive(term, "select absent --timeout 50ms"), 1, &[]);
    drive(term, "save keys.yaml").passed(&["may have sent keys"]);
    let in_no_box = "step 'wait: { gone: { text: x, within: { box: Typo } } }'";
    exits(drive(term, in_no_box), 1, &["no screen ever had"]);
    drive(term, "step 'never: { text: x, within: { box: Typo } }'").passed(&[]);
    drive(term, "save region.yaml").passed(&["may fail", "no screen ever had"]);
    drive(term, "keys '<ctrl+u>'").passed(&[]);
    let forbidden = reply(term, 1, "submit 'echo n=$((6*7))'");
    assert_eq!(forbidden["error"]["kind"], "forbidden");
}

#[tui_scenario(fixture = desk)]
fn a_secret_is_never_printed_or_saved(term: &mut Terminal) {
    let with = |value: &str, rest: &str| {
        let ran = sh(
            term.sandbox(),
            &format!("export PW={value}; tui-test drive {rest}"),
        );
        ran.without("Zq7x");
        ran
    };
    let secretly = |rest: &str| with("Zq7xK9w", rest);
    let app = r#"read w; printf '\033]2;%s\007got %s: %s\n' $w ${#w} $w; sh -c 'read x; :' $w"#;
    term.sandbox().write("app.sh", app);
    secretly("start --copy app.sh -- sh app.sh").passed(&[]);
    secretly("secret PW --json").passed(&["•••••••"]);
    secretly("keys '<enter>' --until 'got 7' --json --styles").passed(&[]);
    secretly("ps").passed(&["•••••••"]);
    secretly("wait absent --timeout 20ms --json").failed(&["•••••••"]);
    secretly("step 'assert: { secret: { env: PW } }'").passed(&[]);
    secretly("step 'assert: { gone: { secret: { env: PW } } }'").failed(&[]);
    for mistake in [
        "secret $PW",
        "step \"secret: $PW\"",
        "refute x$PW",
        "type $PW",
    ] {
        exits(secretly(&format!("{mistake} --json")), 2, &[]);
    }
    // Sought with the value that the drive started with, it would be gone for another reason.
    exits(
        with("other", "step 'never: { secret: { env: PW } }'"),
        2,
        &["before `drive start`"],
    );
    secretly("save a.yaml && tui-test drive save a.rs && cat a.yaml a.rs")
        .passed(&["secret: { env: 'PW' }", "fx.secret(&secret(\"PW\"))"]);
    secretly("stop && tui-test run a.yaml").passed(&[]);

    secretly("start --env TOKEN=$PW -- cat && tui-test drive secret PW").passed(&[]);
    exits(
        secretly("save b.rs"),
        2,
        &["`drive start` has the value of PW"],
    );
}

#[tui_scenario(fixture = desk, requires = ["fzf"])]
fn pipes_are_given_and_saved(term: &mut Terminal) {
    term.sandbox().write("fruit", "fig\nplum\n");
    drive_all(
        term,
        &[
            "start --stdin fruit --capture-stdout -- fzf",
            "wait 2/2",
            "keys 'pl' --until 1/2",
            "keys '<enter>'",
            "exit 0",
            "step 'stdout: plum'",
        ],
    );
    exits(drive(term, "step 'stdout: fig'"), 1, &["plum"]);
    drive_all(term, &["save a.yaml", "stop"]);
    sh(term.sandbox(), "tui-test run a.yaml").passed(&[]);
    sh(
        term.sandbox(),
        "sed s/plum..\\\"/plot\\\"/ a.yaml >b.yaml; tui-test run b.yaml",
    )
    .failed(&["plot"]);

    term.sandbox().write("bytes", b"\xff");
    drive_all(
        term,
        &["start --stdin bytes -- od -An -tx1", "wait ff", "save b.rs"],
    );
    has(term, "b.rs", &[r#"fx.stdin(b"\xff")"#]);
    exits(drive(term, "save c.yaml"), 2, &["not UTF-8"]);
    exits(drive(term, "step 'stdout: ff'"), 1, &["not captured"]);
    exits(
        drive(term, "start --name x --stdin absent -- cat"),
        2,
        &["failed to read"],
    );
    exits(
        drive(term, "start --name x --stdin /dev/zero -- cat"),
        2,
        &["1 MiB"],
    );
}

#[tui_scenario(fixture = desk)]
fn the_emulation_and_the_theme_are_given_and_saved(term: &mut Terminal) {
    let start = "start --emulation 16-color --theme light -- sh -c 'echo $TERM'";
    drive_all(
        term,
        &[
            start,
            "assert xterm-16color",
            "save a.yaml",
            "save a.rs",
            "stop",
        ],
    );
    has(term, "a.yaml", &["emulation: 16-color", "theme: light"]);
    has(
        term,
        "a.rs",
        &[
            "fx.emulation(tui_test::Emulation::Color16);",
            "fx.theme(tui_test::Theme::Light);",
        ],
    );
    sh(term.sandbox(), "tui-test run a.yaml").passed(&[]);
    let with = |name| format!("sed 's/: 16-color/: {name}/' a.yaml >b.yaml; tui-test run b.yaml");
    sh(term.sandbox(), &with("modern")).failed(&["xterm-256color"]);
    sh(term.sandbox(), &with("vt52")).failed(&["b.yaml:5:", "is not an emulation"]);
    exits(
        drive(term, "start --theme blue -- cat"),
        2,
        &["write `dark` or `light`"],
    );
}

#[cfg(target_os = "linux")]
#[tui_scenario(fixture = desk, requires = ["bwrap"])]
fn confinement_is_given_and_saved(term: &mut Terminal) {
    let (outside, sandbox) = (term.sandbox().path("outside"), term.sandbox());
    let app = format!("sh -c 'touch {}; echo tried'", outside.display());
    drive(term, &format!("start --confine -- {app}")).passed(&[]);
    drive_all(term, &["wait tried", "save a.yaml", "save a.rs", "stop"]);
    has(term, "a.rs", &["fx.confine();"]);
    sh(sandbox, "tui-test run a.yaml").passed(&[]);
    assert!(!outside.exists());
    drive_all(term, &[&format!("start -- {app}"), "wait tried"]);
    assert!(outside.exists());
}

#[tui_scenario(fixture = desk)]
fn the_guide_and_the_manual_lead_to_a_test_that_can_fail(term: &mut Terminal) {
    let guide = drive(term, "guide").text;
    for page in [&guide, MANUAL] {
        term.sandbox().write("loop.sh", block(page, "sh"));
        sh(term.sandbox(), "sh -e loop.sh").passed(&["1 passed"]);
        let broken = "sed 's/Hello, $n/Bye, $n/' greets.yaml >broken.yaml; rm greets.yaml";
        sh(
            term.sandbox(),
            &format!("{broken}; tui-test run broken.yaml"),
        )
        .failed(&["Bye, Ada!"]);
    }
    let help = drive(term, "--help").text;
    let (_, commands) = help.split_once("Commands:\n").unwrap();
    for line in commands.lines().take_while(|it| !it.starts_with("  help")) {
        let command = line.split_whitespace().next().unwrap();
        assert!(
            REFERENCE.contains(&format!("`{command}")),
            "docs/reference/drive.md lacks {command}"
        );
    }
}

/// A desk with the libraries that `scripts/tools` installs.
struct Python(Terminal);

impl App for Python {
    fn fixture(fx: &mut Fixture) {
        desk(fx);
        fx.env_inherit("PYTHONPATH");
    }

    fn unavailable() -> Option<String> {
        tui_test_suite::without_libraries()
    }

    fn ready(term: Terminal) -> Self {
        Self(term)
    }
}

#[tui_scenario(requires = ["python3"])]
fn the_pytest_wrapper_passes_and_fails(Python(term): Python) {
    let tests = block(MANUAL, "python");
    let (_, test) = tests.split_once("def test_greets").unwrap();
    let broken = test.replace("Hello, $n", "Bye, $n");
    term.sandbox()
        .write("test_app.py", format!("{tests}\n\ndef test_broken{broken}"));
    sh(term.sandbox(), "python3 -m pytest -q").failed(&[
        "FAILED test_app.py::test_broken",
        "Bye, Ada!",
        "1 failed, 1 passed",
    ]);
    assert_eq!(reply(&term, 0, "list")["drives"], json!([]));
}
