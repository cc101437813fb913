use super::*;

#[test]
fn long_lines_wrap_and_wide_characters_stay_whole() {
    let screen = Screen::from_text(4, 5, "abc日e\u{301}\n\nx  ");
    assert_eq!(screen.text(), "abc\n日e\u{301}\n\nx");
    assert!(screen.is_wrapped(0) && !screen.is_wrapped(1));
    let texts = [0, 1, 2, 3].map(|col| screen.cell(1, col).unwrap().text());
    assert_eq!(texts, ["日", "", "e\u{301}", " "]);
    assert!(screen.cell(1, 4).is_none() && screen.cell(5, 0).is_none());
}

#[test]
fn replacing_half_of_a_wide_character_moves_no_column() {
    let screen = Screen::from_text(6, 2, "日本x");
    let put = |col, c| {
        screen
            .with_text(&[(Position::new(0, col), c)], false)
            .text()
    };
    assert_eq!(put(0, '#'), "# 本x");
    assert_eq!(put(1, '#'), " #本x");
    assert_eq!(put(1, '語'), " 語 x");
    assert_eq!(put(6, '#'), "日本x");
}

#[test]
fn cells_compare_by_text_and_style_but_not_echo() {
    let screen = Screen::from_text(4, 2, "ab");
    let at = [Position::new(0, 0)];
    let echoed = screen.with_echo(&at);
    assert!(echoed.has_echo() && !screen.has_echo() && echoed.same_cells(&screen));
    let hidden = Style {
        flags: Style::CONCEALED,
        ..Style::PLAIN
    };
    let concealed = screen.with_style(&at, hidden);
    assert!(!concealed.same_cells(&screen));
    assert_eq!(concealed.text(), " b");
    assert_eq!(concealed.cell(0, 0).unwrap().text(), "a");
}

#[test]
fn styles_read_as_words() {
    let style = Style {
        fg: Color::RED,
        bg: Color::BLUE,
        flags: Style::BOLD,
        ..Style::PLAIN
    };
    assert_eq!(style.to_string(), "bold red on blue");
    assert_eq!(Style::default().to_string(), "plain");
}
