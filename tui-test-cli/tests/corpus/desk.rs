//! The folder in which one test runs, and what the front ends share.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use tui_test_suite::project::{Ran, at_a_desk};

use crate::case::{Script, Step};

pub struct Desk<'a> {
    pub script: &'a Script,
    /// The program and its arguments.
    pub program: Vec<String>,
    folder: TempDir,
}

impl<'a> Desk<'a> {
    pub fn new(script: &'a Script) -> Result<Self, String> {
        // Not under $TMPDIR, which may be too long for a drive's socket.
        let folder = TempDir::with_prefix_in("corpus-", "/tmp").unwrap();
        // A video of each failure would take most of the run's time.
        symlink("/bin/false", folder.path().join("ffmpeg")).unwrap();
        Ok(Self {
            script,
            program: script.program.command(folder.path())?,
            folder,
        })
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = at_a_desk(program.as_ref().to_str().unwrap());
        command
            .current_dir(&self.folder)
            .env(
                "PATH",
                format!(
                    "{}:{}",
                    self.folder.path().display(),
                    env::var("PATH").unwrap()
                ),
            )
            .env("INSTA_WORKSPACE_ROOT", self.folder.path())
            .env("TUI_TEST_OUTPUT", self.path("output"))
            .env("TUI_TEST_DRIVE_DIR", self.path("drives"));
        for step in &self.script.steps {
            match step {
                Step::HostEnv(name, value) => command.env(name, value),
                Step::NewSnapshot(_) => command.env("INSTA_UPDATE", "always"),
                _ => continue,
            };
        }
        command
    }

    pub fn tui_test(&self) -> Command {
        self.command(env::var_os("CORPUS_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_tui-test").into()))
    }

    /// Runs a front end that keeps its snapshot at `stem`, then the size, then `suffix`.
    pub fn run_with_snapshot(&self, command: &mut Command, stem: &str, suffix: &str) -> Ran {
        let (cols, rows) = self.script.size();
        let path = format!("{stem}@{cols}x{rows}{suffix}.snap");
        let framed = |text: &str| {
            let lines = text.lines().chain(std::iter::repeat("")).take(rows.into());
            let lines = lines.map(|it| format!("│ {it}").trim_end().to_owned() + "\n");
            format!(
                "┌─ {cols}x{rows} ───\n{}└─ v1 ───\n",
                String::from_iter(lines)
            )
        };
        for step in &self.script.steps {
            if let Step::Snapshot(text) = step {
                self.write(
                    &path,
                    &format!("---\nsource: corpus\n---\n{}", framed(text)),
                );
            }
        }
        let mut ran = Ran::of(command);
        for step in &self.script.steps {
            if let (Step::NewSnapshot(text), Some(0)) = (step, ran.code) {
                let stored = fs::read_to_string(self.path(&path)).unwrap_or_default();
                if !stored.ends_with(&framed(text)) {
                    ran = failure(format!("another snapshot was stored:\n{stored}"));
                }
            }
        }
        ran
    }
}

/// Of a check that the test's author would make by hand.
pub fn failure(text: String) -> Ran {
    Ran {
        code: Some(1),
        text,
    }
}
