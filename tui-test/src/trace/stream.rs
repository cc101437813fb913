//! Writes `events.jsonl`: as the run goes if it is recorded, and whole at its end.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Trace;
use super::encode::Encoder;
use super::file::replace_entry;
use super::format::{Line, Record};

pub(crate) const EVENTS: &str = "events.jsonl";

/// A kill loses no more than about this much of a run.
const INTERVAL: Duration = Duration::from_millis(50);

/// Once this much has been appended, the file starts again from what the log still holds.
pub(super) const MAX_APPENDED: usize = 32 << 20;

pub(super) struct Writer {
    trace: Trace,
    folder: PathBuf,
    /// The open file, and the log's serial number as of its last line.
    file: Option<(File, Encoder, u64)>,
    pub appended: usize,
}

impl Writer {
    /// Brings the file up to date.
    pub fn write(&mut self) -> io::Result<()> {
        let mut log = self.trace.log();
        log.catch_up();
        // A new secret may be in the lines so far, as a helper's argument for one.
        let open = self.file.take().filter(|(_, encoder, _)| {
            Arc::ptr_eq(&encoder.secrets, &log.secrets) && self.appended < MAX_APPENDED
        });
        let (file, mut encoder, written) = match open {
            Some((file, encoder, written)) => (Some(file), encoder, written),
            None => (None, Encoder::new(log.began, Arc::clone(&log.secrets)), 0),
        };
        let (entries, serial) = (log.entries_after(written), log.serial);
        let steps = log.steps.iter().filter(|step| step.serial > written);
        let steps: Vec<_> = steps.cloned().collect();
        let losses: Vec<_> = log.losses().filter(|_| file.is_none()).collect();
        drop(log);

        let mut text = Vec::new();
        let mut put =
            |line: Line| serde_json::to_writer(&mut text, &line).map(|()| text.push(b'\n'));
        for (what, count) in losses {
            let what = what.to_owned();
            put(Line::new(0, None, Record::Dropped { what, count }))?;
        }
        let mut steps = steps.iter().peekable();
        for entry in &entries {
            while let Some(step) = steps.next_if(|step| step.at <= entry.at) {
                put(encoder.step(step))?;
            }
            encoder.entry(entry).map(&mut put).transpose()?;
        }
        steps.try_for_each(|step| put(encoder.step(step)))?;

        let (bytes, is_new) = (text.len(), file.is_none());
        // Before the lines that name them.
        #[cfg(feature = "graphics")]
        let bytes = bytes + encoder.images.write(&self.folder)?;
        self.appended = if is_new { 0 } else { self.appended + bytes };
        let file = match file {
            Some(mut file) => file.write_all(&text).map(|()| file)?,
            None => replace_entry(&self.folder.join(EVENTS), &text)?,
        };
        #[cfg(feature = "graphics")]
        if is_new {
            encoder.images.remove_unused(&self.folder);
        }
        self.file = Some((file, encoder, serial));
        Ok(())
    }
}

/// Keeps a folder's events up to date from a thread of its own, until it is dropped.
pub(crate) struct Stream(Option<(Sender<()>, JoinHandle<()>)>);

impl Trace {
    pub(super) fn writer(&self, folder: &Path) -> Writer {
        Writer {
            trace: self.clone(),
            folder: folder.to_owned(),
            file: None,
            appended: 0,
        }
    }

    /// Writes all that the log holds.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        self.writer(folder).write()
    }

    pub fn stream(&self, folder: &Path) -> io::Result<Stream> {
        self.log().keep_more();
        let mut writer = self.writer(folder);
        writer.write()?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("tui-test trace".into());
        let thread = thread.spawn(move || {
            // A lasting error happens again, and is reported, when the trace is saved at the end.
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let _ = writer.write();
            }
        })?;
        Ok(Stream(Some((stop, thread))))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
