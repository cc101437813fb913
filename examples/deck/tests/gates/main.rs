//! A gate for each feature. Those outside `deck_only` and `looks` use nothing but the kit's
//! helpers and the constants here, so they fit any profile.

mod attach;
mod config;
mod deck_only;
mod form;
mod help;
mod looks;
mod mouse;
mod panes;
#[path = "../profile/mod.rs"]
mod profile;
mod selection;
mod small;
mod tabs;

use profile::Deck as Subject;

/// Rebinds the key of every helper, with Ctrl-G to detach and `Q` to quit.
const OTHER_KEYS: &str = r#"
[keys]
create = "n"
remove = "K"
up = "k"
down = "j"
view = "ctrl+o"
hide = "."
attach = "A"
detach = "ctrl+g"
add_tab = "t"
close_tab = "w"
tasks = "m"
help = "H"
exit = "Q"
"#;

/// The key that opens a field in the tasks dialog, and text that the field shows.
const TASK_FIELD: (&str, &str) = ("a", "New: _");

tui_test::main!();
