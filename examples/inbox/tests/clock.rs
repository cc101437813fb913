//! The app's timers, to the millisecond. docs/how-to/clock.md walks through these.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::time::Duration;

use tui_test::{Fixture, Region, Terminal, gone, patterns, text, tui_scenario};

/// The mails are nearly 4 minutes and 2 hours older than 2031-03-04T09:00:00Z.
fn mailbox(fx: &mut Fixture) {
    let mails = "1930380965|Billing|Invoice|It comes to 42.\n1930374000|Team|Lunch|At noon?";
    fx.file("Mail/Inbox", mails).size(60, 10);
}

#[tui_scenario(bin = "inbox", fixture = mailbox, clock = "2031-03-04T09:00:00Z")]
fn the_toast_lasts_two_seconds(term: &mut Terminal) {
    patterns::select(term, "Invoice");
    term.wait_for(text("3 min ago").within(Region::row_of("Invoice")));
    term.press("a").until("Archived");
    term.holds_for("Archived", Duration::from_millis(1900));
    term.advance(Duration::from_millis(200));
    term.assert(gone("Archived"));
}

#[tui_scenario(bin = "inbox", fixture = mailbox, clock = "2031-03-04T09:00:00Z")]
fn the_search_waits_for_a_pause(term: &mut Terminal) {
    term.press("/").until("Search:");
    term.type_slowly("lun", Duration::from_millis(200));
    term.holds_for("Inbox (2)", Duration::from_millis(299));
    term.advance(Duration::from_millis(1));
    term.assert("Inbox (1)");
    assert_eq!(term.sandbox().read("Mail/searches.log"), "lun\n");
}

#[tui_scenario(bin = "inbox", fixture = mailbox, clock = "2031-03-04T09:00:00Z")]
fn the_mails_grow_older(term: &mut Terminal) {
    term.wait_for("3 min ago");
    term.advance(Duration::from_secs(5)).until("4 min ago");
    term.snapshot("later");
}
