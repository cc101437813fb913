//! The parts that need no program.

use super::guesses::{Failed, with_pause};
use super::moves::Move;
use super::reading::{Reader, Reading};
use super::routes::Routes;
use super::shrink::Shrinker;
use super::walk::Footprint;
use super::{hints, signature};
use crate::input::{Gesture, Key, Mouse, Point};
use crate::screen::{Position, Screen};
use crate::seeds::for_each_seed;

fn press(keys: &str) -> Vec<Move> {
    keys.chars().map(|it| Move::Press(Key::char(it))).collect()
}

#[test]
fn hints_are_read_in_the_usual_notations() {
    for (row, wanted) in [
        ("a archive  / search  q quit", "a / q"),
        ("^X Exit  M-U Undo  ^\\ Replace", "ctrl+x alt+u ctrl+\\"),
        ("F1Help  F10Quit", "f1 f10"),
        ("↑/↓ move • esc: back • ctrl+s save", "up down esc ctrl+s"),
        ("│[Y]es (n)o <C-w> close j/k│", "Y n ctrl+w j k"),
        ("Nothing here is one-sided, really", ""),
    ] {
        let found = Vec::from_iter(hints::in_row(row).iter().map(Key::to_string));
        assert_eq!(found.join(" "), wanted, "{row}");
    }
}

/// The kinds of the screens, each of which follows a move.
fn kinds(first: &str, rest: &[(Move, &str)]) -> Vec<u64> {
    let (mut reader, screen) = (Reader::default(), |it| Screen::from_text(40, 4, it));
    let mut all: Vec<Reading> = vec![reader.read(screen(first), None)];
    for (step, text) in rest {
        all.push(reader.read(screen(text), all.last().map(|it| (it, step))));
    }
    all.iter().map(|it| it.kind).collect()
}

#[test]
fn digits_masks_and_our_typing_make_no_new_kind() {
    let typed = |text: &str| Move::Type(text.into());
    let same = kinds(
        "Inbox (5)\nSearch:",
        &[
            (typed("zz"), "Inbox (5)\nSearch: zz"),
            (typed("top"), "Inbox (12)\nSearch: zztop"),
            (Move::Press(Key::BACKSPACE), "Inbox (12)\nSearch: zzto"),
            (typed("x"), "Inbox (1) ▒▒▒\nSearch: xzzto"),
        ],
    );
    assert!(same[2..].iter().all(|it| *it == same[1]), "{same:?}");
}

#[test]
fn a_new_word_or_another_selection_is_a_new_kind() {
    let down = Move::Press(Key::DOWN);
    let rest = [
        (down.clone(), "  Milk\n> Eggs"),
        (down.clone(), "  Milk\n> Eggs\nDelete?"),
        (down, "> Milk\n  Eggs"),
    ];
    let [first, second, third, again] = kinds("> Milk\n  Eggs", &rest)[..] else {
        unreachable!()
    };
    assert!(first != second && second != third && first != third && first == again);
}

#[test]
fn a_crash_is_known_by_its_innermost_place() {
    for (report, wanted) in [
        (
            "thread 'main' (71) panicked at src/ui.rs:9:5:\nindex 7",
            "src/ui.rs:9:5",
        ),
        (
            "File \"/a.py\", line 9, in f\nFile \"/b.py\", line 2, in g",
            "/b.py\", line 2",
        ),
        (
            "│ /lib/app.py:31 in run │\n│ /home/my_ │\n│ app.py:7 in on_key │",
            "my_app.py:7",
        ),
        (
            "\t/tea/tea.go:80\npanic({0x1})\n\t/go/runtime/panic.go:7\n\t/m/ui.go:12 +0x1",
            "/m/ui.go:12",
        ),
        ("app: ui.c:14: draw: Assertion `w > 0' failed.", "ui.c:14"),
        (
            "\tat ui.Main.draw(Main.java:8)\n\tat ui.Main.main(Main.java:3)",
            "Main.java:8",
        ),
        ("file:///home/app.mjs:4\nthrow e", "///home/app.mjs:4"),
    ] {
        assert_eq!(signature::place(report).as_deref(), Some(wanted));
    }
    assert_eq!(signature::place("Segmentation fault"), None);
}

fn shrunk(moves: Vec<Move>, forbidden: char, fails: impl Fn(&[Move]) -> bool) -> Vec<Move> {
    assert!(fails(&moves));
    let mut shrinker = Shrinker {
        moves,
        fail: &mut |all| {
            let count = |moves: &Vec<Move>| (0..=moves.len()).find(|&count| fails(&moves[..count]));
            all.iter().map(count).collect()
        },
        room: &|| 3,
        forbids: &|key| key == Key::char(forbidden),
        size: (80, 24),
        passing: Vec::new(),
    };
    shrinker.shrink();
    shrinker.moves
}

#[test]
fn shrinking_leaves_just_the_keys_that_matter() {
    for_each_seed(30, |rng| {
        let mut keys = String::from_iter((0..rng.usize(..150)).map(|_| rng.char('d'..='k')));
        let mut from = 0;
        for key in ['a', 'b', 'c'] {
            from = rng.usize(from..=keys.len()) + 1;
            keys.insert(from - 1, key);
        }
        let fails = |moves: &[Move]| {
            let mut rest = moves.iter();
            press("abc").iter().all(|key| rest.any(|it| it == key))
        };
        assert_eq!(shrunk(press(&keys), '!', fails), press("abc"));
    });
}

#[test]
fn shrinking_drops_moves_that_undo_each_other() {
    let fails = |moves: &[Move]| {
        let text = String::from_iter(moves.iter().map(Move::text));
        text.contains('a')
            && text.ends_with('b')
            && text.matches('(').count() == text.matches(')').count()
    };
    assert_eq!(shrunk(press("(a)b"), '!', fails), press("ab"));
}

#[test]
fn shrinking_gathers_text_that_is_long_enough_only_together() {
    let is_long = |moves: &[Move]| {
        let mut visits = moves.split(|it| *it == Move::Press(Key::ESC));
        let typed = |visit: &[Move]| match visit {
            [Move::Press(Key::ENTER), rest @ ..] => rest.iter().map(|it| it.text().len()).sum(),
            _ => 0,
        };
        visits.by_ref().map(typed).sum::<usize>() >= 12
    };
    let visit = [
        Move::Press(Key::ENTER),
        Move::Type("abcd".into()),
        Move::Press(Key::ESC),
    ];
    let moves = Vec::from_iter(visit.iter().cycle().take(9).cloned());
    let wanted = [Move::Press(Key::ENTER), Move::Type("a".repeat(12).into())];
    assert_eq!(shrunk(moves, '!', is_long), wanted);
}

#[test]
fn shrinking_puts_a_pause_for_moves_that_only_take_time() {
    let is_late = |moves: &[Move]| match moves {
        [first, between @ .., last] if first.text() == "a" && last.text() == "b" => {
            between.len() >= 30 || between.contains(&Move::Pause)
        }
        _ => false,
    };
    let moves = shrunk(press(&format!("a{}b", "x".repeat(40))), '!', is_late);
    assert_eq!(moves, [press("a"), vec![Move::Pause], press("b")].concat());
}

#[test]
fn a_forbidden_key_is_forbidden_by_each_of_its_names() {
    let mut plan = super::Explore::new(&crate::sandbox::Fixture::new());
    plan.forbid("enter").forbid("tab").key("tab", 1);
    let is_forbidden = |key: &str| plan.forbids(key.parse().unwrap());
    assert!(is_forbidden("ctrl+m") && plan.forbids(Key::char('\n')));
    assert!(!is_forbidden("m") && !is_forbidden("tab") && !is_forbidden("ctrl+i"));
}

#[test]
fn shrinking_makes_text_and_sizes_simple_and_keeps_to_allowed_keys() {
    let is_long = |moves: &[Move]| moves.iter().any(|it| it.text().chars().count() >= 5);
    let pasted = || vec![Move::Paste("界".repeat(90).into())];
    assert_eq!(shrunk(pasted(), '!', is_long), [Move::Type("aaaaa".into())]);
    assert_eq!(
        shrunk(pasted(), 'a', is_long),
        [Move::Type("界界界界界".into())]
    );
    let is_narrow = |moves: &[Move]| matches!(moves, [Move::Resize(..=11, _)]);
    assert_eq!(
        shrunk(vec![Move::Resize(2, 3)], '!', is_narrow),
        [Move::Resize(11, 24)]
    );
}

fn click(row: u16) -> Vec<Move> {
    vec![Move::Mouse(Gesture::of(Mouse::click(Point::cell(row, 0))))]
}

#[test]
fn shrinking_moves_a_click_up_to_where_other_moves_can_go() {
    // A click below the list takes its last item, and `d` deletes one of five.
    let takes_the_fourth = |moves: &[Move]| {
        let last = 4 - moves.iter().filter(|it| it.text() == "d").count() as u16;
        (0..24).any(|row| moves.ends_with(&click(row)) && row.min(last) == 3)
    };
    let moves = [press("d"), click(20)].concat();
    assert_eq!(shrunk(moves, '!', takes_the_fourth), click(3));
}

#[test]
fn a_click_is_guessed_for_a_repeated_key() {
    let screen = Reader::default().read(Screen::from_text(9, 4, "one"), None);
    let footprint = |row| Footprint {
        redrawn: vec![Position { row, col: 0 }],
        ..Footprint::new(&screen, true)
    };
    let trail = &Vec::from_iter((0..5).map(footprint));
    let guesses = |keys| {
        Failed {
            moves: &press(keys),
            trail,
        }
        .clicks()
    };
    let with = |rest| [press("a"), click(2), press(rest)].concat();
    assert_eq!(guesses("ajjox"), [with("x"), with("ox")]);
    assert!(guesses("ajkox").is_empty());
}

#[test]
fn a_click_is_guessed_for_the_whole_way_to_a_selection() {
    let screen = Reader::default().read(Screen::from_text(9, 4, "one"), None);
    let footprint = |rows: &[u16]| Footprint {
        redrawn: Vec::from_iter(rows.iter().map(|&row| Position { row, col: 0 })),
        ..Footprint::new(&screen, true)
    };
    let moves = &press("abjx");
    let guesses = |rows| {
        let trail = &[&[][..], &[], rows, &[]].map(footprint);
        Failed { moves, trail }.clicks()
    };
    assert!(guesses(&[1, 2]).contains(&[click(2), press("x")].concat()));
    assert!(guesses(&[1, 2, 3]).is_empty());
}

#[test]
fn guesses_let_a_timer_fire() {
    let paused = |first, rest| [press(first), vec![Move::Pause], press(rest)].concat();
    assert_eq!(
        with_pause(&press("ab")),
        [paused("a", "b"), paused("", "ab")]
    );

    let empty = Reader::default().read(Screen::from_text(9, 4, "Nothing"), None);
    let mut routes = Routes::default();
    routes.arrive(&empty, None, &press("/z"));
    let trail = &Vec::from_iter((0..5).map(|_| Footprint::new(&empty, true)));
    let moves = &press("ddddx");
    assert_eq!(
        Failed { moves, trail }.reroutes(&routes),
        [paused("/z", "x")]
    );
}
