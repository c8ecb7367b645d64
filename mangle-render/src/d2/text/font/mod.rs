//! The font asset.

mod bitmap;
mod bmfont;
pub(super) mod face;
pub(super) mod faces;
mod grid;
mod record;
#[cfg(target_family = "wasm")]
pub(super) mod web_font;

use std::borrow::Cow;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use read_fonts::model::glyph::bitmap::BitmapSource;
use read_fonts::{FontRef, TableProvider};

pub(super) use self::bitmap::BitmapFont;
use crate::base::file_format::{Kind, WrongFormat, explain};

/// A font for [`Text::with_font`](crate::Text::with_font): TrueType, OpenType, the first font of a
/// collection (`.ttc`), an AngelCode BMFont (`.fnt`), or a grid of letters in an image (`.grid`).
///
/// A text is invisible while its font loads. If loading fails, the text is drawn in magenta with
/// the built-in font, DejaVu Sans. The built-in font is also the last fallback for characters that a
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
pub struct Font(Data);

enum Data {
    OpenType(harfrust::Font),
    Bitmap(BitmapFont),
}

/// The file of the built-in font.
pub(super) fn built_in_bytes() -> Cow<'static, [u8]> {
    cfg_select! {
        target_family = "wasm" => web_font::bytes(),
        _ => dejavu::sans::regular().into(),
    }
}

impl Font {
    /// The file of a TrueType or OpenType font, to share with another library. `None` for a bitmap
    /// font.
    pub fn open_type_bytes(&self) -> Option<&[u8]> {
        let Data::OpenType(font) = &self.0 else { return None };
        if let harfrust::font::Source::Blob(bytes) = font.source() { Some(bytes) } else { None }
    }

    fn built_in() -> Self {
        let font = match built_in_bytes() {
            Cow::Borrowed(bytes) => harfrust::Font::new(bytes, 0),
            Cow::Owned(bytes) => harfrust::Font::new(bytes, 0),
        };
        Self(Data::OpenType(font.expect("the built-in font is valid")))
    }
}

#[derive(Debug, thiserror::Error)]
enum FontError {
    #[error(transparent)]
    WrongFormat(WrongFormat),
    #[error("it is not a TrueType or an OpenType font, a BMFont or a grid font")]
    UnknownFormat,
    #[error("it is a binary BMFont: export it as text or XML")]
    BinaryBmFont,
    #[error("the font is damaged: its header can't be read")]
    Damaged,
    #[error("the font is damaged: the file is cut short")]
    Truncated,
    #[error("the font has no TrueType or CFF outlines")]
    NoOutlines,
    #[error("the font has only bitmaps, without colour; use a version with outlines, or a BMFont")]
    OnlyBitmaps,
    #[error("the font has no widths, or no map of Unicode characters")]
    NoWidthsOrCharacterMap,
}

impl AssetKind for Font {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        if let Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") = bytes.first_chunk() {
            return Ok(Self(Data::OpenType(load_open_type(bytes)?)));
        }
        // Tools write a font's name in the system's code page, and the name isn't used.
        let text = mangle_assets::decode_text(bytes);
        let font = match text {
            Ok(text) if grid::matches(&text) => grid::read(&text, loader)?,
            Ok(text) if bmfont::matches(&text) => bmfont::read(&text, loader)?,
            _ if bytes.starts_with(b"BMF") => return Err(FontError::BinaryBmFont.into()),
            text => match String::from_utf8_lossy(bytes) {
                lossy if bmfont::matches(&lossy) => bmfont::read(&lossy, loader)?,
                lossy if grid::matches(&lossy) => grid::read(&text?, loader)?,
                _ => {
                    let format = explain(bytes, loader.path(), Kind::Font);
                    return Err(format
                        .map_or(FontError::UnknownFormat, FontError::WrongFormat)
                        .into());
                }
            },
        };
        Ok(Self(Data::Bitmap(font)))
    }
}

fn load_open_type(bytes: &[u8]) -> Result<harfrust::Font, FontError> {
    let tables = FontRef::from_index(bytes, 0).map_err(|_| FontError::Damaged)?;
    // The parser treats a truncated table as absent, which would make the text invisible.
    let mut records = tables.table_directory().table_records().iter();
    if records.any(|it| u64::from(it.offset()) + u64::from(it.length()) > bytes.len() as u64) {
        return Err(FontError::Truncated);
    }
    let font = tables.head().ok().and_then(|_| harfrust::Font::new(bytes.to_vec(), 0));
    let font = font.ok_or(FontError::Damaged)?;
    if !matches!(font.bitmap_strikes().source(), Some(BitmapSource::Sbix | BitmapSource::Cbdt)) {
        let has_bitmaps = [b"EBDT", b"bdat"]
            .iter()
            .any(|&tag| tables.table_data(harfrust::Tag::new(tag)).is_some());
        if has_bitmaps
            && (1..font.num_glyphs())
                .all(|id| face::outline_bounds(&font, id, Default::default()).is_none())
        {
            return Err(FontError::OnlyBitmaps);
        }
        if font.outline_glyphs().is_empty() {
            return Err(FontError::NoOutlines);
        }
    }
    if tables.hmtx().is_err() || !font.charmap().has_unicode() {
        return Err(FontError::NoWidthsOrCharacterMap);
    }
    Ok(font)
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = match &self.0 {
            Data::OpenType(font) => font.num_glyphs() as usize,
            Data::Bitmap(font) => font.glyphs.len(),
        };
        write!(formatter, "Font({count} glyphs)")
    }
}
