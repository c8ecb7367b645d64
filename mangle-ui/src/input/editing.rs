//! The caret and the selection of a text field, and the edits to its string.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::tree::Id;

/// Typing and pasting make no string longer than this.
pub(super) const MAX_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Type(char),
    /// Erases the selection, or with none as far as `reach`.
    Erase {
        forwards: bool,
        reach: Reach,
    },
    Move {
        forwards: bool,
        reach: Reach,
        selects: bool,
    },
    MoveTo {
        caret: usize,
        selects: bool,
    },
    SelectAll,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Selection,
    /// A letter with its accents, or one emoji.
    Letter,
    Word,
    Line,
}

/// The game may change the string at any time, so the indices are checked at each use.
#[derive(Default)]
pub(crate) struct Editing {
    pub(crate) control: Option<Id>,
    caret: usize,
    /// The other end of the selection.
    anchor: usize,
    /// How far the string is scrolled to the left.
    pub(crate) shift: f32,
}

impl Editing {
    /// Starts on another field, with the caret at the end.
    pub(crate) fn switch_to(&mut self, control: Id) {
        if self.control != Some(control) {
            *self =
                Self { control: Some(control), caret: usize::MAX, anchor: usize::MAX, shift: 0.0 };
        }
    }

    pub(crate) fn caret(&self, string: &str) -> usize {
        string.floor_char_boundary(self.caret)
    }

    pub(crate) fn selection(&self, string: &str) -> Range<usize> {
        let (caret, anchor) = (self.caret(string), string.floor_char_boundary(self.anchor));
        caret.min(anchor)..caret.max(anchor)
    }

    /// Returns whether the string has changed.
    pub(crate) fn apply(&mut self, edit: Edit, string: &mut String) -> bool {
        let (selected, caret) = (self.selection(string), self.caret(string));
        match edit {
            Edit::Type(character) => {
                let fits = string.len() - selected.len() + character.len_utf8() <= MAX_BYTES;
                let breaks_line =
                    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
                fits && !breaks_line
                    && self.replace(selected, character.encode_utf8(&mut [0; 4]), string)
            }
            Edit::Erase { .. } if !selected.is_empty() => self.replace(selected, "", string),
            Edit::Erase { forwards, reach } => {
                let other = step(string, caret, forwards, reach);
                self.replace(caret.min(other)..caret.max(other), "", string)
            }
            Edit::Move { forwards, reach: Reach::Letter, selects: false }
                if !selected.is_empty() =>
            {
                self.move_to(if forwards { selected.end } else { selected.start }, false)
            }
            Edit::Move { forwards, reach, selects } => {
                self.anchor = string.floor_char_boundary(self.anchor);
                self.move_to(step(string, caret, forwards, reach), selects)
            }
            Edit::MoveTo { caret, selects } => self.move_to(caret, selects),
            Edit::SelectAll => self.move_to(0, false) | self.move_to(string.len(), true),
        }
    }

    fn replace(&mut self, range: Range<usize>, new: &str, string: &mut String) -> bool {
        self.move_to(range.start + new.len(), false);
        let is_change = string[range.clone()] != *new;
        string.replace_range(range, new);
        is_change
    }

    fn move_to(&mut self, caret: usize, selects: bool) -> bool {
        (self.caret, self.anchor) = (caret, if selects { self.anchor } else { caret });
        false
    }
}

/// The next place for the caret, from `caret`.
fn step(string: &str, caret: usize, forwards: bool, reach: Reach) -> usize {
    let (before, after) = string.split_at(caret);
    let next = match (reach, forwards) {
        (Reach::Selection, _) => Some(caret),
        (Reach::Letter, true) => after.graphemes(true).next().map(|it| caret + it.len()),
        (Reach::Letter, false) => before.graphemes(true).next_back().map(|it| caret - it.len()),
        (Reach::Word, true) => {
            Some(string.len() - after.trim_start().trim_start_matches(is_in_word).len())
        }
        (Reach::Word, false) => Some(before.trim_end().trim_end_matches(is_in_word).len()),
        (Reach::Line, _) => None,
    };
    next.unwrap_or(if forwards { string.len() } else { 0 })
}

fn is_in_word(character: char) -> bool {
    !character.is_whitespace()
}
