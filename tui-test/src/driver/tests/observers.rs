use super::waits::shell;
use super::*;
use crate::condition::{any, regex, text};
use crate::driver::observer::Frame;
use crate::driver::{Event, Needs, Observer};

#[test]
fn never_sees_erased_text_by_any_pattern() {
    let conditions = [
        regex(r"Err\w+ \d"),
        text("ERROR 7").ignore_case(),
        any(["Fatal", "Error"]),
        text("Error").whole_word(),
    ];
    for never in conditions {
        let after = |printed: &'static str| {
            let mut rig = rig(ready, move |it| it.print(&format!("{printed}\r\x1b[Kfine")));
            rig.driver.add_never(never.clone()).unwrap();
            rig.keys("x").until("fine")
        };
        fails(after("Error 7"), ErrorKind::Forbidden, "after the keys x");
        after("Err or 7").unwrap();
    }
}

#[test]
fn never_passes_over_our_own_command_and_not_its_output() {
    let answered_by = |answer| {
        let mut rig = shell("$ ", answer);
        rig.driver.add_never(text("error")).unwrap();
        rig.keys("grep error<enter>").end()
    };
    answered_by("nothing").unwrap();
    fails(answered_by("error"), ErrorKind::Forbidden, "row 1");
}

struct Frames(Arc<Mutex<Vec<(String, Frame)>>>);

impl Observer for Frames {
    fn observe(&mut self, event: &Event<'_>) -> Result<()> {
        if let Event::Screen(screen, frame @ (Frame::Fleeting | Frame::Whole)) = event {
            self.0.lock().unwrap().push((screen.text(), *frame));
        }
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs {
            frames: true,
            ..Needs::default()
        }
    }
}

#[test]
fn an_observer_that_asks_sees_each_screen_before_it_is_erased() {
    let (mut rig, seen) = (
        rig(|it| it.print("one\x1b[2J\rtwo"), |_| {}),
        Arc::default(),
    );
    (rig.driver.program)
        .set_observer(Some(Box::new(Frames(Arc::clone(&seen)))))
        .unwrap();
    rig.look();
    assert_eq!(
        *seen.lock().unwrap(),
        [
            ("one".into(), Frame::Fleeting),
            ("two".into(), Frame::Whole)
        ]
    );
}
