use tui_test::{Mouse, Point, Region, Tolerance, frame, gone, new_frame, pixel, pixel_near};

use super::{BLUE, RED, SHOW, kitty};
use crate::support::{fails_with, sh, times_out};

#[test]
fn a_pixel_is_waited_for_and_a_miss_is_explained() {
    let mut term = kitty("RAW printf ready; key; show $red; key; show AA; key");
    term.wait_for("ready");
    times_out(&mut term, "no image is showing", |term| {
        term.wait_for(frame())
    });
    term.press('x').until(pixel(39, 39, RED));
    term.wait_for(pixel_near(0, 0, [252, 3, 0], 3));
    for (condition, note) in [
        (
            pixel_near(0, 0, [252, 3, 0], 2),
            "pixel x 0, y 0 to be #fc0300 ±2",
        ),
        (pixel(0, 0, BLUE), "it is #ff0000"),
        (
            pixel(45, 7, [0; 3]),
            "no image shows there; the frame is 1x1",
        ),
        (pixel(45, 7, RED), "nearest: that colour is at x 39, y 7"),
        (
            gone(pixel(800, 0, RED)),
            "outside the screen's 800x480 pixels",
        ),
        (gone(frame()), "a 1x1 frame is showing"),
    ] {
        times_out(&mut term, note, |term| term.wait_for(condition));
    }
    let refusal = "graphics command a=T,i=1 refused: ENODATA:1x1 takes 3 bytes, and 1 came";
    times_out(&mut term, refusal, |term| {
        term.press('x').until(new_frame())
    });
    fails_with("accepts every colour", || {
        term.wait_for(pixel_near(0, 0, RED, 255))
    });
}

#[test]
fn without_the_profile_neither_a_frame_nor_its_absence_passes() {
    let mut term = sh(&format!("{SHOW} show $red; echo done; key"));
    term.wait_for("done");
    for condition in [frame(), gone(frame())] {
        times_out(&mut term, "add `Fixture::kitty`", |term| {
            term.wait_for(condition)
        });
    }
}

#[test]
fn what_was_already_showing_is_refused() {
    let mut term = kitty("RAW show $red; cat >/dev/null");
    term.wait_for(frame());
    for condition in [frame(), pixel(0, 0, RED)] {
        fails_with("it was already so before pressing x", || {
            term.press('x').until(condition)
        });
    }
}

#[test]
fn only_other_pixels_make_a_new_frame() {
    let delete = r"printf '\033_Ga=d\033\\'";
    let mut term = kitty(&format!(
        "RAW show $red; key; show $red; key; show /wAA/wAA s=2,i=2; key; {delete}; key; show $red; key; show $blue; key"
    ));
    term.wait_for(frame());
    let red = term.screen().frame().unwrap();
    for note in [
        "no pixel that differs",
        "no pixel that differs",
        "no image is showing",
        "no pixel that differs",
    ] {
        times_out(&mut term, note, |term| term.press('x').until(new_frame()));
    }
    assert_eq!(term.screen().frame().unwrap(), red);
    term.press('x').until(new_frame());
    let blue = term.screen().frame().unwrap();
    assert_ne!(red, blue);
    assert!(!red.matches(&blue, Tolerance::EXACT.channel(254)));
    assert!(red.matches(&blue, Tolerance::EXACT.channel(255)));
    assert!(red.matches(&blue, Tolerance::EXACT.pixels(1)));
}

#[test]
fn the_gap_between_two_frames_proves_nothing() {
    let mut term = kitty(
        r"RAW show $red; printf '\033_Ga=d\033\\\033_Ga=T,f=24,s=2,v=1,m=1;/wAA\033\\half'; key
        printf '\033[H\033_Gm=0;/wAA\033\\'; key",
    );
    term.wait_for("half");
    times_out(&mut term, "its last chunk (m=0) is missing", |term| {
        term.wait_gone(frame())
    });
    fails_with("it was already so", || {
        term.press('x').until(pixel(0, 0, RED))
    });
}

#[test]
fn our_own_enter_or_resize_is_not_a_new_frame() {
    let mut term = kitty(r"show $red; printf '\033[24H'; cat >/dev/null");
    term.wait_for(pixel(0, 39, RED));
    times_out(&mut term, "a new frame", |term| {
        term.press("enter").until(new_frame())
    });
    assert_eq!(term.screen().pixel(0, 39), None, "it did scroll");
    times_out(&mut term, "a new frame", |term| {
        term.resize(2, 24).until(new_frame())
    });
}

#[test]
fn a_colour_inside_an_open_frame_is_never_seen() {
    let mut term = kitty(
        r"RAW printf 'ready\033[?2026h'; show $red; key; show $blue; printf '\033[?2026l'; key",
    );
    term.wait_for("ready");
    term.never(pixel(0, 0, RED));
    times_out(&mut term, "is still open", |term| term.wait_for(frame()));
    term.press('x').until(pixel(0, 0, BLUE));

    let mut term = kitty(r"RAW printf ready; key; printf %s $(show $red; show $blue); key");
    term.wait_for("ready");
    term.never(pixel(0, 0, RED));
    fails_with("#ff0000", || term.press('x').until(pixel(0, 0, BLUE)));
}

#[test]
fn a_moving_image_settles_only_under_a_mask() {
    // Each frame is a colour that has not come before, so no two rests look alike.
    let mut term = kitty("n=1000; while :; do n=$((n % 9000 + 1001)); show $n; done");
    term.wait_for(frame());
    times_out(&mut term, "images keep changing", |term| term.settle());
    term.mask_region(Region::rect(0..2, 0..4));
    term.settle();
}

#[test]
fn the_mouse_counts_pixels_from_0_as_kitty_does() {
    let mut term = kitty(r"RAW printf '\033[?1000;1016hready'; head -c 22 > got");
    term.wait_for("ready");
    term.mouse(Mouse::click(Point::pixel(0, 123)));
    term.wait_exit();
    assert_eq!(term.sandbox().read("got"), "\x1b[<0;0;123M\x1b[<0;0;123m");
}
