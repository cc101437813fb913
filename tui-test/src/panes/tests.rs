//! The Agent Factory profile on canned screens. This is the only test of the markers that its
//! manual gives for versions after 1.0.262.

use super::reader::Reader;
use super::reading::{Dialog, Focus, Mode, Reading};
use super::{AgentFactory, Blueprint, Help, Marker, Profile, Verb};
use crate::emulator::Emulator;
use crate::{Key, Screen};

const RAIL: [&str; 6] = [
    " Agent Factory",
    " ▼ Sessions (3)",
    "  ▸  alpha2           ●",
    "  ▾  alpha            ●",
    "    └ 1 ◆ Agent *",
    "  ▸  much-too-long-n…",
];
const ON_ROW: &str = "n new · D kill │ ? help · q quit";

/// 100x14: a rail, a pane beside it, and hints.
fn screen(rail: &[&str], pane: &[&str], hints: &str) -> Vec<String> {
    let mut rows = vec![format!("{:25}╭{}╮", "", "─".repeat(73))];
    for row in 0..10 {
        let (left, right) = (rail.get(row).unwrap_or(&""), pane.get(row).unwrap_or(&""));
        rows.push(format!("{left:25}│{right:73}│"));
    }
    rows.push(format!("{:25}╰{}╯", "", "─".repeat(73)));
    rows.push(format!("{hints:^100}"));
    rows
}

fn with_dialog(mut rows: Vec<String>, title: &str) -> Vec<String> {
    let edge = "─".repeat(40);
    let dialog = [
        format!("╭{edge}╮"),
        format!("│{:40}│", ""),
        format!("│  {title:38}│"),
        format!("╰{edge}╯"),
    ];
    for (row, cover) in rows[4..].iter_mut().zip(dialog) {
        let (left, right) = (row.chars().take(19), row.chars().skip(19 + 42));
        *row = left.chain(cover.chars()).chain(right).collect();
    }
    rows
}

fn read_with(config: &str, rows: &[String]) -> Reading {
    let reader = Reader::new(AgentFactory::blueprint(), config).unwrap();
    reader.read(&Screen::from_text(100, 14, &rows.join("\n")))
}

fn read(rows: &[String]) -> Reading {
    read_with("", rows)
}

fn refusal(blueprint: Blueprint, config: &str) -> String {
    Reader::new(blueprint, config)
        .err()
        .expect("it should be refused")
}

#[test]
fn a_row_is_selected_only_with_its_arrow_and_the_row_verb() {
    for (hints, on_row) in [
        (ON_ROW, true),
        ("n new · D delete session │ ? help · q quit", true),
        ("n new · N new remote │ ? help · q quit", false),
        ("↵ switch · D delete project │ ? help · q quit", false),
    ] {
        let now = read(&screen(&RAIL, &[], hints));
        assert_eq!(now.is_on("alpha"), on_row, "{hints}");
        assert!(!now.is_on("alpha2") && !now.is_on("alph"));
    }
}

#[test]
fn the_footer_says_where_the_focus_is() {
    for (hints, focus) in [
        (ON_ROW, Focus::Tree),
        ("s open pane · x hide pane │ ? help · q quit", Focus::Pane),
        ("? help · q quit", Focus::Pane),
        ("↵ manage │ ? help · q quit", Focus::Elsewhere),
        ("enter manage │ ? help · q quit", Focus::Elsewhere),
    ] {
        let now = read(&screen(&RAIL, &[], hints));
        assert_eq!((now.mode, now.focus), (Mode::Nav, focus), "{hints}");
    }
}

#[test]
fn dialogs_are_known_by_title_though_the_footer_stays() {
    let marked = Dialog::Marked;
    for (title, dialog) in [
        ("New tab", marked(Marker::NewTabDialog)),
        ("Delete tab 2?", marked(Marker::CloseTabDialog)),
        ("[!] Delete tab 'Terminal'?", marked(Marker::CloseTabDialog)),
        ("[!] Kill session 'alpha'?", marked(Marker::OtherDialog)),
        ("Select claude account", Dialog::Field("account".into())),
        ("Session created", Dialog::Help(Help::INSTANCE_START)),
    ] {
        let now = read(&with_dialog(screen(&RAIL, &[], ON_ROW), title));
        assert_eq!(now.mode, Mode::Dialog(dialog));
        assert!(!now.is_on("alpha"));
    }
}

#[test]
fn text_in_a_pane_changes_nothing() {
    let pane = [
        " alpha · ◆ Agent",
        "Tasks",
        "  ▾  ghost   ●",
        "    └ 7 x *",
        "ctrl+] nav mode",
        "$ ",
    ];
    let now = read(&screen(&RAIL, &pane, ON_ROW));
    assert!(now.is_on("alpha") && !now.prompt);
    assert_eq!((now.instances.len(), now.tab_count()), (3, 1));
}

#[test]
fn one_marker_does_not_end_an_attach() {
    let mut rows = vec![String::new(); 13];
    (rows[0], rows[12]) = ("not-an-agent$".into(), ON_ROW.into());
    assert!(read(&rows).prompt);
    (rows[1], rows[12]) = (RAIL[1].into(), String::new());
    assert!(read(&rows).prompt);
    rows[0] = "starting".into();
    assert!(!read(&rows).prompt);
}

#[test]
fn only_a_prompt_drawn_since_the_app_left_ends_an_attach() {
    let has_prompt = |marker: &str, drawn: &str| {
        let blueprint = AgentFactory::blueprint().marker(Marker::Prompt, marker);
        let mut emulator = Emulator::new(40, 5);
        emulator.feed(format!("sh$ \x1b[?1049happ\x1b[?1049l{drawn}").as_bytes());
        let reader = Reader::new(blueprint, "").unwrap();
        reader.read(&emulator.screen()).prompt
    };
    assert!(!has_prompt(r"^sh\$", ""));
    assert!(!has_prompt(r"^sh\$", "attaching"));
    assert!(has_prompt(r"^sh\$", "\rsh$ "));
    assert!(has_prompt(r"sh\$", "sh$ "));
    assert!(has_prompt(r"^ *sh\$", "\x1b[3;3Hsh$ "));
}

#[test]
fn a_project_switch_changes_the_title_but_not_the_mode() {
    let now = read(&screen(
        &[" other-project", " ▲ 4 more", RAIL[3]],
        &[],
        ON_ROW,
    ));
    assert!(now.is_on("alpha") && !now.booted);
}

#[test]
fn a_cut_name_matches_unless_two_rows_could_be_it() {
    let now = read(&screen(&RAIL, &[], ON_ROW));
    assert!(!now.find("much-too-long-name").unwrap().unwrap().ready);
    assert_eq!(now.find("much-too-long-n"), Ok(None));
    let twins = read(&screen(&[RAIL[1], RAIL[5], RAIL[5]], &[], ON_ROW));
    assert!(
        twins
            .find("much-too-long-name")
            .unwrap_err()
            .contains("is ambiguous")
    );
}

#[test]
fn the_way_to_a_row_never_runs_into_a_known_end() {
    let whole = read(&screen(&RAIL, &[], ON_ROW));
    assert_eq!(whole.way_to("alpha2", false), Some(Verb::Up));
    assert_eq!(whole.way_to("much-too-long-name", false), Some(Verb::Down));
    assert_eq!(whole.way_to("ghost", false), None);
    for (mark, been_to_top, way) in [
        (" ▲ 2 more", false, Verb::Up),
        (" ▲ 2 more", true, Verb::Down),
        (" ▲ 1 more", false, Verb::Down),
    ] {
        let now = read(&screen(&[mark, RAIL[3]], &[], ON_ROW));
        assert_eq!(now.way_to("ghost", been_to_top), Some(way), "{mark}");
    }
}

#[test]
fn a_rebound_key_moves_its_marker_too() {
    let config =
        "\u{feff}detach_keys = 'ctrl-g'\r\n[keys]\r\nnew = ['ctrl+n', 'b']\r\nkill = 'down'\r\n";
    let keymap = Reader::new(AgentFactory::blueprint(), config)
        .unwrap()
        .keymap;
    assert_eq!(keymap.key(Verb::New), Ok(Key::char('n').ctrl()));
    assert_eq!(keymap.key(Verb::Detach), Ok(Key::char('g').ctrl()));
    let rebound = screen(&RAIL, &[], "ctrl+n/b new · ↓ kill │ ? help · q quit");
    assert!(read_with(config, &rebound).is_on("alpha"));
    assert_eq!(
        read_with(config, &screen(&RAIL, &[], ON_ROW)).focus,
        Focus::Elsewhere
    );
    assert_eq!(
        read(&screen(&RAIL, &[], "ctrl+n new · q quit")).focus,
        Focus::Elsewhere
    );
}

#[test]
fn a_default_key_that_the_config_took_is_not_pressed() {
    let keymap = Reader::new(AgentFactory::blueprint(), "keys.new = 's'")
        .unwrap()
        .keymap;
    assert_eq!(
        keymap.key(Verb::OpenPane).unwrap_err(),
        "Verb::OpenPane has no key: `keys.new` has taken s"
    );
}

#[test]
fn a_bad_config_or_blueprint_is_named() {
    let good = AgentFactory::blueprint;
    for (blueprint, config, wanted) in [
        (
            good(),
            "[keys",
            "failed to read keys from `af/config.toml`: TOML parse error at line 1",
        ),
        (
            good(),
            "keys.new = []",
            "`keys.new` is not a key or a list of keys",
        ),
        (
            good(),
            "keys.new = 7",
            "`keys.new` is not a key or a list of keys",
        ),
        (
            good(),
            "keys.new = 'entr'",
            "`af/config.toml`: `keys.new`: ",
        ),
        (
            good().key(Verb::Leave, "entr"),
            "",
            "key for Verb::Leave is wrong",
        ),
        (
            good().marker(Marker::Nav, "{qit} quit"),
            "",
            "Marker::Nav is wrong",
        ),
        (
            good().marker(Marker::Nav, "x*"),
            "",
            "Marker::Nav matches an empty row",
        ),
        (
            good().marker(Marker::TabRow, "└"),
            "",
            "Marker::TabRow has no group (?<number>…)",
        ),
        (Blueprint::new(), "", "the blueprint has no Marker::Chrome"),
    ] {
        let message = refusal(blueprint, config);
        assert!(message.contains(wanted), "wanted {wanted:?} in {message:?}");
    }
}
