use super::super::store::{MAX_IMAGES, MAX_STORED_BYTES};
use super::*;

fn png(width: u32, color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
        encoder.set_trns(&[255, 7][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

#[test]
fn every_format_gives_its_pixels_plain_or_compressed() {
    use png::BitDepth::{Eight, One, Sixteen};
    use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    for (keys, data, second) in [
        ("f=24,s=2,v=1", vec![1, 2, 3, 4, 5, 6], [4, 5, 6, 255]),
        ("s=2,v=1", vec![1, 2, 3, 4, 5, 6, 7, 8], [5, 6, 7, 8]),
        (
            "f=100",
            png(2, Rgb, Eight, &[1, 2, 3, 4, 5, 6]),
            [4, 5, 6, 255],
        ),
        (
            "f=100",
            png(2, Rgba, Eight, &[1, 2, 3, 4, 5, 6, 7, 8]),
            [5, 6, 7, 8],
        ),
        (
            "f=100",
            png(2, Grayscale, Sixteen, &[1, 1, 9, 9]),
            [9, 9, 9, 255],
        ),
        (
            "f=100",
            png(2, GrayscaleAlpha, Eight, &[1, 2, 3, 4]),
            [3, 3, 3, 4],
        ),
        ("f=100", png(2, Indexed, One, &[0b0100_0000]), [4, 5, 6, 7]),
    ] {
        for (packing, data) in [(",o=z", zlib(&data)), ("", data)] {
            let mut emulator = kitty();
            let output = command(&format!("a=T,i=1,{keys}{packing}"), &data);
            assert_eq!(send(&mut emulator, &output), ["i=1;OK"], "{keys}{packing}");
            let frame = emulator.screen().frame().unwrap();
            assert_eq!((frame.width(), frame.height()), (2, 1));
            assert_eq!(frame.pixel(1, 0), Some(second), "{keys}{packing}");
            assert_eq!((frame.pixel(2, 0), frame.pixel(0, 1)), (None, None));
        }
    }
}

#[test]
fn chunks_show_nothing_until_the_last_and_take_its_cursor() {
    let mut emulator = kitty();
    let start = command("a=T,i=4,f=24,s=2,v=1,c=2,r=1,m=1", &[255, 0]) + &command("m=1", &[0, 0]);
    assert!(send(&mut emulator, &start).is_empty());
    assert_eq!(map(&mut emulator), "");
    assert_eq!(
        send(
            &mut emulator,
            &format!("\x1b[2;2H{}", command("m=0", &[0, 255]))
        ),
        ["i=4;OK"]
    );
    assert_eq!(map(&mut emulator), "| RB");
}

#[test]
fn a_refused_or_deleted_upload_does_not_spoil_the_next() {
    let next = dot("i=2,c=1,r=1", GREEN);
    let refused = "\x1b_Ga=T,i=1,s=1,v=1,m=1;!!\x1b\\\x1b_Gm=1;AAAA\x1b\\\x1b_Gm=0;AAAA\x1b\\";
    let replies = send(&mut kitty(), &format!("{refused}{next}"));
    assert!(matches!(&replies[..], [a, b] if a.starts_with("i=1;EINVAL:") && b == "i=2;OK"));
    let deleted = command("a=T,s=1,v=1,m=1", &[1]) + &command("a=d", &[]);
    assert_eq!(map_after(&(deleted + &next)), "G");
}

#[test]
fn replies_need_an_id_and_obey_quiet() {
    let mut emulator = kitty();
    let mut ask = |output: String| send(&mut emulator, &output).concat();
    assert_eq!(ask(dot("", RED)), "");
    assert_eq!(ask(dot("i=1,p=2", RED)), "i=1,p=2;OK");
    assert_eq!(
        ask(dot("I=9", RED) + &dot("I=9", RED)),
        "i=2,I=9;OKi=3,I=9;OK"
    );
    assert_eq!(ask(command("a=p,I=9", &[])), "i=3,I=9;OK");
    assert_eq!(ask(dot("i=1,q=1", RED) + &command("a=d,d=i,i=1", &[])), "");
    assert_eq!(
        ask(command("a=p,i=8,q=1", &[])),
        "i=8;ENOENT:there is no such image"
    );
    assert_eq!(ask(command("a=p,i=8,q=2", &[])), "");
    assert_eq!(
        emulator.take_notices(),
        ["graphics command a=p,i=8 refused: ENOENT:there is no such image"; 2]
    );
    assert!(emulator.take_notices().is_empty());
}

#[test]
fn the_probes_are_answered_truthfully_and_store_nothing() {
    let probe = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[?1016$p\x1b_Ga=p,i=31\x1b\\";
    let replies = send(&mut kitty(), probe);
    assert_eq!(
        replies,
        [
            "i=31;OK",
            "\x1b[?1016;2$y",
            "i=31;ENOENT:there is no such image"
        ]
    );
    assert_eq!(send(&mut Emulator::new(10, 5), probe), ["\x1b[?1016;2$y"]);
}

#[test]
fn what_is_malformed_or_too_large_is_refused_and_changes_nothing() {
    let bomb = zlib(&vec![0; 65 << 20]);
    let mut giant = Vec::new();
    drop(
        png::Encoder::new(&mut giant, 9000, 9000)
            .write_header()
            .unwrap(),
    );
    let whole = png(1, png::ColorType::Rgb, png::BitDepth::Eight, &RED);
    let cases: [(&str, &[u8], &str); 20] = [
        ("s=1,v=1", &[0; 3], "ENODATA:1x1 takes 4 bytes, and 3 came"),
        ("s=1,v=1", &[0; 15], "EFBIG:1x1 takes 4 bytes, and 15 came"),
        ("s=1", &[0; 4], "EINVAL:the image needs a width"),
        ("s=10001,v=1", &[], "EFBIG:10001x1 is over"),
        ("s=4097,v=4096", &[], "EFBIG:4097x4096 is over"),
        ("s=4294967295,v=4294967295", &[], "EFBIG:4294967295x"),
        (
            "s=4294967296,v=1",
            &[],
            "EINVAL:bad key or value: s=4294967296",
        ),
        (
            "s=1,v=1,o=z",
            &bomb,
            "EFBIG:the data inflates to over 4 bytes",
        ),
        (
            "f=100,o=z",
            &bomb,
            "EFBIG:the data inflates to over 67108864 bytes",
        ),
        ("s=1,v=1,o=z", b"plain", "EINVAL:bad zlib data"),
        ("s=1,v=1,o=x", &[0; 4], "EINVAL:the only compression"),
        ("f=100", &giant, "EFBIG:9000x9000 is over"),
        ("f=100", &whole[..45], "EBADPNG:"),
        ("f=8,s=1,v=1", &[0], "EINVAL:unknown format f=8"),
        ("t=x,s=1,v=1", &[0], "EINVAL:unknown t=x"),
        ("é=1", &[], "EINVAL:bad key or value: \\xc3\\xa9=1"),
        ("a=z", &[], "EINVAL:unknown a=z"),
        ("a=f", &[], "ENOTSUP:"),
        ("a=p,P=1", &[], "ENOTSUP:"),
        (
            "s=1024,v=1024",
            &vec![0; 4 << 20],
            "EFBIG:one command is over 4 MiB",
        ),
    ];
    let mut emulator = kitty();
    send(&mut emulator, &dot("i=1,c=1,r=1", RED));
    for (keys, data, expected) in cases {
        let reply = send(&mut emulator, &command(&format!("i=1,a=T,{keys}"), data)).concat();
        assert!(
            reply.starts_with(&format!("i=1;{expected}")),
            "{keys}: {reply}"
        );
        assert!(emulator.take_notices()[0].contains(expected));
        assert_eq!(map(&mut emulator), "R", "{keys}");
    }
}

#[test]
fn a_few_bytes_after_the_last_pixel_are_ignored() {
    let data = [&RED[..], &[0; 10]].concat();
    assert_eq!(
        super::map_after(&command("a=T,f=24,s=1,v=1,c=1,r=1", &data)),
        "R"
    );
}

#[test]
fn an_endless_upload_is_cut_off() {
    let mut data = vec![0; (64 << 20) - 3];
    assert!(super::super::decode::base64(b"AAAA", &mut data).is_ok());
    assert!(super::super::decode::base64(b"AAAA", &mut data).is_err());
}

#[test]
fn storage_is_bounded_and_placed_images_go_last() {
    let mut emulator = kitty();
    let side = 3400;
    assert!(3 * side * side * 4 > MAX_STORED_BYTES);
    let protocols = emulator.machine.protocols();
    emulator.enable_graphics(protocols, Box::new(move |_| Ok(vec![0; side * side * 4])));
    send(&mut emulator, &dot("i=1,c=1,r=1", RED));
    let has = |emulator: &mut Emulator, id| {
        send(emulator, &command(&format!("a=p,U=1,i={id}"), &[]))[0].ends_with("OK")
    };
    for id in 2..5 {
        send(
            &mut emulator,
            &command(&format!("t=f,i={id},s={side},v={side}"), b"/"),
        );
    }
    assert!(!has(&mut emulator, 2) && has(&mut emulator, 3));
    for id in 10..10 + MAX_IMAGES {
        send(&mut emulator, &dot(&format!("a=t,i={id}"), BLUE));
    }
    assert!(!has(&mut emulator, 10) && has(&mut emulator, 20));
    assert_eq!(map(&mut emulator), "R");
}

#[test]
fn an_open_frame_hides_its_images_and_each_image_ends_a_read() {
    let mut emulator = kitty();
    let (red, blue) = (dot("i=1,c=1,r=1,C=1", RED), dot("i=1,c=1,r=1,C=1", BLUE));
    assert_eq!(
        emulator.feed_frame(format!("{red}{blue}").as_bytes()),
        red.len()
    );
    send(
        &mut emulator,
        &format!("\x1b[?2026h{}{blue}", command("a=d", &[])),
    );
    assert_eq!(map(&mut emulator), "R");
    send(&mut emulator, "\x1b[?2026l");
    assert_eq!(map(&mut emulator), "B");
}
