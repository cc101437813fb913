//! The user's terminal: its modes, and frames written to it whole.

use std::io::{self, Write};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{disable_raw_mode, enable_raw_mode, size};
use ratatui::layout::Rect;
use ratatui::{Frame, Terminal};

use crate::Result;
use crate::fault::Fault;

const ENTER: &[u8] = b"\x1b[?1049h\x1b[?1000h\x1b[?1006h\x1b[2J";
const LEAVE: &[u8] = b"\x1b[?1006l\x1b[?1000l\x1b[?25h\x1b[?1049l";

pub struct Display {
    terminal: Terminal<CrosstermBackend<Frames>>,
    torn: bool,
    stale_prompt: bool,
}

impl Display {
    pub fn open(fault: Option<Fault>) -> Result<Self> {
        enable_raw_mode().map_err(|error| format!("deck needs a terminal ({error})"))?;
        let torn = fault == Some(Fault::TornFrame);
        let mut display = Self {
            terminal: blank(torn)?,
            torn,
            stale_prompt: fault == Some(Fault::StalePrompt),
        };
        display.resume()?;
        Ok(display)
    }

    pub fn area(&self) -> Result<Rect> {
        let (cols, rows) = size()?;
        Ok(Rect::new(0, 0, cols, rows))
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        if !self.torn {
            write(b"\x1b[?2026h")?;
        }
        self.terminal.draw(draw)?;
        Ok(write(b"\x1b[?2026l")?)
    }

    /// Hands the screen to another program. Input stays raw, and stays ours.
    pub fn suspend(&mut self) -> Result<()> {
        if !self.stale_prompt {
            return Ok(write(LEAVE)?);
        }
        disable_raw_mode()?;
        write(LEAVE)?;
        write(b"attaching")?;
        std::thread::sleep(Duration::from_millis(300));
        Ok(enable_raw_mode()?)
    }

    pub fn resume(&mut self) -> Result<()> {
        self.terminal = blank(self.torn)?;
        if self.stale_prompt {
            write(b"\x1b[H\x1b[2Jdeck$ true\r\ndeck$ ")?;
        }
        Ok(write(ENTER)?)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = write(LEAVE);
        let _ = disable_raw_mode();
    }
}

/// A terminal that remembers no earlier frame, and so paints the next in full.
fn blank(torn: bool) -> io::Result<Terminal<CrosstermBackend<Frames>>> {
    Terminal::new(CrosstermBackend::new(Frames {
        bytes: Vec::new(),
        torn,
    }))
}

struct Frames {
    bytes: Vec<u8>,
    torn: bool,
}

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.bytes);
        if !self.torn || bytes.len() < 64 {
            return write(&bytes);
        }
        let (top, bottom) = bytes.split_at(bytes.len() / 2);
        write(top)?;
        std::thread::sleep(Duration::from_millis(15));
        write(bottom)
    }
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut screen = io::stdout().lock();
    screen.write_all(bytes)?;
    screen.flush()
}
