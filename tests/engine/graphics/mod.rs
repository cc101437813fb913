//! Images, from real programs and from `sh`.

mod goldens;
mod media;
mod programs;
mod waits;

use tui_test::{Fixture, Terminal};

use crate::support::script;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// `show BASE64 [KEYS]` stretches one RGB pixel over 40x40 at the top left.
const SHOW: &str = r#"red=/wAA blue=AAD/
show() { printf '\033[H\033_Ga=T,i=1,q=2,f=24,s=1,v=1,c=4,r=2,%s;%s\033\\' "$2" "$1"; }
key() { head -c1 >/dev/null; }
"#;

fn kitty_script(text: &str) -> Fixture {
    let mut fixture = script(&format!("{SHOW}{text}"));
    fixture.kitty();
    fixture
}

fn kitty(text: &str) -> Terminal {
    kitty_script(text).launch().unwrap()
}
