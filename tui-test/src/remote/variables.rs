//! The secrets that commands have taken from their variables.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::wire::{Answer, Refusal};
use crate::trace::Secrets;

#[derive(Default)]
pub(super) struct Variables {
    /// Names and values.
    known: BTreeSet<(String, String)>,
    /// What no screen is to show.
    pub secrets: Secrets,
}

impl Variables {
    pub fn add(&mut self, name: &str, value: &str) {
        self.known.insert((name.into(), value.into()));
        if let Some(more) = self.secrets.with(value) {
            self.secrets = more;
        }
    }

    /// Refuses what would write a secret into a saved test. `what` is its name in the message.
    pub fn refuse_in(&self, saved: &impl Serialize, what: &str) -> Answer<()> {
        let saved = serde_json::to_value(saved).map_err(Refusal::failed)?;
        match self.known.iter().find(|(_, value)| has_text(&saved, value)) {
            Some((name, _)) => Err(Refusal::usage(format!(
                "{what} has the value of {name} in it, and a secret is never saved\n\
                 name the variable: `secret {name}` types it, `step 'never: {{ secret: {{ env: {name} }} }}'` \
                 forbids it, and `start --env {name}` passes it on"
            ))),
            None => Ok(()),
        }
    }
}

fn has_text(value: &Value, text: &str) -> bool {
    match value {
        Value::String(it) => it.contains(text),
        Value::Array(items) => items.iter().any(|it| has_text(it, text)),
        Value::Object(entries) => entries.iter().any(|(key, it)| {
            // A variable's name is no leak, and the start's folder is not written out.
            let is_harmless = it.is_string() && ["env", "started_in"].contains(&key.as_str());
            !is_harmless && has_text(it, text)
        }),
        _ => false,
    }
}
