//! Takes a scenario's panic for the report, in place of the usual message and backtrace.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::Failure;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
    static BOOTED: Cell<bool> = const { Cell::new(false) };
}

pub(crate) struct Panic {
    pub failure: Failure,
    /// Present when `RUST_BACKTRACE` asks for one.
    pub backtrace: Option<Backtrace>,
    /// Whether the scenario's own function had begun.
    pub after_boot: bool,
}

pub(crate) fn note_booted() {
    BOOTED.set(true);
}

/// Runs `work`, and gives its panic, if any, without printing it.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Box<Panic>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.try_with(Cell::get).unwrap_or(false) {
                return previous(info);
            }
            let backtrace =
                Some(Backtrace::capture()).filter(|it| it.status() == BacktraceStatus::Captured);
            CAUGHT.set(Some(Panic {
                failure: Failure::here(message(info.payload()), info.location()),
                backtrace,
                after_boot: BOOTED.get(),
            }));
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|payload| {
        let message = message(&*payload);
        // `resume_unwind` skips the hook, and other code may have replaced it.
        let seen = CAUGHT.take().filter(|seen| seen.failure.message == message);
        Box::new(seen.unwrap_or_else(|| Panic {
            failure: Failure::here(message, None),
            backtrace: None,
            after_boot: BOOTED.get(),
        }))
    })
}

fn message(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("the scenario panicked").to_owned()
}
