//! Holds a workflow's `expect` and `never` against all that the program shows.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use unicode_width::UnicodeWidthStr;

use super::output::Output;
use super::phrase::{Expectation, Forbidden, Window, exact, fold};
use super::screens::Screens;
use super::{Options, Workflow};
use crate::condition::{Condition, Scene};
use crate::driver::{self, Crashes, Frame, Needs, Observer, Stream};
use crate::error::{ErrorKind, Result};
use crate::screen::Screen;

pub(super) struct Judge {
    unmet: Vec<Sought>,
    never: Vec<Forbidden>,
    /// One for each [`Stream`].
    windows: [Window; 3],
    /// A pipe's output, in the two forms in which expectations are sought.
    evidence: [Window; 2],
    /// All output, in which a traceback may quote the program's source.
    reports: Crashes,
    is_shell: bool,
    /// Why the workflow has already failed.
    pub hit: Option<String>,
    pub screens: Screens,
    /// The last screen searched for `never`, and for `expect`.
    searched: [Option<Screen>; 2],
    options: Options,
    /// Only without a screen.
    pub output: Option<Output>,
}

/// The driver's handle on a judge, and the run's.
#[derive(Clone)]
pub(super) struct SharedJudge(Arc<Mutex<Judge>>);

impl SharedJudge {
    pub fn lock(&self) -> MutexGuard<'_, Judge> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Sought {
    expectation: Expectation,
    conditions: Vec<Condition>,
    /// Which parts were on the screen that had the most of them; for a pipe, in any of its output.
    best: Vec<bool>,
}

impl Sought {
    fn is_met(&self) -> bool {
        count(&self.best) >= self.expectation.needed()
    }

    /// Takes the parts that have been `found`, but for those that only a traceback's source has.
    fn note(&mut self, mut found: Vec<bool>, reports: Option<&Crashes>, may_show: bool) {
        let is_enough = count(&found) >= self.expectation.needed();
        if let Some(reports) = reports.filter(|it| is_enough && it.may_quote()) {
            for (found, part) in found.iter_mut().zip(&self.conditions) {
                *found = *found && reports.only_quotes(part, may_show) != Some(true);
            }
        }
        if count(&found) > count(&self.best) {
            self.best = found;
        }
    }
}

fn count(found: &[bool]) -> usize {
    found.iter().filter(|it| **it).count()
}

/// The screen's text, with soft-wrapped rows joined.
fn flowing_text(screen: &Screen) -> String {
    let mut text = String::new();
    for row in 0..screen.rows() {
        let line = screen.row_str(row);
        text.push_str(line);
        if !screen.is_wrapped(row) || line.width() < usize::from(screen.cols()) {
            text.push('\n');
        }
    }
    text
}

fn is_new(last: &mut Option<Screen>, screen: &Screen) -> bool {
    !last
        .replace(screen.clone())
        .is_some_and(|last| last.same_cells(screen) && !last.has_echo())
}

impl Judge {
    pub fn shared(workflow: &Workflow, options: &Options, is_shell: bool) -> SharedJudge {
        let sought = workflow.expect.iter().map(|expectation| Sought {
            conditions: expectation.conditions().collect(),
            best: vec![false; expectation.parts.len()],
            expectation: expectation.clone(),
        });
        let parts = workflow.expect.iter().flat_map(|it| &it.parts);
        let phrases = parts.chain(workflow.never.iter().map(|it| &it.folded));
        let longest = phrases.map(String::len).max().unwrap_or(0);
        SharedJudge(Arc::new(Mutex::new(Self {
            unmet: sought.collect(),
            never: workflow.never.clone(),
            windows: [(); 3].map(|()| Window::new(fold, longest)),
            evidence: [exact, fold].map(|form| Window::new(form, longest)),
            reports: Crashes::default(),
            is_shell,
            hit: None,
            screens: Screens::new(options),
            searched: [None, None],
            options: options.clone(),
            output: workflow.screen.is_none().then(Output::default),
        })))
    }

    pub fn all_met(&self) -> bool {
        self.unmet.is_empty()
    }

    pub fn is_met(&self, expectation: &Expectation) -> bool {
        !self.unmet.iter().any(|it| it.expectation == *expectation)
    }

    /// The next piece of a pipe's output, all of which is one body of evidence.
    fn seek_in_output(&mut self, text: &str) {
        if !self.all_met() && !text.is_empty() {
            let [exact, folded] = self.evidence.each_mut().map(|window| window.advance(text));
            self.unmet.retain_mut(|sought| {
                let found = sought.expectation.parts_in(&exact, &folded);
                let found = found
                    .into_iter()
                    .zip(&sought.best)
                    .map(|(new, old)| new || *old);
                sought.note(found.collect(), Some(&self.reports), self.is_shell);
                !sought.is_met()
            });
        }
    }

    fn forbid(&mut self, folded: &str) -> Result<()> {
        let Some(forbidden) = self.never.iter().find(|it| folded.contains(&it.folded)) else {
            return Ok(());
        };
        Err(ErrorKind::Forbidden.error(
            &*self
                .hit
                .get_or_insert(format!("saw {forbidden}, which must never appear")),
        ))
    }

    /// The expectations that are not met, as a phrase, and what came nearest to each.
    pub fn missing(&self, has_crashed: bool) -> (String, Vec<String>) {
        let mut names: Vec<String> = self
            .unmet
            .iter()
            .take(5)
            .map(|it| it.expectation.to_string())
            .collect();
        if self.unmet.len() > names.len() {
            names.push(format!("{} more", self.unmet.len() - names.len()));
        }
        let mut notes = Vec::new();
        for Sought {
            expectation,
            conditions,
            best,
        } in self.unmet.iter().take(5)
        {
            let only_quotes = |it| self.reports.only_quotes(it, self.is_shell);
            if conditions.iter().any(|it| only_quotes(it) == Some(true)) {
                notes.push(format!(
                    "only the source code in a traceback shows {expectation}"
                ));
            } else if !expectation.is_quoted {
                let absent = expectation
                    .parts
                    .iter()
                    .zip(best)
                    .filter(|it| !it.1)
                    .map(|it| &**it.0);
                let (found, all, needed) = (count(best), best.len(), expectation.needed());
                let absent = absent.collect::<Vec<_>>().join(", ");
                notes.push(format!("{expectation} needs {needed} of its {all} words together, and had at most {found}; missing: {absent}"));
            } else if let Some(screen) = self.screens.last() {
                notes.extend(conditions[0].explain_given_crash(has_crashed, &Scene::of(screen)));
            }
        }
        (names.join(" and "), notes)
    }
}

impl Observer for SharedJudge {
    fn observe(&mut self, event: &driver::Event<'_>) -> Result<()> {
        let judge = &mut *self.lock();
        match (event, &mut judge.output) {
            (driver::Event::Text(Stream::Written, text), Some(output)) => {
                output.add(text, &judge.options);
                judge.seek_in_output(text);
                judge.text(Stream::Written, text)
            }
            (driver::Event::Text(stream, text), _) => judge.text(*stream, text),
            (driver::Event::Screen(screen, frame), None) => judge.screen(screen, *frame),
            (driver::Event::Output(_), _) => judge.reports.observe(event),
            _ => Ok(()),
        }
    }

    fn needs(&self) -> Needs {
        let judge = self.lock();
        Needs {
            printed: judge.output.is_none(),
            frames: true,
            scrolling: judge.output.is_none() && !judge.all_met(),
            wake_every: None,
        }
    }
}

impl Judge {
    fn text(&mut self, stream: Stream, text: &str) -> Result<()> {
        if self.never.is_empty() || text.is_empty() {
            return Ok(());
        }
        let folded = self.windows[stream as usize].advance(text);
        self.forbid(&folded)
    }

    fn screen(&mut self, screen: &Screen, frame: Frame) -> Result<()> {
        let mut verdict = Ok(());
        if !self.never.is_empty() && is_new(&mut self.searched[0], screen) {
            verdict = self.forbid(&fold(&flowing_text(screen)));
        }
        // Half a redraw could join the old screen and the new one into a phrase that neither has.
        let unmet = self.unmet.len();
        if frame != Frame::Partial && unmet > 0 && is_new(&mut self.searched[1], screen) {
            // A pager or an editor may be showing a report that is not its own.
            let reports = Some(&self.reports).filter(|_| !screen.modes().alternate_screen());
            self.unmet.retain_mut(|sought| {
                let found: Vec<bool> = sought
                    .conditions
                    .iter()
                    .map(|it| it.judge(&Scene::of(screen)))
                    .collect();
                sought.note(found, reports, self.is_shell);
                !sought.is_met()
            });
        }
        if frame == Frame::Whole || self.unmet.len() < unmet || verdict.is_err() {
            self.screens.add(screen);
        }
        verdict
    }
}
