//! A character's shape and measures, for one move.

use super::super::character::Character;
use super::super::dimension::Vector;
use super::super::dimension::rapier::geometry::{
    Aabb, BoundingVolume, Collider, ColliderHandle, SharedShape,
};
use super::super::dimension::rapier::math::Pose;
use super::super::pieces::each_piece;
use super::super::record::Motion;
use super::super::simulation::Simulation;
use super::super::sync_colliders::Label;
use super::casts::Bump;

/// As shares of a character's height.
const SKIN: f32 = 1.0 / 256.0;
const STEP: f32 = 0.25;
/// In radians. A slope of just `max_slope` must be walkable despite rounding.
const SLOPE_TOLERANCE: f32 = 0.01;

/// A convex piece of a character.
pub(super) struct Limb {
    pub(super) collider: ColliderHandle,
    pub(super) shape: SharedShape,
    /// From the character's position, in the world's directions.
    pose: Pose,
}

impl Limb {
    pub(super) fn at(&self, position: Vector) -> Pose {
        Pose::from_parts(position + self.pose.translation, self.pose.rotation)
    }
}

pub(super) struct Figure<'a> {
    pub(super) simulation: &'a Simulation,
    pub(super) number: usize,
    pub(super) limbs: Vec<Limb>,
    pub(super) position: Vector,
    /// Around its position.
    extent: Aabb,
    pub(super) up: Vector,
    /// From its position to the middle of its underside.
    pub(super) sole: Vector,
    pub(super) height: f32,
    pub(super) width: f32,
    pub(super) skin: f32,
    /// The least that the normal of a walkable surface points up.
    pub(super) least_up: f32,
    pub(super) step_height: f32,
    pub(super) snap_distance: f32,
    /// What it has met so far.
    pub(super) bumps: Vec<Bump>,
}

impl<'a> Figure<'a> {
    pub(super) fn new(
        simulation: &'a Simulation,
        number: usize,
        character: &Character,
        pose: Pose,
    ) -> Self {
        let (engine, up) = (&simulation.engine, simulation.up());
        let mut limbs = Vec::new();
        for &handle in engine.bodies[simulation.records[number].handle].colliders() {
            let collider = &engine.colliders[handle];
            let within = *collider.position_wrt_parent().expect("it has a body");
            let pose = Pose::from_parts(Vector::ZERO, pose.rotation) * within;
            let mut add = |shape| limbs.push(Limb { collider: handle, shape, pose });
            let shape = collider.shape();
            match (collider.is_sensor(), shape.as_support_map()) {
                (true, _) => {}
                (false, Some(_)) => add(collider.shared_shape().clone()),
                (false, None) => each_piece(shape, &shape.compute_local_aabb(), &mut |piece| {
                    add(SharedShape(piece.clone_dyn().into()));
                }),
            }
        }
        let boxes = limbs.iter().map(|limb| limb.shape.compute_aabb(&limb.pose));
        let extent = boxes.reduce(|a, b| a.merged(&b));
        let extent = extent.unwrap_or(Aabb::new(Vector::ZERO, Vector::ZERO));
        let (centre, size) = (extent.center(), extent.extents());
        let height = size.dot(up.abs());
        let rounding = pose.translation.abs().max_element() * 16.0 * f32::EPSILON;
        Self {
            simulation,
            number,
            limbs,
            position: pose.translation,
            extent,
            up,
            sole: centre - up * height / 2.0,
            height,
            width: (size - up.abs() * height).max_element(),
            skin: (size.max_element() * SKIN).max(rounding).max(1e-6),
            least_up: (character.max_slope + SLOPE_TOLERANCE).cos().max(0.05),
            step_height: character.step_height.unwrap_or(height * STEP),
            snap_distance: character.snap_distance.unwrap_or(height * STEP),
            bumps: Vec::new(),
        }
    }

    pub(super) fn size(&self) -> f32 {
        self.height.max(self.width)
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::new(self.position + self.extent.mins, self.position + self.extent.maxs)
    }

    /// A vector without its upward part.
    pub(super) fn level(&self, vector: Vector) -> Vector {
        vector - self.up * self.up.dot(vector)
    }

    /// How far a point is above the character's underside.
    pub(super) fn above_sole(&self, point: Vector) -> f32 {
        self.up.dot(point - self.position - self.sole)
    }

    pub(super) fn is_walkable(&self, normal: Vector) -> bool {
        self.up.dot(normal) >= self.least_up
    }

    /// Whether a surface faces down by more than about 45°.
    pub(super) fn is_ceiling(&self, normal: Vector) -> bool {
        self.up.dot(normal) < -0.7
    }

    pub(super) fn collider(&self, handle: ColliderHandle) -> &'a Collider {
        &self.simulation.engine.colliders[handle]
    }

    pub(super) fn motion_of(&self, collider: &Collider) -> &'a Motion {
        self.simulation.motion_of(collider)
    }

    /// Whether the layers let one of its colliders meet another row's collider.
    pub(super) fn meets(&self, own: ColliderHandle, other: &Collider) -> bool {
        Label::of(other).record != self.number
            && self.collider(own).collision_groups().test(other.collision_groups())
            && !self.motion_of(other).is_gone
    }
}
