//! The terminal's input methods.

use super::Terminal;
use crate::condition::Condition;
use crate::input::{Gesture, IntoKey, Mouse, Signal};
use crate::step::Step;

/// Input that has been sent. Add [`until`](Self::until) to wait for its effect.
#[derive(Debug)]
pub struct Action<'a> {
    pub(super) term: &'a mut Terminal,
}

impl Action<'_> {
    /// Waits until the input has brought about `condition`.
    ///
    /// It is refused if `condition` held before the input, or if a line that the input typed would
    /// satisfy it, since it could then pass though the program did nothing.
    #[track_caller]
    pub fn until(self, condition: impl Into<Condition>) {
        self.term.step(&Step::Until(condition.into()));
    }
}

/// Each of these first lets the program finish with earlier input, encodes for the modes that the
/// program has set, and writes a key only once the one before has been read.
impl Terminal {
    /// Presses one key: a [`Key`](crate::Key), a `char`, or a name such as `"enter"`, `"ctrl+w"` or `"C-w"`.
    #[track_caller]
    pub fn press(&mut self, key: impl IntoKey) -> Action<'_> {
        let key = key.into_key();
        let key = self.engine(|_| key);
        self.act(Step::Press(key))
    }

    /// Types text, a key at a time. Nothing in it is interpreted; a newline is Enter.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) -> Action<'_> {
        self.act(Step::Type(text.into()))
    }

    /// Types text with named keys in angle brackets, such as `":wq<enter>"`.
    /// Anything else in angle brackets is typed as it stands, and `<lt>` is `<`.
    #[track_caller]
    pub fn keys(&mut self, keys: &str) -> Action<'_> {
        self.act(Step::Keys(keys.into()))
    }

    /// Types a line, and presses Enter once the whole of it has newly appeared.
    ///
    /// A line that arrives mangled is cleared with Ctrl-U and typed again, up to 4 times. After
    /// that the test fails, with no Enter sent. The line must fit on the screen.
    #[track_caller]
    pub fn submit_line(&mut self, line: &str) -> Action<'_> {
        self.act(Step::Submit(line.into()))
    }

    /// Pastes text in one piece, bracketed if the program has asked for that.
    #[track_caller]
    pub fn paste(&mut self, text: &str) -> Action<'_> {
        self.act(Step::Paste(text.into()))
    }

    /// Writes these very bytes.
    #[track_caller]
    pub fn send_bytes(&mut self, bytes: &[u8]) -> Action<'_> {
        self.act(Step::Bytes(bytes.into()))
    }

    /// Waits for text or a regex, and clicks its middle. It must be in exactly one place.
    #[track_caller]
    pub fn click(&mut self, target: impl Into<Condition>) -> Action<'_> {
        self.act(Step::Click(target.into()))
    }

    /// Any other mouse action; [`locate`](Self::locate) finds its place. It fails if the program
    /// is not tracking the mouse.
    #[track_caller]
    pub fn mouse(&mut self, action: Mouse) -> Action<'_> {
        self.act(Step::Mouse(Gesture::of(action)))
    }

    /// Reports that the window has gained or lost focus. It fails if the program has not asked to know.
    #[track_caller]
    pub fn focus(&mut self, focused: bool) -> Action<'_> {
        self.act(Step::Focus(focused))
    }

    /// Sends a signal to the program itself. `press("ctrl+c")` reaches its foreground job instead.
    #[track_caller]
    pub fn signal(&mut self, signal: Signal) -> Action<'_> {
        self.act(Step::Signal(signal))
    }

    /// Resizes the terminal, within 2x2 and 1000x1000.
    #[track_caller]
    pub fn resize(&mut self, cols: u16, rows: u16) -> Action<'_> {
        self.act(Step::Resize(cols, rows))
    }

    #[track_caller]
    pub(super) fn act(&mut self, step: Step) -> Action<'_> {
        self.step(&step);
        Action { term: self }
    }
}
