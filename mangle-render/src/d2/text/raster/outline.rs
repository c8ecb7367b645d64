//! Rasterises a glyph's outline.

use ab_glyph_rasterizer::{Rasterizer, point};
use mangle_core::prelude::*;
use read_fonts::model::glyph::outline::PathSink;

use crate::base::{Filter, Image, Rect};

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
pub(crate) struct Flattener {
    edges: Vec<[Vec2; 2]>,
    to_pixels: Affine2,
    start: Vec2,
    last: Vec2,
}

impl Flattener {
    pub(crate) fn new(to_pixels: Affine2) -> Self {
        Self { edges: Vec::new(), to_pixels, start: Vec2::ZERO, last: Vec2::ZERO }
    }

    /// The bounds of the edges, if they enclose an area.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let edges = self.edges.iter().map(|&[from, to]| Rect::new(from.min(to), from.max(to)));
        edges
            .reduce(Rect::union)
            .filter(|it| it.size().is_finite() && it.size().min_element() > 0.0)
    }

    /// Calls `cover` with the coverage of each pixel of an image.
    pub(super) fn fill(&self, size: UVec2, cover: impl FnMut(u32, u32, f32)) {
        let mut inside = Rasterizer::new(size.x as usize, size.y as usize);
        // The rasteriser writes one pixel past an edge, and doesn't clip.
        let limit = (size.as_vec2() - vec2(1.0, 0.0)).max(Vec2::ZERO);
        for &[from, to] in self.edges.iter().filter(|[from, to]| (*to - *from).is_finite()) {
            let [low, high] = [Vec2::ZERO, limit].map(|side| (side - from) / (to - from));
            let mut cuts = [low.x, low.y, high.x, high.y];
            cuts.sort_unstable_by(f32::total_cmp);
            let cuts = cuts.into_iter().filter(|&cut| cut > 0.0 && cut < 1.0);
            let mut last = from.clamp(Vec2::ZERO, limit);
            for end in cuts.map(|cut| from.lerp(to, cut)).chain([to]) {
                let end = end.clamp(Vec2::ZERO, limit);
                inside.draw_line(point(last.x, last.y), point(end.x, end.y));
                last = end;
            }
        }
        inside.for_each_pixel_2d(cover);
    }

    /// Returns a white image with the coverage as alpha, grown by `radius` pixels.
    pub(crate) fn image(&self, size: UVec2, radius: f32, filter: Filter) -> Image {
        let mut pixels = vec![[255, 255, 255, 0]; size.element_product() as usize];
        let mut cover = |x: u32, y: u32, coverage: f32| {
            let coverage = if filter == Filter::Nearest { coverage.round() } else { coverage };
            let alpha = &mut pixels[(y * size.x + x) as usize][3];
            *alpha = (*alpha).max((coverage * 255.0 + 0.5) as u8);
        };
        if radius > 0.0 {
            self.edges.iter().for_each(|&edge| thicken(edge, radius, size, &mut cover));
        }
        self.fill(size, cover);
        Image::from_pixels(size.x, size.y, pixels).expect("it has a pixel for each place")
    }

    fn point(&self, x: f32, y: f32) -> Vec2 {
        self.to_pixels.transform_point2(vec2(x, y))
    }

    fn edge(&mut self, end: Vec2) {
        /// Far more than a real glyph has. It bounds the time that a damaged one takes.
        const MAX_EDGES: usize = 1 << 16;
        if self.edges.len() < MAX_EDGES {
            self.edges.push([std::mem::replace(&mut self.last, end), end]);
        }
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

impl PathSink for Flattener {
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
