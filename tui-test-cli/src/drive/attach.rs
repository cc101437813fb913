//! Puts a person at a drive's screen.

use std::os::fd::AsFd;
use std::time::Duration;

use tui_test::__private::engine::wire::{self, Answer, FromPerson, Refusal, Request, ToPerson};
use tui_test::__private::engine::{Step, spell_keys, wait_readable};
use tui_test::Key;

use super::client::Drive;
use crate::console::Console;

/// Shows the drive until `detach_key` is pressed or the drive ends, and says which it was.
///
/// # Errors
///
/// If there is no terminal or no such drive, if either goes away, and once `is_interrupted` says so.
pub fn attach(
    drive: &Drive,
    read_only: bool,
    detach_key: Key,
    is_interrupted: &dyn Fn() -> bool,
) -> Answer<String> {
    Console::require("attach")?;
    let mut view = Console::size();
    let mut from = drive.open(Request::Attach { read_only, view })?;
    let mut console = Console::open(is_interrupted)?;
    // One who only watches has no other use for these.
    let watchers = [Key::char('q'), Key::char('c').ctrl()]
        .into_iter()
        .filter(|_| read_only);
    let leaving: Vec<_> = watchers
        .chain([detach_key])
        .map(|key| spell_keys(&[key]))
        .collect();
    loop {
        // If a write fails the drive has gone, and reading finds out why.
        for step in console.read(from.get_ref().as_fd(), None)? {
            if matches!(&step, Step::Keys(keys) if leaving.contains(keys)) {
                return Ok(format!("detached from `{}`", drive.0));
            }
            let _ = wire::send(from.get_ref(), &FromPerson::Input(step));
        }
        if std::mem::replace(&mut view, Console::size()) != view {
            let _ = wire::send(from.get_ref(), &FromPerson::View(view));
        }
        let mut more = wait_readable(&[from.get_ref().as_fd()], Some(Duration::ZERO))[0];
        while more {
            let gone = || Refusal::failed(format!("the drive `{}` has gone", drive.0));
            match wire::receive_answer(&mut from).ok_or_else(gone)?? {
                ToPerson::Ended(why) => return Ok(why),
                ToPerson::Paint(paint) => console.show(&paint)?,
            }
            more = !from.buffer().is_empty();
        }
    }
}
