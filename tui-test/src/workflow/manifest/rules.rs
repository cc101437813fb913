//! Refuses a check whose verdict is settled before the program does anything.

use tui_test_yaml::Place;

use super::Workflow;
use super::problem::Code;
use super::reader::Reader;
use crate::workflow::keys::echo_of;
use crate::workflow::phrase::{Expectation, Forbidden, exact, fold};

impl Reader {
    pub(super) fn check_phrases(
        &mut self,
        workflow: &Workflow,
        expect: &[(Expectation, Place)],
        never: &[(Forbidden, Place)],
    ) {
        // A pipe echoes nothing.
        let echo = workflow
            .screen
            .map(|_| echo_of(&workflow.input))
            .unwrap_or_default();
        let (echo, folded_echo) = (exact(&echo), fold(&echo));

        for (expectation, place) in expect {
            if expectation.has_loose_number() {
                let message =
                    format!("the expectation {expectation} may be met with another number");
                let fix = "put exact text in inner quotes, as in `'\"Total: 42\"'`";
                self.warn(Code::LooseNumber, *place, message, fix);
            }
            let typed = expectation
                .parts_in(&echo, &folded_echo)
                .filter(|it| *it)
                .count();
            if expectation.parts.is_empty() {
                let message = format!("the expectation {expectation} has no meaningful word");
                let fix = "use words of three or more characters, or put exact text in inner quotes, as in `'\"OK\"'`";
                self.refuse(Code::NoMeaningfulWord, *place, message, fix);
            } else if typed >= expectation.needed() {
                let message = format!(
                    "this workflow's own typing would show {expectation}, whatever the program does"
                );
                let fix = "expect text that only the program can produce, or remove `screen`: a pipe echoes nothing";
                self.refuse(Code::TypedExpectation, *place, message, fix);
            }
        }

        let quoted = expect.iter().filter(|(it, _)| it.is_quoted);
        let quoted: Vec<_> = quoted
            .map(|(it, _)| (it, fold(&it.parts.concat())))
            .collect();
        for (forbidden, place) in never {
            if forbidden.folded.is_empty() {
                self.refuse(
                    Code::BadValue,
                    *place,
                    "this `never` is blank",
                    "name the text that must not show, or remove the entry",
                );
                continue;
            }
            if folded_echo.contains(&forbidden.folded) {
                let message =
                    format!("this workflow's own typing would show {forbidden}, which it forbids");
                let fix =
                    "forbid text that is not typed, or remove `screen`: a pipe echoes nothing";
                self.refuse(Code::TypedNever, *place, message, fix);
            }
            if let Some((expectation, _)) = quoted
                .iter()
                .find(|(_, text)| text.contains(&forbidden.folded))
            {
                let message = format!(
                    "{forbidden} is forbidden, but the expectation {expectation} contains it"
                );
                self.refuse(
                    Code::NeverInExpectation,
                    *place,
                    message,
                    "make the `never` more specific, or change the expectation",
                );
            }
        }
    }
}
