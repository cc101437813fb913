//! The checks. Each plays the engine's steps on a [`Subject`].

use std::collections::HashSet;
use std::time::Duration;

use super::Check;
use super::subject::Subject;
use crate::condition::{Condition, predicate};
use crate::emulator::Emulation;
use crate::error::{ErrorKind, Result};
use crate::input::{Key, Signal};
use crate::screen::{Color, Screen};
use crate::step::{ModeCheck, Step};

type Played = Result<Option<&'static str>>;

const TINY_AT_LAUNCH: [(u16, u16); 3] = [(2, 2), (5, 3), (24, 6)];
const TINY: [(u16, u16); 7] = [(40, 10), (20, 6), (10, 4), (5, 3), (2, 2), (80, 2), (2, 24)];

/// Each has more cells than 16 bits can count.
const HUGE: [(u16, u16); 2] = [(400, 200), (1000, 70)];

/// No program binds it to a command, and its three bytes straddle the ends of buffers.
const FILLER: &str = "…";

/// In bytes, if the program takes a paste in one piece. Otherwise it is more than the terminal holds,
/// and no more, since the program may redraw for each character.
const PASTE: [usize; 2] = [64 << 10, 4200];

/// How long an idle program is watched, and how long one gets to begin leaving.
const A_WHILE: Duration = Duration::from_secs(1);

/// Of one processor.
const MAX_IDLE_LOAD: f64 = 0.1;

/// In [`A_WHILE`], for a screen that moves by itself.
const MAX_IDLE_FRAMES: usize = 15;

const SUBTRACT: &str =
    "use saturating arithmetic in the layout, and draw nothing where there is no room";
const COUNT: &str = "size buffers from the terminal, and count cells in more than 16 bits";

/// In the order in which they are reported.
pub const CHECKS: [Check; 16] = [
    Check {
        name: "quit",
        promise: "restores the terminal after quitting",
        fix: "before the exit, leave raw mode and switch off all that was switched on",
        is_advice: false,
        play: |it| {
            it.start()?;
            it.quit()?;
            it.play(Step::Restored).map(|()| None)
        },
    },
    Check {
        name: "ctrl_c",
        promise: "restores the terminal after Ctrl-C",
        fix: "handle SIGINT, or the key in raw mode, by the same path as quitting",
        is_advice: false,
        play: ctrl_c,
    },
    Check {
        name: "sigterm",
        promise: "restores the terminal after SIGTERM",
        fix: "handle SIGTERM by the same path as quitting",
        is_advice: false,
        play: |it| {
            it.start()?;
            it.play(Step::Signal(Signal::Terminate))?;
            it.await_exit()?;
            it.play(Step::Restored).map(|()| None)
        },
    },
    Check {
        name: "ctrl_z",
        promise: "restores the terminal on Ctrl-Z, and redraws when resumed",
        fix: "restore the terminal before stopping; on SIGCONT set it up again, and draw every cell",
        is_advice: false,
        play: ctrl_z,
    },
    Check {
        name: "close",
        promise: "ends when the terminal closes, and leaves no process",
        fix: "exit on SIGHUP, and when a read of the terminal fails or ends; end your children first",
        is_advice: false,
        play: |it| {
            it.start()?;
            // With no terminal to write to, any way of ending will do.
            let steps = [Step::Close, Step::WaitExit, Step::NoOrphans];
            (steps.into_iter().try_for_each(|step| it.play(step))).map(|()| None)
        },
    },
    Check {
        name: "orphans",
        promise: "leaves no process after quitting",
        fix: "end the processes that the program has started, and wait for them",
        is_advice: false,
        play: |it| {
            it.start()?;
            it.quit()?;
            it.play(Step::NoOrphans).map(|()| None)
        },
    },
    Check {
        name: "tiny_launch",
        promise: "starts on a tiny terminal",
        fix: SUBTRACT,
        is_advice: false,
        play: |it| launch_at(it, &TINY_AT_LAUNCH),
    },
    Check {
        name: "huge_launch",
        promise: "starts on a huge terminal",
        fix: COUNT,
        is_advice: false,
        play: |it| launch_at(it, &HUGE),
    },
    Check {
        name: "tiny_resize",
        promise: "survives a resize to tiny",
        fix: SUBTRACT,
        is_advice: false,
        play: |it| resize_to(it, &TINY),
    },
    Check {
        name: "huge_resize",
        promise: "survives a resize to huge",
        fix: COUNT,
        is_advice: false,
        play: |it| resize_to(it, &HUGE),
    },
    Check {
        name: "paste",
        promise: "survives a large paste",
        fix: "switch on bracketed paste, put no fixed limit on input, and read until there is no more",
        is_advice: false,
        play: paste,
    },
    Check {
        name: "no_replies",
        promise: "works on a terminal that answers no query",
        fix: "give each query a timeout, and go on without the answer",
        is_advice: false,
        play: |it| {
            it.fixture.emulation(Emulation::Silent);
            // Programs built on termenv give up on an answer after 5 seconds.
            it.start_within(Some(it.patience().saturating_mul(2)))?;
            it.quit().map(|()| None)
        },
    },
    Check {
        name: "no_color",
        promise: "honours NO_COLOR",
        fix: "use no colour when NO_COLOR is set and not empty; bold and inverse are fine",
        is_advice: true,
        play: no_color,
    },
    Check {
        name: "pipe",
        promise: "refuses a pipe cleanly",
        fix: "if standard output is no terminal, say so and exit, print plain text, or draw on /dev/tty",
        is_advice: true,
        play: pipe,
    },
    Check {
        name: "idle_cpu",
        promise: "leaves the processor alone while idle",
        fix: "block until there is input or a timer is due, rather than polling",
        is_advice: true,
        play: |it| {
            it.start()?;
            let load = it.executor().watch_idling(A_WHILE)?.load;
            // On a loaded machine a busy loop gets only a small share.
            if load > MAX_IDLE_LOAD || !it.executor().becomes_idle()? {
                return fault(format!("it used {:.0}% of a processor", load * 100.0));
            }
            it.refuse_exit(" while idle").map(|()| None)
        },
    },
    Check {
        name: "idle_redraw",
        promise: "does not redraw while idle",
        fix: "draw only after the state has changed",
        is_advice: true,
        play: |it| {
            let before = it.start()?;
            let frames = it.executor().watch_idling(A_WHILE)?.frames;
            match (frames, it.look()?.same_cells(&before)) {
                (0, _) => Ok(None),
                (_, true) => fault(format!("frames in 1s: {frames}, with nothing to change")),
                (..=MAX_IDLE_FRAMES, _) => Ok(Some("its screen moves by itself")),
                _ => fault(format!("frames in 1s: {frames}")),
            }
        },
    },
];

fn fault(message: String) -> Played {
    Err(ErrorKind::Forbidden.error(message))
}

fn ctrl_c(it: &mut Subject<'_>) -> Played {
    it.start()?;
    it.play(Step::Press(Key::char('c').ctrl()))?;
    it.look()?;
    it.executor().watch(A_WHILE, |_| false)?;
    if it.look().map(|_| it.is_running())? {
        return Ok(Some("it goes on running"));
    }
    it.play(Step::Restored).map(|()| None)
}

fn ctrl_z(it: &mut Subject<'_>) -> Played {
    let before = it.start()?;
    let raw = Some(!it.executor().mode()?.is_cooked());
    it.play(Step::Press(Key::char('z').ctrl()))?;
    it.look()?;
    it.refuse_exit(" on Ctrl-Z")?;
    if !it.executor().activity().stopped {
        return Ok(Some("it does not stop"));
    }
    it.play(Step::Restored)?;
    it.play(Step::Signal(Signal::Continue))?;
    it.play(Step::Wait(much_like(&before)))?;
    let mode = ModeCheck {
        raw,
        ..ModeCheck::default()
    };
    it.play(Step::Mode(mode)).map(|()| None)
}

/// A clock or a list of processes will have moved on.
fn much_like(screen: &Screen) -> Condition {
    let words = |screen: &Screen| -> HashSet<String> {
        let text = screen.text();
        let words = text.split(|c: char| !c.is_alphabetic());
        words.filter(|it| !it.is_empty()).map(Into::into).collect()
    };
    let before = words(screen);
    predicate("the screen to be drawn again", move |now| {
        !now.text().is_empty() && words(now).intersection(&before).count() * 2 >= before.len()
    })
}

fn launch_at(it: &mut Subject<'_>, sizes: &[(u16, u16)]) -> Played {
    let (usual, mut remark) = (it.fixture.launch.size, None);
    for &(cols, rows) in sizes {
        it.fixture.size(cols, rows);
        let mut play = || {
            it.launch_slowly()?;
            if it.is_running() {
                return quit_at(it, usual);
            }
            remark = Some("it refuses the size, and exits");
            it.play(Step::Restored)
        };
        play().map_err(|error| error.note(format!("it was launched at {cols}x{rows}")))?;
    }
    // It must be the size that it refuses.
    if remark.is_some() {
        it.fixture.size(usual.0, usual.1);
        it.start()?;
    }
    Ok(remark)
}

fn resize_to(it: &mut Subject<'_>, sizes: &[(u16, u16)]) -> Played {
    it.start()?;
    for &(cols, rows) in sizes {
        it.play(Step::Resize(cols, rows))?;
        it.look()?;
        it.refuse_exit(&format!(" on a resize to {cols}x{rows}"))?;
    }
    quit_at(it, it.fixture.launch.size).map(|()| None)
}

/// That it still quits shows that it has not hung. It need not do so at every size.
fn quit_at(it: &mut Subject<'_>, (cols, rows): (u16, u16)) -> Result<()> {
    it.play(Step::Resize(cols, rows))?;
    it.look()?;
    it.quit()
}

fn paste(it: &mut Subject<'_>) -> Played {
    let is_bracketed = it.start()?.modes().bracketed_paste();
    if it.executor().mode()?.is_cooked() {
        return Ok(Some("it reads whole lines, which the terminal keeps short"));
    }
    let text = FILLER.repeat(PASTE[usize::from(!is_bracketed)] / FILLER.len());
    // The keys that quit might only be typed now. A thread may read one key for another that is stuck.
    let keys = [Key::RIGHT, Key::LEFT].map(Step::Press);
    for step in [Step::Paste(text)].into_iter().chain(keys) {
        let mut executor = it.executor();
        executor.run(&step, None)?;
        executor.refuse_hang(it.patience())?;
    }
    it.look()?;
    it.refuse_exit(" after a paste").map(|()| None)
}

fn no_color(it: &mut Subject<'_>) -> Played {
    it.fixture.env("NO_COLOR", "1");
    let screen = it.start()?;
    let has_color = |&(row, col): &(u16, u16)| {
        screen.cell(row, col).is_some_and(|cell| {
            let (style, is_blank) = (cell.style(), cell.text().trim().is_empty());
            style.bg() != Color::Default || (style.fg() != Color::Default && !is_blank)
        })
    };
    let cells = (0..screen.rows()).flat_map(|row| (0..screen.cols()).map(move |col| (row, col)));
    match cells.into_iter().find(has_color) {
        Some((row, col)) => fault(format!("row {row}, column {col} has a colour")),
        None => Ok(None),
    }
}

/// As in `true | program | cat`, typed at a terminal.
fn pipe(it: &mut Subject<'_>) -> Played {
    it.fixture.launch.stdin.get_or_insert_default();
    it.fixture.capture_stdout();
    it.launch()?;
    let has_drawn = |screen: &Screen| !screen.text().is_empty();
    let is_silent = |it: &Subject<'_>| it.executor().stdout().map(|it| it.is_empty());
    if is_silent(it)? && !it.executor().watch(it.patience(), has_drawn)? && is_silent(it)? {
        return fault("it neither exits nor shows anything".into());
    }
    it.look()?;
    let output = it.executor().stdout()?;
    match (output.contains('\x1b'), it.is_running()) {
        (true, _) => fault("it writes escape sequences to the pipe".into()),
        (false, true) => Ok(Some("it goes on running, and keeps the pipe clean")),
        (false, false) => it.play(Step::Restored).map(|()| None),
    }
}
