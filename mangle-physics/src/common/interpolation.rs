//! Shows moving bodies between their last two steps while they are drawn, and then puts them back.

use mangle_core::prelude::*;

use super::dimension::{self, Affine, Transform};
use super::physics::{lend, physics};
use super::place::Place;
use super::record::Motion;
use super::resume::resume;
use super::rows::{Moving, visit_children};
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
    /// One that the game has moved since the step is drawn where it was put.
    #[inline(always)]
    fn to_show(&self, row: AnyHandle, transform: &Transform) -> Option<usize> {
        self.find(row).filter(|&number| {
            let motion = &self.motions[number];
            motion.moved_at == self.now && differ(transform.position, motion.place.position) == 0
        })
    }

    #[inline(always)]
    fn show(&mut self, row: AnyHandle, transform: &mut Transform, fraction: f32) {
        let Some(number) = self.to_show(row, transform) else { return };
        let motion = &mut self.motions[number];
        if !motion.is_dynamic_child() {
            motion.is_shown = true;
            exchange(transform, motion.place, motion.on_way_to(motion.place, fraction));
        }
    }

    fn show_child(
        &mut self,
        row: AnyHandle,
        transform: &mut Transform,
        fraction: f32,
        frame: Affine,
    ) {
        let Some(number) = self.to_show(row, transform) else { return };
        if self.motions[number].is_dynamic_child() {
            let (goal, motion) = (self.world_place(number), &mut self.motions[number]);
            let shown = motion.place.moved_to(motion.on_way_to(goal, fraction), Some(frame));
            (motion.is_shown, self.records[number].shown) = (true, shown);
            exchange(transform, motion.place, shown);
        }
    }

    #[inline(always)]
    fn unshow(&mut self, row: AnyHandle, transform: &mut Transform, fraction: f32) {
        let Some(number) = self.find(row) else { return };
        let motion = &mut self.motions[number];
        if std::mem::take(&mut motion.is_shown) {
            let shown = match motion.is_dynamic_child() {
                true => self.records[number].shown,
                false => motion.on_way_to(motion.place, fraction),
            };
            exchange(transform, shown, motion.place);
        }
    }
}

#[system(stage = PreRender)]
pub(super) fn interpolate<R: Schema>(mut world: World<R>) {
    put_back(&mut world);
    let (fraction, interpolates) = (world.fixed_fraction(), physics(&mut world).interpolates);
    lend(&mut world, |world, simulation| {
        if !(interpolates && simulation.has_moved) {
            return;
        }
        simulation.shown_at = Some(fraction);
        world.each::<Moving>(|it| simulation.show(it.row, it.transform, fraction));
        if simulation.has_children {
            let unsaved = UnsavedPhysics::take(world);
            visit_children(world, &unsaved.order, |world, row, parent| {
                if let Some(it) = world.find::<Moving>(row) {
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
            world.each::<Moving>(|it| simulation.unshow(it.row, it.transform, fraction));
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
