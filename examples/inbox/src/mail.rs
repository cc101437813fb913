//! Mails, and the files that hold them.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

/// A line of a folder: `seconds since 1970|sender|subject|body`.
#[derive(Clone, PartialEq)]
pub struct Mail {
    pub sent: u64,
    pub sender: String,
    pub subject: String,
    pub body: String,
}

impl Mail {
    pub fn line(&self) -> String {
        format!(
            "{}|{}|{}|{}",
            self.sent, self.sender, self.subject, self.body
        )
    }

    /// Such as "3 min ago".
    pub fn age(&self) -> String {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        match now.as_secs().saturating_sub(self.sent) {
            0..60 => "just now".into(),
            seconds @ 60..3600 => format!("{} min ago", seconds / 60),
            seconds => format!("{} h ago", seconds / 3600),
        }
    }
}

pub fn path(folder: &str) -> PathBuf {
    std::env::home_dir()
        .unwrap_or_default()
        .join("Mail")
        .join(folder)
}

pub fn read(folder: &str) -> io::Result<Vec<Mail>> {
    fs::create_dir_all(path(""))?;
    let text = match fs::read_to_string(path(folder)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        other => other?,
    };
    let parse = |line: &str| {
        let mut fields = line.splitn(4, '|').map(str::to_owned);
        Some(Mail {
            sent: fields.next()?.parse().ok()?,
            sender: fields.next()?,
            subject: fields.next()?,
            body: fields.next()?,
        })
    };
    Ok(text.lines().filter_map(parse).collect())
}

pub fn write(folder: &str, mails: &[Mail]) -> io::Result<()> {
    fs::write(
        path(folder),
        String::from_iter(mails.iter().map(|it| it.line() + "\n")),
    )
}

pub fn append(folder: &str, line: &str) -> io::Result<()> {
    writeln!(
        OpenOptions::new()
            .append(true)
            .create(true)
            .open(path(folder))?,
        "{line}"
    )
}
