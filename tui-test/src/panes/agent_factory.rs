//! The profile of Agent Factory.

use std::path::{self, PathBuf};

use super::{Area, Blueprint, Help, Marker, Profile, Verb};
use crate::{Fixture, GitRepo, Region, regex};

/// [Agent Factory](https://github.com/sachiniyer/agent-factory), run from the path in `AF_BIN`.
/// Without that variable, its scenarios are ignored.
///
/// It starts in a repository of one commit, with its updater and its web listener off. Its agent
/// is a plain bash, whose banner and prompt say so. The form's fields are `"program"`, `"prompt"`,
/// `"backend"` and, in versions after 1.0.262, `"account"`.
#[derive(Debug)]
#[non_exhaustive]
pub struct AgentFactory;

const CONFIG: &str = r#"default_program = "claude"
auto_update = false

[program_overrides]
claude = "stand-in-shell"

[network]
listen_addr = ""
"#;

const STAND_IN: &str = "\
echo 'stand-in shell: not a real agent'
PS1='not-an-agent$ ' exec bash --noprofile --norc
";

fn binary() -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("AF_BIN").filter(|path| !path.is_empty())?);
    // A bare name is for `PATH`. Any other path is from the test's directory, not the sandbox's.
    match path.components().count() {
        1 => Some(path),
        _ => path::absolute(path).ok(),
    }
}

fn rail_width(cols: u16) -> u16 {
    (cols / 4).clamp(22, 36)
}

impl Profile for AgentFactory {
    fn unavailable() -> Option<String> {
        binary().is_none().then(|| "AF_BIN is not set".into())
    }

    fn fixture(fx: &mut Fixture) {
        if let Some(binary) = binary() {
            let name = binary.file_name().unwrap_or_default().display();
            fx.daemon(&format!("{name} --daemon")).command([&binary]);
        }
        fx.env_path("AGENT_FACTORY_HOME", "af")
            .env("AGENT_FACTORY_AUTO_UPDATE", "false")
            .file("af/config.toml", CONFIG)
            .executable("stand-in-shell", STAND_IN)
            // Its daemon sweeps orphaned containers as it starts, and must not reach the user's.
            .executable("docker", "echo 'stand-in: no engine' >&2; exit 1")
            .git_repo(
                "repo",
                GitRepo::new().file("README.md", "# repo\n").commit("Start"),
            )
            .cwd("repo")
            .log("af/agent-factory.log")
            .mask(regex(r"\bv\d+\.\d+\.\d+[-\w]*"))
            .mask(regex(r"\b\d+[smhd] ago\b"))
            .mask(regex(r"\baf_[0-9a-f]{8}"))
            .mask(regex(r"⎇-[^/\s]+/\S*"));
    }

    fn blueprint() -> Blueprint {
        let keys = Blueprint::new()
            .config_file("af/config.toml")
            .rebindable(Verb::New, "n", "keys.new")
            .rebindable(Verb::Delete, "D", "keys.kill")
            .rebindable(Verb::Up, "k", "keys.up")
            .rebindable(Verb::Down, "j", "keys.down")
            .rebindable(Verb::Collapse, "h", "keys.collapse")
            .rebindable(Verb::Expand, "l", "keys.expand")
            .rebindable(Verb::OpenPane, "s", "keys.open_pane")
            .rebindable(Verb::HidePane, "x", "keys.hide_pane")
            .rebindable(Verb::Attach, "o", "keys.attach")
            .rebindable(Verb::Detach, "ctrl-w", "detach_keys")
            .rebindable(Verb::NewTab, "t", "keys.new_tab")
            .rebindable(Verb::CloseTab, "w", "keys.close_tab")
            .rebindable(Verb::Tasks, "m", "keys.tasks")
            .rebindable(Verb::Help, "?", "keys.help")
            .rebindable(Verb::Quit, "q", "keys.quit")
            .key(Verb::Leave, "ctrl+]");
        let arrows = [
            ("up", "↑"),
            ("down", "↓"),
            ("left", "←"),
            ("right", "→"),
            ("shift+up", "⇧↑"),
            ("shift+down", "⇧↓"),
        ];
        let keys = arrows
            .iter()
            .fold(keys, |keys, (key, label)| keys.key_label(key, label));
        let rail = |cols, rows: u16| Region::rect(..rows.saturating_sub(2), ..rail_width(cols));
        keys.area(Area::Rail, rail)
            .area(Area::Footer, |_, _| Region::last_rows(2))
            .area(Area::PaneHeader, |cols, _| {
                Region::rect(1..2, rail_width(cols)..)
            })
            .marker(Marker::Booted, "^ Agent Factory")
            .marker(Marker::Chrome, r"^ (\S Sessions \(|▲ \d+ more)")
            .marker(
                Marker::InstanceRow,
                r"^ +(?:(?<selected>▾)|▸) +(?<name>\S.*?)(?: +(?<ready>●)| {2,}\S.*)?$",
            )
            .marker(
                Marker::TabRow,
                r"^ +[├└] (?<number>\d+) .*?(?<active> \*)?$",
            )
            // The header is one of the rows that it counts, and the cursor cannot go there.
            .marker(Marker::MoreAbove, r"^ ▲ ([2-9]|\d\d+) more")
            // A short rail has no room for the second of the two.
            .marker(Marker::MoreBelow, r"^ [▲▼] \d+ more")
            .marker(Marker::Nav, "{quit} quit$")
            .marker(Marker::TreeFocus, "{new} new [·│]")
            .marker(Marker::OnRow, "{delete} (kill|delete session)")
            // In a narrow window, a pane has no hints of its own.
            .marker(Marker::PaneFocus, "{hide_pane} hide pane|^ *{help} help")
            .marker(Marker::Interactive, "^ *{leave} nav mode$")
            .marker(Marker::LiveCorner, "╔")
            .marker(Marker::Form, "submit name")
            .marker(Marker::FormName, r"^ {5}(?<name>[^⎇\s].*)$")
            // The stand-in's, or that of `sh` in a terminal tab.
            .marker(Marker::Prompt, r"^(not-an-agent\$|[$#])( |$)")
            .marker(Marker::NewTabDialog, "^New tab$")
            .marker(Marker::CloseTabDialog, r"^(\[!\] )?Delete tab")
            .marker(Marker::TasksDialog, "^(Tasks|New task|Edit task.*)$")
            .marker(Marker::OtherDialog, r"^(\[!\] |Search sessions$)")
            .field("program", "tab", "^Select program$")
            .field("prompt", "shift+tab", "^Initial prompt$")
            .field("backend", "ctrl+r", "^Select backend$")
            .field("account", "ctrl+o", r"^Select \w+ account$")
            .help_state("af/state.json", "help_screens_seen")
            .help(Help::GENERAL, 1, "^Agent Factory v")
            .help(Help::INSTANCE_START, 2, "^Session created$")
            .help(Help::ATTACH, 4, "^Attaching to session$")
            .help(Help::INTERACTIVE, 8, "^Interactive pane$")
    }
}
