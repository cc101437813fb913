//! Deck, as tui-test's multi-pane kit needs to know it.

use tui_test::panes::{Area, Blueprint, Help, Marker, Profile, Verb};
use tui_test::{Fixture, GitRepo, Region};

pub struct Deck;

const CONFIG: &str = r#"
[shells]
bash = "env PS1='deck$ ' bash --noprofile --norc"
plain = "env PS1='plain$ ' sh"
"#;

fn rail_width(cols: u16) -> u16 {
    if cols < 70 { 18 } else { 24 }
}

impl Profile for Deck {
    fn fixture(fx: &mut Fixture) {
        fx.command([tui_test::bin!("deck")])
            .file(".deck/config.toml", CONFIG)
            .git_repo("repo", GitRepo::new().commit("Start"))
            .cwd("repo")
            .never("panicked");
    }

    fn blueprint() -> Blueprint {
        Blueprint::new()
            .config_file(".deck/config.toml")
            .rebindable(Verb::New, "c", "keys.create")
            .rebindable(Verb::Delete, "X", "keys.remove")
            .rebindable(Verb::Up, "up", "keys.up")
            .rebindable(Verb::Down, "down", "keys.down")
            .rebindable(Verb::OpenPane, "v", "keys.view")
            .rebindable(Verb::HidePane, "h", "keys.hide")
            .rebindable(Verb::Attach, "a", "keys.attach")
            .rebindable(Verb::Detach, "ctrl+w", "keys.detach")
            .rebindable(Verb::NewTab, "+", "keys.add_tab")
            .rebindable(Verb::CloseTab, "-", "keys.close_tab")
            .rebindable(Verb::Tasks, "T", "keys.tasks")
            .rebindable(Verb::Help, "?", "keys.help")
            .rebindable(Verb::Quit, "q", "keys.exit")
            .key(Verb::Leave, "ctrl+]")
            .area(Area::Rail, |cols, rows| {
                Region::rect(..rows - 2, ..rail_width(cols))
            })
            .area(Area::Footer, |_, _| Region::last_rows(2))
            .area(Area::PaneHeader, |cols, _| {
                Region::rect(..1, rail_width(cols)..)
            })
            .marker(Marker::Chrome, "^ Deck$")
            .marker(
                Marker::InstanceRow,
                r"^ (?:(?<selected>▾)|▸) (?<name>\S+) +(?:(?<ready>live)|wait)$",
            )
            .marker(
                Marker::TabRow,
                r"^ +[├└] (?<number>\d+) shell(?<active> \*)?$",
            )
            .marker(Marker::MoreAbove, r"^ ↑ \d+ above")
            .marker(Marker::MoreBelow, r"^ ↓ \d+ below")
            .marker(Marker::Nav, "{quit} exit$")
            .marker(Marker::TreeFocus, "{new} create")
            .marker(Marker::OnRow, "{delete} remove")
            .marker(Marker::PaneFocus, "{hide_pane} hide")
            .marker(Marker::Interactive, "{leave} back to deck")
            .marker(Marker::LiveCorner, "┏")
            .marker(Marker::Form, "enter start it")
            .marker(Marker::FormName, r"^ Name: (?<name>\S*)_")
            .marker(Marker::Prompt, r"^(deck|plain)\$")
            .marker(Marker::CloseTabDialog, r"^Close tab \d+\?$")
            .marker(Marker::TasksDialog, "^Saved tasks$")
            .marker(Marker::OtherDialog, r"^Remove .*\?$")
            .field("program", "tab", "^Pick a shell$")
            .field("prompt", "shift+tab", "^First command$")
            .help_state(".deck/state.json", "tips_shown")
            .help(Help::INTERACTIVE, 1, "^Typing in a pane$")
            .help(Help::ATTACH, 2, "^Going full screen$")
            .help(Help::INSTANCE_START, 4, "^Your first shell$")
            .help(Help::GENERAL, 8, "^Keys$")
    }
}
