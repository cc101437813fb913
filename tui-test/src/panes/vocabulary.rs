//! The names that a blueprint gives meaning to.

use std::fmt;
use std::ops::BitOr;

/// Something that a key does. In a marker, `{open_pane}` stands for the key of
/// [`OpenPane`](Self::OpenPane), and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verb {
    /// Opens the naming form.
    New,
    /// Deletes the selected instance. No helper presses it; it is here for [`Marker::OnRow`].
    Delete,
    /// Moves up the rail.
    Up,
    /// Moves down the rail.
    Down,
    /// Moves the cursor from a tab to its instance, and hides the tabs. With
    /// [`Expand`](Self::Expand), it brings the instance's row into a rail too short for both.
    /// Optional.
    Collapse,
    /// Shows an instance's tabs again. Optional.
    Expand,
    /// Moves the focus along its ring. Tab unless set.
    NextFocus,
    /// Shows the selected instance in a pane, and focuses it.
    OpenPane,
    /// Hides the focused pane.
    HidePane,
    /// Gives the keyboard to a pane. Enter unless set.
    Interact,
    /// Takes the keyboard back from a pane.
    Leave,
    /// Gives an instance the whole screen.
    Attach,
    /// Takes the screen back.
    Detach,
    /// Adds a tab to the selected instance.
    NewTab,
    /// Closes the selected tab.
    CloseTab,
    /// Opens the tasks dialog.
    Tasks,
    /// Opens the general help.
    Help,
    /// Submits the form, picks from a list or goes on past first-run help. Enter unless set.
    Accept,
    /// Answers yes to a question. `y` unless set.
    Confirm,
    /// Leaves a dialog or the form. Esc unless set.
    Cancel,
    /// Ends the app.
    Quit,
}

impl Verb {
    /// `open_pane` for `OpenPane`.
    pub(super) fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_uppercase() && !name.is_empty() {
                name.push('_');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }
}

/// A part of the screen. Markers are looked for only in their own part, so that the text in a
/// pane cannot pass for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Area {
    /// The list of instances.
    Rail,
    /// The key hints.
    Footer,
    /// The row that names what each pane shows.
    PaneHeader,
}

/// Text that shows what state the app is in. Each is matched against one row at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Marker {
    /// In the rail, once the app has started. Optional, and never used to tell the mode.
    Booted,
    /// In the rail whenever the app has the screen, however far the list has scrolled.
    Chrome,
    /// In the rail: an instance. The group `name` is its name, which ends in `…` if it was cut.
    /// The groups `selected` and `ready` match only when it is so.
    InstanceRow,
    /// In the rail: a tab of the selected instance. The group `number` counts from 1, and the
    /// group `active` matches only on the current tab.
    TabRow,
    /// In the rail, when rows are out of sight above. Optional.
    MoreAbove,
    /// In the rail, when rows may be out of sight below. Optional.
    MoreBelow,
    /// In the footer in nav mode, wherever the focus is.
    Nav,
    /// In the footer while the rail has the focus.
    TreeFocus,
    /// In the footer while the cursor is on an instance rather than on a header.
    OnRow,
    /// In the footer while a pane has the focus.
    PaneFocus,
    /// In the footer while a pane has the keyboard.
    Interactive,
    /// The top left corner of the pane that has the keyboard.
    LiveCorner,
    /// In the footer while the naming form is open.
    Form,
    /// In the rail or the footer while the form is open. The group `name` is the name typed so far.
    FormName,
    /// Anywhere on an attached screen, once the instance is ready for input. One that the app only
    /// uncovers, by leaving the alternate screen, does not count. Match it from its first character.
    Prompt,
    /// The title of the picker that a new tab opens. Optional.
    NewTabDialog,
    /// The title of the question that closing a tab asks. Optional.
    CloseTabDialog,
    /// The title of the tasks dialog, and any title that it takes while a field is open in it.
    TasksDialog,
    /// The title of any other dialog, so that no helper sends keys into it. Optional.
    OtherDialog,
}

/// A set of help overlays. The app shows each of the last three once, and remembers that it has.
///
/// ```
/// use tui_test::panes::Help;
///
/// let both = Help::ATTACH | Help::INTERACTIVE;
/// assert!(both.contains(Help::ATTACH) && !both.contains(Help::ALL));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Help(u8);

impl Help {
    /// No overlay.
    pub const NONE: Self = Self(0);
    /// The list of keys, which [`Nav::open_help`](super::Nav::open_help) opens.
    pub const GENERAL: Self = Self(1);
    /// Shown when the first instance has started.
    pub const INSTANCE_START: Self = Self(2);
    /// Shown before the first attach.
    pub const ATTACH: Self = Self(4);
    /// Shown before a pane first gets the keyboard.
    pub const INTERACTIVE: Self = Self(8);
    /// Every overlay.
    pub const ALL: Self = Self(15);

    /// Whether every overlay of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Help {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for Help {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = [
            (Self::GENERAL, "GENERAL"),
            (Self::INSTANCE_START, "INSTANCE_START"),
            (Self::ATTACH, "ATTACH"),
            (Self::INTERACTIVE, "INTERACTIVE"),
        ];
        let names = all.iter().filter(|(help, _)| self.contains(*help));
        let names: Vec<&str> = names.map(|(_, name)| *name).collect();
        match names.is_empty() {
            true => f.write_str("NONE"),
            false => f.write_str(&names.join(" | ")),
        }
    }
}
