//! The type-erased serde, `Clone` and `Default` functions of rows, extra data and events. The
//! derives probe for the traits, so a game registers nothing.

use std::any::{Any, type_name};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::copy::{CopyCells, clone_cells, copy_cells};
use crate::model::codec::{Assign, Codec, Erase, Make, MapFields};
use crate::model::description::{MakeDefault, Probe};
use crate::model::identity::Identity;
use crate::model::structure::Structure;
use crate::value::skipped_fields::FieldMap;
use crate::value::validate::ReplayFn;
use crate::value::{DefaultValue, Tracer};

/// Builds a type's [`TypeVtable`]. `read`, `find` and `write` come from `$probed`, which is the
/// type or `NoSerde`. `default` and the fields after it are set only if listed as a `$function`.
#[doc(hidden)]
#[macro_export]
macro_rules! __vtable {
    ($type:ty, $probed:ty: $($function:ident = $probe:ident),*) => {{
        #[allow(unused_imports)]
        use $crate::__private::{Probe as __Probe, ProbeFallback as _, VtableFallback as _};
        $crate::__private::TypeVtable {
            type_name: $crate::__private::type_name::<$type>,
            read: __Probe::<$probed>::READ,
            find: __Probe::<$probed>::FIND,
            write: __Probe::<$probed>::WRITE,
            codec: $crate::__private::Codec::new(
                [$crate::__private::None, __Probe::<$type>::ERASE],
                [$crate::__private::None, __Probe::<$type>::MAKE],
                __Probe::<$type>::DEFAULT_VALUE,
            ),
            $($function: __Probe::<$type>::$probe,)*
            ..$crate::__private::TypeVtable::NONE
        }
    }};
}

pub(crate) type Read =
    fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<Box<dyn Any>, erased_serde::Error>;
type Find = fn(Tracer<'_>);
/// Casts to `dyn Serialize`. Panics on a value of another type, as do `CloneValue` and `Share`.
pub(crate) type Write = fn(&dyn Any) -> &dyn erased_serde::Serialize;
type CloneValue = fn(&dyn Any) -> Box<dyn Any>;
/// Moves an event into an `Arc`, so that a snapshot can hold an event that isn't `Clone`.
type Share = fn(Box<dyn Any>) -> Arc<dyn Any + Send + Sync>;

/// A type's type-erased functions. Each is `None` if the type lacks the trait.
#[derive(Clone, Copy)]
pub struct TypeVtable {
    /// The type's name, as [`std::any::type_name`] spells it.
    pub type_name: fn() -> &'static str,
    /// `Deserialize`, for scenes and saves.
    pub read: Option<Read>,
    /// `Deserialize`, to find the type of a field that a save lacks.
    pub find: Option<Find>,
    /// `Serialize`, for saves.
    pub write: Option<Write>,
    /// Both serde traits, for reflection.
    pub codec: Codec,
    /// `Default`, for rows and extra data.
    pub default: Option<MakeDefault>,
    /// `Clone`, for extra data.
    pub clone: Option<CloneValue>,
    /// `Clone`, for rows.
    pub clone_cells: Option<CopyCells>,
    /// `Copy`, for rows.
    pub copy_cells: Option<CopyCells>,
    /// `Send` and `Sync`, for events.
    pub share: Option<Share>,
}

impl TypeVtable {
    /// The vtable of a type that has none of the traits.
    pub const NONE: Self = Self {
        type_name: type_name::<()>,
        read: None,
        find: None,
        write: None,
        codec: Codec::NONE,
        default: None,
        clone: None,
        clone_cells: None,
        copy_cells: None,
        share: None,
    };
}

const fn erase<T: Serialize + 'static>() -> (Erase, MapFields) {
    (|value| Some(value.downcast_ref::<T>()?), |value| FieldMap::of(value.downcast_ref::<T>()?))
}

const fn make<T: Deserialize<'static> + 'static>() -> (Make, Assign, ReplayFn) {
    let assign: Assign = |place, new| {
        let pair = place.downcast_mut::<T>().zip(new.downcast().ok());
        pair.map(|(old, new)| *old = *new).is_some()
    };
    (|from| Ok(Box::new(T::deserialize(from)?)), assign, |replay| T::deserialize(replay).is_ok())
}

const OWN_TYPE: &str = "a type's vtable is used on its own values";

macro_rules! probes {
    ($($name:ident: $type:ty where [$($bounds:tt)*] = $value:expr;)*) => {
        /// The values of a [`Probe`]'s vtable constants for a type that doesn't meet their bounds.
        pub trait VtableFallback {
            $(#[doc = "The type lacks the trait."] const $name: Option<$type> = None;)*
        }

        $(impl<T: $($bounds)* + 'static> Probe<T> {
            #[doc = "The type has the trait."]
            pub const $name: Option<$type> = Some($value);
        })*
    };
}

impl<T> VtableFallback for Probe<T> {}

probes! {
    READ: Read where [DeserializeOwned] = |from| Ok(Box::new(T::deserialize(from)?));
    FIND: Find where [DeserializeOwned] = |tracer| drop(T::deserialize(tracer));
    DEFAULT_VALUE: DefaultValue where [Default + Serialize] = DefaultValue::of::<T>();
    WRITE: Write where [Serialize] = |value| value.downcast_ref::<T>().expect(OWN_TYPE);
    ERASE: (Erase, MapFields) where [Serialize] = erase::<T>();
    ERASE_VALUE: (Erase, MapFields) where [Identity<Value: Serialize>] = erase::<T::Value>();
    MAKE: (Make, Assign, ReplayFn) where [Deserialize<'static>] = make::<T>();
    MAKE_VALUE: (Make, Assign, ReplayFn) where [Identity<Value: Deserialize<'static>>] =
        make::<T::Value>();
    CLONE: CloneValue where [Clone] =
        |value| Box::new(value.downcast_ref::<T>().expect(OWN_TYPE).clone());
    CLONE_CELLS: CopyCells where [Structure + Clone] = clone_cells::<T>;
    COPY_CELLS: CopyCells where [Structure + Copy] = copy_cells::<T>;
    SHARE: Share where [Send + Sync] = |value| Arc::<T>::from(value.downcast().expect(OWN_TYPE));
}
