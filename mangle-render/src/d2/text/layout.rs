//! Breaks shaped glyphs into lines, and positions them. Lengths are in ems.

use std::ops::Range;

use mangle_assets::Assets;
use mangle_core::prelude::*;

use super::Align;
use super::faces::Faces;
use super::shaping::{GlyphKind, ShapedGlyph, shape};
use super::style::{AnyText, rewrite};
use crate::canvas::image_cache::LoadState;

/// How many spaces apart the tab stops are.
const TAB_SPACES: f32 = 4.0;

/// Lays out one text at a time. The buffers are reused, so most frames allocate nothing.
#[derive(Default)]
pub(super) struct Typesetter {
    pub(super) faces: Faces,
    pub(super) string: String,
    pub(super) glyphs: Vec<ShapedGlyph>,
    lines: Vec<Line>,
}

/// A text whose string has been formatted and whose font has been resolved.
#[derive(Clone, Copy)]
pub(super) struct PreparedText {
    pub(super) face: usize,
    pub(super) has_broken_font: bool,
    /// An upper bound on the distance from any point of the text's box to any glyph, for early
    /// culling.
    pub(super) reach: f32,
}

struct Line {
    glyphs: Range<usize>,
    width: f32,
}

impl Typesetter {
    /// The cheap first step: formats the string and resolves the font. Returns `None` if the font
    /// is loading or the text's size or spacing is invalid.
    pub(super) fn prepare(&mut self, text: &AnyText<'_>, assets: &Assets) -> Option<PreparedText> {
        /// An upper bound on the width per byte: more than a tab, or the widest glyphs of real
        /// fonts.
        const MAX_BYTE_WIDTH: f32 = 4.0;
        let is_finite = vec3(text.size, text.line_spacing, text.letter_spacing).is_finite();
        if !is_finite || text.size <= 0.0 {
            return None;
        }
        let font = text.font.as_ref().map(|font| self.faces.resolve(font, assets));
        let (face, has_broken_font) = match font {
            Some(LoadState::Ready(face)) => (face, false),
            Some(LoadState::Broken) | None => (self.faces.built_in(), font.is_some()),
            Some(LoadState::Loading) => return None,
        };
        rewrite(&mut self.string, text.string);
        let across = MAX_BYTE_WIDTH + text.letter_spacing.abs() / text.size;
        let step = across.max(self.faces.get(face).line_advance * text.line_spacing.abs());
        Some(PreparedText { face, has_broken_font, reach: step * (self.string.len() + 1) as f32 })
    }

    /// Positions the glyphs of the text that was last prepared, and returns the size of its box.
    pub(super) fn layout(&mut self, prepared: PreparedText, text: &AnyText<'_>) -> Vec2 {
        /// Lets a text fit its own measured width, despite rounding.
        const TOLERANCE: f32 = 1.0 + 1e-5;
        shape(&self.string, &mut self.faces, prepared.face, &mut self.glyphs);
        for shaped in self.glyphs.iter_mut().filter(|shaped| shaped.kind != GlyphKind::Mark) {
            shaped.kerning += text.letter_spacing / text.size;
        }
        let wrap = text.wrap.filter(|wrap| !wrap.is_nan()).unwrap_or(f32::INFINITY);
        self.lines.clear();
        let mut start = Some(0);
        while let Some(first) = start {
            let (line, has_next) = fit_line(&self.glyphs, first, wrap / text.size * TOLERANCE);
            start = has_next.then_some(line.glyphs.end);
            self.lines.push(line);
        }

        let face = self.faces.get(prepared.face);
        let line_advance = face.line_advance * text.line_spacing.max(0.0);
        let width = self.lines.iter().map(|line| line.width).fold(0.0, f32::max);
        let share = match text.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for (number, line) in self.lines.iter().enumerate() {
            let origin =
                vec2((width - line.width) * share, -face.ascent - line_advance * number as f32);
            let mut pen = 0.0;
            for shaped in &mut self.glyphs[line.glyphs.clone()] {
                shaped.position += origin + vec2(advance(&mut pen, shaped), 0.0);
            }
        }
        vec2(width, face.height + line_advance * (self.lines.len() - 1) as f32)
    }
}

/// Returns the longest line that fits, and whether another line follows. Spaces at a wrap belong to
/// the line, but don't count towards its width.
fn fit_line(glyphs: &[ShapedGlyph], first: usize, wrap: f32) -> (Line, bool) {
    let line = |end, width| Line { glyphs: first..end, width };
    let (mut pen, mut ink_width) = (0.0_f32, 0.0_f32);
    // A word that is longer than the line is broken between glyphs.
    let (mut last_break, mut last_glyph) = (None, None);
    let whole_width = |pen: f32, ink_width: f32| pen.min(wrap).max(ink_width);
    for (index, shaped) in glyphs.iter().enumerate().skip(first) {
        if shaped.kind == GlyphKind::LineEnd {
            return (line(index + 1, whole_width(pen, ink_width)), true);
        }
        if shaped.may_start_line && ink_width > 0.0 {
            last_break = Some(line(index, ink_width));
        }
        if shaped.kind == GlyphKind::Plain && index > first {
            last_glyph = Some(line(index, ink_width));
        }
        advance(&mut pen, shaped);
        if shaped.kind.is_visible() {
            if pen > wrap
                && let Some(full) = last_break.take().or(last_glyph.take())
            {
                return (full, true);
            }
            ink_width = pen;
        }
    }
    (line(glyphs.len(), whole_width(pen, ink_width)), false)
}

/// Moves the pen past a glyph, and returns where the glyph starts.
fn advance(pen: &mut f32, shaped: &ShapedGlyph) -> f32 {
    let start = if *pen == 0.0 { 0.0 } else { *pen + shaped.kerning };
    let stop = shaped.glyph.advance * TAB_SPACES;
    *pen = match shaped.kind {
        // A tab is at least half a space wide.
        GlyphKind::Tab if stop > 0.0 => ((start / stop + 0.5 / TAB_SPACES).floor() + 1.0) * stop,
        _ => start + shaped.glyph.advance,
    };
    start
}
