//! Draws a frame.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use crate::config::{Command, LEAVE_KEY};
use crate::dialog::Dialog;
use crate::fault::{Fault, MIMICRY};
use crate::layout::{self, LEAST, RailRow};
use crate::model::{Deck, Focus, Pane};
use crate::store::Tip;

pub fn draw(frame: &mut Frame, deck: &Deck) {
    let area = frame.area();
    if area != deck.area {
        return; // The resize event that is on its way brings another frame.
    }
    if area.width < LEAST.0 || area.height < LEAST.1 {
        let text = format!("Deck needs {}x{}", LEAST.0, LEAST.1);
        return frame.render_widget(text, area);
    }
    draw_rail(frame, deck);
    for (index, place) in layout::panes(area, deck.panes.len())
        .into_iter()
        .enumerate()
    {
        match deck.panes.get(index) {
            Some(pane) => draw_pane(frame, deck, pane, deck.focus == Focus::Pane(index), place),
            None => {
                let empty = Paragraph::new("Nothing on show".dim()).centered();
                frame.render_widget(empty.block(Block::bordered().dim()), place);
            }
        }
    }
    let row = |from_end| Rect::new(1, area.height - from_end, area.width - 1, 1);
    let status = match &deck.form {
        Some(form) => Line::from(vec![
            format!("Name: {}_ ", form.name).into(),
            deck.notice.as_str().red(),
        ]),
        None => Line::from(deck.notice.as_str().red()),
    };
    frame.render_widget(status, row(2));
    frame.render_widget(hints(deck, usize::from(area.width) - 1), row(1));
    if let Some(dialog) = &deck.dialog {
        draw_dialog(frame, deck, dialog);
    }
}

fn draw_rail(frame: &mut Frame, deck: &Deck) {
    let rail = layout::rail(deck.area);
    let row = |y| Rect::new(0, y, rail.width, 1);
    frame.render_widget(" Deck".bold().cyan(), row(0));
    let lines: Vec<Line> = layout::rail_rows(deck)
        .iter()
        .map(|row| rail_line(deck, row, rail.width))
        .collect();
    frame.render_widget(Paragraph::new(lines), rail);
    let tasks = Span::from(format!(" Tasks [{}]", deck.store.tasks.len()));
    let tasks = if deck.focus == Focus::Tasks {
        tasks.reversed()
    } else {
        tasks
    };
    frame.render_widget(tasks, row(rail.bottom()));
}

fn rail_line(deck: &Deck, row: &RailRow, width: u16) -> Line<'static> {
    match *row {
        RailRow::Header => format!(" Shells [{}]", deck.shells.len()).bold().into(),
        RailRow::Above(count) => format!(" ↑ {count} above").dim().into(),
        RailRow::Below(count) => format!(" ↓ {count} below").dim().into(),
        RailRow::Shell(index) => {
            let shell = &deck.shells[index];
            let arrow = if layout::expanded(deck) == Some(index) {
                '▾'
            } else {
                '▸'
            };
            let status = if shell.starting.is_some() {
                "wait".yellow()
            } else {
                "live".green()
            };
            let name = format!(" {arrow} {} ", fit(&shell.name, usize::from(width) - 9));
            let line = Line::from(vec![name.into(), status]);
            if deck.cursor == Some(index) && deck.focus == Focus::Rail {
                line.reversed()
            } else {
                line
            }
        }
        RailRow::Tab { shell, tab } => {
            let shell = &deck.shells[shell];
            let guide = if tab + 1 == shell.tabs.len() {
                '└'
            } else {
                '├'
            };
            let star = if tab == shell.active { " *" } else { "" };
            format!("   {guide} {} shell{star}", tab + 1).into()
        }
    }
}

/// Pads or cuts text to exactly `width` columns.
fn fit(text: &str, width: usize) -> String {
    let columns = |text: &str| Span::from(text).width();
    let mut shown = text.to_owned();
    if columns(text) > width {
        while columns(&shown) >= width {
            shown.pop();
        }
        shown.push('…');
    }
    format!("{shown}{}", " ".repeat(width - columns(&shown)))
}

fn draw_pane(frame: &mut Frame, deck: &Deck, pane: &Pane, focused: bool, place: Rect) {
    let owner = deck.shells.iter().find_map(|shell| {
        let tab = shell.tabs.iter().position(|id| *id == pane.id)?;
        Some(format!(" {}:{} ", shell.name, tab + 1))
    });
    let mut block = Block::bordered().title(owner.unwrap_or_default());
    if pane.scrolled > 0 {
        block = block.title(format!(" {} back ", pane.scrolled));
    }
    let inside = block.inner(place);
    block = match (focused, deck.typing) {
        (true, true) => block
            .border_type(BorderType::Thick)
            .border_style(Style::new().green()),
        (true, false) => block.border_style(Style::new().cyan()),
        (false, _) => block,
    };
    let mut lines: Vec<Line> = pane.lines.iter().map(|line| line.as_str().into()).collect();
    if deck.fault == Some(Fault::MimicRail) {
        lines.truncate(usize::from(inside.height).saturating_sub(MIMICRY.len()));
        lines.extend(MIMICRY.map(Line::from));
    }
    frame.render_widget(Paragraph::new(lines).block(block), place);
    if focused && deck.typing && pane.scrolled == 0 {
        let (x, y) = (
            pane.cursor.x.min(inside.width - 1),
            pane.cursor.y.min(inside.height - 1),
        );
        frame.set_cursor_position((inside.x + x, inside.y + y));
    }
}

/// The footer. Hints before the last are shed from the right until they fit.
fn hints(deck: &Deck, width: usize) -> String {
    let hint = |command, verb| format!("{} {verb}", deck.config.key(command));
    let mut hints = match (&deck.form, deck.focus) {
        _ if deck.typing => return format!("{LEAVE_KEY} back to deck"),
        (Some(form), _) => {
            let mark = if form.first_command.is_empty() {
                ""
            } else {
                " (set)"
            };
            let shell = format!("tab shell: {}", deck.config.shells[form.program].0);
            vec![
                "enter start it".into(),
                shell,
                format!("shift+tab first command{mark}"),
            ]
        }
        (None, Focus::Rail) if deck.cursor.is_none() => vec![hint(Command::Create, "create")],
        (None, Focus::Rail) => vec![
            hint(Command::Create, "create"),
            hint(Command::Remove, "remove"),
            hint(Command::View, "view"),
            hint(Command::Attach, "attach"),
            hint(Command::AddTab, "tab"),
            hint(Command::CloseTab, "untab"),
        ],
        (None, Focus::Pane(_)) => vec![
            hint(Command::Hide, "hide"),
            "enter type".into(),
            hint(Command::Attach, "attach"),
        ],
        (None, Focus::Tasks) => vec!["enter list tasks".into()],
    };
    if deck.form.is_some() {
        hints.push("esc drop it".into());
    } else {
        hints.extend([hint(Command::Help, "keys"), hint(Command::Exit, "exit")]);
    }
    while hints.len() > 2 && hints.join("  ").chars().count() > width {
        hints.remove(hints.len() - 2);
    }
    hints.join("  ")
}

fn draw_dialog(frame: &mut Frame, deck: &Deck, dialog: &Dialog) {
    let (title, body) = dialog_text(deck, dialog);
    let area = frame.area();
    let width = area.width.min(50) - 2;
    let rows = |line: &str| line.chars().count().max(1).div_ceil(usize::from(width) - 4);
    let height =
        (body.lines().map(rows).sum::<usize>() + 2).min(usize::from(area.height) - 2) as u16;
    let place = Rect::new(
        (area.width - width) / 2,
        (area.height - 2 - height) / 2,
        width,
        height,
    );
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1));
    let text = Paragraph::new(body).wrap(Wrap { trim: false });
    frame.render_widget(Clear, place);
    frame.render_widget(text.block(block.title(format!(" {title} ").bold())), place);
}

fn dialog_text<'a>(deck: &Deck, dialog: &'a Dialog) -> (&'a str, String) {
    let key = |command| deck.config.key(command);
    let list = |items: Vec<&str>, cursor: usize| -> String {
        let item = |(index, item)| format!("{} {item}\n", if index == cursor { '>' } else { ' ' });
        items.into_iter().enumerate().map(item).collect()
    };
    match dialog {
        Dialog::Tip(Tip::Created) => (
            "Your first shell",
            "It has a worktree of its own.\nenter go on".into(),
        ),
        Dialog::Tip(Tip::Typing) => (
            "Typing in a pane",
            format!("Every key goes to the shell.\n{LEAVE_KEY} comes back.\nenter go on"),
        ),
        Dialog::Tip(Tip::Attach) => (
            "Going full screen",
            format!("{} comes back.\nenter go on", key(Command::Detach)),
        ),
        Dialog::Tip(Tip::Keys) => {
            let pairs = [
                (Command::Create, "create", Command::Remove, "remove"),
                (Command::View, "view", Command::Hide, "hide"),
                (Command::Attach, "attach", Command::Detach, "detach"),
                (Command::AddTab, "add a tab", Command::CloseTab, "close it"),
                (Command::Tasks, "tasks", Command::Exit, "exit"),
            ];
            let line = |(a, left, b, right)| {
                format!("{:<16}{} {right}\n", format!("{} {left}", key(a)), key(b))
            };
            ("Keys", pairs.map(line).concat() + "esc close")
        }
        Dialog::PickShell(cursor) => {
            let names = deck.config.shells.iter().map(|(name, _)| name.as_str());
            (
                "Pick a shell",
                list(names.collect(), *cursor) + "enter pick  esc back",
            )
        }
        Dialog::FirstCommand => {
            let command = deck.form.as_ref().map_or("", |form| &form.first_command);
            ("First command", format!("{command}_\nenter done"))
        }
        Dialog::Tasks { cursor, draft } => {
            let tasks = list(
                deck.store.tasks.iter().map(String::as_str).collect(),
                *cursor,
            );
            let last = match draft {
                Some(task) => format!("New: {task}_\nenter save  esc back"),
                None => "a add  enter run  esc close".into(),
            };
            ("Saved tasks", tasks + &last)
        }
        Dialog::Confirm(question, _) => (question, "y yes  n no".into()),
    }
}
