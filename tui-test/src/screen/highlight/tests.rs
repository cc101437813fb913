use super::*;

/// `*` in a row of `art` is not drawn: it gives that row `style`, up to any border.
fn draw(art: &str, style: Style) -> Screen {
    let screen = Screen::from_text(40, 8, &art.replace('*', ""));
    let starred = (0..).zip(art.lines()).filter(|it| it.1.contains('*'));
    let places = starred.flat_map(|(row, line)| {
        let width = line.split('│').next().unwrap().chars().count() as u16 - 1;
        (0..width).map(move |col| Position::new(row, col))
    });
    screen.with_style(&Vec::from_iter(places), style)
}

const INVERSE: Style = Style {
    flags: Style::INVERSE,
    ..Style::PLAIN
};
const DIM: Style = Style {
    flags: Style::DIM,
    ..Style::PLAIN
};
const YELLOW: Style = Style {
    fg: Color::YELLOW,
    ..Style::PLAIN
};

/// The row that each way to see it ends on.
fn learned(style: Style, before: &str, after: &str) -> Vec<String> {
    let after = draw(after, style);
    let moves = Move::all_between(&draw(before, style), &after).into_iter();
    moves
        .filter_map(|it| Some(it.highlight?.text(&after, it.to)))
        .collect()
}

#[test]
fn the_mark_is_what_moves_while_the_text_stays() {
    for (style, before, after, wanted) in [
        (
            INVERSE,
            "> fig\n  plum\n  pear",
            "  fig\n> plum\n  pear",
            "> plum",
        ),
        (
            INVERSE,
            "*Fruit 1s\n*fig\nplum",
            "*Fruit 2s\nfig\n*plum",
            "plum",
        ),
        (YELLOW, "fig\n*plum", "*fig\nplum", "fig"),
        (
            DIM,
            "Fruit\nfig\n*plum\n*pear\nq quit",
            "Fruit\n*fig\nplum\n*pear\nq quit",
            "plum",
        ),
        // In a list of two, the title and the help are more than the other items.
        (
            YELLOW,
            "*Choose:\n*> fig\n  plum\n\n*q quit",
            "*Choose:\n  fig\n*> plum\n\n*q quit",
            "> plum",
        ),
        (
            INVERSE,
            "*Fruit\n* fig\n plum\n\n*q quit",
            "*Fruit\n fig\n* plum\n\n*q quit",
            "plum",
        ),
        (DIM, "● fig\n○ plum", "○ fig\n● plum", "● plum"),
        (
            DIM,
            "> query\n  fig\n> plum",
            "> query\n> fig\n  plum",
            "> fig",
        ),
        // The list scrolls under a pointer that stays.
        (
            DIM,
            "  date\n> fig\n  plum",
            "  fig\n> plum\n  pear",
            "> plum",
        ),
        (
            DIM,
            "▌fig\n▌soft\n\n plum\n ripe",
            " fig\n soft\n\n▌plum\n▌ripe",
            "▌plum",
        ),
        // A preview is no part of the row, and a table's other cells are.
        (INVERSE, "*fig │a\nplum │b", "fig  │c\n*plum│d", "plum"),
        (
            DIM,
            "> fig    all of it\n  plum   is soft",
            "  fig    goes\n> plum   with fig",
            "> plum",
        ),
        (
            DIM,
            "> fig    soft\n  plum   ripe",
            "  fig    soft\n> plum   ripe",
            "> plum  ripe",
        ),
    ] {
        let rows = learned(style, before, after);
        assert!(rows.iter().any(|it| it == wanted), "{after}: {rows:?}");
    }
}

#[test]
fn a_change_that_is_no_selection_teaches_nothing() {
    for (before, after) in [
        ("fig\nplum", "fig\nplum"),
        ("1s\n*fig\nplum", "2s\n*fig\nplum"),
        ("0[||||||] up\n1[||::::] up", "0[||::::] up\n1[||||||] up"),
        // A pager scrolls, and a coloured line goes with its text.
        ("date\n*fig\nplum", "*fig\nplum\npear"),
        ("- date\n+ fig\n- plum", "+ fig\n- plum\n- pear"),
    ] {
        assert_eq!(learned(YELLOW, before, after), [""; 0], "{after}");
    }
}

#[test]
fn one_screen_tells_a_pointer_or_a_bar_and_not_a_colour() {
    for (style, art, wanted) in [
        (DIM, "  fig\n❯ plum", Some(true)),
        (DIM, "❯ fig\n  plum", Some(false)),
        (DIM, "❯ plum jam\n  plum", Some(false)),
        (DIM, "❯ plum jam\n  fig", Some(true)),
        (DIM, "❯ fig", Some(false)),
        (INVERSE, "fig\n*plum", Some(true)),
        (INVERSE, "*fig\nplum", Some(false)),
        (INVERSE, "*fig  │ plum\npear │", None),
        (YELLOW, "fig\n*plum\npear", None),
        (DIM, "> fig\n> plum", None),
        // A triangle may be a pointer, or a tree's closed branch.
        (DIM, "  fig\n▸ plum\n  pear", Some(true)),
        (DIM, "fig\n▸ plum\npear", None),
        (INVERSE, "*  figs\n▸ plum\n  pear", None),
        (INVERSE, "*  Fruit\n> plum\n  pear", Some(true)),
    ] {
        assert_eq!(draw(art, style).is_selected("plum"), wanted, "{art}");
    }
}
