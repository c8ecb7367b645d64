//! Rasterises a glyph's outline.

use ab_glyph_rasterizer::{Rasterizer, point};
use mangle_core::prelude::*;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::glyph_cache::RasterParams;
use crate::base::{Filter, Image, Rect};

/// A glyph's bounds in ems, computed from its curves because the bounds in a font file may be
/// wrong.
pub(super) fn bounds(face: &Face<'_>, glyph: GlyphId) -> Option<Rect> {
    let found = face.outline_glyph(glyph, &mut Flattener::new(Affine2::ZERO))?;
    let ems = |x: i16, y: i16| vec2(x.into(), y.into()) / f32::from(face.units_per_em());
    Some(Rect::new(ems(found.x_min, found.y_min), ems(found.x_max, found.y_max)))
}

/// Returns a white image with the glyph's coverage as alpha. `area` is in whole pixels from the
/// pen.
pub(super) fn rasterise(
    face: &Face<'_>,
    glyph: GlyphId,
    params: RasterParams,
    area: Rect,
) -> Image {
    let size = area.size().as_uvec2();
    let scale = vec2(1.0, -1.0) * params.size / f32::from(face.units_per_em());
    let origin = vec2(params.shift - area.min.x, area.max.y);
    let mut flattener = Flattener::new(Affine2::from_scale_angle_translation(scale, 0.0, origin));
    face.outline_glyph(glyph, &mut flattener);

    let mut pixels = vec![[255, 255, 255, 0]; size.element_product() as usize];
    let mut cover = |x: u32, y: u32, coverage: f32| {
        let coverage = if params.filter == Filter::Nearest { coverage.round() } else { coverage };
        let alpha = &mut pixels[(y * size.x + x) as usize][3];
        *alpha = (*alpha).max((coverage * 255.0 + 0.5) as u8);
    };
    let mut inside = Rasterizer::new(size.x as usize, size.y as usize);
    for &[from, to] in &flattener.edges {
        inside.draw_line(point(from.x, from.y), point(to.x, to.y));
        if params.stroke > 0.0 {
            thicken([from, to], params.stroke * params.size, size, &mut cover);
        }
    }
    inside.for_each_pixel_2d(cover);
    Image::from_pixels(size.x, size.y, pixels).expect("it has a pixel for each place")
}

/// Covers the pixels within `radius` of an edge.
fn thicken([from, to]: [Vec2; 2], radius: f32, size: UVec2, cover: &mut impl FnMut(u32, u32, f32)) {
    let (along, length) = (to - from).normalize_and_length();
    let first = (from.min(to) - radius).as_uvec2();
    let end = (from.max(to) + radius + 1.0).as_uvec2().min(size);
    for y in first.y..end.y {
        for x in first.x..end.x {
            let offset = vec2(x as f32 + 0.5, y as f32 + 0.5) - from;
            let distance = (offset - along * offset.dot(along).clamp(0.0, length)).length();
            cover(x, y, radius + 0.5 - distance);
        }
    }
}

/// Flattens curves into straight edges, in pixels.
struct Flattener {
    edges: Vec<[Vec2; 2]>,
    to_pixels: Affine2,
    start: Vec2,
    last: Vec2,
}

impl Flattener {
    fn new(to_pixels: Affine2) -> Self {
        Self { edges: Vec::new(), to_pixels, start: Vec2::ZERO, last: Vec2::ZERO }
    }

    fn point(&self, x: f32, y: f32) -> Vec2 {
        self.to_pixels.transform_point2(vec2(x, y))
    }

    fn edge(&mut self, end: Vec2) {
        self.edges.push([std::mem::replace(&mut self.last, end), end]);
    }

    /// Flattens a Bézier curve that starts at the last point and has these further control points.
    fn curve<const N: usize>(&mut self, controls: [Vec2; N]) {
        /// The number of segments is this factor times the square root of the curve's bend in
        /// pixels.
        const SEGMENT_FACTOR: f32 = 3.5;
        let (start, middle) = (self.last, self.last.midpoint(controls[N - 1]));
        let bend = controls[..N - 1].iter().map(|it| it.distance(middle)).fold(0.0, f32::max);
        let steps = ((bend.sqrt() * SEGMENT_FACTOR).ceil() as u32).clamp(1, 64);
        for step in 1..steps {
            let (amount, mut first, mut rest) = (step as f32 / steps as f32, start, controls);
            for count in (0..N).rev() {
                first = first.lerp(rest[0], amount);
                (0..count)
                    .for_each(|index| rest[index] = rest[index].lerp(rest[index + 1], amount));
            }
            self.edge(first);
        }
        self.edge(controls[N - 1]);
    }
}

impl OutlineBuilder for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.point(x, y);
        self.last = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.edge(self.point(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.curve([self.point(x1, y1), self.point(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve([self.point(x1, y1), self.point(x2, y2), self.point(x, y)]);
    }

    fn close(&mut self) {
        self.edge(self.start);
    }
}
