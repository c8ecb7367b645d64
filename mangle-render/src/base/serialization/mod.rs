//! Serde forms for the types that scenes and saves don't write field by field.
//!
//! Two rules hold for every type. Any value that a game can construct round-trips bit for bit, so
//! deserializing refuses only input that serializing can't produce. And every public field is
//! written, so that a save never depends on a default.

pub(crate) mod angle;
mod color;
mod image;
mod markers;

pub(crate) fn one() -> f32 {
    1.0
}

/// Skips private state that hand-written scenes don't have.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes a unit struct as an enum variant. As a unit, `Some` of it would be `null` in JSON, and
/// would load as `None`.
macro_rules! as_variant {
    ($name:ident) => {
        const _: () = {
            type Marker = self::$name;
            #[derive(serde::Serialize, serde::Deserialize)]
            enum $name {
                $name,
            }

            impl serde::Serialize for Marker {
                fn serialize<S: serde::Serializer>(
                    &self,
                    serializer: S,
                ) -> Result<S::Ok, S::Error> {
                    $name::$name.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for Marker {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    $name::deserialize(from).map(|$name::$name| Self)
                }
            }
        };
    };
}
pub(crate) use as_variant;
