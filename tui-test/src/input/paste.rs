//! Pastes and focus changes.

use crate::error::{Error, Result};
use crate::screen::Modes;

const START: &str = "\x1b[200~";
const END: &str = "\x1b[201~";

/// A paste, bracketed if the program asked for that. Terminals send each line end as CR.
pub(crate) fn encode_paste(text: &str, modes: Modes) -> Result<Vec<u8>> {
    if let Some(at) = text.find(END) {
        return Err(Error::new(format!(
            "cannot paste text that holds ESC[201~ (at byte {at}), which would end the paste \
             early; use send_bytes to send it as it is"
        )));
    }
    let text = text.replace("\r\n", "\r").replace('\n', "\r");
    Ok(if modes.bracketed_paste {
        [START, &text, END].concat().into_bytes()
    } else {
        text.into_bytes()
    })
}

pub(crate) fn encode_focus(focused: bool, modes: Modes) -> Result<Vec<u8>> {
    if !modes.focus_events {
        return Err(Error::new(
            "cannot change the focus: the program has not turned on focus events (mode 1004)",
        ));
    }
    Ok(if focused { b"\x1b[I" } else { b"\x1b[O" }.to_vec())
}
