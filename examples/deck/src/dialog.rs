//! The naming form and the dialogs. While one is up it has the keyboard.

use crate::fault::Fault;
use crate::model::{Deck, Focus};
use crate::store::Tip;
use crate::terminal::Display;
use crate::{Result, input};

const LONGEST_NAME: usize = 40;

#[derive(Default)]
pub struct Form {
    pub name: String,
    pub program: usize,
    pub first_command: String,
}

pub enum Dialog {
    Tip(Tip),
    PickShell(usize),
    FirstCommand,
    Tasks {
        cursor: usize,
        draft: Option<String>,
    },
    /// A question, and the tabs that a yes closes.
    Confirm(String, Vec<String>),
}

impl Deck {
    pub fn form_key(&mut self, key: &str) -> Result<()> {
        let Some(form) = &mut self.form else {
            return Ok(());
        };
        match key {
            "esc" => self.form = None,
            "tab" => self.dialog = Some(Dialog::PickShell(form.program)),
            "shift+tab" => self.dialog = Some(Dialog::FirstCommand),
            "enter" => return self.create(),
            _ => edit(&mut form.name, key),
        }
        Ok(())
    }

    fn create(&mut self) -> Result<()> {
        let Some(form) = &self.form else {
            return Ok(());
        };
        let (name, command) = (form.name.clone(), form.first_command.clone());
        let plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !plain || !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(format!("a name is 1 to {LONGEST_NAME} letters, digits, - or _").into());
        }
        if self.shells.iter().any(|shell| shell.name == name) {
            return Err(format!("{name} is taken").into());
        }
        let index = self.start_tab(&name, form.program)?;
        self.shells[index].starting = Some(command);
        self.form = None;
        self.focus = Focus::Rail;
        self.cursor = (self.fault != Some(Fault::HeaderCursor)).then_some(index);
        self.tip(Tip::Created).map(drop)
    }

    /// Shows a tip if it is new, and says whether it did.
    pub fn tip(&mut self, tip: Tip) -> Result<bool> {
        let new = self.store.take(tip)?;
        if new {
            self.dialog = Some(Dialog::Tip(tip));
        }
        Ok(new)
    }

    pub fn dialog_key(&mut self, key: &str, display: &mut Display) -> Result<()> {
        let Some(mut dialog) = self.dialog.take() else {
            return Ok(());
        };
        match (&mut dialog, key) {
            (
                Dialog::Tasks {
                    draft: field @ Some(_),
                    ..
                },
                "esc",
            ) => *field = None,
            (_, "esc") | (Dialog::Confirm(..), "n") => return Ok(()),
            (Dialog::Tip(Tip::Typing), "enter") => return self.start_typing(),
            (Dialog::Tip(Tip::Attach), "enter") => return self.attach(display),
            (Dialog::Tip(_), "enter") | (Dialog::FirstCommand, "enter" | "tab") => return Ok(()),
            (Dialog::FirstCommand, _) => {
                edit(&mut self.form.get_or_insert_default().first_command, key)
            }
            (Dialog::PickShell(cursor), "enter") => {
                self.form.get_or_insert_default().program = *cursor;
                return Ok(());
            }
            (Dialog::PickShell(cursor), _) => step(cursor, self.config.shells.len(), key),
            (Dialog::Confirm(_, tabs), "y") => {
                for tab in tabs {
                    self.tmux.run(&["kill-window", "-t", tab])?;
                }
                return self.prune();
            }
            (
                Dialog::Tasks {
                    draft: field @ Some(_),
                    ..
                },
                "enter",
            ) => {
                self.store
                    .tasks
                    .extend(field.take().filter(|task| !task.is_empty()));
                self.store.save()?;
            }
            (
                Dialog::Tasks {
                    draft: Some(task), ..
                },
                _,
            ) => edit(task, key),
            (Dialog::Tasks { draft, .. }, "a") => *draft = Some(String::new()),
            (Dialog::Tasks { cursor, .. }, "enter") => return self.run_task(*cursor),
            (Dialog::Tasks { cursor, .. }, _) => step(cursor, self.store.tasks.len(), key),
            (Dialog::Tip(_) | Dialog::Confirm(..), _) => {}
        }
        self.dialog = Some(dialog);
        Ok(())
    }

    fn run_task(&mut self, index: usize) -> Result<()> {
        let task = self
            .store
            .tasks
            .get(index)
            .ok_or("there is no task to run")?;
        let tab = self.target().ok_or("select a shell to run the task in")?;
        self.tmux.send(&tab, format!("{task}\r").as_bytes())
    }
}

fn edit(text: &mut String, key: &str) {
    match key {
        "backspace" => drop(text.pop()),
        "ctrl+u" => text.clear(),
        _ => text.extend(input::as_char(key)),
    }
}

fn step(cursor: &mut usize, count: usize, key: &str) {
    match key {
        "up" => *cursor = cursor.saturating_sub(1),
        "down" if *cursor + 1 < count => *cursor += 1,
        _ => {}
    }
}
