//! The program under test: a list with a counter. `j` moves and counts, `f` prints as many
//! megabytes of coloured lines as the argument says, and `q` quits.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

const ITEMS: usize = 25;

fn item(out: &mut impl Write, index: usize, selected: bool) -> io::Result<()> {
    let style = if selected { 7 } else { 0 };
    write!(
        out,
        "\x1b[{};1H\x1b[{style}m item {index:2}  \x1b[32mready\x1b[m",
        index + 2
    )
}

fn main() -> io::Result<()> {
    let megabytes: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut mode = tcgetattr(io::stdin())?;
    mode.make_raw();
    tcsetattr(io::stdin(), OptionalActions::Now, &mode)?;
    let mut out = BufWriter::with_capacity(
        64 << 10,
        File::from(io::stdout().as_fd().try_clone_to_owned()?),
    );

    write!(out, "\x1b[2J\x1b[H\x1b[1mbenchmark\x1b[m")?;
    (0..ITEMS).try_for_each(|index| item(&mut out, index, index == 0))?;
    let mut count = 0;
    loop {
        write!(out, "\x1b[30;1Hcount {count}.")?;
        out.flush()?;
        let mut key = [0];
        io::stdin().read_exact(&mut key)?;
        match &key {
            b"j" => {
                item(&mut out, count % ITEMS, false)?;
                count += 1;
                item(&mut out, count % ITEMS, true)?;
            }
            b"f" => {
                // Each line is 80 bytes.
                for line in 0..megabytes * 1_000_000 / 80 {
                    let (colour, words) = (
                        31 + line % 7,
                        "the quick brown fox jumps over the lazy dog, and does so again",
                    );
                    write!(out, "\x1b[{colour}m{line:07}\x1b[m {words}\r\n")?;
                }
                write!(out, "FLOOD END\r\n")?;
            }
            _ => return Ok(()),
        }
    }
}
