//! From a glyph's curves to pixels.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use mangle_core::prelude::*;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::rasters::Cut;
use crate::{Filter, Image, Rect};

/// In ems. They come from the curves, because the bounds that a file states may be wrong.
pub(super) fn bounds(face: &Face<'_>, glyph: GlyphId) -> Option<Rect> {
    let found = face.outline_glyph(glyph, &mut Pen::new(None, Affine2::IDENTITY))?;
    let ems = |x: i16, y: i16| vec2(x.into(), y.into()) / f32::from(face.units_per_em());
    Some(Rect::new(ems(found.x_min, found.y_min), ems(found.x_max, found.y_max)))
}

/// White, with the glyph as its alpha. `area` is in whole pixels from the pen.
pub(super) fn rasterise(face: &Face<'_>, glyph: GlyphId, cut: Cut, area: Rect) -> Image {
    let Cut { size, shift, filter } = cut;
    let UVec2 { x: width, y: height } = area.size().as_uvec2();
    let scale = vec2(1.0, -1.0) * size / f32::from(face.units_per_em());
    let origin = vec2(shift - area.min.x, area.max.y);
    let mut cover = Rasterizer::new(width as usize, height as usize);
    let to_pixels = Affine2::from_scale_angle_translation(scale, 0.0, origin);
    face.outline_glyph(glyph, &mut Pen::new(Some(&mut cover), to_pixels));
    let mut pixels = vec![[255, 255, 255, 0]; (width * height) as usize];
    cover.for_each_pixel(|index, cover| {
        let cover = if filter == Filter::Nearest { cover.round() } else { cover };
        pixels[index][3] = (cover * 255.0 + 0.5) as u8;
    });
    Image::from_pixels(width, height, pixels).expect("it has a pixel for each place")
}

struct Pen<'a> {
    cover: Option<&'a mut Rasterizer>,
    to_pixels: Affine2,
    start: Point,
    last: Point,
}

impl<'a> Pen<'a> {
    fn new(cover: Option<&'a mut Rasterizer>, to_pixels: Affine2) -> Self {
        Self { cover, to_pixels, start: Point::default(), last: Point::default() }
    }

    fn point(&self, x: f32, y: f32) -> Point {
        let Vec2 { x, y } = self.to_pixels.transform_point2(vec2(x, y));
        point(x, y)
    }

    fn stroke(&mut self, end: Point, draw: impl FnOnce(&mut Rasterizer, Point)) {
        let from = std::mem::replace(&mut self.last, end);
        if let Some(cover) = &mut self.cover {
            draw(cover, from);
        }
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.point(x, y);
        self.last = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = self.point(x, y);
        self.stroke(end, |cover, from| cover.draw_line(from, end));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (bend, end) = (self.point(x1, y1), self.point(x, y));
        self.stroke(end, |cover, from| cover.draw_quad(from, bend, end));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, end) = (self.point(x1, y1), self.point(x2, y2), self.point(x, y));
        self.stroke(end, |cover, from| cover.draw_cubic(from, first, second, end));
    }

    fn close(&mut self) {
        let end = self.start;
        self.stroke(end, |cover, from| cover.draw_line(from, end));
    }
}
