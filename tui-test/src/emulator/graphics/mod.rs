//! Images.
//!
//! In the kitty graphics protocol a [`command`] brings data, which [`decode`] makes an image of. The [`store`] keeps it and its
//! [`placement`]s, and each screen gets a copy of those that show. A [`sixel`] or [`iterm2`]
//! image has no name and is part of the text: see [`inline`].

mod command;
pub(crate) mod decode;
mod inline;
mod iterm2;
mod placeholder;
mod placement;
mod protocol;
mod sixel;
mod store;
#[cfg(test)]
mod tests;
mod tiff;

use std::mem::take;

use command::Command;
pub(crate) use command::{Outcome, Refusal};
use inline::Inline;
use protocol::{Done, Upload};
use store::Store;

use super::machine::Machine;
use super::scanner::MAX_STRING;
use super::{Emulator, Protocols};
use crate::screen::{CELL_PIXELS, Images, Rect, Screen, uncovered};

/// Image data that the program left somewhere for the terminal.
pub(crate) struct Transfer<'a> {
    pub medium: Medium,
    /// A path, or the name of shared memory.
    pub name: &'a [u8],
    pub offset: u64,
    /// Without it, all that there is.
    pub length: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    File,
    TemporaryFile,
    SharedMemory,
}

/// Fetches a transfer, since the emulator does no I/O of its own.
pub(crate) type Fetch = Box<dyn FnMut(&Transfer<'_>) -> Outcome<Vec<u8>> + Send>;

pub(super) struct Graphics {
    protocols: Protocols,
    fetch: Fetch,
    /// For the primary and the alternate screen.
    stores: [Store; 2],
    inline: [Inline; 2],
    upload: Option<Upload>,
    file: Option<iterm2::Upload>,
    sixel_modes: sixel::Modes,
    /// What the last screen was given.
    shown: Images,
    has_new_image: bool,
    notices: Vec<String>,
}

impl Emulator {
    pub(crate) fn enable_graphics(&mut self, protocols: Protocols, fetch: Fetch) {
        self.machine.graphics = Some(Box::new(Graphics {
            protocols,
            fetch,
            stores: Default::default(),
            inline: Default::default(),
            upload: None,
            file: None,
            sixel_modes: sixel::Modes::default(),
            shown: Images::default(),
            has_new_image: false,
            notices: Vec::new(),
        }));
    }
}

impl Machine {
    pub(super) fn protocols(&self) -> Protocols {
        self.graphics
            .as_ref()
            .map(|it| it.protocols)
            .unwrap_or_default()
    }

    /// Acts on an APC payload, which is `cut` if it was too long. `None` if it is not for us.
    pub(super) fn graphics_command(&mut self, payload: &[u8], cut: bool) -> Option<()> {
        let mut parts = payload.strip_prefix(b"G")?.splitn(2, |byte| *byte == b';');
        let mut graphics = self.graphics.take_if(|it| it.protocols.kitty)?;
        let mut command = Command::parse(parts.next().unwrap_or_default());
        if cut {
            let reason = format!("one command is over {} MiB; send chunks", MAX_STRING >> 20);
            command.fault = Some(Refusal::new("EFBIG", reason));
        }
        let cursor = (self.cursor.row, self.cursor.col);
        let page = usize::from(self.modes.alternate_screen);
        let outcome = graphics.run(&mut command, parts.next().unwrap_or_default(), page, cursor);
        let answer = match &outcome {
            Ok(Done::Silently) => None,
            Ok(_) => (command.quiet == 0).then(|| "OK".to_owned()),
            Err(refusal) => {
                graphics.note_command(&command, refusal);
                (command.quiet < 2).then(|| refusal.to_string())
            }
        };
        if let (Some(name), Some(answer)) = (command.name(), answer) {
            self.outbox
                .reply(format_args!("\x1b_G{name};{answer}\x1b\\"));
        }
        self.graphics = Some(graphics);
        if let Ok(Done::Placed(cells)) = outcome
            && command.keep_cursor == 0
            && command.is_virtual == 0
        {
            self.move_past(cells);
        }
        Some(())
    }

    /// As kitty does: to the right of the image's last row, or below it at the screen's edge.
    fn move_past(&mut self, cells: Rect) {
        let col = cells.right / i64::from(CELL_PIXELS.0);
        let wraps = col >= self.cols.into();
        let down = cells.height() / i64::from(CELL_PIXELS.1) - i64::from(!wraps);
        let down = down.max(0);
        let by_line = down.min(2 * i64::from(self.rows));
        (0..by_line).for_each(|_| self.index());
        if self.cursor.row == self.bottom {
            self.scroll_images(by_line - down);
        }
        self.cursor.col = if wraps { 0 } else { col as u16 };
        self.cursor.pending_wrap = false;
    }

    /// Follows text that has scrolled between the margins.
    pub(super) fn scroll_images(&mut self, down: i64) {
        if let Some(graphics) = &mut self.graphics {
            let margins = Some((self.top, self.bottom)).filter(|it| *it != (0, self.rows - 1));
            graphics.stores[usize::from(self.modes.alternate_screen)].scroll(down, margins);
        }
    }

    /// Follows text that a resize has moved, on the screen that shows and on the other.
    pub(super) fn resize_images(&mut self, down: i64, other_down: i64) {
        if let Some(graphics) = &mut self.graphics {
            let page = usize::from(self.modes.alternate_screen);
            for (page, down) in [(page, down), (1 - page, other_down)] {
                graphics.stores[page].scroll(down, None);
                graphics.inline[page].follow_resize(down);
            }
        }
    }

    pub(super) fn clear_images(&mut self) {
        if let Some(graphics) = &mut self.graphics {
            let page = usize::from(self.modes.alternate_screen);
            graphics.stores[page].clear();
            graphics.inline[page] = Inline::default();
            // A program that was killed in an upload never ends it.
            graphics.shown.is_loading = false;
        }
    }

    pub(super) fn reset_images(&mut self) {
        if let Some(graphics) = &mut self.graphics {
            (graphics.stores, graphics.upload, graphics.shown.is_loading) = Default::default();
            (graphics.inline, graphics.file, graphics.sixel_modes) = Default::default();
        }
    }

    pub(super) fn add_images(&mut self, screen: Screen) -> Screen {
        let Some(graphics) = &mut self.graphics else {
            return screen;
        };
        let page = usize::from(self.modes.alternate_screen);
        let placements = &graphics.stores[page].placements;
        let real = placements.iter().filter(|it| !it.is_virtual);
        let mut all: Vec<_> = real.map(|it| (it.image_id, it.placed.clone())).collect();
        let shown = &mut graphics.shown;
        shown.has_placeholders = all.len() < placements.len();
        if shown.has_placeholders {
            all.extend(placeholder::shown(&screen, placements));
        }
        all.extend(graphics.inline[page].pieces().map(|it| (0, it.clone())));
        all.sort_by_key(|(id, placed)| (placed.z, *id));
        shown.placed = uncovered(all.into_iter().map(|(_, placed)| placed).collect());
        if !shown.placed.is_empty() {
            shown.last_placed = shown.placed.clone();
        }
        screen.with_images(shown.clone())
    }

    /// Whether an image has been decoded since the last call. That ends a frame.
    pub(super) fn took_image(&mut self) -> bool {
        (self.graphics.as_mut()).is_some_and(|graphics| take(&mut graphics.has_new_image))
    }

    pub(super) fn take_notices(&mut self) -> Vec<String> {
        let graphics = self.graphics.as_mut();
        graphics.map(|it| take(&mut it.notices)).unwrap_or_default()
    }
}
