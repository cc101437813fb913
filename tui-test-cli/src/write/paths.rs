//! Paths as the user gave them, from the folder that a saved test takes them from.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Where relative paths were given, and where they will be read.
pub(super) struct Paths {
    given_in: PathBuf,
    read_in: PathBuf,
}

impl Paths {
    /// A manifest's paths start at its folder.
    pub fn of_manifest(given_in: &Path, manifest: &Path) -> Self {
        let folder = manifest.with_file_name(".");
        Self {
            given_in: given_in.into(),
            read_in: fs::canonicalize(&folder).unwrap_or(folder),
        }
    }

    /// Cargo runs a test in its package's root. A file that is in no package keeps its paths.
    pub fn of_rust(given_in: &Path, file: &Path) -> Self {
        let mut paths = Self::of_manifest(given_in, file);
        let root = (paths.read_in.ancestors()).find(|it| it.join("Cargo.toml").is_file());
        paths.read_in = root.unwrap_or(given_in).into();
        paths
    }

    /// Absolute if it was given so, or if the two folders share only the root.
    pub fn rewrite(&self, path: &str) -> String {
        if Path::new(path).is_absolute() {
            return path.into();
        }
        let mut whole = self.given_in.clone();
        let mut rest = Path::new(path).components().peekable();
        // Only leading dots can be taken away: any other may follow a link.
        while let Some(dots) = rest.next_if(|it| !matches!(it, Component::Normal(_))) {
            if dots == Component::ParentDir {
                whole.pop();
            }
        }
        whole.extend(rest);
        let shared = whole.iter().zip(&self.read_in).take_while(|(a, b)| a == b);
        let (shared, depth) = (shared.count(), self.read_in.iter().count());
        if shared > 1 || shared == depth {
            let up = (shared..depth).map(|_| "..".as_ref());
            whole = up.chain(whole.iter().skip(shared)).collect();
        }
        match whole.to_string_lossy() {
            none if none.is_empty() => ".".into(),
            some => some.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_the_same_file_from_the_other_folder() {
        for (path, read_in, wanted) in [
            ("./app", "/home/a", "app"),
            ("app", "/home/a/tests/e2e", "../../app"),
            ("tests/data", "/home/a/tests", "data"),
            ("../b/app", "/home/b", "app"),
            ("app", "/home/b", "../a/app"),
            ("link/../app", "/home/a", "link/../app"),
            (".", "/home/a", "."),
            ("app", "/srv", "/home/a/app"),
            ("/home/a/app", "/home/a", "/home/a/app"),
        ] {
            let paths = Paths {
                given_in: "/home/a".into(),
                read_in: read_in.into(),
            };
            assert_eq!(paths.rewrite(path), wanted, "{path} from {read_in}");
        }
    }
}
