//! The built-in profiles, which `drive start --profile` boots.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use tui_test::__private::engine::wire::{Answer, Refusal};
use tui_test::__private::engine::{Boot, Held};
use tui_test::__private::steps::note_app;
use tui_test::panes::{AgentFactory, Nav};
use tui_test::{App, Fixture};

#[derive(Clone, Copy, Debug, ValueEnum, Serialize, Deserialize)]
pub(crate) enum Profile {
    AgentFactory,
}

impl Profile {
    /// Its name in `tui_test::panes`.
    pub fn type_name(self) -> String {
        format!("{self:?}")
    }

    /// With `needs_program`, no command was given in place of the profile's own.
    pub fn apply(self, fx: &mut Fixture, needs_program: bool) -> Answer<()> {
        let Self::AgentFactory = self;
        if let Some(reason) = Nav::<AgentFactory>::unavailable().filter(|_| needs_program) {
            return Err(Refusal::failed(format!(
                "cannot start the profile: {reason}"
            )));
        }
        Nav::<AgentFactory>::fixture(fx);
        Ok(())
    }

    pub fn boot(self) -> Boot {
        let Self::AgentFactory = self;
        note_app(|helpers| tui_test::__find_steps!(helpers, Nav<AgentFactory>));
        |term| Held::new(Nav::<AgentFactory>::ready(term))
    }
}
