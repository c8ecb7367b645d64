//! The default logger, which prints on standard error what `RUST_LOG` asks for.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ::log::{Log, Metadata, Record};

fn builder() -> env_logger::Builder {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("warn"))
}

pub(super) fn install() {
    _ = builder().try_init();
}

pub(super) fn is_enabled(metadata: &Metadata) -> bool {
    builder().build().enabled(metadata)
}

/// Prints a record while no logger is installed.
pub(super) fn print(record: &Record) {
    // `is_test` prints with `eprint!`, which tests capture, and which panics on a closed pipe.
    let logger = builder().is_test(true).build();
    _ = catch_unwind(AssertUnwindSafe(|| logger.log(record)));
}
