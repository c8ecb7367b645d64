//! Finds the rows that the game has changed since the last step.
//!
//! Every step compares every row, asleep or not. Where little moves, that is most of the step.

use mangle_core::prelude::*;

use super::body::Body;
use super::collider::Collider;
use super::dimension::Transform;
use super::physics::Physics;
use super::simulation::Simulation;

impl Simulation {
    /// Marks an unchanged row as seen, and lists any other row as changed.
    #[inline(always)]
    fn compare(
        &mut self,
        row: AnyHandle,
        transform: Option<&Transform>,
        body: Option<&Body>,
        collider: Option<&Collider>,
    ) {
        if let Some(number) = self.index.get(row)
            && let Some(motion) = self.motions.get(number)
            && let Some(settings) = &motion.settings
            && body.is_none_or(|it| it.pushes.is_empty())
            && settings.matches(body, collider)
            && transform.is_some_and(|it| motion.place.matches(it))
            && body.is_none_or(|it| motion.matches(it))
            && motion.row == row
        {
            self.scratch.is_unseen[number] = false;
        } else {
            self.note_changed(row);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_changed(&mut self, row: AnyHandle) {
        self.scratch.changed.push(row);
    }
}

// A system is always inlined into its loop over the rows. A closure this large, in `each`, is not.

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn compare_bodies(
    transform: Option<&Transform>,
    body: &Body,
    collider: Option<&Collider>,
    row: AnyHandle,
    _: Root,
    #[extra] physics: &mut Physics,
) {
    if let Some(simulation) = &mut physics.simulation {
        simulation.compare(row, transform, Some(body), collider);
    }
}

#[system(optional, stage = PostFixedUpdate)]
pub(super) fn compare_bodiless(
    transform: Option<&Transform>,
    collider: &Collider,
    row: AnyHandle,
    _: Without<Body>,
    _: Root,
    #[extra] physics: &mut Physics,
) {
    if let Some(simulation) = &mut physics.simulation {
        simulation.compare(row, transform, None, Some(collider));
    }
}
