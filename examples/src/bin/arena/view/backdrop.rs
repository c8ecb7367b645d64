//! The sky, in layers that slide past each other, and the fence round the field.

use crate::prelude::*;

/// Stars that drift past this corner come back on the other side.
const SKY: Vec2 = vec2(740.0, 420.0);

#[data]
pub struct Parallax {
    home: Vec2,
    /// How much of the player's movement it makes the other way.
    nearness: f32,
    /// Its speed to the left.
    drift: f32,
}

#[data]
pub struct Scenery(Transform2d, Sprite, Parallax);

#[data]
pub struct Fence(Transform2d, Rectangle, Option<Hidden>);

#[system(stage = Init)]
pub fn build(#[extra] glitter: &mut Random, mut cx: Context<Arena>) {
    let mut place = |sprite, home, nearness, drift, layer: f32| {
        let transform = Transform2d::at(home).with_depth(depth::SKY + layer);
        cx.append_deferred(Scenery(transform, sprite, Parallax { home, nearness, drift }));
    };
    place(Sprite::new("images/nebula.jpg"), Vec2::ZERO, 0.02, 0.0, 0.0);
    place(Sprite::new("images/planet.png"), vec2(-470.0, -340.0), 0.11, 0.0, 2.0);
    for _ in 0..150 {
        let near = glitter.fraction().powi(4);
        let color = looks::CYAN.mix(Color::WHITE, glitter.range(0.4..1.0));
        let star =
            looks::light("images/star.png", 7.0 + 12.0 * near, color.with_alpha(0.45 + 0.3 * near));
        place(star, glitter.range(-SKY..SKY), 0.03 + 0.06 * near, 2.0 + 12.0 * near, 1.0);
    }

    let line = Rectangle::new(2.0 * FIELD + 8.0, looks::CYAN.with_alpha(0.22));
    let transform = Transform2d::IDENTITY.with_depth(depth::FLOOR);
    cx.append_deferred(Fence(transform, line.with_corner_radius(14.0).with_outline(1.5), None));
}

#[system]
pub fn drift(
    parallax: &mut Parallax,
    transform: &mut Transform2d,
    #[extra] player: &PlayerPosition,
    delta: Delta,
) {
    parallax.home.x -= parallax.drift * delta.seconds();
    if parallax.home.x < -SKY.x {
        parallax.home.x += 2.0 * SKY.x;
        transform.position.x += 2.0 * SKY.x;
    }
    let goal = parallax.home - *player * parallax.nearness;
    transform.position = transform.position.lerp(goal, easing(8.0, delta));
}
