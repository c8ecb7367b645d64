//! What ships carry. Each part has a transform of its own, inside its owner's, so it follows with
//! no code. Its system only reads the state of the `#[owner]`, and shows it.

use super::particles::embers;
use crate::prelude::*;

#[data]
pub struct Flame(Transform2d, Sprite, Jet, #[serde(default = "wake")] Emitter2d);

/// The glow that a flame leaves behind, at a rate that `leave_trail` sets.
fn wake() -> Emitter2d {
    let puffs = embers(Emitter2d::default(), Color::WHITE).with_life(0.5).with_size(17.0);
    puffs.with_aspect(3.75).with_streak(0.0).with_inherit_velocity(-0.05)
}

#[data]
pub struct Jet;

impl Flame {
    pub fn all(look: Look) -> Vec<Self> {
        let sprite = looks::light("images/flame.png", 0.0, look.color.mix(Color::WHITE, 0.25));
        let sprite = sprite.with_size(vec2(40.0, 21.0)).with_anchor(Anchor::RIGHT);
        let flame =
            |&nozzle| Self(Transform2d::at(nozzle).with_depth(-0.1), sprite.clone(), Jet, wake());
        look.nozzles.iter().map(flame).collect()
    }
}

#[system]
pub fn flicker(
    _: &Jet,
    transform: &mut Transform2d,
    #[owner] velocity: &Velocity,
    #[extra] glitter: &mut Random,
) {
    transform.scale.x = glitter.range(0.6..0.8) + velocity.length() / 600.0;
}

#[data]
pub struct Barrel(Transform2d, Sprite, Swivel);

/// Turns to where its owner's gun aims or, if its owner has none, to the player.
#[data]
pub struct Swivel;

impl Barrel {
    pub fn new(image: &'static str, scale: f32, forward: f32) -> Self {
        let sprite = Sprite::new(image).with_scale(scale);
        Self(Transform2d::at(Vec2::X * forward).with_depth(0.2), sprite, Swivel)
    }
}

#[system]
pub fn swivel(
    _: &Swivel,
    transform: &mut Transform2d,
    #[owner] gun: Option<&Gun>,
    #[extra] player: &PlayerPosition,
) {
    match gun.map(|gun| gun.aim) {
        Some(Some(aim)) => transform.look_at(transform.world_position() + aim),
        Some(None) => transform.rotation = 0.0,
        None => transform.look_at(*player),
    }
}

#[data]
pub struct Bubble(Transform2d, Sprite, Shimmer);

#[data]
pub struct Shimmer;

impl Bubble {
    pub fn new(size: f32) -> Self {
        let sprite = looks::light("images/shield.png", size, looks::CYAN.with_alpha(0.0));
        Self(Transform2d::IDENTITY.with_depth(0.3), sprite, Shimmer)
    }
}

/// With `Option<&Shield>`, a turret that has none would show its boss's.
#[system]
pub fn shimmer(_: &Shimmer, sprite: &mut Sprite, #[owner] shield: &Option<Shield>) {
    sprite.color.a = shield.as_ref().map_or(0.0, |shield| 3.0 * shield.seconds);
}
