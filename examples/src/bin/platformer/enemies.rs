//! Slimes walk up and down, and bats find their way to the hero.

use crate::prelude::*;

#[data]
pub struct Slime(#[mangle(compose)] Actor, Character2d, Pace);
#[data]
pub struct Bat(#[mangle(compose)] Actor, Sight);

/// Pixels a second, to the right.
#[data(alias)]
pub struct Pace(f32);
/// How far away the hero wakes a bat.
#[data(alias)]
pub struct Sight(f32);

#[system(stage = FixedUpdate)]
pub fn patrol(
    character: &mut Character2d,
    pace: &mut Pace,
    transform: &Transform2d,
    sprite: &mut Sprite,
    #[extra] physics: &Physics2d,
) {
    let ahead = transform.position + vec2(8.0 * pace.signum(), 0.0);
    let floor = physics.cast_ray(ahead, Vec2::NEG_Y, 6.0, QueryFilter::default());
    if character.is_grounded() && (character.is_on_wall() || floor.is_none()) {
        *pace = -*pace;
    }
    (character.velocity.x, sprite.flip_x) = (*pace, *pace < 0.0);
}

#[system(stage = FixedUpdate)]
pub fn chase(
    transform: &mut Transform2d,
    sight: &Sight,
    heroes: Query<(&Transform2d, &Followed)>,
    maps: Query<(&Transform2d, &Tilemap)>,
    delta: Delta,
) {
    let at = transform.position;
    if let Some((hero, _)) = heroes.iter().find(|(it, _)| it.position.distance(at) < *sight)
        && let Some((origin, map)) = maps.iter().next()
        && let Some(path) = map.find_path(origin, at, hero.position)
    {
        let next = *path.first().unwrap_or(&hero.position);
        transform.position = at.move_towards(next, 32.0 * delta.seconds());
    }
}
