//! Tells the line discipline's echo of our typing from the program's own output.
//!
//! Both come down the same stream. But we know what we wrote and the terminal's mode, so we know
//! what the echo will be, and it comes before anything that the program prints in answer.

use std::collections::VecDeque;

use crate::process::LineMode;

/// The runs of visible text that are about to be echoed, in order.
#[derive(Clone, Default)]
pub(super) struct Expected(VecDeque<Vec<u8>>);

/// What the next so many bytes of the stream are.
#[derive(Debug, PartialEq)]
pub(super) enum Next {
    Echo(usize),
    Output(usize),
}

impl Expected {
    pub fn of(written: &[u8], mode: &LineMode) -> Self {
        let (mut runs, mut run) = (VecDeque::new(), Vec::new());
        for &byte in written {
            if !byte.is_ascii_control() {
                run.push(byte);
            } else if let Some(letter) = mode.caret_echo(byte) {
                run.extend([b'^', letter]);
            } else {
                runs.push_back(std::mem::take(&mut run));
            }
        }
        runs.push_back(run);
        runs.retain(|run| !run.is_empty());
        Self(runs)
    }

    pub fn split(&mut self, stream: &[u8]) -> Next {
        let Some(run) = self.0.front_mut() else {
            return Next::Output(stream.len());
        };
        // A read may end in the middle of the run.
        let begins_at =
            |&at: &usize| stream[at..].starts_with(run) || run.starts_with(&stream[at..]);
        match (0..stream.len()).find(begins_at) {
            Some(0) => {
                let count = run.len().min(stream.len());
                run.drain(..count);
                self.0.retain(|run| !run.is_empty());
                Next::Echo(count)
            }
            later => Next::Output(later.unwrap_or(stream.len())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Expected, Next};

    #[test]
    fn only_the_first_copy_is_echo_even_across_reads() {
        let mut expected = Expected([b"hello".to_vec()].into());
        assert_eq!(expected.split(b"$ hel"), Next::Output(2));
        assert_eq!(expected.split(b"hel"), Next::Echo(3));
        assert_eq!(expected.split(b"lo\r\nhello"), Next::Echo(2));
        assert_eq!(expected.split(b"\r\nhello"), Next::Output(7));
    }
}
