//! A gun, and a hanging wall that is far thinner than the way a bullet flies in one step.

use crate::prelude::*;

const MUZZLE: Vec2 = vec2(-20.0, 255.0);
pub(crate) const WALL_TOP: Vec2 = vec2(540.0, 310.0);
/// 150 units a step, against a wall of 4.
const SPEED: f32 = 9000.0;

/// Seconds until the gun fires by itself.
#[derive(Alias)]
pub(crate) struct Reload(f32);

/// Seconds until it is dropped.
#[derive(Alias)]
pub(crate) struct Lifetime(f32);

#[derive(Mangle)]
pub(crate) struct Gun(Reload);

#[derive(Mangle)]
pub(crate) struct Bullet {
    #[mangle(compose)]
    prop: Prop,
    lifetime: Lifetime,
}

#[derive(Mangle)]
pub(crate) struct ThinWall {
    #[mangle(compose)]
    prop: Prop,
    hinge: Joint2d,
}

pub(crate) fn build(world: &mut World<Yard>) {
    world.append_deferred(Gun(Reload(0.6)));
    world.append_deferred(Prop::wall(vec2(250.0, 205.0), vec2(700.0, 10.0)));

    let (half, collider) = (Vec2::Y * 46.0, Collider2d::cuboid(vec2(4.0, 92.0)).with_mass(4.0));
    let mut prop = Prop::dynamic(WALL_TOP - half, collider, Paint(Color::WHITE));
    prop.body.damping = 2.0;
    let hinge = Joint2d::hinge().with_anchor(half).to_world(WALL_TOP);
    world.append_deferred(ThinWall { prop, hinge });
}

#[system(stage = FixedUpdate)]
pub(crate) fn fire(reload: &mut Reload, #[extra] keys: &Keys, delta: Delta, mut cx: Context<Yard>) {
    *reload -= delta.seconds();
    if *reload <= 0.0 || keys.just_pressed(Key::Space) {
        *reload = 0.6;
        let collider = Collider2d::ball(4.0).with_mass(0.02).with_restitution(0.02);
        let mut prop = Prop::dynamic(MUZZLE, collider, Paint(Color::hex(0xffe066)));
        // Without `continuous` it would be before the wall in one step, and behind it in the next.
        prop.body = Body2d::dynamic().with_velocity(Vec2::X * SPEED).with_continuous(true);
        cx.append_deferred(Bullet { prop, lifetime: Lifetime(2.5) });
    }
}

#[system(stage = FixedUpdate)]
pub(crate) fn expire(lifetime: &mut Lifetime, delta: Delta, mut cx: Context<Yard>) {
    *lifetime -= delta.seconds();
    if *lifetime <= 0.0 {
        cx.detach();
    }
}

#[system(stage = Render)]
pub(crate) fn draw_gun(reload: &Reload, #[extra] canvas: &mut Canvas) {
    let recoil = Vec2::NEG_X * (reload - 0.4).max(0.0) * 50.0;
    for (offset, size, paint) in [
        (vec2(-46.0, -28.0), vec2(14.0, 36.0), Paint::CONCRETE),
        (vec2(-24.0, 0.0) + recoil, vec2(56.0, 11.0), Paint::IRON),
        (vec2(-46.0, 0.0), vec2(40.0, 24.0), Paint::IRON),
    ] {
        canvas.draw(Rectangle::new(size, paint.0).with_corner_radius(4.0), MUZZLE + offset);
    }
}

#[system(stage = Render)]
pub(crate) fn draw_trail(
    transform: &Transform2d,
    body: &Body2d,
    paint: &Paint,
    _: &Lifetime,
    #[extra] canvas: &mut Canvas,
) {
    let position = transform.position;
    let tail = (body.velocity / 40.0).clamp_length_max(position.distance(MUZZLE));
    for n in 1..=6 {
        let streak = Line::new(Vec2::ZERO, -tail * n as f32 / 6.0, 3.0, paint.with_alpha(0.25));
        canvas.draw(streak, position);
    }
}
