//! The schema, and the system that takes a step.

use std::mem::take;

use mangle_core::prelude::*;

use super::collider::Collider;
use super::collision::Collision;
use super::dimension::{ShapesPlugin, TransformPlugin};
use super::interpolation::{end_interpolation, interpolate, put_back, recover};
use super::parts::{find_misplaced, gather_lists, gather_parts};
use super::physics::{Physics, lend, physics};
use super::rows::{read_rows, write_rows};
use super::simulation::Simulation;
use super::sync_joints::read_joints;
use super::touches::Crossings;
use crate::PhysicsError;

named! {
    /// Simulates a game's bodies, colliders and joints: list it in `plugins(..)`.
    ///
    /// It takes a step at the start of each `PostFixedUpdate`. From `PreRender` to the end of
    /// `Render`, moving bodies' transforms are between their last two steps.
    #[derive(Schema)]
    #[mangle(plugins(TransformPlugin, ShapesPlugin), extra(Physics), events(Collision))]
    #[mangle(systems(gather_lists, gather_parts, find_misplaced, step_physics, check_physics))]
    #[mangle(systems(recover, interpolate, end_interpolation, hide_dropped, hide_dropped_list))]
    pub struct Physics2dPlugin or Physics3dPlugin;
}

#[system(stage = PostFixedUpdate)]
fn step_physics<R: Schema>(mut world: World<R>, delta: Delta) -> Result<(), PhysicsError> {
    let world = &mut world;
    put_back(world);
    let home = physics(world);
    if let Err(cause) = home.check() {
        home.gathered.clear();
        return Err(PhysicsError::of_settings(Physics::NAME, cause));
    }
    let metre = home.units_per_meter;
    let kept = home.simulation.take();
    let kept = kept.filter(|it| it.engine.integration_parameters.length_unit == metre);
    let mut simulation = kept.unwrap_or_else(|| Box::new(Simulation::new(metre)));
    let (mut gathered, mut touches) = (take(&mut home.gathered), take(&mut home.touches));
    let is_rebuilding = take(&mut home.is_rebuilding);

    simulation.begin_step(home.gravity * metre, delta.seconds());
    if let Some(row) = gathered.misplaced.take() {
        let cause = "a part of it has a body, which only a row can: `compose` that part";
        simulation.complain(row, cause.into());
    }
    read_rows(world, &mut simulation, &gathered);
    gathered.clear();
    simulation.sweep();
    simulation.weigh();
    simulation.shove();
    read_joints(world, &mut simulation, is_rebuilding);

    let crossings = Crossings::default();
    simulation.step(&crossings);
    write_rows(world, &mut simulation);
    touches.find(&simulation, crossings, |row| world.is_heard::<Collision>(row));
    touches.report(|row, collision| world.post_to(row, collision));

    let fault = simulation.scratch.fault.take();
    let error = fault.map(|(row, cause)| PhysicsError::of_row(world, row, cause));
    let home = physics(world);
    (home.simulation, home.error) = (Some(simulation), error);
    (home.gathered, home.touches) = (gathered, touches);
    Ok(())
}

/// An error from the step itself would discard its collisions.
#[system(stage = PostFixedUpdate)]
fn check_physics(#[extra] physics: &mut Physics) -> Result<(), PhysicsError> {
    physics.error.take().map_or(Ok(()), Err)
}

#[derive(Signature)]
struct Own<'a> {
    _collider: &'a Collider,
}

#[derive(Signature)]
struct Listed<'a> {
    _colliders: &'a Vec<Collider>,
}

/// Keeps a row out of queries until the next step frees it.
#[system(optional)]
fn hide_dropped<R: Schema>(#[event] _: &Dropped, mut it: Match<Own, R>) {
    let row = it.handle();
    hide(&mut it.world(), row);
}

#[system(optional)]
fn hide_dropped_list<R: Schema>(#[event] _: &Dropped, mut it: Match<Listed, R>) {
    let row = it.handle();
    hide(&mut it.world(), row);
}

fn hide<R: Schema>(world: &mut World<R>, row: AnyHandle) {
    lend(world, |_, simulation| {
        if let Some(number) = simulation.find(row) {
            simulation.motions[number].is_gone = true;
        }
    });
}
