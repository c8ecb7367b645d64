//! Shows moving bodies between their last two steps while they are drawn, and then puts them back.

use mangle_core::prelude::*;

use super::dimension::{self, Affine, Transform};
use super::physics::{lend, physics};
use super::place::Place;
use super::record::{Motion, Record};
use super::resume::resume;
use super::rows::{visit_children, visit_moved};
use super::simulation::Simulation;
use super::unsaved::UnsavedPhysics;
use crate::words::differ;

impl Motion {
    #[inline(always)]
    fn on_way_to(&self, goal: Place, fraction: f32) -> Place {
        let (position, rotation) = self.before;
        Place {
            position: position + (goal.position - position) * fraction,
            rotation: dimension::between(rotation, goal.rotation, fraction),
            scale: goal.scale,
        }
    }

    /// A body that the game has moved since the step is drawn where it was put.
    #[inline(always)]
    fn is_to_show(&self, transform: &Transform) -> bool {
        differ(transform.position, self.place.position) == 0
    }

    #[inline(always)]
    fn show(&mut self, transform: &mut Transform, fraction: f32) {
        if self.is_to_show(transform) && !self.is_dynamic_child() {
            self.is_shown = true;
            exchange(transform, self.place, self.on_way_to(self.place, fraction));
        }
    }

    #[inline(always)]
    fn unshow(&mut self, transform: &mut Transform, fraction: f32, record: &Record) {
        if std::mem::take(&mut self.is_shown) {
            let shown = match self.is_dynamic_child() {
                true => record.shown,
                false => self.on_way_to(self.place, fraction),
            };
            exchange(transform, shown, self.place);
        }
    }
}

/// Changes the position, and the rotation, unless the game has.
#[inline(always)]
fn exchange(transform: &mut Transform, expected: Place, new: Place) {
    if differ(transform.position, expected.position) == 0 {
        transform.position = new.position;
    }
    if differ(transform.rotation, expected.rotation) == 0 {
        transform.rotation = new.rotation;
    }
}

impl Simulation {
    fn show_child(
        &mut self,
        row: AnyHandle,
        transform: &mut Transform,
        fraction: f32,
        frame: Affine,
    ) {
        let Some(number) = self.find(row) else { return };
        let motion = &self.motions[number];
        if motion.moved_at == self.now && motion.is_dynamic_child() && motion.is_to_show(transform)
        {
            let (goal, motion) = (self.world_place(number), &mut self.motions[number]);
            let shown = motion.place.moved_to(motion.on_way_to(goal, fraction), Some(frame));
            (motion.is_shown, self.records[number].shown) = (true, shown);
            exchange(transform, motion.place, shown);
        }
    }
}

#[derive(Signature)]
struct Shown<'a> {
    transform: &'a mut Transform,
}

/// `visit_moved` finds only rows that have a body.
fn visit_characters<R: Schema>(
    world: &mut World<R>,
    simulation: &mut Simulation,
    mut visit: impl FnMut(&mut Motion, &Record, &mut Transform),
) {
    for &number in &simulation.characters {
        let motion = &mut simulation.motions[number as usize];
        if let Some(it) = world.find::<Shown>(motion.row) {
            visit(motion, &simulation.records[number as usize], it.transform);
        }
    }
}

#[system(stage = PreRender)]
pub(super) fn interpolate<R: Schema>(mut world: World<R>) {
    put_back(&mut world);
    let (fraction, interpolates) = (world.fixed_fraction(), physics(&mut world).interpolates);
    lend(&mut world, |world, simulation| {
        if !interpolates || simulation.moved.is_empty() && simulation.characters.is_empty() {
            return;
        }
        simulation.shown_at = Some(fraction);
        visit_moved::<R, false>(world, simulation, |motion, _, transform, _| {
            motion.show(transform, fraction)
        });
        visit_characters(world, simulation, |motion, _, transform| {
            motion.show(transform, fraction)
        });
        if simulation.has_children {
            let unsaved = UnsavedPhysics::take(world);
            visit_children(world, &unsaved.order, |world, row, parent| {
                if let Some(it) = world.find::<Shown>(row) {
                    simulation.show_child(row, it.transform, fraction, parent.frame);
                }
            });
            unsaved.put_back(world);
        }
    });
}

pub(super) fn put_back<R: Schema>(world: &mut World<R>) {
    lend(world, |world, simulation| {
        if let Some(fraction) = simulation.shown_at.take() {
            visit_moved::<R, false>(world, simulation, |motion, record, transform, _| {
                motion.unshow(transform, fraction, record)
            });
            visit_characters(world, simulation, |motion, record, transform| {
                motion.unshow(transform, fraction, record)
            });
        }
    });
}

#[system(stage = PostRender)]
pub(super) fn end_interpolation<R: Schema>(mut world: World<R>) {
    put_back(&mut world);
}

/// An error may have cut the last frame short.
#[system(stage = First)]
pub(super) fn recover<R: Schema>(mut world: World<R>) {
    resume(&mut world);
    put_back(&mut world);
}
