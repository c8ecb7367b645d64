//! The numbers that the simulation accepts. `docs/physics.md` states these limits.

use std::f32::consts::PI;
use std::fmt::Debug;

use mangle_core::prelude::*;

use crate::error::Cause;

pub(crate) const LARGEST_NUMBER: f32 = 1e12;
pub(crate) const SMALLEST_SIZE: f32 = 1e-4;
pub(crate) const LARGEST_SIZE: f32 = 1e7;

/// A number, a vector or a rotation.
pub(crate) trait Numbers: Copy + Debug {
    fn all(self, test: impl Fn(f32) -> bool) -> bool;
}

impl Numbers for f32 {
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        test(self)
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Numbers for $type {
            fn all(self, test: impl Fn(f32) -> bool) -> bool {
                self.to_array().into_iter().all(test)
            }
        }
    )*};
}

numbers!(Vec2, Vec3, Quat);

pub(crate) fn within<T: Numbers>(
    what: &'static str,
    value: T,
    least: f32,
    most: f32,
) -> Result<T, Cause> {
    if value.all(|number| (least..=most).contains(&number)) {
        Ok(value)
    } else {
        Err(Cause::OutOfRange { what, value: format!("{value:?}"), least, most })
    }
}

pub(crate) fn number<T: Numbers>(what: &'static str, value: T) -> Result<T, Cause> {
    if value.all(|number| number.abs() <= LARGEST_NUMBER) {
        Ok(value)
    } else {
        Err(Cause::BadNumber { what, value: format!("{value:?}") })
    }
}

pub(crate) fn not_negative(what: &'static str, value: f32) -> Result<f32, Cause> {
    within(what, value, 0.0, LARGEST_NUMBER)
}

pub(crate) fn size<T: Numbers>(what: &'static str, value: T) -> Result<T, Cause> {
    within(what, value, SMALLEST_SIZE, LARGEST_SIZE)
}

/// A size that may be zero.
pub(crate) fn length<T: Numbers>(what: &'static str, value: T) -> Result<T, Cause> {
    within(what, value, 0.0, LARGEST_SIZE)
}

/// A place on a body, measured from its origin.
pub(crate) fn offset<T: Numbers>(what: &'static str, value: T) -> Result<T, Cause> {
    within(what, value, -LARGEST_SIZE, LARGEST_SIZE)
}

pub(crate) fn limits((least, most): (f32, f32)) -> Result<[f32; 2], Cause> {
    within("hinge's first limit", least, -PI, PI)?;
    Ok([least, within("hinge's second limit", most, least, PI)?])
}
