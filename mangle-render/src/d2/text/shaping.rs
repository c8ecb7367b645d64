//! From characters to glyphs, before there are lines. Lengths here are in ems.

use mangle_core::prelude::*;
use unicode_linebreak::{BreakClass, break_property, linebreaks};
use unicode_normalization::char::{canonical_combining_class, compose, is_combining_mark};

use super::faces::{Faces, Glyph};
use crate::base::geometry::{Anchor, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// An accent or the like, which stays with the letter before it.
    Mark,
    Space,
    Tab,
    LineEnd,
}

impl Kind {
    pub(super) fn is_seen(self) -> bool {
        matches!(self, Self::Plain | Self::Mark)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Letter {
    pub(super) kind: Kind,
    pub(super) glyph: Glyph,
    /// How far the pen moves first, unless this starts a line.
    pub(super) kerning: f32,
    /// Whether Unicode lets a line start here.
    pub(super) may_start_line: bool,
    /// From the pen at first. Once it is in a line, from the top left of the text.
    pub(super) position: Vec2,
}

/// Replaces `letters` with those of a string.
pub(super) fn spell(string: &str, faces: &mut Faces, face: usize, letters: &mut Vec<Letter>) {
    letters.clear();
    let mut breaks = linebreaks(string).map(|(index, _)| index).peekable();
    let mut characters = string.char_indices().peekable();
    let (mut may_start_line, mut previous, mut stack) = (false, None, None);
    while let Some((index, mut character)) = characters.next() {
        while let Some(place) = breaks.next_if(|&place| place <= index) {
            may_start_line |= place == index;
        }
        // A font's own "é" is better than an "e" with an accent put over it.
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
        let has_letter = letters.last().is_some_and(|last| last.kind.is_seen());
        if kind == Kind::Mark && !has_letter {
            kind = Kind::Plain;
        }
        let found = match kind {
            Kind::LineEnd => Some(Glyph::default()),
            Kind::Tab => faces.any_glyph(face, ' '),
            _ => faces.any_glyph(face, character),
        };
        let mut glyph = found.unwrap_or_else(|| match kind {
            // The wide space of Chinese and Japanese, which is the one that the built-in font lacks.
            Kind::Space => Glyph { face, advance: 1.0, ..Glyph::default() },
            _ => {
                kind = Kind::Plain;
                faces.missing_glyph()
            }
        });
        let (mut kerning, mut position) = (0.0, Vec2::ZERO);
        if kind == Kind::Mark {
            if let Some(place) = stack_mark(character, &glyph, &mut stack) {
                (position, glyph.advance) = (place, 0.0);
            }
        } else {
            let this = matches!(kind, Kind::Plain | Kind::Space).then_some(glyph);
            if let (Some(left), Some(right)) = (std::mem::replace(&mut previous, this), this) {
                kerning = faces.kerning(&left, &right);
            }
            stack = glyph.ink.map(|ink| moved(ink, vec2(-glyph.advance, 0.0)));
        }
        let may_start_line = std::mem::take(&mut may_start_line);
        letters.push(Letter { kind, glyph, kerning, may_start_line, position });
    }
}

/// `None` for a character that is not meant to be seen.
fn kind_of(character: char) -> Option<Kind> {
    match character {
        '!'..='~' => Some(Kind::Plain),
        '\t' => Some(Kind::Tab),
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(Kind::LineEnd),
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
            Some(Kind::Plain)
        }
        _ if character.is_whitespace() => Some(Kind::Space),
        _ if is_combining_mark(character) => Some(Kind::Mark),
        _ => Some(Kind::Plain),
    }
}

/// Centres a mark over or under the ink so far, which is measured from the pen, and adds it to
/// that. Other kinds of mark stay where their font draws them.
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
    *stack = Some(base.union(moved(ink, place)));
    Some(place)
}

fn moved(rect: Rect, by: Vec2) -> Rect {
    Rect::new(rect.min + by, rect.max + by)
}
