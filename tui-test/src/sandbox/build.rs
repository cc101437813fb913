//! Makes a sandbox from a fixture.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, iter, process};

use super::fixture::Cwd;
use super::{Clock, Fixture, Inner, Sandbox, confine, environment, files};
use crate::date;
use crate::error::{Context, Error, Result};
use crate::process::Supervisor;
use crate::system::{UNSUPPORTED, create_private_directory};

pub(super) const PREFIX: &str = "tt-";

/// Leaves room for tmux's socket under the root, within the 103 bytes that macOS allows.
const MAX_PARENT_LEN: usize = 48;

impl Sandbox {
    /// An empty sandbox, which [`populate`](Self::populate) then fills.
    pub(crate) fn create(fixture: &Fixture, mut clock: Clock) -> Result<Self> {
        UNSUPPORTED.map_or(Ok(()), |reason| Err(Error::new(reason)))?;
        let start = fixture.clock.as_deref().map(date::parse).transpose()?;
        let root = parent_directory()?.join(format!("{PREFIX}{}", random_id()));
        let home = root.join("home");
        let cwd = match &fixture.cwd {
            Cwd::Sandbox(path) => files::locate(&root, path)?,
            Cwd::Host(path) => (fs::canonicalize(path))
                .failed_to(|| format!("use `{}` as the working directory", path.display()))?,
        };
        for log in &fixture.logs {
            files::locate(&root, log)?;
        }
        let mut env = environment::build(&root, &fixture.env)?;

        let bwrap = confine::command(fixture, &root, &env)?;
        let mut supervisor = Supervisor::start(&root, || {
            let what = || format!("prepare `{}`", root.display());
            for directory in environment::DIRECTORIES {
                create_private_directory(&root.join(directory)).failed_to(what)?;
            }
            fs::write(root.join("gitconfig"), environment::GIT_CONFIG).failed_to(what)
        })?;
        bwrap.map_or(Ok(()), |bwrap| supervisor.confine(bwrap))?;
        clock.virtual_clock = start.map(|it| supervisor.start_clock(it)).transpose()?;
        env.extend([supervisor.marker()]);

        let keep = env::var_os("TUI_TEST_KEEP").is_some_and(|value| value == "1");
        Ok(Self(Arc::new(Inner {
            root,
            home,
            env,
            cwd,
            timeout: fixture.launch.timeout,
            clock,
            daemons: fixture.daemons.clone(),
            logs: fixture.logs.clone(),
            keep_on_failure: fixture.keep_on_failure || keep,
            supervisor,
        })))
    }

    pub(crate) fn populate(&self, fixture: &Fixture) -> Result<()> {
        fixture.setup.iter().try_for_each(|step| step(self))?;
        match &fixture.cwd {
            // By now a link could lead out.
            Cwd::Sandbox(path) => self.resolve(path).map(drop),
            Cwd::Host(_) => Ok(()),
        }
    }
}

/// Not `$TMPDIR`, which is often too long for a socket and differs between machines.
fn parent_directory() -> Result<PathBuf> {
    let chosen = env::var_os("TUI_TEST_TMPDIR").filter(|value| !value.is_empty());
    let chosen = PathBuf::from(chosen.unwrap_or_else(|| "/tmp".into()));
    let what = || format!("make a sandbox in `{}`", chosen.display());
    let parent = fs::canonicalize(&chosen).failed_to(what)?;
    if parent.as_os_str().len() > MAX_PARENT_LEN {
        return Err(Error::new(format!(
            "TUI_TEST_TMPDIR is `{}`, and must be at most {MAX_PARENT_LEN} bytes long to hold tmux's socket",
            parent.display()
        )));
    }
    Ok(parent)
}

/// Always 10 characters, so that a path takes the same columns in every run.
fn random_id() -> String {
    let random = RandomState::new().hash_one(process::id());
    iter::successors(Some(random), |rest| Some(rest / 36))
        .filter_map(|rest| char::from_digit((rest % 36) as u32, 36))
        .take(10)
        .collect()
}
