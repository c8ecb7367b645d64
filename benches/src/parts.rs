//! The fields that the workloads share, and the checksum.

use std::hint::black_box;

use mangle_core::prelude::*;

/// Declares aliases that every peer takes as components too.
macro_rules! components {
    ($($name:ident($inner:ty)),* $(,)?) => {$(
        #[derive(mangle_core::Alias, Clone, Copy)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component, shipyard::Component))]
        #[allow(unreachable_pub, reason = "gecs names its components in public items")]
        pub struct $name(pub $inner);
    )*};
}
pub(crate) use components;

components!(Transform(Mat4), Position(Vec3), Rotation(Vec3), Velocity(Vec3), Health(i32));

/// A row of 100 bytes.
#[derive(Mangle)]
pub(crate) struct Thing {
    pub(crate) transform: Transform,
    pub(crate) position: Position,
    pub(crate) rotation: Rotation,
    pub(crate) velocity: Velocity,
}

pub(crate) type ThingParts = (Transform, Position, Rotation, Velocity);

/// The same rows for everyone: each with its own position and velocity.
pub(crate) fn things(count: usize) -> impl ExactSizeIterator<Item = ThingParts> + Clone {
    (0..count as u32).map(|index| {
        let spread = (index.wrapping_mul(0x9e37_79b9) >> 24) as f32 / 16.0;
        let (position, velocity) = (vec3(spread, spread, 1.0), vec3(1.0, spread - 8.0, spread));
        (Transform(Mat4::IDENTITY), Position(position), Rotation(Vec3::X), Velocity(velocity))
    })
}

impl From<ThingParts> for Thing {
    #[inline]
    fn from((transform, position, rotation, velocity): ThingParts) -> Self {
        Self { transform, position, rotation, velocity }
    }
}

pub(crate) fn registry_of<R, T>(rows: impl IntoIterator<Item = T>) -> Registry<R>
where
    R: Stores<T, Extra: Default>,
    T: mangle_core::Structure,
{
    let mut registry = Registry::default();
    registry.extend(rows);
    registry
}

pub(crate) fn process<R: Schema>(registry: &mut Registry<R>) {
    registry.process(step()).expect("no system here fails");
}

/// A frame's time, which nobody's compiler may take for a constant.
#[inline]
pub(crate) fn step() -> f32 {
    black_box(1.0 / 60.0)
}

/// [`things`] as one `Vec` for each field.
#[derive(Default)]
pub(crate) struct Columns {
    pub(crate) transforms: Vec<Mat4>,
    pub(crate) positions: Vec<Vec3>,
    #[expect(dead_code, reason = "it is there to be stored, as it is by every engine")]
    rotations: Vec<Vec3>,
    pub(crate) velocities: Vec<Vec3>,
}

impl Columns {
    pub(crate) fn of(rows: impl Iterator<Item = ThingParts> + Clone) -> Self {
        Self {
            transforms: rows.clone().map(|row| row.0.0).collect(),
            positions: rows.clone().map(|row| row.1.0).collect(),
            rotations: rows.clone().map(|row| row.2.0).collect(),
            velocities: rows.map(|row| row.3.0).collect(),
        }
    }

    pub(crate) fn checksum(&mut self) -> u64 {
        sum(self.positions.iter().copied())
    }
}

pub(crate) fn sum_positions<R: Schema>(registry: &mut Registry<R>) -> u64 {
    sum(registry.iter::<&Position>().copied())
}

/// A value that a checksum can take in.
pub(crate) trait Bits {
    fn bits(self) -> u64;
}

impl Bits for f32 {
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
}

impl Bits for i32 {
    fn bits(self) -> u64 {
        self.cast_unsigned().into()
    }
}

impl Bits for u64 {
    fn bits(self) -> u64 {
        self
    }
}

impl Bits for Vec2 {
    fn bits(self) -> u64 {
        self.x.bits() ^ self.y.bits() << 32
    }
}

impl Bits for Vec3 {
    fn bits(self) -> u64 {
        self.x.bits() ^ self.y.bits() << 16 ^ self.z.bits() << 32
    }
}

/// A sum of hashes, so that the order of rows doesn't matter and every bit does.
pub(crate) fn sum(values: impl IntoIterator<Item = impl Bits>) -> u64 {
    let hash = |bits| fastrand::Rng::with_seed(bits).u64(..);
    values.into_iter().fold(0, |sum: u64, value| sum.wrapping_add(hash(value.bits())))
}

/// The items in the same scrambled order every time.
pub(crate) fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

/// A point with coordinates between 0 and `size`.
pub(crate) fn point_within(size: f32, random: &mut fastrand::Rng) -> Vec2 {
    vec2(random.f32(), random.f32()) * size
}
