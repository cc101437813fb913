//! Where a clock cannot work, the launch or the step says why.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{C, START, c_program, launch, ms, on_clock, script};
use crate::support::{fails_with, is_portable, sh};

#[test]
fn a_system_without_one_is_refused() {
    let launched = script("echo ready").clock(START).launch();
    match is_portable() || !cfg!(target_arch = "x86_64") {
        true => assert!(
            launched
                .unwrap_err()
                .to_string()
                .contains("that takes Linux")
        ),
        false => launched.unwrap().wait_for("ready"),
    }
}

#[test]
fn a_bad_date_and_a_step_without_a_clock_are_refused() {
    let error = script("true").clock("tomorrow").launch().unwrap_err();
    assert!(error.to_string().contains("cannot start at \"tomorrow\""));
    let mut term = sh("read x");
    fails_with("runs on the real clock", || term.advance(ms(1)));
    fails_with("runs on the real clock", || term.now());
    let mut term = launch!(sh "read x");
    fails_with("the year 2199", || term.jump(std::time::Duration::MAX));
}

#[test]
fn a_setuid_program_is_refused_at_the_launch_or_when_it_is_started() {
    let mut fixture = script("read x; ./nap 1; echo done");
    let Some(fixture) = on_clock(&mut fixture) else {
        return;
    };
    fixture.setup(|sandbox| {
        sandbox.run(["cp", "/bin/sleep", "nap"]);
        fs::set_permissions(sandbox.path("nap"), Permissions::from_mode(0o4755)).unwrap();
    });
    let refusal = "cannot run on a virtual clock: `nap` is setuid";
    let mut term = fixture.launch().unwrap();
    fails_with(refusal, || term.press("enter").until("done"));
    let error = fixture.command(["./nap", "1"]).launch().unwrap_err();
    assert!(error.to_string().contains(refusal), "{error}");
}

#[test]
fn a_program_that_would_escape_the_tracer_is_refused() {
    for (mode, cause) in [
        ("non-dumpable", "makes itself non-dumpable"),
        ("debugger", "uses ptrace itself"),
    ] {
        let mut fixture = c_program(mode);
        if on_clock(&mut fixture).is_some() {
            fails_with(cause, || {
                fixture.launch().unwrap().advance(ms(1)).until("never")
            });
        }
    }
}

#[test]
fn a_program_that_needs_io_uring_fails_with_that_cause() {
    let mut term = launch!(&mut c_program("io-uring"));
    fails_with("asked for io_uring", || term.wait_for("never"));
}

#[test]
fn a_program_that_cannot_start_is_explained_as_ever() {
    let mut fixture = script("");
    fixture
        .executable("broken", "#!/no/such\n")
        .command(["broken"]);
    if let Some(fixture) = on_clock(&mut fixture) {
        let error = fixture.launch().unwrap_err().to_string();
        assert!(error.contains("its #! line names `/no/such`"), "{error}");
    }
}

#[test]
fn a_file_that_may_be_run_but_not_read_is_refused() {
    // Confinement takes away root's right to read it all the same.
    let mut fixture = script("cp /bin/sleep nap; chmod 111 nap; read x; ./nap 1; echo done");
    let mut term = launch!(fixture.confine());
    fails_with("`nap` is non-dumpable", || {
        term.press("enter").until("done")
    });
}

#[test]
fn where_ptrace_is_denied_the_launch_says_so() {
    if on_clock(&mut script("")).is_none() {
        return;
    }
    let mut command = Command::new(&*C);
    command
        .arg("without-ptrace")
        .arg(std::env::current_exe().unwrap());
    let output = command
        .args([
            "--exact",
            "clock::refusals::a_system_without_one_is_refused",
        ])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        printed.contains("cannot run on a virtual clock: ptrace is denied"),
        "{printed}"
    );
}
