//! Regions that go by a text, the nth match, and which of several was met.

use std::time::Duration;

use tui_test::{Position, Region, gone, text};

use crate::support::*;

const TABLE: &str =
    r"printf 'plum jam  sold\nplum      ripe\nfig       ripe\nfig       sold\n'; read x";

#[test]
fn a_row_is_found_by_its_best_text() {
    let mut term = sh(TABLE);
    let in_row = |wanted, row| text(wanted).within(Region::row_of(row));
    term.wait_for(in_row("ripe", "plum"));
    times_out(&mut term, "but outside the row of \"plum\"", |term| {
        term.wait_for(in_row("sold", "plum"))
    });
    times_out(
        &mut term,
        "there is no \"pear\", as whole words, to go by",
        |term| term.wait_for(in_row("ripe", "pear")),
    );
}

#[test]
fn a_text_in_several_places_proves_only_what_all_of_them_do() {
    let (mut term, sold) = (sh(TABLE), || text("sold").within(Region::row_of("fig")));
    term.wait_for(gone(text("rotten").within(Region::row_of("fig"))));
    times_out(&mut term, "may mean row 2; row 3", |term| {
        term.wait_for(sold())
    });
    times_out(&mut term, "in several places", |term| {
        term.wait_gone(sold())
    });
    fails_with("must never appear", || term.never(sold()));
}

#[test]
fn a_region_that_never_was_proves_nothing() {
    let forbids = |region| sh(TABLE).never(text("rotten").within(region));
    forbids(Region::below("plum"));
    fails_with("no screen ever had the rows below \"pear\"", || {
        forbids(Region::below("pear"))
    });
    fails_with("no screen ever had row 40", || forbids(Region::row(40)));
}

#[test]
fn columns_too_narrow_for_the_text_prove_nothing() {
    let rotten = |cols| text("rotten").within(Region::cols(cols));
    sh(TABLE).never(rotten(10..16));
    sh(TABLE).wait_gone(rotten(10..16));
    let too_narrow = "proves nothing: the text is wider than columns 10 to 14";
    fails_with(too_narrow, || sh(TABLE).never(rotten(10..15)));
    fails_with(too_narrow, || sh(TABLE).wait_gone(rotten(10..15)));
}

#[test]
fn a_choice_may_name_a_region_that_does_not_come() {
    let in_dialog = || text("Error").within(Region::boxed("Dialog"));
    assert_eq!(sh(TABLE).wait_any([in_dialog(), text("fig")]), 1);
    fails_with("no screen ever had the box", || {
        sh(TABLE).wait_any([gone(in_dialog()), text("pear")])
    });
}

#[test]
fn nth_picks_one_match() {
    let mut term = sh(TABLE);
    assert_eq!(term.locate(text("sold").nth(1)), Position::new(3, 11));
    times_out(&mut term, "found twice", |term| {
        term.locate(text("sold").nth(2))
    });
    fails_with("cannot be counted", || {
        term.wait_for(text("sold").nth(0).count(1))
    });
}

#[test]
fn a_wait_says_which_was_met_even_if_it_has_scrolled_off() {
    let mut term = sh("echo two; read x; echo three; seq 99; read x");
    assert_eq!(term.wait_any(["one", "two"]), 1);
    assert_eq!(term.press("enter").until_any(["one", "four", "three"]), 2);
}

#[test]
fn one_wait_can_have_its_own_bound() {
    let mut term = sh("read x");
    assert_eq!(
        term.with_timeout(BRIEF, |term| term.set_timeout(BRIEF)),
        BRIEF
    );
    assert_eq!(term.set_timeout(BRIEF), Duration::from_secs(25));
}

#[test]
fn a_program_that_redraws_without_a_pause_holds_its_text() {
    let redraws = |last| {
        sh(&format!(
            "while :; do clear; seq 20; [ -e closed ] || echo DIALOG; {last}; done"
        ))
    };
    let mut term = redraws(":");
    term.wait_for("DIALOG");
    term.holds_for("DIALOG", BRIEF);
    term.sandbox().write("closed", "");
    fails_with("expected \"DIALOG\" for 20s", || {
        term.holds_for("DIALOG", Duration::from_secs(20))
    });
}
