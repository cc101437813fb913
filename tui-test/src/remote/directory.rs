//! Where drives are found: a lock file and a socket for each name, in a private directory.
//!
//! A drive holds its lock for as long as it lives, and the kernel releases it at any death. So a
//! lock file that has our text and that nobody holds is proof of a leftover.

use std::env;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use crate::error::{Context, Error, ErrorKind, Result};
use crate::sandbox::FileLock;

const VARIABLE: &str = "TUI_TEST_DRIVE_DIR";
const LOCK_TEXT: &[u8] = b"tui-test drive, version 1\n";
pub(super) const LONGEST_NAME: usize = 48;

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Accepts a drive's name.
///
/// # Errors
///
/// If it could not be part of a file's name.
pub fn check_name(name: &str) -> Result<String, String> {
    let fits = (1..=LONGEST_NAME).contains(&name.len()) && !name.starts_with(['.', '-']);
    match fits && name.chars().all(is_name_char) {
        true => Ok(name.into()),
        false => Err(format!(
            "a name is 1 to {LONGEST_NAME} of a-z, A-Z, 0-9, `_`, `-` and `.`, and starts with neither of the last two"
        )),
    }
}

/// The directory, locked against other commands until this is dropped.
pub struct Directory {
    path: PathBuf,
    _lock: FileLock,
}

impl Directory {
    /// Creates it if need be, and removes what dead drives have left in it.
    pub fn open() -> Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        // Not $XDG_RUNTIME_DIR or $TMPDIR, which differ between a shell and `docker exec`.
        let chosen = env::var_os(VARIABLE).filter(|it| !it.is_empty());
        let path = chosen.map_or_else(
            || format!("/tmp/tui-test-drive-{user}").into(),
            PathBuf::from,
        );
        let what = || format!("keep drives in `{}`", path.display());
        // Collecting drops a final `/`, which would make the check below follow a link.
        let path: PathBuf = std::path::absolute(&path)
            .failed_to(what)?
            .components()
            .collect();
        let what = || format!("keep drives in `{}`", path.display());
        match DirBuilder::new().mode(0o700).create(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            other => other.failed_to(what)?,
        }
        let found = fs::symlink_metadata(&path).failed_to(what)?;
        if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
            let cause = "it must be a directory that you own and that nobody else can enter";
            return Err(ErrorKind::System
                .error(format!("failed to {}: {cause}", what()))
                .note(format!("give it mode 700, or set {VARIABLE} to another")));
        }
        let lock = File::open(&path).and_then(FileLock::wait).failed_to(what)?;
        let directory = Self { path, _lock: lock };
        for name in directory.names() {
            directory.remove_if_dead(&name);
        }
        Ok(directory)
    }

    /// Where the drive of this name listens.
    pub fn socket(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.sock"))
    }

    fn lock_file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.lock"))
    }

    /// The drives that have a lock file of ours, in order.
    pub fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut names: Vec<String> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".lock")?.into()))
            .filter(|name: &String| self.our_lock(name).is_some())
            .collect();
        names.sort();
        names
    }

    fn our_lock(&self, name: &str) -> Option<File> {
        let path = self.lock_file(name);
        fs::symlink_metadata(&path).ok().filter(|it| it.is_file())?;
        let (file, mut text) = (File::open(path).ok()?, Vec::new());
        (&file).take(64).read_to_end(&mut text).ok()?;
        (text == LOCK_TEXT).then_some(file)
    }

    fn remove_if_dead(&self, name: &str) {
        if self
            .our_lock(name)
            .is_some_and(|it| FileLock::now(it).is_ok())
        {
            remove(&self.socket(name), &self.lock_file(name));
        }
    }

    /// Takes a name, unless a live drive has it.
    pub(super) fn claim(&self, name: &str) -> Result<Option<Claim>> {
        check_name(name).map_err(Error::new)?;
        if self.our_lock(name).is_some() {
            return Ok(None);
        }
        let (socket, lock_file) = (self.socket(name), self.lock_file(name));
        if let Some(other) = [&socket, &lock_file]
            .iter()
            .find(|it| it.symlink_metadata().is_ok())
        {
            let other = other.display();
            return Err(Error::new(format!(
                "cannot name a drive `{name}`: `{other}` is in the way, and is not ours to remove"
            )));
        }
        let what = || format!("listen on `{}`", socket.display());
        let lock = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(&lock_file);
        let lock = lock.failed_to(what)?;
        let listen = || {
            let lock = FileLock::now(lock)?;
            (&lock.0).write_all(LOCK_TEXT)?;
            let listener = UnixListener::bind(&socket)?;
            fs::set_permissions(&socket, Permissions::from_mode(0o600))?;
            listener.set_nonblocking(true).map(|()| (listener, lock))
        };
        let (listener, lock) = listen()
            .inspect_err(|_| remove(&socket, &lock_file))
            .failed_to(what)?;
        Ok(Some(Claim {
            name: name.into(),
            listener,
            socket,
            lock_file,
            lock,
        }))
    }
}

fn remove(socket: &PathBuf, lock_file: &PathBuf) {
    if socket
        .symlink_metadata()
        .is_ok_and(|it| it.file_type().is_socket())
    {
        let _ = fs::remove_file(socket);
    }
    let _ = fs::remove_file(lock_file);
}

/// A name that is ours until this is dropped.
pub(super) struct Claim {
    pub name: String,
    pub listener: UnixListener,
    socket: PathBuf,
    lock_file: PathBuf,
    lock: FileLock,
}

impl Claim {
    /// False once someone has deleted our files, after which the name may be another drive's.
    pub fn is_reachable(&self) -> bool {
        let both = self
            .lock
            .0
            .metadata()
            .ok()
            .zip(self.lock_file.symlink_metadata().ok());
        both.is_some_and(|(ours, there)| (ours.dev(), ours.ino()) == (there.dev(), there.ino()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_reachable() {
            remove(&self.socket, &self.lock_file);
        }
    }
}
