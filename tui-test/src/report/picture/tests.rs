use super::{Canvas, render};
use crate::emulator::Emulator;

fn picture(cols: u16, rows: u16, output: &str) -> Canvas {
    let mut emulator = Emulator::new(cols, rows);
    emulator.feed(format!("\x1b[?25l{output}").as_bytes());
    render(&emulator.screen())
}

fn pixel(canvas: &Canvas, x: u32, y: u32) -> [u8; 3] {
    [0, 1, 2].map(|n| canvas.rgba[(y * canvas.width + x) as usize * 4 + n])
}

const SAMPLER: &str = "\
    plain \x1b[1mbold\x1b[m \x1b[3mitalic\x1b[m \x1b[2mdim\x1b[m \x1b[7minverse\x1b[m \x1b[9mstruck\x1b[m \
    \x1b[4mone\x1b[4:2mtwo\x1b[4:3;58;5;9mcurl\x1b[4:4mdots\x1b[4:5mdash\x1b[m\r\n\
    \x1b[31mred \x1b[92mgreen \x1b[38;5;208morange \x1b[97;48;2;40;60;160m on blue \x1b[m \
    Åge\u{301}_jQ@ λж ✓→● \x1b[7m main\x1b[m\u{e0b0}\u{e0b1} \u{f8ff}\u{20000}\r\n\
    日本語 汉字 한글 かな \x1b[1m太字\x1b[m 😀🚀 ❤\u{fe0f} אב ⠋⠙⣿⣿⡇ ▁▂▃▄▅▆▇█▉▌▏░▒▓▚▟\u{1fb17}\r\n\
    ┌─┬─┐┏━┳━┓╔═╦═╗╭─╮╒═╤═╕╓─╥─╖┍━┯┑╲╱┄┄┅┅╌╌\r\n\
    ├─┼─┤┣━╋━┫╠═╬═╣│ │╞═╪═╡╟─╫─╢┝━┿┥╱╲┆┇┊╎╳\r\n\
    └─┴─┘┗━┻━┛╚═╩═╝╰─╯╘═╧═╛╙─╨─╜┕━┷┙$ \x1b[?25h";

#[test]
fn the_sampler_has_the_same_pixels_everywhere() {
    let canvas = picture(64, 6, SAMPLER);
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/src/report/picture/sampler.png"
    );
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(path, canvas.png()).unwrap();
    }
    for png in [std::fs::read(path).unwrap(), canvas.png()] {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; canvas.rgba.len()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(
            pixels == canvas.rgba,
            "rerun with INSTA_UPDATE=always, and look at {path}"
        );
    }
}

#[test]
fn every_arm_meets_its_straight_line() {
    let edge = |c: char, side: usize| -> Vec<[u8; 3]> {
        let canvas = picture(2, 2, &c.to_string());
        match side {
            0 | 2 => (0..10)
                .map(|x| pixel(&canvas, x, side as u32 / 2 * 19))
                .collect(),
            _ => (0..20)
                .map(|y| pixel(&canvas, if side == 1 { 9 } else { 0 }, y))
                .collect(),
        }
    };
    // What continues each character up, right, down and left.
    for (c, next) in [
        ('┌', " ─│ "),
        ('┼', "│─│─"),
        ('┛', "┃  ━"),
        ('╬', "║═║═"),
        ('╤', " ═│═"),
        ('╟', "║─║ "),
        ('╭', " ─│ "),
        ('╯', "│  ─"),
        ('┽', "│─│━"),
        ('╄', "┃━│─"),
    ] {
        for (side, next) in next.chars().enumerate() {
            assert_eq!(edge(c, side), edge(next, (side + 2) % 4), "{c} and {next}");
        }
    }
    assert_ne!(edge('─', 1), edge(' ', 1));
}

#[test]
fn colours_concealment_and_the_cursor() {
    let canvas = picture(4, 2, "\x1b[31m█\x1b[48;2;1;2;3;8m█\x1b[m\x1b[?25h");
    let cells = [5, 15, 25, 35].map(|x| pixel(&canvas, x, 10));
    assert_eq!(cells, [[205, 0, 0], [1, 2, 3], [229; 3], [0; 3]]);
}

#[test]
fn only_missing_characters_look_alike() {
    let look = |text| picture(2, 2, text);
    assert!(look("\u{20000}") == look("\u{20001}"));
    assert!(look("\u{20000}") != look(""));
    assert!(look("日") != look("本") && look("e") != look("e\u{301}"));
}

#[test]
fn drawing_is_clipped() {
    let mut canvas = Canvas::new(30, 20, [0; 3]);
    canvas.blend_rect(-5, -5, 10, 10, [200, 100, 0, 128]);
    canvas.blend_rect(40, 0, u32::MAX, 50, [255; 4]);
    canvas.paste(28, -1, &Canvas::new(5, 5, [9; 3]));
    canvas.paste(-9, 0, &Canvas::new(5, 5, [9; 3]));
    assert_eq!(canvas.text(10, 10, "█\n日x", [7; 3]), 50);
    let seen = [(4, 4), (5, 5), (29, 3), (29, 4), (15, 15)].map(|(x, y)| pixel(&canvas, x, y));
    assert_eq!(seen, [[100, 50, 0], [0; 3], [9; 3], [0; 3], [7; 3]]);
}

#[test]
fn the_theme_gives_the_default_colours_only() {
    use crate::screen::Theme;

    let colors = |theme| {
        let mut emulator = Emulator::new(4, 2);
        emulator.set_theme(theme);
        emulator.feed("\x1b[?25l █\x1b[7m \x1b[;40m ".as_bytes());
        let canvas = render(&emulator.screen());
        [5, 15, 25, 35].map(|x| pixel(&canvas, x, 10)[0])
    };
    assert_eq!(colors(Theme::Dark), [0, 0xe5, 0xe5, 0]);
    assert_eq!(colors(Theme::Light), [0xff, 0, 0, 0]);
}
