//! The game in bevy_ecs, with bevy_transform. Turrets are children of their ships.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_math::Quat;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::systems::*;
use mangle_core::glam::{Vec2, vec2};

use super::super::peer_worlds::BEVY;
use super::{
    Fuel, Goal, MOUNTS, Reload, Speed, checksum, homed, is_hit, is_in_view, is_reloaded, pilot,
    starts, take_damage,
};
use crate::Workload;
use crate::parts::{Health, step};

#[derive(Component, Clone, Copy)]
struct Target(Entity);

#[derive(Resource, Default)]
struct InView(u32);

#[derive(Message)]
struct Damage(Entity, i32);

fn position_of(transform: &Transform) -> Vec2 {
    vec2(transform.translation.x, transform.translation.y)
}

fn at(position: Vec2) -> Transform {
    Transform::from_xyz(position.x, position.y, 0.0)
}

fn track(mut chasers: Query<(&Target, &mut Goal)>, ships: Query<&Transform>) {
    chasers.par_iter_mut().for_each(|(target, mut goal)| {
        if let Ok(transform) = ships.get(target.0) {
            goal.bypass_change_detection().0 = position_of(transform);
        }
    });
}

fn steer(mut ships: Query<(&Transform, &mut Speed, &Goal), Without<Fuel>>) {
    let seconds = step();
    ships.iter_mut().for_each(|(transform, mut speed, goal)| {
        speed.bypass_change_detection().0 = pilot(position_of(transform), speed.0, goal.0, seconds);
    });
}

fn home(mut bullets: Query<(&Transform, &mut Speed, &Goal, &mut Fuel)>) {
    let seconds = step();
    bullets.iter_mut().for_each(|(transform, mut speed, goal, mut fuel)| {
        speed.bypass_change_detection().0 = homed(position_of(transform), speed.0, goal.0, seconds);
        fuel.bypass_change_detection().0 -= seconds;
    });
}

fn fly(mut bodies: Query<(&mut Transform, &Speed)>) {
    let seconds = step();
    bodies.iter_mut().for_each(|(mut transform, speed)| {
        transform.translation += bevy_math::vec3(speed.x, speed.y, 0.0) * seconds;
    });
}

fn face(mut bodies: Query<(&mut Transform, &Speed)>) {
    bodies.par_iter_mut().for_each(|(mut transform, speed)| {
        if let Some(way) = bevy_math::vec2(speed.x, speed.y).try_normalize() {
            transform.rotation = Quat::from_rotation_arc_2d(bevy_math::Vec2::X, way);
        }
    });
}

fn fire(
    mut turrets: Query<(&mut Transform, &mut Reload, &GlobalTransform, &ChildOf)>,
    targets: Query<&Target>,
    mut commands: Commands,
) {
    let (seconds, mut bullets) = (step(), Vec::new());
    turrets.iter_mut().for_each(|(mut transform, mut reload, world, ship)| {
        transform.rotation = Quat::from_rotation_z(reload.0 - 1.0);
        if is_reloaded(reload.bypass_change_detection(), seconds) {
            let position = vec2(world.translation().x, world.translation().y);
            let target = *targets.get(ship.parent()).unwrap();
            bullets.push((at(position), Speed(Vec2::ZERO), Goal(position), target, Fuel(2.0)));
        }
    });
    commands.spawn_batch(bullets);
}

fn strike(
    bullets: Query<(Entity, &Transform, &Goal, &Target, &Fuel)>,
    mut damage: MessageWriter<Damage>,
    mut commands: Commands,
) {
    bullets.iter().for_each(|(bullet, transform, goal, target, fuel)| {
        let hits = is_hit(position_of(transform), goal.0);
        if hits {
            damage.write(Damage(target.0, 7));
        }
        if hits || fuel.0 <= 0.0 {
            commands.entity(bullet).despawn();
        }
    });
}

fn suffer(mut damage: ResMut<Messages<Damage>>, mut ships: Query<&mut Health>) {
    for Damage(ship, amount) in damage.drain() {
        take_damage(&mut ships.get_mut(ship).unwrap(), amount);
    }
}

fn cull(all: Query<&GlobalTransform>, mut in_view: ResMut<InView>) {
    let is_seen = |world: &&GlobalTransform| {
        let world = world.affine();
        let [position, x_axis, y_axis] =
            [world.translation, world.x_axis, world.y_axis].map(|column| vec2(column.x, column.y));
        is_in_view(position, x_axis, y_axis)
    };
    in_view.0 = all.iter().filter(is_seen).count() as u32;
}

/// Its systems all conflict, so the executor has one thread. The heavier systems use the pool.
fn game() -> (World, Schedule) {
    ComputeTaskPool::get_or_init(TaskPool::new);
    let (mut world, starts) = (World::new(), starts());
    world.init_resource::<InView>();
    world.init_resource::<Messages<Damage>>();
    // Everything moves, so looking for what stands still would only cost time.
    world.insert_resource(StaticTransformOptimizations::Disabled);
    let ships: Vec<_> = starts.iter().map(|_| world.spawn_empty().id()).collect();
    for (&ship, start) in ships.iter().zip(starts) {
        let (speed, target) = (Speed(start.speed), Target(ships[start.target]));
        world.entity_mut(ship).insert((
            at(start.position),
            speed,
            Goal(Vec2::ZERO),
            target,
            Health(100),
        ));
        for (mount, reload) in MOUNTS.into_iter().zip(start.reloads) {
            world.spawn((at(mount), Reload(reload), ChildOf(ship)));
        }
    }
    let propagate = || (propagate_parent_transforms, sync_simple_transforms).chain();
    Schedule::default().add_systems(propagate()).run(&mut world);

    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    let update = (track, steer, home, fly, face, fire, strike, suffer).chain_ignore_deferred();
    schedule.add_systems((update, propagate(), cull).chain());
    (world, schedule)
}

pub(super) fn add(workload: Workload) -> Workload {
    let frame = |(world, schedule): &mut (World, Schedule)| {
        schedule.run(world);
        world.clear_trackers();
    };
    workload.with(BEVY, game, frame, |(world, _)| {
        let bullets = world.query::<&Fuel>().iter(world).count();
        let mut ships = world.query::<(&Transform, &Health)>();
        let ships = ships.iter(world).map(|(transform, health)| (position_of(transform), health.0));
        checksum(ships, bullets, world.resource::<InView>().0)
    })
}
