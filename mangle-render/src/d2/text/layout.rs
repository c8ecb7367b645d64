//! From letters to lines. Lengths here are in ems.

use std::ops::Range;

use mangle_assets::Assets;
use mangle_core::prelude::*;

use super::Align;
use super::faces::{Choice, Faces};
use super::shaping::{Kind, Letter, spell};
use super::style::{AnyText, rewrite};

/// How many spaces apart the tab stops are.
const TAB_SPACES: f32 = 4.0;

/// Sets one text at a time. It keeps its buffers, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct Typesetter {
    pub(super) faces: Faces,
    pub(super) string: String,
    pub(super) letters: Vec<Letter>,
    lines: Vec<Line>,
}

/// A text whose string and font are at hand.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) face: usize,
    pub(super) has_broken_font: bool,
    /// No ink is further than this from any point of its box.
    pub(super) reach: f32,
}

struct Line {
    letters: Range<usize>,
    width: f32,
}

impl Typesetter {
    /// The cheap first step. It gives `None` if there is nothing to show.
    pub(super) fn draft(&mut self, text: &AnyText<'_>, assets: &Assets) -> Option<Draft> {
        /// More than a tab, or the widest glyphs of real fonts.
        const WIDEST_BYTE: f32 = 4.0;
        let is_finite = vec3(text.size, text.line_spacing, text.letter_spacing).is_finite();
        if !is_finite || text.size <= 0.0 {
            return None;
        }
        let (face, has_broken_font) = match self.faces.choose(text.font.as_ref(), assets) {
            Choice::Ready(face) => (face, false),
            Choice::Broken => (self.faces.built_in(), true),
            Choice::Loading => return None,
        };
        rewrite(&mut self.string, text.string);
        let across = WIDEST_BYTE + text.letter_spacing.abs() / text.size;
        let step = across.max(self.faces.get(face).pitch * text.line_spacing.abs());
        Some(Draft { face, has_broken_font, reach: step * (self.string.len() + 1) as f32 })
    }

    /// Places the letters of the last draft, and gives the size of their box.
    pub(super) fn set(&mut self, draft: Draft, text: &AnyText<'_>) -> Vec2 {
        /// So that a text still fits the width it was measured to have, despite rounding.
        const SLACK: f32 = 1.0 + 1e-5;
        spell(&self.string, &mut self.faces, draft.face, &mut self.letters);
        for letter in self.letters.iter_mut().filter(|letter| letter.kind != Kind::Mark) {
            letter.kerning += text.letter_spacing / text.size;
        }
        let wrap = text.wrap.filter(|wrap| !wrap.is_nan()).unwrap_or(f32::INFINITY);
        self.lines.clear();
        let mut start = Some(0);
        while let Some(first) = start {
            let (line, has_next) = fit_line(&self.letters, first, wrap / text.size * SLACK);
            start = has_next.then_some(line.letters.end);
            self.lines.push(line);
        }

        let face = self.faces.get(draft.face);
        let pitch = face.pitch * text.line_spacing.max(0.0);
        let width = self.lines.iter().map(|line| line.width).fold(0.0, f32::max);
        let share = match text.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for (number, line) in self.lines.iter().enumerate() {
            let origin = vec2((width - line.width) * share, -face.ascent - pitch * number as f32);
            let mut pen = 0.0;
            for letter in &mut self.letters[line.letters.clone()] {
                letter.position += origin + vec2(advance(&mut pen, letter), 0.0);
            }
        }
        vec2(width, face.height + pitch * (self.lines.len() - 1) as f32)
    }
}

/// Takes as many letters as fit, and says whether another line follows. Spaces where it wraps
/// belong to it, but take no room.
fn fit_line(letters: &[Letter], first: usize, wrap: f32) -> (Line, bool) {
    let line = |end, width| Line { letters: first..end, width };
    let (mut pen, mut inked) = (0.0_f32, 0.0_f32);
    // A word that is longer than the line is broken between letters.
    let (mut last_break, mut last_letter) = (None, None);
    let whole_width = |pen: f32, inked: f32| pen.min(wrap).max(inked);
    for (index, letter) in letters.iter().enumerate().skip(first) {
        if letter.kind == Kind::LineEnd {
            return (line(index + 1, whole_width(pen, inked)), true);
        }
        if letter.may_start_line && inked > 0.0 {
            last_break = Some(line(index, inked));
        }
        if letter.kind == Kind::Plain && index > first {
            last_letter = Some(line(index, inked));
        }
        advance(&mut pen, letter);
        if letter.kind.is_seen() {
            if pen > wrap
                && let Some(full) = last_break.take().or(last_letter.take())
            {
                return (full, true);
            }
            inked = pen;
        }
    }
    (line(letters.len(), whole_width(pen, inked)), false)
}

/// Moves the pen past a letter, and gives where that starts.
fn advance(pen: &mut f32, letter: &Letter) -> f32 {
    let start = if *pen == 0.0 { 0.0 } else { *pen + letter.kerning };
    let stop = letter.glyph.advance * TAB_SPACES;
    *pen = match letter.kind {
        // A tab is at least half a space wide.
        Kind::Tab if stop > 0.0 => ((start / stop + 0.5 / TAB_SPACES).floor() + 1.0) * stop,
        _ => start + letter.glyph.advance,
    };
    start
}
