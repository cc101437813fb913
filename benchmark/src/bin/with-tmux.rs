//! The usual shell script: `send-keys`, then `capture-pane` every 0.25 s, on a private server.

use std::process::{Command, Output};
use std::time::Duration;

use benchmark::{Harness, SIZE};

struct Tmux(tempfile::TempDir);

impl Tmux {
    fn run(&self, args: &[&str]) -> Output {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S"])
            .arg(self.0.path().join("socket"));
        tmux.args(args).env_remove("TMUX").output().unwrap()
    }

    fn wait(&self, text: &str) {
        poll(|| {
            let screen = self.run(&["capture-pane", "-p"]);
            assert!(screen.status.success(), "the app has gone");
            String::from_utf8_lossy(&screen.stdout).contains(text)
        });
    }
}

/// The sleep is the method being measured.
fn poll(mut done: impl FnMut() -> bool) {
    while !done() {
        std::thread::sleep(Duration::from_millis(250));
    }
}

impl Harness for Tmux {
    const REPEATS: usize = 20;

    fn launch(app: &str, argument: &str, text: &str) -> Self {
        let tmux = Self(tempfile::tempdir_in("/tmp").unwrap());
        tmux.run(&[
            "new-session",
            "-d",
            "-x",
            &SIZE.0.to_string(),
            "-y",
            &SIZE.1.to_string(),
            app,
            argument,
        ]);
        tmux.wait(text);
        tmux
    }

    fn press(&mut self, key: char, text: &str) {
        self.run(&["send-keys", &key.to_string()]);
        self.wait(text);
    }

    fn snapshot(&mut self) -> String {
        let mut last = Vec::new();
        poll(|| {
            let screen = self.run(&["capture-pane", "-p"]).stdout;
            std::mem::replace(&mut last, screen) == last
        });
        String::from_utf8(last).unwrap()
    }

    fn quit(self) {
        self.run(&["send-keys", "q"]);
        poll(|| !self.run(&["has-session"]).status.success());
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.run(&["kill-server"]);
        }
    }
}

fn main() {
    benchmark::main::<Tmux>();
}
