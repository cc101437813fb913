//! Programs on each kind of terminal, and in each theme.

use tui_test::{Emulation, Terminal, Theme};

use crate::support::{fails_with, received, script, times_out};

fn on(emulation: Emulation, text: &str) -> Terminal {
    script(text).emulation(emulation).launch().unwrap()
}

#[test]
fn a_program_that_needs_an_answer_stalls_on_a_silent_terminal() {
    let asks = r"RAW printf 'asking\033[c'; head -c1 >/dev/null; echo answered; cat >/dev/null";
    on(Emulation::Xterm, asks).wait_for("answered");
    let mut term = on(Emulation::Silent, asks);
    term.wait_for("asking");
    times_out(&mut term, "answered", |term| term.wait_for("answered"));
}

#[test]
fn curses_and_the_variables_say_how_many_colours_there_are() {
    let tells = "echo $TERM $(tput colors) ${COLORTERM-none}.";
    on(Emulation::Color16, tells).wait_for("xterm-16color 16 none.");
    on(Emulation::Modern, tells).wait_for("xterm-256color 256 truecolor.");
    let mut own = script(tells);
    own.env("TERM", "vt100").emulation(Emulation::Color16);
    own.launch().unwrap().wait_for("vt100 ");
}

#[test]
fn a_shells_output_survives_a_narrow_window_only_with_reflow() {
    for (emulation, survives) in [(Emulation::Modern, true), (Emulation::Xterm, false)] {
        let mut term = on(emulation, "seq -s- 25; exec bash --norc");
        term.wait_for("24-25");
        term.settle();
        term.resize(20, 24);
        term.resize(80, 24);
        assert_eq!(term.screen().row(0).ends_with("24-25"), survives);
    }
}

#[test]
fn text_that_reflow_brings_back_is_not_the_programs_answer() {
    let mut term = on(Emulation::Modern, "echo Wide; seq 30; read x");
    term.wait_for("30");
    fails_with("already", || term.resize(80, 40).until("Wide"));
    let mut term = on(
        Emulation::Modern,
        "trap 'echo Wide' WINCH; seq 30; read x; read x",
    );
    term.wait_for("30");
    term.resize(80, 40).until("Wide");
}

#[test]
fn a_switch_of_theme_reaches_only_a_program_that_asked() {
    let switch = |term: &mut Terminal| {
        term.set_theme(Theme::Light);
        term.paste("123456789");
    };
    assert_eq!(
        received(r"\033[?2031h", 9, |term| _ = term.set_theme(Theme::Light)),
        "\x1b[?997;2n"
    );
    assert_eq!(received("", 9, switch), "123456789");
}

#[test]
fn vim_follows_the_theme() {
    for theme in [Theme::Dark, Theme::Light] {
        let mut term = script("vim --clean").theme(theme).launch().unwrap();
        term.wait_for("VIM");
        term.settle();
        term.keys(":set background?<enter>")
            .until(format!("background={theme}"));
    }
}
