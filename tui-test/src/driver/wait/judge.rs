//! Judges one condition against what the program, and not the test, has put on a screen.

use crate::condition::{Condition, Scene};
use crate::driver::Program;
use crate::driver::input::Input;
use crate::driver::transport::Tty;
use crate::screen::Screen;

/// A condition, and all that it is judged against but the screen.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub condition: &'a Condition,
    pub before: &'a Screen,
    pub input: &'a Input,
}

impl Judge<'_> {
    /// A command or a submitted line counts as echo, whoever drew it, and masked cells never change.
    pub fn on<T>(
        &self,
        program: &Program,
        screen: &Screen,
        look: impl FnOnce(&Scene<'_>) -> T,
    ) -> T {
        let own_echo = self.input.last.as_ref().and_then(|it| it.own_echo.as_ref());
        let screen = self.input.commands.mark(screen);
        look(&Scene {
            screen: &own_echo.map(|echo| echo.mark(&screen)).unwrap_or(screen),
            before: self.before,
            exited: program.exit().is_some(),
            masks: &program.masks,
            echo_counts: false,
            any_place: false,
        })
    }

    pub fn holds_on(&self, program: &Program, screen: &Screen) -> bool {
        self.on(program, screen, |scene| self.condition.judge(scene))
    }

    pub fn holds(&self, program: &Program) -> bool {
        self.holds_on(program, program.screen())
    }

    pub fn explain(&self, program: &mut Program) -> Vec<String> {
        let has_crashed = program.crash().is_some();
        self.on(program, program.screen(), |scene| {
            self.condition.explain_given_crash(has_crashed, scene)
        })
    }

    /// Whether the text has been shown since the last input, and has scrolled off the screen.
    pub fn has_scrolled_by(&self, program: &mut Program) -> bool {
        let entered = self.input.last.iter().flat_map(|it| &it.entered);
        let is_ours = |line: &str| {
            let ends_in =
                |it: &str| !it.trim().is_empty() && line.trim_end().ends_with(it.trim_end());
            // A line that the program drew as we typed it stood under the cursor at Enter.
            let was_drawn = |screen: &Screen| {
                let row = screen.cursor().row;
                match row > 0 && screen.is_wrapped(row - 1) {
                    true => ends_in(screen.row_str(row)),
                    false => line.trim_end() == screen.row_str(row),
                }
            };
            let is_entered = |(typed, screen): &(String, Option<Screen>)| {
                typed.lines().any(ends_in) && screen.as_ref().is_none_or(was_drawn)
            };
            self.input.commands.has_line(line) || entered.clone().any(is_entered)
        };
        let mut scrolled = std::mem::take(&mut program.scrolled);
        let on_screen = |condition: &Condition| Judge { condition, ..*self }.holds(program);
        let is_met = scrolled.meets(self.condition, is_ours, on_screen);
        program.scrolled = scrolled;
        is_met
    }

    /// Whether nothing but the source code in a traceback shows it, if there is one.
    pub fn is_only_quoted(&self, program: &Program) -> Option<bool> {
        let is_full_screen = program.screen().modes().alternate_screen();
        let may_show = self.input.is_shell || is_full_screen;
        let is_quoted = (program.observers.crashes).only_quotes(self.condition, may_show)?;
        // Any other program that fills the screen can only be showing a traceback.
        let may_have_raised = || program.tty().is_some_and(Tty::runs_python_or_node);
        Some(is_quoted && (!is_full_screen || may_have_raised()))
    }

    pub fn holds_if_alive(&self, program: &Program, screen: &Screen) -> bool {
        self.on(program, screen, |scene| {
            self.condition.judge(&Scene {
                exited: false,
                ..*scene
            })
        })
    }
}
