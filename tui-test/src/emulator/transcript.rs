//! Output as plain text, without a grid; and the places in it where a screen is about to be lost.

use unicode_width::UnicodeWidthChar;

use super::scanner::{Scanner, Sequence, Token};

/// How many bytes at the end of a line in a control string are looked at.
const MAX_STRING_LINE: usize = 4 << 10;
/// Base64 and sixels come in lines at least this long, and have no spaces.
const DATA_LINE: usize = 60;

/// Why the screen must be looked at before more is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    /// The last byte read erases it.
    Wipe,
    /// Rows that nobody has seen are about to scroll away.
    Scroll,
    /// The last byte read completes a synchronized frame.
    Frame,
}

#[derive(Default)]
pub(crate) struct Transcript {
    scanner: Scanner,
    /// The text so far. Styles are dropped, and a jump of the cursor is white space.
    pub text: String,
    /// What was written beside the text: titles, links and notifications, one a line.
    pub labels: String,
    /// The unfinished line of the control string that is open.
    string_line: Vec<u8>,
    track: Track,
}

#[derive(Default)]
struct Track {
    after_return: bool,
    /// The cursor has just gone home or up, as it does to the top of a frame.
    at_top: bool,
    /// It has jumped, and nothing has been printed since.
    has_jumped: bool,
    col: usize,
    /// How far the cursor has gone down since it last jumped, or since the last cut.
    fresh_rows: usize,
}

impl Transcript {
    pub fn read_all(&mut self, bytes: &[u8]) {
        let mut at = 0;
        while at < bytes.len() {
            at += self.read(&bytes[at..], (u16::MAX, u16::MAX)).0;
        }
    }

    /// Reads up to the first cut on a screen of this size. Gives the number of bytes used.
    pub fn read(&mut self, bytes: &[u8], (cols, rows): (u16, u16)) -> (usize, Option<Cut>) {
        let (cols, rows) = (usize::from(cols), usize::from(rows));
        let (text, track) = (&mut self.text, &mut self.track);
        let mut at = 0;
        while at < bytes.len() {
            // No more than a row at a time, so that a long line can be cut.
            let row = &bytes[..bytes.len().min(at + cols)];
            let was_at_top = std::mem::take(&mut track.at_top);
            let (from, mut in_string) = (at, self.scanner.in_string());
            match self.scanner.next(row, &mut at) {
                Token::Ascii(run) => {
                    text.push_str(run);
                    track.print(run.len(), cols);
                }
                Token::Char(c) => {
                    text.push(c);
                    track.print(c.width().unwrap_or(0), cols);
                }
                Token::Control(b'\t') => text.push('\t'),
                Token::Control(byte @ b'\n'..=b'\r') => {
                    if !track.after_return {
                        text.push('\n');
                    }
                    (track.after_return, track.col) = (byte == b'\r', 0);
                    track.fresh_rows += usize::from(byte != b'\r');
                    track.at_top = was_at_top && byte == b'\r';
                }
                Token::Escape(sequence) if (sequence.intermediate, sequence.last) == (0, b'c') => {
                    text.push('\n');
                    return (at, Some(Cut::Wipe));
                }
                Token::Csi(sequence) => {
                    if let Some(cut) = track.csi(sequence, was_at_top, text) {
                        return (at, Some(cut));
                    }
                }
                Token::String(string) if string.kind == b']' => {
                    let payload = String::from_utf8_lossy(string.payload);
                    // The clipboard and files are base64, in which any short word may turn up by chance.
                    let is_data = payload.starts_with("52;") || payload.starts_with("1337;File");
                    if let Some((_, label)) = payload.split_once(';').filter(|_| !is_data) {
                        self.labels.extend([label, "\n"]);
                    }
                    self.string_line.clear();
                    in_string = false;
                }
                Token::Nothing => track.at_top = was_at_top,
                _ => {}
            }
            if in_string {
                self.string_line.extend_from_slice(&row[from..at]);
                take_text_line(
                    &mut self.string_line,
                    !self.scanner.in_string(),
                    &mut self.labels,
                );
            }
            if track.fresh_rows + usize::from(track.col > 0 && track.is_wrapping(cols)) >= rows {
                // The next look overlaps this one, for a phrase of several rows.
                track.fresh_rows = (rows / 3).max(1);
                return (at, Some(Cut::Scroll));
            }
        }
        (at, None)
    }
}

/// A program that dies in the middle of a title or an image prints its last output into the string
/// that it left open. Each line of that becomes a label.
fn take_text_line(line: &mut Vec<u8>, is_last: bool, labels: &mut String) {
    let is_whole = line.ends_with(b"\n");
    if is_whole || is_last {
        if line.contains(&b' ') || (is_whole && line.len() < DATA_LINE) {
            labels.extend([&*String::from_utf8_lossy(line), "\n"]);
        }
        line.clear();
    } else if line.len() > 2 * MAX_STRING_LINE {
        line.drain(..line.len() - MAX_STRING_LINE);
    }
}

impl Track {
    fn print(&mut self, width: usize, cols: usize) {
        let rows_before = self.col.saturating_sub(1) / cols;
        self.col += width;
        self.fresh_rows += self.col.saturating_sub(1) / cols - rows_before;
        (self.after_return, self.has_jumped) = (false, false);
    }

    fn is_wrapping(&self, cols: usize) -> bool {
        self.col > cols
    }

    fn csi(&mut self, sequence: &Sequence, was_at_top: bool, text: &mut String) -> Option<Cut> {
        let has = |modes: &[u16]| sequence.all().iter().any(|it| modes.contains(it));
        match (sequence.private, sequence.last) {
            (0, b'J') if has(&[2]) || (was_at_top && sequence.get(0) == 0) => {
                return Some(Cut::Wipe);
            }
            (b'?', b'h' | b'l') if has(&[47, 1047, 1049]) => return Some(Cut::Wipe),
            (b'?', b'l') if has(&[2026]) => return Some(Cut::Frame),
            (0, b'A' | b'F' | b'H' | b'f' | b'd') => {
                let is_home = sequence.last == b'H' && sequence.all().iter().all(|it| *it <= 1);
                // A shorter way up is to redraw the frame's last rows.
                let is_above_all = matches!(sequence.last, b'A' | b'F')
                    && usize::from(sequence.get(0).max(1)) >= self.fresh_rows
                    && !self.has_jumped;
                (self.at_top, self.has_jumped) = (is_home || is_above_all, true);
                (self.fresh_rows, self.col) = (0, 0);
                text.push('\n');
            }
            (0, b'B'..=b'E' | b'G' | b'`') => {
                self.at_top = was_at_top && sequence.last == b'G' && sequence.get(0) <= 1;
                text.push(' ');
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{Cut, Transcript};

    #[test]
    fn the_text_is_the_same_however_the_bytes_are_cut() {
        let bytes = "pa\x1b[31m\x1b[Kn\x1b]0;tïtle\x07ïc\r\nup\x1b[5Con".as_bytes();
        for size in [1, 2, 3, bytes.len()] {
            let mut transcript = Transcript::default();
            bytes
                .chunks(size)
                .for_each(|piece| transcript.read_all(piece));
            assert_eq!(
                (&*transcript.text, &*transcript.labels),
                ("panïc\nup on", "tïtle\n")
            );
        }
    }

    #[test]
    fn a_wipe_or_a_scroll_is_a_cut_and_a_redraw_in_place_is_not() {
        let cut = |text: &str| Transcript::default().read(text.as_bytes(), (10, 3));
        assert_eq!(cut("a\x1b[2Jb"), (5, Some(Cut::Wipe)));
        assert_eq!(cut("a\x1b[H\x1b[Jb"), (7, Some(Cut::Wipe)));
        assert_eq!(cut("a\n\x1b[A\r\x1b[Jb"), (9, Some(Cut::Wipe)));
        assert_eq!(cut("a\n\x1b[Ab\x1b[J").1, None);
        assert_eq!(cut("a\nb\n\x1b[A\x1b[J\x1b[A\x1b[J").1, None);
        assert_eq!(cut("a\nb\nc\nd\n"), (6, Some(Cut::Scroll)));
        assert_eq!(cut(&"\x1b[Ha\nb\nc\x1b[J".repeat(3)).1, None);
    }
}
