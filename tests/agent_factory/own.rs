//! What only Agent Factory has.

use tui_test::panes::{AgentFactory, Nav};
use tui_test::tui_scenario;

#[tui_scenario]
fn the_form_keeps_a_prompt_and_offers_backends(mut app: Nav<AgentFactory>) {
    app.open_form();
    app.open_field("prompt");
    app.terminal().keys("first<enter>second").until("second");
    app.close_field();
    app.wait_for("initial prompt ✓");
    app.open_field("backend");
    app.close_field();
    app.cancel_form();
    assert_eq!(app.instances(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[tui_scenario]
fn the_daemon_outlives_the_app_and_has_no_port(mut app: Nav<AgentFactory>) {
    app.new_instance("alpha");
    assert!(app.quit().success());
    app.assert_no_orphans();

    let daemon = app.sandbox().read("af/daemon.pid");
    let process = std::path::Path::new("/proc").join(daemon.trim());
    let descriptors = std::fs::read_dir(process.join("fd")).unwrap().flatten();
    let links: Vec<_> = descriptors
        .filter_map(|it| it.path().read_link().ok())
        .collect();
    let is_its_own = |inode: &str| links.contains(&format!("socket:[{inode}]").into());
    let sockets = |table: &str, column: usize| {
        let table = std::fs::read_to_string(process.join(table)).unwrap_or_default();
        let inodes = table
            .lines()
            .filter_map(|row| row.split_whitespace().nth(column));
        inodes.filter(|inode| is_its_own(inode)).count()
    };
    assert!(sockets("net/unix", 6) > 0);
    assert_eq!(sockets("net/tcp", 9) + sockets("net/tcp6", 9), 0);
}
