//! Shows moving bodies between their last two steps while they are drawn, and then puts them back.

use mangle_core::prelude::*;

use super::dimension::{self, Affine, Transform};
use super::physics::{lend, physics};
use super::place::Place;
use super::rows::{Moving, visit_children};
use super::simulation::{Record, Simulation};

impl Record {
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
    if transform.position == expected.position {
        transform.position = new.position;
    }
    if transform.rotation == expected.rotation {
        transform.rotation = new.rotation;
    }
}

impl Simulation {
    /// `frame` is for a dynamic child.
    #[inline(always)]
    fn show(
        &mut self,
        row: AnyHandle,
        transform: &mut Transform,
        fraction: f32,
        frame: Option<Affine>,
    ) {
        let Some(number) = self.find(row) else { return };
        let record = &mut self.records[number];
        // One that the game has moved since is drawn where it was put.
        if record.moved_at != self.now
            || transform.position != record.place.position
            || record.is_dynamic_child() != frame.is_some()
        {
            return;
        }
        record.is_shown = true;
        if frame.is_none() {
            return exchange(transform, record.place, record.on_way_to(record.place, fraction));
        }
        let pose = self.engine.bodies[record.handle].position();
        let rotation = dimension::from_turn(pose.rotation);
        let goal = Place { position: pose.translation, rotation, scale: record.scale };
        record.shown = record.place.moved_to(record.on_way_to(goal, fraction), frame);
        exchange(transform, record.place, record.shown);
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
        world.each::<Moving>(|it| simulation.show(it.row, it.transform, fraction, None));
        if simulation.has_children {
            visit_children(world, |world, row, parent| {
                if let Some(it) = world.find::<Moving>(row) {
                    simulation.show(row, it.transform, fraction, Some(parent.frame));
                }
            });
        }
    });
}

pub(super) fn put_back<R: Schema>(world: &mut World<R>) {
    lend(world, |world, simulation| {
        let Some(fraction) = simulation.shown_at.take() else { return };
        world.each::<Moving>(|it| {
            let Some(number) = simulation.find(it.row) else { return };
            let record = &mut simulation.records[number];
            if std::mem::take(&mut record.is_shown) {
                let shown = match record.is_dynamic_child() {
                    true => record.shown,
                    false => record.on_way_to(record.place, fraction),
                };
                exchange(it.transform, shown, record.place);
            }
        });
    });
}

#[system(stage = PostRender)]
pub(super) fn end_interpolation<R: Schema>(mut world: World<R>) {
    put_back(&mut world);
}

/// An error may have cut the last frame short.
#[system(stage = First)]
pub(super) fn recover<R: Schema>(mut world: World<R>) {
    put_back(&mut world);
}
