//! Which row drew what, and where.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::cameras::invert;
use super::quad::{Corners, Quad};
use super::quad_list::DrawList;
use super::{Canvas, Layer};
use crate::base::geometry::Rect;
use crate::d2::drawables::Draw;

/// The box around what one field of a row drew in 2D, turned as its transform is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// The row that has the field, or owns the part that does. It may have been dropped since.
    pub row: AnyHandle,
    /// In order round the box.
    pub corners: [Vec2; 4],
    /// Whether the corners are on the screen, and not in the world.
    pub is_on_screen: bool,
}

/// Something in view that can be pointed at.
struct Target {
    quad: Quad,
    order: (f32, u64),
    footprint: usize,
}

#[derive(Default)]
struct Notes {
    footprints: Vec<Footprint>,
    targets: Vec<Target>,
}

#[derive(Default)]
pub(crate) struct Picking {
    pub(crate) is_on: bool,
    notes: Notes,
    /// The last frame's, for while this one is incomplete.
    previous: Notes,
    is_finished: bool,
    /// Takes one field's quads, and culls none.
    scratch: DrawList,
    /// What that field says of itself, while it is being drawn.
    claims: Option<Claims>,
}

#[derive(Default)]
struct Claims {
    labels: Vec<Corners>,
    whole: Option<Corners>,
}

impl Picking {
    pub(super) fn begin_frame(&mut self) {
        if std::mem::take(&mut self.is_finished) {
            std::mem::swap(&mut self.notes, &mut self.previous);
        }
        self.notes.footprints.clear();
        self.notes.targets.clear();
    }

    pub(super) fn finish(&mut self) {
        self.is_finished = true;
    }

    fn shown(&self) -> &Notes {
        if self.is_finished { &self.notes } else { &self.previous }
    }

    /// Whether a row's field is being drawn, and noted.
    #[inline]
    pub(crate) fn is_noting(&self) -> bool {
        self.claims.is_some()
    }

    /// Counts a box as covered, also between the quads in it and where they were left out.
    pub(crate) fn claim_label(&mut self, corners: Corners) {
        self.claims.iter_mut().for_each(|it| it.labels.push(corners));
    }

    /// Gives the footprint of a field whose quads depend on what is in view.
    pub(crate) fn claim_whole(&mut self, corners: Corners) {
        self.claims.iter_mut().for_each(|it| it.whole = Some(corners));
    }
}

impl Canvas {
    /// Starts or stops noting what each row draws in 2D, from the next frame on. It is off at first,
    /// and [`rows_at`](Self::rows_at) and [`footprints`](Self::footprints) then find nothing.
    ///
    /// ```
    /// use mangle_core::prelude::*;
    /// use mangle_render::prelude::*;
    ///
    /// #[derive(Mangle)] struct Coin(Transform2d, Circle);
    /// # #[derive(Schema)] #[mangle(types(Coin), plugins(RenderPlugin))] struct Game;
    /// # let mut registry = Registry::<Game>::default();
    /// let coin = registry.add(Coin(Transform2d::IDENTITY, Circle::new(20.0, Color::YELLOW)));
    /// registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    /// registry.process(0.0)?;
    /// let canvas = registry.extra_of::<Canvas>().unwrap();
    /// assert_eq!(canvas.rows_at(vec2(15.0, 0.0)), [AnyHandle::from(coin)]);
    /// assert_eq!(canvas.bounds(coin).unwrap().size(), vec2(40.0, 40.0));
    /// # Ok::<(), mangle_core::Error>(())
    /// ```
    pub fn set_pickable(&mut self, is_pickable: bool) {
        self.picking.is_on = is_pickable;
    }

    /// The rows that drew at a point of the screen in the last finished frame, topmost first.
    ///
    /// It passes through an image's clear pixels, a hollow shape and a map's empty cells. A text
    /// counts with its whole box. A shape reaches two units of the screen further, so that a thin
    /// line can be hit.
    pub fn rows_at(&self, point: Vec2) -> Vec<AnyHandle> {
        const REACH: f32 = 2.0;
        let Notes { footprints, targets } = self.picking.shown();
        let world = self.screen_to_world(point);
        let world_reach = REACH * self.view_at(point).to_screen.inverse().x_axis.length();
        let is_hit = |target: &&Target| {
            let Footprint { corners, is_on_screen, .. } = footprints[target.footprint];
            let (point, reach) = if is_on_screen { (point, REACH) } else { (world, world_reach) };
            Corners::of_ring(corners).surround(point, reach)
                && target.quad.covers(point, reach, &self.pictures.atlas)
        };
        let mut hits: Vec<_> = targets.iter().filter(is_hit).collect();
        hits.sort_by(|a, b| {
            let layer = |it: &Target| footprints[it.footprint].is_on_screen;
            let by_depth = (a.order.0 + 0.0).total_cmp(&(b.order.0 + 0.0));
            layer(a).cmp(&layer(b)).then(by_depth).then(a.order.1.cmp(&b.order.1))
        });
        let mut seen = rustc_hash::FxHashSet::default();
        let rows = hits.iter().rev().map(|hit| footprints[hit.footprint].row);
        rows.filter(|&row| seen.insert(row)).collect()
    }

    /// Where each field was drawn in the last finished frame, whether or not a camera saw it.
    pub fn footprints(&self) -> impl Iterator<Item = Footprint> {
        self.picking.shown().footprints.iter().copied()
    }

    /// The rectangle around all the [`footprints`](Self::footprints) that a row has in the world.
    pub fn bounds(&self, row: impl Into<AnyHandle>) -> Option<Rect> {
        let row = row.into();
        let own = self.footprints().filter(|it| it.row == row && !it.is_on_screen);
        own.flat_map(|it| it.corners).map(|corner| Rect::new(corner, corner)).reduce(Rect::union)
    }

    /// Draws a row's field as ever, and notes where.
    #[inline(never)]
    pub(super) fn draw_noted(&mut self, what: &dyn Draw, at: Placement2d, row: AnyHandle) {
        let layer = self.layer as usize;
        self.picking.claims = Some(Claims::default());
        std::mem::swap(&mut self.lists[layer], &mut self.picking.scratch);
        what.draw(self, at);
        let Self { lists, picking: Picking { notes, scratch, claims, .. }, .. } = self;
        let (list, Claims { labels, whole }) =
            (&mut lists[layer], claims.take().unwrap_or_default());
        std::mem::swap(list, scratch);

        let corners = match (whole, scratch.quads(), &labels[..]) {
            (Some(only), ..) | (None, &[Quad { corners: only, .. }], []) => Some(only),
            (None, quads, _) => around(quads.iter().map(|it| &it.corners).chain(&labels), at),
        };
        let footprint = notes.footprints.len();
        let is_on_screen = self.layer == Layer::Screen;
        notes.footprints.extend(corners.map(|it| Footprint {
            row,
            corners: it.ring(),
            is_on_screen,
        }));
        let mut note = |quad, order| {
            notes.targets.extend(corners.map(|_| Target { quad, order, footprint }));
        };
        for (quad, depth, tie) in scratch.entries() {
            let before = list.quads().len();
            list.push(quad, depth, tie);
            if list.quads().len() > before {
                note(quad, (depth, tie));
            }
        }
        for label in labels.into_iter().filter(|label| list.sees(label)) {
            note(Quad::solid(label), (at.depth, self.tie));
        }
        scratch.clear();
    }
}

/// The smallest box around some others that is turned as `at` is.
fn around<'a>(boxes: impl Iterator<Item = &'a Corners>, at: Placement2d) -> Option<Corners> {
    let undo = invert(at.to_affine())?;
    let points = boxes.flat_map(|it| it.ring()).map(|point| undo.transform_point2(point));
    let local = points.map(|point| Rect::new(point, point)).reduce(Rect::union)?;
    Some(Corners::of_rect(&at, local))
}
