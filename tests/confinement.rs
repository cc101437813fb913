//! Confinement, against real bubblewrap. Each wall is also shown to be absent without it.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use tui_test::{Fixture, Signal, Terminal, text};

fn fixture(script: &str) -> Fixture {
    let mut fixture = Fixture::new();
    fixture.command(["sh", "-c", script]);
    fixture
}

fn confined(script: &str) -> Terminal {
    fixture(script).confine().launch().unwrap()
}

fn run(term: &Terminal, script: &str) -> String {
    let output = term
        .sandbox()
        .run(["sh", "-c", &format!("exec 2>&1; {script}")]);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The arguments that run `helper` in another process.
fn helper_command() -> [String; 5] {
    let executable = env::current_exe().unwrap().display().to_string();
    [&executable, "helper", "--exact", "--ignored", "--nocapture"].map(String::from)
}

fn helper_process(role: &str) -> Command {
    let [program, args @ ..] = helper_command();
    let mut command = Command::new(program);
    command
        .args(args)
        .env("ROLE", role)
        .env_remove("TUI_TEST_CONFINE")
        .stdin(Stdio::null());
    command
}

/// What a test process of its own makes of `script`, under these variables.
fn launched_with(vars: &[(&str, &Path)], script: &str) -> String {
    let output = helper_process("launch")
        .envs(vars.iter().copied())
        .env("SCRIPT", script)
        .output()
        .unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[test]
#[ignore = "a program for the other tests to run"]
fn helper() {
    let Ok(role) = env::var("ROLE") else { return };
    let wait_for_input = || std::io::stdin().read(&mut [0]).unwrap();
    match role.split_once(' ').unwrap_or((&role, "")) {
        ("listen", address) => {
            let _listener = TcpListener::bind(address)
                .inspect_err(|error| println!("refused: {error}"))
                .unwrap();
            println!("listening");
            wait_for_input();
        }
        ("connect", address) => println!("connected: {}", TcpStream::connect(address).is_ok()),
        ("launch", _) => match fixture("read x").launch() {
            Ok(term) => println!("{}", run(&term, &env::var("SCRIPT").unwrap())),
            Err(error) => println!("{error}"),
        },
        _ => {
            let mut term = confined(
                "setsid env -i sleep 600 & tmux new -d sleep 600; trap '' HUP TERM; echo up; read x",
            );
            term.wait_for("up");
            let pids = term
                .sandbox()
                .processes()
                .iter()
                .map(|it| format!(" /proc/{}", it.pid()))
                .collect::<String>();
            println!(
                "\nholding {}{pids}",
                term.sandbox().home().parent().unwrap().display()
            );
            wait_for_input();
        }
    }
}

#[test]
fn the_host_is_read_only_and_the_sandbox_is_not() {
    let host = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(host.path().join("file"), "old\n").unwrap();
    let mut fixture =
        fixture("cat file; echo new >file; echo mine >~/file; echo scratch >/dev/shm/x; echo end");
    fixture.host_cwd(host.path());

    let mut term = fixture.clone().confine().launch().unwrap();
    term.wait_for(text("old").and("Read-only file system").and("end"));
    assert_eq!(term.sandbox().read("file"), "mine\n");
    assert_eq!(
        fs::read_to_string(host.path().join("file")).unwrap(),
        "old\n"
    );
    let writable = run(
        &term,
        "for d in / /etc /usr /var /run /home /tmp /var/tmp; do [ -w $d ] && echo $d; done; grep CapEff /proc/self/status",
    );
    assert_eq!(writable, "/tmp\n/var/tmp\nCapEff:\t0000000000000000\n");

    if env::var_os("TUI_TEST_CONFINE").is_none() {
        fixture
            .command(["sh", "-c", "echo new >file"])
            .launch()
            .unwrap()
            .wait_exit();
        assert_eq!(
            fs::read_to_string(host.path().join("file")).unwrap(),
            "new\n"
        );
    }
}

#[test]
fn the_switch_hides_the_home_but_not_the_programs_in_it() {
    // Not under /tmp, so that it is hidden for being the home.
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let home = home.path();
    fs::create_dir(home.join("bin")).unwrap();
    fs::write(home.join("secret"), "token-42\n").unwrap();
    fs::write(home.join("bin/tool"), "#!/bin/sh\necho tool ran\n").unwrap();
    fs::set_permissions(home.join("bin/tool"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{0}:{0}/bin:{1}", home.display(), env::var("PATH").unwrap());
    let script = format!("tool; cat {}/secret", home.display());
    let with = |switch: &str| {
        launched_with(
            &[
                ("HOME", home),
                ("PATH", path.as_ref()),
                ("TUI_TEST_CONFINE", switch.as_ref()),
            ],
            &script,
        )
    };

    let (off, on, misspelt) = (with("0"), with("1"), with("yes"));
    assert!(off.contains("tool ran\ntoken-42"), "{off}");
    assert!(
        on.contains("tool ran") && on.contains("secret: No such file"),
        "{on}"
    );
    assert!(
        misspelt.contains(r#"TUI_TEST_CONFINE is "yes", and must be 1 or 0"#),
        "{misspelt}"
    );
}

#[test]
fn sockets_terminals_and_other_sandboxes_are_out_of_reach_until_exposed() {
    let directory = tempfile::tempdir_in("/tmp").unwrap();
    let socket = directory.path().join("decoy");
    let _decoy = UnixListener::bind(&socket).unwrap();
    let neighbour = confined("read x");
    let probe = format!(
        "[ -S {} ] && echo socket; [ -d {} ] && echo neighbour; ls /dev/pts",
        socket.display(),
        neighbour.sandbox().home().display()
    );
    assert_eq!(run(&confined("read x"), &probe), "0\nptmx\n");

    let term = fixture("read x")
        .confine()
        .expose(directory.path())
        .launch()
        .unwrap();
    assert_eq!(run(&term, &probe), "socket\n0\nptmx\n");
    let error = fixture("true")
        .confine()
        .expose("absent")
        .launch()
        .err()
        .unwrap();
    assert!(
        error
            .to_string()
            .starts_with("failed to expose `absent`: No such file"),
        "{error}"
    );

    let program = directory.path().join("program");
    fs::copy("/bin/sh", &program).unwrap();
    let error = catch_unwind(AssertUnwindSafe(|| neighbour.sandbox().run([&program]))).unwrap_err();
    assert!(
        error
            .downcast_ref::<String>()
            .unwrap()
            .contains("`Fixture::expose`")
    );
}

#[test]
fn parallel_sandboxes_bind_the_same_port() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let mut server = Fixture::new();
    server
        .command(helper_command())
        .env("ROLE", format!("listen {address}"));
    if env::var_os("TUI_TEST_CONFINE").is_none() {
        server
            .launch()
            .unwrap()
            .wait_for("refused: Address already in use");
    }
    server.confine();
    let mut terms = [server.launch().unwrap(), server.launch().unwrap()];
    let connect = format!(
        "ROLE='connect {address}' '{}'",
        helper_command().join("' '")
    );
    for term in &mut terms {
        term.wait_for("listening");
        assert!(run(term, &connect).contains("connected: true"));
    }
    assert!(run(&confined("read x"), &connect).contains("connected: false"));
}

#[test]
fn all_programs_of_a_sandbox_share_its_namespaces() {
    const SHOW: &str = "echo $(readlink /proc/self/ns/pid /proc/self/ns/net /proc/self/ns/mnt)";
    let script = format!("{SHOW}; tty; read x");
    for in_tmux in [false, true] {
        let mut fixture = fixture(&script);
        if in_tmux {
            fixture.in_tmux();
        }
        let mut term = fixture.confine().launch().unwrap();
        let namespaces = run(&term, SHOW).trim().to_owned();
        for name in ["pid", "net", "mnt"] {
            let ours = fs::read_link(format!("/proc/self/ns/{name}")).unwrap();
            assert!(namespaces.contains(name) && !namespaces.contains(ours.to_str().unwrap()));
        }
        term.wait_for(text(&namespaces).and("/dev/pts/"));
        term.relaunch();
        term.wait_for(&namespaces);
        term.open_terminal(["sh", "-c", &script])
            .wait_for(&namespaces);
        term.open_terminal(["tmux", "new-session", &script])
            .wait_for(&namespaces);
    }
}

#[test]
fn statuses_signals_input_and_size_get_through() {
    assert_eq!(confined("exit 7").wait_exit().code(), Some(7));
    assert_eq!(confined("kill -USR1 $$").wait_exit().signal(), Some(10));

    let mut term = confined(
        "trap 'echo caught' TERM; trap 'stty size' WINCH; echo up; while :; do read x && echo got-$x; done",
    );
    term.wait_for("up");
    term.submit_line("a").until("got-a");
    term.signal(Signal::Terminate);
    term.wait_for("caught");
    term.resize(90, 20);
    term.wait_for("20 90");
    term.press("ctrl+c");
    assert_eq!(term.wait_exit().signal(), Some(2));
}

#[test]
fn a_confined_program_is_suspended_and_continued() {
    let mut term = confined("echo up; read x; echo got-$x; read x");
    term.wait_for("up");
    let stat = format!("/proc/{}/stat", term.sandbox().processes()[0].pid());
    let is_stopped = || fs::read_to_string(&stat).unwrap().contains("(sh) T");
    assert!(!is_stopped());
    term.press("ctrl+z");
    term.wait_sandbox("it to stop", |_| is_stopped());
    term.signal(Signal::Continue);
    term.submit_line("a").until("got-a");
}

#[test]
fn a_confined_program_that_works_is_not_taken_for_idle() {
    let mut term = confined("echo up; read x; while :; do :; done");
    term.wait_for("up");
    let started = Instant::now();
    term.press("enter");
    term.settle();
    // An idle program settles in 50 ms. A slow machine can only make this longer.
    assert!(started.elapsed() > Duration::from_millis(500));
}

#[test]
fn the_process_list_and_orphans_are_the_programs_own() {
    let mut term = confined("echo up; read x; (sleep 600 &); echo left; read x");
    term.wait_for("up");
    let processes = term.sandbox().processes();
    assert_eq!(
        processes
            .iter()
            .map(|it| (it.name(), it.parent()))
            .collect::<Vec<_>>(),
        [("sh", None)]
    );
    assert_eq!(
        fs::read_to_string(format!("/proc/{}/comm", processes[0].pid())).unwrap(),
        "sh\n"
    );
    term.assert_no_orphans();
    // Process 1, the program and its two anchors, and this command.
    assert_eq!(run(&term, "set -- /proc/[0-9]*; echo $#"), "5\n");

    term.press("enter").until("left");
    term.settle();
    let mut orphans = term.sandbox().processes();
    orphans.retain(|it| it.is_orphan());
    assert_eq!(
        orphans.iter().map(|it| it.name()).collect::<Vec<_>>(),
        ["sleep"]
    );
}

#[test]
fn nothing_is_left_after_the_end_or_a_sigkill() {
    for kill in [false, true] {
        let mut test = helper_process("hold")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(test.stdout.take().unwrap()).lines();
        let held = lines
            .find_map(|line| Some(line.unwrap().strip_prefix("holding ")?.to_owned()))
            .unwrap();
        let left = || {
            held.split(' ')
                .filter(|path| Path::new(path).exists())
                .count()
        };
        assert!(left() >= 5, "{held}");
        if kill {
            test.kill().unwrap();
        }
        assert_eq!(test.wait().unwrap().success(), !kill);
        let started = Instant::now();
        while left() > 0 {
            assert!(
                kill && started.elapsed() < Duration::from_secs(60),
                "left some of {held}"
            );
            std::thread::yield_now();
        }
    }
}

#[test]
fn without_a_working_bubblewrap_nothing_runs() {
    let bin = tempfile::tempdir().unwrap();
    let attempt = || {
        launched_with(
            &[("PATH", bin.path()), ("TUI_TEST_CONFINE", "1".as_ref())],
            "",
        )
    };
    assert!(
        attempt().contains("failed to confine the sandbox: it takes Linux, and `bwrap` on PATH")
    );

    let install = |body: &str| {
        // Written by another process: ours could lend a writable descriptor to a parallel fork.
        let mut sh = Command::new("sh");
        sh.args([
            "-c",
            "printf '#!/bin/sh\\n%s\\n' \"$1\" >bwrap; chmod +x bwrap",
            "sh",
            body,
        ]);
        assert!(sh.current_dir(&bin).status().unwrap().success());
    };
    install("echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    let said = attempt();
    assert!(
        said.contains(
            "failed to confine the sandbox: bwrap: No permissions to create new namespace"
        ),
        "{said}"
    );

    install("while [ $1 != -- ]; do shift; done; shift; TUI_TEST_INTERNAL_CONFINED=1 exec \"$@\"");
    let said = attempt();
    assert!(said.contains("`bwrap` made no process namespace"), "{said}");
}
