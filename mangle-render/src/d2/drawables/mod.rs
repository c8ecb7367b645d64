//! What can be drawn, and the system that draws it wherever it is a field.

mod shapes;
mod sprite;
pub(crate) mod visibility;

use mangle_core::Identity;
use mangle_core::prelude::*;
use mangle_transform::{PlacedRows, Placement2d, Transform2d};

pub use self::shapes::{Circle, Line, Rectangle};
pub use self::sprite::Sprite;
use crate::base::geometry::Anchor;
use crate::canvas::Canvas;
use crate::canvas::draw_list::Layer;

/// Something that can be put on the [`Canvas`].
///
/// The engine's own are drawn wherever they are a field beside a [`Transform2d`]. For the same with
/// a type of yours, list [`draw_each`] for it:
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
    /// Adds itself to the canvas, with its origin at this place.
    fn draw(&self, canvas: &mut Canvas, at: Placement2d);
}

impl<D: Draw + ?Sized> Draw for &D {
    #[inline(always)]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        D::draw(self, canvas, at);
    }
}

/// A marker: the struct, all that it owns and a row's descendants are not drawn. A camera beside it
/// is off, but one below it stays on. As a field `Option<Hidden>` it can be switched.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hidden;

/// Puts the struct, all that it owns and a row's descendants on the screen instead of in the world.
/// Its transform is then measured from this point of the screen, and not from any owner or parent,
/// so it keeps to its corner at any size.
#[derive(Mangle, Clone, Copy, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(transparent))]
pub struct OnScreen(pub Anchor);

/// Draws each field of type `D` at the [`Transform2d`] beside it. See [`Draw`].
///
/// A field that it couldn't draw is a compile error: one with no transform beside it, a second in
/// one struct, or a `Vec<D>`. Give a field that is only kept for later use an `Alias`.
///
/// ```compile_fail,E0080
/// # use mangle_core::prelude::*;
/// # use mangle_render::prelude::*;
/// #[derive(Mangle)] struct Knight { transform: Transform2d, sprite: Sprite, sword: Sprite }
/// #[derive(Schema)] #[mangle(types(Knight), plugins(RenderPlugin))] struct Game;
/// ```
///
/// It is for listing in `systems(..)`. A later release may give it other parameters.
#[system(optional, stage = Render)]
pub fn draw_each<D: Draw + Identity<Value = D>>(
    #[exhaustive] drawable: &D,
    transform: &Transform2d,
    on_screen: Option<&OnScreen>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] owner_on_screen: Option<&OnScreen>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] placed: &PlacedRows<Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    let inherited = canvas.visibility.get(row);
    if owner_hidden.is_none() && !inherited.is_hidden {
        let on_screen = on_screen.or(owner_on_screen).or(inherited.on_screen.as_ref());
        let at = placed.world(transform, owner, row);
        draw_field(drawable, at, on_screen, row, canvas.picking.is_enabled(), canvas);
    }
}

/// Does what `draw_each::<Sprite>` does while no row takes anything from a parent, and none can be
/// picked. Sprites come in such numbers that the tests for those would show.
#[system(optional, stage = Render)]
pub(crate) fn draw_sprites(
    drawable: &Sprite,
    transform: &Transform2d,
    on_screen: Option<&OnScreen>,
    _: Without<Hidden>,
    #[owner] owner: Option<&Transform2d>,
    #[owner] owner_on_screen: Option<&OnScreen>,
    #[owner] owner_hidden: Option<&Hidden>,
    row: AnyHandle,
    #[extra] canvas: &mut Canvas,
) {
    if owner_hidden.is_none() {
        let at = if owner.is_some() { transform.world() } else { transform.local() };
        draw_field(drawable, at, on_screen.or(owner_on_screen), row, false, canvas);
    }
}

#[inline(always)]
fn draw_field<D: Draw + 'static>(
    drawable: &D,
    mut at: Placement2d,
    on_screen: Option<&OnScreen>,
    row: AnyHandle,
    is_pickable: bool,
    canvas: &mut Canvas,
) {
    let mut layer = Layer::World;
    if let Some(OnScreen(anchor)) = on_screen {
        at.position += anchor.0 * canvas.size();
        layer = Layer::Screen;
    }
    canvas.draw_field(drawable, at, layer, row, is_pickable);
}

/// Says once that a field isn't shown because the `Option<Transform2d>` beside it is `None`.
#[system(optional, stage = Render)]
pub(crate) fn warn_unplaced<D: Identity<Value = D>, R: Schema>(
    _: &D,
    _: Without<Transform2d>,
    #[extra] canvas: &mut Canvas,
    cx: Context<R>,
) {
    canvas.warnings.missing_field::<D>(cx.shape().name(), "Transform2d");
}
