//! A paint program for terminals with kitty graphics and a pixel mouse.
//!
//! Drag to draw, click a swatch to pick a colour, and turn the wheel to size the brush.
//! Super+Z undoes, Super+Shift+Z redoes, and Q quits.

mod picture;
mod terminal;

use std::io;
use std::process::ExitCode;

use picture::{COLORS, Picture, Point, Stroke, swatch_at};
use terminal::{Event, Terminal};

/// The framebuffer is this large, or as large as the window allows.
const WANTED: Point = (640, 400);

fn main() -> ExitCode {
    match Terminal::open().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("paint: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut terminal: Terminal) -> io::Result<()> {
    let (mut strokes, mut undone) = (Vec::<Stroke>::new(), Vec::new());
    let (mut color, mut radius, mut pointer) = (0, 6, None);
    loop {
        let room = terminal.room()?;
        let mut picture = Picture::new(room.0.min(WANTED.0), room.1.min(WANTED.1));
        strokes.iter().for_each(|stroke| picture.stroke(stroke));
        if let Some(at) = pointer {
            picture.disc(at, radius, [170; 3]);
        }
        picture.toolbar(color);
        let status = format!(
            "{}, brush {radius}, strokes: {}",
            COLORS[color].0,
            strokes.len()
        );
        terminal.show(&picture, &status)?;

        match terminal.next_event()? {
            Event::Press(at) => {
                pointer = None;
                match swatch_at(at) {
                    Some(picked) => color = picked,
                    None => {
                        undone.clear();
                        strokes.push(Stroke::new(COLORS[color].1, radius, at));
                    }
                }
            }
            Event::Drag(at) => strokes.last_mut().into_iter().for_each(|it| it.extend(at)),
            Event::Release => strokes.last_mut().into_iter().for_each(Stroke::finish),
            Event::Move(at) => pointer = Some(at),
            Event::Wheel(notches) => radius = (radius + 4 * notches).clamp(2, 42),
            Event::Undo => undone.extend(strokes.pop()),
            Event::Redo => strokes.extend(undone.pop()),
            Event::Quit => return Ok(()),
        }
    }
}
