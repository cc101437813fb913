//! Small programs in `sh`, and a way to read a failure.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use tui_test::{Fixture, Terminal};

/// For a wait that is meant to run out.
pub const BRIEF: Duration = Duration::from_millis(200);

/// A fixture that runs `script`. `RAW` in it stands for switching to raw mode with no echo.
pub fn script(script: &str) -> Fixture {
    let mut fixture = Fixture::new();
    let script = script.replace("RAW", "stty raw -echo;");
    fixture
        .command(["sh", "-c", &script])
        .size(80, 24)
        .env("PS1", "$ ");
    fixture
}

pub fn sh(text: &str) -> Terminal {
    script(text).launch().unwrap()
}

/// Whether the fallback for systems other than Linux is in use.
pub fn is_portable() -> bool {
    !cfg!(target_os = "linux") || std::env::var_os("TUI_TEST_PORTABLE").is_some_and(|it| it == "1")
}

/// Says why the calling test does not run, past the harness's capture of `eprintln!`.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let notice = format!("skipped {}: {reason}\n", thread.name().unwrap_or("a test"));
    io::stderr().write_all(notice.as_bytes()).unwrap();
}

/// The message with which `work` panics.
#[track_caller]
pub fn failure<T>(work: impl FnOnce() -> T) -> String {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(_) => panic!("this should have failed"),
        Err(payload) => *payload.downcast::<String>().unwrap(),
    }
}

/// Asserts that `work` fails, with `wanted` in the report above the screen.
#[track_caller]
pub fn fails_with<T>(wanted: &str, work: impl FnOnce() -> T) {
    let report = failure(work);
    let above = report.split("\n┌─").next().unwrap();
    assert!(above.contains(wanted), "wanted {wanted:?} in:\n{report}");
}

/// As [`fails_with`], for a wait that is meant to run out.
#[track_caller]
pub fn times_out<T>(term: &mut Terminal, wanted: &str, work: impl FnOnce(&mut Terminal) -> T) {
    // The program gets its full time for all that came before.
    term.screen();
    let timeout = term.set_timeout(BRIEF);
    fails_with(wanted, || work(term));
    term.set_timeout(timeout);
}

/// The bytes that a raw-mode program receives from `send`, once it has printed `modes`.
pub fn received(modes: &str, count: usize, send: impl FnOnce(&mut Terminal)) -> String {
    let mut term = sh(&format!("RAW printf '{modes}ready'; head -c {count} > got"));
    term.wait_for("ready");
    send(&mut term);
    assert!(term.wait_exit().success());
    term.sandbox().read("got")
}

/// The letter that `ps` shows for a process's state, if it exists.
pub fn state(pid: u32) -> Option<u8> {
    let mut ps = std::process::Command::new("ps");
    let output = ps.args(["-o", "state=", "-p", &pid.to_string()]).output();
    output.unwrap().stdout.trim_ascii().first().copied()
}

/// Whether a process exists, other than as a zombie.
pub fn is_alive(pid: u32) -> bool {
    state(pid).is_some_and(|state| state != b'Z')
}

/// A raw-mode line editor. It knows Ctrl-U, drops the byte at `$DROP_AT` of its first `$DROPS`
/// lines, and writes each entered line to `entered`.
pub const LOSSY_READER: &str = r#"
stty raw -echo; printf '> '; line=; seen=0
while IFS= read -r -N1 key; do
  case $key in
    $'\x15') line=; seen=0; DROPS=$((DROPS - 1)); printf '\r\033[K> '; echo >> cleared ;;
    $'\r' | $'\n') echo "$line" >> entered; line=; printf '\r\ntaken\r\n> ' ;;
    *) seen=$((seen + 1))
       if [ "$DROPS" -le 0 ] || [ $seen != "$DROP_AT" ]; then line+=$key; printf %s "$key"; fi ;;
  esac
done"#;

pub fn lossy_reader(drops: u32, at: u32) -> Terminal {
    let mut fixture = Fixture::new();
    fixture.command(["bash", "-c", LOSSY_READER]);
    fixture
        .env("DROPS", drops.to_string())
        .env("DROP_AT", at.to_string());
    let mut term = fixture.launch().unwrap();
    term.wait_for("> ");
    term
}
