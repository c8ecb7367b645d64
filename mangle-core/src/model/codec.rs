//! Converts a field or an event to and from a `Value`, without knowing its type.

#[cfg(feature = "scene")]
pub use self::with_serde::*;

/// Without the `scene` feature there is none.
#[cfg(not(feature = "scene"))]
pub enum Codec {}

/// The [`Codec`] of each type.
#[cfg(not(feature = "scene"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __codecs {
    ($($ignored:tt)*) => {
        &[]
    };
}

/// The [`Codec`] of each type, or of what it wraps if it is an alias. Those of the types after the
/// semicolon only make defaults.
#[cfg(feature = "scene")]
#[doc(hidden)]
#[macro_export]
macro_rules! __codecs {
    ($($type:ty),*; $($other:ty),*) => {
        const {
            #[allow(unused_imports)]
            use $crate::__private::Unable as _;
            &[
                $($crate::__private::Codec::new(
                    [
                        $crate::__private::Probe::<$type>::ERASE_VALUE,
                        $crate::__private::Probe::<$type>::ERASE,
                    ],
                    [
                        $crate::__private::Probe::<$type>::MAKE_VALUE,
                        $crate::__private::Probe::<$type>::MAKE,
                    ],
                    $crate::__private::Probe::<$type>::DEFAULT_VALUE,
                ),)*
                $($crate::__private::Codec::of_default(
                    $crate::__private::Probe::<$other>::DEFAULT_VALUE,
                ),)*
            ]
        }
    };
}

#[cfg(feature = "scene")]
mod with_serde {
    use std::any::Any;

    use crate::value::DefaultValue;
    use crate::value::skipped_fields::FieldMap;
    use crate::value::validate::ReplayFn;

    pub(crate) type Erase = fn(&dyn Any) -> Option<&dyn erased_serde::Serialize>;
    pub(crate) type Measure = fn(&dyn Any) -> Option<FieldMap>;
    /// It borrows nothing, so it serves even a type that has a `&'static str` in it.
    pub(crate) type Make = fn(
        &mut dyn erased_serde::Deserializer<'static>,
    ) -> Result<Box<dyn Any>, erased_serde::Error>;
    /// Gives `false` if either is of another type.
    pub(crate) type Assign = fn(&mut dyn Any, Box<dyn Any>) -> bool;

    /// The way between a type and a [`Value`](crate::Value).
    #[derive(Clone, Copy)]
    pub struct Codec {
        pub(crate) erase: Option<Erase>,
        pub(crate) survey: Option<Measure>,
        pub(crate) make: Option<Make>,
        pub(crate) examine: Option<ReplayFn>,
        pub(crate) assign: Assign,
        /// That of the type itself, even if it is an alias.
        pub(crate) default: Option<DefaultValue>,
    }

    impl Codec {
        pub(crate) const NONE: Self = Self::of_default(None);

        /// One that only makes the type's default.
        pub const fn of_default(default: Option<DefaultValue>) -> Self {
            Self::new([None; 2], [None; 2], default)
        }

        /// Takes the first of each that is there.
        pub const fn new(
            erase: [Option<(Erase, Measure)>; 2],
            make: [Option<(Make, Assign, ReplayFn)>; 2],
            default: Option<DefaultValue>,
        ) -> Self {
            let (erase, survey) = match erase {
                [Some((erase, survey)), _] | [_, Some((erase, survey))] => {
                    (Some(erase), Some(survey))
                }
                _ => (None, None),
            };
            match make {
                [Some((make, assign, examine)), _] | [_, Some((make, assign, examine))] => Self {
                    erase,
                    survey,
                    make: Some(make),
                    examine: Some(examine),
                    assign,
                    default,
                },
                _ => {
                    Self { erase, survey, make: None, examine: None, assign: |_, _| false, default }
                }
            }
        }
    }
}
