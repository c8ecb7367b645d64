//! Colliders and joints as lines, for drawing.

use mangle_core::prelude::*;

use super::dimension::Vector;
use super::dimension::rapier::pipeline::{
    DebugColor, DebugRenderBackend, DebugRenderMode, DebugRenderObject, DebugRenderPipeline,
    DebugRenderStyle,
};
use super::physics::Physics;
use super::simulation::Simulation;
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
    /// through both anchors.
    pub fn outlines(&self) -> Vec<Outline> {
        let Some(simulation) = self.simulation.as_deref() else { return Vec::new() };
        let (engine, mut pen) = (&simulation.engine, Pen { simulation, lines: Vec::new() });
        DebugRenderPipeline::new(DebugRenderStyle::default(), DebugRenderMode::COLLIDER_SHAPES)
            .render_colliders(&mut pen, &engine.bodies, &engine.colliders);
        for (_, joint) in engine.impulse_joints.iter() {
            let (other, own) = (&engine.bodies[joint.body1()], &engine.bodies[joint.body2()]);
            let anchor = own.position() * joint.data.local_anchor2();
            for end in [own.translation(), other.position() * joint.data.local_anchor1()] {
                pen.draw(simulation.number_of(joint.body2()), OutlineKind::Joint, anchor, end);
            }
        }
        pen.lines
    }
}

struct Pen<'a> {
    simulation: &'a Simulation,
    lines: Vec<Outline>,
}

impl Pen<'_> {
    fn draw(&mut self, record: usize, kind: OutlineKind, from: Vector, to: Vector) {
        let motion = &self.simulation.motions[record];
        if !motion.is_gone && from != to {
            self.lines.push(Outline { from, to, kind, row: motion.row });
        }
    }
}

impl DebugRenderBackend for Pen<'_> {
    fn draw_line(&mut self, object: DebugRenderObject, from: Vector, to: Vector, _: DebugColor) {
        let DebugRenderObject::Collider(_, collider) = object else { return };
        let record = Label::of(collider).record;
        let motion = &self.simulation.motions[record];
        let kind = motion.kind.filter(|_| !collider.is_sensor());
        let kind = kind.map_or(OutlineKind::Sensor, |kind| match kind {
            BodyKind::Dynamic if motion.is_asleep => OutlineKind::Asleep,
            BodyKind::Dynamic => OutlineKind::Dynamic,
            BodyKind::Kinematic => OutlineKind::Kinematic,
            BodyKind::Fixed => OutlineKind::Fixed,
        });
        self.draw(record, kind, from, to);
    }
}
