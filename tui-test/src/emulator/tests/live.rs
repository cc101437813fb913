//! Real programs, run live. What they wrote must draw the same here, in Alacritty and in tmux.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::Emulator;
use super::alacritty::Alacritty;
use crate::emulator::charset::Charset;
use crate::sandbox::find_on_host;
use crate::screen::{Position, Screen};
use crate::{Emulation, Fixture, Terminal};

const COLS: u16 = 80;
const ROWS: u16 = 24;

pub(in crate::emulator) type Transcript = Arc<Mutex<Vec<u8>>>;

thread_local! {
    /// The next emulator made on this thread copies its input here.
    pub(in crate::emulator) static NEXT_TRANSCRIPT: RefCell<Option<Transcript>> = const { RefCell::new(None) };
}

struct Live {
    term: Terminal,
    transcript: Transcript,
    replays: usize,
}

impl Live {
    /// Starts a shell command beside `notes.txt`. `None` if the program is not installed.
    fn start(program: &str, command: &str, emulation: Emulation) -> Option<Live> {
        if let Some(missing) = [program, "tmux"].iter().find(|p| find_on_host(p).is_none()) {
            assert!(
                std::env::var_os("CI").is_none(),
                "{missing} is not installed"
            );
            // The harness would capture `eprintln!`, and show nothing for a test that passes.
            let notice = format!("skipped `{command}`: {missing} is not installed\n");
            io::stderr().write_all(notice.as_bytes()).unwrap();
            return None;
        }
        let notes: String = (1..=200)
            .map(|n| match n % 10 {
                3 => format!("line {n:03}\t日本語 café\n"),
                7 => format!("line {n:03} {}\n", "long ".repeat(20)),
                _ => format!("line {n:03}\n"),
            })
            .collect();
        let transcript = Transcript::default();
        NEXT_TRANSCRIPT.set(Some(transcript.clone()));
        let mut fixture = Fixture::new();
        fixture
            .command(["sh", "-c", command])
            .size(COLS, ROWS)
            .emulation(emulation);
        fixture.file(".config/lazygit/config.yml", "update:\n  method: never\n");
        let term = fixture.file("notes.txt", notes).launch().unwrap();
        Some(Live {
            term,
            transcript,
            replays: 0,
        })
    }

    /// Sends keys, waits for their effect, and compares the three terminals.
    #[track_caller]
    fn step(&mut self, keys: &str, expected: &str) {
        if keys.is_empty() {
            self.term.wait_for(expected);
        } else {
            self.term.keys(keys).until(expected);
        }
        // This lets the program finish drawing. Any prefix of its output must compare equal.
        self.term.screen();
        let bytes = self.transcript.lock().unwrap().clone();
        let (mut ours, mut alacritty) = (Emulator::new(COLS, ROWS), Alacritty::new(COLS, ROWS));
        let whole = [&bytes[..], b"\x18\x1b[?2026l"].concat();
        ours.feed(&whole);
        alacritty.feed(&whole);
        let screen = ours.screen();
        assert_eq!(alacritty.difference(&screen), None, "{screen}");
        let (text, cursor) = self.replay_in_tmux(&whole);
        assert_eq!(text, screen.text());
        assert_eq!(cursor, screen.cursor());
        // A query that has no answer, on which the program would stall, is among these.
        assert_eq!(ours.unknown_sequences(), [""; 0]);
    }

    fn replay_in_tmux(&mut self, bytes: &[u8]) -> (String, Position) {
        self.replays += 1;
        let name = format!("replay{}", self.replays);
        let sandbox = self.term.sandbox().clone();
        sandbox.write(&name, [bytes, b"\x1b]2;replayed\x07"].concat());
        let socket = sandbox.path("replay.sock").display().to_string();
        let tmux = |args: &[&str]| {
            let output = sandbox.run(
                ["tmux", "-u", "-f", "/dev/null", "-S", &socket]
                    .iter()
                    .chain(args),
            );
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        let play = format!("stty raw -echo; cat {name}; exec cat >/dev/null");
        let (cols, rows) = (COLS.to_string(), ROWS.to_string());
        tmux(&["new", "-d", "-s", &name, "-x", &cols, "-y", &rows, &play]);
        let ask = |format| {
            tmux(&["display", "-p", "-t", &name, format])
                .trim()
                .to_owned()
        };
        self.term
            .wait_sandbox("the replay", |_| ask("#{pane_title}") == "replayed");
        assert_eq!(
            ask("#{pane_width} #{pane_height}"),
            format!("{COLS} {ROWS}")
        );
        let [row, col] = ["#{cursor_y}", "#{cursor_x}"].map(|format| ask(format).parse().unwrap());
        let text = plain(&tmux(&["capture-pane", "-p", "-e", "-t", &name]));
        (text, Position::new(row, u16::min(col, COLS - 1)))
    }
}

/// A capture as [`Screen::text`] would give it. tmux marks line drawing by SO and SI.
fn plain(capture: &str) -> String {
    let escapes = regex::Regex::new(r"\x1b\[[0-9;:]*m|\x1b\]8;.*?\x1b\\").unwrap();
    let (mut text, mut charset) = (String::new(), Charset::Ascii);
    for c in escapes.replace_all(capture, "").chars() {
        match c {
            '\x0e' => charset = Charset::LineDrawing,
            '\x0f' => charset = Charset::Ascii,
            ' '..='~' => text.push(charset.translate(c as u8)),
            _ => text.push(c),
        }
    }
    Screen::from_text(COLS, ROWS, &text).text()
}

macro_rules! programs {
    ($($name:ident: $program:literal, $command:literal, [$($keys:literal => $expected:literal),*];)*) => {$(
        #[test]
        fn $name() {
            let Some(mut live) = Live::start($program, $command, Emulation::Xterm) else { return };
            $(live.step($keys, $expected);)*
        }
    )*};
}

programs! {
    vim: "vim", "vim -u DEFAULTS notes.txt",
        ["" => "line 001", "<ctrl+f>" => "line 030", ":vsplit<enter>5<ctrl+e>Onew" => "new"];
    less: "less", "less -N notes.txt",
        ["" => "line 001", "/line 103<enter>" => "line 110", "kkk" => "line 100"];
    htop: "htop", "htop -d 600 -p $$",
        ["" => "Quit", "<f2>" => "Display options"];
    nano: "nano", "nano notes.txt",
        ["" => "line 001", "new<enter>" => "notes.txt *", "<pagedown><pagedown>" => "line 040"];
    dialog: "dialog", "dialog --menu Pick 12 40 4 a apple b pear; dialog --textbox notes.txt 20 60",
        ["" => "pear", "<down><enter>" => "line 001", "<pagedown>" => "line 025"];
    fzf: "fzf", "fzf --border --preview 'echo saw {}' <notes.txt",
        ["" => "saw line 001", "193" => "saw line 193"];
    fzf_inline: "fzf", "seq 20; fzf --height 10 <notes.txt; echo picked; read x",
        ["" => "200/200", "193" => "1/200", "<enter>" => "picked"];
    nested_tmux: "tmux", "tmux new 'less notes.txt'",
        ["" => "line 001", "<ctrl+b>:split -h 'seq 99; cat'<enter>" => "│98", "<ctrl+b>ojjjjjjjj" => "line 023"];
    helix: "hx", "hx notes.txt",
        ["" => "line 001", "ge" => "line 200", "<space>" => "Open file picker"];
    lazygit: "lazygit", "git init -q repo && cp notes.txt repo && cd repo && lazygit",
        ["" => "Thanks for using lazygit", "<enter>" => "+line 005", "?" => "Keybindings─"];
    fish: "fish", "fish",
        ["" => "Welcome to fish", "tail -n 30 notes.txt<enter>" => "line 200", "string <tab>" => "unescape"];
}

/// Neovim scrolls a split between side margins, which the other two lack. So they are compared with
/// a run in which it is not told of those, and that run with one in which it is.
#[test]
fn neovim() {
    let start = |emulation| Live::start("nvim", "nvim -n notes.txt", emulation);
    let (Some(mut plain), Some(mut told)) = (start(Emulation::Silent), start(Emulation::Xterm))
    else {
        return;
    };
    plain.step("", "line 001");
    told.step("", "line 001");
    for (keys, expected) in [
        (":vsplit<enter>", "│line"),
        ("9<ctrl+e>", "line 025"),
        ("Onew", "INSERT"),
    ] {
        plain.step(keys, expected);
        told.term.keys(keys).until(expected);
        // Its last row has messages about the terminal.
        let rows = |live: &mut Live| {
            let screen = live.term.screen();
            Vec::from_iter((0..ROWS - 1).map(|row| screen.row(row)))
        };
        assert_eq!(rows(&mut told), rows(&mut plain));
    }
    let bytes = told.transcript.lock().unwrap().clone();
    assert_eq!(super::fed(bytes).unknown_sequences(), [""; 0]);
}
