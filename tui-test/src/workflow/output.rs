//! All that a program on pipes has printed, which stands for its screens.

use super::{Event, Options, Outcome, printable};
use crate::error::{Error, Result};

/// Of longer output, at least this much of the end is kept for the result. All of it is judged.
const MAX_KEPT: usize = 1 << 20;

/// How many lines a failure shows, and how many characters of each.
const VIEW: (usize, usize) = (20, 200);

#[derive(Default)]
pub(super) struct Output {
    text: String,
    dropped: usize,
    /// The unfinished line that the watcher has not been told of.
    untold: String,
}

fn frame(heading: &str, lines: impl Iterator<Item = String>, end: &str) -> String {
    let row = |line: String| format!("│ {}", printable(&line)).trim_end().to_owned() + "\n";
    format!(
        "┌─ {heading} ───\n{}{end}",
        lines.map(row).collect::<String>()
    )
}

impl Output {
    pub fn add(&mut self, text: &str, options: &Options) {
        self.text.push_str(text);
        if self.text.len() > 2 * MAX_KEPT {
            let cut = (self.text.len() - MAX_KEPT..).find(|at| self.text.is_char_boundary(*at));
            self.dropped += self.text.drain(..cut.unwrap_or(0)).as_str().len();
        }
        if options.watcher.is_some() {
            self.untold.push_str(text);
            let whole = self.untold.rfind('\n').map(|at| at + 1);
            if let Some(end) = whole.or((self.untold.len() > MAX_KEPT).then_some(self.untold.len()))
            {
                options.tell(Event::Output(self.untold.drain(..end).as_str()));
            }
        }
    }

    /// As a snapshot, with the masks applied, the sandbox's own name among them.
    pub fn snapshot(&self, masks: &[String], sandbox_id: &str) -> Result<String> {
        if self.text.len() + self.dropped > MAX_KEPT {
            return Err(Error::new(format!(
                "a snapshot holds at most {} MiB of output",
                MAX_KEPT >> 20
            )));
        }
        let mut text = self.text.replace(sandbox_id, "▒");
        for mask in masks {
            if let Ok(mask) = regex::RegexBuilder::new(mask).multi_line(true).build() {
                text = mask.replace_all(&text, "▒").into_owned();
            }
        }
        Ok(frame(
            "output",
            text.lines().map(str::to_owned),
            "└─ v1 ───",
        ))
    }

    /// Tells the watcher of the last line, and puts the output in the result.
    pub fn finish(self, outcome: &mut Outcome, options: &Options) {
        let Self {
            text,
            dropped,
            untold,
        } = self;
        if !untold.is_empty() {
            options.tell(Event::Output(&untold));
        }
        let lines: Vec<&str> = text.trim_end().lines().collect();
        let hidden = lines.len().saturating_sub(VIEW.0);
        let heading = if hidden + dropped > 0 {
            "the end of the output"
        } else {
            "output"
        };
        let shown = lines[hidden..]
            .iter()
            .map(|line| line.chars().take(VIEW.1).collect());
        outcome.last_view = Some(frame(heading, shown, "└───"));
        let lost = (dropped > 0)
            .then(|| format!("[{dropped} earlier bytes were judged, and are not kept]\n"));
        let kept = lost.unwrap_or_default() + text.trim_end();
        outcome.screens.extend((!kept.is_empty()).then_some(kept));
    }
}
