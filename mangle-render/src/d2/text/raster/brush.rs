//! The colours of a `COLR` glyph's solid fills and gradients.

use mangle_core::prelude::*;
use read_fonts::model::glyph::color::{Brush, Color, Extend};
use read_fonts::types::Point;

use super::premultiply;

pub(super) struct Shader<'a> {
    brush: Brush<'a>,
    /// Offsets in order, with premultiplied colours.
    stops: Vec<(f32, Vec4)>,
    extend: Extend,
}

impl<'a> Shader<'a> {
    pub(super) fn new(brush: Brush<'a>, palette: &[Color]) -> Self {
        // An index outside the palette asks for the text's colour. Colour glyphs aren't tinted, so
        // that is white.
        let color = |index: u16, alpha: f32| {
            let entry = palette.get(usize::from(index));
            let pixel = entry.map_or([255; 4], |it| [it.red, it.green, it.blue, it.alpha]);
            premultiply(pixel) * alpha.clamp(0.0, 1.0)
        };
        let (stops, extend) = match brush {
            Brush::Solid { palette_index, alpha } => {
                (vec![(0.0, color(palette_index, alpha))], Extend::Pad)
            }
            Brush::LinearGradient { color_stops, extend, .. }
            | Brush::RadialGradient { color_stops, extend, .. }
            | Brush::SweepGradient { color_stops, extend, .. } => {
                let stops =
                    color_stops.iter().map(|it| (it.offset, color(it.palette_index, it.alpha)));
                (stops.collect(), extend)
            }
        };
        Self { brush, stops, extend }
    }

    /// The premultiplied colour at a point in font units.
    pub(super) fn at(&self, point: Vec2) -> Vec4 {
        let Some(offset) = self.offset(point) else { return Vec4::ZERO };
        let offset = match self.extend {
            Extend::Repeat => offset.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
            _ => offset,
        };
        match self.stops.split_at(self.stops.partition_point(|stop| stop.0 <= offset)) {
            ([.., from], [to, ..]) => from.1.lerp(to.1, (offset - from.0) / (to.0 - from.0)),
            ([.., only], []) | ([], [only, ..]) => only.1,
            ([], []) => Vec4::ZERO,
        }
    }

    /// How far along the gradient a point is, or `None` where the gradient paints nothing.
    fn offset(&self, point: Vec2) -> Option<f32> {
        let vector = |point: Point<f32>| vec2(point.x, point.y);
        match self.brush {
            Brush::Solid { .. } => Some(0.0),
            Brush::LinearGradient { p0, p1, .. } => {
                let along = vector(p1) - vector(p0);
                Some((point - vector(p0)).dot(along) / along.length_squared())
            }
            // The greatest offset whose circle passes through the point, and has a radius.
            Brush::RadialGradient { c0, r0, c1, r1, .. } => {
                let (along, from, growth) = (vector(c1) - vector(c0), point - vector(c0), r1 - r0);
                let a = along.length_squared() - growth * growth;
                let (b, c) = (from.dot(along) + r0 * growth, from.length_squared() - r0 * r0);
                let root = (b * b - a * c).sqrt();
                let roots = if a.abs() < 1e-6 {
                    [c / (2.0 * b); 2]
                } else {
                    [(b + root) / a, (b - root) / a]
                };
                roots.into_iter().filter(|it| r0 + it * growth >= 0.0).reduce(f32::max)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, .. } => {
                let clockwise = (-(point - vector(c0)).to_angle().to_degrees()).rem_euclid(360.0);
                Some((clockwise - start_angle) / (end_angle - start_angle))
            }
        }
    }
}
