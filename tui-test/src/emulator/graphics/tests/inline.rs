//! Sixel and iTerm2 images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{BLUE, GREEN, RED, dot, map, send, speaking};
use crate::emulator::Emulator;
use crate::screen::Image;
use crate::seeds::for_each_seed;

/// 3 columns by 2 rows, of which the left column is red and the rest blue.
const FLAG: &str = "^P0;1q\"1;1;30;36#1;2;100;0;0#2;2;0;0;100\
    #1!10~#2!20~-#1!10~#2!20~-#1!10~#2!20~-#1!10~#2!20~-#1!10~#2!20~-#1!10~#2!20~-^\\";

fn after(output: &str) -> Emulator {
    let mut emulator = speaking(false, true, true);
    emulator.feed(output.replace('^', "\x1b").as_bytes());
    assert_eq!(emulator.fault(), None);
    emulator
}

/// The map of colours, and the cursor.
fn shown(output: &str) -> String {
    let mut emulator = after(output);
    let cursor = emulator.screen().cursor();
    format!("{} {},{}", map(&mut emulator), cursor.row, cursor.col)
}

/// 20x20 pixels: red on the left, and blue on the right.
fn png() -> String {
    let row = [[255, 0, 0, 255].repeat(10), [0, 0, 255, 255].repeat(10)].concat();
    STANDARD.encode(Image::new(20, 20, row.repeat(20)).to_png())
}

#[test]
fn a_sixel_image_is_part_of_the_text() {
    for (output, expected) in [
        ("@", "RBB|RBB 1,0"),
        ("^[2;9H@", "|        RB|        RB 2,8"),
        ("^[5H@", "|||RBB|RBB 4,0"),
        ("^[?8452h@", "RBB|RBB 1,3"),
        ("^[?80h^[3;3H@", "RBB|RBB 2,2"),
        ("@^[1;2Hx", "R B|RBB 0,2"),
        ("@^[2G^[K", "RBB|R 1,1"),
        ("@^[X", "RBB| BB 1,0"),
        ("@^[2J", " 1,0"),
        ("@^[L", "RBB||RBB 1,0"),
        ("@^[P", "RBB|BB 1,0"),
        ("@\n\n\n\n", "RBB 4,0"),
        ("@^[2;5r^[T", "RBB||RBB 0,0"),
        ("@^[?1049h", " 1,0"),
        ("@^[?1049h^[?1049l", "RBB|RBB 1,0"),
        ("@^[1;2H@", "RRBB|RRBB 1,1"),
        ("@^c", " 0,0"),
    ] {
        assert_eq!(shown(&output.replace('@', FLAG)), expected, "{output:?}");
    }
}

#[test]
fn sixel_colours_and_the_background() {
    let pixels = |data: &str| {
        let screen = after(&format!("^P{data}^\\")).screen();
        [0, 1].map(|y| screen.pixel(0, y))
    };
    assert_eq!(pixels("0;1q#0;1;120;50;100A"), [None, Some(RED)]);
    assert_eq!(pixels("q#9;1;240;50;100A"), [Some([0; 3]), Some(GREEN)]);
    assert_eq!(
        pixels("q#300;1;0;50;100@$#2A"),
        [Some(BLUE), Some([204, 33, 33])]
    );
    assert_eq!(pixels("q"), [None; 2]);
}

#[test]
fn an_iterm2_image_takes_the_size_that_it_asks_for() {
    for (arguments, expected) in [
        ("", "RB 0,2"),
        ("width=4", "RRBB|RRBB 1,4"),
        ("height=40px;width=auto", "RRBB|RRBB 1,4"),
        ("width=60%;height=1", "RB 0,2"),
        ("width=60%;height=1;preserveAspectRatio=0", "RRRBBB 0,6"),
        ("width=4;doNotMoveCursor=1", "RRBB|RRBB 0,0"),
    ] {
        let output = format!("^]1337;File=inline=1;{arguments}:{}\x07", png());
        assert_eq!(shown(&output), expected, "{arguments}");
    }
    let (png, start) = (png(), "^]1337;MultipartFile=inline=1\x07");
    let parts = format!(
        "{start}^]1337;FilePart={}\x07^]1337;FilePart={}\x07",
        &png[..7],
        &png[7..]
    );
    assert_eq!(shown(&parts), " 0,0");
    assert_eq!(shown(&format!("{parts}^]1337;FileEnd\x07")), "RB 0,2");
}

#[test]
fn a_bad_image_is_refused_with_its_cause() {
    let file = |arguments: &str, data: &str| format!("^]1337;File={arguments}:{data}\x07");
    for (output, cause) in [
        (
            "^Pq\"1;1;10001;1^\\".into(),
            "sixel image refused: EFBIG:10001x1 is over",
        ),
        ("^Pq!99999999999~^\\".into(), "is over 10000 pixels a side"),
        (format!("^Pq{}^\\", "!9999~$".repeat(2000)), "paints over"),
        (format!("^Pq{}^\\", "?".repeat(4 << 20)), "over 4 MiB"),
        (
            file("inline=1", "/9j/4AAQ"),
            "iTerm2 image refused: ENOTSUP:tui-test reads PNG",
        ),
        (file("inline=1", "SUkqAA=="), "a TIFF must be"),
        (file("inline=1", &png()[..40]), "EBADPNG"),
        (file("inline=1", "%"), "not base64"),
        (file("inline=1;width=wide", &png()), "a width or height is"),
        (file("name=eA==", &png()), "a download"),
    ] {
        let mut emulator = after(&output);
        let notices = emulator.take_notices().concat();
        assert!(notices.contains(cause), "{notices:?} lacks {cause:?}");
        assert_eq!(map(&mut emulator), "");
    }
}

#[test]
fn a_terminal_shows_and_claims_only_its_own_protocols() {
    let sixel = FLAG.replace('^', "\x1b");
    let iterm2 = format!("\x1b[3H\x1b]1337;File=inline=1:{}\x07", png());
    let output = format!(
        "{sixel}{iterm2}\x1b[4H{}\x1b[c\x1b[?2;1S",
        dot("c=1,r=1", GREEN)
    );
    let (plain, sixels) = ("\x1b[?62;22;52c", "\x1b[?62;4;22;52c\x1b[?2;0;100;100S");
    for (mut emulator, expected, replies) in [
        (speaking(true, false, false), "|||G", plain),
        (speaking(false, true, false), "RBB|RBB", sixels),
        (speaking(false, false, true), "||RB", plain),
    ] {
        assert_eq!(send(&mut emulator, &output).concat(), replies);
        assert_eq!(map(&mut emulator), expected);
    }
}

#[test]
fn images_among_any_output_cause_no_fault() {
    const PIECES: &str = "^P%;%q\"1;1;%;%#%;%;%;%;%!%~-A$#%!%?^\\|^Pq!%~-----!%%N^\\|^]1337;File=inline=1;width=%;\
        height=%px:PNG\x07|word|\n|^M|^[%;%H|^[%;%r|^[?69h^[%;%s|^[?80h|^[?8452h|^[%L|^[%P|^[%S|^[%J|^[?1049h|^c";
    let png = png();
    for_each_seed(40, |rng| {
        let mut emulator = after("");
        for _ in 0..60 {
            let piece = crate::emulator::tests::streams::pick(rng, PIECES, |it| it.u32(..12));
            emulator.feed(piece.replace("PNG", &png).as_bytes());
            if rng.u8(..20) == 0 {
                emulator.resize(rng.u16(2..12), rng.u16(2..8));
            }
            map(&mut emulator);
        }
        assert_eq!(emulator.fault(), None);
    });
}
