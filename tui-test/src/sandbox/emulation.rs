//! The kind of terminal that a fixture asks for.

use std::borrow::Cow;

use super::{Fixture, terminfo};
use crate::emulator::Emulation;
use crate::screen::Theme;

impl Fixture {
    /// The kind of terminal. The default is [`Emulation::Xterm`], or what `TUI_TEST_EMULATION` names.
    ///
    /// ```
    /// let mut fx = tui_test::Fixture::new();
    /// fx.emulation(tui_test::Emulation::Modern).command(["echo", "👍🏽|"]);
    /// let mut term = fx.launch()?;
    /// assert_eq!(term.locate("|").col, 2);
    /// # Ok::<(), tui_test::Error>(())
    /// ```
    pub fn emulation(&mut self, emulation: Emulation) -> &mut Self {
        self.launch.emulation = Some(emulation);
        self
    }

    /// The terminal's colours at the start. [`Terminal::set_theme`](crate::Terminal::set_theme)
    /// switches them.
    pub fn theme(&mut self, theme: Theme) -> &mut Self {
        self.launch.theme = theme;
        self
    }

    /// What to launch in a run whose emulation is `variant`. The fixture's own choices come first.
    pub(crate) fn under(&self, variant: Emulation) -> Cow<'_, Self> {
        let mut fixture = Cow::Borrowed(self);
        let has_chosen = self.launch.emulation.is_some() || self.launch.graphics.any();
        if !has_chosen && variant != Emulation::default() {
            fixture.to_mut().emulation(variant);
        }
        if fixture.launch.emulation == Some(Emulation::Color16) {
            let fixture = fixture.to_mut();
            let own = std::mem::take(&mut fixture.env);
            fixture.terminfo(terminfo::COLOR_16).env_remove("COLORTERM");
            fixture.env.extend(own);
        }
        fixture
    }
}
