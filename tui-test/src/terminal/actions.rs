//! The terminal's input methods.

use super::driver::Driver;
use super::{Terminal, quoted};
use crate::condition::Condition;
use crate::error::Result;
use crate::input::{IntoKey, Key, Mouse, parse_keys};
use crate::process::Signal;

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
        let condition = condition.into();
        self.term
            .call(format!("until {condition}"), true, |driver| {
                driver.until(&condition)
            });
    }
}

/// Each of these first lets the program finish with earlier input, encodes for the modes that the
/// program has set, and writes a key only once the one before has been read.
impl Terminal {
    /// Presses one key: a [`Key`], a `char`, or a name such as `"enter"`, `"ctrl+w"` or `"C-w"`.
    #[track_caller]
    pub fn press(&mut self, key: impl IntoKey) -> Action<'_> {
        let key = self.engine(|_| key.into_key());
        self.act(["press", "pressing"], key.to_string(), |driver, doing| {
            driver.send_keys(&[key], doing)
        })
    }

    /// Types text, a key at a time. Nothing in it is interpreted; a newline is Enter.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) -> Action<'_> {
        let keys: Vec<Key> = text.chars().map(Key::typed).collect();
        self.act(["type", "typing"], quoted(text), |driver, doing| {
            driver.send_keys(&keys, doing)
        })
    }

    /// Types text with named keys in angle brackets, such as `":wq<enter>"`.
    /// Anything else in angle brackets is typed as it stands, and `<lt>` is `<`.
    #[track_caller]
    pub fn keys(&mut self, keys: &str) -> Action<'_> {
        let parsed = parse_keys(keys);
        self.act(["keys", "the keys"], quoted(keys), |driver, doing| {
            driver.send_keys(&parsed, doing)
        })
    }

    /// Types a line, and presses Enter once the whole of it has newly appeared.
    ///
    /// A line that arrives mangled is cleared with Ctrl-U and typed again, up to 4 times. After
    /// that the test fails, with no Enter sent. The line must fit on the screen.
    #[track_caller]
    pub fn submit_line(&mut self, line: &str) -> Action<'_> {
        self.act(["submit", "submitting"], quoted(line), |driver, doing| {
            driver.submit_line(line, doing)
        })
    }

    /// Pastes text in one piece, bracketed if the program has asked for that.
    #[track_caller]
    pub fn paste(&mut self, text: &str) -> Action<'_> {
        self.act(["paste", "pasting"], quoted(text), |driver, doing| {
            driver.paste(text, doing)
        })
    }

    /// Writes these very bytes.
    #[track_caller]
    pub fn send_bytes(&mut self, bytes: &[u8]) -> Action<'_> {
        let shown = bytes[..bytes.len().min(40)].escape_ascii();
        let what = format!("b\"{shown}\"{}", if bytes.len() > 40 { "…" } else { "" });
        self.act(["send", "sending"], what, |driver, doing| {
            driver.send_bytes(bytes, doing)
        })
    }

    /// Waits for text or a regex, and clicks its middle. It must be in exactly one place.
    #[track_caller]
    pub fn click(&mut self, target: impl Into<Condition>) -> Action<'_> {
        let target = target.into();
        self.act(
            ["click", "clicking"],
            target.to_string(),
            |driver, doing| {
                let at = driver.locate(&target)?;
                driver.mouse(&Mouse::click(at), doing)
            },
        )
    }

    /// Any other mouse action; [`locate`](Self::locate) finds its place. It fails if the program
    /// is not tracking the mouse.
    #[track_caller]
    pub fn mouse(&mut self, action: Mouse) -> Action<'_> {
        self.act(
            ["mouse", "the mouse"],
            action.to_string(),
            |driver, doing| driver.mouse(&action, doing),
        )
    }

    /// Reports that the window has gained or lost focus. It fails if the program has not asked to know.
    #[track_caller]
    pub fn focus(&mut self, focused: bool) -> Action<'_> {
        let verb = if focused {
            ["gain", "gaining"]
        } else {
            ["lose", "losing"]
        };
        self.act(verb, "focus".into(), |driver, doing| {
            driver.focus(focused, doing)
        })
    }

    /// Sends a signal to the program itself. `press("ctrl+c")` reaches its foreground job instead.
    #[track_caller]
    pub fn signal(&mut self, signal: Signal) -> Action<'_> {
        self.act(
            ["signal", "the signal"],
            format!("{signal:?}"),
            |driver, doing| driver.signal(signal, doing),
        )
    }

    /// Resizes the terminal, within 2x2 and 1000x1000.
    #[track_caller]
    pub fn resize(&mut self, cols: u16, rows: u16) -> Action<'_> {
        let size = format!("to {cols}x{rows}");
        self.act(["resize", "resizing"], size, |driver, doing| {
            driver.resize((cols, rows), doing)
        })
    }

    /// The last input, for an `until` that comes in a later call.
    pub(crate) fn last_action(&mut self) -> Action<'_> {
        Action { term: self }
    }

    /// The two forms of the verb are for the list of steps, and for "after …".
    #[track_caller]
    fn act(
        &mut self,
        [step, doing]: [&str; 2],
        what: String,
        send: impl FnOnce(&mut Driver, String) -> Result<()>,
    ) -> Action<'_> {
        self.call(format!("{step} {what}"), false, |driver| {
            send(driver, format!("{doing} {what}"))
        });
        Action { term: self }
    }
}
