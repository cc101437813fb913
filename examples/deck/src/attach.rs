//! A tmux client that has the whole screen. It runs on a terminal of its own, so that deck sees
//! each key first.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use portable_pty::{CommandBuilder, MasterPty, PtySize};
use ratatui::layout::Rect;

use crate::fault::Fault;
use crate::tmux::Tmux;
use crate::{Event, Result};

pub struct Attach {
    pub number: usize,
    pub pane: String,
    pid: Option<u32>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    shown: Arc<AtomicBool>,
}

impl Attach {
    pub fn start(
        number: usize,
        pane: &str,
        area: Rect,
        fault: Option<Fault>,
        events: Sender<Event>,
    ) -> Result<Self> {
        let pty = portable_pty::native_pty_system().openpty(size(area))?;
        let mut command = CommandBuilder::new("tmux");
        command.args(["-u", "attach-session", "-t", pane]);
        if fault == Some(Fault::StalePrompt) {
            // It has no alternate screen.
            command.env("TERM", "vt220");
        }
        let mut client = pty.slave.spawn_command(command)?;
        let mut output = pty.master.try_clone_reader()?;
        let attach = Self {
            number,
            pane: pane.to_owned(),
            pid: client.process_id(),
            keys: pty.master.take_writer()?,
            master: pty.master,
            shown: Arc::new(AtomicBool::new(true)),
        };
        let shown = Arc::clone(&attach.shown);
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                let mut screen = std::io::stdout().lock();
                if shown.load(Ordering::SeqCst) {
                    let _ = screen
                        .write_all(&buffer[..count])
                        .and_then(|()| screen.flush());
                }
            }
            let _ = client.wait();
            let _ = events.send(Event::AttachEnded(number));
        });
        Ok(attach)
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.keys.write_all(bytes)?)
    }

    pub fn resize(&self, area: Rect) -> Result<()> {
        Ok(self.master.resize(size(area))?)
    }

    /// Asks the client to end. [`Event::AttachEnded`] follows once it has restored the terminal.
    pub fn detach(&self, tmux: &mut Tmux) -> Result<()> {
        let prefix = format!("{} ", self.pid.unwrap_or(0));
        for client in tmux.run(&["list-clients", "-F", "#{client_pid} #{client_name}"])? {
            if let Some(name) = client.strip_prefix(&prefix) {
                tmux.run(&["detach-client", "-t", name])?;
            }
        }
        Ok(())
    }

    /// Takes the screen away from the client but leaves it running, for the `leak-client` fault.
    pub fn leak(self) {
        self.shown.store(false, Ordering::SeqCst);
        std::mem::forget(self);
    }
}

fn size(area: Rect) -> PtySize {
    PtySize {
        rows: area.height,
        cols: area.width,
        ..PtySize::default()
    }
}
