//! A secret is in nothing that a run prints or writes.

use std::fs;
use std::path::Path;

use crate::subjects::SECRET;
use crate::support::*;

/// The names of the places that have a piece of the secret.
fn leaks(run: &Run, more: &[(&str, String)]) -> Vec<String> {
    let mut texts = vec![("printed".to_owned(), run.printed.clone())];
    texts.push(("rows".into(), run.rows().concat()));
    texts.extend(more.iter().map(|(name, it)| (name.to_string(), it.clone())));
    for path in files(&run.folder) {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        // Pictures are made from the rows. The page holds the video, in base64 that may spell anything.
        let text = fs::read_to_string(&path).unwrap_or_default();
        let words = text.split('"').filter(|word| !word.starts_with("AAAA"));
        texts.push((name, words.collect()));
    }
    let pieces = ["Zq7", "xK9", "K9w", "Vj4"];
    assert!(pieces.iter().all(|piece| SECRET.contains(piece)));
    // The cast draws each key in its own colour, so only its labels would show here.
    texts.retain(|(_, text)| pieces.iter().any(|piece| text.contains(piece)));
    texts.into_iter().map(|(name, _)| name).collect()
}

fn log_in(variables: &[(&str, &str)]) -> (Run, Vec<String>) {
    let suite = Suite::new();
    let run = suite.run(
        "types_a_secret",
        &[variables, &[("INSTA_UPDATE", "new")]].concat(),
    );
    let snapshots = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recording/snapshots");
    let pending = snapshots.join("recording__subjects__types_a_secret@40x6__failure.snap.new");
    let snapshot = fs::read_to_string(&pending).expect(&run.printed);
    fs::remove_file(pending).unwrap();
    let _ = fs::remove_dir(snapshots);
    assert!(snapshot.contains("welcome"), "{}", run.printed);

    let mut leaks = leaks(&run, &[("snapshot", snapshot)]);
    if run.rows().iter().any(|row| row.starts_with("login: Z")) {
        leaks.push("the first key".into());
    }
    if run.all("input", "text").to_string().contains('Z') {
        leaks.push("input".into());
    }
    (run, leaks)
}

#[test]
fn a_typed_secret_is_nowhere_and_plain_text_is_everywhere() {
    let (run, leaks) = log_in(&[]);
    assert_eq!(leaks, [""; 0]);
    assert!(
        run.printed.contains("│ login: ••••••••••••\n"),
        "{}",
        run.printed
    );

    let everywhere = "printed, rows, snapshot, events.jsonl, log, replay.cast, report.txt, run.json, \
                      screen.txt, steps.txt, summary.html, the first key, input";
    assert_eq!(log_in(&[("PLAINLY", "1")]).1.join(", "), everywhere);
}

#[test]
fn a_declared_secret_is_hidden_before_it_is_typed() {
    let suite = Suite::new();
    let run = suite.run("fails_before_typing", &[]);
    assert!(run.printed.contains("in: log_in(\"•••"), "{}", run.printed);
    assert_eq!(leaks(&run, &[]), [""; 0]);
}
