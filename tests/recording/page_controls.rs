//! Getting about on the page, in one browser.

use serde_json::json;

use crate::browser::Page;
use crate::support::*;

#[test]
fn the_pages_controls_and_links_work() {
    let (file, suite) = (tour().page(), Suite::new());
    let mut page = Page::open(&file);
    page.set_width(900);
    the_video_plays_in_view(&mut page);
    a_click_is_marked_and_marks_can_be_hidden(&mut page);
    a_checks_link_works_every_time(&mut page);
    the_address_keeps_the_step_and_the_theme(&mut page);
    the_index_is_a_click_away(&mut page, &suite);
    the_median_of_an_even_count_is_between_two_times(&mut page, &suite);
}

fn the_video_plays_in_view(page: &mut Page) {
    page.eval("scrollTo(0, 1e6)");
    assert!(!page.is_in_view("#player") && page.eval("video.paused") == true);
    page.press("v");
    assert!(page.is_in_view("#video"));
    // The timeline follows it.
    page.wait_for("video.played.length && shown.chapter > 0");
    page.click("#switch", "Video");
    assert_eq!(
        page.eval("[video.paused, video.hidden]"),
        json!([true, true])
    );
    assert_eq!(page.text("#play"), "Play");
}

fn a_click_is_marked_and_marks_can_be_hidden(page: &mut Page) {
    page.click("#timeline button", "Add one");
    assert_eq!(page.marks(".click"), json!([]));
    for step in ["Save it", "until \"Saved\""] {
        page.click("#timeline button", step);
        // In the replay, before and after, on "[Save]".
        assert_eq!(
            page.marks(".click"),
            json!([[2, 2, 1], [2, 2, 1], [2, 2, 1]])
        );
        assert!(
            page.text("#step-facts")
                .contains("mouse at row 2, column 2")
        );
    }
    for (marks, key) in [
        (json!([[3, 0, 5]]), "m"),
        (json!([]), "m"),
        (json!([[3, 0, 5]]), "x"),
    ] {
        assert_eq!(page.marks(".after .changed"), marks);
        page.press(key);
    }
    page.click("#marks", "");
    assert_eq!(page.marks(".changed, .click"), json!([]));
}

fn a_checks_link_works_every_time(page: &mut Page) {
    for _ in 0..2 {
        page.press("k");
        page.eval("scrollTo(0, 0)");
        assert!(!page.text("#step-title").contains("it is quiet"));
        page.click("#checks a", "it is quiet");
        assert!(page.text("#step-title").contains("it is quiet") && page.is_in_view("#step-title"));
    }
}

fn the_address_keeps_the_step_and_the_theme(page: &mut Page) {
    let state = |page: &mut Page| {
        page.eval("[location.hash, $('#caption').textContent, getComputedStyle(document.body).backgroundColor]")
    };
    let reload = |page: &mut Page| page.load(|it| drop(it.call("Page.reload", json!({}))));
    page.click("#timeline button", "Add one");
    assert_eq!(
        state(page),
        json!(["#step-2", "Add one", "rgb(243, 244, 246)"])
    );
    page.click("#theme", "");
    let dark = json!(["#step-2,dark", "Add one", "rgb(14, 17, 22)"]);
    assert_eq!(state(page), dark);

    // As for one who was sent the address.
    page.eval("localStorage.clear()");
    reload(page);
    assert_eq!(state(page), dark);
    page.press("t");
    page.press("t");
}

fn the_index_is_a_click_away(page: &mut Page, suite: &Suite) {
    page.load(|page| page.click("#index", "All runs"));
    assert_eq!(page.text("h1"), "Test runs");
    assert_eq!(
        page.eval("document.documentElement.style.colorScheme"),
        "dark"
    );

    // A run by itself has no index, until one elsewhere lists it.
    let file = page_of(suite, "alone", json!({"name": "alone"}), &[]);
    page.go(&file);
    assert_eq!(page.eval("$('#index').hidden"), true);
    let (run, index) = (
        file.parent().unwrap(),
        suite.root().join("far away/all.html"),
    );
    let run = tui_test::__private::StoredRun::open(run, false).unwrap();
    tui_test::__private::StoredRun::write_index(&index, vec![run], &[]).unwrap();
    page.go(&index);
    page.load(|page| page.click("a", "alone"));
    page.load(|page| page.click("#index", "All runs"));
    assert_eq!(page.text("h1"), "Test runs");
    for other in ["javascript:x", "//host/x"] {
        page.go(format!("{}?index={other}", file.display()).as_ref());
        assert_eq!(page.eval("$('#index').hidden"), true);
    }
}

fn the_median_of_an_even_count_is_between_two_times(page: &mut Page, suite: &Suite) {
    for (times, median) in [(&[90, 10, 20, 40][..], 30), (&[90, 10, 20], 20)] {
        let step = |time: &u64| json!({"type": "step", "id": time, "end": 1, "key_to_screen": time * 1000});
        let steps = Vec::from_iter(times.iter().map(step));
        page.go(&page_of(suite, &median.to_string(), json!({}), &steps));
        let wanted = format!("median {median} ms, slowest 90 ms");
        assert!(page.text("#facts").contains(&wanted));
    }
}
