//! Writes a file whole or not at all, so that a full disk or a kill never costs the old contents.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::system::{copy_owner, permissions};

/// Ends the name of a file that is being written. Only a kill leaves one behind.
pub(crate) const PARTIAL: &str = ".tui-test-partial";

/// A file with these contents in `path`'s directory, which is removed unless it is renamed.
fn beside(path: &Path, contents: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let mut builder = tempfile::Builder::new();
    builder.suffix(PARTIAL).permissions(permissions(mode)?);
    let mut file = builder.tempfile_in(directory)?;
    file.as_file_mut().write_all(contents).map(|()| file)
}

/// For a run's folder. One from elsewhere may hold links, so a link is replaced and not followed.
pub(crate) fn replace_entry(path: &Path, contents: &[u8]) -> io::Result<File> {
    Ok(beside(path, contents, 0o666)?.persist(path)?)
}

/// Writes a new file, and fails if the name is taken.
pub fn create_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let new = beside(path, contents, 0o666)?;
    new.as_file().sync_all()?;
    Ok(new.persist_noclobber(path).map(drop)?)
}

/// Writes a file of the user's. As with a plain write, a link is followed, the mode and owner stay,
/// and a read-only file is refused.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    // A device, a pipe or one of our own descriptors, such as `/dev/stdout`, cannot be replaced.
    let is_descriptor = ["/dev/fd", "/proc"].iter().any(|it| path.starts_with(it));
    if is_descriptor || old.as_ref().is_some_and(|it| !it.is_file()) {
        return fs::write(path, contents);
    }
    if let Ok(target) = fs::read_link(path) {
        return write_file(&path.with_file_name(target), contents);
    }
    let replace = || {
        let new = beside(path, contents, old.as_ref().map_or(0o666, |_| 0o600))?;
        if let Some(old) = &old {
            File::options().write(true).open(path)?;
            copy_owner(old, new.as_file());
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        io::Result::Ok(new.persist(path).map(drop)?)
    };
    // Nor can a file that is a mount point, or is in a directory that we may not change.
    let is_fixed = [
        ErrorKind::ResourceBusy,
        ErrorKind::PermissionDenied,
        ErrorKind::ReadOnlyFilesystem,
    ];
    replace().or_else(|error| match is_fixed.contains(&error.kind()) {
        true => fs::write(path, contents),
        false => Err(error),
    })
}
