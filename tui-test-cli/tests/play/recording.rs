//! `tui-test record`, and `drive save`: what is written, and what is not.

use tui_test::{Terminal, tui_scenario};

use crate::support::{desk, drive, drive_all, exits, sh};

pub fn record(term: &mut Terminal, rest: &str) {
    term.sandbox().write(
        "record",
        format!("clear; tui-test record {rest}; echo ended=$?"),
    );
    term.submit_line("sh record");
    term.wait_gone("sh record");
}

/// Records a shell script, until it says "ready".
fn record_script(term: &mut Terminal, file: &str, script: &str) {
    term.sandbox().write("app.sh", script);
    record(term, &format!("-o {file} --copy app.sh -- sh app.sh"));
    term.wait_for("ready");
}

#[track_caller]
pub fn has(term: &Terminal, file: &str, parts: &[&str]) -> String {
    let text = term.sandbox().read(file);
    for part in parts {
        assert!(text.contains(part), "wanted {part:?} in:\n{text}");
    }
    text
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn text_that_differs_in_a_second_run_is_no_marker(term: &mut Terminal) {
    // Letters only: text that ends like a duration, such as `7d`, is no marker for another reason.
    let random = "od -An -N8 -tx8 /dev/urandom | tr 0-9 g-p";
    record_script(
        term,
        "flow.rs",
        &format!("echo ready; read x; {random}; read x; echo steady; {random}; read x; exit 4"),
    );
    term.press("enter").until(tui_test::regex("[a-p]{16}"));
    term.press("f12");
    term.press("enter").until("steady");
    term.press("enter");
    term.wait_for("ended=0");
    term.wait_for(
        "no reliable marker for step 1, press(\"enter\"): the new text differed in another run",
    );
    term.wait_for("step 2, snapshot(\"screen_1\"), differed in another run");
    let steps = "    term.wait_for(\"ready\");
    // No marker: the new text differed in another run.
    term.press(\"enter\");
    term.settle();
    term.snapshot(\"screen_1\");
    term.press(\"enter\").until(\"steady\");
    term.press(\"enter\");
    assert_eq!(term.wait_exit().code(), Some(4));
";
    has(term, "flow.rs", &[steps, "size = \"120x20\""]);
    assert_eq!(term.screen().modes(), Default::default());
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn the_wait_is_for_what_a_slow_program_draws_last(term: &mut Terminal) {
    record_script(
        term,
        "flow.rs",
        "echo ready; read x; echo working on it; sleep .3; echo ok; read x",
    );
    term.press("enter").until("ok");
    term.press("ctrl+\\");
    term.wait_for("ended=0");
    has(
        term,
        "flow.rs",
        &["term.press(\"enter\").until(\"ok\");\n}"],
    );
}

const LOGIN: &str = "stty -echo; printf 'ready '; read word; stty echo; echo; echo $word-ish, length ${#word}; read x";

#[tui_scenario(fixture = desk, size = "120x20")]
fn a_password_is_left_out(term: &mut Terminal) {
    record_script(term, "flow.rs", LOGIN);
    term.keys("hunter3<backspace>2<enter>").until("length 7");
    term.press("enter");
    term.wait_for("ended=0");
    let text = has(
        term,
        "flow.rs",
        &[
            "term.type_secret(&secret(\"TUI_TEST_SECRET_1\"));\n    term.press(\"enter\").until(\"length",
        ],
    );
    assert!(!(text + &term.screen().text()).contains("hunt"));

    drive_all(
        term,
        &[
            "start --copy app.sh -- sh app.sh",
            "wait ready",
            "keys 'hunter2<enter>' --until 'length 7'",
            "save saved.rs",
        ],
    );
    assert!(!has(term, "saved.rs", &["TUI_TEST_SECRET_1"]).contains("hunt"));
    drive(term, "save saved.yaml").passed(&["TUI_TEST_SECRET_1"]);
    assert!(!has(term, "saved.yaml", &["TUI_TEST_SECRET_1"]).contains("hunt"));
    let run = |word| {
        sh(
            term.sandbox(),
            &format!("TUI_TEST_SECRET_1={word} tui-test run saved.yaml"),
        )
    };
    run("hunter2").passed(&[]);
    run("").failed(&["TUI_TEST_SECRET_1"]);
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn a_file_is_never_overwritten_unasked(term: &mut Terminal) {
    term.sandbox().write("mine.rs", "mine");
    exits(
        sh(term.sandbox(), "tui-test record -o mine.rs -- cat"),
        2,
        &["--force"],
    );
    exits(
        sh(term.sandbox(), "tui-test record -o new.rs -- cat"),
        2,
        &["must be a terminal"],
    );
    drive(term, "start -- cat").passed(&[]);
    exits(drive(term, "save mine.rs"), 2, &["--force"]);
    exits(drive(term, "screen --png mine.rs"), 2, &["not a PNG"]);
    drive_all(term, &["screen --png shot.png"; 2]);
    assert_eq!(term.sandbox().read("mine.rs"), "mine");
    drive(term, "save mine.rs --force").passed(&[]);
    has(term, "mine.rs", &["command = [\"cat\"]"]);

    // Nor one that appears meanwhile, and nor is the recording lost.
    record_script(term, "late.rs", "echo ready; read x");
    term.sandbox().write("late.rs", "mine");
    term.press("enter");
    term.wait_for("ended=1");
    assert_eq!(term.sandbox().read("late.rs"), "mine");
    has(term, "late_2.rs", &["term.press(\"enter\")"]);
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn a_recording_that_fails_its_replay_says_so(term: &mut Terminal) {
    let once = term.sandbox().path("once");
    record_script(
        term,
        "flow.rs",
        &format!("echo ready; read x; mkdir {} 2>&-", once.display()),
    );
    term.press("enter");
    term.wait_for("ended=1");
    term.wait_for("the replay failed: sh exited with status 1");
    has(term, "flow.rs", &["Some(0)"]);
}

#[tui_scenario(fixture = desk, size = "120x30", requires = ["vim"])]
fn a_manifest_passes_as_written_and_can_fail(term: &mut Terminal) {
    term.sandbox().write("notes.txt", "it's \"old\"\n\t# yes\n");
    drive_all(
        term,
        &[
            "start --size 80x24 --copy notes.txt -- vim notes.txt",
            "wait '# yes'",
            "keys o --until INSERT",
            "type 'hello <tab>'",
            "wait 'hello <tab>'",
            "keys '<esc>:w<enter>' --until written",
        ],
    );
    assert_eq!(drive(term, "save saved.yaml").passed(&[]).text, "");
    has(
        term,
        "saved.yaml",
        &["terminal_scenarios:", "- wait: 'hello <tab>'"],
    );
    record(
        term,
        "-o recorded.yaml --size 80x24 --copy notes.txt -- vim notes.txt",
    );
    term.wait_for("# yes");
    term.press("o").until("INSERT");
    term.keys("hello<esc>:wq<enter>");
    term.wait_for("ended=0");
    has(term, "recorded.yaml", &["INSERT", "exit: 0"]);
    for file in ["saved.yaml", "recorded.yaml"] {
        sh(term.sandbox(), &format!("tui-test run {file}")).passed(&[]);
        let broken = term
            .sandbox()
            .read(file)
            .replace("- keys: 'o'\n", "- keys: ':q<enter>'\n");
        term.sandbox().write("broken.yaml", broken);
        sh(term.sandbox(), "tui-test run broken.yaml").failed(&[]);
    }
    drive_all(term, &["stop", "start -- cat", "type a"]);
    exits(drive(term, "save more.yaml"), 2, &["needs a check"]);
}

#[tui_scenario(fixture = desk)]
fn a_password_that_is_typed_again_is_left_out_too(term: &mut Terminal) {
    let twice = "stty -echo; printf 'ready '; read a; read b; echo length ${#a}+${#b}; read x";
    term.sandbox().write("app.sh", twice);
    drive_all(
        term,
        &[
            "start --copy app.sh -- sh app.sh",
            "wait ready",
            "keys '<ctrl+u>hunter2<enter>hunter2<enter>' --until 'length 7+7'",
            "save saved.rs",
        ],
    );
    assert!(!has(term, "saved.rs", &["TUI_TEST_SECRET_2"]).contains("hunt"));
}

/// Like a Textual form, it hides the cursor, and shows both of its fields from the start.
const FORM: &str = r"stty -echo -icanon; printf '\033[?25lName:\nPassword:'
read name; printf '\033[1;7H%s' $name; read word; printf '\033[2;11H%s\nready' $word; read x";

#[tui_scenario(fixture = desk)]
fn the_name_above_a_password_is_kept(term: &mut Terminal) {
    term.sandbox().write("app.sh", FORM);
    drive_all(
        term,
        &[
            "start --copy app.sh -- sh app.sh",
            "keys 'Ada<enter>'",
            "keys 'hunter2<enter>' --until ready",
            "save saved.yaml",
        ],
    );
    assert!(!has(term, "saved.yaml", &["Ada<enter>", "TUI_TEST_SECRET_1"]).contains("hunt"));
}

#[tui_scenario(fixture = desk)]
fn snapshots_that_would_share_a_file_are_numbered(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start -- cat",
            "step 'snapshot: a b' 'snapshot: A_b' 'snapshot: failure'",
        ],
    );
    for file in ["saved.rs", "saved.yaml"] {
        drive(term, &format!("save {file}")).passed(&["saved as `A_b_2`"]);
        assert!(!has(term, file, &["a b", "A_b_2", "failure_2"]).contains("a b_"));
    }
}

#[tui_scenario(fixture = desk)]
fn a_saved_refute_settles_as_the_command_did(term: &mut Terminal) {
    drive_all(term, &["start -- cat", "refute error", "save saved.rs"]);
    has(term, "saved.rs", &["term.assert(gone(\"error\"));"]);
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn the_masks_of_a_password_are_no_marker(term: &mut Terminal) {
    let masks = "stty raw -echo; printf 'ready Password: '; head -c 7 >/dev/null; printf '*******'; exec cat";
    record_script(term, "flow.rs", masks);
    term.type_text("hunter2").until("*******");
    term.press("ctrl+\\");
    term.wait_for("ended=0");
    assert!(!has(term, "flow.rs", &["TUI_TEST_SECRET_1"]).contains("**"));
}

/// Enough of the built-in profile's screen to boot, and to attach.
const FACTORY: &str = r"stty -echo -icanon
printf ' Agent Factory\n ▼ Sessions (1)\n ▾ one ●\033[30Hn new · D kill · q quit'
head -c 1 >/dev/null
printf '\033[2J\033[H$ '
exec cat";

#[tui_scenario(fixture = desk)]
fn a_relaunch_is_saved_only_in_a_mode_that_has_one(term: &mut Terminal) {
    term.sandbox().write("app.sh", FACTORY);
    drive_all(
        term,
        &[
            "start --profile agent-factory --copy app.sh:repo/app.sh -- sh app.sh",
            "relaunch",
            "call attach",
            "relaunch",
            "wait Sessions",
        ],
    );
    drive(term, "save saved.rs").passed(&["left out the relaunch in Attached<AgentFactory>"]);
    let steps = "{\n    app.relaunch();\n    let _app = app.attach();\n}";
    has(term, "saved.rs", &[steps]);
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn an_end_by_a_signal_is_named_and_checked(term: &mut Terminal) {
    record_script(term, "flow.rs", "echo ready; read x; kill $$");
    term.press("enter");
    term.wait_for("ended=0");
    term.wait_for("a signal ended the program");
    has(
        term,
        "flow.rs",
        &["assert_eq!(term.wait_exit().code(), None)"],
    );
}
