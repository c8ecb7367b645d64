//! Logging for plugins that loses no warning or error. It needs the `log` feature.
//!
//! Messages go to the program's [`log`](https://docs.rs/log) logger. That crate discards what is
//! logged before a logger is installed, and the engine can't install one early, because a game that
//! then installed its own would panic. So while there is no logger, [`warn!`] and [`error!`] print
//! on standard error, unless `RUST_LOG` turns them off. In a browser they go to the console, and
//! the page shows each [`error!`] too.
//!
//! ```
//! use mangle_core::log;
//!
//! log::warn!("`{}` has no clip `{}`", "fox.glb", "Wakl");
//! ```

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "terminal.rs")]
mod default_logger;

use std::fmt::Arguments;

pub use ::log::{Level, debug, info};
use ::log::{LevelFilter, Metadata, Record, logger, max_level};

#[doc(inline)]
pub use crate::{__log_error as error, __log_warn as warn};

/// Installs a logger that prints warnings and errors, or what `RUST_LOG` asks for. Does nothing if
/// the program has a logger.
///
/// ```
/// mangle_core::log::install_default_logger();
/// mangle_core::log::info!("shown with RUST_LOG=info");
/// ```
pub fn install_default_logger() {
    default_logger::install();
}

/// Whether a message from the module `target` would be logged or printed.
///
/// ```
/// use mangle_core::log::{self, Level};
///
/// // Only an installed logger gets more than warnings and errors.
/// assert!(!log::is_enabled(Level::Debug, module_path!()));
/// ```
pub fn is_enabled(level: Level, target: &str) -> bool {
    let metadata = Metadata::builder().level(level).target(target).build();
    match has_logger() {
        true => level <= max_level() && logger().enabled(&metadata),
        false => level <= Level::Warn && default_logger::is_enabled(&metadata),
    }
}

/// Whether a logger is installed, which the `log` crate can't be asked. The level is `Off` until
/// one is. The other two checks find an installed logger whose level was set back to `Off`: `log`'s
/// built-in no-op logger is zero-sized and enables nothing.
fn has_logger() -> bool {
    max_level() != LevelFilter::Off
        || size_of_val(logger()) > 0
        || logger().enabled(&Metadata::builder().level(Level::Error).build())
}

#[doc(hidden)]
pub fn __write(level: Level, (module, file, line): (&str, &str, u32), message: Arguments) {
    let mut record = Record::builder();
    record.level(level).target(module).module_path(Some(module)).file(Some(file)).line(Some(line));
    let record = record.args(message).build();
    #[cfg(target_family = "wasm")]
    if level == Level::Error {
        crate::host::browser::notify(&message.to_string());
    }
    if !has_logger() {
        default_logger::print(&record);
    } else if level <= max_level() {
        logger().log(&record);
    }
}

/// Logs an error, or prints it if the program has no logger. It takes the arguments of `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __log_error {
    ($($message:tt)+) => {
        $crate::log::__write(
            $crate::log::Level::Error,
            (::core::module_path!(), ::core::file!(), ::core::line!()),
            ::core::format_args!($($message)+),
        )
    };
}

/// Logs a warning, or prints it if the program has no logger. It takes the arguments of `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __log_warn {
    ($($message:tt)+) => {
        $crate::log::__write(
            $crate::log::Level::Warn,
            (::core::module_path!(), ::core::file!(), ::core::line!()),
            ::core::format_args!($($message)+),
        )
    };
}
