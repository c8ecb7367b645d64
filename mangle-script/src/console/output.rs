//! Lines for a writer, which a thread waits on so that frames don't.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How long the end of the game waits for a writer that takes nothing.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Output {
    lines: Option<Sender<String>>,
    backlog: Arc<AtomicUsize>,
    thread: JoinHandle<io::Result<()>>,
}

impl Output {
    pub(super) fn start(writer: impl Write + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::channel();
        let backlog = Arc::new(AtomicUsize::new(0));
        let shared = Arc::clone(&backlog);
        let builder = thread::Builder::new().name("console output".into());
        let thread = builder.spawn(move || write(writer, &lines, &shared))?;
        Ok(Self { lines: Some(sender), backlog, thread })
    }

    pub(super) fn send(&self, mut line: String) {
        line.push('\n');
        self.backlog.fetch_add(line.len(), Relaxed);
        self.lines.as_ref().map(|lines| lines.send(line));
    }

    /// How many bytes have yet to be written.
    pub(super) fn backlog(&self) -> usize {
        self.backlog.load(Relaxed)
    }

    /// Has the writer dropped once it has taken what was sent.
    pub(super) fn close(&mut self) {
        self.lines = None;
    }

    /// Whether the writer has failed, or was closed and has taken everything.
    pub(super) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }
}

/// The process may be about to end, and the thread with it.
impl Drop for Output {
    fn drop(&mut self) {
        self.close();
        let (mut backlog, mut since) = (self.backlog(), Instant::now());
        while !self.is_finished() && since.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(1));
            if self.backlog() != backlog {
                (backlog, since) = (self.backlog(), Instant::now());
            }
        }
    }
}

fn write(mut to: impl Write, lines: &Receiver<String>, backlog: &AtomicUsize) -> io::Result<()> {
    for line in lines {
        // In pieces, so that a slow reader is seen to make progress.
        for piece in line.as_bytes().chunks(4096) {
            to.write_all(piece)?;
            backlog.fetch_sub(piece.len(), Relaxed);
        }
        to.flush()?;
    }
    Ok(())
}
