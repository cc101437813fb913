//! The two modes in which an instance has the keyboard.

use std::marker::PhantomData;
use std::sync::Arc;

use super::reading::{Focus, Mode};
use super::session::{Session, observers};
use super::{Help, Marker, Nav, Verb};
use crate::{Action, Region, Sandbox, Screen, predicate, text, tui_steps};

/// A pane has the keyboard, and the app is still around it.
pub struct Interactive<P> {
    session: Session,
    submitted: Option<Submitted>,
    profile: PhantomData<fn() -> P>,
}

/// An instance has the keyboard and the whole screen.
pub struct Attached<P> {
    session: Session,
    submitted: Option<Submitted>,
    clients_before: usize,
    profile: PhantomData<fn() -> P>,
}

/// The last line, and the screen before it was typed.
type Submitted = (String, Screen);

observers!(Interactive);
observers!(Attached);

#[tui_steps]
impl<P> Nav<P> {
    /// Gives the keyboard to the focused pane, or else to the selected instance.
    #[must_use = "the app ends when this is dropped"]
    pub fn enter_interactive(self) -> Interactive<P> {
        let mut session = self.session;
        session.require(&[Marker::Interactive, Marker::LiveCorner]);
        session.focus_target();
        let live = session.when("interactive mode", |now| {
            now.mode == Mode::Interactive && now.live_pane().is_some()
        });
        session.press_past_help(Verb::Interact, Help::INTERACTIVE, live);
        Interactive {
            session,
            submitted: None,
            profile: PhantomData,
        }
    }

    /// Gives the whole screen to the focused pane, or else to the selected instance, and waits for
    /// its [prompt](Marker::Prompt).
    #[must_use = "the app ends when this is dropped"]
    pub fn attach(self) -> Attached<P> {
        let mut session = self.session;
        session.require(&[Marker::Prompt]);
        session.focus_target();
        let clients_before = tmux_clients(session.term.sandbox());
        let attached = session.when("the app's frame to go, and a prompt to be drawn", |now| {
            now.prompt
        });
        session.press_past_help(Verb::Attach, Help::ATTACH, attached);
        Attached {
            session,
            submitted: None,
            clients_before,
            profile: PhantomData,
        }
    }
}

#[tui_steps]
impl<P> Interactive<P> {
    /// [`Terminal::submit_line`](crate::Terminal::submit_line): Enter follows only once the whole
    /// line has newly appeared. The line must fit in the pane.
    pub fn submit_line(&mut self, line: &str) -> Action<'_> {
        self.session.expect(Mode::Interactive);
        self.submitted = Some((line.to_owned(), self.screen()));
        self.session.term.submit_line(line)
    }

    /// Another name for [`submit_line`](Self::submit_line).
    pub fn send_to_pane(&mut self, line: &str) -> Action<'_> {
        self.submit_line(line)
    }

    /// Waits until this pane has more copies of some text, however it wraps them, than it had before
    /// the last submitted line. Text that the line itself holds is refused.
    pub fn expect_output(&mut self, output: &str) {
        self.session
            .expect_output(Mode::Interactive, self.submitted.as_ref(), output);
    }

    /// Takes the keyboard back.
    pub fn exit_interactive(mut self) -> Nav<P> {
        self.session.expect(Mode::Interactive);
        self.session.enter(Verb::Leave, Mode::Nav);
        Nav::new(self.session)
    }

    /// Sends nothing, and waits for the app to take the keyboard back, as when the shell exits.
    pub fn wait_for_nav(mut self) -> Nav<P> {
        self.session.expect(Mode::Nav);
        Nav::new(self.session)
    }
}

#[tui_steps]
impl<P> Attached<P> {
    /// [`Terminal::submit_line`](crate::Terminal::submit_line): Enter follows only once the whole
    /// line has newly appeared.
    pub fn submit_line(&mut self, line: &str) -> Action<'_> {
        self.session.expect_attached();
        self.submitted = Some((line.to_owned(), self.screen()));
        self.session.term.submit_line(line)
    }

    /// Waits until the screen has more copies of some text than it had before the last submitted
    /// line. Text that the line itself holds is refused.
    pub fn expect_output(&mut self, output: &str) {
        self.session
            .expect_output(Mode::Attached, self.submitted.as_ref(), output);
    }

    /// Presses the detach key, and waits for the app and for its tmux client to end. The key is
    /// sent exactly once, since a second try would hide that the first was not understood.
    pub fn detach(mut self) -> Nav<P> {
        self.session.expect_attached();
        let back = self.session.when(DETACHED, |now| now.mode == Mode::Nav);
        self.session.press(Verb::Detach).until(back);
        self.wait_for_nav()
    }

    /// [`detach`](Self::detach) with these very bytes, such as `"\x1b[119;5u"` for Ctrl-W.
    pub fn detach_with(mut self, bytes: impl AsRef<[u8]>) -> Nav<P> {
        self.session.expect_attached();
        let back = self.session.when(DETACHED, |now| now.mode == Mode::Nav);
        self.session.term.send_bytes(bytes.as_ref()).until(back);
        self.wait_for_nav()
    }

    /// Sends nothing, and waits for the attach to end by itself, as when the shell exits.
    pub fn wait_for_nav(mut self) -> Nav<P> {
        self.session.wait("nav mode", |now| now.mode == Mode::Nav);
        let before = self.clients_before;
        let label = format!(
            "the attach's tmux client to end (there were {before} before it; more is a leak)"
        );
        self.session
            .term
            .wait_sandbox(&label, |sandbox| tmux_clients(sandbox) <= before);
        Nav::new(self.session)
    }
}

const DETACHED: &str = "the detach key to bring the app back";

impl Session {
    /// Elsewhere in the focus ring, the same keys mean other things.
    #[track_caller]
    fn focus_target(&mut self) {
        if self.expect(Mode::Nav).focus != Focus::Pane {
            self.focus_row();
        }
    }

    /// An attach that has ended does not come back, so there is nothing to wait for.
    #[track_caller]
    fn expect_attached(&mut self) {
        let mode = self.look().mode;
        assert!(
            mode == Mode::Attached,
            "the attach has ended: the screen shows {mode}\nif it is meant to, call `wait_for_nav`"
        );
    }

    #[track_caller]
    fn expect_output(&mut self, mode: Mode, submitted: Option<&Submitted>, output: &str) {
        assert!(!output.trim().is_empty(), "cannot wait for blank output");
        assert!(
            !submitted.is_some_and(|(line, _)| line.contains(output.trim())),
            "refused to wait for {output:?}: our own typing shows it\n\
             wait for text that only the program can produce: submit `echo OK_$((6*7))`, and wait for `OK_42`"
        );
        let (reader, wanted) = (Arc::clone(&self.reader), text(output).wrapped());
        let copies = move |screen: &Screen| {
            let now = reader.read(screen);
            let region = match now.live_pane() {
                _ if now.mode != mode => return 0,
                Some(pane) if mode == Mode::Interactive => pane.region(),
                _ => Region::all(),
            };
            wanted.clone().within(region).find(screen).len()
        };
        let before = submitted.map_or(0, |(_, screen)| copies(screen));
        let label = match before {
            0 => format!("{output:?} from the instance"),
            _ => format!("{output:?} to appear again (it was there before the line)"),
        };
        self.term
            .wait_for(predicate(label, move |screen| copies(screen) > before));
    }
}

#[track_caller]
fn tmux_clients(sandbox: &Sandbox) -> usize {
    if sandbox.tmux_sessions().is_empty() {
        return 0;
    }
    let clients = sandbox
        .run(["tmux", "list-clients", "-F", "#{client_pid}"])
        .stdout;
    String::from_utf8_lossy(&clients).lines().count()
}
