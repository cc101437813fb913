use super::*;
use crate::condition::{Mask, changes, gone, regex, text};
use crate::screen::Region;

const MANY_LINES: &str = "\n1\n2\n3\n4\n5\n6\n7\n8\n";

#[test]
fn a_wait_ends_at_its_deadline_and_one_of_no_time_expects() {
    let mut rig = rig(ready, |_| {});
    assert_eq!(
        rig.time(|it| fails(it.wait("other"), ErrorKind::Timeout, "waited 25s for")),
        25_000
    );
    let now = rig.driver.program.clock.deadline_in(Duration::ZERO);
    fails(
        rig.driver.waiter(now).wait_for(&text("other")),
        ErrorKind::Timeout,
        "expected \"other\"",
    );
}

#[test]
fn absence_in_the_middle_of_a_frame_is_not_absence() {
    let drawing = |last_line: &'static str| {
        let frame = move |fake: &mut Fake| {
            fake.print(&format!("{CLEAR}top\n"));
            fake.after(50, move |it| it.print(last_line));
        };
        rig(|it| it.every(200, frame), |_| {})
    };
    let mut open = drawing("DIALOG");
    open.wait("DIALOG").unwrap();
    fails(open.wait(gone("DIALOG")), ErrorKind::Timeout, "to be gone");
    let mut closed = drawing("other");
    closed.wait("other").unwrap();
    closed.wait(gone("DIALOG")).unwrap();
}

#[test]
fn a_program_that_is_never_idle_is_judged_on_the_frames_that_it_ends() {
    let drawing = |last_line: &'static str| {
        let start = move |fake: &mut Fake| {
            fake.busy_until = Duration::MAX;
            // Every read ends in the middle of a frame.
            fake.every(5, move |it| it.print(&format!("{last_line}{CLEAR}top\n")));
        };
        let mut rig = rig(start, |_| {});
        rig.wait("top").unwrap();
        rig
    };
    fails(
        drawing("DIALOG").wait(gone("DIALOG")),
        ErrorKind::Timeout,
        "to be gone",
    );
    drawing("other").wait(gone("DIALOG")).unwrap();
}

#[test]
fn text_that_has_scrolled_off_counts_if_it_came_after_the_input() {
    let mut rig = rig(ready, |it| it.print(&format!("one\ntwo{MANY_LINES}")));
    rig.wait("ready").unwrap();
    rig.keys("x").until(regex("^tw.$")).unwrap();
    rig.wait("one").unwrap();
    fails(rig.wait("ready"), ErrorKind::Timeout, "ready");
}

#[test]
fn a_masked_cell_is_no_change() {
    let mut rig = rig(ready, |it| it.print("12:00"));
    rig.driver.program.masks.push(Mask::Region(Region::row(1)));
    fails(
        rig.keys("x").until(changes(Region::all())),
        ErrorKind::Timeout,
        "only masked cells",
    );
    rig.driver.program.masks.clear();
    rig.keys("x").until(changes(Region::all())).unwrap();
}

/// A shell, which draws what it is sent and answers each line.
pub(super) fn shell(prompt: &'static str, answer: &'static str) -> Rig {
    let mut rig = rig(
        |it| it.print(prompt),
        move |it| {
            it.print(
                &it.received
                    .last()
                    .unwrap()
                    .1
                    .replace(['\r', '\n'], &format!("\n{answer}\n{prompt}")),
            )
        },
    );
    rig.wait(prompt).unwrap();
    rig
}

#[test]
fn a_command_is_not_output_however_it_was_sent() {
    for prompt in ["$ ", "> ", "❯ "] {
        for way in 0..3 {
            let mut rig = shell(prompt, "done");
            let deadline = rig.deadline();
            let mut sender = rig.driver.sender("sending".into(), deadline);
            match way {
                0 => sender.keys(&parse_keys("say hello<enter>"), false),
                1 => sender.paste("say hello\n"),
                _ => sender.bytes(b"say hello\n"),
            }
            .unwrap();
            rig.wait("done").unwrap();
            fails(rig.wait("hello"), ErrorKind::Timeout, "own typing");
        }
    }
}
