//! The images and placements of one screen, primary or alternate.

use super::command::{Command, Outcome, Refusal};
use super::placement::{Placement, lay_out};
use crate::screen::{Image, Rect};

/// Past any of these, the oldest go, and first the images that are not placed.
pub(super) const MAX_STORED_BYTES: usize = 128 << 20;
pub(super) const MAX_IMAGES: usize = 4096;
pub(super) const MAX_PLACEMENTS: usize = 4096;

/// More columns or rows than any placement can take.
const ENDLESS: i64 = 1 << 40;

pub(super) struct Stored {
    /// Tells apart images that have no id. Later images have higher keys.
    pub key: u64,
    id: u32,
    number: u32,
    pub image: Image,
}

#[derive(Default)]
pub(super) struct Store {
    /// Both are oldest first.
    pub images: Vec<Stored>,
    pub placements: Vec<Placement>,
    last_key: u64,
}

impl Store {
    /// Replaces the image with the command's id, or gives the command an id if it has a number.
    pub fn add(&mut self, command: &mut Command, image: Image) {
        if command.number != 0 {
            let mut ids: Vec<u32> = self.images.iter().map(|it| it.id).collect();
            ids.sort_unstable();
            command.id = ids.iter().fold(1, |free, id| free + u32::from(free == *id));
        }
        let Command { id, number, .. } = *command;
        if let Some(old) = self.images.iter().position(|it| it.id == id && id != 0) {
            self.remove(old);
        }
        let stored = self.images.iter().map(|it| it.image.rgba().len());
        let mut bytes = image.rgba().len() + stored.sum::<usize>();
        while bytes > MAX_STORED_BYTES || self.images.len() >= MAX_IMAGES {
            let placed = self.placed_keys();
            let spare = self
                .images
                .iter()
                .position(|it| placed.binary_search(&it.key).is_err());
            bytes -= self.remove(spare.unwrap_or(0)).rgba().len();
        }
        self.last_key += 1;
        self.images.push(Stored {
            key: self.last_key,
            id,
            number,
            image,
        });
    }

    fn remove(&mut self, index: usize) -> Image {
        let stored = self.images.remove(index);
        self.placements.retain(|it| it.key != stored.key);
        stored.image
    }

    fn placed_keys(&self) -> Vec<u64> {
        let mut keys: Vec<u64> = self.placements.iter().map(|it| it.key).collect();
        keys.sort_unstable();
        keys
    }

    /// Frees the images without a placement that are `unwanted`, or have no id to be placed by.
    fn free(&mut self, unwanted: impl Fn(&Stored) -> bool) {
        let placed = self.placed_keys();
        let is_kept =
            |it: &Stored| placed.binary_search(&it.key).is_ok() || (it.id != 0 && !unwanted(it));
        self.images.retain(is_kept);
    }

    /// The newest image with the command's id or number.
    fn find(&self, command: &Command) -> Option<&Stored> {
        self.images.iter().rfind(|it| match command.id {
            0 => it.number == command.number && it.number != 0,
            id => it.id == id,
        })
    }

    /// Places the image that was just added, or that the command names. Returns the cells it takes.
    pub fn place(&mut self, command: &mut Command, row: u16, col: u16) -> Outcome<Rect> {
        let stored = match command.action {
            b'T' => self.images.last(),
            _ => self.find(command),
        };
        let stored = stored.ok_or_else(|| Refusal::new("ENOENT", "there is no such image"))?;
        command.id = stored.id;
        let (cells, placed) = lay_out(command, &stored.image, row, col)?;
        let (key, image_id) = (stored.key, stored.id);
        let id = if image_id == 0 { 0 } else { command.placement };
        if id != 0 {
            self.placements.retain(|it| (it.key, it.id) != (key, id));
        }
        let Some(placed) = placed else {
            return Ok(cells);
        };
        if self.placements.len() == MAX_PLACEMENTS {
            self.placements.remove(0);
        }
        let is_virtual = command.is_virtual != 0;
        (self.placements).push(Placement {
            key,
            image_id,
            id,
            is_virtual,
            cells,
            placed,
        });
        Ok(cells)
    }

    pub fn delete(&mut self, command: &Command, row: u16, col: u16) -> Outcome<()> {
        let [x, y, ..] = command.source;
        let cell = Rect::of_cells(i64::from(y) - 1, i64::from(x) - 1, 1, 1);
        let everywhere = Rect::new(0, 0, ENDLESS, ENDLESS);
        let what = command.delete.to_ascii_lowercase();
        let area = match what {
            b'a' | b'z' => Some(everywhere),
            b'c' => Some(Rect::of_cells(row.into(), col.into(), 1, 1)),
            b'p' | b'q' => Some(cell),
            b'x' => Some(Rect {
                top: 0,
                bottom: ENDLESS,
                ..cell
            }),
            b'y' => Some(Rect {
                left: 0,
                right: ENDLESS,
                ..cell
            }),
            b'i' | b'n' | b'r' => None,
            // There are never any animation frames.
            b'f' => return Ok(()),
            other => return Err(Refusal::invalid(format!("unknown d={}", char::from(other)))),
        };
        // The images that it is about, whether they are placed or not.
        let mut keys: Vec<u64> = match what {
            b'i' | b'n' => self.find(command).iter().map(|it| it.key).collect(),
            b'r' => {
                let in_range = self
                    .images
                    .iter()
                    .filter(|it| (x.max(1)..=y).contains(&it.id));
                in_range.map(|it| it.key).collect()
            }
            _ => Vec::new(),
        };
        let any_z = !matches!(what, b'q' | b'z');
        let any_placement = command.placement == 0 || what == b'r';
        let deleted = self.placements.extract_if(.., |it| match area {
            Some(area) => {
                !it.is_virtual && it.cells.overlaps(area) && (any_z || it.placed.z == command.z)
            }
            None => {
                keys.binary_search(&it.key).is_ok() && (any_placement || it.id == command.placement)
            }
        });
        let deleted: Vec<u64> = deleted.map(|it| it.key).collect();
        keys.extend(deleted);
        keys.sort_unstable();
        self.free(|it| command.delete.is_ascii_uppercase() && keys.binary_search(&it.key).is_ok());
        Ok(())
    }

    /// As in kitty, this also frees every image that has no virtual placement.
    pub fn clear(&mut self) {
        self.placements.retain(|it| it.is_virtual);
        self.free(|_| true);
    }

    /// Moves placements down by this many rows. With `margins`, which are the first and last row,
    /// only those wholly between them move, and they are cut off there.
    pub fn scroll(&mut self, down: i64, margins: Option<(u16, u16)>) {
        if self.placements.is_empty() {
            return;
        }
        let (top, rows) =
            margins.map_or((0, ENDLESS), |(top, last)| (top, (last + 1 - top).into()));
        let region = Rect::of_cells(top.into(), 0, rows, ENDLESS);
        let (pixels, before) = (Rect::of_cells(down, 0, 0, 0).top, self.placements.len());
        self.placements.retain_mut(|it| {
            if !it.is_virtual && region.contains(it.cells) {
                it.cells = it.cells.moved(0, pixels).intersect(region);
                it.placed.clip = it.placed.clip.moved(0, pixels).intersect(region);
                it.placed.target = it.placed.target.moved(0, pixels);
            }
            it.placed.clip.area() > 0
        });
        if self.placements.len() < before {
            self.free(|_| false);
        }
    }
}
