//! Carries out a command, whose data may come in chunks or from elsewhere.

use super::command::{Command, Outcome, Refusal};
use super::{Graphics, Medium, Transfer, decode};
use crate::screen::Rect;

/// Notices that wait to be taken. Later ones are dropped.
const MAX_NOTICES: usize = 64;

/// A transmission that has more chunks to come.
pub(super) struct Upload {
    command: Command,
    /// `None` once it has been refused: its other chunks are then skipped.
    data: Option<Vec<u8>>,
}

pub(super) enum Done {
    Silently,
    Loaded,
    /// In these cells.
    Placed(Rect),
}

impl Graphics {
    /// For a later chunk, `command` becomes that of the first.
    pub(super) fn run(
        &mut self,
        command: &mut Command,
        payload: &[u8],
        page: usize,
        (row, col): (u16, u16),
    ) -> Outcome<Done> {
        match command.action {
            b't' | b'T' | b'q' | b'f' => {
                let Some(data) = self.receive(command, payload)? else {
                    return Ok(Done::Silently);
                };
                self.has_new_image = true;
                let image = decode::image(command, data)?;
                if command.action != b'q' {
                    self.stores[page].add(command, image);
                    self.shown.edits += 1;
                }
                if command.action != b'T' {
                    return Ok(Done::Loaded);
                }
            }
            _ => check(command)?,
        }
        self.shown.edits += 1;
        if command.action == b'd' {
            (self.upload, self.shown.is_loading) = (None, false);
            return self.stores[page]
                .delete(command, row, col)
                .map(|()| Done::Silently);
        }
        self.stores[page].place(command, row, col).map(Done::Placed)
    }

    /// Takes a chunk, and gives the image's data once all of it is there.
    fn receive(&mut self, command: &mut Command, payload: &[u8]) -> Outcome<Option<Vec<u8>>> {
        let is_direct = command.medium == b'd';
        let more = command.more != 0 && is_direct;
        self.shown.is_loading = more;
        let mut data = Some(Vec::new());
        if let Some(upload) = self.upload.take().filter(|_| is_direct) {
            let (quiet, fault) = (command.quiet, command.fault.take());
            (*command, data) = (
                Command {
                    fault,
                    ..upload.command
                },
                upload.data,
            );
            command.quiet = if quiet == 0 { command.quiet } else { quiet };
        }
        let appended = data.as_mut().map_or(Ok(()), |data| {
            check(command)?;
            decode::raw_length(command)?;
            decode::base64(payload, data)
        });
        data.take_if(|_| appended.is_err());
        if more {
            self.upload = Some(Upload {
                command: command.clone(),
                data: data.take(),
            });
        }
        appended?;
        let medium = match command.medium {
            b'd' => return Ok(data),
            b'f' => Medium::File,
            b't' => Medium::TemporaryFile,
            b's' => Medium::SharedMemory,
            other => return Err(Refusal::invalid(format!("unknown t={}", char::from(other)))),
        };
        let raw = decode::raw_length(command)?.filter(|_| command.compression == 0);
        // For a compressed PNG, `S` is the size once inflated.
        let is_packed_png = command.compression != 0 && command.format == 100;
        let size = (command.size != 0 && !is_packed_png).then_some(command.size.into());
        let transfer = Transfer {
            medium,
            name: &data.unwrap_or_default(),
            offset: command.offset.into(),
            length: size.or(raw.map(|length| length as u64)),
        };
        (self.fetch)(&transfer).map(Some)
    }

    pub(super) fn note_command(&mut self, command: &Command, refusal: &Refusal) {
        let name = command
            .name()
            .map(|name| format!(",{name}"))
            .unwrap_or_default();
        let action = command.action.escape_ascii();
        self.note(&format!("graphics command a={action}{name}"), refusal);
    }

    pub(super) fn note(&mut self, what: &str, refusal: &Refusal) {
        let notice = format!("{what} refused: {refusal}");
        self.shown.refusal = Some(notice.as_str().into());
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(notice);
        }
    }
}

fn check(command: &Command) -> Outcome<()> {
    match (&command.fault, command.action) {
        (Some(fault), _) => Err(fault.clone()),
        (_, b't' | b'T' | b'q' | b'p' | b'd') => Ok(()),
        (_, b'f' | b'a' | b'c') => Err(Refusal::new("ENOTSUP", "tui-test has no animation")),
        (_, other) => Err(Refusal::invalid(format!("unknown a={}", char::from(other)))),
    }
}
