//! One tmux client in control mode. It runs every command and reports every change, so deck never
//! polls.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};

use crate::{Event, Result};

type Reply = std::result::Result<Vec<String>, String>;

pub struct Tmux {
    pub session: String,
    client: Child,
    commands: ChildStdin,
    replies: Receiver<Reply>,
}

impl Tmux {
    pub fn connect(session: String, events: Sender<Event>) -> Result<Self> {
        // The first window only keeps the session alive while there are no shells.
        let mut client = Command::new("tmux")
            .args([
                "-u",
                "-C",
                "new-session",
                "-A",
                "-s",
                &session,
                "-n",
                ".",
                "cat",
                "-",
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run tmux: {error}"))?;
        let commands = client.stdin.take().ok_or("tmux has no input")?;
        let output = client.stdout.take().ok_or("tmux has no output")?;
        let (answers, replies) = mpsc::channel();
        std::thread::spawn(move || listen(output, &answers, &events));
        let mut tmux = Self {
            session,
            client,
            commands,
            replies,
        };
        tmux.reply()?;
        tmux.run(&["set-option", "status", "off"])?;
        tmux.run(&["set-option", "prefix", "None"])?;
        Ok(tmux)
    }

    pub fn run(&mut self, args: &[&str]) -> Result<Vec<String>> {
        let quote = |arg: &&str| {
            format!(
                "'{}'",
                arg.replace('\'', r"'\''").replace('\n', r#"'"\n"'"#)
            )
        };
        let line = args.iter().map(quote).collect::<Vec<_>>().join(" ") + "\n";
        self.commands.write_all(line.as_bytes())?;
        self.reply()
    }

    fn reply(&mut self) -> Result<Vec<String>> {
        let reply = self.replies.recv().map_err(|_| "tmux went away")?;
        Ok(reply.map_err(|error| format!("tmux: {error}"))?)
    }

    pub fn send(&mut self, pane: &str, bytes: &[u8]) -> Result<()> {
        let hex: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let mut args = vec!["send-keys", "-H", "-t", pane];
        args.extend(hex.iter().map(String::as_str));
        self.run(&args).map(drop)
    }

    pub fn resize(&mut self, pane: &str, cols: u16, rows: u16) -> Result<()> {
        let (cols, rows) = (cols.max(1).to_string(), rows.max(1).to_string());
        self.run(&["resize-window", "-t", pane, "-x", &cols, "-y", &rows])
            .map(drop)
    }

    pub fn disconnect(mut self) -> Result<()> {
        drop(self.commands);
        self.client.wait()?;
        Ok(())
    }
}

fn listen(output: ChildStdout, answers: &Sender<Reply>, events: &Sender<Event>) {
    let lines = BufReader::new(output)
        .split(b'\n')
        .map_while(|line| line.ok());
    let mut lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
    let mut first = true;
    while let Some(line) = lines.next() {
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let event = match word {
            "%begin" => {
                let reply = read_reply(&mut lines, rest);
                // Flag 1 marks our own commands; the user's hooks are answered here too.
                if std::mem::take(&mut first) || rest.ends_with(" 1") {
                    let _ = answers.send(reply);
                }
                continue;
            }
            "%output" => Event::Output(rest.split(' ').next().unwrap_or("").to_owned()),
            "%window-close" | "%unlinked-window-close" => Event::WindowClosed,
            _ => continue,
        };
        let _ = events.send(event);
    }
    let _ = events.send(Event::Lost("tmux"));
}

fn read_reply(lines: &mut impl Iterator<Item = String>, tag: &str) -> Reply {
    let mut body = Vec::new();
    for line in lines {
        match line.strip_suffix(tag) {
            Some("%end ") => return Ok(body),
            Some("%error ") => break,
            _ => body.push(line),
        }
    }
    Err(body.join(" "))
}
