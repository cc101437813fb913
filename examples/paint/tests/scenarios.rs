//! paint, checked by its pixels.

use tui_test::{
    Fixture, Mouse, Point, Terminal, Tolerance, frame, gone, new_frame, pixel, tui_scenario,
};

const PAPER: [u8; 3] = [250, 247, 240];
const RED: [u8; 3] = [224, 72, 64];
const YELLOW: [u8; 3] = [244, 188, 52];
const GREEN: [u8; 3] = [64, 168, 96];

fn kitty(fx: &mut Fixture) {
    fx.kitty();
}

fn at(x: u32, y: u32) -> Point {
    Point::pixel(x, y)
}

#[tui_scenario(bin = "paint", size = "64x21", fixture = kitty, record)]
fn draws_a_house(term: &mut Terminal) {
    term.wait_for(pixel(320, 200, PAPER));

    term.mouse(Mouse::click(at(168, 24)))
        .describe("Pick green")
        .until("green");
    term.mouse(Mouse::drag(at(40, 350), at(600, 350)))
        .describe("Drag out the lawn")
        .until(pixel(320, 350, GREEN));

    term.mouse(Mouse::click(at(72, 24)))
        .describe("Pick red")
        .until("red");
    term.mouse(Mouse::press(at(140, 340)))
        .describe("Put the brush down")
        .until(pixel(140, 340, RED));
    for (x, y) in [(140, 220), (240, 130), (340, 220), (340, 340)] {
        term.mouse(Mouse::move_to(at(x, y)))
            .describe("Draw the walls and roof")
            .until(pixel(x, y, RED));
    }
    term.mouse(Mouse::release(at(340, 340)))
        .describe("Lift the brush");
    term.still("the house");

    term.mouse(Mouse::click(at(120, 24)))
        .describe("Pick yellow")
        .until("yellow");
    for size in [10, 14, 18, 22, 26, 30] {
        term.mouse(Mouse::wheel_up(at(520, 130)))
            .describe("Widen the brush")
            .until(format!("brush {size}"));
    }
    term.mouse(Mouse::move_to(at(520, 130)))
        .describe("Hover to see its size")
        .until(new_frame());
    // The brush reaches 30 pixels each way, so these two show that the click is exact.
    term.mouse(Mouse::click(at(520, 130)))
        .describe("Dab the sun")
        .until(pixel(490, 130, YELLOW).and(pixel(550, 130, YELLOW)));
    let sunny = term.screen().frame().unwrap();

    term.press("super+z")
        .describe("Undo")
        .until(pixel(520, 130, PAPER));
    term.press("super+shift+z")
        .describe("Redo")
        .until(new_frame());
    let restored = term.screen().frame().unwrap() == sunny;
    term.check("redo restores every pixel", restored, format!("{sunny:?}"));
    term.snapshot_png("house", Tolerance::EXACT);

    term.press('q').until(gone(frame()));
    assert!(term.wait_exit().success());
}

#[tui_scenario(bin = "paint", sizes = ["100x30", "40x11"], fixture = kitty)]
fn the_framebuffer_fits_the_window(term: &mut Terminal) {
    term.wait_for(frame());
    let screen = term.screen();
    let frame = screen.frame().unwrap();
    let expected = if screen.cols() == 100 {
        (640, 400)
    } else {
        (400, 200)
    };
    assert_eq!((frame.width(), frame.height()), expected);
}

#[tui_scenario(bin = "paint")]
fn a_plain_terminal_is_turned_down(term: &mut Terminal) {
    assert_eq!(term.wait_exit().code(), Some(1));
    term.wait_for("lacks kitty graphics");
}

tui_test::main!();
