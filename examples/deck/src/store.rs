//! `~/.deck/state.json`: the tips already shown, and the saved tasks.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Result, config};

/// A first-run tip. The number is its bit in `tips_shown`.
#[derive(Clone, Copy, PartialEq)]
pub enum Tip {
    Typing = 1,
    Attach = 2,
    Created = 4,
    Keys = 8,
}

pub struct Store {
    path: PathBuf,
    tips_shown: u64,
    pub tasks: Vec<String>,
}

impl Store {
    pub fn load() -> Result<Self> {
        let path = config::home()?.join("state.json");
        let text = config::read_if_present(&path)?;
        let state: Value = serde_json::from_str(text.as_deref().unwrap_or("{}"))
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let tasks = state["tasks"].as_array().into_iter().flatten();
        Ok(Self {
            tips_shown: state["tips_shown"].as_u64().unwrap_or(0),
            tasks: tasks.filter_map(Value::as_str).map(String::from).collect(),
            path,
        })
    }

    /// Whether the tip is new. It never is again.
    pub fn take(&mut self, tip: Tip) -> Result<bool> {
        let new = self.tips_shown & tip as u64 == 0;
        if new {
            self.tips_shown |= tip as u64;
            self.save()?;
        }
        Ok(new)
    }

    pub fn save(&self) -> Result<()> {
        let state = json!({ "tips_shown": self.tips_shown, "tasks": self.tasks });
        let draft = self.path.with_extension("json.new");
        std::fs::create_dir_all(config::home()?)?;
        std::fs::write(&draft, format!("{state:#}\n"))?;
        Ok(std::fs::rename(draft, &self.path)?)
    }
}
