//! The floor: a blocking read loop on portable-pty.

use std::io::{Read, Write};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{Harness, SIZE};

/// What the loop does with the bytes.
pub trait Matcher: Default {
    /// Takes the next read, and says whether `text` is now there.
    fn sees(&mut self, bytes: &[u8], text: &str) -> bool;
}

pub struct Bare<M> {
    _master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    reader: Box<dyn Read + Send>,
    writer: Box<dyn Write + Send>,
    buffer: Vec<u8>,
    matcher: M,
}

impl<M: Matcher> Bare<M> {
    fn wait(&mut self, text: &str) {
        loop {
            let count = self.reader.read(&mut self.buffer).unwrap();
            assert!(count > 0, "the app has gone");
            if self.matcher.sees(&self.buffer[..count], text) {
                return;
            }
        }
    }
}

impl<M: Matcher> Harness for Bare<M> {
    fn launch(app: &str, argument: &str, text: &str) -> Self {
        let size = PtySize {
            rows: SIZE.1,
            cols: SIZE.0,
            ..PtySize::default()
        };
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(app);
        command.arg(argument);
        let mut bare = Self {
            child: pair.slave.spawn_command(command).unwrap(),
            reader: pair.master.try_clone_reader().unwrap(),
            writer: pair.master.take_writer().unwrap(),
            _master: pair.master,
            buffer: vec![0; 64 << 10],
            matcher: M::default(),
        };
        bare.wait(text);
        bare
    }

    fn press(&mut self, key: char, text: &str) {
        self.writer.write_all(&[key as u8]).unwrap();
        self.wait(text);
    }

    fn quit(mut self) {
        self.writer.write_all(b"q").unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}
