//! What a confined sandbox sees of the host, as arguments for bubblewrap.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::fixture::Cwd;
use super::{Fixture, find_on_host, owned_args};
use crate::error::{Context, ErrorKind, Result};
use crate::system::user_id;

const SWITCH: &str = "TUI_TEST_CONFINE";

/// Programs expect to write here, so each gets an empty one. The others stay read-only.
const SCRATCH: [&str; 2] = ["/tmp", "/var/tmp"];

/// Homes, and the usual places of sockets, which a read-only mount does not protect.
const PRIVATE: [&str; 3] = ["/home", "/root", "/run"];

impl Fixture {
    /// Confines every program of the sandbox with bubblewrap, on Linux: the host is read-only, your
    /// home is hidden, and the network and the processes are the sandbox's own.
    /// `TUI_TEST_CONFINE=1` does this for every test.
    ///
    /// Where that is not possible, the launch fails. It never runs unconfined.
    pub fn confine(&mut self) -> &mut Self {
        self.confine = true;
        self
    }

    /// Lets a confined program read a file or directory that would be hidden, such as a tool's
    /// installation under your home. A relative path starts in the test's working directory.
    /// This does not itself [`confine`](Self::confine).
    pub fn expose(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.exposed.push(path.as_ref().to_owned());
        self
    }
}

/// The bubblewrap command for the sandbox at `root`, less the program; `None` if it is not confined.
pub(super) fn command(
    fixture: &Fixture,
    root: &Path,
    vars: &BTreeMap<OsString, OsString>,
) -> Result<Option<Vec<OsString>>> {
    if !switched_on(env::var_os(SWITCH))? && !fixture.confine {
        return Ok(None);
    }
    let bwrap = find_on_host("bwrap")
        .filter(|_| cfg!(target_os = "linux"))
        .ok_or_else(|| {
            ErrorKind::System
                .error("failed to confine the sandbox: it takes Linux, and `bwrap` on PATH")
                .note("install bubblewrap; a test that asks for confinement never runs without it")
        })?;
    let hidden = hidden(root);
    let is_hidden = |path: &Path| hidden.iter().any(|directory| path.starts_with(directory));

    // What we guess that a program needs must never uncover a whole home.
    let mut shown: BTreeSet<_> = needed(fixture, vars)
        .iter()
        .flat_map(|path| forms(path))
        .collect();
    shown.retain(|(place, source)| {
        !hidden
            .iter()
            .any(|it| it.starts_with(place) || it.starts_with(source))
    });
    for path in &fixture.exposed {
        fs::metadata(path).failed_to(|| format!("expose `{}`", path.display()))?;
        shown.extend(forms(path));
    }

    let mut command = vec![
        std::path::absolute(bwrap)
            .failed_to(|| "find `bwrap`")?
            .into(),
    ];
    let isolation = "--unshare-pid --unshare-net --unshare-ipc --unshare-uts --cap-drop ALL --die-with-parent \
                 --ro-bind / / --dev /dev --proc /proc";
    command.extend(owned_args(isolation.split(' ')));
    let mut add = |flag: &str, paths: &[&Path]| {
        command.push(flag.into());
        command.extend(owned_args(paths));
    };
    let mut covered: Vec<&Path> = Vec::new();
    for directory in &hidden {
        if !covered.iter().any(|outer| directory.starts_with(outer)) {
            add("--tmpfs", &[directory]);
            covered.push(directory);
        }
    }
    let mut bound: Vec<&Path> = Vec::new();
    for (place, source) in shown.iter().filter(|(place, _)| is_hidden(place)) {
        if !bound.iter().any(|outer| place.starts_with(outer)) {
            add("--ro-bind", &[source, place]);
            bound.push(place);
        }
    }
    add("--bind", &[root, root]);
    for directory in covered
        .iter()
        .filter(|directory| !SCRATCH.iter().any(|it| Path::new(it) == **directory))
    {
        add("--remount-ro", &[directory]);
    }
    Ok(Some(command))
}

/// A misspelt value must not leave a run unconfined.
fn switched_on(value: Option<OsString>) -> Result<bool> {
    match value.as_deref().map(OsStr::to_str) {
        None | Some(Some("" | "0")) => Ok(false),
        Some(Some("1")) => Ok(true),
        _ => Err(ErrorKind::System.error(format!(
            "{SWITCH} is {:?}, and must be 1 or 0",
            value.unwrap_or_default()
        ))),
    }
}

/// The directories to cover with empty ones, outer before inner.
fn hidden(root: &Path) -> BTreeSet<PathBuf> {
    let mut paths: Vec<PathBuf> = SCRATCH.iter().chain(&PRIVATE).map(PathBuf::from).collect();
    paths.extend(env::home_dir());
    paths.extend(env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from));
    let sockets = format!("tmux-{}", user_id());
    paths.extend(env::var_os("TMUX_TMPDIR").map(|parent| Path::new(&parent).join(sockets)));
    // Other sandboxes are there.
    paths.extend(root.parent().map(Path::to_owned));
    let real = paths.iter().filter_map(|path| path.canonicalize().ok());
    real.filter(|path| path.is_dir() && path.parent().is_some())
        .collect()
}

/// What the sandbox's programs need in order to start: this executable, the project and its
/// builds, the command, its working directory, and where programs and libraries are looked up.
fn needed(fixture: &Fixture, vars: &BTreeMap<OsString, OsString>) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Ok(executable) = env::current_exe() {
        let in_profile = executable
            .parent()
            .filter(|it| it.ends_with("deps") || it.ends_with("examples"));
        paths.extend(in_profile.and_then(Path::parent).map(Path::to_owned));
        paths.push(executable);
    }
    if let Some(package) = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) {
        paths.extend(
            package
                .ancestors()
                .filter(|it| it.join("Cargo.toml").is_file())
                .map(Path::to_owned),
        );
    }
    for name in ["PATH", "LD_LIBRARY_PATH", "TERMINFO_DIRS", "LOCALE_ARCHIVE"] {
        let lists = vars
            .get(OsStr::new(name))
            .cloned()
            .into_iter()
            .chain(env::var_os(name));
        paths.extend(lists.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>()));
    }
    // Only where the fixture passes them on.
    let modules = ["PYTHONPATH", "NODE_PATH"].map(|name| vars.get(OsStr::new(name)));
    paths.extend(modules.into_iter().flatten().flat_map(env::split_paths));
    let program = fixture.launch.command.first();
    if let Some(program) = program.and_then(|it| find_on_host(it.to_str()?)) {
        let real = program.canonicalize().ok();
        let own = Vec::from_iter(
            [&program]
                .into_iter()
                .chain(&real)
                .filter_map(|it| installation(it)),
        );
        // A virtual environment only links to its interpreter.
        let pythons = own
            .iter()
            .flat_map(|it| it.join("bin/python").canonicalize());
        paths.extend(pythons.filter_map(|it| installation(&it)));
        paths.extend(own.into_iter().chain([program]));
    }
    paths.retain(|path| path.is_absolute());
    if let Cwd::Host(directory) = &fixture.cwd {
        paths.push(directory.clone());
    }
    paths
}

/// The version manager, the runtime or the environment that `program` cannot start without. Not
/// a folder such as `~/.cargo` or `~/.local`, which also holds what is private.
fn installation(program: &Path) -> Option<PathBuf> {
    let (folder, root) = (program.parent()?, program.parent()?.parent()?);
    let has = |name: &&str| root.join(name).exists();
    let is_runtime = folder.ends_with("bin")
        && !root.ends_with(".local")
        && ["pyvenv.cfg", "conda-meta", "include"].iter().any(has);
    (is_runtime || folder.ends_with("shims")).then(|| root.to_owned())
}

/// The places at which an existing path must appear, each with what is really there: as it was
/// written, and where its links lead.
fn forms(path: &Path) -> Vec<(PathBuf, PathBuf)> {
    let Ok(real) = path.canonicalize() else {
        return Vec::new();
    };
    let plain = path.is_absolute()
        && !path
            .components()
            .any(|part| part == std::path::Component::ParentDir);
    let written = plain.then(|| (path.to_owned(), real.clone()));
    written.into_iter().chain([(real.clone(), real)]).collect()
}
