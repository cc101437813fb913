//! A journey has the same steps and the same verdict in a drive, saved as YAML and saved as Rust.
//! `PLAY_SEED` chooses other journeys.

use std::{env, fs, thread};

use serde_json::{Value, json};
use tui_test::__private::workflow::WrittenStep;
use tui_test::{Sandbox, Terminal, tui_scenario};
use tui_test_suite::project::{Project, Ran};

use crate::journeys::{Move, journeys};
use crate::support::{desk, exits, quoted, sh};

const SECRETS: &str = "WORD=Zq7xK9w UNSEEN=Vb3mR8t";

struct Bench<'a> {
    sandbox: &'a Sandbox,
    project: &'a Project,
    /// The program's `BUG`.
    bug: &'a str,
}

/// Each step with its timeout. A snapshot whose name is taken is saved with a number.
fn steps_of(yaml: &str) -> Vec<Value> {
    let written = WrittenStep::parse("steps", yaml).unwrap_or_else(|it| panic!("{yaml}: {it}"));
    let each = written
        .iter()
        .map(|it| json!([it.steps, it.timeout]).to_string());
    each.map(|it| serde_json::from_str(&it.replace("_2\"", "\"")).unwrap())
        .collect()
}

impl Bench<'_> {
    /// For the program to log what it receives from this front end.
    fn variables(&self, front_end: &str) -> String {
        let logs = self.project.path(&format!("{front_end}{}", self.bug));
        fs::create_dir_all(&logs).unwrap();
        format!("{SECRETS} BUG={} LOGS={}", self.bug, logs.display())
    }

    fn received(&self, front_end: &str, name: &str) -> String {
        let log = self
            .project
            .path(&format!("{front_end}{}/{name}", self.bug));
        fs::read(log).unwrap().escape_ascii().to_string()
    }

    fn run(&self, folder: &str, front_end: &str, line: &str) -> Ran {
        let (folder, variables) = (self.project.path(folder), self.variables(front_end));
        sh(
            self.sandbox,
            &format!("cd {} && {variables} tui-test {line}", folder.display()),
        )
    }

    /// Plays the moves up to the first that should pass and does not. Says whether all did.
    fn drive(&self, name: &str, moves: &[Move]) -> bool {
        let drive =
            |folder, line: &str| self.run(folder, "drive", &format!("drive --name {name} {line}"));
        let program = match moves.len() % 2 {
            0 => "--copy counter.py -- python3 counter.py",
            _ => "-- ./counter.py",
        };
        let setup = "--size 60x12 --env LOGS --env BUG --stdin input --capture-stdout";
        drive("app", &format!("start {setup} {program} {name}")).passed(&[]);
        let has_passed = moves.iter().all(|it| {
            let ran = drive(
                "app",
                &Vec::from_iter(it.words.iter().map(|it| quoted(it))).join(" "),
            );
            match (&it.step, ran.code) {
                (None, _) => _ = exits(ran, 1, &[]),
                (_, Some(1)) if !self.bug.is_empty() => return false,
                _ => assert_eq!(ran.code, Some(0), "{it:?}: {}", ran.text),
            }
            true
        });
        if self.bug.is_empty() {
            // From another folder than the start's, and into a third.
            drive(".", &format!("save e2e/{name}.yaml"))
                .passed(&[])
                .without("may");
            drive("e2e", &format!("save ../tests/all/{name}.rs")).passed(&[]);
        }
        drive("app", "stop").passed(&[]);
        has_passed
    }

    fn compare_with_yaml(&self, name: &str, moves: &[Move]) {
        let has_passed = self.drive(name, moves);
        assert_eq!(has_passed, self.bug.is_empty(), "{moves:#?}");
        let saved = fs::read_to_string(self.project.path(&format!("e2e/{name}.yaml"))).unwrap();
        let played = moves
            .iter()
            .flat_map(|it| &it.step)
            .flat_map(|it| steps_of(it));
        assert_eq!(
            steps_of(saved.split_once("steps:\n").unwrap().1),
            Vec::from_iter(played)
        );
        let ran = self.run(
            ".",
            "yaml",
            &format!("run --update-snapshots e2e/{name}.yaml"),
        );
        assert_eq!(ran.code, Some((!has_passed).into()), "{saved}{}", ran.text);
        assert_eq!(
            self.received("yaml", name),
            self.received("drive", name),
            "{saved}"
        );
    }
}

#[tui_scenario(fixture = desk, deadline = "15m", requires = ["python3"])]
fn a_drive_and_its_saved_tests_agree(term: &mut Terminal) {
    let seed = env::var("PLAY_SEED").map_or(1, |it| it.parse().unwrap());
    let named = journeys(seed).into_iter().zip(1..);
    let journeys = Vec::from_iter(named.map(|(moves, n)| (format!("journey_{n}"), moves)));
    let (sandbox, project) = (term.sandbox(), &Project::new("journeys", ""));
    project.write("app/counter.py", include_str!("counter.py"));
    project.write("app/input", "it's\n\t\"piped\"\n");
    fs::create_dir(project.path("e2e")).unwrap();
    sh(
        sandbox,
        &format!("chmod +x {}", project.path("app/counter.py").display()),
    )
    .passed(&[]);
    let modules = String::from_iter(journeys.iter().map(|(name, _)| format!("mod {name};\n")));
    project.write(
        "tests/all/main.rs",
        &format!("#![deny(warnings)]\n{modules}\ntui_test::main!();\n"),
    );

    for bug in ["", "1"] {
        let bench = &Bench {
            sandbox,
            project,
            bug,
        };
        // Waits that are in vain cost nothing side by side.
        let at_once = if bug.is_empty() { 2 } else { journeys.len() };
        for some in journeys.chunks(at_once) {
            thread::scope(|scope| {
                for (name, moves) in some {
                    scope.spawn(move || bench.compare_with_yaml(name, moves));
                }
            });
        }
        let variables = bench.variables("rust");
        let ran = project.cargo(&format!(
            "{variables} INSTA_UPDATE=always test -- --test-threads {at_once}"
        ));
        match bug {
            "" => ran.passed(&[&format!("{} passed", journeys.len())]),
            _ => ran.failed(&[&format!("0 passed; {} failed", journeys.len())]),
        };
        ran.without("Zq7x").without("Vb3m");
        // A test that fails at another step has sent other input.
        for (name, moves) in &journeys {
            assert_eq!(
                bench.received("rust", name),
                bench.received("drive", name),
                "{moves:#?}"
            );
        }
    }
}
