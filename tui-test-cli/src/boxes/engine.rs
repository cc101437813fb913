//! Finding a container engine that works, and calling it.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};
use serde_json::Value;

use super::explain::explained;
use super::interrupt::{self, ChildGuard};
use crate::error::{Context, Error, Result};

/// How long an engine may take to describe itself, and to do anything but build, pull or run.
const PROBE_LIMIT: Duration = Duration::from_secs(60);
pub(super) const CALL_LIMIT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Docker,
    Podman,
}

impl Kind {
    pub(super) const ALL: [Self; 2] = [Self::Docker, Self::Podman];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.to_string() == name)
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Docker => "docker",
            Self::Podman => "podman",
        })
    }
}

pub(super) struct Engine {
    pub(super) kind: Kind,
    runtime: Option<String>,
    info: Value,
}

/// What a finished call wrote.
pub(super) struct Reply {
    pub(super) ok: bool,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

impl Reply {
    pub(super) fn or_fail(self, action: impl Display) -> Result<String> {
        match self.ok {
            true => Ok(self.stdout),
            false => Err(explained(&self.stderr)).failed_to(action),
        }
    }
}

impl Engine {
    /// The chosen engine, or else the first that works.
    pub(super) fn find(chosen: Option<Kind>, runtime: Option<&str>) -> Result<Self> {
        let mut problems = String::new();
        for kind in Kind::ALL
            .into_iter()
            .filter(|kind| chosen.is_none_or(|chosen| chosen == *kind))
        {
            match Self::probe(kind, runtime) {
                Ok(engine) => return Ok(engine),
                Err(error) => {
                    problems +=
                        &format!("\n  {kind}: {}", error.to_string().replace('\n', "\n    "))
                }
            }
        }
        Err(Error::new(format!("no container engine works{problems}")))
    }

    fn probe(kind: Kind, runtime: Option<&str>) -> Result<Self> {
        let mut engine = Self {
            kind,
            runtime: runtime.map(str::to_owned),
            info: Value::Null,
        };
        let reply = call(
            engine.command(["info", "--format", "{{json .}}"]),
            None,
            PROBE_LIMIT,
        )?;
        engine.info = serde_json::from_str(&reply.stdout).unwrap_or_default();
        // Some docker clients succeed with no daemon, and say so only here.
        let daemon = engine.info["ServerErrors"][0].as_str();
        if !reply.ok || daemon.is_some() {
            return Err(Error::new(explained(daemon.unwrap_or(&reply.stderr))));
        }
        if engine.version().is_none() {
            return Err(Error::new(format!(
                "`{kind} info` did not answer as {kind} does"
            )));
        }
        let host = &engine.info["host"];
        let hybrid = host["cgroupVersion"] == "v1" && Path::new("/sys/fs/cgroup/unified").exists();
        if runtime.is_none() && hybrid && host["ociRuntime"]["name"] == "crun" {
            // crun refuses this layout. Without runc, its own failure is explained later.
            return Ok(Self::probe(kind, Some("runc")).unwrap_or(engine));
        }
        Ok(engine)
    }

    pub(super) fn version(&self) -> Option<&str> {
        match self.kind {
            Kind::Docker => self.info["ServerVersion"].as_str(),
            Kind::Podman => self.info["version"]["Version"].as_str(),
        }
    }

    /// Where images and volumes are kept, if the engine says.
    pub(super) fn storage(&self) -> Option<PathBuf> {
        match self.kind {
            Kind::Docker => self.info["DockerRootDir"].as_str(),
            Kind::Podman => self.info["store"]["graphRoot"].as_str(),
        }
        .map(PathBuf::from)
    }

    pub(super) fn is_snap(&self) -> bool {
        self.storage()
            .is_some_and(|it| it.starts_with("/var/snap/docker"))
    }

    /// Both engines only warn when they cannot apply a cap, and run without it.
    pub(super) fn check_caps(&self) -> Result<()> {
        for (controller, flag) in [("pids", "PidsLimit"), ("memory", "MemoryLimit")] {
            let listed = self.info["host"].get("cgroupControllers");
            let unlisted = listed.is_some_and(|all| {
                !all.as_array()
                    .is_some_and(|all| all.contains(&controller.into()))
            });
            if unlisted || self.info[flag] == false {
                return Err(Error::new(format!(
                    "{} cannot cap {controller} here, so a box would not protect this machine\n\
                     A rootless engine needs cgroup v2, with the pids and memory controllers delegated to your user.",
                    self.kind
                )));
            }
        }
        Ok(())
    }

    /// A call that the terminal's Ctrl-C does not reach: we decide what is cut short.
    pub(super) fn command<A: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = A>) -> Command {
        let mut command = self.foreground(args);
        command.process_group(0).stdin(Stdio::null());
        command
    }

    /// A call that may use the terminal.
    pub(super) fn foreground<A: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = A>) -> Command {
        let mut command = Command::new(self.kind.to_string());
        if let (Kind::Podman, Some(runtime)) = (self.kind, &self.runtime) {
            command.args(["--runtime", runtime]);
        }
        command.args(args);
        command
    }

    pub(super) fn ask<A: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = A>) -> Result<Reply> {
        call(self.command(args), None, CALL_LIMIT)
    }

    /// The flags of `create`, `run` and podman's `build` that differ between the engines.
    pub(super) fn own_flags(&self) -> Vec<String> {
        if self.kind == Kind::Docker {
            return self
                .runtime
                .iter()
                .map(|runtime| format!("--runtime={runtime}"))
                .collect();
        }
        // podman passes the host's proxy variables, and asks for limits above what it may have.
        let mut flags = vec!["--http-proxy=false".to_owned()];
        // It first lowers its own process limit to the kernel's.
        let pid_max = std::fs::read_to_string("/proc/sys/kernel/pid_max")
            .ok()
            .and_then(|text| text.trim().parse().ok());
        for (name, resource, max) in [
            ("nofile", Resource::Nofile, 1 << 20),
            ("nproc", Resource::Nproc, pid_max.unwrap_or(1 << 15)),
        ] {
            if cfg!(target_os = "linux") {
                let limit = getrlimit(resource).maximum.unwrap_or(max);
                flags.push(format!("--ulimit={name}={0}:{0}", limit.min(max)));
            }
        }
        flags
    }
}

pub(super) fn spawn(command: &mut Command) -> Result<ChildGuard> {
    command
        .spawn()
        .map(ChildGuard)
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::new("not on PATH"),
            _ => Error::new(format!(
                "failed to run {}: {error}",
                command.get_program().display()
            )),
        })
}

/// Output goes to files, not pipes, which a container's monitor could inherit and hold open.
pub(super) fn scratch() -> Result<File> {
    tempfile::tempfile().failed_to("make a temporary file")
}

pub(super) fn read_back(mut file: &File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(64 << 20).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn call(mut command: Command, input: Option<File>, limit: Duration) -> Result<Reply> {
    let (stdout, stderr) = (scratch()?, scratch()?);
    if let Some(input) = input {
        command.stdin(input);
    }
    let mut child = spawn(
        command
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?),
    )?;
    let started = Instant::now();
    // After an interrupt a healthy engine still gets time to finish, so that we learn what it made.
    let limit = || interrupt::status().map_or(limit, |_| limit.min(PROBE_LIMIT));
    match interrupt::wait(&mut child.0, || started.elapsed() > limit())? {
        Some(status) => Ok(Reply {
            ok: status.success(),
            stdout: read_back(&stdout)?,
            stderr: read_back(&stderr)?,
        }),
        None => Err(Error::new(format!(
            "{} did not answer in {} s",
            command.get_program().display(),
            limit().as_secs()
        ))),
    }
}
