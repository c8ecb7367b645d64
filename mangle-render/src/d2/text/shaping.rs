//! Turns characters into glyphs, with kerning and break opportunities. Lengths are in ems. This is
//! only character mapping, kerning and the stacking of accents: there are no ligatures, contextual
//! forms or right-to-left text.

use mangle_core::prelude::*;
use unicode_linebreak::{BreakClass, break_property, linebreaks};
use unicode_normalization::char::{canonical_combining_class, compose, is_combining_mark};

use super::faces::{Faces, Glyph};
use crate::base::{Anchor, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GlyphKind {
    Plain,
    /// A combining mark such as an accent, which stays with the glyph before it.
    Mark,
    Space,
    Tab,
    LineEnd,
}

impl GlyphKind {
    pub(super) fn is_visible(self) -> bool {
        matches!(self, Self::Plain | Self::Mark)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ShapedGlyph {
    pub(super) kind: GlyphKind,
    pub(super) glyph: Glyph,
    /// How far the pen moves before this glyph, except at the start of a line: the font's kerning,
    /// to which `Typesetter::layout` adds the letter spacing.
    pub(super) kerning: f32,
    /// Whether Unicode lets a line start here.
    pub(super) may_start_line: bool,
    /// `shape` sets this to an offset from the pen, which is zero except for a mark. Layout then
    /// makes it relative to the text's top left.
    pub(super) position: Vec2,
}

/// Replaces the contents of `glyphs` with the glyphs of `string`.
pub(super) fn shape(string: &str, faces: &mut Faces, face: usize, glyphs: &mut Vec<ShapedGlyph>) {
    glyphs.clear();
    let mut breaks = linebreaks(string).map(|(index, _)| index).peekable();
    let mut characters = string.char_indices().peekable();
    let (mut may_start_line, mut previous, mut stack) = (false, None, None);
    while let Some((index, mut character)) = characters.next() {
        while let Some(place) = breaks.next_if(|&place| place <= index) {
            may_start_line |= place == index;
        }
        // Prefer the font's precomposed "é" to an "e" with an accent stacked on it.
        while let Some(joined) = characters.peek().and_then(|&(_, next)| {
            let joined = if next.is_ascii() { None } else { compose(character, next) }?;
            faces.own_glyph(face, joined).map(|_| joined)
        }) {
            character = joined;
            characters.next();
        }
        if character == '\r' {
            characters.next_if(|&(_, next)| next == '\n');
        }
        let Some(mut kind) = kind_of(character) else { continue };
        let has_base = glyphs.last().is_some_and(|last| last.kind.is_visible());
        if kind == GlyphKind::Mark && !has_base {
            kind = GlyphKind::Plain;
        }
        let found = match kind {
            GlyphKind::LineEnd => Some(Glyph::default()),
            GlyphKind::Tab => faces.any_glyph(face, ' '),
            _ => faces.any_glyph(face, character),
        };
        let mut glyph = found.unwrap_or_else(|| match kind {
            // The ideographic space is the only space that the built-in font lacks.
            GlyphKind::Space => Glyph { face, advance: 1.0, ..Glyph::default() },
            _ => {
                kind = GlyphKind::Plain;
                faces.missing_glyph()
            }
        });
        let (mut kerning, mut position) = (0.0, Vec2::ZERO);
        if kind == GlyphKind::Mark {
            if let Some(place) = stack_mark(character, &glyph, &mut stack) {
                (position, glyph.advance) = (place, 0.0);
            }
        } else {
            let this = matches!(kind, GlyphKind::Plain | GlyphKind::Space).then_some(glyph);
            if let (Some(left), Some(right)) = (std::mem::replace(&mut previous, this), this) {
                kerning = faces.kerning(&left, &right);
            }
            stack = glyph.ink.map(|ink| ink.translated(vec2(-glyph.advance, 0.0)));
        }
        let may_start_line = std::mem::take(&mut may_start_line);
        glyphs.push(ShapedGlyph { kind, glyph, kerning, may_start_line, position });
    }
}

/// Returns `None` for an invisible control or format character.
fn kind_of(character: char) -> Option<GlyphKind> {
    match character {
        '!'..='~' => Some(GlyphKind::Plain),
        '\t' => Some(GlyphKind::Tab),
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(GlyphKind::LineEnd),
        // The soft hyphen, joiners, direction marks, variation selectors, the BOM, and tags.
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {
            None
        }
        '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
        '\u{e0000}'..='\u{e0fff}' => None,
        _ if character.is_control() => None,
        _ if break_property(character.into()) == BreakClass::NonBreakingGlue
            && character.is_whitespace() =>
        {
            Some(GlyphKind::Plain)
        }
        _ if character.is_whitespace() => Some(GlyphKind::Space),
        _ if is_combining_mark(character) => Some(GlyphKind::Mark),
        _ => Some(GlyphKind::Plain),
    }
}

/// Centres a mark above or below `stack`, the ink of the base glyph and earlier marks relative to
/// the pen, and grows `stack` to include the mark. Returns `None` for other classes of mark, which
/// stay where the font puts them.
fn stack_mark(mark: char, glyph: &Glyph, stack: &mut Option<Rect>) -> Option<Vec2> {
    const ABOVE: u8 = 230;
    const BELOW: u8 = 220;
    const GAP: f32 = 0.05;
    let (base, ink) = ((*stack)?, glyph.ink?);
    let rise = match canonical_combining_class(mark) {
        ABOVE => (base.max.y + GAP - ink.min.y).max(0.0),
        BELOW => (base.min.y - GAP - ink.max.y).min(0.0),
        _ => return None,
    };
    let place = vec2(base.point(Anchor::CENTER).x - ink.point(Anchor::CENTER).x, rise);
    *stack = Some(base.union(ink.translated(place)));
    Some(place)
}
