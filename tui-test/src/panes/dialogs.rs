//! The naming form, the tasks dialog and help. While one is up, the other helpers send nothing.

use super::reading::{Dialog, Focus, Mode, shows};
use super::session::or_fail;
use super::{Help, Marker, Nav, Verb};
use crate::{Key, tui_steps};

const TASKS: Mode = Mode::Dialog(Dialog::Marked(Marker::TasksDialog));
const GENERAL_HELP: Mode = Mode::Dialog(Dialog::Help(Help::GENERAL));

/// How deep the fields of the tasks dialog may nest.
const MAX_LEVELS: usize = 4;

#[tui_steps]
impl<P> Nav<P> {
    /// Creates an instance, and waits until its row says that it is ready.
    pub fn new_instance(&mut self, name: &str) {
        self.open_form();
        self.submit_form(name);
    }

    /// Opens the naming form.
    pub fn open_form(&mut self) {
        self.session.require(&[Marker::Form, Marker::FormName]);
        self.session.focus(Focus::Tree);
        self.session.enter(Verb::New, Mode::Form);
    }

    /// Types a name into the open form, submits it once it shows, and waits until the instance is
    /// ready. It refuses a name that a row in sight could already be.
    pub fn submit_form(&mut self, name: &str) {
        let plain = !name.is_empty() && name.trim() == name && !name.contains(char::is_control);
        assert!(
            plain,
            "{name:?} cannot be a name: it must be plain text, with no space at either end"
        );
        self.session.require(&[Marker::Form, Marker::FormName]);
        if let Some(row) = self.session.expect(Mode::Form).named(name).next() {
            panic!(
                "a row already reads {:?}, and would pass for the new {name:?}\nuse names that differ before the rail cuts them",
                row.label
            );
        }
        self.session.term.type_text(name);
        let (typed, created) = (name.to_owned(), name.to_owned());
        self.session
            .wait(&format!("the form to show {name:?}"), move |now| {
                now.mode == Mode::Form && now.form_names.iter().any(|label| shows(label, &typed))
            });
        let ready = self.session.when(
            &format!("the form to close, and {name:?} to be ready"),
            move |now| {
                now.mode == Mode::Nav
                    && now.named(&created).next().is_some()
                    && now.named(&created).all(|row| row.ready)
            },
        );
        self.session
            .press_past_help(Verb::Accept, Help::INSTANCE_START, ready);
    }

    /// Leaves the open form, and creates nothing.
    pub fn cancel_form(&mut self) {
        self.session.expect(Mode::Form);
        self.session.enter(Verb::Cancel, Mode::Nav);
    }

    /// Opens a [field](super::Blueprint::field) of the open form. Fill it in through
    /// [`terminal`](Self::terminal).
    pub fn open_field(&mut self, name: &str) {
        let fields = &self.session.reader.blueprint.fields;
        let Some((key, _)) = fields.get(name) else {
            let mut known: Vec<_> = fields.keys().collect();
            known.sort();
            panic!("the blueprint has no field {name:?}; it has {known:?}");
        };
        let key = or_fail(
            key.parse::<Key>()
                .map_err(|cause| format!("the key of the field {name:?} is wrong: {cause}")),
        );
        self.session.expect(Mode::Form);
        let open = self
            .session
            .in_mode(Mode::Dialog(Dialog::Field(name.to_owned())));
        self.session.term.press(key).until(open);
    }

    /// Goes back from a field to the form, with the key for [`Verb::Cancel`].
    pub fn close_field(&mut self) {
        let mode = self.session.steady().mode;
        assert!(
            matches!(mode, Mode::Dialog(Dialog::Field(_))),
            "no field is open: the screen shows {mode}"
        );
        self.session.enter(Verb::Cancel, Mode::Form);
    }

    /// Opens the tasks dialog.
    pub fn open_tasks(&mut self) {
        self.session.require(&[Marker::TasksDialog]);
        self.session.expect(Mode::Nav);
        self.session.enter(Verb::Tasks, TASKS);
    }

    /// Closes the tasks dialog, from inside one of its fields too.
    pub fn close_tasks(&mut self) {
        let mut now = self.session.expect(TASKS);
        for _ in 0..MAX_LEVELS {
            let before = now.dialog_text;
            self.session
                .press_until(Verb::Cancel, "the tasks dialog to go back", move |now| {
                    now.dialog_text != before
                });
            now = self.session.steady();
            if now.mode != TASKS {
                break;
            }
        }
        self.session.expect(Mode::Nav);
    }

    /// Opens the general help.
    pub fn open_help(&mut self) {
        let known = self
            .session
            .reader
            .blueprint
            .overlays
            .contains_key(&Help::GENERAL);
        assert!(known, "the blueprint has no Help::GENERAL");
        self.session.expect(Mode::Nav);
        self.session.enter(Verb::Help, GENERAL_HELP);
    }

    /// Closes the general help.
    pub fn close_help(&mut self) {
        self.session.expect(GENERAL_HELP);
        self.session.enter(Verb::Cancel, Mode::Nav);
    }

    /// Whether the app has recorded all of this help as shown.
    pub fn has_seen(&self, help: Help) -> bool {
        or_fail(self.session.reader.blueprint.require_help(help));
        self.session.has_seen(help)
    }
}
