//! What systems have printed.

use std::fmt::{self, Display, Write};

/// More than a screen shows. A system may print for each of a million rows.
const MOST_BYTES: usize = 8192;
const MOST_IN_ONE: usize = 2048;

/// Fixed steps have a page of their own, or their lines would flicker in frames with no step and
/// repeat in those with several.
#[derive(Default)]
pub(super) struct Notes {
    step: Page,
    frame: Page,
    is_in_step: bool,
}

#[derive(Default)]
struct Page {
    text: String,
    left_out: usize,
}

impl Notes {
    pub(super) fn add(&mut self, line: &dyn Display) {
        let page = if self.is_in_step { &mut self.step } else { &mut self.frame };
        if page.text.len() >= MOST_BYTES {
            page.left_out += 1;
            return;
        }
        if write!(Limited { text: &mut page.text, room: MOST_IN_ONE }, "{line}").is_err() {
            page.text.push('…');
        }
        page.text.push('\n');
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

    /// With those that were not kept.
    pub(super) fn count(&self) -> usize {
        self.lines().count() + self.step.left_out + self.frame.left_out
    }
}

impl Page {
    fn clear(&mut self) {
        self.text.clear();
        self.left_out = 0;
    }
}

/// Fails once it is full, which stops the formatting.
struct Limited<'a> {
    text: &'a mut String,
    room: usize,
}

impl Write for Limited<'_> {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        let kept = &part[..part.floor_char_boundary(self.room)];
        self.text.push_str(kept);
        self.room -= kept.len();
        if kept.len() == part.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
