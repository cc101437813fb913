//! Alacritty's emulator as a second opinion.

use alacritty_terminal::event::VoidListener;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::term::test::TermSize;
use alacritty_terminal::term::{Config, Term, TermMode};
use alacritty_terminal::vte::ansi::{self, Processor};

use super::Emulator;
use super::streams::pick;
use crate::screen::{Color, Position, Screen, Style, Underline};
use crate::seeds::for_each_seed;

pub(super) struct Alacritty {
    term: Term<VoidListener>,
    parser: Processor,
}

impl Alacritty {
    pub(super) fn new(cols: u16, rows: u16) -> Alacritty {
        let size = TermSize::new(cols.into(), rows.into());
        Alacritty {
            term: Term::new(Config::default(), &size, VoidListener),
            parser: Processor::new(),
        }
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) {
        self.parser.advance(&mut self.term, bytes);
    }

    /// The first difference from our screen in text, style, link or cursor.
    pub(super) fn difference(&self, screen: &Screen) -> Option<String> {
        for row in 0..screen.rows() {
            for col in 0..screen.cols() {
                let cell = screen.cell(row, col)?;
                let other = &self.term.grid()[Line(row.into())][Column(col.into())];
                // Alacritty does not keep blinking.
                let mut style = cell.style();
                style.flags &= !Style::BLINKING;
                let link = other.hyperlink();
                let ours = (cell.text(), style, cell.link());
                let theirs = (
                    &*text_of(other),
                    style_of(other),
                    link.as_ref().map(|l| l.uri()),
                );
                if ours != theirs {
                    return Some(format!(
                        "at {row}:{col} we have {ours:?}, it has {theirs:?}"
                    ));
                }
            }
        }
        let ours = (screen.cursor(), screen.cursor_visible());
        let theirs = (self.cursor(), self.has(TermMode::SHOW_CURSOR));
        (ours != theirs).then(|| format!("our cursor is {ours:?}, its is {theirs:?}"))
    }

    fn cursor(&self) -> Position {
        let point = self.term.grid().cursor.point;
        Position::new(point.line.0 as u16, point.column.0 as u16)
    }

    fn has(&self, mode: TermMode) -> bool {
        self.term.mode().contains(mode)
    }
}

fn text_of(cell: &Cell) -> String {
    let marks = cell.zerowidth().unwrap_or_default();
    match cell.c {
        _ if cell.flags.contains(Flags::WIDE_CHAR_SPACER) => String::new(),
        '\t' => [' '].iter().chain(marks).collect(),
        c => [c].iter().chain(marks).collect(),
    }
}

fn style_of(cell: &Cell) -> Style {
    let color = |color| match color {
        ansi::Color::Named(name) if (name as usize) < 16 => Color::Indexed(name as u8),
        ansi::Color::Named(_) => Color::Default,
        ansi::Color::Indexed(n) => Color::Indexed(n),
        ansi::Color::Spec(rgb) => Color::Rgb(rgb.r, rgb.g, rgb.b),
    };
    let flags = [
        (Flags::BOLD, Style::BOLD),
        (Flags::DIM, Style::DIM),
        (Flags::ITALIC, Style::ITALIC),
        (Flags::INVERSE, Style::INVERSE),
        (Flags::STRIKEOUT, Style::STRIKETHROUGH),
        (Flags::HIDDEN, Style::CONCEALED),
    ];
    let underlines = [
        (Flags::UNDERLINE, Underline::Single),
        (Flags::DOUBLE_UNDERLINE, Underline::Double),
        (Flags::UNDERCURL, Underline::Curly),
        (Flags::DOTTED_UNDERLINE, Underline::Dotted),
        (Flags::DASHED_UNDERLINE, Underline::Dashed),
    ];
    let has = |flag| cell.flags.contains(flag);
    Style {
        fg: color(cell.fg),
        bg: color(cell.bg),
        underline_color: cell.underline_color().map_or(Color::Default, color),
        underline: underlines
            .iter()
            .find(|u| has(u.0))
            .map_or(Underline::None, |u| u.1),
        flags: flags.iter().filter(|f| has(f.0)).map(|f| f.1).sum(),
    }
}

const COMMON: &str = "a|lqk|word |0123456789|é|e\u{301}|\r|\n|\r\n|\r\n|\t|\x08|^[%;%H|^[%;%f|^[%A|^[%B|\
    ^[%C|^[%D|^[%E|^[%F|^[%G|^[%`|^[%a|^[%d|^[%e|^[%I|^[%Z|^H|^[g|^[2J|^[2K|^[%L|^[%M|^[%S|^[%T|x^[%b|\
    ^[%;%r|^[r|^7|^8|^[s|^[u|^D|^E|^M|^[?6h|^[?6l^[H|^[?7h|^[?7l|^[?25h|^[?25l|^[?1049h|^[?1049l|^c";
/// Alacritty leaves half of a wide character standing when these hit it, or styles the rest
/// differently, so a run has either these or wide characters.
const NARROW: &str = "^[J|^[1J|^[K|^[1K|^[%X|^[%@|^[%P|^[4h|^[4l|^(0|^(B|^[m|^[%m|^[2%m|^[3%m|^[4%m|\
    ^[9%m|^[10%m|^[4:3m|^[38;5;%m|^[48;2;%;%;%m|^[38:2::%:%:%m|^[58;5;%m|^]8;;x%\x07|^]8;;\x07|^#8^[r";
const WIDE: &str = "日|本語|👩";

/// Whether Alacritty is known to depart from xterm, which we follow, on this piece in this state.
fn departs(piece: &str, ours: &Emulator, theirs: &Alacritty) -> bool {
    let machine = &ours.machine;
    let (cursor, alternate) = (machine.cursor, machine.modes.alternate_screen);
    let last = piece.chars().last().unwrap_or(' ');
    let csi = |finals: &str| piece.starts_with("\x1b[") && finals.contains(last);
    let number = |n: usize| {
        let mut numbers = piece.split(|c: char| !c.is_ascii_digit());
        numbers
            .nth(2 + n)
            .and_then(|n| n.parse().ok())
            .unwrap_or(0u16)
    };
    let margins = (machine.top, machine.bottom) != (0, machine.rows - 1);
    let restores = matches!(piece, "\x1b8" | "\x1b[u" | "\x1b[?1049l");
    let keeps_pending_wrap = matches!(piece, "\n" | "\t" | "\x1bD" | "\x1bM" | "\x1b[?1049h");
    let wide = !piece.is_ascii() && !piece.starts_with(['e', 'é']);
    [
        cursor.pending_wrap && (keeps_pending_wrap || csi("JKX@PLMZ")),
        // It lets relative moves cross the margins, and adds the origin to them.
        margins && (csi("ABEFe") || (machine.switches.origin && csi("G`"))),
        // It does not save origin mode.
        restores && (machine.switches.origin || machine.page.saved.origin),
        piece == "\x1b[?1049h" && (alternate || machine.switches.origin),
        piece == "\x1b[?1049l" && !alternate,
        // It saves the link too, and gives the alternate screen no saved cursor of its own.
        (restores || matches!(piece, "\x1b7" | "\x1b[s" | "\x1b[?1049h"))
            && machine.pen.link.is_some(),
        // It does not return to the first column.
        csi("LM") && cursor.col != 0,
        // It deletes to the left of the cursor, and spares the top row.
        csi("P") && cursor.col + number(0) > machine.cols,
        piece == "\x1b[1J" && cursor.row == 1,
        // It accepts margins below the screen, and takes a bottom of 0 for none.
        csi("r") && number(0).max(1) >= machine.rows,
        // It stays put when no tab stop is to the left.
        csi("Z") && !machine.tabs[0],
        // It blanks the last column when a wide character does not fit there.
        wide && cursor.col + 4 >= machine.cols && !cursor.pending_wrap,
        wide && !theirs.has(TermMode::LINE_WRAP),
        // To it, 21 ends bold.
        piece == "\x1b[21m",
    ]
    .contains(&true)
}

#[test]
fn random_sequences_draw_what_alacritty_draws() {
    for_each_seed(150, |rng| {
        let (cols, rows) = (rng.u16(4..20), rng.u16(2..8));
        let extra = if rng.u8(..4) == 0 { WIDE } else { NARROW };
        let (mut ours, mut theirs) = (Emulator::new(cols, rows), Alacritty::new(cols, rows));
        let mut sent = String::new();
        for _ in 0..100 {
            let choices = if rng.u8(..3) == 0 { extra } else { COMMON };
            let piece = pick(rng, choices, |rng| rng.u32(..10));
            if departs(&piece, &ours, &theirs) {
                continue;
            }
            ours.feed(piece.as_bytes());
            theirs.feed(piece.as_bytes());
            sent.push_str(&piece);
            if let Some(difference) = theirs.difference(&ours.screen()) {
                panic!("{difference}, at {cols}x{rows} after {sent:?}");
            }
        }
    });
}

#[test]
fn the_comparison_notices_text_style_and_cursor() {
    let mut theirs = Alacritty::new(10, 4);
    theirs.feed(b"a");
    assert_eq!(theirs.difference(&super::screen("a")), None);
    for other in ["b", "\x1b[1ma", "a\r"] {
        assert!(theirs.difference(&super::screen(other)).is_some());
    }
}
