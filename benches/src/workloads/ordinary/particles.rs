//! Four systems on `Vec2`s and a struct: swirl with a speed limit, move, bounce off the walls, and
//! fade until it is time to start again.

use mangle_core::prelude::*;

use crate::Workload;
use crate::parts::*;

components!(Place(Vec2), Speed(Vec2), Glow(Fading));

#[derive(Clone, Copy)]
#[allow(unreachable_pub, reason = "gecs names its components in public items")]
pub struct Fading {
    age: f32,
    lifetime: f32,
    alpha: f32,
}

#[derive(Mangle)]
struct Row(Place, Speed, Glow);

const SIZE: f32 = 200.0;

#[system]
fn swirl(place: &Place, speed: &mut Speed, delta: Delta) {
    let inwards = (Vec2::splat(SIZE / 2.0) - *place).normalize_or_zero();
    *speed += (inwards * 20.0 + inwards.perp() * 60.0) * delta.seconds();
    *speed = speed.clamp_length_max(90.0);
}

#[system]
fn fly(place: &mut Place, speed: &Speed, delta: Delta) {
    *place += *speed * delta.seconds();
}

#[system]
fn bounce(place: &mut Place, speed: &mut Speed) {
    if place.x < 0.0 || place.x > SIZE {
        speed.x *= -0.8;
    }
    if place.y < 0.0 || place.y > SIZE {
        speed.y *= -0.8;
    }
    *place = place.clamp(Vec2::ZERO, Vec2::splat(SIZE));
}

#[system]
fn fade(glow: &mut Glow, place: &mut Place, delta: Delta) {
    glow.age += delta.seconds();
    if glow.age >= glow.lifetime {
        glow.age = 0.0;
        *place = Vec2::splat(SIZE / 2.0);
    }
    glow.alpha = (1.0 - glow.age / glow.lifetime).powi(2);
}

#[derive(Schema)]
#[mangle(types(Row), systems(swirl, fly, bounce, fade))]
struct Game;

fn rows() -> impl ExactSizeIterator<Item = (Place, Speed, Glow)> {
    super::rows(|random| {
        let glow = Fading { age: random.f32(), lifetime: 1.0 + random.f32() * 3.0, alpha: 1.0 };
        (Place(point_within(SIZE, random)), Speed(point_within(160.0, random) - 80.0), Glow(glow))
    })
}

fn checksum(place: &Vec2, _: &Vec2, glow: &Fading) -> Vec3 {
    place.extend(glow.alpha)
}

rivals! {
    gecs: ParticlesRow, rows: rows(), checksum: checksum,
    let delta = Delta::from_seconds(step());
    |place: Place, speed: Speed, glow: Glow|
        swirl(place, speed, delta),
        fly(place, speed, delta),
        bounce(place, speed),
        fade(glow, place, delta),
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("particles").mangle(
        || registry_of::<Game, _>(rows().map(|(a, b, c)| Row(a, b, c))),
        process,
        |registry| {
            sum(registry.iter::<(&Place, &Speed, &Glow)>().map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
