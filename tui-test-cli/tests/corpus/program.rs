//! The programs under test, and how each is built and started.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus/programs");

#[derive(Clone)]
pub struct Program {
    /// What must be on `PATH`.
    tool: &'static str,
    source: Source,
    arguments: Vec<String>,
    is_behind_a_script: bool,
}

#[derive(Clone)]
enum Source {
    File(String),
    Script(String),
    Installed,
}

/// A file in `programs/`, and its arguments.
pub fn file(line: &str) -> Program {
    let mut words = line.split_whitespace().map(str::to_owned);
    let name = words.next().unwrap();
    let tool = match name.rsplit('.').next().unwrap() {
        "c" => "gcc",
        "go" => "go",
        "java" => "javac",
        "js" => "node",
        "py" => "python3",
        "rs" => "rustc",
        other => panic!("nothing builds a .{other} file"),
    };
    Program {
        tool,
        source: Source::File(name),
        arguments: words.collect(),
        is_behind_a_script: false,
    }
}

/// It runs from a file, so that no report can quote it as the command.
pub fn sh(script: impl Into<String>) -> Program {
    Program {
        tool: "sh",
        source: Source::Script(script.into()),
        arguments: Vec::new(),
        is_behind_a_script: false,
    }
}

pub fn installed(tool: &'static str, arguments: &[&str]) -> Program {
    Program {
        tool,
        source: Source::Installed,
        arguments: arguments.iter().map(|it| it.to_string()).collect(),
        is_behind_a_script: false,
    }
}

impl Program {
    pub fn arg(mut self, argument: &str) -> Self {
        self.arguments.push(argument.into());
        self
    }

    pub fn behind_a_script(mut self) -> Self {
        self.is_behind_a_script = true;
        self
    }

    /// For a script that starts another program.
    pub fn needs(mut self, tool: &'static str) -> Self {
        self.tool = tool;
        self
    }

    pub fn missing_tool(&self) -> Option<&'static str> {
        let path = env::var_os("PATH").unwrap_or_default();
        (!env::split_paths(&path).any(|it| it.join(self.tool).is_file())).then_some(self.tool)
    }

    /// Builds it if need be. A script is written in `folder`.
    pub fn command(&self, folder: &Path) -> Result<Vec<String>, String> {
        let mut command = match &self.source {
            Source::Installed => vec![executable(self.tool)?],
            Source::Script(text) => {
                fs::write(folder.join("program.sh"), text).unwrap();
                vec!["sh".into(), format!("{}/program.sh", folder.display())]
            }
            Source::File(name) => match self.tool {
                "node" | "python3" => vec![executable(self.tool)?, format!("{SOURCES}/{name}")],
                "javac" => {
                    let classes = once(name, || build(self.tool, name))?;
                    // Its statistics would go in /tmp, outside the sandbox.
                    ["java", "-XX:-UsePerfData", "-cp", &classes, "App"]
                        .map(Into::into)
                        .into()
                }
                _ => vec![format!("{}/app", once(name, || build(self.tool, name))?)],
            },
        };
        command.extend(self.arguments.clone());
        if self.is_behind_a_script {
            command.splice(..0, ["sh", "-c", r#""$@"; exit $?"#, "sh"].map(Into::into));
        }
        Ok(command)
    }
}

type Made = Result<String, String>;

fn once(key: &str, make: impl FnOnce() -> Made) -> Made {
    static MADE: Mutex<BTreeMap<String, Arc<OnceLock<Made>>>> = Mutex::new(BTreeMap::new());
    let cell = Arc::clone(MADE.lock().unwrap().entry(key.into()).or_default());
    cell.get_or_init(make).clone()
}

fn output_of(command: &mut Command) -> Made {
    match command.output() {
        Ok(it) if it.status.success() => Ok(String::from_utf8_lossy(&it.stdout).trim().into()),
        Ok(it) => Err(format!(
            "{command:?}: {}",
            String::from_utf8_lossy(&it.stderr)
        )),
        Err(error) => Err(format!("{command:?}: {error}")),
    }
}

/// A version manager's shim needs the real home, so an interpreter is asked where it is.
fn executable(tool: &str) -> Made {
    let question = match tool {
        "python3" => ["-c", "import sys; print(sys.executable)"],
        "node" => ["-p", "process.execPath"],
        _ => return Ok(tool.into()),
    };
    once(tool, || output_of(Command::new(tool).args(question)))
}

/// The folder of the built program. It is named by the source, so a later run finds it.
fn build(tool: &str, name: &str) -> Made {
    let source = format!("{SOURCES}/{name}");
    let mut hasher = DefaultHasher::new();
    for path in [&source, &format!("{SOURCES}/common.h")] {
        fs::read(path).unwrap().hash(&mut hasher);
    }
    let root = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("corpus");
    let built = root.join(format!("{name}-{:x}", hasher.finish()));
    if !built.exists() {
        fs::create_dir_all(&root).unwrap();
        let folder = tempfile::tempdir_in(&root).unwrap();
        let arguments: &[&str] = match tool {
            "gcc" => &["-pthread", "-o", "app"],
            "go" => &["build", "-o", "app"],
            "rustc" => &["--edition=2021", "-o", "app"],
            _ => &["-d", "."],
        };
        let mut compiler = Command::new(tool);
        output_of(compiler.args(arguments).arg(source).current_dir(&folder))?;
        // Under nextest, another process may have got there first.
        if let Err(error) = fs::rename(&folder, &built) {
            assert!(built.exists(), "{}: {error}", built.display());
        }
    }
    Ok(built.display().to_string())
}
