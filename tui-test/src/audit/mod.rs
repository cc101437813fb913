//! A fixed list of what every terminal program owes its user (docs/how-to/audit.md).

mod checks;
mod subject;

use std::time::{Duration, Instant};

pub use checks::CHECKS;

use crate::driver::View;
use crate::error::{Error, Result};
use crate::sandbox::Fixture;
use crate::screen::printable;
use crate::terminal::{Run, warn};
use subject::Subject;

/// Makes each check of `tui-test audit` a `cargo test` entry, named as in `audit::sigterm`. It needs
/// the `explore` feature.
///
/// It takes the arguments of [`tui_scenario`](crate::tui_scenario), and these:
///
/// | Argument | Meaning |
/// |---|---|
/// | `quit = "<esc>q"` | the [keys](crate::Terminal::keys) that end the program from its first screen |
/// | `skip = [ctrl_z, paste]` | checks to show as ignored |
///
/// ```
/// tui_test::audit!(command = ["less", "/etc/passwd"], quit = "q", skip = [sigterm]);
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! audit {
    ($($argument:tt)*) => {
        $crate::__private::explore::audit_entries! {
            $crate
            [
                quit, ctrl_c, sigterm, ctrl_z, close, orphans, tiny_launch, huge_launch,
                tiny_resize, huge_resize, paste, no_replies, no_color, pipe, idle_cpu, idle_redraw
            ]
            $($argument)*
        }
    };
}

/// One thing that a program owes its user.
pub struct Check {
    /// As it is skipped and reported.
    pub name: &'static str,
    /// What a program that passes does.
    pub promise: &'static str,
    /// What one that fails most likely needs.
    pub fix: &'static str,
    is_advice: bool,
    /// Gives a remark, if the check did not apply in full.
    play: fn(&mut Subject<'_>) -> Result<Option<&'static str>>,
}

/// How a check has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Verdict {
    Passed,
    /// It did not pass, but is only advice.
    Advice,
    Failed,
    /// The program did not start, or ended at once, so nothing was checked.
    Blocked,
}

/// What came of a check.
pub struct Report {
    #[allow(missing_docs)]
    pub verdict: Verdict,
    /// A headline and any lines of detail, or for one that has passed a remark. It may be empty.
    pub message: String,
    /// The program has not ended on the keys that should end it.
    pub has_stayed: bool,
    /// How long it took.
    pub duration: Duration,
    view: Option<View>,
}

impl Report {
    /// The last screen of a check that has not passed, in a frame.
    pub fn screen(&self) -> Option<String> {
        self.view.as_ref().map(View::framed)
    }
}

impl Check {
    /// Plays it in a fresh sandbox. `quit` are the keys that end the program.
    pub fn run(&self, fixture: &Fixture, quit: &str) -> Report {
        let (began, mut subject) = (Instant::now(), Subject::new(fixture, quit));
        let played = match quit.is_empty() {
            true => Err(Error::new("the keys that end the program are empty")),
            false => (self.play)(&mut subject),
        };
        let (verdict, message) = match played {
            Ok(remark) => (Verdict::Passed, remark.unwrap_or_default().into()),
            Err(error) if !subject.has_started => (Verdict::Blocked, error.to_string()),
            Err(error) if self.is_advice => (Verdict::Advice, error.to_string()),
            Err(error) => (Verdict::Failed, error.to_string()),
        };
        // The engine's hints on how to expect a crash are for those who write steps.
        let lines = message
            .lines()
            .filter(|it| !it.starts_with("if it is meant to"));
        Report {
            verdict,
            message: Vec::from_iter(lines.map(printable)).join("\n"),
            has_stayed: subject.has_stayed,
            view: subject.view().filter(|_| verdict != Verdict::Passed),
            duration: began.elapsed(),
        }
    }
}

/// The body of each test that [`audit!`](crate::audit) makes.
#[track_caller]
pub fn run_entry(fixture: Fixture, quit: &str, name: &str) {
    let check = CHECKS.iter().find(|it| it.name == name);
    let check = check.expect("the macro lists the checks");
    let report = check.run(&fixture, quit);
    let text = format!("{}\nfix: {}", report.message, check.fix);
    Run::current().inspect(|run| run.state().view.clone_from(&report.view));
    match report.verdict {
        Verdict::Passed => {}
        Verdict::Advice => warn(&format!("audit::{name}: {text}")),
        Verdict::Failed => panic!("{text}"),
        Verdict::Blocked => panic!("{}", report.message),
    }
}
