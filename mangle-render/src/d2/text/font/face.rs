//! A font in one style, with its metrics and its glyphs' images. Lengths are in ems.

use std::sync::Arc;

use harfrust::unicode::{Decomposed, decompose};
use harfrust::{GlyphId, Tag};
use mangle_core::prelude::*;
use read_fonts::model::glyph::bitmap::Pixels;
use read_fonts::model::metrics::GlyphExtents;
use read_fonts::types::F48Dot16;
use rustc_hash::FxHashMap;

use super::{BitmapFont, Data, Font};
use crate::base::Picture;
use crate::base::{Image, Rect};
use crate::d2::text::raster::color::{paint, trace};
use crate::d2::text::raster::resample::resample;
use crate::d2::text::raster::{Flattener, Look, RasterParams, blank};

/// How much a synthetic bold grows on every side.
const EMBOLDEN: f32 = 0.02;
/// In degrees.
const SLANT: f32 = 12.0;
/// In pixels.
const MAX_STRIKE_SIDE: u32 = 2048;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct FaceStyle {
    pub(crate) bold: bool,
    pub(crate) italic: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LineMetrics {
    pub(crate) ascent: f32,
    pub(crate) descent: f32,
    /// The space between one line's descent and the next line's ascent.
    pub(crate) gap: f32,
}

pub(crate) struct Face {
    pub(super) font: Arc<Font>,
    /// The OpenType font, at the style's place on its axes. `None` for a bitmap font.
    pub(crate) instance: Option<harfrust::Font>,
    pub(crate) line: LineMetrics,
    /// The height of an underline's top, and its thickness.
    pub(crate) underline: (f32, f32),
    pub(crate) has_color: bool,
    /// How much outlines grow on every side, where the font has no bold of its own.
    pub(crate) embolden: f32,
    /// Maps the font's units to ems, with any synthetic slant.
    to_ems: Affine2,
    /// Shape plans, with whether each has ligatures.
    pub(crate) plans: Vec<(bool, harfrust::ShapePlan)>,
    inks: FxHashMap<u32, Option<(Rect, Look)>>,
}

impl Face {
    pub(super) fn new(font: Arc<Font>, style: FaceStyle) -> Self {
        let mut face = Self {
            font: font.clone(),
            instance: None,
            line: LineMetrics { ascent: 0.8, descent: 0.2, gap: 0.0 },
            underline: (-0.1, 0.05),
            has_color: false,
            embolden: 0.0,
            to_ems: Affine2::IDENTITY,
            plans: Vec::new(),
            inks: FxHashMap::default(),
        };
        match &font.0 {
            Data::OpenType(font) => face.set_open_type(font, style),
            Data::Bitmap(BitmapFont { size, line_height, base, .. }) => {
                face.line = LineMetrics {
                    ascent: base / size,
                    descent: (line_height - base) / size,
                    gap: 0.0,
                };
                face.underline = (-1.0 / size, (size / 16.0).round().max(1.0) / size);
            }
        }
        face
    }

    fn set_open_type(&mut self, font: &harfrust::Font, style: FaceStyle) {
        let axis = |tag| font.axes().get_by_tag(Tag::new(tag));
        let weight = axis(b"wght").filter(|it| style.bold && it.max_value() > it.default_value());
        let weight = weight.map(|it| (it.tag(), (it.default_value() + 300.0).max(700.0)));
        let slant =
            axis(b"ital").map(|it| (it.tag(), 1.0)).or(axis(b"slnt").map(|it| (it.tag(), -SLANT)));
        let slant = slant.filter(|_| style.italic);
        let instance = match (weight, slant) {
            (None, None) => font.clone(),
            _ => font.instance_builder().variations(weight.into_iter().chain(slant)).build(),
        };
        let unit = 1.0 / f32::from(font.units_per_em());
        let skew = if style.italic && slant.is_none() { SLANT.to_radians().tan() } else { 0.0 };
        self.embolden = if style.bold && weight.is_none() { EMBOLDEN } else { 0.0 };
        self.to_ems =
            Affine2::from_cols(Vec2::X * unit, vec2(skew, 1.0) * unit, Vec2::X * self.embolden);
        let ems = |length: F48Dot16| length.to_f32() * unit;
        if let Some(line) = font.metrics().h_line().filter(|line| ems(line.ascender) > 0.0) {
            let (descent, gap) = (ems(line.descender).abs(), ems(line.line_gap).max(0.0));
            self.line = LineMetrics { ascent: ems(line.ascender), descent, gap };
        }
        if let Some(line) = font.style_metrics().underline.filter(|it| ems(it.thickness) > 0.0) {
            self.underline = (ems(line.position).min(-0.05), ems(line.thickness));
        }
        self.has_color = !font.color_glyphs().is_empty() || !font.bitmap_strikes().is_empty();
        self.instance = Some(instance);
    }

    pub(crate) fn bitmap(&self) -> Option<&BitmapFont> {
        if let Data::Bitmap(font) = &self.font.0 { Some(font) } else { None }
    }

    /// Whether the font has the character, or the parts that the shaper can make it from.
    pub(crate) fn covers(&self, character: char) -> bool {
        fn has(font: &harfrust::Font, code: u32) -> bool {
            font.charmap().map_unicode(code).is_some()
                || match decompose(code) {
                    Some(Decomposed::Singleton(code)) => has(font, code),
                    Some(Decomposed::Pair(first, second)) => has(font, first) && has(font, second),
                    None => false,
                }
        }
        match &self.font.0 {
            // Every kind of space can be made from the plain one.
            Data::OpenType(font) => {
                has(font, character.into()) || (character.is_whitespace() && has(font, ' '.into()))
            }
            Data::Bitmap(font) => font.has(character) || character.is_whitespace(),
        }
    }

    /// A glyph's bounds and kind, or `None` if it is blank.
    pub(crate) fn ink(&mut self, id: u32) -> Option<(Rect, Look)> {
        if let Some(&ink) = self.inks.get(&id) {
            return ink;
        }
        let ink = self.find_ink(id);
        self.inks.insert(id, ink);
        ink
    }

    fn find_ink(&self, id: u32) -> Option<(Rect, Look)> {
        let Some(font) = &self.instance else {
            return self.bitmap().and_then(|font| Some((font.ink(id)?, font.look())));
        };
        let glyph = GlyphId::new(id);
        let strike = font.bitmap_strikes().select_bitmap(glyph, None).map(|it| it.extents());
        if let Some(extents) = strike.or_else(|| font.color_glyphs().get(glyph)?.extents().ok()) {
            let ink = in_ems(extents, font);
            return (ink.size().is_finite() && ink.size().min_element() > 0.0)
                .then_some((ink, Look::Color));
        }
        let ink = outline_bounds(font, id, self.to_ems)?;
        Some((Rect::new(ink.min - self.embolden, ink.max + self.embolden), Look::Outline))
    }

    /// `area` is in whole texels from the pen.
    pub(crate) fn rasterise(&self, id: u32, params: RasterParams, area: Rect) -> Image {
        let image = match &self.instance {
            Some(font) => self.rasterise_open_type(font, GlyphId::new(id), params, area),
            None => self.bitmap().and_then(|font| font.rasterise(id, params, area)),
        };
        image.unwrap_or_else(|| blank(area.size().as_uvec2()))
    }

    fn rasterise_open_type(
        &self,
        font: &harfrust::Font,
        glyph: GlyphId,
        params: RasterParams,
        area: Rect,
    ) -> Option<Image> {
        let (to_pixels, size) = (params.to_pixels(area), area.size().as_uvec2());
        if let Some(strike) = font.bitmap_strikes().select_bitmap(glyph, Some(params.size)) {
            let image = decode(strike.pixels())?;
            let pixel = |at: UVec2| image.pixel(at.x, at.y);
            return Some(resample(
                (image.size(), &pixel),
                in_ems(strike.extents(), font),
                params,
                area,
            ));
        }
        if let Some(layers) = font.color_glyphs().get(glyph) {
            let to_ems = Affine2::from_scale(Vec2::ONE / f32::from(font.units_per_em()));
            return Some(paint(font, &layers, to_pixels * to_ems, size));
        }
        let mut path = Flattener::new(to_pixels * self.to_ems);
        trace(font, glyph, &mut path)?;
        Some(path.image(size, (params.stroke + self.embolden) * params.size, params.filter))
    }
}

/// A glyph's bounds, computed from its curves because the bounds in a font file may be wrong.
pub(super) fn outline_bounds(font: &harfrust::Font, id: u32, to_ems: Affine2) -> Option<Rect> {
    /// The pixels per em at which curves are flattened.
    const SIZE: f32 = 256.0;
    let mut path = Flattener::new(Affine2::from_scale(Vec2::splat(SIZE)) * to_ems);
    trace(font, GlyphId::new(id), &mut path)?;
    path.bounds().map(|it| Rect::new(it.min / SIZE, it.max / SIZE))
}

fn in_ems(extents: GlyphExtents<f32>, font: &harfrust::Font) -> Rect {
    let em = f32::from(font.units_per_em());
    let min = vec2(extents.x_bearing, extents.y_bearing - extents.height);
    Rect::new(min / em, (min + vec2(extents.width, extents.height)) / em)
}

fn decode(pixels: Pixels<'_>) -> Option<Image> {
    match pixels {
        Pixels::Png(file) => Picture::decode(file, MAX_STRIKE_SIDE).ok().map(Image::from_picture),
        Pixels::Bgra(pixels) => Some(Image::from_fn(pixels.width(), pixels.height(), |x, y| {
            let color = Vec4::from(pixels.pixel(x, y).unwrap_or_default().map(f32::from));
            crate::d2::text::raster::straighten(color.zyxw() / 255.0)
        })),
        Pixels::Mask(mask) => Some(Image::from_fn(mask.width(), mask.height(), |x, y| {
            [255, 255, 255, mask.pixel(x, y).unwrap_or(0)]
        })),
    }
}
