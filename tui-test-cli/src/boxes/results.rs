//! Unpacking what comes back from a box. The box wrote the archive, so none of it is trusted.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use super::console::note;
use super::units::{GB, show_size};
use crate::error::{Context, Error, Result};

const MAX_BYTES: u64 = 2 * GB;
const MAX_FILES: usize = 100_000;

/// Where results belong on the host.
pub(super) struct Destination {
    pub(super) root: PathBuf,
    /// The workspace's target directory, relative to the root.
    pub(super) target: PathBuf,
}

/// A binary snapshot is two files, such as `a.snap.new` and `a.snap.new.png`.
pub(super) fn is_pending_snapshot(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".snap.new") || name.contains(".snap.new.") || name.ends_with(".pending-snap")
}

pub(super) fn unpack(mut stream: impl Read, home: &Destination) -> Result<()> {
    let host_target = std::env::var_os("CARGO_TARGET_DIR").filter(|path| !path.is_empty());
    let reports = host_target
        .map_or_else(|| home.root.join(&home.target), PathBuf::from)
        .join("tui-test");
    let counts = unpack_to(&mut stream, home, &reports)?;
    // The sender fails if its padding goes unread.
    io::copy(&mut stream.take(1 << 20), &mut io::sink())?;
    if counts.reports > 0 {
        note(format_args!(
            "brought back {} file(s) to {}",
            counts.reports,
            reports.display()
        ));
    }
    if counts.snapshots > 0 {
        note(format_args!(
            "brought back {} pending snapshot(s); see them with `cargo insta review`",
            counts.snapshots
        ));
    }
    Ok(())
}

#[derive(Debug, Default, PartialEq)]
struct Counts {
    reports: usize,
    snapshots: usize,
}

fn unpack_to(stream: impl Read, home: &Destination, reports: &Path) -> Result<Counts> {
    let (mut counts, mut bytes) = (Counts::default(), 0_u64);
    for (index, entry) in tar::Archive::new(stream.take(2 * MAX_BYTES))
        .entries()?
        .enumerate()
    {
        let mut entry = entry?;
        bytes = bytes.saturating_add(entry.size());
        if bytes > MAX_BYTES || index >= MAX_FILES {
            return Err(Error::new(format!(
                "they exceed {} or {MAX_FILES} files",
                show_size(MAX_BYTES)
            )));
        }
        let path: PathBuf = entry
            .path()?
            .components()
            .filter(|part| *part != Component::CurDir)
            .collect();
        let plain = entry.header().entry_type().is_file()
            && path.components().all(|part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")));
        let (base, inner, count) = match path.strip_prefix(home.target.join("tui-test")) {
            Ok(inner) if plain && inner.file_name().is_some() => {
                (reports, inner, &mut counts.reports)
            }
            _ if plain && is_pending_snapshot(&path) => {
                (&*home.root, &*path, &mut counts.snapshots)
            }
            _ => {
                note(format_args!(
                    "left {path:?} in the box: it is neither a report nor a pending snapshot"
                ));
                continue;
            }
        };
        if inner
            .ancestors()
            .skip(1)
            .any(|part| part.file_name().is_some() && base.join(part).is_symlink())
        {
            note(format_args!(
                "left {path:?} in the box: on the host, its place is behind a symbolic link"
            ));
            continue;
        }
        let place = base.join(inner);
        write(&mut entry, &place).failed_to(format_args!("write {place:?}"))?;
        // The picture beside a binary snapshot is not one more to review.
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        *count += usize::from(base == reports || !name.contains(".snap.new."));
    }
    Ok(counts)
}

/// Whole or not at all, and never through a link.
fn write(entry: &mut tar::Entry<impl Read>, place: &Path) -> io::Result<()> {
    let directory = place.parent().unwrap_or(place);
    fs::create_dir_all(directory)?;
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(directory)?;
    if io::copy(entry, &mut file)? != entry.size() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    file.persist(place)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use tar::EntryType;

    fn header(name: &str, kind: EntryType, size: u64) -> tar::Header {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        header
    }

    fn home(directory: &Path) -> Destination {
        fs::create_dir(directory.join("repo")).unwrap();
        Destination {
            root: directory.join("repo"),
            target: "target".into(),
        }
    }

    #[test]
    fn only_reports_and_pending_snapshots_are_written() {
        let directory = tempfile::tempdir().unwrap();
        let (outside, home) = (directory.path(), home(directory.path()));
        std::os::unix::fs::symlink(outside, home.root.join("link")).unwrap();
        std::os::unix::fs::symlink(outside.join("through"), home.root.join("b.snap.new")).unwrap();
        let absolute = format!("{}/x.snap.new", outside.display());
        let mut archive = tar::Builder::new(Vec::new());
        for name in [
            "./tests/a.snap.new",
            "b.snap.new",
            "./target/tui-test/r/index.html",
            "src/main.rs",
            "../x.snap.new",
            &absolute,
            "link/x.snap.new",
            ".git/x.snap.new",
            "target/tui-test/../../build.rs",
            "target/tui-test",
        ] {
            archive
                .append(&header(name, EntryType::Regular, 2), &b"hi"[..])
                .unwrap();
        }
        archive
            .append(&header("c.snap.new", EntryType::Symlink, 0), io::empty())
            .unwrap();

        let reports = home.root.join("target/tui-test");
        let counts = unpack_to(&*archive.into_inner().unwrap(), &home, &reports).unwrap();
        assert_eq!(
            counts,
            Counts {
                reports: 1,
                snapshots: 2
            }
        );
        assert_eq!(fs::read(reports.join("r/index.html")).unwrap(), b"hi");
        assert_eq!(fs::read(home.root.join("tests/a.snap.new")).unwrap(), b"hi");
        assert_eq!(fs::read_dir(outside).unwrap().count(), 1);
        assert_eq!(fs::read_dir(&home.root).unwrap().count(), 4);
    }

    #[test]
    fn a_cut_or_oversized_archive_leaves_no_file() {
        for (size, message) in [(100, "unexpected end"), (MAX_BYTES + 1, "exceed 2.0 GB")] {
            let directory = tempfile::tempdir().unwrap();
            let home = home(directory.path());
            let header = header("a.snap.new", EntryType::Regular, size);
            let error = unpack_to(&header.as_bytes()[..], &home, &home.root).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
            assert_eq!(fs::read_dir(&home.root).unwrap().count(), 0);
        }
    }
}
