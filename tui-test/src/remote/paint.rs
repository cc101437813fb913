//! Draws screens on a person's terminal. Only cells and styles get there, never the program's bytes.

use std::fmt::Write;

use crate::screen::{MouseMode, Screen, Style, sgr, shown};

/// Remembers what is on the terminal, and draws only the rows that differ.
pub struct Painter {
    /// The terminal's own columns and rows, to which a larger screen is cut.
    view: (u16, u16),
    rows: Vec<String>,
    tail: String,
    mouse: MouseMode,
}

impl Painter {
    /// For a terminal of this size.
    pub fn new(view: (u16, u16)) -> Self {
        Self {
            view,
            rows: Vec::new(),
            tail: String::new(),
            mouse: MouseMode::Off,
        }
    }

    /// The terminal now has this size.
    pub fn set_view(&mut self, view: (u16, u16)) {
        if self.view != view {
            (self.view, self.rows) = (view, Vec::new());
        }
    }

    /// Empty if nothing has changed. With `mouse`, the terminal reports what the program tracks.
    pub fn paint(&mut self, screen: &Screen, mouse: bool) -> String {
        let (cols, rows) = (
            screen.cols().min(self.view.0),
            screen.rows().min(self.view.1),
        );
        let mut out = String::new();
        if self.rows.len() != usize::from(rows) {
            self.rows = vec![String::new(); rows.into()];
            out += "\x1b[0m\x1b[2J";
        }
        for (row, known) in (0..).zip(&mut self.rows) {
            let drawn = draw_row(screen, row, cols);
            if *known != drawn {
                let _ = write!(out, "\x1b[{}H\x1b[2K{drawn}", row + 1);
                *known = drawn;
            }
        }
        let wanted = if mouse {
            screen.modes().mouse
        } else {
            MouseMode::Off
        };
        if std::mem::replace(&mut self.mouse, wanted) != wanted {
            out += "\x1b[?1003l\x1b[?1002l\x1b[?1000l";
            out += match wanted {
                MouseMode::Off => "",
                MouseMode::X10 | MouseMode::Press => "\x1b[?1000h",
                MouseMode::Drag => "\x1b[?1002h",
                MouseMode::Motion => "\x1b[?1003h",
            };
        }
        let at = screen.cursor();
        let shows = if screen.cursor_visible() && at.row < rows && at.col < cols {
            'h'
        } else {
            'l'
        };
        let tail = format!("\x1b[{};{}H\x1b[?25{shows}", at.row + 1, at.col + 1);
        if out.is_empty() && tail == self.tail {
            return out;
        }
        self.tail = tail;
        format!("\x1b[?2026h{out}{}\x1b[?2026l", self.tail)
    }
}

fn draw_row(screen: &Screen, row: u16, cols: u16) -> String {
    let (mut out, mut pen, mut ink_ends) = (String::new(), Style::PLAIN, 0);
    for col in 0..cols {
        let Some(cell) = screen
            .cell(row, col)
            .filter(|it| it.width() > 0 && col + it.width() <= cols)
        else {
            continue;
        };
        if cell.style() != pen {
            pen = cell.style();
            out += &sgr(pen);
        }
        out.extend(
            shown(cell)
                .chars()
                .map(|c| if c.is_control() { ' ' } else { c }),
        );
        if shown(cell) != " " || pen != Style::PLAIN {
            ink_ends = out.len();
        }
        // Terminals disagree on the width of some characters, which must not shift the rest.
        if cell.width() > 1 || cell.text().chars().count() > 1 {
            let _ = write!(out, "\x1b[{}G", col + cell.width() + 1);
        }
    }
    out.truncate(ink_ends);
    if out.contains('\x1b') {
        out += "\x1b[0m";
    }
    out
}
