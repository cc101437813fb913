//! Finds a scenario's files on disk.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// What the compiler knew about a place in the user's code.
#[derive(Clone, Copy)]
pub struct Source {
    /// Relative to the workspace's root.
    pub file: &'static str,
    /// From the crate's name on.
    pub module: &'static str,
    /// The package's name.
    pub package: &'static str,
    /// The package's root when it was built.
    pub manifest_dir: &'static str,
    /// Whether the crate is a target in `tests/`.
    pub is_integration_test: bool,
}

/// Where `file`, as `file!()` gave it, is now. The run-time directory comes first, since a nextest
/// archive may run far from where it was built.
pub(super) fn find_file(file: &str, built_in: Option<&str>) -> PathBuf {
    let starts = ["INSTA_WORKSPACE_ROOT", "CARGO_MANIFEST_DIR"].map(env::var_os);
    let starts = starts.into_iter().flatten().map(PathBuf::from);
    let starts: Vec<_> = starts
        .chain(built_in.map(PathBuf::from))
        .chain(env::current_dir())
        .collect();
    let mut candidates = starts
        .iter()
        .flat_map(|start| start.ancestors())
        .map(|root| root.join(file));
    let fallback = || starts.first().map_or(file.into(), |start| start.join(file));
    candidates
        .find(|path| path.is_file())
        .unwrap_or_else(fallback)
}

impl Source {
    pub(super) fn path(&self) -> PathBuf {
        find_file(self.file, Some(self.manifest_dir))
    }

    /// `target/tui-test`, or `TUI_TEST_OUTPUT`.
    pub(super) fn output_directory(&self) -> PathBuf {
        if let Some(chosen) = crate::report::chosen_root() {
            return chosen;
        }
        let executable = env::current_exe().unwrap_or_default();
        // With `--target`, the triple's directory is tagged too, so the tag is only a second choice.
        let marked_by = |name: &str| {
            let mut above = executable.ancestors().take(5);
            above.find(|directory| directory.join(name).exists())
        };
        let target = marked_by(".rustc_info.json").or_else(|| marked_by("CACHEDIR.TAG"));
        let target = target.map_or_else(|| self.workspace().join("target"), Path::to_owned);
        target.join("tui-test")
    }

    pub(super) fn workspace(&self) -> PathBuf {
        let depth = Path::new(self.file).components().count();
        self.path()
            .ancestors()
            .nth(depth)
            .unwrap_or(Path::new(""))
            .to_owned()
    }

    /// The arguments with which `cargo test` picks this crate.
    pub(super) fn cargo_target(&self) -> String {
        let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| self.manifest_dir.into());
        let package = Path::new(&package);
        let mut arguments = String::new();
        if package != self.workspace() {
            arguments += &format!("-p {} ", self.package);
        }
        if self.is_integration_test {
            // The crate's name has lost the dashes of the target's.
            let krate = self.module.split("::").next().unwrap_or_default();
            let entries = fs::read_dir(package.join("tests"))
                .into_iter()
                .flatten()
                .flatten();
            let mut names =
                entries.filter_map(|it| Some(it.path().file_stem()?.to_str()?.to_owned()));
            let name = names.find(|name| name.replace('-', "_") == krate);
            arguments += &format!("--test {} ", name.as_deref().unwrap_or(krate));
        }
        arguments
    }
}
