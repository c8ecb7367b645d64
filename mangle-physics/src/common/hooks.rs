//! Changes to rapier's contacts. rapier calls these only for colliders that ask for them.

use super::dimension::Vector;
use super::dimension::rapier::dynamics::IntegrationParameters;
use super::dimension::rapier::geometry::{Collider, SolverFlags};
use super::dimension::rapier::pipeline::{
    ActiveHooks, ContactModificationContext, PairFilterContext, PhysicsHooks,
};
use super::neighbours::Neighbours;
use super::record::Record;
use super::seams::Seams;
use super::sync_colliders::Label;

/// What a one-way collider asks for.
pub(super) const ONE_WAY_HOOKS: ActiveHooks =
    ActiveHooks::FILTER_CONTACT_PAIRS.union(ActiveHooks::MODIFY_SOLVER_CONTACTS);

/// The bit in a manifold's user data that says that a one-way collider holds the other collider.
const HOLDS: u32 = 1;

/// The side from which a one-way collider blocks, in the world.
pub(super) fn blocking_side(collider: &Collider) -> Option<Vector> {
    Label::of(collider).is_one_way.then(|| collider.position().rotation * Vector::Y)
}

/// Whether a surface belongs to that side. Slopes of up to about 70° do.
pub(super) fn faces(side: Vector, normal: Vector) -> bool {
    side.dot(normal) > 0.35
}

pub(super) struct Hooks<'a> {
    seams: Seams<'a>,
    records: &'a [Record],
    seconds: f32,
    /// How far a resting body may have sunk in.
    slack: f32,
}

impl<'a> Hooks<'a> {
    pub(super) fn new(
        settings: &IntegrationParameters,
        records: &'a [Record],
        neighbours: &'a Neighbours,
    ) -> Self {
        let seams = Seams { neighbours, settings: *settings };
        Self { seams, records, seconds: settings.dt, slack: 4.0 * settings.allowed_linear_error() }
    }

    /// Whether the controller, and not rapier, deals with a character's contact with a body. rapier
    /// sees a character as standing still, and would keep its ground from lifting it.
    fn is_left_to_controller(&self, context: &PairFilterContext<'_>) -> bool {
        let sides =
            [(context.collider1, context.rigid_body2), (context.collider2, context.rigid_body1)];
        sides.into_iter().any(|(own, other)| {
            let label = Label::of(&context.colliders[own]);
            label.is_character
                && (self.records[label.record].ground == other
                    || other.is_none_or(|it| !context.bodies[it].is_dynamic()))
        })
    }

    /// Drops the contacts of a one-way collider, unless the other collider came from its top.
    fn pass_one_way(&self, context: &mut ContactModificationContext<'_>) {
        let [first, second] =
            [context.collider1, context.collider2].map(|it| blocking_side(&context.colliders[it]));
        if first.is_none() && second.is_none() {
            return;
        }
        let bodies = [context.rigid_body1, context.rigid_body2].map(|it| context.bodies.get(it?));
        let Some(manifold) = context.rigid_mut() else { return };
        let normal = *manifold.normal;
        let is_on_top = first.is_none_or(|side| faces(side, normal))
            && second.is_none_or(|side| faces(side, -normal));
        // A body that lands may be a whole step deep before rapier sees the contact.
        let has_landed = manifold.solver_contacts.iter().all(|contact| {
            let [a, b] = bodies
                .map(|it| it.map_or(Vector::ZERO, |it| it.velocity_at_point(contact.anchor1)));
            let closing = (a - b).dot(normal) * self.seconds;
            closing > -self.slack / 4.0 && -contact.dist <= self.slack + closing.max(0.0)
        });
        // In 3D rapier merges a mesh's manifolds anew in each step, and keeps only their impulses.
        let has_held = *manifold.user_data & HOLDS != 0
            || manifold.manifold.points.iter().any(|point| point.data.warmstart_impulse > 0.0);
        let holds = is_on_top && (has_landed || has_held);
        if !holds {
            manifold.solver_contacts.clear();
        }
        let holds = !manifold.solver_contacts.is_empty();
        *manifold.user_data = *manifold.user_data & !HOLDS | u32::from(holds);
    }
}

impl PhysicsHooks for Hooks<'_> {
    /// Also keeps the sweep of a fast body from stopping it at a one-way collider that it passes.
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        if self.is_left_to_controller(context) {
            return None;
        }
        let body = &context.bodies[context.rigid_body1?];
        // This is zero in the narrow phase, which asks too. In a sweep the first body is the fast one.
        let travel = body.next_position().translation - body.translation();
        let is_sweep = body.is_dynamic() && travel != Vector::ZERO;
        let side = blocking_side(&context.colliders[context.collider2]);
        let passes = is_sweep && side.is_some_and(|side| side.dot(travel.normalize()) > -0.05);
        (!passes && !self.seams.skims(context)).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        self.seams.mend(context);
        self.pass_one_way(context);
    }
}
