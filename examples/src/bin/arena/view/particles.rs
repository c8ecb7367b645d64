//! Short-lived rows that are only to be seen. Having a `Velocity` and a `Lifetime`, they move and
//! expire by the same systems as everything else.

use crate::prelude::*;

/// The scale at each end of a lifetime.
#[derive(Mangle, Serialize, Deserialize)]
pub struct Swell {
    pub from: f32,
    pub to: f32,
}

/// A spark, a shard, a flash or a shock wave: it is all in the sprite.
#[derive(Mangle, Serialize, Deserialize)]
pub struct Particle {
    #[mangle(compose)]
    pub body: Body,
    sprite: Sprite,
    lifetime: Lifetime,
    pub swell: Swell,
    pub spin: Spin,
}

impl Particle {
    /// One that shrinks.
    pub fn new(sprite: Sprite, position: Vec2, velocity: Vec2, seconds: f32) -> Self {
        let body = Body::new(position, velocity, 0.0, depth::FIRE);
        let (lifetime, swell) = (Lifetime::new(seconds), Swell { from: 1.0, to: 0.5 });
        Self { body, sprite, lifetime, swell, spin: Spin(0.0) }
    }
}

#[derive(Mangle, Serialize, Deserialize)]
pub struct Caption(Transform2d, Text, Velocity, Lifetime);

impl Caption {
    pub fn new(position: Vec2, words: String, color: Color) -> Self {
        let transform = Transform2d::at(position + Vec2::Y * 50.0).with_depth(depth::LABELS);
        let text = looks::lettering(words.into(), 17.0, color).with_outline(1.5);
        Self(transform, text, Velocity(Vec2::Y * 40.0), Lifetime::new(0.9))
    }
}

#[derive(Mangle, Serialize, Deserialize)]
pub struct Explosion(Transform2d, Sprite, Animation, Velocity);

impl Explosion {
    /// The larger, the slower.
    pub fn new(position: Vec2, size: f32, dice: &mut Dice) -> Self {
        let way = dice.direction();
        let sheet = SpriteSheet::new(160, 160, 6);
        Self(
            Transform2d::at(position).with_rotation(way.to_angle()).with_depth(depth::FIRE - 0.1),
            Sprite::new("images/explosion.png").with_size(Vec2::splat(size)),
            Animation::new(sheet, 0..24, 380.0 / size.sqrt()).with_mode(LoopMode::Once),
            Velocity(way * 25.0),
        )
    }
}

#[system]
pub fn burn_out(#[event] event: &AnimationEvent, mut cx: Context<Arena>) {
    if let AnimationEvent::Finished(_) = event {
        cx.drop_deferred(cx.handle());
    }
}

#[system]
pub fn slow_down(_: &Swell, velocity: &mut Velocity, delta: Delta) {
    *velocity *= 1.0 - easing(3.0, delta);
}

#[system]
pub fn swell(swell: &Swell, lifetime: &Lifetime, transform: &mut Transform2d) {
    transform.scale = Vec2::splat(swell.to + (swell.from - swell.to) * lifetime.fraction().powi(3));
}

/// Everything with a lifetime fades at the end of it, except portals.
#[system]
pub fn fade_sprite(lifetime: &Lifetime, sprite: &mut Sprite, _: Without<EnemyKind>) {
    sprite.color.a = sprite.color.a.min(lifetime.left.max(1.3 * lifetime.fraction()));
}

#[system]
pub fn fade_text(lifetime: &Lifetime, text: &mut Text) {
    text.color.a = 3.0 * lifetime.fraction();
}
