//! The process's own arguments and streams.

use std::io::{self, Write};

pub(super) fn was_asked_for() -> bool {
    let flags = std::env::args_os().skip(1).take_while(|argument| argument != "--");
    flags.into_iter().any(|flag| flag == "--console")
}

/// Standard output, for the console alone: from now on `println!` goes to standard error.
#[cfg(unix)]
pub(super) fn take_output() -> io::Result<impl Write + Send + 'static> {
    use std::os::fd::AsFd;

    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(output))
}

#[cfg(not(unix))]
pub(super) fn take_output() -> io::Result<impl Write + Send + 'static> {
    Ok(io::stdout())
}
