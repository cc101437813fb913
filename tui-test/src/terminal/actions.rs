//! The terminal's input methods.

use std::time::Duration;

use super::Terminal;
use crate::condition::{Condition, any};
use crate::input::{Gesture, IntoKey, Mouse, Signal};
use crate::screen::Theme;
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
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo Saved"#]).launch().unwrap();
    /// term.press("enter").until("Saved");
    /// ```
    #[track_caller]
    pub fn until(self, condition: impl Into<Condition>) {
        self.term.step(&Step::Until(condition.into()));
    }

    /// As [`until`](Self::until), for any one of several. Gives the index of the first that holds.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo Saved"#]).launch().unwrap();
    /// assert_eq!(term.press("enter").until_any(["Overwrite?", "Saved"]), 1);
    /// ```
    #[track_caller]
    pub fn until_any(self, conditions: impl IntoIterator<Item = impl Into<Condition>>) -> usize {
        self.term.which(&Step::Until(any(conditions)))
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

    /// Types text with `gap` between its keys, as a person would: slowly enough for a program to
    /// act on each, unless it has a debounce.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo 1 result"#]).launch().unwrap();
    /// term.type_slowly("plum\n", Duration::from_millis(40)).until("1 result");
    /// ```
    #[track_caller]
    pub fn type_slowly(&mut self, text: &str, gap: Duration) -> Action<'_> {
        self.act(Step::TypeSlowly {
            text: text.into(),
            gap,
        })
    }

    /// Holds a key down until it has come this many `times`, 30 a second. A program that has asked
    /// for kitty's event types gets a press, repeats and a release.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo ${#x} letters"#]).launch().unwrap();
    /// term.hold('a', 5);
    /// term.press("enter").until("5 letters");
    /// ```
    #[track_caller]
    pub fn hold(&mut self, key: impl IntoKey, times: u32) -> Action<'_> {
        let key = key.into_key();
        let key = self.engine(|_| key);
        self.act(Step::Hold { key, times })
    }

    /// Types text with named keys in angle brackets, such as `":wq<enter>"`.
    /// Anything else in angle brackets is typed as it stands, and `<lt>` is `<`.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo got $x"#]).launch().unwrap();
    /// term.keys("pluz<backspace>m<enter>").until("got plum");
    /// ```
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
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"stty raw -echo; printf '\033[?1000hOpen Open'; head -c1 >/dev/null; echo opened"#]).launch().unwrap();
    /// term.click(text("Open").nth(1)).until("opened");
    /// ```
    #[track_caller]
    pub fn click(&mut self, target: impl Into<Condition>) -> Action<'_> {
        self.act(Step::Click(target.into()))
    }

    /// Any other mouse action; [`locate`](Self::locate) finds its place. It fails if the program
    /// is not tracking the mouse.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"stty raw -echo; printf '\033[?1000hInbox'; head -c1 >/dev/null; echo older"#]).launch().unwrap();
    /// let list = term.locate("Inbox");
    /// term.mouse(Mouse::wheel_down(list)).until("older");
    /// ```
    #[track_caller]
    pub fn mouse(&mut self, action: Mouse) -> Action<'_> {
        self.act(Step::Mouse(Gesture::of(action)))
    }

    /// Reports that the window has gained or lost focus. It fails if the program has not asked to know.
    #[track_caller]
    pub fn focus(&mut self, focused: bool) -> Action<'_> {
        self.act(Step::Focus(focused))
    }

    /// Switches the terminal's colours. A program that has set mode 2031 is told, and any other
    /// finds out when it next asks.
    #[track_caller]
    pub fn set_theme(&mut self, theme: Theme) -> Action<'_> {
        self.act(Step::Theme(theme))
    }

    /// Sends a signal to the program itself. `press("ctrl+c")` reaches its foreground job instead.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"trap 'echo reloaded' USR1; echo ready; read x; read x"#]).launch().unwrap();
    /// # term.wait_for("ready");
    /// term.signal(Signal::User1).until("reloaded");
    /// ```
    #[track_caller]
    pub fn signal(&mut self, signal: Signal) -> Action<'_> {
        self.act(Step::Signal(signal))
    }

    /// Resizes the terminal, within 2x2 and 1000x1000.
    #[track_caller]
    pub fn resize(&mut self, cols: u16, rows: u16) -> Action<'_> {
        self.act(Step::Resize(cols, rows))
    }

    /// Closes the terminal, as closing its window does. The program gets `SIGHUP`, and its reads
    /// and writes fail. The last screen stays, and no more keys can be sent.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x"#]).launch().unwrap();
    /// term.close().until(exited());
    /// ```
    #[track_caller]
    pub fn close(&mut self) -> Action<'_> {
        self.act(Step::Close)
    }

    #[track_caller]
    pub(super) fn act(&mut self, step: Step) -> Action<'_> {
        self.step(&step);
        Action { term: self }
    }
}
