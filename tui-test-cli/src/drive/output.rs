//! What a command prints: lines for a person, or one JSON object (docs/reference/drive.md).

use serde::Serialize;
use tui_test::__private::engine::printable;
use tui_test::__private::engine::wire::{About, Refusal, ScreenText};

use crate::console::print;
use crate::error::Result;

/// What a command has to say.
#[derive(Default, Serialize)]
pub(super) struct Printed {
    /// A helper's result, for one.
    #[serde(rename = "output", skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    /// For a person, these go to standard error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drives: Option<Vec<About>>,
    #[serde(flatten)]
    pub screen: Option<ScreenText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

#[derive(Serialize)]
pub(super) struct Failure {
    kind: String,
    message: String,
}

impl From<&Refusal> for Failure {
    fn from(refusal: &Refusal) -> Self {
        let usual = if refusal.is_usage {
            "invalid"
        } else {
            "failed"
        };
        Self {
            kind: refusal.kind.as_deref().unwrap_or(usual).into(),
            message: refusal.message.clone(),
        }
    }
}

impl From<Vec<String>> for Printed {
    fn from(lines: Vec<String>) -> Self {
        Self {
            lines,
            ..Self::default()
        }
    }
}

impl Printed {
    pub fn print_text(self) -> Result<()> {
        super::remark(&self.notes);
        let mut lines = self.lines;
        lines.extend(self.drives.iter().flatten().map(summary));
        lines.extend(self.screen.into_iter().flat_map(rows));
        print(
            &lines
                .iter()
                .map(|line| printable(line) + "\n")
                .collect::<String>(),
        )
    }

    pub fn print_json(&self) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            /// A screen has its own.
            #[serde(skip_serializing_if = "Option::is_none")]
            version: Option<u64>,
            #[serde(flatten)]
            body: &'a Printed,
        }
        // With JSON's own escapes for whatever would act on a terminal.
        let escaped = |c: char| match printable(&c.to_string()) {
            same if same.starts_with(c) => same,
            _ => format!("\\u{:04x}", u32::from(c)),
        };
        let json = serde_json::to_string(&Versioned {
            version: self.screen.is_none().then_some(1),
            body: self,
        })?;
        print(&(json.chars().map(escaped).collect::<String>() + "\n"))
    }
}

/// Without the empty ones at the bottom, and then a line for each style.
fn rows(screen: ScreenText) -> Vec<String> {
    let mut rows = screen.lines;
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    let styles = screen.styles.iter().flatten();
    rows.extend(styles.map(|it| format!("style {}:{} {} {:?}", it.row, it.col, it.style, it.text)));
    rows
}

fn summary(drive: &About) -> String {
    let minutes = drive.seconds_left.div_ceil(60);
    let mut parts = vec![
        drive.program.clone(),
        format!("{}x{}", drive.cols, drive.rows),
    ];
    parts.extend(drive.mode.as_ref().map(|mode| format!("in {mode}")));
    parts.extend(drive.clock.as_ref().map(|clock| format!("at {clock}")));
    parts.extend(drive.paused.then(|| "paused".into()));
    parts.extend(drive.busy.then(|| "busy".into()));
    parts.push(format!("{}h{:02}m left", minutes / 60, minutes % 60));
    format!("{}  {}", drive.name, parts.join(", "))
}
