//! Conversions between typed and untyped handles, which need the identity of the row's type.

use std::any::type_name;

use super::structure::Structure;
use crate::handle::{AnyHandle, Handle};

impl AnyHandle {
    /// Whether the row is, or was, a `T`.
    #[inline]
    pub fn is<T: Structure>(self) -> bool {
        self.kind == T::TYPE_INFO.key as u32
    }

    /// The typed handle, if the row is, or was, a `T`.
    #[inline]
    pub fn downcast<T: Structure>(self) -> Option<Handle<T>> {
        self.is::<T>().then_some(Handle::new(self.raw))
    }
}

/// The error from converting an [`AnyHandle`] to a `Handle<T>` when its row isn't a `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the handle is not of a `{expected}`")]
pub struct WrongType {
    expected: &'static str,
}

impl<T: Structure> From<Handle<T>> for AnyHandle {
    #[inline]
    fn from(handle: Handle<T>) -> Self {
        Self::new(handle.raw, T::TYPE_INFO.key)
    }
}

impl<T: Structure> TryFrom<AnyHandle> for Handle<T> {
    type Error = WrongType;

    fn try_from(handle: AnyHandle) -> Result<Self, WrongType> {
        handle.downcast().ok_or(WrongType { expected: type_name::<T>() })
    }
}

/// Serializes the handle as an [`AnyHandle`].
#[cfg(feature = "scene")]
impl<T: Structure> serde::Serialize for Handle<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnyHandle::from(*self).serialize(serializer)
    }
}

#[cfg(feature = "scene")]
impl<'de, T: Structure> serde::Deserialize<'de> for Handle<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match AnyHandle::deserialize(deserializer)? {
            handle if handle.raw == Self::default().raw => Ok(Self::default()),
            AnyHandle { raw, kind: crate::handle::ANY_KIND } => Ok(Self::new(raw)),
            handle => handle.downcast().ok_or_else(|| {
                serde::de::Error::custom(format_args!("this must refer to a `{}`", T::TYPE_INFO))
            }),
        }
    }
}
