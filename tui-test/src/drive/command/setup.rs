//! How to start a program, in a form that can be sent and written out.

use std::path::{self, Path};
use std::time::Duration;

use serde_json::{Value, json};

use crate::drive::wire::{pair, string, strings};
use crate::error::{Context, Error, Result};
use crate::panes::{AgentFactory, Nav};
use crate::{App, Fixture, GitRepo};

/// What the command line can say of a [`Fixture`].
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The program and its arguments. It may be empty with a profile.
    pub command: Vec<String>,
    /// Columns and rows.
    pub size: (u16, u16),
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
    /// Boot the built-in profile.
    pub agent_factory: bool,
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

    pub(super) fn fixture(&self) -> Result<Fixture> {
        let mut fx = Fixture::new();
        if self.agent_factory {
            if let Some(reason) =
                Nav::<AgentFactory>::unavailable().filter(|_| self.command.is_empty())
            {
                return Err(Error::new(format!("cannot start the profile: {reason}")));
            }
            Nav::<AgentFactory>::fixture(&mut fx);
        }
        if let Some((program, args)) = self.command.split_first() {
            let program = match self.program_is_local {
                true => path::absolute(program).failed_to(|| format!("find `{program}`"))?,
                false => program.into(),
            };
            fx.command([program]).args(args);
        }
        fx.size(self.size.0, self.size.1);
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
        self.cwd.as_ref().map(|cwd| fx.cwd(cwd));
        self.timeout.map(|timeout| fx.timeout(timeout));
        Ok(fx)
    }

    pub(super) fn to_json(&self) -> Value {
        json!({
            "command": self.command,
            "size": self.size,
            "timeout_ms": self.timeout.map(|it| it.as_millis() as u64),
            "env": self.env,
            "copies": self.copies,
            "git_repos": self.git_repos,
            "cwd": self.cwd,
            "agent_factory": self.agent_factory,
            "program_is_local": self.program_is_local,
        })
    }

    pub(super) fn from_json(value: &Value) -> Option<Self> {
        Some(Self {
            command: strings(&value["command"])?,
            size: pair(&value["size"])?,
            timeout: value["timeout_ms"].as_u64().map(Duration::from_millis),
            env: strings(&value["env"])?,
            copies: serde_json::from_value(value["copies"].clone()).ok()?,
            git_repos: strings(&value["git_repos"])?,
            cwd: string(&value["cwd"]),
            agent_factory: value["agent_factory"] == true,
            program_is_local: value["program_is_local"] == true,
        })
    }
}
