use std::fs;
use std::panic::Location;
use std::time::{Duration, Instant};

use super::*;

fn screen(text: &str) -> Screen {
    Screen::from_text(12, 3, text)
}

fn secrets(text: &str) -> Secrets {
    Secrets::default().with(text).unwrap()
}

#[test]
fn a_secret_is_hidden_in_pieces_and_other_text_is_not() {
    let hidden = |secret, text| secrets(secret).text(text);
    assert_eq!(hidden("hunter2", "a hunter2 b"), "a ••••••• b");
    assert_eq!(hidden("hunter2", "f(\"hunt…"), "f(\"••••…");
    assert_eq!(hidden("hunter2", "│ hu │\n│ nter2 │"), "│ •• │\n│ ••••• │");
    assert_eq!(hidden("hunter2", "hun, ter"), "hun, ter");
    assert_eq!(hidden("42", "4 and 142"), "4 and 1••");
    assert_eq!(hidden("a\\b", r#""a\\b""#), "\"••••\"");
    assert_eq!(hidden(" ", "a b"), "a b");
    let wide = secrets("日本語です").screen(&screen("12345678日本語です!"));
    assert_eq!(wide.text(), "12345678• •\n• • • !");
}

#[test]
fn short_pieces_are_hidden_only_where_the_typing_drew_them() {
    let mut terminal = TraceWriter::new(Trace::new(), &[], &screen(""), None);
    terminal.expect_secret("hunter2");
    terminal.sending(&screen("2 h:"));
    let shown = |terminal: &mut TraceWriter, text| {
        terminal.screen(&screen(text));
        terminal.hide(&screen(text)).text()
    };
    assert_eq!(shown(&mut terminal, "2 h:h"), "2 h:•");
    // A field that shows only the latest key.
    assert_eq!(shown(&mut terminal, "2 h:**n\nthen"), "2 h:**•\nthen");
    terminal.sending(&screen("2 h:**n\nthen"));
    assert_eq!(shown(&mut terminal, "2 h:**n\n2 new"), "2 h:**•\n2 new");
}

#[test]
fn a_flood_of_screens_is_thinned_and_bounded_and_spares_the_pinned() {
    let (mut log, start) = (Log::new(), Instant::now());
    let terminal = log.open(Vec::new(), &screen("at a step"), None);
    let texts = |log: &Log| -> Vec<String> {
        let text = |entry: log::Entry| match entry.event {
            Event::Screen(screen) => Some(screen.row(0)),
            _ => None,
        };
        log.entries_after(0).into_iter().filter_map(text).collect()
    };
    for tick in 1..=1000 {
        let at = start + Duration::from_millis(tick);
        log.draw(terminal, screen(&tick.to_string()), at, None);
    }
    assert!((20..40).contains(&texts(&log).len()), "{:?}", texts(&log));
    assert_eq!(log.losses().count(), 0);

    for second in 2..20 {
        let large = Screen::from_text(1000, 40, &"x".repeat(40_000));
        log.draw(terminal, large, start + Duration::from_secs(second), None);
    }
    assert!(texts(&log).len() < 12);
    assert_eq!(texts(&log)[0], "at a step");
}

/// The first word of each screen that is kept of a flood of `frames`, in which frame 20 stays up.
fn kept_of_a_flood(mut log: Log, frames: u64) -> Vec<u64> {
    let (terminal, start) = (log.open(Vec::new(), &screen(""), None), Instant::now());
    for frame in 0..frames {
        let full = Screen::from_text(100, 30, &format!("{frame} {}", "x".repeat(2900)));
        let at = Duration::from_millis(40 * frame + if frame > 20 { 10_000 } else { 0 });
        log.draw(terminal, full, start + at, None);
    }
    let number = |entry: log::Entry| match entry.event {
        Event::Screen(screen) => screen.row(0).split(' ').next()?.parse().ok(),
        _ => None,
    };
    let entries = log.entries_after(0).into_iter();
    entries.filter_map(number).collect()
}

#[test]
fn a_long_flood_keeps_no_more_than_a_short_one_unless_it_is_recorded() {
    let (short, long) = (
        kept_of_a_flood(Log::new(), 30),
        kept_of_a_flood(Log::new(), 300),
    );
    assert_eq!(short.len(), long.len());
    assert!(long.contains(&20), "{long:?}");
    assert!(long.windows(2).all(|it| it[1] - it[0] < 100), "{long:?}");
    assert_eq!(long.last(), Some(&298));

    let mut recorded = Log::new();
    recorded.keep_more();
    assert!(kept_of_a_flood(recorded, 300).len() > 290);
}

#[test]
fn the_oldest_screens_go_when_many_steps_outgrow_the_limit() {
    let mut log = Log::new();
    let terminal = log.open(Vec::new(), &screen(""), None);
    for _ in 0..20 {
        assert_eq!(log.losses().count(), 0);
        log.draw(terminal, screen("small"), Instant::now(), None);
        log.pin(terminal);
    }
    for _ in 0..20 {
        let large = Screen::from_text(1000, 40, &"x".repeat(40_000));
        log.draw(terminal, large, Instant::now(), None);
        log.pin(terminal);
    }
    assert_eq!(log.losses().next().unwrap().0, "screens");
}

#[test]
fn only_the_latest_steps_are_kept() {
    let trace = Trace::new();
    let mut terminal = TraceWriter::new(trace.clone(), &[], &screen(""), None);
    for step in 0..10_002 {
        terminal.begin_step(step.to_string(), Location::caller(), false);
        terminal.end_step();
    }
    assert!(trace.listing().starts_with("(2 earlier steps dropped)\n"));
    assert!(trace.summary(&[]).starts_with("(9990 earlier), 9990, "));
}

#[test]
fn a_streamed_file_is_rewritten_for_a_new_secret_and_when_it_grows() {
    let (folder, trace) = (tempfile::tempdir().unwrap(), Trace::new());
    let terminal = TraceWriter::new(trace.clone(), &["hunter2".into()], &screen(""), None);
    let mut writer = trace.writer(folder.path());
    let written = |writer: &mut stream::Writer| {
        writer.write().unwrap();
        fs::read_to_string(folder.path().join(EVENTS)).unwrap()
    };
    assert!(written(&mut writer).contains("hunter2"));

    for _ in 0..3 {
        (0..10).for_each(|_| terminal.output(&[b'x'; 100_000]));
        written(&mut writer);
    }
    assert!(written(&mut writer).len() > 3_000_000);
    writer.appended = stream::MAX_APPENDED;
    assert!(written(&mut writer).len() < 1_100_000);

    trace.add_secret("hunter2");
    let text = written(&mut writer);
    assert!(text.contains("•••••••") && !text.contains("hunter2"));
}
