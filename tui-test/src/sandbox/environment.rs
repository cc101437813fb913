//! The variables and directories that every sandbox starts with.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use super::files;
use super::fixture::EnvValue;
use crate::error::{Error, Result};

/// Under the root, parents first. Some programs, nano for one, do not create their XDG directory.
pub(super) const DIRECTORIES: [&str; 8] = [
    "home",
    "home/.cache",
    "home/.config",
    "home/.local",
    "home/.local/share",
    "home/.local/state",
    "run",
    "tmp",
];

/// Stands in for the machine's own, so a fixture's `.gitconfig` layers over it.
pub(super) const GIT_CONFIG: &str = "\
[user]
\tname = Tester
\temail = tester@example.com
[init]
\tdefaultBranch = main
";

const FIXED: [(&str, &str); 7] = [
    ("COLORTERM", "truecolor"),
    (
        "LANG",
        if cfg!(target_vendor = "apple") {
            "en_US.UTF-8"
        } else {
            "C.UTF-8"
        },
    ),
    ("LOGNAME", "tester"),
    ("SHELL", "/bin/sh"),
    ("TERM", "xterm-256color"),
    ("TZ", "UTC"),
    ("USER", "tester"),
];

const PATHS: [(&str, &str); 9] = [
    ("GIT_CONFIG_SYSTEM", "gitconfig"),
    ("HOME", "home"),
    ("TMPDIR", "tmp"),
    ("TMUX_TMPDIR", "run"),
    ("XDG_CACHE_HOME", "home/.cache"),
    ("XDG_CONFIG_HOME", "home/.config"),
    ("XDG_DATA_HOME", "home/.local/share"),
    ("XDG_RUNTIME_DIR", "run"),
    ("XDG_STATE_HOME", "home/.local/state"),
];

/// What a program may need from the host just to start, or to count towards coverage.
const INHERITED: [&str; 5] = [
    "DYLD_FALLBACK_LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LLVM_PROFILE_FILE",
    "LOCALE_ARCHIVE",
    "TERMINFO_DIRS",
];

pub(super) fn build(
    root: &Path,
    changes: &[(OsString, EnvValue)],
) -> Result<BTreeMap<OsString, OsString>> {
    let mut vars: BTreeMap<OsString, OsString> = BTreeMap::new();
    vars.extend(FIXED.map(|(name, value)| (name.into(), value.into())));
    vars.extend(PATHS.map(|(name, path)| (name.into(), root.join(path).into())));
    vars.extend(
        INHERITED
            .iter()
            .filter_map(|name| Some((name.into(), env::var_os(name)?))),
    );
    // git must not find a repository that the sandbox happens to lie in.
    vars.insert("GIT_CEILING_DIRECTORIES".into(), root.into());
    vars.extend(env::var_os("PATH").map(|path| ("PATH".into(), path)));

    for (name, value) in changes {
        check(name, value)?;
        let value = match value {
            EnvValue::Text(text) => Some(text.clone()),
            EnvValue::Path(path) => Some(files::locate(root, path)?.into()),
            EnvValue::UnderRoot(name) => Some(root.join(name).into()),
            EnvValue::Inherited => env::var_os(name),
            EnvValue::Unset => None,
        };
        match value {
            Some(value) => vars.insert(name.clone(), value),
            None => vars.remove(name),
        };
    }

    let mut path = OsString::from(root.join("bin"));
    if let Some(rest) = vars
        .get(&OsString::from("PATH"))
        .filter(|it| !it.is_empty())
    {
        path.push(":");
        path.push(rest);
    }
    vars.insert("PATH".into(), path);
    Ok(vars)
}

fn check(name: &OsString, value: &EnvValue) -> Result<()> {
    if name.is_empty()
        || name
            .as_encoded_bytes()
            .iter()
            .any(|byte| matches!(byte, b'=' | 0))
    {
        return Err(Error::new(format!("{name:?} cannot be a variable's name")));
    }
    let leaves_tmux = match name.to_str() {
        Some("TMUX_TMPDIR") => true,
        Some("TMUX" | "TMUX_PANE") => !matches!(value, EnvValue::Unset),
        _ => false,
    };
    if leaves_tmux {
        let name = name.display();
        let message = format!(
            "a fixture cannot change {name}: it keeps the program off your own tmux server"
        );
        return Err(Error::new(message).note("to have $TMUX set, use `Fixture::in_tmux`"));
    }
    Ok(())
}

/// Whether the tests themselves run in CI. Azure Pipelines sets only the second.
pub(crate) fn in_ci() -> bool {
    let is_set = |name| {
        env::var_os(name).is_some_and(|it| {
            !["", "0", "false"]
                .iter()
                .any(|no| it.eq_ignore_ascii_case(no))
        })
    };
    is_set("CI") || is_set("TF_BUILD")
}

pub(crate) fn wants_backtrace() -> bool {
    env::var_os("RUST_BACKTRACE").is_some_and(|it| it != "0")
}
