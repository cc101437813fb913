//! Stacks for processes that share the supervisor's memory and run beside it.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{io, ptr};

const SIZE: usize = 64 << 10;

/// It is never freed, and is used again once its process has ended.
pub(super) struct Stack {
    top: AtomicPtr<c_void>,
    /// The kernel clears this when the process ends.
    in_use: AtomicI32,
}

impl Stack {
    pub fn free_pair() -> [&'static Self; 2] {
        static ALL: Mutex<Vec<&'static Stack>> = Mutex::new(Vec::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let mut free = all
                .iter()
                .filter(|it| it.in_use.load(Ordering::Acquire) == 0);
            if let (Some(first), Some(second)) = (free.next(), free.next()) {
                return [first, second];
            }
            let memory = Box::leak(Box::<[u128]>::new_uninit_slice(SIZE / size_of::<u128>()));
            all.push(Box::leak(Box::new(Self {
                top: AtomicPtr::new(memory.as_mut_ptr_range().end.cast()),
                in_use: AtomicI32::new(0),
            })));
        }
    }

    /// Runs `main` on this stack, in a new process that shares our memory.
    ///
    /// # Safety
    ///
    /// The stack is free. `main` shares our thread's `errno` and allocator state, and may touch
    /// them only while no other process does.
    pub unsafe fn run(
        &'static self,
        main: extern "C" fn(*mut c_void) -> c_int,
        argument: *mut c_void,
        flags: c_int,
    ) -> io::Result<libc::pid_t> {
        let flags = flags | libc::CLONE_VM | libc::CLONE_CHILD_CLEARTID | libc::SIGCHLD;
        let (top, none) = (self.top.load(Ordering::Relaxed), ptr::null_mut::<c_void>());
        self.in_use.store(1, Ordering::Relaxed);
        // SAFETY: the stack and the flag that the kernel will clear are never freed.
        let pid =
            unsafe { libc::clone(main, top, flags, argument, none, none, self.in_use.as_ptr()) };
        if pid == -1 {
            self.in_use.store(0, Ordering::Relaxed);
            return Err(io::Error::last_os_error());
        }
        Ok(pid)
    }
}
