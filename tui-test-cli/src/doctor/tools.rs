//! Programs that some scenarios need.

use std::process::{Command, Stdio};

use super::finding::{Finding, Level};

pub(super) fn check() -> Vec<Finding> {
    vec![
        version("tmux", "-V", "scenarios that use tmux"),
        version("git", "--version", "fixtures with a repository"),
    ]
}

fn version(program: &str, flag: &str, needed_by: &str) -> Finding {
    let problem = match Command::new(program)
        .arg(flag)
        .stdin(Stdio::null())
        .output()
    {
        Ok(output) if output.status.success() => {
            return Finding::new(
                Level::Ok,
                program,
                String::from_utf8_lossy(&output.stdout).trim(),
            );
        }
        Ok(output) => format!("`{program} {flag}` ended with {}", output.status),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => "not on PATH".to_owned(),
        Err(error) => error.to_string(),
    };
    Finding::new(
        Level::Warn,
        program,
        format!("{problem}; {needed_by} need it"),
    )
}
