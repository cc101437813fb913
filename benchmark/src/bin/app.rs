//! The program under test: a list with a counter. `j` moves and counts, `f` prints as many
//! megabytes of coloured lines as the argument says, `r` as many of full redraws, and `q` quits.
//!
//! With the argument `line` it is only the counter. With `ticking` it wakes ten times a second.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

const ITEMS: usize = 25;

const WORDS: &str = "the quick brown fox jumps over the lazy dog, and does so again";

const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 100_000_000,
};

fn item(out: &mut impl Write, index: usize, selected: bool) -> io::Result<()> {
    let style = if selected { 7 } else { 0 };
    write!(
        out,
        "\x1b[{};1H\x1b[{style}m item {index:2}  \x1b[32mready\x1b[m",
        index + 2
    )
}

/// A table in a box that fills 100x30, in the sequences of ratatui's crossterm backend.
fn frame(number: usize) -> String {
    let rule = "─".repeat(98);
    let mut frame = format!("\x1b[1;1H┌{rule}┐");
    for row in 2..30 {
        let (id, words) = (number + row, &WORDS[(number + row) % 20..]);
        let colour = 1 + id % 7;
        frame += &format!("\x1b[{row};1H│\x1b[38;5;{colour};49m{id:07}\x1b[39;49m {words:70}");
        frame += &format!("\x1b[1m\x1b[38;5;2;49m{:20}\x1b[22m\x1b[39;49m│", "ready");
    }
    frame + &format!("\x1b[30;1H└{rule}┘\x1b[39m\x1b[49m\x1b[59m\x1b[0m\x1b[?25l")
}

fn main() -> io::Result<()> {
    let argument = std::env::args().nth(1).unwrap();
    let bytes = argument.parse().unwrap_or(0) * 1_000_000;
    let has_list = argument != "line";
    let mut mode = tcgetattr(io::stdin())?;
    mode.make_raw();
    tcsetattr(io::stdin(), OptionalActions::Now, &mode)?;
    let mut out = BufWriter::with_capacity(
        64 << 10,
        File::from(io::stdout().as_fd().try_clone_to_owned()?),
    );

    write!(out, "\x1b[2J\x1b[H\x1b[1mbenchmark\x1b[m")?;
    if has_list {
        (0..ITEMS).try_for_each(|index| item(&mut out, index, index == 0))?;
    }
    let mut count = 0;
    loop {
        write!(out, "\x1b[30;1Hcount {count}.")?;
        out.flush()?;
        let (stdin, mut key) = (io::stdin(), [0]);
        let mut keys = [PollFd::new(&stdin, PollFlags::IN)];
        while argument == "ticking" && poll(&mut keys, Some(&TICK))? == 0 {}
        io::stdin().read_exact(&mut key)?;
        match &key {
            b"j" if !has_list => count += 1,
            b"j" => {
                item(&mut out, count % ITEMS, false)?;
                count += 1;
                item(&mut out, count % ITEMS, true)?;
            }
            b"f" => {
                // Each line is 80 bytes.
                for line in 0..bytes / 80 {
                    let colour = 31 + line % 7;
                    write!(out, "\x1b[{colour}m{line:07}\x1b[m {WORDS}\r\n")?;
                }
                write!(out, "FLOOD END\r\n")?;
            }
            b"r" => {
                let frames: Vec<String> = (0..140).map(frame).collect();
                for frame in frames.iter().cycle().take(bytes / frames[0].len()) {
                    out.write_all(frame.as_bytes())?;
                    out.flush()?;
                }
                write!(out, "\x1b[29;1HFLOOD END")?;
            }
            _ => return Ok(()),
        }
    }
}
