//! One box: creating it, running things in it and removing it.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, IsTerminal, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::console::{BOX_FAILED, note, or_warn};
use super::engine::{self, CALL_LIMIT, Engine};
use super::explain::explained;
use super::files::Inputs;
use super::interrupt::{self, ChildGuard};
use super::inventory::{self, GRACE, Record, label_flag};
use super::results::{self, Destination};
use super::settings::Settings;
use crate::error::{Context, Error, Result};

/// The user of everything but the main process and the copy, which run as root so that the command
/// can neither stop the box's clock nor read what was left out.
const UID: u32 = 1000;
pub(super) const COPY: &str = "/box/repo";
pub(super) const MOCK: &str = "/box/mock";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Run,
    Shell,
    Detached,
}

/// Everything that a new box is made from.
pub(super) struct Plan<'a> {
    pub(super) mode: Mode,
    pub(super) name: &'a str,
    pub(super) image: &'a str,
    /// The stem of its two cache volumes' names.
    pub(super) cache: &'a str,
    pub(super) inputs: &'a Inputs,
    pub(super) home: Destination,
    pub(super) directory: PathBuf,
    pub(super) settings: &'a Settings,
}

pub(super) struct Container<'a> {
    engine: &'a Engine,
    id: String,
    pub(super) name: String,
    pub(super) image: String,
    /// The copy of the directory that the box was started from.
    pub(super) directory: PathBuf,
    home: Destination,
    main_process: Option<MainProcess>,
    /// The client of an interrupted command. It restores the terminal when the command is gone.
    client: Option<ChildGuard>,
}

/// Our end of the main process's standard input and output; see `inside/attached.sh`.
struct MainProcess {
    client: ChildGuard,
    lines: Receiver<String>,
}

pub(super) fn script(text: &str) -> [&str; 4] {
    ["/bin/sh", "-c", text, "box"]
}

pub(super) fn cache_volumes(stem: &str) -> [String; 2] {
    ["cargo", "target"].map(|kind| format!("{stem}-{kind}"))
}

/// A `--mount` flag. Its value is a line of CSV.
pub(super) fn mount(kind: &str, source: &Path, target: &Path, writable: bool) -> String {
    let field = |key: &str, path: &Path| match format!("{key}={}", path.display()) {
        text if text.contains([',', '"', '\n']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    format!(
        "--mount=type={kind},{},{}{}",
        field("source", source),
        field("target", target),
        if writable { "" } else { ",ro=true" }
    )
}

/// The start of the arguments of any container of ours: named, labelled, capped, with few privileges.
pub(super) fn restricted(engine: &Engine, verb: &str, name: &str, settings: &Settings) -> Command {
    let mut command = engine.command([verb, "--rm", "--init", "--pull=never", "--name", name]);
    command.arg(format!("--label={}", inventory::owner_label()));
    command.arg(format!("--pids-limit={}", settings.pids));
    command.args(["memory", "memory-swap"].map(|flag| format!("--{flag}={}", settings.memory)));
    command.args(["--user=0:0", "--cap-drop=ALL", "--cap-add=DAC_OVERRIDE"]);
    // The snap's AppArmor profile refuses to start any program under this.
    command.args((!engine.is_snap()).then_some("--security-opt=no-new-privileges"));
    // Under SELinux the alternative is to relabel the user's checkout.
    command
        .args(["--security-opt=label=disable", "--entrypoint=/bin/sh"])
        .args(engine.own_flags());
    command
}

impl<'a> Container<'a> {
    pub(super) fn create(engine: &'a Engine, plan: Plan) -> Result<Self> {
        let settings = plan.settings;
        let target = Path::new(COPY).join(&plan.home.target);
        let mut create = restricted(engine, "create", plan.name, settings);
        create.args(["--cap-add=CHOWN", "--cap-add=FOWNER", "--cap-add=KILL"]);
        create.args(
            settings
                .network
                .iter()
                .map(|network| format!("--network={network}")),
        );
        // Sandboxes live in /tmp, so a scenario that fills it meets ENOSPC, not the host's disk.
        create.arg(format!(
            "--tmpfs=/tmp:rw,exec,nosuid,nodev,mode=1777,size={}",
            settings.memory / 2
        ));
        for (source, place) in &plan.inputs.mounts {
            create.arg(mount(
                "bind",
                source,
                &Path::new("/box/host").join(place),
                false,
            ));
        }
        for (volume, place) in cache_volumes(plan.cache)
            .iter()
            .zip([Path::new("/box/cargo"), &target])
        {
            create.arg(mount("volume", volume.as_ref(), place, true));
        }
        create.args(["--env=HOME=/box/home", "--env=CARGO_HOME=/box/cargo"]);
        create.arg(format!("--env=CARGO_TARGET_DIR={}", target.display()));
        create.args(
            (settings.network.as_deref() == Some("none")).then_some("--env=CARGO_NET_OFFLINE=true"),
        );
        let set = settings
            .env
            .iter()
            .filter(|name| std::env::var_os(name).is_some());
        create.args(set.map(|name| format!("--env={name}")));
        create.arg(label_flag("cache", plan.cache));
        if plan.mode == Mode::Detached {
            create.args([
                label_flag("mode", "detached"),
                label_flag("started", inventory::now()),
                label_flag("lifetime", settings.lifetime),
                label_flag("directory", plan.directory.display()),
                label_flag("root", plan.home.root.display()),
                label_flag("target", plan.home.target.display()),
            ]);
            create
                .arg(plan.image)
                .args(&script(include_str!("inside/timed.sh"))[1..]);
            create.args([settings.lifetime, GRACE].map(|seconds| seconds.to_string()));
        } else {
            create
                .arg(label_flag("mode", "interactive"))
                .args(["--interactive", plan.image]);
            create.args(&script(include_str!("inside/attached.sh"))[1..]);
        }
        // From here on the box goes by its id, so that a namesake is never touched.
        let id = engine::call(create, None, CALL_LIMIT)?
            .or_fail(format_args!("create {}", plan.name))?;
        Ok(Self {
            engine,
            id: id.trim().to_owned(),
            name: plan.name.to_owned(),
            image: plan.image.to_owned(),
            directory: plan.directory,
            home: plan.home,
            main_process: None,
            client: None,
        })
    }

    /// The detached box of this name.
    pub(super) fn open(engine: &'a Engine, name: &str) -> Result<Self> {
        let mut all = inventory::containers(engine)?;
        all.retain(Record::is_detached);
        let found = all
            .iter()
            .find(|record| record.name() == name)
            .and_then(|record| {
                Some(Self {
                    engine,
                    id: record.id().to_owned(),
                    name: name.to_owned(),
                    image: record.image().to_owned(),
                    directory: record.label("directory")?.into(),
                    home: Destination {
                        root: record.label("root")?.into(),
                        target: record.label("target")?.into(),
                    },
                    main_process: None,
                    client: None,
                })
            });
        found.ok_or_else(|| {
            let others: Vec<_> = all.iter().map(Record::name).collect();
            let others = if others.is_empty() {
                "none".to_owned()
            } else {
                others.join(", ")
            };
            Error::new(format!(
                "{} has no detached box {name}; its lifetime may have ended, or it needs another --engine\nYours: {others}",
                engine.kind
            ))
        })
    }

    /// Returns once the container is running.
    pub(super) fn start(&mut self, mode: Mode) -> Result<()> {
        let action = format!("start {}", self.name);
        if mode == Mode::Detached {
            return self
                .engine
                .ask(["start", &self.id])?
                .or_fail(action)
                .map(drop);
        }
        let stderr = engine::scratch()?;
        let mut start = self
            .engine
            .command(["start", "--attach", "--interactive", &self.id]);
        let mut client = engine::spawn(
            start
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(stderr.try_clone()?),
        )?;
        let stdout = client.0.stdout.take().expect("piped above");
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(|line| line.ok())
                .try_for_each(|line| sender.send(line))
        });
        let main_process = self.main_process.insert(MainProcess { client, lines });
        if main_process
            .lines
            .recv_timeout(CALL_LIMIT)
            .is_ok_and(|line| line == "up")
        {
            return Ok(());
        }
        finish(&mut main_process.client);
        Err(explained(&engine::read_back(&stderr)?)).failed_to(action)
    }

    fn exec(&self, uid: u32, flags: &[&str]) -> Vec<OsString> {
        let user = format!("--user={uid}:{uid}");
        ["exec", &user]
            .iter()
            .chain(flags)
            .chain([&self.id.as_str()])
            .map(OsString::from)
            .collect()
    }

    /// Copies the project in and, unless the box is for one command, makes the mock repository.
    pub(super) fn prepare(&self, mode: Mode, inputs: &Inputs) -> Result<()> {
        let mut list = engine::scratch()?;
        list.write_all(&inputs.list())?;
        list.rewind()?;
        let mut copy = self.engine.command(self.exec(0, &["--interactive"]));
        copy.args(script(include_str!("inside/prepare.sh")))
            .arg(UID.to_string());
        copy.arg(Path::new(COPY).join(&self.home.target))
            .arg(&self.directory);
        engine::call(copy, Some(list), CALL_LIMIT)?.or_fail("copy the project into the box")?;
        if mode != Mode::Run {
            let mut mock = self.engine.command(self.exec(UID, &[]));
            mock.args(script(include_str!("inside/mock.sh")));
            engine::call(mock, None, CALL_LIMIT)?.or_fail("make the mock repository")?;
        }
        interrupt::check()
    }

    /// Runs the user's command on our own standard streams, and returns its status.
    pub(super) fn run<A: AsRef<OsStr>>(&mut self, directory: &Path, command: &[A]) -> Result<u8> {
        let directory = format!("--workdir={}", directory.display());
        let mut flags = vec!["--interactive", &directory];
        if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
            flags.extend(["--tty", "--env=TERM=xterm-256color"]);
        }
        // An engine does not end a command when its client goes, and a detached box outlives us.
        let mark = format!("TUI_TEST_INTERNAL_EXEC={}", inventory::unique_name());
        let marking = format!("--env={mark}");
        let detached = self.main_process.is_none();
        flags.extend(detached.then_some(marking.as_str()));
        let mut client =
            engine::spawn(self.engine.foreground(self.exec(UID, &flags)).args(command))?;
        let status = interrupt::wait(&mut client.0, || interrupt::status().is_some())?;
        if detached && interrupt::status().is_some() {
            or_warn(self.abandon(&mark));
            finish(&mut client);
        }
        let Some(status) = status else {
            self.client = Some(client);
            return Ok(BOX_FAILED);
        };
        let status = status
            .code()
            .or(status.signal().map(|signal| 128 + signal))
            .map_or(BOX_FAILED, |code| code as u8);
        if status == 137 {
            note(
                "the command was killed: by the memory cap (--memory), by the end of the box, or by another process",
            );
        }
        Ok(status)
    }

    /// Ends the command that has `mark` in its environment, and what it started.
    fn abandon(&self, mark: &str) -> Result<String> {
        let mut abandon = self.engine.command(self.exec(UID, &[]));
        abandon
            .args(script(include_str!("inside/abandon.sh")))
            .arg(mark);
        engine::call(abandon, None, CALL_LIMIT)?
            .or_fail("end the command, which may still be running")
    }

    /// Brings reports and pending snapshots back to the host.
    pub(super) fn collect(&mut self) -> Result<()> {
        // What the command left running may hold every process that the cap allows.
        if let Some(MainProcess { client, lines }) = &mut self.main_process
            && client
                .0
                .stdin
                .as_ref()
                .is_some_and(|mut stdin| stdin.write_all(b"\n").is_ok())
        {
            let _ = lines.recv_timeout(Duration::from_secs(30));
        }
        let stderr = engine::scratch()?;
        let mut collect = self.engine.command(self.exec(UID, &[]));
        collect
            .args(script(include_str!("inside/collect.sh")))
            .arg(&self.home.target);
        let mut client = engine::spawn(collect.stdout(Stdio::piped()).stderr(stderr.try_clone()?))?;
        let action = "bring the results back";
        results::unpack(client.0.stdout.take().expect("piped above"), &self.home)
            .failed_to(action)?;
        match client.0.wait()?.success() {
            true => Ok(()),
            false => Err(engine::read_back(&stderr)?.trim()).failed_to(action),
        }
    }

    pub(super) fn remove(mut self) -> Result<()> {
        // Once its input closes, the main process exits, and the engine removes the container in its own time.
        if let Some(mut main_process) = self.main_process.take() {
            drop(main_process.client.0.stdin.take());
            finish(&mut main_process.client);
        }
        let removed = remove(self.engine, &self.id);
        self.client.iter_mut().for_each(finish);
        removed
    }
}

/// Gives a client that is about to exit the time to do so.
fn finish(client: &mut ChildGuard) {
    let asked = std::time::Instant::now();
    or_warn(interrupt::wait(&mut client.0, || {
        asked.elapsed() > Duration::from_secs(10)
    }));
}

/// Removes a container, running or not. It is no failure if `--rm` got there first.
pub(super) fn remove(engine: &Engine, id: &str) -> Result<()> {
    let reply = engine.ask(["rm", "--force", "--volumes", id])?;
    let stderr = reply.stderr.to_lowercase();
    if !reply.ok && stderr.contains("already in progress") {
        engine.ask(["wait", id])?;
    } else if !reply.ok && !inventory::inspect(engine, "container", &[id])?.is_empty() {
        reply.or_fail(format_args!("remove container {id}"))?;
    }
    Ok(())
}
