//! What a check found.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    Ok,
    /// Something optional is missing, or wants attention.
    Warn,
    /// Scenarios cannot run; `doctor` exits with status 1.
    Fail,
}

/// One line of the report. Further lines of `detail` say what to do about it.
#[derive(Debug)]
pub(super) struct Finding {
    pub level: Level,
    subject: String,
    detail: String,
}

impl Finding {
    pub(super) fn new(level: Level, subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            level,
            subject: subject.into(),
            detail: detail.into(),
        }
    }

    pub(super) fn render(&self) -> String {
        let level = match self.level {
            Level::Ok => "ok",
            Level::Warn => "warn",
            Level::Fail => "FAIL",
        };
        format!(
            "{level:<5} {}: {}",
            self.subject,
            self.detail.replace('\n', "\n      ")
        )
    }
}
