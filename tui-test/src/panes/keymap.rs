//! The one table from which both the keys to press and the hints to look for come.

use std::collections::HashMap;

use toml_edit::{DocumentMut, Item};

use super::{Blueprint, Verb};
use crate::Key;

pub(super) struct Keymap(HashMap<Verb, Binding>);

struct Binding {
    key: Key,
    label: String,
    /// The setting that gave this default key to another verb.
    taken_by: Option<String>,
}

impl Keymap {
    /// The blueprint's keys, as the text of the config file rebinds them.
    pub fn new(blueprint: &Blueprint, config: &str) -> Result<Self, String> {
        let file = blueprint.config.clone().unwrap_or_default();
        let in_file =
            |cause: String| format!("failed to read keys from `{}`: {cause}", file.display());
        let config = config.trim_start_matches('\u{feff}').parse::<DocumentMut>();
        let config = config.map_err(|error| in_file(error.to_string()))?;

        let mut rebound: HashMap<Verb, Vec<&str>> = HashMap::new();
        for (verb, setting) in &blueprint.settings {
            if let Some(item) = setting.split('.').try_fold(config.as_item(), Item::get) {
                let wrong = || in_file(format!("`{setting}` is not a key or a list of keys"));
                rebound.insert(*verb, spellings(item).ok_or_else(wrong)?);
            }
        }

        let mut bindings = HashMap::new();
        for (verb, default) in &blueprint.keys {
            let setting = blueprint.settings.get(verb);
            let own = rebound.get(verb).map(|keys| keys[0]);
            let spelling = own.unwrap_or(default);
            let key = spelling.parse().map_err(|error| match (own, setting) {
                (Some(_), Some(setting)) => in_file(format!("`{setting}`: {error}")),
                _ => format!("the blueprint's key for Verb::{verb:?} is wrong: {error}"),
            })?;
            let thief = rebound.iter().find(|(_, keys)| keys.contains(&spelling));
            let thief = thief.filter(|_| own.is_none() && setting.is_some());
            let label = blueprint
                .labels
                .get(spelling)
                .map_or(spelling, String::as_str);
            let binding = Binding {
                key,
                label: label.to_owned(),
                taken_by: thief.map(|(other, _)| blueprint.settings[other].clone()),
            };
            bindings.insert(*verb, binding);
        }
        Ok(Self(bindings))
    }

    pub fn key(&self, verb: Verb) -> Result<Key, String> {
        match self.0.get(&verb) {
            None => Err(format!("the blueprint has no key for Verb::{verb:?}")),
            Some(Binding {
                key,
                taken_by: Some(setting),
                ..
            }) => Err(format!(
                "Verb::{verb:?} has no key: `{setting}` has taken {key}"
            )),
            Some(binding) => Ok(binding.key),
        }
    }

    /// Replaces each `{verb}` in a marker by a pattern for the hint of its key.
    pub fn expand(&self, marker: &str) -> String {
        self.0
            .iter()
            .fold(marker.to_owned(), |pattern, (verb, binding)| {
                let hint = format!(r"(?:^|[\s/]){}(?:/\S+)?", regex::escape(&binding.label));
                pattern.replace(&format!("{{{}}}", verb.name()), &hint)
            })
    }
}

/// At least one.
fn spellings(item: &Item) -> Option<Vec<&str>> {
    match item.as_array() {
        Some(list) if list.is_empty() => None,
        Some(list) => list.iter().map(|key| key.as_str()).collect(),
        None => Some(vec![item.as_str()?]),
    }
}
