//! A font whose glyphs are regions of images. Lengths are in its pixels.

use mangle_assets::Loader;
use mangle_core::BoxError;
use mangle_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::Picture;
use crate::base::{Image, Rect};
use crate::d2::text::raster::resample::resample;
use crate::d2::text::raster::{Look, RasterParams};

/// The most pixels that a font's images may have together.
const MAX_PIXELS: u64 = 1 << 26;

#[derive(Default)]
pub(crate) struct BitmapFont {
    /// Pixels per em.
    pub(crate) size: f32,
    pub(super) line_height: f32,
    /// From the top of a line to the baseline.
    pub(super) base: f32,
    pub(super) pages: Vec<Image>,
    /// By character.
    pub(super) glyphs: FxHashMap<u32, BitmapGlyph>,
    pub(super) kerning: FxHashMap<(u32, u32), f32>,
    /// Whether some pixel is translucent.
    is_smooth: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BitmapGlyph {
    pub(super) page: usize,
    pub(super) corner: UVec2,
    pub(super) size: UVec2,
    /// From the pen at the top of the line to the glyph's top left, with y downwards.
    pub(super) offset: Vec2,
    pub(super) advance: f32,
    /// The one channel that holds the glyph, in a font that packs glyphs into channels.
    pub(super) channel: Option<usize>,
}

impl BitmapFont {
    /// Reads an image, and returns its index.
    pub(super) fn add_page(
        &mut self,
        file: &str,
        is_packed: bool,
        loader: &mut Loader,
    ) -> Result<usize, BoxError> {
        let bytes = loader.read(&file.replace('\\', "/"))?;
        let picture = Picture::decode(&bytes, Image::MAX_SIDE);
        let mut page = Image::from_picture(picture.map_err(|cause| format!("{file}: {cause}"))?);
        if self.pages.iter().chain([&page]).map(|it| it.pixels().len() as u64).sum::<u64>()
            > MAX_PIXELS
        {
            return Err(format!("the font's images have more than {MAX_PIXELS} pixels").into());
        }
        if !is_packed && page.pixels().iter().all(|pixel| pixel[3] == 255) {
            remove_background(&mut page);
        }
        let channels = if is_packed { 0..4 } else { 3..4 };
        let is_partial =
            |pixel: &[u8; 4]| pixel[channels.clone()].iter().any(|it| (1..255).contains(it));
        self.is_smooth |= page.pixels().iter().any(is_partial);
        self.pages.push(page);
        Ok(self.pages.len() - 1)
    }

    pub(crate) fn has(&self, character: char) -> bool {
        self.glyphs.contains_key(&character.into())
    }

    /// In ems, with the kerning towards the character on the right.
    pub(crate) fn advance(&self, character: char, right: Option<char>) -> f32 {
        let glyph = self.glyphs.get(&character.into());
        let space = || self.glyphs.get(&' '.into()).filter(|_| character.is_whitespace());
        let advance = glyph.or_else(space).map_or((self.size / 2.0).round(), |it| it.advance);
        let kerning = right.and_then(|right| self.kerning.get(&(character.into(), right.into())));
        (advance + kerning.unwrap_or(&0.0)) / self.size
    }

    pub(super) fn look(&self) -> Look {
        Look::Bitmap { size: self.size, is_hard: !self.is_smooth }
    }

    /// In ems from the pen on the baseline.
    pub(super) fn ink(&self, id: u32) -> Option<Rect> {
        let glyph = self.glyphs.get(&id).filter(|glyph| glyph.size.min_element() > 0)?;
        let size = glyph.size.as_vec2();
        let min = vec2(glyph.offset.x, self.base - glyph.offset.y - size.y);
        Some(Rect::new(min / self.size, (min + size) / self.size))
    }

    pub(super) fn rasterise(&self, id: u32, params: RasterParams, area: Rect) -> Option<Image> {
        let glyph = self.glyphs.get(&id)?;
        let pixel = |at: UVec2| {
            let pixel = self.pages[glyph.page].pixel(glyph.corner.x + at.x, glyph.corner.y + at.y);
            glyph.channel.map_or(pixel, |channel| [255, 255, 255, pixel[channel]])
        };
        Some(resample((glyph.size, &pixel), self.ink(id)?, params, area))
    }
}

/// The commonest colour becomes transparent. In a grey image the letters become white, with their
/// contrast as alpha.
fn remove_background(page: &mut Image) {
    let mut counts = FxHashMap::<[u8; 4], u32>::default();
    page.pixels().iter().for_each(|&pixel| *counts.entry(pixel).or_default() += 1);
    let Some((&background, _)) = counts.iter().max_by_key(|&(color, count)| (count, color)) else {
        return;
    };
    let is_grey = counts.keys().all(|[red, green, blue, _]| red == green && green == blue);
    let contrast = |pixel: &[u8; 4]| u32::from(pixel[0].abs_diff(background[0]));
    let greatest = counts.keys().map(contrast).max().unwrap_or(0).max(1);
    for pixel in page.pixels_mut() {
        if is_grey {
            *pixel = [255, 255, 255, (contrast(pixel) * 255 / greatest) as u8];
        } else if *pixel == background {
            *pixel = [0; 4];
        }
    }
}
