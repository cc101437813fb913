//! Deck's selftest and gates, against the real Agent Factory:
//! `AF_BIN=/path/to/af cargo test --test agent_factory`. Without `AF_BIN` they are ignored.

#[path = "../../examples/deck/tests/gates/attach.rs"]
mod attach;
#[path = "../../examples/deck/tests/gates/config.rs"]
mod config;
#[path = "../../examples/deck/tests/gates/form.rs"]
mod form;
#[path = "../../examples/deck/tests/gates/help.rs"]
mod help;
#[path = "../../examples/deck/tests/gates/mouse.rs"]
mod mouse;
mod own;
#[path = "../../examples/deck/tests/gates/panes.rs"]
mod panes;
#[path = "../../examples/deck/tests/gates/selection.rs"]
mod selection;
#[path = "../../examples/deck/tests/gates/small.rs"]
mod small;
#[path = "../../examples/deck/tests/gates/tabs.rs"]
mod tabs;
#[path = "../../examples/deck/tests/selftest/tour.rs"]
mod tour;

use tui_test::panes::AgentFactory as Subject;

/// Rebinds the key of every helper, with Ctrl-G to detach and `Q` to quit.
const OTHER_KEYS: &str = r#"
detach_keys = "ctrl-g"

[keys]
new = ["b", "ctrl+n"]
kill = "K"
up = "u"
down = "d"
open_pane = "v"
hide_pane = "."
attach = "A"
new_tab = "T"
close_tab = "W"
tasks = "ctrl+t"
help = "H"
quit = "Q"
"#;

/// The key that opens a field in the tasks dialog, and text that the field shows.
const TASK_FIELD: (&str, &str) = ("n", "New task");

tui_test::main!();
