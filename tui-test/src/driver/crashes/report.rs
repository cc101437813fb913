//! The report that a language's runtime prints as a program dies.

use std::process::ExitStatus;

use crate::condition::Condition;
use crate::process::find_bytes;

/// Each begins a report, if the other text follows it.
const OPENINGS: [(&str, &str, Kind); 14] = [
    (" Traceback (most recent call last) ─", "", Kind::Caught),
    ("Caught panic:", "goroutine ", Kind::Caught),
    ("Traceback (most recent call last):", "", Kind::Uncaught),
    ("  File \"", "\nSyntaxError: ", Kind::Uncaught),
    ("  File \"", "\nIndentationError: ", Kind::Uncaught),
    ("panic: ", "\ngoroutine ", Kind::Uncaught),
    ("fatal error: ", "\ngoroutine ", Kind::Uncaught),
    ("Exception in thread \"", "\n\tat ", Kind::Uncaught),
    ("thread '", " panicked at ", Kind::Uncaught),
    ("The application panicked (crashed)", "", Kind::Uncaught),
    ("ERROR: AddressSanitizer", "", Kind::Uncaught),
    ("thread '", "has overflowed its stack", Kind::Signal),
    ("terminate called ", "", Kind::Signal),
    (": Assertion `", "", Kind::Signal),
];

/// Node names itself on the last line, and begins with the place of the error.
const NODE: &str = "\nNode.js v";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The runtime then exits with a status other than 0.
    Uncaught,
    /// Textual and Bubble Tea print it themselves, and many of their apps then exit with 0.
    Caught,
    /// A fatal signal follows.
    Signal,
}

#[derive(Clone)]
pub(super) struct Report {
    /// The output before it.
    earlier: String,
    pub text: String,
    kind: Kind,
}

/// A cheap test for the runtimes whose reports quote source code.
pub(super) fn may_quote_source(output: &[u8]) -> bool {
    ["most recent call last", "  File \"", "\n    at ", NODE]
        .iter()
        .any(|it| find_bytes(output, it.as_bytes()).is_some())
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

impl Report {
    /// The report in a program's last output, which runs to the end of that.
    pub fn in_output(output: &str) -> Option<Self> {
        let opened = OPENINGS.iter().filter_map(|(opening, sequel, kind)| {
            let at = output
                .find(opening)
                .filter(|at| output[*at..].contains(sequel))?;
            let is_inside = opening.starts_with([' ', ':']);
            Some((
                if is_inside {
                    line_start(output, at)
                } else {
                    at
                },
                *kind,
            ))
        });
        let node = output.rfind(NODE).and_then(|end| {
            let carets = output[..end].match_indices('^').map(|(at, _)| at);
            let mut carets =
                carets.filter(|&at| output[line_start(output, at)..at].trim().is_empty());
            let source = line_start(output, line_start(output, carets.next()?).checked_sub(1)?);
            Some((line_start(output, source.saturating_sub(1)), Kind::Uncaught))
        });
        let (at, kind) = opened.chain(node).min_by_key(|(at, _)| *at)?;
        Some(Self {
            earlier: output[..at].into(),
            text: output[at..].into(),
            kind,
        })
    }

    /// The report of a thread's panic, without what the program has gone on to print.
    pub fn of_panic(output: &str, at: usize) -> Self {
        let mut lines = output[at..].split_inclusive('\n').enumerate().peekable();
        let (mut text, mut is_last) = (String::new(), false);
        while let Some((_, line)) =
            lines.next_if(|(index, line)| !is_last && (*index < 2 || !line.trim().is_empty()))
        {
            is_last = line.starts_with("note: ") && line.contains("RUST_BACKTRACE");
            text += line;
        }
        Self {
            earlier: output[..at].into(),
            text,
            kind: Kind::Uncaught,
        }
    }

    /// Whether it makes a crash of an exit that no signal caused.
    pub fn explains(&self, status: ExitStatus) -> bool {
        self.kind == Kind::Caught || (self.kind == Kind::Uncaught && !status.success())
    }

    /// Whether it is what Python prints on Ctrl-C.
    pub fn is_interrupt(&self) -> bool {
        self.text
            .lines()
            .any(|line| line.starts_with("KeyboardInterrupt"))
    }

    /// The lines that are the report's own, and those that it quotes from the program's source.
    fn split(&self) -> (String, String) {
        let (mut own, mut quoted) = (String::new(), String::new());
        let is_python = self.text.contains("  File \"");
        let is_node = self.text.contains(NODE);
        for (index, line) in self.text.split_inclusive('\n').enumerate() {
            let code = line.trim_start_matches([' ', '|']);
            let is_source =
                (is_python && line.len() - code.len() >= 4 && !code.starts_with("File \""))
                    || (is_node && index == 1)
                    || (self.kind == Kind::Caught && line.starts_with('│'));
            *if is_source { &mut quoted } else { &mut own } += line;
        }
        (own, quoted)
    }

    /// Whether a test that waited for `condition` waited for this report.
    pub fn is_meant_by(&self, condition: &Condition) -> bool {
        condition.mentions(&self.split().0) && !condition.mentions(&self.earlier)
    }

    pub fn only_quotes(&self, condition: &Condition) -> bool {
        let (own, quoted) = self.split();
        condition.mentions(&quoted)
            && !condition.mentions(&own)
            && !condition.mentions(&self.earlier)
    }
}
