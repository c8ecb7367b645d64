//! Colliders and joints as lines, for drawing.

use mangle_core::prelude::*;

use super::dimension::Vector;
use super::dimension::rapier::dynamics::RigidBodySet;
use super::dimension::rapier::geometry::{self, Aabb, ColliderSet};
use super::dimension::rapier::pipeline::{
    DebugColor, DebugRenderBackend, DebugRenderMode, DebugRenderObject, DebugRenderPipeline,
    DebugRenderStyle,
};
use super::physics::Physics;
use super::sync_colliders::Label;
use crate::{BodyKind, OutlineKind};

named! {
    /// One line of the outline of a collider or a joint, in the world.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Outline2d or Outline3d as Outline {
        /// One end.
        pub from: Vector,
        /// The other.
        pub to: Vector,
        /// What it belongs to.
        pub kind: OutlineKind,
        /// The row that has that.
        pub row: AnyHandle,
    }
}

impl Physics {
    /// The colliders and joints of the last step, as lines. A joint goes from its body's origin
    /// through both anchors, and a slider with limits shows its range too.
    pub fn outlines(&self) -> Vec<Outline> {
        self.outlines_near(None)
    }

    /// Leaves out the pieces of maps that are outside a box.
    pub(crate) fn outlines_near(&self, area: Option<[Vector; 2]>) -> Vec<Outline> {
        let Some(simulation) = self.simulation.as_deref() else { return Vec::new() };
        let engine = &simulation.engine;
        let living = |record: usize| Some(&simulation.motions[record]).filter(|it| !it.is_gone);
        let mut lines = trace(&engine.bodies, &engine.colliders, |collider| {
            let motion =
                living(Label::of(collider).record).filter(|_| !Label::is_tile(collider))?;
            Some((motion.row, kind_of(motion.kind, collider.is_sensor(), motion.is_asleep)))
        });
        simulation.trace_tiles(area.map(|[min, max]| Aabb::new(min, max)), &mut lines);
        for (_, joint) in engine.impulse_joints.iter() {
            let Some(motion) = living(simulation.number_of(joint.body2())) else { continue };
            let (other, own) = (&engine.bodies[joint.body1()], &engine.bodies[joint.body2()]);
            let from = own.position() * joint.data.local_anchor2();
            let ends = [own.translation(), other.position() * joint.data.local_anchor1()];
            let line = |to| Outline { from, to, kind: OutlineKind::Joint, row: motion.row };
            lines.extend(ends.into_iter().filter(|&end| end != from).map(line));
            lines.extend(engine.rail(joint).map(|[from, to]| Outline { from, ..line(to) }));
        }
        lines
    }
}

pub(super) fn kind_of(body: Option<BodyKind>, is_sensor: bool, is_asleep: bool) -> OutlineKind {
    body.filter(|_| !is_sensor).map_or(OutlineKind::Sensor, |kind| match kind {
        BodyKind::Dynamic if is_asleep => OutlineKind::Asleep,
        BodyKind::Dynamic => OutlineKind::Dynamic,
        BodyKind::Kinematic => OutlineKind::Kinematic,
        BodyKind::Fixed => OutlineKind::Fixed,
    })
}

/// The lines of each collider for which `describe` has a row and a kind.
pub(super) fn trace(
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    describe: impl Fn(&geometry::Collider) -> Option<(AnyHandle, OutlineKind)>,
) -> Vec<Outline> {
    let mut pen = Pen { describe, lines: Vec::new() };
    DebugRenderPipeline::new(DebugRenderStyle::default(), DebugRenderMode::COLLIDER_SHAPES)
        .render_colliders(&mut pen, bodies, colliders);
    pen.lines
}

struct Pen<F> {
    describe: F,
    lines: Vec<Outline>,
}

impl<F: Fn(&geometry::Collider) -> Option<(AnyHandle, OutlineKind)>> DebugRenderBackend for Pen<F> {
    fn draw_line(&mut self, object: DebugRenderObject, from: Vector, to: Vector, _: DebugColor) {
        if let DebugRenderObject::Collider(_, collider) = object
            && let Some((row, kind)) = (self.describe)(collider)
            && from != to
        {
            self.lines.push(Outline { from, to, kind, row });
        }
    }
}
