//! Draws the state.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, Borders, Clear, List, Paragraph, Row, Table};

use crate::app::{App, FOLDERS, Mode};

pub fn draw(frame: &mut Frame<'_>, app: &mut App) {
    let [list, preview, status] =
        Layout::vertical([Fill(1), Length(3), Length(1)]).areas(frame.area());

    let rows = (app.shown.iter()).map(|it| {
        Row::new([
            it.sender.clone(),
            it.subject.clone(),
            it.age(),
            "Open".into(),
        ])
    });
    let table = Table::new(rows, [Length(10), Fill(1), Length(11), Length(4)])
        .block(Block::bordered().title(format!("Inbox ({})", app.shown.len())))
        .row_highlight_style(Style::new().reversed());
    frame.render_stateful_widget(table, list, &mut app.table);

    let (subject, body) =
        (app.selected()).map_or_else(Default::default, |it| (it.subject.clone(), it.body.clone()));
    let pane = Block::new().borders(Borders::TOP).title("Preview");
    frame.render_widget(Paragraph::new(body.clone()).block(pane), preview);

    let line = match (&app.mode, &app.toast) {
        (Mode::Search, _) => format!("Search: {}", app.query),
        (_, Some((toast, _))) => toast.clone(),
        _ => "a archive  m move  r reply  / search  q quit".into(),
    };
    frame.render_widget(line, status);

    let dialog = list.centered(Length(30), Length(5));
    match &mut app.mode {
        Mode::Folders(state) => {
            let folders = List::new(FOLDERS).block(Block::bordered().title("Move to"));
            frame.render_widget(Clear, dialog);
            frame.render_stateful_widget(folders.highlight_style(Color::Yellow), dialog, state);
        }
        Mode::Reading => {
            frame.render_widget(Clear, dialog);
            frame.render_widget(
                Paragraph::new(body).block(Block::bordered().title(subject)),
                dialog,
            );
        }
        Mode::List | Mode::Search => {}
    }
}
