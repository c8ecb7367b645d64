//! What a tween moves.

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_transform::Transform2d;
#[cfg(feature = "3d")]
use mangle_transform::Transform3d;

use crate::Tweenable;

/// The `X` of a [`Tween<X>`](crate::Tween), which says what the tween moves.
///
/// An alias of a [`Tweenable`] type is a target already. For a value inside a field, implement this
/// on a marker. Either way, list [`tween::<X>`](crate::tween()) in `systems(..)`.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_transform::Transform2d;
/// use mangle_tween::prelude::*;
///
/// #[derive(Mangle)] struct Height;
///
/// impl TweenTarget for Height {
///     type Field = Transform2d;
///     type Value = f32;
///     fn value(transform: &mut Transform2d) -> &mut f32 { &mut transform.position.y }
/// }
///
/// #[derive(Mangle)] struct Bee(Transform2d, Tween<Height>);
/// #[derive(Schema)] #[mangle(types(Bee), systems(tween::<Height>))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let bee = registry.add(Bee(Transform2d::at(Vec2::X), Tween::new().to(8.0, 0.1)));
/// registry.process(0.1)?;
/// assert_eq!(registry.peek::<&Transform2d>(bee).unwrap().position, vec2(1.0, 8.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
pub trait TweenTarget: 'static {
    /// The type of the field beside the tween.
    type Field: Identity;
    /// The type of the value that moves.
    type Value: Tweenable;

    /// Finds the value in the field.
    fn value(field: &mut <Self::Field as Identity>::Value) -> &mut Self::Value;
}

impl<A: Identity<Value: Tweenable>> TweenTarget for A {
    type Field = A;
    type Value = <A as Identity>::Value;

    #[inline]
    fn value(field: &mut <A as Identity>::Value) -> &mut <A as Identity>::Value {
        field
    }
}

macro_rules! targets {
    ($($marker:ident => $transform:ident.$field:ident: $value:ty;)*) => {$(
        #[doc = concat!("A `Tween<", stringify!($marker), ">` moves the `", stringify!($field), "`")]
        #[doc = concat!("of the [`", stringify!($transform), "`] beside it.")]
        #[derive(Mangle, Clone, Copy, Debug)]
        pub struct $marker;

        impl TweenTarget for $marker {
            type Field = $transform;
            type Value = $value;

            #[inline]
            fn value(transform: &mut $transform) -> &mut $value {
                &mut transform.$field
            }
        }
    )*};
}

targets! {
    Position2d => Transform2d.position: Vec2;
    Rotation2d => Transform2d.rotation: f32;
    Scale2d => Transform2d.scale: Vec2;
}

#[cfg(feature = "3d")]
targets! {
    Position3d => Transform3d.position: Vec3;
    Rotation3d => Transform3d.rotation: Quat;
    Scale3d => Transform3d.scale: Vec3;
}
