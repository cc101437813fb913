use super::cast::cast;
use super::events::Events;
use super::run::RunFile;
use super::timeline::Timeline;
use crate::emulator::Emulator;
use crate::screen::render::snapshot_styled;
use crate::trace::{Trace, TraceWriter};

#[test]
fn random_screens_come_back_from_the_file_and_from_the_cast() {
    let pieces = "a|b c|日|e\u{301}|─|\r\n|\x1b[H|\x1b[2;9H|\x1b[K|\x1b[m|\x1b[1;3;31m|\x1b[7;44m|\
                  \x1b[2;9;4m|\x1b[38;2;1;2;3m|\x1b[?25l|\x1b[?25h|\x1b]2;t\x07";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let (mut random, mut emulator) = (fastrand::Rng::with_seed(5), Emulator::new(12, 4));
    let (folder, trace) = (tempfile::tempdir().unwrap(), Trace::new());
    let mut terminal = TraceWriter::new(trace.clone(), &[], &emulator.screen(), None);
    let mut wanted = vec![snapshot_styled(&emulator.screen())];
    for _ in 0..200 {
        (0..5).for_each(|_| emulator.feed(random.choice(&pieces).unwrap().as_bytes()));
        terminal.screen(&emulator.screen());
        terminal.end_step();
        wanted.push(snapshot_styled(&emulator.screen()));
    }
    wanted.dedup();
    trace.save(folder.path()).unwrap();
    let events = Events::read(folder.path()).unwrap();
    let mut read: Vec<_> = events
        .screens
        .iter()
        .map(|it| snapshot_styled(&it.screen))
        .collect();
    read.dedup();
    assert_eq!(read, wanted);

    let mut player = Emulator::new(12, 4);
    let cast = cast(&RunFile::new("", "", 0), &events);
    let played = cast.lines().skip(1).map(|line| {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        player.feed(line[2].as_str().unwrap().as_bytes());
        snapshot_styled(&player.screen())
    });
    let mut played: Vec<_> = played.collect();
    played.dedup();
    assert_eq!(played, wanted);
}

#[test]
fn an_inputs_result_is_the_screen_that_the_next_step_found() {
    let screen = |time| format!(r#"{{"type":"screen","time":{time},"cols":2,"rows":2}}"#);
    let steps = [
        r#"{"type":"step","id":0,"time":5,"sent":6,"end":7}"#,
        r#"{"type":"step","id":1,"time":8,"sent":15,"end":16}"#,
        r#"{"type":"step","id":2,"time":25,"wait":true,"end":35}"#,
    ];
    let lines = [0, 10, 20, 30, 40].map(screen).join("\n") + "\n" + &steps.join("\n");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("events.jsonl"), lines).unwrap();
    let events = Events::read(folder.path()).unwrap();
    let timeline = Timeline::new(&RunFile::new("", "", 0), &events);
    let pairs = timeline
        .chapters
        .iter()
        .map(|it| it.before.zip(it.after).unwrap());
    assert_eq!(pairs.collect::<Vec<_>>(), [(0, 1), (1, 3), (1, 3), (3, 4)]);
}
