//! A folder with a manifest in it, and the command run there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tui-test");

/// Puts the terminal in raw mode, as a full-screen program does.
pub const RAW: &str = "stty raw -echo; key() { dd bs=1 count=1 2>/dev/null; };";

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// JSON is YAML too.
    pub fn with(workflows: impl IntoIterator<Item = Value>) -> Self {
        let folder = Self::empty();
        let workflows: Value = workflows.into_iter().collect();
        folder.write(
            "tui-test.yaml",
            format!("{:#}", json!({ "terminal_workflows": workflows })),
        );
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments, &[])
    }

    pub fn run_with(&self, arguments: &str, env: &[(&str, &str)]) -> Ran {
        let mut command = Command::new(BINARY);
        for name in [
            "AF_BASE_URL",
            "CI",
            "TF_BUILD",
            "CLICOLOR_FORCE",
            "INSTA_UPDATE",
            "NO_COLOR",
            "TUI_TEST_TIMEOUT_SCALE",
        ] {
            command.env_remove(name);
        }
        // `doctor` asks a container engine, and must not reach the machine's own.
        let no_engine = format!("unix://{}/no-engine.sock", self.0.path().display());
        command
            .env("TUI_TEST_BOX_ENGINE", "docker")
            .env("DOCKER_HOST", no_engine)
            .args(arguments.split_whitespace())
            .envs(env.iter().copied());
        let output = command.current_dir(self.0.path()).output().unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    /// Checks the exit status, and that each text is in one of the two outputs.
    #[track_caller]
    pub fn ends(&self, status: i32, texts: &[&str]) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no {text:?} in:\n{all}");
        }
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A workflow that runs `script` on pipes, with these other keys.
pub fn piped(script: &str, mut keys: Value) -> Value {
    let usual = json!({ "name": "it", "command": "sh", "args": ["-c", script] });
    for (key, value) in usual.as_object().unwrap() {
        keys.as_object_mut()
            .unwrap()
            .entry(key)
            .or_insert(value.clone());
    }
    keys
}

/// The same on a screen.
pub fn on_screen(script: &str, mut keys: Value) -> Value {
    keys.as_object_mut()
        .unwrap()
        .entry("screen")
        .or_insert(json!({ "rows": 8, "cols": 40 }));
    piped(script, keys)
}

pub const BOTH_MODES: [fn(&str, Value) -> Value; 2] = [piped, on_screen];

/// Runs one workflow, checks its verdict, exit status and reason, and gives its JSON result.
#[track_caller]
fn ends(workflow: Value, (verdict, status): (&str, i32), reason: &str) -> Value {
    let ran = Folder::with([workflow.clone()]).run("run --json");
    let result = ran.json()["workflows"][0].take();
    let context = format!("{workflow}\n{}", ran.stderr);
    assert_eq!(
        (result["verdict"].as_str(), ran.status),
        (Some(verdict), status),
        "{context}"
    );
    assert!(
        result["reason"].as_str().unwrap().contains(reason),
        "{context}"
    );
    result
}

#[track_caller]
pub fn passes(workflow: Value) -> Value {
    ends(workflow, ("passed", 0), "every expectation was met")
}

#[track_caller]
pub fn fails(workflow: Value, reason: &str) -> Value {
    ends(workflow, ("failed", 1), reason)
}

#[track_caller]
pub fn is_blocked(workflow: Value, reason: &str) -> Value {
    ends(workflow, ("blocked", 3), reason)
}

/// The `expect` for exactly this text.
pub fn exactly(text: &str) -> Value {
    json!([format!("\"{text}\"")])
}

impl Folder {
    /// With this manifest.
    pub fn of(manifest: &str) -> Self {
        let folder = Self::empty();
        folder.write("tui-test.yaml", manifest);
        folder
    }

    /// As [`run_with`](Self::run_with), but makes no video of a failure, which would take most of the time.
    pub fn play(&self, arguments: &str, env: &[(&str, &str)]) -> Ran {
        fs::create_dir_all(self.path("tools")).unwrap();
        let _ = std::os::unix::fs::symlink("/bin/false", self.path("tools/ffmpeg"));
        let path = std::env::var("PATH").unwrap();
        let path = format!("{}:{path}", self.path("tools").display());
        self.run_with(arguments, &[env, &[("PATH", &path)]].concat())
    }

    /// Runs a table of scenarios, in both directions. A line is `SCRIPT ¦ KEYS ¦ SOUND ¦ BROKEN ¦ REASON`:
    /// the keys must pass with SOUND in place of their `@`, and with BROKEN fail for that reason.
    /// A `⏱` is the timeout of a wait that runs out only when it is broken.
    #[track_caller]
    pub fn judges(&self, table: &str, env: &[(&str, &str)]) {
        let (mut manifest, mut wanted) = ("terminal_scenarios:\n".to_owned(), Vec::new());
        for line in table.trim().lines() {
            let cells = Vec::from_iter(line.split('¦').map(str::trim));
            let [script, keys, sound, broken, reason] = cells[..] else {
                panic!("{line}");
            };
            let command = json!(["sh", "-c", script.replace("RAW;", RAW)]);
            for (filling, timeout, verdict, reason) in [
                (sound, "25s", "passed", "every step passed"),
                (broken, "200ms", "failed", reason),
            ] {
                let keys = keys.replace('@', filling);
                let keys = keys.replace('⏱', &format!("timeout: {timeout}"));
                let name = wanted.len();
                manifest +=
                    &format!("- {{ name: {name}, command: {command}, size: 40x8, {keys} }}\n");
                wanted.push((keys, verdict, reason));
            }
        }
        self.write("tui-test.yaml", manifest);
        let ran = self.play("run --json --jobs 4", env);
        let results = ran.ends(1, &[]).json()["workflows"].take();
        assert_eq!(results.as_array().unwrap().len(), wanted.len());
        let mut wrong = String::new();
        for (index, (keys, verdict, reason)) in wanted.iter().enumerate() {
            let result = &results[index];
            if result["verdict"] != *verdict || !result["reason"].as_str().unwrap().contains(reason)
            {
                wrong += &format!("{keys}\nshould have {verdict} with {reason:?}: {result}\n");
            }
        }
        assert!(wrong.is_empty(), "{wrong}");
    }
}
