//! What macOS does, by stand-ins on Linux.

use crate::support::{fails_with, is_alive, script, sh, skip};

/// Revokes its own terminal, as macOS does when a program exits. That takes privileges.
const REVOKES: &str = r#"trap '' HUP; echo ready; read x; printf 'saved\033[c'
exec python3 -c 'import fcntl, sys
try: fcntl.ioctl(0, 0x5437)
except OSError: sys.exit(9)'"#;

#[test]
fn a_revoked_terminal_ends_like_any_other_but_its_mode_is_not_guessed() {
    if !cfg!(target_os = "linux") {
        return skip("the stand-in needs Linux");
    }
    let mut term = script(REVOKES).launch().unwrap();
    term.wait_for("ready");
    term.press("enter").until("saved");
    term.settle();
    match term.wait_exit().code() {
        Some(9) => skip("revoking a terminal needs CAP_SYS_ADMIN"),
        code => {
            assert_eq!(code, Some(0));
            fails_with("revoked the terminal", || term.assert_restored());
        }
    }
}

/// `ps` on macOS shows no environment for the system's own programs.
#[test]
fn an_orphan_with_no_environment_to_show_is_found_and_ended() {
    let mut bystander = sh("(trap '' HUP; env -i sleep 604 &); echo up; read x");
    let mut term = sh("(trap '' HUP; env -i sleep 605 &); echo up");
    bystander.wait_for("up");
    term.wait_exit();
    let orphan = |term: &tui_test::Terminal| {
        let mut all = term.sandbox().processes();
        all.retain(|it| it.is_orphan());
        assert_eq!(all.len(), 1, "{all:?}");
        all[0].pid()
    };
    let (ours, theirs) = (orphan(&term), orphan(&bystander));
    drop(term);
    assert_eq!((is_alive(ours), is_alive(theirs)), (false, true));
}
