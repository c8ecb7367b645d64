//! Shows a game's failure on Windows, where a shipped game has no console.
#![expect(unsafe_code, reason = "calling the message box")]

use std::os::windows::io::AsRawHandle;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{io, ptr};

use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

use crate::base::Error;
use crate::platform::panic_message;

/// Whether the program has a standard error.
pub(crate) fn has_console() -> bool {
    !io::stderr().as_raw_handle().is_null()
}

/// Runs a game. If the program has no standard error, an error or a panic is shown in a dialog.
pub(crate) fn report_failure(
    title: &str,
    run: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    if has_console() {
        return run();
    }
    let result = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        show(title, &format!("The game panicked: {}", panic_message(&*panic)));
        resume_unwind(panic)
    });
    result.inspect_err(|error| show(title, &format!("The game stopped: {error}")))
}

fn show(title: &str, text: &str) {
    let [title, text] = [title, text].map(|it| it.encode_utf16().chain([0]).collect::<Vec<_>>());
    // SAFETY: both strings end with a zero, and the box needs no owner.
    unsafe {
        MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}
