//! Runs a subject, and reads what it left.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// An output directory.
pub struct Suite(TempDir);

pub struct Run {
    pub passed: bool,
    pub printed: String,
    pub folder: PathBuf,
}

impl Suite {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn folder(&self, subject: &str) -> PathBuf {
        let name = format!("tui-test-suite/recording__subjects__{subject}");
        self.root().join(name)
    }

    pub fn command(&self, subject: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--exact", &format!("subjects::{subject}")]);
        command.env("TUI_TEST_OUTPUT", self.root());
        command.env("INSTA_UPDATE", "no");
        command.env_remove("TUI_TEST_RECORD");
        command
    }

    pub fn run(&self, subject: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.command(subject);
        let output = command.envs(variables.iter().copied()).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("running 1 test"), "{printed}");
        Run {
            passed: output.status.success(),
            printed,
            folder: self.folder(subject),
        }
    }

    pub fn index(&self) -> String {
        fs::read_to_string(self.root().join("index.html")).unwrap()
    }
}

/// The subject `tour`, run once for all the tests that only read it. It is left in `target/`.
pub fn tour() -> &'static Run {
    static TOUR: LazyLock<Run> = LazyLock::new(|| {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tour");
        let mut run = Suite::new().run("tour", &[("TUI_TEST_OUTPUT", root.to_str().unwrap())]);
        assert!(run.passed, "{}", run.printed);
        let (_, page) = run.printed.split_once("recorded subjects::tour: ").unwrap();
        let (folder, _) = page.split_once("/summary.html").unwrap();
        run.folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        run
    });
    &TOUR
}

impl Run {
    pub fn page(&self) -> PathBuf {
        self.folder.join("summary.html")
    }

    pub fn read(&self, name: &str) -> String {
        let read = fs::read_to_string(self.folder.join(name));
        read.unwrap_or_else(|error| panic!("{name}: {error}\n{}", self.printed))
    }

    /// What a program prints when run in the folder. It must have no complaint.
    pub fn tool(&self, program: &str, arguments: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        let output = command.output().expect(program);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
        output.stdout
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.read("run.json")).unwrap()
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        let text = self.read("events.jsonl");
        let events = text.lines().map(|it| serde_json::from_str(it).unwrap());
        events.filter(|it: &Value| it["type"] == kind).collect()
    }

    /// One field of each event of a kind.
    pub fn all(&self, kind: &str, field: &str) -> Value {
        let events = self.events(kind).into_iter();
        events.map(|event| event[field].clone()).collect()
    }

    pub fn step(&self, label: &str) -> Value {
        let mut steps = self.events("step").into_iter();
        steps.find(|step| step["label"] == label).expect(label)
    }

    /// The text of every row that a screen, a still or the failure draws.
    pub fn rows(&self) -> Vec<String> {
        let screens = ["screen", "still", "failure"].map(|kind| self.events(kind));
        let screens = screens.iter().flatten();
        let rows = screens.flat_map(|it| it["lines"].as_object().unwrap().values());
        let text = |row: &Value| -> String {
            let spans = row.as_array().unwrap().iter();
            spans.map(|span| span["text"].as_str().unwrap()).collect()
        };
        rows.map(text).collect()
    }
}

/// Every file below `folder`, sorted.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let paths = paths.flat_map(|it| if it.is_dir() { files(&it) } else { vec![it] });
    let mut paths: Vec<_> = paths.collect();
    paths.sort();
    paths
}

/// The page of a trace that is written out here, with these fields in its `run.json`.
pub fn page_of(suite: &Suite, name: &str, mut run: Value, events: &[Value]) -> PathBuf {
    let folder = suite.root().join(name);
    (run["format"], run["version"]) = ("tui-test-trace".into(), 1.into());
    let lines = String::from_iter(events.iter().map(|it| format!("{it}\n")));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("run.json"), run.to_string()).unwrap();
    fs::write(folder.join("events.jsonl"), lines).unwrap();
    show(&folder).unwrap()
}

/// As `tui-test show`.
pub fn show(folder: &Path) -> Result<PathBuf, tui_test::Error> {
    tui_test::__private::StoredRun::open(folder, true).map(|_| folder.join("summary.html"))
}
