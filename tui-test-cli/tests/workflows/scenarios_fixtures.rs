//! The keys of a scenario that say what its program finds.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::rig::Folder;

#[test]
fn each_key_reaches_the_sandbox() {
    let folder = Folder::empty();
    folder.write("data/a.txt", "fig");
    folder.write("data/b.txt", "plum");
    let table = r#"
        grep -qx fig a/b ¦ files: { a/b: @ }, steps: [exit: 0] ¦ fig ¦ plum ¦ status 1
        test -d a/b ¦ dirs: [@], steps: [exit: 0] ¦ a/b ¦ a ¦ status 1
        test -f data/a.txt ¦ copy: @, steps: [exit: 0] ¦ [data] ¦ data/b.txt ¦ status 1
        grep -qx fig c ¦ copy: { @: c }, steps: [exit: 0] ¦ data/a.txt ¦ data/b.txt ¦ status 1
        test "$PWD" = "$HOME/a" ¦ cwd: @, steps: [exit: 0] ¦ ~/a ¦ b ¦ status 1
        uname ¦ executables: { @: exit 7 }, steps: [exit: 7] ¦ uname ¦ other ¦ status 0
        grep -q '# mine' c && grep -qx 'b = 2' c ¦ merge_toml: { c: { b: @ } }, files: { c: "a = 1 # mine" }, steps: [exit: 0] ¦ 2 ¦ '2' ¦ status 1
        tr -d ' \n' <c | grep -qx '{"a":1,"b":true}' ¦ merge_json: { c: { b: @ } }, files: { c: '{"a":1}' }, steps: [exit: 0] ¦ true ¦ yes ¦ status 1
        test "$(git branch --show-current) $(git log --format=%s) $(cat a)" = 'main Start fig' ¦ cwd: r, git_repo: { r: [file: { path: a, text: fig }, commit: Start, branch: other, checkout: @] }, steps: [exit: 0] ¦ main ¦ other ¦ status 1
        test "$A" = 010 ¦ env: { A: @ }, steps: [exit: 0] ¦ 010 ¦ 10 ¦ status 1
        test "$MINE" = here ¦ inherit: [@], steps: [exit: 0] ¦ MINE ¦ OTHER ¦ status 1
        test "$A" = "$HOME/a" ¦ @: { A: a }, steps: [exit: 0] ¦ env_path ¦ env ¦ status 1
        test -z "$COLORTERM" ¦ env_remove: [@], steps: [exit: 0] ¦ COLORTERM ¦ TZ ¦ status 1
        test "$TERM" = xterm-16color ¦ emulation: @, steps: [exit: 0] ¦ 16-color ¦ modern ¦ status 1
        stty raw -echo; printf '\033[?996n'; head -c9 | grep -q '2n' ¦ theme: @, steps: [exit: 0] ¦ light ¦ dark ¦ status 1
        stty raw -echo; printf '\033[?2031hReady'; head -c10 | grep -q '2n' ¦ steps: [wait: Ready, theme: @, paste: '0123456789', exit: 0] ¦ light ¦ dark ¦ status 1
        grep -q fig ¦ stdin: @, steps: [exit: 0] ¦ fig ¦ plum ¦ status 1
        test ! -t 1 ¦ capture_stdout: @, steps: [exit: 0] ¦ true ¦ false ¦ status 1
        echo "in ${TMUX:+tmux}."; read n ¦ in_tmux: @, steps: [wait: { regex: 'in \w*\.' }, assert: in tmux.] ¦ true ¦ false ¦ in tmux
        (trap '' HUP; tail -f /dev/null &); echo Ready; read n ¦ daemons: [@], steps: [wait: Ready, no_orphans] ¦ tail ¦ head ¦ outlived
        echo Ready; read n ¦ ⏱, steps: [wait: @] ¦ Ready ¦ Done ¦ waited 200ms
        echo Ready; read n ¦ @ ¦ deadline: 1m, steps: [wait: Ready] ¦ deadline: 1s, steps: [wait: Done] ¦ deadline
        printf 'Oops\r\033[KReady'; read n ¦ never: [@], steps: [wait: Ready] ¦ Error ¦ { regex: Oo+ps } ¦ must never appear
        stty -echo; printf 'id 1'; read n; printf '\rid 2'; read n ¦ mask: [@], steps: [wait: id, press: enter, { until: { changes: { row: 0 } }, ⏱ }] ¦ other ¦ { regex: '\d+' } ¦ waited
        stty -echo; printf 'id 1'; read n; printf '\rid 2'; read n ¦ mask_region: [{ cols: @ }], steps: [wait: id, press: enter, { until: { changes: { row: 0 } }, ⏱ }] ¦ 9.. ¦ 3.. ¦ waited
        echo Ready; read n; [ "$n" = q ] || kill -SEGV $$ ¦ quit_keys: @, steps: [wait: Ready] ¦ q<enter> ¦ x<enter> ¦ SIGSEGV
        trap exit TERM; trap 'kill -SEGV $$' USR1; echo Ready; read n ¦ quit_signal: @, steps: [wait: Ready] ¦ terminate ¦ user1 ¦ SIGSEGV
    "#;
    folder.judges(table, &[("MINE", "here")]);
}

#[test]
fn a_pace_is_a_least_time() {
    for keys in [
        "key_gap: 300ms, steps: [wait: Ready, type: abc]",
        "settle_time: 600ms, steps: [wait: Ready, settle]",
    ] {
        let manifest = format!(
            "terminal_scenarios:\n- {{ name: a, command: [sh, -c, 'echo Ready; read n'], {keys} }}"
        );
        let started = std::time::Instant::now();
        Folder::of(&manifest).play("run", &[]).ends(0, &[]);
        assert!(started.elapsed().as_millis() >= 600, "{keys}");
    }
}

#[test]
fn a_command_is_found_from_the_manifest_and_starts_in_the_home() {
    let folder = Folder::empty();
    folder.write("app/bin/run", "#!/bin/sh\ntest \"$PWD\" = \"$HOME/work\"\n");
    fs::set_permissions(folder.path("app/bin/run"), Permissions::from_mode(0o755)).unwrap();
    let run = |keys: &str| {
        let manifest =
            format!("terminal_scenarios:\n- {{ name: a, cwd: work, {keys}, steps: [exit: 0] }}");
        folder.write("app/tui-test.yaml", manifest);
        folder.play("run app", &[])
    };
    run("command: bin/run").ends(0, &[]);
    run("command: ~/bin/run, copy: bin").ends(0, &[]);
    run("command: [sh, bin/run], copy: { bin: work/bin }").ends(0, &[]);
    run("command: [sh, bin/run]").ends(1, &["`bin/run` is beside the manifest", "`copy`"]);
    let ran = run("command: [false, bin/run], copy: { bin: work/bin }");
    assert!(!ran.ends(1, &[]).stdout.contains("beside the manifest"));
    run("command: bin/absent").ends(3, &["bin/absent"]);
    run("command: sh bin/run").ends(3, &["write it as a list"]);
    run("command: bin/run, copy: absent").ends(3, &["absent"]);
}

#[test]
fn a_failure_keeps_its_logs_and_if_asked_its_sandbox() {
    let run = |keys: &str| {
        let folder = Folder::of(&format!(
            "terminal_scenarios:\n- {{ name: a, command: [sh, -c, 'echo why >app.log'], {keys} steps: [exit: 1] }}"
        ));
        let ran = folder.play("run", &[]);
        let kept = ran.ends(1, &[]).stdout.lines();
        let mut kept = kept.filter_map(|it| it.strip_prefix("sandbox kept: "));
        let was_kept = kept.next().is_some_and(|it| fs::remove_dir_all(it).is_ok());
        let log = folder.path("target/tui-test/tui-test.yaml/a/logs/app.log");
        (fs::read_to_string(log).ok(), was_kept)
    };
    assert_eq!(run(""), (None, false));
    let both = "logs: [app.log], keep_on_failure: true,";
    assert_eq!(run(both), (Some("why\n".into()), true));
}

#[test]
fn a_confined_program_sees_only_what_is_exposed() {
    let folder = Folder::empty();
    folder.write("data/a", "");
    let run = |keys: &str| {
        let command = format!("[test, -e, {:?}]", folder.path("data/a"));
        let manifest = format!(
            "terminal_scenarios:\n- {{ name: a, command: {command}, {keys}, steps: [exit: 0] }}"
        );
        folder.write("app/tui-test.yaml", manifest);
        folder.play("run app", &[])
    };
    run("confine: false").ends(0, &[]);
    let confined = run("confine: true");
    // Where the machine cannot confine, the program must not run at all.
    if confined.status == 3 {
        confined.ends(3, &["confine"]);
    } else {
        confined.ends(1, &["status 1"]);
        run("confine: true, expose: ../data").ends(0, &[]);
    }
}
