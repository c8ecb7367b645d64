//! Which of serde's traits, and of `Clone`, a type has. The derives ask, so nothing is registered.

#[cfg(feature = "scene")]
pub use super::vtable::probes::*;

/// Stands for a type that can't be asked about, and has no ability.
pub struct Unprobed;

/// Without the `scene` feature there is nothing to ask.
#[cfg(not(feature = "scene"))]
#[derive(Clone, Copy)]
pub struct TypeVtable;

#[cfg(not(feature = "scene"))]
impl TypeVtable {
    /// Those of a type that has none.
    pub const NONE: Self = Self;
}

/// The named [`TypeVtable`] of a type.
#[cfg(not(feature = "scene"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __vtable {
    ($($ignored:tt)*) => {
        $crate::__private::TypeVtable::NONE
    };
}

/// The named [`TypeVtable`] of a type. Serde's are asked of `$probed`. Each that is named is compiled.
#[cfg(feature = "scene")]
#[doc(hidden)]
#[macro_export]
macro_rules! __vtable {
    ($type:ty, $probed:ty: $($ability:ident = $probe:ident),*) => {{
        #[allow(unused_imports)]
        use $crate::__private::{Unable as _, Unknown as _};
        $crate::__private::TypeVtable {
            type_name: $crate::__private::type_name::<$type>,
            read: $crate::__private::Probe::<$probed>::READ,
            find: $crate::__private::Probe::<$probed>::FIND,
            write: $crate::__private::Probe::<$probed>::WRITE,
            codec: $crate::__private::Codec::new(
                [$crate::__private::None, $crate::__private::Probe::<$type>::ERASE],
                [$crate::__private::None, $crate::__private::Probe::<$type>::MAKE],
                $crate::__private::Probe::<$type>::DEFAULT_VALUE,
            ),
            $($ability: $crate::__private::Probe::<$type>::$probe,)*
            ..$crate::__private::TypeVtable::NONE
        }
    }};
}

#[cfg(feature = "scene")]
mod probes {
    use std::any::{Any, type_name};
    use std::sync::Arc;

    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Serialize};

    use crate::model::codec::{Assign, Codec, Erase, Make, Measure};
    use crate::model::description::{MakeDefault, Probe};
    use crate::model::identity::Identity;
    use crate::model::structure::Structure;
    use crate::storage::copy::{CopyCells, clone_cells, copy_cells};
    use crate::value::skipped_fields::FieldMap;
    use crate::value::validate::ReplayFn;
    use crate::value::{DefaultValue, TypeFinder};

    pub(crate) type Read =
        fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<Box<dyn Any>, erased_serde::Error>;
    type Find = fn(TypeFinder<'_>);
    /// Like the next two, it panics on a value of another type.
    pub(crate) type Write = fn(&dyn Any) -> &dyn erased_serde::Serialize;
    type CloneValue = fn(&dyn Any) -> Box<dyn Any>;
    /// Shared, so that a snapshot can keep an event that isn't `Clone`.
    type Share = fn(Box<dyn Any>) -> Arc<dyn Any + Send + Sync>;

    const fn erase<T: Serialize + 'static>() -> (Erase, Measure) {
        (|value| Some(value.downcast_ref::<T>()?), |value| FieldMap::of(value.downcast_ref::<T>()?))
    }

    const fn make<T: Deserialize<'static> + 'static>() -> (Make, Assign, ReplayFn) {
        (
            |from| Ok(Box::new(T::deserialize(from)?)),
            |place, new| {
                place
                    .downcast_mut()
                    .zip(new.downcast().ok())
                    .map(|(old, new): (&mut T, _)| *old = *new)
                    .is_some()
            },
            |replay| T::deserialize(replay).is_ok(),
        )
    }

    const OWN_TYPE: &str = "a type's vtable is used on its own values";

    /// What can be done with a type's values without knowing it.
    #[derive(Clone, Copy)]
    pub struct TypeVtable {
        /// As [`std::any::type_name`] spells it.
        pub type_name: fn() -> &'static str,
        /// `Deserialize`.
        pub read: Option<Read>,
        /// `Deserialize` again, to name the type of a field that a save lacks.
        pub find: Option<Find>,
        /// `Serialize`.
        pub write: Option<Write>,
        /// Both again, for values.
        pub codec: Codec,
        /// `Default`, of rows and extra data.
        pub default: Option<MakeDefault>,
        /// `Clone`, of extra data.
        pub clone: Option<CloneValue>,
        /// `Clone`, of rows.
        pub clone_cells: Option<CopyCells>,
        /// `Copy`, of rows.
        pub copy_cells: Option<CopyCells>,
        /// `Send` and `Sync`, of events.
        pub share: Option<Share>,
    }

    impl TypeVtable {
        /// Those of a type that has none.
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

    macro_rules! probes {
        ($($name:ident: $type:ty where [$($bounds:tt)*] = $value:expr;)*) => {
            /// The answers for a type that doesn't meet a [`Probe`]'s bounds.
            pub trait Unable {
                $(#[doc = "It lacks the trait."] const $name: Option<$type> = None;)*
            }

            $(impl<T: $($bounds)* + 'static> Probe<T> {
                #[doc = "It has the trait."]
                pub const $name: Option<$type> = Some($value);
            })*
        };
    }

    impl<T> Unable for Probe<T> {}

    probes! {
        READ: Read where [DeserializeOwned] = |from| Ok(Box::new(T::deserialize(from)?));
        FIND: Find where [DeserializeOwned] = |finder| drop(T::deserialize(finder));
        DEFAULT_VALUE: DefaultValue where [Default + Serialize] = DefaultValue::of::<T>();
        WRITE: Write where [Serialize] = |value| value.downcast_ref::<T>().expect(OWN_TYPE);
        ERASE: (Erase, Measure) where [Serialize] = erase::<T>();
        ERASE_VALUE: (Erase, Measure) where [Identity<Value: Serialize>] = erase::<T::Value>();
        MAKE: (Make, Assign, ReplayFn) where [Deserialize<'static>] = make::<T>();
        MAKE_VALUE: (Make, Assign, ReplayFn) where [Identity<Value: Deserialize<'static>>] =
            make::<T::Value>();
        CLONE: CloneValue where [Clone] =
            |value| Box::new(value.downcast_ref::<T>().expect(OWN_TYPE).clone());
        CLONE_CELLS: CopyCells where [Structure + Clone] = clone_cells::<T>;
        COPY_CELLS: CopyCells where [Structure + Copy] = copy_cells::<T>;
        SHARE: Share where [Send + Sync] =
            |value| Arc::<T>::from(value.downcast().expect(OWN_TYPE));
    }
}
