use super::cast::cast;
use super::events::Events;
use super::run::RunFile;
use super::timeline::Timeline;
use crate::emulator::Emulator;
use crate::screen::Theme;
use crate::screen::parse::{from_plain_text, from_snapshot};
use crate::screen::render::{snapshot_styled, snapshot_text};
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

#[test]
fn a_step_that_moves_the_clock_ends_on_its_own_screen() {
    let after = |step: &str| {
        let screen = |time| format!(r#"{{"type":"screen","time":{time},"cols":2,"rows":2}}"#);
        let step = format!(r#"{{"type":"step","time":5,"sent":6,"end":15,{step}}}"#);
        let folder = tempfile::tempdir().unwrap();
        let lines = [screen(0), screen(10), screen(20), step].join("\n");
        std::fs::write(folder.path().join("events.jsonl"), lines).unwrap();
        let events = Events::read(folder.path()).unwrap();
        Timeline::new(&RunFile::new("", "", 0), &events).chapters[0].after
    };
    assert_eq!(after(r#""moves_clock":true"#), Some(1));
    assert_eq!(after(r#""label":"advance 1s""#), Some(2));
}

#[test]
fn a_snapshot_comes_back_as_a_screen_and_a_damaged_one_does_no_harm() {
    let pieces = "a|b c|日|e\u{301}|│|\"|\r\n|\x1b[H|\x1b[2;9H|\x1b[K|\x1b[m|\x1b[1;3;91m|\x1b[7;44m|\
                  \x1b[2;9;5m|\x1b[4:3;58;5;200m|\x1b[38;2;1;2;3m|\x1b[?25l|\x1b[?25h";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let (mut random, mut emulator) = (fastrand::Rng::with_seed(6), Emulator::new(12, 4));
    for _ in 0..300 {
        (0..5).for_each(|_| emulator.feed(random.choice(&pieces).unwrap().as_bytes()));
        for render in [snapshot_text, snapshot_styled] {
            let text = render(&emulator.screen());
            assert_eq!(render(&from_snapshot(&text, None).unwrap()), text);

            let mut chars: Vec<char> = text.chars().collect();
            let at = random.usize(..chars.len());
            chars[at] = random
                .choice("\n\t90-日\u{301}".chars().collect::<Vec<_>>())
                .unwrap();
            let damaged = String::from_iter(chars);
            snapshot_styled(
                &from_snapshot(&damaged, None).unwrap_or_else(|| from_plain_text(&damaged)),
            );
        }
    }
}

#[test]
fn a_snapshot_has_its_emoji_in_the_columns_that_they_had() {
    for mode in ["", "\x1b[?2027h"] {
        for emoji in ["❤️", "👍🏽", "👩‍👩‍👦", "🇩🇪🇫🇷", "🏳️‍🌈", "☝🏽", "1️⃣", "क्षि"]
        {
            let mut emulator = Emulator::new(12, 2);
            emulator.feed(format!("{mode}{emoji}\x1b[31mred\x1b[1;12H|").as_bytes());
            let (live, case) = (emulator.screen(), format!("{mode:?} {emoji}"));
            let text = snapshot_styled(&live);
            let read = from_snapshot(&text, Some(&live)).unwrap();
            assert_eq!(snapshot_styled(&read), text, "{case}");
            assert_eq!(read.cell(0, 11).unwrap().text(), "|", "{case}");
        }
    }
}

#[test]
fn a_snapshot_is_shown_in_the_theme_of_its_terminal() {
    let screens = [
        r#"{"type":"screen","time":0,"terminal":0,"cols":2,"rows":2,"light":true}"#,
        r#"{"type":"screen","time":1,"terminal":1,"cols":2,"rows":2}"#,
    ];
    let text = r#""┌─ 2x1 ───\n│ a\n└─ v1 ───""#;
    let snapshots = [0, 1].map(|terminal| {
        format!(
            r#"{{"type":"snapshot","time":2,"terminal":{terminal},"stored":{text},"new":{text}}}"#
        )
    });
    let folder = tempfile::tempdir().unwrap();
    let lines = [screens.join("\n"), snapshots.join("\n")].join("\n");
    std::fs::write(folder.path().join("events.jsonl"), lines).unwrap();
    let events = Events::read(folder.path()).unwrap();
    let sides = events.mismatches.iter().flat_map(|it| &it.screens);
    let themes = Vec::from_iter(sides.flatten().map(|it| it.theme()));
    assert_eq!(
        themes,
        [Theme::Light, Theme::Light, Theme::Dark, Theme::Dark]
    );
}
