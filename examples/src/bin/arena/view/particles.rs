//! Short-lived rows that are only to be seen.

use crate::prelude::*;

/// The scale at each end of a lifetime.
#[data]
pub struct Swell {
    pub from: f32,
    pub to: f32,
}

/// Sparks, shards, a flash or a shock wave: it is all in the emitter. The `Velocity` is what a new
/// game sweeps away.
#[data]
pub struct Effect(Transform2d, Emitter2d, Velocity);

impl Effect {
    pub fn new(position: Vec2, emitter: Emitter2d) -> Self {
        Self(Transform2d::at(position).with_depth(depth::FIRE), emitter, Velocity(Vec2::ZERO))
    }
}

/// Particles of light that stand still, shrink and fade.
pub fn embers(emitter: Emitter2d, color: Color) -> Emitter2d {
    emitter
        .with_image("images/glow.png")
        .with_blend(Blend::Additive)
        .with_color(color)
        .with_speed(0.0)
        .with_drag(3.0)
        .with_size_over_life([1.0, 0.71, 0.56, 0.51, 0.5])
        .with_color_over_life([1.0, 0.9, 0.45, 0.0].map(|alpha| Color::WHITE.with_alpha(alpha)))
}

/// With `Root`, a flame that has gone out doesn't take its ship along.
#[system]
pub fn clear_away(#[event] _: &EmitterFinished, _: &Emitter2d, _: Root, mut cx: Context<Arena>) {
    cx.drop_deferred(cx.handle());
}

#[data]
pub struct Caption(Transform2d, Text, Velocity, Lifetime);

impl Caption {
    pub fn new(position: Vec2, words: String, color: Color) -> Self {
        let transform = Transform2d::at(position + Vec2::Y * 50.0).with_depth(depth::LABELS);
        let text = looks::lettering(words.into(), 17.0, color).with_outline(1.5);
        Self(transform, text, Velocity(Vec2::Y * 40.0), Lifetime::new(0.9))
    }
}

#[data]
pub struct Explosion(Transform2d, Sprite, Animation, Velocity);

impl Explosion {
    /// The larger, the slower.
    pub fn new(position: Vec2, size: f32, random: &mut Random) -> Self {
        let way = random.direction();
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
