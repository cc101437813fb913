//! The report that a language's runtime prints as a program dies.

use std::path::Path;
use std::process::ExitStatus;

use once_cell::sync::Lazy;
use regex::Regex;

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

static NODE_PLACE: Lazy<Regex> = Lazy::new(|| Regex::new(r"(?m)^\S+:\d+$").expect("a valid regex"));

/// The files that Python's frames name, and the one above Node's source line.
static FILES: Lazy<Regex> = Lazy::new(|| {
    Regex::new(r#"(?m)  File "([^<"\n]+)"|^(?:file://)?(/.+):\d+$"#).expect("a valid regex")
});

/// Python's `unittest` rules off each traceback that it has caught.
const TEST_REPORT: &str = "----------------------------------------------------------------------";

/// Of Rust's `assert!` and C's `assert`, and the thread and the place of a panic.
static INNER: Lazy<Regex> = Lazy::new(|| {
    let pattern = r"assertion failed: (.*)|^(.*): Assertion `(.*)'|(?:thread '(.*?)' .*)?panicked at (\S+:\d+:\d+)";
    Regex::new(pattern).expect("a valid regex")
});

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
    [
        "most recent call last",
        "  File \"",
        "\n    at ",
        NODE,
        "ssertion",
    ]
    .iter()
    .any(|it| find_bytes(output, it.as_bytes()).is_some())
}

/// Where the first report in `output` may begin.
pub(super) fn first_opening(output: &[u8]) -> Option<usize> {
    let each = OPENINGS.iter().map(|(opening, ..)| opening.as_bytes());
    // All of a flood passes through here, and one byte is ruled out many times faster.
    let may_be_there = |opening: &&[u8]| {
        let mut rare = (opening.iter()).filter(|it| !it.is_ascii_lowercase() && **it != b' ');
        rare.all(|byte| find_bytes(output, &[*byte]).is_some())
    };
    let each = each.filter(may_be_there);
    each.filter_map(|it| find_bytes(output, it)).min()
}

/// A report's text, by what a wait that it meets has to do with it.
#[derive(Default)]
struct Parts {
    /// What went wrong.
    message: String,
    /// What the message quotes of the program: an assertion, or a file's name.
    inner: String,
    /// Lines of the program's source.
    source: String,
    frames: String,
    /// What the program has printed since.
    later: String,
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
        let node = output.rfind(NODE).map(|end| {
            let carets = output[..end].match_indices('^').map(|(at, _)| at);
            let mut carets =
                carets.filter(|&at| output[line_start(output, at)..at].trim().is_empty());
            let above = |at: usize| line_start(output, line_start(output, at).saturating_sub(1));
            // There is no caret under empty source, or far along a line.
            let by_place = || Some(NODE_PLACE.find_iter(&output[..end]).last()?.start());
            let start = carets.next().map(|at| above(above(at))).or_else(by_place);
            (start.unwrap_or(end), Kind::Uncaught)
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
        let is_uncaught =
            self.kind == Kind::Uncaught && !self.earlier.trim_end().ends_with(TEST_REPORT);
        self.kind == Kind::Caught || (is_uncaught && !status.success())
    }

    /// Whether the source that it quotes is on this machine, as that of a sample log is not.
    pub fn is_from_here(&self) -> bool {
        let files = FILES.captures_iter(&self.text);
        let files = files.filter_map(|it| Some(Path::new(it.get(1).or(it.get(2))?.as_str())));
        let files = Vec::from_iter(files);
        !files.is_empty() && files.iter().all(|it| it.is_absolute() && it.is_file())
    }

    /// Whether it is what Python prints on Ctrl-C, with no other exception on top of that.
    pub fn is_interrupt(&self) -> bool {
        let message = self.parts().message;
        (message.lines().last()).is_some_and(|line| line.starts_with("KeyboardInterrupt"))
    }

    fn parts(&self) -> Parts {
        let mut parts = Parts::default();
        let (is_python, is_node) = (self.text.contains("  File \""), self.text.contains(NODE));
        let (mut is_over, mut in_goroutines) = (false, false);
        for (index, line) in self.text.split_inclusive('\n').enumerate() {
            let code = line.trim_start_matches([' ', '|', '\t']);
            let indent = line.len() - code.len();
            // Python's report ends with the exception, unless another is chained to that.
            let opens = code.contains("Traceback (most recent call last)");
            is_over &= !opens;
            in_goroutines |= line.starts_with("goroutine ");
            let is_source = (is_python && indent >= 4 && !code.starts_with("File \""))
                || (is_node && index == 1)
                || (self.kind == Kind::Caught && line.starts_with('│'));
            let is_frame = (indent > 0 && index > 0 && !(is_python && code.contains("Error: ")))
                || (is_node && index == 0)
                || in_goroutines;
            let part = match () {
                () if is_over => &mut parts.later,
                () if is_source => &mut parts.source,
                () if is_frame => &mut parts.frames,
                () => {
                    let found = INNER.captures(line);
                    let inner = found.iter().flat_map(|it| it.iter().skip(1).flatten());
                    inner.for_each(|it| parts.inner += &format!("{}\n", it.as_str()));
                    is_over = (is_python && indent == 0 && !opens) || line.starts_with(&NODE[1..]);
                    &mut parts.message
                }
            };
            *part += line;
        }
        parts
    }

    /// Whether a test that waited for `condition` waited for this report.
    pub fn is_meant_by(&self, condition: &Condition) -> bool {
        let parts = self.parts();
        condition.mentions(&parts.message)
            && !condition.mentions(&parts.inner)
            && !condition.mentions(&self.earlier)
    }

    /// Whether nothing but what it quotes of the program's code meets `condition`.
    pub fn only_quotes(&self, condition: &Condition) -> bool {
        let parts = self.parts();
        (condition.mentions(&parts.source) || condition.mentions(&parts.inner))
            && !self.is_meant_by(condition)
            && !condition.mentions(&parts.later)
            && !condition.mentions(&self.earlier)
    }
}
