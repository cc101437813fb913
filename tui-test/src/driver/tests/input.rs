use super::*;

fn received(rig: &Rig) -> Vec<(u128, String)> {
    let fake = rig.script.fake();
    fake.received
        .iter()
        .map(|(at, text)| (at.as_millis(), text.clone()))
        .collect()
}

/// It draws its menu, and begins to read, after a sleep.
fn late_start(fake: &mut Fake) {
    fake.listens = false;
    fake.after(2000, |it| {
        it.print("menu");
        it.listens = true;
    });
}

#[test]
fn each_key_is_a_read_of_its_own() {
    let mut rig = rig(ready, |_| {});
    rig.keys("ab<up>");
    assert_eq!(
        received(&rig),
        ["a", "b", "\x1b[A"].map(|it| (0, it.into()))
    );
}

#[test]
fn a_key_that_could_continue_an_esc_is_held_back() {
    let mut silent = rig(ready, |_| {});
    silent.keys("<esc>x");
    assert_eq!(received(&silent)[1].0, 150);
    let mut reacting = rig(ready, |it| it.print("."));
    reacting.keys("<esc>x<esc>O");
    assert_eq!([1, 3].map(|at| received(&reacting)[at].0), [0, 150]);
}

#[test]
fn a_key_waits_for_a_reader_and_ctrl_c_does_not() {
    let mut late = rig(late_start, |_| {});
    fails(
        late.keys("j").until("menu"),
        ErrorKind::Refused,
        "already there",
    );
    assert_eq!(
        rig(late_start, |_| {}).time(|it| _ = it.keys("<ctrl+c>")),
        0
    );
}

#[test]
fn a_program_that_never_reads_has_hung() {
    let mut rig = rig(ready, |it| it.listens = false);
    rig.keys("a").end().unwrap();
    fails(rig.keys("b").end(), ErrorKind::Timeout, "has hung");
    fails(
        rig.try_keys("c"),
        ErrorKind::Timeout,
        "to read its input, while the keys c",
    );
}

#[test]
fn a_query_is_answered_once_the_program_is_idle_or_has_worked_on() {
    let answered_at = |busy| {
        let ask = |fake: &mut Fake| {
            fake.print("\x1b[5n");
            fake.busy_until = Duration::from_millis(busy);
        };
        let mut rig = rig(ask, |it| it.print("answered"));
        rig.wait("answered").unwrap();
        received(&rig)[0].0
    };
    assert_eq!(answered_at(0), 0);
    assert!((10..15).contains(&answered_at(10)));
    assert!((30..40).contains(&answered_at(60_000)));
}
