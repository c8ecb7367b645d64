//! `TypeInfo`: a type's compile-time key and name.

use std::alloc::Layout;
use std::any::{Any, TypeId};
use std::fmt;
use std::mem::needs_drop;

use super::const_string::ConstString;
use super::provides::Provision;

/// A hash that identifies a type, because a constant can't compare `TypeId`s. Keys can collide, so
/// `Model::confirm_keys` and `Plan::confirm` compare `TypeId`s before any field is accessed.
pub(crate) type Key = u64;

/// The key of every type that has no identity.
pub(crate) const NO_KEY: Key = 0;

/// A type's key, with its `TypeId` to detect collisions and its name for messages.
#[derive(Debug)]
pub struct TypeInfo {
    pub(crate) key: Key,
    pub(crate) id: TypeId,
    /// The name without path or arguments.
    pub(crate) name: &'static str,
    pub(crate) arguments: &'static [Argument],
    /// The crate version, module and column of the derive. Empty for a built-in type.
    origin: &'static str,
    pub(crate) kind: TypeKind,
    pub(crate) traits: Traits,
    pub(crate) layout: Layout,
    pub(crate) needs_drop: bool,
    /// Converts a pointer to the type into a pointer to its `Identity::Value`.
    pub(crate) as_any: AsAny,
}

/// How specific a type is, which decides whether an entry may bind a field of another schema's
/// extra data by type alone (`may_bind_foreign` in `plan/extra_source.rs`).
#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeKind {
    /// A general-purpose type, such as `u32` or `Vec<String>`.
    BuiltIn,
    /// Derives `Mangle`, and may have one meaning, like `Keys`, or many, like `Color`.
    Derived,
    /// Derives `Alias`, and so has one meaning.
    Alias,
}

/// What is known of a type's traits, which decides how systems that take the type may be run.
/// `false` may also mean "unknown", as for a generic type.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// The type, or each of its fields, is `Copy`. So nothing writes it through a shared reference.
    pub is_copy: bool,
    /// The type, or each of its fields, is `Clone`. So it has no lock or atomic, unless behind an `Arc`.
    pub is_clone: bool,
    /// The type is `Send` and `Sync`.
    pub is_sync: bool,
    /// The type or a field's type, as written, names a lock, an atomic or a channel.
    pub names_lock: bool,
    /// The cast to the trait that the type provides.
    pub provision: Option<Provision>,
    /// `NeedsSystem::FIX`, behind a thin pointer.
    pub needs_system: Option<&'static &'static str>,
}

impl Traits {
    const UNKNOWN: Self = Self {
        is_copy: false,
        is_clone: false,
        is_sync: false,
        names_lock: false,
        provision: None,
        needs_system: None,
    };

    /// The traits of a container that has these traits when empty, and holds the arguments.
    pub(crate) const fn and(mut self, arguments: &[Self]) -> Self {
        count!(index in 0, arguments.len() => {
            self.is_copy &= arguments[index].is_copy;
            self.is_clone &= arguments[index].is_clone;
            self.is_sync &= arguments[index].is_sync;
            self.names_lock |= arguments[index].names_lock;
        });
        self
    }
}

/// A generic argument.
#[derive(Debug)]
pub enum Argument {
    /// A type.
    Type(&'static TypeInfo),
    /// A constant.
    Value(i128),
}

pub(crate) type AsAny = fn(*mut u8) -> *mut dyn Any;

pub(crate) fn as_any<T: 'static>(value: *mut u8) -> *mut dyn Any {
    value.cast::<T>()
}

impl TypeInfo {
    /// Describes `T`, which systems see as `Value`. `origin` distinguishes types of the same name.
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
        let mut kind = if origin.is_empty() { TypeKind::BuiltIn } else { TypeKind::Derived };
        count!(index in 0, arguments.len() => {
            if let (TypeKind::BuiltIn, Argument::Type(ty)) = (kind, &arguments[index]) {
                kind = ty.kind;
            }
            key = mix(key, match arguments[index] {
                Argument::Type(ty) => ty.key,
                Argument::Value(value) => mix(value as u64, (value >> 64) as u64),
            });
        });
        let key = mix(key, 0) | 1 << 63;
        let (id, traits, needs_drop) = (TypeId::of::<T>(), Traits::UNKNOWN, needs_drop::<T>());
        let layout = Layout::new::<T>();
        Self {
            key,
            id,
            name,
            arguments,
            origin,
            kind,
            traits,
            layout,
            needs_drop,
            as_any: as_any::<Value>,
        }
    }

    /// Mixes one more number into the key.
    pub const fn distinguished_by(self, number: u32) -> Self {
        Self { key: mix(self.key, number as u64) | 1 << 63, ..self }
    }

    /// Records the type's traits.
    pub const fn with_traits(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }

    /// Marks the type as an alias.
    pub const fn of_alias(self) -> Self {
        Self { kind: TypeKind::Alias, ..self }
    }

    /// Whether one crate declares both types.
    pub(crate) fn shares_crate_with(&self, other: &Self) -> bool {
        self.origin.split("::").next() == other.origin.split("::").next()
    }
}

impl fmt::Display for TypeInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(ConstString::new().write_type(self).as_str())
    }
}

/// Strips the module paths from a type name. Saves and tools use this spelling, so that a type can
/// move to another module.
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

/// A key's bit in a Bloom filter. `Shape::mask` rejects most shapes in one step.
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
