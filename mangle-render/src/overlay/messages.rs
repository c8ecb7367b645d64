//! The lines that systems have printed to the overlay.

use std::fmt::{self, Display, Write};

/// More than a screen can show. The limit matters when a system prints for each of a million rows.
const MAX_BYTES: usize = 8192;
const MAX_MESSAGE_BYTES: usize = 2048;

/// Fixed steps have their own buffer. Otherwise their lines would vanish in frames with no step,
/// and repeat in frames with several.
#[derive(Default)]
pub(super) struct Messages {
    step: Buffer,
    frame: Buffer,
    is_in_step: bool,
}

#[derive(Default)]
struct Buffer {
    text: String,
    dropped: usize,
}

impl Messages {
    pub(super) fn add(&mut self, line: &dyn Display) {
        let buffer = if self.is_in_step { &mut self.step } else { &mut self.frame };
        if buffer.text.len() >= MAX_BYTES {
            buffer.dropped += 1;
            return;
        }
        let mut writer = LimitedWriter { text: &mut buffer.text, room: MAX_MESSAGE_BYTES };
        if write!(writer, "{line}").is_err() {
            buffer.text.push('…');
        }
        buffer.text.push('\n');
    }

    pub(super) fn begin_step(&mut self) {
        self.step.clear();
        self.is_in_step = true;
    }

    pub(super) fn end_steps(&mut self) {
        self.is_in_step = false;
    }

    pub(super) fn end_frame(&mut self) {
        self.frame.clear();
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        self.step.text.lines().chain(self.frame.text.lines())
    }

    /// The number of lines, including the lines dropped for lack of room.
    pub(super) fn count(&self) -> usize {
        self.lines().count() + self.step.dropped + self.frame.dropped
    }
}

impl Buffer {
    fn clear(&mut self) {
        self.text.clear();
        self.dropped = 0;
    }
}

/// A writer that fails once `room` bytes are written, which stops the formatting early.
struct LimitedWriter<'a> {
    text: &'a mut String,
    room: usize,
}

impl Write for LimitedWriter<'_> {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        let kept = &part[..part.floor_char_boundary(self.room)];
        self.text.push_str(kept);
        self.room -= kept.len();
        if kept.len() == part.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
