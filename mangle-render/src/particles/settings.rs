//! The small values that describe an emitter, and their limits.

use std::ops::Range;

use super::wide::Wide;

/// In seconds.
pub(super) const MAX_LIFE: f32 = 3600.0;
/// The greatest length, speed or acceleration.
pub(super) const MAX_LENGTH: f32 = 1e9;
const MAX_SEGMENTS: u32 = 64;

/// Clamps a setting to a range that contains zero. NaN counts as zero.
#[inline]
pub(super) fn limited(value: f32, min: f32, max: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(min, max) }
}

/// A number that each particle picks evenly at random between two ends, in either order.
///
/// A scene writes `(50, 100)`, or `80` for a number that doesn't vary.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let sparks = Emitter2d::stream(20.0).with_speed(50.0..100.0).with_size(4.0);
/// assert_eq!((sparks.speed, sparks.size), (Between(50.0, 100.0), Between(4.0, 4.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Between(pub f32, pub f32);

impl Between {
    #[inline]
    pub(super) fn limited(self, min: f32, max: f32) -> Self {
        Self(limited(self.0, min, max), limited(self.1, min, max))
    }

    /// Maps fractions from 0 to 1 onto the range.
    #[inline(always)]
    pub(super) fn at(self, fractions: Wide) -> Wide {
        fractions * (self.1 - self.0) + self.0
    }
}

impl From<f32> for Between {
    fn from(value: f32) -> Self {
        Self(value, value)
    }
}

impl From<Range<f32>> for Between {
    fn from(range: Range<f32>) -> Self {
        Self(range.start, range.end)
    }
}

#[cfg(feature = "scene")]
mod between_serde {
    use std::fmt;

    use serde::de::value::SeqAccessDeserializer;
    use serde::de::{Error, IgnoredAny, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Between;

    impl Serialize for Between {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            (self.0, self.1).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Between {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(BetweenVisitor)
        }
    }

    struct BetweenVisitor;

    impl<'de> Visitor<'de> for BetweenVisitor {
        type Value = Between;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a number, or two numbers to pick between")
        }

        fn visit_f64<E: Error>(self, number: f64) -> Result<Between, E> {
            Ok((number as f32).into())
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<Between, E> {
            Ok((number as f32).into())
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<Between, E> {
            Ok((number as f32).into())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Between, A::Error> {
            let (one, other) = Deserialize::deserialize(SeqAccessDeserializer::new(&mut numbers))?;
            match numbers.next_element()? {
                Some(IgnoredAny) => Err(Error::invalid_length(3, &self)),
                None => Ok(Between(one, other)),
            }
        }
    }
}

/// Particles that are born together, at a time in an emitter's [`bursts`](crate::Emitter::bursts).
///
/// ```
/// use mangle_render::prelude::*;
///
/// let geyser = Emitter2d::default().with_bursts([Burst::new(40).with_time(1.0).with_every(3.0)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Burst {
    /// How many particles are born.
    pub count: u32,
    /// Seconds from the emitter's start.
    #[cfg_attr(feature = "scene", serde(default))]
    pub time: f32,
    /// If set, the burst repeats at this interval in seconds, for the emitter's `duration`.
    pub every: Option<f32>,
}

impl Burst {
    /// One burst, at the emitter's start.
    pub const fn new(count: u32) -> Self {
        Self { count, time: 0.0, every: None }
    }

    setters! {
        with_time => time: f32,
        with_every => every: f32 as Some,
    }
}

/// Where an emitter's particles are born. Each shape is centred on the transform, and is filled
/// evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum SpawnShape<V> {
    /// At the transform's position.
    #[default]
    Point,
    /// In a rectangle or a box. A side of zero makes a line or a flat sheet.
    Box {
        /// The length along each axis.
        size: V,
    },
    /// In a disc, which in 3D lies flat, along x and z.
    Disc {
        /// The radius.
        radius: f32,
    },
    /// On the rim of such a disc.
    Ring {
        /// The radius.
        radius: f32,
    },
    /// In a ball, which in 2D is a disc.
    Ball {
        /// The radius.
        radius: f32,
    },
}

/// A tail that narrows and fades behind each particle, along the path that the particle took.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let rockets = Emitter2d::stream(3.0).with_trail(Trail::new(0.4).with_width(0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Trail {
    /// How far back in the particle's flight the tail reaches.
    pub seconds: f32,
    /// The width at the particle, as a multiple of the particle's size; 1 by default.
    pub width: f32,
    /// How many straight pieces the tail has: 8 by default, and at most 64. Each piece costs about as
    /// much as a particle.
    pub segments: u32,
}

impl Trail {
    /// A tail as wide as its particle.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds, width: 1.0, segments: 8 }
    }

    setters! {
        with_width => width: f32,
        with_segments => segments: u32,
    }

    pub(super) fn limited(self) -> Self {
        let (seconds, width) =
            (limited(self.seconds, 0.0, MAX_LIFE), limited(self.width, 0.0, 1e3));
        Self { seconds, width, segments: self.segments.min(MAX_SEGMENTS) }
    }
}

/// A quarter of a second.
impl Default for Trail {
    fn default() -> Self {
        Self::new(0.25)
    }
}
