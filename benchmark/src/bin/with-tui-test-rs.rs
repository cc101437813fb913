//! Microsoft's tui-test-rs, in process, with its default backend and no recording.

use std::sync::atomic::{AtomicUsize, Ordering};

use benchmark::{Harness, SIZE};
use microsoft::{OpenOptions, Operation, RunOptions, Session};

const TIMEOUT_MS: Option<u64> = Some(600_000);

struct Microsoft(Session);

impl Microsoft {
    fn wait(&self, text: &str) {
        self.0
            .get_by_text(text)
            .last()
            .wait_with_timeout(TIMEOUT_MS)
            .unwrap();
    }

    fn write(&self, key: char) {
        self.0
            .execute(Operation::Write { data: key.into() })
            .unwrap();
    }
}

impl Harness for Microsoft {
    const REPEATS: usize = 8;

    fn launch(app: &str, argument: &str, text: &str) -> Self {
        static SESSIONS: AtomicUsize = AtomicUsize::new(0);
        let session = Session::new(format!(
            "benchmark-{}",
            SESSIONS.fetch_add(1, Ordering::Relaxed)
        ));
        let defaults = OpenOptions::default();
        let options = RunOptions {
            backend: defaults.backend,
            program: app.into(),
            args: vec![argument.into()],
            profile: defaults.profile,
            cols: SIZE.0,
            rows: SIZE.1,
            cwd: None,
            env: Vec::new(),
            wait_ready: Some(false),
            restart: false,
            timeouts: defaults.timeouts,
            recording: defaults.recording,
            style: defaults.style,
        };
        session.run(options).unwrap();
        let harness = Self(session);
        harness.wait(text);
        harness
    }

    fn press(&mut self, key: char, text: &str) {
        self.write(key);
        self.wait(text);
    }

    fn snapshot(&mut self) -> String {
        self.0
            .execute(Operation::WaitIdle {
                timeout_ms: TIMEOUT_MS,
            })
            .unwrap();
        format!(
            "{:?}",
            self.0.execute(Operation::Text { full: false }).unwrap()
        )
    }

    fn quit(self) {
        self.write('q');
        self.0
            .execute(Operation::WaitExit {
                timeout_ms: TIMEOUT_MS,
            })
            .unwrap();
        self.0.close().unwrap();
    }
}

fn main() {
    benchmark::main::<Microsoft>();
}
