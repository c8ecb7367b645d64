//! Type-erased serde functions, which convert a field or an event to and from a `Value`.

use std::any::Any;

use crate::value::DefaultValue;
use crate::value::erased::Build;
use crate::value::skipped_fields::FieldMap;

/// Builds a [`Codec`] for each type, or for its inner type if it is an alias. The codecs of the
/// types after the semicolon only make default values.
#[doc(hidden)]
#[macro_export]
macro_rules! __codecs {
    ($($type:ty),*; $($other:ty),*) => {
        const {
            #[allow(unused_imports)]
            use $crate::__private::{Probe as __Probe, VtableFallback as _};
            &[
                $($crate::__private::Codec::new(
                    [__Probe::<$type>::ERASE_VALUE, __Probe::<$type>::ERASE],
                    [__Probe::<$type>::MAKE_VALUE, __Probe::<$type>::MAKE],
                    __Probe::<$type>::DEFAULT_VALUE,
                ),)*
                $($crate::__private::Codec::of_default(__Probe::<$other>::DEFAULT_VALUE),)*
            ]
        }
    };
}

/// Casts a value to `dyn Serialize`. Returns `None` for a value of another type.
pub(crate) type Erase = fn(&dyn Any) -> Option<&dyn erased_serde::Serialize>;
/// Finds where a value's serialized fields are. Returns `None` for a value of another type.
pub(crate) type MapFields = fn(&dyn Any) -> Option<FieldMap>;
/// Deserializes a value. The input is `'static`, so the type may contain a `&'static str`.
pub(crate) type Make = Build<'static>;

/// The functions of whichever of `Serialize`, `Deserialize` and `Default` a type implements.
#[derive(Clone, Copy)]
pub struct Codec {
    pub(crate) erase: Option<Erase>,
    pub(crate) map_fields: Option<MapFields>,
    pub(crate) make: Option<Make>,
    /// Makes the default value. For an alias, that is the alias's default, not its inner type's.
    pub(crate) default: Option<DefaultValue>,
}

impl Codec {
    pub(crate) const NONE: Self = Self::of_default(None);

    /// A codec that only makes the type's default value.
    pub const fn of_default(default: Option<DefaultValue>) -> Self {
        Self { erase: None, map_fields: None, make: None, default }
    }

    /// Each array has the functions of an alias's inner type, and then those of the type itself.
    /// The first `Some` is used.
    pub const fn new(
        serialize: [Option<(Erase, MapFields)>; 2],
        deserialize: [Option<Make>; 2],
        default: Option<DefaultValue>,
    ) -> Self {
        let (erase, map_fields) = match serialize {
            [Some(found), _] | [_, Some(found)] => (Some(found.0), Some(found.1)),
            _ => (None, None),
        };
        let ([make @ Some(_), _] | [None, make]) = deserialize;
        Self { erase, map_fields, make, default }
    }
}
