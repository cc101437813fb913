//! The program that `explore` and `audit` are tested on.

use std::process::Command;
use std::sync::LazyLock;

use tui_test::Fixture;

use crate::rig::{Folder, Ran};

const SOURCE: &str = include_str!("subject.py");

/// Without a version manager's script before it, which would be most of each launch.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let mut python = Command::new("python3");
    let found = python.args(["-c", "import sys; print(sys.executable)"]);
    let path = String::from_utf8(found.output().unwrap().stdout).unwrap();
    path.trim().into()
});

pub fn fixture(fx: &mut Fixture) {
    fx.command([&*PYTHON, "-S", "subject.py"])
        .file("subject.py", SOURCE);
}

pub fn command(subcommand: &str, faults: &str) -> String {
    format!(
        "{subcommand} --size 60x10 --copy subject.py -- {} -S subject.py {faults}",
        *PYTHON
    )
}

impl Folder {
    pub fn with_subject() -> Self {
        let folder = Self::empty();
        folder.write("subject.py", SOURCE);
        folder
    }

    /// Runs a subcommand, with its flags, on the program with these faults.
    pub fn on_subject(&self, subcommand: &str, faults: &str) -> Ran {
        self.play(&command(subcommand, faults), &[])
    }
}
