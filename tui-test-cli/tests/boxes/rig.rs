//! A project and a home in a temporary directory, and the command under test.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub const BIN: &str = env!("CARGO_BIN_EXE_tui-test");

pub struct Rig {
    directory: tempfile::TempDir,
    pub repo: PathBuf,
    pub env: Vec<(&'static str, String)>,
}

impl Rig {
    pub fn new() -> Self {
        // podman limits the length of its run directory.
        let directory = tempfile::Builder::new()
            .prefix("box")
            .tempdir_in("/tmp")
            .unwrap();
        let root = directory.path().display().to_string();
        let env = vec![
            ("PATH", std::env::var("PATH").unwrap()),
            ("HOME", format!("{root}/home")),
            ("DOCKER_HOST", format!("unix://{root}/no-daemon")),
        ];
        let rig = Self {
            repo: directory.path().join("repo"),
            directory,
            env,
        };
        rig.write("home/.cargo/credentials.toml", "token = 'secret'\n");
        rig.write("repo/Cargo.toml", "[package]\nname = 'demo'\n");
        rig.write("repo/Cargo.lock", "[[package]]\nname = 'demo'\n");
        rig.write("repo/.gitignore", ".env\n");
        rig.write("repo/.env", "secret\n");
        rig.git(&["init", "--quiet"]);
        rig.git(&["add", "."]);
        rig
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.directory.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.env.iter().cloned())
            .current_dir(&self.repo)
            .stdin(Stdio::null());
        command
    }

    pub fn git(&self, args: &[&str]) {
        self.command("git")
            .args(["-c", "user.name=T", "-c", "user.email=t@example.invalid"])
            .args(args)
            .expect(0);
    }

    /// `tui-test box` with these space-separated arguments.
    pub fn boxed(&self, args: &str) -> Command {
        let mut command = self.command(BIN);
        command.arg("box").args(args.split_whitespace());
        command
    }

    /// The same, with a shell script as the command.
    pub fn script(&self, args: &str, script: &str) -> Command {
        let mut command = self.boxed(args);
        command.args(["--", "sh", "-c", script]);
        command
    }

    pub fn is_locked(&self) -> bool {
        let file = fs::File::open(self.path("home/.cache/tui-test/box.lock")).unwrap();
        rustix::fs::flock(file, rustix::fs::FlockOperation::NonBlockingLockShared).is_err()
    }
}

pub struct Said {
    pub out: String,
    pub err: String,
}

impl Said {
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.err.contains(text) || self.out.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Self {
        assert!(
            !self.err.contains(text) && !self.out.contains(text),
            "{text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}

pub trait Run {
    /// Runs to the end, which must have this status.
    fn expect(&mut self, status: i32) -> Said;
    /// Starts, and returns once a line of output contains `text`.
    fn until(&mut self, text: &str) -> Running;
}

impl Run for Command {
    #[track_caller]
    fn expect(&mut self, status: i32) -> Said {
        let output = self
            .output()
            .unwrap_or_else(|error| panic!("{:?}: {error}; see scripts/tools", self.get_program()));
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(
            output.status.code(),
            Some(status),
            "{:?}\n{out}{err}",
            self.get_args()
        );
        Said { out, err }
    }

    #[track_caller]
    fn until(&mut self, text: &str) -> Running {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = self
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        self.stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = Running {
            child,
            output: BufReader::new(reader),
            seen: String::new(),
        };
        while !running
            .seen
            .lines()
            .last()
            .is_some_and(|line| line.contains(text))
        {
            assert_ne!(
                running.output.read_line(&mut running.seen).unwrap(),
                0,
                "no {text:?} in:\n{}",
                running.seen
            );
        }
        running
    }
}

pub struct Running {
    pub child: Child,
    output: BufReader<std::io::PipeReader>,
    seen: String,
}

impl Running {
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// Waits for the end, with standard input left as it is.
    #[track_caller]
    pub fn expect(&mut self, status: i32) -> Said {
        self.output.read_to_string(&mut self.seen).unwrap();
        assert_eq!(
            self.child.wait().unwrap().code(),
            Some(status),
            "{}",
            self.seen
        );
        Said {
            out: self.seen.clone(),
            err: String::new(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// For what only the engine can tell us, and only when asked.
#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "never happened: {what}"
        );
        std::thread::sleep(Duration::from_millis(200));
    }
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|directory| directory.join(program))
        .find(|path| Path::is_file(path))
}

pub fn owner() -> String {
    format!("uid-{}", rustix::process::getuid().as_raw())
}

pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_secs()
}
