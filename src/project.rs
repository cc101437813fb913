//! A user's cargo project, for tests that go through real cargo commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// This repository.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A package in a temporary directory, with tui-test as its one dev-dependency.
pub struct Project {
    directory: TempDir,
    name: String,
}

/// What a command printed, both streams together, and its exit code.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub text: String,
}

impl Project {
    /// `name` must be unique among the tests, which share a target directory so that the
    /// dependencies are built once. `manifest` is appended to `Cargo.toml`.
    pub fn new(name: &str, manifest: &str) -> Self {
        let project = Self {
            directory: tempfile::tempdir().unwrap(),
            name: name.to_owned(),
        };
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2021\"\n\n\
             [dev-dependencies]\ntui-test = {{ path = \"{ROOT}/tui-test\" }}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n\n{manifest}"
        );
        project.write("Cargo.toml", &manifest);
        project.write(
            "Cargo.lock",
            &fs::read_to_string(format!("{ROOT}/Cargo.lock")).unwrap(),
        );
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.directory.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The sorted names in a directory; none if it is missing.
    pub fn list(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(path))
            .into_iter()
            .flatten()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|it| it.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The project's part of `target/tui-test/`.
    pub fn output(&self) -> PathBuf {
        target().join("tui-test").join(&self.name)
    }

    /// Runs cargo as a developer would at a desk. Leading `NAME=value` words are variables.
    pub fn cargo(&self, line: &str) -> Ran {
        let mut command = at_a_desk("cargo");
        command
            .env("CARGO_TARGET_DIR", target())
            .env("CARGO_TERM_COLOR", "never");
        command
            .env("CARGO_NET_OFFLINE", "true")
            .current_dir(self.directory.path());
        let mut words = line.split(' ').peekable();
        while let Some((name, value)) = words.peek().and_then(|word| word.split_once('=')) {
            command.env(name, value);
            words.next();
        }
        Ran::of(command.args(words))
    }
}

/// A command without the variables that steer the present test run.
pub fn at_a_desk(program: &str) -> Command {
    let mut command = Command::new(program);
    let inherited = [
        "CI",
        "TF_BUILD",
        "INSTA_",
        "NEXTEST",
        "RUST_BACKTRACE",
        "RUST_TEST_",
        "TUI_TEST_CHAOS",
        "TUI_TEST_KEYBOARD",
        "TUI_TEST_EMULATION",
        "TUI_TEST_OUTPUT",
        "TUI_TEST_RECORD",
        "TUI_TEST_REPEAT",
    ];
    for (name, _) in std::env::vars_os() {
        if inherited
            .iter()
            .any(|it| name.to_string_lossy().starts_with(it))
        {
            command.env_remove(name);
        }
    }
    command
}

fn target() -> PathBuf {
    Path::new(ROOT).join("target/outside")
}

impl Ran {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            text: String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned(),
        }
    }

    /// Asserts success, and that each of `parts` was printed.
    #[track_caller]
    pub fn passed(&self, parts: &[&str]) -> &Self {
        assert_eq!(self.code, Some(0), "{}", self.text);
        self.says(parts)
    }

    /// Asserts failure, and that each of `parts` was printed.
    #[track_caller]
    pub fn failed(&self, parts: &[&str]) -> &Self {
        assert_ne!(self.code, Some(0), "{}", self.text);
        self.says(parts)
    }

    /// Asserts that `part` was not printed.
    #[track_caller]
    pub fn without(&self, part: &str) -> &Self {
        assert!(
            !self.text.contains(part),
            "did not want {part:?} in:\n{}",
            self.text
        );
        self
    }

    #[track_caller]
    fn says(&self, parts: &[&str]) -> &Self {
        for part in parts {
            assert!(
                self.text.contains(part),
                "wanted {part:?} in:\n{}",
                self.text
            );
        }
        self
    }
}
