//! What the page says of each kind of failure, in one browser.

use std::fs;

use serde_json::json;

use crate::browser::Page;
use crate::subjects::MARKUP;
use crate::support::*;

#[test]
fn the_page_explains_each_kind_of_failure() {
    let suite = Suite::new();
    let changed = suite.run("snapshots", &[("CHANGED", "1")]);
    let (twice, crashed) = (suite.run("fails_twice", &[]), suite.run("crashes", &[]));
    // As from CI, with no other file.
    let alone = suite.root().join("alone.html");
    fs::copy(changed.page(), &alone).unwrap();

    let mut page = Page::open(&alone);
    a_changed_snapshot_has_both_sides(&mut page, &changed);
    other_snapshots_follow_it(&mut page);
    page.go(&twice.page());
    a_timeout_comes_before_an_earlier_check(&mut page);
    a_wide_screen_can_be_read_at_any_width(&mut page);
    each_step_names_its_terminal(&mut page);
    logs_and_files_can_be_reached(&mut page, &twice);
    page.go(&crashed.page());
    a_crash_has_its_whole_report(&mut page, &crashed);
    #[cfg(target_os = "linux")]
    a_finding_has_its_shrunk_steps(&mut page, &suite);
    only_the_headline_decides_where_it_opens(&mut page, &suite);
    a_difference_that_no_cell_shows_is_put_in_words(&mut page, &suite);
}

fn a_changed_snapshot_has_both_sides(page: &mut Page, run: &Run) {
    assert_eq!(page.text("#headline"), "the snapshot \"plain\" has changed");
    assert!(
        page.text("#failure .stored")
            .contains("日 total 42paid </script>")
    );
    assert!(
        page.text("#failure .new")
            .contains("茶 total 47paid </script>")
    );
    for side in [
        "#failure .stored",
        "#failure .new",
        "#step .stored",
        "#step .new",
    ] {
        let marks = page.marks(&format!("{side} .changed"));
        assert_eq!(marks, json!([[0, 0, 2], [0, 10, 1]]), "{side}");
    }
    assert_eq!(page.text("#failure .new .quiet"), "3 cells differ");
    let tops = page.eval("['.stored', '.new'].map(it => $(it).offsetTop)");
    assert_eq!(tops[0], tops[1]);
    assert!(
        page.text("[aria-current].failed")
            .contains("snapshot \"plain\"")
    );
    assert!(page.text("#timeline button:not(.failed)").contains("wait"));

    let rerun = run.json()["rerun"].as_str().unwrap().to_owned();
    for (place, command) in [
        (".snapshot", format!("INSTA_UPDATE=always {rerun}")),
        ("#rerun", rerun),
    ] {
        page.click(&format!("{place} button"), "Copy");
        page.wait_for(&format!("$('{place} button').textContent == 'Copied'"));
        assert_eq!(page.pasted(), command);
    }
}

fn other_snapshots_follow_it(page: &mut Page) {
    let titles = [
        "\"styled\" has changed",
        "\"picture\" has changed",
        "\"unseen\" is new",
    ];
    assert_eq!(
        page.texts("#snapshots h2"),
        json!(titles.map(|it| format!("The snapshot {it}")))
    );
    let [styled, picture, unseen] = [1, 2, 3].map(|it| format!("#snapshots > :nth-child({it})"));
    // These two see the new colour too.
    for card in [&styled, &picture] {
        let marks = page.marks(&format!("{card} .new .changed"));
        assert_eq!(marks, json!([[0, 0, 2], [0, 10, 1], [1, 0, 4]]), "{card}");
    }
    let colors = format!(
        "[...document.querySelectorAll('{styled} .row:nth-child(2) :first-child')].map(it => it.style.color)"
    );
    assert_eq!(
        page.eval(&colors),
        json!(["rgb(0, 205, 0)", "rgb(205, 0, 0)"])
    );
    let is_red = format!(
        "Promise.all([...document.querySelectorAll('{picture} img')].map(async image => {{ await image.decode(); \
         const pen = new OffscreenCanvas(200, 60).getContext('2d'); pen.drawImage(image, 0, 0); \
         return pen.getImageData(0, 20, 40, 20).data.some((it, at) => at % 4 == 0 && it > 100) }}))"
    );
    assert_eq!(page.eval(&is_red), json!([false, true]));
    assert!(
        page.text(&format!("{unseen} .stored"))
            .contains("Nothing is stored")
    );
    assert!(page.text(&format!("{unseen} .new")).contains("total 47"));
    assert_eq!(page.eval("$('#logs').hidden && $('#crash').hidden"), true);
}

fn a_timeout_comes_before_an_earlier_check(page: &mut Page) {
    assert!(page.text("#headline").contains("for \"日本 balance 71\""));
    assert!(
        page.text("#details")
            .contains("nearest: \"日本 balance 17\" at row 2, column 170")
    );
    assert_eq!(page.marks("#failure .nearest"), json!([[2, 170, 15]]));
    assert_eq!(page.text("#source .here").trim(), "term.wait_for(text);");
    assert!(page.text("#timeline .failed").contains("the sum"));
    assert!(page.text("[aria-current]").contains("balance 71"));
}

fn a_wide_screen_can_be_read_at_any_width(page: &mut Page) {
    let font = |page: &mut Page| {
        let size = page.eval("parseFloat(getComputedStyle($('#failure .screen')).fontSize)");
        size.as_f64().unwrap()
    };
    for width in [1500, 900, 400] {
        page.set_width(width);
        page.eval("scrollTo(0, 0)");
        assert!(
            font(page) >= 10.0 && page.is_in_view("#failure .nearest"),
            "{width}"
        );
        let overflow =
            "document.documentElement.scrollWidth - document.documentElement.clientWidth";
        assert_eq!(page.eval(overflow), 0, "{width}");
        assert_eq!(page.is_in_view("#failure .row span"), width == 1500);
    }
    page.click("#larger", "");
    assert!(font(page) > 12.0 && page.is_in_view("#failure .nearest"));
    page.press("-");
    page.press("-");
    assert!(font(page) < 4.0 && page.is_in_view("#failure .row"));
    page.press("+");
    page.set_width(1300);
}

fn each_step_names_its_terminal(page: &mut Page) {
    let labels = page.texts("#timeline .label").to_string();
    for label in [
        r#"terminal 1wait \"balance"#,
        r#"terminal 2wait \"done"#,
        "terminal 1still",
    ] {
        assert!(labels.contains(label), "{labels}");
    }
    assert!(
        page.text("#programs")
            .contains(r"terminal 2: started echo 'it'\''s done'")
    );
}

fn logs_and_files_can_be_reached(page: &mut Page, run: &Run) {
    assert_eq!(
        page.texts("#logs h3"),
        json!(["logs/app.log", "logs/page.html"])
    );
    let (shown, whole) = (page.text("#logs pre"), run.read("logs/app.log"));
    assert!(shown.len() == 256 << 10 && whole.ends_with(&shown) && shown.contains(MARKUP));
    let left_out = format!("Its first {} bytes", whole.len() - shown.len());
    assert!(page.text("#logs .quiet").contains(&left_out));
    assert_eq!(page.eval("!!(window.hacked || $('img'))"), false);
    // A browser would run the other one.
    assert_eq!(page.texts("#logs a"), json!(["logs/app.log"]));

    let links =
        page.eval("[...document.querySelectorAll('#logs a, #files a')].map(it => it.pathname)");
    let links = links.as_array().unwrap();
    assert!(
        links.len() > 5
            && links
                .iter()
                .all(|it| fs::exists(it.as_str().unwrap()).unwrap())
    );
    page.load(|page| page.click("#files a", "report.txt"));
    assert_eq!(page.text("body"), run.read("report.txt"));
}

fn a_crash_has_its_whole_report(page: &mut Page, run: &Run) {
    assert!(!run.read("report.txt").contains("line 150,"));
    let report = page.text("#crash pre");
    assert_eq!(report.lines().count(), 302);
    assert!(report.contains("line 150,") && report.ends_with(&format!("ValueError: {MARKUP}")));
    assert!(!page.text("#details").contains("app.py"));
    assert_eq!(
        page.eval("!!(window.hacked || $('img') || $('.terminal'))"),
        false
    );
}

#[cfg(target_os = "linux")]
fn a_finding_has_its_shrunk_steps(page: &mut Page, suite: &Suite) {
    page.go(&suite.run("explores", &[]).page());
    let details = page.text("#details");
    assert!(details.contains("1 step, shrunk from"), "{details}");
    assert!(page.text("#crash").contains("KeyError: x"));
    assert_eq!(
        page.text("#timeline li:nth-last-child(2) .label"),
        "press x"
    );
    // It opens on what that key did.
    assert!(!page.text(".before").contains("KeyError") && page.text(".after").contains("KeyError"));
}

fn only_the_headline_decides_where_it_opens(page: &mut Page, suite: &Suite) {
    let events = [
        json!({"type": "step", "id": 0, "label": "a caught timeout"}),
        json!({"type": "step", "id": 1, "label": "a check", "end": 1}),
        json!({"type": "check", "name": "", "ok": false, "step": 1}),
        json!({"type": "step", "id": 2, "label": "a wait", "end": 2}),
    ];
    // The last is as release 0.1 wrote it.
    for (soft, label) in [
        (Some(true), "a check"),
        (Some(false), "Failed: why"),
        (None, "a check"),
    ] {
        let run = json!({"verdict": "failed", "failure": {"message": "why", "soft": soft}});
        page.go(&page_of(suite, &format!("{soft:?}"), run, &events));
        assert_eq!(page.text("[aria-current] .label"), label);
    }
}

fn a_difference_that_no_cell_shows_is_put_in_words(page: &mut Page, suite: &Suite) {
    let framed = |heading, version| format!("┌─ {heading} ───\n│ a\n└─ {version} ───");
    let long = |end| "line\n".repeat(3000) + end;
    let pairs = [
        (
            framed("9x1", "v1"),
            framed("8x1", "v1"),
            "the size was 9x1, and is 8x1",
        ),
        (
            framed("9x1, cursor 0:1", "v1"),
            framed("9x1, cursor hidden", "v1"),
            "the cursor was 0:1, and is hidden",
        ),
        (
            framed("9x1", "v0"),
            framed("9x1", "v1"),
            "the file has \"└─ v0 ───\" in place of \"└─ v1 ───\"",
        ),
        (long("old"), long("odd"), "1 cell differs"),
    ];
    let events = pairs
        .each_ref()
        .map(|(stored, new, _)| json!({"type": "snapshot", "stored": stored, "new": new}));
    page.go(&page_of(
        suite,
        "words",
        json!({"verdict": "failed"}),
        &events,
    ));
    assert_eq!(
        page.texts("#snapshots .new .quiet"),
        json!(pairs.map(|it| it.2))
    );
}

#[test]
fn a_snapshot_that_matches_is_not_in_the_trace_and_a_later_secret_is_in_neither_side() {
    let suite = Suite::new();
    let run = suite.run("snapshots", &[("TUI_TEST_RECORD", "1")]);
    assert!(
        run.passed && run.events("snapshot").is_empty(),
        "{}",
        run.printed
    );

    let run = suite.run("snapshots", &[("CHANGED", "1"), ("LATE_SECRET", "1")]);
    let plain = &run.events("snapshot")[0];
    assert!(plain["stored"].to_string().contains("••••• 42"), "{plain}");
    assert!(!run.read("events.jsonl").contains("total") && !run.folder.join("images").exists());
}
