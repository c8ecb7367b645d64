//! The schema, and the systems that take a step.

use std::mem::take;

use mangle_core::log;
use mangle_core::prelude::*;

use super::body::Body;
use super::collider::Collider;
use super::collision::Collision;
use super::compare::{compare_bodies, compare_bodiless};
use super::controller::{find_misplaced_characters, gather_characters, note_facings};
use super::dimension::{ShapesPlugin, TransformPlugin};
use super::ground::{GroundPlugin, find_maps};
use super::interpolation::{end_interpolation, interpolate, put_back, recover};
use super::parts::{find_misplaced, gather_lists, gather_parts};
use super::physics::{Physics, lend, physics};
use super::resume::{ResumePlugin, resume};
use super::rows::{read_rows, write_rows};
use super::simulation::Simulation;
use super::sync_joints::{measure_joints, read_joints};
use super::touches::Crossings;
use super::unsaved::UnsavedPhysics;
use crate::PhysicsError;
use crate::error::{Cause, name_of};

named! {
    /// Simulates a game's bodies, characters, colliders and joints: list it in `plugins(..)`.
    ///
    /// It takes a step at the start of each `PostFixedUpdate`. From `PreRender` to the end of
    /// `Render`, moving bodies' transforms are between their last two steps.
    #[derive(Schema)]
    #[mangle(plugins(TransformPlugin, ShapesPlugin, ResumePlugin, GroundPlugin))]
    #[mangle(extra(Physics, UnsavedPhysics), events(Collision))]
    #[mangle(systems(prepare_physics, gather_characters, compare_bodies, compare_bodiless))]
    #[mangle(systems(note_facings, find_misplaced_characters))]
    #[mangle(systems(gather_lists, gather_parts, find_misplaced, step_physics, check_physics))]
    #[mangle(systems(recover, interpolate, end_interpolation, hide_dropped, hide_dropped_list))]
    #[mangle(systems(hide_dropped_body))]
    pub struct Physics2dPlugin or Physics3dPlugin;
}

/// Readies the rows and the simulation for the systems that compare them.
#[system(stage = PostFixedUpdate)]
fn prepare_physics<R: Schema>(mut world: World<R>, delta: Delta) -> Result<(), PhysicsError> {
    resume(&mut world);
    put_back(&mut world);
    let home = physics(&mut world);
    home.check().map_err(|cause| PhysicsError::of_type(Physics::NAME, cause))?;
    let metre = home.units_per_meter;
    home.simulation.take_if(|it| it.engine.integration_parameters.length_unit != metre);
    let simulation = home.simulation.get_or_insert_with(|| Box::new(Simulation::new(metre)));
    simulation.begin_step(home.gravity * metre, delta.seconds());
    Ok(())
}

#[system(stage = PostFixedUpdate)]
fn step_physics<R: Schema>(mut world: World<R>) {
    let world = &mut world;
    let home = physics(world);
    let Some(mut simulation) = home.simulation.take() else { return };
    let (mut gathered, mut touches) = (take(&mut home.gathered), take(&mut home.touches));
    let mut unsaved = UnsavedPhysics::take(world);

    if let Some(row) = gathered.misplaced.take() {
        simulation.complain(row, Cause::BodyInPart);
    }
    read_rows(world, &mut simulation, &gathered, &unsaved.order);
    gathered.clear();
    simulation.sweep();
    find_maps(world, &mut simulation);
    simulation.follow_maps();
    simulation.weigh();
    simulation.shove();
    read_joints(world, &mut simulation, &unsaved);

    let crossings = Crossings::default();
    let walkers = gathered.characters.take(world, &mut simulation, &unsaved.order);
    simulation.watch_maps(&walkers);
    simulation.step(&crossings);
    gathered.characters.walk(world, &mut simulation, walkers);
    write_rows(world, &mut simulation, &unsaved.order);
    measure_joints(world, &mut simulation);
    touches.find(&simulation, crossings, &unsaved.order, |row| world.is_heard::<Collision>(row));
    touches.pass_on(&unsaved.order, |row| world.is_transient(row));
    touches.report(&unsaved.order, |row, collision| world.post_to(row, collision));
    unsaved.remember(&simulation, &touches, |row| world.is_transient(row));

    for (row, warning) in simulation.scratch.warnings.drain(..) {
        log::warn!("{}: {warning}", name_of(world, row));
    }
    let fault = simulation.scratch.fault.take();
    let error = fault.map(|(row, cause)| PhysicsError::of_row(world, row, cause));
    let error = unsaved.schema_fault.clone().or(error);
    unsaved.put_back(world);
    let home = physics(world);
    (home.simulation, home.error) = (Some(simulation), error);
    (home.gathered, home.touches) = (gathered, touches);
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

/// Such a row may have a map.
#[derive(Signature)]
struct Bare<'a> {
    _body: &'a Body,
    _no_collider: Without<Collider>,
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

#[system(optional)]
fn hide_dropped_body<R: Schema>(#[event] _: &Dropped, mut it: Match<Bare, R>) {
    let row = it.handle();
    hide(&mut it.world(), row);
}

fn hide<R: Schema>(world: &mut World<R>, row: AnyHandle) {
    lend(world, |_, simulation| {
        if let Some(number) = simulation.find(row) {
            simulation.motions[number].hide();
        }
    });
}
