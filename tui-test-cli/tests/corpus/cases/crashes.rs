//! A crash fails the test, unless the test asked for that exit or waited for the report.

use super::{ENTER, READY};
use crate::case::Front::{Drive, Rust};
use crate::case::Step::*;
use crate::case::Want::Text;
use crate::case::{Case, Step, case};
use crate::program::{Program, file, installed, sh};

const SAVES: [Step; 4] = [READY, ENTER, Until(Text("Saved")), End("Saved")];

/// What each program's save fails with.
const MESSAGE: &str = "the journal has no room for another entry";

pub fn cases() -> Vec<Case> {
    let groups = [
        signals(),
        exits(),
        quotations(),
        panics(),
        hangs(),
        reports(),
    ];
    groups.into_iter().flatten().collect()
}

fn saves_and(then: &str) -> Program {
    sh(format!("echo ready; read x; echo Saved; {then}"))
}

fn signals() -> Vec<Case> {
    let segfaults = || sh("echo ready; kill -SEGV $$");
    let traps = |signal, action| {
        sh(format!(
            "trap '{action}' {signal}; echo ready; while :; do read x; done"
        ))
    };
    let interrupts = [READY, Keys("<ctrl-c>"), End("ready")];
    let mut cases = vec![
        case("segfault_wait", sh("echo ready"), &[READY]).broken_program(segfaults(), "SIGSEGV"),
        case(
            "segfault_assert",
            sh("echo ready; read x"),
            &[Assert("ready")],
        )
        .broken_program(segfaults(), "SIGSEGV"),
        case("segfault_asked_for", segfaults(), &[Exit(None)]).broken_steps(&[READY], "SIGSEGV"),
        case(
            "segfault_in_c",
            file("keys.c"),
            &[READY, Keys("a"), Until(Text("got a")), End("got a")],
        )
        .broken_program(file("keys.c segfault"), "SIGSEGV"),
        case(
            "before_relaunch",
            saves_and("exit"),
            &[&SAVES[..3], &[Relaunch, READY]].concat(),
        )
        .broken_program(saves_and("kill -SEGV $$"), "SIGSEGV"),
        case("own_signal", sh("echo ready; read x"), &[READY, Terminate])
            .broken_program(traps("TERM", "kill -ABRT $$"), "SIGABRT"),
        case("own_ctrl_c", sh("echo ready; read x"), &interrupts)
            .broken_program(traps("INT", "kill -SEGV $$"), "SIGSEGV"),
        case(
            "own_ctrl_c_status_130",
            traps("INT", "exit 130"),
            &interrupts,
        )
        .broken_program(traps("INT", "exit 101"), "101"),
        case(
            "own_ctrl_c_in_python",
            file("app.py"),
            &[READY, Keys("<ctrl-c>"), End("KeyboardInterrupt")],
        )
        .broken_program(file("app.py broken"), MESSAGE)
        .broken_steps(&SAVES, MESSAGE),
    ];
    for signal in [
        "SIGABRT", "SIGHUP", "SIGINT", "SIGKILL", "SIGPIPE", "SIGTERM", "SIGUSR1",
    ] {
        let dies = saves_and(&format!("kill -{} $$", &signal[3..]));
        let name = signal.to_lowercase();
        cases.push(case(name, saves_and("exit"), &SAVES).broken_program(dies, signal));
    }
    cases
}

fn exits() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, program) in [
        ("rust_panic", "app.rs"),
        ("python_traceback", "app.py"),
        ("go_panic", "app.go"),
        ("node_exception", "app.js"),
        ("node_rejection", "app.js rejects"),
        ("java_exception", "App.java"),
    ] {
        cases.push(case(name, file(program), &SAVES).broken(MESSAGE));
    }
    let asks_for = |code| [READY, ENTER, Exit(Some(code))];
    let in_a_repl = |mistake, print, last| {
        let prompt = Wait(Text("> "));
        [
            prompt,
            Submit(mistake),
            Submit(print),
            Until(Text("42042")),
            Submit(last),
            End("42042"),
        ]
    };
    cases.extend([
        case("status_101", saves_and("exit 1"), &SAVES)
            .broken_program(saves_and("exit 101"), "status 101"),
        // In a workflow the program is often behind a script, which turns the signal into this.
        case("status_139", saves_and("exit 3"), &SAVES)
            .broken_program(saves_and("exit 139"), "status 139")
            .not_in(Rust)
            .not_in(Drive),
        case(
            "status_101_asked_for",
            file("app.rs broken"),
            &asks_for(101),
        )
        .broken_steps(&SAVES, MESSAGE),
        case("traceback_asked_for", file("app.py broken"), &asks_for(1))
            .broken_steps(&SAVES, MESSAGE),
        case(
            "traceback_waited_for",
            file("app.py broken"),
            &[READY, ENTER, Until(Text("ValueError: the journal"))],
        )
        .broken_steps(&SAVES, MESSAGE),
        case("usage_error", file("app.py usage"), &SAVES)
            .broken_program(file("app.py broken"), MESSAGE),
        case(
            "usage_error_that_says_panic",
            saves_and("echo 'usage: app [--on-panic: abort]'; exit 2"),
            &SAVES,
        )
        .broken_program(file("app.go broken"), MESSAGE),
        case(
            "python_quotes_the_source",
            file("app.py quotes"),
            &SAVES[..3],
        )
        .broken("NameError"),
        case("node_quotes_the_source", file("app.js quotes"), &SAVES[..3]).broken("ReferenceError"),
        case(
            "python_repl",
            installed("python3", &["-q"]),
            &in_a_repl("1 / 0", "6006 * 7", "exit(1)"),
        )
        .broken_steps(
            &in_a_repl("1 / 0", "6006 * 7", "import os; os.abort()"),
            "SIGABRT",
        ),
        case(
            "node_repl",
            installed("node", &[]),
            &in_a_repl("null.x", "console.log(6006 * 7)", "process.exit(0)"),
        )
        .broken_steps(
            &in_a_repl(
                "null.x",
                "console.log(6006 * 7)",
                "process.kill(process.pid, 9)",
            ),
            "SIGKILL",
        ),
    ]);
    cases
}

/// A wait that the report, or what follows it, happens to meet has not asked for the crash.
fn quotations() -> Vec<Case> {
    let python = |code| installed("python3", &["-c", code]);
    let node = |code| installed("node", &["-e", code]);
    let interrupts = [READY, Keys("<ctrl-c>"), Until(Text("Bye")), End("Bye")];
    vec![
        case("rust_assertion", file("app.rs asserts"), &SAVES).broken("assertion failed"),
        case("python_frame", file("app.py frame"), &SAVES).broken(MESSAGE),
        case("printed_after_the_traceback", file("app.py atexit"), &SAVES).broken(MESSAGE),
        case("python_thread_quotes", file("app.py quotes thread"), &SAVES[..3])
            .broken("traceback")
            .runs_out(),
        case("name_of_the_thread", file("app.rs broken"), &[READY, ENTER, Until(Text("thread 'main'"))])
            .broken_steps(&[READY, ENTER, Until(Text("main"))], MESSAGE),
        case("key_after_the_traceback", file("app.py pauses"), &[READY, ENTER, Until(Text("Saved")), ENTER, End("Saved")]).broken(MESSAGE),
        case("very_long_message", file("app.py long"), &SAVES).broken("ValueError"),
        case(
            "crash_in_the_handler_of_ctrl_c",
            python("try: input('ready')\nexcept KeyboardInterrupt: print('By' + 'e'); raise"),
            &interrupts,
        )
        .broken_program(
            python("try: input('ready')\nexcept KeyboardInterrupt: print('By' + 'e'); clean()"),
            "NameError",
        ),
        case(
            "node_without_a_caret",
            node("console.log('ready'); process.stdin.once('data', () => console.log('Saved'))"),
            &SAVES,
        )
        .broken_program(
            node("console.log('ready'); process.stdin.once('data', () => { console.log('Saved'); JSON.parse('') })"),
            "SyntaxError",
        ),
    ]
}

fn panics() -> Vec<Case> {
    let thread = || file("app.rs thread broken");
    let log = "cat >log <<EOF\n\
               thread 'main' panicked at src/main.rs:2:5:\nold news\n\
               thread 'worker' (4242) panicked at src/main.rs:9:5:\nold news\n\
               note: run with \\`RUST_BACKTRACE=1\\` environment variable to display a backtrace\n\
               Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nValueError: old\n\
               the end\nEOF\n";
    let displays = |name, tool, command: &str, steps: &[Step]| {
        let program = sh(format!("{log}{command}")).needs(tool);
        case(name, program, &[&[Size(100, 14)], steps].concat())
            .broken_program(thread(), MESSAGE)
            .broken_steps(&SAVES, MESSAGE)
    };
    let shown = [Wait(Text("the end")), End("the end")];
    vec![
        case("thread_panic", file("app.rs thread"), &SAVES).broken(MESSAGE),
        case(
            "thread_with_a_quote_in_its_name",
            file("app.rs thread named"),
            &SAVES,
        )
        .broken(MESSAGE),
        case(
            "thread_panic_behind_a_script",
            file("app.rs thread quits").behind_a_script(),
            &SAVES,
        )
        .broken(MESSAGE),
        case("task_panic", file("app.rs task"), &SAVES).broken(MESSAGE),
        case(
            "thread_panic_allowed",
            thread(),
            &[&[AllowPanics], &SAVES[..]].concat(),
        )
        .broken_steps(&SAVES, MESSAGE),
        case(
            "allowing_panics_allows_no_signal",
            saves_and("read x"),
            &[&[AllowPanics], &SAVES[..]].concat(),
        )
        .broken_program(saves_and("kill -ABRT $$"), "SIGABRT"),
        case(
            "thread_panic_waited_for",
            thread(),
            &[READY, ENTER, Until(Text("panicked at")), End("Saved")],
        )
        .broken_steps(&SAVES, MESSAGE),
        displays("panic_in_a_pager", "less", "exec less log", &shown),
        displays(
            "traceback_in_a_pager_that_fails",
            "less",
            "less log; exit 1",
            &[Wait(Text("the end")), Keys("q"), Settle],
        )
        .not_in(Drive),
        displays("panic_in_an_editor", "vim", "exec vim --clean log", &shown),
        displays(
            "panic_in_a_shell",
            "bash",
            "PS1='ready$ ' exec bash --norc",
            &[
                READY,
                Submit("cat log"),
                Until(Text("the end")),
                End("the end"),
            ],
        ),
    ]
}

fn hangs() -> Vec<Case> {
    let steps = [
        READY,
        Keys("a"),
        Until(Text("got a")),
        Keys("b"),
        End("got a"),
    ];
    let hang = |(how, sound)| {
        case(format!("hung_in_a_{how}"), file(sound), &steps)
            .broken_program(
                file("keys.c").arg(how),
                "unread|not read|never read|keys unsent",
            )
            .runs_out()
    };
    [
        ("deadlock", "keys.c"),
        ("sleep", "keys.c slow"),
        ("spin", "keys.c"),
    ]
    .map(hang)
    .into()
}

/// The whole message is quoted, whatever the screen has left of it.
fn reports() -> Vec<Case> {
    let tiny = [Size(5, 3), READY, ENTER, Wait(Text("Saved")), End("Saved")];
    let last_line = "second line of the message";
    let backtrace = HostEnv("RUST_BACKTRACE", "1");
    let tells = sh("echo \"ready [$RUST_BACKTRACE]\"; read x");
    vec![
        case("report_at_5x3_python", file("app.py"), &tiny).broken(MESSAGE),
        case("report_at_5x3_go", file("app.go"), &tiny).broken(MESSAGE),
        case("report_at_5x3_rust", file("app.rs"), &tiny).broken(last_line),
        case("report_after_a_clear", file("app.rs clears"), &SAVES).broken(last_line),
        case(
            "report_of_a_thread_after_a_clear",
            file("app.rs clears thread"),
            &SAVES,
        )
        .broken(MESSAGE),
        case(
            "backtrace",
            file("app.rs"),
            &[&[backtrace], &SAVES[..]].concat(),
        )
        .broken("app::write_out"),
        case(
            "backtrace_keeps_a_snapshot",
            tells,
            &[backtrace, READY, Snapshot("ready []")],
        )
        .broken_steps(&[backtrace, READY, Snapshot("ready [1]")], "snapshot")
        .not_in(Drive),
    ]
}
