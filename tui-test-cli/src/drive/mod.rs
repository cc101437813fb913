//! `tui-test drive`: a program in the background, driven one shell command at a time.

mod attach;
mod client;
mod commands;
mod host;
mod options;
mod output;

use std::io::Read;
use std::path::Path;
use std::process::{self, ExitCode};
use std::time::Duration;
use std::{env, fs};

use tui_test::__private::engine::directory::check_name;
use tui_test::__private::engine::wire::{About, Answer, Order, Refusal};
use tui_test::__private::engine::{Gesture, LIFETIME, Select, Short, Step, printable, secret_from};
use tui_test::__private::workflow::WrittenStep;
use tui_test::{Mouse, Position};

use crate::boxes::interrupt;
use crate::error::{Error, Failed, Result};
use crate::write::Output;
use client::Drive;
use commands::Command;
use options::Until;
use output::Printed;

const GUIDE: &str = include_str!("guide.md");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which drive
    #[arg(long, global = true, default_value = "default", env = "TUI_TEST_DRIVE_NAME", value_parser = check_name)]
    name: String,
    /// Print one JSON object, on failure too; after a step it has the settled screen
    #[arg(long, global = true)]
    json: bool,
    /// After a step, print the settled screen
    #[arg(long, global = true)]
    screen: bool,
    /// Print the screen with its colours and styles
    #[arg(long, global = true)]
    styles: bool,
    #[command(subcommand)]
    command: Command,
}

pub(crate) fn refused(refusal: Refusal) -> Error {
    let status = interrupt::status().unwrap_or(if refusal.is_usage { 2 } else { 1 });
    Error::new(refusal.message).with_status(status)
}

/// Tells a script that has asked for JSON of a mistake in its arguments.
pub(crate) fn tell_of_bad_usage(error: &clap::Error) {
    let ours = Vec::from_iter(env::args_os().skip(1).take_while(|it| it != "--"));
    if error.use_stderr()
        && ours.first().is_some_and(|it| it == "drive")
        && ours.iter().any(|it| it == "--json")
    {
        let refusal = Refusal::usage(error.to_string().trim_start_matches("error: ").trim_end());
        let _ = Printed {
            error: Some((&refusal).into()),
            ..Printed::default()
        }
        .print_json();
    }
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let drive = Drive(args.name);
    let is_look = matches!(args.command, Command::Screen { png: None });
    let shows_screen =
        is_look || (args.command.is_step() && (args.json || args.screen || args.styles));
    // If a start fails, a drive of that name is somebody else's.
    let is_start = matches!(args.command, Command::Start { .. });
    let performed = perform(&drive, args.command).and_then(|mut printed| {
        printed.screen = shows_screen
            .then(|| drive.screen(args.styles))
            .transpose()?;
        Ok(printed)
    });
    match performed {
        Ok(printed) if args.json => printed.print_json()?,
        Ok(printed) => printed.print_text()?,
        Err(refusal) => {
            if args.json {
                let screen = (shows_screen && !is_start && !refusal.is_usage)
                    .then(|| drive.screen(args.styles).ok());
                let failure = Printed {
                    error: Some((&refusal).into()),
                    screen: screen.flatten(),
                    ..Printed::default()
                };
                failure.print_json()?;
            }
            return Err(refused(refusal));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A secret is read from this command's variables, not from those that the drive started with.
fn orders(steps: Vec<Step>) -> Answer<Vec<Order>> {
    // The name is not repeated: it may be the secret itself, given by mistake.
    let unset = "the secret's variable is not set: export it, and give its name, as in TOKEN, not its value";
    let value = |env: &str| secret_from(env).map_err(|_| Refusal::usage(unset));
    let mut orders = Vec::new();
    for step in steps {
        if let Step::SecretFrom { env } = step {
            let text = value(&env)?;
            orders.push(Order::Secret { env, text });
            continue;
        }
        for env in step.secret_variables() {
            let (env, text) = (env.into(), value(env)?);
            orders.push(Order::Seeks { env, text });
        }
        orders.push(Order::Play(step));
    }
    Ok(orders)
}

/// Plays steps as a manifest has them. All are read before any is played.
fn play_written(drive: &Drive, texts: &[String]) -> Answer<()> {
    let mut all = Vec::new();
    for (text, number) in texts.iter().zip(1..) {
        let read = WrittenStep::parse(&format!("step {number}"), text);
        for written in read.map_err(|it| Refusal::usage(it.brief()))? {
            all.push((orders(written.steps)?, written.timeout));
        }
    }
    (all.into_iter()).try_for_each(|(orders, timeout)| drive.play(orders, timeout).map(drop))
}

fn perform(drive: &Drive, command: Command) -> Answer<Printed> {
    let play = |steps: Vec<Step>, timeout: Option<Duration>| drive.play(orders(steps)?, timeout);
    let act = |steps: Vec<Step>, until: &Until| {
        play(
            steps.into_iter().chain(until.step()).collect(),
            until.timeout,
        )
    };
    let quietly = |()| Vec::new();
    let lines = match command {
        Command::Start {
            program,
            capture_stdout,
            profile,
            lifetime,
            command,
        } => {
            let mut setup = program.setup(command);
            (setup.profile, setup.captures_stdout) = (profile, capture_stdout);
            let mut host =
                process::Command::new(env::current_exe().or_refuse("find this program")?);
            host.args(["drive", "host", "--name", &drive.0]);
            let (name, lifetime) = (drive.0.clone(), lifetime.unwrap_or(LIFETIME));
            host::start(
                host,
                &host::Start {
                    name,
                    setup,
                    lifetime,
                },
            )?;
            let ended = drive.about().ok().filter(|it| !it.running);
            let notes = ended.map(|it| {
                format!(
                    "{} at once; `tui-test drive screen` shows what it printed",
                    it.program
                )
            });
            return Ok(Printed {
                notes: notes.into_iter().collect(),
                ..Printed::default()
            });
        }
        Command::Host => {
            host::host();
            Ok(Vec::new())
        }
        Command::Guide => Ok(GUIDE.lines().map(str::to_owned).collect()),
        Command::Keys { keys, until } => act(vec![Step::Keys(keys)], &until),
        Command::Type { text, until } => act(vec![Step::Type(text)], &until),
        Command::Submit { line, until } => act(vec![Step::Submit(line)], &until),
        Command::Paste { text, until } => act(vec![Step::Paste(text)], &until),
        Command::Secret { variable, until } => {
            act(vec![Step::SecretFrom { env: variable }], &until)
        }
        Command::Select { row, timeout } => {
            play(vec![Step::Select(Short(Select::from(row)))], timeout)
        }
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
            let About { rows, cols, .. } = drive.about()?;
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
        Command::Advance { time, until } => act(vec![Step::Advance(time)], &until),
        Command::Jump { time, until } => act(vec![Step::Jump(time)], &until),
        Command::Resize { size, until } => act(vec![Step::Resize(size.0, size.1)], &until),
        Command::Step { steps } => play_written(drive, &steps).map(quietly),
        Command::Call {
            helper: Some(helper),
            arguments,
            until,
        } => {
            let orders = [Order::Call(helper, arguments)]
                .into_iter()
                .chain(until.step().map(Order::Play));
            drive.play(orders.collect(), until.timeout)
        }
        Command::Call { .. } => drive.helpers().map(|list| {
            let (mode, usages) = (list.mode, list.helpers);
            let usages = usages.iter().map(|usage| format!("  {usage}"));
            [format!("in {mode}:")].into_iter().chain(usages).collect()
        }),
        Command::Relaunch => play(vec![Step::Relaunch], None),
        Command::Wait {
            text,
            gone,
            reading,
            timeout,
        } => play(vec![Step::Wait(reading.condition(text, gone))], timeout),
        Command::Exit { status, timeout } => {
            play(
                vec![status.map_or(Step::WaitExit, |it| Step::Exit(Some(it.into())))],
                timeout,
            )?;
            drive.about().map(|it| vec![it.program])
        }
        Command::Assert { text, reading } => {
            play(vec![Step::Assert(reading.condition(text, false))], None)
        }
        Command::Refute { text, reading } => {
            play(vec![Step::Assert(reading.condition(text, true))], None)
        }
        Command::Screen { png: Some(file) } => {
            check_picture(&file)?;
            let written = tui_test::__private::write_file(&file, &drive.png()?);
            written
                .or_refuse(format_args!("write `{}`", file.display()))
                .map(quietly)
        }
        Command::Screen { .. } => Ok(Vec::new()),
        Command::Attach {
            read_only,
            detach_key,
        } => {
            interrupt::watch().map_err(Refusal::failed)?;
            attach::attach(drive, read_only, detach_key, &|| {
                interrupt::status().is_some()
            })
            .map(|why| vec![why])
        }
        Command::Ps => drive.processes(),
        Command::Orphans => play(vec![Step::NoOrphans], None),
        Command::Save { file, force } => {
            return Ok(Printed {
                notes: drive.save(&Output::new(&file, force)?)?,
                ..Printed::default()
            });
        }
        Command::List => {
            return Ok(Printed {
                drives: Some(client::list()?),
                ..Printed::default()
            });
        }
        Command::Resume => drive.resume().map(quietly),
        Command::Stop => drive.stop().map(quietly),
    };
    lines.map(Printed::from)
}

/// A new picture may replace an old one, but nothing else.
fn check_picture(file: &Path) -> Answer<()> {
    if !fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() > 0) {
        return Ok(());
    }
    let mut start = [0; 4];
    match fs::File::open(file).and_then(|mut it| it.read_exact(&mut start)) {
        Ok(()) if start == *b"\x89PNG" => Ok(()),
        _ => Err(Refusal::usage(format!(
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
