//! A terminal as a failure report shows it.

use std::fmt::Write;

use super::{Executor, RunVariant};
use crate::input::Key;
use crate::screen::render::framed;
use crate::screen::{Screen, printable};
use crate::trace::Secrets;

/// A terminal at one moment.
#[derive(Clone)]
pub(crate) struct View {
    pub screen: Screen,
    /// For the failure snapshot.
    pub masked: Screen,
    pub program_state: String,
    unknown_sequences: Vec<String>,
    variant: RunVariant,
    misspelt_key: Option<(String, Key)>,
}

impl View {
    pub fn of(executor: &Executor) -> Self {
        Self::showing(executor.screen(), executor)
    }

    /// With a screen that the program showed earlier.
    pub fn showing(screen: &Screen, executor: &Executor) -> Self {
        let program = &executor.driver.program;
        Self {
            screen: program.observers.trace.hide(screen),
            masked: program.observers.trace.hide(&program.masked(screen)),
            program_state: program.state(),
            unknown_sequences: program.emulator().unknown_sequences(),
            variant: executor.variant,
            misspelt_key: executor.driver.input.misspelt_key.clone(),
        }
    }

    /// A view may be older than a secret that it shows.
    pub fn without(&self, secrets: &Secrets) -> Self {
        let sequences = self.unknown_sequences.iter();
        Self {
            screen: secrets.screen(&self.screen),
            masked: secrets.screen(&self.masked),
            program_state: self.program_state.clone(),
            variant: self.variant,
            misspelt_key: self
                .misspelt_key
                .clone()
                .filter(|(word, _)| secrets.text(word) == *word),
            unknown_sequences: sequences.map(|it| secrets.text(it)).collect(),
        }
    }

    pub fn framed(&self) -> String {
        let (screen, cursor) = (&self.screen, self.screen.cursor());
        let size = format!("{}x{}", screen.cols(), screen.rows());
        let heading = format!(
            "{size}, cursor {}:{}, {}",
            cursor.row, cursor.col, self.program_state
        );
        let hint = self.misspelt_key.as_ref().map(|(word, key)| {
            format!(
                "{} was typed as text: did you mean <{key}>?\n",
                printable(word)
            )
        });
        let mut text = hint.unwrap_or_default() + framed(screen, &heading).trim_end();
        #[cfg(feature = "graphics")]
        if let Some(frame) = screen.frame() {
            let (width, height) = (frame.width(), frame.height());
            let _ = write!(
                text,
                "\nnot drawn above: an image of {width}x{height} pixels"
            );
        }
        if !self.unknown_sequences.is_empty() {
            let _ = write!(
                text,
                "\nnot implemented by tui-test: {}",
                self.unknown_sequences.join(", ")
            );
        }
        if self.variant != RunVariant::default() {
            let _ = write!(text, "\nunder: {}", self.variant.to_string().trim_end());
        }
        text
    }
}
