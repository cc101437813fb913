//! What a profile tells the kit about an app.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Area, Help, Marker, Verb};
use crate::Region;

/// An app's keys, the parts of its screen and the text that shows its state.
///
/// A blueprint only describes; mistakes in it are reported when the app boots. A later call
/// replaces an earlier one, so a profile can start from another's blueprint. A helper that needs
/// something the blueprint lacks fails and names it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Blueprint {
    pub(super) keys: HashMap<Verb, String>,
    pub(super) settings: HashMap<Verb, String>,
    pub(super) labels: HashMap<String, String>,
    pub(super) config: Option<PathBuf>,
    pub(super) areas: HashMap<Area, Place>,
    pub(super) markers: HashMap<Marker, String>,
    pub(super) help_state: Option<(PathBuf, String)>,
    pub(super) overlays: HashMap<Help, (u64, String)>,
    pub(super) fields: HashMap<String, (String, String)>,
    pub(super) double_click: Duration,
}

/// Finds an area from the screen's columns and rows.
#[derive(Clone)]
pub(super) struct Place(pub Arc<dyn Fn(u16, u16) -> Region + Send + Sync>);

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Place")
    }
}

impl Blueprint {
    /// A blueprint with only the keys that [`Verb`] gives as defaults.
    pub fn new() -> Self {
        let keys = [
            (Verb::NextFocus, "tab"),
            (Verb::Interact, "enter"),
            (Verb::Accept, "enter"),
            (Verb::Confirm, "y"),
            (Verb::Cancel, "esc"),
        ];
        Self {
            keys: keys.map(|(verb, key)| (verb, key.to_owned())).into(),
            settings: HashMap::new(),
            labels: HashMap::new(),
            config: None,
            areas: HashMap::new(),
            markers: HashMap::new(),
            help_state: None,
            overlays: HashMap::new(),
            fields: HashMap::new(),
            double_click: Duration::from_millis(400),
        }
    }

    /// The key of a verb, spelled as the footer spells it: `"n"`, `"ctrl+]"`.
    pub fn key(mut self, verb: Verb, key: &str) -> Self {
        self.keys.insert(verb, key.to_owned());
        self
    }

    /// The default key of a verb that the config file can rebind at a dotted path such as
    /// `"keys.new"`. The value there is a key, or a list of keys of which the first is used.
    pub fn rebindable(mut self, verb: Verb, key: &str, setting: &str) -> Self {
        self.settings.insert(verb, setting.to_owned());
        self.key(verb, key)
    }

    /// How the footer shows a key, if not as it is spelled: `("up", "↑")`.
    pub fn key_label(mut self, key: &str, label: &str) -> Self {
        self.labels.insert(key.to_owned(), label.to_owned());
        self
    }

    /// The app's TOML config file, relative to the private home. It is read at each boot.
    pub fn config_file(mut self, path: impl AsRef<Path>) -> Self {
        self.config = Some(path.as_ref().to_owned());
        self
    }

    /// Where an area lies on a screen of the given columns and rows.
    pub fn area(
        mut self,
        area: Area,
        place: impl Fn(u16, u16) -> Region + Send + Sync + 'static,
    ) -> Self {
        self.areas.insert(area, Place(Arc::new(place)));
        self
    }

    /// A marker, as a regular expression.
    ///
    /// A verb's name in braces, as in `"{hide_pane} hide"`, matches that verb's key as a whole
    /// word, so the marker follows when the key is rebound. Where a footer lists several keys, as
    /// in `h/←`, it matches the list. A dialog's title is the text in its top edge, or else its
    /// first row of text.
    pub fn marker(mut self, marker: Marker, pattern: &str) -> Self {
        self.markers.insert(marker, pattern.to_owned());
        self
    }

    /// The JSON file, and the number in it, whose bits say which help the app has shown.
    pub fn help_state(mut self, path: impl AsRef<Path>, field: &str) -> Self {
        self.help_state = Some((path.as_ref().to_owned(), field.to_owned()));
        self
    }

    /// One help overlay: the value of its bit, and a regular expression for its title.
    pub fn help(mut self, help: Help, bit: u64, title: &str) -> Self {
        self.overlays.insert(help, (bit, title.to_owned()));
        self
    }

    /// A field of the naming form: your name for it, the key that opens it, and a regular
    /// expression for its title.
    pub fn field(mut self, name: &str, key: &str, title: &str) -> Self {
        self.fields
            .insert(name.to_owned(), (key.to_owned(), title.to_owned()));
        self
    }

    /// The time within which the app takes two clicks for a double click; 400 ms unless set.
    pub fn double_click(mut self, within: Duration) -> Self {
        self.double_click = within;
        self
    }

    /// Fails unless the app is known to record this help. `ALL` means all that it has.
    pub(super) fn require_help(&self, help: Help) -> Result<(), String> {
        if help != Help::NONE && self.help_state.is_none() {
            return Err(format!("the blueprint has no `help_state` for {help:?}"));
        }
        let known = self.overlays.keys().fold(Help::NONE, |all, it| all | *it);
        match known.contains(help) || (help == Help::ALL && known != Help::NONE) {
            true => Ok(()),
            false => Err(format!(
                "the blueprint has help for {known:?}, not {help:?}"
            )),
        }
    }

    /// The stored number that means "all but these have been shown".
    pub(super) fn seen_except(&self, unseen: Help) -> u64 {
        let seen = self
            .overlays
            .iter()
            .filter(|(help, _)| !unseen.contains(**help));
        seen.fold(0, |bits, (_, (bit, _))| bits | bit)
    }
}

impl Default for Blueprint {
    fn default() -> Self {
        Self::new()
    }
}
