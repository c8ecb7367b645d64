//! The type-erased serde, `Clone` and `Default` functions of rows, extra data and events. The
//! derives probe for the traits, so a game registers nothing.

use std::any::{Any, TypeId, type_name};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::copy::{CopyCells, clone_cells, copy_cells};
use crate::model::codec::{Codec, Make};
use crate::model::description::{MakeDefault, Probe};
use crate::model::identity::Identity;
use crate::model::structure::Structure;
use crate::value::DefaultValue;
use crate::value::erased::{self, Erase, Source, build};

/// Builds a type's [`TypeVtable`]. `read` and `write` come from `$probed`, which is the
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
            write: __Probe::<$probed>::ERASE,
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

pub(crate) type Read = for<'de> fn(Source<'_, 'de>) -> erased::Result<Box<dyn Any>>;
/// Panics on a value of another type.
type CloneValue = fn(&dyn Any) -> Box<dyn Any>;

/// A type's type-erased functions. Each is `None` if the type lacks the trait.
#[derive(Clone, Copy)]
pub struct TypeVtable {
    /// The type's name, as [`std::any::type_name`] spells it.
    pub type_name: fn() -> &'static str,
    /// `Deserialize`, for scenes and saves.
    pub read: Option<Read>,
    /// `Serialize`, for saves.
    pub write: Option<Erase>,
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
        write: None,
        codec: Codec::NONE,
        default: None,
        clone: None,
        clone_cells: None,
        copy_cells: None,
        share: None,
    };
}

/// Marks an event as fit for an `Arc`, in which a snapshot can hold an event that isn't `Clone`.
#[derive(Clone, Copy)]
pub struct Share {
    id: TypeId,
    cast: fn(*mut u8) -> *mut (dyn Any + Send + Sync),
}

impl Share {
    const fn of<T: Send + Sync + 'static>() -> Self {
        fn cast<T: Send + Sync + 'static>(value: *mut u8) -> *mut (dyn Any + Send + Sync) {
            value as *mut T
        }
        Self { id: TypeId::of::<T>(), cast: cast::<T> }
    }

    #[expect(unsafe_code, reason = "`Box::downcast` would be compiled for each type of event")]
    pub(crate) fn apply(self, value: Box<dyn Any>) -> Box<dyn Any + Send + Sync> {
        assert!((*value).type_id() == self.id, "{OWN_TYPE}");
        // SAFETY: the box holds the type that `cast` is for.
        unsafe { Box::from_raw((self.cast)(Box::into_raw(value).cast())) }
    }
}

fn read<T: DeserializeOwned + 'static>(source: Source<'_, '_>) -> erased::Result<Box<dyn Any>> {
    build::<T>(source)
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
    READ: Read where [DeserializeOwned] = read::<T>;
    DEFAULT_VALUE: DefaultValue where [Default + Serialize] = DefaultValue::of::<T>();
    ERASE: Erase where [Serialize] = Erase::of::<T>();
    ERASE_VALUE: Erase where [Identity<Value: Serialize>] = Erase::of::<T::Value>();
    MAKE: Make where [Deserialize<'static>] = build::<T>;
    MAKE_VALUE: Make where [Identity<Value: Deserialize<'static>>] =
        build::<T::Value>;
    CLONE: CloneValue where [Clone] =
        |value| Box::new(value.downcast_ref::<T>().expect(OWN_TYPE).clone());
    CLONE_CELLS: CopyCells where [Structure + Clone] = clone_cells::<T>();
    COPY_CELLS: CopyCells where [Structure + Copy] = copy_cells;
    SHARE: Share where [Send + Sync] = Share::of::<T>();
}
