//! What every test of the app starts from.

use std::time::{Duration, SystemTime};

use tui_test::{Fixture, bin, regex};

pub fn mailbox(fx: &mut Fixture) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let mails = [
        format!("{}|Canteen|Invoice reminder|Still open.", now - 7200),
        format!("{}|Billing|Invoice|It comes to 42.", now - 180),
        format!("{}|Team|Lunch|At noon?", now - 600),
    ];
    fx.command([bin!("inbox")])
        .size(60, 12)
        .timeout(Duration::from_secs(10))
        .file("Mail/Inbox", mails.join("\n"))
        .mask(regex(r"\d+ (min|h) ago"))
        .quit_keys("<esc>q");
}
