//! The `#[tui_steps]` helpers that are running on this thread.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

thread_local! {
    static OPEN: RefCell<Vec<Arc<HelperCall>>> = const { RefCell::new(Vec::new()) };
}

/// One call of a helper.
#[derive(Debug)]
pub(crate) struct HelperCall {
    /// Tells two calls with the same label apart.
    pub id: u64,
    /// Such as `select("beta")`.
    pub label: String,
    pub location: &'static Location<'static>,
}

/// Outermost first.
pub(crate) fn open_helpers() -> Vec<Arc<HelperCall>> {
    // Each step asks, and unoptimised even an empty clone is slow.
    let open = OPEN.try_with(|open| match &*open.borrow() {
        open if open.is_empty() => Vec::new(),
        open => open.clone(),
    });
    open.unwrap_or_default()
}

/// Keeps a helper open until it is dropped.
#[derive(Debug)]
pub struct HelperGuard(PhantomData<*const ()>);

impl HelperGuard {
    /// Opens the helper `name`, called with these rendered arguments.
    #[track_caller]
    pub fn enter(name: &str, args: &[String]) -> Self {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let call = HelperCall {
            id: CALLS.fetch_add(1, Ordering::Relaxed),
            label: format!("{name}({})", args.join(", ")),
            location: Location::caller(),
        };
        OPEN.with_borrow_mut(|open| open.push(Arc::new(call)));
        Self(PhantomData)
    }
}

impl Drop for HelperGuard {
    fn drop(&mut self) {
        OPEN.with_borrow_mut(Vec::pop);
    }
}
