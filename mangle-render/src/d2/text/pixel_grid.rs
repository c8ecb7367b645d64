//! Turns positioned glyphs into quads that are snapped to the pixel grid.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::raster::{CachedGlyph, Glyph, GlyphCache, Look, RasterParams, Rasterise};
use crate::base::{Anchor, Filter, Rect, invert};
use crate::canvas::atlas::Atlas;
use crate::canvas::quad::{Corners, Paint};

/// Up to this many pixels per em, axis-aligned text is drawn at one texel per pixel.
const MAX_EXACT_SIZE: f32 = 128.0;
/// Up to this many pixels per em, glyphs are positioned to a quarter pixel, to keep the gaps even.
const MAX_SUBPIXEL_SIZE: f32 = 32.0;
/// In texels per em. Text outside this range is rasterised at the nearest limit and scaled.
const MIN_SIZE: f32 = 3.0;
const MAX_SIZE: f32 = 512.0;

/// The grid that a text's glyphs are placed on. A cell is the size of one glyph texel.
#[derive(Clone, Copy)]
pub(super) struct PixelGrid {
    /// The transform from cells, counted from the text's top left, to the layer.
    at: Placement2d,
    cells_per_em: f32,
    /// The number of horizontal subpixel positions per cell, or `None` if glyphs aren't snapped.
    steps: Option<f32>,
    params: RasterParams,
}

impl PixelGrid {
    /// `ems` maps ems from the text's top left to the layer, and `to_pixels` maps the layer to the
    /// framebuffer.
    pub(super) fn new(
        size: f32,
        filter: Filter,
        mut ems: Placement2d,
        to_pixels: Affine2,
    ) -> Option<Self> {
        let shown = to_pixels * ems.to_affine();
        let axes = [shown.matrix2.x_axis, shown.matrix2.y_axis].map(Vec2::abs);
        let [wide, high] = axes.map(Vec2::length);
        let pixels = wide.max(high);
        let is_axis_aligned = axes.iter().all(|axis| axis.min_element() < pixels * 1e-5);
        if is_axis_aligned {
            let to_whole_pixel = (shown.translation + 0.5).floor() - shown.translation;
            ems.position += invert(to_pixels)?.transform_vector2(to_whole_pixel);
        }

        let is_uniform = (wide - high).abs() < pixels * 1e-4;
        let (size, cells_per_em, steps) = if filter == Filter::Nearest {
            let size = round_to_bits(size.clamp(MIN_SIZE, MAX_SIZE), 6);
            (size, size, Some(1.0))
        } else if is_axis_aligned && is_uniform && (MIN_SIZE..=MAX_EXACT_SIZE).contains(&pixels) {
            // Rounding changes the glyphs' size by up to 1.6%, but not their positions.
            let size = round_to_bits(pixels, 5);
            (size, pixels, Some(if size <= MAX_SUBPIXEL_SIZE { 4.0 } else { 1.0 }))
        } else {
            // Four sizes per doubling, biased towards the higher resolution.
            let size = round_to_bits((pixels * 1.06).clamp(MIN_SIZE, MAX_SIZE), 2);
            (size, size, None)
        };
        let (x_axis, y_axis) = (ems.x_axis / cells_per_em, ems.y_axis / cells_per_em);
        // Glyphs are made at the size that they are shown at, so they need no mipmaps.
        let filter = if filter == Filter::Nearest { Filter::Nearest } else { Filter::Linear };
        let params = RasterParams { size, shift: 0.0, stroke: 0.0, filter };
        let at = Placement2d { x_axis, y_axis, ..ems };
        let is_finite = pixels.is_finite() && at.position.is_finite();
        is_finite.then_some(Self { at, cells_per_em, steps, params })
    }

    /// The grid for glyphs that are `scale` times the text's size.
    pub(super) fn scaled(mut self, scale: f32) -> Self {
        self.cells_per_em *= scale;
        self.params.size *= scale;
        self
    }

    /// How many ems a quad may extend past the glyph's ink, through its border and snapping.
    pub(super) fn margin(&self) -> f32 {
        2.0 / self.params.size
    }

    /// The quad of a glyph whose pen is at `position`, in ems from the text's top left.
    pub(super) fn glyph(
        &self,
        (glyph, position): (&Glyph, Vec2),
        (stroke, color): (f32, u32),
        rasterise: Rasterise<'_>,
        (cache, atlas): (&mut GlyphCache, &mut Atlas),
    ) -> Option<(Corners, Paint)> {
        let mut pen = position * self.cells_per_em;
        let mut wanted = RasterParams { stroke: round_to_bits(stroke, 3), ..self.params };
        let mut cells_per_texel = 1.0;
        if let Look::Bitmap { size, is_hard } = glyph.look {
            let filter = if is_hard { Filter::Nearest } else { wanted.filter };
            let stroke = if stroke > 0.0 { (stroke * size).round().max(1.0) / size } else { 0.0 };
            wanted = RasterParams { size, shift: 0.0, stroke, filter };
            cells_per_texel = self.cells_per_em / size;
            pen = (position * size).round() * cells_per_texel;
        } else if let Some(steps) = self.steps {
            pen = vec2((pen.x * steps).round() / steps, pen.y.round());
            wanted.shift = pen.x - pen.x.floor();
        }
        let CachedGlyph { slot, params, area, .. } = cache.get(rasterise, glyph, wanted, atlas)?;
        let scale = cells_per_texel * wanted.size / params.size;
        let corner = pen + (area.min - vec2(params.shift, 0.0)) * scale;
        Some((self.corners(corner, area.size() * scale), Paint::image(&slot, color, params.filter)))
    }

    /// The corners of an underline, on whole cells so that it is sharp and never vanishes.
    pub(super) fn underline(&self, area: Rect) -> Corners {
        let [min, max] = [area.min, area.max].map(|it| (it * self.cells_per_em).round());
        let height = (area.size().y * self.cells_per_em).round().max(1.0);
        self.corners(vec2(min.x, max.y - height), vec2(max.x - min.x, height))
    }

    fn corners(&self, bottom_left: Vec2, size: Vec2) -> Corners {
        let at = Placement2d { position: self.at.point(bottom_left), ..self.at };
        Corners::of_box(&at, size, Anchor::BOTTOM_LEFT)
    }
}

/// Rounds to `bits` bits of mantissa, which gives `2^bits` sizes per doubling.
fn round_to_bits(size: f32, bits: u32) -> f32 {
    let step = 1 << (f32::MANTISSA_DIGITS - 1 - bits);
    f32::from_bits(size.to_bits().saturating_add(step / 2) & !(step - 1))
}
