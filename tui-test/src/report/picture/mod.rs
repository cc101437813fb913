//! A screen as pixels: the same ones on every machine.

mod boxes;
mod canvas;
mod font;
mod glyph;
#[cfg(feature = "graphics")]
mod images;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use canvas::Canvas;
#[cfg(feature = "graphics")]
pub(crate) use images::diff;

use crate::emulator::default_color;
use crate::screen::{Cell, Color, Position, Screen, Style, Theme, Underline, blend};
use shape::{HEIGHT, WIDTH};

impl Screen {
    /// A picture of the screen, as the bytes of a PNG file. Needs the cargo feature `render`.
    ///
    /// A cell is 10 by 20 pixels. The font is built in, so every machine draws the same pixels.
    pub fn to_png(&self) -> Vec<u8> {
        render(self).png()
    }
}

pub(crate) fn render(screen: &Screen) -> Canvas {
    let (width, height) = (
        i32::from(screen.cols()) * WIDTH,
        i32::from(screen.rows()) * HEIGHT,
    );
    let theme = screen.theme();
    let mut canvas = Canvas::new(width as u32, height as u32, theme.background());
    let cells = marked_cells(screen);
    #[cfg(feature = "graphics")]
    canvas.images(screen, |it| it.is_under_backgrounds());
    for (x, y, cell) in &cells {
        if cell.style.bg != Color::Default || cell.style.is_inverse() {
            let [r, g, b] = colors(cell.style, theme).1;
            canvas.blend_rect(*x, *y, WIDTH as u32, HEIGHT as u32, [r, g, b, 255]);
        }
    }
    #[cfg(feature = "graphics")]
    canvas.images(screen, |it| it.z < 0 && !it.is_under_backgrounds());
    for (x, y, cell) in cells.iter().filter(|it| !it.2.style.is_concealed()) {
        draw_text(&mut canvas, *x, *y, cell, theme);
    }
    #[cfg(feature = "graphics")]
    canvas.images(screen, |it| it.z >= 0);
    canvas
}

/// The cells that are not blank, with their corners. The cursor's is in reverse video.
fn marked_cells(screen: &Screen) -> Vec<(i32, i32, Cell<'_>)> {
    let mut cells = Vec::new();
    for row in 0..screen.rows() {
        let mut under_cursor = false;
        for (col, mut cell) in (0..).map_while(|col| Some((col, screen.cell(row, col)?))) {
            under_cursor &= cell.width == 0;
            under_cursor |= screen.cursor() == Position::new(row, col);
            if under_cursor && screen.cursor_visible() {
                cell.style.flags ^= Style::INVERSE;
            }
            if cell.text != " " || cell.style != Style::PLAIN {
                cells.push((i32::from(col) * WIDTH, i32::from(row) * HEIGHT, cell));
            }
        }
    }
    cells
}

fn draw_text(canvas: &mut Canvas, x: i32, y: i32, cell: &Cell<'_>, theme: Theme) {
    #[cfg(feature = "graphics")]
    if cell.text.starts_with(crate::screen::PLACEHOLDER) {
        return;
    }
    let (style, color) = (cell.style, colors(cell.style, theme).0);
    if cell.width > 0 && cell.text != " " {
        canvas.draw_dots(
            x,
            y,
            &glyph::dots(cell.text, cell.width, style.flags),
            color,
        );
    }
    if style.underline != Underline::None {
        let [r, g, b] = rgb(style.underline_color).unwrap_or(color);
        for dx in 0..WIDTH {
            for dy in glyph::underline_rows(style.underline, dx) {
                canvas.blend(x + dx, y + dy, [r, g, b, 255]);
            }
        }
    }
    if style.is_strikethrough() {
        let [r, g, b] = color;
        canvas.blend_rect(x, y + HEIGHT / 2, WIDTH as u32, 1, [r, g, b, 255]);
    }
}

/// The colours of the text and of what is behind it.
fn colors(style: Style, theme: Theme) -> ([u8; 3], [u8; 3]) {
    let mut text = rgb(style.fg).unwrap_or(theme.foreground());
    let mut back = rgb(style.bg).unwrap_or(theme.background());
    if style.is_inverse() {
        (text, back) = (back, text);
    }
    if style.is_dim() {
        blend(&mut text, &[back[0], back[1], back[2], 105]);
    }
    (text, back)
}

fn rgb(color: Color) -> Option<[u8; 3]> {
    match color {
        Color::Default => None,
        Color::Indexed(index) => Some(default_color(index)),
        Color::Rgb(r, g, b) => Some([r, g, b]),
    }
}
