//! The app as its user meets it. docs/tutorial.md and docs/how-to/recipes.md show these.

mod common;

use std::time::Duration;

use tui_test::{Fixture, Region, Terminal, exited, gone, patterns, selected, text, tui_scenario};

use common::mailbox;

#[tui_scenario(fixture = mailbox)]
fn lists_the_mail(term: &mut Terminal) {
    term.wait_for(text("3 min ago").within(Region::row_of("Invoice")));
    term.snapshot("start");
}

#[tui_scenario(fixture = mailbox)]
fn archives(term: &mut Terminal) {
    patterns::select(term, "Invoice");
    term.wait_for(text("It comes to 42.").within(Region::boxed("Preview")));
    term.press("a").until("Archived");
    term.holds_for("Archived", Duration::from_secs(1));
    term.with_timeout(Duration::from_secs(5), |term| term.wait_gone("Archived"));
    assert!(term.sandbox().read("Mail/Archive").contains("|Invoice|"));
    term.relaunch();
    term.wait_for("Inbox (2)");
}

#[tui_scenario(fixture = mailbox)]
fn searches_once_the_typing_pauses(term: &mut Terminal) {
    term.press("/").until("Search:");
    term.type_slowly("LUN", Duration::from_millis(30))
        .until("Inbox (1)");
    assert_eq!(term.sandbox().read("Mail/searches.log"), "LUN\n");
}

#[tui_scenario(fixture = mailbox)]
fn replies_in_the_editor(mut fx: Fixture) {
    fx.executable(
        "edit",
        r#"printf 'Reply: '; read line; echo "$line" > "$1""#,
    );
    let mut term = fx.env("EDITOR", "edit").launch().unwrap();
    patterns::select(&mut term, "Lunch");
    term.press("r").until("Reply:");
    assert!(!term.is_raw() && term.echoes());
    term.submit_line("Gladly")
        .until(text("Sent").and("Inbox (3)"));
    assert_eq!(term.sandbox().read("Mail/Sent"), "Re: Lunch|Gladly\n");
}

#[tui_scenario(fixture = mailbox, sizes = ["60x12", "40x10"])]
fn moves_to_a_folder(term: &mut Terminal) {
    term.press("m").until("Move to");
    patterns::select(term, "Receipts");
    term.snapshot_styled_within("folders", Region::boxed("Move to"));
    term.press("enter")
        .until(text("Moved to Receipts").and(gone("Canteen")));
}

#[tui_scenario(fixture = mailbox)]
fn opens_on_a_click(term: &mut Terminal) {
    term.click(text("Open").nth(2))
        .until(text("At noon?").within(Region::boxed("Lunch")));
    term.press("esc").until(gone(text("At noon?").count(2)));
    term.hold("up", 5).until(selected("Canteen"));
}

#[tui_scenario(fixture = mailbox)]
fn gives_the_terminal_back(term: &mut Terminal) {
    term.wait_for("Inbox");
    term.press("q");
    term.assert_restored();
}

#[tui_scenario(fixture = mailbox)]
fn ends_with_its_window(term: &mut Terminal) {
    term.wait_for("Inbox");
    term.close().until(exited());
}

#[tui_scenario(fixture = mailbox)]
fn takes_a_paste_for_text_and_ends_on_sigterm(term: &mut Terminal) {
    term.press("/").until("Search:");
    term.paste("lun\nch").until("Search: lunch");
    term.signal(tui_test::Signal::Terminate);
    term.assert_restored();
}

/// A list that has no room is not drawn, and so ratatui lets its selection run past the end.
#[tui_scenario(fixture = mailbox)]
fn moves_to_the_last_folder_in_a_low_window(term: &mut Terminal) {
    term.press("m").until("Move to");
    term.resize(60, 6);
    term.keys("<down><down><down><enter>").until("Inbox (2)");
    assert!(term.sandbox().read("Mail/Trash").contains("Invoice"));
}
