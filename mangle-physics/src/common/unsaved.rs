//! The plugin's transient extra data: what a load or a restore leaves as it is.

use std::collections::{HashMap, HashSet};

use mangle_core::prelude::*;

use super::dimension::rapier::math::Pose;
use super::fields::check_fields;
use super::simulation::Simulation;
use super::touches::{Touch, Touches};
use crate::row_order::RowOrder;
use crate::{BodyKind, PhysicsError};

#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(super) struct UnsavedPhysics {
    has_read_schema: bool,
    pub(super) order: RowOrder,
    /// A struct of the schema has a field that would be ignored.
    pub(super) schema_fault: Option<PhysicsError>,
    /// The collisions that transient rows have entered and not left.
    pub(super) touches: Vec<Touch>,
    /// Where the last step left each kinematic body that a transient row may move.
    pub(super) kinematic_poses: HashMap<AnyHandle, Pose>,
    /// `(row, other)` for each transient row's joint to a row that the last load took away. A new
    /// row may get the other's handle before the next step breaks the joint.
    pub(super) lost_joints: HashSet<(AnyHandle, AnyHandle)>,
}

impl UnsavedPhysics {
    /// Takes it out of the world, so that both can be changed.
    pub(super) fn take<R: Schema>(world: &mut World<R>) -> Self {
        let mut unsaved = std::mem::take(home(world));
        if !std::mem::replace(&mut unsaved.has_read_schema, true) {
            unsaved.order = RowOrder::new(world.row_counts().map(|(shape, _)| shape));
            unsaved.schema_fault = world.shapes().find_map(|shape| check_fields(shape).err());
        }
        unsaved
    }

    pub(super) fn put_back<R: Schema>(self, world: &mut World<R>) {
        *home(world) = self;
    }

    /// Runs after each step, so that a load finds it up to date.
    pub(super) fn remember(
        &mut self,
        simulation: &Simulation,
        touches: &Touches,
        is_transient: impl Fn(AnyHandle) -> bool,
    ) {
        self.touches.clear();
        self.touches.extend(touches.last.iter().filter(|touch| is_transient(touch.row)));
        self.lost_joints.clear();
        self.kinematic_poses.clear();
        let transient = simulation.index.of_types(&self.order, &is_transient);
        for number in transient.chain(simulation.scratch.children.iter().copied()) {
            let motion = &simulation.motions[number];
            if motion.kind == Some(BodyKind::Kinematic) {
                let body = &simulation.engine.bodies[simulation.records[number].handle];
                self.kinematic_poses.insert(motion.row, *body.position());
            }
        }
    }
}

fn home<'a, R: Schema>(world: &'a mut World<R>) -> &'a mut UnsavedPhysics {
    world.extra_of_mut().expect("the plugin lists it")
}
