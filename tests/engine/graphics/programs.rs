use tui_test::{Fixture, Terminal, frame, gone, pixel, pixel_near, tui_scenario};

use super::{BLUE, RED, kitty, kitty_script};

/// A PNG with a red left half and a blue right half, which our own renderer draws.
fn flag_file(fx: &mut Fixture) {
    let mut painter = crate::support::script(
        r"printf '\033[?25l\033[48;2;255;0;0m\033[2J\033[48;2;0;0;255m\033[1;5H\033[K\033[2;5H\033[K'",
    );
    let mut term = painter.size(8, 2).launch().unwrap();
    term.wait_exit();
    fx.env("PS1", "$ ").file("flag.png", term.screen().to_png());
}

fn flag(fx: &mut Fixture) {
    flag_file(fx.kitty());
}

fn sixel(fx: &mut Fixture) {
    fx.sixel().env("FORMAT", "--format=sixels");
}

fn iterm2(fx: &mut Fixture) {
    fx.iterm2().env("FORMAT", "--format=iterm");
}

#[tui_scenario(command = ["sh"], size = "60x20", fixture = flag_file, cases = [sixel, iterm2], requires = ["chafa"])]
fn chafa_draws_an_image_that_text_can_cover(term: &mut Terminal) {
    term.submit_line("chafa $FORMAT --size 40x10 flag.png")
        .until(pixel_near(100, 120, RED, 8).and(pixel_near(300, 120, BLUE, 8)));
    let screen = term.screen();
    assert_eq!(screen.frame().unwrap().width(), 400);
    assert_eq!([screen.pixel(100, 19), screen.pixel(400, 120)], [None; 2]);
    term.submit_line(r"printf '\0337\033[7;11H \0338'")
        .until(gone(pixel_near(100, 120, RED, 8)));
    term.assert(pixel_near(110, 120, RED, 8));
    term.submit_line("clear").until(gone(frame()));
}

#[tui_scenario(command = ["sh"], size = "60x20", fixture = flag, requires = ["chafa"])]
fn a_terminal_shows_no_image_in_a_protocol_that_it_lacks(term: &mut Terminal) {
    term.submit_line("chafa -f sixels flag.png; chafa -f iterm flag.png; echo END_$?")
        .until("END_0");
    assert_eq!(term.screen().frame(), None);
}

#[tui_scenario(command = ["sh"], size = "60x20", fixture = flag, requires = ["chafa"])]
fn chafa_finds_the_terminal_and_draws_pixels(term: &mut Terminal) {
    // It starts under the command's row, and 40 by 10 cells are 400x200 pixels.
    term.submit_line("chafa --size 40x10 flag.png")
        .until(pixel_near(100, 120, RED, 2).and(pixel_near(300, 120, BLUE, 2)));
    let screen = term.screen();
    let image = screen.frame().unwrap();
    assert_eq!((image.width(), image.height()), (400, 200));
    assert_eq!([screen.pixel(100, 19), screen.pixel(400, 120)], [None; 2]);
    term.submit_line("clear").until(gone(frame()));
}

#[tui_scenario(command = ["sh"], size = "60x20", fixture = flag, requires = ["chafa"])]
fn chafa_s_text_art_is_no_image(term: &mut Terminal) {
    term.submit_line("chafa -f symbols --size 40x10 flag.png; echo END_$?")
        .until("END_0");
    assert_eq!(term.screen().frame(), None);
}

#[test]
fn the_terminfo_entry_is_the_sandbox_s_own() {
    let mut term = kitty(
        r#"echo $TERM $(tput colors) $(tput longname); tput cup 3 4; tput setaf 208; echo X"#,
    );
    assert!(term.wait_exit().success());
    let screen = term.screen();
    assert_eq!(
        screen.text(),
        "xterm-kitty 256 tui-test with kitty graphics\n\n\n    X"
    );
    assert_eq!(
        screen.cell(3, 4).unwrap().style().fg(),
        tui_test::Color::Indexed(208)
    );
}

#[test]
fn curses_draws_the_same_under_either_profile() {
    let screen = |fixture: &mut Fixture| {
        let mut term = fixture
            .command([
                "dialog", "--menu", "Pick", "12", "30", "3", "a", "one", "b", "two",
            ])
            .launch()
            .unwrap();
        term.wait_for("two");
        term.press("down");
        term.settle();
        term.screen().to_png()
    };
    assert!(screen(&mut kitty_script("")) == screen(&mut crate::support::script("")));
}

#[test]
fn placeholders_carry_an_image_through_tmux() {
    let mut fixture = kitty_script(
        r"tmux set -g allow-passthrough on; stty -echo; echo ready; read x
        printf '\033Ptmux;\033\033_Ga=T,U=1,i=42,q=2,f=24,s=1,v=1,c=2,r=1;/wAA\033\033\\\033\\'
        printf '\033[38;5;42m\364\216\273\256\314\205\364\216\273\256\n'; read x",
    );
    let mut term = fixture.in_tmux().launch().unwrap();
    term.wait_for("ready");
    term.press("enter").until(pixel(19, 39, RED));
    assert_eq!(term.screen().pixel(20, 39), None);
}
