//! Rules for the values in the game's files. Each is checked while its value is being read, so that
//! the error can say where that value is.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

/// Reads a value, and refuses it with `rule` as the reason unless it `obeys`.
pub fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
    obeys: impl Fn(&T) -> bool,
    rule: std::fmt::Arguments,
) -> Result<T, D::Error> {
    Some(T::deserialize(input)?).filter(obeys).ok_or_else(|| D::Error::custom(rule))
}

/// For a field: `#[serde(deserialize_with = "within::<1, 9, _, _>")]`.
pub fn within<'de, const LOW: i32, const HIGH: i32, D, T>(input: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Copy + Into<f64>,
{
    let in_range = |&value: &T| (f64::from(LOW)..=f64::from(HIGH)).contains(&value.into());
    checked(input, in_range, format_args!("this number must be from {LOW} to {HIGH}"))
}
