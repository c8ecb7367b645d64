//! Gives the game to the browser's loop, and shows failures on the page.
//!
//! A page must return to the browser between frames, but the game's `main` lends its registry to a
//! call that lasts for the whole game. So that call moves the registry to the heap and leaves
//! `main` by a JavaScript exception, which runs no Rust code on its way.
#![expect(unsafe_code, reason = "takes a value from a borrow that never ends")]

use std::mem::MaybeUninit;
use std::panic::PanicHookInfo;
use std::ptr;

use wasm_bindgen::prelude::*;

use super::page::{leave_main, run_frames, stop};
use crate::base::Error;

// With unwinding, the exception would drop the registry in `main` too.
#[cfg(not(panic = "abort"))]
compile_error!("a game for the browser must be built with `panic = \"abort\"`, the default there");

/// Why the browser calls the game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tick {
    Frame,
    /// The page is being closed or reloaded.
    Leave,
}

/// Moves `value` to the heap, gives it to `start`, and has the browser call the function that
/// `start` returns until that returns `false`. If the exception doesn't reach the page's loader,
/// `value` stays where it is and `start` is never called.
pub(crate) fn hand_over<T: 'static, F: FnMut(Tick) -> bool + 'static>(
    value: &mut T,
    start: impl FnOnce(&'static mut T) -> F + 'static,
) -> ! {
    // SAFETY: `value` is valid, and the copy is only bytes until `assume_init`.
    let copy = Box::new(unsafe { ptr::from_mut(value).cast::<MaybeUninit<T>>().read() });
    leave_main(Closure::once_into_js(move || {
        // SAFETY: the loader calls this only after the exception has ended `main` and every call in
        // it, without unwinding. So the borrow of `value` never ends, and nothing can use or drop
        // the original again.
        let mut tick = start(Box::leak(unsafe { copy.assume_init() }));
        let callback = move |is_leaving| tick(if is_leaving { Tick::Leave } else { Tick::Frame });
        run_frames(Closure::<dyn FnMut(bool) -> bool>::new(callback).into_js_value());
    }));
    std::process::abort()
}

/// Runs a game, and shows its error on the page, since what `main` prints goes nowhere.
pub(crate) fn report_failure(
    _title: &str,
    run: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    run().inspect_err(|error| stop(&format!("The game stopped: {error}")))
}

/// Runs when the page has loaded the program. The page then calls `main`.
#[wasm_bindgen(start)]
fn mangle_show_panics() {
    std::panic::set_hook(Box::new(|panic: &PanicHookInfo<'_>| stop(&format!("The game {panic}"))));
}
