//! Integers that don't fit an `i64`, such as half of all `u64`s. A float would round them.

use std::fmt;

use mangle_core::Value;
use rhai::{Dynamic, Engine};

use crate::sandbox::Outcome;

/// In a script it is never in the range of an `i64`, and `Unsigned` never in that of an `i128`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wide {
    Signed(i128),
    Unsigned(u128),
}

impl Wide {
    /// As an `i64` if it fits one.
    pub(crate) fn into_dynamic(self) -> Dynamic {
        match self {
            Self::Signed(whole) => {
                i64::try_from(whole).map_or_else(|_| Dynamic::from(self), Dynamic::from)
            }
            Self::Unsigned(whole) => match i128::try_from(whole) {
                Ok(whole) => Self::Signed(whole).into_dynamic(),
                Err(_) => Dynamic::from(self),
            },
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Signed(whole) => whole.into(),
            Self::Unsigned(whole) => whole.into(),
        }
    }

    pub(crate) fn to_float(self) -> f64 {
        match self {
            Self::Signed(whole) => whole as f64,
            Self::Unsigned(whole) => whole as f64,
        }
    }

    fn signed(self) -> Option<i128> {
        if let Self::Signed(whole) = self { Some(whole) } else { None }
    }

    fn unsigned(self) -> Option<u128> {
        match self {
            Self::Signed(whole) => whole.try_into().ok(),
            Self::Unsigned(whole) => Some(whole),
        }
    }
}

impl From<i64> for Wide {
    fn from(whole: i64) -> Self {
        Self::Signed(whole.into())
    }
}

impl fmt::Display for Wide {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(out)
    }
}

/// Registers an operator for each mix of wide and ordinary integers.
fn between_integers(engine: &mut Engine, name: &str, apply: fn(Wide, Wide) -> Outcome<Dynamic>) {
    engine
        .register_fn(name, apply)
        .register_fn(name, move |a: Wide, b: i64| apply(a, b.into()))
        .register_fn(name, move |a: i64, b: Wide| apply(a.into(), b));
}

fn with_floats(engine: &mut Engine, name: &str, apply: fn(f64, f64) -> Dynamic) {
    engine
        .register_fn(name, move |a: Wide, b: f64| apply(a.to_float(), b))
        .register_fn(name, move |a: f64, b: Wide| apply(a, b.to_float()));
}

pub(super) fn install(engine: &mut Engine) {
    engine
        .register_type_with_name::<Wide>("large integer")
        .register_fn("to_float", Wide::to_float)
        .register_fn("to_string", |whole: Wide| whole.to_string())
        .register_fn("to_debug", |whole: Wide| whole.to_string());

    macro_rules! checked {
        ($($operator:literal: |$a:ident, $b:ident| $result:expr;)*) => {$(
            between_integers(engine, $operator, |a, b| {
                let signed = a.signed().zip(b.signed()).and_then(|($a, $b)| $result);
                let unsigned = || a.unsigned().zip(b.unsigned()).and_then(|($a, $b)| $result);
                let result = signed.map(Wide::Signed).or_else(|| unsigned().map(Wide::Unsigned));
                let refusal = || format!("{a} {} {b} can't be worked out", $operator).into();
                result.map(Wide::into_dynamic).ok_or_else(refusal)
            });
        )*};
    }
    checked! {
        "+": |a, b| a.checked_add(b);
        "-": |a, b| a.checked_sub(b);
        "*": |a, b| a.checked_mul(b);
        "/": |a, b| a.checked_div(b);
        "%": |a, b| a.checked_rem(b);
        "&": |a, b| Some(a & b);
        "|": |a, b| Some(a | b);
        "^": |a, b| Some(a ^ b);
        ">>": |a, b| a.checked_shr(b.try_into().ok()?);
    }
    macro_rules! operators {
        ($register:ident, $wrap:expr; $($operator:tt)*) => {$(
            $register(engine, stringify!($operator), |a, b| $wrap(Dynamic::from(a $operator b)));
        )*};
    }
    operators!(between_integers, Ok; == != < <= > >=);
    operators!(with_floats, std::convert::identity; == != < <= > >= + - * / %);
}
