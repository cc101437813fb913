//! A rig with real podman, whose storage and configuration are its own, and whose image is made
//! from the host's programs. No test uses a registry or a bridge.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::rig::{Rig, Run, eventually, on_path};

pub const BASE: &str = "localhost/base";
const PLAIN: &str =
    "--init --pull=never --network=none --ulimit=nofile=1024:1024 --ulimit=nproc=4096:4096";
const PROGRAMS: &str =
    "sh cat chmod chown cp du find git grep head id ln ls mkdir rm sleep tar tmux touch xargs";

pub struct Podman(Rig);

impl Deref for Podman {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.0
    }
}

/// The variable that adds to the system's settings. An older podman has only one that replaces them.
fn settings_variable() -> &'static str {
    let output = std::process::Command::new("podman")
        .arg("--version")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    let version: Vec<u32> = text
        .split([' ', '.'])
        .filter_map(|it| it.parse().ok())
        .collect();
    match version >= vec![4, 6] {
        true => "CONTAINERS_CONF_OVERRIDE",
        false => "CONTAINERS_CONF",
    }
}

impl Podman {
    /// Boxes use the base image as it is.
    pub fn new() -> Self {
        Self::with(RootFs::new())
    }

    pub fn with(root_fs: RootFs) -> Self {
        let mut rig = Rig::new();
        let store = rig.path("podman").display().to_string();
        rig.write("storage.conf", &format!("[storage]\ndriver = 'overlay'\ngraphroot = '{store}/root'\nrunroot = '{store}/run'\nrootless_storage_path = '{store}/root'\n"));
        rig.write("containers.conf", &format!(
            "[engine]\ntmp_dir = '{store}/tmp'\nlock_type = 'file'\nevents_logger = 'none'\n[network]\nnetwork_config_dir = '{store}/net'\n"
        ));
        let paths = [
            ("CONTAINERS_STORAGE_CONF", "storage.conf"),
            (settings_variable(), "containers.conf"),
            ("TMPDIR", "tmp"),
        ];
        rig.env
            .extend(paths.map(|(name, path)| (name, rig.path(path).display().to_string())));
        std::fs::create_dir(rig.path("tmp")).unwrap();
        // Rootless podman finds its cgroup manager by these.
        rig.env.extend(
            ["XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"]
                .iter()
                .filter_map(|name| Some((*name, std::env::var(name).ok()?))),
        );
        let settings = [
            ("TUI_TEST_BOX_ENGINE", "podman"),
            ("TUI_TEST_BOX_NETWORK", "none"),
            ("TUI_TEST_BOX_IMAGE", BASE),
        ];
        rig.env
            .extend(settings.map(|(name, value)| (name, value.to_owned())));
        let this = Self(rig);
        let archive = this.path("base.tar");
        let path = root_fs.write(&archive);
        this.command("podman")
            .args(["import", "--change", &format!("ENV PATH={path}")])
            .arg(&archive)
            .arg(BASE)
            .expect(0);
        std::fs::remove_file(archive).unwrap();
        this
    }

    pub fn move_repo(&mut self, to: &Path) {
        std::fs::rename(&self.repo, to).unwrap();
        self.0.repo = to.to_owned();
    }

    #[track_caller]
    pub fn podman(&self, args: &str) -> String {
        self.command("podman")
            .args(args.split_whitespace())
            .expect(0)
            .out
    }

    /// Starts a container that `tui-test` did not make.
    pub fn decoy(&self, flags: &str) {
        self.podman(&format!("run --detach {PLAIN} {flags} {BASE} sleep 600"));
    }

    /// Why podman cannot run a capped container here even without `tui-test`, if it cannot.
    fn obstacle(&self) -> Option<String> {
        let probe = format!("run --rm {PLAIN} --pids-limit=64 --memory=64m {BASE} id");
        match self.command("podman").args(probe.split(' ')).output() {
            Ok(output) if output.status.success() => None,
            Ok(output) => Some(String::from_utf8_lossy(&output.stderr).into_owned()),
            Err(error) => Some(error.to_string()),
        }
    }

    /// Not `--external`, which fails if a container goes while it looks.
    pub fn containers(&self) -> Vec<String> {
        sorted(&self.podman("ps --all --format {{.Names}}"))
    }

    pub fn images(&self) -> Vec<String> {
        sorted(&self.podman("images --all --format {{.Repository}}"))
    }

    pub fn volumes(&self) -> Vec<String> {
        sorted(&self.podman("volume ls --quiet"))
    }
}

fn sorted(lines: &str) -> Vec<String> {
    let mut lines: Vec<_> = lines.lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

impl Drop for Podman {
    /// Everything in this storage is the test's own.
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Some(obstacle) = self.obstacle()
        {
            eprintln!(
                "THIS TEST CANNOT RUN ON THIS MACHINE: podman by itself fails to start a container: {}\n\
                 It needs podman, runc and catatonit (scripts/tools installs them), the right to make \
                 namespaces, which most containers lack, and either root or delegated cgroups v2.",
                obstacle.trim()
            );
        }
        let _ = self
            .command("podman")
            .args(["rm", "--all", "--force", "--time=0"])
            .output();
        // A container's monitor calls podman once more as it ends, which would make the storage anew.
        let store = self.path("podman").display().to_string();
        let busy = || {
            Command::new("ps")
                .args(["-eww", "-o", "args"])
                .output()
                .is_ok_and(|ps| String::from_utf8_lossy(&ps.stdout).contains(&store))
        };
        if !std::thread::panicking() {
            eventually("podman has finished", || !busy());
        }
        // podman mounts this directory on itself, and a rootless one leaves files that only it can delete.
        let _ = Command::new("umount")
            .arg(self.path("podman/root/overlay"))
            .output();
        if !rustix::process::getuid().is_root() {
            let _ = self
                .command("podman")
                .args(["unshare", "rm", "-rf"])
                .arg(self.path("podman"))
                .output();
        }
    }
}

/// Files of the host, and their places in an image.
pub struct RootFs {
    files: BTreeMap<PathBuf, PathBuf>,
    programs: Vec<PathBuf>,
}

impl RootFs {
    pub fn new() -> Self {
        let mut this = Self {
            files: BTreeMap::new(),
            programs: Vec::new(),
        };
        this.programs(PROGRAMS);
        this
    }

    pub fn programs(&mut self, names: &str) {
        for name in names.split(' ') {
            let found =
                on_path(name).unwrap_or_else(|| panic!("{name} is not on PATH; see scripts/tools"));
            self.program(&found, &Path::new("/bin").join(name));
        }
    }

    /// Adds a program and the libraries that it loads.
    pub fn program(&mut self, from: &Path, to: &Path) {
        self.programs.push(from.to_owned());
        self.add(from, to);
    }

    /// Adds a file, or a directory with all that is in it.
    pub fn add(&mut self, from: &Path, to: &Path) {
        match std::fs::read_dir(from) {
            Ok(entries) => entries
                .flatten()
                .for_each(|entry| self.add(&entry.path(), &to.join(entry.file_name()))),
            Err(_) if from.exists() => {
                let merged = to.starts_with("/bin") || to.starts_with("/lib");
                let to =
                    Path::new(if merged { "usr" } else { "" }).join(to.strip_prefix("/").unwrap());
                self.files.insert(to, from.to_owned());
            }
            Err(_) => {}
        }
    }

    /// Returns the image's PATH.
    fn write(mut self, path: &Path) -> &'static str {
        let libraries = String::from_utf8(
            Command::new("ldd")
                .args(&self.programs)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        for library in libraries
            .split_whitespace()
            .filter(|word| word.starts_with('/') && !word.ends_with(':'))
        {
            if ["/lib", "/usr/lib"]
                .iter()
                .any(|system| library.starts_with(system))
            {
                self.add(library.as_ref(), library.as_ref());
            }
        }
        let mut archive = tar::Builder::new(std::fs::File::create(path).unwrap());
        archive.mode(tar::HeaderMode::Deterministic);
        let mut link = tar::Header::new_gnu();
        link.set_entry_type(tar::EntryType::Symlink);
        link.set_size(0);
        for directory in ["bin", "lib"] {
            archive
                .append_link(&mut link, directory, format!("usr/{directory}"))
                .unwrap();
        }
        for directory in ["etc", "tmp", "usr/bin", "usr/lib"] {
            archive.append_dir(directory, "/").unwrap();
        }
        let passwd = b"root:x:0:0::/:/bin/sh\n";
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o644);
        header.set_size(passwd.len() as u64);
        archive
            .append_data(&mut header, "etc/passwd", &passwd[..])
            .unwrap();
        for (to, from) in &self.files {
            archive.append_path_with_name(from, to).unwrap();
        }
        archive.finish().unwrap();
        "/usr/bin:/rust/bin"
    }
}
