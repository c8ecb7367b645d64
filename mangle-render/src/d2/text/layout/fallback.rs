//! Chooses the font for each grapheme.

use harfrust::Script;
use harfrust::unicode::{compose, script};
use unicode_properties::{EmojiStatus, UnicodeEmoji};

use super::graphemes::is_invisible;
use super::{Job, Piece};
use crate::canvas::image_cache::LoadState;
use crate::d2::text::font::face::Face;

impl Job<'_> {
    /// The first face that has all of a grapheme, or `None` while a font that may have it loads.
    ///
    /// An emoji prefers a font with colour, and anything else a font without.
    pub(super) fn choose_face(&mut self, grapheme: &str, piece: &Piece) -> Option<usize> {
        let is_emoji = is_emoji(grapheme);
        let first = grapheme.chars().next()?;
        // A game that names a font for Arabic wants it, though the built-in font has Arabic too.
        let own = !piece.is_built_in
            || matches!(
                script(first.into()),
                Script::LATIN | Script::GREEK | Script::CYRILLIC | Script::COMMON
            );
        let own = own.then_some(piece.face);
        if let Some(face) = own.map(|face| &self.faces.all[face])
            && (face.has_color || !is_emoji)
            && covers(face, grapheme)
        {
            return own;
        }

        let fonts = self.text.fallbacks.iter().chain(self.fallbacks).map(Some);
        let mut best =
            own.and_then(|face| Some((rank(&self.faces.all[face], grapheme, is_emoji)?, face)));
        for font in fonts.chain([None]) {
            let face = match font.map(|font| self.faces.resolve(font, piece.style, self.assets)) {
                Some(LoadState::Ready(face)) => face,
                Some(LoadState::Broken) => continue,
                Some(LoadState::Loading) => return None,
                None => self.faces.built_in(piece.style),
            };
            match rank(&self.faces.all[face], grapheme, is_emoji) {
                Some(0) => return Some(face),
                Some(rank) if best.is_none_or(|(known, _)| rank < known) => {
                    best = Some((rank, face))
                }
                _ => {}
            }
        }
        #[cfg(target_family = "wasm")]
        if best.is_none_or(|(rank, _)| rank > 1 || !is_emoji) {
            self.faces.whole_font.request();
        }
        // The built-in font's `.notdef` is an empty box. In other fonts, it may be invisible.
        Some(best.map_or_else(|| self.faces.built_in(piece.style), |(_, face)| face))
    }
}

/// How well a face suits a grapheme: 0 is best, and `None` means that it lacks the first character.
fn rank(face: &Face, grapheme: &str, is_emoji: bool) -> Option<u8> {
    match covers(face, grapheme) {
        true => Some((face.has_color != is_emoji).into()),
        false => face.covers(grapheme.chars().next()?).then_some(2),
    }
}

fn covers(face: &Face, grapheme: &str) -> bool {
    grapheme.chars().all(|it| is_invisible(it) || face.covers(it))
        || composed(grapheme).all(|it| face.covers(it))
}

/// A grapheme's visible characters, with accents joined to their letter where Unicode has the pair.
pub(super) fn composed(grapheme: &str) -> impl Iterator<Item = char> {
    let mut characters = grapheme.chars().filter(|&it| !is_invisible(it)).peekable();
    std::iter::from_fn(move || {
        let mut character = characters.next()?;
        while let Some(joined) =
            characters.peek().and_then(|&next| compose(character.into(), next.into()))
        {
            character = char::from_u32(joined)?;
            characters.next();
        }
        Some(character)
    })
}

fn is_emoji(grapheme: &str) -> bool {
    const AS_TEXT: char = '\u{fe0e}';
    const AS_EMOJI: char = '\u{fe0f}';
    const KEYCAP: char = '\u{20e3}';
    let is_picture = |character: char| {
        matches!(character, AS_EMOJI | KEYCAP)
            || matches!(
                character.emoji_status(),
                EmojiStatus::EmojiPresentation
                    | EmojiStatus::EmojiPresentationAndModifierBase
                    | EmojiStatus::EmojiPresentationAndEmojiComponent
                    | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
            )
    };
    !grapheme.is_ascii() && !grapheme.contains(AS_TEXT) && grapheme.chars().any(is_picture)
}
