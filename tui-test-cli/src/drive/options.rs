//! The arguments that several commands share.

use std::time::Duration;

use tui_test::__private::engine::Step;
use tui_test::__private::steps::duration;
use tui_test::{Condition, Position, gone, regex, text};

use crate::setup::numbers;

/// How to read the text of a check.
#[derive(clap::Args)]
pub(super) struct Reading {
    /// The text to look for is a regular expression
    #[arg(long)]
    regex: bool,
}

impl Reading {
    pub(super) fn condition(&self, wanted: String, is_gone: bool) -> Condition {
        let found = if self.regex {
            regex(wanted)
        } else {
            text(wanted)
        };
        if is_gone { gone(found) } else { found }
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
            self.reading.condition(text, self.until_gone.is_some()),
        ))
    }
}

pub(super) fn position(text: &str) -> Result<Position, String> {
    let place = numbers(text, ',').map(|(row, col)| Position::new(row, col));
    place.ok_or_else(|| "write a row and a column, counted from 0, such as 3,10".into())
}
