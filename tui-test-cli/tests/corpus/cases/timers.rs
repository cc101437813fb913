//! A program with a timer about to fire has not finished.

use super::{ENTER, READY};
use crate::case::Front::{Drive, Yaml};
use crate::case::Step::*;
use crate::case::Want::Text;
use crate::case::{Case, case};
use crate::program::{file, sh};

const FILTERED: &str = "ready\n> ba\nbanana";
const UNFILTERED: &str = "ready\n> ba\napple\nbanana\ncherry";
const ON_BETA: &str = "ready\n  alpha\n> beta\n  gamma\n  delta";

pub fn cases() -> Vec<Case> {
    let groups = [debounces(), ticks(), late_errors(), toasts(), animations()];
    groups.into_iter().flatten().collect()
}

fn debounces() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, program) in [
        ("poll", "search.c poll"),
        ("thread", "search.c thread"),
        ("behind_a_tick", "search.c tick"),
        ("timerfd", "search.c timerfd"),
        ("setitimer", "search.c setitimer"),
        ("rust", "app.rs search"),
        ("rust_with_a_tick", "app.rs search tick"),
        ("python", "app.py search"),
        ("asyncio", "app.py search asyncio"),
        ("go", "app.go search"),
        ("node", "app.js search"),
    ] {
        let named = |check| format!("debounce_{name}_{check}");
        cases.extend([
            case(
                named("snapshot"),
                file(program),
                &[READY, Keys("ba"), NewSnapshot(FILTERED)],
            )
            .broken("Error: no index")
            .in_soak(matches!(name, "poll" | "rust_with_a_tick")),
            case(
                named("screen"),
                file(program),
                &[READY, Keys("ba"), Lacks("Error"), Lacks("apple")],
            )
            .broken("the screen has \"Error\"")
            // Its `screen` is in the case above.
            .not_in(Drive),
        ]);
    }
    let search = || file("search.c poll");
    let slow = |result| {
        sh(format!(
            "echo ready; read x; sleep 1.5; echo {result}; read x"
        ))
    };
    cases.extend([
        case(
            "debounce_stored_snapshot",
            search(),
            &[READY, Keys("ba"), Snapshot(FILTERED)],
        )
        .broken("Error: no index"),
        case(
            "debounce_settle",
            search(),
            &[READY, Keys("ba"), Settle, Assert("banana"), Lacks("Error")],
        )
        .broken("the screen has \"Error\""),
        // Workflows have always outwaited this timer, so none has stored such a screen.
        case(
            "snapshot_stored_before_a_timer",
            search(),
            &[READY, Keys("ba"), Snapshot(UNFILTERED), Warns("warning")],
        )
        .broken_steps(&[READY, Keys("ch"), Snapshot(UNFILTERED)], "has changed")
        .not_in(Yaml),
        case(
            "settle_time",
            slow("Synced"),
            &[SettleMillis(3000), READY, ENTER, Settle, Shows("Synced")],
        )
        .broken_program(slow("Error"), "the screen lacks"),
    ]);
    cases
}

fn ticks() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, program) in [
        ("100ms", "list.c 100"),
        ("250ms", "list.c 250"),
        ("asyncio", "app.py list"),
        ("go", "app.go list"),
        ("go_60fps", "app.go list 60fps"),
        ("node", "app.js list"),
    ] {
        let named = |check| format!("tick_{name}_{check}");
        cases.extend([
            case(
                named("snapshot"),
                file(program),
                &[READY, Keys("j"), NewSnapshot(ON_BETA)],
            )
            .broken("> gamma")
            .in_soak(matches!(name, "100ms" | "go_60fps")),
            case(
                named("screen"),
                file(program),
                &[READY, Keys("j"), Lacks("> gamma"), Shows("> beta")],
            )
            .broken("the screen has \"> gamma\"")
            .not_in(Drive),
        ]);
        if name.ends_with("ms") {
            let seek = case(
                named("seek"),
                file(program),
                &[READY, Seek("> delta"), Seek("> beta")],
            );
            cases.push(seek.broken("no row shows"));
        }
    }
    // Keys that change nothing must not teach that the tick never draws.
    let steps = [
        READY,
        Keys("x"),
        Settle,
        Keys("x"),
        Settle,
        Keys("j"),
        NewSnapshot(ON_BETA),
    ];
    cases.push(case("tick_after_idle_keys", file("list.c 100"), &steps).broken("> gamma"));
    cases
}

fn late_errors() -> Vec<Case> {
    let late = |result| {
        sh(format!(
            "echo ready; read x; echo Saved; sleep .2; echo {result}; read x"
        ))
    };
    let saves = [READY, ENTER, Until(Text("Saved")), End("Saved")];
    let says = "must never appear|\"Error\"";
    let mut cases = vec![
        case(
            "late_error",
            late("Synced"),
            &[&[NeverStays("Error")], &saves[..3]].concat(),
        )
        .broken_program(late("Error"), says)
        .in_soak(true),
        case(
            "late_error_after_a_key",
            file("search.c thread"),
            &[NeverStays("Error"), READY, Keys("b")],
        )
        .broken(says),
    ];
    for (name, program) in [
        ("rust", "app.rs late"),
        ("rust_thread", "app.rs late thread"),
        ("python", "app.py late"),
        ("go", "app.go late"),
        ("node", "app.js late"),
    ] {
        let late_panic = case(format!("late_panic_{name}"), file(program), &saves);
        cases.push(late_panic.broken("the journal has no room for another entry"));
    }
    cases
}

/// A workflow outwaits a toast, as it always has. Two commands of `drive` would race a short one.
fn toasts() -> Vec<Case> {
    let mut cases = Vec::new();
    for time in [400, 900] {
        let toast = |name, last: &[_], says| {
            let steps = [&[READY, Keys("s"), Until(Text("Saved"))], last].concat();
            let program = file(&format!("toast.c {time}"));
            let case = case(format!("toast_{time}ms_{name}"), program, &steps);
            let case = case.broken(says).not_in(Yaml);
            if time == 400 {
                case.not_in(Drive)
            } else {
                case
            }
        };
        cases.extend([
            toast("snapshot", &[Snapshot("ready\nSaved 2 files")], "snapshot"),
            toast(
                "new_snapshot",
                &[NewSnapshot("ready\nSaved 2 files")],
                "Saved 0 files",
            ),
            toast("screen", &[Shows("Saved 2 files")], "the screen lacks"),
            toast(
                "dismissed",
                &[Keys("d"), Shows("dismissed")],
                "the screen lacks",
            ),
        ]);
    }
    let steps = [
        READY,
        Keys("s"),
        Wait(Text("Saved")),
        Snapshot("ready\nSaved 2 files"),
    ];
    let waited_for = case("toast_400ms_after_wait_for", file("toast.c 400"), &steps);
    cases.push(waited_for.broken("snapshot").not_in(Yaml).not_in(Drive));
    cases
}

fn animations() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, program) in [
        ("spinner", "list.c 80 spinner"),
        ("clock_250ms", "list.c 250 clock"),
        ("clock_1s", "list.c 1000 clock"),
    ] {
        let named = |check| format!("unmasked_{name}_{check}");
        cases.extend([
            case(
                named("settle"),
                file(program),
                &[READY, Settle, Keys("j"), Assert("> beta")],
            )
            .broken_steps(
                &[READY, Settle, Keys("jj"), Assert("> delta")],
                "\"> delta\"",
            )
            .runs_out()
            .in_soak(name == "spinner"),
            case(
                named("screen"),
                file(program),
                &[READY, Keys("j"), Shows("> beta")],
            )
            .broken("the screen lacks"),
            case(
                named("seek"),
                file(program),
                &[READY, Seek("> delta"), Seek("> beta")],
            )
            .broken("no row shows"),
        ]);
    }
    let masked = "ready\n  alpha\n> beta\n  gamma\n  delta\n▒▒▒▒▒▒▒▒▒▒▒▒";
    let unmasked = "ready\n  alpha\n> beta\n  gamma\n  delta\nup 9999";
    let steps = [
        Size(12, 7),
        Mask(r"up \d+"),
        READY,
        Keys("j"),
        Snapshot(masked),
    ];
    let clock = || file("list.c 250 clock");
    cases.extend([
        case("masked_clock", clock(), &steps)
            .broken("> gamma")
            .in_soak(true),
        case("moving_snapshot_names_a_mask", clock(), &steps)
            .broken_steps(&[Size(12, 7), READY, Keys("j"), Snapshot(unmasked)], "mask"),
    ]);
    cases
}
