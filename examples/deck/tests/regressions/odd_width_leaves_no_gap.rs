//! Two panes shared an odd width by rounding down, which left the last column empty.

use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::profile::Deck;

#[tui_scenario(size = "111x12")]
fn two_panes_reach_the_right_edge(mut app: Nav<Deck>) {
    for name in ["alpha", "beta"] {
        app.new_instance(name);
        app.open_pane();
    }
    assert_eq!(app.screen().cell(0, 110).unwrap().text(), "┐");
}
