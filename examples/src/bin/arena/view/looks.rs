//! The art: each thing is a few plates of one colour, in lighter and darker shades.

use mangle_core::prelude::*;
use mangle_render::Color;

#[derive(Mangle, Clone, Copy)]
#[mangle(leaf)]
pub(crate) struct Look {
    pub(crate) color: Color,
    /// The colour of its exhaust, if it leaves any.
    pub(super) trail: Option<Color>,
    pub(super) plates: &'static [Plate],
}

/// A rectangle of a thing that faces right. One off the middle line, or askew, is also mirrored.
pub(super) struct Plate {
    pub(super) centre: Vec2,
    pub(super) size: Vec2,
    pub(super) degrees: f32,
    /// From -1 for black, through the look's own colour, to 1 for white.
    pub(super) shade: f32,
}

const fn plate([x, y]: [i8; 2], [length, width]: [u8; 2], degrees: i8, shade: f32) -> Plate {
    let (centre, size) = (Vec2::new(x as f32, y as f32), Vec2::new(length as f32, width as f32));
    Plate { centre, size, degrees: degrees as f32, shade }
}

const fn look(rgb: u32, plates: &'static [Plate]) -> Look {
    Look { color: Color::hex(rgb), trail: None, plates }
}

impl Look {
    const fn with_trail(self, rgb: u32) -> Self {
        Self { trail: Some(Color::hex(rgb)), ..self }
    }
}

pub(super) const FIRE: Color = Color::hex(0xff8a2a);
pub(super) const ENEMY_FIRE: Color = Color::hex(0xff4560);

pub(crate) const PLAYER: Look = look(
    0x3fd2ff,
    &[
        plate([-7, 14], [15, 4], 0, -0.25),
        plate([-3, 8], [21, 7], -40, -0.4),
        plate([-10, 0], [8, 11], 0, -0.5),
        plate([4, 3], [28, 6], -12, 0.0),
        plate([0, 0], [20, 6], 0, 0.55),
    ],
)
.with_trail(0x2f8cff);

pub(crate) const CHASER: Look = look(
    0xff4f9a,
    &[
        plate([8, 9], [14, 4], -25, 0.15),
        plate([-7, 8], [13, 5], -40, -0.4),
        plate([0, 0], [17, 17], 45, 0.0),
        plate([0, 0], [10, 10], 45, -0.65),
        plate([1, 0], [5, 5], 45, 0.9),
    ],
)
.with_trail(0x8c2458);

pub(crate) const DART: Look = look(
    0xffd23f,
    &[
        plate([-10, 8], [17, 5], -42, -0.4),
        plate([3, 3], [34, 5], -10, 0.0),
        plate([-5, 0], [14, 5], 0, -0.65),
        plate([12, 0], [18, 2], 0, 0.8),
    ],
)
.with_trail(0xb8861a);

pub(crate) const GUNNER: Look = look(
    0xb07aff,
    &[
        plate([0, 0], [9, 34], 0, -0.55),
        plate([0, 17], [28, 7], 0, 0.0),
        plate([9, 17], [6, 3], 0, 0.8),
        plate([0, 0], [20, 20], 45, -0.1),
        plate([0, 0], [13, 13], 45, -0.65),
    ],
);

pub(crate) const CARRIER: Look = look(
    0xff7a4a,
    &[
        plate([-25, 12], [13, 10], 0, -0.5),
        plate([14, 0], [29, 29], 45, -0.15),
        plate([-4, 0], [39, 41], 0, -0.15),
        plate([-3, 24], [34, 8], 0, 0.1),
        plate([-2, 0], [34, 30], 0, -0.72),
        plate([-10, 7], [7, 7], 45, 0.45),
        plate([6, 7], [7, 7], 45, 0.45),
        plate([23, 0], [7, 7], 45, 0.85),
    ],
);

pub(crate) const BOSS: Look = look(
    0xff3d55,
    &[
        plate([0, 0], [76, 76], 0, -0.2),
        plate([0, 0], [76, 76], 45, -0.2),
        plate([0, 0], [66, 66], 0, -0.75),
        plate([0, 0], [66, 66], 45, -0.75),
        plate([0, 0], [80, 5], 45, -0.35),
        plate([0, 0], [38, 38], 22, 0.0),
        plate([0, 0], [24, 24], 0, -0.7),
        plate([0, 0], [14, 14], 45, 0.85),
    ],
);

pub(crate) const TURRET: Look = look(
    0xff6b6b,
    &[
        plate([0, 0], [29, 29], 0, -0.15),
        plate([0, 0], [29, 29], 45, -0.15),
        plate([0, 0], [21, 21], 22, -0.72),
    ],
);

pub(crate) const MISSILE: Look =
    look(0xffe2b0, &[plate([-5, 3], [7, 3], -35, -0.3), plate([0, 0], [15, 5], 0, 0.5)])
        .with_trail(0xff8a2a);

pub(crate) const REPAIR: Look =
    look(0x4dff9a, &[plate([0, 0], [20, 7], 0, 0.2), plate([0, 0], [7, 20], 0, 0.2)]);

pub(crate) const FIREPOWER: Look =
    look(0x7fe9ff, &[plate([5, 4], [14, 4], -45, 0.6), plate([-4, 4], [14, 4], -45, 0.1)]);
