//! The state of the terminal, and printing.

use std::sync::Arc;

use super::Emulation;
use super::charset::{Charset, Charsets, width};
use super::graphics::Graphics;
use super::grid::Grid;
use super::modes::Switches;
use super::outbox::Outbox;
use super::palette::Palette;
use super::pen::Pen;
use super::printed_text::PrintedText;
use crate::screen::{Modes, Position, Screen, Status, Style, Theme};

/// Keeps a few bytes of REP from costing as much as a flood.
const MAX_REPEAT: u16 = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    pub(super) row: u16,
    pub(super) col: u16,
    /// The last column before the edge was just written, so the next character wraps.
    pub(super) pending_wrap: bool,
}

/// What `ESC 7` saves.
#[derive(Clone, Copy, Default)]
pub(super) struct Saved {
    pub(super) cursor: Cursor,
    pub(super) style: Style,
    pub(super) charsets: Charsets,
    pub(super) origin: bool,
}

/// What the primary and the alternate screen each have of their own.
pub(super) struct Page {
    pub(super) grid: Grid,
    pub(super) saved: Saved,
    /// Kitty keyboard flags, the current ones last.
    pub(super) keyboard: Vec<u8>,
}

pub(super) struct Machine {
    pub(super) cols: u16,
    pub(super) rows: u16,
    pub(super) page: Page,
    /// The screen that is not showing. The alternate one is made on first use.
    pub(super) other_page: Option<Page>,
    pub(super) cursor: Cursor,
    pub(super) pen: Pen,
    pub(super) charsets: Charsets,
    /// The first and last row of the scrolling region.
    pub(super) top: u16,
    pub(super) bottom: u16,
    /// Its first and last column.
    pub(super) left: u16,
    pub(super) right: u16,
    pub(super) tabs: Vec<bool>,
    /// The last character, until a control or a sequence follows it.
    pub(super) last_char: Option<char>,
    /// A mark of no width has followed it.
    pub(super) is_after_mark: bool,
    pub(super) modes: Modes,
    pub(super) keyboard: super::Keyboard,
    pub(super) emulation: Emulation,
    pub(super) theme: Theme,
    pub(super) switches: Switches,
    pub(super) palette: Palette,
    pub(super) title: Arc<str>,
    pub(super) titles: Vec<Arc<str>>,
    pub(super) bells: usize,
    /// The copied text, and the base64 that it came as.
    pub(super) clipboard: Option<(Arc<str>, String)>,
    /// The screen as it was when the open synchronized frame began.
    pub(super) held: Option<Screen>,
    pub(super) outbox: Outbox,
    pub(super) printed: Option<PrintedText>,
    /// `None` unless the terminal is one like kitty.
    pub(super) graphics: Option<Box<Graphics>>,
}

impl Page {
    pub(super) fn new(cols: u16, rows: u16, primary: bool) -> Page {
        Page {
            grid: Grid::new(cols, rows, primary),
            saved: Saved::default(),
            keyboard: Vec::new(),
        }
    }

    /// Returns how far the text moved down. `cursor` is the one to keep in view.
    fn resize(&mut self, cols: u16, rows: u16, cursor: &mut Cursor) -> i64 {
        let before = *cursor;
        if self.grid.reflows {
            self.grid.reflow(cols, rows, cursor);
        } else {
            let up = self.grid.resize(cols, rows, cursor.row);
            cursor.follow_resize(cols, rows, -i64::from(up));
        }
        let down = i64::from(cursor.row) - i64::from(before.row);
        match self.saved.cursor == before {
            true => self.saved.cursor = *cursor,
            false => self.saved.cursor.follow_resize(cols, rows, down),
        }
        down
    }
}

impl Cursor {
    fn follow_resize(&mut self, cols: u16, rows: u16, down: i64) {
        let next = self.col + u16::from(self.pending_wrap);
        self.row = (i64::from(self.row) + down).clamp(0, i64::from(rows) - 1) as u16;
        self.col = next.min(cols - 1);
        self.pending_wrap &= next >= cols;
    }
}

pub(super) fn default_tabs(cols: std::ops::Range<u16>) -> impl Iterator<Item = bool> {
    cols.map(|col| col % 8 == 0)
}

impl Machine {
    pub(super) fn new(cols: u16, rows: u16) -> Machine {
        Machine {
            cols,
            rows,
            page: Page::new(cols, rows, true),
            other_page: None,
            cursor: Cursor::default(),
            pen: Pen::default(),
            charsets: Charsets::default(),
            top: 0,
            bottom: rows - 1,
            left: 0,
            right: cols - 1,
            tabs: default_tabs(0..cols).collect(),
            last_char: None,
            is_after_mark: false,
            modes: Modes::default(),
            keyboard: Default::default(),
            emulation: Emulation::Xterm,
            theme: Theme::Dark,
            switches: Switches::default(),
            palette: Palette::default(),
            title: "".into(),
            titles: Vec::new(),
            bells: 0,
            clipboard: None,
            held: None,
            outbox: Outbox::default(),
            printed: None,
            graphics: None,
        }
    }

    pub(super) fn primary(&self) -> &Grid {
        match &self.other_page {
            Some(page) if self.modes.alternate_screen => &page.grid,
            _ => &self.page.grid,
        }
    }

    pub(super) fn snapshot(&mut self) -> Screen {
        let status = Status {
            cursor: Position::new(self.cursor.row, self.cursor.col),
            cursor_visible: !self.switches.hide_cursor,
            title: self.title.clone(),
            bells: self.bells,
            clipboard: self.clipboard.as_ref().map(|(text, _)| text.clone()),
            modes: self.modes,
            theme: self.theme,
            left_over: self.page.grid.left_over(),
            highlight: None,
            #[cfg(feature = "graphics")]
            images: None,
        };
        let screen = Screen::new(self.cols, self.page.grid.read(), status);
        self.add_images(screen)
    }

    pub(super) fn resize(&mut self, cols: u16, rows: u16) {
        if (cols, rows) == (self.cols, self.rows) {
            return;
        }
        let shift = self.page.resize(cols, rows, &mut self.cursor);
        let other = self.other_page.as_mut();
        let other_shift = other.map(|page| page.resize(cols, rows, &mut { page.saved.cursor }));
        self.resize_images(shift, other_shift.unwrap_or(0));
        self.tabs.truncate(cols.into());
        self.tabs.extend(default_tabs(self.cols..cols));
        (self.cols, self.rows) = (cols, rows);
        self.reset_margins();
    }

    pub(super) fn print_ascii(&mut self, text: &str) {
        match self.charsets.slots[self.charsets.active] {
            Charset::Ascii => self.print_run(text),
            set => text.bytes().for_each(|b| self.print_char(set.translate(b))),
        }
    }

    fn print_run(&mut self, text: &str) {
        let from = self.cursor;
        let mut rest = text;
        loop {
            self.make_room(1);
            let room = (self.edge() - self.cursor.col) as usize;
            if rest.len() <= room {
                self.put(rest, rest.len() as u16);
                break;
            }
            self.put(&rest[..room], room as u16);
            // Without wrapping, only the last of the characters past the edge stays.
            let no_wrap = self.switches.no_wrap;
            rest = &rest[if no_wrap { rest.len() - 1 } else { room }..];
        }
        self.last_char = Some(text.as_bytes()[text.len() - 1] as char);
        self.note_printed(text, from);
    }

    pub(super) fn print_char(&mut self, c: char) {
        let c = match c {
            '\u{80}'..='\u{9f}' => return,
            // Stored snapshots show this noncharacter as U+FFFD.
            '\u{fdd0}' => char::REPLACEMENT_CHARACTER,
            c => c,
        };
        let from = self.cursor;
        let mut buffer = [0; 4];
        let text = c.encode_utf8(&mut buffer);
        match width(c) {
            0 => self.combine(c),
            _ if self.switches.clusters && self.continue_cluster(c) => self.last_char = Some(c),
            width => {
                if self.make_room(width) {
                    self.put(text, width);
                }
                self.last_char = Some(c);
            }
        }
        self.note_printed(text, from);
    }

    /// REP: prints the last character again.
    pub(super) fn repeat(&mut self, count: u16) {
        let count = count.min(MAX_REPEAT);
        match self.last_char {
            Some(c) if c.is_ascii() => self.print_run(&c.to_string().repeat(count.into())),
            Some(c) => (0..count).for_each(|_| self.print_char(c)),
            None => {}
        }
    }

    /// The column before which text from the cursor must end.
    pub(super) fn edge(&self) -> u16 {
        match self.cursor.col <= self.right {
            true => self.right + 1,
            false => self.cols,
        }
    }

    /// Wraps if a character of this width needs it. Returns whether it fits now.
    pub(super) fn make_room(&mut self, width: u16) -> bool {
        let fits = self.cursor.col + width <= self.edge();
        if self.switches.no_wrap || (fits && !self.cursor.pending_wrap) {
            return fits;
        }
        let is_short = !self.cursor.pending_wrap;
        let stuck = self.cursor.row + 1 == self.rows && self.cursor.row != self.bottom;
        self.cursor.col = self.left;
        self.index();
        if !stuck && !self.has_side_margins() {
            self.page.grid.wrap(self.cursor.row - 1, is_short);
        }
        true
    }

    fn put(&mut self, text: &str, width: u16) {
        let Cursor { row, col, .. } = self.cursor;
        if self.switches.insert {
            self.shift_cells(
                row..row + 1,
                col..self.edge(),
                width.into(),
                Style::PLAIN.bg,
            );
        }
        self.page.grid.write(row, col, text, width, &self.pen);
        if self.graphics.is_some() {
            self.cover_images(row..row + 1, col..col + width);
        }
        self.advance_to(col + width);
    }

    pub(super) fn advance_to(&mut self, col: u16) {
        self.cursor.pending_wrap = col >= self.edge();
        self.cursor.col = col - self.cursor.pending_wrap as u16;
    }

    fn note_printed(&mut self, text: &str, from: Cursor) {
        if let Some(printed) = &mut self.printed {
            printed.print(text, &self.pen, from, self.cursor);
        }
    }
}
