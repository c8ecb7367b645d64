//! Collects what a test's own thread logs.

use std::cell::RefCell;

thread_local! {
    static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Collector;

impl log::Log for Collector {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        LOGGED.with_borrow_mut(|logged| logged.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

pub(crate) fn during(work: impl FnOnce()) -> Vec<String> {
    _ = log::set_logger(&Collector);
    log::set_max_level(log::LevelFilter::Warn);
    LOGGED.take();
    work();
    LOGGED.take()
}
