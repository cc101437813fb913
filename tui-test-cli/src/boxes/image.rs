//! The image of a box: taken as it is, or built when its inputs have changed.

use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::console::note;
use super::engine::{self, Engine, Kind};
use super::inventory::{self, REPOSITORY, Record, digest};
use super::lock::Lock;
use super::project::Project;
use super::settings::{ImageSource, Settings};
use super::{explain, files, interrupt};
use crate::error::{Context, Error, Result};

const DEFAULT: &str = include_str!("inside/Containerfile");

/// Returns the image's id. Worktrees share a tag, so the lock must be held until it is in use.
pub(super) fn provide(
    engine: &Engine,
    project: &Project,
    settings: &Settings,
    _: &Lock,
) -> Result<String> {
    let (file, base, always) = match &settings.image {
        ImageSource::Build { file, base, always } => (file.as_deref(), base.as_deref(), *always),
        ImageSource::Ready(name) => {
            if let Some(image) = find(engine, name)? {
                return Ok(image.id().to_owned());
            }
            watch(
                engine,
                engine.command(["pull", name]),
                &format!("pull {name}"),
            )?;
            return id_of(engine, name);
        }
    };
    let role = file.map_or_else(inventory::owner_label, |file| {
        format!("{}/{}", project.key(), project.relative(file).display())
    });
    let tag = format!("{REPOSITORY}:{}", digest([&role, base.unwrap_or_default()]));
    let inputs = file.map_or_else(|| Ok(digest([DEFAULT])), |file| inputs(project, file))?;
    if !always
        && let Some(image) =
            find(engine, &tag)?.filter(|image| image.label("inputs") == Some(&inputs))
    {
        return Ok(image.id().to_owned());
    }

    let empty = tempfile::tempdir().failed_to("make a temporary directory")?;
    let default = empty.path().join("Containerfile");
    fs::write(&default, DEFAULT)?;
    let file = file.unwrap_or(&default);
    let mut build = engine.command(["build", "--force-rm", "--tag", &tag]);
    build
        .arg(format!("--label={}", inventory::owner_label()))
        .arg(inventory::label_flag("inputs", &inputs));
    if engine.kind == Kind::Podman {
        // Its cached layers would be images without our label.
        build
            .args(["--layers=false", "--pull=missing"])
            .args(engine.own_flags());
    }
    build.args(always.then_some("--no-cache"));
    build.args(base.map(|base| format!("--build-arg=BASE={base}")));
    // docker's BuildKit knows no named networks.
    let network = settings
        .network
        .as_deref()
        .filter(|network| engine.kind == Kind::Podman || ["none", "host"].contains(network));
    build.args(network.map(|network| format!("--network={network}")));
    build.arg("--file").arg(file).args(file.parent());
    note(format_args!("building {tag}"));
    watch(engine, build, "build the image")?;
    id_of(engine, &tag)
}

fn find(engine: &Engine, name: &str) -> Result<Option<Record>> {
    Ok(inventory::inspect(engine, "image", &[name])?.pop())
}

fn id_of(engine: &Engine, name: &str) -> Result<String> {
    let image = find(engine, name)?
        .ok_or_else(|| Error::new(format!("{} has no image {name}", engine.kind)))?;
    Ok(image.id().to_owned())
}

/// A digest of the Containerfile and, if it can read them, of the project's files beside it.
fn inputs(project: &Project, file: &Path) -> Result<String> {
    let text = fs::read(file).failed_to(format_args!("read `{}`", file.display()))?;
    let upper = String::from_utf8_lossy(&text).to_uppercase();
    let mut parts = vec![digest([text])];
    if upper
        .split_whitespace()
        .any(|word| word == "COPY" || word == "ADD" || word.starts_with("--MOUNT"))
    {
        let context = file.parent().unwrap_or(file);
        let root = if context.starts_with(&project.root) {
            &project.root
        } else {
            context
        };
        for path in files::unignored(root)? {
            let full = root.join(&path);
            if full.starts_with(context) && full.is_file() {
                parts.push(digest([
                    path.as_os_str().as_bytes(),
                    &fs::read(full).unwrap_or_default(),
                ]));
            }
        }
    }
    Ok(digest(parts))
}

/// Runs a long call with its progress on our standard error, which leaves standard output to the
/// user's command.
fn watch(engine: &Engine, mut command: Command, action: &str) -> Result<()> {
    let log = engine::scratch()?;
    let mut child = engine::spawn(command.stdout(log.try_clone()?).stderr(log.try_clone()?))?;
    let shown = std::cell::Cell::new(0);
    let relay = || {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = log.read_at(&mut buffer, shown.get()) {
            shown.set(shown.get() + count as u64);
            let _ = std::io::stderr().write_all(&buffer[..count]);
        }
    };
    let status = interrupt::wait(&mut child.0, || {
        relay();
        interrupt::status().is_some()
    })?;
    let Some(status) = status else {
        cancel(engine, &mut child.0)?;
        return interrupt::check();
    };
    relay();
    if status.success() {
        return Ok(());
    }
    // Only the engine's last words: the steps' own output may mention anything.
    let log = engine::read_back(&log)?;
    let last: Vec<_> = log.lines().rev().take(5).collect();
    let advice = explain::advice(&last.join("\n"))
        .map(|advice| format!("\n{advice}"))
        .unwrap_or_default();
    Err(Error::new(format!("failed to {action} ({status}){advice}")))
}

/// Ends a build or a pull. A signalled podman abandons its working container and the step that
/// runs in it, but it cleans up after a step that fails, so first we make the step fail.
fn cancel(engine: &Engine, client: &mut Child) -> Result<()> {
    let pid = Pid::from_child(client);
    let asked = Instant::now();
    let after = |seconds| asked.elapsed() > Duration::from_secs(seconds);
    if engine.kind == Kind::Podman {
        let ended = interrupt::wait(client, || {
            kill_steps(pid);
            after(15)
        })?;
        if ended.is_some() {
            return Ok(());
        }
    }
    let _ = kill_process_group(pid, Signal::TERM);
    interrupt::wait(client, || after(30)).map(drop)
}

/// Kills those descendants of our own child that are in a process namespace of their own.
fn kill_steps(parent: Pid) {
    let namespace = |pid: Pid| fs::read_link(format!("/proc/{}/ns/pid", pid.as_raw_nonzero())).ok();
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
    for thread in threads.into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children
            .split_whitespace()
            .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        {
            match (namespace(parent), namespace(child)) {
                (Some(outer), Some(inner)) if outer != inner => {
                    let _ = kill_process(child, Signal::KILL);
                }
                _ => kill_steps(child),
            }
        }
    }
}
