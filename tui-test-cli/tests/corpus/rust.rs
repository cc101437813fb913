//! A case as a scenario. It runs in a second process, so that its end, its snapshots and what it
//! prints are those of a user's test.

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use tui_test::{
    Condition, Fixture, Region, Signal, Terminal, any, changes, gone, patterns, regex, text,
    tui_scenario,
};
use tui_test_suite::project::Ran;

use crate::case::{Script, Step, Want};
use crate::cases;
use crate::desk::Desk;

const SCRIPT: &str = "CORPUS_SCRIPT";
const PROGRAM: &str = "CORPUS_PROGRAM";

// The first process has a harness of its own, and is right not to run the scenario.
tui_test::__register!(STOCK_TESTS: u8 = 0);

pub fn run(desk: &Desk, name: &str) -> Ran {
    // Snapshots go beside this file, which is sought in the desk's folder first.
    desk.write(file!(), "");
    let mut command = desk.command(env::current_exe().unwrap());
    command
        .env(SCRIPT, name)
        .env(PROGRAM, desk.program.join("\x1f"));
    let stem = file!().replace("rust.rs", "snapshots/corpus__rust__plays");
    desk.run_with_snapshot(&mut command, &stem, "__last")
}

pub fn is_child() -> bool {
    env::var_os(SCRIPT).is_some()
}

tui_test::main!();

pub fn play() -> ExitCode {
    main()
}

fn script() -> Script {
    let (name, cases) = (env::var(SCRIPT).unwrap(), cases::all());
    let mut scripts = cases.iter().flat_map(|it| it.scripts());
    scripts.find(|it| it.0 == name).unwrap().1.clone()
}

fn condition(want: Want) -> Condition {
    match want {
        Want::Text(it) => text(it),
        Want::Regex(it) => regex(it),
        Want::AnyCase(it) => text(it).ignore_case(),
        Want::AnyOf(all) => any(all.iter().copied()),
        Want::AllOf(parts) => tui_test::all(parts.iter().copied()),
        Want::Count(it, count) => text(it).count(count),
        Want::Boxed(it, title) => text(it).within(Region::boxed(title)),
        Want::Change(rows) => changes(Region::first_rows(rows)),
        Want::Gone(it) => gone(condition(*it)),
    }
}

fn settings(fx: &mut Fixture) {
    let script = script();
    let (cols, rows) = script.size();
    fx.command(env::var(PROGRAM).unwrap().split('\x1f'))
        .size(cols, rows);
    for step in script.steps {
        match step {
            Step::Mask(it) => fx.mask(regex(it)),
            Step::Never(it) => fx.never(condition(it)),
            Step::NeverStays(it) => fx.never(it),
            Step::AllowPanics => fx.allow_panics(),
            Step::SettleMillis(it) => fx.settle_time(Duration::from_millis(it)),
            _ => continue,
        };
    }
}

#[tui_scenario(fixture = settings)]
fn plays(term: &mut Terminal) {
    let script = script();
    for (index, &step) in script.steps.iter().enumerate() {
        term.set_timeout(Duration::from_secs(script.timeout(index)));
        let action = match step {
            Step::Keys(it) => term.keys(it),
            Step::Submit(it) => term.submit_line(it),
            Step::Paste(it) => term.paste(it),
            Step::Bytes(it) => term.send_bytes(it.as_bytes()),
            Step::Terminate => term.signal(Signal::Terminate),
            other => {
                check(term, other);
                continue;
            }
        };
        if let Some(Step::Until(want)) = script.steps.get(index + 1) {
            action.until(condition(*want));
        }
    }
}

fn check(term: &mut Terminal, step: Step) {
    let has = |term: &Terminal, it| term.screen().text().contains(it);
    match step {
        Step::Relaunch => term.relaunch(),
        Step::Wait(Want::Gone(it)) => term.wait_gone(condition(*it)),
        Step::Wait(it) => term.wait_for(condition(it)),
        Step::Settle => term.settle(),
        Step::Shows(it) => assert!(has(term, it), "the screen lacks {it:?}"),
        Step::Lacks(it) => assert!(!has(term, it), "the screen has {it:?}"),
        Step::Assert(it) => {
            term.settle();
            check(term, Step::Shows(it));
        }
        Step::Refute(it) => term.wait_gone(it),
        Step::Snapshot(_) | Step::NewSnapshot(_) => term.snapshot("last"),
        Step::Seek(it) => patterns::seek(term, Region::first_rows(5), "k", "j", it),
        Step::Exit(code) => assert_eq!(term.wait_exit().code(), code),
        _ => {}
    }
}
