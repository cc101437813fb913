//! Proof that the scenarios can fail. With a fault switched on, each real bug is caught by a
//! message that names it, and each mere hazard is ridden out.

mod profile;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use profile::Deck;
use tui_test::panes::{Attached, Blueprint, Help, Nav, Profile, first_run};
use tui_test::{Fixture, Terminal, tui_scenario};

const LONG_LINE: &str =
    "echo a-line-that-is-long-enough-to-lose-a-chunk-from-its-middle-and-still-run > ~/ran";

fn fault(name: &'static str) -> impl FnOnce(&mut Fixture) {
    move |fx| {
        fx.env("DECK_FAULT", name);
    }
}

/// For the one wait that is meant to run out. A helper settles before it, which must not be hurried.
fn hurry(term: &mut Terminal) {
    term.settle();
    term.set_timeout(Duration::from_secs(2));
}

fn attached_to_beta(mut app: Nav<Deck>) -> Attached<Deck> {
    app.new_instance("alpha");
    app.new_instance("beta");
    app.attach()
}

/// Uses each kind of helper, and checks through the shells that each did what it says.
fn tour(mut app: Nav<Deck>) {
    for name in ["alpha", "beta"] {
        app.new_instance(name);
        app.open_pane();
    }
    app.select("alpha");
    app.new_tab();
    assert_eq!(app.tab_count(), 2);
    app.close_tab();
    app.open_tasks();
    app.close_tasks();
    let mut pane = app.enter_interactive();
    pane.submit_line("echo [${PWD##*/}]").until("[repo-alpha]");
    app = pane.exit_interactive();
    app.hide_pane();
    app.select("beta");
    let mut shell = app.attach();
    shell.submit_line("echo [${PWD##*/}]").until("[repo-beta]");
    app = shell.detach();
    app.expect_selected("beta");
    assert_eq!(app.instances(), ["alpha", "beta"]);
}

#[tui_scenario(fixture = fault("leak-client"))]
#[should_panic(expected = "the attach's tmux client to end")]
fn catches_a_leaked_attach_client(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app);
    // Drawing the rail again is not the wait to hurry.
    shell.terminal().press("ctrl+w");
    shell.terminal().settle();
    hurry(shell.terminal());
    shell.wait_for_nav();
}

#[tui_scenario(fixture = fault("selection-drift"))]
#[should_panic(expected = r#""beta" to be selected (the selection is on "alpha")"#)]
fn catches_selection_drift(app: Nav<Deck>) {
    let mut app = attached_to_beta(app).detach();
    hurry(app.terminal());
    app.expect_selected("beta");
}

#[tui_scenario(fixture = fault("legacy-detach"))]
#[should_panic(expected = r#"the detach key to bring the app back, after sending b"\x1b[119;5u""#)]
fn catches_a_detach_key_known_in_one_encoding(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app).detach().attach();
    hurry(shell.terminal());
    shell.detach_with("\x1b[119;5u");
}

#[tui_scenario(fixture = fault("drop-every-chunk"))]
fn catches_a_line_that_never_arrives_whole_and_does_not_run_it(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app);
    let submit = AssertUnwindSafe(|| {
        shell.submit_line(LONG_LINE);
    });
    let failure = catch_unwind(submit).unwrap_err();
    let message = failure.downcast_ref::<String>().unwrap();
    assert!(
        message.contains("was not echoed whole in 5 tries, so Enter was not sent"),
        "{message}"
    );
    shell.terminal().press("ctrl+u");
    shell.submit_line("echo end_$((6*7))").until("end_42");
    assert!(!shell.sandbox().path("ran").exists());
}

#[tui_scenario(fixture = fault("header-cursor"))]
#[should_panic(expected = r#""alpha" looks selected, but the cursor is on the header"#)]
fn catches_an_arrow_with_the_cursor_on_the_header(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    hurry(app.terminal());
    app.expect_selected("alpha");
}

#[tui_scenario(fixture = fault("mimic-rail"))]
#[should_panic(expected = r#"the rail has no instance "ghost"; it has ["beta"]"#)]
fn catches_an_instance_that_only_a_pane_shows(mut app: Nav<Deck>) {
    app.new_instance("beta");
    app.open_pane();
    app.wait_for("▾ ghost");
    app.select("ghost");
}

#[tui_scenario(fixture = fault("drop-first-chunk"))]
fn rides_out_one_dropped_chunk(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app);
    shell.submit_line(LONG_LINE);
    shell.submit_line("echo end_$((6*7))").until("end_42");
    let ran = shell.sandbox().read("ran");
    assert_eq!(format!("echo {} > ~/ran", ran.trim()), LONG_LINE);
}

#[tui_scenario(fixture = fault("drop-first-chunk"))]
fn rides_out_one_dropped_chunk_in_a_pane(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line(LONG_LINE);
    pane.submit_line("echo end_$((6*7))").until("end_42");
    assert!(LONG_LINE.contains(&format!(" {} ", pane.sandbox().read("ran").trim())));
}

#[tui_scenario(fixture = fault("header-cursor"))]
fn rides_out_the_cursor_on_the_header(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    app.open_pane();
    app.new_instance("beta");
    app.select("beta");
    app.attach()
        .submit_line("echo [${PWD##*/}]")
        .until("[repo-beta]");
}

#[tui_scenario(fixture = fault("torn-frame"))]
fn rides_out_torn_frames(app: Nav<Deck>) {
    tour(app);
}

#[tui_scenario(fixture = fault("mimic-rail"))]
fn rides_out_pane_text_that_mimics_the_app(app: Nav<Deck>) {
    tour(app);
}

#[tui_scenario(fixture = fault("late-keys"))]
fn rides_out_keys_that_take_effect_late(app: Nav<Deck>) {
    tour(app);
}

#[tui_scenario(fixture = fault("stale-prompt"))]
fn rides_out_a_prompt_from_before_the_attach(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app).detach().attach();
    // The old screen has this line too, so from now on it looks like the echo of our typing.
    shell.submit_line("true");
    shell.detach().attach().detach().expect_selected("beta");
}

#[tui_scenario]
#[should_panic(expected = "the attach has ended: the screen shows nav mode")]
fn refuses_to_type_into_the_app_after_an_attach_ends(app: Nav<Deck>) {
    let mut shell = attached_to_beta(app);
    shell.submit_line("exit").until("Shells [1]");
    shell.submit_line("quit");
}

#[tui_scenario]
#[should_panic(expected = "nav mode, in place of the tasks dialog")]
fn refuses_to_navigate_under_a_dialog(mut app: Nav<Deck>) {
    app.open_tasks();
    hurry(app.terminal());
    app.new_instance("alpha");
}

#[tui_scenario]
#[should_panic(expected = r#""out_42" to appear again"#)]
fn refuses_the_output_of_an_earlier_line(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line("echo out_$((6*7))");
    pane.expect_output("out_42");
    pane.submit_line("true");
    hurry(pane.terminal());
    pane.expect_output("out_42");
}

#[tui_scenario]
#[should_panic(expected = r#"would pass for the new "a-name-that-the-rail-cuts-2""#)]
fn refuses_a_name_that_an_older_row_could_pass_for(mut app: Nav<Deck>) {
    app.new_instance("a-name-that-the-rail-cuts-1");
    app.new_instance("a-name-that-the-rail-cuts-2");
}

/// An app whose only overlay comes before an attach.
struct OneOverlay;

impl Profile for OneOverlay {
    fn fixture(_: &mut Fixture) {}

    fn blueprint() -> Blueprint {
        Blueprint::new()
            .help_state("state.json", "seen")
            .help(Help::ATTACH, 1, "Attach")
    }
}

#[tui_scenario(command = ["true"])]
#[should_panic(expected = "the blueprint has help for ATTACH, not INTERACTIVE")]
fn refuses_help_that_the_blueprint_lacks(_term: &mut Terminal) {
    let mut fx = Fixture::new();
    first_run::<OneOverlay>(&mut fx, Help::ATTACH);
    first_run::<OneOverlay>(&mut fx, Help::ALL);
    first_run::<OneOverlay>(&mut fx, Help::INTERACTIVE);
}

tui_test::main!();
