//! The two sides of a snapshot that did not match, as screens to show.

#[cfg(feature = "graphics")]
use super::images::ImageStore;
use crate::screen::Screen;
use crate::screen::parse::{from_plain_text, from_snapshot};
use crate::trace::{SnapshotRecord, near_first_difference};

pub(super) struct Mismatch {
    pub record: SnapshotRecord,
    /// The stored side and the new one.
    pub screens: [Option<Screen>; 2],
    /// For pictures, the row and column of each cell with a pixel that differs.
    pub cells: Option<Vec<(u32, u32)>>,
}

impl Mismatch {
    /// `live` is the terminal's screen at the time.
    pub fn of_texts(record: SnapshotRecord, live: Option<&Screen>) -> Self {
        let texts = [&record.stored, &record.new].map(Option::as_deref);
        let mut screens = texts.map(|it| from_snapshot(it?, live));
        if screens.iter().flatten().count() < texts.iter().flatten().count() {
            let near = near_first_difference(texts.map(Option::unwrap_or_default));
            screens = [0, 1].map(|side| texts[side].map(|_| from_plain_text(near[side])));
        }
        Self {
            record,
            screens,
            cells: None,
        }
    }

    /// Shows its pictures, if it has any.
    #[cfg(feature = "graphics")]
    pub fn with_pictures(self, images: &mut ImageStore) -> Result<Self, String> {
        use crate::emulator::CELL_PIXELS;
        use crate::screen::Tolerance;

        let mut read = |name: &Option<String>| name.as_ref().map(|it| images.alone(it)).transpose();
        let stored = read(&self.record.stored_image)?;
        let Some((new, new_screen)) = read(&self.record.new_image)? else {
            return Ok(self);
        };
        let tolerance = Tolerance {
            channel: self.record.tolerance,
            pixels: 0,
        };
        let mut cells = std::collections::BTreeSet::new();
        for (x, y) in stored
            .iter()
            .flat_map(|it| new.differences(&it.0, tolerance))
        {
            cells.insert((y / u32::from(CELL_PIXELS.1), x / u32::from(CELL_PIXELS.0)));
        }
        Ok(Self {
            screens: [stored.map(|it| it.1), Some(new_screen)],
            cells: Some(cells.into_iter().collect()),
            ..self
        })
    }

    /// The first line of the two texts that differs, for a difference that no cell shows.
    pub fn first_difference(&self) -> Option<[&str; 2]> {
        let [stored, new] = [&self.record.stored, &self.record.new].map(Option::as_deref);
        let [stored, new] = [stored?, new?].map(|it| it.lines().chain([""]));
        stored.zip(new).find(|(a, b)| a != b).map(Into::into)
    }
}
