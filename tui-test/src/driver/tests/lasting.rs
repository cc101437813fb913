use super::*;
use crate::condition::gone;

const SECOND: Duration = Duration::from_secs(1);

impl Rig {
    fn holds_for(&mut self, condition: impl Into<Condition>, time: Duration) -> Result<()> {
        let deadline = self.deadline();
        self.driver
            .waiter(deadline)
            .holds_for(&condition.into(), time)
    }
}

fn toast(millis: u64) -> Rig {
    let mut rig = rig(ready, move |it| {
        it.print("Saved");
        it.after(millis, |it| it.print("\r\x1b[K"));
    });
    rig.keys("s").until("Saved").unwrap();
    rig
}

#[test]
fn it_takes_the_whole_time_and_fails_at_the_first_screen_without() {
    assert_eq!(
        toast(1001).time(|it| it.holds_for("Saved", SECOND).unwrap()),
        1000
    );
    fails(
        toast(900).holds_for("Saved", SECOND),
        ErrorKind::Forbidden,
        "ended after 900ms",
    );
    fails(
        toast(2000).holds_for("Sent", SECOND),
        ErrorKind::Forbidden,
        "not so at the start",
    );
}

#[test]
fn a_blink_breaks_it_and_a_redraw_does_not() {
    let redraws = |gap| {
        rig(
            move |it| {
                it.print("Saved");
                it.every(100, move |it| match gap {
                    0 => it.print(&format!("{CLEAR}Saved")),
                    _ => {
                        it.print(CLEAR);
                        it.after(gap, |it| it.print("Saved"));
                    }
                });
            },
            |_| {},
        )
    };
    redraws(0).holds_for("Saved", SECOND).unwrap();
    fails(
        redraws(20).holds_for("Saved", SECOND),
        ErrorKind::Forbidden,
        "ended after 100ms",
    );
}

#[test]
fn text_that_is_erased_at_once_was_not_gone() {
    let flashes = |word: &'static str| {
        rig(
            move |it| it.after(300, move |it| it.print(&format!("{word}\r\x1b[K"))),
            |_| {},
        )
    };
    flashes("Fine").holds_for(gone("Error"), SECOND).unwrap();
    let mut broken = flashes("Error");
    fails(
        broken.holds_for(gone("Error"), SECOND),
        ErrorKind::Forbidden,
        "then erased",
    );
    broken.end().unwrap();
}

#[test]
fn keys_come_at_the_pace_that_is_asked_for() {
    let mut rig = rig(|it| it.print("\x1b[>3uready"), |_| {});
    let (deadline, up) = (rig.deadline(), crate::Key::UP);
    rig.driver.input.gap = Duration::from_millis(40);
    rig.driver
        .sender(String::new(), deadline)
        .keys(&[up; 2], false)
        .unwrap();
    rig.driver.input.gap = Duration::ZERO;
    rig.driver
        .sender(String::new(), deadline)
        .hold(up, 3)
        .unwrap();
    rig.look();
    let fake = rig.script.fake();
    let got = fake.received.iter().map(|(at, it)| {
        (
            (*at - fake.received[0].0).as_millis(),
            it.replace('\x1b', ""),
        )
    });
    let wanted = [
        (0, "[A[1;1:3A"),
        (40, "[A[1;1:3A"),
        (40, "[A"),
        (73, "[1;1:2A"),
        (106, "[1;1:2A"),
        (139, "[1;1:3A"),
    ];
    assert_eq!(
        Vec::from_iter(got),
        wanted.map(|(at, it)| (at, it.to_owned()))
    );
}

#[test]
fn the_last_screen_of_a_program_that_has_failed_is_not_enough() {
    let exits_with = |code: i32| {
        let status = std::os::unix::process::ExitStatusExt::from_raw(code << 8);
        let mut rig = rig(ready, move |it| {
            it.after(200, move |it| it.exit = Some(status))
        });
        rig.keys("s");
        rig.holds_for("ready", SECOND)
    };
    exits_with(0).unwrap();
    fails(
        exits_with(1),
        ErrorKind::Crashed,
        "status 1 while we watched",
    );
}
