//! Puts a person at a drive's screen.

use std::os::fd::AsFd;
use std::time::Duration;

use serde_json::json;

use super::Drive;
use super::console::Console;
use super::decode::key_step;
use crate::Key;
use crate::drive::wire::{self, Answer, Refusal};
use crate::process::wait_readable;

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
    let mut from = drive.open(json!({ "do": "attach", "read_only": read_only, "view": view }))?;
    let mut console = Console::open(is_interrupted)?;
    // One who only watches has no other use for these.
    let watchers = [Key::char('q'), Key::char('c').ctrl()]
        .into_iter()
        .filter(|_| read_only);
    let leaving: Vec<_> = watchers.chain([detach_key]).map(key_step).collect();
    loop {
        // If a write fails the drive has gone, and reading finds out why.
        for step in console.read(from.get_ref().as_fd())? {
            if leaving.contains(&step) {
                return Ok(format!("detached from `{}`", drive.0));
            }
            let _ = wire::send(from.get_ref(), &json!({ "input": step.to_json() }));
        }
        if std::mem::replace(&mut view, Console::size()) != view {
            let _ = wire::send(from.get_ref(), &json!({ "view": view }));
        }
        let mut more = wait_readable(&[from.get_ref().as_fd()], Some(Duration::ZERO))[0];
        while more {
            let gone = || Refusal::failed(format!("the drive `{}` has gone", drive.0));
            let message = wire::receive(&mut from).ok_or_else(gone)?;
            if let Some(ending) = message["ended"].as_str() {
                return Ok(ending.into());
            }
            match message["paint"].as_str() {
                Some(paint) => console.show(paint)?,
                None => return Err(wire::decode(message).err().unwrap_or_else(gone)),
            }
            more = !from.buffer().is_empty();
        }
    }
}
