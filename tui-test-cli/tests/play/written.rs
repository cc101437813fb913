//! The Rust that is written must compile, pass again and again, and fail on a broken program.

use tui_test::{Terminal, regex, tui_scenario};
use tui_test_suite::project::Project;

use crate::recording::{has, record};
use crate::support::{deck, desk, drive_all};

const RUNS: usize = 20;

fn record_vim(term: &mut Terminal) {
    record(
        term,
        "-o vim.rs --size 80x24 --copy notes.txt -- vim notes.txt",
    );
    term.wait_for("old line");
    term.press("o").until("INSERT");
    term.type_text("a \"new\" <line>");
    term.press("esc").until(tui_test::gone("INSERT"));
    term.keys(":w<enter>").until("written");
    term.press("f12");
    term.keys(":q<enter>");
    term.wait_for("ended=0");
    has(
        term,
        "vim.rs",
        &[
            "term.press(\"o\").until(\"INSERT\")",
            r#"type_text("a \"new\" <line>")"#,
            "snapshot(\"screen_1\")",
        ],
    );
}

fn record_fzf(term: &mut Terminal) {
    record(
        term,
        "-o fzf.rs --size 60x12 --copy fruit --env 'FZF_DEFAULT_COMMAND=cat fruit' -- fzf",
    );
    term.wait_for("4/4");
    term.type_text("an").until("2/4");
    term.wait_gone("cherry");
    term.press("up").until(regex("[>▌] orange"));
    term.click("banana").until(regex("[>▌] banana"));
    term.press("enter");
    term.wait_for("ended=0");
    has(
        term,
        "fzf.rs",
        &[
            "type_text(\"an\").until(",
            "press(\"up\").until(",
            "click(\"banana\").until(",
        ],
    );
}

fn record_deck(term: &mut Terminal) {
    term.sandbox()
        .write("home/state.json", r#"{"tips_shown": 15}"#);
    term.sandbox().write(
        "home/config.toml",
        "[shells]\nplain = \"env PS1='plain$ ' sh\"\n",
    );
    let setup = "--size 100x24 --env DECK_FAULT --copy home:.deck --git-repo repo --cwd repo";
    record(term, &format!("-o deck.rs {setup} -- {}", deck().display()));
    term.wait_for("c create");
    for name in ["alpha", "beta"] {
        term.press("c").until("Name:");
        term.type_text(name);
        term.press("enter").until(regex(format!("▾ {name} +live")));
    }
    term.press("a").until(tui_test::gone("Shells"));
    term.wait_for("plain$");
    term.press("ctrl+w").until("Shells");
    term.press("up").until("▾ alpha");
    term.press("q");
    term.wait_for("ended=0");
}

/// Every kind of step that a drive can write.
fn save_a_drive(term: &Terminal) {
    term.sandbox().write(
        "mouse.sh",
        r"printf '\033[?1000h\033[?1006hbutton\n'; exec cat >/dev/null",
    );
    drive_all(
        term,
        &[
            "start --timeout 1500000ms --copy mouse.sh -- sh",
            r#"submit 'echo "\\é"$((6*7))' --regex --until 'é\d+'"#,
            "relaunch",
            "refute é42",
            "orphans",
            "resize 70x20",
            "keys 'sh mouse.sh<enter>' --until button",
            "click button",
            "scroll down --at 1,1",
            "save 2-fn.rs",
            "stop",
        ],
    );
}

/// The plain library has all that a pause needs.
const PAUSE: &str = r#"
#[tui_test::tui_scenario(command = ["sh", "-c", "echo plain; exec cat"], deadline = "1s")]
fn pauses(term: &mut tui_test::Terminal) {
    let home = term.sandbox().home().to_owned();
    let person = std::thread::spawn(move || {
        let script = "until $CLI drive wait plain; do :; done; $CLI drive wait absent --timeout 1100ms;
            $CLI drive screen --png shot.png; $CLI drive resume";
        std::process::Command::new("sh").args(["-c", script]).current_dir(home).output()
    });
    term.pause();
    assert!(term.sandbox().path("shot.png").exists());
    drop(person);
}
"#;

#[tui_scenario(fixture = desk, size = "140x40", deadline = "15m", requires = ["vim", "fzf", "tmux", "git"])]
fn recordings_pass_20_times_and_fail_on_a_fault(term: &mut Terminal) {
    let sandbox = term.sandbox().clone();
    sandbox.write("notes.txt", "old line\n");
    sandbox.write("fruit", "apple\nbanana\ncherry\norange\n");
    for record in [record_vim, record_fzf, record_deck] {
        record(term);
        term.relaunch();
    }
    save_a_drive(term);

    let project = Project::new("recorded", "");
    for file in [
        "notes.txt",
        "fruit",
        "mouse.sh",
        "home/state.json",
        "home/config.toml",
    ] {
        project.write(file, &sandbox.read(file));
    }
    let mut main = String::from("#![deny(warnings)]\nmod pause;\n");
    for (module, file) in [
        ("vim", "vim.rs"),
        ("fzf", "fzf.rs"),
        ("deck", "deck.rs"),
        ("saved", "2-fn.rs"),
    ] {
        let text = sandbox.read(file);
        assert!(!text.contains("sleep"), "{text}");
        project.write(&format!("tests/all/{module}.rs"), &text);
        main += &format!("mod {module};\n");
    }
    project.write("tests/all/main.rs", &main);
    project.write("tests/all/pause.rs", PAUSE);

    let drives = sandbox.path("drives");
    let pause = format!(
        "CLI={} TUI_TEST_DRIVE_NAME=default TUI_TEST_DRIVE_DIR={}",
        tui_test::bin!("tui-test").display(),
        drives.display()
    );
    project
        .cargo(&format!("INSTA_UPDATE=always {pause} test"))
        .passed(&["5 passed"]);
    for _ in 0..RUNS {
        project
            .cargo("INSTA_UPDATE=no test -- vim fzf deck --test-threads 3")
            .passed(&["3 passed"]);
    }
    project
        .cargo("DECK_FAULT=selection-drift INSTA_UPDATE=no test deck")
        .failed(&["1 failed", "deck.rs:"]);
}
