//! Keeps bodies from catching on the seams between colliders that form one surface.
//!
//! A body rests a little inside the ground. rapier sees each collider alone, and so takes the buried
//! side of the next one for a wall.

use super::dimension::rapier::dynamics::IntegrationParameters;
use super::dimension::rapier::geometry::{BoundingVolume, Collider, ColliderHandle, ColliderSet};
use super::dimension::rapier::math::Pose;
use super::dimension::rapier::pipeline::{ContactModificationContext, PairFilterContext};
use super::dimension::{Vector, each_face};
use super::neighbours::Neighbours;
use super::sync_colliders::Label;

/// Surfaces that are this near to each other around a point are flush.
pub(super) fn tolerance(settings: &IntegrationParameters, point: Vector) -> f32 {
    0.1 * settings.allowed_linear_error() + 4.0 * f32::EPSILON * point.abs().max_element()
}

/// The plane of a face, in the world.
#[derive(Clone, Copy)]
struct Face {
    normal: Vector,
    point: Vector,
}

impl Face {
    fn height(self, point: Vector) -> f32 {
        self.normal.dot(point - self.point)
    }
}

fn faces(collider: &Collider, mut visit: impl FnMut(Face)) {
    let pose = collider.position();
    each_face(collider.shape(), &mut |normal, point| {
        visit(Face { normal: pose.rotation * normal, point: pose * point });
    });
}

fn contains(collider: &Collider, point: Vector, tolerance: f32) -> bool {
    let (point, mut is_inside) = (collider.position().inverse_transform_point(point), true);
    each_face(collider.shape(), &mut |normal, on| is_inside &= normal.dot(point - on) <= tolerance);
    is_inside
}

/// The point of a collider that lies furthest in a direction. For a mesh it is that of its box.
fn furthest(collider: &Collider, pose: &Pose, direction: Vector) -> Vector {
    let (shape, direction) = (collider.shape(), pose.rotation.inverse() * direction);
    pose * match shape.as_support_map() {
        Some(convex) => convex.local_support_point(direction),
        None => {
            let bounds = shape.compute_local_aabb();
            Vector::select(direction.cmplt(Vector::ZERO), bounds.mins, bounds.maxs)
        }
    }
}

/// What a contact with a buried side or edge becomes.
enum Repair {
    /// The neighbour holds the body.
    Drop,
    /// The body lies almost flat on both colliders, whose surface has this normal.
    Level(Vector),
    /// The body meets the foot of this slope.
    Ramp(Face),
}

/// A collider that has neighbours, and a body's collider that touches it.
struct Meeting<'a> {
    block: &'a Collider,
    mover: &'a Collider,
    /// From the block to the mover.
    normal: Vector,
    /// On the block.
    points: &'a [Vector],
    tolerance: f32,
}

pub(super) struct Seams<'a> {
    pub(super) neighbours: &'a Neighbours,
    pub(super) settings: IntegrationParameters,
}

impl Seams<'_> {
    /// How far a resting body may have sunk in.
    fn slack(&self) -> f32 {
        4.0 * self.settings.allowed_linear_error()
    }

    fn around<'a>(
        &'a self,
        block: ColliderHandle,
        colliders: &'a ColliderSet,
    ) -> impl Iterator<Item = &'a Collider> {
        self.neighbours.of(block).iter().filter_map(|&it| colliders.get(it))
    }

    pub(super) fn mend(&self, context: &mut ContactModificationContext<'_>) {
        let (colliders, pair) = (context.colliders, [context.collider1, context.collider2]);
        let Some(manifold) = context.rigid_mut() else { return };
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let contacts = &mut *manifold.solver_contacts;
            if contacts.is_empty() || self.neighbours.of(pair[side]).is_empty() {
                continue;
            }
            let mut points = [Vector::ZERO; 4];
            for (point, contact) in points.iter_mut().zip(contacts.iter()) {
                *point = [contact.anchor1, contact.anchor2][side];
            }
            let (block, mover) = (&colliders[pair[side]], &colliders[pair[1 - side]]);
            let meeting = Meeting {
                block,
                mover,
                normal: *manifold.normal * sign,
                points: &points[..contacts.len().min(4)],
                tolerance: tolerance(&self.settings, points[0]),
            };
            let mut repair = None;
            for neighbour in self.around(pair[side], colliders) {
                let is_near = |&point: &Vector| contains(neighbour, point, self.slack());
                if neighbour.collision_groups().test(mover.collision_groups())
                    && meeting.points.iter().any(is_near)
                {
                    faces(neighbour, |face| {
                        if matches!(repair, None | Some(Repair::Ramp(_))) {
                            repair = self.repair(&meeting, neighbour, face).or(repair.take());
                        }
                    });
                }
            }
            match repair {
                None => {}
                Some(Repair::Drop) => contacts.clear(),
                Some(Repair::Level(normal)) => *manifold.normal = normal * sign,
                Some(Repair::Ramp(face)) => {
                    let lowest = furthest(mover, mover.position(), -face.normal);
                    let dist = face.height(lowest);
                    let anchors = [lowest - face.normal * dist, lowest];
                    contacts.truncate(1);
                    let only = &mut contacts[0];
                    (only.anchor1, only.anchor2, only.dist) =
                        (anchors[side], anchors[1 - side], dist);
                    *manifold.normal = face.normal * sign;
                }
            }
        }
    }

    /// Tests whether one face of a neighbour hides the part of the block that the mover touches.
    fn repair(&self, meeting: &Meeting<'_>, neighbour: &Collider, face: Face) -> Option<Repair> {
        let &Meeting { block, mover, normal, points, tolerance } = meeting;
        let lean = normal.reject_from_normalized(face.normal);
        let towards = (lean.length() > 1e-4).then(|| lean.normalize())?;
        let lifted = |point: Vector| point - face.normal * face.height(point);
        // The face goes on from the block, on the side where the mover is.
        let is_hidden = |&point: &Vector| {
            face.height(point) <= tolerance
                && contains(neighbour, lifted(point) + towards * 4.0 * tolerance, tolerance)
                && contains(block, lifted(point), 2.0 * tolerance)
        };
        let seam = lifted(points.iter().copied().find(is_hidden)?);

        // A mover that has sunk deeper may be beside the neighbour, passing it, or stuck in the ground.
        let [lowest, highest] = [-face.normal, face.normal]
            .map(|it| face.height(furthest(mover, mover.position(), it)));
        let has_landed_hard = || {
            lowest + highest > 0.0
                && !Label::of(neighbour).is_one_way
                && points.iter().all(is_hidden)
        };
        if lowest < -self.slack() && !has_landed_hard() {
            return None;
        }

        if face.height(furthest(block, block.position(), face.normal)) <= tolerance {
            // Without its higher contacts, a tilted box would rock from end to end.
            let is_spread =
                points.iter().any(|it| (it - seam).dot(towards).abs() > 8.0 * tolerance);
            let is_flat = is_spread && normal.dot(face.normal) > 0.7;
            return Some(if is_flat { Repair::Level(face.normal) } else { Repair::Drop });
        }
        let (mut ramp, mut least_rise) = (None, normal.dot(face.normal) + 0.01);
        faces(block, |own| {
            let rise = own.normal.dot(face.normal);
            let is_at_seam = own.height(seam).abs() <= 2.0 * tolerance;
            if is_at_seam && own.normal.dot(towards) > 0.01 && rise > least_rise {
                (ramp, least_rise) = (Some(Repair::Ramp(own)), rise);
            }
        });
        ramp.filter(|_| points.iter().all(|&point| face.height(point) <= 2.0 * tolerance))
    }

    /// Whether a fast body only skims a collider in this step. Its sweep would otherwise stop it at
    /// every seam. In a sweep the first collider is the fast body's.
    pub(super) fn skims(&self, context: &PairFilterContext<'_>) -> bool {
        let (mover, block) = (&context.colliders[context.collider1], context.collider2);
        let body = mover.parent().map(|it| &context.bodies[it]).filter(|it| it.is_dynamic());
        let Some((body, offset)) = body.zip(mover.position_wrt_parent()) else { return false };
        if body.next_position() == body.position() || self.neighbours.of(block).is_empty() {
            return false;
        }
        let poses = [body.position() * offset, body.next_position() * offset];
        let (thickness, own) = (mover.shape().ccd_thickness(), &context.colliders[block]);
        let start = mover.shape().compute_aabb(&poses[0]).loosened(self.slack());
        let mut skims = false;
        for collider in [own].into_iter().chain(self.around(block, context.colliders)) {
            faces(collider, |face| {
                let top = Face { point: furthest(own, own.position(), face.normal), ..face };
                let [before, after] =
                    poses.map(|at| -top.height(furthest(mover, &at, -top.normal)));
                // After a hard landing it is deep in a neighbour. That is no step, if the two are flush.
                let is_sliding = before.abs() <= self.slack()
                    || before > 0.0
                        && !std::ptr::eq(collider, own)
                        && face.height(top.point) <= tolerance(&self.settings, top.point)
                        && collider.compute_aabb().intersects(&start);
                let allowed = match is_sliding {
                    true => before.max(thickness / 2.0),
                    false => self.slack().min(thickness / 2.0),
                };
                skims |= before <= thickness && after <= allowed;
            });
            if skims {
                break;
            }
        }
        skims
    }
}
