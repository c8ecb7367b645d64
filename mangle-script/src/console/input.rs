//! Reads the console's input lines on a thread, so that frames never block on the reader.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{mem, thread};

use super::Console;
use super::failure::{Failure, Kind};

/// How many batches of lines may be queued before the reading thread blocks.
const READ_AHEAD: usize = 4;

/// A trimmed line of input that isn't blank, or the error for a line that can't be read.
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

    /// Returns `true` if a line is ready or the input has ended, and `false` on timeout.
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

/// Sends a batch of lines for each read, until the reader ends or fails or the receiver is dropped.
fn read(mut reader: impl Read, sender: &SyncSender<Vec<Line>>) -> Option<()> {
    // This decoder obeys a byte order mark, and replaces malformed bytes with U+FFFD.
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut splitter, mut buffer) = (Splitter::default(), vec![0; 16 << 10]);
    loop {
        let length = match reader.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result.ok()?,
        };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length)?);
        _ = decoder.decode_to_string(&buffer[..length], &mut text, length == 0);
        if length == 0 {
            return sender.send(splitter.feed(&(text + "\n"))).ok();
        }
        let batch = splitter.feed(&text);
        if !batch.is_empty() {
            sender.send(batch).ok()?;
        }
    }
}

/// Splits text into lines, and never buffers more than [`Console::MAX_LINE`] bytes.
#[derive(Default)]
struct Splitter {
    current: String,
    /// Whether the current line has been reported as too long, so that its rest is dropped.
    is_skipping: bool,
}

impl Splitter {
    fn feed(&mut self, text: &str) -> Vec<Line> {
        let mut lines = Vec::new();
        for character in text.chars() {
            if matches!(character, '\n' | '\r') {
                self.is_skipping = false;
                let line = self.take_line();
                if !line.text.as_ref().is_ok_and(String::is_empty) {
                    lines.push(line);
                }
            } else if self.current.len() + character.len_utf8() > Console::MAX_LINE {
                self.is_skipping = true;
                let limit = Console::MAX_LINE >> 20;
                let cause = format!("this line is longer than the limit of {limit} MiB");
                lines
                    .push(Line { text: Err(Failure::new(Kind::Limit, cause)), ..self.take_line() });
            } else if !self.is_skipping {
                self.current.push(character);
            }
        }
        lines
    }

    fn take_line(&mut self) -> Line {
        let line = mem::take(&mut self.current);
        // Concatenated files each start with a byte order mark.
        let text = line.trim_start_matches('\u{FEFF}').trim();
        let opens_with_brace = text.starts_with('{');
        // Running the line would put the decoder's replacement into the game's strings.
        let text = match text.chars().position(|it| it == char::REPLACEMENT_CHARACTER) {
            None => Ok(text.to_owned()),
            Some(index) => {
                let cause = format!("this line is not UTF-8, from character {}", index + 1);
                Err(Failure::new(Kind::Syntax, cause))
            }
        };
        Line { opens_with_brace, text }
    }
}
