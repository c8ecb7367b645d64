//! The default logger in a browser, which writes to the console. The console has its own filter,
//! so `info` is written too.

use ::log::{Level, LevelFilter, Log, Metadata, Record};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = console)]
extern "C" {
    fn error(text: &str);
    fn warn(text: &str);
    fn info(text: &str);
}

struct Console;

impl Log for Console {
    fn enabled(&self, metadata: &Metadata) -> bool {
        is_enabled(metadata)
    }

    fn log(&self, record: &Record) {
        print(record);
    }

    fn flush(&self) {}
}

pub(super) fn install() {
    if ::log::set_logger(&Console).is_ok() {
        ::log::set_max_level(LevelFilter::Info);
    }
}

pub(super) fn is_enabled(metadata: &Metadata) -> bool {
    metadata.level() <= Level::Info
}

pub(super) fn print(record: &Record) {
    let text = record.args().to_string();
    match record.level() {
        Level::Error => error(&text),
        Level::Warn => warn(&text),
        _ => info(&text),
    }
}
