//! The font asset.

use std::borrow::Cow;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use ttf_parser::cmap::Subtable;
use ttf_parser::{Face, FaceParsingError, FaceTables, GlyphId, PlatformId};

use crate::base::file_format::{Kind, WrongFormat, explain};

/// A TrueType or OpenType font, for [`Text::with_font`](crate::Text::with_font). From a collection
/// (`.ttc`), the first font is used, and a variable font has its default style.
///
/// A text is invisible while its font loads. If loading fails, the text is drawn in magenta with
/// the built-in font, DejaVu Sans. The built-in font is also the fallback for characters that a
/// font lacks.
///
/// ```
/// use mangle_render::prelude::*;
///
/// const HEADING: Asset<Font> = Asset::new("fonts/heading.ttf");
///
/// let title = Text::new("Chapter One").with_font(HEADING);
/// assert_eq!(title.font, Some(HEADING));
/// ```
pub struct Font {
    bytes: Cow<'static, [u8]>,
}

impl Font {
    /// For the compiler's errors, whose markers line up only at a fixed width.
    #[cfg(debug_assertions)]
    pub(crate) fn monospace() -> Self {
        Self { bytes: dejavu::sans_mono::regular().into() }
    }

    pub(super) fn built_in() -> Self {
        cfg_select! {
            target_family = "wasm" => Self { bytes: super::web_font::bytes() },
            _ => Self { bytes: dejavu::sans::regular().into() },
        }
    }

    /// Parsing only locates the tables, so it is cheap enough to repeat for each new glyph.
    pub(super) fn tables(&self) -> Face<'_> {
        Face::parse(&self.bytes, 0).expect("it was parsed when it was loaded")
    }

    /// The glyph for a character, unless the font has none that can be drawn.
    pub(super) fn glyph(&self, character: char) -> Option<GlyphId> {
        let face = self.tables();
        let id = face.glyph_index(character).or_else(|| {
            let mut maps = face.tables().cmap.iter().flat_map(|cmap| cmap.subtables);
            maps.find_map(|map| look_up_in_old_map(&map, character))
        });
        let is_bitmap = |id| has_bitmaps(face.tables()) && face.glyph_bounding_box(id).is_none();
        id.filter(|&id| id.0 != 0 && (character.is_whitespace() || !is_bitmap(id)))
    }
}

/// Whether a character map is for symbols, or is Mac OS Roman.
fn is_old(map: &Subtable<'_>) -> bool {
    matches!((map.platform_id, map.encoding_id), (PlatformId::Windows | PlatformId::Macintosh, 0))
}

fn look_up_in_old_map(map: &Subtable<'_>, character: char) -> Option<GlyphId> {
    /// Where a symbol font keeps the glyphs that are typed as Latin-1.
    const SYMBOLS: u32 = 0xf000;
    let code = u32::from(character);
    match map.platform_id {
        _ if !is_old(map) => None,
        // Mac OS Roman agrees with Unicode only on ASCII.
        PlatformId::Macintosh => map.glyph_index(code).filter(|_| character.is_ascii()),
        _ => {
            map.glyph_index(code).or_else(|| map.glyph_index(SYMBOLS + code).filter(|_| code < 256))
        }
    }
}

fn has_bitmaps(tables: &FaceTables<'_>) -> bool {
    [tables.bdat, tables.ebdt, tables.cbdt].iter().any(Option::is_some) || tables.sbix.is_some()
}

#[derive(Debug, thiserror::Error)]
enum FontError {
    #[error(transparent)]
    WrongFormat(WrongFormat),
    #[error("it is not a TrueType or an OpenType font")]
    UnknownFormat,
    #[error("the font is damaged: {0}")]
    Damaged(FaceParsingError),
    #[error("the font is damaged: the file is cut short")]
    Truncated,
    #[error("the font has no TrueType or CFF outlines")]
    NoOutlines,
    #[error("the font has only bitmaps; use a version with outlines")]
    OnlyBitmaps,
    #[error("the font has no widths, or no map of Unicode characters")]
    NoWidthsOrCharacterMap,
}

impl AssetKind for Font {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        let face = Face::parse(bytes, 0).map_err(|error| match error {
            FaceParsingError::UnknownMagic => explain(bytes, loader.path(), Kind::Font)
                .map_or(FontError::UnknownFormat, FontError::WrongFormat),
            _ => FontError::Damaged(error),
        })?;
        // The parser treats a truncated table as absent, which would make the text invisible.
        let mut records = face.raw_face().table_records.into_iter();
        if records.any(|it| u64::from(it.offset) + u64::from(it.length) > bytes.len() as u64) {
            return Err(FontError::Truncated.into());
        }
        let tables = face.tables();
        if tables.glyf.is_none() && tables.cff.is_none() && tables.cff2.is_none() {
            return Err(FontError::NoOutlines.into());
        }
        let mut glyphs = (1..face.number_of_glyphs()).map(GlyphId);
        if has_bitmaps(tables) && glyphs.all(|id| face.glyph_bounding_box(id).is_none()) {
            return Err(FontError::OnlyBitmaps.into());
        }
        let mut maps = tables.cmap.iter().flat_map(|cmap| cmap.subtables);
        if tables.hmtx.is_none() || !maps.any(|map| map.is_unicode() || is_old(&map)) {
            return Err(FontError::NoWidthsOrCharacterMap.into());
        }
        Ok(Self { bytes: bytes.to_vec().into() })
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Font({} glyphs)", self.tables().number_of_glyphs())
    }
}
