//! Lets an integer do wherever rhai wants a float, and adds what games miss.

use rhai::{Dynamic, Engine};

use crate::convert::number;
use crate::sandbox::Outcome;

pub(super) fn float(value: &Dynamic) -> Outcome<f64> {
    number(value).ok_or_else(|| format!("expected a number, found `{value:?}`").into())
}

pub(super) fn install(engine: &mut Engine) {
    macro_rules! for_integers {
        ($($function:ident)*) => {$(
            engine.register_fn(stringify!($function), |whole: i64| (whole as f64).$function());
        )*};
    }
    for_integers!(sin cos tan asin acos atan sqrt exp ln to_radians to_degrees);
    for rounding in ["floor", "ceiling", "round"] {
        engine.register_fn(rounding, |whole: i64| whole);
    }
    engine
        .register_fn("atan", |y: Dynamic, x: Dynamic| -> Outcome<_> {
            Ok(float(&y)?.atan2(float(&x)?))
        })
        .register_fn("clamp", |value: i64, least: i64, most: i64| value.max(least).min(most))
        .register_fn("clamp", |value: Dynamic, least: Dynamic, most: Dynamic| -> Outcome<_> {
            Ok(float(&value)?.max(float(&least)?).min(float(&most)?))
        })
        .register_fn("lerp", |from: Dynamic, to: Dynamic, share: Dynamic| -> Outcome<_> {
            Ok(float(&from)? + (float(&to)? - float(&from)?) * float(&share)?)
        });
}
