//! Seeded, and a fuzzer with `TUI_TEST_FUZZ_RUNS`.

use fastrand::Rng;

use super::*;
use crate::report::picture::render;
use crate::screen::Image;
use crate::seeds::for_each_seed;

fn pick<'a>(rng: &mut Rng, choices: &'a str) -> &'a str {
    rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap()
}

/// A valid transmission in any format and chunks, and the image in it.
fn transmission(rng: &mut Rng, keys: &str, mangle: bool) -> (String, Image) {
    let (width, height) = (rng.u32(1..30), rng.u32(1..30));
    let mut rgba = vec![0; (width * height * 4) as usize];
    rng.fill(&mut rgba);
    let format = pick(rng, "24|32|100");
    if format == "24" {
        rgba.chunks_mut(4).for_each(|pixel| pixel[3] = 255);
    }
    let image = Image::new(width, height, rgba.clone());
    let mut data = match format {
        "24" => rgba
            .chunks(4)
            .flat_map(|pixel| &pixel[..3])
            .copied()
            .collect(),
        "32" => rgba,
        _ => image.to_png(),
    };
    let mut keys = format!("a=T,f={format},s={width},v={height},{keys},");
    if rng.bool() {
        data = zlib(&data);
        keys += "o=z,";
    }
    if mangle {
        let at = rng.usize(..data.len());
        data[at] = rng.u8(..);
    }
    let chunks = data.chunks(rng.usize(50..3000));
    let output: String = chunks
        .map(|chunk| command(&(std::mem::take(&mut keys) + "m=1"), chunk))
        .collect();
    (output + &command("m=0", &[]), image)
}

fn random_keys(rng: &mut Rng) -> String {
    let pair = |_| match pick(rng, "i|i|I|p|q|x|y|w|h|X|Y|c|r|z|C|U|U|d|S|O|t|m|s|?") {
        "d" => format!("d={}", pick(rng, "a|A|i|I|n|N|c|P|q|R|x|Y|z|f|?")),
        key if rng.u8(..6) == 0 => format!(
            "{key}={}",
            pick(rng, "65535|4294967295|2147483647|-2147483648||f")
        ),
        key => format!("{key}={}", rng.u8(..4)),
    };
    [(); 4].map(pair).join(",")
}

#[test]
fn any_image_arrives_whole_wherever_the_reads_end() {
    for_each_seed(100, |rng| {
        let (output, image) = transmission(rng, "i=1", false);
        let mut emulator = kitty();
        output
            .as_bytes()
            .chunks(rng.usize(1..200))
            .for_each(|read| emulator.feed(read));
        assert_eq!(send(&mut emulator, ""), ["i=1;OK"]);
        assert_eq!(emulator.screen().frame(), Some(image));
    });
}

#[test]
fn no_commands_cause_a_fault_or_a_reply_that_could_type() {
    const TEXT: &str = "\n|\x1bM|\x1b[9999S|\x1b[2T|\x1b[2;4r|\x1b[r|\x1b[4;9H|\x1b[H|\x1b[2J|\x1bc|\x1b[?1049h|\
        \x1b[?1049l|\x1b[?2026h|\x1b[?2026l|\x1b[31m\u{10eeee}\u{10eeee}|\x1b[32m\u{10eeee}\u{1d244}\u{30d}\u{1d244}";
    for_each_seed(100, |rng| {
        let mut emulator = kitty();
        for _ in 0..40 {
            let (keys, mangle) = (random_keys(rng), rng.u8(..4) == 0);
            let mut output = match rng.u8(..10) {
                0..3 => transmission(rng, &keys, mangle).0,
                3..6 => command(&format!("a={},{keys}", pick(rng, "p|p|d|q|t|f")), &[0; 4]),
                6 => {
                    emulator.resize(rng.u16(2..14), rng.u16(2..8));
                    continue;
                }
                _ => pick(rng, TEXT).to_owned(),
            }
            .into_bytes();
            if rng.u8(..10) == 0 {
                let at = rng.usize(..output.len());
                output[at] = rng.u8(..);
            }
            emulator.feed(&output);
            for reply in emulator.take_replies() {
                if let [0x1b, b'_', text @ .., 0x1b, b'\\'] = &reply[..] {
                    assert!(text.iter().all(|byte| matches!(byte, b' '..=b'~')));
                }
            }
            emulator.screen();
            assert_eq!(emulator.fault(), None);
        }
        // Where there is no text, a picture and `pixel` agree.
        let screen = emulator.screen();
        let canvas = render(&screen);
        for _ in 0..50 {
            let (x, y) = (rng.u32(..canvas.width), rng.u32(..canvas.height));
            let (row, col) = (y as u16 / 20, x as u16 / 10);
            if screen.row(row).is_empty()
                && screen.cursor().row != row
                && screen.cell(row, col).unwrap().style() == Default::default()
            {
                let drawn = &canvas.rgba[(y * canvas.width + x) as usize * 4..][..3];
                assert_eq!(drawn, screen.pixel(x, y).unwrap_or([0; 3]));
            }
        }
    });
}
