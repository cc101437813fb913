//! Nav mode: starting and ending the app, and its panes.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::process::ExitStatus;
use std::sync::Arc;

use super::reading::{Focus, Mode, Reading};
use super::session::{Session, observers};
use super::{Area, Help, Marker, Profile, Verb, first_run};
use crate::{App, Fixture, Mouse, Position, Screen, Terminal, predicate, tui_steps};

/// The app has the keyboard. A scenario that takes one boots the app of the profile `P`.
pub struct Nav<P> {
    pub(super) session: Session,
    profile: PhantomData<fn() -> P>,
}

observers!(Nav);

impl<P: Profile> App for Nav<P> {
    fn fixture(fx: &mut Fixture) {
        P::fixture(fx);
        first_run::<P>(fx, Help::NONE);
    }

    fn unavailable() -> Option<String> {
        P::unavailable()
    }

    #[track_caller]
    fn ready(term: Terminal) -> Self {
        boot::<P>(term)
    }
}

#[tui_steps]
fn boot<P: Profile>(term: Terminal) -> Nav<P> {
    Nav::new(Session::boot(term, P::blueprint()))
}

impl<P> Nav<P> {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session,
            profile: PhantomData,
        }
    }
}

#[tui_steps]
impl<P> Nav<P> {
    /// Takes the keyboard back from a pane, if one has it, as after a double click.
    pub fn ensure_nav(&mut self) {
        if self.session.steady().mode == Mode::Interactive {
            self.session.enter(Verb::Leave, Mode::Nav);
        }
        self.session.expect(Mode::Nav);
    }

    /// Shows the selected instance in a pane, which takes the focus.
    pub fn open_pane(&mut self) {
        self.session.require(&[Marker::PaneFocus]);
        self.session.focus_row();
        self.session
            .press_until(Verb::OpenPane, "a pane to take the focus", |now| {
                now.focus == Focus::Pane
            });
    }

    /// Hides the focused pane, or else the next one in the focus ring.
    pub fn hide_pane(&mut self) {
        self.session.require(&[Marker::PaneFocus]);
        let has_area = self
            .session
            .reader
            .blueprint
            .areas
            .contains_key(&Area::PaneHeader);
        assert!(has_area, "the blueprint has no Area::PaneHeader");
        let before = self.session.focus(Focus::Pane).pane_header;
        self.session
            .press_until(Verb::HidePane, "the pane header to change", move |now| {
                now.pane_header != before
            });
    }

    /// Turns the wheel over the first pane: up for a negative number of notches, down for a
    /// positive one. Each notch must change what the pane shows.
    pub fn scroll(&mut self, notches: i32) {
        for _ in 0..notches.unsigned_abs() {
            let now = self.session.expect(Mode::Nav);
            let Some(pane) = now.panes.first() else {
                panic!("there is no pane to scroll");
            };
            let at = Position::new(pane.rows.start.midpoint(pane.rows.end - 1), pane.cols.start);
            let wheel = if notches < 0 {
                Mouse::wheel_up(at)
            } else {
                Mouse::wheel_down(at)
            };
            let (inside, before) = (pane.region(), self.screen().text_in(&pane.region()));
            let scrolled = predicate("the pane to scroll", move |screen| {
                screen.text_in(&inside) != before
            });
            self.session.term.mouse(wheel).until(scrolled);
        }
    }

    /// Resizes the terminal, and waits until the app has laid itself out for the new size.
    pub fn resize(&mut self, cols: u16, rows: u16) {
        let before = margins(&self.session.expect(Mode::Nav), &self.screen());
        let reader = Arc::clone(&self.session.reader);
        self.session.term.resize(cols, rows);
        // The old picture stays on the resized screen, hints and all, until the app repaints.
        self.wait_for(predicate(
            format!("the app to repaint at {cols}x{rows}"),
            move |screen| {
                let now = reader.read(screen);
                (screen.cols(), screen.rows()) == (cols, rows)
                    && now.mode == Mode::Nav
                    && margins(&now, screen) == before
            },
        ));
        self.session.steady();
    }

    /// Merges TOML into the app's config file, and starts the app again. The helpers follow any
    /// key that it rebinds.
    pub fn set_config(&mut self, toml: &str) {
        let Some(path) = &self.session.reader.blueprint.config else {
            panic!("the blueprint has no `config_file`");
        };
        self.sandbox().merge_toml(path, toml);
        self.relaunch();
    }

    /// [`Terminal::relaunch`], and waits until the app has booted.
    pub fn relaunch(&mut self) {
        self.session.term.relaunch();
        self.session.reboot();
    }

    /// [`Terminal::relaunch_with`], and waits until the app has booted.
    pub fn relaunch_with(&mut self, command: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        self.session.term.relaunch_with(command);
        self.session.reboot();
    }

    /// Quits, and returns the exit status. The sandbox stays, for checks or a relaunch.
    pub fn quit(&mut self) -> ExitStatus {
        self.session.expect(Mode::Nav);
        self.session.press(Verb::Quit);
        self.session.term.wait_exit()
    }
}

/// The columns to the right of the last pane, and the rows below it.
fn margins(reading: &Reading, screen: &Screen) -> Option<(u16, u16)> {
    let pane = reading.panes.last()?;
    Some((screen.cols() - pane.cols.end, screen.rows() - pane.rows.end))
}
