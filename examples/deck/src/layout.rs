//! Where things go. Drawing and the mouse both ask here.

use ratatui::layout::Rect;

use crate::fault::Fault;
use crate::model::Deck;

pub const LEAST: (u16, u16) = (40, 10);

pub enum RailRow {
    Header,
    Above(usize),
    Below(usize),
    Shell(usize),
    Tab { shell: usize, tab: usize },
}

/// The list, between the title and the tasks line.
pub fn rail(area: Rect) -> Rect {
    let width = if area.width < 70 { 18 } else { 24 };
    Rect::new(0, 1, width, area.height.saturating_sub(4))
}

pub fn room_for_panes(area: Rect) -> usize {
    if area.width < 110 { 1 } else { 2 }
}

pub fn panes(area: Rect, count: usize) -> Vec<Rect> {
    let left = rail(area).width;
    let count = count.max(1) as u16;
    let width = area.width.saturating_sub(left) / count;
    let height = area.height.saturating_sub(2);
    let spare = area.width.saturating_sub(left) % count;
    let frame = |index| {
        let extra = if index + 1 == count { spare } else { 0 };
        Rect::new(left + index * width, 0, width + extra, height)
    };
    (0..count).map(frame).collect()
}

/// The shell that is drawn open, with its tabs.
pub fn expanded(deck: &Deck) -> Option<usize> {
    match deck.fault {
        Some(Fault::HeaderCursor) if deck.shells.len() == 1 => Some(0),
        _ => deck.cursor,
    }
}

/// The rows on show, scrolled to keep the selection among them.
pub fn rail_rows(deck: &Deck) -> Vec<RailRow> {
    let mut rows = Vec::new();
    let mut wanted = 0..1;
    for (index, shell) in deck.shells.iter().enumerate() {
        rows.push(RailRow::Shell(index));
        if expanded(deck) == Some(index) {
            wanted = rows.len() - 1..rows.len() + shell.tabs.len();
            rows.extend((0..shell.tabs.len()).map(|tab| RailRow::Tab { shell: index, tab }));
        }
    }
    // The first and last rows say what is out of sight.
    let room = usize::from(rail(deck.area).height).saturating_sub(2);
    let above = wanted.end.saturating_sub(room).min(wanted.start);
    let below = rows.len().saturating_sub(above + room);
    let first = if above == 0 {
        RailRow::Header
    } else {
        RailRow::Above(above)
    };
    let last = (below > 0).then_some(RailRow::Below(below));
    let shown = rows.into_iter().skip(above).take(room);
    [first].into_iter().chain(shown).chain(last).collect()
}
