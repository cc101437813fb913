//! `tui-test drive`: a program in the background, driven one shell command at a time.

mod attach;
mod client;
mod host;
mod options;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, fs};

use clap::{Subcommand, ValueEnum};
use serde::Serialize;
use tui_test::__private::engine::directory::check_name;
use tui_test::__private::engine::wire::{About, Order, Refusal, ScreenText, Versioned};
use tui_test::__private::engine::{Gesture, LIFETIME, Step, printable};
use tui_test::__private::steps::duration;
use tui_test::{Key, Mouse, Position};

use crate::boxes::interrupt;
use crate::error::{Context, Error, Result};
use crate::profiles::Profile;
use crate::setup::{self, Program};
use crate::write::Output;
use client::Drive;

use options::{Reading, Until};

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
        #[arg(value_name = "COLSxROWS", value_parser = setup::size)]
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
    let obey = |mut orders: Vec<Order>, until: &Until| {
        orders.extend(until.step().map(Order::Play));
        drive.play(orders, until.timeout)
    };
    let act =
        |steps: Vec<Step>, until: &Until| obey(steps.into_iter().map(Order::Play).collect(), until);
    let judge = |condition| drive.play(vec![Order::Play(Step::Assert(condition))], None);
    let quietly = |()| Vec::new();
    let answer = match command {
        Command::Start {
            program,
            profile,
            lifetime,
            command,
        } => {
            let mut setup = program.setup(command);
            setup.profile = profile;
            let mut host =
                process::Command::new(env::current_exe().failed_to("find this program")?);
            host.args(["drive", "host", "--name", &drive.0]);
            let (name, lifetime) = (drive.0.clone(), lifetime.unwrap_or(LIFETIME));
            host::start(
                host,
                &host::Start {
                    name,
                    setup,
                    lifetime,
                },
            )
            .map(quietly)
        }
        Command::Host => {
            host::host();
            Ok(Vec::new())
        }
        Command::Keys { keys, until } => act(vec![Step::Keys(keys)], &until),
        Command::Type { text, until } => act(vec![Step::Type(text)], &until),
        Command::Submit { line, until } => act(vec![Step::Submit(line)], &until),
        Command::Click { text, at, until } => {
            let by_text = || Step::Click(until.reading.condition(text.unwrap_or_default(), false));
            act(
                vec![at.map_or_else(by_text, |at| Step::Mouse(Gesture::of(Mouse::click(at))))],
                &until,
            )
        }
        Command::Scroll {
            direction,
            notches,
            at,
            until,
        } => {
            let About { rows, cols, .. } = drive.about().map_err(refused)?;
            let turn = [
                Mouse::wheel_up,
                Mouse::wheel_down,
                Mouse::wheel_left,
                Mouse::wheel_right,
            ];
            let notch = turn[direction as usize](at.unwrap_or(Position::new(rows / 2, cols / 2)));
            act(
                vec![Step::Mouse(Gesture::of(notch)); notches.into()],
                &until,
            )
        }
        Command::Resize { size, until } => act(vec![Step::Resize(size.0, size.1)], &until),
        Command::Call {
            helper: Some(helper),
            arguments,
            until,
        } => obey(vec![Order::Call(helper, arguments)], &until),
        Command::Call { .. } => drive.helpers().map(|list| {
            let (mode, usages) = (list.mode, list.helpers);
            let usages = usages.iter().map(|usage| format!("  {usage}"));
            [format!("in {mode}:")].into_iter().chain(usages).collect()
        }),
        Command::Relaunch => drive.play(vec![Order::Play(Step::Relaunch)], None),
        Command::Wait {
            text,
            gone,
            reading,
            timeout,
        } => drive.play(
            vec![Order::Play(Step::Wait(reading.condition(text, gone)))],
            timeout,
        ),
        Command::Assert { text, reading } => judge(reading.condition(text, false)),
        Command::Refute { text, reading } => judge(reading.condition(text, true)),
        Command::Screen {
            png: Some(file), ..
        } => {
            check_picture(&file)?;
            tui_test::__private::write_file(&file, &drive.png().map_err(refused)?)
                .failed_to(format_args!("write `{}`", file.display()))?;
            Ok(Vec::new())
        }
        Command::Screen { json: true, .. } => drive.screen().map(|screen| vec![json_line(&screen)]),
        Command::Screen { .. } => drive.screen().map(rows),
        Command::Attach {
            read_only,
            detach_key,
        } => {
            interrupt::watch()?;
            attach::attach(drive, read_only, detach_key, &|| {
                interrupt::status().is_some()
            })
            .map(|why| vec![why])
        }
        Command::Ps => drive.processes(),
        Command::Orphans => drive.play(vec![Order::Play(Step::NoOrphans)], None),
        Command::Save { file, force } => {
            let saved = Output::new(&file, force).and_then(|output| drive.save(&output));
            saved.map(|remarks| remark(&remarks)).map(quietly)
        }
        Command::List { json: true } => client::list().map(|drives| {
            let body = BTreeMap::from([("drives", drives)]);
            vec![json_line(&Versioned { version: 1, body })]
        }),
        Command::List { .. } => client::list().map(|drives| drives.iter().map(summary).collect()),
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
fn json_line(value: &impl Serialize) -> String {
    let escaped = |c: char| match printable(&c.to_string()) {
        same if same.starts_with(c) => same,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    let json = serde_json::to_string(value).unwrap_or_default();
    json.chars().map(escaped).collect()
}

/// Without the empty ones at the bottom.
fn rows(screen: ScreenText) -> Vec<String> {
    let mut rows = screen.lines;
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    rows
}

fn summary(drive: &About) -> String {
    let minutes = drive.seconds_left.div_ceil(60);
    let mut parts = vec![
        drive.program.clone(),
        format!("{}x{}", drive.cols, drive.rows),
    ];
    parts.extend(drive.mode.as_ref().map(|mode| format!("in {mode}")));
    parts.extend(drive.paused.then(|| "paused".into()));
    parts.extend(drive.busy.then(|| "busy".into()));
    parts.push(format!("{}h{:02}m left", minutes / 60, minutes % 60));
    format!("{}  {}", drive.name, parts.join(", "))
}
