//! From a fixture to a terminal, and from one terminal to the next.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;

use super::Terminal;
use super::run::Run;
use super::session::Session;
use crate::driver::Executor;
use crate::error::{Error, OrPanic};
use crate::sandbox::{Fixture, Launch, Sandbox, owned_args};
use crate::step::Step;

impl Fixture {
    /// Makes a new sandbox, and starts the command in it on a terminal.
    ///
    /// This works in any executable, with or without a test harness. Dropping the terminal ends
    /// every process in the sandbox and removes its files; so does the death of this process.
    ///
    /// # Errors
    ///
    /// If anything in the fixture is invalid or cannot be made, or the program cannot start.
    pub fn launch(&self) -> Result<Terminal, Error> {
        self.launch.validate()?;
        let run = match Run::current() {
            Some(run) => run,
            None => {
                let run = Run::new(None)?;
                run.clock.set_deadline(self.deadline);
                run
            }
        };
        for secret in &self.secrets {
            run.state().trace.add_secret(secret);
        }
        let fixture = &*self.under(run.state().variant.emulation);
        let sandbox = Sandbox::create(fixture, run.clock.clone())?;
        let previous = {
            let mut state = run.state();
            state.size.get_or_insert(self.launch.size);
            state.sandbox.replace(sandbox.clone())
        };
        drop(previous);
        sandbox.populate(fixture)?;
        let is_first_of_its_own = std::mem::take(&mut run.state().launches_itself);
        if is_first_of_its_own {
            run.clock.set_deadline(Some(self.scenario_deadline()));
        }
        let term = Terminal::open(run, sandbox, fixture.launch.clone())?;
        if is_first_of_its_own {
            super::note_booted();
        }
        Ok(term)
    }

    /// How long a scenario with this fixture may take.
    pub(crate) fn scenario_deadline(&self) -> Duration {
        let usual = Duration::from_secs(300).max(self.launch.timeout.saturating_mul(4));
        self.deadline.unwrap_or(usual)
    }
}

impl Terminal {
    fn open(run: Arc<Run>, sandbox: Sandbox, mut launch: Launch) -> Result<Self, Error> {
        launch.trace = Some(run.state().trace.clone());
        let variant = run.state().variant;
        let session = Session::new(Executor::start(sandbox.clone(), launch, variant)?)?;
        run.state().active = Arc::downgrade(&session.shared);
        Ok(Self {
            session,
            sandbox,
            run,
            failed: false.into(),
        })
    }

    /// Starts the program again in the same sandbox, on a fresh screen of the current size.
    ///
    /// If it is still running it gets `SIGHUP`, as when a window closes, and `SIGKILL` two seconds
    /// later. Its daemons and the tmux server stay. Masks, `never` and the timeout carry over.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"cat seen; echo again > seen; echo ready; read x"#]).launch().unwrap();
    /// term.wait_for("ready");
    /// term.relaunch();
    /// term.wait_for("again");
    /// ```
    #[track_caller]
    pub fn relaunch(&mut self) {
        self.step(&Step::Relaunch);
    }

    /// [`relaunch`](Self::relaunch) with another command, such as a newer binary for an upgrade test.
    #[track_caller]
    pub fn relaunch_with(&mut self, command: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        self.step(&Step::RelaunchWith(owned_args(command)));
    }

    /// Starts another program on a second terminal in the same sandbox.
    ///
    /// It begins with this terminal's size, timeout, masks and `never`, and runs outside tmux.
    /// Dropping it hangs up on the program.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo hello > shared.txt; read x"#]).launch().unwrap();
    /// term.wait_file("shared.txt");
    /// term.open_terminal(["cat", "shared.txt"]).wait_for("hello");
    /// ```
    #[track_caller]
    pub fn open_terminal(&self, command: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Terminal {
        let launch =
            (self.executor()).logged("open a terminal".into(), false, |it| Ok(it.launch.clone()));
        let launch = Launch {
            command: owned_args(command),
            in_tmux: false,
            stdin: None,
            captures_stdout: false,
            quit: None,
            ..self.engine(|_| launch)
        };
        let other = Self::open(Arc::clone(&self.run), self.sandbox.clone(), launch).or_panic();
        // Its effect may be checked on this terminal.
        other.session.shared.lock().is_checked = true;
        other
    }
}
