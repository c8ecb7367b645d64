//! The identities of types from other crates.
#![expect(unsafe_code, reason = "implements the unsafe trait `Identity`")]

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;

use glam::*;

use super::access::Container;
use super::description::{Depth, Opaque, Probe, ProbeFallback};
use super::identity::Identity;
use super::type_info::{Argument, Traits, TypeInfo};
use crate::handle::{AnyHandle, Handle, PendingPost};

/// The traits of a type with no generic parameters.
macro_rules! traits_of {
    ($type:ty) => {
        Traits {
            is_copy: Probe::<$type>::IS_COPY,
            is_clone: Probe::<$type>::IS_CLONE,
            is_sync: Probe::<$type>::IS_SYNC,
            // Among these types, only the locks can't be cloned.
            names_lock: !Probe::<$type>::IS_CLONE,
            provision: None,
            needs_system: None,
        }
    };
}

/// The traits of a standard container: its traits when it holds `u8`s, if its real elements have
/// them too.
macro_rules! container_traits {
    ($type:ty $(, $parameter:ident)*) => {{
        mod holding_bytes {
            use super::*;
            $(type $parameter = u8;)*
            pub(super) const TRAITS: Traits = traits_of!($type);
        }
        holding_bytes::TRAITS.and(&[$($parameter::TYPE_INFO.traits),*])
    }};
}

/// Implements `Identity` for a type that can't use the derive.
macro_rules! identity {
    ($described:ty, $name:expr, $type:ty $(, $parameter:ident)*) => {
        // SAFETY: `Value` is the type itself, and `Opaque` and `Container` describe it correctly.
        // No listed container needs more of its elements than `Send` and `Sync` to be both itself.
        unsafe impl<$($parameter: Identity),*> Identity for $type {
            type Value = Self;
            type Probed = Self;
            const TYPE_INFO: &'static TypeInfo = &TypeInfo::new::<Self, Self>(
                $name, "", &[$(Argument::Type($parameter::TYPE_INFO)),*],
            ).with_traits(container_traits!($type $(, $parameter)*));
            type Described<D: Depth> = $described;
        }
    };
}

macro_rules! plain {
    ($($type:ty),*) => { $(identity!(Opaque<Self>, stringify!($type), $type);)* };
}

macro_rules! generic {
    ($described:ty: $($name:ident<$($parameter:ident),*>),*) => {
        $(identity!($described, stringify!($name), $name<$($parameter),*> $(, $parameter)*);)*
    };
}

macro_rules! tuples {
    ($(($($parameter:ident)*))*) => {
        $(identity!(Opaque<Self>, "tuple", ($($parameter,)*) $(, $parameter)*);)*
    };
}

plain!(bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
plain!(String, &'static str, Box<str>, Rc<str>, Arc<str>, PathBuf, Duration, AnyHandle);
plain!(Cow<'static, str>, PendingPost);
plain!(Vec2, Vec3, Vec3A, Vec4, Quat, Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3, Affine3A);
plain!(DVec2, DVec3, DVec4, DQuat, DMat2, DMat3, DMat4, DAffine2, DAffine3, EulerRot);
plain!(IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, BVec2, BVec3, BVec3A, BVec4, BVec4A);

#[cfg(feature = "glam-all-types")]
plain! {
    I8Vec2, I8Vec3, I8Vec4, U8Vec2, U8Vec3, U8Vec4, I16Vec2, I16Vec3, I16Vec4, U16Vec2, U16Vec3,
    U16Vec4, I64Vec2, I64Vec3, I64Vec4, U64Vec2, U64Vec3, U64Vec4, ISizeVec2, ISizeVec3, ISizeVec4,
    USizeVec2, USizeVec3, USizeVec4
}

generic!(Container<Self, D>: Vec<T>, Option<T>, Box<T>);
identity!(Container<Self, D>, "BoxedSlice", Box<[T]>, T);

generic!(Opaque<Self>: VecDeque<T>, LinkedList<T>, BinaryHeap<T>, HashSet<T>, BTreeSet<T>);
generic!(Opaque<Self>: HashMap<K, V>, BTreeMap<K, V>, Result<T, E>, Range<T>, RangeInclusive<T>);
generic!(Opaque<Self>: Rc<T>, Arc<T>, Cell<T>, RefCell<T>, Mutex<T>, RwLock<T>);
generic!(Opaque<Self>: PhantomData<T>);

// SAFETY: `Value` is the handle itself, which has its traits whatever `T` is.
unsafe impl<T: Identity> Identity for Handle<T> {
    type Value = Self;
    type Probed = Self;
    const TYPE_INFO: &'static TypeInfo =
        &TypeInfo::new::<Self, Self>("Handle", "", &[Argument::Type(T::TYPE_INFO)])
            .with_traits(traits_of!(Self));
    type Described<D: Depth> = Opaque<Self>;
}

tuples!(() (A) (A B) (A B C) (A B C E) (A B C E F) (A B C E F G));

// SAFETY: `Value` is the array itself, which `Container` describes through its `Contains` impl.
unsafe impl<T: Identity, const N: usize> Identity for [T; N] {
    type Value = Self;
    type Probed = Self;
    const TYPE_INFO: &'static TypeInfo = &TypeInfo::new::<Self, Self>(
        "array",
        "",
        &[Argument::Type(T::TYPE_INFO), Argument::Value(N as i128)],
    )
    .with_traits(T::TYPE_INFO.traits);
    type Described<D: Depth> = Container<Self, D>;
}
