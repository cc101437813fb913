use crate::input::{Gesture, HeldButton, Mouse, Point};
use crate::screen::MouseEncoding::{Legacy, Sgr, SgrPixels, Urxvt, Utf8};
use crate::screen::MouseMode::{Drag, Motion, Off, Press, X10};
use crate::screen::{Modes, MouseEncoding, MouseMode};

const A: Point = Point::cell(3, 4);
const B: Point = Point::cell(5, 9);

/// The reports of the actions in turn without their `ESC [`, or the error.
fn sent(mouse: MouseMode, mouse_encoding: MouseEncoding, actions: &[Mouse]) -> String {
    let modes = Modes {
        mouse,
        mouse_encoding,
        ..Modes::default()
    };
    let (mut held, mut all) = (HeldButton::default(), Vec::new());
    for action in actions {
        match Gesture::of(action.clone()).encode(modes, (300, 30), (10, 20), &mut held) {
            Ok(reports) => all.extend(reports),
            Err(error) => return error.to_string(),
        }
    }
    let shown = |r: &Vec<u8>| r.strip_prefix(b"\x1b[").unwrap().escape_ascii().to_string();
    all.iter().map(shown).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_encoding() {
    let click = [Mouse::click(Point::cell(3, 200)).right()];
    assert_eq!(sent(Press, Legacy, &click), r#"M\"\xe9$ M#\xe9$"#);
    assert_eq!(sent(Press, Utf8, &click), r#"M\"\xc3\xa9$ M#\xc3\xa9$"#);
    assert_eq!(sent(Press, Urxvt, &click), "34;201;4M 35;201;4M");
    assert_eq!(sent(Press, Sgr, &click), "<2;201;4M <2;201;4m");
    assert_eq!(sent(Press, SgrPixels, &click), "<2;2006;71M <2;2006;71m");
    let pixel = [Mouse::press(Point::pixel(19, 20))];
    assert_eq!(sent(Press, SgrPixels, &pixel), "<0;20;21M");
    assert_eq!(sent(Press, Sgr, &pixel), "<0;2;2M");
}

#[test]
fn each_mode_reports_its_own_events() {
    let drag = [Mouse::drag(A, B)];
    assert_eq!(sent(X10, Sgr, &drag), "<0;5;4M");
    assert_eq!(sent(Press, Sgr, &drag), "<0;5;4M <0;10;6m");
    assert_eq!(sent(Drag, Sgr, &drag), "<0;5;4M <32;10;6M <0;10;6m");
    let twice = [Mouse::double_click(A)];
    assert_eq!(sent(Press, Sgr, &twice), "<0;5;4M <0;5;4m <0;5;4M <0;5;4m");
    let wheel = [
        Mouse::wheel_up(A).ctrl(),
        Mouse::wheel_down(A).alt(),
        Mouse::wheel_left(A).shift(),
        Mouse::wheel_right(A),
    ];
    let expected = "<80;5;4M <73;5;4M <70;5;4M <67;5;4M";
    assert_eq!(sent(Press, Sgr, &wheel), expected);
}

#[test]
fn a_pressed_button_is_held_until_it_is_released() {
    let steps = [
        Mouse::press(A).middle(),
        Mouse::move_to(B),
        Mouse::release(B),
        Mouse::move_to(A),
    ];
    let expected = "<1;5;4M <33;10;6M <1;10;6m <35;5;4M";
    assert_eq!(sent(Motion, Sgr, &steps), expected);
    assert_eq!(
        sent(Drag, Sgr, &steps),
        "cannot move to row 3, column 4: \
         the program tracks only motion while a button is held (mode 1002)"
    );
}

#[test]
fn what_the_program_would_not_get_is_an_error() {
    assert_eq!(
        sent(Off, Sgr, &[Mouse::click(A)]),
        "cannot click row 3, column 4: the program has not turned on mouse tracking"
    );
    let press = |row, col| Mouse::press(Point::cell(row, col));
    for (mode, action, reason) in [
        (X10, Mouse::click(A).ctrl(), "without modifiers (mode 9)"),
        (X10, Mouse::release(A), "(mode 9)"),
        (Press, Mouse::move_to(A), "(mode 1000)"),
        (Press, Mouse::wheel_up(A).right(), "has a button"),
        (Press, press(30, 0), "outside the 300x30 screen"),
        (Press, Mouse::press(Point::pixel(u32::MAX, 0)), "3000x600"),
        (Press, press(0, 223), "ends at row and column 222"),
    ] {
        let error = sent(mode, Legacy, &[action]);
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(sent(Press, Legacy, &[press(0, 222)]), r"M \xff!");
}
