//! The screens of a run, for its result and for `--watch`.

use std::collections::VecDeque;

use super::{Event, Options};
use crate::driver::View;
use crate::screen::Screen;
use crate::screen::render::framed;

/// Past this many bytes of screens, the oldest are dropped from the result.
const MAX_KEPT: usize = 4 << 20;

pub(super) struct Screens {
    texts: VecDeque<String>,
    kept: usize,
    last: Option<Screen>,
    count: usize,
    options: Options,
}

impl Screens {
    pub fn new(options: &Options) -> Self {
        Self {
            texts: VecDeque::new(),
            kept: 0,
            last: None,
            count: 0,
            options: options.clone(),
        }
    }

    /// Unless it is blank, or has the text of the one before.
    pub fn add(&mut self, screen: &Screen) {
        let text = screen.text();
        if text.is_empty() || self.texts.back() == Some(&text) {
            return;
        }
        (self.last, self.count) = (Some(screen.clone()), self.count + 1);
        if self.options.watcher.is_some() {
            self.options.tell(Event::Screen(&framed(
                screen,
                &format!("screen {}", self.count),
            )));
        }
        self.kept += text.len();
        while self.kept > MAX_KEPT
            && let Some(oldest) = self.texts.pop_front()
        {
            self.kept -= oldest.len();
        }
        self.texts.push_back(text);
    }

    pub fn last(&self) -> Option<&Screen> {
        self.last.as_ref()
    }

    /// The last screen shown, if `view` is blank. A full-screen program leaves it so when it exits.
    pub fn in_place_of(&self, view: &View) -> Option<&Screen> {
        self.last().filter(|_| view.screen.text().is_empty())
    }

    /// What a report shows for `view`.
    pub fn last_view(&self, view: &View) -> String {
        let heading = format!("the last screen shown; {}", view.program_state);
        (self.in_place_of(view)).map_or_else(|| view.framed(), |it| framed(it, &heading))
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.texts).into()
    }
}
