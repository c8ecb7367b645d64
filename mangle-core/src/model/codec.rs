//! Type-erased serde functions, which convert a field or an event to and from a `Value`.

use crate::value::DefaultValue;
use crate::value::erased::{Build, Erase};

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

/// Deserializes a value. The input is `'static`, so the type may contain a `&'static str`.
pub(crate) type Make = Build<'static>;

/// The functions of whichever of `Serialize`, `Deserialize` and `Default` a type implements.
#[derive(Clone, Copy)]
pub struct Codec {
    pub(crate) erase: Option<Erase>,
    pub(crate) make: Option<Make>,
    /// Makes the default value. For an alias, that is the alias's default, not its inner type's.
    pub(crate) default: Option<DefaultValue>,
}

impl Codec {
    pub(crate) const NONE: Self = Self::of_default(None);

    /// A codec that only makes the type's default value.
    pub const fn of_default(default: Option<DefaultValue>) -> Self {
        Self { erase: None, make: None, default }
    }

    /// Each array has the functions of an alias's inner type, and then those of the type itself.
    /// The first `Some` is used.
    pub const fn new(
        serialize: [Option<Erase>; 2],
        deserialize: [Option<Make>; 2],
        default: Option<DefaultValue>,
    ) -> Self {
        let ([erase @ Some(_), _] | [None, erase]) = serialize;
        let ([make @ Some(_), _] | [None, make]) = deserialize;
        Self { erase, make, default }
    }
}
