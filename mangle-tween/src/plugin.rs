//! The plugin, and the system that plays tweens.

use mangle_core::Identity;
use mangle_core::prelude::*;

use crate::timer::tick_timers;
use crate::{Position2d, Rotation2d, Scale2d, Tween, TweenTarget};
#[cfg(feature = "3d")]
use crate::{Position3d, Rotation3d, Scale3d};

/// Ticks timers, and plays the tweens of transforms. `RenderPlugin` includes it.
#[derive(Schema)]
#[mangle(systems(tick_timers, tween::<Position2d>, tween::<Rotation2d>, tween::<Scale2d>))]
#[cfg_attr(feature = "3d", mangle(systems(tween::<Position3d>, tween::<Rotation3d>)))]
#[cfg_attr(feature = "3d", mangle(systems(tween::<Scale3d>)))]
pub struct TweenPlugin;

/// Plays each `Tween<X>`. List it in `systems(..)` for a [target](TweenTarget) of your own.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_tween::prelude::*;
///
/// #[derive(Alias)] struct Heat(f32);
/// #[derive(Mangle)] struct Oven(Heat, Tween<Heat>);
/// #[derive(Schema)] #[mangle(types(Oven), systems(tween::<Heat>))] struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// let oven = registry.add(Oven(Heat(20.0), Tween::new().to(180.0, 0.1)));
/// registry.process(0.1)?;
/// assert_eq!(registry.peek::<&Heat>(oven), Some(&180.0));
/// # Ok::<(), mangle_core::Error>(())
/// ```
// Of a struct's two transforms, the parameter's name picks the one that positions the struct.
#[system(optional, while_paused, stage = FixedUpdate | PreRender | PostRender)]
pub fn tween<X: TweenTarget + Identity, R: Schema>(
    #[exhaustive] tween: &mut Tween<X>,
    transform: &mut <X as TweenTarget>::Field,
    delta: Delta,
    mut cx: Context<R>,
) {
    tween.play(X::value(transform), delta, &mut cx);
}
