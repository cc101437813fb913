//! Failure reports, word for word.

use tui_test::{Region, text};

use crate::support::*;

/// Without what varies: times, and this file's line numbers.
fn steady(report: &str) -> String {
    let words = report.split_inclusive([' ', ',', '\n']).map(|word| {
        let end = word.trim_end_matches([' ', ',', '\n']);
        let is_time = end
            .strip_suffix('s')
            .is_some_and(|it| it.trim_end_matches('m').parse::<f64>().is_ok());
        match end.split_once(".rs:") {
            Some((file, _)) => word.replace(end, &format!("{file}.rs:L:C")),
            None if is_time => word.replace(end, "TIME"),
            None => word.to_owned(),
        }
    });
    words.collect()
}

fn editor() -> tui_test::Terminal {
    let draw = r"RAW printf old; head -c1 >/dev/null; printf '\033[4;1H-- INSERT --\033[2;1H'; cat";
    let mut term = script(draw).size(30, 4).launch().unwrap();
    term.wait_for("old");
    term
}

#[test]
fn a_timeout() {
    let mut term = editor();
    term.press("o").until("INSERT");
    term.set_timeout(BRIEF);
    let report = failure(|| term.wait_for(text("INSRT").within(Region::last_rows(1))));
    insta::assert_snapshot!(steady(&report));
}

#[test]
fn a_refusal() {
    insta::assert_snapshot!(steady(&failure(|| editor().press("o").until("old"))));
}

#[test]
fn a_death() {
    let mut term = script(r"printf 'oops \033[1;1;1;1z'; exit 3")
        .size(30, 4)
        .launch()
        .unwrap();
    insta::assert_snapshot!(steady(&failure(|| term.wait_for("ready"))));
}
