//! Nothing is left, however the test ends. Where the test binary itself must die, a copy of it
//! runs inside a sandbox of ours, from which all that it starts can be seen.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tui_test::{Fixture, Terminal, regex, tui_scenario};

use crate::support::*;

/// A tmux server with a pane, a daemon that ignores signals, and a directory that resists removal.
const LITTER: &str = "tmux new -d 'sleep 601'; (trap '' HUP TERM INT; setsid sleep 602 &); mkdir -p ro/x; chmod 0 ro/x ro";
/// A daemon with no trace of the sandbox in its environment, which only a subreaper can find.
const HIDDEN: &str = "(setsid env -i sleep 603 &)";

fn litter(fixture: &mut Fixture) {
    let hidden = if is_portable() { ":" } else { HIDDEN };
    fixture.command(["sh", "-c", &format!("{LITTER}; {hidden}; echo up; read x")]);
    if env::var_os("VICTIM_HAS_CLOCK").is_some() {
        fixture.clock("2031-03-04");
    }
}

fn littered() -> (Terminal, Vec<u32>, PathBuf) {
    let mut fixture = Fixture::new();
    litter(&mut fixture);
    let mut term = fixture.launch().unwrap();
    term.wait_for("up");
    let pids: Vec<u32> = term
        .sandbox()
        .processes()
        .iter()
        .map(|it| it.pid())
        .collect();
    assert!(pids.len() >= 4 && pids.iter().all(|&pid| is_alive(pid)));
    let root = term.sandbox().home().parent().unwrap().to_owned();
    (term, pids, root)
}

#[test]
fn after_a_pass_a_panic_or_a_timeout() {
    let endings: [fn(Terminal); 3] = [
        drop,
        |term| drop(failure(move || panic!("{term:?}"))),
        |mut term| {
            term.set_timeout(BRIEF);
            failure(move || term.wait_for("never"));
        },
    ];
    let mut bystander = sh("read x; echo still here");
    for end in endings {
        let (term, pids, root) = littered();
        end(term);
        assert!(!root.exists());
        assert!(!pids.into_iter().any(is_alive));
    }
    bystander.press("enter").until("still here");
}

#[test]
fn a_program_that_keeps_forking_is_ended() {
    // Each process starts the next and exits, and all of them hold the pipe open.
    let (pipe, hop) = (
        "mkfifo alive; exec 3<> alive",
        "hop() { [ $1 -lt 20000 ] && hop $(($1 + 1)) & exit; }",
    );
    let mut term = sh(&format!("{pipe}; {hop}; trap '' HUP; hop 0"));
    term.wait_exit();
    let mut alive = fs::File::open(term.sandbox().path("alive")).unwrap();
    let home = term.sandbox().home().to_owned();
    drop(term);
    assert_eq!(std::io::Read::read(&mut alive, &mut [0]).unwrap(), 0);
    assert!(!home.exists());
}

fn announce_and_hang(term: &mut Terminal) {
    term.wait_for("up");
    let programs = term.sandbox().processes();
    let programs: Vec<String> = programs.iter().map(|it| it.pid().to_string()).collect();
    println!(
        "\nsandbox={} pid={} programs={} end",
        term.sandbox().home().display(),
        std::process::id(),
        programs.join(",")
    );
    // On a clock, a wait would soon run out.
    while env::var_os("VICTIM_HAS_CLOCK").is_some() {
        std::thread::park();
    }
    if env::var_os("VICTIM_FAILS").is_none() {
        term.wait_exit();
    }
    panic!("the victim fails");
}

#[test]
#[ignore = "run by the tests below"]
fn victim_launch() {
    let mut fixture = Fixture::new();
    litter(&mut fixture);
    announce_and_hang(&mut fixture.launch().unwrap());
}

#[tui_scenario(fixture = litter)]
#[ignore = "run by the tests below"]
fn victim_scenario(term: &mut Terminal) {
    announce_and_hang(term);
}

/// A copy of the test binary, on a terminal of ours.
struct Victim {
    term: Terminal,
    pid: String,
    /// The root of its sandbox, and the processes in that.
    root: PathBuf,
    programs: Vec<u32>,
}

fn victim(name: &str, variables: &[&str]) -> Victim {
    let mut fixture = script(r#"trap : INT; "$0" "$@"; echo "ended with $?"; read x"#);
    fixture.args([env::current_exe().unwrap()]).size(200, 200);
    fixture.args([
        "--exact",
        &format!("teardown::{name}"),
        "--ignored",
        "--nocapture",
    ]);
    fixture
        .env("INSTA_UPDATE", "no")
        .env_path("TUI_TEST_OUTPUT", "output");
    fixture.env_inherit("TUI_TEST_TIMEOUT_SCALE");
    fixture.env_inherit("TUI_TEST_PORTABLE");
    for name in variables {
        fixture.env(name, "1");
    }
    let mut term = fixture.launch().unwrap();
    term.wait_for(regex(r"^sandbox=.* end"));
    let text = term.screen().text();
    let field = |name: &str| {
        text.split_whitespace()
            .find_map(|word| word.strip_prefix(name))
            .unwrap()
    };
    let programs = field("programs=").split(',').map(|it| it.parse().unwrap());
    let programs: Vec<u32> = programs.collect();
    assert!(programs.len() >= 4);
    Victim {
        term,
        pid: field("pid=").into(),
        root: Path::new(field("sandbox=")).parent().unwrap().into(),
        programs,
    }
}

impl Victim {
    fn expect_no_process_left(&mut self) {
        self.term.wait_for("ended with");
        self.term
            .wait_sandbox("only our shell to be left", |sandbox| {
                sandbox.processes().len() == 1
            });
        assert!(!self.programs.iter().copied().any(is_alive));
    }

    fn expect_nothing_left(mut self) {
        self.expect_no_process_left();
        assert!(!self.root.exists());
    }
}

#[test]
fn after_sigkill_of_the_test_binary() {
    let has_clock = !is_portable() && cfg!(target_arch = "x86_64");
    let on_clock = has_clock.then_some(("victim_launch", &["VICTIM_HAS_CLOCK"][..]));
    for (name, variables) in [("victim_launch", &[][..]), ("victim_scenario", &[])]
        .into_iter()
        .chain(on_clock)
    {
        let victim = victim(name, variables);
        assert!(victim.root.exists() && victim.programs.iter().copied().all(is_alive));
        let kill = format!("kill -KILL {}", victim.pid);
        victim.term.sandbox().run(["sh", "-c", &kill]);
        victim.expect_nothing_left();
    }
}

#[test]
fn after_ctrl_c() {
    for name in ["victim_launch", "victim_scenario"] {
        let mut victim = victim(name, &[]);
        victim.term.press("ctrl+c");
        victim.expect_nothing_left();
    }
}

#[test]
fn a_failed_sandbox_keeps_its_files_only_when_asked() {
    for name in ["victim_launch", "victim_scenario"] {
        victim(name, &["VICTIM_FAILS"]).expect_nothing_left();

        let mut victim = victim(name, &["VICTIM_FAILS", "TUI_TEST_KEEP"]);
        let root = &victim.root.clone();
        let notice = format!("sandbox kept: {}", root.display());
        victim.term.wait_for(notice);
        victim.expect_no_process_left();
        assert!(root.join("home/ro").exists());
        Command::new("chmod")
            .arg("-R")
            .arg("u+rwx")
            .arg(root)
            .status()
            .unwrap();
        fs::remove_dir_all(root).unwrap();
    }
    let term = script("").keep_on_failure().launch().unwrap();
    let home = term.sandbox().home().to_owned();
    drop(term);
    assert!(!home.exists());
}

#[test]
fn a_stray_variable_does_not_take_the_executable_over() {
    for name in ["SUPERVISE", "CONFINED", "HOST_PANE"] {
        // Standard input is a socket, as a supervisor's is, and must not be read.
        let (mut ours, mut theirs) = UnixStream::pair().unwrap();
        ours.write_all(b"the program's own input").unwrap();
        drop(ours);
        let output = Command::new(env::current_exe().unwrap())
            .arg("--list")
            .env(format!("TUI_TEST_INTERNAL_{name}"), "1")
            .stdin(OwnedFd::from(theirs.try_clone().unwrap()))
            .output()
            .unwrap();
        let listed = String::from_utf8_lossy(&output.stdout);
        assert!(listed.contains("a_stray_variable"), "{name}: {output:?}");
        let unread = io::read_to_string(&mut theirs).unwrap();
        assert_eq!(unread, "the program's own input");
    }
}

#[test]
fn orphans_are_named_unless_declared() {
    let leaks = "(sleep 600 &); (helper serve --quiet &); sleep 604 & echo up; read x";
    let mut fixture = script(leaks);
    fixture.executable("helper", "sleep 605");
    let orphans = |fixture: &Fixture| {
        let mut term = fixture.launch().unwrap();
        term.wait_for("up");
        term.assert_no_orphans();
    };
    let report = failure(|| orphans(&fixture));
    assert!(
        report.starts_with("2 processes have outlived their parents"),
        "{report}"
    );
    assert!(
        report.contains(" sleep 600\n") && report.contains("helper serve --quiet\n"),
        "{report}"
    );

    fixture.daemon("sleep").daemon("helper attach");
    fails_with("1 process has outlived its parent", || orphans(&fixture));
    orphans(fixture.daemon("helper serve"));
}
