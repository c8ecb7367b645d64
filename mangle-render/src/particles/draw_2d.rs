//! Draws particles as quads, which share the sprites' draw call.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::emitter::Emitter2d;
use super::flight::Flight;
use super::group::{CellCache, Group, Segment, lanes_of};
use super::lanes::{Vectors, each_lane, transpose};
use crate::base::{Color, Filter, Region, with_best_vectors};
use crate::canvas::Canvas;
use crate::canvas::image_cache::LoadState;
use crate::canvas::quad::{Corners, Paint, Quad, ShaderFeatures};
use crate::d2::drawables::Draw;

/// The emitter only moves on as a field beside a transform.
impl Draw for Emitter2d {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| self.push_particles(canvas, at));
    }
}

impl Emitter2d {
    fn push_particles(&self, canvas: &mut Canvas, at: Placement2d) {
        if self.shown().runs().next().is_none() {
            return;
        }
        let (filter, solid) = (self.filter, canvas.images.solid_paint(0));
        let image = self.image.as_ref().map(|image| canvas.images.get(image, &canvas.assets));
        let slot = match image {
            Some(LoadState::Ready(slot)) => slot,
            Some(LoadState::Loading) => return,
            Some(LoadState::Broken) => {
                let placeholder = canvas.images.placeholder_paint();
                let paint = |_, color| placeholder.finish(color, Filter::Nearest);
                return self.draw_with(canvas, at, 1.0, Some(solid), paint);
            }
            None => {
                let paint = |_, color| Paint::shape(ShaderFeatures::ELLIPSE, color, 1.0, None);
                return self.draw_with(canvas, at, 1.0, Some(solid), paint);
            }
        };
        let whole = Paint::image(&slot, 0, filter);
        let Region { width, height, .. } = slot.region;
        let first =
            self.sheet.map_or(Region::new(0, 0, width, height), |it| it.cell(self.cells.start));
        // A trail has the image's cross-section, so a soft glow leaves a soft trail.
        let column = Region { x: first.x.saturating_add(first.width / 2), width: 1, ..first };
        let trail = whole.part(column).map(|(paint, _)| paint);
        let proportions = first.size().x / first.size().y;
        let Some(sheet) = self.sheet else {
            let paint = |_, color| whole.finish(color, filter);
            return self.draw_with(canvas, at, proportions, trail, paint);
        };
        let mut cache = CellCache::new();
        self.draw_with(
            canvas,
            at,
            proportions,
            trail,
            #[inline(always)]
            |cell, color| {
                // A cell outside the image masks its colour away.
                let (paint, mask) = cache.get(cell, || {
                    whole.part(sheet.cell(cell)).map_or((whole, 0), |(paint, _)| (paint, u32::MAX))
                });
                paint.finish(color & mask, filter)
            },
        );
    }
}

impl Emitter2d {
    /// `paint` is given a particle's cell and its packed colour.
    #[inline(always)]
    fn draw_with(
        &self,
        canvas: &mut Canvas,
        at: Placement2d,
        proportions: f32,
        trail: Option<Paint>,
        paint: impl FnMut(u32, u32) -> Paint,
    ) {
        let flight = Flight::new(self, proportions);
        if let Some(trail) = trail.filter(|_| self.trail.is_some()) {
            self.draw_trails(canvas, &flight, at, trail);
        }
        with_best_vectors(
            #[inline(always)]
            || self.draw_particles(canvas, &flight, at, paint),
        );
    }

    #[inline(always)]
    fn draw_particles(
        &self,
        canvas: &mut Canvas,
        flight: &Flight<'_, Vec2>,
        at: Placement2d,
        mut paint: impl FnMut(u32, u32) -> Paint,
    ) {
        let blend = self.blend;
        let shared_color = (!self.has_many_colors()).then(|| self.color.pack(blend));
        flight.each(
            at.into(),
            #[inline(always)]
            |group| {
                let mut colors = match shared_color {
                    Some(color) => [color; 4],
                    None => each_lane(group.draft.colors, |color| color.pack(blend)),
                };
                if group.alive != 0b1111 {
                    // A quad with no colour is skipped.
                    lanes_of(!group.alive).for_each(|lane| colors[lane] = 0);
                }
                let (motion, cells) = (group.draft.now, group.cells());
                let [right, up] = group.half_axes(motion.velocity, &group.pose.axes);
                let corners =
                    corners([(motion.position + up, right), (motion.position - up, right)]);
                let quads = each_lane(
                    [0, 1, 2, 3],
                    #[inline(always)]
                    |lane| Quad { corners: corners[lane], paint: paint(cells[lane], colors[lane]) },
                );
                canvas.draw_list.push_four(quads, at.depth);
            },
        );
    }

    #[inline(never)]
    fn draw_trails(
        &self,
        canvas: &mut Canvas,
        flight: &Flight<'_, Vec2>,
        at: Placement2d,
        paint: Paint,
    ) {
        flight.each(at.into(), |group: &Group<'_, Vec2>| {
            let colors = group.colors();
            group.each_segment(|Segment { ends, opacity, alive }| {
                // Neighbouring pieces get the same corners, and so meet without a gap.
                let corners = corners(ends.map(|(motion, half_width)| {
                    let Vectors { x, y, z } = motion.velocity;
                    let across = Vectors { x: y, y: -x, z };
                    (motion.position, across * (half_width / across.lengths::<Vec2>()))
                }));
                for lane in lanes_of(alive) {
                    let color = (colors[lane] * Color::WHITE.with_alpha(opacity)).pack(self.blend);
                    // The image's column runs across the trail.
                    let [a, b, c, d] = corners[lane].0;
                    canvas.push(Corners([c, a, d, b]), paint.finish(color, self.filter), at.depth);
                }
            });
        });
    }
}

/// Four quads, from the middle of their top and of their bottom edges, each with the vector from
/// that middle to the right corner.
#[inline(always)]
fn corners(edges: [(Vectors, Vectors); 2]) -> [Corners; 4] {
    let [tops, bottoms] = edges.map(|(Vectors { x, y, .. }, right)| {
        transpose([x - right.x, y - right.y, x + right.x, y + right.y])
    });
    std::array::from_fn(|lane| bytemuck::cast([tops[lane].to_array(), bottoms[lane].to_array()]))
}
