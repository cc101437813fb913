//! Boxes that a program has drawn, and their titles.

mod outline;
mod rule;
#[cfg(test)]
mod tests;

use unicode_normalization::UnicodeNormalization;

use super::label::has_label;
use super::{Area, Region, Screen};
use outline::{Grid, Outline};

struct Drawn {
    outline: Outline,
    /// The runs of text in the top edge.
    labels: Vec<String>,
}

impl Drawn {
    fn inside(&self) -> Area {
        let frame = self.outline;
        Area {
            rows: frame.top + 1..frame.bottom,
            cols: frame.left + 1..frame.right,
        }
    }
}

impl Screen {
    /// The inside of each drawn box, in the reading order of their top left corners.
    /// These regions stay where they are; [`Region::boxed`] follows a box that moves.
    pub fn boxes(&self) -> Vec<Region> {
        let insides = find(self).into_iter().map(|drawn| drawn.inside());
        insides.map(|a| Region::rect(a.rows, a.cols)).collect()
    }

    pub(crate) fn box_titles(&self) -> Vec<String> {
        let panes = rule::panes(self, &Grid::new(self))
            .into_iter()
            .flat_map(|it| it.0);
        find(self)
            .into_iter()
            .flat_map(|b| b.labels)
            .chain(panes)
            .collect()
    }
}

/// The inside of the box with this title, or else of the pane under a line with it.
pub(super) fn titled(screen: &Screen, title: &str) -> Option<Area> {
    let title: String = title.trim().nfc().collect();
    let absent = || !(0..screen.rows()).any(|row| screen.row_str(row).contains(&title));
    if title.is_empty() || title.is_ascii() && absent() {
        return None;
    }
    let best = |all: Vec<(Vec<String>, Area)>| {
        let exact = all.iter().position(|it| it.0.contains(&title));
        let partly = || {
            all.iter()
                .position(|it| it.0.iter().any(|label| has_label(label, &title)))
        };
        exact.or_else(partly).map(|at| all[at].1.clone())
    };
    let boxes = find(screen).into_iter().map(|it| (it.inside(), it.labels));
    best(boxes.map(|(inside, labels)| (labels, inside)).collect())
        .or_else(|| best(rule::panes(screen, &Grid::new(screen))))
}

fn find(screen: &Screen) -> Vec<Drawn> {
    let grid = Grid::new(screen);
    let outlines = grid.outlines();
    let mut boxes: Vec<Drawn> = Vec::new();
    let mut with_title: Vec<usize> = Vec::new();
    for &outline in &outlines {
        let labels = labels(screen, &grid, outline, &outlines);
        // A divider with no title, like the one above a dialog's buttons, does not end a titled box.
        let continues = |above: &&usize| {
            let above = boxes[**above].outline;
            (above.bottom, above.left, above.right) == (outline.top, outline.left, outline.right)
        };
        if !labels.is_empty() {
            with_title.push(boxes.len());
        } else if let Some(&above) = with_title.iter().find(continues) {
            boxes[above].outline.bottom = outline.bottom;
            continue;
        }
        boxes.push(Drawn { outline, labels });
    }
    boxes
}

fn labels(screen: &Screen, grid: &Grid, frame: Outline, all: &[Outline]) -> Vec<String> {
    let row = frame.top;
    let cols = frame.left + 1..frame.right;
    if cols.clone().all(|col| grid.is_horizontal(row, col)) {
        return Vec::new();
    }
    // What an overlay shows on this row is not our title. It lies on top if its side is visible.
    let overlays: Vec<&Outline> = all
        .iter()
        .filter(|o| (o.top..o.bottom).contains(&row) && !o.contains(row, frame.left))
        .filter(|o| grid.is_side(row, o.left))
        .collect();
    let mut edge = String::new();
    for col in cols {
        if overlays.iter().any(|overlay| overlay.contains(row, col)) {
            edge.push('─');
        } else {
            edge += &screen.text_of(row, col..col + 1);
        }
    }
    let ascii = grid.at(row, frame.left) == '+';
    if ascii {
        edge = edge.replace("--", "─");
    }
    edge.split(|c| ('─'..='╿').contains(&c))
        .map(|label| label.trim_matches(|c| c == ' ' || ascii && matches!(c, '-' | '=' | '+')))
        .filter(|label| !label.is_empty())
        .map(|label| label.nfc().collect())
        .collect()
}
