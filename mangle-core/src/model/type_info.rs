//! The compile-time name of a type.

use std::any::{Any, TypeId};
use std::fmt;

use super::const_string::ConstString;

/// A hash that stands for a type, because a constant can't compare `TypeId`s. Two types may share
/// one, so no memory is touched on a key's word alone: see `Model::confirm_keys`.
pub(crate) type Key = u64;

/// The key of every type that has no identity.
pub(crate) const NO_KEY: Key = 0;

/// A type's key, with what is needed to confirm it and to print it.
#[derive(Debug)]
pub struct Label {
    pub(crate) key: Key,
    pub(crate) id: TypeId,
    /// The name without path or arguments.
    pub(crate) name: &'static str,
    pub(crate) arguments: &'static [Argument],
    /// The crate version, module and place of its derive. It is empty for a built-in type.
    origin: &'static str,
    pub(crate) meaning: Meaning,
    /// Points at what a system would get, given a pointer to the type.
    pub(crate) as_any: AsAny,
}

/// How much a type says about what its values are for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// Nothing: it is `u32`, `Vec<String>` or the like.
    Plain,
    /// It derives `Mangle`. It may have one use, as `Keys` has, or many, as `Color` has.
    Declared,
    /// It derives `Alias`, and so has one use.
    Alias,
}

/// A generic argument.
#[derive(Debug)]
pub enum Argument {
    /// A type.
    Type(&'static Label),
    /// A constant.
    Value(i128),
}

pub(crate) type AsAny = fn(*mut u8) -> *mut dyn Any;

pub(crate) fn as_any<T: 'static>(value: *mut u8) -> *mut dyn Any {
    value.cast::<T>()
}

impl Label {
    /// Labels `T`, which systems see as `Value`. `origin` tells it from others of the same name.
    pub const fn new<T: 'static, Value: 'static>(
        name: &'static str,
        origin: &'static str,
        arguments: &'static [Argument],
    ) -> Self {
        assert!(
            size_of::<T>() == size_of::<Value>() && align_of::<T>() == align_of::<Value>(),
            "an alias must have the size and alignment of the value it wraps"
        );
        let mut key = hash(hash(0xcbf2_9ce4_8422_2325, name), origin);
        let mut meaning = if origin.is_empty() { Meaning::Plain } else { Meaning::Declared };
        count!(index in 0, arguments.len() => {
            if let (Meaning::Plain, Argument::Type(label)) = (meaning, &arguments[index]) {
                meaning = label.meaning;
            }
            key = mix(key, match arguments[index] {
                Argument::Type(label) => label.key,
                Argument::Value(value) => mix(value as u64, (value >> 64) as u64),
            });
        });
        let key = mix(key, 0) | 1 << 63;
        Self {
            key,
            id: TypeId::of::<T>(),
            name,
            arguments,
            origin,
            meaning,
            as_any: as_any::<Value>,
        }
    }

    /// Marks the label as an alias's.
    pub const fn of_alias(self) -> Self {
        Self { meaning: Meaning::Alias, ..self }
    }

    /// Whether one crate declares both types.
    pub(crate) fn shares_crate_with(&self, other: &Self) -> bool {
        self.origin.split("::").next() == other.origin.split("::").next()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(ConstString::new().label(self).as_str())
    }
}

/// A type's name as saves and tools spell it, so that the type can move to another module.
///
/// ```
/// assert_eq!(mangle_core::tools::without_paths("alloc::vec::Vec<game::Hit>"), "Vec<Hit>");
/// ```
pub fn without_paths(type_name: &str) -> String {
    let is_in_name = |character: char| character.is_alphanumeric() || "_{}".contains(character);
    let mut pieces: Vec<_> = type_name.split("::").collect();
    let last = pieces.pop();
    pieces.into_iter().map(|piece| piece.trim_end_matches(is_in_name)).chain(last).collect()
}

/// The bit of a key in the masks that reject most pairs of a system and a type in one step.
pub(crate) const fn bit(key: Key) -> u128 {
    1 << (key % MASK_BITS as Key)
}

pub(crate) const MASK_BITS: usize = u128::BITS as usize;

/// FNV-1a.
const fn hash(mut state: u64, text: &str) -> u64 {
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        state = ((state ^ *byte as u64) as u128 * 0x100_0000_01b3) as u64;
        bytes = rest;
    }
    state
}

const fn mix(state: u64, value: u64) -> u64 {
    let product = (state.rotate_left(23) ^ value) as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
