//! Keeps Mangle's log, unless an app has installed its own logger first.

use std::cell::RefCell;

thread_local!(static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Keeps each test's lines apart, since a blocking load logs on the test's own thread.
struct ByThread;

impl log::Log for ByThread {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("mangle")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            LINES.with_borrow_mut(|lines| lines.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// Returns the result of `work`, and the warnings and errors that this thread logged meanwhile.
pub(crate) fn logged<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    _ = log::set_logger(&ByThread);
    log::set_max_level(log::LevelFilter::Warn);
    let mut earlier = LINES.take();
    let result = work();
    let lines = LINES.take();
    // Calls may be nested.
    earlier.extend_from_slice(&lines);
    LINES.set(earlier);
    (result, lines)
}
