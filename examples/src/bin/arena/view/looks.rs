//! Which picture each thing has, and the game's colours.

use std::fmt::Display;

use crate::prelude::*;

/// Back to front. A part's depth adds to its owner's.
pub mod depth {
    pub const SKY: f32 = -9.0;
    pub const LEVEL: f32 = -4.0;
    pub const FLOOR: f32 = -3.0;
    pub const BOSS: f32 = -2.0;
    pub const SHIPS: f32 = 0.0;
    pub const FIRE: f32 = 1.0;
    pub const PLAYER: f32 = 2.0;
    pub const BULLETS: f32 = 3.0;
    pub const LABELS: f32 = 4.0;
}

pub const CYAN: Color = Color::hex(0x3fd2ff);
pub const GREEN: Color = Color::hex(0x4dff9a);
pub const GOLD: Color = Color::hex(0xffd23f);
pub const ORANGE: Color = Color::hex(0xff8a2a);
pub const RED: Color = Color::hex(0xff4560);
pub const PALE: Color = Color::hex(0x9db4e8);
pub const NIGHT: Color = Color::hex(0x050818);

/// The picture faces right, and has two pixels for each unit.
#[derive(Clone, Copy)]
pub struct Look {
    pub image: &'static str,
    /// How much of it can be hit.
    pub radius: f32,
    /// The colour of its flames and sparks.
    pub color: Color,
    pub depth: f32,
    pub nozzles: &'static [Vec2],
}

impl Look {
    const fn new(image: &'static str, radius: f32, color: Color) -> Self {
        Self { image, radius, color, depth: depth::SHIPS, nozzles: &[] }
    }

    const fn at(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    const fn driven(self, nozzles: &'static [Vec2]) -> Self {
        Self { nozzles, ..self }
    }

    pub fn sprite(self) -> Sprite {
        Sprite::new(self.image).with_scale(0.5)
    }
}

pub const PLAYER: Look = Look::new("images/player.png", 12.0, CYAN)
    .at(depth::PLAYER)
    .driven(&[vec2(-19.0, 6.5), vec2(-19.0, -6.5)]);
pub const CHASER: Look =
    Look::new("images/chaser.png", 13.0, Color::hex(0xff4f9a)).driven(&[vec2(-14.0, 0.0)]);
pub const DART: Look = Look::new("images/dart.png", 14.0, GOLD).driven(&[vec2(-17.0, 0.0)]);
pub const GUNNER: Look = Look::new("images/gunner.png", 17.0, Color::hex(0xb07aff))
    .driven(&[vec2(-18.0, 19.0), vec2(-18.0, -19.0)]);
pub const CARRIER: Look = Look::new("images/carrier.png", 28.0, ORANGE).driven(&[
    vec2(-33.0, 17.0),
    vec2(-35.0, 0.0),
    vec2(-33.0, -17.0),
]);
pub const BOSS: Look = Look::new("images/boss.png", 46.0, RED).at(depth::BOSS);
pub const TURRET: Look = Look::new("images/turret.png", 19.0, RED).at(0.5);
pub const DYNAMO: Look = Look::new("images/dynamo.png", 17.0, CYAN).at(0.5);
pub const PAD: Look = Look::new("images/pad.png", 30.0, RED);
pub const GATE: Look = Look::new("images/gate.png", 44.0, RED);
pub const PILLAR: Look = Look::new("images/pillar.png", 40.0, PALE);
pub const BOLT: Look = Look::new("images/bolt.png", 4.0, CYAN).at(depth::BULLETS);
pub const PLASMA: Look = Look::new("images/plasma.png", 4.0, RED).at(depth::BULLETS);
pub const MISSILE: Look = Look::new("images/missile.png", 6.0, ORANGE).driven(&[vec2(-7.0, 0.0)]);
pub const REPAIR: Look = Look::new("images/repair.png", 12.0, GREEN);
pub const FIREPOWER: Look = Look::new("images/firepower.png", 12.0, CYAN);

pub fn of(kind: EnemyKind) -> Look {
    match kind {
        EnemyKind::Chaser => CHASER,
        EnemyKind::Dart => DART,
        EnemyKind::Gunner => GUNNER,
        EnemyKind::Carrier => CARRIER,
        EnemyKind::Boss => BOSS,
    }
}

/// A picture, tinted, that adds its light to whatever is behind it.
pub fn light(image: &'static str, size: f32, color: Color) -> Sprite {
    Sprite::new(image).with_size(Vec2::splat(size)).with_color(color).with_blend(Blend::Additive)
}

pub fn glow(width: f32, height: f32, color: Color) -> Sprite {
    light("images/glow.png", width, color).with_size(vec2(width, height))
}

/// A text in the game's own font.
pub fn lettering<S: Display>(string: S, size: f32, color: Color) -> Text<S> {
    let text = Text::formatted(string).with_font("arena.ttf").with_size(size);
    text.with_color(color).with_letter_spacing(size / 30.0)
}
