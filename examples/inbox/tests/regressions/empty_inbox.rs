//! With no mail, `a` must do nothing.

use tui_test::{Fixture, Terminal, gone, tui_scenario};

fn no_mail(fx: &mut Fixture) {
    crate::common::mailbox(fx);
    fx.file("Mail/Inbox", "");
}

#[tui_scenario(fixture = no_mail)]
fn archiving_nothing_is_harmless(term: &mut Terminal) {
    term.wait_for("Inbox (0)");
    term.press("a");
    term.assert(gone("Archived"));
}
