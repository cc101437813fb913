//! `tui-test drive`: a program in the background, driven one shell command at a time.

pub(crate) mod options;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, fs};

use clap::{Subcommand, ValueEnum};
use serde_json::Value;
use tui_test::__private::drive::{
    self as engine, Drive, Output, Pointer, Refusal, Step, check_name, duration, printable,
};
use tui_test::{Key, Position};

use crate::boxes::interrupt;
use crate::error::{Context, Error, Result};
use options::{Program, Reading, Until};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which drive
    #[arg(long, global = true, default_value = "default", env = "TUI_TEST_DRIVE_NAME", value_parser = check_name)]
    name: String,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a program in a new sandbox, in the background
    Start {
        #[command(flatten)]
        program: Program,
        /// Boot a built-in profile, whose helpers `call` can then reach
        #[arg(long)]
        profile: Option<Profile>,
        /// End the drive after this long [default: 6h]
        #[arg(long, value_name = "TIME", value_parser = duration)]
        lifetime: Option<Duration>,
        /// The program and its arguments
        #[arg(trailing_var_arg = true, required_unless_present = "profile")]
        command: Vec<String>,
    },
    /// Type text with named keys, such as ':wq<enter>'
    Keys {
        keys: String,
        #[command(flatten)]
        until: Until,
    },
    /// Type text as it stands
    Type {
        text: String,
        #[command(flatten)]
        until: Until,
    },
    /// Type a line, and press Enter once all of it has echoed
    Submit {
        line: String,
        #[command(flatten)]
        until: Until,
    },
    /// Click text that is in one place, or a cell
    Click {
        #[arg(required_unless_present = "at")]
        text: Option<String>,
        /// The cell, counted from 0
        #[arg(long, value_name = "ROW,COL", value_parser = options::position, conflicts_with = "text")]
        at: Option<Position>,
        #[command(flatten)]
        until: Until,
    },
    /// Turn the mouse wheel
    Scroll {
        direction: Direction,
        /// How many notches; --until is about the last
        #[arg(default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
        notches: u16,
        /// The cell under the mouse [default: the middle of the screen]
        #[arg(long, value_name = "ROW,COL", value_parser = options::position)]
        at: Option<Position>,
        #[command(flatten)]
        until: Until,
    },
    /// Change the terminal's size
    Resize {
        #[arg(value_name = "COLSxROWS", value_parser = options::size)]
        size: (u16, u16),
        #[command(flatten)]
        until: Until,
    },
    /// Call a typed helper, or with no name list those of the current mode
    Call {
        helper: Option<String>,
        #[arg(allow_negative_numbers = true)]
        arguments: Vec<String>,
        #[command(flatten)]
        until: Until,
    },
    /// Start the program again in the same sandbox
    Relaunch,
    /// Wait for text, which may be there already
    Wait {
        text: String,
        /// Wait for it not to be there
        #[arg(long)]
        gone: bool,
        #[command(flatten)]
        reading: Reading,
        /// How long to wait
        #[arg(long, value_name = "TIME", value_parser = duration)]
        timeout: Option<Duration>,
    },
    /// Fail unless the settled screen has this text
    Assert {
        text: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// Fail if the settled screen has this text
    Refute {
        text: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// Print the screen
    Screen {
        /// With the size, the cursor and the title, as JSON
        #[arg(long)]
        json: bool,
        /// Write a picture of it instead
        #[arg(long, value_name = "FILE", conflicts_with = "json")]
        png: Option<PathBuf>,
    },
    /// Show the live screen in this terminal, and type into it
    Attach {
        /// Only watch; q leaves
        #[arg(long)]
        read_only: bool,
        /// The key that leaves
        #[arg(long, value_name = "KEY", default_value = "ctrl+\\")]
        detach_key: Key,
    },
    /// List the sandbox's processes
    Ps,
    /// Fail if a process has outlived its parent
    Orphans,
    /// Write what has been done as a scenario (.rs) or a workflow (.yaml)
    Save {
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// List the running drives
    List {
        /// As JSON
        #[arg(long)]
        json: bool,
    },
    /// Let a paused scenario go on
    Resume,
    /// End the drive, with its processes and files
    Stop,
    /// The background process of `start`
    #[command(hide = true)]
    Host,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    AgentFactory,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

pub(crate) fn refused(refusal: Refusal) -> Error {
    let status = interrupt::status().unwrap_or(if refusal.is_usage { 2 } else { 1 });
    Error::new(refusal.message).with_status(status)
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let lines = perform(&Drive(args.name), args.command)?;
    let text: String = lines.iter().map(|line| printable(line) + "\n").collect();
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).failed_to("print"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Gives the lines to print.
fn perform(drive: &Drive, command: Command) -> Result<Vec<String>> {
    let act = |mut steps: Vec<Step>, until: &Until| {
        steps.extend(until.step());
        drive.make(&steps, until.timeout)
    };
    let judge = |check| drive.make(&[Step::Assert(check)], None);
    let quietly = |()| Vec::new();
    let answer = match command {
        Command::Start {
            program,
            profile,
            lifetime,
            command,
        } => {
            let mut setup = program.setup(command);
            setup.agent_factory = profile.is_some();
            let mut host =
                process::Command::new(env::current_exe().failed_to("find this program")?);
            host.args(["drive", "host", "--name", &drive.0]);
            engine::start(host, &drive.0, &setup, lifetime.unwrap_or(engine::LIFETIME)).map(quietly)
        }
        Command::Host => {
            engine::host();
            Ok(Vec::new())
        }
        Command::Keys { keys, until } => act(vec![Step::Keys(keys)], &until),
        Command::Type { text, until } => act(vec![Step::Type(text)], &until),
        Command::Submit { line, until } => act(vec![Step::Submit(line)], &until),
        Command::Click { text, at, until } => {
            let by_text = || Step::Click(until.reading.check(text.unwrap_or_default(), false));
            act(
                vec![at.map_or_else(by_text, |at| Step::Mouse(Pointer::new("click", at)))],
                &until,
            )
        }
        Command::Scroll {
            direction,
            notches,
            at,
            until,
        } => {
            let screen = drive.screen().map_err(refused)?;
            let half = |key: &str| screen[key].as_u64().unwrap_or(0) as u16 / 2;
            let gesture =
                ["wheel_up", "wheel_down", "wheel_left", "wheel_right"][direction as usize];
            let pointer = Pointer::new(
                gesture,
                at.unwrap_or(Position::new(half("rows"), half("cols"))),
            );
            act(vec![Step::Mouse(pointer); notches.into()], &until)
        }
        Command::Resize { size, until } => act(vec![Step::Resize(size.0, size.1)], &until),
        Command::Call {
            helper: Some(helper),
            arguments,
            until,
        } => act(vec![Step::Call(helper, arguments)], &until),
        Command::Call { .. } => drive.helpers().map(|(mode, usages)| {
            let usages = usages.iter().map(|usage| format!("  {usage}"));
            [format!("in {mode}:")].into_iter().chain(usages).collect()
        }),
        Command::Relaunch => drive.make(&[Step::Relaunch], None),
        Command::Wait {
            text,
            gone,
            reading,
            timeout,
        } => drive.make(&[Step::Wait(reading.check(text, gone))], timeout),
        Command::Assert { text, reading } => judge(reading.check(text, false)),
        Command::Refute { text, reading } => judge(reading.check(text, true)),
        Command::Screen {
            png: Some(file), ..
        } => {
            check_picture(&file)?;
            fs::write(&file, drive.png().map_err(refused)?)
                .failed_to(format_args!("write `{}`", file.display()))?;
            Ok(Vec::new())
        }
        Command::Screen { json: true, .. } => drive.screen().map(|screen| vec![json_line(&screen)]),
        Command::Screen { .. } => drive.screen().map(|screen| rows(&screen)),
        Command::Attach {
            read_only,
            detach_key,
        } => {
            interrupt::watch()?;
            engine::attach(drive, read_only, detach_key, &|| {
                interrupt::status().is_some()
            })
            .map(|why| vec![why])
        }
        Command::Ps => drive.processes(),
        Command::Orphans => drive.make(&[Step::NoOrphans], None),
        Command::Save { file, force } => {
            let saved = Output::new(&file, force).and_then(|output| drive.save(&output));
            saved.map(|remarks| remark(&remarks)).map(quietly)
        }
        Command::List { json: true } => engine::list().map(|drives| {
            vec![json_line(
                &serde_json::json!({ "version": 1, "drives": drives }),
            )]
        }),
        Command::List { .. } => engine::list().map(|drives| drives.iter().map(summary).collect()),
        Command::Resume => drive.resume().map(quietly),
        Command::Stop => drive.stop().map(quietly),
    };
    answer.map_err(refused)
}

/// A new picture may replace an old one, but nothing else.
fn check_picture(file: &Path) -> Result<()> {
    if !fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() > 0) {
        return Ok(());
    }
    let mut start = [0; 4];
    match fs::File::open(file).and_then(|mut it| it.read_exact(&mut start)) {
        Ok(()) if start == *b"\x89PNG" => Ok(()),
        _ => Err(Error::usage(format!(
            "cannot write `{}`: it exists, and is not a PNG",
            file.display()
        ))),
    }
}

pub(crate) fn remark(remarks: &[String]) {
    remarks
        .iter()
        .for_each(|it| eprintln!("note: {}", printable(it)));
}

/// With JSON's own escapes for whatever would act on a terminal.
fn json_line(value: &Value) -> String {
    let escaped = |c: char| match printable(&c.to_string()) {
        same if same.starts_with(c) => same,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    value.to_string().chars().map(escaped).collect()
}

/// Without the empty ones at the bottom.
fn rows(screen: &Value) -> Vec<String> {
    let lines = screen["lines"].as_array().into_iter().flatten();
    let mut rows: Vec<String> = lines.filter_map(|it| Some(it.as_str()?.into())).collect();
    rows.truncate(
        rows.iter()
            .rposition(|row| !row.is_empty())
            .map_or(0, |last| last + 1),
    );
    rows
}

fn summary(drive: &Value) -> String {
    let text = |key: &str| drive[key].as_str().unwrap_or_default();
    let minutes = drive["seconds_left"].as_u64().unwrap_or(0).div_ceil(60);
    let mut parts = vec![
        text("program").to_owned(),
        format!("{}x{}", drive["cols"], drive["rows"]),
    ];
    parts.extend(drive["mode"].as_str().map(|mode| format!("in {mode}")));
    parts.extend(
        ["paused", "busy"]
            .into_iter()
            .filter(|it| drive[it] == true)
            .map(String::from),
    );
    parts.push(format!("{}h{:02}m left", minutes / 60, minutes % 60));
    format!("{}  {}", text("name"), parts.join(", "))
}
