use tui_test::panes::{Help, Nav, first_run};
use tui_test::tui_scenario;

use crate::Subject;

// A helper fails unless an unseen overlay appears, and unless a seen one stays away.
#[tui_scenario(fixture = |fx| first_run::<Subject>(fx, Help::ALL))]
fn each_overlay_shows_once(mut app: Nav<Subject>) {
    for (name, seen) in [("alpha", false), ("beta", true)] {
        assert_eq!(app.has_seen(Help::INSTANCE_START), seen);
        app.new_instance(name);
        assert_eq!(app.has_seen(Help::INTERACTIVE), seen);
        app = app.enter_interactive().exit_interactive();
        assert_eq!(app.has_seen(Help::ATTACH), seen);
        app = app.attach().detach();
        assert_eq!(app.has_seen(Help::GENERAL), seen);
        app.open_help();
        app.close_help();
    }
}

#[tui_scenario(fixture = |fx| first_run::<Subject>(fx, Help::ATTACH))]
fn one_overlay_can_be_asked_for(mut app: Nav<Subject>) {
    assert!(app.has_seen(Help::GENERAL | Help::INSTANCE_START | Help::INTERACTIVE));
    assert!(!app.has_seen(Help::ATTACH));
    app.new_instance("alpha");
    assert!(app.attach().detach().has_seen(Help::ALL));
}
