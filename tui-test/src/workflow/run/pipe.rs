//! A workflow without a `screen`: lines in, and all that is printed as the evidence.

use std::panic::Location;
use std::time::{Duration, Instant};

use super::Job;
use super::verdict::Ending;
use crate::error::{Error, Result};
use crate::sandbox::{Launch, Sandbox};
use crate::terminal::driver::{Onlooker, Stream};
use crate::terminal::pipe::Piped;
use crate::terminal::quoted;
use crate::workflow::judge::Judge;
use crate::workflow::{Event, Outcome, printable};

/// Of longer output, at least this much of the end is kept for the result. All of it is judged.
const MAX_KEPT: usize = 1 << 20;

/// How many lines a failure shows, and how many characters of each.
const VIEW: (usize, usize) = (20, 200);

/// How long a program that prints now and then, or never rests, is given to fall quiet.
const RESTLESS: Duration = Duration::from_secs(1);

/// A program that writes this much after the end, without once resting, is still writing.
const STILL_WRITING: u64 = 4 << 10;
/// There is no need to read more than this to know it.
const FLOOD: u64 = 256 << 10;

struct Reader<'a> {
    job: &'a Job<'a>,
    program: Piped,
    judge: Judge,
    output: String,
    dropped: usize,
    /// The unfinished line that the watcher has not been told of.
    untold: String,
}

/// An error means that the program did not start.
pub(super) fn run(job: &Job<'_>, sandbox: &Sandbox, launch: &Launch) -> Result<Outcome> {
    let started = Instant::now();
    let lines: Vec<String> = job
        .workflow
        .input
        .iter()
        .map(|it| format!("{}\n", it.as_str()))
        .collect();
    let mut program = Piped::start(sandbox, launch, lines.concat().into_bytes())?;
    for entry in &job.workflow.input {
        job.options.tell(Event::Input(entry.as_str()));
        program.trace.begin_step(
            format!("line {}", quoted(entry.as_str())),
            Location::caller(),
            false,
        );
        program.trace.end_step();
    }
    program
        .trace
        .begin_step("watch".into(), Location::caller(), true);
    let judge = Judge::new(job.workflow, job.options);
    let mut reader = Reader {
        job,
        program,
        judge,
        output: String::new(),
        dropped: 0,
        untold: String::new(),
    };
    let read = reader.read(job.clock.scaled(launch.settle_time));
    reader.program.trace.printed(&reader.output, launch.size);
    reader.program.trace.end_step();

    let Reader {
        program,
        judge,
        mut output,
        dropped,
        untold,
        ..
    } = reader;
    if !untold.is_empty() {
        job.options.tell(Event::Output(&untold));
    }
    let mut total = 0;
    let unsent = lines.iter().position(|line| {
        total += line.len();
        total > program.bytes_sent
    });
    let (undrawn, error) = read.map_or_else(|error| (None, Some(error)), |undrawn| (undrawn, None));
    let ending = Ending {
        exit: program.exit,
        unsent,
        undrawn,
        watched: started.elapsed(),
        error,
    };
    let mut outcome = job.conclude(&judge, ending, || match output.len() + dropped {
        ..=MAX_KEPT => Ok(picture(job, &output, &sandbox.id())),
        _ => Err(Error::new(format!(
            "a snapshot holds at most {} MiB of output",
            MAX_KEPT >> 20
        ))),
    });
    output.truncate(output.trim_end().len());
    let lines: Vec<&str> = output.lines().collect();
    let hidden = lines.len().saturating_sub(VIEW.0);
    let heading = if hidden + dropped > 0 {
        "the end of the output"
    } else {
        "output"
    };
    let shown = lines[hidden..]
        .iter()
        .map(|line| line.chars().take(VIEW.1).collect());
    outcome.last_view = Some(frame(heading, shown, "└───"));
    if dropped > 0 {
        output.insert_str(
            0,
            &format!("[{dropped} earlier bytes were judged, and are not kept]\n"),
        );
    }
    outcome
        .screens
        .extend((!output.is_empty()).then_some(output));
    Ok(outcome)
}

fn frame(heading: &str, lines: impl Iterator<Item = String>, end: &str) -> String {
    let row = |line: String| format!("│ {}", printable(&line)).trim_end().to_owned() + "\n";
    format!(
        "┌─ {heading} ───\n{}{end}",
        lines.map(row).collect::<String>()
    )
}

/// The output as a snapshot, with the masks applied, the sandbox's own name among them.
fn picture(job: &Job<'_>, output: &str, sandbox_id: &str) -> String {
    let mut text = output.replace(sandbox_id, "▒");
    for mask in &job.workflow.masks {
        if let Ok(mask) = regex::RegexBuilder::new(mask).multi_line(true).build() {
            text = mask.replace_all(&text, "▒").into_owned();
        }
    }
    frame("output", text.lines().map(str::to_owned), "└─ v1 ───")
}

impl Reader<'_> {
    /// Reads until there is a verdict. Gives the bytes that the budget left unread, and of how many.
    fn read(&mut self, quiet: Duration) -> Result<Option<(u64, u64)>> {
        let end = self.job.clock.after(Duration::MAX);
        let restless = self.job.clock.scaled(RESTLESS);
        let (mut printed_at, mut met_at) = (Instant::now(), None);
        let mut read_by_then = 0;
        while Instant::now() < end {
            let may_pass = self.judge.all_met()
                && self.program.has_sent_all()
                && !self.job.watches_to_the_end();
            if self.advance(end, may_pass)? {
                printed_at = Instant::now();
            }
            if self.program.exit.is_some() {
                return Ok(None);
            }
            if !may_pass {
                continue;
            }
            // A trickle, such as a heartbeat, never falls quiet, and must not hold back a pass.
            let trickles = met_at.get_or_insert_with(Instant::now).elapsed() >= restless && {
                met_at = None;
                self.program.bytes_read
                    - std::mem::replace(&mut read_by_then, self.program.bytes_read)
                    < STILL_WRITING
            };
            if trickles || (printed_at.elapsed() >= quiet && self.program.is_resting()) {
                return Ok(None);
            }
        }

        // What it wrote in the last moment is no backlog, provided that it then rests.
        let (read, end) = (self.program.bytes_read, Instant::now() + restless);
        while self.program.bytes_read < read + FLOOD && Instant::now() < end {
            if self.program.exit.is_some() || self.program.is_resting() {
                return Ok(None);
            }
            self.advance(end, true)?;
        }
        let written = self.program.bytes_read + self.program.backlog();
        Ok((written > read + STILL_WRITING).then_some((written - read, written)))
    }

    /// Whether there was output.
    fn advance(&mut self, end: Instant, ticking: bool) -> Result<bool> {
        let read = self.program.bytes_read;
        self.program.advance(end, ticking)?;
        let text = std::mem::take(&mut self.program.transcript.text);
        self.output.push_str(&text);
        if self.output.len() > 2 * MAX_KEPT {
            let cut = (self.output.len() - MAX_KEPT..).find(|at| self.output.is_char_boundary(*at));
            self.dropped += self.output.drain(..cut.unwrap_or(0)).as_str().len();
        }
        if self.job.options.watcher.is_some() {
            self.untold.push_str(&text);
            let whole = self.untold.rfind('\n').map(|at| at + 1);
            if let Some(end) = whole.or((self.untold.len() > MAX_KEPT).then_some(self.untold.len()))
            {
                self.job
                    .options
                    .tell(Event::Output(self.untold.drain(..end).as_str()));
            }
        }
        self.judge.output(&text)?;
        self.judge.text(
            Stream::Labels,
            &std::mem::take(&mut self.program.transcript.labels),
        )?;
        Ok(self.program.bytes_read > read)
    }
}
