//! What a cell is drawn with, and the table that gives each pen a number for vt100 to store.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::screen::{Cell, Color, Style};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Pen {
    pub(super) style: Style,
    pub(super) link: Option<Arc<str>>,
    pub(super) echo: bool,
}

impl Pen {
    /// The pen of an erased cell, which keeps nothing but a background.
    pub(super) fn eraser(bg: Color) -> Pen {
        Pen {
            style: Style { bg, ..Style::PLAIN },
            link: None,
            echo: false,
        }
    }

    /// The pen that a cell was drawn with.
    pub(super) fn of(cell: Cell<'_>) -> Pen {
        Pen {
            style: cell.style,
            link: cell.link.map(Into::into),
            echo: cell.echo,
        }
    }

    /// A blank cell drawn with this pen.
    pub(super) fn cell(&self) -> Cell<'_> {
        Cell {
            style: self.style,
            link: self.link.as_deref(),
            echo: self.echo,
            ..Cell::BLANK
        }
    }
}

/// One write rather than one a field, which matters in unoptimised builds.
impl Hash for Pen {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let pack = |color| match color {
            Color::Default => 0,
            Color::Indexed(n) => 1 << 24 | n as u64,
            Color::Rgb(r, g, b) => 2 << 24 | (r as u64) << 16 | (g as u64) << 8 | b as u64,
        };
        let style = &self.style;
        let colors = pack(style.fg) << 26 ^ pack(style.bg) ^ pack(style.underline_color) << 13;
        state.write_u64(colors ^ (style.flags as u64) << 52 ^ (style.underline as u64) << 60);
        if let Some(link) = &self.link {
            link.hash(state);
        }
    }
}

/// The table is swept when it outweighs this, or twice what the last sweep left.
const MIN_LIMIT: usize = 4096;

/// A pen, and the text of its cells if vt100 holds only a placeholder.
type Entry = (Pen, Option<Arc<str>>);

/// Roughly an entry's share of the table's memory, in units of 64 bytes.
fn weight((pen, _): &Entry) -> usize {
    1 + pen.link.as_ref().map_or(0, |link| link.len() / 64)
}

/// Numbers pens. The plain pen is 0.
pub(super) struct Pens {
    pens: Vec<Entry>,
    ids: HashMap<Entry, usize>,
    free: Vec<usize>,
    weight: usize,
    limit: usize,
}

impl Pens {
    pub(super) fn new() -> Pens {
        Pens {
            pens: vec![Entry::default()],
            ids: HashMap::from([(Entry::default(), 0)]),
            free: Vec::new(),
            weight: 0,
            limit: MIN_LIMIT,
        }
    }

    pub(super) fn get(&self, id: usize) -> &Entry {
        &self.pens[id]
    }

    pub(super) fn id(&mut self, entry: Entry) -> usize {
        if let Some(id) = self.ids.get(&entry) {
            return *id;
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.pens.push(Entry::default());
            self.pens.len() - 1
        });
        self.weight += weight(&entry);
        self.pens[id] = entry.clone();
        self.ids.insert(entry, id);
        id
    }

    /// Whether enough pens were added to pay for a look at each of `cells`.
    pub(super) fn wants_sweep(&self, cells: usize) -> bool {
        self.weight > self.limit && self.weight > cells / 8
    }

    /// Forgets every pen but these.
    pub(super) fn sweep(&mut self, in_use: impl Iterator<Item = usize>) {
        let mut keep = vec![false; self.pens.len()];
        keep[0] = true;
        in_use.for_each(|id| keep[id] = true);
        self.ids.retain(|_, id| {
            if !keep[*id] {
                self.weight -= weight(&std::mem::take(&mut self.pens[*id]));
                self.free.push(*id);
            }
            keep[*id]
        });
        self.limit = MIN_LIMIT.max(2 * self.weight);
    }

    #[cfg(test)]
    pub(super) fn len(&self) -> usize {
        self.pens.len()
    }
}
