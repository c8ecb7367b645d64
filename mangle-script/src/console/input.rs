//! Lines from a reader, which a thread waits for so that frames don't.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{mem, thread};

use encoding_rs_io::DecodeReaderBytes;

use super::Console;
use super::failure::{Failure, Kind};

/// How many reads may wait for the game. After that the sender does.
const READ_AHEAD: usize = 4;

/// One that isn't blank.
pub(super) struct Line {
    pub(super) opens_with_brace: bool,
    pub(super) text: Result<String, Failure>,
}

pub(super) struct Input {
    batches: Receiver<Vec<Line>>,
    lines: VecDeque<Line>,
    has_ended: bool,
}

impl Input {
    pub(super) fn start(reader: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, batches) = mpsc::sync_channel(READ_AHEAD);
        thread::Builder::new().name("console input".into()).spawn(move || read(reader, &sender))?;
        Ok(Self { batches, lines: VecDeque::new(), has_ended: false })
    }

    /// Returns whether there is a line, or the end has come.
    pub(super) fn wait(&mut self, longest: Duration) -> bool {
        if self.lines.is_empty() {
            match self.batches.recv_timeout(longest) {
                Ok(batch) => self.lines = batch.into(),
                Err(error) => self.has_ended = error == RecvTimeoutError::Disconnected,
            }
        }
        self.has_ended || !self.lines.is_empty()
    }

    pub(super) fn next(&mut self) -> Option<Line> {
        self.wait(Duration::ZERO);
        self.lines.pop_front()
    }

    /// Whether the last line has been taken.
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }
}

/// A reader that fails has ended.
fn read(reader: impl Read, sender: &SyncSender<Vec<Line>>) -> Option<()> {
    let mut reader = BufReader::new(reader);
    // The decoder waits for three bytes, which a line that is typed may not have.
    let may_be_utf16 = matches!(reader.fill_buf(), Ok([0xFE | 0xFF, ..]));
    let mut reader: Box<dyn Read> =
        if may_be_utf16 { Box::new(DecodeReaderBytes::new(reader)) } else { Box::new(reader) };
    let (mut splitter, mut buffer) = (Splitter::default(), vec![0; 16 << 10]);
    loop {
        let batch = match reader.read(&mut buffer) {
            Ok(0) => return sender.send(splitter.feed(b"\n")).ok(),
            Ok(length) => splitter.feed(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) => return None,
        };
        if !batch.is_empty() {
            sender.send(batch).ok()?;
        }
    }
}

#[derive(Default)]
struct Splitter {
    begun: Vec<u8>,
    /// The line was too long, and has been refused already.
    is_skipping: bool,
}

impl Splitter {
    fn feed(&mut self, bytes: &[u8]) -> Vec<Line> {
        let mut lines = Vec::new();
        for &byte in bytes {
            if matches!(byte, b'\n' | b'\r') {
                self.is_skipping = false;
                lines.extend(decode(mem::take(&mut self.begun)));
            } else if self.begun.len() == Console::MAX_LINE {
                self.is_skipping = true;
                let limit = Console::MAX_LINE >> 20;
                let cause = format!("this line is longer than the limit of {limit} MiB");
                lines.push(refused(&mem::take(&mut self.begun), Failure::new(Kind::Limit, cause)));
            } else if !self.is_skipping {
                self.begun.push(byte);
            }
        }
        lines
    }
}

fn decode(bytes: Vec<u8>) -> Option<Line> {
    match str::from_utf8(&bytes).map(trimmed) {
        Ok("") => None,
        Ok(text) => Some(Line { opens_with_brace: text.starts_with('{'), text: Ok(text.into()) }),
        Err(error) => {
            let cause = format!("this line is not UTF-8, from byte {}", error.valid_up_to() + 1);
            Some(refused(&bytes, Failure::new(Kind::Syntax, cause)))
        }
    }
}

fn refused(bytes: &[u8], failure: Failure) -> Line {
    let opens_with_brace = trimmed(&String::from_utf8_lossy(bytes)).starts_with('{');
    Line { opens_with_brace, text: Err(failure) }
}

/// Files that were joined have a byte order mark each.
fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim()
}
