//! Files and shared memory. What must stay out of reach is a decoy that the test makes.

use std::fs;

use tui_test::Terminal;

use super::{RED, kitty_script};

/// For each line `MEDIUM NAME [KEYS]`, sends that transfer and appends the reply to `replies`.
const SENDER: &str = r#"stty -echo; echo ready
while read -r medium name keys; do
  stty raw; printf '\033[H\033_Ga=T,i=1,f=24,s=1,v=1,t=%s,%s;%s\033\\' $medium "$keys" "$(printf %s "$name" | base64 | tr -d '\n')"
  IFS= read -r -d $'\e' _; IFS= read -r -d $'\e' reply; read -r -n1 _; stty -raw
  printf %s "${reply#*;}" > reply; n=$((n + 1)); printf '\033[3Hanswered %s.' $n
done"#;

struct Sender(Terminal, u32);

impl Sender {
    fn new(confined: bool) -> Sender {
        let mut fixture = kitty_script("");
        if confined {
            fixture.confine();
        }
        let mut term = fixture.command(["bash", "-c", SENDER]).launch().unwrap();
        term.wait_for("ready");
        Sender(term, 0)
    }

    fn send(&mut self, line: &str) -> String {
        self.1 += 1;
        let action = self.0.send_bytes(format!("{line}\n").as_bytes());
        action.until(format!("answered {}.", self.1));
        self.0.sandbox().read("reply")
    }

    fn sh(&self, script: &str) -> bool {
        self.0.sandbox().run(["sh", "-c", script]).status.success()
    }
}

#[test]
fn files_in_the_sandbox_are_read_and_only_marked_temporary_ones_deleted() {
    let mut sender = Sender::new(false);
    let home = sender.0.sandbox().home().to_owned();
    let tmp = home.with_file_name("tmp");
    for (medium, path, stays) in [
        ('f', tmp.join("tty-graphics-protocol-1"), true),
        ('t', tmp.join("tty-graphics-protocol-2"), false),
        ('t', tmp.join("unmarked"), true),
        ('t', home.join("tty-graphics-protocol"), true),
    ] {
        fs::write(&path, [9, 9, 255, 0, 0, 9]).unwrap();
        assert_eq!(
            sender.send(&format!("{medium} {} O=2,S=3", path.display())),
            "OK"
        );
        assert_eq!(sender.0.screen().pixel(0, 0), Some(RED));
        assert_eq!(path.exists(), stays, "{}", path.display());
    }
    assert!(
        sender.sh("ln -s $TMPDIR/unmarked link; mkfifo pipe; ln -s loop loop; truncate -s 70M big")
    );
    for (name, reply) in [
        ("link", "OK"),
        ("link O=5", "ENODATA:"),
        ("pipe", "EBADF:"),
        (".", "EBADF:"),
        ("missing", "EBADF:"),
        ("loop", "EPERM:"),
        ("big f=100", "EFBIG:"),
    ] {
        let got = sender.send(&format!("f {}/{name}", home.display()));
        assert!(got.starts_with(reply), "{name}: {got}");
    }
}

#[test]
fn a_file_outside_the_sandbox_is_neither_read_nor_deleted() {
    let outside = tempfile::tempdir().unwrap();
    let decoy = outside.path().join("tty-graphics-protocol");
    fs::write(&decoy, RED).unwrap();
    let mut sender = Sender::new(false);
    let tmp = sender.0.sandbox().home().with_file_name("tmp");
    std::os::unix::fs::symlink(&decoy, tmp.join("tty-graphics-protocol")).unwrap();
    std::os::unix::fs::symlink(outside.path(), tmp.join("folder")).unwrap();
    let (tmp, shown) = (tmp.display(), decoy.display());
    for path in [
        shown.to_string(),
        format!("{tmp}/tty-graphics-protocol"),
        format!("{tmp}/folder/tty-graphics-protocol"),
        format!("{tmp}/../../../../../..{shown}"),
        "relative".to_owned(),
    ] {
        let reply = sender.send(&format!("t {path}"));
        assert!(reply.starts_with("EPERM:"), "{path}: {reply}");
    }
    assert!(decoy.exists() && sender.0.screen().frame().is_none());
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_program_s_shared_memory_is_read_and_unlinked() {
    let object = || {
        let file = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
        fs::write(&file, RED).unwrap();
        let name = file.path().file_name().unwrap().display().to_string();
        (file, name)
    };
    for confined in [false, true] {
        let (older, older_name) = object();
        let mut sender = Sender::new(confined);
        assert!(sender.send(&format!("s /{older_name}")).starts_with('E'));
        assert!(
            sender
                .send(&format!("s ../shm/{older_name}"))
                .starts_with("EINVAL:")
        );
        if confined {
            let (newer, newer_name) = object();
            assert!(
                sender
                    .send(&format!("s /{newer_name}"))
                    .starts_with("EBADF:")
            );
            assert!(newer.path().exists());
        }
        assert!(older.path().exists() && sender.0.screen().frame().is_none());

        let own = format!("{older_name}-own");
        assert!(sender.sh(&format!(r"printf '\377\0\0' > /dev/shm/{own}")));
        assert_eq!(sender.send(&format!("s /{own}")), "OK");
        assert_eq!(sender.0.screen().pixel(0, 0), Some(RED));
        assert!(!sender.sh(&format!("test -e /dev/shm/{own}")));
    }
}
