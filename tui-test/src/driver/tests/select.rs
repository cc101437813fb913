use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::Key;

#[derive(Clone, Copy, Default)]
struct Kind {
    wraps: bool,
    bottom_up: bool,
    /// It draws on a tick, under a header that counts them.
    ticks: bool,
    /// The selection stays in the second row.
    centred: bool,
    by_style: bool,
    /// Two meters above it take turns to be full.
    has_meters: bool,
    /// The SGR of the selected row and of the others, in place of inverse and plain.
    looks: Option<[&'static str; 2]>,
}

/// Four rows of `items` are in view. Gives where the selection ends.
fn select(kind: Kind, items: &[&str], start: usize, target: &str) -> Result<usize> {
    let (items, at) = (
        Vec::from_iter(items.iter().map(|it| it.to_string())),
        Arc::new(AtomicUsize::new(start)),
    );
    let (count, top, theirs, moved) = (items.len(), AtomicUsize::new(0), at.clone(), at.clone());
    let draw = move |fake: &mut Fake| {
        let at = theirs.load(Ordering::Relaxed);
        let first = top.load(Ordering::Relaxed).clamp(at.saturating_sub(3), at);
        top.store(first, Ordering::Relaxed);
        let first = if kind.centred { at + count - 1 } else { first };
        let row = |index: usize| match (index == at, kind.by_style) {
            (is_at, true) => format!(
                "\x1b[{}m{}\x1b[m",
                kind.looks.unwrap_or(["7", "0"])[usize::from(!is_at)],
                items[index]
            ),
            (is_at, false) => format!("{} {}", if is_at { '>' } else { ' ' }, items[index]),
        };
        let mut rows = Vec::from_iter((first..first + count.min(4)).map(|it| row(it % count)));
        if kind.bottom_up {
            rows.reverse();
        }
        let seconds = if kind.ticks {
            fake.elapsed().as_millis()
        } else {
            0
        };
        let meters = match fake.elapsed().as_millis() / 100 % 2 {
            _ if !kind.has_meters => "",
            0 => "[||||  ] cpu0\n[      ] cpu1\n",
            _ => "[      ] cpu0\n[||||  ] cpu1\n",
        };
        fake.print(&format!(
            "{CLEAR}\x1b[?25l{meters}\x1b[7mup {seconds}\x1b[m\n{}",
            rows.join("\n")
        ));
    };
    let draw = Arc::new(draw);
    let on_key = draw.clone();
    let mut rig = rig(
        move |it| {
            draw(it);
            if kind.ticks || kind.has_meters {
                it.every(100, move |it| draw(it));
            }
        },
        move |it| {
            let goes_on = it.received.last().unwrap().1.ends_with('B') != kind.bottom_up;
            let next = moved.load(Ordering::Relaxed) as isize + if goes_on { 1 } else { -1 };
            let next = if kind.wraps {
                next.rem_euclid(count as isize)
            } else {
                next.clamp(0, count as isize - 1)
            };
            moved.store(next as usize, Ordering::Relaxed);
            if !kind.ticks {
                on_key(it);
            }
        },
    );
    rig.driver
        .select(target, [Key::UP, Key::DOWN], Duration::from_secs(25))?;
    Ok(at.load(Ordering::Relaxed))
}

#[test]
fn it_reaches_any_row_of_any_kind_of_list_from_any_other() {
    let items = [
        "plum jam", "fig", "log  1", "log  2", "log  3", "red pear", "plum", "date",
    ];
    let targets = [
        ("plum", 6),
        ("fig", 1),
        ("pear", 5),
        ("log  3", 4),
        ("date", 7),
        ("plum jam", 0),
    ];
    crate::seeds::for_each_seed(60, |rng| {
        let wraps = rng.bool();
        let kind = Kind {
            wraps,
            bottom_up: rng.bool(),
            ticks: rng.u8(..4) == 0,
            centred: wraps && rng.bool(),
            by_style: rng.bool(),
            has_meters: false,
            looks: None,
        };
        let (target, wanted) = targets[rng.usize(..targets.len())];
        assert_eq!(
            select(kind, &items, rng.usize(..items.len()), target).unwrap(),
            wanted
        );
    });
}

#[test]
fn meters_that_move_by_themselves_are_no_selection() {
    let kind = Kind {
        has_meters: true,
        by_style: true,
        ..Kind::default()
    };
    // From the last row, the first key that it tries moves nothing.
    assert_eq!(select(kind, &["fig", "plum", "pear"], 2, "fig").unwrap(), 0);
}

#[test]
fn the_selection_is_told_from_the_other_rows_whatever_their_looks() {
    // Each with whether its look alone says so.
    let all = [
        (["7", "0"], true),
        (["1", "0"], true),
        (["0", "2"], true),
        (["33", "0"], false),
        (["0", "34"], false),
        (["30;47", "37;44"], false),
    ];
    for (looks, is_clear) in all {
        for (wraps, count, start) in (0..8).map(|it| (it & 1 == 1, 2 + (it >> 1 & 1), it >> 2)) {
            let kind = Kind {
                wraps,
                by_style: true,
                looks: Some(looks),
                ..Kind::default()
            };
            let selected = select(kind, &["fig", "plum", "pear"][..count], start, "plum");
            match wraps && count == 2 && !is_clear {
                true => fails(selected, ErrorKind::Refused, "either could be"),
                false => assert_eq!(selected.unwrap(), 1, "{looks:?}, {wraps}, {count}, {start}"),
            }
        }
    }
}

#[test]
fn it_fails_rather_than_guess() {
    for wraps in [false, true] {
        let kind = Kind {
            wraps,
            ..Kind::default()
        };
        for (items, words) in [
            (&["fig", "plums", "pear"][..], "no row has it\nthe rows are"),
            (
                &["plum jam", "a", "b", "c", "d", "plum pie"],
                "2 rows have it",
            ),
            (&["fig", "plum", "plum"], "2 rows have it"),
            (&["fig"], "moved no selection"),
        ] {
            fails(select(kind, items, 0, "plum"), ErrorKind::Refused, words);
        }
        assert_eq!(select(kind, &["plum"], 0, "plum").unwrap(), 0);
    }
}
