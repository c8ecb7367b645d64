//! The [`Draw`] trait, and the systems that draw each field that implements it.

pub(crate) mod clip_rect;
pub(crate) mod flash;
mod layers;
mod modifiers;
mod shapes;
mod sprite;
pub(crate) mod visibility;

use std::any::TypeId;

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_core::{Identity, Provided};
use mangle_transform::{PlacedRows, Placement2d, Transform2d};

pub use self::clip_rect::ClipRect;
pub use self::flash::Flash;
pub use self::layers::Layers;
pub(crate) use self::modifiers::Modifiers;
pub use self::shapes::{Circle, Line, Rectangle};
pub use self::sprite::Sprite;
use super::lights::{NormalMap, Unlit};
use crate::base::{Anchor, Image, prefetch_ahead};
use crate::canvas::Canvas;
use crate::canvas::quad::Quad;
use crate::shaders::Shader;

/// Something that can be drawn on the [`Canvas`].
///
/// The engine's drawable types are drawn wherever they are a field beside a [`Transform2d`]. To
/// have your own type drawn the same way, list [`draw_each`] for it:
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[derive(Mangle)]
/// struct Gauge {
///     full: f32,
/// }
///
/// impl Draw for Gauge {
///     fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
///         let bar = |width, color| Rectangle::new(vec2(width, 4.0), color).with_anchor(Anchor::LEFT);
///         canvas.draw(bar(40.0, Color::hex(0x303030)), at);
///         canvas.draw(bar(40.0 * self.full, Color::hex(0x40e040)), at);
///     }
/// }
///
/// #[derive(Mangle)]
/// struct Tank(Transform2d, Gauge);
///
/// #[derive(Schema)]
/// #[mangle(types(Tank), systems(draw_each::<Gauge>), plugins(RenderPlugin))]
/// struct Game;
/// # let mut registry = Registry::<Game>::default();
/// # registry.add(Tank(Transform2d::IDENTITY, Gauge { full: 0.5 }));
/// # registry.process(0.0).unwrap();
/// # assert_eq!(registry.extra_of::<Canvas>().unwrap().quad_count(), 2);
/// ```
pub trait Draw {
    /// Draws `self` with its origin at `at`.
    fn draw(&self, canvas: &mut Canvas, at: Placement2d);

    /// The one quad that `draw` would add, if the canvas already has all that the quad needs. Only
    /// the engine's types can implement this, since `Quad` isn't exported.
    #[doc(hidden)]
    #[inline(always)]
    fn single_quad(&self, _: &Canvas, _: &Placement2d) -> Option<Quad> {
        None
    }

    /// Whether the single quad is blended by multiplying, which only `draw` can do.
    #[doc(hidden)]
    #[inline(always)]
    fn multiplies(&self) -> bool {
        false
    }

    /// The image that a normal map goes with.
    #[doc(hidden)]
    fn image(&self) -> Option<&Asset<Image>> {
        None
    }
}

impl<D: Draw + ?Sized> Draw for &D {
    #[inline(always)]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        D::draw(self, canvas, at);
    }
}

/// A marker that hides the struct, its parts and a row's descendants. A camera in the same struct
/// is off, but a camera in a part or a descendant stays on. To toggle it, use a field
/// `Option<Hidden>`.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hidden;

#[cfg(feature = "scene")]
crate::base::serialization::as_variant!(Hidden);

/// Puts the struct, its parts and a row's descendants on the screen layer instead of in the world.
/// The struct's transform is then relative to this anchor of the screen, not to an owner or a
/// parent, so the struct stays in its corner at any screen size.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct OnScreen(pub Anchor);

/// Draws each field of type `D` at the [`Transform2d`] beside it. See [`Draw`].
///
/// A field that could never be drawn is a compile error: a `D` with no transform beside it, a
/// second `D` in one struct, or a `Vec<D>`. Give an `Alias` to a field that is only kept for later
/// use.
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle)] struct Knight { transform: Transform2d, sprite: Sprite, sword: Sprite }
/// #[derive(Schema)] #[mangle(types(Knight), plugins(RenderPlugin))] struct Game;
/// ```
///
/// List this system in `systems(..)` and don't call it: its parameters may change in a later
/// release.
#[system(optional, stage = Render)]
pub fn draw_each<D: Draw + Identity<Value = D>>(
    #[exhaustive] drawable: &D,
    transform: &Transform2d,
    on_screen: Option<&OnScreen>,
    flash: Option<&Flash>,
    layers: Option<&Layers>,
    clip: Option<&ClipRect>,
    unlit: Option<&Unlit>,
    normal_map: Option<&NormalMap>,
    shaders: Provided<dyn Shader>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] owner_on_screen: Option<&OnScreen>,
    #[owner] owner_hidden: Option<&Hidden>,
    #[owner] owner_flash: Option<&Flash>,
    #[owner] owner_layers: Option<&Layers>,
    #[owner] owner_clip: Option<&ClipRect>,
    #[owner] owner_unlit: Option<&Unlit>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    if owner_hidden.is_some() {
        return;
    }
    let modifiers = Modifiers {
        on_screen: on_screen.or(owner_on_screen),
        flash: flash.filter(|it| it.is_on()).or(owner_flash.filter(|it| it.is_on())),
        layers: layers.or(owner_layers),
        clip: clip.or(owner_clip),
        is_unlit: unlit.or(owner_unlit).is_some(),
        normal_map,
        shader: shaders.last(),
    };
    if modifiers.are_idle()
        && !drawable.multiplies()
        && canvas.is_plain_field(TypeId::of::<D>(), row)
        && let at = placed.world(transform, owner, row)
        && let Some(quad) = drawable.single_quad(canvas, &at)
        && canvas.draw_list.try_push_field(&quad, at.depth, row)
    {
        // The quad has been added or culled.
    } else {
        std::hint::cold_path();
        // A copy, so that the optimiser keeps the fields of the original in registers.
        let modifiers = Modifiers { ..modifiers };
        draw_any_field(drawable, TypeId::of::<D>, transform, modifiers, owner, row, placed, canvas);
    }
    // Parts lie in short arrays, with nothing of use after them.
    if owner.is_none() {
        prefetch_ahead(drawable);
        prefetch_ahead(transform);
    }
}

/// Draws any field in any state. Every rare case ends up here, out of line, so that the loop of
/// [`draw_each`] stays small and keeps its values in registers.
#[expect(clippy::too_many_arguments, reason = "the parameters of a system")]
#[inline(never)]
fn draw_any_field(
    field: &dyn Draw,
    field_type: fn() -> TypeId,
    transform: &Transform2d,
    modifiers: Modifiers<'_>,
    owner: Option<&Transform2d>,
    row: AnyHandle,
    placed: &PlacedRows<Transform2d>,
    canvas: &mut Canvas,
) {
    canvas.draw_field(field, field_type(), placed.world(transform, owner, row), modifiers, row);
}

/// Warns once that a field isn't drawn because the `Option<Transform2d>` beside it is `None`.
#[system(optional, stage = Render)]
pub(crate) fn warn_unplaced<D: Identity<Value = D>, R: Schema>(
    _: &D,
    _: Without<Transform2d>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<D>(cx.shape().name(), "Transform2d");
}
