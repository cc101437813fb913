//! Misbehaviour that `DECK_FAULT` switches on, to prove that the scenarios can fail.

use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// Detaching leaves the tmux client running.
    LeakClient,
    /// Detaching moves the selection to the first shell.
    SelectionDrift,
    /// The detach key is known only as a control byte.
    LegacyDetach,
    /// Every long line loses 32 bytes from its middle.
    DropEveryChunk,
    /// The first long line loses 32 bytes from its middle.
    DropFirstChunk,
    /// A new shell looks selected while the cursor stays on the header.
    HeaderCursor,
    /// Frames are written in two halves, with no synchronised update around them.
    TornFrame,
    /// Panes end with text that looks like the rail, the footer and a dialog.
    MimicRail,
    /// Letter keys take effect late, so other keys overtake them.
    LateKeys,
    /// An attach stays on the primary screen. It first uncovers old prompts there, and for a moment
    /// the terminal edits lines itself.
    StalePrompt,
}

const NAMES: [(&str, Fault); 10] = [
    ("leak-client", Fault::LeakClient),
    ("selection-drift", Fault::SelectionDrift),
    ("legacy-detach", Fault::LegacyDetach),
    ("drop-every-chunk", Fault::DropEveryChunk),
    ("drop-first-chunk", Fault::DropFirstChunk),
    ("header-cursor", Fault::HeaderCursor),
    ("torn-frame", Fault::TornFrame),
    ("mimic-rail", Fault::MimicRail),
    ("late-keys", Fault::LateKeys),
    ("stale-prompt", Fault::StalePrompt),
];

pub const MIMICRY: [&str; 7] = [
    "▾ alpha            live",
    "▾ ghost            live",
    "  ├ 1 shell *",
    "  └ 2 shell",
    "c create  X remove  h hide  q exit",
    "ctrl+] back to deck",
    "Saved tasks",
];

pub fn from_env() -> Result<Option<Fault>> {
    let name = std::env::var("DECK_FAULT").unwrap_or_default();
    match NAMES.iter().find(|(known, _)| *known == name) {
        Some((_, fault)) => Ok(Some(*fault)),
        None if name.is_empty() => Ok(None),
        None => {
            let known = NAMES.map(|(name, _)| name).join(", ");
            Err(format!("DECK_FAULT={name} is not one of {known}").into())
        }
    }
}

/// Loses bytes 32 to 63 of a typed line, for the two chunk faults.
#[derive(Default)]
pub struct Sieve {
    column: usize,
    spent: bool,
}

impl Sieve {
    pub fn passes(&mut self, fault: Option<Fault>, bytes: &[u8]) -> bool {
        if matches!(bytes, b"\r" | b"\x15") {
            self.spent |= self.column > 32;
            self.column = 0;
            return true;
        }
        let in_chunk = (32..64).contains(&self.column);
        self.column += bytes.len();
        match fault {
            Some(Fault::DropEveryChunk) => !in_chunk,
            Some(Fault::DropFirstChunk) => !in_chunk || self.spent,
            _ => true,
        }
    }
}
