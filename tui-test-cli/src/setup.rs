//! How to start a program, in a form that can be sent and written out.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tui_test::__private::date;
pub(crate) use tui_test::__private::engine::parse_size as size;
use tui_test::__private::engine::pass_backtrace;
use tui_test::__private::engine::wire::Answer;
use tui_test::__private::steps::duration;
use tui_test::{Emulation, Fixture, GitRepo, Theme};

use crate::error::Failed;
use crate::profiles::Profile;

/// In bytes, since all of it is written into a saved test.
const MAX_STDIN: usize = 1 << 20;

/// How to start the program.
#[derive(clap::Args)]
pub(crate) struct Program {
    /// The terminal's columns and rows
    #[arg(long, value_name = "COLSxROWS", value_parser = size)]
    pub(crate) size: Option<(u16, u16)>,
    /// The kind of terminal: xterm, modern, 16-color or silent [default: xterm]
    #[arg(long, value_name = "NAME")]
    emulation: Option<Emulation>,
    /// The terminal's colours: dark or light [default: dark]
    #[arg(long, value_name = "NAME")]
    theme: Option<Theme>,
    /// Run on a virtual clock that starts at this date, such as 2031-03-04T09:00:00Z
    #[arg(long, value_name = "DATE", value_parser = |it: &str| date::parse(it).map(date::format))]
    clock: Option<String>,
    /// Set a variable, or with no value pass on your own
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// Copy a file or a folder into the private home
    #[arg(long, value_name = "FROM[:TO]", value_parser = copy)]
    copy: Vec<(String, String)>,
    /// Make a git repository of one commit in the private home
    #[arg(long, value_name = "PATH")]
    git_repo: Vec<String>,
    /// Start in this folder of the private home
    #[arg(long, value_name = "PATH")]
    cwd: Option<String>,
    /// How long each wait may take [default: 25s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// Do not take the panic of a Rust program's thread for a crash
    #[arg(long)]
    allow_panics: bool,
    /// Give the program this file as its standard input; it takes keys from /dev/tty
    #[arg(long, value_name = "FILE", value_parser = stdin)]
    stdin: Option<Box<[u8]>>,
    /// Hide your home and the network from the program; Linux only
    #[arg(long)]
    pub(crate) confine: bool,
    /// Let a confined program read this file or folder, which would be hidden
    #[arg(long, value_name = "PATH")]
    expose: Vec<String>,
}

impl Program {
    pub(crate) fn setup(self, command: Vec<String>) -> Setup {
        let setup = Setup {
            size: self.size.unwrap_or((100, 30)),
            emulation: self.emulation.map(|it| it.to_string()),
            theme: self.theme.map(|it| it.to_string()),
            clock: self.clock,
            timeout: self.timeout,
            env: self.env,
            copies: self.copy,
            git_repos: self.git_repo,
            cwd: self.cwd,
            allow_panics: self.allow_panics,
            stdin: self.stdin,
            confine: self.confine,
            exposed: self.expose,
            started_in: std::env::current_dir()
                .map(|it| it.to_string_lossy().into_owned().into())
                .unwrap_or_default(),
            ..Setup::default()
        };
        setup.with_command(command)
    }
}

/// What the command line can say of a [`Fixture`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    /// The program and its arguments. It may be empty with a profile.
    pub command: Vec<String>,
    /// Columns and rows.
    pub size: (u16, u16),
    /// The names of an [`Emulation`] and a [`Theme`], if not the usual.
    pub emulation: Option<String>,
    pub theme: Option<String>,
    /// The date at which a virtual clock starts.
    pub clock: Option<String>,
    /// For each wait, if not the usual.
    pub timeout: Option<Duration>,
    /// `NAME=VALUE` to set, or `NAME` to pass on.
    pub env: Vec<String>,
    /// Each from the host, and to the home.
    pub copies: Vec<(String, String)>,
    /// Where to make git repositories of one commit.
    pub git_repos: Vec<String>,
    /// The working directory, in the home.
    pub cwd: Option<String>,
    /// A built-in profile to boot.
    pub profile: Option<Profile>,
    pub allow_panics: bool,
    pub stdin: Option<Box<[u8]>>,
    pub captures_stdout: bool,
    pub confine: bool,
    /// The host's paths that a confined program may read.
    pub exposed: Vec<String>,
    /// The host's folder that relative paths start from.
    pub started_in: PathBuf,
    pub takes_snapshots: bool,
    /// The program is a relative path on the host, rather than in the sandbox.
    pub program_is_local: bool,
}

impl Setup {
    /// Takes `./app` to mean the file here, if there is one, as a shell would.
    #[must_use]
    pub fn with_command(self, command: Vec<String>) -> Self {
        let is_local = |it: &String| {
            it.contains('/') && Path::new(it).is_relative() && Path::new(it).is_file()
        };
        Self {
            program_is_local: command.first().is_some_and(is_local),
            command,
            ..self
        }
    }

    /// The settings without a value that are on. A manifest and a `Fixture` name them alike.
    pub fn switches(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            (self.allow_panics, "allow_panics"),
            (self.captures_stdout, "capture_stdout"),
            (self.confine, "confine"),
        ];
        all.into_iter().filter(|it| it.0).map(|it| it.1)
    }

    pub fn emulation(&self) -> Option<Emulation> {
        self.emulation.as_ref()?.parse().ok()
    }

    pub fn theme(&self) -> Option<Theme> {
        self.theme.as_ref()?.parse().ok()
    }

    pub fn fixture(&self) -> Answer<Fixture> {
        let mut fx = Fixture::new();
        if !self.takes_snapshots {
            pass_backtrace(&mut fx);
        }
        if let Some(profile) = self.profile {
            profile.apply(&mut fx, self.command.is_empty())?;
        }
        if self.allow_panics {
            fx.allow_panics();
        }
        if self.captures_stdout {
            fx.capture_stdout();
        }
        if self.confine {
            fx.confine();
        }
        self.stdin.as_ref().map(|bytes| fx.stdin(bytes));
        if let Some((program, args)) = self.command.split_first() {
            let program = match self.program_is_local {
                true => path::absolute(program).or_refuse(format_args!("find `{program}`"))?,
                false => program.into(),
            };
            fx.command([program]).args(args);
        }
        fx.size(self.size.0, self.size.1);
        self.emulation().map(|it| fx.emulation(it));
        self.theme().map(|it| fx.theme(it));
        self.clock.as_ref().map(|it| fx.clock(it));
        for variable in &self.env {
            match variable.split_once('=') {
                Some((name, value)) => fx.env(name, value),
                None => fx.env_inherit(variable),
            };
        }
        for path in &self.git_repos {
            fx.git_repo(path, GitRepo::new().commit("Start"));
        }
        for (from, to) in &self.copies {
            fx.copy(from, to);
        }
        for path in &self.exposed {
            fx.expose(path);
        }
        self.cwd.as_ref().map(|cwd| fx.cwd(cwd));
        self.timeout.map(|timeout| fx.timeout(timeout));
        Ok(fx)
    }
}

pub(crate) fn numbers(text: &str, between: char) -> Option<(u16, u16)> {
    let (first, second) = text.split_once(between)?;
    first.parse().ok().zip(second.parse().ok())
}

fn stdin(path: &str) -> Result<Box<[u8]>, String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|it| it.take(MAX_STDIN as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|cause| format!("failed to read it: {cause}"))? {
        0..=MAX_STDIN => Ok(bytes.into()),
        _ => Err("it is over the limit of 1 MiB: use --copy, and redirect it in a shell".into()),
    }
}

fn copy(text: &str) -> Result<(String, String), String> {
    let (from, to) = match text.rsplit_once(':') {
        Some((from, to)) if !Path::new(text).exists() => (from, Some(to)),
        _ => (text, Path::new(text).file_name().and_then(|it| it.to_str())),
    };
    match to {
        _ if !Path::new(from).exists() => Err(format!("`{from}` does not exist")),
        Some(to) => Ok((from.into(), to.into())),
        None => Err(format!("say where it goes, as in {from}:project")),
    }
}
