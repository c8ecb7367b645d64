//! Records which row drew each 2D quad, and finds the rows at a point.

use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::atlas::Atlas;
use super::cameras::View;
use super::draw_list::{DrawList, Layer};
use super::draw_order::ordered_bits;
use super::quad::{Corners, Quad};
use super::quad_list::PausedCulling;
use super::quad_state::DrawState;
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
    depth: f32,
    /// An index into [`Record::footprints`].
    footprint: u32,
    tiebreak: u64,
    state: DrawState,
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
    /// Whether a row's field is being drawn and recorded.
    is_recording: bool,
    hints: Hints,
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
        self.is_recording = false;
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

    /// `Some` only while a row's field is being drawn and recorded.
    pub(crate) fn hints(&mut self) -> Option<&mut Hints> {
        self.is_recording.then_some(&mut self.hints)
    }

    /// Pauses culling, since a footprint covers the quads out of view too.
    pub(super) fn begin_field(&mut self, draw_list: &mut DrawList) -> PausedCulling {
        self.is_recording = true;
        self.hints.hit_boxes.clear();
        self.hints.footprint = None;
        draw_list.current_list().pause_culling()
    }

    /// Records the field's quads for `row`, and culls them.
    pub(super) fn end_field(
        &mut self,
        draw_list: &mut DrawList,
        paused: PausedCulling,
        at: Placement2d,
        row: AnyHandle,
    ) {
        self.is_recording = false;
        let (Record { footprints, targets }, Hints { hit_boxes, footprint }) =
            (&mut self.current, &self.hints);
        let (is_on_screen, tiebreak) = (draw_list.layer == Layer::Screen, draw_list.tiebreak);
        let state = draw_list.state.unwrap_or_default();
        let list = draw_list.current_list();

        let corners = match (*footprint, list.pushed_since(&paused), &hit_boxes[..]) {
            (Some(only), ..) | (None, &[Quad { corners: only, .. }], []) => Some(only),
            (None, quads, _) => enclose(quads.iter().map(|it| &it.corners).chain(hit_boxes), at),
        };
        let footprint = footprints.len() as u32;
        if let Some(corners) = corners {
            footprints.push(Footprint { row, corners: corners.ring(), is_on_screen });
        }
        let mut record = |quad, depth| {
            if corners.is_some() {
                targets.push(Target { quad, depth, footprint, tiebreak, state });
            }
        };
        list.resume_culling(paused, &mut record);
        for &hit_box in hit_boxes.iter().filter(|hit_box| list.is_in_view(hit_box)) {
            record(Quad::solid(hit_box), at.depth);
        }
    }

    pub(super) fn add_on_screen(&mut self, row: AnyHandle, area: Rect, depth: f32) {
        let Record { footprints, targets } = &mut self.current;
        let (corners, footprint) =
            (Corners::of_rect(&Placement2d::IDENTITY, area), footprints.len() as u32);
        footprints.push(Footprint { row, corners: corners.ring(), is_on_screen: true });
        let (quad, state) = (Quad::solid(corners), DrawState::default());
        targets.push(Target { quad, depth, footprint, tiebreak: 0, state });
    }

    /// The rows at a point of the screen, topmost first. `view` is the camera at that point.
    pub(super) fn rows_at(&self, point: Vec2, view: &View, atlas: &Atlas) -> Vec<AnyHandle> {
        /// In screen units.
        const MARGIN: f32 = 2.0;
        let (Record { footprints, targets }, to_world) =
            (self.last_finished(), view.to_screen.inverse());
        let in_world = (to_world.transform_point2(point), MARGIN * to_world.x_axis.length());
        let is_hit = |target: &&Target| {
            let Footprint { corners, is_on_screen, .. } = footprints[target.footprint as usize];
            let (point, margin) = if is_on_screen { (point, MARGIN) } else { in_world };
            (is_on_screen || target.state.layers.meets(view.layers))
                && target.state.shows(point)
                && Corners::of_ring(corners).contain(point, margin)
                && target.quad.is_hit(point, margin, atlas)
        };
        let mut hits: Vec<_> = targets.iter().filter(is_hit).collect();
        hits.sort_by_key(|hit| {
            (footprints[hit.footprint as usize].is_on_screen, ordered_bits(hit.depth), hit.tiebreak)
        });
        let mut seen = rustc_hash::FxHashSet::default();
        let rows = hits.iter().rev().map(|hit| footprints[hit.footprint as usize].row);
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
