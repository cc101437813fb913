//! The description of what to start, and in what surroundings.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{GitRepo, Sandbox};
use crate::condition::{Condition, Mask};
use crate::emulator::{Emulation, Protocols};
use crate::error::{Error, Result};
use crate::input::Signal;
use crate::screen::{Region, Theme};
use crate::trace::Trace;

/// What to start, and the state to start it in.
///
/// A fixture only describes: nothing happens, and no mistake is reported, until
/// [`launch`](Self::launch). Files are made in the order of the calls, so a later call layers over
/// an earlier one. Paths are relative to the private home, and one that leaves it is refused.
///
/// ```
/// # fn main() -> Result<(), tui_test::Error> {
/// let mut term = tui_test::Fixture::new()
///     .command(["cat", "greeting.txt"])
///     .file("greeting.txt", "hello\n")
///     .size(80, 24)
///     .launch()?;
/// term.wait_for("hello");
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Fixture {
    pub(crate) launch: Launch,
    pub(crate) deadline: Option<Duration>,
    pub(crate) secrets: Vec<String>,
    pub(crate) clock: Option<String>,
    pub(super) cwd: Cwd,
    pub(super) env: Vec<(OsString, EnvValue)>,
    pub(super) setup: Vec<Setup>,
    pub(super) daemons: Vec<String>,
    pub(super) logs: Vec<PathBuf>,
    pub(super) keep_on_failure: bool,
    pub(super) confine: bool,
    pub(super) exposed: Vec<PathBuf>,
}

/// The part of a fixture that belongs to one terminal rather than to the sandbox.
#[derive(Clone)]
pub(crate) struct Launch {
    pub command: Vec<OsString>,
    pub size: (u16, u16),
    pub timeout: Duration,
    pub settle_time: Option<Duration>,
    pub key_gap: Duration,
    pub allow_panics: bool,
    pub stdin: Option<Arc<[u8]>>,
    pub captures_stdout: bool,
    pub quit: Option<Quit>,
    pub in_tmux: bool,
    /// `None` leaves the choice to `TUI_TEST_EMULATION`.
    pub emulation: Option<Emulation>,
    pub theme: Theme,
    pub graphics: Protocols,
    pub masks: Vec<Mask>,
    pub never: Vec<Condition>,
    /// The run's trace, which the terminal joins.
    pub trace: Option<Trace>,
}

/// How a program is asked to end.
#[derive(Clone)]
pub(crate) enum Quit {
    Keys(String),
    Signal(Signal),
}

#[derive(Clone)]
pub(super) enum Cwd {
    Sandbox(PathBuf),
    Host(PathBuf),
}

#[derive(Clone)]
pub(super) enum EnvValue {
    Text(OsString),
    Path(PathBuf),
    UnderRoot(&'static str),
    Inherited,
    Unset,
}

type Setup = Arc<dyn Fn(&Sandbox) -> Result<()> + Send + Sync>;

impl Fixture {
    /// An empty home, a 100x30 terminal, 25 seconds for each wait, and no command yet.
    pub fn new() -> Self {
        Self {
            launch: Launch {
                command: Vec::new(),
                size: (100, 30),
                timeout: Duration::from_secs(25),
                settle_time: None,
                key_gap: Duration::ZERO,
                allow_panics: false,
                stdin: None,
                captures_stdout: false,
                quit: None,
                in_tmux: false,
                emulation: None,
                theme: Theme::Dark,
                graphics: Protocols::default(),
                masks: Vec::new(),
                never: Vec::new(),
                trace: None,
            },
            deadline: None,
            secrets: Vec::new(),
            clock: None,
            cwd: Cwd::Sandbox(PathBuf::new()),
            env: Vec::new(),
            setup: Vec::new(),
            daemons: Vec::new(),
            logs: Vec::new(),
            keep_on_failure: false,
            confine: false,
            exposed: Vec::new(),
        }
    }

    /// The program and its arguments, in place of any before. No shell reads them.
    ///
    /// A bare name is looked up on the sandbox's `PATH`, and a relative path in the working
    /// directory. [`bin!`](crate::bin) gives the path of one of your own package's binaries.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.command(["vim", "--clean"]).args(["notes.txt"]);
    /// ```
    pub fn command(&mut self, command: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.launch.command = owned_args(command);
        self
    }

    /// Appends arguments to the command.
    pub fn args(&mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.launch.command.extend(owned_args(args));
        self
    }

    /// The terminal's size, from 2x2 to 1000x1000.
    pub fn size(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.launch.size = (cols, rows);
        self
    }

    /// How long each wait may take.
    pub fn timeout(&mut self, timeout: Duration) -> &mut Self {
        self.launch.timeout = timeout;
        self
    }

    /// How long the whole test may take. A scenario's default is 5 minutes, or 4 times the
    /// timeout if that is more; outside a scenario there is none.
    pub fn deadline(&mut self, deadline: Duration) -> &mut Self {
        self.deadline = Some(deadline);
        self
    }

    /// How long the screen must stay the same to count as settled, even if the program seems to
    /// have finished. Set it for a program that paints when a server answers, or from a timer of
    /// more than a second.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.settle_time(std::time::Duration::from_millis(1500));
    /// ```
    pub fn settle_time(&mut self, time: Duration) -> &mut Self {
        self.launch.settle_time = Some(time);
        self
    }

    /// Puts every process of the sandbox on a virtual clock, which starts at this date: RFC 3339,
    /// in UTC unless it has an offset. Time then stands still, except that
    /// [`advance`](crate::Terminal::advance) moves it, and so does a wait that is not yet met.
    ///
    /// It takes Linux on x86-64, and ptrace. Where it cannot work the launch fails.
    ///
    /// ```
    /// # #[cfg(all(target_os = "linux", target_arch = "x86_64"))] {
    /// let mut fx = tui_test::Fixture::new();
    /// fx.command(["sh", "-c", "sleep 20; date +%T"]).clock("2031-03-04T09:00:00Z");
    /// fx.launch().unwrap().wait_for("09:00:20");
    /// # }
    /// ```
    pub fn clock(&mut self, start: &str) -> &mut Self {
        self.clock = Some(start.to_owned());
        self
    }

    /// The least time between two keys, for a program that takes quick typing for a paste. Without
    /// it a key follows as soon as the one before has been read.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.key_gap(std::time::Duration::from_millis(10));
    /// ```
    pub fn key_gap(&mut self, gap: Duration) -> &mut Self {
        self.launch.key_gap = gap;
        self
    }

    /// Gives the program these bytes on a pipe, as its standard input. It takes keys from `/dev/tty`.
    ///
    /// ```
    /// let mut fx = tui_test::Fixture::new();
    /// let mut term = fx.command(["sort"]).stdin("plum\nfig\n").capture_stdout().launch()?;
    /// term.wait_exit();
    /// assert_eq!(term.stdout(), "fig\nplum\n");
    /// # Ok::<(), tui_test::Error>(())
    /// ```
    pub fn stdin(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.launch.stdin = Some(bytes.as_ref().into());
        self
    }

    /// Makes the program's standard output a pipe, for [`Terminal::stdout`](crate::Terminal::stdout).
    /// It draws on standard error or `/dev/tty`. The limit is 64 MiB.
    pub fn capture_stdout(&mut self) -> &mut Self {
        self.launch.captures_stdout = true;
        self
    }

    /// The [keys](crate::Terminal::keys) that end the program. A test that has passed sends them
    /// before it kills what is left, so that the program can write its coverage data.
    ///
    /// A crash on the way fails the test. A program that is still there 3 seconds later is killed,
    /// with a warning.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.quit_keys("<esc>q");
    /// ```
    pub fn quit_keys(&mut self, keys: &str) -> &mut Self {
        self.launch.quit = Some(Quit::Keys(keys.into()));
        self
    }

    /// As [`quit_keys`](Self::quit_keys), for a program that ends on a signal.
    pub fn quit_signal(&mut self, signal: Signal) -> &mut Self {
        self.launch.quit = Some(Quit::Signal(signal));
        self
    }

    /// Lets a thread or a task of a Rust program panic without failing the test. A panic that
    /// ends the program is still a crash.
    pub fn allow_panics(&mut self) -> &mut Self {
        self.launch.allow_panics = true;
        self
    }

    /// Runs the program in a pane of the private tmux server, so that `$TMUX` is set.
    /// The pane fills the terminal, with no status line and no prefix key.
    pub fn in_tmux(&mut self) -> &mut Self {
        self.launch.in_tmux = true;
        self
    }

    /// The working directory, which the fixture must create. The default is the home.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.file("project/README.md", "# Hello\n").cwd("project");
    /// ```
    pub fn cwd(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.cwd = Cwd::Sandbox(path.as_ref().to_owned());
        self
    }

    /// A working directory *outside* the sandbox, absolute or relative to the test's own.
    /// What the program writes there stays.
    pub fn host_cwd(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.cwd = Cwd::Host(path.as_ref().to_owned());
        self
    }

    /// Sets a variable.
    pub fn env(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.variable(name.as_ref(), EnvValue::Text(value.as_ref().to_owned()))
    }

    /// Sets a variable to the absolute form of a path in the sandbox.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.env_path("APP_CONFIG", ".config/app.toml");
    /// ```
    pub fn env_path(&mut self, name: impl AsRef<OsStr>, path: impl AsRef<Path>) -> &mut Self {
        self.variable(name.as_ref(), EnvValue::Path(path.as_ref().to_owned()))
    }

    /// Passes on one of the test's own variables, if it is set.
    pub fn env_inherit(&mut self, name: impl AsRef<OsStr>) -> &mut Self {
        self.variable(name.as_ref(), EnvValue::Inherited)
    }

    /// Removes a variable, such as one of the sandbox's defaults.
    pub fn env_remove(&mut self, name: impl AsRef<OsStr>) -> &mut Self {
        self.variable(name.as_ref(), EnvValue::Unset)
    }

    /// Writes a file, and the directories above it.
    pub fn file(&mut self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &mut Self {
        let (path, contents) = (path.as_ref().to_owned(), contents.as_ref().to_owned());
        self.step(move |sandbox| sandbox.try_write(&path, &contents))
    }

    /// Creates a directory, and those above it.
    pub fn dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        let path = path.as_ref().to_owned();
        self.step(move |sandbox| sandbox.create_dir(&path).map(drop))
    }

    /// Copies a file or a whole tree into the sandbox. `from` is relative to the test's working
    /// directory, which under cargo is the package's root. A link that leaves the tree is refused.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.copy("tests/data/mail", "Mail");
    /// ```
    pub fn copy(&mut self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> &mut Self {
        let (from, to) = (from.as_ref().to_owned(), to.as_ref().to_owned());
        self.step(move |sandbox| sandbox.copy_in(&from, &to))
    }

    /// Puts an executable at the front of `PATH`, as a stand-in for a real program.
    /// Text without a `#!` line is run by `/bin/sh`.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.executable("edit", "echo Thanks >> \"$1\"").env("EDITOR", "edit");
    /// ```
    pub fn executable(&mut self, name: &str, contents: impl AsRef<[u8]>) -> &mut Self {
        let (name, contents) = (name.to_owned(), contents.as_ref().to_owned());
        self.step(move |sandbox| sandbox.install(&name, &contents))
    }

    /// Merges TOML into a file, which need not exist. Tables merge key by key, and any other
    /// value replaces the old one. The rest of the file keeps its comments and order.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.merge_toml(".config/app.toml", "ui.theme = 'light'");
    /// ```
    pub fn merge_toml(&mut self, path: impl AsRef<Path>, toml: &str) -> &mut Self {
        let (path, patch) = (path.as_ref().to_owned(), toml.to_owned());
        self.step(move |sandbox| sandbox.merge(&path, &patch, super::merge::toml))
    }

    /// Merges JSON into a file, which need not exist. Objects merge key by key, and any other
    /// value replaces the old one.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.merge_json("state.json", r#"{"seen_help": true}"#);
    /// ```
    pub fn merge_json(&mut self, path: impl AsRef<Path>, json: &str) -> &mut Self {
        let (path, patch) = (path.as_ref().to_owned(), json.to_owned());
        self.step(move |sandbox| sandbox.merge(&path, &patch, super::merge::json))
    }

    /// Creates a git repository with real git. Add [`cwd`](Self::cwd) to start in it.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.git_repo("project", tui_test::GitRepo::new().commit("Start")).cwd("project");
    /// ```
    pub fn git_repo(&mut self, path: impl AsRef<Path>, repo: GitRepo) -> &mut Self {
        let path = path.as_ref().to_owned();
        self.step(move |sandbox| repo.create(sandbox, &path))
    }

    /// Runs your own code on the sandbox, in order with the other calls. Use it for a file that
    /// must hold an absolute path, or for a command that prepares state.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.setup(|sandbox| sandbox.write("root.txt", sandbox.home().display().to_string()));
    /// ```
    pub fn setup(&mut self, setup: impl Fn(&Sandbox) + Send + Sync + 'static) -> &mut Self {
        self.step(move |sandbox| {
            setup(sandbox);
            Ok(())
        })
    }

    /// Declares a process that is meant to outlive its parent, so that it is no orphan: a program's
    /// name (`"ssh-agent"`), with its first arguments if need be (`"myapp serve"`). It still ends
    /// with the sandbox. A tmux server needs no declaring.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.daemon("myapp serve");
    /// ```
    pub fn daemon(&mut self, command: &str) -> &mut Self {
        self.daemons.push(command.to_owned());
        self
    }

    /// Names a file to save under `target/tui-test/` when the scenario fails.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.env_path("APP_LOG", "app.log").log("app.log");
    /// ```
    pub fn log(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.logs.push(path.as_ref().to_owned());
        self
    }

    /// Leaves the sandbox's files in place if the test fails. Its processes still end.
    /// `TUI_TEST_KEEP=1` does this for every test.
    pub fn keep_on_failure(&mut self) -> &mut Self {
        self.keep_on_failure = true;
        self
    }

    /// [`Terminal::mask`](crate::Terminal::mask), from the start.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.mask(tui_test::regex(r"\d+ min ago"));
    /// ```
    pub fn mask(&mut self, pattern: impl Into<Condition>) -> &mut Self {
        self.launch.masks.push(Mask::Matches(pattern.into()));
        self
    }

    /// [`Terminal::mask_region`](crate::Terminal::mask_region), from the start.
    pub fn mask_region(&mut self, region: Region) -> &mut Self {
        self.launch.masks.push(Mask::Region(region));
        self
    }

    /// [`Terminal::never`](crate::Terminal::never), from the program's first byte.
    ///
    /// ```
    /// # let mut fx = tui_test::Fixture::new();
    /// fx.never(tui_test::text("error").ignore_case());
    /// ```
    pub fn never(&mut self, condition: impl Into<Condition>) -> &mut Self {
        self.launch.never.push(condition.into());
        self
    }

    /// Keeps `text` out of every report, trace and snapshot from the start, as
    /// [`type_secret`](crate::Terminal::type_secret) does once it is called.
    pub fn secret(&mut self, text: &str) -> &mut Self {
        self.secrets.push(text.to_owned());
        self
    }

    /// Whether the program gets our own value of this variable.
    #[cfg(feature = "workflow")]
    pub(crate) fn inherits(&self, variable: &str) -> bool {
        (self.env.iter())
            .any(|(name, value)| name == variable && matches!(value, EnvValue::Inherited))
    }

    fn variable(&mut self, name: &OsStr, value: EnvValue) -> &mut Self {
        self.env.push((name.to_owned(), value));
        self
    }

    fn step(&mut self, step: impl Fn(&Sandbox) -> Result<()> + Send + Sync + 'static) -> &mut Self {
        self.setup.push(Arc::new(step));
        self
    }
}

impl Default for Fixture {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Fixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fixture")
            .field("command", &self.launch.command)
            .field("size", &self.launch.size)
            .finish_non_exhaustive()
    }
}

pub(crate) fn owned_args(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    args.into_iter()
        .map(|arg| arg.as_ref().to_owned())
        .collect()
}

pub(crate) fn check_size((cols, rows): (u16, u16)) -> Result<()> {
    match (cols, rows) {
        (2..=1000, 2..=1000) => Ok(()),
        _ => Err(Error::new(format!(
            "a terminal cannot be {cols}x{rows}: columns and rows must each be from 2 to 1000"
        ))),
    }
}

/// Gives a panic's report a backtrace if the user has asked for those. Errors that a program only
/// prints, such as anyhow's, get none.
pub fn pass_backtrace(fixture: &mut Fixture) {
    if super::wants_backtrace() {
        fixture
            .env_inherit("RUST_BACKTRACE")
            .env("RUST_LIB_BACKTRACE", "0");
    }
}
