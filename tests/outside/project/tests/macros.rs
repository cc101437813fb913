use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use e2e::{tui_scenario, tui_steps, App, Fixture, Region, Terminal};

/// Another crate may have this name.
mod tui_test {
    pub const WORD: &str = "theme";
}

fn size(fx: &mut Fixture) {
    fx.command(["sh", "-c", "echo theme; echo $THEME; while date +%N; do read x; done"]);
}

fn dark(fx: &mut Fixture) {
    fx.env("THEME", "dark");
}

#[tui_scenario(crate = e2e, fixture = size, sizes = ["30x4", "20x3"], cases = [dark, light = |fx| fx.env("THEME", "light")])]
fn themes(term: &mut Terminal) {
    let theme = if std::thread::current().name().unwrap().contains("dark") { "dark" } else { "light" };
    assert_eq!(tui_test::WORD, "theme");
    term.wait_for(theme);
    term.snapshot_within("row", Region::row_of(theme));
}

#[tui_scenario(crate = e2e, timeout = "10s")]
fn with_a_server(mut fx: Fixture) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port().to_string();
    let client = "exec 3<>/dev/tcp/127.0.0.1/$PORT; echo hello >&3; read x <&3; echo said $x";
    let mut term = fx.env("PORT", port).command(["bash", "-c", client]).launch().unwrap();
    let (mut stream, _) = server.accept().unwrap();
    writeln!(stream, "{}", std::env::var("ANSWER").unwrap_or("yes".into())).unwrap();
    term.wait_for("said yes");
    assert_eq!(BufReader::new(stream).lines().next().unwrap().unwrap(), "hello");
}

#[tui_scenario(crate = e2e)]
#[should_panic]
fn never_launches(_: &mut Fixture) {
    panic!("before the launch");
}

struct Mute;

#[tui_steps(crate = e2e)]
impl App for Mute {
    fn fixture(fx: &mut Fixture) {
        fx.command(["true"]);
    }

    fn ready(mut term: Terminal) -> Self {
        term.wait_for("ready");
        Mute
    }
}

#[tui_scenario(crate = e2e)]
fn never_ready(_: Mute) {}

e2e::main!();
