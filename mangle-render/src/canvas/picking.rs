//! Records which row drew each 2D quad, and finds the rows at a point.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::Atlas;
use super::cameras::View;
use super::draw_list::{DrawList, Layer};
use super::quad::{Corners, Quad};
use super::quad_list::QuadList;
use crate::base::{Rect, invert};

/// The oriented box around what one field of a row drew in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// The row that has the field, or that owns the part with the field. The row may have been
    /// dropped since.
    pub row: AnyHandle,
    /// The box's corners, in perimeter order.
    pub corners: [Vec2; 4],
    /// Whether the corners are in screen coordinates, rather than world coordinates.
    pub is_on_screen: bool,
}

/// A visible quad that can be picked.
struct Target {
    quad: Quad,
    /// The quad's depth and tiebreak.
    order: (f32, u64),
    /// An index into [`Record::footprints`].
    footprint: usize,
}

/// What the rows drew in one frame.
#[derive(Default)]
struct Record {
    footprints: Vec<Footprint>,
    targets: Vec<Target>,
}

#[derive(Default)]
pub(crate) struct Picking {
    pub(crate) is_enabled: bool,
    current: Record,
    /// The last frame's record, which answers queries until `current` is finished.
    previous: Record,
    is_finished: bool,
    /// Replaces the layer's list while a field is drawn, to capture the field's quads unculled.
    scratch: QuadList,
    /// `Some` only while a row's field is being drawn and recorded.
    pub(crate) hints: Option<Hints>,
}

/// What the field being drawn reports about its extent, besides its quads.
#[derive(Default)]
pub(crate) struct Hints {
    /// Boxes that count as hits as a whole, including the gaps between their quads.
    pub(crate) hit_boxes: Vec<Corners>,
    /// Set by a field that draws only its visible part, such as a tilemap.
    pub(crate) footprint: Option<Corners>,
}

impl Picking {
    pub(super) fn begin_frame(&mut self) {
        if std::mem::take(&mut self.is_finished) {
            std::mem::swap(&mut self.current, &mut self.previous);
        }
        self.current.footprints.clear();
        self.current.targets.clear();
    }

    pub(super) fn finish(&mut self) {
        self.is_finished = true;
    }

    fn last_finished(&self) -> &Record {
        if self.is_finished { &self.current } else { &self.previous }
    }

    pub(super) fn footprints(&self) -> &[Footprint] {
        &self.last_finished().footprints
    }

    /// Diverts the current layer's quads until [`end_field`](Self::end_field).
    pub(super) fn begin_field(&mut self, draw_list: &mut DrawList) {
        self.hints = Some(Hints::default());
        std::mem::swap(draw_list.current_list(), &mut self.scratch);
    }

    /// Records the diverted quads for `row`, and passes them on to the layer.
    pub(super) fn end_field(&mut self, draw_list: &mut DrawList, at: Placement2d, row: AnyHandle) {
        let Self { current: Record { footprints, targets }, scratch, hints, .. } = self;
        let Hints { hit_boxes, footprint } = hints.take().unwrap_or_default();
        let (is_on_screen, tiebreak) = (draw_list.layer == Layer::Screen, draw_list.tiebreak);
        let list = draw_list.current_list();
        std::mem::swap(list, scratch);

        let corners = match (footprint, scratch.quads(), &hit_boxes[..]) {
            (Some(only), ..) | (None, &[Quad { corners: only, .. }], []) => Some(only),
            (None, quads, _) => enclose(quads.iter().map(|it| &it.corners).chain(&hit_boxes), at),
        };
        let footprint = footprints.len();
        footprints.extend(corners.map(|it| Footprint { row, corners: it.ring(), is_on_screen }));
        let mut record = |quad, order| {
            targets.extend(corners.map(|_| Target { quad, order, footprint }));
        };
        for (quad, depth, tiebreak) in scratch.entries() {
            let before = list.quads().len();
            list.push(quad, depth, tiebreak);
            if list.quads().len() > before {
                record(quad, (depth, tiebreak));
            }
        }
        for hit_box in hit_boxes.into_iter().filter(|hit_box| list.is_in_view(hit_box)) {
            record(Quad::solid(hit_box), (at.depth, tiebreak));
        }
        scratch.clear();
    }

    /// The rows at a point of the screen, topmost first. `view` is the camera at that point.
    pub(super) fn rows_at(&self, point: Vec2, view: &View, atlas: &Atlas) -> Vec<AnyHandle> {
        /// In screen units.
        const MARGIN: f32 = 2.0;
        let (Record { footprints, targets }, to_world) =
            (self.last_finished(), view.to_screen.inverse());
        let in_world = (to_world.transform_point2(point), MARGIN * to_world.x_axis.length());
        let is_hit = |target: &&Target| {
            let Footprint { corners, is_on_screen, .. } = footprints[target.footprint];
            let (point, margin) = if is_on_screen { (point, MARGIN) } else { in_world };
            Corners::of_ring(corners).contain(point, margin)
                && target.quad.is_hit(point, margin, atlas)
        };
        let mut hits: Vec<_> = targets.iter().filter(is_hit).collect();
        hits.sort_by(|a, b| {
            let layer = |it: &Target| footprints[it.footprint].is_on_screen;
            // Adding zero turns -0 into 0.
            let by_depth = (a.order.0 + 0.0).total_cmp(&(b.order.0 + 0.0));
            layer(a).cmp(&layer(b)).then(by_depth).then(a.order.1.cmp(&b.order.1))
        });
        let mut seen = rustc_hash::FxHashSet::default();
        let rows = hits.iter().rev().map(|hit| footprints[hit.footprint].row);
        rows.filter(|&row| seen.insert(row)).collect()
    }
}

/// The smallest box that has the axes of `at` and contains all of `boxes`.
fn enclose<'a>(boxes: impl Iterator<Item = &'a Corners>, at: Placement2d) -> Option<Corners> {
    let to_local = invert(at.to_affine())?;
    let points = boxes.flat_map(|it| it.ring()).map(|point| to_local.transform_point2(point));
    let local = points.map(|point| Rect::new(point, point)).reduce(Rect::union)?;
    Some(Corners::of_rect(&at, local))
}
