//! Small broken and sound programs, each run in Rust, in both forms of YAML and by `drive`. No broken
//! one may pass, and no sound one may fail.
//!
//! A test is named `GROUP::CASE::broken::rust`, with `sound`, and `yaml`, `scenario` or `drive`, in
//! their places. `CORPUS_SOAK=1` keeps only the cases that `scripts/soak` runs. The others run as
//! `terminal_scenarios`, which shares its executor with Rust, only under `CORPUS_SCENARIOS=1`.
//! `CORPUS_COMMAND` names another build of `tui-test`, for all but `rust`.

mod case;
mod cases;
mod desk;
mod drive;
mod program;
mod rust;
mod scenario;
mod yaml;

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use case::{Front, Script, Step};
use desk::Desk;

/// The cases mostly wait.
const THREADS: usize = 10;

fn judge(front: Front, script: &Script, name: &str) -> Result<(), Failed> {
    let desk = Desk::new(script)?;
    let ran = match front {
        Front::Rust => rust::run(&desk, name),
        Front::Yaml => yaml::run(&desk),
        Front::Drive => drive::run(&desk),
        Front::Scenario => scenario::run(&desk),
    };
    let warnings = script.steps.iter().filter_map(|step| match step {
        Step::Warns(piece) => Some(*piece),
        _ => None,
    });
    // A piece may have alternatives, where the front ends have their own words.
    let mut pieces = script.failure.into_iter().chain(warnings);
    let unsaid = pieces.find(|piece| !piece.split('|').any(|it| ran.text.contains(it)));
    let problem = match (ran.code, script.failure, unsaid) {
        (Some(0), Some(_), _) => "a broken case passed".to_owned(),
        (code, None, _) if code != Some(0) => "a sound case failed".to_owned(),
        (_, _, Some(piece)) => format!("the verdict is right, but it does not say {piece:?}"),
        _ => return Ok(()),
    };
    Err(format!("{problem}\n{}", ran.text).into())
}

fn trials() -> Vec<Trial> {
    let is_ci = env::var("CI").is_ok_and(|it| !matches!(&*it, "" | "0" | "false"));
    let is_soak = env::var_os("CORPUS_SOAK").is_some();
    let all_scenarios = env::var("CORPUS_SCENARIOS").is_ok_and(|it| it == "1");
    let mut trials = Vec::new();
    for case in cases::all().iter().filter(|it| it.in_soak || !is_soak) {
        let mut fronts = case.fronts();
        fronts.retain(|it| *it != Front::Scenario || all_scenarios || case.in_soak);
        assert!(!fronts.is_empty(), "nothing can run {}", case.name);
        let scripts = case.scripts();
        let missing = scripts.iter().find_map(|it| it.1.program.missing_tool());
        // What a program waits for can be seen only there.
        let missing = missing.or((!cfg!(target_os = "linux")).then_some("Linux"));
        let skip = missing.filter(|it| !is_ci || *it == "Linux");
        if let Some(tool) = skip {
            eprintln!("skipped {}: it needs {tool}", case.name);
        }
        for (name, script) in scripts {
            for &front in &fronts {
                let (name, script) = (name.clone(), script.clone());
                let full_name = format!("{name}::{front:?}").to_lowercase();
                let trial = Trial::test(full_name, move || match missing {
                    Some(tool) => Err(format!("{tool} is not on PATH; see scripts/tools").into()),
                    None => judge(front, &script, &name),
                });
                trials.push(trial.with_ignored_flag(skip.is_some()));
            }
        }
    }
    trials
}

fn main() -> ExitCode {
    if rust::is_child() {
        return rust::play();
    }
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(THREADS);
    libtest_mimic::run(&arguments, trials()).exit_code()
}
