//! The arguments that several commands share.

use std::path::Path;
use std::time::Duration;

use tui_test::__private::drive::{Check, Setup, Step, duration};
use tui_test::Position;

/// How to start the program.
#[derive(clap::Args)]
pub(crate) struct Program {
    /// The terminal's columns and rows
    #[arg(long, value_name = "COLSxROWS", value_parser = size)]
    pub(crate) size: Option<(u16, u16)>,
    /// Set a variable, or with no value pass on your own
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// Copy a file or a folder into the private home
    #[arg(long, value_name = "FROM[:TO]", value_parser = copy)]
    copy: Vec<(String, String)>,
    /// Make a git repository of one commit in the private home
    #[arg(long, value_name = "PATH")]
    git_repo: Vec<String>,
    /// Start in this folder of the private home
    #[arg(long, value_name = "PATH")]
    cwd: Option<String>,
    /// How long each wait may take [default: 25s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

impl Program {
    pub(crate) fn setup(self, command: Vec<String>) -> Setup {
        let setup = Setup {
            size: self.size.unwrap_or((100, 30)),
            timeout: self.timeout,
            env: self.env,
            copies: self.copy,
            git_repos: self.git_repo,
            cwd: self.cwd,
            ..Setup::default()
        };
        setup.with_command(command)
    }
}

/// How to read the text of a check.
#[derive(clap::Args)]
pub(super) struct Reading {
    /// The text to look for is a regular expression
    #[arg(long)]
    regex: bool,
}

impl Reading {
    pub(super) fn check(&self, text: String, gone: bool) -> Check {
        let regex = self.regex;
        Check { text, regex, gone }
    }
}

/// What to wait for after an input.
#[derive(clap::Args)]
pub(super) struct Until {
    /// Wait until the input has brought up this text; refused if it was there before
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    until: Option<String>,
    /// Wait until the input has taken this text away
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "until"
    )]
    until_gone: Option<String>,
    #[command(flatten)]
    pub(super) reading: Reading,
    /// How long each wait of this command may take
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(super) timeout: Option<Duration>,
}

impl Until {
    pub(super) fn step(&self) -> Option<Step> {
        let text = self.until.clone().or_else(|| self.until_gone.clone())?;
        Some(Step::Until(
            self.reading.check(text, self.until_gone.is_some()),
        ))
    }
}

pub(super) fn size(text: &str) -> Result<(u16, u16), String> {
    match numbers(text, 'x') {
        Some(size @ (2..=1000, 2..=1000)) => Ok(size),
        _ => Err("write columns by rows, from 2x2 to 1000x1000, such as 80x24".into()),
    }
}

pub(super) fn position(text: &str) -> Result<Position, String> {
    let place = numbers(text, ',').map(|(row, col)| Position::new(row, col));
    place.ok_or_else(|| "write a row and a column, counted from 0, such as 3,10".into())
}

fn numbers(text: &str, between: char) -> Option<(u16, u16)> {
    let (first, second) = text.split_once(between)?;
    first.parse().ok().zip(second.parse().ok())
}

fn copy(text: &str) -> Result<(String, String), String> {
    let (from, to) = match text.rsplit_once(':') {
        Some((from, to)) if !Path::new(text).exists() => (from, Some(to)),
        _ => (text, Path::new(text).file_name().and_then(|it| it.to_str())),
    };
    match to {
        _ if !Path::new(from).exists() => Err(format!("`{from}` does not exist")),
        Some(to) => Ok((from.into(), to.into())),
        None => Err(format!("say where it goes, as in {from}:project")),
    }
}
