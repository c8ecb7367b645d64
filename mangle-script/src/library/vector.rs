//! Vectors of two to four `f32`s, as glam's and its quaternions are in a script.

use std::fmt;

use mangle_core::prelude::*;
use rhai::{Array, Dynamic, Engine};

use super::numbers::float;
use crate::sandbox::Outcome;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vector {
    /// Zero beyond its size.
    all: [f32; 4],
    size: usize,
}

impl Vector {
    /// Gives `None` unless there are two to four parts, and all are there.
    pub(crate) fn collect(parts: impl ExactSizeIterator<Item = Option<f32>>) -> Option<Self> {
        let size = Some(parts.len()).filter(|size| (2..=4).contains(size))?;
        let mut all = [0.0; 4];
        for (place, part) in all.iter_mut().zip(parts) {
            *place = part?;
        }
        Some(Self { all, size })
    }

    pub(crate) fn from_array(items: &[Dynamic]) -> Option<Self> {
        Self::collect(items.iter().map(|item| narrow(item).ok()))
    }

    pub(crate) fn parts(&self) -> &[f32] {
        &self.all[..self.size]
    }

    pub(crate) fn to_array(self) -> Array {
        self.parts().iter().map(|&part| f64::from(part).into()).collect()
    }

    fn new(parts: &[Dynamic]) -> Outcome<Self> {
        Self::from_array(parts).ok_or_else(|| {
            let refusal = parts.iter().find_map(|part| narrow(part).err());
            refusal.unwrap_or_else(|| "a vector is two to four numbers".into())
        })
    }

    fn wide(self) -> Vec4 {
        self.all.into()
    }

    /// One of the same size.
    fn with(self, wide: Vec4) -> Self {
        let all = std::array::from_fn(|index| if index < self.size { wide[index] } else { 0.0 });
        Self { all, ..self }
    }

    fn sized(self, size: usize) -> Outcome<Vec4> {
        match self.size == size {
            true => Ok(self.wide()),
            false => Err(format!("expected a vector of {size} numbers, found {self}").into()),
        }
    }

    fn part(&mut self, index: i64) -> Outcome<&mut f32> {
        let size = self.size;
        let part = usize::try_from(index).ok().and_then(|index| self.all[..size].get_mut(index));
        part.ok_or_else(|| format!("this vector has only {size} numbers").into())
    }
}

impl From<Vec2> for Vector {
    fn from(flat: Vec2) -> Self {
        Self { all: [flat.x, flat.y, 0.0, 0.0], size: 2 }
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.parts().iter().map(f32::to_string).collect();
        write!(out, "vec{}({})", self.size, parts.join(", "))
    }
}

fn narrow(value: &Dynamic) -> Outcome<f32> {
    let wide = float(value)?;
    match wide.is_finite() && (wide as f32).is_infinite() {
        true => Err(format!("{wide:?} is out of range for `f32`").into()),
        false => Ok(wide as f32),
    }
}

/// Works part by part. As with floats, dividing by zero gives an infinity.
fn combine(a: Vector, b: Vec4, operator: fn(Vec4, Vec4) -> Vec4) -> Outcome<Vector> {
    let result = a.with(operator(a.wide(), b));
    let overflows = |at: usize| {
        result.all[at].is_infinite() && a.all[at].is_finite() && b[at].is_finite() && b[at] != 0.0
    };
    match (0..a.size).any(overflows) {
        true => Err("the result is out of range for `f32`".into()),
        false => Ok(result),
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine
        .register_type_with_name::<Vector>("vector")
        .register_fn("vec2", |x: Dynamic, y: Dynamic| Vector::new(&[x, y]))
        .register_fn("vec3", |x: Dynamic, y: Dynamic, z: Dynamic| Vector::new(&[x, y, z]))
        .register_fn("vec4", |x: Dynamic, y: Dynamic, z: Dynamic, w: Dynamic| {
            Vector::new(&[x, y, z, w])
        })
        .register_fn("to_vector", |items: Array| Vector::new(&items))
        .register_fn("to_array", Vector::to_array)
        .register_fn("to_array", |items: Array| items)
        .register_fn("to_string", |vector: Vector| vector.to_string())
        .register_fn("to_debug", |vector: Vector| vector.to_string());
    parts(engine);
    arithmetic(engine);
    geometry(engine);
}

/// An array has them too, since that is what an `IVec2` is.
fn parts(engine: &mut Engine) {
    let get = |vector: &mut Vector, index: i64| vector.part(index).map(|part| f64::from(*part));
    let set = |vector: &mut Vector, index: i64, value: Dynamic| -> Outcome<()> {
        *vector.part(index)? = narrow(&value)?;
        Ok(())
    };
    fn item(items: &mut Array, index: i64) -> Outcome<&mut Dynamic> {
        items.get_mut(index as usize).ok_or_else(|| "this array is too short".into())
    }
    engine.register_indexer_get(get).register_indexer_set(set);
    for (index, name) in (0..).zip(["x", "y", "z", "w"]) {
        engine
            .register_get(name, move |vector: &mut Vector| get(vector, index))
            .register_set(name, move |vector: &mut Vector, value: Dynamic| {
                set(vector, index, value)
            })
            .register_get(name, move |items: &mut Array| item(items, index).cloned())
            .register_set(name, move |items: &mut Array, value: Dynamic| {
                item(items, index).map(|item| *item = value)
            });
    }
}

fn arithmetic(engine: &mut Engine) {
    macro_rules! between_vectors {
        ($($operator:tt)*) => {$(
            engine.register_fn(stringify!($operator), |a: Vector, b: Vector| -> Outcome<_> {
                combine(a, b.sized(a.size)?, |a, b| a $operator b)
            });
        )*};
    }
    between_vectors!(+ - * /);
    macro_rules! with_numbers {
        ($($number:ty)*) => {$(
            let splat = |number: $number| narrow(&number.into()).map(Vec4::splat);
            engine
                .register_fn("*", move |a: Vector, b: $number| combine(a, splat(b)?, |a, b| a * b))
                .register_fn("*", move |b: $number, a: Vector| combine(a, splat(b)?, |a, b| a * b))
                .register_fn("/", move |a: Vector, b: $number| combine(a, splat(b)?, |a, b| a / b));
        )*};
    }
    with_numbers!(i64 f64);
    engine
        .register_fn("-", |a: Vector| a.with(-a.wide()))
        .register_fn("==", |a: Vector, b: Vector| a == b)
        .register_fn("!=", |a: Vector, b: Vector| a != b);
}

fn geometry(engine: &mut Engine) {
    macro_rules! functions {
        ($($name:literal: |$($parameter:ident: $type:ty),*| $body:expr;)*) => {$(
            engine.register_fn($name, |$($parameter: $type),*| -> Outcome<_> { Ok($body) });
        )*};
    }
    functions! {
        "length": |a: Vector| f64::from(a.wide().length());
        "normalize": |a: Vector| a.with(a.wide().normalize_or_zero());
        "abs": |a: Vector| a.with(a.wide().abs());
        "distance": |a: Vector, b: Vector| f64::from(a.wide().distance(b.sized(a.size)?));
        "dot": |a: Vector, b: Vector| f64::from(a.wide().dot(b.sized(a.size)?));
        "cross": |a: Vector, b: Vector| a.with(a.sized(3)?.xyz().cross(b.sized(3)?.xyz()).extend(0.0));
        "lerp": |a: Vector, b: Vector, share: Dynamic| {
            a.with(a.wide().lerp(b.sized(a.size)?, narrow(&share)?))
        };
        "move_towards": |a: Vector, b: Vector, step: Dynamic| {
            a.with(a.wide().move_towards(b.sized(a.size)?, narrow(&step)?))
        };
        "clamp": |a: Vector, least: Vector, most: Vector| {
            a.with(a.wide().max(least.sized(a.size)?).min(most.sized(a.size)?))
        };
        "clamp_length": |a: Vector, most: Dynamic| {
            a.with(a.wide().clamp_length_max(narrow(&most)?.max(0.0)))
        };
        "angle": |a: Vector| f64::from(a.sized(2)?.xy().to_angle());
        "from_angle": |angle: Dynamic| Vector::from(Vec2::from_angle(narrow(&angle)?));
        "rotate": |a: Vector, angle: Dynamic| {
            Vector::from(Vec2::from_angle(narrow(&angle)?).rotate(a.sized(2)?.xy()))
        };
    }
}
