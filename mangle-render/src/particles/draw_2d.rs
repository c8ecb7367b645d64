//! Draws particles as quads, which share the sprites' draw call.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::emitter::Emitter2d;
use super::flight::Flight;
use super::group::{CellCache, Group, Motion, Segment, lanes_of};
use super::lanes::Vectors;
use super::wide::{ALL_LANES, LANES, Wide, four_lanes};
use crate::base::{Color, Region, with_best_vectors};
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
                let paint = |_, color| placeholder.with_color(color);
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
            let paint = |_, color| whole.with_color(color);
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
                // A cell outside the image has no colour.
                let find = || whole.with_color(u32::MAX).part(sheet.cell(cell));
                cache.get(cell, || find().map_or(whole, |(paint, _)| paint)).masked(color)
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
        let [min, max] = canvas.draw_list.visible();
        // Two short loops keep their values in registers, where one long loop would not.
        let (mut ready, mut count) = ([Looks::BLANK; 8], 0);
        flight.each(
            at.into(),
            #[inline(always)]
            |group| {
                let Looks { corners, colors, cells, are_visible } = &mut ready[count % 8];
                *colors = match shared_color {
                    Some(color) => [color; LANES],
                    None => group.packed_colors(blend),
                };
                if group.alive != ALL_LANES {
                    // A quad with no colour is skipped.
                    lanes_of(!group.alive).for_each(|lane| colors[lane] = 0);
                }
                *cells = group.cells();
                let Motion { position, velocity } = group.draft.now;
                let [right, up] = group.half_axes(velocity, &group.pose.axes);
                *corners = corner_lanes([(position + up, right), (position - up, right)]);
                let [left_x, left_y, right_x, right_y] = &corners[0];
                *are_visible = left_x.is_between(min.x, max.x)
                    & left_y.is_between(min.y, max.y)
                    & right_x.is_between(min.x, max.x)
                    & right_y.is_between(min.y, max.y);
                count += 1;
                if count == ready.len() {
                    push_all(canvas, &ready[..std::mem::take(&mut count)], at.depth, &mut paint);
                }
            },
        );
        push_all(canvas, &ready[..count], at.depth, &mut paint);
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
                let corners = corner_lanes(ends.map(|(motion, half_width)| {
                    let Vectors { x, y, z } = motion.velocity;
                    let across = Vectors { x: y, y: -x, z };
                    (motion.position, across * (half_width / across.lengths::<Vec2>()))
                }));
                let corners = [0, 4].map(|first| four_corners(&corners, first));
                for lane in lanes_of(alive) {
                    let color = (colors[lane] * Color::WHITE.with_alpha(opacity)).pack(self.blend);
                    // The image's column runs across the trail.
                    let [a, b, c, d] = corners.as_flattened()[lane].0;
                    canvas.push(Corners([c, a, d, b]), paint.with_color(color), at.depth);
                }
            });
        });
    }
}

/// What a group's quads are made from.
#[derive(Clone, Copy)]
struct Looks {
    corners: CornerLanes,
    colors: [u32; LANES],
    cells: [u32; LANES],
    /// Whether the top corners of all lanes are in view.
    are_visible: bool,
}

impl Looks {
    const BLANK: Self = Self {
        corners: [[Wide::ZERO; 4]; 2],
        colors: [0; LANES],
        cells: [0; LANES],
        are_visible: false,
    };
}

#[inline(always)]
fn push_all(
    canvas: &mut Canvas,
    groups: &[Looks],
    depth: f32,
    paint: &mut impl FnMut(u32, u32) -> Paint,
) {
    with_best_vectors(
        #[inline(always)]
        || {
            for (index, first) in (0..2 * groups.len()).map(|half| (half / 2, half % 2 * 4)) {
                let Looks { corners, colors, cells, are_visible } = &groups[index];
                let [a, b, c, d] = four_corners(corners, first);
                let mut quad = |corners, lane: usize| Quad {
                    corners,
                    paint: paint(cells[lane], colors[lane]),
                };
                let quads =
                    [quad(a, first), quad(b, first + 1), quad(c, first + 2), quad(d, first + 3)];
                canvas.draw_list.push_four(quads, depth, *are_visible);
            }
        },
    );
}

/// The coordinates of a group's top corners and of its bottom corners, as in [`Corners`].
type CornerLanes = [[Wide; 4]; 2];

/// Takes the middles of the top and of the bottom edges, each with the vector from that middle to
/// the right corner.
#[inline(always)]
fn corner_lanes([top, bottom]: [(Vectors, Vectors); 2]) -> CornerLanes {
    #[inline(always)]
    fn edge((Vectors { x, y, .. }, right): (Vectors, Vectors)) -> [Wide; 4] {
        [x - right.x, y - right.y, x + right.x, y + right.y]
    }
    [edge(top), edge(bottom)]
}

/// The quads of four lanes, from `first` on.
#[inline(always)]
fn four_corners([tops, bottoms]: &CornerLanes, first: usize) -> [Corners; 4] {
    let (tops, bottoms) = (four_lanes(tops, first), four_lanes(bottoms, first));
    std::array::from_fn(|lane| bytemuck::cast([tops[lane].to_array(), bottoms[lane].to_array()]))
}
