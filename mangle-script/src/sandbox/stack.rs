//! Keeps a script from overflowing the stack.

/// rhai recurses through expressions and values, with large frames unless it is optimised.
const STACK: usize = if cfg!(debug_assertions) { 64 << 20 } else { 6 << 20 };
/// More than rhai needs between two operations.
const MARGIN: usize = 512 << 10;

/// Moves to a larger stack if need be. That costs a few system calls, so loops go inside.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK, 2 * STACK, work)
}

#[derive(Default)]
pub(super) struct StackGuard {
    #[cfg(target_family = "wasm")]
    browser: browser::CallStack,
}

impl StackGuard {
    pub(super) fn begin_chain(&self) {
        #[cfg(target_family = "wasm")]
        self.browser.reset(stacker::remaining_stack().unwrap_or(0));
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        let Some(left) = stacker::remaining_stack() else { return false };
        #[cfg(target_family = "wasm")]
        if self.browser.is_nearly_full(left) {
            return true;
        }
        left < MARGIN
    }
}

/// Besides Rust's stack, a call uses the browser's own, which has about 1 MB and can't be measured.
/// So each time that Rust's stack has grown by a step, the browser is asked for room.
#[cfg(target_family = "wasm")]
mod browser {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use wasm_bindgen::prelude::*;

    /// Most hooks stay within the first step, and so never ask.
    const FIRST_STEP: usize = 32 << 10;
    const STEP: usize = 8 << 10;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = mangle, js_name = hasStackRoom)]
        fn has_stack_room() -> bool;
    }

    /// Holds how much of Rust's stack is left where the next question is due.
    #[derive(Default)]
    pub(super) struct CallStack(AtomicUsize);

    impl CallStack {
        pub(super) fn reset(&self, left: usize) {
            self.0.store(left.saturating_sub(FIRST_STEP), Relaxed);
        }

        pub(super) fn is_nearly_full(&self, left: usize) -> bool {
            if left >= self.0.load(Relaxed) {
                return false;
            }
            let has_room = has_stack_room();
            if has_room {
                self.0.store(left.saturating_sub(STEP), Relaxed);
            }
            !has_room
        }
    }
}
