//! A whole frame of a game, with each engine's own transforms, events and threads.
//!
//! 20,000 ships each chase another, and turn to face their way. Each has two turrets, which sweep
//! and fire. About 20,000 bullets home in on their targets, and send damage when they hit. Last,
//! every ship, turret and bullet is placed in the world and culled, as a renderer would begin.

#[cfg(feature = "peers")]
mod peers;

use mangle_core::prelude::*;
use mangle_core::tuning::Tuning;
use mangle_transform::{Transform2d, Transform2dPlugin};

use super::and_peers;
use crate::Workload;
use crate::parts::*;

const SHIPS: usize = 20_000;
/// Ships fight in groups of this many, which are scattered through the table.
const GROUP: usize = 10;
const RELOAD_SECONDS: f32 = 2.0;
const MOUNTS: [Vec2; 2] = [vec2(1.0, 2.0), vec2(1.0, -2.0)];

components!(Speed(Vec2), Goal(Vec2), Reload(f32), Fuel(f32));

/// What a ship starts with. `target` is the index of another ship.
#[derive(Clone, Copy)]
struct Start {
    position: Vec2,
    speed: Vec2,
    reloads: [f32; 2],
    target: usize,
}

fn starts() -> Vec<Start> {
    let (mut random, order) = (fastrand::Rng::with_seed(1), shuffled(0..SHIPS));
    let blank = Start { position: Vec2::ZERO, speed: Vec2::ZERO, reloads: [0.0; 2], target: 0 };
    let mut starts = vec![blank; SHIPS];
    for group in order.chunks(GROUP) {
        let corner = point_within(4000.0, &mut random);
        for (place, &ship) in group.iter().enumerate() {
            starts[ship] = Start {
                position: corner + point_within(100.0, &mut random),
                speed: point_within(40.0, &mut random) - 20.0,
                reloads: [(); 2].map(|()| random.f32() * RELOAD_SECONDS),
                target: group[(place + 1) % GROUP],
            };
        }
    }
    starts
}

/// A ship's new speed. It closes in on its goal, and then circles it.
#[inline]
fn pilot(position: Vec2, speed: Vec2, goal: Vec2, seconds: f32) -> Vec2 {
    let way = goal - position;
    let wanted = if way.length_squared() > 1600.0 { way } else { way.perp() - way };
    let force = (wanted.normalize_or_zero() * 30.0 - speed).clamp_length_max(20.0);
    (speed + force * seconds).clamp_length_max(25.0)
}

/// Counts a turret's reload down. Returns whether the turret fires.
#[inline]
fn is_reloaded(reload: &mut f32, seconds: f32) -> bool {
    *reload -= seconds;
    let fires = *reload <= 0.0;
    if fires {
        *reload += RELOAD_SECONDS;
    }
    fires
}

/// A bullet's new speed.
#[inline]
fn homed(position: Vec2, speed: Vec2, goal: Vec2, seconds: f32) -> Vec2 {
    speed + ((goal - position).normalize_or_zero() * 80.0 - speed) * (6.0 * seconds)
}

#[inline]
fn is_hit(position: Vec2, goal: Vec2) -> bool {
    position.distance_squared(goal) < 36.0
}

/// A ship that dies is replaced on the spot, which keeps the frames alike.
#[inline]
fn take_damage(health: &mut i32, damage: i32) {
    *health -= damage;
    if *health <= 0 {
        *health = 100;
    }
}

/// Whether a unit square with these axes touches the middle of the field.
#[inline]
fn is_in_view(position: Vec2, x_axis: Vec2, y_axis: Vec2) -> bool {
    ((position - 2000.0).abs() - x_axis.abs() - y_axis.abs()).max_element() < 1000.0
}

/// The engines round a turret's place differently, so a bullet counts but its position doesn't.
fn checksum(ships: impl Iterator<Item = (Vec2, i32)>, bullets: usize, in_view: u32) -> u64 {
    let ships = ships.map(|(position, health)| position.bits() ^ health.bits());
    sum(ships.chain([bullets as u64, in_view.into()]))
}

#[derive(Alias, Clone, Copy)]
struct Target(AnyHandle);

#[derive(Mangle)]
struct Ship {
    transform: Transform2d,
    speed: Speed,
    goal: Goal,
    target: Target,
    health: Health,
    turrets: [Turret; 2],
}

#[derive(Mangle)]
struct Turret {
    transform: Transform2d,
    reload: Reload,
}

#[derive(Mangle)]
struct Bullet {
    transform: Transform2d,
    speed: Speed,
    goal: Goal,
    target: Target,
    fuel: Fuel,
}

#[derive(Mangle, Default)]
struct View {
    in_view: u32,
}

struct Damage(i32);

#[system]
fn track(mut it: Match<(&Target, &mut Goal), Game>) {
    let Some((&target, _)) = it.fields() else { return };
    if let Some(goal) = it.peek::<&Transform2d>(target).map(|transform| transform.position)
        && let Some((_, own)) = it.fields()
    {
        *own = goal;
    }
}

#[system]
fn steer(transform: &Transform2d, speed: &mut Speed, goal: &Goal, _: Without<Fuel>, delta: Delta) {
    *speed = pilot(transform.position, *speed, *goal, delta.seconds());
}

#[system]
fn home(transform: &Transform2d, speed: &mut Speed, goal: &Goal, fuel: &mut Fuel, delta: Delta) {
    *speed = homed(transform.position, *speed, *goal, delta.seconds());
    *fuel -= delta.seconds();
}

#[system]
fn fly(transform: &mut Transform2d, speed: &Speed, delta: Delta) {
    transform.position += *speed * delta.seconds();
}

#[system]
fn face(transform: &mut Transform2d, speed: &Speed) {
    transform.look_at(transform.position + *speed);
}

#[system]
fn fire(
    transform: &mut Transform2d,
    reload: &mut Reload,
    #[owner] target: &Target,
    delta: Delta,
    mut cx: Context<Game>,
) {
    transform.rotation = *reload - 1.0;
    if is_reloaded(reload, delta.seconds()) {
        let position = transform.world_position();
        cx.append_deferred(Bullet {
            transform: Transform2d::at(position),
            speed: Speed(Vec2::ZERO),
            goal: Goal(position),
            target: Target(*target),
            fuel: Fuel(2.0),
        });
    }
}

#[system]
fn strike(
    transform: &Transform2d,
    goal: &Goal,
    target: &Target,
    fuel: &Fuel,
    mut cx: Context<Game>,
) {
    let hits = is_hit(transform.position, *goal);
    if hits {
        cx.post_to(*target, Damage(7));
    }
    if hits || *fuel <= 0.0 {
        cx.drop_deferred(cx.handle());
    }
}

#[system]
fn suffer(#[event] damage: &Damage, health: &mut Health) {
    take_damage(health, damage.0);
}

#[system(stage = PreRender)]
fn clear_view(#[extra] in_view: &mut u32) {
    *in_view = 0;
}

#[system(stage = Render)]
fn cull(transform: &Transform2d, #[extra] in_view: &mut u32) {
    let world = transform.world();
    *in_view += u32::from(is_in_view(world.position, world.x_axis, world.y_axis));
}

#[derive(Schema)]
#[mangle(types(Ship, Bullet), plugins(Transform2dPlugin), extra(View))]
#[mangle(systems(track, steer, home, fly, face, fire, strike, suffer, clear_view, cull))]
struct Game;

fn registry() -> Registry<Game> {
    let starts = starts();
    let mut registry = registry_of::<Game, _>(starts.iter().map(|start| Ship {
        transform: Transform2d::at(start.position),
        speed: Speed(start.speed),
        goal: Goal(Vec2::ZERO),
        target: Target(AnyHandle::default()),
        health: Health(100),
        turrets: [0, 1].map(|mount| Turret {
            transform: Transform2d::at(MOUNTS[mount]),
            reload: Reload(start.reloads[mount]),
        }),
    }));
    let ships: Vec<_> = registry.handles::<Ship>().collect();
    for (&ship, start) in ships.iter().zip(starts) {
        *registry.find::<&mut Target>(ship).unwrap() = ships[start.target].into();
    }
    registry
}

pub(super) fn workload() -> Workload {
    let workload = Workload::new("frame").mangle_with(Tuning::ON, registry, process, |registry| {
        let ships = registry.iter::<(&Transform2d, &Health)>();
        let ships = ships.map(|(transform, health)| (transform.position, *health));
        checksum(ships, registry.len::<Bullet>(), registry.extra().in_view)
    });
    // The bullets reach their full number after a few seconds.
    Workload { warm_up: 240, ..and_peers!(workload, add) }
}
