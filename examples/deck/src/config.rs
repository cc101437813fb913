//! `~/.deck/config.toml`: the shells on offer, and the keys.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::{Result, input};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Create,
    Remove,
    Up,
    Down,
    View,
    Hide,
    Attach,
    Detach,
    AddTab,
    CloseTab,
    Tasks,
    Help,
    Exit,
}

const DEFAULTS: [(Command, &str, &str); 13] = [
    (Command::Create, "create", "c"),
    (Command::Remove, "remove", "X"),
    (Command::Up, "up", "up"),
    (Command::Down, "down", "down"),
    (Command::View, "view", "v"),
    (Command::Hide, "hide", "h"),
    (Command::Attach, "attach", "a"),
    (Command::Detach, "detach", "ctrl+w"),
    (Command::AddTab, "add_tab", "+"),
    (Command::CloseTab, "close_tab", "-"),
    (Command::Tasks, "tasks", "T"),
    (Command::Help, "help", "?"),
    (Command::Exit, "exit", "q"),
];

pub const LEAVE_KEY: &str = "ctrl+]";

pub struct Config {
    /// Names and commands. The first is the default.
    pub shells: Vec<(String, String)>,
    keys: Vec<(Command, String)>,
}

pub fn home() -> Result<PathBuf> {
    let home = std::env::var_os("HOME").ok_or("HOME is not set")?;
    Ok(Path::new(&home).join(".deck"))
}

/// The text of a file, or `None` if there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').to_owned())),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("{}: {error}", path.display()).into()),
    }
}

impl Config {
    pub fn load() -> Result<Self> {
        let path = home()?.join("config.toml");
        let text = read_if_present(&path)?.unwrap_or_default();
        Self::parse(&text).map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn parse(text: &str) -> Result<Self> {
        let document: DocumentMut = text.parse()?;
        let mut shells = strings(&document, "shells")?;
        if shells.is_empty() {
            let login = std::env::var("SHELL").unwrap_or_else(|_| "sh".into());
            shells.push(("login".into(), login));
        }
        let mut keys = DEFAULTS.map(|(command, _, key)| (command, key.to_owned()));
        for (name, key) in strings(&document, "keys")? {
            let index = DEFAULTS.iter().position(|(_, known, _)| *known == name);
            let index = index.ok_or(format!("keys.{name} is not a command"))?;
            if !input::is_bindable(&key) {
                return Err(format!("keys.{name}: {key:?} cannot be bound").into());
            }
            keys[index].1 = key;
        }
        for (index, (_, key)) in keys.iter().enumerate() {
            if let Some(other) = keys[..index].iter().position(|(_, taken)| taken == key) {
                let (first, second) = (DEFAULTS[other].1, DEFAULTS[index].1);
                return Err(format!("keys.{first} and keys.{second} are both {key:?}").into());
            }
        }
        let keys = keys.to_vec();
        Ok(Self { shells, keys })
    }

    pub fn command(&self, key: &str) -> Option<Command> {
        let found = self.keys.iter().find(|(_, bound)| bound == key);
        found.map(|(command, _)| *command)
    }

    pub fn key(&self, command: Command) -> &str {
        let found = self.keys.iter().find(|(bound, _)| *bound == command);
        found.map_or("", |(_, key)| key)
    }
}

fn strings(document: &DocumentMut, table: &str) -> Result<Vec<(String, String)>> {
    let Some(item) = document.get(table) else {
        return Ok(Vec::new());
    };
    let entries = item.as_table_like();
    let entries = entries.ok_or(format!("{table} is not a table"))?;
    let entry = |(name, value): (&str, &Item)| {
        let value = value.as_str();
        let value = value.ok_or(format!("{table}.{name} is not a string"))?;
        Ok((name.to_owned(), value.to_owned()))
    };
    entries.iter().map(entry).collect()
}
