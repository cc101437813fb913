//! Links between the pages and files of a suite, which hold wherever it is moved.

use std::path::{Path, PathBuf};

pub(super) fn relative(base: &Path, path: &Path) -> PathBuf {
    let pairs = base.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| "..".as_ref());
    let down = path.components().skip(shared).map(|it| it.as_os_str());
    up.chain(down).collect()
}

pub(super) fn url(path: &Path) -> String {
    let encoded = path.as_os_str().as_encoded_bytes().iter().map(|&byte| {
        match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        }
    });
    encoded.collect()
}
