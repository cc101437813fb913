//! Scenarios that the tests run and then examine. Many are meant to fail.

use std::time::Duration;

use tui_test::{Fixture, Terminal, tui_scenario, tui_steps};

pub const SECRET: &str = "Zq7\"xK9w#Vj4";

/// Would run a script, load a picture and end the page's data, if it were taken for markup.
pub const MARKUP: &str = "</script><!--<img src=x onerror=\"window.hacked=1\">";

const MENU: &str = r#"
stty raw -echo; printf '\033[?1000h\033[?1006h\033[1;32mmenu\033[m 日本\r\ncount 0\r\n[Save]'
n=0
while IFS= read -r -N1 key; do
  case $key in
    +) n=$((n + 1)); printf '\033[2;7H%s' $n ;;
    m) printf '\033[4;1H\033[41mSaved\033[m' ;;
    q) exit 0 ;;
  esac
done"#;

fn menu(fx: &mut Fixture) {
    fx.command(["bash", "-c", MENU]).size(40, 6);
}

fn shell(fx: &mut Fixture) {
    fx.command(["sh"]).size(60, 8).env("PS1", "$ ");
}

#[tui_steps]
fn count_to(term: &mut Terminal, count: u32) {
    term.press('+').until(format!("count {count}"));
}

fn give_up_on(term: &mut Terminal, text: &str) {
    term.screen();
    term.set_timeout(Duration::from_millis(100));
    term.wait_for(text);
}

#[tui_scenario(fixture = menu, record)]
#[ignore = "a subject"]
fn tour(term: &mut Terminal) {
    term.wait_for("[Save]");
    term.press('+').describe("Add one").until("count 1");
    count_to(term, 2);
    term.click("[Save]").describe("Save it").until("Saved");
    term.still("saved");
    term.check("it is quiet", term.screen().bells() == 0, "no bell");
    term.resize(44, 7);
    term.press('q');
    term.wait_exit();
}

#[tui_scenario(fixture = menu)]
#[ignore = "a subject"]
fn fails_if_asked(term: &mut Terminal) {
    term.wait_for("[Save]");
    term.press('+').until("count 1");
    if std::env::var_os("FAIL").is_some() {
        give_up_on(term, "cuont 1");
    }
}

#[tui_scenario(fixture = menu)]
#[ignore = "a subject"]
fn soft_checks(term: &mut Terminal) {
    term.wait_for("[Save]");
    term.check("first", false, "saw 1");
    term.check("second", true, "");
    term.check("third", false, 3);
    term.press('+').until("count 1");
}

#[tui_scenario(fixture = shell, record)]
#[ignore = "a subject"]
fn three_terminals(term: &mut Terminal) {
    term.submit_line("echo one_$((0+1))").until("one_1");
    term.open_terminal(["echo", "two_2"]).wait_for("two_2");
    term.relaunch_with(["echo", "three_3"]);
    term.wait_for("three_3");
}

#[tui_scenario(fixture = shell, record)]
#[ignore = "a subject"]
fn hangs(term: &mut Terminal) {
    term.submit_line("echo so_$((1+1))_far").until("so_2_far");
    term.set_timeout(Duration::from_secs(200));
    term.wait_for("what never comes");
}

/// 12 MB, in a sequence that the emulator passes over quickly.
#[tui_scenario(fixture = shell, timeout = "200s")]
#[ignore = "a subject"]
fn floods(term: &mut Terminal) {
    term.submit_line("echo early_$((1+1))").until("early_2");
    term.submit_line(
        r"printf '\033P'; head -c 12000000 /dev/zero | tr '\0' x; printf '\033\\%s\n' la$((3))te",
    )
    .until("la3te");
    panic!("after the flood");
}

#[tui_scenario(command = ["sh", "-c", r#"printf '\033]2;%s\007\033]8;;javascript:x\007%s\033]8;;\007\n' "$0" "$0"; cat"#, MARKUP])]
#[ignore = "a subject"]
fn markup(term: &mut Terminal) {
    term.wait_for(MARKUP);
    term.type_text(MARKUP).describe(MARKUP);
    term.still(MARKUP);
    term.check(MARKUP, false, MARKUP);
    panic!("{MARKUP}");
}

/// Draws each key in a colour of its own, slowly enough to be kept as a frame. Then it prints the
/// line in two writes, across a wrap, in its title and in its log.
const LOGIN: &str = r#"
stty raw -echo; printf 'login: '; line=
while IFS= read -r -N1 key && [ "$key" != $'\r' ] && [ "$key" != $'\n' ]; do
  line+=$key; printf '\033[3%sm%s\033[m' $((${#line} % 7 + 1)) "$key"; sleep .04
done
printf '\r\n%036d %s' 0 "${line:0:5}"; sleep .04; printf '%s\033]2;%s\007' "${line:5}" "$line"
echo "got $line" > log; printf '\r\nwelcome'; cat"#;

fn login(fx: &mut Fixture) {
    fx.command(["bash", "-c", LOGIN]).size(40, 6).log("log");
}

#[tui_steps]
fn log_in(term: &mut Terminal, password: &str) {
    term.wait_for("login:");
    match std::env::var_os("PLAINLY") {
        Some(_) => term.type_text(password),
        None => term.type_secret(password),
    }
    .until(password);
    term.press("enter").until("welcome");
    term.still("in");
    term.check("the password", true, password);
    give_up_on(term, &format!("{password}!"));
}

#[tui_scenario(fixture = login, record)]
#[ignore = "a subject"]
fn types_a_secret(term: &mut Terminal) {
    log_in(term, "Zq7\"xK9w#Vj4");
}

#[tui_scenario(command = ["echo", SECRET], fixture = |fx| { fx.secret(SECRET); })]
#[ignore = "a subject"]
fn fails_before_typing(term: &mut Terminal) {
    log_in(term, SECRET);
}

/// A red pixel stretched over 8x3 cells; after a key, a blue one and a malformed one.
const PAINTER: &str = r#"
stty raw -echo; draw() { printf '\033[2;3H\033_Ga=T,i=1,q=2,f=24,s=1,v=1,c=8,r=3;%s\033\\' "$1"; }
draw /wAA; head -c1 >/dev/null; draw AAD/; printf '\033_Ga=T,i=2,q=2,f=24,s=9,v=9;AAAA\033\\done'; cat"#;

#[tui_scenario(command = ["sh", "-c", PAINTER], size = "20x6", fixture = |fx| { fx.kitty(); }, record)]
#[ignore = "a subject"]
fn paints(term: &mut Terminal) {
    term.wait_for(tui_test::pixel(50, 50, [255, 0, 0]));
    term.press('b').until("done");
    term.still("blue");
}

#[tui_scenario(command = ["sh", "-c", "echo ready; while sleep 1; do date +%T; done"], clock = "2031-03-04T09:00:00Z", size = "40x6", record)]
#[ignore = "a subject"]
fn on_a_clock(term: &mut Terminal) {
    term.wait_for("ready");
    term.advance(Duration::from_millis(3500)).until("09:00:04");
}

#[tui_scenario(command = ["sh", "-c", "echo ready; read x"], size = "20x6", record)]
#[ignore = "a subject"]
fn turns_light(term: &mut Terminal) {
    term.wait_for("ready");
    term.set_theme(tui_test::Theme::Light);
}

/// With `CHANGED`, one word differs, another has only a new colour, and a wide character is new.
fn order(fx: &mut Fixture) {
    let (total, color, item) = match std::env::var_os("CHANGED") {
        Some(_) => (47, 31, "茶"),
        None => (42, 32, "日"),
    };
    let text = format!("{item} total {total}\n\x1b[{color}mpaid\x1b[m </script>");
    fx.command(["sh", "-c", r#"printf %s "$0"; cat"#, &text]);
}

#[tui_scenario(fixture = order, size = "20x3")]
#[ignore = "a subject"]
fn snapshots(term: &mut Terminal) {
    term.wait_for("</script>");
    term.snapshot("plain");
    term.snapshot_styled("styled");
    term.snapshot_png("picture", tui_test::Tolerance::EXACT);
    if std::env::var_os("CHANGED").is_some() {
        term.snapshot("unseen");
    }
    if std::env::var_os("LATE_SECRET").is_some() {
        term.type_secret("total");
    }
}

/// Writes a long log and one that looks like a page, and a line far to the right.
const WIDE: &str = r#"
seq 60000 >app.log; echo "$0" | tee -a app.log >page.html
printf 'left\033[3;171H日本 balance 17'; cat"#;

#[tui_scenario(command = ["sh", "-c", WIDE, MARKUP], size = "200x8", fixture = |fx| { fx.log("app.log").log("page.html"); })]
#[ignore = "a subject"]
fn fails_twice(term: &mut Terminal) {
    term.wait_for("balance");
    term.check("the sum", false, "it was 3");
    term.open_terminal(["echo", "it's done"]).wait_for("done");
    term.still("both");
    give_up_on(term, "日本 balance 71");
}

const CRASH: &str = r#"
echo ready; read x; echo 'Traceback (most recent call last):'
seq 300 | sed 's/.*/  File "app.py", line &, in draw/'; echo "ValueError: $0"; exit 1"#;

#[tui_scenario(command = ["sh", "-c", CRASH, MARKUP], size = "80x6")]
#[ignore = "a subject"]
fn crashes(term: &mut Terminal) {
    term.wait_for("ready");
    term.press("enter").until("saved");
}

const DIES_ON_X: &str = r#"
stty raw -echo; printf 'x delete'
while IFS= read -r -N1 key; do
  [ "$key" != x ] || { printf '\r\nTraceback (most recent call last):\r\nKeyError: x'; exit 1; }
done"#;

#[tui_scenario(command = ["bash", "-c", DIES_ON_X], size = "40x6")]
#[ignore = "a subject"]
fn explores(fx: Fixture) {
    let mut search = tui_test::Explore::new(&fx);
    search.seed(1).jobs(1).key('x', 1000).fail_fast().run();
}
