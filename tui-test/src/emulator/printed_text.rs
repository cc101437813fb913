//! Collects all printed text, also what is overwritten or scrolls away before anyone looks. A line
//! ends in `\n`, or in `\r` if the next is drawn over it.

use super::machine::Cursor;
use super::pen::Pen;

/// If this much is not taken, the older half is dropped.
const MAX_TEXT: usize = 16 << 20;

#[derive(Default)]
pub(super) struct PrintedText {
    text: String,
    /// Where the last text ended, unless white space has followed it.
    end: Option<Cursor>,
}

impl PrintedText {
    /// Notes text whose printing moved the cursor from `from` to `to`.
    pub(super) fn print(&mut self, text: &str, pen: &Pen, from: Cursor, to: Cursor) {
        if pen.echo {
            // Our typing must not hide a word by landing in the middle of it.
            if self.end == Some(from) {
                self.end = Some(to);
            }
        } else if !pen.style.is_concealed() {
            match self.end.replace(to) {
                Some(end) if end.row != from.row => self.push("\n"),
                Some(end) if end.col > from.col => {
                    self.push(if from.col > 0 { "\r " } else { "\r" })
                }
                Some(end) if end != from => self.push(" "),
                _ => {}
            }
            self.push(text);
        }
    }

    pub(super) fn line_feed(&mut self, pen: &Pen) {
        if self.end.take().is_some() || !pen.echo {
            self.push("\n");
        }
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    fn push(&mut self, text: &str) {
        if self.text.len() > MAX_TEXT {
            let cut = (MAX_TEXT / 2..).find(|at| self.text.is_char_boundary(*at));
            self.text.drain(..cut.unwrap_or(0));
        }
        self.text.push_str(text);
    }
}
