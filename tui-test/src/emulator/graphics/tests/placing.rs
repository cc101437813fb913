use super::*;
use crate::report::picture::render;
use crate::screen::Position;

/// Red and green over blue and red.
fn quad(keys: &str) -> String {
    command(
        &format!("a=T,f=24,s=2,v=2,{keys}"),
        &[RED, GREEN, BLUE, RED].concat(),
    )
}

#[test]
fn an_image_is_cropped_and_stretched() {
    for (keys, expected) in [
        ("c=2,r=2", "RG|BR"),
        ("c=4", "RRGG|BBRR"),
        ("r=2", "RRGG|BBRR"),
        ("x=1,c=2,r=2", "GG|RR"),
        ("y=1,w=1,h=9,c=3,r=1", "BBB"),
        ("c=14,r=2,C=1", "RRRRRRRGGG|BBBBBBBRRR"),
    ] {
        assert_eq!(map_after(&quad(keys)), expected, "{keys}");
    }
    let mut emulator = kitty();
    send(&mut emulator, &format!("\x1b[2;2H{}", quad("X=3,Y=4")));
    let screen = emulator.screen();
    let seen = [(12, 24), (13, 24), (14, 24), (13, 25), (15, 24)].map(|(x, y)| screen.pixel(x, y));
    assert_eq!(seen, [None, Some(RED), Some(GREEN), Some(BLUE), None]);
}

#[test]
fn the_cursor_moves_past_the_image() {
    for (keys, row, col) in [
        ("c=3,r=2", 1, 3),
        ("", 0, 1),
        ("c=3,r=2,C=1", 0, 0),
        ("c=10,r=1", 1, 0),
        ("i=1,U=1,c=3,r=2", 0, 0),
    ] {
        let mut emulator = kitty();
        send(&mut emulator, &quad(keys));
        assert_eq!(
            emulator.screen().cursor(),
            Position::new(row, col),
            "{keys}"
        );
    }
    assert_eq!(
        map_after(&format!("\x1b[5H{}", quad("c=2,r=2"))),
        "|||RG|BR"
    );
    assert_eq!(map_after(&quad("c=2,r=60000")), "BR|BR|BR|BR|BR");
}

#[test]
fn images_stack_by_z_and_id_and_blend() {
    let at = |keys: &str, rgb| dot(&format!("c=1,r=1,C=1,{keys}"), rgb);
    assert_eq!(map_after(&(at("z=1", RED) + &at("", BLUE))), "R");
    assert_eq!(map_after(&(at("i=2", RED) + &at("i=1", BLUE))), "R");
    assert_eq!(map_after(&(at("", RED) + &at("", BLUE))), "B");
    let mut emulator = kitty();
    send(
        &mut emulator,
        &(at("", RED) + &command("a=T,s=2,v=1", &[0, 0, 255, 51, 9, 9, 9, 0])),
    );
    let screen = emulator.screen();
    assert_eq!(
        [screen.pixel(0, 0), screen.pixel(1, 0)],
        [Some([204, 0, 51]), Some(RED)]
    );
    assert_eq!(
        screen.frame().unwrap().width(),
        1,
        "the frame is the one that covers most"
    );
}

#[test]
fn a_picture_has_images_over_text_under_it_and_under_backgrounds() {
    const TEXT: [u8; 3] = [229; 3];
    for (z, expected, pixel) in [
        (0, [RED; 3], Some(RED)),
        (-1, [TEXT, RED, RED], Some(RED)),
        (i32::MIN, [TEXT, BLUE, RED], None),
    ] {
        let mut emulator = kitty();
        let image = dot(&format!("c=3,r=1,z={z}"), RED);
        send(&mut emulator, &format!("█\x1b[48;2;0;0;255m \r{image}"));
        let screen = emulator.screen();
        let rgba = render(&screen).rgba;
        assert_eq!(
            [5, 15, 25].map(|x| [0, 1, 2].map(|n| rgba[x * 4 + n])),
            expected
        );
        assert_eq!(screen.pixel(15, 0), pixel);
    }
}

#[test]
fn ids_replace_images_and_placements() {
    let first = dot("i=1,p=1,c=1,r=1", RED);
    let put = |keys| command(&format!("a=p,i=1,c=1,r=1,{keys}"), &[]);
    assert_eq!(map_after(&(first.clone() + &put("p=1"))), " R");
    assert_eq!(map_after(&(first.clone() + &put("") + &put(""))), "RRR");
    assert_eq!(map_after(&(first.clone() + &dot("a=t,i=1", BLUE))), "");
    assert_eq!(map_after(&(first + &dot("a=t,i=1", BLUE) + &put(""))), " B");
}

#[test]
fn each_kind_of_deletion_takes_its_own_and_capitals_free_the_data() {
    let scene = dot("i=1,p=1,c=1,r=1", RED)
        + &command("a=p,i=1,p=2,c=1,r=1", &[])
        + &dot("I=7,c=1,r=1,z=5", GREEN)
        + "\r\n"
        + &dot("i=9,c=1,r=1,C=1", BLUE);
    for (what, keys, left, freed) in [
        ('a', "", "", vec![1, 2, 9]),
        ('i', "i=1", "  G|B", vec![1]),
        ('i', "i=1,p=2", "R G|B", vec![]),
        ('n', "I=7", "RR|B", vec![2]),
        ('c', "", "RRG", vec![9]),
        ('p', "x=3,y=1", "RR|B", vec![2]),
        ('q', "x=3,y=1,z=4", "RRG|B", vec![]),
        ('q', "x=3,y=1,z=5", "RR|B", vec![2]),
        ('r', "x=2,y=9", "RR", vec![2, 9]),
        ('x', "x=1", " RG", vec![9]),
        ('y', "y=1", "|B", vec![1, 2]),
        ('z', "z=0", "  G", vec![1, 9]),
    ] {
        for (what, freed) in [(what, vec![]), (what.to_ascii_uppercase(), freed)] {
            let mut emulator = kitty();
            send(
                &mut emulator,
                &format!("{scene}\x1b_Ga=d,d={what},{keys}\x1b\\"),
            );
            assert_eq!(map(&mut emulator), left, "{what} {keys}");
            let is_gone = |id: &u32| {
                send(&mut emulator, &format!("\x1b_Ga=p,i={id}\x1b\\"))[0].contains("ENOENT")
            };
            assert_eq!(
                Vec::from_iter([1, 2, 9].into_iter().filter(is_gone)),
                freed,
                "{what} {keys}"
            );
        }
    }
}

#[test]
fn images_follow_scrolling_and_clearing() {
    for (then, expected) in [
        ("\x1b[5H\n", "RG|BR"),
        ("\x1b[2S", "BR"),
        ("\x1b[H\x1bM", "||RG|BR"),
        ("\x1b[3T", "||||RG"),
        ("\x1b[2;4r\x1b[S", "|BR"),
        ("\x1b[2;3r\x1b[T", "||RG"),
        ("\x1b[3;5r\x1b[S", "|RG|BR"),
        ("\x1b[H\x1b[J\x1b[M", "|RG|BR"),
        ("\x1b[2J", ""),
        ("\x1bc", ""),
        ("\x1b[?1049h", ""),
        ("\x1b[?1049h\x1b[2J\x1b[?1049l", "|RG|BR"),
    ] {
        assert_eq!(
            map_after(&format!("\n{}{then}", quad("c=2,r=2"))),
            expected,
            "{then:?}"
        );
    }
    assert_eq!(
        map_after(&format!(
            "\x1b[?1049h{}\x1b[?1049l\x1b[?1049h",
            quad("c=2,r=2")
        )),
        ""
    );
    let mut emulator = kitty();
    send(&mut emulator, &format!("\n{}\x1b[5H", quad("c=2,r=2")));
    emulator.resize(10, 3);
    assert_eq!(map(&mut emulator), "BR");
}

#[test]
fn placeholders_show_pieces_of_a_virtual_placement() {
    // `#` is the placeholder, and a, b and c are the marks for 0, 1 and 2.
    let text = |text: &str| {
        let marks = [
            ('#', "\u{10eeee}"),
            ('a', "\u{305}"),
            ('b', "\u{30d}"),
            ('c', "\u{30e}"),
            ('|', "\r\n"),
        ];
        marks
            .iter()
            .fold(text.to_owned(), |text, (from, to)| text.replace(*from, to))
    };
    let images = quad("i=42,p=1,U=1,c=4,r=2")
        + &command("a=p,i=42,p=2,U=1,c=2,r=1,q=2", &[])
        + &dot(&format!("i={},U=1,c=2,r=1", 42 + (2 << 24)), GREEN)
        + &dot("i=66051,U=1,c=4,r=1", BLUE);
    for (cells, expected) in [
        ("", ""),
        ("#aa#ab#ac|#ba#bb#bc", "RRG|BBR"),
        ("#a####|#b###", "RRGG|BBRR"),
        ("#bc #ac#a", "R GG"),
        ("\x1b[58;5;2m###", "BR"),
        ("\x1b[59m#aac#", "GG"),
        ("\x1b[59;38;2;1;2;3m####", " BB"),
        ("\x1b[38;5;43m##", ""),
        ("\x1b[2J#a#\x1b[H\x1b[@", " RR"),
    ] {
        assert_eq!(
            map_after(&format!("{images}\x1b[38;5;42;58;5;1m{}", text(cells))),
            expected,
            "{cells:?}"
        );
    }
    let shown = format!("{images}\x1b[38;5;42;58;5;1m{}", text("##"));
    assert_eq!(map_after(&(shown.clone() + &command("a=d,d=A", &[]))), "RR");
    assert_eq!(map_after(&(shown + &command("a=d,d=i,i=42", &[]))), "");
}

#[test]
fn a_crop_outside_the_image_is_accepted_and_shows_nothing() {
    let mut emulator = kitty();
    send(&mut emulator, &dot("i=1,p=1,c=1,r=1", RED));
    assert_eq!(
        send(&mut emulator, "\x1b_Ga=p,i=1,p=1,x=1\x1b\\"),
        ["i=1,p=1;OK"]
    );
    assert_eq!(map(&mut emulator), "");
}

#[test]
fn kitty_clears_on_csi_3_j_and_starts_the_alternate_screen_at_home() {
    let text = |mut emulator: crate::emulator::Emulator, output: &str| {
        emulator.feed(output.as_bytes());
        emulator.screen().text()
    };
    for (output, on_kitty, on_xterm) in [("a\x1b[3Jb", " b", "ab"), ("a\x1b[?1049hb", "b", " b")] {
        assert_eq!(text(kitty(), output), on_kitty);
        assert_eq!(
            text(crate::emulator::Emulator::new(10, 5), output),
            on_xterm
        );
    }
    assert_eq!(map_after(&(dot("c=1,r=1", RED) + "\x1b[3J")), "");
}
